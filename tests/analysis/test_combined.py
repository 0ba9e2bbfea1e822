import numpy as np
import pytest

from tests.audits import audit_counts, caveat_text, codes_of, counts_of, groups_of
from tests.known_values import R_VALUES


def stratified(strata, **settings):
    rows = [
        (name, f"s{place}", *counts)
        for place, pair in enumerate(strata)
        for name, counts in zip(("group", "reference"), pair, strict=True)
    ]
    return audit_counts(rows, ("who", "job"), strata="job", **{"reference": "reference", "resamples": 0} | settings)


def combined_group(strata, **settings):
    return groups_of(stratified(strata, **settings).analyses[1])["group"]


@pytest.mark.parametrize("case", R_VALUES["strata"][::3])
def test_each_figure_lands_in_its_own_field(case):
    sides = (zip(case[f"{side}selected"], case[f"{side}n"], strict=True) for side in ("", "reference_"))
    group = combined_group(list(zip(*sides, strict=True)))

    same = ("odds_ratio", "impact_ratio", "ratio_interval", "shortfall")
    fields = {"p_exact": "exact_p", "p_chi_square": "cmh_p", "p_breslow_day": "breslow_day_tarone_p"}
    for field, name in (fields | {name: name for name in same}).items():
        assert getattr(group, field) == pytest.approx(case[name], rel=1e-6), field
    assert (group.selected, group.n) == (sum(case["selected"]), sum(case["n"]))


def test_a_one_person_stratum_is_counted_and_adds_nothing():
    group = combined_group([((2, 10), (5, 10)), ((1, 10), (4, 10)), ((1, 1), (0, 0))])

    assert group.p_chi_square == pytest.approx(0.0423670, abs=1e-7)
    assert (group.within_strata.strata, group.within_strata.informative) == (3, 2)


def test_simpsons_paradox_is_explained_and_the_combined_finding_leads():
    result = stratified([((90, 100), (720, 900)), ((270, 900), (20, 100))])
    pooled, combined = result.analyses

    assert (pooled.kind, pooled.strata, combined.kind, combined.strata) == ("pooled", (), "combined", ("job",))
    assert counts_of(pooled) == counts_of(combined)
    assert groups_of(pooled)["group"].finding == "indicated"
    assert groups_of(combined)["group"].within_strata.against_pooled == "reverses"
    assert "allowing for job, they do not" in caveat_text(combined, "simpsons_paradox")
    assert result.findings == {"not_indicated"}


def test_a_bad_outcome_takes_the_reference_that_fares_best_within_strata():
    strata = [((90, 100), (720, 900)), ((270, 900), (20, 100))]
    pooled, combined = stratified(strata, adverse=True, reference=None).analyses
    group = groups_of(combined)["group"]

    assert (pooled.reference, combined.reference) == ("group", "reference")
    assert group.impact_ratio == pytest.approx((0.8 + 0.2) / (0.9 + 0.3))
    assert group.odds_ratio > 1
    assert group.z < 0 < group.shortfall


def test_groups_that_never_meet_are_not_assessed():
    combined = stratified([((2, 10), (0, 0)), ((0, 0), (8, 10))]).analyses[1]

    assert groups_of(combined)["group"].finding == "not_assessable"
    assert "no_informative_strata" in codes_of(combined)


def test_five_thousand_fair_requisitions_are_not_said_to_differ():
    hired = np.random.default_rng(1).random(5000) < 0.3
    group = combined_group([((int(won), 3), (int(not won), 7)) for won in hired])

    assert group.within_strata.informative == 5000
    assert group.p_breslow_day < 0.05
    assert not group.within_strata.differ


def test_a_pair_that_cannot_be_tested_stays_in_holms_family():
    rows = [("Reference", "A", 0, 50), ("Many", "A", 12, 40), ("Apart", "B", 3, 40)]
    groups = groups_of(audit_counts(rows, ("group", "site"), strata="site", reference="Reference").analyses[1])

    assert groups["Many"].p_adjusted == pytest.approx(2 * groups["Many"].p_exact)
