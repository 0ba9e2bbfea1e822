"""Are these the data that the report was made from?"""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pyarrow.compute as pc

from fairstats.display import quoted
from fairstats.errors import InputError
from fairstats.ingest.account import WITHHELD, Source
from fairstats.ingest.columns import Column, from_numbers, joined
from fairstats.ingest.joining.joiner import Tables
from fairstats.ingest.proposals import are_headings_of_a_backup
from fairstats.ingest.raw import accumulated
from fairstats.ingest.request import Request
from fairstats.ingest.sources.files import FILE_SETTINGS
from fairstats.ingest.sources.inputs import read_inputs
from fairstats.ingest.tally import Tally
from fairstats.ingest.typed_counts import as_typed
from fairstats.kinds.reading import tally_of
from fairstats.progress import Progress
from fairstats.questions.reading import questioned_tally
from fairstats.report.text import printable
from fairstats.spec import Spec
from fairstats.spec.joins import Join
from fairstats.verification.inputs import Inputs, assigned, is_path, sha256_of
from fairstats.verification.outcome import Check, Difference
from fairstats.verification.stored import Stored
from fairstats.verification.typed_counts import typed_table

_SPELLINGS = (("account", "values"), ("account", "merged"), ("account", "unknown"), ("account", "read_as"))
_USED_COLUMNS = "A frame's fingerprint covers the columns that were used."
_NO_FINGERPRINT = "The report hides small counts, so it carries no fingerprint."
_OTHER_DATA = "These are not the data that the report was made from."
_OTHER_FILE = (
    "The data are not, byte for byte, those that the report was made from. Saving a file again, as from Excel, is "
    "enough to change it, so ask for the original."
)
_FIGURES_TELL = "The figures show whether these data give the same results."
_FILE_AGAINST_FRAME = Check(
    "unchecked",
    "A file was given for a frame, or a frame for a file, so the report's record of its input could not be checked. "
    + _FIGURES_TELL,
)
_START_OF_HEADINGS = 100
_NO_FILE_SETTINGS = dict.fromkeys(("input_format", *FILE_SETTINGS))
_TYPED_ROWS = (("rows",), ("account", "unknown"), ("account", "merged"))

_Settings = TypeVar("_Settings", Spec, Join)


@dataclass(frozen=True, slots=True)
class Reread:
    """The data, read under a report's settings."""

    check: Check
    tally: Tally | None = None
    problem: InputError | None = None
    """Why there is no tally, where there were data to read."""
    incomparable: tuple[tuple[str, ...], ...] = ()
    """Where a file stands in for a frame or the reverse, the paths of keys that depend on which of them was read."""
    audits: Mapping[str, "Reread"] = field(default_factory=dict)
    """In a review, each audit's."""
    unused: tuple[str, ...] = ()
    """The files that were given, and passed over."""


def read_again(stored: Stored, data: Any, progress: Progress | None, *, ignore_unused: bool = False) -> Reread:
    """With `ignore_unused`, files that are none of the report's are passed over, as a review's other files are."""
    if stored.audits:
        return _combined(
            {name: read_again(audit, data, progress, ignore_unused=True) for name, audit in stored.audits.items()}
        )
    if stored.sources[0].kind == "typed_counts":
        if data is not None:
            raise InputError.of("report_of_typed_counts", name=stored.name)
        return _read_typed_counts(stored)
    if data is None and stored.document != "analysis":
        names = [source.name for source in stored.inputs]
        raise InputError.of("report_needs_data", name=stored.name, document=stored.document, names=names)
    if data is None:
        return Reread(Check("unchecked", "No data were given, so nothing shows that the report's counts are right."))
    items = list(data) if isinstance(data, list | tuple) else [data]
    for item in filter(is_path, items):
        _require_readable(item, stored.spec)
    given = assigned(stored, items, ignore_unused=ignore_unused)
    for path in filter(is_path, given.main):
        _refuse_backup(path, stored)
    if not given.main or any(table is None for table in given.joined):
        return _with_inputs_missing(stored, given)
    paths = _paths(given.main)
    main = paths or (given.main[0] if len(given.main) == 1 else given.main)
    spec = _reading_settings(stored.spec, stored.sources[0], is_file=bool(paths))
    if paths:
        _require_readable(paths, spec)
    joins = zip(spec.join, stored.joins, given.joined, strict=True)
    joins_as_given = tuple(_reading_settings(join, table.source, is_file=is_path(one)) for join, table, one in joins)
    spec = spec.model_copy(update={"join": joins_as_given})
    data = Tables(main, tuple(given.joined)) if spec.join else main
    try:
        # Releases before 1.2 noted no doubts.
        tally = (questioned_tally if "ask" in stored.carried["settings"] else tally_of)(data, spec, progress)
    except InputError as error:
        for frame in (item for item in items if not is_path(item)):
            _require_readable(frame, Spec())
        return Reread(_check_unreadable(stored, given), problem=error)

    found = [table.source for table in tally.account.joins or ()]
    differences = list(_joined_mismatches(stored, given, [(source.sha256_of, source.sha256) for source in found]))
    forms = list(
        zip((stored.sources[0], *(table.source for table in stored.joins)), (tally.sources[0], *found), strict=True)
    )
    if any(one.sha256_of != other.sha256_of for one, other in forms):
        check = (
            _FILE_AGAINST_FRAME
            if spec.join or stored.withholds_fingerprints
            else _check_file_against_frame(stored, paths)
        )
        if differences and stored.document == "analysis":
            check = Check("differs", _OTHER_DATA, tuple(differences))
        return Reread(check, tally, incomparable=(*_SPELLINGS, ("account", "joins")))
    check = _check_fingerprints(stored, [(source.name, source.sha256) for source in tally.sources], differences)
    has_frames = any(one.sha256_of == "counts" for one, _ in forms)
    if check.status == "differs" and has_frames and stored.document != "analysis":
        reason = "A frame's fingerprint covers every column that was audited, and a filing names only some."
        check = Check("unchecked", f"{reason} {_FIGURES_TELL}")
    return Reread(check, tally, unused=given.unused)


def _reading_settings(settings: _Settings, recorded: Source, *, is_file: bool) -> _Settings:
    """A frame that stands in for a file has no use for the settings with which the file was read."""
    return settings if is_file or recorded.sha256_of == "counts" else settings.model_copy(update=_NO_FILE_SETTINGS)


def with_unused(data: Check, read: Reread) -> Check:
    if not read.unused:
        return data
    return replace(data, explanation=f"{data.explanation} The report does not use {printable(quoted(read.unused))}.")


def judged_by_figures(figures: Check, data: Check, stored: Stored) -> Check:
    """Where a report has no fingerprint, only its figures can vouch for the data."""
    if not stored.withholds_fingerprints or data.status != "agrees":
        return data
    if figures.status != "agrees":
        return Check("unchecked", f"{_NO_FINGERPRINT} Nothing tells other data from edited figures.")
    shown = "These data give every figure in it. So would any data that differ only in what it hides or does not use."
    return Check("agrees", f"{_NO_FINGERPRINT} {shown}")


def _combined(audits: Mapping[str, Reread]) -> Reread:
    checks = [read.check for read in audits.values()]
    worst = min(checks, key=lambda check: ("differs", "unchecked", "agrees").index(check.status))
    differences = tuple(dict.fromkeys(difference for check in checks for difference in check.differences))
    return Reread(
        replace(worst, differences=differences),
        incomparable=tuple(("audits", name, *keys) for name, read in audits.items() for keys in read.incomparable),
        audits=audits,
    )


def _with_inputs_missing(stored: Stored, given: Inputs) -> Reread:
    lacking = [table.source for table, one in zip(stored.joins, given.joined, strict=True) if one is None]
    lacking = [*(() if given.main else stored.sources), *lacking]
    names = [source.name for source in lacking]
    check = Check("differs", f"The report was also made from {quoted(names)}.", tuple(_mismatches(stored, lacking, [])))
    return Reread(check, problem=InputError.of("input_not_given", names=names))


def _paths(items: Sequence[Any]) -> list[str]:
    return list(map(os.fspath, items)) if all(map(is_path, items)) else []


def _require_readable(data: Any, spec: Spec) -> None:
    """A missing file, or a thing that is not data, is bad input and not a difference."""
    next(read_inputs(data, Request(spec)))


def _refuse_backup(path: Any, stored: Stored) -> None:
    """A rebuttal may itself have been made from a backup's rows."""
    file, names = Path(path), [source.name for source in stored.inputs]
    if file.name in names or not file.is_file():
        return
    with file.open(encoding="utf-8", errors="replace") as text:
        is_backup = are_headings_of_a_backup(re.findall(r"\w+", text.readline(_START_OF_HEADINGS)))
    if is_backup and sha256_of(path) not in {source.sha256 for source in stored.inputs}:
        raise InputError.of("data_are_a_backup", path=printable(os.fspath(path)), names=names)


def _check_fingerprints(stored: Stored, given: Sequence[tuple[str, str]], of_joins: Iterable[Difference]) -> Check:
    kinds = sorted({source.sha256_of for source in stored.inputs})
    same = f"The fingerprint (SHA-256) of the {' and '.join(kinds)} is the one in the report."
    return Check.of(
        (*_mismatches(stored, stored.sources, given), *of_joins),
        agrees=f"{same} {_USED_COLUMNS}" if "counts" in kinds else same,
        differs=_OTHER_DATA if "counts" in kinds or stored.withholds_fingerprints else _OTHER_FILE,
    )


def _joined_mismatches(stored: Stored, given: Inputs, found: Iterable[tuple[str, str]]) -> Iterator[Difference]:
    """`found` says, for each joined table, what its fingerprint is taken of and what it is."""
    for table, data, (taken_of, sha256) in zip(stored.joins, given.joined, found, strict=True):
        if taken_of == table.source.sha256_of:
            name = Path(data).name if is_path(data) else "the frame"
            yield from _mismatches(stored, [table.source], [(name, sha256)])


def _mismatches(stored: Stored, recorded: Sequence[Source], given: Sequence[tuple[str, str]]) -> Iterator[Difference]:
    """`given` has the name and the fingerprint of each input. Without fingerprints, only their number can differ."""
    extra, missing = list(given), []
    for source in recorded:
        if match := next((each for each in extra if stored.withholds_fingerprints or each[1] == source.sha256), None):
            extra.remove(match)
        else:
            missing.append(source)
    for lacking, other in zip_longest(missing, extra):
        if lacking and other:
            yield Difference.at("the SHA-256", f"{lacking.sha256} for {lacking.name}", f"{other[1]} for {other[0]}")
        elif lacking:
            yield Difference.at("the inputs", f"{lacking.name} too", "only the files given")
        else:
            yield Difference.at("the inputs", f"no file like {other[0]}", "every file given")


def _check_unreadable(stored: Stored, given: Inputs) -> Check:
    hashes = {path: sha256 for path in _paths([*given.main, *given.joined]) if (sha256 := sha256_of(path))}
    are_files = all(source.sha256_of == "bytes" and source.sha256 != WITHHELD for source in stored.inputs)
    if are_files and hashes and all(os.fspath(path) in hashes for path in (*given.main, *given.joined)):
        of_joins = _joined_mismatches(stored, given, [("bytes", hashes[path]) for path in _paths(given.joined)])
        return _check_fingerprints(stored, [(Path(path).name, hashes[path]) for path in _paths(given.main)], of_joins)
    unread = Difference.at("the data", "an audit of them", "none, as they cannot be read under its settings")
    return Check("differs", _OTHER_DATA, (unread,))


def _check_file_against_frame(stored: Stored, paths: list[str]) -> Check:
    if paths and _holds_the_frame(paths, stored):
        same = "The report was made from a frame, and this file gives the SHA-256 of the counts that it records."
        return Check("agrees", f"{same} {_USED_COLUMNS}")
    reason = (
        "The report was made from a frame, whose fingerprint this file does not give: it holds other values, or the "
        "same ones stored as other types."
        if paths
        else "The report records the bytes of a file, which a frame does not have. Give the file."
    )
    return Check("unchecked", f"{reason} {_FIGURES_TELL}")


def _holds_the_frame(paths: list[str], stored: Stored) -> bool:
    if len(paths) > 1 or not Path(paths[0]).is_file():
        return False
    for _, batches in read_inputs(paths, Request.of(stored.spec)):
        counts = accumulated(batches, lambda _: None, latest=False)
    if counts is None:
        return False
    typed = replace(counts, columns={name: _as_in_frame(column) for name, column in counts.columns.items()})
    return stored.sources[0].sha256 in (counts.fingerprint(), typed.collapsed().fingerprint())


def _as_in_frame(column: Column) -> Column:
    """A column of text as a frame would hold it: as numbers or as booleans, if that is what all its values are."""
    if {value.lower() for value in column.values} <= {"true", "false", ""}:
        return joined([Column(column.codes, pc.utf8_lower(column.spelt))])
    try:
        numbers = np.array([float(value or "nan") for value in column.values])
    except ValueError:
        return column
    return joined([from_numbers(column.codes, numbers)])


def _read_typed_counts(stored: Stored) -> Reread:
    table = typed_table(stored)
    if table is None:
        return Reread(Check("unchecked", "The counts were typed in, and the report hides some of them."))
    try:
        tally = as_typed(tally_of(table, stored.spec))
    except InputError as error:
        return Reread(Check("unchecked", "The counts were typed in."), problem=error)
    if len(stored.sources) == 1 and stored.sources[0].sha256 in (tally.sources[0].sha256, WITHHELD):
        explanation = "The counts were typed in, so there is no file. Those in the report give the SHA-256 it records."
        return Reread(Check("agrees", explanation), tally)
    explanation = (
        "The counts were typed in, and those in the report do not give the SHA-256 that it records. Either they were "
        "edited, or some of the groups typed are not shown one by one."
    )
    return Reread(Check("unchecked", explanation), tally, incomparable=_TYPED_ROWS)
