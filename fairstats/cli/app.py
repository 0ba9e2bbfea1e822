"""The `fairstats` command, and its exit statuses. Commands import what they need, so that help is instant."""

import atexit
import errno
import gc
import io
import os
import re
import sys
import traceback
import warnings
from collections.abc import Sequence
from typing import NoReturn

import click

from fairstats._version import VERSION
from fairstats.cli import audit, demo, exports, init, review, serve, typed_counts, verify
from fairstats.cli.arguments import with_checked_arguments
from fairstats.cli.console import is_broken_pipe, note, standard_streams
from fairstats.errors import InputError, ReportWarning
from fairstats.messages import Message
from fairstats.messages.voices import flags

BAD_INPUT = 2
FAULT = 3
INTERRUPTED = 130
_ALLOCATIONS_BETWEEN_SWEEPS = 1_000_000
_SECONDS_BETWEEN_SWITCHES = 0.0001


@click.group(
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog="Exit status: 0 done; 1 a --fail-on finding matched, or verify did not pass a report; 2 bad input or usage; "
    "3 a fault in fairstats.",
)
@click.version_option(VERSION, prog_name="fairstats", message="%(prog)s %(version)s")
def app() -> None:
    """Audit decisions for disparate impact, and write the report.

    \b
      fairstats demo
      fairstats app
      fairstats audit applicants.xlsx --decision Hired --by Sex --by Race -o report.pdf
      fairstats compare White=48/80 Black=12/40
    """


for _command in (
    audit.audit,
    review.review,
    typed_counts.compare,
    typed_counts.availability,
    init.init,
    verify.verify,
    demo.demo,
    serve.serve,
    exports.templates,
    exports.schema,
):
    app.add_command(with_checked_arguments(_command))


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    status = FAULT
    if arguments is None:
        if sys.getfilesystemencoding() == "ascii":
            # No label or file name could hold an accent, and only a new interpreter can change that.
            os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
        # Imports and typesetting make millions of long-lived objects; sweeping them takes a fifth of a short run.
        gc.set_threshold(_ALLOCATIONS_BETWEEN_SWEEPS)
        # It runs last. Taking every module apart afterwards would add a twentieth to a short run.
        atexit.register(lambda: os._exit(status))
        # The threads that read a file need the interpreter often and briefly, while another one imports.
        sys.setswitchinterval(_SECONDS_BETWEEN_SWITCHES)
        # The models run on one thread, and the idle others would spin beside the readers.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with standard_streams(), warnings.catch_warnings():
        warnings.simplefilter("default", ReportWarning)
        warnings.showwarning = _show_warning
        status = _status(arguments)
    sys.exit(status)


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    note(f"Warning: {message.worded(flags) if isinstance(message, ReportWarning) else message}")


def _status(arguments: Sequence[str] | None) -> int:
    try:
        # On Windows, click would take a ~, $ or * in a title or a label for part of a path.
        return int(app.main(arguments, prog_name="fairstats", standalone_mode=False, windows_expand_args=False) or 0)
    except click.ClickException as error:
        error.show(usage := io.StringIO())
        note(usage.getvalue().rstrip())
        return BAD_INPUT
    except InputError as error:
        note(f"Error: {error.worded(flags)}")
        return BAD_INPUT
    except click.Abort:
        return INTERRUPTED
    except SystemExit:
        # click would exit with 1 if the reader of --help has left.
        return 0
    except Exception as error:
        typed = sys.argv[1:] if arguments is None else arguments
        if is_broken_pipe(error) and {"-h", "--help", "--version"}.intersection(typed):
            # click prints these itself, and does not know the error that Windows gives.
            return 0
        if cause := _outside_cause(error, typed):
            note(f"Error: {cause.worded(flags)}")
            return BAD_INPUT
        # Python's own status would be 1, which a pipeline would read as a finding.
        note(f"{traceback.format_exc()}This is a fault in fairstats. Please report it, with the lines above.")
        return FAULT


def _outside_cause(error: Exception, arguments: Sequence[str]) -> Message | None:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EBADF):
        return Message.of("cannot_write", cause=error.strerror)
    # Not refused beforehand, since a folder or an output may have such a name and work.
    if undecoded := [argument for argument in arguments if re.search("[\udc80-\udcff]", argument)]:
        return Message.of("argument_not_utf8", undecoded=undecoded)
    return None
