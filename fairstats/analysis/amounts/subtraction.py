"""Which further sums of amounts may be given, so that no few people's follows from them all by subtraction."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array, vstack

from fairstats.ingest.columns import Floats, Ints
from fairstats.ingest.raw import distinct
from fairstats.metrics.amounts import FEWEST_FOR_AVERAGE

_ROUNDING = 1e-9


class Sums:
    """Each is a weight for every kind of person. A few people's total follows once it lies in the span of those given.

    >>> sums = Sums(np.array([30, 20, 1]), [np.arange(3)])
    >>> [sums.admit(np.array(each)) for each in ([1, 1, 1], [1, 0, 0], [0, 1, 0])]
    [True, True, False]
    """

    def __init__(self, sizes: Ints, sortings: Sequence[Ints], categories: Ints | None = None) -> None:
        """Each sorting gives the kinds a number from 0, and any few people who share one are guarded.

        The total of each of the `categories`, numbered likewise, is taken to be known already. There may be thousands.
        """
        self._sizes = sizes
        sets = vstack([_members(each) for each in sortings], format="csr")
        self._secrets = sets[np.flatnonzero(sets @ sizes < FEWEST_FOR_AVERAGE)]
        self._categories = csr_array((0, len(sizes))) if categories is None else _members(categories)
        self._share = 1 / self._categories.sum(axis=1).clip(1)
        self._distances = self._secrets.sum(axis=1) - (self._secrets @ self._categories.T).power(2) @ self._share
        """The square of each secret's distance from the span."""
        self._given, self._inverse = csr_array((0, len(sizes))), np.zeros((0, 0))

    def admit(self, weights: Floats) -> bool:
        """Give this sum, if that is safe."""
        return not 0 < self._sizes @ (weights != 0) < FEWEST_FOR_AVERAGE and self._add(weights, is_forced=False)

    def concede(self, sums: Iterable[Floats]) -> None:
        """Allow for sums that are given come what may."""
        for weights in sums:
            self._add(weights, is_forced=True)

    def _add(self, weights: Floats, *, is_forced: bool) -> bool:
        weights = weights / (np.abs(weights).max() or 1)
        known = self._inverse @ np.asarray(self._given @ self._centred(weights))
        new = self._centred(weights - self._given.T @ known)
        if (length := new @ new) < _ROUNDING:
            return True
        distances = self._distances - (self._secrets @ new) ** 2 / length
        if not is_forced and ((distances < _ROUNDING) & (self._distances >= _ROUNDING)).any():
            return False
        edge = np.append(-known, 1)
        self._inverse = np.pad(self._inverse, (0, 1)) + np.outer(edge, edge) / length
        self._given, self._distances = vstack([self._given, csr_array(weights[None])], format="csr"), distances
        return True

    def _centred(self, weights: Floats) -> Floats:
        return np.asarray(weights - self._categories.T @ (self._share * (self._categories @ weights)))


def _members(sorting: Ints) -> csr_array:
    return csr_array((np.ones(len(sorting)), (sorting, np.arange(len(sorting)))))


def crossed(*sortings: Ints) -> Ints:
    """A number from 0 for each combination of values that occurs."""
    return distinct([(codes - codes.min(), int(np.ptp(codes)) + 1) for codes in sortings])[0]
