"""Child processes that typeset PDFs on the other cores.

They are plain interpreters that import WeasyPrint and little else. `multiprocessing` would run a user's script again in
each of them, or else fork a process that has threads.
"""

import atexit
import gc
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from datetime import date
from queue import SimpleQueue
from typing import Any, NamedTuple

from fairstats.cores import usable_cores

Job = dict[str, Any]
"""The arguments of `typeset`."""


class Typeset(NamedTuple):
    content: bytes
    undrawable: list[str]
    """Characters that no font has."""
    refused: list[str]
    """Addresses that the page asked for, and that are not its own."""


_START = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as own; own.serve()"
_early: list[subprocess.Popen[bytes]] = []


def start_early(children: int) -> None:
    """So that they import WeasyPrint while the audit runs."""
    if usable_cores() > 1 and "weasyprint" not in sys.modules:
        _early.extend(filter(None, (_started() for _ in range(children - len(_early)))))


def has_head_start() -> bool:
    """Whether a child is nearer to typesetting than this process is."""
    return bool(_early) and "weasyprint" not in sys.modules


@atexit.register
def _end_unused() -> None:
    while _early:
        child = _early.pop()
        child.kill()
        child.communicate()


def typeset_together(
    jobs: Iterable[Job], children: int, here: Callable[[Job], Typeset]
) -> Iterator[tuple[Job, Typeset]]:
    """Each job and its document, in order. What a child fails to make is made `here`, which raises any error."""
    idle: SimpleQueue[subprocess.Popen[bytes] | None] = SimpleQueue()
    waiting: deque[tuple[Job, Future[Typeset | None]]] = deque()

    def in_child(job: Job) -> Typeset | None:
        child = idle.get()
        try:
            return _answer(child, job) if child else None
        finally:
            idle.put(child)

    def earliest() -> tuple[Job, Typeset]:
        job, answer = waiting.popleft()
        return job, answer.result() or here(job)

    with ExitStack() as pipes, ThreadPoolExecutor(children) as threads, ExitStack() as running:
        for _ in range(children):
            idle.put(child := _early.pop() if _early else _started())
            if child:
                running.callback(child.kill)
                pipes.callback(child.communicate)
        for job in jobs:
            waiting.append((job, threads.submit(in_child, job)))
            if len(waiting) > 2 * children:
                yield earliest()
        while waiting:
            yield earliest()


def _started() -> subprocess.Popen[bytes] | None:
    # Where Python is built into another program, `sys.executable` is that program.
    if not os.path.basename(sys.executable or "").lower().startswith("python"):  # noqa: PTH119
        return None
    with suppress(OSError):
        command = [sys.executable, "-c", _START, *map(str, sys.path)]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    return None


def _answer(child: subprocess.Popen[bytes], job: Job) -> Typeset | None:
    assert child.stdin
    assert child.stdout
    try:
        pickle.dump(job, child.stdin)
        child.stdin.flush()
        made: Typeset = pickle.load(child.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        child.kill()
        return None
    return made


def serve() -> None:
    """A child's work, until its parent stops it or is gone."""
    # Whatever a library prints must not get among the answers.
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    # Typesetting makes millions of objects that last until the document is done, so one sweep after each is enough.
    gc.disable()
    from fairstats.report.typesetting import typeset

    # The first document loads much that later ones reuse, and a child has nothing else to do yet.
    typeset("<p>.", variant="pdf/a-3a", files={}, date=date.today())
    gc.freeze()
    while True:
        pickle.dump(typeset(**pickle.load(sys.stdin.buffer)), answers)
        answers.flush()
        gc.collect()
