"""Writes documents: all of them or none, and never over an input.

A killed run leaves hidden `.fairstats-*` files, which the next run that writes to their folder deletes.
"""

import os
import re
import secrets
import shutil
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from fairstats.errors import InputError

if TYPE_CHECKING:
    from filelock import BaseFileLock

File = tuple[Path, Callable[[], bytes]]
"""A path, and the call that makes its contents."""

_WORKING_FILE = re.compile(r"(\.fairstats-[0-9a-f]{12})(-\d+)?\.(tmp|lock)")
_FLUSHES_AT_ONCE = 8  # A disk takes little longer over several than over one.
_STOP_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP")]


def check_targets(targets: Sequence[Path], inputs: Iterable[Path]) -> None:
    """Refuse, before any work is done, to write over an input or a folder, or to one file twice."""
    protected = set(map(_identity, inputs))
    folders = {_identity(folder) for folder in {folder for target in targets for folder in target.parents}}
    seen = set()
    for target in targets:
        identity = _identity(target)
        if identity in protected:
            raise InputError.of("output_is_input", target=target)
        if identity in seen:
            raise InputError.of("output_named_twice", target=target)
        if os.path.isdir(target):  # noqa: PTH112 - unlike Path.is_dir, it never raises
            raise InputError.of("output_is_folder", target=target)
        if identity in folders:
            raise InputError.of("output_holds_another", target=target)
        seen.add(identity)


def write_all(files: Iterable[File], stale: Callable[[], Sequence[Path]] = tuple) -> None:
    """Make every file in memory, and then put them all in place of the earlier ones.

    `stale` names other files that must go, or refuses the run. It is asked before the files are made, so as to fail
    early, and again afterwards, since a user may have saved an edit meanwhile.
    """
    stale()
    made = [(target, make()) for target, make in files]
    with _signals_deferred():
        _replace_all(made, stale())


def _replace_all(files: Sequence[tuple[Path, bytes]], stale: Sequence[Path]) -> None:
    """Every old file is moved aside before any new one appears, so that no kill can leave the two together.

    The last file is the last to go and the first to come, so an index is there whenever a file that it lists is.
    """
    run = f".fairstats-{secrets.token_hex(6)}"
    contents = {Path(os.path.realpath(target)): content for target, content in files}
    folders = {path.parent for path in (*contents, *stale)}
    new = {path: path.with_name(f"{run}-{number}.tmp") for number, path in enumerate(contents)}
    old = {path: path.with_name(f"{run}-{number}.tmp") for number, path in enumerate([*stale, *contents], len(new))}
    target = Path()
    try:
        with ExitStack() as cleanup, ExitStack() as undo:
            for target in contents:
                _make_folders(target.parent, cleanup)
            for target in folders:
                _clear_killed_runs(target)
                cleanup.enter_context(_working_in(target, run))
            with ThreadPoolExecutor(_FLUSHES_AT_ONCE) as writers:
                writing = {path: writers.submit(_write_to_disk, new[path], each) for path, each in contents.items()}
            for target in writing:
                writing[target].result()
            old = {path: aside for path, aside in old.items() if os.path.lexists(path)}
            for target in old:
                # Fails now, while nothing has moved, if the file is read-only or open in Excel.
                target.open("r+b").close()
                if target in new:
                    shutil.copymode(target, new[target])
            # A lone file is replaced in one step, and so is never missing.
            if len(new) + len(stale) > 1:
                for target, aside in old.items():
                    target.replace(aside)
                    undo.callback(aside.replace, target)
                _flush_folders({path.parent for path in old})
            for target in reversed(new):
                new[target].replace(target)
                undo.callback(target.unlink)
            undo.pop_all()
    except OSError as error:
        raise InputError.of("cannot_write_file", target=target, cause=error.strerror or error) from None


def _make_folders(folder: Path, cleanup: ExitStack) -> None:
    """Each one that is made is removed again if it stays empty."""
    if not folder.is_dir():
        for missing in [each for each in (*reversed(folder.parents), folder) if not each.exists()]:
            cleanup.callback(_quietly, missing.rmdir)
        folder.mkdir(parents=True, exist_ok=True)


def _write_to_disk(path: Path, content: bytes) -> None:
    """Without the flush, a power cut could leave the file named but empty."""
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _flush_folders(folders: Iterable[Path]) -> None:
    """So that what has been moved stays moved after a power cut. Windows cannot open a folder."""
    for folder in folders:
        with suppress(OSError), ExitStack() as stack:
            stack.callback(os.close, handle := os.open(folder, os.O_RDONLY))
            os.fsync(handle)


@contextmanager
def _working_in(folder: Path, run: str) -> Iterator[None]:
    """Hold the lock which shows that a run is alive, and then delete its working files. A kill frees the lock."""
    lock = _lock(folder, run)
    # Some network drives have no locks. No other run can take one there either, so none will touch these files.
    with suppress(OSError, NotImplementedError):
        lock.acquire(timeout=1)
    try:
        yield
    finally:
        _delete_working_files(folder, run)
        lock.release()


def _clear_killed_runs(folder: Path) -> None:
    for run in {found[1] for path in folder.glob(".fairstats-*") if (found := _WORKING_FILE.fullmatch(path.name))}:
        with suppress(OSError, NotImplementedError), _lock(folder, run).acquire(blocking=False):
            _delete_working_files(folder, run)


def _lock(folder: Path, run: str) -> "BaseFileLock":
    from filelock import FileLock

    return FileLock(folder / f"{run}.lock")


def _delete_working_files(folder: Path, run: str) -> None:
    """Windows cannot delete the lock's file while it is held, and there the library does it afterwards."""
    for path in [*folder.glob(f"{run}*.tmp"), folder / f"{run}.lock"]:
        _quietly(path.unlink)


def _quietly(tidy: Callable[[], None]) -> None:
    with suppress(OSError):
        tidy()


@contextmanager
def _signals_deferred() -> Iterator[None]:
    """A request to stop takes effect once the block is over. Only the main thread can arrange that."""
    received: list[int] = []
    is_main = threading.current_thread() is threading.main_thread()
    numbers = [number for number in _STOP_SIGNALS if is_main and signal.getsignal(number) is not None]
    before = {number: signal.signal(number, lambda number, _: received.append(number)) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        for caught in received:
            signal.raise_signal(caught)


def _identity(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return os.path.normcase(os.path.realpath(path))
    # Some network drives number every file 0, and most of them ignore case.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path).casefold()
