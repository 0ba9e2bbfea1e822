"""An audit's files and settings, and what can be learnt of them before it is run."""

import pickle
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from fairstats.api.audit import Job, plan
from fairstats.api.guide.account import PartlyLeftOut, partly_left_out, roles_in
from fairstats.api.guide.files import DataFile, Layout, layout_giving
from fairstats.errors import InputError
from fairstats.ingest.account import Account, JoinedTable, Rows
from fairstats.ingest.joining.joiner import Tables
from fairstats.ingest.meaning.ledger import Ledger
from fairstats.ingest.question import Answer as Answer
from fairstats.ingest.question import Question as Question
from fairstats.ingest.read import read_ledger
from fairstats.ingest.request import Request
from fairstats.ingest.tally import Tally
from fairstats.progress import Progress
from fairstats.questions.doubt import answered
from fairstats.records import Caveat
from fairstats.spec import parse_settings

_COVER = {"title", "organisation", "period", "preparer", "logo", "baseline"}
"""Neither the reading nor a question looks at these."""


@dataclass(frozen=True, slots=True)
class Setup:
    """The arguments of `audit`."""

    data: list[Path]
    settings: dict[str, Any]
    read: Path | None = None
    """Where `preview` kept the tally."""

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

    def without_cover(self) -> "Setup":
        """So that a new title needs no new reading."""
        return replace(self, settings={name: value for name, value in self.settings.items() if name not in _COVER})

    def plan(self) -> Job:
        return self.reused_in(plan(self.data, self.settings))

    def reused_in(self, job: Job) -> Job:
        """The job with the tally that was kept, unless a setting has changed since, as the date does overnight."""
        tally: Tally | None = pickle.loads(self.read.read_bytes()) if self.read else None
        if (
            tally
            and tally.origin
            and tally.origin.spec.model_dump(exclude=_COVER) == job.spec.model_dump(exclude=_COVER)
        ):
            return replace(job, tally=tally)
        return job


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
    roles: dict[str, list[str]]
    """By column, the settings that name it."""
    partly_left_out: list[PartlyLeftOut]
    possible_drivers: tuple[str, ...]
    kept: Path


def preview(setup: Setup, keep_in: Path, progress: Progress | None = None) -> Preview:
    """The tally is pickled in `keep_in`, which must be a file that nobody else can write."""
    job = setup.plan()
    tally = job.read(progress)
    questions = tally.questions if job.spec.ask else ()
    if not questions:
        keep_in.write_bytes(pickle.dumps(tally))
    roles, partly = roles_in(job.spec), partly_left_out(tally, job.spec)
    return Preview(tally.rows, tally.account, tally.caveats, questions, roles, partly, tally.possible_drivers, keep_in)


def with_answers(settings: Mapping[str, Any], answers: Iterable[Answer]) -> dict[str, Any]:
    """A spec has no way to write a setting that an answer empties."""
    return {name: value for name, value in answered(settings, answers).items() if value not in ([], {}, None)}


def matches(setup: Setup, progress: Progress | None = None) -> tuple[JoinedTable, ...]:
    """How many rows each join finds."""
    return tuple(ledger_of(setup, {}, progress).joins)


def ledger_of(setup: Setup, wanted: dict[str, str], progress: Progress | None) -> Ledger:
    joined: Sequence[Path] = [entry["data"] for entry in setup.settings.get("join", ())]
    data = Tables(setup.data, tuple(joined)) if joined else setup.data
    return read_ledger(data, Request(parse_settings(setup.settings), wanted), progress)[0]
