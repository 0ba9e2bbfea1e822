"""What these strata could have shown, had the true ratio been the same in each. The group's own rates are not used.

To detect is to get an exact stratified p below alpha, against the group.

With `adverse`, the ratio is taken to hold in each stratum only as far as a rate of 100% allows.
"""

import math
from fractions import Fraction

import numpy as np
from scipy.special import ndtr

from fairstats.errors import UndefinedError
from fairstats.inference.power import APPROXIMATE, PowerCurve, power_curve
from fairstats.inference.results import Effort, critical_z
from fairstats.inference.strata import sorted_tables
from fairstats.metrics.strata import CountsByStratum, shared_strata


def stratified_power_curve(
    group: CountsByStratum,
    reference: CountsByStratum,
    *,
    alpha: float = 0.05,
    adverse: bool = False,
    effort: Effort = "full",
) -> PowerCurve:
    """The normal approximation, unless only one stratum is shared. Rates have the Mantel-Haenszel weights."""
    group, reference = shared_strata(group, reference)
    if len(group.n) == 1:
        return power_curve(group.total, reference.total, alpha=alpha, adverse=adverse, effort=effort)
    # The group's yeses are left out, so that they cannot change even the order of a sum.
    _, n, b, m = sorted_tables(CountsByStratum(0 * group.n, group.n), reference)
    if not b.any():
        raise UndefinedError("strata_without_rate.adverse" if adverse else "strata_without_rate.selected")
    z, size, rates = critical_z(alpha), n + m, b / m
    weights = n * m / size
    reference_rate = float(np.average(rates, weights=weights))
    # Squaring a small stratum's rate would understate its variance. One person's rate has no unbiased square.
    squares = rates * np.where(m > 1, (b - 1) / np.maximum(m - 1, 1), reference_rate)
    # No rate can pass 1. One more person, at the common rate, keeps a tiny stratum from reaching that by chance.
    highest_ratio = (m + 1) / (b + reference_rate)

    def power(rate: float) -> float:
        ratio = np.minimum(rate / reference_rate, highest_ratio)
        ours, theirs = n * (ratio * rates - ratio**2 * squares), m * (rates - squares)
        variance = float(((m * m * ours + n * n * theirs) / size**2).sum())
        # The test's own variance depends on k, the stratum's yeses, through the mean of k (size - k).
        margins = size * (n * ratio + m) * rates - (n * ratio + m) ** 2 * squares - ours - theirs
        test_variance = float((weights * margins / (size * (size - 1))).sum())
        gap = abs(float((weights * rates * (ratio - 1)).sum()))
        excess = gap - 0.5 - z * math.sqrt(max(test_variance, 0.0))
        return float(ndtr(excess / math.sqrt(variance))) if variance > 0 else float(excess > 0)

    return PowerCurve(at=power, reference_rate=Fraction(reference_rate), adverse=adverse, method=APPROXIMATE)
