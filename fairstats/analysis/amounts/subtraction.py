"""Which further sums of amounts may be given, so that no few people's follows from them all by subtraction."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array, vstack

from fairstats.ingest.columns import Floats, Ints
from fairstats.ingest.raw import distinct
from fairstats.metrics.amounts import FEWEST_FOR_AVERAGE

_ROUNDING = 1e-9
_MOST_PENDING = 64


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
        self._categories = categories
        self._distances = self._secrets.sum(axis=1)
        """The square of each secret's distance from the span."""
        if categories is not None:
            self._share = 1 / np.bincount(categories).clip(1)
            self._distances = self._distances - (self._secrets @ _members(categories).T).power(2) @ self._share
        self._given, self._inverse = csr_array((0, len(sizes))), _Inverse()

    def admit(self, weights: Floats) -> bool:
        """Give this sum, if that is safe."""
        return not 0 < self._sizes @ (weights != 0) < FEWEST_FOR_AVERAGE and self._add(weights, is_forced=False)

    def concede(self, sums: Iterable[Floats]) -> None:
        """Allow for sums that are given come what may."""
        for weights in sums:
            self._add(weights, is_forced=True)

    def _add(self, weights: Floats, *, is_forced: bool) -> bool:
        weights = weights / (np.abs(weights).max() or 1)
        known = self._inverse.times(np.asarray(self._given @ self._centred(weights)))
        new = self._centred(weights - self._given.T @ known)
        if (length := new @ new) < _ROUNDING:
            return True
        distances = self._distances - (self._secrets @ new) ** 2 / length
        if not is_forced and ((distances < _ROUNDING) & (self._distances >= _ROUNDING)).any():
            return False
        self._inverse.grow(np.append(-known, 1) / np.sqrt(length))
        self._given, self._distances = _with_row(self._given, weights), distances
        return True

    def _centred(self, weights: Floats) -> Floats:
        if self._categories is None:
            return weights
        return np.asarray(weights - (self._share * np.bincount(self._categories, weights))[self._categories])


class _Inverse:
    """Of the products of the sums given. Each sum adds an outer product, and many are quicker to add at once."""

    def __init__(self) -> None:
        self._settled, self._pending = np.zeros((0, 0)), np.zeros((0, 0))

    def times(self, vector: Floats) -> Floats:
        product: Floats = (self._pending @ vector) @ self._pending
        used = np.flatnonzero(vector[: len(self._settled)])
        product[: len(self._settled)] += vector[used] @ self._settled[used]
        return product

    def grow(self, edge: Floats) -> None:
        pending = np.zeros((len(self._pending) + 1, len(edge)))
        pending[:-1, :-1], pending[-1] = self._pending, edge
        if len(pending) == _MOST_PENDING:
            self._settled, pending = np.pad(self._settled, (0, len(pending))) + pending.T @ pending, pending[:0]
        self._pending = pending


def _with_row(matrix: csr_array, row: Floats) -> csr_array:
    """Several times quicker than `vstack`."""
    places = np.flatnonzero(row != 0)
    values, columns = np.append(matrix.data, row[places]), np.append(matrix.indices, places)
    return csr_array((values, columns, np.append(matrix.indptr, [len(values)])), (matrix.shape[0] + 1, len(row)))


def _members(sorting: Ints) -> csr_array:
    return csr_array((np.ones(len(sorting)), (sorting, np.arange(len(sorting)))))


def crossed(*sortings: Ints) -> Ints:
    """A number from 0 for each combination of values that occurs."""
    return distinct([(codes - codes.min(), int(np.ptp(codes)) + 1) for codes in sortings])[0]
