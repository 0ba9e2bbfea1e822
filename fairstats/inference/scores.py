"""Comparing two groups' scores. Every sign is the group less the reference, whichever way scores are good."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fairstats.errors import UndefinedError
from fairstats.inference.results import Interval, PValue, critical_z, f_p, normal_p
from fairstats.metrics.amounts import FEW
from fairstats.metrics.scores import ScoreCounts, all_cutoffs


@dataclass(frozen=True, slots=True, kw_only=True)
class StandardisedDifference:
    value: float
    interval: Interval


@dataclass(frozen=True, slots=True, kw_only=True)
class WelchTest(PValue):
    difference: float
    interval: Interval
    t: float
    degrees_of_freedom: float


@dataclass(frozen=True, slots=True, kw_only=True)
class RankSumTest(PValue):
    u: float
    """The pairs of one person from each side in which the group's scores higher, a tie counting half."""
    z: float


def _require_scores(group: ScoreCounts, reference: ScoreCounts, fewest: int) -> None:
    if min(group.n, reference.n) < fewest:
        raise UndefinedError("too_few_scores")


def _require_spread(group: ScoreCounts, reference: ScoreCounts) -> None:
    if group.sum_of_squares + reference.sum_of_squares == 0:
        raise UndefinedError("pair_without_spread")


def standardised_difference(
    group: ScoreCounts, reference: ScoreCounts, *, alpha: float = 0.05
) -> StandardisedDifference:
    """Cohen's d, the gap in means over the pooled standard deviation, with its large-sample interval."""
    _require_scores(group, reference, 1)
    _require_spread(group, reference)
    people = group.n + reference.n
    d = (group.mean - reference.mean) / math.sqrt((group.sum_of_squares + reference.sum_of_squares) / (people - 2))
    margin = critical_z(alpha) * math.sqrt(people / (group.n * reference.n) + d * d / (2 * people))
    return StandardisedDifference(value=d, interval=Interval(low=d - margin, high=d + margin, method="normal"))


class Moments(NamedTuple):
    n: int
    mean: float
    sd: float


def welch_test(group: ScoreCounts, reference: ScoreCounts, *, alpha: float = 0.05) -> WelchTest:
    """The t test of the gap in means that does not assume equal spreads."""
    _require_scores(group, reference, 2)
    ours, theirs = (Moments(side.n, side.mean, side.standard_deviation) for side in (group, reference))
    return welch_from_moments(ours, theirs, alpha=alpha)


def with_least_spread(*sides: Moments) -> list[Moments]:
    """A few scores can bunch by chance, so a small side is never credited with less spread than the pooled one."""
    pooled = math.sqrt(sum((n - 1) * sd**2 for n, _, sd in sides) / sum(n - 1 for n, _, _ in sides))
    return [side._replace(sd=max(side.sd, pooled)) if side.n < FEW else side for side in sides]


def welch_from_moments(group: Moments, reference: Moments, *, alpha: float = 0.05) -> WelchTest:
    from statsmodels.stats.weightstats import CompareMeans, DescrStatsW

    if not (group.sd or reference.sd):
        raise UndefinedError("pair_without_spread")
    # statsmodels takes samples. Two points with half of the people each have the same size, mean and spread.
    ours, theirs = (
        DescrStatsW(mean - reference.mean + sd * math.sqrt(1 - 1 / n) * np.array([-1, 1]), [n / 2, n / 2])
        for n, mean, sd in (group, reference)
    )
    means = CompareMeans(ours, theirs)
    t, _, degrees = map(float, means.ttest_ind(usevar="unequal"))
    low, high = map(float, means.tconfint_diff(alpha, usevar="unequal"))
    p, log10_p = f_p(t * t, 1, degrees)
    return WelchTest(
        p=p,
        log10_p=log10_p,
        method="welch",
        difference=group.mean - reference.mean,
        interval=Interval(low=low, high=high, method="welch"),
        t=t,
        degrees_of_freedom=degrees,
    )


def rank_sum_test(group: ScoreCounts, reference: ScoreCounts) -> RankSumTest:
    """The Wilcoxon-Mann-Whitney test by the normal approximation, corrected for ties and for continuity.

    SciPy's `mannwhitneyu` needs a row for each person.
    """
    _require_scores(group, reference, 1)
    values = all_cutoffs(group, reference)
    if len(values) < 2:
        raise UndefinedError("pair_one_score")
    ours, theirs = np.zeros((2, len(values)))
    ours[np.searchsorted(values, group.values)] = group.weights
    theirs[np.searchsorted(values, reference.values)] = reference.weights
    pairs, people, tied = group.n * reference.n, group.n + reference.n, ours + theirs
    u = float((ours * (theirs.cumsum() - theirs / 2)).sum())
    # people³ - sum(tied³), in a form that keeps its digits when nearly everyone has one score.
    untied = float((tied * (people - tied) * (people + tied)).sum())
    excess = u - pairs / 2
    z = (excess - float(np.sign(excess)) / 2) / math.sqrt(pairs * untied / (12 * people * (people - 1)))
    p, log10_p = normal_p(z)
    return RankSumTest(p=p, log10_p=log10_p, method="rank_sum_normal", u=u, z=z)
