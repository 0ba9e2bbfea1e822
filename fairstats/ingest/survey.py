"""A look at every column of some files, from which a first spec can be guessed."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairstats.ingest.account import Source
from fairstats.ingest.columns import TEXT, Column, Mask
from fairstats.ingest.labels import MISSING, is_plain_yes_no, is_unknown, label_key, plain_key, sex_of, tidy
from fairstats.ingest.meaning.dates import looks_like_date
from fairstats.ingest.meaning.eeo1 import category_of
from fairstats.ingest.meaning.numbers import read_both_ways
from fairstats.ingest.request import Request
from fairstats.ingest.sources.files import read_files
from fairstats.ingest.sources.inputs import source_of
from fairstats.ingest.words import says
from fairstats.progress import Progress
from fairstats.spec import Spec

Kind = Literal["yes/no", "number", "date", "id", "sex", "race", "label", "empty"]

MOST_DISTINCT = 1_000
"""Past this many values in a column, new ones are no longer told apart."""

_COMMONEST = 30
_MOSTLY = 0.9
_FEWEST_IDS = 20


@dataclass(frozen=True, slots=True, kw_only=True)
class ColumnSurvey:
    name: str
    kind: Kind
    """What the values look like. The name only helps to tell ids and dates from other numbers."""
    values: dict[str, int]
    """The most frequent values with the rows that hold each, the commonest first. Blanks are not among them."""
    distinct: int
    """The number of different values, up to `MOST_DISTINCT`."""
    is_capped: bool
    """There are more values than `distinct`, and `values` are the commonest of the first that were met."""
    filled: int
    blanks: int

    @property
    def is_coded(self) -> bool:
        return all(value[:1].isdigit() for value in self.values)


@dataclass(frozen=True, slots=True, kw_only=True)
class Survey:
    sources: tuple[Source, ...]
    rows: int
    columns: tuple[ColumnSurvey, ...]


def _is_filled(column: Column) -> Mask:
    lengths = pc.binary_length(pc.utf8_ltrim_whitespace(column.texts)).to_numpy()
    return np.concatenate([lengths > 0, np.ones(len(column.numbers), bool)])


@dataclass
class _Counts:
    values: Counter[str] = field(default_factory=Counter)
    filled: int = 0
    is_capped: bool = False

    def add(self, column: Column) -> None:
        rows = np.bincount(column.codes, minlength=column.size)
        held = (rows > 0) & _is_filled(column)
        self.filled += int(rows[held].sum())
        if self.is_capped or held.sum() > MOST_DISTINCT:
            known = pc.is_in(column.spelt, pa.array(self.values, TEXT)).to_numpy(zero_copy_only=False)
            self.is_capped = True
            held &= known | (np.cumsum(held & ~known) <= MOST_DISTINCT - len(self.values))
        for text, count in zip(column.spelt.filter(held).to_pylist(), rows[held].tolist(), strict=True):
            value = text if text in self.values else tidy(text)
            if value in self.values or len(self.values) < MOST_DISTINCT:
                self.values[value] += count
            else:
                self.is_capped = True


def survey(paths: Sequence[str | os.PathLike[str]], spec: Spec, progress: Progress | None = None) -> Survey:
    """Describe the columns of one or more files. Only the spec's reading settings are used."""
    counts: dict[str, _Counts] = {}
    sources, rows = [], 0
    for reading, batches in read_files(paths, Request(spec), progress):
        for batch in batches:
            rows += len(batch.rows)
            earlier = {plain_key(name): name for name in counts if name not in batch.columns}
            for name, column in batch.columns.items():
                counts.setdefault(earlier.pop(plain_key(name), name), _Counts()).add(column)
        sources.append(source_of(reading))
        if not rows and len(sources) == len(paths):
            raise reading.without_rows()
    columns = tuple(
        ColumnSurvey(
            name=name,
            kind=_kind(name, found),
            values=dict(sorted(found.values.items(), key=lambda item: (-item[1], item[0]))[:_COMMONEST]),
            distinct=len(found.values),
            is_capped=found.is_capped,
            filled=found.filled,
            blanks=rows - found.filled,
        )
        for name, found in counts.items()
    )
    return Survey(sources=tuple(sources), rows=rows, columns=columns)


def column_survey(name: str, column: Column) -> ColumnSurvey:
    """Of a column that is held whole. Its kind goes by its commonest values, which is quick."""
    rows = np.bincount(column.codes, minlength=column.size) * _is_filled(column)
    commonest = np.argsort(-rows, kind="stable")[: min(_COMMONEST + 1, np.count_nonzero(rows))]
    found = _Counts()
    for text, count in zip(column.values_at(commonest), rows[commonest].tolist(), strict=True):
        found.values[tidy(text)] += count
    return ColumnSurvey(
        name=name,
        kind=_kind(name, found),
        values=dict(found.values.most_common(_COMMONEST)),
        distinct=int(np.count_nonzero(rows)),
        is_capped=False,
        filled=int(rows.sum()),
        blanks=len(column.codes) - int(rows.sum()),
    )


def _kind(name: str, counts: _Counts) -> Kind:
    values = {value: rows for value, rows in counts.values.items() if plain_key(value) not in MISSING}
    if not values:
        return "empty"
    rows = np.array(list(values.values()))
    if len(values) <= _COMMONEST:
        labels = {value: count for value, count in values.items() if not is_unknown(label_key(value))}
        most = _MOSTLY * sum(labels.values())
        # F and M alone may be felony and misdemeanour.
        sexes = sum(count for value, count in labels.items() if sex_of(label_key(value)))
        if sexes > most and any(len(value) > 1 for value in labels):
            return "sex"
        if sum(count for value, count in labels.items() if category_of(value)) > most:
            return "race"
    if is_plain_yes_no(map(plain_key, values)):
        return "yes/no"
    both = read_both_ways(pa.array(values, TEXT))
    are_numbers = ~(np.isnan(both.point) & np.isnan(both.comma))
    may_be_serials = says(name, "surely_date")
    are_dates = np.array([looks_like_date(value) for value in values]) & (may_be_serials | ~are_numbers)
    if rows[are_dates].sum() >= _MOSTLY * rows.sum():
        return "date"
    is_named_id = says(name, "surely_id")
    if is_named_id and len(values) >= rows.sum() / 2:
        return "id"
    if len(values) == rows.sum() >= _FEWEST_IDS:
        is_serial = are_numbers.all() and (np.diff(np.sort(both.point)) == 1).all()
        if is_serial or not are_numbers.any():
            return "id"
    return "number" if rows[are_numbers].sum() > rows.sum() / 2 else "label"
