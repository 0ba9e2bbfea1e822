"""A regression's design. It is sparse when large, since a category fills only one of its control's columns."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from fairstats.inference.numerics.distributions import Floats

Matrix = Any
"""A numpy array or a `csr_array`."""

_COLLINEAR = 1e-10
_PANEL = 64


def dense(matrix: Matrix) -> Floats:
    values: Floats = matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
    return values


def weighted(matrix: Matrix, weights: NDArray[Any]) -> Matrix:
    """Each row times its weight."""
    if isinstance(matrix, np.ndarray):
        return matrix * weights[:, None]
    values = matrix.data * np.repeat(weights, np.diff(matrix.indptr))
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def cross_product(matrix: Matrix, weights: NDArray[Any]) -> Floats:
    """X'WX."""
    return dense(matrix.T @ weighted(matrix, weights))


def indicators(codes: NDArray[np.intp]) -> Matrix:
    """A column for each code."""
    places = np.arange(len(codes) + 1, dtype=np.int32)
    return csr_array((np.ones(len(codes)), codes.astype(np.int32), places))


def independent_columns(design: Matrix, strata: NDArray[np.intp] | None = None) -> list[int]:
    """The columns that are not combinations of those before them, nor of any strata, numbered from 0 up."""
    remainder = dense(design.T @ design)
    sizes = remainder.diagonal().copy()
    if strata is not None:
        remainder = remainder - cross_product(indicators(strata).T.tocsr() @ design, 1 / np.bincount(strata))
    return np.flatnonzero(cholesky_in_order(remainder, sizes).diagonal()).tolist()


def cholesky_in_order(products: Floats, sizes: Floats) -> Floats:
    """The lower Cholesky factor of X'X, with a column of zeros for each column of X that those before it determine.

    `sizes` are the columns' sums of squares. LAPACK's pivoted factor would not keep the earlier of two such columns.
    """
    lower = np.zeros(products.shape)
    for start in range(0, len(sizes), _PANEL):
        span = slice(start, start + _PANEL)
        panel = products[span, start:] - lower[span, :start] @ lower[start:, :start].T
        for at, row in enumerate(panel):
            row[at:] -= panel[:at, at] @ panel[:at, at:]
            row[:at] = 0
            row *= row[at] ** -0.5 if row[at] > _COLLINEAR * sizes[start + at] else 0
        lower[start:, span] = panel.T
    return lower
