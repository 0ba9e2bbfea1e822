"""The rules by which evidence becomes a conclusion. Expected p-values come from scipy or from the definitions."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fairstats
from tests.audits import audit_counts, audit_people, groups_of


def found(result):
    return [(each.group, each.against, each.basis, each.strength) for each in result.conclusions]


def fisher(one, other):
    return stats.fisher_exact([[yes, n - yes] for yes, n in (one, other)]).pvalue


def test_a_small_reference_does_not_hide_the_gap_between_two_large_groups():
    result = fairstats.compare({"White": (9, 231), "Black": (12, 67), "Other": (0, 15)}, adverse=True)
    lead, row = result.conclusions[0], groups_of(result.analyses[0])["Black"]

    assert (lead.group, lead.against, lead.basis, lead.finding) == ("Black", "White", "pair", "indicated")
    assert lead.p == pytest.approx(fisher((12, 67), (9, 231)))
    assert lead.impact_ratio == pytest.approx((9 / 231) / (12 / 67))
    assert (round(lead.z, 2), lead.shortfall) == (-3.95, pytest.approx(12 - 67 * 21 / 298))
    assert (row.finding, row.conclusion.against) == ("ratio_only", "White")


def test_a_fixed_reference_asks_only_about_the_gaps_against_it():
    counts = {"White": (9, 231), "Black": (12, 67), "Other": (0, 15)}

    assert {each.strength for each in fairstats.compare(counts, adverse=True, reference="Other").conclusions} == {
        "weak"
    }
    assert found(fairstats.compare(counts, adverse=True, reference="Black")) == []


def test_p_report_is_the_chance_of_so_small_a_p_summed_over_the_tests():
    tables = {"A": ((2, 20), (10, 20)), "B": ((6, 15), (5, 15)), "C": ((14, 30), (15, 30))}
    rows = [(sex, site, *counts) for site, pair in tables.items() for sex, counts in zip("FM", pair, strict=True)]
    audits = {site: {"keep": {"site": [site]}} for site in tables}
    data = pd.DataFrame(rows, columns=["sex", "site", "yes", "n"])
    (conclusion,) = fairstats.review(
        {"data": data, "decision": "yes", "total": "n", "by": "sex", "audits": audits}
    ).conclusions
    smallest, expected = fisher(*tables["A"]), 0
    for (a, n), (b, m) in tables.values():
        outcomes = range(max(0, a + b - m), min(n, a + b) + 1)
        as_small = [x for x in outcomes if fisher((x, n), (a + b - x, m)) <= smallest * (1 + 1e-9)]
        expected += stats.hypergeom.pmf(as_small, n + m, a + b, n).sum()

    assert (conclusion.p, conclusion.p_report) == pytest.approx((smallest, expected))


def test_one_significant_split_among_many_is_only_suggestive():
    rows = [("F", f"S{n}", 30, 100) for n in range(1, 20)] + [("M", f"S{n}", 30, 100) for n in range(20)]
    result = audit_counts([("F", "S0", 16, 100), *rows], ("sex", "site"), split="site")

    assert found(result) == [("F", "M", "reference", "suggestive")]
    assert result.matches("strong", "suggestive", "indicated") == ("suggestive", "indicated")


def test_a_combined_gap_that_one_split_accounts_for_follows_that_split():
    rows = [("F", "A", 10, 200), ("M", "A", 80, 200)] + [(sex, site, 30, 100) for sex in "FM" for site in "BC"]
    own, combined = audit_counts(rows, ("sex", "site"), split="site").conclusions

    assert (own.split, own.basis, own.accounted_for_by) == ({"site": "A"}, "reference", None)
    assert (combined.split, combined.basis, combined.accounted_for_by) == ({}, "across_splits", {"site": "A"})


def test_splits_combined_are_the_same_as_strata_and_leave_the_analyses_alone():
    rows = [(sex, site, yes, 30) for site in "ABCD" for sex, yes in (("F", 22), ("M", 27))]
    split, stratified = (audit_counts(rows, ("sex", "site"), **{role: "site"}) for role in ("split", "strata"))

    assert [analysis.split["site"] for analysis in split.analyses] == list("ABCD")
    assert split.conclusions[0].p == stratified.conclusions[0].p == pytest.approx(0.0014, abs=5e-5)
    assert split.conclusions[0].accounted_for_by is None


def test_strata_have_their_pairs_too():
    rows = [(race, site, yes, n) for site in "AB" for race, yes, n in (("W", 9, 231), ("B", 12, 67), ("O", 0, 8))]
    result = audit_counts(rows, ("race", "site"), strata="site", adverse=True)

    assert (result.analyses[1].reference, found(result)[0]) == ("O", ("B", "W", "strata", "strong"))


def test_a_stratum_speaks_for_itself_only_where_the_strata_differ():
    rows = [("F", "A", 20, 100), ("M", "A", 35, 100), ("F", "B", 28, 100), ("M", "B", 32, 100)]
    (conclusion,) = audit_counts(rows, ("sex", "site"), strata="site").conclusions

    assert fisher((20, 100), (35, 100)) < 0.05
    assert (conclusion.basis, conclusion.support) == ("strata", ())


def test_a_small_group_is_weak_only_if_one_decision_would_undo_it():
    assert found(fairstats.compare({"A": (1, 1), "B": (0, 50)}, adverse=True)) == [("A", "B", "reference", "weak")]
    assert found(fairstats.compare({"A": (7, 8), "B": (2, 50)}, adverse=True)) == [("A", "B", "reference", "strong")]


def test_a_raw_gap_that_controls_account_for_stays_and_says_so():
    cells = [("F", "low", 80, 720), ("F", "high", 100, 100), ("M", "low", 20, 180), ("M", "high", 400, 400)]
    rows = [(sex, grade, hired, n) for sex, grade, yes, no in cells for hired, n in ((1, yes), (0, no))]
    (conclusion,) = audit_people(
        rows, ("sex", "grade", "hired"), decision="hired", by="sex", control="grade"
    ).conclusions

    assert (conclusion.group, conclusion.strength, conclusion.after_controls) == ("F", "strong", "accounted_for")


def test_mean_scores_are_compared_between_every_pair():
    random = np.random.default_rng(0)
    scores = {"A": random.normal(0, 1, 200), "B": random.normal(0.5, 1, 200), "C": random.normal(0.6, 1, 10)}
    table = {"team": [name for name, own in scores.items() for _ in own], "score": np.concatenate([*scores.values()])}
    lead = fairstats.audit(table, score="score", by="team").conclusions[0]
    (evidence,) = [each for each in (lead, *lead.support) if (each.basis, each.against) == ("score", "B")]

    assert (lead.group, evidence.p) == (
        "A",
        pytest.approx(stats.ttest_ind(scores["A"], scores["B"], equal_var=False).pvalue),
    )


@pytest.mark.parametrize(("adverse", "group"), [(True, "B"), (False, "A")])
def test_more_false_positives_go_against_a_group_only_where_yes_is_bad(adverse, group):
    rows = [(name, 1, 1, 400) for name in "AB"] + [(name, 0, 1, 100) for name in "AB"]
    rows += [("A", 1, 0, 50), ("A", 0, 0, 450), ("B", 1, 0, 150), ("B", 0, 0, 350)]
    result = audit_people(rows, ("team", "flag", "truth"), decision="flag", actual="truth", by="team", adverse=adverse)
    lead = result.conclusions[0]

    assert (lead.group, lead.criterion, lead.finding) == (group, "equal_false_positive_rates", None)
    assert lead.p == pytest.approx(fisher((50, 500), (150, 500)))
    assert result.matches("beyond_tolerance")


def test_a_benchmark_gives_a_conclusion():
    (conclusion,) = fairstats.availability({"Black": (15, 405)}, benchmark=0.154).conclusions

    assert (conclusion.basis, conclusion.strength, conclusion.against) == ("availability", "strong", None)
    assert conclusion.p == pytest.approx(stats.binomtest(15, 405, 0.154).pvalue)


def test_fragility_says_whose_decisions_would_change():
    fragility = fairstats.compare({"A": (10, 20), "B": (4, 200)}, adverse=True).conclusions[0].fragility

    assert 0 < fragility.to_threshold_in_group <= fragility.changes_to_threshold
    own, others = fragility.to_threshold_in_group, fragility.changes_to_threshold - fragility.to_threshold_in_group
    assert Fraction(4 + others, 200) / Fraction(10 - own, 20) >= Fraction(4, 5)


def test_strata_have_power_and_fragility():
    rows = [(race, site, yes, 100) for site in "AB" for race, yes in (("W", 50), ("B", 30), ("A", 49))]
    groups = groups_of(audit_counts(rows, ("race", "site"), strata="site").analyses[1])

    assert groups["B"].fragility.changes_to_threshold == 80 - 60
    # Two equal strata are nearly one table of 200 a side, where 40% against 50% is detected about half the time.
    assert groups["A"].power.at_threshold == pytest.approx(0.48, abs=0.04)


def test_only_an_audit_in_which_nobody_had_the_bad_outcome_is_not_assessable():
    rows = [("F", "A", 0, 50), ("M", "A", 0, 50), ("F", "B", 3, 50), ("M", "B", 2, 50)]

    assert not audit_counts(rows, ("sex", "site"), split="site", adverse=True).matches("not_assessable")
    assert audit_counts(rows[:2], ("sex", "site"), adverse=True).matches("not_assessable")


def test_a_hidden_conclusion_is_not_shown_and_still_stops_the_gate():
    rows = [("A", 200, 400), ("B", 190, 400), ("C", 15, 30), ("D", 2, 40)]
    result = audit_counts(rows, hide_under=5)

    assert "D" in result.analyses[0].hidden.groups
    assert result.conclusions == ()
    assert result.matches("strong") == ("strong",)


def test_a_gap_between_shown_groups_stays_where_a_hidden_group_gives_a_clearer_one():
    rows = [("A", 0, 60), ("B", 40, 200), ("C", 6, 400), ("D", 2, 900)]
    whole, result = (audit_counts(rows, adverse=True, hide_under=under) for under in (None, 5))
    (shown,) = result.conclusions

    assert (whole.conclusions[0].against, result.analyses[0].hidden.groups) == ("D", ("C", "D"))
    assert (shown.group, shown.against, shown.against_n, shown.support) == ("B", "A", 60, ())


def test_hiding_withholds_what_the_tables_do_not_give():
    rows = [(sex, site, yes, 300) for site in "ABCD" for sex, yes in (("F", 100), ("M", 150))] + [("X", "A", 1, 3)]
    result = audit_counts(rows, ("sex", "site"), split="site", hide_under=5)
    (combined,) = [each for each in result.conclusions if each.basis == "across_splits"]

    assert result.across_splits == ()
    assert (combined.strength, combined.p, combined.n, combined.impact_ratio) == ("strong", None, None, None)
    assert {each.p_report for each in result.conclusions} == {None}


def test_conclusions_are_a_table_even_when_there_are_none():
    assert fairstats.compare({"A": (48, 80), "B": (12, 40)}).to_frame("conclusions")["strength"].tolist() == ["strong"]
    assert fairstats.compare({"A": (40, 80), "B": (20, 40)}).to_frame("conclusions").empty


def test_splits_that_are_not_shown_to_differ_share_their_gap():
    # East is significant alone, and West just misses it.
    rows = [("F", "East", 17, 60), ("M", "East", 29, 60), ("F", "West", 21, 60), ("M", "West", 29, 60)]

    assert fisher((17, 60), (29, 60)) < 0.05 < fisher((21, 60), (29, 60))
    combined = audit_counts(rows, ("sex", "site"), split="site").conclusions[0]
    assert (combined.basis, combined.accounted_for_by) == ("across_splits", None)


def test_splits_that_are_not_shown_to_differ_share_their_gap_in_pay():
    spread = np.tile(stats.norm.ppf(np.linspace(0.02, 0.98, 40)), 4) * 0.1
    levels = np.repeat([-0.055, 0, -0.035, 0], 40)
    table = {"sex": np.repeat(["F", "M"] * 2, 40), "site": np.repeat(["East", "West"], 80)}
    result = fairstats.audit(table | {"pay": 50_000 * np.exp(levels + spread)}, amount="pay", by="sex", split="site")

    assert [(each.split, each.accounted_for_by) for each in result.conclusions] == [
        ({}, None),
        ({"site": "East"}, None),
    ]


@pytest.mark.parametrize(("blank_yeses", "expected"), [(10, "left_out"), (180, "accounted_for")])
def test_controls_get_no_credit_for_a_gap_that_left_with_the_blanks(blank_yeses, expected):
    # Among those with a grade, women are hired at 40% and men at 60%, and alike within each grade.
    cells = [("F", "low", 100, 300), ("F", "high", 140, 60), ("M", "low", 35, 105), ("M", "high", 325, 135)]
    cells += [("F", None, blank_yeses, 400 - blank_yeses), ("M", None, 240, 160)]
    rows = [(sex, grade, hired, n) for sex, grade, yes, no in cells for hired, n in ((1, yes), (0, no))]
    result = audit_people(rows, ("sex", "grade", "hired"), decision="hired", by="sex", control="grade", ask=False)

    assert result.conclusions[0].after_controls == expected
