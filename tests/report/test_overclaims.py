"""Sentences that would claim more, or less, than the figures beside them show."""

import re

import numpy as np
import pytest
from scipy import stats

from fairstats.report.html import render_html
from tests.audits import audit_people, caveat_text, codes_of, groups_of
from tests.report.samples import compared, counted, first_page, full_text, report_text, sample


def by_job(rows, **settings):
    return counted(rows, ("group", "job"), strata="job", **settings)


def test_no_adverse_outcomes_is_told_as_the_best_result():
    text = report_text(compared({"young": (10, 100), "old": (0, 80)}, adverse=True, reference="young"))
    assert "That is the best possible result for the group" in text
    assert not any(words in text for words in ("could not be made", "nothing either way", "No comparison could"))


def test_the_best_result_is_not_counted_as_a_failed_comparison():
    text = report_text(compared({"A": (10, 100), "B": (0, 80), "C": (25, 100)}, adverse=True, reference="A"))
    assert re.search(r"B \| 80 \| 0 \| .*Best possible", text)
    assert "could not be made" not in text


def test_nobody_with_the_adverse_outcome_is_still_no_comparison():
    assert "No comparison could be made" in first_page(
        compared({"A": (0, 9), "B": (0, 8)}, adverse=True, reference="A")
    )


@pytest.mark.parametrize("selected", [30, 0])
def test_a_fixed_reference_that_fared_worse_is_in_the_headline(selected):
    results = compared({"A": (selected, 200), "B": (100, 200)}, reference="A")
    assert "people in group A, fared significantly worse than people in group B." in first_page(results)
    assert f"“A” ({selected / 100:.2f}) would fall below" in caveat_text(results.analyses[0], "reference_not_highest")


def test_one_lucky_person_does_not_hide_a_large_group_that_beat_the_reference():
    analysis = compared({"A": (30, 100), "B": (60, 100), "C": (1, 1)}, reference="A").analyses[0]
    (caveat,) = (each for each in analysis.caveats if each.code == "reference_not_highest")
    assert (caveat.level, "“B” group (60 of 100)" in caveat.text) == ("warning", True)


def test_older_workers_faring_better_is_no_warning():
    rows = [(30, 1, 30), (30, 0, 70), (65, 1, 2), (65, 0, 98)]
    results = audit_people(rows, ("age", "cut"), report="layoff", age="age", decision="cut")._results
    assert not any("reference_not_highest" in codes_of(analysis) for analysis in results.analyses)
    assert "fared significantly" not in first_page(results)


def test_the_report_does_not_vouch_for_when_a_reference_was_chosen():
    text = full_text(compared({"A": (60, 100), "B": (30, 100), "C": (55, 100), "D": (50, 100)}, reference="A"))
    assert "beforehand" not in text
    assert "assume that it was chosen before the results were seen" in text
    assert "allowing for the 3 comparisons with the reference" in text


def test_a_small_share_of_millions_is_not_called_unsteady():
    counts = {"A": (500_000, 10**6), "B": (490_000, 10**6), "C": (4000, 10_000)}
    assert "greatly" not in caveat_text(compared(counts).analyses[0], "small_groups")
    text = caveat_text(compared(counts | {"D": (1, 4)}).analyses[0], "small_groups")
    assert "fewer than 10 people in the “D” group, so one decision can change a rate greatly" in text


def test_a_caveat_that_the_section_tells_is_not_printed_again():
    section = full_text(sample("adverse")).partition("1. Group")[2]
    assert section.count("different sides of the benchmark") == 1


def test_a_p_that_merely_crosses_the_line_is_not_simpsons_paradox():
    # The ratio is 0.67 overall and 0.70 within jobs.
    text = full_text(by_job([("A", "x", 30, 60), ("B", "x", 14, 40), ("A", "y", 20, 50), ("B", "y", 16, 58)]))
    assert "Simpson" not in text
    assert "The mix is not shown to explain it." in text
    assert "The ratio is 0.67 overall, and 0.70 allowing for job." in text
    assert "the data remain consistent with a gap of the overall size" in text


def test_findings_against_different_references_are_not_set_against_each_other():
    rows = [("A", "x", 120, 200), ("B", "x", 7, 10), ("C", "x", 42, 100)]
    rows += [("A", "y", 1, 10), ("B", "y", 15, 50), ("C", "y", 2, 10)]
    results = by_job(rows)
    assert [analysis.reference for analysis in results.analyses] == ["A", "B"]
    assert "the reference is people in group B instead, and there is no significant gap" in full_text(results)


def test_a_warning_about_the_overall_figures_says_so():
    # Overall this is 2 of 10 against 15 of 25, where the two tests disagree.
    rows = [("A", "x", 14, 15), ("B", "x", 1, 1), ("A", "y", 1, 10), ("B", "y", 1, 9)]
    assert "Without regard to job: For “B”, the exact test" in first_page(by_job(rows))


def test_strata_do_not_clear_a_sample_too_small_to_clear_without_them():
    results = by_job([("A", "x", 15, 15), ("B", "x", 14, 15)])
    pooled, combined = (groups_of(analysis)["B"] for analysis in results.analyses)
    assert pooled.finding == combined.finding == "inconclusive"
    assert combined.ratio_interval[0] == pytest.approx(pooled.ratio_interval[0], abs=0.01)


def test_a_clean_result_for_a_fraction_of_a_group_carries_a_warning():
    rows = [("A", "x", 500, 1000), ("B", "x", 500, 1000), ("B", "y", 100, 5000)]
    assert "leaves out most of the reference group, “B”" in first_page(by_job(rows))
    page = first_page(by_job(rows, reference="A"))
    assert "Most of the people in “B” share no job with anyone in the reference group" in page


def test_a_group_that_meets_no_other_is_not_the_reference():
    rows = [("A", "x", 9, 9), ("B", "x", 8, 100), ("C", "x", 5, 100), ("D", "y", 10, 50)]
    assert by_job(rows).analyses[1].reference == "B"


def test_with_adjustment_power_is_that_of_the_stricter_test():
    results = compared({"A": (10, 20), "B": (7, 20), "C": (9, 20)}, adjust=True, threshold=0.5)
    chances = np.outer(stats.binom.pmf(range(21), 20, 0.25), stats.binom.pmf(range(21), 20, 0.5))
    detected = [
        (a, b) for b in range(21) for a in range(b) if stats.fisher_exact([[a, 20 - a], [b, 20 - b]])[1] < 0.05 / 3
    ]
    power = groups_of(results.analyses[0])["B"].power
    assert power.at_threshold == pytest.approx(sum(chances[table] for table in detected), abs=1e-5)


def test_a_gap_lost_to_adjustment_is_disclosed():
    page = first_page(compared({"A": (50, 100), "B": (35, 100), "C": (45, 100)}, adjust=True))
    assert "the gap is statistically significant (p = 0.045). Allowing for every comparison" in page


def test_a_simulated_p_at_its_floor_is_shown_as_a_bound():
    # Half of the jobs go wholly one way, and half the other.
    rows = [(group, f"j{job}", 4 * ((job + (group == "A")) % 2), 4) for group in "AB" for job in range(20)]
    results = by_job(rows)
    assert results.analyses[1].compared[0].within_strata.homogeneity_is_upper_bound
    assert "by more than chance explains (p ≤ 0.0001" in report_text(results)


def test_rare_rates_and_narrow_intervals_keep_enough_figures():
    assert "(0.14%)" in first_page(compared({"A": (70, 100_000), "B": (140, 100_000)}, adverse=True))
    assert "0.987 to 0.989" in first_page(compared({"A": (5829225, 11521918), "B": (5760959, 11521918)}))


def test_an_interval_that_contradicts_the_test_is_explained_beside_it():
    words = "disagrees with the test on whether 1 is ruled out"
    assert words in first_page(compared({"A": (0, 60), "B": (2, 20)}))
    assert words not in first_page(sample("two_groups"))


@pytest.mark.parametrize(("selected", "is_open"), [(9, True), (1, False)])
def test_the_combined_mark_is_solid_only_where_it_is_significant(selected, is_open):
    results = by_job([row for job in "xy" for row in (("A", job, 10, 20), ("B", job, selected, 20))])
    (fill,) = re.findall(r'l-6 6z"[^>]* fill="([^"]+)"', render_html(results))
    assert (fill == "#fff") == is_open


def test_a_score_that_is_equally_wrong_for_all_is_not_said_to_differ_between_groups():
    rows = [(sex, score, actual, 100) for sex in ("Female", "Male") for score in (0.1, 0.9) for actual in (0, 1)]
    result = audit_people(rows, ("sex", "score", "did well"), score="score", cutoff=0.5, actual="did well", by="sex")
    text = report_text(result._results)

    assert "none differs significantly between groups" in text
    assert "The other is calibration: read as a probability, the score is wrong" in text
    assert "“did well” (the actual outcome)" in text


def test_unknown_races_are_said_to_leave_out_those_counted_as_hispanic():
    rows = [("White", "no", 1, 9), ("Asian", "no", 0, 9), (None, "yes", 1, 3), (None, "no", 0, 2)]
    result = audit_people(rows, ("race", "hispanic", "hired"), decision="hired", eeo1="race", ethnicity="hispanic")

    assert "for people not counted as Hispanic or Latino: “(blank)” (1)" in " ".join(result.summary().split())


def against_a_small_reference(job):
    """30 of 100 is half of the reference's 18 of 30, and 60% of the largest group's rate: the surer gap."""
    return [("Asian", job, 18, 30), ("White", job, 500, 1000), ("Black", job, 30, 100)]


@pytest.mark.parametrize(("adverse", "words"), [(False, "20 fewer (selected)"), (True, "20 more (such cases)")])
def test_a_further_gap_on_page_one_says_what_its_shortfall_is(adverse, words):
    # At the common rate of one half, each sex in Sales would have had 50.
    rows = [("Female", "Clerks", 10, 100), ("Male", "Clerks", 90, 100)]
    rows += [("Female", "Sales", 30, 100), ("Male", "Sales", 70, 100)]
    assert words in first_page(counted(rows, ("sex", "job"), split="job", adverse=adverse))


@pytest.mark.parametrize(("adjust", "words"), [(False, "is significant taken alone;"), (True, "is significant;")])
def test_a_trend_says_what_its_dots_and_its_top_edge_mean(adjust, words):
    rows = [("Male", "2024-03-01", 20, 100), ("Female", "2024-03-01", 40, 100)]
    rows += [("Male", "2025-03-01", 20, 100), ("Female", "2025-03-01", 10, 100)]
    results = counted(rows, ("sex", "day"), date_column="day", split_dates="year", reference="Male", adjust=adjust)
    page = " ".join(render_html(results).split())
    assert f"A solid dot {words}" in page
    assert "Higher ratios are drawn at the top edge." in page
