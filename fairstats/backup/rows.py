"""Every record of one audit's input: as it was written, as it was read, and whether it counted."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairstats.analysis.pay_gap.assess import only_paid
from fairstats.backup.text import PLAIN_NUMBER, as_text, cells_of
from fairstats.ingest import tally
from fairstats.ingest.columns import TEXT, Column, Floats, Ints, from_numbers, from_objects, matches
from fairstats.ingest.raw import distinct, summed
from fairstats.ingest.records import Records
from fairstats.spec import Spec

_MOST_VALUES_LISTED = 1_000
"""Of a column that is used as it was written, such as an id or a salary."""
_ROLES = {"by": "group", "strata": "stratum"}


class Role(NamedTuple):
    """A part that a column plays in the audit, and the heading under which rows.csv has it."""

    role: str
    name: str
    heading: str
    is_number: bool = False


class _Reading(NamedTuple):
    role: str
    name: str
    source: str | None
    """The column that it was read from."""
    column: Column
    is_number: bool


class Rows:
    """`taken` holds the names that any audit's data have, which no added column may have too."""

    def __init__(self, records: Records, spec: Spec, audit: str | None, taken: set[str]) -> None:
        self._records, self._spec, self._taken = records, spec, taken
        assert records.tally.trace
        self._trace = trace = records.tally.trace
        self._size = len(records.positions)
        self._record = pd.Index(records.positions).get_indexer(pd.Index(trace.position))
        self._people = summed(self._record, trace.people, self._size)
        why = records.why_left_out
        self._is_counted = ~why.matching(".")[why.codes]
        self.roles: list[Role] = []
        self._columns: dict[str, pa.Array] = {}
        self._listed: list[pa.Table] = []

        if audit is not None:
            self._add("audit", cells_of(from_objects([audit]).take(np.zeros(self._size, np.intp))))
        files = from_objects(source.name for source in records.tally.sources)
        self._add("file", cells_of(files.take(records.source)))
        self._add("line", pa.array(records.line))
        self._add("counted", cells_of(from_objects(["no", "yes"]).take(self._is_counted.astype(np.intp))))
        self._add("why_not", cells_of(why))
        self._columns |= {records.names[name]: cells_of(column) for name, column in records.columns.items()}
        for join, matched in zip(spec.join, records.matched, strict=True):
            self._columns[self._free(f"found in {join.data}")] = cells_of(matched)
        unlisted = dict(records.columns)
        for reading in self._readings():
            if self._add_reading(reading):
                unlisted.pop(reading.source or "", None)
        for name, column in unlisted.items():
            if column.size <= _MOST_VALUES_LISTED:
                self._list(records.names[name], column)

    @property
    def table(self) -> pa.Table:
        return pa.table(self._columns)

    @property
    def readings(self) -> list[pa.Table]:
        """The rows, counted by each value as written, how it was read, and whether it counted."""
        return self._listed

    def _free(self, heading: str) -> str:
        while heading in self._taken or heading in self._columns:
            heading += "_"
        return heading

    def _add(self, role: str, cells: pa.Array) -> None:
        self.roles.append(Role(role, "", heading := self._free(role)))
        self._columns[heading] = cells

    def _add_reading(self, reading: _Reading) -> bool:
        """A column that was taken just as it stands is not written twice. Returns whether this one was not."""
        records, source = self._records, reading.source or ""
        written, own = records.columns.get(source), records.names.get(source, "")
        is_same = written is not None and self._is_as_written(written, reading)
        heading = own if is_same else self._free(f"{reading.name or own or 'row'} (as {reading.role})")
        self.roles.append(Role(reading.role, reading.name, heading, reading.is_number))
        if not is_same:
            self._columns[heading] = cells_of(reading.column)
            if written is not None:
                self._list(own, written, heading, reading.column)
        return not is_same

    def _is_as_written(self, written: Column, reading: _Reading) -> bool:
        rows, read = self._is_counted if reading.role == "people" else self._people > 0, reading.column
        if reading.is_number:
            return np.array_equal(
                _numbers(written)[written.codes[rows]], _numbers(read)[read.codes[rows]], equal_nan=True
            )
        return bool(written.spelt.take(written.codes[rows]).equals(read.spelt.take(read.codes[rows])))

    def _list(self, name: str, written: Column, heading: str = "", read: Column | None = None) -> None:
        read = read or Column(np.zeros(self._size, np.intp), pa.array([""], TEXT))
        written = written.in_order()
        kind, rows = distinct([(written.codes, written.size), (read.codes, read.size), (self._is_counted * 1, 2)])
        names = as_text(pa.array([name, heading, "no", "yes"], TEXT))
        self._listed.append(
            pa.table(
                {
                    "column": names.take(np.zeros(len(rows), np.intp)),
                    "written": cells_of(written.take(rows)),
                    "read_into": names.take(np.ones(len(rows), np.intp)),
                    "read_as": cells_of(read.take(rows)),
                    "counted": names.take(2 + self._is_counted[rows]),
                    "rows": np.bincount(kind),
                }
            )
        )

    def _readings(self) -> Iterator[_Reading]:
        """All that the statistics take from a row. It comes from the row's cell in the tally."""
        spec, cells = self._spec, self._records.tally.cells
        if spec.count or self._is_table:
            people = _from_numbers(np.where(self._is_counted, self._people, np.nan))
            yield _Reading("people", "", spec.count or spec.total, people, True)
        if spec.id and self._trace.person is not None and self._records.tally.patterns:
            yield _Reading("person", "", spec.id, self._persons(spec.id, self._trace.person), False)
        if spec.is_pay_gap:
            is_paid = cells[tally.AMOUNT].notna()
            cells = cells.copy()
            cells.loc[is_paid, tally.AMOUNT] = only_paid(self._records.tally).cells[tally.AMOUNT].to_numpy()
        sources = {
            tally.YES: spec.decision or spec.score if spec.has_decision and not spec.stages else None,
            tally.CLASS: spec.decision,
            tally.SCORE: spec.score,
            tally.AMOUNT: spec.amount,
            tally.ACTUAL: spec.actual,
            tally.AGE: spec.age,
        }
        for key in cells:
            role, _, name = str(key).partition(":")
            if name or sources.get(role):
                source = (role == "stage" and spec.furthest_stage) or name or sources[role]
                if source not in self._records.columns:
                    source = spec.date_column if name and name == spec.split_dates else spec.birth_date
                values = cells[key]
                is_number = not isinstance(values.dtype, pd.CategoricalDtype)
                column = self._numbers_of(values, role) if is_number else self._labels_of(values)
                yield _Reading(_ROLES.get(role, role), name, source, column, is_number)

    @property
    def _is_table(self) -> bool:
        return bool(self._spec.total or self._spec.not_selected_column)

    def _by_record(self, values: Ints, missing: int) -> Ints:
        found = np.full(self._size, missing)
        found[self._record] = values
        return found

    def _labels_of(self, values: "pd.Series[str]") -> Column:
        codes = self._by_record(values.cat.codes.to_numpy()[self._trace.cell], -1)
        return Column(codes + 1, pa.array(["", *values.cat.categories], TEXT))

    def _numbers_of(self, values: "pd.Series[float]", role: str) -> Column:
        """A yes is 1 and a no is 0; in a summary table, it is the number of yeses."""
        numbers = values.to_numpy(float, na_value=np.nan)
        if self._is_table and role in (tally.YES, "stage"):
            yeses = np.bincount(self._record, numbers[self._trace.cell] * self._trace.people, self._size)
            return _from_numbers(np.where(self._is_counted, yeses, np.nan))
        return _from_numbers(np.append(numbers, np.nan)).take(self._by_record(self._trace.cell, -1))

    def _persons(self, name: str, person: Ints) -> Column:
        """Each by the first spelling of their id."""
        written = self._records.columns[name]
        _, first, places = np.unique(person, return_index=True, return_inverse=True)
        codes = np.where(person < 0, written.size, written.codes[self._record[first]][places])
        return Column(self._by_record(codes, written.size), pa.concat_arrays([written.spelt, pa.array([""], TEXT)]))


def _from_numbers(numbers: Floats) -> Column:
    return from_numbers(*pd.factorize(numbers, use_na_sentinel=False))


def _numbers(column: Column) -> Floats:
    """Each value as R would take it: NaN for a blank, and here infinite for any other text that is no number."""
    texts = pc.if_else(
        matches(column.texts, PLAIN_NUMBER),
        column.texts,
        pc.if_else(pc.equal(column.texts, ""), "nan", "inf").cast(TEXT),
    )
    return np.concatenate([texts.cast(pa.float64()).to_numpy(), column.numbers])
