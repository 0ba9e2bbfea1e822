"""How few changed decisions would undo a finding.

A change reverses one person's decision so as to narrow the gap: unfavourable to favourable in the group, or favourable
to unfavourable in the reference. Group sizes, and which group is the reference, stay as they are.
"""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from fairstats.errors import UndefinedError
from fairstats.inference.fisher import fisher_test
from fairstats.inference.numerics.distributions import Floats, hypergeometric_moments
from fairstats.inference.numerics.rejection import critical_counts, slack, work_per_total
from fairstats.inference.results import Effort, critical_z
from fairstats.metrics.counts import Counts
from fairstats.metrics.ratios import FOUR_FIFTHS, as_fraction, impact_ratio, is_behind, meets_threshold, ratio_sides

_MOST_TABLES: dict[Effort, int] = {"low": 15_000, "full": 500_000}


@dataclass(frozen=True, slots=True, kw_only=True)
class Changes:
    """A set of changed decisions that is enough."""

    in_group: int
    in_reference: int
    is_fewest: bool = True
    """False where the search was cut short: these changes are enough, but slightly fewer might be."""

    @property
    def total(self) -> int:
        return self.in_group + self.in_reference


def changes_to_threshold(
    group: Counts, reference: Counts, *, threshold: float | Fraction = FOUR_FIFTHS, adverse: bool = False
) -> Changes:
    """The fewest changes after which the impact ratio exists and meets the threshold.

    >>> changes_to_threshold(Counts(12, 40), Counts(48, 80))
    Changes(in_group=8, in_reference=0, is_fewest=True)
    """
    threshold = as_fraction(threshold)
    if meets_threshold(impact_ratio(group, reference, adverse=adverse), threshold):
        raise UndefinedError("threshold_already_met")
    top, bottom = ratio_sides(group, reference, adverse=adverse)
    gap = threshold * bottom.rate - top.rate
    # Each change closes a fixed part of the gap, so use up the side where that part is larger. One yes must stay below.
    moves = [(Fraction(1, top.n), top.not_selected), (threshold / bottom.n, bottom.selected - 1)]
    made = [0, 0]
    for side in sorted((0, 1), key=lambda side: (-moves[side][0], side != adverse)):
        gain, available = moves[side]
        made[side] = min(available, max(0, math.ceil(gap / gain)))
        gap -= made[side] * gain
    if gap > 0:
        raise UndefinedError("no_changes_reach_threshold")
    in_group, in_reference = ratio_sides(made[0], made[1], adverse=adverse)
    return Changes(in_group=in_group, in_reference=in_reference)


def changes_to_lose_significance(
    group: Counts,
    reference: Counts,
    *,
    alpha: float = 0.05,
    adverse: bool = False,
    effort: Effort = "full",
    p: float | None = None,
) -> Changes:
    """The fewest changes, in any mix, after which Fisher's two-sided p is not below alpha against the group.

    `p` is today's, if it is known already.
    """
    p = fisher_test(group, reference, adverse=adverse).p if p is None else p
    if p >= alpha or not is_behind(group, reference, adverse=adverse):
        raise UndefinedError("not_significant")
    group, reference = group.favourable(adverse=adverse), reference.favourable(adverse=adverse)
    a, n, b, m, z = group.selected, group.n, reference.selected, reference.n, critical_z(alpha)

    def changes(totals: Floats, critical: Floats) -> tuple[Floats, Floats]:
        """For each total selected afterwards, the changes on each side that lift the group to the critical count."""
        count = np.maximum(critical, np.maximum(a, totals - b))
        return count - a, b - (totals - count)

    def rough_cost(totals: Floats) -> Floats:
        mean, variance = hypergeometric_moments(n, m, totals)
        in_group, in_reference = changes(totals, mean - z * np.sqrt(variance))
        return in_group + in_reference

    # The rough cost is convex in the total, so narrowing grids find its minimum.
    low, high = a, n + b
    while high - low > 1024:
        grid = np.linspace(low, high, 65).round()
        best = int(rough_cost(grid).argmin())
        low, high = int(grid[max(0, best - 1)]), int(grid[min(64, best + 1)])
    affordable = max(1, _MOST_TABLES[effort] // work_per_total(n, m, low, high, alpha))
    totals = np.arange(max(a, low - affordable), min(n + b, high + affordable) + 1, dtype=np.float64)
    rough = rough_cost(totals)
    promising = np.argsort(rough, kind="stable")

    # Each unit by which the exact critical count differs from the rough one costs two changes.
    contenders = np.count_nonzero(rough <= rough.min() + 4 * slack(z))
    tried = totals[promising[: min(contenders, affordable)]]
    in_group, in_reference = changes(tried, critical_counts(n, m, tried, alpha))
    best = int(np.lexsort((in_reference, in_group + in_reference))[0])
    fewest = in_group[best] + in_reference[best]
    return Changes(
        in_group=int(in_group[best]),
        in_reference=int(in_reference[best]),
        is_fewest=bool(contenders <= affordable or rough[promising[affordable]] - 2 * slack(z) > fewest - 1),
    )
