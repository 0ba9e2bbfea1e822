"""Where Fisher's two-sided test starts to find against a group, for many totals at once."""

import math

import numpy as np
from numpy.typing import NDArray

from fairstats.inference.numerics.distributions import Binomial, Floats, hypergeometric_moments
from fairstats.inference.numerics.tails import TIE
from fairstats.inference.results import critical_z

_Ints = NDArray[np.intp]

_WIDEST_SPREAD = 44
"""Totals are weighed together if they are within this many standard deviations, so that no chance underflows."""
_TABLES_AT_ONCE = 2**14
"""Arrays this small stay in the processor's cache, which is several times quicker."""


def slack(z: float) -> float:
    """The most by which a critical count differs from its normal approximation, `z` deviations under the mean."""
    return 1.5 + z * z / 4


def _reach(deviation: float, z: float) -> float:
    """Counts further than this from the mean have chances that are negligible compared with alpha."""
    return (z + 4.5) * deviation + 4 + z * z / 2


def work_per_total(n: int, m: int, low: int, high: int, alpha: float) -> int:
    """The tables that have any weight, for each total between `low` and `high`."""
    total = min(high, max(low, math.ceil((n + m) / 2)))
    mean, variance = hypergeometric_moments(n, m, float(total))
    reach = _reach(math.sqrt(variance), critical_z(alpha))
    return min(n, total, math.ceil(mean + reach)) - max(0, total - m, math.floor(mean - reach)) + 1


def critical_counts(n: int, m: int, totals: Floats, alpha: float) -> Floats:
    """For each total selected from groups of `n` and `m`, the fewest of the `n` that is not significantly few."""
    # On the arcsine scale, the standard deviation of a total does not depend on the total.
    low, high = (math.asin(math.sqrt(end / (n + m))) for end in (totals.min(), totals.max()))
    if 2 * math.sqrt(n + m) * (high - low) <= _WIDEST_SPREAD:
        return _of_like_totals(n, m, totals, alpha).astype(np.float64)
    counts, is_low = np.empty(len(totals)), totals < (n + m) * math.sin((low + high) / 2) ** 2
    for half in (is_low, ~is_low):
        counts[half] = critical_counts(n, m, totals[half], alpha)
    return counts


def _of_like_totals(n: int, m: int, totals: Floats, alpha: float) -> _Ints:
    """Only the counts in a narrow band on each side of the mean are in doubt, and have to be ranked by their chances.

    Those beyond the bands are rejected, and those between them are not.
    """
    z = critical_z(alpha)
    mean, variance = hypergeometric_moments(n, m, totals)
    deviation, margin = np.sqrt(variance), math.ceil(slack(z)) + 2
    band, tail = 2 * margin, math.ceil(_reach(widest := deviation.max(), z) - z * widest)
    lower = (mean - z * deviation).round().astype(np.intp) - margin
    upper = np.maximum(lower + band, (mean + z * deviation).round().astype(np.intp) - margin + 1)
    span = int((upper - lower).max()) + band + 2 * tail
    tables = _Tables(n, m, totals.astype(np.intp), lower - tail, span)
    beyond = tables.summed(lower - tail, tail) + tables.summed(upper + band, tail)
    left_to_reject = tables.summed(lower - tail, span) * (alpha * (1 - 1e-11)) - beyond
    in_lower = tables.weights(lower, band)
    rising = np.sort(np.hstack([in_lower, tables.weights(upper, band)]), axis=1)
    first_kept = (rising.cumsum(axis=1) >= left_to_reject[:, None]).argmax(axis=1)
    least_kept = rising[np.arange(len(totals)), first_kept] / (1 + TIE)
    counts: _Ints = lower + (in_lower >= least_kept[:, None]).argmax(axis=1)
    return counts


class _Tables:
    """For each total, the chances of `span` counts from its first, up to a factor of that total's own.

    Given their sum, two binomials at any one rate are hypergeometric. So each group's chances are worked out once.
    """

    def __init__(self, n: int, m: int, totals: _Ints, firsts: _Ints, span: int) -> None:
        rate = (totals.min() + totals.max() + 1) / (2 * (n + m + 1))
        # For each further yes in this group, the other has a further no.
        noes = m - totals + firsts
        self._ours, self._theirs = _binomial_runs(n, rate, firsts, span), _binomial_runs(m, 1 - rate, noes, span)
        self._our_start, self._their_starts = firsts.min(), noes.min() - m + totals

    def weights(self, firsts: _Ints, width: int) -> Floats:
        weights: Floats = (
            self._ours[firsts - self._our_start, :width] * self._theirs[firsts - self._their_starts, :width]
        )
        return weights

    def summed(self, firsts: _Ints, width: int) -> Floats:
        ours, theirs, rows = firsts - self._our_start, firsts - self._their_starts, 1 + _TABLES_AT_ONCE // width
        parts = (slice(start, start + rows) for start in range(0, len(firsts), rows))
        return np.concatenate(
            [
                np.einsum("ij,ij->i", self._ours[ours[part], :width], self._theirs[theirs[part], :width])
                for part in parts
            ]
        )


def windows(values: Floats, width: int) -> Floats:
    """NumPy's `sliding_window_view`, without the checks that would take a tenth of a small table's time."""
    return np.ndarray((len(values) - width + 1, width), values.dtype, values, strides=values.strides * 2)


def _binomial_runs(size: int, rate: float, firsts: _Ints, span: int) -> Floats:
    """Row i holds, up to a factor, the chances of `span` counts from the least of `firsts` plus i."""
    start, stop = int(firsts.min()), int(firsts.max()) + 2 * span
    low, high = max(0, start), min(size + 1, stop - span)
    logs = np.zeros(high - low)
    np.log(Binomial(size, rate).steps(np.arange(low, high - 1.0))).cumsum(out=logs[1:])
    chances = np.zeros(stop - start)
    chances[low - start : high - start] = np.exp(logs - logs.max())
    return windows(chances, span)
