"""Counts within strata, and the exact figures that combine them."""

import math
from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fairstats.errors import UndefinedError
from fairstats.metrics.counts import Counts
from fairstats.metrics.ratios import FOUR_FIFTHS, Shortfalls, ratio_sides, shortfalls_from

_Integers = NDArray[np.int64]


class CountsByStratum:
    """One group's counts in each stratum. Groups that are compared list the same strata in the same order."""

    __slots__ = ("n", "selected")

    def __init__(self, selected: ArrayLike, n: ArrayLike) -> None:
        if np.any(np.asarray(selected) % 1) or np.any(np.asarray(n) % 1):
            raise ValueError("each stratum needs whole numbers of people; check the counts")
        self.selected: _Integers = np.array(selected, dtype=np.int64, ndmin=1)
        self.n: _Integers = np.array(n, dtype=np.int64, ndmin=1)
        if self.selected.shape != self.n.shape or np.any(self.selected < 0) or np.any(self.selected > self.n):
            raise ValueError("each stratum needs a count of people and, of them, a count selected; check the counts")

    @property
    def not_selected(self) -> _Integers:
        return self.n - self.selected

    @property
    def total(self) -> Counts:
        return Counts(int(self.selected.sum()), int(self.n.sum()))

    def favourable(self, *, adverse: bool) -> "CountsByStratum":
        """The same people, counting the good outcome: the noes where yes is adverse."""
        return CountsByStratum(self.not_selected, self.n) if adverse else self

    def at(self, stratum: int) -> Counts:
        return Counts(int(self.selected[stratum]), int(self.n[stratum]))

    def where(self, kept: NDArray[np.bool_]) -> "CountsByStratum":
        return CountsByStratum(self.selected[kept], self.n[kept])


def shared_strata(group: CountsByStratum, reference: CountsByStratum) -> tuple[CountsByStratum, CountsByStratum]:
    """Both sides, in the strata that have people from both."""
    kept = (group.n > 0) & (reference.n > 0)
    if not kept.any():
        raise UndefinedError("no_shared_strata")
    return group.where(kept), reference.where(kept)


def is_informative(group: CountsByStratum, reference: CountsByStratum) -> NDArray[np.bool_]:
    """Which strata have both groups and both decisions. The others add nothing to a test."""
    both_decisions = (group.selected + reference.selected > 0) & (group.not_selected + reference.not_selected > 0)
    return (group.n > 0) & (reference.n > 0) & both_decisions


def mantel_haenszel_ratio(group: CountsByStratum, reference: CountsByStratum, *, adverse: bool = False) -> Fraction:
    """The impact ratio combined over strata.

    >>> mantel_haenszel_ratio(CountsByStratum([60, 2], [100, 3]), CountsByStratum([75, 5], [100, 6]))
    Fraction(4, 5)
    """
    top, bottom = ratio_sides(*shared_strata(group, reference), adverse=adverse)
    if not bottom.selected.any():
        raise UndefinedError("strata_without_yes.adverse" if adverse else "strata_without_yes.selected")
    sizes = top.n + bottom.n
    return _sum_of_shares(top.selected, bottom.n, sizes) / _sum_of_shares(bottom.selected, top.n, sizes)


def mantel_haenszel_odds_ratio(group: CountsByStratum, reference: CountsByStratum) -> Fraction:
    """The group's odds of yes over the reference's, combined over strata."""
    group, reference = shared_strata(group, reference)
    sizes = group.n + reference.n
    bottom = _sum_of_shares(reference.selected, group.not_selected, sizes)
    if bottom == 0:
        raise UndefinedError("no_strata_odds_ratio")
    return _sum_of_shares(group.selected, reference.not_selected, sizes) / bottom


def summed_shortfalls(
    group: CountsByStratum,
    reference: CountsByStratum,
    *,
    threshold: float | Fraction = FOUR_FIFTHS,
    adverse: bool = False,
) -> Shortfalls:
    """Each shortfall added up over the strata that have both groups. A surplus in one offsets a lack in another."""
    group, reference = shared_strata(group, reference)
    return shortfalls_from(
        selected=group.total.selected,
        expected=_sum_of_shares(group.n, group.selected + reference.selected, group.n + reference.n),
        at_reference_rate=_sum_of_shares(group.n, reference.selected, reference.n),
        threshold=threshold,
        adverse=adverse,
    )


def shortfall_by_stratum(group: CountsByStratum, reference: CountsByStratum) -> NDArray[np.float64]:
    """The yeses that the group would have at the rate of both sides together, less those that it has."""
    sizes = np.maximum(group.n + reference.n, 1)
    return np.asarray((reference.selected * group.n - group.selected * reference.n) / sizes)


def observed_over_expected(groups: Mapping[str, CountsByStratum]) -> dict[str, Fraction]:
    """Each group's yeses over those it would have at each stratum's own rate: the ranking for `choose_reference`.

    A group found only in strata without a yes has no such figure, and is left out. So is one that meets no other
    group, unless none does: it would score exactly 1, and as the reference could be compared with nobody.
    """
    selected = np.sum([counts.selected for counts in groups.values()], axis=0)
    sizes = np.sum([counts.n for counts in groups.values()], axis=0)
    expected = {name: _sum_of_shares(counts.n, selected, sizes) for name, counts in groups.items()}
    ranking = {name: counts.total.selected / expected[name] for name, counts in groups.items() if expected[name]}
    meeting = [name for name in ranking if ((groups[name].n > 0) & (groups[name].n < sizes)).any()]
    return {name: ranking[name] for name in meeting or ranking}


def _sum_of_shares(first: _Integers, second: _Integers, divisors: _Integers) -> Fraction:
    """The exact sum of first * second / divisor, in Python's integers and reduced only once."""
    by_divisor: defaultdict[int, int] = defaultdict(int)
    for one, other, divisor in zip(first.tolist(), second.tolist(), divisors.tolist(), strict=True):
        if one and other:
            by_divisor[divisor] += one * other
    common = math.lcm(*by_divisor)
    return Fraction(sum(product * (common // divisor) for divisor, product in by_divisor.items()), common)
