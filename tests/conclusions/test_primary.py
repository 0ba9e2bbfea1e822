"""Comparisons declared beforehand. Expected p-values are scipy's, with Holm's adjustment by its definition."""

import numpy as np
import pytest
from scipy import stats

import fairstats
from tests.audits import audit_counts

SITES = [f"S{number}" for number in range(12)]
ROWS = [(sex, race, site, yes, 40) for site in SITES for race in "AB" for sex, yes in (("F", 14), ("M", 17))]
COLUMNS = ("sex", "race", "site")


def by_site(**settings):
    return audit_counts(ROWS, COLUMNS, by=["sex", "race"], split="site", **settings)


@pytest.mark.parametrize("primary", ["sex", "sex=F", "SEX=f", {"sex": "F"}])
def test_a_lone_primary_comparison_keeps_its_own_p(primary):
    (undeclared,), (declared,) = by_site().conclusions, by_site(primary=primary).conclusions

    assert undeclared.p_report > 5 * undeclared.p
    assert (declared.primary, declared.strength, declared.p_report) == (True, "strong", pytest.approx(undeclared.p))


def test_the_rest_are_weighed_over_everything_and_single_splits_are_never_primary():
    plain, declared = ({each.id: each for each in by_site(**more).comparisons} for more in ({}, {"primary": "race"}))

    assert {(each.by, bool(each.split)) for each in declared.values() if each.primary} == {(("race",), False)}
    assert all(each.p_report == plain[key].p_report for key, each in declared.items() if not each.primary)


def test_a_declared_group_is_weighed_over_its_own_pairs():
    random = np.random.default_rng(0)
    scores = {name: random.normal(mean, 1, 700) for name, mean in zip("ABCD", (-0.2, 0, 0, 0), strict=True)}
    table = {"team": np.repeat(list(scores), 700), "score": np.concatenate(list(scores.values()))}
    result = fairstats.audit(table, by="team", score="score", primary="team=A", resamples=0)
    least = min(stats.ttest_ind(scores["A"], scores[other], equal_var=False).pvalue for other in "BCD")
    first = result.conclusions[0]

    # A has three pairs, each tested on its rates and on its scores.
    assert (first.basis, first.p_report) == ("score", pytest.approx(6 * least, rel=0.1))


def test_a_review_weighs_the_primary_comparisons_of_all_its_audits_together():
    def hires(women):
        return {"data": {"sex": ["F", "M"], "yes": [women, 1500], "n": [3000, 3000]}, "decision": "yes", "total": "n"}

    audits = {"A": hires(1380), "B": hires(1490), "C": hires(1495) | {"primary": []}}
    (found,) = fairstats.review({"by": "sex", "primary": "sex", "resamples": 0, "audits": audits}).conclusions

    assert found.p_report == pytest.approx(2 * stats.fisher_exact([[1380, 1620], [1500, 1500]]).pvalue)


@pytest.mark.parametrize(
    ("primary", "message"),
    [("site", "attributes that are compared are 'sex', 'race'"), ("sex=X", "groups in 'sex' are 'F', 'M'")],
)
def test_a_primary_that_is_not_compared_is_refused(primary, message):
    with pytest.raises(fairstats.InputError, match=message):
        by_site(primary=primary)


def test_a_primary_that_has_no_test_is_reported():
    result = audit_counts([("F", 0, 20), ("M", 0, 20)], ("sex",), primary="sex")

    assert "declared “sex” primary, but that has no test" in " ".join(each.text for each in result.caveats)
