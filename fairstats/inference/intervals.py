"""Score intervals for a rate, a difference and a ratio. None collapses at a rate of 0 or 100%.

statsmodels has a score interval for a ratio, but it is wrong at a rate of 100%.
"""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

import numpy as np
from scipy.optimize.elementwise import find_root

from fairstats.inference.numerics.distributions import Floats
from fairstats.inference.numerics.roots import find_root_from
from fairstats.inference.results import Interval, critical_z
from fairstats.metrics.counts import Counts
from fairstats.metrics.ratios import ratio_sides, require_people

_Number = TypeVar("_Number", float, Floats)
_WORTH_IMPORTING = 300  # Rates.


def wilson_interval(counts: Counts, *, alpha: float = 0.05, design_effect: float = 1.0) -> Interval:
    """Wilson's interval for a rate, without continuity correction.

    >>> [round(limit, 4) for limit in wilson_interval(Counts(0, 20)).limits]
    [0.0, 0.1611]
    """
    return wilson_intervals([counts], alpha=alpha, design_effect=design_effect)[counts]


def wilson_intervals(groups: Iterable[Counts], *, alpha: float, design_effect: float = 1.0) -> dict[Counts, Interval]:
    """SciPy takes one rate at a time, of whole people. statsmodels takes any, but is slower to import."""
    critical_z(alpha)  # Refuses a level that is no share.
    distinct = list(set(groups))
    if design_effect == 1 and len(distinct) < _WORTH_IMPORTING:
        from scipy.stats import binomtest  # It is slow to import, and an audit of an amount never needs it.

        # At the sample's own rate SciPy has no p to search for, which is ten times quicker.
        tests = (binomtest(each.selected, each.n, float(each.rate)) for each in distinct)
        limits = [test.proportion_ci(1 - alpha, "wilson") for test in tests]
    else:
        from statsmodels.stats.proportion import proportion_confint

        selected, n = np.array([(each.selected, each.n) for each in distinct]).T / design_effect
        limits = np.transpose(proportion_confint(selected, n, alpha, "wilson")).tolist()
    return {
        each: Interval(
            low=float(low) if each.selected else 0.0, high=float(high) if each.not_selected else 1.0, method="wilson"
        )
        for each, (low, high) in zip(distinct, limits, strict=True)
    }


def newcombe_interval(group: Counts, reference: Counts, *, alpha: float = 0.05) -> Interval:
    """Newcombe's hybrid score interval for the group's rate of yes minus the reference's."""
    require_people(group, reference)
    return newcombe_from(group, reference, wilson_intervals([group, reference], alpha=alpha))


def newcombe_from(group: Counts, reference: Counts, wilson: Mapping[Counts, Interval]) -> Interval:
    first, second = wilson[group], wilson[reference]
    rate, reference_rate = group.selected / group.n, reference.selected / reference.n
    return Interval(
        low=rate - reference_rate - math.hypot(rate - first.low, second.high - reference_rate),
        high=rate - reference_rate + math.hypot(first.high - rate, reference_rate - second.low),
        method="newcombe",
    )


def koopman_interval(group: Counts, reference: Counts, *, alpha: float = 0.05, adverse: bool = False) -> Interval:
    """Koopman's interval for the impact ratio: the ratios that the score test does not reject.

    It starts at 0 where the top of the ratio has no yeses, and has no upper limit where the bottom has none.

    >>> [round(limit, 6) for limit in koopman_interval(Counts(10, 10), Counts(10, 10)).limits]
    [0.722467, 1.384146]
    """
    require_people(group, reference)
    top, bottom = ratio_sides(group, reference, adverse=adverse)
    a, n, b, m = float(top.selected), float(top.n), float(bottom.selected), float(bottom.n)
    low, high = koopman_limits(a, n, b, m, z=critical_z(alpha))
    return Interval(low=low, high=high, method="koopman")


def koopman_intervals(
    pairs: Sequence[tuple[Counts, Counts]], alphas: Sequence[float], *, adverse: bool
) -> list[Interval]:
    """`koopman_interval` of many pairs, each at its own level, in arrays. Every side must have a yes."""
    sides = (ratio_sides(*pair, adverse=adverse) for pair in pairs)
    a, n, b, m = np.array([(top.selected, top.n, bottom.selected, bottom.n) for top, bottom in sides], float).T
    z = np.array([1, -1])[:, None] * [critical_z(alpha) for alpha in alphas]

    def excess(log_ratio: Floats, a: Floats, n: Floats, b: Floats, m: Floats, z: Floats) -> Floats:
        ratio = np.exp(log_ratio)
        spread = ratio_score_variance(ratio, a, n, b, m)
        return (a / n - ratio * b / m) / np.sqrt(np.where(spread > 0, spread, np.inf)) - z

    start = np.log(a / n * m / b)
    # A limit is furthest from the estimate where there is one yes, and is then within this.
    end = start - np.sign(z) * 2 * np.log1p(z * z + np.abs(z))
    roots = find_root(excess, (np.minimum(start, end), np.maximum(start, end)), args=(a, n, b, m, z)).x
    return [Interval(low=low, high=high, method="koopman") for low, high in np.exp(roots).T.tolist()]


def koopman_limits(a: float, n: float, b: float, m: float, *, z: float) -> tuple[float, float]:
    """The limits for a/n over b/m. The counts need not be whole."""
    return invert_ratio_score(a / n, b / m, lambda ratio: ratio_score_variance(ratio, a, n, b, m), z=z, yeses=a + b)


def ratio_score_variance(ratio: _Number | float, a: _Number, n: _Number, b: _Number, m: _Number) -> _Number:
    """The variance of a/n - ratio * b/m at the likeliest pair of rates that have this ratio."""
    first, second = ratio * (n + b), a + m
    # Written as a sum of squares, the discriminant keeps its digits when a rate is 100%.
    root: _Number = ((first - second) ** 2 + 4 * ratio * (n - a) * (m - b)) ** 0.5
    bottom_rate = 2 * (a + b) / (first + second + root)
    top_rate = ratio * bottom_rate
    return top_rate * (1 - top_rate) / n + ratio**2 * bottom_rate * (1 - bottom_rate) / m


def invert_ratio_score(
    top: float, bottom: float, variance: Callable[[float], float], *, z: float, yeses: float
) -> tuple[float, float]:
    """The ratios at which `top - ratio * bottom` is `z` standard errors from 0. `yeses` only scales the search."""

    def limit(target: float) -> float:
        def excess(log_ratio: float) -> float:
            ratio = math.exp(log_ratio)
            spread = variance(ratio)
            return ((top - ratio * bottom) / math.sqrt(spread) if spread > 0 else 0.0) - target

        start = math.log(top / bottom) if top and bottom else 0.0
        return math.exp(find_root_from(excess, start, min(4.0, 2 * z / math.sqrt(yeses))))

    return limit(z) if top else 0.0, limit(-z) if bottom else math.inf
