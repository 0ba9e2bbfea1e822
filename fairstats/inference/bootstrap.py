"""Bootstrap intervals for the impact ratio. These resample counts, where SciPy's needs a row for each person."""

import math
from functools import lru_cache
from typing import Literal, TypeAlias

import numpy as np
from scipy.special import ndtr, ndtri

from fairstats.errors import UndefinedError
from fairstats.inference.numerics.distributions import Floats
from fairstats.inference.results import Interval, critical_z
from fairstats.metrics.counts import Counts
from fairstats.metrics.ratios import ratio_sides, require_people

BootstrapMethod: TypeAlias = Literal["bayesian", "percentile", "basic", "bca"]


def bootstrap_interval(
    group: Counts,
    reference: Counts,
    *,
    method: BootstrapMethod = "bayesian",
    resamples: int = 10_000,
    seed: int = 0,
    alpha: float = 0.05,
    adverse: bool = False,
) -> Interval:
    """An interval for the impact ratio against a fixed reference.

    The draws depend on the seed and these four counts alone. The Bayesian bootstrap adds half an observation to each
    cell (Jeffreys' prior) and gives a credible interval. The other three are withheld where they collapse.
    """
    require_people(group, reference)
    if resamples * alpha < 2:
        raise UndefinedError("too_few_resamples")
    top, bottom = ratio_sides(group, reference, adverse=adverse)
    if method == "bayesian":
        low, high = _bayesian(top, bottom, seed, resamples, alpha)
    else:
        ratios = _resampled_ratios(top, bottom, seed, resamples)
        low, high = (
            _bca(top, bottom, ratios, alpha) if method == "bca" else _quantiles(ratios, alpha / 2, 1 - alpha / 2)
        )
        if method == "basic":
            if math.isinf(high):
                raise UndefinedError("basic_bootstrap_unbounded")
            estimate = float(top.rate / bottom.rate)
            low, high = max(0.0, 2 * estimate - high), 2 * estimate - low
        if not low < high:
            raise UndefinedError("resamples_alike")
    return Interval(low=low, high=high, method=method)


def _generator(counts: Counts, side: int, seed: int) -> np.random.Generator:
    """A stream for each side of the ratio, so that two groups with the same counts are still independent."""
    return np.random.default_rng([seed, side, counts.selected, counts.n])


@lru_cache(maxsize=12)  # The comparisons of an analysis share a reference, and several threads may each have one.
def _posterior_rates(counts: Counts, side: int, seed: int, resamples: int) -> Floats:
    return _generator(counts, side, seed).beta(counts.selected + 0.5, counts.not_selected + 0.5, resamples)


def _bayesian(top: Counts, bottom: Counts, seed: int, resamples: int, alpha: float) -> tuple[float, float]:
    above, below = (_posterior_rates(counts, side, seed, resamples) for side, counts in enumerate((top, bottom)))
    low, high = _quantiles(above / below, alpha / 2, 1 - alpha / 2)
    return low if top.selected else 0.0, high if bottom.selected else math.inf


def _resampled_ratios(top: Counts, bottom: Counts, seed: int, resamples: int) -> Floats:
    """A resample with no yeses below the line has an infinite ratio; one with none at all is left out."""
    if top.selected == 0 or bottom.selected == 0:
        raise UndefinedError("bootstrap_zero_count")
    above, below = (
        _generator(counts, side, seed).binomial(counts.n, float(counts.rate), resamples) / counts.n
        for side, counts in enumerate((top, bottom))
    )
    kept = above + below > 0
    with np.errstate(divide="ignore"):
        return above[kept] / below[kept]


def _quantiles(ratios: Floats, lower: float, upper: float) -> tuple[float, float]:
    """Order statistics, as far from one end as from the other. Interpolating would fail on infinite ratios."""
    ordered = np.sort(ratios)

    def rank(share: float) -> int:
        return min(len(ordered), max(1, math.ceil(share * len(ordered) - 1e-9)))

    return float(ordered[rank(lower) - 1]), float(ordered[-rank(1 - upper)])


def _bca(top: Counts, bottom: Counts, ratios: Floats, alpha: float) -> tuple[float, float]:
    estimate = float(top.rate / bottom.rate)
    tied = np.isclose(ratios, estimate, rtol=1e-12, atol=0)
    bias = float(ndtri(np.mean((ratios < estimate) & ~tied) + np.mean(tied) / 2))
    acceleration = _acceleration(top, bottom)
    shifts = (bias - critical_z(alpha), bias + critical_z(alpha))
    if math.isinf(bias) or any(acceleration * shift >= 1 for shift in shifts):
        raise UndefinedError("bca_lopsided")
    lower, upper = (float(ndtr(bias + shift / (1 - acceleration * shift))) for shift in shifts)
    return _quantiles(ratios, lower, upper)


def _acceleration(top: Counts, bottom: Counts) -> float:
    """The jackknife estimate. Leaving one person out gives only two values a group, so it has a closed form."""
    if bottom.selected < 2 or top.n < 2:
        raise UndefinedError("bca_one_person")
    # How far the ratio falls when the person left out is a yes and not a no.
    top_gap = 1 / ((top.n - 1) * float(bottom.rate))
    bottom_gap = -float(top.rate) * (bottom.n - 1) / (bottom.selected * (bottom.selected - 1))
    second = third = 0.0
    for side, gap in ((top, top_gap), (bottom, bottom_gap)):
        rate, influence = float(side.rate), (side.n - 1) * gap
        second += influence**2 * rate * (1 - rate) / side.n
        third += influence**3 * rate * (1 - rate) * (1 - 2 * rate) / side.n**2
    return third / (6 * second * math.sqrt(second)) if second else 0.0
