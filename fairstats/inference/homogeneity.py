"""Whether the gap between two groups is the same in every stratum, as an odds ratio."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from fairstats.errors import UndefinedError
from fairstats.inference.numerics.convolution import Margins, TiltedStrata, fitted_cells
from fairstats.inference.numerics.distributions import Floats, binomial_log_pmf, hypergeometric_log_pmf
from fairstats.inference.numerics.tails import TIE
from fairstats.inference.results import Effort, EstimatedP, PValue, chi_square_p, simulated_p
from fairstats.inference.strata import informative_tables
from fairstats.metrics.strata import CountsByStratum

# The most draws, the fewest, and the draws times strata that decide between them.
_DRAWS: dict[Effort, tuple[int, int, int]] = {"low": (1_999, 199, 100_000), "full": (9_999, 999, 1_000_000)}
_MOST_STRATA = 20_000
_MOST_VARIANCE = 50_000


@dataclass(frozen=True, slots=True, kw_only=True)
class BreslowDayTest(PValue):
    is_reliable: bool
    """Whether the strata are large enough for the chi-square distribution to hold."""


def breslow_day_test(group: CountsByStratum, reference: CountsByStratum) -> BreslowDayTest:
    """The Breslow-Day test with Tarone's correction, on the informative strata.

    statsmodels' version is NaN at a common odds ratio of 1, loses its digits near 1, and hides the fitted counts.

    It raises false alarms on small strata. So it is reliable only where every fitted count is 1 or more, four in five
    are 5 or more, and its bias is at most a tenth of its standard deviation.
    """
    a, n, b, m = informative_tables(group, reference)
    if len(a) < 2:
        raise UndefinedError("one_informative_stratum")
    size = n + m
    top, bottom = (a * (m - b) / size).sum(), (b * (n - a) / size).sum()
    if top == 0 or bottom == 0:
        raise UndefinedError("strata_lean_alike")
    cells = fitted_cells(n, m, a + b, top / bottom)
    excess, variance = a - cells[0], 1 / (1 / cells).sum(axis=0)
    statistic = max(0.0, float((excess**2 / variance).sum() - excess.sum() ** 2 / variance.sum()))
    degrees = len(a) - 1
    p, log10_p = chi_square_p(statistic, degrees)
    # Each stratum inflates the statistic by about 1/(size - 1). Over many strata that adds up, whatever their cells.
    is_unbiased = (1 / (size - 1)).sum() <= 0.1 * math.sqrt(2 * degrees)
    is_reliable = bool(cells.min() >= 1 and np.mean(cells >= 5) >= 0.8 and is_unbiased)
    return BreslowDayTest(p=p, log10_p=log10_p, method="breslow_day_tarone", is_reliable=is_reliable)


def homogeneity_test(
    group: CountsByStratum, reference: CountsByStratum, *, seed: int = 0, effort: Effort = "full"
) -> EstimatedP:
    """Tarone's test where it is reliable; else Zelen's exact test, by simulation; else withheld."""
    tarone = breslow_day_test(group, reference)
    if tarone.is_reliable:
        return EstimatedP(p=tarone.p, log10_p=tarone.log10_p, method=tarone.method)

    return _simulated(informative_tables(group, reference).tobytes(), seed, effort)


@lru_cache(maxsize=64)
def _simulated(tables: bytes, seed: int, effort: Effort) -> EstimatedP:
    """An audit tests the same tables several times: for its questions, its conclusions and its side figures."""
    a, n, b, m = np.frombuffer(tables).reshape(4, -1)
    total = int(a.sum())
    strata = TiltedStrata.centred_on(Margins.of(n, m, a + b), total)
    leaves = _leaves(strata)
    if len(leaves) > _MOST_STRATA or strata.variance > _MOST_VARIANCE:
        raise UndefinedError("strata_too_large_to_simulate")
    most, fewest, budget = _DRAWS[effort]
    draws = max(fewest, min(most, budget // len(leaves)))
    generator = np.random.default_rng([seed, total, int(n.sum()), int(b.sum()), int(m.sum())])
    simulated = _tree(leaves).draw_log_pmf(np.full(draws, total), generator)
    observed = float(hypergeometric_log_pmf(a, n, m, a + b).sum())
    as_extreme = np.count_nonzero(simulated <= observed + TIE + 1e-12 * abs(observed))
    return simulated_p(int(as_extreme), draws, "zelen_monte_carlo")


@dataclass(frozen=True)
class _Leaf:
    """One stratum, or several alike, and the tilted chances of its count from `start` up."""

    start: int
    chances: Floats
    log_pmf: Floats

    def draw_log_pmf(self, totals: NDArray[np.int64], generator: np.random.Generator) -> Floats:
        return self.log_pmf[totals - self.start]


@dataclass(frozen=True)
class _Branch:
    """Two sets of strata, and the tilted chances of their total from `start` up."""

    start: int
    chances: Floats
    first: "_Leaf | _Branch"
    second: "_Leaf | _Branch"

    def draw_log_pmf(self, totals: NDArray[np.int64], generator: np.random.Generator) -> Floats:
        """Draw the strata's tables given each total, and return the log probability of each set of tables."""
        least = int(totals.min())
        rests = np.arange(least, totals.max() + 1)[:, None] - np.arange(len(self.first.chances))
        rests -= self.first.start + self.second.start - 1
        padded = np.concatenate([[0.0], self.second.chances, [0.0]])
        cumulative = (self.first.chances * padded.take(rests, mode="clip")).cumsum(axis=1)
        # Row r is scaled to run from r to r + 1, so that one search serves every total.
        stacked = cumulative / cumulative[:, -1:] + np.arange(len(cumulative))[:, None]
        rows = totals - least
        found = np.searchsorted(stacked.ravel(), rows + generator.uniform(1e-11, 1 - 1e-11, len(rows)))
        firsts = self.first.start + found - rows * stacked.shape[1]
        return self.first.draw_log_pmf(firsts, generator) + self.second.draw_log_pmf(totals - firsts, generator)


def _leaves(strata: TiltedStrata) -> list[_Leaf]:
    leaves: list[_Leaf] = []
    for block in strata.blocks:
        for copies, start, log_pmf, tilted in zip(block.copies, block.start, block.log_pmf, block.tilted, strict=True):
            width = np.count_nonzero(np.isfinite(log_pmf))
            if width > 2 or copies == 1:
                leaves += [_Leaf(int(start), tilted[:width], log_pmf[:width])] * int(copies)
                continue
            # Like strata with two possible tables, such as one-hire pools, matter only by how many take the higher.
            higher = np.arange(copies + 1)
            chances = np.exp(binomial_log_pmf(higher, copies, tilted[1]))
            kept = _without_far_tails(chances)
            logs = (copies - higher) * log_pmf[0] + higher * log_pmf[1]
            leaves.append(_Leaf(int(copies * start) + kept.start, chances[kept], logs[kept]))
    return leaves


def _tree(leaves: list[_Leaf]) -> _Leaf | _Branch:
    if len(leaves) == 1:
        return leaves[0]
    first, second = _tree(leaves[: len(leaves) // 2]), _tree(leaves[len(leaves) // 2 :])
    chances = np.convolve(first.chances, second.chances)
    kept = _without_far_tails(chances)
    return _Branch(first.start + second.start + kept.start, chances[kept], first, second)


def _without_far_tails(chances: Floats) -> slice:
    """Leave out tails that no draw would reach."""
    kept = np.flatnonzero(chances > 1e-13)
    return slice(int(kept[0]), int(kept[-1]) + 1)
