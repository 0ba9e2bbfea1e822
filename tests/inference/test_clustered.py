import math
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

from fairstats.analysis.selection.repeats import ClusterAdjusted
from fairstats.errors import UndefinedError
from fairstats.inference.clustered import (
    PeopleByStratum,
    clustered_stratified_test,
    clustered_test,
    design_effect,
    tries_test,
)
from fairstats.inference.fisher import fisher_test
from fairstats.inference.strata import cmh_test
from fairstats.metrics.counts import Counts


def applications(seed, people=(25, 40), strata=4):
    """A row for each application. Each person has their own chance."""
    generator = np.random.default_rng(seed)
    person = np.repeat(np.arange(sum(people)), generator.integers(1, 7, sum(people)))
    chances = generator.beta(0.5, 1, sum(people))
    return pd.DataFrame(
        {
            "person": person,
            "in_group": person < people[0],
            "stratum": generator.integers(strata, size=len(person)),
            "y": (generator.random(len(person)) < chances[person]).astype(int),
        }
    )


def people_of(patterns):
    """From how many people have each ((stratum, rows, yeses), ...)."""
    entries = [(index, *entry) for index, pattern in enumerate(patterns) for entry in pattern]
    pattern, stratum, rows, yeses = np.reshape(entries, (-1, 4)).T
    return PeopleByStratum(pattern=pattern, stratum=stratum, rows=rows, yeses=yeses, people=list(patterns.values()))


def sides_of(rows):
    sides = {True: Counter(), False: Counter()}
    for (in_group, _), own in rows.groupby(["in_group", "person"]):
        sides[in_group][tuple((stratum, len(y), y.sum()) for stratum, y in own.groupby("stratum").y)] += 1
    return people_of(sides[True]), people_of(sides[False])


def score(ratio, a, n, b, m):
    """Koopman's statistic, with the likeliest rates found by search."""

    def slope(q):
        return (a + b) / q - (n - a) * ratio / (1 - ratio * q) - (m - b) / (1 - q)

    q = optimize.brentq(slope, 1e-9, min(1, 1 / ratio) - 1e-9, xtol=1e-15)
    return (a / n - ratio * b / m) / math.sqrt(ratio * q * (1 - ratio * q) / n + ratio**2 * q * (1 - q) / m)


@pytest.mark.parametrize("seed", range(3))
def test_the_pooled_test_matches_its_definition_on_the_rows(seed):
    rows, effects, counts = applications(seed), [], []
    for in_group in (True, False):
        k, y = rows[rows.in_group == in_group].groupby("person").y.agg(["size", "sum"]).to_numpy().T
        p, c = y.sum() / k.sum(), (k**2).sum() / k.sum()
        squares = ((y - k * p) ** 2 / (1 - k / k.sum())).sum()
        effects.append(max(1, (squares + c**2 / 2) / (k.sum() * p * (1 - p) + c / 2)))
        counts += [y.sum() / effects[-1], k.sum() / effects[-1]]
    a, n, b, m = counts
    sides = [side.pooled for side in sides_of(rows)]
    found, turned = clustered_test(*sides), clustered_test(*sides, adverse=True)

    assert list(map(design_effect, sides)) == pytest.approx(effects)
    assert found.design_effect == pytest.approx((1 / n + 1 / m) / (1 / n / effects[0] + 1 / m / effects[1]))
    assert found.p == pytest.approx(stats.chi2_contingency([[a, n - a], [b, m - b]], correction=False).pvalue)
    assert found.z == pytest.approx(score(1, *counts))
    assert [score(limit, *counts) for limit in found.interval.limits] == pytest.approx(stats.norm.isf([0.025, 0.975]))
    assert (turned.p, -turned.z, 1 / turned.interval.high) == pytest.approx((found.p, found.z, found.interval.low))


@pytest.mark.parametrize(("seed", "strata"), [(0, 1), (1, 4), (2, 70)])
def test_the_stratified_test_matches_its_definition_on_the_rows(seed, strata):
    rows = applications(seed, strata=strata)
    sides = sides_of(rows)
    rows = rows[rows.groupby("stratum").in_group.transform("nunique") == 2]
    by_stratum = rows.groupby("stratum")
    size, share, rate = by_stratum.y.transform("size"), *(by_stratum[c].transform("mean") for c in ("in_group", "y"))
    d, k = rows.in_group - share, rows.groupby(["stratum", "person"]).y.transform("size")
    u = (d * (rows.y - rate) / np.sqrt(1 - k / size)).groupby(rows.person).sum()
    w = d.groupby(rows.person).sum() ** 2
    variance = (share * (1 - share) * rate * (1 - rate) * size / (size - 1)).sum()
    effect, degrees = max(1, (u**2).sum() / variance), max(1, w.sum() ** 2 / (w**2).sum() - 1)
    counts = [side.counts(strata) for side in sides]
    z = cmh_test(*counts).z / math.sqrt(effect)
    found, turned = clustered_stratified_test(*sides), clustered_stratified_test(*sides, adverse=True)

    assert (found.design_effect, found.z) == pytest.approx((effect, z))
    assert found.p == pytest.approx(2 * stats.t.sf(abs(z), degrees))
    assert (turned.p, -turned.z, 1 / turned.interval.high) == pytest.approx((found.p, found.z, found.interval.low))
    borderline = clustered_stratified_test(*sides, alpha=found.p).interval
    assert (borderline.high if z < 0 else borderline.low) == pytest.approx(1)


def test_copies_of_a_row_add_no_evidence():
    assert design_effect({(5, 5): 3000, (5, 0): 7000}) == pytest.approx(5, rel=1e-3)


def test_one_repeat_does_not_ease_the_exact_test():
    sides, exact = (
        ({(1, 1): 2, (1, 0): 8}, {(1, 1): 15, (1, 0): 8, (2, 0): 1}),
        fisher_test(Counts(2, 10), Counts(15, 25)),
    )
    deciding = ClusterAdjusted.of(found := clustered_test(*sides), exact, (10, 24), 0.05).test
    assert found.p < 0.05 < deciding.p == pytest.approx(stats.fisher_exact([[2, 8], [15, 10]]).pvalue)


@pytest.mark.parametrize(("ours", "theirs"), [(0, 0), (8, 8), (0, 8), (8, 0), (3, 5)])
def test_one_person_a_side_shows_nothing(ours, theirs):
    sides = [people_of({((0, 8, yeses), (stratum, 1, ours > 0)): 1}) for stratum, yeses in enumerate((ours, theirs), 1)]
    for alpha in (0.05, 1e-6):
        for found in (
            clustered_test({(8, ours): 1}, {(8, theirs): 1}, alpha=alpha),
            clustered_stratified_test(*sides, alpha=alpha),
        ):
            assert found.p > 0.05
            assert found.interval.low < 1 < found.interval.high


def test_tries_are_compared_by_rank_or_exactly_where_repeats_are_rare():
    found = tries_test({(1, 0): 20, (1, 1): 10, (2, 1): 25, (5, 0): 5}, {(1, 0): 70, (2, 0): 20})
    expected = stats.mannwhitneyu([1] * 30 + [2] * 25 + [5] * 5, [1] * 70 + [2] * 20, method="asymptotic")
    assert (found.p, found.mean, found.reference_mean) == pytest.approx((expected.pvalue, 105 / 60, 110 / 90))
    assert tries_test({(1, 0): 29, (2, 0): 1}, {(1, 0): 500}).p == pytest.approx(30 / 530)


def test_what_cannot_be_tested():
    with pytest.raises(UndefinedError, match="same number of rows"):
        tries_test({(2, 0): 5}, {(2, 1): 9})
    with pytest.raises(UndefinedError, match="Nobody is in this group"):
        clustered_test({}, {(2, 1): 9})
    with pytest.raises(UndefinedError, match="No stratum has people from both"):
        clustered_stratified_test(people_of({}), people_of({((1, 2, 1),): 3}))
    with pytest.raises(ValueError, match="no more yeses than rows"):
        design_effect({(1, 2): 1, (5, 0): 1})
    with pytest.raises(ValueError, match="stratum twice"):
        people_of({((0, 1, 1), (0, 1, 0)): 1})
