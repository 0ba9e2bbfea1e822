"""What every auditing command does with its result: write the files, print, and choose the exit status."""

import shutil
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import environ
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from fairstats.cli.arguments import HomePath
from fairstats.cli.console import note, progress_bars, show
from fairstats.progress import tracked

if TYPE_CHECKING:
    from fairstats.api.outputs import Outputs
    from fairstats.api.result import Result
    from fairstats.results.review import Report

_Command = TypeVar("_Command", bound=Callable[..., Any])

MATCHED = 1
FILE = HomePath(path_type=Path)
_MOST_FILES_NAMED = 8


def delivery_options(command: _Command) -> _Command:
    for option in (
        click.option(
            "--fail-on",
            multiple=True,
            metavar="CONDITION",
            help="Exit with status 1 on a strong or a suggestive conclusion, a finding such as indicated, an "
            "uneven_filter, a fairness criterion that differs, or any that is beyond_tolerance. Repeats.",
        ),
        click.option("--backup", type=FILE, metavar="DIR", help="Write the rows, tests and models, and a check in R."),
        click.option("--exhibits", type=FILE, metavar="DIR", help="Write each table and chart as a numbered file."),
        click.option("--json", "as_json", is_flag=True, help="Print the JSON result in place of the summary."),
        click.option(
            "-o",
            "--output",
            multiple=True,
            type=FILE,
            metavar="FILE",
            help="Write .html, .pdf, .docx, .md, .json, .csv or .xlsx. Repeats.",
        ),
    ):
        command = option(command)
    return command


@dataclass(frozen=True, slots=True)
class Delivery:
    outputs: "Outputs"
    fail_on: Sequence[str]
    as_json: bool

    @classmethod
    def take_from(cls, options: dict[str, Any]) -> "Delivery":
        """Remove the delivery options from `options`, which leaves only settings, and check them."""
        from fairstats.api.outputs import Outputs
        from fairstats.api.result import check_conditions

        outputs = Outputs(**{name: options.pop(name) for name in Outputs.__annotations__ if name in options})
        outputs.prepare()
        return cls(outputs, check_conditions(options.pop("fail_on", ())), options.pop("as_json", False))

    def deliver(self, result: "Result[Report]") -> int:
        from fairstats.api.result import json_bytes, write
        from fairstats.backup.folder import backup_paths

        matched = result.matches(*self.fail_on)
        on_terminal = sys.stdout.isatty()
        width, colour = shutil.get_terminal_size((100, 24)).columns, on_terminal and not environ.get("NO_COLOR")
        printed = json_bytes(result) if self.as_json else result.summary(width=width, colour=colour)
        with progress_bars() as bar:
            written = write(result, self.outputs, lambda files: tracked(files, len(files), bar("Writing")))
        show(printed)
        if self.as_json or not on_terminal:
            _note_caveats(result._results)
        if backup := self.outputs.backup:
            written = [path for path in written if path not in backup_paths(backup)]
            note(f"Wrote the backup to {backup}. It holds people's rows, so keep it as you keep the data.")
        if len(written) > _MOST_FILES_NAMED:
            note(f"Wrote {len(written):,} files; start at {written[-1]}")
        elif written:
            note(f"Wrote {', '.join(map(str, written))}")
        if matched:
            note(f"--fail-on matched: {', '.join(matched)}")
        return MATCHED if matched else 0


def _note_caveats(report: "Report") -> None:
    """Each once, with the audits of a review that it is about."""
    from fairstats.display import quoted
    from fairstats.results.review import named_audits

    found: dict[tuple[str, str], list[str]] = {}
    for name, audit in named_audits(report).items():
        for caveat in (each for each in audit.caveats if each.concerns_operator):
            found.setdefault((caveat.level, caveat.with_advice), []).extend(filter(None, [name]))
    for (level, text), names in found.items():
        note(f"{level.capitalize()}{f' ({quoted(names)})' if names else ''}: {text}")
