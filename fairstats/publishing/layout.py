"""Every row that an audit would publish, and the people whom each one counts."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fairstats.analysis.groupings import Grouping
from fairstats.analysis.pools import Pool, Step
from fairstats.ingest.raw import distinct, summed

UNKNOWN = -1
TOTAL = -2

Person = tuple[int, ...]
"""People whom no table tells apart: their split, their value of each attribute, and their path through the steps."""

_UNDECIDED, _NOT_REACHED, _NO, _YES = -2, -1, 0, 1


@dataclass(eq=False)
class Row:
    """A group, the unknowns or the total of one table."""

    counts: list[int] = field(default_factory=lambda: [0, 0])
    """Of no and of yes."""
    members: list[Person] = field(default_factory=list)

    @property
    def n(self) -> int:
        return sum(self.counts)


Cell = tuple[Row, int]
"""A row's no (0) or yes (1)."""


class Layout:
    """The rows of a list of pools. Only rows that hold someone exist: that a row is empty is never hidden."""

    def __init__(self, pools: Sequence[Pool]) -> None:
        groupings = list({id(pool.grouping): pool.grouping for pool in pools}.values())
        steps = list({id(pool.step): pool.step for pool in pools}.values())
        per_split = len(groupings) * len(steps)

        # Ages cut in several ways are one attribute: nobody can be under 40 in one table and over 50 in the next.
        cuts: dict[str, list[Grouping]] = defaultdict(list)
        for grouping in groupings:
            if not grouping.crossed:
                cuts[grouping.by[0].strip().casefold()].append(grouping)
        axes = [_distinct([each.codes for each in alike]) for alike in cuts.values()]
        self._codes = {
            id(grouping): (axis, [value[at] for value in axes[axis - 1][0]])
            for axis, alike in enumerate(cuts.values(), 1)
            for at, grouping in enumerate(alike)
        }
        self._overlapping = [axis for axis, alike in enumerate(cuts.values(), 1) if len(alike) > 1]
        self._paths, paths = _distinct([*map(_answers, steps), *(step.out_of_order for step in steps)])
        self._groupings, self._steps, self._per_split = groupings, len(steps), per_split

        splits = np.zeros(len(paths), dtype=np.intp)
        for number, pool in enumerate(pools[::per_split]):
            splits[pool.split_rows] = number
        kinds, kind_of = _distinct([splits, *(places for _, places in axes), paths])
        sizes = summed(kind_of, pools[0].all_people, len(kinds))

        self.tables: list[dict[int, Row]] = [{} for _ in pools]
        """For each pool, its rows by group code, `UNKNOWN` and `TOTAL`."""
        self.bands: dict[tuple[int, int, int], dict[int, Row]] = defaultdict(dict)
        """Rows that no table has, but that subtraction gives: the people between one age threshold and the next."""
        self._irregular_stages: dict[tuple[int, int], dict[int, Row]] = defaultdict(dict)
        self._cells: dict[Person, tuple[Cell, ...] | None] = {}
        self.people: Counter[Person] = Counter()
        self.by_split: list[list[Person]] = [[] for _ in pools[::per_split]]
        for person, size in zip(kinds, sizes.tolist(), strict=True):
            self._add(person, size)

    def cells(self, person: Person) -> tuple[Cell, ...] | None:
        """Where such a person would be counted, or None if that is in a row known to be empty."""
        if person not in self._cells:
            places = list(self._places(person))
            possible = all(code in table for table, code, _ in places)
            self._cells[person] = tuple((table[code], yes) for table, code, yes in places) if possible else None
        return self._cells[person]

    def could_hold(self, cell: Cell) -> bool:
        """False where the tables show it to be zero, as the yes of a group that is empty at the next stage."""
        people = ((*member[:-1], path) for member in cell[0].members for path in range(len(self._paths)))
        return any(cell in (self.cells(person) or ()) for person in people)

    def across_splits(self) -> Iterator[list[Row]]:
        """The totals of each table in every split, which the account of the data may add up."""
        for first in range(self._per_split):
            yield [table[TOTAL] for table in self.tables[first :: self._per_split] if table]

    def _add(self, person: Person, size: int) -> None:
        if max(self._paths[person[-1]][: self._steps]) < _NO:
            return
        self.people[person] = size
        self.by_split[person[0]].append(person)
        for table, code, yes in self._places(person):
            row = table.setdefault(code, Row())
            row.counts[yes] += size
            row.members.append(person)

    def _places(self, person: Person) -> Iterator[tuple[dict[int, Row], int, int]]:
        split, path = person[0], self._paths[person[-1]]
        codes = [self._code(grouping, person) for grouping in self._groupings]
        for step, answer in enumerate(path[: self._steps]):
            # A warning tells of blank and out-of-order stages, so whether there are any is known.
            if answer == _UNDECIDED:
                yield self._irregular_stages[split, step], _UNDECIDED, _NO
            if path[self._steps + step]:
                yield self._irregular_stages[split, step], _YES, _NO
            if answer >= _NO:
                for number, code in enumerate(codes):
                    table = self.tables[split * self._per_split + number * self._steps + step]
                    yield table, code, answer
                    yield table, TOTAL, answer
                for axis in self._overlapping:
                    yield self.bands[split, axis, step], person[axis], answer

    def _code(self, grouping: Grouping, person: Person) -> int:
        if grouping.crossed:
            first, second = (self._code(each, person) for each in grouping.crossed)
            return UNKNOWN if UNKNOWN in (first, second) else first * len(grouping.crossed[1].names) + second
        axis, codes = self._codes[id(grouping)]
        return codes[person[axis]]


def _answers(step: Step) -> NDArray[Any]:
    return np.select([step.undecided, ~step.reached, step.yes], [_UNDECIDED, _NOT_REACHED, _YES], _NO)


def _distinct(columns: list[NDArray[Any]]) -> tuple[list[tuple[int, ...]], NDArray[Any]]:
    """The combinations of values that occur, in order, and each cell's place among them."""
    shifted = [values.astype(np.intp) - int(values.min()) for values in columns]
    places, examples = distinct([(codes, int(codes.max()) + 1) for codes in shifted])
    return list(zip(*(values[examples].astype(int).tolist() for values in columns), strict=True)), places
