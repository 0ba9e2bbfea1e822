"""Holm's adjustment over a whole report, sharpened for tests that can give only some p-values."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import TypeAlias

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from fairstats.inference.numerics.distributions import Binomial, Floats, Hypergeometric, listed_together
from fairstats.inference.numerics.tails import TIE
from fairstats.inference.results import PValue, from_log
from fairstats.metrics.counts import Counts
from fairstats.metrics.strata import CountsByStratum, is_informative

Null: TypeAlias = tuple[Hypergeometric | Binomial, ...] | None
"""With no disparity, a test's count is the sum of these independent counts. None treats the test as continuous."""

_MOST_OUTCOMES = 500  # Beyond this a test is nearly continuous, and treating it so is conservative.


@dataclass(frozen=True, slots=True, kw_only=True)
class ReportTest:
    """One of a report's two-sided tests. `log10_p` is needed only where `p` has underflowed."""

    p: float
    log10_p: float | None = None
    null: Null = None

    def __post_init__(self) -> None:
        if not 0 <= self.p <= 1:
            raise ValueError(f"a p-value cannot be {self.p}; leave out a test that has none")

    @property
    def log_p(self) -> float:
        return math.log(max(self.p, math.ulp(0))) if self.log10_p is None else self.log10_p * math.log(10)


Adjustment: TypeAlias = Callable[[Sequence[ReportTest]], list[PValue]]


def fisher_null(group: Counts, reference: Counts) -> Null:
    """For `fisher_test`. Neither the order of the sides nor `adverse` matters."""
    return _unless_large(Hypergeometric(group.n, reference.n, group.selected + reference.selected))


def stratified_null(group: CountsByStratum, reference: CountsByStratum) -> Null:
    """For `exact_stratified_test`."""
    margins = np.array([group.n, reference.n, group.selected + reference.selected]).T[is_informative(group, reference)]
    return _unless_large(*(Hypergeometric(*each) for each in margins.tolist()))


def binomial_null(n: int, share: float | Fraction) -> Null:
    """For the exact test in `availability_test`, of `n` people chosen against a benchmark share."""
    if not 0 < share < 1:
        raise ValueError(f"{share=} is not strictly between 0 and 1, so it has no test")
    return _unless_large(Binomial(n, float(share)))


def _unless_large(*counts: Hypergeometric | Binomial) -> Null:
    return counts if sum(count.high - count.low for count in counts) < _MOST_OUTCOMES else None


def p_report(tests: Sequence[ReportTest]) -> list[PValue]:
    """Each test's p after allowing for all of them, in the order given.

    A table that is too small ever to be significant costs the others nothing:

    >>> tiny = ReportTest(p=1, null=fisher_null(Counts(1, 2), Counts(1, 2)))
    >>> [adjusted.p for adjusted in p_report([ReportTest(p=0.02), ReportTest(p=0.03), tiny])]
    [0.04, 0.04, 1.0]
    """
    log_p = np.array([test.log_p for test in tests])
    order = np.argsort(log_p, kind="stable")
    sums = _log_sums(log_p[order], [tests[index].null for index in order])
    adjusted = np.empty(len(tests))
    adjusted[order] = np.maximum.accumulate(sums)
    return [
        PValue(p=max(p, test.p), log10_p=log10_p, method="discrete_holm")
        for test, (p, log10_p) in zip(tests, (from_log(min(log, 0.0)) for log in adjusted.tolist()), strict=True)
    ]


def bonferroni(tests: Sequence[ReportTest]) -> list[PValue]:
    """Never smaller than `p_report`. It rests only on the number of the other tests, and so tells nothing of them."""
    adjusted = (from_log(min(test.log_p + math.log(len(tests)), 0.0)) for test in tests)
    return [PValue(p=p, log10_p=log10_p, method="bonferroni") for p, log10_p in adjusted]


def _log_sums(log_p: Floats, nulls: Sequence[Null]) -> Floats:
    """For each rank j, the log of the sum over ranks l >= j of the chance that test l's p is at most p_j.

    An outcome of test l counts from the first rank whose p is as large as the outcome's, up to rank l. So the sums are
    running totals of the chances that enter, less those that have left. Each is held relative to its rank's p.
    """
    is_continuous = np.array([null is None for null in nulls], dtype=bool)
    entering, leaving = np.zeros((2, len(log_p)))
    for ranks, logs in _listed(nulls):
        rows, log_chance, log_outcome_p = _outcomes(logs)
        last = np.array(ranks)[rows]
        reached = log_outcome_p - TIE <= log_p[last]
        first = np.searchsorted(log_p, log_outcome_p[reached] - TIE)
        for totals, at in ((entering, first), (leaving, last[reached])):
            totals += np.bincount(at, np.exp(log_chance[reached] - log_p[at]), len(log_p))

    with np.errstate(divide="ignore"):
        entered, left = (np.logaddexp.accumulate(np.log(totals) + log_p) for totals in (entering, leaving))
    in_force = np.exp(entered - log_p) - np.exp(left - log_p) + leaving
    multiples = in_force + is_continuous[::-1].cumsum()[::-1]
    sums: Floats = log_p + np.log(np.clip(multiples, 1, np.arange(len(log_p), 0, -1)))
    return sums


def _listed(nulls: Sequence[Null]) -> Iterator[tuple[list[int], Floats]]:
    """The discrete tests in batches: their ranks, and their distributions as rows padded with -inf."""
    tables = {}
    for rank, null in enumerate(nulls):
        match null:
            case (Hypergeometric() as table,):
                tables[rank] = table
            case (*counts,):
                yield [rank], _log_pmf(tuple(counts))[None]
    ranks = list(tables)
    for batch, logs in listed_together(list(tables.values())):
        yield [ranks[at] for at in batch], logs


def _log_pmf(counts: tuple[Hypergeometric | Binomial, ...]) -> Floats:
    """Of the sum of the counts, up to a constant."""
    return reduce(_log_convolve, [count.all_log_pmfs() for count in counts] or [np.zeros(1)])


def _log_convolve(first: Floats, second: Floats) -> Floats:
    padding = np.full(len(second) - 1, -np.inf)
    windows = sliding_window_view(np.concatenate([padding, first, padding]), len(second))
    logs: Floats = np.logaddexp.reduce(windows + second[::-1], axis=1)
    return logs


def _outcomes(log_pmfs: Floats) -> tuple[NDArray[np.intp], Floats, Floats]:
    """For every outcome of these tests: its test, its log chance, and the log of the p that it would give."""
    logs = np.sort(np.where(np.isfinite(log_pmfs), log_pmfs, np.inf), axis=1)
    is_outcome = np.isfinite(logs)
    widths = is_outcome.sum(axis=1)
    cumulative = np.logaddexp.accumulate(logs, axis=1)
    # An outcome's p includes one that ties with it. There is at most one, on the other side of the mode.
    is_tied = logs[:, 1:] <= logs[:, :-1] + TIE
    cumulative[:, :-1] = np.where(is_tied, cumulative[:, 1:], cumulative[:, :-1])
    rows = np.repeat(np.arange(len(widths)), widths)
    log_total = cumulative[rows, widths[rows] - 1]
    return rows, logs[is_outcome] - log_total, cumulative[is_outcome] - log_total
