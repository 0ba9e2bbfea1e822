"""Binomial and hypergeometric probabilities, on the log scale and accurate at any size.

Differences of log-gamma values lose six digits at a billion people. SciPy's `logpmf` uses them; these use
Loader's saddle-point form, as R does.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln, xlog1py, xlogy

Floats: TypeAlias = NDArray[np.float64]
Numbers: TypeAlias = Floats | float
_Total = TypeVar("_Total", float, Floats)

MOST_LISTED = 20_000
"""With more outcomes than this, searching for the tails is quicker than listing every probability."""
_CELLS_AT_ONCE = 30_000  # More would not stay in the processor's cache.
_NEGLIGIBLE = -45.0  # The log of a term too small to change a sum that starts at 1.


def _stirling_remainder(x: Floats) -> Floats:
    """log(x!) - (x log x - x)."""
    large = np.maximum(x, 30.0)
    inverse = 1 / large**2
    series = (
        np.log(2 * np.pi * large) / 2 + (1 / 12 - (1 / 360 - (1 / 1260 - inverse / 1680) * inverse) * inverse) / large
    )
    return np.where(x < 30, gammaln(x + 1) - xlogy(x, x) + x, series)


def _cell_terms(observed: Floats, expected: Floats) -> Floats:
    excess = observed - expected
    terms: Floats = _stirling_remainder(observed) + xlog1py(observed, excess / expected) - excess
    return terms


def _stacked(*rows: Numbers) -> Floats:
    return np.array(np.broadcast_arrays(*rows), dtype=np.float64)


def binomial_log_pmf(x: Numbers, n: Numbers, rate: Numbers) -> Floats:
    """The log chance of `x` in `n` at a rate strictly between 0 and 1."""
    x, n, rate = _stacked(x, n, rate)
    cells = _cell_terms(np.array([x, n - x]), np.array([n * rate, n * (1 - rate)]))
    log_pmf: Floats = _stirling_remainder(np.asarray(n)) - cells.sum(axis=0)
    return log_pmf


def hypergeometric_log_pmf(x: Numbers, n: Numbers, m: Numbers, k: Numbers) -> Floats:
    """The log chance that `x` of `k` selections fall to the `n` people and the rest to the `m`. No margin may be 0."""
    x, n, m, k = _stacked(x, n, m, k)
    total = n + m
    rest = total - k
    margins = _stirling_remainder(np.array([n, m, k, rest, total]))
    cells = _cell_terms(np.array([x, n - x, k - x, m - k + x]), np.array([n * k, n * rest, m * k, m * rest]) / total)
    log_pmf: Floats = margins[:4].sum(axis=0) - margins[4] - cells.sum(axis=0)
    return log_pmf


def hypergeometric_steps(x: Floats, n: Numbers, m: Numbers, k: Numbers) -> Floats:
    """P(x + 1) / P(x)."""
    return (n - x) * (k - x) / ((x + 1) * (x + (m - k + 1)))


def hypergeometric_moments(n: _Total | float, m: _Total | float, k: _Total) -> tuple[_Total, _Total]:
    """The mean and the variance, for two people or more."""
    total = n + m
    mean = k * (n / total)
    return mean, mean * (m / total) * (total - k) / (total - 1)


class LogConcave(ABC):
    """A distribution on the integers from `low` to `high` that falls away on both sides of `mode`."""

    low: int
    high: int
    mode: int

    @abstractmethod
    def log_pmf(self, x: int) -> float: ...

    @abstractmethod
    def log_tail(self, x: int, direction: int) -> float:
        """The log chance of `x` or beyond, going down (-1) or up (1), away from the mode."""

    def log_pmfs(self) -> Floats | None:
        """Every log probability up to a constant, where that is quicker than searching for the tails."""
        return None


class _Recurrent(LogConcave):
    """A distribution in which each probability follows from its neighbour."""

    @abstractmethod
    def steps(self, x: Floats) -> Floats:
        """P(x + 1) / P(x)."""

    def log_pmfs(self) -> Floats | None:
        return self.all_log_pmfs() if self.high - self.low <= MOST_LISTED else None

    def all_log_pmfs(self) -> Floats:
        """From `low` to `high`, up to a constant."""
        logs = np.zeros(self.high - self.low + 1)
        np.log(self.steps(np.arange(self.low, self.high, dtype=np.float64))).cumsum(out=logs[1:])
        return logs

    def log_tail(self, x: int, direction: int) -> float:
        end = self.high if direction > 0 else self.low
        total, last, position, block = 1.0, 0.0, x, 1024
        while position != end and last > _NEGLIGIBLE:
            count = min(block, abs(end - position))
            lower_ends = position + direction * np.arange(count, dtype=np.float64) - (direction < 0)
            logs = last + direction * np.log(self.steps(lower_ends)).cumsum()
            total += float(np.exp(logs).sum())
            last, position, block = float(logs[-1]), position + direction * count, min(2 * block, 2**20)
        return self.log_pmf(x) + math.log(total)


@dataclass
class Hypergeometric(_Recurrent):
    """How many of `k` selections fall to `n` people, when `m` others have the same chance."""

    n: int
    m: int
    k: int

    def __post_init__(self) -> None:
        self.low, self.high = max(0, self.k - self.m), min(self.n, self.k)
        self.mode = (self.n + 1) * (self.k + 1) // (self.n + self.m + 2)

    def log_pmf(self, x: int) -> float:
        return float(hypergeometric_log_pmf(x, self.n, self.m, self.k))

    def steps(self, x: Floats) -> Floats:
        return hypergeometric_steps(x, self.n, self.m, self.k)


@dataclass
class Binomial(_Recurrent):
    """How many of `n` draws succeed, at a rate strictly between 0 and 1."""

    n: int
    rate: float

    def __post_init__(self) -> None:
        self.low, self.high = 0, self.n
        self.mode = min(self.n, math.floor((self.n + 1) * self.rate))

    def log_pmf(self, x: int) -> float:
        return float(binomial_log_pmf(x, self.n, self.rate))

    def steps(self, x: Floats) -> Floats:
        return (self.n - x) / (x + 1) * (self.rate / (1 - self.rate))


def listed_together(distributions: Sequence[Hypergeometric]) -> Iterator[tuple[list[int], Floats]]:
    """`all_log_pmfs` of many at once: batches of their places, and their rows padded with -inf."""
    margins = np.array([(each.n, each.m, each.k, each.low, each.high) for each in distributions], float).reshape(-1, 5)
    widths = margins[:, 4] - margins[:, 3] + 1
    # Widest first, so that each batch holds distributions of like width.
    left = np.argsort(-widths, kind="stable")
    while len(left):
        width = int(widths[left[0]])
        batch, left = np.split(left, [max(1, _CELLS_AT_ONCE // width)])
        n, m, k, low, high = margins[batch].T[:, :, None]
        logs = np.zeros((len(batch), width))
        # The step from the highest outcome is 0, whose logarithm pads the row.
        with np.errstate(divide="ignore"):
            steps = np.log(hypergeometric_steps(np.minimum(low + np.arange(width - 1), high), n, m, k))
        steps.cumsum(axis=1, out=logs[:, 1:])
        yield batch.tolist(), logs
