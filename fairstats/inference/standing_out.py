"""Whether the gap between two groups is larger in one place than in the others."""

import math
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from fairstats.inference.clustered import deflated_p
from fairstats.inference.holm import holm
from fairstats.inference.intervals import ratio_score_variance
from fairstats.inference.numerics.convolution import Margins, TiltedStrata
from fairstats.inference.numerics.distributions import Floats, hypergeometric_log_pmf
from fairstats.inference.results import PValue
from fairstats.inference.strata import informative_tables
from fairstats.metrics.ratios import ratio_sides
from fairstats.metrics.strata import CountsByStratum, is_informative

_Places = NDArray[np.integer]
_NEGLIGIBLE = 1e-30
LEAST_P = 1e-20
"""Far tails are left out, so no smaller p is given."""


@dataclass(frozen=True, slots=True)
class _Count:
    """The chances of the group's favourable decisions in some strata, from `start` up."""

    start: int
    chances: Floats
    halves: "tuple[_Count, _Count] | None" = None

    @classmethod
    def trimmed(cls, start: int, chances: Floats, halves: "tuple[_Count, _Count] | None" = None) -> Self:
        kept = np.flatnonzero(chances > _NEGLIGIBLE)
        return cls(start + int(kept[0]), chances[kept[0] : kept[-1] + 1], halves)


def larger_gaps(
    group: CountsByStratum,
    against: CountsByStratum,
    places: _Places,
    *,
    adverse: bool = False,
    design_effect: float = 1.0,
) -> dict[int, float]:
    """For each place that can be tested, the p after Holm that the group fares worse there than in the rest.

    Each stratum lies in one of `places`. Where rates differ, one impact ratio means several odds ratios, and the
    reverse. A gap that is general in either sense must blame nobody, so a place has the larger of two p-values.
    """
    by_odds = worse_odds(group.favourable(adverse=adverse), against.favourable(adverse=adverse), places)
    by_ratio = worse_ratio(*ratio_sides(group, against, adverse=adverse), places) if by_odds else np.empty(0)
    tests = []
    for place, exact in by_odds.items():
        p = min(1.0, max(LEAST_P, exact, float(by_ratio[place])))
        p = max(p, deflated_p(math.log10(p), design_effect)[0]) if design_effect > 1 else p
        tests.append(PValue(p=p, log10_p=math.log10(p), method="larger_gap"))
    return {place: test.p for place, test in zip(by_odds, holm(tests), strict=True)}


def worse_ratio(top: CountsByStratum, bottom: CountsByStratum, places: _Places) -> Floats:
    """By place: twice the lower tail of its Miettinen-Nurminen score, at the Mantel-Haenszel ratio of them all."""
    shared = (top.n > 0) & (bottom.n > 0)
    a, n, b, m = np.array([top.selected, top.n, bottom.selected, bottom.n], float)[:, shared]

    def by_place(terms: Floats) -> Floats:
        return np.asarray(np.bincount(places[shared], terms, int(places.max()) + 1), float)

    size = n + m
    tops, bottoms = by_place(a * m / size), by_place(b * n / size)
    ratio, share = tops.sum() / bottoms.sum(), bottoms / bottoms.sum()
    own = by_place((n * m / size) ** 2 * size / (size - 1) * ratio_score_variance(ratio, a, n, b, m))
    # The common ratio was estimated from these same places.
    variance = (1 - share) ** 2 * own + share**2 * (own.sum() - own)
    return np.asarray(2 * ndtr((tops - ratio * bottoms) / np.sqrt(np.where(variance > 0, variance, np.inf))))


def worse_odds(group: CountsByStratum, against: CountsByStratum, places: _Places) -> dict[int, float]:
    """By place: twice the exact lower tail of the group's favourable decisions there.

    Given every margin and the group's total, that is free of any odds ratio that is common to all (Zelen 1971).
    """
    a, n, b, m = informative_tables(group, against)
    total = int(a.sum())
    # Any odds ratio gives the same answer. This one makes the total typical, so that the tails can be dropped.
    tilt = TiltedStrata.centred_on(Margins.of(n, m, a + b), total).tilt

    @cache
    def stratum(n: int, m: int, k: int) -> _Count:
        counts = np.arange(max(0, k - m), min(n, k) + 1.0)
        logs = hypergeometric_log_pmf(counts, n, m, k) + tilt * counts
        chances = np.exp(logs - logs.max())
        return _Count.trimmed(int(counts[0]), chances / chances.sum())

    strata: dict[int, list[_Count]] = {}
    observed: dict[int, int] = {}
    table = np.column_stack([places, group.selected, group.n, against.selected, against.n])
    for place, ours, our_n, theirs, their_n in table[is_informative(group, against)].tolist():
        strata.setdefault(place, []).append(stratum(our_n, their_n, ours + theirs))
        observed[place] = observed.get(place, 0) + ours
    if len(strata) < 2:
        return {}
    whole = _summed([_Count(each.start, each.chances) for each in map(_summed, strata.values())])
    is_total = (whole.start + np.arange(len(whole.chances)) == total).astype(float)
    return {
        place: 2 * float(own.chances[: max(0, count - own.start + 1)].sum())
        for own, (place, count) in zip(_given_total(whole, is_total), observed.items(), strict=True)
    }


def _summed(counts: list[_Count]) -> _Count:
    if len(counts) == 1:
        return counts[0]
    first, second = _summed(counts[: len(counts) // 2]), _summed(counts[len(counts) // 2 :])
    return _Count.trimmed(first.start + second.start, np.convolve(first.chances, second.chances), (first, second))


def _given_total(count: _Count, rest: Floats) -> list[_Count]:
    """Each place's distribution. For each value of `count`, `rest` is the chance that the others make up the total."""
    if count.halves is None:
        weights = count.chances * rest
        return [_Count(count.start, weights / weights.sum())]
    first, second = count.halves
    padded = np.zeros(len(first.chances) + len(second.chances) - 1)
    offset = count.start - first.start - second.start
    padded[offset : offset + len(rest)] = rest
    return [
        *_given_total(first, np.correlate(padded, second.chances)),
        *_given_total(second, np.correlate(padded, first.chances)),
    ]
