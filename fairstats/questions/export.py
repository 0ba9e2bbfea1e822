"""What the rules look at: the data as the audit read them, and a sample of the columns that it did not use."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from fairstats.errors import InputError
from fairstats.ingest.columns import Floats, Ints, joined
from fairstats.ingest.labels import plain_key
from fairstats.ingest.meaning.build import build_tally
from fairstats.ingest.meaning.dates import date_column
from fairstats.ingest.meaning.ledger import Ledger
from fairstats.ingest.raw import RawTally, distinct
from fairstats.ingest.read import can_be_read_again, read_ledger, sample_ledger
from fairstats.ingest.request import Request, named_columns
from fairstats.ingest.sample import Sample
from fairstats.ingest.survey import ColumnSurvey, column_survey
from fairstats.ingest.tally import POSITION, Tally
from fairstats.kinds.registry import kind_of
from fairstats.questions.outcomes import Outcome
from fairstats.spec import Spec


@dataclass(frozen=True, kw_only=True)
class Export:
    data: Any
    spec: Spec
    read: Ledger
    """The counts of the raw values, before any was interpreted."""
    tally: Tally
    sample: Sample
    outcomes: dict[str, Outcome | None] = field(default_factory=dict)
    """Those evaluated so far, by their settings."""
    _recounted: dict[str, Ledger] = field(default_factory=dict)
    """The latest count with further columns, by its settings."""

    @cached_property
    def unused(self) -> list[ColumnSurvey]:
        """As the sample shows them, but for those that `ignore` names.

        To be a driver settles no question, and a filter settles none about the values that it lets through.
        """
        roles = list(named_columns(self.spec))
        filters = {name for name, role in roles if role in ("keep", "drop")}
        idle = {name for name, _ in roles} - {name for name, role in roles if role not in ("keep", "drop", "driver")}
        skipped = set(map(plain_key, (*(self.read.columns.keys() - idle), *self.spec.ignore)))
        return [
            self.counted(name) if name in filters else column_survey(name, column)
            for name, column in self.sample.records.columns.items()
            if plain_key(name) not in skipped and (name not in filters or self.counted(name).distinct > 1)
        ]

    def counted(self, name: str) -> ColumnSurvey:
        """Any column of the sample, in the records that the audit counts."""
        codes = self.codes_in(name) if self.records else np.zeros(0, np.intp)
        return column_survey(name, replace(self.sample.records.columns[name], codes=codes))

    @property
    def gives_raises(self) -> bool:
        """The export's own spec is without them."""
        return self.read.spec.plans_raises and any(each.strength == "strong" for each in self.as_read.findings)

    @cached_property
    def as_read(self) -> Outcome:
        outcome = self.outcomes[self.spec.model_dump_json()] = Outcome.of(self.tally, self.spec)
        return outcome

    def days_in(self, table: RawTally, name: str) -> Floats:
        """For each record of a sample, the ordinal of its date. All are NaN unless the column can be read as dates."""
        try:
            return date_column(Ledger.of(table, self.spec, self.read.readings), name)
        except InputError:
            return np.full(len(table.rows), np.nan)

    def rows_with(self, name: str) -> dict[str, int]:
        """Each value of a column that the audit uses, with the rows read that hold it."""
        return self.read.counted_values(name, np.ones(self.read.columns[name].size, bool))

    @cached_property
    def records(self) -> Tally | None:
        """The sample as the audit reads it, with each record's `POSITION`. None if it cannot be read alone."""
        try:
            # The id is read though no repeats are settled, since it may be what marks a row as a total.
            if not (ledger := sample_ledger(self.sample, self.read, self.spec)):
                return None
            # A filter's value may be too rare to be in the sample, and one that no row has is refused.
            for name in (self.spec.keep | self.spec.drop).keys() & ledger.columns.keys():
                ledger.columns[name] = joined([ledger.columns[name], self.read.columns[name].take(np.arange(0))])
            spec = self.spec.model_copy(update={"repeats": "keep", "id": None})
            return self._tally(ledger.under(spec), with_positions=True)
        except InputError:
            return None

    def codes_in(self, name: str) -> Ints:
        """For each cell of `records`, its value in any column of the sample."""
        assert self.records is not None
        sample = self.sample.records
        order = np.argsort(sample.positions, kind="stable")
        at = order[np.searchsorted(sample.positions, self.records.cells[POSITION].to_numpy(), sorter=order)]
        return sample.columns[name].codes[at]

    def tally_under(self, spec: Spec) -> Tally | None:
        """All the rows under other settings. None where they would have to be read again, and cannot be."""
        own = self.spec
        same_joins = spec.any_case_keys == own.any_case_keys
        is_whole = self.sample.is_whole and self.sample.partial.isdisjoint(Request.of(spec).wanted)
        if same_joins and is_whole and (ledger := sample_ledger(self.sample, self.read, spec)):
            return self._tally(ledger)
        if same_joins and spec.repeats == own.repeats and Request.of(spec).wanted.keys() <= self.read.columns.keys():
            return self._tally(self.read.under(spec))
        ledger = self._recount(spec)
        return self._tally(ledger.under(spec)) if ledger else None

    def _recount(self, spec: Spec) -> Ledger | None:
        # People are counted once, or with all their rows, from the same counts.
        if spec.repeats == "once":
            spec = spec.model_copy(update={"repeats": "keep"})
        if (key := spec.model_dump_json()) not in self._recounted:
            self._recounted.clear()
            if not (ledger := self._split_by_key(spec)) and not can_be_read_again(self.data):
                return None
            self._recounted[key] = ledger or read_ledger(self.data, Request.of(spec), None)[0]
        return self._recounted[key]

    def _split_by_key(self, spec: Spec) -> Ledger | None:
        """Where all that the audit lacks is a join's key, which the first reading kept."""
        read, kept = self.read, self.sample.keyed_rows
        if not kept or (spec.repeats, spec.any_case_keys) != (self.spec.repeats, self.spec.any_case_keys):
            return None
        if Request.of(spec).wanted.keys() - read.columns.keys() != {kept.name}:
            return None
        raw = kept.split_by_key(RawTally(read.columns, read.rows, read.positions))
        return replace(read, columns=raw.columns, rows=raw.rows, positions=raw.positions) if raw else None

    def _tally(self, ledger: Ledger, *, with_positions: bool = False) -> Tally:
        finds = kind_of(ledger.spec).finds_sex_and_race
        return build_tally(
            ledger, self.tally.sources, finds_sex_and_race=finds, with_positions=with_positions, side_figures=False
        )


def label_combinations(cells: pd.DataFrame, *roles: str) -> Ints:
    """For each cell of a tally, a number for its combination of the columns in these roles, such as split."""
    labels = (cells[name].cat for name in cells.columns if name.startswith(tuple(f"{role}:" for role in roles)))
    coded = ((each.codes.to_numpy(), len(each.categories)) for each in labels)
    return distinct([(np.zeros(len(cells), np.intp), 1), *coded])[0]
