"""Least squares on weighted cells with one category absorbed (Frisch-Waugh-Lovell).

Each column is measured from its mean within the category, which fits that category's dummies without building them.
A row has only a few entries that are not zero, and all the work is on those and on sums of their products. So neither
time nor memory grows with rows times columns.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_solve
from scipy.linalg.lapack import dpotri
from scipy.sparse import csr_array

from fairstats.inference.numerics.matrices import Matrix, cholesky_in_order

Floats: TypeAlias = NDArray[np.float64]
Codes: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]

_FULL_LEVERAGE = 1 - 1e-8
_NEGLIGIBLE = 1e-6
_SPARSE_FROM, _SPARSE_UNDER = 100_000, 0.03


class Columns(NamedTuple):
    """Row i has `values[k, i]` in the column `places[k, i]`, for each k, and zeros in the others."""

    places: Codes
    values: Floats
    width: int

    @classmethod
    def joined(cls, parts: Sequence["Columns"]) -> "Columns":
        starts = [0, *accumulate(part.width for part in parts)]
        places = [part.places + start for part, start in zip(parts, starts, strict=False)]
        return cls(np.concatenate(places), np.concatenate([part.values for part in parts]), starts[-1])

    def times(self, coefficients: Floats) -> Floats:
        return np.asarray(np.einsum("kn,kn->n", self.values, coefficients[self.places]))

    def sums(self, weights: Floats, by: Codes | int = 0, levels: int = 1) -> Floats:
        """Each column's weighted sum, with a row for each level of `by`."""
        bins = (by * self.width + self.places).ravel()
        return sums_by(bins, (self.values * weights).ravel(), levels * self.width).reshape(levels, self.width)

    def products(self, weights: Floats) -> Floats:
        """X'WX."""
        half = np.zeros((self.width, self.width))
        for at, (places, values) in enumerate(zip(self.places[:-1], self.values, strict=False), 1):
            half += Columns(self.places[at:], self.values[at:], self.width).sums(weights * values, places, self.width)
        products: Floats = half + half.T
        products[np.diag_indices(self.width)] += self._replace(values=self.values**2).sums(weights)[0]
        return products


class AbsorbedFit:
    """The fit of `outcome` on `columns` and a dummy for each level of `category`, with `people` people in each row.

    Numeric columns should be centred. An aliased column, one that the category and earlier columns determine, has a
    coefficient of 0. A contrast is a weight for each column's coefficient.
    """

    def __init__(self, outcome: Floats, columns: Columns, category: Codes, people: Floats) -> None:
        self.people, self._columns, self._category = people, columns, category
        sizes = np.bincount(category, people)
        self._shares = np.divide(1, sizes, out=np.zeros(len(sizes)), where=sizes > 0)
        sums, products = self._by_level(people), columns.products(people)
        self._means = sums * self._shares[:, None]
        self._compact_means = _compact(self._means)
        self._squares = products.diagonal().copy()
        products -= self._compact_means.T @ sums
        lower = cholesky_in_order(products, self._squares)
        self.kept = lower.diagonal() > 0
        self._with_aliased = products[:, ~self.kept]
        # An aliased column becomes one of the identity matrix, which leaves the others' solution as it is.
        lower[~self.kept] = 0
        lower[~self.kept, ~self.kept] = 1
        self._upper = lower.T
        self.parameters = int(np.count_nonzero(sizes) + self.kept.sum())
        self.residual_degrees = float(people.sum() - self.parameters)
        self.coefficients, self.residuals = self.refit(outcome)
        self.levels = self._level_means(outcome) - self._means @ self.coefficients
        """The constant for each level of the category."""

    def refit(self, outcome: Floats) -> tuple[Floats, Floats]:
        """The coefficients and residuals of another outcome. It takes a few passes over the rows."""
        coefficients = np.zeros(self._columns.width)
        residuals = outcome - self._level_means(outcome)[self._category]
        # The second round removes what rounding leaves in the first.
        for _ in range(2):
            step = self._solved(self._columns.sums(self.people * residuals)[0])
            coefficients += step
            residuals -= self._within(step)
        return coefficients, residuals

    def weights(self, contrast: Floats) -> Floats:
        """What one person in each row adds to the contrast, for each unit of their outcome."""
        return self._within(self._solved(contrast))

    def _solved(self, sums: Floats) -> Floats:
        return np.asarray(cho_solve((self._upper, False), (sums.T * self.kept).T, check_finite=False))

    def _within(self, coefficients: Floats) -> Floats:
        return np.asarray(self._columns.times(coefficients) - (self._compact_means @ coefficients)[self._category])

    def _level_means(self, values: Floats) -> Floats:
        return sums_by(self._category, self.people * values) * self._shares

    def _by_level(self, weights: Floats) -> Floats:
        return self._columns.sums(weights, self._category, len(self._shares))

    @cached_property
    def free_directions(self) -> Floats:
        """A column for each aliased column: a change to the coefficients that the category's own would cancel."""
        free = self._solved(self._with_aliased)
        free[~self.kept] = -np.eye(free.shape[1])
        lengths = np.sqrt(np.where(self._squares > 0, self._squares, 1))
        return np.where(np.abs(free) * lengths[:, None] < _NEGLIGIBLE * lengths[~self.kept], 0, free)

    def is_estimable(self, contrast: Floats) -> bool:
        """Whether it is the same whichever aliased columns are dropped."""
        free = self.free_directions[contrast != 0] * contrast[contrast != 0, None]
        return bool((np.abs(free.sum(axis=0)) <= _NEGLIGIBLE * np.abs(free).sum(axis=0)).all())

    @cached_property
    def _inverse(self) -> Floats:
        lower = np.asarray(dpotri(self._upper)[0]).T
        inverse: Floats = lower + lower.T
        np.fill_diagonal(inverse, lower.diagonal() * self.kept)
        return inverse

    @cached_property
    def _solved_means(self) -> Floats:
        return np.asarray(self._compact_means @ self._inverse)

    @cached_property
    def leverage(self) -> Floats:
        """Of one person in each row."""
        (places, values, _), category = self._columns, self._category
        leverage: Floats = (self._shares + np.einsum("lp,lp->l", self._solved_means, self._means))[category]
        for at, (place, value) in enumerate(zip(places, values, strict=True)):
            later = np.einsum("kn,kn->n", values[at + 1 :], self._inverse[place, places[at + 1 :]])
            leverage += value * (
                value * self._inverse[place, place] + 2 * (later - self._solved_means[category, place])
            )
        return leverage

    @cached_property
    def is_exact(self) -> Mask:
        """The rows that the fit passes through whatever their outcome. They have no part in a standard error."""
        return np.asarray((self.leverage >= _FULL_LEVERAGE) | (self.people == 0))

    @cached_property
    def inflation(self) -> Floats:
        """What HC3 multiplies a squared residual by."""
        return np.asarray(np.divide(1, (1 - self.leverage) ** 2, out=np.zeros(len(self.people)), where=~self.is_exact))

    @cached_property
    def sum_of_squares(self) -> float:
        return float(self.people @ self.residuals**2)

    def classical_error(self, weights: Floats) -> float:
        """Of the contrast with these weights, if everyone's outcome has one spread."""
        return math.sqrt(self.sum_of_squares / self.residual_degrees * (self.people @ weights**2))

    def hc3_error(self, weights: Floats) -> float:
        return math.sqrt((self.people * self.inflation) @ (weights * self.residuals) ** 2)

    def hc3_degrees(self, weights: Floats) -> float:
        """Satterthwaite's degrees of freedom for that error."""
        each = weights**2 * self.inflation
        weighted = self.people * each
        # The sum of squares of Q' diag(each) Q, for an orthonormal basis Q, in three parts: the category with itself,
        # which is diagonal; the category with the other columns; and those with themselves.
        totals, across, solved_across, within = self._weighted_products(weighted)
        squares = (
            ((totals * self._shares) ** 2).sum()
            + 2 * np.einsum("lp,lp->l", across, solved_across) @ self._shares
            + np.einsum("pq,qp->", within, within)
        )
        share = (weighted @ (each * (1 - 2 * self.leverage)) + squares) / (weighted @ (1 - self.leverage)) ** 2
        # The bounds hold in exact arithmetic; rounding can cross them where a leverage is near 1.
        return 1 / float(np.clip(share, 1 / self.residual_degrees, 1))

    def _weighted_products(self, weights: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """With D the dummies, X the columns less their means, and A the inverse: D'WD, D'WX, D'WXA and X'WXA."""
        totals, sums = sums_by(self._category, weights), self._by_level(weights)
        compact = _compact(sums)
        across = sums - totals[:, None] * self._means
        solved_across = compact @ self._inverse - totals[:, None] * self._solved_means
        within = _compact(self._columns.products(weights)) @ self._inverse
        within -= compact.T @ self._solved_means + self._compact_means.T @ solved_across
        return totals, across, solved_across, within

    def covariance(self, *, is_hc3: bool = True) -> "Covariance":
        spread = self.inflation * self.residuals**2 if is_hc3 else self.sum_of_squares / self.residual_degrees
        totals, _, solved_across, within = self._weighted_products(self.people * spread)
        shares = self._shares
        return Covariance(self._inverse @ within, solved_across * shares[:, None], totals * shares**2, self._means)


class Covariance(NamedTuple):
    """Of a fit's estimates. A level's constant is its mean outcome, less its means times the coefficients."""

    coefficients: Floats
    with_mean_outcomes: Floats
    mean_outcomes: Floats
    means: Floats

    def of_constant(self, level: int, contrast: Floats) -> float:
        """The variance of a level's constant plus a contrast."""
        rest = contrast - self.means[level]
        return float(self.mean_outcomes[level] + rest @ (2 * self.with_mean_outcomes[level] + self.coefficients @ rest))

    def of_levels(self, baseline: int) -> Floats:
        """The variance of each level's constant less that of the baseline."""
        means = self.means - self.means[baseline]
        spread = _compact(self.means) @ self.coefficients - self.means[baseline] @ self.coefficients
        shared = self.with_mean_outcomes - self.with_mean_outcomes[baseline]
        own = self.mean_outcomes + self.mean_outcomes[baseline]
        return np.asarray(own + np.einsum("lp,lp->l", means, spread - 2 * shared))


def sums_by(bins: Codes, values: NDArray[Any], length: int = 0) -> Floats:
    return np.asarray(np.bincount(bins, values, length), float)


def _compact(matrix: Floats) -> Matrix:
    """In the form that is quicker to multiply by."""
    if matrix.size < _SPARSE_FROM or len(filled := np.flatnonzero(matrix != 0)) > _SPARSE_UNDER * matrix.size:
        return matrix
    return csr_array((matrix.ravel()[filled], np.divmod(filled, matrix.shape[1])), shape=matrix.shape)
