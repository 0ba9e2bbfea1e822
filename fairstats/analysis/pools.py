"""Divides a tally into pools: the sets of people who each get an analysis."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairstats.analysis.groupings import Grouping
from fairstats.analysis.people import PoolPeople
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.analysis.selection.repeats import headcount
from fairstats.analysis.selection.roles import Roles, assign_roles
from fairstats.inference.clustered import PeopleByStratum
from fairstats.ingest.columns import Ints
from fairstats.ingest.patterns import Patterns
from fairstats.ingest.raw import distinct, summed
from fairstats.ingest.tally import CLASS, PEOPLE, YES, column
from fairstats.messages import RowCount
from fairstats.metrics.counts import Counts
from fairstats.metrics.strata import CountsByStratum
from fairstats.results.groups import Headcount
from fairstats.spec import Spec

_Rows = NDArray[np.intp]


@dataclass(frozen=True, kw_only=True)
class Step:
    """One decision: the only one, a stage or a class. Each array has an entry for every cell of the tally."""

    stage: str | None = None
    outcome_class: str | None = None
    reached: NDArray[np.bool_]
    yes: NDArray[np.bool_]
    undecided: NDArray[np.bool_]
    """Reached this step, but its decision is blank."""
    out_of_order: NDArray[np.bool_]
    """Has a yes here without one at every earlier stage."""


@dataclass(frozen=True, kw_only=True)
class Pool:
    """The people of one split who faced one decision, sorted into groups."""

    all_cells: pd.DataFrame
    all_people: NDArray[np.int64]
    split: dict[str, str]
    split_rows: _Rows
    grouping: Grouping
    step: Step
    patterns: Patterns | None = None

    @cached_property
    def rows(self) -> _Rows:
        return self.split_rows[self.step.reached[self.split_rows] & ~self.step.undecided[self.split_rows]]

    @cached_property
    def codes(self) -> NDArray[np.intp]:
        """Each cell's place in `grouping.names`, or -1 where its group is unknown."""
        return self.grouping.codes[self.rows]

    @cached_property
    def people(self) -> NDArray[np.int64]:
        return self.all_people[self.rows]

    @cached_property
    def yes(self) -> NDArray[np.bool_]:
        return self.step.yes[self.rows]

    @cached_property
    def groups(self) -> dict[str, Counts]:
        """Every group to be shown, the empty ones too."""
        return {self.grouping.names[code]: self._counts[code + 1] for code in self.grouping.shown(self.split_rows)}

    @property
    def unknown(self) -> Counts:
        return self._counts[0]

    @property
    def everyone(self) -> Counts:
        return sum(self.groups.values(), self.unknown)

    @cached_property
    def persons(self) -> PoolPeople | None:
        """Who has which rows, if anyone in the audit has several."""
        return PoolPeople.of(self.patterns, self.rows, self.codes, self.yes) if self.patterns else None

    @cached_property
    def members(self) -> dict[str, PeopleByStratum]:
        return self._members(None)

    @cached_property
    def headcounts(self) -> dict[str, Headcount]:
        return {name: headcount(members.pooled) for name, members in self.members.items()}

    def members_by_stratum(self, strata: tuple[str, ...]) -> dict[str, PeopleByStratum]:
        """The strata are numbered as in `by_stratum`."""
        return self._members(self.strata(strata)[1]) if self.persons else {}

    def counted(self, count: int) -> int:
        """For a message, which then says rows where they are not people."""
        return RowCount(count) if self.patterns else count

    def roles(self, options: SelectionOptions, ranking: Mapping[str, Fraction] | None = None) -> Roles:
        fixed, barred = self.grouping.fixed_reference, self.grouping.never_reference
        return assign_roles(
            self.groups, options, unknown=self.unknown.n, fixed_reference=fixed, ranking=ranking, barred=barred
        )

    def people_with(self, mark: NDArray[np.bool_]) -> int:
        """How many people of the split are in the marked cells."""
        return int(self.all_people[self.split_rows][mark[self.split_rows]].sum())

    def values(self, name: str) -> NDArray[Any]:
        values: NDArray[Any] = self.all_cells[name].to_numpy()[self.rows]
        return values

    def cells(self) -> pd.DataFrame:
        """The pool's cells, with a plain `YES` and the column "group"."""
        group = pd.Categorical.from_codes(self.codes, categories=pd.Index(self.grouping.names))
        return self.all_cells.iloc[self.rows].assign(**{YES: self.yes}, group=group.set_categories(list(self.groups)))

    def by_stratum(self, strata: tuple[str, ...]) -> tuple[list[tuple[str, ...]], dict[str, CountsByStratum]]:
        """The labels of the pool's strata, and every group's counts in each."""
        labels, positions = self.strata(strata)
        shape = (len(self.grouping.names) + 1, len(labels))
        selected, n = self._sums((self.codes + 1) * len(labels) + positions, shape)
        return labels, {
            name: CountsByStratum(selected[code], n[code])
            for code, name in enumerate(self.grouping.names, 1)
            if name in self.groups
        }

    def strata(self, strata: tuple[str, ...]) -> tuple[list[tuple[str, ...]], _Rows]:
        """The labels of the pool's strata, and each cell's place among them."""
        return _combinations(self.all_cells, strata_columns(self.all_cells, strata), self.rows)

    def _members(self, strata: _Rows | None) -> dict[str, PeopleByStratum]:
        if not (persons := self.persons):
            return {}
        names = enumerate(self.grouping.names)
        return {name: persons.members(code, strata) for code, name in names if name in self.groups}

    @cached_property
    def _counts(self) -> list[Counts]:
        selected, n = self._sums(self.codes + 1, (len(self.grouping.names) + 1,))
        return list(map(Counts, selected.tolist(), n.tolist()))

    def _sums(self, bins: NDArray[np.intp], shape: tuple[int, ...]) -> tuple[Ints, Ints]:
        selected, n = (
            summed(bins, each, math.prod(shape)).reshape(shape) for each in (self.people * self.yes, self.people)
        )
        return selected, n


def pools(
    cells: pd.DataFrame,
    groupings: list[Grouping],
    spec: Spec,
    patterns: Patterns | None = None,
    *,
    is_split: bool = True,
    steps: Sequence[Step] | None = None,
) -> Iterator[Pool]:
    """In the order of a report: by split, then by attribute, then the stages before their bottom line."""
    everything, names = np.arange(len(cells)), spec.split_names if is_split else ()
    labels, positions = _combinations(cells, [column("split", name) for name in names], everything)
    rows_by_split = np.split(np.argsort(positions, kind="stable"), np.bincount(positions).cumsum()[:-1])
    people, steps = cells[PEOPLE].to_numpy(), list(_steps(cells, spec)) if steps is None else steps
    for values, rows in zip(labels, rows_by_split, strict=True):
        split = dict(zip(names, values, strict=True))
        for grouping in groupings:
            for step in steps:
                yield Pool(
                    all_cells=cells,
                    all_people=people,
                    split=split,
                    split_rows=rows,
                    grouping=grouping,
                    step=step,
                    patterns=patterns,
                )


def strata_columns(cells: pd.DataFrame, strata: Sequence[str]) -> list[str]:
    """A split's column may serve as one."""
    return [column("strata" if column("strata", name) in cells else "split", name) for name in strata]


def _combinations(cells: pd.DataFrame, columns: list[str], rows: _Rows) -> tuple[list[tuple[str, ...]], _Rows]:
    """The combinations of labels that occur in these rows, in display order, and each row's place among them."""
    if not columns:
        return [()], np.zeros(len(rows), dtype=np.intp)
    coded = [(cells[name].cat.codes.to_numpy()[rows], cells[name].cat.categories) for name in columns]
    positions, examples = distinct([(codes, len(labels)) for codes, labels in coded])
    named = [labels[codes[examples]].tolist() for codes, labels in coded]
    return list(zip(*named, strict=True)), positions.astype(np.intp, copy=False)


def _steps(cells: pd.DataFrame, spec: Spec) -> Iterator[Step]:
    everyone, nobody = np.ones(len(cells), dtype=bool), np.zeros(len(cells), dtype=bool)
    whole = Step(reached=everyone, yes=nobody, undecided=nobody, out_of_order=nobody)
    if spec.classes:
        for label in cells[CLASS].cat.categories:
            yield replace(whole, outcome_class=label, yes=(cells[CLASS] == label).to_numpy())
        return
    reached = passed_all = everyone
    for stage in spec.stages:
        yes, blank = _answers(cells[column("stage", stage)])
        yield Step(stage=stage, reached=reached, yes=yes, undecided=reached & blank, out_of_order=yes & ~passed_all)
        reached, passed_all = yes, passed_all & yes
    yes, blank = _answers(cells[YES])
    yield replace(whole, yes=yes, undecided=blank)


def _answers(decisions: "pd.Series[Any]") -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    return decisions.to_numpy(dtype=bool, na_value=False), decisions.isna().to_numpy()
