"""Which totals may be published, so that no few people's total follows from them by subtraction.

A mean is a total. Everyone's total follows from the table by sex, so a table by race that shows every group but one
person gives that person's pay. Each published total is therefore an equation, and a further one is refused if
elimination would then leave an equation in a few people alone.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, chain, islice

from fairstats.metrics.amounts import FEWEST_FOR_AVERAGE

Equation = dict[int, float]
"""The weight of each kind of person in it. Most kinds are in few equations, so those with no weight are left out."""

_ROUNDING = 1e-9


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
        return not self._are_few(equation) and self._add(equation, is_forced=False)

    def concede(self, equation: Equation) -> None:
        """Allow for an equation that is published come what may."""
        self._add(equation, is_forced=True)

    def _add(self, offered: Equation, *, is_forced: bool) -> bool:
        new = dict(offered)
        for pivot in offered.keys() & self._equations.keys():
            _subtract(new, self._equations[pivot], offered[pivot])
        if not new:
            return True
        # With the largest kinds eliminated first, what is left is in as few people as can be.
        pivot = max(new, key=lambda kind: (min(self._sizes[kind], FEWEST_FOR_AVERAGE), kind))
        new = {kind: weight / new[pivot] for kind, weight in new.items()}
        weights = {at: weight for at in self._holding[pivot] if (weight := self._equations[at].get(pivot))}
        for at, weight in weights.items():
            _subtract(self._equations[at], new, weight)
        self._equations[pivot] = new
        for kind in new:
            self._holding[kind].update((pivot, *weights))
        if is_forced or not any(map(self._isolates_a_few, (pivot, *weights))):
            return True
        del self._equations[pivot]
        for kind in new:
            self._holding[kind].discard(pivot)
        for at, weight in weights.items():
            _subtract(self._equations[at], new, -weight)
        return False

    def _isolates_a_few(self, pivot: int) -> bool:
        """The equation alone, or with another so that a kind which they share drops out."""
        if self._sizes[pivot] >= FEWEST_FOR_AVERAGE:
            return False
        one = self._equations[pivot]
        if self._are_few(one):
            return True
        # Of any ten of its kinds one must drop out, or ten people remain.
        first = islice(one, FEWEST_FOR_AVERAGE)
        pairs = {
            (at, round(one[kind] / self._equations[at][kind], 12))
            for kind in first
            for at in self._holding[kind]
            if at != pivot and self._sizes[at] < FEWEST_FOR_AVERAGE and kind in self._equations[at]
        }
        return any(self._are_few(_left(one, self._equations[at], times)) for at, times in pairs)

    def _are_few(self, kinds: Iterable[int]) -> bool:
        return all(people < FEWEST_FOR_AVERAGE for people in accumulate(map(self._sizes.__getitem__, kinds)))


def _subtract(one: Equation, other: Mapping[int, float], times: float) -> None:
    for kind, weight in other.items():
        one[kind] = one.get(kind, 0.0) - times * weight
        if abs(one[kind]) < _ROUNDING:
            del one[kind]


def _left(one: Equation, other: Equation, times: float) -> Iterable[int]:
    """The kinds that would remain after `_subtract`."""
    kinds = chain(one, (kind for kind in other if kind not in one))
    return (kind for kind in kinds if abs(one.get(kind, 0.0) - times * other.get(kind, 0.0)) >= _ROUNDING)
