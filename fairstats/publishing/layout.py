"""Every row that some audits would publish, and the people whom each one counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fairstats.analysis.groupings import Grouping
from fairstats.analysis.pools import Step
from fairstats.ingest.columns import Ints
from fairstats.ingest.labels import plain_key
from fairstats.ingest.raw import distinct, summed
from fairstats.ingest.request import is_derived_age
from fairstats.publishing.audit import Linked, Name
from fairstats.spec import Spec

UNKNOWN, TOTAL = -1, -2
UNDECIDED, NOT_REACHED, NO, YES = -2, -1, 0, 1
OUTSIDE = -3
"""Any trait of someone whom the audit leaves out."""

Person = tuple[int, ...]
"""People whom no table tells apart, by their traits: for each audit, whether they are in it, their split, their path
through the steps and their value of each attribute."""


@dataclass(eq=False)
class Row:
    """A group, the unknowns or the total of one table; or all the people of an audit."""

    counts: list[int] = field(default_factory=lambda: [0, 0])
    """Of no and of yes."""
    members: list[Person] = field(default_factory=list)

    @property
    def n(self) -> int:
        return sum(self.counts)


Cell = tuple[Row, int]
"""A row's no (0) or yes (1)."""


@dataclass(frozen=True, slots=True)
class _Trait:
    audit: Name
    columns: frozenset[str]
    """Those of the data from which it is read."""
    values: Ints
    is_outcome: bool = False


class Tables:
    """One audit's rows. Only rows that hold someone exist: that a row is empty is never hidden."""

    def __init__(self, name: Name, linked: Linked, traits: list[_Trait]) -> None:
        """Adds the audit's traits to those of the earlier audits."""
        spec, pools = linked.audits[name].spec, linked.audits[name].pools
        self.name = name

        def trait(columns: Iterable[str | None], values: Ints, *, is_outcome: bool = False) -> int:
            traits.append(_Trait(name, frozenset(plain_key(each) for each in columns if each), values, is_outcome))
            return len(traits) - 1

        steps = list({id(pool.step): pool.step for pool in pools}.values())
        self.steps = len(steps)
        self.paths, paths = _distinct([*map(_answers, steps), *(step.out_of_order for step in steps)])
        is_inside = linked.cells[name] >= 0
        self.inside = trait(() if is_inside.all() else _scope_columns(spec), is_inside.astype(np.intp))
        self.split = trait((*spec.split, spec.split_dates and spec.date_column), linked.splits(name, OUTSIDE))
        self.path = trait(_outcome_columns(spec), linked.spread(name, paths, OUTSIDE), is_outcome=True)
        self._groupings = list({id(pool.grouping): pool.grouping for pool in pools}.values())
        places = {
            id(each): trait(_attribute_columns(each, spec), linked.spread(name, each.codes, OUTSIDE))
            for each in self._groupings
            if not each.crossed
        }
        self.attributes = [tuple(places[id(one)] for one in each.crossed or (each,)) for each in self._groupings]
        """For each way to sort people, the one or two traits that it goes by."""
        self.traits = range(self.inside, len(traits))

        self.everyone = Row()
        """The people of the account."""
        self.tables: list[dict[int, Row]] = [{} for _ in pools]
        """For each pool, its rows by group code, `UNKNOWN` and `TOTAL`."""
        self._per_split = len(self._groupings) * self.steps
        self.by_split: list[list[Person]] = [[] for _ in pools[:: self._per_split]]
        self._irregular_stages: dict[tuple[int, int], dict[int, Row]] = defaultdict(dict)

    def places(self, person: Person) -> Iterator[tuple[dict[int, Row], int, int]]:
        """The table, the row's code and the answer, wherever someone of this audit is counted."""
        split, path = person[self.split], self.paths[person[self.path]]
        codes = [
            _code(each, [person[at] for at in own]) for each, own in zip(self._groupings, self.attributes, strict=True)
        ]
        yield {TOTAL: self.everyone}, TOTAL, YES
        for step, answer in enumerate(path[: self.steps]):
            # A warning tells of blank and out-of-order stages, so whether there are any is known.
            if answer == UNDECIDED:
                yield self._irregular_stages[split, step], UNDECIDED, NO
            if path[self.steps + step]:
                yield self._irregular_stages[split, step], YES, NO
            if answer >= NO:
                for number, code in enumerate(codes):
                    table = self.tables[split * self._per_split + number * self.steps + step]
                    yield table, code, answer
                    yield table, TOTAL, answer

    def across_splits(self) -> Iterator[list[Row]]:
        """The totals of each table in every split, which the account of the data may add up."""
        for first in range(self._per_split):
            yield [table[TOTAL] for table in self.tables[first :: self._per_split] if table]


class Layout:
    def __init__(self, linked: Linked) -> None:
        traits: list[_Trait] = []
        self.audits = [Tables(name, linked, traits) for name in linked.audits]
        kinds, kind_of = _distinct([each.values for each in traits])
        self.axes = _axes(traits, np.array(kinds).T)
        """Traits that cannot change apart, such as two audits' readings of one column, or two cuts of age."""
        self.people: Counter[Person] = Counter()
        self._cells: dict[Person, tuple[Cell, ...] | None] = {}
        for person, size in zip(kinds, summed(kind_of, linked.people, len(kinds)).tolist(), strict=True):
            self.people[person] = size
            for audit in (each for each in self.audits if person[each.inside]):
                audit.by_split[person[audit.split]].append(person)
                for table, code, yes in audit.places(person):
                    row = table.setdefault(code, Row())
                    row.counts[yes] += size
                    row.members.append(person)

    def cells(self, person: Person) -> tuple[Cell, ...] | None:
        """Where such a person would be counted. None if that is not known, or is in a row known to be empty."""
        if person not in self._cells:
            audits = [each for each in self.audits if person[each.inside]]
            is_possible = not any(person[at] == OUTSIDE for each in audits for at in each.traits)
            places = [place for each in audits for place in each.places(person)] if is_possible else []
            is_possible = is_possible and all(code in table for table, code, _ in places)
            self._cells[person] = tuple((table[code], yes) for table, code, yes in places) if is_possible else None
        return self._cells[person]


def _axes(traits: list[_Trait], values: NDArray[Any]) -> list[frozenset[int]]:
    axis_of = [frozenset([at]) for at in range(len(traits))]
    for (at, one), (to, other) in combinations(enumerate(traits), 2):
        if one.columns & other.columns or (
            one.audit != other.audit and _are_bound(values[at], values[to], one.is_outcome and other.is_outcome)
        ):
            both = axis_of[at] | axis_of[to]
            axis_of = [both if place in both else axis for place, axis in enumerate(axis_of)]
    return list(dict.fromkeys(axis_of))


def _are_bound(one: Ints, other: Ints, are_outcomes: bool) -> bool:
    """Whether one follows from the other, as a job's group does; or limits it, as an interview does an offer."""
    known = (one >= 0) & (other >= 0)
    pairs = np.unique(np.array([one[known], other[known]]), axis=1)
    sizes = [len(np.unique(side)) for side in pairs]
    return min(sizes) > 1 and (pairs.shape[1] == max(sizes) or (are_outcomes and pairs.shape[1] < sizes[0] * sizes[1]))


def _outcome_columns(spec: Spec) -> tuple[str | None, ...]:
    return spec.decision, spec.score, spec.furthest_stage, *spec.stages, *spec.also_selected


def _scope_columns(spec: Spec) -> tuple[str | None, ...]:
    """Those by which a row is left out."""
    return *spec.keep, *spec.drop, spec.date_column, spec.count, spec.total, *_outcome_columns(spec)


def _attribute_columns(grouping: Grouping, spec: Spec) -> tuple[str | None, ...]:
    return *grouping.by, spec.birth_date if is_derived_age(grouping.by[0], spec) else None


def _code(grouping: Grouping, codes: list[int]) -> int:
    if not grouping.crossed:
        return codes[0]
    return UNKNOWN if UNKNOWN in codes else codes[0] * len(grouping.crossed[1].names) + codes[1]


def _answers(step: Step) -> NDArray[Any]:
    return np.select([step.undecided, ~step.reached, step.yes], [UNDECIDED, NOT_REACHED, YES], NO)


def _distinct(columns: list[NDArray[Any]]) -> tuple[list[tuple[int, ...]], NDArray[Any]]:
    """The combinations of values that occur, in order, and each cell's place among them."""
    shifted = [values.astype(np.intp) - int(values.min()) for values in columns]
    places, examples = distinct([(codes, int(codes.max()) + 1) for codes in shifted])
    return list(zip(*(values[examples].astype(int).tolist() for values in columns), strict=True)), places
