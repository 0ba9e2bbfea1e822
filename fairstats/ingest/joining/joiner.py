"""All of an audit's joins: which table gives each column, and the main table's batches with those columns added."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from fairstats.errors import InputError
from fairstats.ingest.account import JoinedTable
from fairstats.ingest.columns import TEXT, Column, Ints
from fairstats.ingest.joining.keyed_rows import KeyedRows
from fairstats.ingest.joining.lookup import Lookup
from fairstats.ingest.joining.table import Table, read_table
from fairstats.ingest.labels import plain_key
from fairstats.ingest.raw import RawTally
from fairstats.ingest.request import Request, match_column
from fairstats.ingest.sources.reading import Reading
from fairstats.ingest.totals import MARGIN
from fairstats.ingest.words import is_name_of_an_id
from fairstats.messages import Message
from fairstats.records import Caveat

_NO_AND_YES = pa.array(["no", "yes"], TEXT)
_MOST_ROWS_HELD = 2**21


@dataclass(frozen=True, slots=True)
class Tables:
    """The data of an audit with joins: the main table, and a path or a frame for each join."""

    main: object
    joined: tuple[object, ...]


def _among(name: str, names: Iterable[str]) -> str | None:
    alike = [other for other in names if plain_key(other) == plain_key(name)]
    return name if name in alike else next(iter(alike), None)


class Joiner:
    """A column comes from the join that names it in `found` or `columns`, or else from the first table that has it."""

    def __init__(self, request: Request, data: Sequence[object]) -> None:
        self._audit, self._joins = request, request.spec.join
        self.lookups: list[Lookup] = []
        self.keyed_rows: KeyedRows | None = None
        self._caveats: list[Caveat] = []
        self._in_main: set[str] | None = None
        self._tables: list[Table] = [
            read_table(each, join, self._needed_after(place), request)
            for place, (each, join) in enumerate(zip(data, self._joins, strict=True))
        ]

    @property
    def main_request(self) -> Request:
        needed = self._needed_after(-1)
        offered = {name: self._offering(name) for name in needed}
        elsewhere = [name for table in self._tables for name in table.reading.request.names_seen]
        doubts = [doubt for table in self._tables for doubt in table.reading.request.doubts]
        return Request(
            self._audit.spec,
            {name: setting for name, setting in needed.items() if not offered[name]},
            {name: setting for name, setting in needed.items() if offered[name]},
            keys=frozenset(needed.keys() - self._audit.wanted.keys()),
            elsewhere=tuple(elsewhere),
            sampled_cells=self._audit.sampled_cells,
            samples_more_of_sheets=self._audit.samples_more_of_sheets,
            doubts=tuple(Message.of("join_reading", problem=doubt) for doubt in doubts),
        )

    @property
    def counted(self) -> Request:
        """The columns of the batches that come out."""
        flags = dict.fromkeys(map(match_column, range(len(self._joins))), "join")
        return replace(self._audit, wanted=self._audit.wanted | flags)

    def joined(self, batches: Iterable[RawTally], reading: Reading) -> Iterator[RawTally]:
        for lookup in self.lookups:
            lookup.start_input()
        held: list[RawTally] = []
        for number, batch in enumerate(batch for batch in batches if len(batch.rows)):
            self.settle(batch.columns, reading)
            if not number:
                self.keyed_rows = self._rows_to_keep()
            keys = {name: each for name, each in batch.columns.items() if name in reading.request.keys}
            reading.refuse_long_cells(keys, batch.positions)
            held.append(batch)
            # Enough rows to repay the building of the largest index.
            if sum(len(each.rows) for each in held) >= min(_MOST_ROWS_HELD, 2 * max(x.size for x in self.lookups)):
                yield from self._looked_up(held)
                held = []
        yield from self._looked_up(held) if held else ()

    def settle(self, names: Collection[str], reading: Reading) -> None:
        """Choose each column's table, now that the main table's columns are known."""
        in_main = set(names) - {MARGIN}
        if self._in_main is not None:
            if odd := sorted(in_main ^ self._in_main):
                raise InputError.of("join_column_in_part", name=odd[0], table=reading.title)
            return
        self._in_main = in_main
        brought: list[dict[str, str]] = [{} for _ in self._joins]
        for name in self._needed_after(-1):
            if (place := self._supplier(name)) is not None and not self._is_found(name, place):
                brought[place][name] = _among(name, self._tables[place].records.columns) or name
        self.lookups = [Lookup(*each, self.main_request.spec) for each in zip(self._tables, brought, strict=True)]

    def added(self, place: int, profiles: Ints) -> dict[str, Column]:
        """The columns that one join gives to rows with these profiles."""
        lookup = self.lookups[place]
        is_found = Column((profiles != lookup.unmatched).astype(np.int8), _NO_AND_YES)
        names = [name for name in self._needed_after(place) if self._is_found(name, place)]
        return lookup.columns(profiles) | dict.fromkeys((*names, match_column(place)), is_found)

    def without_keys(self, columns: Mapping[str, Column]) -> dict[str, Column]:
        return {name: columns[name] for name in (*self.counted.wanted, MARGIN) if name in columns}

    def accounts(self, counts: RawTally) -> tuple[JoinedTable, ...]:
        flags = (counts.columns[match_column(place)] for place in range(len(self.lookups)))
        matched = (int(counts.rows[flag.matching("yes")[flag.codes]].sum()) for flag in flags)
        return tuple(x.account(n, int(counts.rows.sum()) - n) for x, n in zip(self.lookups, matched, strict=True))

    def caveats(self) -> list[Caveat]:
        zeros = [
            Caveat.of("join_zeros_matter", table=lookup.join.data) for lookup in self.lookups if lookup.exact.any()
        ]
        return [*self._caveats, *zeros]

    def with_joined_columns(self, sample: RawTally) -> RawTally:
        """It counts keys as used, so it must come after `accounts`."""
        (found,) = self._looked_up([sample], is_sample=True)
        return replace(sample, columns=sample.columns | found.columns)

    def _looked_up(self, batches: Sequence[RawTally], *, is_sample: bool = False) -> Iterator[RawTally]:
        columns, found = [dict(batch.columns) for batch in batches], {}
        for place, lookup in enumerate(self.lookups):
            found[lookup] = lookup.keys_found([[each[name] for name in lookup.join.on] for each in columns])
            for each, keys in zip(columns, found[lookup], strict=True):
                each.update(self.added(place, lookup.profile_of_key[keys]))
        for at, (batch, each) in enumerate(zip(batches, columns, strict=True)):
            counted = replace(batch, columns=each if self._audit.traces_records else self.without_keys(each))
            if (kept := self.keyed_rows) and not is_sample:
                self.keyed_rows = kept.with_batch(counted, each[kept.name], found[kept.lookup][at])
            yield counted

    def _rows_to_keep(self) -> KeyedRows | None:
        """Where the data will be questioned, a key that seems to name a person may be tried as the id."""
        spec = self._audit.spec
        if self._audit.sampled_cells and not (spec.id or spec.any_case_keys):
            for lookup in self.lookups:
                name, *others = lookup.join.on
                if not others and name not in self._audit.wanted and is_name_of_an_id(name):
                    return KeyedRows(name, lookup)
        return None

    def _needed_after(self, place: int) -> dict[str, str]:
        return {name: "join" for join in self._joins[place + 1 :] for name in join.on} | self._audit.wanted

    def _is_found(self, name: str, place: int) -> bool:
        return _among(name, filter(None, [self._joins[place].found])) is not None

    def _offering(self, name: str) -> list[int]:
        """The joins that could give a column. One that is part of a key must be there before that join."""
        last = next((place for place, join in enumerate(self._joins) if _among(name, join.on)), len(self._joins))
        return [place for place in range(last) if self._has(name, place)]

    def _has(self, name: str, place: int) -> bool:
        join = self._joins[place]
        names = self._tables[place].records.columns if join.columns is None else join.columns
        return self._is_found(name, place) or _among(name, names) is not None

    def _supplier(self, name: str) -> int | None:
        """None is the main table."""
        in_main = name in (self._in_main or ())
        offering = self._offering(name)
        naming = [place for place in offering if self._is_found(name, place) or self._joins[place].columns]
        if len(naming) > 1 or (naming and in_main and self._is_found(name, naming[0])):
            raise InputError.of("join_name_taken", name=name)
        if naming:
            return naming[0]
        chosen = None if in_main else offering[0]
        others = [
            join.data
            for place, join in enumerate(self._joins)
            if place != chosen
            and self._has(name, place)
            and name in self._needed_after(place)
            and not _among(name, join.on)
        ]
        if others:
            first = "the main table" if chosen is None else self._joins[chosen].data
            self._caveats.append(Caveat.of("join_column_twice", name=name, first=first, others=others))
        return chosen
