"""Freedman and Lane's permutation test of a least-squares contrast, within strata.

SciPy's `permutation_test` has no strata, needs a row for each person, and draws differently in each NumPy.
"""

import math

import numpy as np
from scipy.special import gammaincc

from fairstats.inference.least_squares import Codes, Floats
from fairstats.inference.results import UNDERFLOW, EstimatedP, normal_p

_MOST_PEOPLE = 1_000
_BATCHES = (999, 1_000, 2_000, 2_000, 2_000, 2_000)
_ENOUGH_AS_EXTREME = 200
_ROUNDING = 1e-9


def permutation_test(weights: Floats, residuals: Floats, people: Floats, strata: Codes, *, seed: int) -> EstimatedP:
    """Twice the chance that shuffled residuals, times the weights, sum to something as far out on the same side.

    `residuals` are from the model without the contrast. With many people, and past what the draws can show, it is
    read from the curve that has the exact mean, variance and skewness of all the shuffles (Pearson's type III).
    """
    strata = np.unique(strata, return_inverse=True)[1]
    sizes = np.bincount(strata, people)
    weights, residuals = (each - (np.bincount(strata, people * each) / sizes)[strata] for each in (weights, residuals))
    weights, residuals = (each / (np.abs(each).max() or 1) for each in (weights, residuals))
    squares, cubes = (
        np.bincount(strata, people * weights**power) * np.bincount(strata, people * residuals**power)
        for power in (2, 3)
    )
    variance = float((squares / np.maximum(sizes - 1, 1)).sum())
    if not variance:
        return EstimatedP(p=1.0, log10_p=0.0, method="permutation")
    if (distance := float(people @ (weights * residuals))) < 0:
        weights, distance, cubes = -weights, -distance, -cubes
    skewness = float((cubes * sizes / np.maximum((sizes - 1) * (sizes - 2), 1)).sum()) / variance**1.5
    p = max(_from_moments(distance / math.sqrt(variance), skewness), UNDERFLOW)
    curve = EstimatedP(p=p, log10_p=math.log10(p), method="permutation_moments")
    cells = np.flatnonzero(squares[strata] > _ROUNDING * variance)
    if people[cells].sum() > _MOST_PEOPLE:
        return curve
    persons = np.repeat(cells, people[cells].astype(np.intp))
    persons = persons[np.argsort(strata[persons], kind="stable")]
    drawn = _drawn(weights[persons], residuals[persons], strata[persons], seed)
    return curve if drawn.is_upper_bound and curve.p < drawn.p else drawn


def _from_moments(z: float, skewness: float) -> float:
    """On its short side the curve stops dead, so there the normal one stands in."""
    if skewness < 1e-3:
        return normal_p(z)[0]
    shape = 4 / skewness**2
    return min(1.0, 2 * float(gammaincc(shape, shape + 2 * z / skewness)))


def _drawn(weights: Floats, residuals: Floats, strata: Codes, seed: int) -> EstimatedP:
    """The people are in the order of their strata. It stops early where the p is plainly large."""
    # A generator's raw bits are the same in every NumPy. Sorting by stratum and then by them shuffles each stratum.
    bits, order = np.random.PCG64(seed), np.unique(strata, return_inverse=True)[1].astype(np.uint64) << np.uint64(48)
    distance, as_extreme, draws = weights @ residuals * (1 - _ROUNDING), 0, 0
    for batch in _BATCHES:
        shuffles = np.argsort(order | (bits.random_raw((batch, len(order))) >> np.uint64(16)), axis=1)
        as_extreme += int((residuals[shuffles] @ weights >= distance).sum())
        draws += batch
        if as_extreme >= _ENOUGH_AS_EXTREME:
            break
    p = min(1.0, 2 * (as_extreme + 1) / (draws + 1))
    return EstimatedP(p=p, log10_p=math.log10(p), method="permutation", draws=draws, is_upper_bound=not as_extreme)
