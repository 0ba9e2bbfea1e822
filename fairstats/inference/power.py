"""What a sample of this size could have shown. None of it uses the group's own rate, so none is "observed power".

To detect is to get a two-sided Fisher p below alpha, against the group. The reference's true rate is taken to be the
one observed.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import numpy as np
from scipy.optimize import brentq
from scipy.special import betainc, gammaln, ndtr, ndtri, xlog1py, xlogy

from fairstats.errors import UndefinedError
from fairstats.inference.numerics.distributions import Floats
from fairstats.inference.numerics.rejection import critical_counts, windows, work_per_total
from fairstats.inference.numerics.roots import first_true
from fairstats.inference.results import Effort, critical_z
from fairstats.metrics.counts import Counts
from fairstats.metrics.ratios import FOUR_FIFTHS, as_fraction, require_people

TARGET_POWER = 0.8

_MOST_TABLES: dict[Effort, int] = {"low": 12_000, "full": 400_000}
_EXACT, APPROXIMATE = "exact", "normal_continuity_corrected"


@dataclass(frozen=True, slots=True, kw_only=True)
class PowerCurve:
    at: Callable[[float], float]
    """The chance of detection, as a function of the group's true rate of yes."""
    reference_rate: Fraction
    adverse: bool
    method: str

    def at_threshold(self, threshold: float | Fraction = FOUR_FIFTHS) -> float:
        """The chance of detecting a true impact ratio equal to the threshold."""
        return self.at(float(_rate_at_threshold(self.reference_rate, threshold, self.adverse)))

    def detectable_gap(self) -> "DetectableGap":
        worst, level = float(self.adverse), float(self.reference_rate)
        if self.at(worst) < TARGET_POWER:
            raise UndefinedError("no_detectable_gap")
        if self.at(level) >= TARGET_POWER:
            raise UndefinedError("equal_rates_differ")
        rate = brentq(lambda rate: self.at(rate) - TARGET_POWER, worst, level, xtol=1e-12 * (level or 1))
        return DetectableGap(ratio=min(rate, level) / max(rate, level), difference=abs(rate - level))


@dataclass(frozen=True, slots=True, kw_only=True)
class DetectableGap:
    """The mildest true disparity that would be detected four times in five."""

    ratio: float
    """As an impact ratio."""
    difference: float
    """The distance between the two rates, as a positive share: 0.12 is 12 points."""


@dataclass(frozen=True, slots=True, kw_only=True)
class SampleNeeded:
    """Sizes, in today's proportions, that would detect a true ratio at the threshold four times in five."""

    group: int
    reference: int
    method: str


def power_curve(
    group: Counts, reference: Counts, *, alpha: float = 0.05, adverse: bool = False, effort: Effort = "full"
) -> PowerCurve:
    """Exact where `effort` allows, and else by the normal approximation."""
    require_people(group, reference)
    n, m, reference_rate = group.n, reference.n, float(reference.favourable(adverse=adverse).rate)
    is_exact = _is_affordable(n, m, reference_rate, alpha, effort)
    power = (_exact_curve if is_exact else _approximate_curve)(n, m, reference_rate, alpha)
    return PowerCurve(
        at=lambda rate: power(1 - rate if adverse else rate),
        reference_rate=reference.rate,
        adverse=adverse,
        method=_EXACT if is_exact else APPROXIMATE,
    )


def sample_needed(
    group: Counts,
    reference: Counts,
    *,
    threshold: float | Fraction = FOUR_FIFTHS,
    alpha: float = 0.05,
    adverse: bool = False,
    effort: Effort = "full",
) -> SampleNeeded:
    """The sizes that give 80% power at the threshold. They may be smaller than today's.

    Exact power rises in a sawtooth, so the exact answer is a size that reaches 80% where one fewer in the smaller
    group does not. At low effort the answer is the approximation, unless the sizes are too small for it.
    """
    require_people(group, reference)
    rates_of_yes = _rate_at_threshold(reference.rate, threshold, adverse), reference.rate
    rate, reference_rate = (float(1 - each if adverse else each) for each in rates_of_yes)
    smaller = min(group.n, reference.n)

    def sizes(size: int) -> tuple[int, int]:
        return -(-size * group.n // smaller), -(-size * reference.n // smaller)

    @cache
    def is_enough(size: int) -> bool:
        return size > 0 and _exact_curve(*sizes(size), reference_rate, alpha)(rate) >= TARGET_POWER

    size = _approximate_size(group.n / smaller, reference.n / smaller, rate, reference_rate, alpha)
    is_wanted = effort == "full" or _is_too_discrete(*sizes(size), reference_rate)
    is_exact = is_wanted and _is_affordable(*sizes(size), reference_rate, alpha, effort)
    if is_exact:
        size = first_true(is_enough, size, step=1 + size // 100)
    n, m = sizes(size)
    return SampleNeeded(group=n, reference=m, method=_EXACT if is_exact else APPROXIMATE)


def _rate_at_threshold(reference_rate: Fraction, threshold: float | Fraction, adverse: bool) -> Fraction:
    """The group's rate of yes, were the true ratio at the threshold."""
    threshold = as_fraction(threshold)
    if threshold >= 1:
        raise UndefinedError("threshold_no_disadvantage")
    if reference_rate == 0:
        raise UndefinedError("power_without_rate.adverse" if adverse else "power_without_rate.selected")
    if adverse and reference_rate > threshold:
        raise UndefinedError("threshold_unreachable")
    return reference_rate / threshold if adverse else reference_rate * threshold


def _approximate_curve(n: int, m: int, reference_rate: float, alpha: float) -> Callable[[float], float]:
    """From here down, every rate is that of the favourable outcome."""
    z = critical_z(alpha)

    def power(rate: float) -> float:
        correction, null_error, true_error = _normal_terms(n, m, rate, reference_rate)
        excess = reference_rate - rate - correction - z * null_error
        return float(ndtr(excess / true_error)) if true_error else float(excess > 0)

    return power


def _normal_terms(n: float, m: float, rate: float, reference_rate: float) -> tuple[float, float, float]:
    """For the gap in rates: the continuity correction, and the standard error with equal and with these rates."""
    pooled = (n * rate + m * reference_rate) / (n + m)
    return (
        (1 / n + 1 / m) / 2,
        math.sqrt(pooled * (1 - pooled) * (1 / n + 1 / m)),
        math.sqrt(rate * (1 - rate) / n + reference_rate * (1 - reference_rate) / m),
    )


def _approximate_size(n: float, m: float, rate: float, reference_rate: float, alpha: float) -> int:
    """The multiple of `n` and `m` at which the approximate power is 80%."""
    correction, null_error, true_error = _normal_terms(n, m, rate, reference_rate)
    gap, errors = reference_rate - rate, critical_z(alpha) * null_error + float(ndtri(TARGET_POWER)) * true_error
    return math.ceil(((errors + math.sqrt(errors**2 + 4 * gap * correction)) / (2 * gap)) ** 2)


def _counts_to_sum(n: int, m: int, reference_rate: float, alpha: float) -> tuple[range, range]:
    """The group's counts at which detection is in doubt, and the reference's counts that have any weight."""
    z, angle, error = critical_z(alpha), math.asin(math.sqrt(reference_rate)), 0.5 / math.sqrt(m)

    def around(size: int, centre: float, reach: float, padding: float) -> range:
        # On the arcsine scale, the standard error of a rate does not depend on the rate.
        low, high = (size * math.sin(min(math.pi / 2, max(0, end))) ** 2 for end in (centre - reach, centre + reach))
        return range(max(0, math.floor(low - padding)), min(size, math.ceil(high + padding)) + 1)

    borderline = angle - z * math.sqrt(1 / n + 1 / m) / 2
    return around(n, borderline, (5.5 + z / 2) * error, 2 + z * z / 2), around(m, angle, 5.5 * error, 3)


def _is_too_discrete(n: int, m: int, reference_rate: float) -> bool:
    """Whether the smaller group's count varies over so few values that the approximation can be far out."""
    return min(n, m) * reference_rate * (1 - reference_rate) < 15


def _is_affordable(n: int, m: int, reference_rate: float, alpha: float, effort: Effort) -> bool:
    if _is_too_discrete(n, m, reference_rate):
        effort = "full"
    ours, theirs = _counts_to_sum(n, m, reference_rate, alpha)
    per_total = work_per_total(n, m, ours[0] + theirs[0], ours[-1] + theirs[-1], alpha)
    return (len(ours) + len(theirs)) * per_total + len(ours) * len(theirs) // 8 <= _MOST_TABLES[effort]


def _exact_curve(n: int, m: int, reference_rate: float, alpha: float) -> Callable[[float], float]:
    ours, theirs = _counts_to_sum(n, m, reference_rate, alpha)
    totals = np.arange(ours[0] + theirs[0], ours[-1] + theirs[-1] + 1, dtype=np.float64)
    critical = windows(critical_counts(n, m, totals, alpha), len(theirs))
    is_detected = np.arange(ours.start, ours.stop)[:, None] < critical
    detection_by_count = np.einsum("ij,j->i", is_detected, _binomial_pmf(theirs, m)(reference_rate))
    chances = _binomial_pmf(ours, n)

    def power(rate: float) -> float:
        surely_detected = betainc(n - ours.start + 1, ours.start, 1 - rate) if ours.start else 0.0
        return min(1.0, float(surely_detected + chances(rate) @ detection_by_count))

    return power


def _binomial_pmf(counts: range, size: int) -> Callable[[float], Floats]:
    """The chances of these counts as a function of the rate. A root search calls it often, so it is prepared once."""
    yeses = np.arange(counts.start, counts.stop, dtype=np.float64)
    noes = size - yeses
    log_ways = gammaln(size + 1) - gammaln(yeses + 1) - gammaln(noes + 1)
    return lambda rate: np.exp(log_ways + xlogy(yeses, rate) + xlog1py(noes, -rate))
