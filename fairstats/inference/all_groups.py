"""Tests of whether any of several groups' rates differ."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln

from fairstats.errors import UndefinedError
from fairstats.inference.fisher import fisher_test
from fairstats.inference.numerics.distributions import Floats, binomial_log_pmf
from fairstats.inference.numerics.tails import TIE
from fairstats.inference.results import Effort, EstimatedP, PValue, chi_square_p, from_log, simulated_p
from fairstats.metrics.counts import Counts

_MOST_PARTIAL_TABLES: dict[Effort, int] = {"low": 30_000, "full": 1_000_000}
_DRAWS: dict[Effort, int] = {"low": 1_999, "full": 19_999}
_MOST_ENUMERATED = 200_000  # People.
_MOST_SIMULATED = 10**9 - 1  # People; NumPy's limit.


@dataclass(frozen=True, slots=True, kw_only=True)
class AllGroupsChiSquare(PValue):
    smallest_expected: float


def _testable(groups: Iterable[Counts]) -> tuple[list[Counts], Counts]:
    """The groups that have people, largest first so that their order never matters, and their total."""
    present = sorted((group for group in groups if group.n), key=lambda group: (-group.n, group.selected))
    if len(present) < 2:
        raise UndefinedError("fewer_than_two_groups")
    everyone = sum(present, Counts(0, 0))
    if everyone.selected == 0 or everyone.not_selected == 0:
        raise UndefinedError("one_decision")
    return present, everyone


def all_groups_chi_square(groups: Iterable[Counts]) -> AllGroupsChiSquare:
    """Pearson's uncorrected test across all groups that have people.

    SciPy's `chi2_contingency` agrees, but spends ten times as long on checking its arguments.
    """
    from scipy.stats.contingency import expected_freq  # It is slow to import, and an audit of an amount never needs it.

    table = np.array([(group.selected, group.not_selected) for group in _testable(groups)[0]], dtype=np.float64)
    expected = expected_freq(table)
    p, log10_p = chi_square_p(float(((table - expected) ** 2 / expected).sum()), len(table) - 1)
    return AllGroupsChiSquare(p=p, log10_p=log10_p, method="pearson", smallest_expected=float(expected.min()))


def freeman_halton_test(groups: Iterable[Counts], *, seed: int = 0, effort: Effort = "full") -> EstimatedP:
    """Fisher's test for any number of groups: enumerated where `effort` allows, else simulated.

    >>> round(freeman_halton_test([Counts(4, 5), Counts(1, 5), Counts(0, 5)]).p * 1001, 9)
    51.0
    """
    present, everyone = _testable(groups)
    if len(present) == 2:
        fisher = fisher_test(*present)
        return EstimatedP(p=fisher.p, log10_p=fisher.log10_p, method="freeman_halton")
    log_p = _enumerated_log_p(present, everyone, _MOST_PARTIAL_TABLES[effort])
    if log_p is None:
        return _simulated(present, everyone, seed, _DRAWS[effort])
    p, log10_p = from_log(log_p)
    return EstimatedP(p=p, log10_p=log10_p, method="freeman_halton")


def _simulated(groups: Sequence[Counts], everyone: Counts, seed: int, draws: int) -> EstimatedP:
    if everyone.n > _MOST_SIMULATED:
        raise UndefinedError("too_many_for_exact_test")
    selected, sizes = np.array([(group.selected, group.n) for group in groups]).T
    generator = np.random.default_rng([seed, *selected.tolist(), *sizes.tolist()])
    tables = np.vstack([selected, generator.multivariate_hypergeometric(sizes, everyone.selected, size=draws)])
    log_factorials = (gammaln(tables + 1) + gammaln(sizes - tables + 1)).sum(axis=1)
    as_extreme = np.count_nonzero(log_factorials[1:] >= log_factorials[0] - TIE)
    return simulated_p(int(as_extreme), draws, "freeman_halton_monte_carlo")


class _Column(NamedTuple):
    """The log chances of one group's count, from `start` up, at the overall rate."""

    start: int
    logs: Floats


class _Half(NamedTuple):
    """All ways of filling some of the columns, by their sum above the columns' starts.

    A way is settled once no completion could be likelier than the observed table; only its chance is then kept.
    """

    open_sums: NDArray[np.intp]
    open_logs: Floats
    settled: Floats

    def open_by_sum(self) -> Floats:
        return np.bincount(self.open_sums, np.exp(self.open_logs), len(self.settled)).astype(np.float64)


def _enumerated_log_p(groups: Sequence[Counts], everyone: Counts, limit: int) -> float | None:
    """Enumerate each half of the groups, and pair the halves; None if that would take too much work.

    Given their sum, independent binomials are the hypergeometric table, and their chances multiply.
    """
    if everyone.n > _MOST_ENUMERATED:
        return None
    rate = float(everyone.rate)
    logs = [binomial_log_pmf(np.arange(group.n + 1.0), group.n, rate) for group in groups]
    bound = sum(float(column[group.selected]) for column, group in zip(logs, groups, strict=True)) + TIE
    if bound < -650:  # The chances would underflow.
        return None
    columns = []
    for column in logs:
        kept = np.flatnonzero(column > bound - 35)
        columns.append(_Column(int(kept[0]), column[kept[0] : kept[-1] + 1]))
    total = everyone.selected - sum(column.start for column in columns)

    first, second = _balanced_halves(columns)
    left = _fill(first, second, total, bound, limit)
    right = _fill(second, first, total, bound, limit) if left else None
    if left is None or right is None:
        return None
    chance = _chance_of_total(left.settled, right.settled + right.open_by_sum(), total)
    chance += _chance_of_total(left.open_by_sum(), right.settled, total) + _open_pairs(left, right, total, bound)
    return math.log(chance) - float(binomial_log_pmf(everyone.selected, everyone.n, rate))


def _balanced_halves(columns: Sequence[_Column]) -> tuple[list[_Column], list[_Column]]:
    halves: tuple[list[_Column], list[_Column]] = ([], [])
    for column in columns:
        min(halves, key=lambda half: math.prod(len(member.logs) for member in half)).append(column)
    return halves


def _fill(columns: list[_Column], others: list[_Column], total: int, bound: float, limit: int) -> _Half | None:
    sums, logs, settled = np.zeros(1, dtype=np.intp), np.zeros(1), np.zeros(1)
    for done, column in enumerate(columns, start=1):
        if len(sums) * len(column.logs) > limit:
            return None
        sums = (sums[:, None] + np.arange(len(column.logs))).ravel()
        logs = (logs[:, None] + column.logs).ravel()
        is_open = logs + _likeliest(columns[done:] + others).take(total - sums + 1, mode="clip") > bound
        settled = np.convolve(settled, np.exp(column.logs))
        settled += np.bincount(sums[~is_open], np.exp(logs[~is_open]), len(settled))
        sums, logs = sums[is_open], logs[is_open]
    return _Half(sums, logs, settled)


def _likeliest(columns: Sequence[_Column]) -> Floats:
    """These columns' best log chance for each sum from -1 up. The logs are concave: take the largest steps first."""
    gains = np.sort(np.concatenate([np.diff(column.logs) for column in columns]))[::-1]
    best = np.concatenate([[sum(column.logs[0] for column in columns)], gains]).cumsum()
    return np.concatenate([[-np.inf], best, [-np.inf]])


def _chance_of_total(left: Floats, right: Floats, total: int) -> float:
    sums = np.arange(max(0, total - len(right) + 1), min(len(left), total + 1))
    return float((left[sums] * right[total - sums]).sum())


def _open_pairs(left: _Half, right: _Half, total: int, bound: float) -> float:
    """The chance of the pairs of open ways that reach the total and are no likelier than the observed table."""
    partners = _logs_by_sum(right)
    chance = 0.0
    for left_sum, logs in _logs_by_sum(left).items():
        if (others := partners.get(total - left_sum)) is not None:
            cumulative = np.concatenate([[0.0], np.exp(others).cumsum()])
            chance += float((np.exp(logs) * cumulative[np.searchsorted(others, bound - logs, side="right")]).sum())
    return chance


def _logs_by_sum(half: _Half) -> dict[int, Floats]:
    order = np.argsort(half.open_sums, kind="stable")
    sums, starts = np.unique(half.open_sums[order], return_index=True)
    pieces = np.split(half.open_logs[order], starts)[1:]
    return {key: np.sort(piece) for key, piece in zip(sums.tolist(), pieces, strict=True)}
