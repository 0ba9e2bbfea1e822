"""Two ways of deciding about the same people: the change in an impact ratio, in the AUC and in accuracy."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fairstats.errors import UndefinedError

Impact = Literal["less", "more", "unclear"]
_Floats = NDArray[np.float64]
_Ranks = NDArray[np.integer[Any]]


class Paired(NamedTuple):
    """Of `n` people, how many have a yes now, under the other way, and under both."""

    n: float
    present: float
    other: float
    both: float


class Weighted(NamedTuple):
    """One group's people with a weight each: the sums of the weights, and of their squares."""

    sums: Paired
    squares: Paired

    @classmethod
    def of(cls, counts: _Floats, weights: _Floats) -> "Weighted":
        """`counts` has a row for each field of `Paired`, and a column for each weight."""
        return cls(Paired(*(counts @ weights).tolist()), Paired(*(counts @ weights**2).tolist()))

    def padded(self) -> "Weighted":
        """With half a person of the usual weight in each of the four cells."""
        usual = self.squares.n / self.sums.n
        return Weighted(_padded(self.sums, usual), _padded(self.squares, usual**2))

    def log_moments(self) -> tuple[float, float, float]:
        """The variances of the logs of its present rate and of the other, and their covariance."""
        sums, squares = self
        now, other, n = squares.present / sums.present, squares.other / sums.other, sums.n
        shared = squares.n / n**2
        return (
            now / sums.present - 2 * now / n + shared,
            other / sums.other - 2 * other / n + shared,
            squares.both / (sums.present * sums.other) - (now + other) / n + shared,
        )


def _padded(counts: Paired, one: float) -> Paired:
    return Paired(counts.n + 2 * one, counts.present + one, counts.other + one, counts.both + one / 2)


def ratio_change_interval(
    top: Paired | Weighted, bottom: Paired | Weighted, *, alpha: float, design_effect: float = 1.0
) -> tuple[float, float]:
    """For the other way's ratio of two groups' rates, less the present one.

    Each ratio has a log interval, with a half added to each group's four cells. The two are combined by the method of
    variance estimates recovery (MOVER), with the correlation of the log ratios.
    """
    sides = [side if isinstance(side, Weighted) else Weighted(side, side) for side in (top, bottom)]
    if not all(side.sums.present and side.sums.other for side in sides):
        raise UndefinedError("change_without_yeses")
    ours, theirs = (side.padded() for side in sides)
    v_present, v_other, covariance = map(sum, zip(ours.log_moments(), theirs.log_moments(), strict=True))
    rho = covariance / math.sqrt(v_present * v_other)
    r_present, r_other = ((ours.sums[at] / ours.sums.n) / (theirs.sums[at] / theirs.sums.n) for at in (1, 2))
    z = _z(alpha) * math.sqrt(design_effect)

    def margins(ratio: float, variance: float) -> tuple[float, float]:
        return -ratio * math.expm1(-z * math.sqrt(variance)), ratio * math.expm1(z * math.sqrt(variance))

    def combined(one: float, another: float) -> float:
        return math.sqrt(max(0.0, one**2 + another**2 - 2 * rho * one * another))

    (down_present, up_present), (down_other, up_other) = margins(r_present, v_present), margins(r_other, v_other)
    change = r_other - r_present
    return change - combined(down_other, up_present), change + combined(up_other, down_present)


def impact_of(present: float, other: float, interval: tuple[float, float]) -> Impact:
    """Whether a change that chance does not explain brings a ratio nearer to 1. To overshoot far is no gain.

    >>> [impact_of(0.6, other, (0.1, 2.0)) for other in (0.9, 1.1, 2.0)]
    ['less', 'less', 'more']
    """
    if interval[0] <= 0 <= interval[1]:
        return "unclear"
    return "less" if abs(math.log(other)) < abs(math.log(present)) else "more"


@dataclass(frozen=True, slots=True)
class Placements:
    """DeLong's components: for each entry with the outcome, and each without, the share of the rest ranked rightly."""

    shares: tuple[_Floats, _Floats]
    people: tuple[_Floats, _Floats]
    auc: float

    @classmethod
    def of(cls, ranks: Sequence[_Ranks], people: tuple[_Floats, _Floats]) -> "Placements":
        """Each argument has those with the outcome, and then those without. A tie counts a half."""
        if min(each.sum() for each in people) < 2:
            raise UndefinedError("too_few_outcomes")
        size = max(int(each.max()) for each in ranks) + 1
        had, lacked = (np.bincount(own, weights, size) for own, weights in zip(ranks, people, strict=True))
        above, below = ((each.cumsum() - each / 2) / each.sum() for each in (lacked, had))
        return cls((above[ranks[0]], (1 - below)[ranks[1]]), people, float(had @ above / had.sum()))


def auc_change_interval(
    present: Placements, other: Placements, *, alpha: float, design_effect: float = 1.0
) -> tuple[float, float]:
    """DeLong, DeLong and Clarke-Pearson's (1988) interval for the other score's AUC, less the present one."""
    change, variance = other.auc - present.auc, 0.0
    for before, after, people in zip(present.shares, other.shares, present.people, strict=True):
        n = float(people.sum())
        variance += float(people @ np.square(after - before - change)) / (n * (n - 1))
    margin = _z(alpha) * math.sqrt(variance * design_effect)
    return change - margin, change + margin


def share_change_interval(
    n: int, gained: int, lost: int, *, alpha: float, design_effect: float = 1.0
) -> tuple[float, float]:
    """For the change in a share of the same people: Wald's interval, with a half added to each of the four cells."""
    n, change = n + 2, (gained - lost) / (n + 2)
    margin = _z(alpha) * math.sqrt(((gained + lost + 1) / n - change**2) / n * design_effect)
    return max(-1.0, change - margin), min(1.0, change + margin)


def _z(alpha: float) -> float:
    return -NormalDist().inv_cdf(alpha / 2)
