"""Rank tests for splits too small to model. They show that a group ranks lower or higher, not by how much."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fairstats.errors import UndefinedError
from fairstats.inference.results import PValue, from_log, normal_p
from fairstats.inference.scores import rank_sum_test
from fairstats.metrics.scores import ScoreCounts

MOST_EXACT_PAIRS = 2_500
"""Of one person from each side: 50 against 50, or 5 against 500."""
MOST_EXACT_OUTCOMES = 200_000


@dataclass(frozen=True, slots=True, kw_only=True)
class RankTest(PValue):
    direction: int
    """-1 where the group ranks lower than the reference, 1 where higher, else 0."""
    share_higher: float
    """Of pairs of one person from each side, the share in which the group's has more, a tie counting half."""
    z: float
    """The statistic in standard deviations, with no continuity correction."""
    splits: int
    """Those that hold both sides. Only their people are tested."""
    group_tested: int
    reference_tested: int


class _Split:
    """Ranks are doubled and measured from their mean, which makes a tie's shared rank a whole number."""

    def __init__(self, group: ScoreCounts, reference: ScoreCounts) -> None:
        both = ScoreCounts(np.append(group.values, reference.values), np.append(group.weights, reference.weights))
        self.group, self.reference, self.tied = group, reference, both.weights
        self.people, self.pairs = both.n, group.n * reference.n
        self.ranks = 2 * both.weights.cumsum() - both.weights - both.n
        self.total = int(self.ranks[np.searchsorted(both.values, group.values)] @ group.weights)
        self.variance = self.pairs * float(self.ranks.astype(float) ** 2 @ self.tied) / (both.n * (both.n - 1))
        self.weight = 1 / (both.n + 1)

    def distribution(self) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """The totals that the group could have, and their chances, by counting the ways to pick the smaller side."""
        picked, lowest = min(self.group.n, self.reference.n), int(self.ranks[0])
        steps = np.repeat(self.ranks - lowest, self.tied)
        ways = np.zeros((picked + 1, int(steps[-picked:].sum()) + 1))
        ways[0, 0] = 1
        for step in steps:
            ways[1:, step:] += ways[:-1, : ways.shape[1] - step].copy()
        possible = np.flatnonzero(ways[-1])
        sign = 1 if picked == self.group.n else -1
        return sign * (possible + picked * lowest), ways[-1, possible] / ways[-1].sum()


def van_elteren_test(splits: Iterable[tuple[ScoreCounts, ScoreCounts]]) -> RankTest:
    """The rank-sum test across splits, each given as (group, reference) and weighted by 1 / (its people + 1).

    An exact p is the chance of a statistic at least as far from its mean. With one split this is the
    Wilcoxon-Mann-Whitney test: exact given the ties, and by the normal approximation beyond `MOST_EXACT_PAIRS`.

    >>> test = van_elteren_test([(ScoreCounts([1, 2], [2, 1]), ScoreCounts([3], [3]))])
    >>> test.p, test.direction
    (0.1, -1)
    """
    tested = [_Split(group, reference) for group, reference in splits if group.n and reference.n]
    if not tested:
        raise UndefinedError("nobody_to_rank")
    varied = [split for split in tested if split.variance]
    if not varied:
        raise UndefinedError("all_amounts_equal")
    parts = [split.weight * split.total for split in varied]
    # Totals that are equal as fractions may differ in their last digits.
    noise = 1e-12 * math.fsum(split.weight * split.pairs for split in varied)
    total = math.fsum(parts) if abs(math.fsum(parts)) > noise else 0.0
    z = total / math.sqrt(math.fsum(split.weight**2 * split.variance for split in varied))

    name = "rank_sum" if len(varied) == 1 else "van_elteren"
    if (exact := _exact_p(varied, abs(total) - noise)) is not None:
        (p, log10_p), method = from_log(math.log(exact)), f"{name}_exact"
    elif len(varied) == 1:
        normal = rank_sum_test(varied[0].group, varied[0].reference)
        p, log10_p, method = normal.p, normal.log10_p, normal.method
    else:
        (p, log10_p), method = normal_p(z), "van_elteren_normal"
    return RankTest(
        p=p,
        log10_p=log10_p,
        method=method,
        direction=int(np.sign(total)),
        share_higher=0.5 + total / (2 * math.fsum(split.weight * split.pairs for split in tested)),
        z=z,
        splits=len(tested),
        group_tested=sum(split.group.n for split in tested),
        reference_tested=sum(split.reference.n for split in tested),
    )


def _exact_p(splits: list[_Split], distance: float) -> float | None:
    """None where there are too many outcomes to list."""
    if any(split.pairs > MOST_EXACT_PAIRS for split in splits):
        return None
    totals, chances = np.zeros(1), np.ones(1)
    for split in splits:
        values, shares = split.distribution()
        if len(totals) * len(values) > MOST_EXACT_OUTCOMES:
            return None
        totals, chances = np.add.outer(totals, split.weight * values).ravel(), np.outer(chances, shares).ravel()
    return float(chances[np.abs(totals) >= distance].sum())


def ranks_rest_on_one(splits: Sequence[tuple[ScoreCounts, ScoreCounts]], direction: int, *, alpha: float) -> bool:
    """Whether moving one person, from one end of a split to the other, would end the test's significance."""
    for at, (group, reference) in enumerate(splits):
        both = np.append(group.values, reference.values)
        ends = np.nextafter([both.min(), both.max()], [-np.inf, np.inf])
        for changed in (
            (_moved(group, direction < 0, ends), reference),
            (group, _moved(reference, direction > 0, ends)),
        ):
            test = van_elteren_test([*splits[:at], changed, *splits[at + 1 :]])
            if test.p >= alpha or test.direction != direction:
                return True
    return False


def _moved(side: ScoreCounts, is_up: bool, ends: NDArray[np.float64]) -> ScoreCounts:
    people = side.weights.copy()
    people[0 if is_up else -1] -= 1
    return ScoreCounts(np.append(side.values, ends[int(is_up)]), np.append(people, 1))
