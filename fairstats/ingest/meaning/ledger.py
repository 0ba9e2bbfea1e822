"""The raw tally while it is interpreted, with the running account of its rows and of every choice made."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import Any

import numpy as np

from fairstats.display import quoted
from fairstats.errors import InputError, suggestion
from fairstats.ingest.account import JoinedTable
from fairstats.ingest.columns import Column, Ints, Mask
from fairstats.ingest.exclusions import FilterKind
from fairstats.ingest.labels import tidy
from fairstats.ingest.raw import RawTally, summed
from fairstats.ingest.request import quotable
from fairstats.ingest.sources.reading import Reading
from fairstats.ingest.tally import BLANK_LABEL
from fairstats.messages import Message
from fairstats.records import Caveat
from fairstats.spec import Spec

POSITIONS_PER_SOURCE = 2**40


@dataclass(frozen=True, slots=True)
class Removal:
    """A filter that took rows out of the audit."""

    reason: str
    kind: FilterKind
    column: str
    cells: Ints
    """All that it catches, with those that an earlier filter took. Empty for repeats, which lose only some rows."""


@dataclass
class Ledger:
    spec: Spec
    readings: Sequence[Reading]
    columns: dict[str, Column]
    rows: Ints
    """For each cell, its rows that have not been excluded."""
    positions: Ints
    excluded: Counter[str] = field(default_factory=Counter)
    removals: tuple[Removal, ...] = ()
    joins: tuple[JoinedTable, ...] = ()
    read_as: dict[str, str] = field(default_factory=dict)
    caveats: list[Caveat] = field(default_factory=list)
    records: tuple[RawTally, Ints] | None = None
    """If they are traced: each record as written, with the keys of any joins; and its cell, or -1 for a total."""

    @classmethod
    def of(cls, raw: RawTally, spec: Spec, readings: Sequence[Reading]) -> "Ledger":
        return cls(spec, readings, dict(raw.columns), raw.rows, raw.positions)

    def under(self, spec: Spec) -> "Ledger":
        """A copy to interpret, which leaves this one as it was read."""
        own = {"columns": dict(self.columns), "excluded": Counter(self.excluded), "read_as": dict(self.read_as)}
        return replace(self, spec=spec, caveats=list(self.caveats), **own)  # type: ignore[arg-type]

    @property
    def live(self) -> Mask:
        return self.rows > 0

    def exclude(self, cells: Mask, reason: str, kind: FilterKind = "blank", column: str = "") -> None:
        self.reduce_to(np.where(cells, 0, self.rows), Removal(reason, kind, column, np.flatnonzero(cells)))

    def reduce_to(self, rows: Ints, removal: Removal) -> None:
        if lost := int(self.rows.sum() - rows.sum()):
            self.excluded[removal.reason] += lost
            self.removals += (removal,)
            self.rows = rows
            if not rows.any():
                reasons = "; ".join(f"{count:,} with {why!r}" for why, count in self.excluded.items())
                raise InputError.of("no_rows_left", reasons=reasons)

    def rows_by_value(self, name: str) -> Ints:
        column = self.columns[name]
        return summed(column.codes, self.rows, column.size)

    def counted_values(self, name: str, among: Mask) -> dict[str, int]:
        """The rows that hold each of some values."""
        rows = self.rows_by_value(name)
        places = np.flatnonzero(among & (rows > 0))
        counts: Counter[str] = Counter()
        for text, count in zip(self.columns[name].values_at(places), rows[places].tolist(), strict=True):
            counts[tidy(text) or BLANK_LABEL] += count
        return dict(sorted(counts.items()))

    def seen(self, name: str) -> str:
        """A column's values for a message, the commonest first."""
        column = self.columns[name]
        commonest = np.argsort(-self.rows_by_value(name), kind="stable")[:1000]
        texts = (quotable(text, name, self.spec) for text in column.values_at(commonest))
        return quoted(dict.fromkeys(tidy(text) or BLANK_LABEL for text in texts))

    def first(self, cells: Mask) -> int | None:
        """The earliest of these cells that has not been excluded."""
        found = np.flatnonzero(cells & self.live)
        return int(found[self.positions[found].argmin()]) if len(found) else None

    def place(self, cell: int, name: str = "") -> str:
        """Where a cell's row is; and where its value is, if `name` is a column that a join brought."""
        source, position = divmod(int(self.positions[cell]), POSITIONS_PER_SOURCE)
        joined = (f", joined to {table.source.name}," for table in self.joins if name in table.columns)
        return self.readings[source].place(position) + next(joined, "")

    def text(self, name: str, cell: int) -> str:
        return quotable(self._written(name, cell), name, self.spec)

    def _written(self, name: str, cell: int) -> str:
        column = self.columns[name]
        return " ".join(column.spelt[column.codes[cell]].as_py().split())

    def refuse_cells(self, name: str, cells: Mask, code: str, /, **parameters: object) -> None:
        """Stop at the first of these cells. The message may use its `place`, `name`, `text` and `shown`."""
        if (cell := self.first(cells)) is not None:
            raise InputError.of(code, **self._described(name, cell), **parameters)

    def refuse_values(
        self,
        name: str,
        values: Mask,
        code: str,
        /,
        *,
        choices: Sequence[str] = (),
        also: Iterable[Message] = (),
        **parameters: object,
    ) -> None:
        """The same for the first row that holds one of these values, with a `hint` at the nearest of `choices`.

        `also` are further sentences, which are worked out only if it stops.
        """
        if values.any() and (cell := self.first(values[self.columns[name].codes])) is not None:
            found = self._described(name, cell)
            found["text"] = text = found["text"][:60]
            message = Message.of(code, hint=suggestion(text, choices), **found, **parameters)
            is_first = self.readings[0].unit and not self.readings[0].is_typed and cell == self.first(self.live)
            if is_first and values.sum() == self.rows[cell] == 1 and not message.mentions("drop"):
                # A cell that is masked or cut short would match no row.
                is_whole = text == self._written(name, cell)
                cure = Message.of("row_may_describe_columns", name=name, text=text)
                message = message.followed_by(cure if is_whole else Message.of("row_may_describe_unquoted", name=name))
            raise InputError.saying(reduce(Message.followed_by, also, message))

    def _described(self, name: str, cell: int) -> dict[str, str]:
        text = self.text(name, cell)
        return {
            "place": self.place(cell, name),
            "name": name,
            "text": text,
            "shown": quoted([text]) if text else "nothing",
        }

    def record_guess(self, setting: str, value: str, *, if_mixed: str) -> None:
        """Keep how a column was read, or `if_mixed` where an earlier column was read in another way."""
        self.read_as[setting] = value if self.read_as.get(setting, value) == value else if_mixed

    def note(self, code: str, /, *sentences: str, warn: bool = False, **parameters: Any) -> None:
        caveat = Caveat.of(code, *sentences, warn=warn, **parameters)
        if caveat not in self.caveats:
            self.caveats.append(caveat)
