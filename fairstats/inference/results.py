"""The records that tests and intervals return, and tail probabilities with their logarithms."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from scipy.special import betaln, chdtrc, fdtrc, log_ndtr, ndtri, ndtri_exp

Effort: TypeAlias = Literal["low", "full"]
"""How much work a figure may take before a simulation or an approximation stands in. The result names its method."""

UNDERFLOW = 1e-300
"""At or below this a p is losing its digits, so its logarithm has to be found in another way."""


@dataclass(frozen=True, slots=True, kw_only=True)
class PValue:
    """A two-sided p. It underflows to 0 below about 1e-308, where `log10_p` stays finite."""

    p: float
    log10_p: float
    method: str


@dataclass(frozen=True, slots=True, kw_only=True)
class ExactTest(PValue):
    """An exact test: `p` sums the outcomes no likelier than the one observed."""

    p_against: float
    """One-sided: the chance that the group would fare this badly or worse."""
    log10_p_against: float
    p_mid: float
    """Twice the smaller tail, counting half of the observed outcome."""
    log10_p_mid: float


@dataclass(frozen=True, slots=True, kw_only=True)
class EstimatedP(PValue):
    """A p that may have been simulated. Where it was not, `draws` and `standard_error` are 0."""

    draws: int = 0
    standard_error: float = 0.0
    is_upper_bound: bool = False
    """No draw was as extreme as the data, so `p` is only the least that so many draws can show."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Interval:
    """A two-sided interval. `high` is `math.inf` where there is no upper limit."""

    low: float
    high: float
    method: str

    @property
    def limits(self) -> tuple[float, float]:
        return self.low, self.high


def without_rounding_noise(p: float) -> float:
    """Remove rounding noise from a p that is a short decimal, so that exactly 1/20 is never below 0.05."""
    short = float(f"{p:.4g}")
    return min(1.0, short if math.isclose(p, short, rel_tol=1e-11) else p)


def from_log(log_p: float) -> tuple[float, float]:
    """A probability and its log10, from its natural logarithm."""
    p = without_rounding_noise(math.exp(min(0.0, log_p)))
    return p, math.log10(p) if p > UNDERFLOW else log_p / math.log(10)


def normal_p(z: float) -> tuple[float, float]:
    """The two-sided p of a standard normal statistic, and its log10."""
    return from_log(math.log(2) + float(log_ndtr(-abs(z))))


def z_against(log10_p: float) -> float:
    """The standard deviations, against a group, at which a normal statistic has this two-sided p."""
    return float(ndtri_exp(log10_p * math.log(10) - math.log(2)))


def chi_square_p(statistic: float, degrees_of_freedom: int) -> tuple[float, float]:
    """The upper tail of the chi-square distribution, and its log10."""
    p = float(chdtrc(degrees_of_freedom, statistic))
    if p > UNDERFLOW:
        return p, math.log10(p)
    # SciPy's logsf underflows too, so use the asymptotic series of the incomplete gamma function.
    shape, x = degrees_of_freedom / 2, statistic / 2
    series = 1 + float(np.cumprod((shape - np.arange(1, 500)) / x).sum())
    return from_log((shape - 1) * math.log(x) - x - math.lgamma(shape) + math.log(series))


def f_p(statistic: float, top_degrees: float, bottom_degrees: float) -> tuple[float, float]:
    """The upper tail of the F distribution, and its log10. For t squared on 1 degree, it is t's two-sided p."""
    p = float(fdtrc(top_degrees, bottom_degrees, statistic))
    if p > UNDERFLOW:
        return p, math.log10(p)
    # SciPy's logsf underflows too, so use the series of the incomplete beta function.
    a, b, odds, index = bottom_degrees / 2, top_degrees / 2, top_degrees * statistic / bottom_degrees, np.arange(30)
    series = 1 + float(np.cumprod((b - 1 - index) / (a + 1 + index) / odds).sum())
    leading = (b - 1) * math.log(odds) - (a + b - 1) * math.log1p(odds) - math.log(a) - float(betaln(a, b))
    return from_log(leading + math.log(series))


def simulated_p(as_extreme: int, draws: int, method: str) -> EstimatedP:
    """The data count as one more draw, which keeps the test valid and the p above 0."""
    p = (as_extreme + 1) / (draws + 1)
    return EstimatedP(
        p=p,
        log10_p=math.log10(p),
        method=method,
        draws=draws,
        standard_error=math.sqrt(p * (1 - p) / draws),
        is_upper_bound=as_extreme == 0,
    )


def critical_z(alpha: float) -> float:
    """The number of standard deviations that a two-sided test at this level requires."""
    if not 0 < alpha < 1:
        raise ValueError(f"{alpha=} is not strictly between 0 and 1; write 5% as 0.05")
    return -float(ndtri(alpha / 2))
