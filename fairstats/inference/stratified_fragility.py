"""How few of the group's own decisions, changed from unfavourable to favourable, would undo a finding within strata."""

import math
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fairstats.errors import UndefinedError
from fairstats.inference.fragility import Changes
from fairstats.inference.numerics.distributions import Floats, hypergeometric_moments
from fairstats.inference.numerics.roots import first_true
from fairstats.inference.results import Effort, critical_z
from fairstats.inference.strata import exact_stratified_test
from fairstats.metrics.ratios import FOUR_FIFTHS, meets_threshold
from fairstats.metrics.strata import CountsByStratum, mantel_haenszel_ratio, shared_strata

_Integers: TypeAlias = NDArray[np.int64]

_MOST_SETS_TRIED: dict[Effort, int] = {"low": 10, "full": 100}


@dataclass(frozen=True, slots=True, kw_only=True)
class StratifiedChanges(Changes):
    """`in_reference` is always 0."""

    by_stratum: tuple[int, ...]


def stratified_changes_to_threshold(
    group: CountsByStratum,
    reference: CountsByStratum,
    *,
    threshold: float | Fraction = FOUR_FIFTHS,
    adverse: bool = False,
) -> StratifiedChanges:
    """The fewest changes after which the Mantel-Haenszel ratio exists and meets the threshold."""
    if meets_threshold(mantel_haenszel_ratio(group, reference, adverse=adverse), threshold):
        raise UndefinedError("threshold_already_met")
    # A change moves the ratio by the reference's share of its stratum, so the largest shares are used first.
    order = np.argsort(-reference.n / np.maximum(group.n + reference.n, 1), kind="stable")
    available = np.where(reference.n > 0, group.favourable(adverse=adverse).not_selected, 0)

    def placed(count: int) -> _Integers:
        changes = np.zeros_like(available)
        changes[order] = _fill_in_order(available[order], count)
        return changes

    def is_enough(count: int) -> bool:
        changed = CountsByStratum(group.selected + (-1 if adverse else 1) * placed(count), group.n)
        return meets_threshold(mantel_haenszel_ratio(changed, reference, adverse=adverse), threshold)

    # With `adverse` one yes must stay, or there is no ratio.
    counts = range(int(available.sum()) + 1 - adverse)
    fewest = bisect_left(counts, True, key=is_enough)
    if fewest not in counts:
        raise UndefinedError("no_changes_in_group_suffice")
    return _result(placed(fewest), is_fewest=True)


def stratified_changes_to_lose_significance(
    group: CountsByStratum,
    reference: CountsByStratum,
    *,
    alpha: float = 0.05,
    adverse: bool = False,
    effort: Effort = "full",
    p: float | None = None,
) -> StratifiedChanges:
    """Changes after which the exact stratified p is not below alpha against the group: the fewest, or close to it.

    `p` is today's, if it is known already.
    """
    is_shared = (group.n > 0) & (reference.n > 0)
    ours, theirs = shared_strata(group.favourable(adverse=adverse), reference.favourable(adverse=adverse))
    a, n, b, m = np.array([ours.selected, ours.n, theirs.selected, theirs.n], dtype=np.float64)
    available, size, z = ours.not_selected, n + m, critical_z(alpha)

    def excess(changes: _Integers) -> float:
        return math.fsum(((a + changes) * m - b * n) / size)

    def deviation(changes: _Integers) -> float:
        return math.sqrt(hypergeometric_moments(n, m, a + b + changes)[1].sum())

    def undoes(changes: _Integers) -> bool:
        changed = CountsByStratum(ours.selected + changes, ours.n)
        return excess(changes) >= 0 or exact_stratified_test(changed, theirs).p >= alpha

    p = exact_stratified_test(ours, theirs).p if p is None else p
    if p >= alpha or excess(0 * available) >= 0:
        raise UndefinedError("not_significant")
    # A change helps by adding to the excess and to its variance; each further one in a stratum adds less variance.
    per_variance = z / (2 * deviation(0 * available)) * n * m / (size**2 * (size - 1))
    first_gain, decline = m / size + per_variance * (size - 2 * (a + b) - 1), 2 * per_variance

    @cache
    def placed(count: int) -> _Integers:
        return _best_placed(count, first_gain, decline, available)

    guess = first_true(lambda count: count > 0 and excess(placed(count)) + 0.5 + z * deviation(placed(count)) >= 0, 1)
    count = first_true(lambda count: count > 0 and undoes(placed(count)), guess)
    best = placed(count)
    is_fewest = math.comb(np.count_nonzero(available) + count - 1, count - 1) - 1 <= _MOST_SETS_TRIED[effort]
    if is_fewest:
        best = next(filter(undoes, _smaller_sets(available, count)), best)
    changes = np.zeros_like(group.n)
    changes[is_shared] = best
    return _result(changes, is_fewest=is_fewest)


def _fill_in_order(room: _Integers, count: int) -> _Integers:
    filled: _Integers = np.clip(count - (room.cumsum() - room), 0, room)
    return filled


def _best_placed(count: int, first_gain: Floats, decline: Floats, available: _Integers) -> _Integers:
    """The changes with the largest gains, found by bisection on the least gain that is taken."""

    def gaining(least: float) -> _Integers:
        return np.clip(np.ceil((first_gain - least) / decline), 0, available).astype(np.int64)

    low, high = float((first_gain - decline * (available + 1)).min()), float(first_gain.max())
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if gaining(middle).sum() > count else (low, middle)
    sure = gaining(high)
    return sure + _fill_in_order(gaining(low) - sure, count - int(sure.sum()))


def _smaller_sets(available: _Integers, count: int) -> Iterator[_Integers]:
    """Every possible set of fewer than `count` changes, smallest first."""
    for smaller in range(1, count):
        for strata in combinations_with_replacement(np.flatnonzero(available).tolist(), smaller):
            changes = np.bincount(strata, minlength=len(available))
            if (changes <= available).all():
                yield changes


def _result(changes: _Integers, *, is_fewest: bool) -> StratifiedChanges:
    return StratifiedChanges(
        in_group=int(changes.sum()), in_reference=0, is_fewest=is_fewest, by_stratum=tuple(changes.tolist())
    )
