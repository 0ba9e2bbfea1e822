import numpy as np
import pytest
from scipy import stats

import fairstats
from fairstats.inference.scores import Moments, welch_from_moments, with_least_spread
from tests.audits import counts_of, groups_of

SCORES = {"group": ["A"] * 4 + ["B"] * 4, "score": [1, 2, 3, 4, 2, 3, 4, 5]}


def test_the_curve_applies_each_cutoff_to_everyone():
    analysis = fairstats.audit(SCORES, score="score", cutoff=4, by="group").analyses[0]
    points = {
        point.cutoff: (point.rate, point.ratios["A"], point.all_meet_threshold) for point in analysis.cutoffs.points
    }

    assert counts_of(analysis) == {"A": (1, 4), "B": (2, 4)}
    assert points == {
        2: (7 / 8, 3 / 4, False),
        3: (5 / 8, 2 / 3, False),
        4: (3 / 8, 1 / 2, False),
        5: (1 / 8, 0, False),
    }


def test_the_standardised_difference_follows_its_definition():
    scores = groups_of(fairstats.audit(SCORES, score="score", cutoff=4, by="group").analyses[0])["A"].scores

    assert (scores.mean, scores.standardised_difference) == pytest.approx((2.5, -1 / (5 / 3) ** 0.5))


def test_there_is_no_curve_where_the_decision_is_not_a_cutoff():
    data = SCORES | {"hired": [1, 0, 0, 1, 0, 1, 0, 1]}

    assert fairstats.audit(data, decision="hired", score="score", by="group").analyses[0].cutoffs is None


def test_equal_scores_put_nobody_above_the_median():
    analysis = fairstats.audit(SCORES | {"score": [3] * 8}, score="score", by="group").analyses[0]

    assert {group.finding for group in analysis.groups} == {"not_assessable"}
    assert "above the median" in analysis.groups[0].reasons["impact_ratio"]


def test_a_missing_score_is_not_a_no():
    result = fairstats.audit({"g": ["a"] * 4, "s": [0.9, 0, None, None]}, score="s", cutoff=0.5, by="g")

    assert (counts_of(result.analyses[0]), sum(result.rows.excluded.values())) == ({"a": (1, 2)}, 2)


def scored(few, **settings):
    many = np.linspace(38, 80, 100).tolist()
    table = {"sex": ["Female"] * len(few) + ["Male"] * 100, "race": ["White"] * (len(few) + 100), "score": few + many}
    result = fairstats.audit(table, score="score", cutoff=65, ask=False, **{"by": "sex"} | settings)
    return next(each for each in result.comparisons if each.measure == "score"), many


def test_a_few_scores_that_bunch_get_the_pooled_spread():
    few = [44.8, 46.4]
    found, many = scored(few, min_per_group=0)
    spreads = np.std(few, ddof=1), np.std(many, ddof=1)
    pooled = np.sqrt(np.average(np.square(spreads), weights=[1, 99]))
    expected = stats.ttest_ind_from_stats(45.6, pooled, 2, 59, spreads[1], 100, equal_var=False)

    assert stats.ttest_ind(few, many, equal_var=False).pvalue < 1e-5
    assert (found.p, found.strength) == (pytest.approx(expected.pvalue), None)


def test_fair_scores_of_two_to_nine_people_seldom_give_a_small_p():
    """Of 2,000 fair pairs, 2 are expected under 0.001, and over 6 once in 200 times."""
    random = np.random.default_rng(0)
    pairs = ([random.normal(size=n) for n in (2 + run % 8, 60)] for run in range(2000))
    moments = ([Moments(len(side), side.mean(), side.std(ddof=1)) for side in pair] for pair in pairs)

    assert sum(welch_from_moments(*with_least_spread(*pair)).p < 0.001 for pair in moments) <= 6


def test_a_gap_that_rests_on_a_few_scores_is_weak_under_local_law_144_too():
    found, _ = scored([5.0, 10.0, 15.0, 20.0, 25.0], report="ll144", by=["sex", "race"], eeo1="race")

    assert (found.verdict, found.strength) == ("behind", "weak")
