"""The exact test of one count against its distribution: two-sided, one-sided and mid-p together."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fairstats.inference.numerics.distributions import Floats, LogConcave
from fairstats.inference.numerics.roots import first_true
from fairstats.inference.results import ExactTest, from_log

TIE = 1e-7
"""Probabilities this close, relatively, are equal. It is R's tolerance."""


class _LogChances(NamedTuple):
    observed: float
    outward: float
    """The observed outcome and those beyond it, away from the mode."""
    no_likelier: float
    is_below_mode: bool


def exact_test(distribution: LogConcave, observed: int, method: str) -> ExactTest:
    """Test a count of favourable decisions, so that the lower tail is the one against the group."""
    if (logs := distribution.log_pmfs()) is None:
        return _test(_searched(distribution, observed), method)
    return exact_tests(logs[None], np.array([observed - distribution.low]), method)[0]


def exact_tests(logs: Floats, observed: NDArray[np.intp], method: str) -> list[ExactTest]:
    """Each row holds a whole distribution, up to a constant and padded with -inf; `observed` holds places in them.

    Tails are scaled by the observed term, so that they cannot underflow.
    """
    rows, places = np.arange(len(logs)), np.arange(logs.shape[1])
    mode = logs.argmax(axis=1)
    at_mode, at_observed = logs[rows, mode], logs[rows, observed]
    # Subnormal results make exp many times slower, and add nothing.
    log_total = at_mode + np.log(np.exp(np.maximum(logs - at_mode[:, None], -100)).sum(axis=1))
    relative = logs - at_observed[:, None]
    terms = np.exp(np.minimum(np.maximum(relative, -100), 1))
    is_below = observed <= mode
    is_outward = (places == observed[:, None]) | ((places < observed[:, None]) == is_below[:, None])
    chance = at_observed - log_total
    outward, no_likelier = (chance + np.log((terms * kept).sum(axis=1)) for kept in (is_outward, relative <= TIE))
    found = zip(chance.tolist(), outward.tolist(), no_likelier.tolist(), is_below.tolist(), strict=True)
    return [_test(_LogChances(*each), method) for each in found]


def _test(chances: _LogChances, method: str) -> ExactTest:
    # The inward tail holds the mode, so it is large and the subtraction loses nothing.
    inward = math.log1p(math.exp(chances.observed) - math.exp(chances.outward))
    smaller = min(chances.outward, inward)
    p, log10_p = from_log(chances.no_likelier)
    p_against, log10_p_against = from_log(chances.outward if chances.is_below_mode else inward)
    p_mid, log10_p_mid = from_log(smaller + math.log(2 - math.exp(chances.observed - smaller)))
    return ExactTest(
        p=p,
        log10_p=log10_p,
        p_against=p_against,
        log10_p_against=log10_p_against,
        p_mid=p_mid,
        log10_p_mid=log10_p_mid,
        method=method,
    )


def _searched(distribution: LogConcave, x: int) -> _LogChances:
    """Find where each tail starts and add up only that."""
    mode = distribution.mode
    observed = distribution.log_pmf(x)
    outward = distribution.log_tail(x, -1 if x <= mode else 1)
    bound = observed + TIE
    if distribution.log_pmf(mode) <= bound:
        no_likelier = 0.0
    else:
        below, above = (_unlikely_tail(distribution, bound, direction, abs(x - mode)) for direction in (-1, 1))
        no_likelier = float(np.logaddexp(below, above))
    return _LogChances(observed, outward, no_likelier, x <= mode)


def _unlikely_tail(distribution: LogConcave, bound: float, direction: int, guess: int) -> float:
    """The log chance of all outcomes on one side of the mode whose log probability is at most `bound`."""
    mode = distribution.mode
    reach = distribution.high - mode if direction > 0 else mode - distribution.low

    def is_unlikely(distance: int) -> bool:
        return distance > reach or (distance > 0 and distribution.log_pmf(mode + direction * distance) <= bound)

    # Start from the guess, since a probability far from those already known can be costly.
    distance = first_true(is_unlikely, min(guess, reach))
    return distribution.log_tail(mode + direction * distance, direction) if distance <= reach else -math.inf
