"""An audit's files and settings, and what can be learnt of them before it is run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path
from typing import Any

from fairstats.api.audit import Job, plan
from fairstats.api.guide.files import DataFile, Layout, layout_giving
from fairstats.errors import InputError
from fairstats.ingest.account import Account, JoinedTable, Rows
from fairstats.ingest.joining.joiner import Tables
from fairstats.ingest.meaning.ledger import Ledger
from fairstats.ingest.question import Answer, Question
from fairstats.ingest.read import read_ledger
from fairstats.ingest.request import Request
from fairstats.progress import Progress
from fairstats.questions.doubt import merged
from fairstats.questions.reading import questioned_tally
from fairstats.records import Caveat
from fairstats.spec import parse_settings


@dataclass(frozen=True, slots=True)
class Setup:
    """The arguments of `audit`."""

    data: list[Path]
    settings: dict[str, Any]

    @classmethod
    def of(cls, files: Mapping[str, DataFile], layout: Layout) -> "Setup":
        """With only the settings that say how the files are read and joined."""
        reading: dict[str, Any] = {}
        for name, value in (each for file in layout.main for each in files[file].reading.items()):
            if reading.setdefault(name, value) != value:
                raise InputError.of("given_twice", setting=name, values=[reading[name], value])
        joins = [
            {"data": files[link.file].path, "on": link.on}
            | ({"found": link.found} if link.found else {})
            | ({} if link.columns is None else {"columns": list(link.columns)})
            | files[link.file].reading
            for link in layout.links
        ]
        return cls([files[name].path for name in layout.main], reading | ({"join": joins} if joins else {}))

    def with_settings(self, settings: Mapping[str, Any]) -> "Setup":
        return replace(self, settings={**settings, **self.settings})

    def plan(self) -> Job:
        return plan(self.data, self.settings)


def layout_used(files: Mapping[str, DataFile], layout: Layout, settings: Mapping[str, Any]) -> Layout:
    """A report accounts for every join, so one that gives nothing is left out. Unfinished settings keep them all."""
    try:
        spec = Setup.of(files, layout).with_settings(settings).plan().spec
        return layout_giving(Request.of(spec).wanted, files, layout)
    except InputError:
        return layout


@dataclass(frozen=True, slots=True)
class Preview:
    """The account of rows that the report will give."""

    rows: Rows
    account: Account
    caveats: tuple[Caveat, ...]
    questions: tuple[Question, ...]
    """Those that would stop the audit."""


def preview(setup: Setup, progress: Progress | None = None) -> Preview:
    job = setup.plan()
    tally = questioned_tally(job.data, job.spec, progress)
    return Preview(tally.rows, tally.account, tally.caveats, tally.questions if job.spec.ask else ())


def answered(settings: Mapping[str, Any], answers: Sequence[Answer]) -> dict[str, Any]:
    """The settings with those of the answers in their place."""
    chosen: dict[str, Any] = reduce(merged, (each.settings for each in answers), {})
    return {
        name: value for name, value in {**settings, **chosen}.items() if name not in chosen or value not in ([], {})
    }


def matches(setup: Setup, progress: Progress | None = None) -> tuple[JoinedTable, ...]:
    """How many rows each join finds."""
    return tuple(ledger_of(setup, {}, progress).joins)


def ledger_of(setup: Setup, wanted: dict[str, str], progress: Progress | None) -> Ledger:
    joined: Sequence[Path] = [entry["data"] for entry in setup.settings.get("join", ())]
    data = Tables(setup.data, tuple(joined)) if joined else setup.data
    return read_ledger(data, Request(parse_settings(setup.settings), wanted), progress)[0]
