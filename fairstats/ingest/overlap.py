"""Which people several audits share, whatever their filters, maps and joins.

Audits of one input share its records. Two inputs that both have a person's id, or of which one has all the columns
that the other's audits read, share the records that are alike in their common columns: so a copy of a file, or a second
export, is known for what it is.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Generic, TypeVar

import numpy as np
import pandas as pd

from fairstats.errors import InputError
from fairstats.ingest.columns import Column, Ints
from fairstats.ingest.joining.joiner import Tables
from fairstats.ingest.labels import plain_key
from fairstats.ingest.meaning.build import build_tally
from fairstats.ingest.meaning.ledger import POSITIONS_PER_SOURCE
from fairstats.ingest.raw import RawTally, distinct, summed
from fairstats.ingest.read import read_ledger
from fairstats.ingest.request import Request
from fairstats.ingest.sources.engines import as_arrow, column_names, engine_name
from fairstats.ingest.sources.inputs import read_inputs
from fairstats.ingest.tally import PEOPLE, Origin, Tally, Trace
from fairstats.ingest.totals import MARGIN
from fairstats.ingest.words import is_name_of_an_id
from fairstats.spec import Spec

Name = TypeVar("Name")


@dataclass(frozen=True, slots=True)
class Overlap(Generic[Name]):
    """The people of some audits, in common cells: those of one cell are counted alike by every audit."""

    people: Ints
    cells: dict[Name, Ints]
    """By audit, where its tally has the people of each common cell, or -1 if it leaves them out."""


def overlaps(tallies: Mapping[Name, Tally]) -> list[Overlap[Name]]:
    """Each tally is in one of these. The data of those that may share people are read once more."""
    inputs: dict[Hashable, _Input] = {}
    input_of: dict[Name, _Input] = {}
    for name, tally in tallies.items():
        if tally.origin:
            own = _Input(tally.origin, tally)
            input_of[name] = inputs.setdefault(own.key, own)
            input_of[name].want(tally.origin.spec)
    found = []
    for family in _families(list(inputs.values())):
        names = [name for name, own in input_of.items() if own in family]
        if len(names) > 1:
            for own in family if len(family) > 1 else ():
                own.wanted |= _shared_columns(family)
            traces = {name: input_of[name].trace(tallies[name]) for name in names}
            found.append(_common_cells(_by_person(traces, input_of, family) if len(family) > 1 else traces))
    linked = {name for each in found for name in each.cells}
    alone = ((name, tally.cells[PEOPLE].to_numpy()) for name, tally in tallies.items() if name not in linked)
    return [*found, *(Overlap(people, {name: np.arange(len(people))}) for name, people in alone)]


class _Input:
    """The main table of one or more audits."""

    def __init__(self, origin: Origin, tally: Tally) -> None:
        self._data = origin.data.main if isinstance(origin.data, Tables) else origin.data
        sheets = {source.read_as.get("sheet") for source in tally.sources}
        self._spec = origin.spec.model_copy(update={"sheet": sheets.pop()} if len(sheets) == 1 else {})
        files = tuple((source.sha256, source.read_as.get("sheet")) for source in tally.sources)
        self.key = files if tally.sources[0].kind == "file" else id(self._data)
        self.wanted = set[str]()
        """The plain names of the columns to fetch from an engine."""

    def want(self, spec: Spec) -> None:
        request = Request.of(spec)
        self.wanted.update(map(plain_key, (*request.wanted, *(key for join in spec.join for key in join.on))))
        # In a table of counts, any column may mark a row of totals.
        self.wanted |= self.columns if request.count_columns and engine_name(self._data) else set()

    @cached_property
    def _rows(self) -> object:
        if not engine_name(self._data):
            return self._data
        # An engine's rows have no order, so they are fetched once for all the audits.
        names = column_names(self._data)
        return as_arrow(self._data, [place for place, name in enumerate(names) if plain_key(name) in self.wanted])

    def trace(self, tally: Tally) -> Trace:
        origin = tally.origin
        assert origin
        data = replace(origin.data, main=self._rows) if isinstance(origin.data, Tables) else self._rows
        ledger, sources = read_ledger(data, replace(Request.of(origin.spec), traces_records=True), None)
        again = build_tally(ledger, sources, finds_sex_and_race=origin.finds_sex_and_race)
        if not (again.trace and again.cells.equals(tally.cells)):
            raise InputError.of("data_changed", name=tally.sources[0].name)
        return again.trace

    def batches(self) -> Iterator[RawTally]:
        """With every column, by its plain name."""
        for number, (_, batches) in enumerate(read_inputs(self._rows, Request(self._spec))):
            for batch in (each for each in batches if len(each.rows)):
                columns = {plain_key(name): column for name, column in batch.columns.items()}
                yield RawTally(columns, batch.rows, batch.positions + number * POSITIONS_PER_SOURCE)

    @cached_property
    def columns(self) -> frozenset[str]:
        """Empty if only the columns that the audit names can be read."""
        if engine_name(self._data):
            return frozenset(plain_key(name) for name in column_names(self._data) if name.strip())
        try:
            return frozenset(next(self.batches()).columns) - {MARGIN}
        except InputError:
            return frozenset()


def _families(inputs: Sequence[_Input]) -> list[list[_Input]]:
    families: list[list[_Input]] = []
    for own in inputs:
        related = [family for family in families if any(_are_related(own, other) for other in family)]
        families = [*(family for family in families if family not in related), [*chain(*related), own]]
    return families


def _are_related(one: _Input, other: _Input) -> bool:
    shared = one.columns & other.columns
    is_within = bool(shared) and any(each.columns <= shared or each.wanted <= shared for each in (one, other))
    return is_within or any(map(is_name_of_an_id, shared))


def _shared_columns(family: Sequence[_Input]) -> frozenset[str]:
    return frozenset.intersection(*(each.columns for each in family))


def _by_person(
    traces: Mapping[Name, Trace], input_of: Mapping[Name, _Input], family: Sequence[_Input]
) -> dict[Name, Trace]:
    """The traces with a number for each record that means the same in every input, in place of its position."""
    shared = sorted(_shared_columns(family))
    records = pd.concat({number: _records(each, shared) for number, each in enumerate(family)})
    person = records.groupby(["shared", "copy"]).ngroup()
    found, fresh = {}, len(records)
    for name, trace in traces.items():
        number = family.index(input_of[name])
        # A row that is a record only to the audit's own reading is nobody else's.
        people = person.xs(number).reindex(trace.position).to_numpy(np.int64, na_value=-1)
        people = np.where(people < 0, fresh + trace.position * len(family) + number, people)
        order = np.argsort(people, kind="stable")
        found[name] = Trace(people[order], trace.people[order], trace.cell[order])
    return found


def _records(own: _Input, shared: Sequence[str]) -> pd.DataFrame:
    """By position: a hash of the record's shared columns, and which of the records with that hash it is."""

    def hashed(batch: RawTally, names: Sequence[str]) -> Ints:
        columns = {name: batch.columns[name] for name in names if name in batch.columns}
        values = {name: _hashed_values(each)[each.codes] for name, each in columns.items()}
        return pd.util.hash_pandas_object(pd.DataFrame({"": batch.rows} | values), index=False).to_numpy()

    parts = (
        pd.DataFrame({"shared": hashed(batch, shared), "whole": hashed(batch, sorted(own.columns))}, batch.positions)
        for batch in own.batches()
    )
    # Sorted, so that nothing depends on the order of the rows.
    records = pd.concat(parts).sort_values("whole", kind="stable")
    return records.assign(copy=records.groupby("shared").cumcount())


def _hashed_values(column: Column) -> Ints:
    """A CSV file's 5.0 and True are a frame's 5 and true."""
    texts = pd.Series(column.values, dtype=object).str.lower()
    numbers = pd.to_numeric(texts, errors="coerce").to_numpy(float)
    return np.where(np.isnan(numbers), pd.util.hash_array(texts.to_numpy()), pd.util.hash_array(numbers))


def _common_cells(traces: Mapping[Name, Trace]) -> Overlap[Name]:
    """Stands everyone in one line, record by record, and cuts it wherever any audit's cell changes."""
    records = np.unique(np.concatenate([trace.position for trace in traces.values()]))
    places = {name: records.searchsorted(trace.position) for name, trace in traces.items()}
    sizes = {name: summed(places[name], trace.people, len(records)) for name, trace in traces.items()}
    widest = np.maximum.reduce(list(sizes.values()))
    ends = {}
    for name, trace in traces.items():
        skipped = (widest.cumsum() - widest) - (sizes[name].cumsum() - sizes[name])
        ends[name] = trace.people.cumsum() + skipped[places[name]]
    cuts = np.unique(np.concatenate(list(ends.values())))
    cells = {}
    for name, trace in traces.items():
        entry = np.minimum(ends[name].searchsorted(cuts), len(trace.cell) - 1)
        is_inside = (ends[name][entry] - trace.people[entry] < cuts) & (cuts <= ends[name][entry])
        cells[name] = np.where(is_inside, trace.cell[entry], -1)
    common, examples = distinct([(own + 1, int(own.max()) + 2) for own in cells.values()])
    people = summed(common, np.diff(cuts, prepend=0), len(examples))
    return Overlap(people, {name: own[examples] for name, own in cells.items()})
