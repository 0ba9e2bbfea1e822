"""What the command line prints: results to standard output, and all else to standard error."""

import errno
import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from fairstats.errors import InputError
from fairstats.progress import Progress

_CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


@contextmanager
def standard_streams() -> Iterator[None]:
    """Print in UTF-8, since no code page has every sign and name, and keep a broken stream from deciding the status."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            # Python gives None for a closed stream. This one fails when written to, as a full one does.
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDONLY), "w", closefd=False))
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        yield
    finally:
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:
                # Python would try again as it exits, and change the status to 120.
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def note(message: str) -> None:
    """Print to standard error. A message may quote the data, so its control characters are shown and not obeyed."""
    with suppress(OSError):
        print(_CONTROLS.sub(lambda match: ascii(match[0])[1:-1], message), file=sys.stderr)


def show(content: str | bytes) -> None:
    """Print to standard output. A reader that leaves early, as `head` does, does not change the exit status."""
    try:
        if isinstance(content, bytes):
            sys.stdout.buffer.write(content)
        else:
            sys.stdout.write(content.rstrip("\n") + "\n")
        sys.stdout.flush()
    except OSError as error:
        if not is_broken_pipe(error):
            raise InputError.of("standard_output_failed", cause=error.strerror) from None


def is_broken_pipe(error: Exception) -> bool:
    """Windows reports one as EINVAL."""
    return isinstance(error, OSError) and error.errno in (errno.EPIPE, errno.EINVAL)


@contextmanager
def progress_bars() -> Iterator[Callable[[str], Progress]]:
    """Give a maker of named progress callbacks, which draw bars on a terminal and do nothing elsewhere."""
    if not sys.stderr.isatty():
        yield lambda _: lambda _done, _total: None
        return

    from rich.console import Console
    from rich.progress import Progress as Bars
    from rich.progress import SpinnerColumn

    # The spinner moves while one long fit holds the bar still.
    columns = SpinnerColumn("line"), *Bars.get_default_columns()
    with Bars(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:

        def bar(description: str) -> Progress:
            task = bars.add_task(description, total=None, visible=False)
            return lambda done, total: bars.update(task, completed=done, total=total, visible=True)

        yield bar
