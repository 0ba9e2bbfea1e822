"""Which totals may be published, so that no few people's total follows from them by subtraction.

A mean is a total. Everyone's total follows from the table by sex, so a table by race that shows every group but one
person gives that person's pay. Each published total is therefore an equation, and a further one is refused if
it and the others together would give an equation in a few people alone.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, filterfalse

from fairstats.metrics.amounts import FEWEST_FOR_AVERAGE

Equation = dict[int, float]
"""The weight of each kind of person in it. Most kinds are in few equations, so those with no weight are left out."""

_ROUNDING = 1e-9
_MOST_STEPS = 300


class _Spare(dict[int, int]):
    """The people of each kind who are in no swap yet. A search reads a few kinds very often, so they are kept here."""

    def __init__(self, settled: Mapping[int, int], sizes: Sequence[int]) -> None:
        super().__init__(settled)
        self._sizes = sizes

    def __missing__(self, kind: int) -> int:
        self[kind] = size = self._sizes[kind]
        return size


class Totals:
    """The equations published so far, in reduced row echelon form."""

    def __init__(self, sizes: Sequence[int]) -> None:
        """`sizes` has the number of people of each kind. It is quickest if those offered last are numbered last."""
        self._sizes = sizes
        self._equations: dict[int, Equation] = {}
        """By pivot."""
        self._holding: defaultdict[int, set[int]] = defaultdict(set)
        """By kind, the pivots of the equations that have held it."""

    def admit(self, kinds: Iterable[int]) -> bool:
        """Publish the total of these kinds, if that is safe."""
        equation = dict.fromkeys(kinds, 1.0)
        if all(people < FEWEST_FOR_AVERAGE for people in accumulate(map(self._sizes.__getitem__, equation))):
            return False
        new = self._reduced(equation)
        if new and self._may_isolate(new):
            return False
        self._add(new)
        return True

    def concede(self, equation: Equation) -> None:
        """Allow for an equation that is published come what may."""
        self._add(self._reduced(equation))

    def _reduced(self, offered: Equation) -> Equation:
        new = dict(offered)
        for pivot in offered.keys() & self._equations.keys():
            _subtract(new, self._equations[pivot], offered[pivot])
        return new

    def _add(self, new: Equation) -> None:
        if not new:
            return
        # The largest kinds are eliminated first, so an equation with a small pivot has only small kinds.
        pivot = max(new, key=lambda kind: (min(self._sizes[kind], FEWEST_FOR_AVERAGE), kind))
        new = {kind: weight / new[pivot] for kind, weight in new.items()}
        weights = {at: weight for at in self._holding[pivot] if (weight := self._equations[at].get(pivot))}
        for at, weight in weights.items():
            _subtract(self._equations[at], new, weight)
        self._equations[pivot] = new
        for kind in new:
            self._holding[kind].update((pivot, *weights))

    def _may_isolate(self, new: Equation) -> bool:
        """Whether the other equations can cut it down to a few people. An unfinished search says that they may.

        Each step settles one more kind: either it is among the few, and then costs nothing more, or it is not.
        """
        if any(self._sizes[kind] >= FEWEST_FOR_AVERAGE for kind in new):
            return False
        searches: list[tuple[dict[int, int], int]] = [({}, FEWEST_FOR_AVERAGE)]
        for _ in range(_MOST_STEPS):
            settled, floor = searches.pop()
            if (left := self._cut_down(new, settled, floor)) is not None:
                costs = {kind: settled.get(kind, self._sizes[kind]) for kind in left}
                if sum(costs.values()) < floor:
                    return True
                kind = max(costs, key=costs.__getitem__)
                # The few are found sooner by first doing without the largest kind.
                searches += [(settled | {kind: 0}, floor - costs[kind]), (settled | {kind: floor}, floor)]
            if not searches:
                return False
        return True

    def _cut_down(self, new: Equation, settled: Mapping[int, int], floor: int) -> Equation | None:
        """The equation in fewer people; or None where it is proved that it must keep `floor` of them.

        The proof is so many swaps of pay that it shows and the other equations do not, with nobody in two of them.
        However it is cut down, it still shows each swap, and so keeps someone from each. `settled` replaces some sizes.
        """
        spare, one = _Spare(settled, self._sizes), dict(new)
        equations, holding = self._equations, self._holding
        # The equations whose pivot has nobody to spare, each solved instead for a kind that has.
        freed: dict[int, Equation] = {}
        people, used_up = spare.__getitem__, [kind for kind, size in settled.items() if not size]
        while floor > 0:
            for kind in used_up:
                row = freed.pop(kind, None) or dict(equations.get(kind, ()))
                for at in row.keys() & freed.keys():
                    _subtract(row, freed[at], row[at])
                if usable := list(filter(people, row)):
                    pivot = max(list(filterfalse(one.__contains__, usable)) or usable, key=people)
                    scale = row[pivot]
                    row = {each: weight / scale for each, weight in row.items()}
                    for other in (one, *freed.values()):
                        if pivot in other:
                            _subtract(other, row, other[pivot])
                    freed[pivot] = row
            if not (usable := list(filter(people, one))):
                return one
            first = min(usable, key=lambda each: (len(holding[each]), -people(each)))
            swap = {first: 1.0} | {at: -row[first] for at, row in freed.items() if first in row}
            moved: dict[int, float] = {}
            for kind, change in swap.items():
                for at in filter(people, holding[kind]):
                    moved[at] = moved.get(at, 0.0) + change * equations[at].get(kind, 0.0)
            kinds = [*swap, *(at for at, change in moved.items() if abs(change) >= _ROUNDING)]
            times = min(map(people, kinds))
            spare |= {kind: people(kind) - times for kind in kinds}
            floor, used_up = floor - times, [kind for kind in kinds if not spare[kind]]
        return None


def _subtract(one: Equation, other: Mapping[int, float], times: float) -> None:
    held = one.get
    for kind, weight in other.items():
        if -_ROUNDING < (left := held(kind, 0.0) - times * weight) < _ROUNDING:
            one.pop(kind, None)
        else:
            one[kind] = left
