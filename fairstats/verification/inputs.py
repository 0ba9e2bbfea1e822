"""Which of the files or frames given stands for which of a report's inputs. No path is ever taken from the report."""

import hashlib
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from fairstats.errors import InputError
from fairstats.ingest.account import WITHHELD, Source
from fairstats.ingest.joining.table import request_for
from fairstats.ingest.request import Request
from fairstats.ingest.sources.files import STANDARD_INPUT
from fairstats.ingest.sources.folders import folder_sha256, parts_of
from fairstats.ingest.sources.inputs import read_inputs
from fairstats.report.text import printable
from fairstats.verification.stored import Stored


@dataclass(frozen=True, slots=True)
class Inputs:
    main: list[Any]
    """In the report's order, which matters to `--repeats first`."""
    joined: list[Any]
    """One for each join; None where nothing was given for it."""
    unused: tuple[str, ...] = ()
    """The names of the files that are plainly none of the report's."""


def is_path(item: object) -> bool:
    return isinstance(item, str | os.PathLike)


def sha256_of(path: str | os.PathLike[str]) -> str | None:
    """None for a stream, which can be read only once."""
    file = Path(path)
    try:
        if path != STANDARD_INPUT and file.is_dir():
            return folder_sha256({part.relative_to(file): sha256_of(part) or "" for part in parts_of(file)})
        if path == STANDARD_INPUT or not file.is_file():
            return None
        with file.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest()
    except OSError as error:
        raise InputError.of("data_unreadable", path=printable(os.fspath(path)), cause=error.strerror) from None


def assigned(stored: Stored, items: Sequence[Any], *, ignore_unused: bool) -> Inputs:
    """A file is known by its bytes, or else by its name, or else by its columns. Frames are taken in order.

    With `ignore_unused` the items are a whole review's, so frames too are told apart by their columns.
    """
    recorded, mains = stored.inputs, len(stored.sources)
    if len(items) == len(recorded) == 1:
        return Inputs(list(items), [])
    paths = [at for at, item in enumerate(items) if is_path(item)]
    hashes = {at: sha256_of(items[at]) for at in paths}
    # One file may serve twice, as two sheets of a workbook do.
    chosen = [next((at for at in paths if hashes[at] == source.sha256), None) for source in recorded]
    has_every_file = None not in chosen

    def fill(suits: Callable[[int, int], bool]) -> None:
        """Gives each input that has none yet the first free item that suits it."""
        for slot, source in enumerate(recorded):
            if chosen[slot] is None:
                same = chosen_for_same_file(source) if source.sha256 != WITHHELD else None
                free = sorted(
                    set(range(len(items))) - set(chosen), key=lambda at: (_size_difference(items[at], source), at)
                )
                chosen[slot] = same if same is not None else next((at for at in free if suits(at, slot)), None)
        # Two files can share a name, so without fingerprints one serves twice only where no other suits.
        for slot, source in enumerate(recorded):
            if chosen[slot] is None:
                chosen[slot] = chosen_for_same_file(source)

    def chosen_for_same_file(source: Source) -> int | None:
        alike = (at for at, other in zip(chosen, recorded, strict=True) if _identity(other) == _identity(source))
        return next((at for at in alike if at is not None), None)

    @cache
    def has_columns(at: int, slot: int) -> bool:
        is_stream = at in hashes and hashes[at] is None
        return not is_stream and _can_read(items[at], _request(stored, slot - mains))

    def has_name(at: int, slot: int) -> bool:
        return at in hashes and Path(items[at]).name == recorded[slot].name

    def is_frame(at: int, slot: int) -> bool:
        return at not in hashes and recorded[slot].kind == "frame"

    columns_differ = bool(stored.joins) or ignore_unused
    if columns_differ and stored.withholds_fingerprints:
        # With no fingerprint to settle it, a name counts only where the columns bear it out.
        fill(lambda at, slot: has_name(at, slot) and has_columns(at, slot))
        fill(lambda at, slot: at in hashes and has_columns(at, slot))
    fill(has_name)
    if ignore_unused and len(items) - len(paths) > 1:
        fill(lambda at, slot: is_frame(at, slot) and has_columns(at, slot))
    fill(is_frame)
    if columns_differ:
        fill(lambda at, slot: at in hashes and has_columns(at, slot))
    fill(lambda at, _: not (ignore_unused and at in hashes))
    others = [] if ignore_unused else [at for at in range(len(items)) if at not in chosen]
    # With no fingerprint to rule it out, a file with the main table's columns may hold more of its rows.
    unused = [at for at in others if hashes.get(at) and (has_every_file or not has_columns(at, 0))]
    return Inputs(
        [items[at] for at in dict.fromkeys([*chosen[:mains], *others]) if at is not None and at not in unused],
        [None if at is None else items[at] for at in chosen[mains:]],
        tuple(Path(items[at]).name for at in unused),
    )


def _identity(source: Source) -> str:
    return source.name if source.sha256 == WITHHELD else source.sha256


def _size_difference(item: Any, source: Source) -> int:
    """Of two exports with the same columns, the nearer in size is likelier to be the one that was edited."""
    return abs(Path(item).stat().st_size - source.size) if source.size and is_path(item) and Path(item).is_file() else 0


def _request(stored: Stored, place: int) -> Request:
    """The columns that an input had: a joined table's, or at a negative place the main table's."""
    if place >= 0:
        return request_for(stored.spec.join[place], stored.joins[place].columns)
    spec = stored.spec
    brought = {*(name for table in stored.joins for name in table.columns), *(join.found for join in spec.join)}
    # A filing does not say which table gave which column, so only the first key is sure.
    names = [*Request.of(spec).wanted, *(name for join in spec.join for name in join.on)]
    names = list(spec.join[0].on) if spec.join and stored.document != "analysis" else names
    return Request(spec, {name: "join" for name in names if name not in brought})


def _can_read(path: Any, request: Request) -> bool:
    try:
        for _, batches in read_inputs(path, request):
            for _ in batches:
                pass
    except InputError:
        return False
    return True
