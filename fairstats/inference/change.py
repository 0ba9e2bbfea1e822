"""Whether a ratio of rates changed between two independent samples."""

import math
from dataclasses import dataclass

from fairstats.errors import UndefinedError
from fairstats.inference.results import Interval, PValue, critical_z, normal_p
from fairstats.metrics.amounts import FEW
from fairstats.metrics.counts import Counts


@dataclass(frozen=True, slots=True, kw_only=True)
class ChangeTest(PValue):
    ratio_of_ratios: float
    interval: Interval


def log_ratio_variance(*sides: Counts) -> float:
    """Of the logarithm of a ratio of rates.

    A few people can all get a yes by chance, so a small side is never credited with less spread than the pooled one.
    """
    if not all(side.selected for side in sides):
        raise UndefinedError("change_zero_count")
    pooled = sum(side.n for side in sides) / sum(side.selected for side in sides) - 1
    return sum(max(side.n / side.selected - 1, pooled * (side.n < FEW)) / side.n for side in sides)


def change_test(before: float, after: float, variance: float, *, alpha: float = 0.05) -> ChangeTest:
    """The normal test of the logarithm of `after / before`, whose variance is summed over both periods."""
    if not (before and after and variance):
        raise UndefinedError("change_zero_count")
    log_ratio, error = math.log(after / before), math.sqrt(variance)
    p, log10_p = normal_p(log_ratio / error)
    low, high = (math.exp(log_ratio + side * critical_z(alpha) * error) for side in (-1, 1))
    interval = Interval(low=low, high=high, method="log_normal")
    return ChangeTest(p=p, log10_p=log10_p, method="log_normal", ratio_of_ratios=after / before, interval=interval)
