"""Which groups' totals may be published, so that no few people's total follows from them by subtraction.

A mean is a total. Everyone's total follows from the table by sex, so a table by race that shows every group but one
person gives that person's pay. Each published total is therefore an equation, and a further one is refused if
elimination would then leave an equation in a few people alone.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fairstats.ingest.raw import distinct, summed
from fairstats.metrics.amounts import FEWEST_FOR_AVERAGE

_ROUNDING = 1e-9


class Totals:
    """The totals published so far for one split's cells."""

    def __init__(self, traits: Sequence[NDArray[np.intp]], people: NDArray[np.int64]) -> None:
        """`traits` hold codes from -1. Every set that is offered must be made of cells that are alike in them."""
        kind, examples = distinct([(codes + 1, int(codes.max()) + 2) for codes in traits])
        sizes = summed(kind, people, len(examples))
        # With the largest kinds eliminated first, what is left is in as few people as can be.
        order = np.argsort(-sizes, kind="stable")
        self._examples, self._sizes = examples[order], sizes[order]
        self._equations = np.zeros((0, len(order)))
        self._pivots: list[int] = []

    def admit(self, cells: NDArray[np.bool_]) -> bool:
        """Publish the total of these cells, if that is safe."""
        new = cells[self._examples].astype(float)
        if new @ self._sizes < FEWEST_FOR_AVERAGE:
            return False
        new -= new[self._pivots] @ self._equations
        if not len(left := np.flatnonzero(np.abs(new) > _ROUNDING)):
            return True
        pivots = [*self._pivots, int(left[0])]
        new /= new[left[0]]
        equations = np.vstack([self._equations - np.outer(self._equations[:, left[0]], new), new])
        if self._isolate_a_few(equations[self._sizes[pivots] < FEWEST_FOR_AVERAGE]):
            return False
        self._equations, self._pivots = equations, pivots
        return True

    def _isolate_a_few(self, equations: NDArray[np.float64]) -> bool:
        """Each equation alone, and the sum and the difference of each pair."""
        return any(
            ((np.abs(combined) > _ROUNDING) @ self._sizes < FEWEST_FOR_AVERAGE).any()
            for at, one in enumerate(equations)
            for combined in (one + equations[at:], one - equations[at + 1 :])
        )
