"""Child processes. Work done in one cannot freeze a page, and is cancelled by ending the process."""

import gc
import multiprocessing
import signal
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from fairstats.app.tasks import Ending, Stage, Task, Workspace, carry_out
from fairstats.app.wording import STOPPED

# Windows has no other way to start one, and a fork would copy the server's threads' locks.
_CONTEXT = multiprocessing.get_context("spawn")
_IDLE_SECONDS = 0.5


def _serve(connection: Any, folder: Path, sweeps: tuple[int, ...], switches: float) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tempfile.tempdir = str(folder)
    # The command tunes these for speed, and a new interpreter does not inherit them.
    gc.set_threshold(*sweeps)
    sys.setswitchinterval(switches)
    from fairstats.api.guide.files import keeping_sheets
    from fairstats.app.work import REHEARSALS

    rehearsals = list(REHEARSALS)
    with suppress(EOFError, OSError), keeping_sheets():
        while True:
            while rehearsals and not connection.poll(_IDLE_SECONDS):
                rehearsals.pop(0)()
            own, function, arguments = connection.recv()
            connection.send(carry_out(Workspace(own, connection.send), function, arguments))


class _Worker:
    def __init__(self, folder: Path) -> None:
        self.connection, theirs = _CONTEXT.Pipe()
        arguments = theirs, folder, gc.get_threshold(), sys.getswitchinterval()
        self.process = _CONTEXT.Process(target=_serve, args=arguments, daemon=True)
        self.process.start()
        theirs.close()

    def end(self) -> None:
        self.process.kill()
        self.process.join()


class Workers:
    """One is kept waiting, since a new one takes seconds to import its libraries."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._spare: _Worker | None = _Worker(folder)
        self._busy: dict[Task, _Worker] = {}
        self._is_closed = False

    def start(self, task: Task) -> None:
        with self._lock:
            if self._is_closed:
                return task.cancel()
            is_ready = self._spare and self._spare.process.is_alive()
            worker = self._busy[task] = self._spare if self._spare and is_ready else _Worker(self._folder)
            self._spare = None
        task.interrupt = lambda: self._interrupt(task)
        return threading.Thread(target=self._follow, args=(task, worker), daemon=True).start()

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for worker in filter(None, (self._spare, *self._busy.values())):
                worker.end()

    def _interrupt(self, task: Task) -> None:
        with self._lock:
            if worker := self._busy.get(task):
                worker.end()

    def _follow(self, task: Task, worker: _Worker) -> None:
        try:
            worker.connection.send((task.folder, task.function, task.arguments))
            while isinstance(news := worker.connection.recv(), Stage):
                task.stage = news
        except (EOFError, OSError):
            news = Ending("failed", problem=STOPPED)
            self._interrupt(task)  # Its pipe closes a moment before it is seen to be dead.
        with self._lock:
            del self._busy[task]
            is_wanted = not (self._spare or self._is_closed)
            if is_wanted and worker.process.is_alive():
                self._spare = worker
            else:
                worker.end()
                worker.connection.close()
                self._spare = _Worker(self._folder) if is_wanted else self._spare
        task.end(news)
