"""Two groups compared where a person can have several rows, so that rows are not independent."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtri, stdtrit

from fairstats.errors import UndefinedError
from fairstats.inference.chi_square import AMPLE_EXPECTED_COUNT, chi_square_test
from fairstats.inference.fisher import fisher_test
from fairstats.inference.intervals import koopman_limits, ratio_score_variance
from fairstats.inference.numerics.distributions import Floats, hypergeometric_moments
from fairstats.inference.results import UNDERFLOW, Interval, PValue, chi_square_p, critical_z, f_p, normal_p, z_against
from fairstats.inference.scores import rank_sum_test
from fairstats.inference.strata import sorted_tables, stratified_score_limits
from fairstats.metrics.counts import Counts
from fairstats.metrics.ratios import ratio_sides, require_people
from fairstats.metrics.scores import ScoreCounts, all_cutoffs
from fairstats.metrics.strata import CountsByStratum, shared_strata

People: TypeAlias = Mapping[tuple[int, int], int]
"""How many of a group's people have each (rows, yeses)."""

_BAD_PEOPLE = "each person needs a row, and no more yeses than rows; check the counts"


class PeopleByStratum:
    """One group's people as distinct patterns, each a person's rows and yeses in every stratum where they have any.

    `pattern`, `stratum`, `rows` and `yeses` have one entry for each stratum of each pattern.
    `people[p]` people have pattern p. Groups that are compared number their strata alike, from 0.
    Someone whose rows give different groups is in each, with the rows that they have there.
    """

    def __init__(
        self, *, pattern: ArrayLike, stratum: ArrayLike, rows: ArrayLike, yeses: ArrayLike, people: ArrayLike
    ) -> None:
        self.pattern, self.stratum, self.rows, self.yeses = np.array([pattern, stratum, rows, yeses], dtype=np.int64)
        self.people = np.array(people, dtype=np.int64)
        if np.any((self.rows < 1) | (self.yeses < 0) | (self.yeses > self.rows)) or np.any(self.people < 0):
            raise ValueError(_BAD_PEOPLE)
        if len(np.unique(self.pattern * (self.stratum.max(initial=0) + 1) + self.stratum)) < len(self.pattern):
            raise ValueError("a pattern lists a stratum twice; add up its rows there")

    def counts(self, strata: int) -> CountsByStratum:
        """The yeses and the rows in each of so many strata."""
        people = self.people[self.pattern]
        return CountsByStratum(*(np.bincount(self.stratum, each * people, strata) for each in (self.yeses, self.rows)))

    @cached_property
    def pooled(self) -> People:
        """The same people, with strata ignored."""
        rows, yeses = (np.bincount(self.pattern, each).astype(np.int64).tolist() for each in (self.rows, self.yeses))
        people: Counter[tuple[int, int]] = Counter()
        for own_rows, own_yeses, count in zip(rows, yeses, self.people.tolist(), strict=True):
            people[own_rows, own_yeses] += count
        return people

    @cached_property
    def in_stratum(self) -> Mapping[int, People]:
        found: defaultdict[int, Counter[tuple[int, int]]] = defaultdict(Counter)
        entries = np.array([self.stratum, self.rows, self.yeses, self.people[self.pattern]]).T.tolist()
        for stratum, rows, yeses, people in entries:
            found[stratum][rows, yeses] += people
        return found

    def meeting(self, other: Self) -> int:
        """How many of them are in a stratum with anyone of the other group."""
        return int(self.people[np.unique(self.pattern[np.isin(self.stratum, other.stratum)])].sum())


@dataclass(frozen=True, slots=True, kw_only=True)
class ClusteredTest(PValue):
    z: float
    """Standard deviations after the design effect, negative against the group."""
    interval: Interval
    """For the impact ratio."""
    design_effect: float
    """Of the gap between the two groups."""


@dataclass(frozen=True, slots=True, kw_only=True)
class TriesTest(PValue):
    mean: float
    """Rows for each person."""
    reference_mean: float


def design_effect(people: People) -> float:
    """How many of a group's rows are worth one independent row.

    This is Rao and Scott's, with an unpublished small-sample correction that draws it towards `cluster`.
    """
    total = _row_counts(people)
    rate = float(total.rate)
    cluster = largest_design_effect(people)
    squares = math.fsum(
        count * (yeses - rows * rate) ** 2 / (1 - rows / total.n)
        for (rows, yeses), count in people.items()
        if rows < total.n
    )
    return max(1.0, (squares + cluster**2 / 2) / (total.n * rate * (1 - rate) + cluster / 2))


def largest_design_effect(people: People) -> float:
    """The design effect if all of a person's rows were copies of one."""
    return sum(count * rows**2 for (rows, _), count in people.items()) / _row_counts(people).n


def combined_effect(*sides: tuple[float, int]) -> float:
    """The design effect of a difference between groups, from each one's own and its rows."""
    return math.fsum(effect / rows for effect, rows in sides) / math.fsum(1 / rows for _, rows in sides)


def deflated_p(log10_p: float, effect: float, degrees: int = 1) -> tuple[float, float]:
    """A p on rows, and its log10, once the variance behind it is multiplied by a design effect.

    The test is taken as a chi-square on so many degrees of freedom, which for 1 is a two-sided normal one.
    """
    if degrees > 1:
        return chi_square_p(float(chdtri(degrees, max(10**log10_p, UNDERFLOW))) / effect, degrees)
    return normal_p(z_against(log10_p) / math.sqrt(effect))


def clustered_test(group: People, reference: People, *, alpha: float = 0.05, adverse: bool = False) -> ClusteredTest:
    """Koopman's interval and score test, on each group's counts divided by its design effect."""
    ours, theirs = _row_counts(group), _row_counts(reference)
    require_people(ours, theirs)
    effect, reference_effect = design_effect(group), design_effect(reference)
    (a, n), (b, m) = ratio_sides(
        (ours.selected / effect, ours.n / effect),
        (theirs.selected / reference_effect, theirs.n / reference_effect),
        adverse=adverse,
    )
    z = 0.0 if ours.rate == theirs.rate else (a / n - b / m) / math.sqrt(ratio_score_variance(1.0, a, n, b, m))
    p, log10_p = normal_p(z)
    low, high = koopman_limits(a, n, b, m, z=critical_z(alpha))
    interval = Interval(low=low, high=high, method="koopman_design_effect")
    of_gap = combined_effect((effect, ours.n), (reference_effect, theirs.n))
    return ClusteredTest(p=p, log10_p=log10_p, method="design_effect", z=z, interval=interval, design_effect=of_gap)


def clustered_stratified_test(
    group: PeopleByStratum, reference: PeopleByStratum, *, alpha: float = 0.05, adverse: bool = False
) -> ClusteredTest:
    """The Cochran-Mantel-Haenszel test and the stratified score interval, widened by one design effect."""
    strata = 1 + int(max(side.stratum.max(initial=0) for side in (group, reference)))
    ours, theirs = group.counts(strata), reference.counts(strata)
    a, n, b, m = sorted_tables(*ratio_sides(*shared_strata(ours, theirs), adverse=adverse))
    variance = float(hypergeometric_moments(n, m, a + b)[1].sum())

    sizes = np.maximum(ours.n + theirs.n, 1)
    rates = (ours.selected + theirs.selected) / sizes
    sums = _sums_over_people(group, theirs.n / sizes, rates, sizes)
    squares, weight, squared_weight = sums + _sums_over_people(reference, ours.n / sizes, rates, sizes)
    effect = max(1.0, float(squares) / variance) if variance else 1.0
    degrees = max(1.0, float(weight**2 / squared_weight) - 1)

    z = math.fsum((a * m - b * n) / (n + m)) / math.sqrt(variance * effect) if variance else 0.0
    p, log10_p = f_p(z * z, 1, degrees)
    low, high = stratified_score_limits(a, n, b, m, z=-float(stdtrit(degrees, alpha / 2)) * math.sqrt(effect))
    interval = Interval(low=low, high=high, method="stratified_score_design_effect")
    return ClusteredTest(
        p=p, log10_p=log10_p, method="stratified_design_effect", z=z, interval=interval, design_effect=effect
    )


def _sums_over_people(side: PeopleByStratum, row_weights: Floats, rates: Floats, sizes: ArrayLike) -> Floats:
    """The sums of u², w and w², where u is a person's part in the statistic and w their squared weight in it."""
    weights, own_share = row_weights[side.stratum], side.rows / np.take(sizes, side.stratum)
    # Someone who has all of a stratum's rows has no weight there.
    residuals = (side.yeses - side.rows * rates[side.stratum]) / np.sqrt(np.where(own_share < 1, 1 - own_share, 1))
    u = np.bincount(side.pattern, weights * residuals, len(side.people))
    w = np.bincount(side.pattern, weights * side.rows, len(side.people)) ** 2
    sums: Floats = np.array([u**2, w, w**2]) @ side.people
    return sums


def tries_test(group: People, reference: People) -> TriesTest:
    """Whether two groups' people have different numbers of rows: the rank-sum test, or Fisher's where few differ."""
    require_people(_row_counts(group), _row_counts(reference))
    ours, theirs = (ScoreCounts([rows for rows, _ in side], list(side.values())) for side in (group, reference))
    cutoffs = all_cutoffs(ours, theirs)[1:]
    if not len(cutoffs):
        raise UndefinedError("same_number_of_rows")
    # The cutoff ignores who is in which group, so Fisher's test stays exact.
    at_least = ours.selected_at(cutoffs) + theirs.selected_at(cutoffs)
    cutoff = cutoffs[np.abs(2 * at_least - ours.n - theirs.n).argmin()]
    table = [Counts(int(side.selected_at(cutoff)), side.n) for side in (ours, theirs)]
    is_sparse = chi_square_test(*table).smallest_expected < AMPLE_EXPECTED_COUNT
    test = fisher_test(*table) if is_sparse else rank_sum_test(ours, theirs)
    return TriesTest(p=test.p, log10_p=test.log10_p, method=test.method, mean=ours.mean, reference_mean=theirs.mean)


def _row_counts(people: People) -> Counts:
    if any(rows < 1 or not 0 <= yeses <= rows or count < 0 for (rows, yeses), count in people.items()):
        raise ValueError(_BAD_PEOPLE)
    selected = sum(yeses * count for (_, yeses), count in people.items())
    return Counts(selected, sum(rows * count for (rows, _), count in people.items()))
