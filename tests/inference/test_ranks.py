from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from scipy import stats

from fairstats.errors import UndefinedError
from fairstats.inference.ranks import van_elteren_test
from fairstats.metrics.scores import ScoreCounts


def counted(*sides):
    return tuple(ScoreCounts(side, np.ones(len(side))) for side in sides)


def every_statistic(group, reference):
    """For each way to pick the group, starting with the true one."""
    ranks = [Fraction(rank) for rank in stats.rankdata([*group, *reference])]
    return [sum(pick) / (len(ranks) + 1) - Fraction(len(group), 2) for pick in combinations(ranks, len(group))]


@pytest.mark.parametrize("splits", [1, 2, 3])
@pytest.mark.parametrize("seed", range(8))
def test_exact_p_counts_every_arrangement(seed, splits):
    random = np.random.default_rng(seed)
    data = [[random.integers(5, size=random.integers(2, 8 // splits + 2)) for _ in "ab"] for _ in range(splits)]
    totals = [sum(parts) for parts in product(*(every_statistic(*split) for split in data))]

    test = van_elteren_test(counted(*split) for split in data)

    assert test.method.endswith("exact")
    assert test.p == pytest.approx(np.mean([abs(total) >= abs(totals[0]) for total in totals]))
    assert test.z == pytest.approx(float(totals[0]) / np.std(np.array(totals, float)))
    assert test.direction == np.sign(totals[0])


@pytest.mark.parametrize(("sizes", "method"), [((50, 50), "exact"), ((500, 5), "exact"), ((50, 51), "asymptotic")])
def test_matches_scipy_on_each_side_of_the_limit(sizes, method):
    random = np.random.default_rng(1)
    group, reference = random.normal(-0.7, 1, sizes[0]), random.normal(0, 1, sizes[1])
    expected = stats.mannwhitneyu(group, reference, method=method)

    test = van_elteren_test([counted(group, reference)])

    assert (test.p, test.share_higher) == pytest.approx((expected.pvalue, expected.statistic / np.prod(sizes)))


def test_many_pairs_give_the_sign_test_and_count_who_was_tested():
    test = van_elteren_test([counted([1], [2])] * 30 + [counted([2], [1])] * 10 + [counted([1, 2], [])])

    assert (test.method, test.direction, test.splits, test.group_tested) == ("van_elteren_normal", -1, 40, 40)
    assert test.p == pytest.approx(2 * stats.norm.cdf(-20 / 40**0.5))


@pytest.mark.parametrize(("sides", "words"), [(([1], []), "Nobody"), (([1, 1], [1]), "same amount")])
def test_nothing_to_rank(sides, words):
    with pytest.raises(UndefinedError, match=words):
        van_elteren_test([counted(*sides)])
