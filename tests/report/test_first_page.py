"""What a reader takes from page one. Every figure in a sentence follows from the counts given beside it."""

import re

import pytest

import fairstats
from fairstats.analysis.overview import parts_by_split
from tests.analysis.amounts.staff import audit_pay, sides, staff
from tests.audits import audit_people
from tests.report.samples import compared, counted, findings, first_page, report_text, sample


def headline(results):
    lines = first_page(results).splitlines()
    return lines[2 + bool(results.settings.legend)]


def test_it_says_what_for_whom_how_sure_what_was_examined_and_what_next():
    page = first_page(compared(yes_label="hired", unit="applicant", period="2025"))

    assert "Black applicants were hired at 50% of the rate of White applicants." in page
    # Pearson's z for 12/40 against 48/80 is 3.098, and at the common rate of one half the group would have had 20.
    assert (
        "Black (12 of 40 (30.0%) hired) | White (48 of 80 (60.0%)) | 0.50 times the rate | 0.29 to 0.79 | 3.10 (Strong)"
        " | 8 fewer (hired)"
    ) in page
    assert "statistically significant (p = 0.0034): chance is an unlikely explanation" in page
    assert "examines 120 applicants (2025)" in page
    assert "Review the 28 cases in which Black applicants were not hired." in page


@pytest.mark.parametrize(
    ("group", "reference", "words", "sentence"),
    [
        ((4500, 10000), (5000, 10000), "at 90% of the rate", "The ratio nonetheless meets the four-fifths benchmark"),
        ((0, 40), (48, 80), "at a lower rate than White people", "(0 of 40 (0.0%) selected) | White (48 of 80"),
        ((3, 8), (16, 25), "neither establish a disparity nor rule one out", "is not shown to be absent"),
        ((9, 20), (10, 20), "cannot rule out a ratio below", "would reliably detect only a ratio of"),
        ((495, 1000), (500, 1000), "and the ratio meets the four-fifths", "rule out a true ratio below 0.91"),
        ((700, 1000), (500, 1000), "White people, fared significantly worse than Black", "in this group’s favor"),
        ((0, 5), (0, 8), "No comparison could be made. That says nothing", "no rates to compare"),
    ],
)
def test_each_outcome_has_its_own_headline(group, reference, words, sentence):
    results = compared({"Black": group, "White": reference}, reference="White")

    assert words in headline(results)
    assert sentence in first_page(results)


def test_a_share_just_under_four_fifths_is_never_shown_as_80_percent():
    assert "at 79.96% of the rate" in headline(compared({"A": (1999, 5000), "B": (2500, 5000)}))


def test_a_bad_outcome_is_worded_the_right_way_round_with_one_ratio():
    page = first_page(sample("adverse"))

    assert "Black applicants were denied at 4.8 times the rate of White applicants." in page
    assert [findings(sample("adverse"))[0][at] for at in (2, 5)] == ["4.8 times the rate", "13 more (denied)"]
    # That ratio is 95.2 / 99.0, and the impact ratio 1.0 / 4.8.
    assert "wider than the four-fifths benchmark, though not by the rates of those not denied" in page
    assert not re.search(r"0\.96|0\.21", page)


def test_a_gap_between_two_large_groups_leads_though_a_third_is_the_reference():
    counts = {"White": (9, 231), "Black": (12, 67), "Asian": (0, 15)}
    page = first_page(compared(counts, adverse=True, yes_label="dismissed", unit="employee"))

    assert "Black employees were dismissed at 4.6 times the rate of White employees." in page
    assert "| 3.95 (Strong) |" in page


def test_one_person_does_not_make_the_headline():
    results = compared({"A": (1, 1), "B": (1, 100), "C": (2, 100)}, adverse=True)

    assert headline(results) == "The data neither establish a disparity nor rule one out."
    assert "rests on too few people" in first_page(results)
    assert "standard deviations" not in first_page(results)


def test_the_headline_names_the_split():
    assert headline(sample("splits")) == "Women in Job 33 were selected at 17% of the rate of men."


def test_a_gap_that_only_shows_with_the_splits_combined_leads():
    rows = [row for unit in "abcdefghij" for row in (("Female", unit, 5, 20), ("Male", unit, 9, 20))]
    words = "With the evidence from each unit combined, women were selected at 56% of the rate of men."

    assert headline(counted(rows, ("sex", "unit"), split="unit")) == words


def test_berkeley_names_the_department_and_the_mix():
    page = first_page(sample("berkeley"))

    assert "In department A, male applicants were admitted at 75% of the rate of female applicants." in page
    assert "but not once department is allowed for" in page
    assert "Simpson" not in report_text(sample("berkeley"))
    assert "is not the same in every department" in page


def test_teal_shows_a_failing_stage_under_a_passing_bottom_line():
    page = first_page(sample("teal"))

    assert "At the exam stage, Black employees were advanced at 68% of the rate" in page
    assert "does not show in the process as a whole" in page


def test_availability_can_be_the_whole_report():
    # Hazelwood: 15 of 405 against 15.4%, which would give 62.
    page = first_page(sample("availability"))

    assert "made up a smaller share of those selected than of those available" in page
    assert "15 of the 405 selected whose group is known (3.7%)) | Benchmark (15.4%)" in page
    assert "| 47 fewer (selected)" in page


def test_a_gap_that_only_the_controls_show_leads():
    # B has more degrees, and within each level is hired 20 points less often. Overall the two rates are equal.
    rows = [("A", 1, 1, 160), ("A", 1, 0, 40), ("A", 0, 1, 320), ("A", 0, 0, 480)]
    rows += [("B", 1, 1, 420), ("B", 1, 0, 280), ("B", 0, 1, 60), ("B", 0, 0, 240)]
    results = audit_people(rows, ("group", "degree", "hired"), by="group", decision="hired", control="degree")._results

    assert re.fullmatch(
        r"Allowing for the controls, applicants in group B were (19|20)\.\d percentage points less likely .*",
        headline(results),
    )
    assert "480 of 1,000 (48.0%) hired, before controls) | A (480 of 1,000 (48.0%))" in first_page(results)


def test_a_raw_gap_that_the_controls_account_for_says_so():
    # Both groups hire 75% of those with a degree and 25% of the rest.
    rows = [("A", 1, 1, 300), ("A", 1, 0, 100), ("A", 0, 1, 25), ("A", 0, 0, 75)]
    rows += [("B", 1, 1, 75), ("B", 1, 0, 25), ("B", 0, 1, 100), ("B", 0, 0, 300)]
    results = audit_people(rows, ("group", "degree", "hired"), by="group", decision="hired", control="degree")._results

    assert "The controls account for this gap, which does not by itself justify it." in first_page(results)


def test_a_predictive_tool_leads_with_its_error_rates():
    # ProPublica's table for COMPAS.
    rows = [("Black", 1, 1, 1369), ("Black", 1, 0, 805), ("Black", 0, 1, 532), ("Black", 0, 0, 990)]
    rows += [("White", 1, 1, 505), ("White", 1, 0, 349), ("White", 0, 1, 461), ("White", 0, 0, 1139)]
    settings = {"by": "race", "decision": "high risk", "actual": "reoffended", "adverse": True, "unit": "defendant"}
    results = audit_people(rows, ("race", "high risk", "reoffended"), **settings)._results

    assert "Black defendants were wrongly rated high risk more often than White defendants" in headline(results)
    false_positives, false_negatives, *_ = findings(results)
    assert false_positives[:3] == [
        "Black (805 of 1,795 (44.8%) without the outcome were wrongly rated high risk)",
        "White (349 of 1,488 (23.5%))",
        "21.4 points higher",
    ]
    # At the common rate, 1,795 x 1,154 / 3,283 = 631 would have been.
    assert false_positives[5] == "174 more (such errors)"
    assert false_negatives[0] == "Black (532 of 1,901 (28.0%) with the outcome were missed)"
    assert [row[0] for row in findings(results) if not row[0].startswith("Black")] == []


def test_a_hidden_strong_conclusion_is_allowed_for_without_its_group():
    results = compared({"Rare": (2, 30), "B": (50, 100), "C": (45, 100), "D": (40, 90)}, hide_under=5)

    assert "comparisons shown" in headline(results)
    assert "They may include a disparity" in first_page(results)
    assert "Rare" not in first_page(results)


def test_the_dates_are_those_of_the_settings():
    table = {"sex": ["F", "M"] * 2, "hired": [1, 1, 0, 1], "day": ["2026-02-01"] * 4}
    result = fairstats.audit(
        table, by="sex", decision="hired", date_column="day", since="2026-01-01", until="2026-06-30"
    )

    assert "from January 1, 2026 to June 30, 2026" in first_page(result._results)
    assert "No period was stated." in first_page(compared())


def test_a_bad_outcomes_impact_ratio_is_said_to_be_the_other_way_up():
    # 4.8% against 1.0%.
    assert "an impact ratio of 0.21 (the lower rate over the higher)" in report_text(sample("adverse"))


def test_no_gap_within_strata_is_not_headlined_as_no_gap():
    rows = [("Female", "A", 30, 300), ("Male", "A", 10, 100), ("Female", "B", 40, 100), ("Male", "B", 120, 300)]

    assert headline(counted(rows, ("sex", "job"), strata="job")).startswith("Allowing for job, no statistically")


def test_f_and_m_are_women_and_men_only_in_a_column_of_sex():
    rows = [("F", 12, 40), ("M", 48, 80)]

    assert headline(counted(rows, ("Sex",))) == "Women were selected at 50% of the rate of men."
    assert "whose band is F" in headline(counted(rows, ("Band",)))


def test_a_review_says_which_audit_leads():
    data = {"sex": ["Female", "Male"], "yes": [12, 48], "n": [80, 80]}
    audits = {"Transfers": {"data": data, "decision": "yes", "total": "n"}}
    review = fairstats.review({"by": "sex", "resamples": 0, "audits": audits})

    assert "Transfers: Women were selected at 25% of the rate of men." in review.summary()


def test_the_controls_are_named_and_so_is_their_model():
    rows = [("Female", 1, 1, 10), ("Female", 1, 0, 90), ("Female", 2, 1, 20), ("Female", 2, 0, 60)]
    rows += [("Male", 1, 1, 30), ("Male", 1, 0, 70), ("Male", 2, 1, 50), ("Male", 2, 0, 50)]
    results = audit_people(rows, ("sex", "years", "hired"), by="sex", decision="hired", control="years")._results

    assert "before and after 1 control (years)" in first_page(results)
    assert "logistic regression" in report_text(results)


def test_a_hidden_gap_in_one_stratum_is_not_headlined_as_no_gap_at_all():
    rows = [("F", "A", 35, 100), ("M", "A", 50, 100), ("F", "B", 50, 100), ("M", "B", 35, 100)]
    rows += [(sex, job, 50, 100) for sex in "FM" for job in "CD"]
    results = counted(rows, ("sex", "job"), strata="job", hide_under=5)

    assert headline(results).startswith("Among the comparisons shown")


def test_one_splits_page_allows_for_the_strata_that_it_hides():
    rows = [(sex, job, site, 50, 100) for sex in "FM" for job in "ABCD" for site in "xy"]
    part = next(parts_by_split(counted(rows, ("sex", "job", "site"), strata="job", split="site", hide_under=5)))

    assert "They may include a disparity" in first_page(part)


def test_a_hidden_strong_gap_in_pay_is_allowed_for():
    data = staff(gap=0)
    data.loc[:11, ["Race", "Pay"]] = "Pacific Islander", 30_000
    page = first_page(audit_pay(data, by=["Sex", "Race"], control=["Job", "Years"], hide_under=15)._results)

    assert "comparisons shown" in page
    assert "They may include a disparity" in page


def test_hiding_keeps_the_reason_why_a_gap_in_pay_is_not_strong():
    data = sides(range(100, 110), range(200, 210), Job=[f"Job {each % 10}" for each in range(20)])
    whole, shown = (audit_pay(data, control="Job", hide_under=under)._results for under in (None, 5))

    assert whole.conclusions[0].reasons["p_report"] in first_page(shown)


def test_someone_in_two_splits_makes_two_applications():
    data = {"id": [*range(20)] * 2, "site": ["a"] * 20 + ["b"] * 20, "sex": ["F", "M"] * 20, "hired": [1, 1, 0, 0] * 10}
    result = fairstats.audit(data, by="sex", decision="hired", split="site", id="id", repeats="first", resamples=0)

    assert "40 applications from 20 applicants" in first_page(result._results)


def test_where_nothing_is_strong_every_suggestive_gap_is_named():
    rows = [("Female", "Clerks", 24, 100), ("Male", "Clerks", 40, 100), ("Female", "Cooks", 40, 100)]
    rows += [("Male", "Cooks", 25, 100), ("Female", "Drivers", 40, 100), ("Male", "Drivers", 40, 100)]
    results = counted(rows, ("sex", "job"), split="job")

    assert "Women in Clerks were selected at 60%" in first_page(results)
    assert [row[0].partition(" (")[0] for row in findings(results)] == ["Female, Clerks", "Male, Cooks"]
    assert "What a sample can detect" in report_text(results)


@pytest.mark.parametrize("adverse", [False, True])
def test_data_that_hold_only_yeses_clear_nobody(adverse):
    results = compared({"A": (200, 200), "B": (300, 300)}, adverse=adverse)

    assert headline(results).startswith("No comparison could be made.")
    assert "so no gap could appear" in first_page(results)
    assert "rule out" not in first_page(results)


def test_a_significant_gap_among_very_few_is_mentioned_beside_a_strong_one():
    rows = [("F", "x", 10, 100), ("M", "x", 50, 100), ("F", "y", 0, 1), ("M", "y", 30, 30)]
    page = " ".join(first_page(counted(rows, ("sex", "job"), split="job")).split())

    assert "also a significant gap against women in job “y”, but it rests on very few people." in page


def test_a_share_that_matches_its_benchmark_was_compared():
    results = fairstats.availability({"Black": (1500, 10_000)}, benchmark=0.15)._results

    assert headline(results).startswith("No statistically significant gap was found")


def test_of_two_ages_the_cases_to_review_are_those_of_the_surer_gap():
    # People in their forties were laid off as often as the young, so the gap at 40 is only that at 50 diluted.
    rows = [(30, 1, 50), (30, 0, 450), (45, 1, 30), (45, 0, 270), (55, 1, 150), (55, 0, 450)]
    results = audit_people(rows, ("age", "out"), report="layoff", decision="out", age="age", resamples=0)._results

    assert [each.age_threshold for each in results.conclusions if each.strength == "strong"] == [50, 40]
    assert "the 150 cases in which employees aged 50 and over were selected for layoff." in first_page(results)


def test_a_headline_about_errors_is_followed_by_the_gap_in_who_was_selected():
    rows = [("A", 1, 1, 300), ("A", 0, 1, 200), ("A", 1, 0, 100), ("A", 0, 0, 400)]
    rows += [("B", 1, 1, 150), ("B", 0, 1, 350), ("B", 1, 0, 50), ("B", 0, 0, 450)]
    rows = [(group, picked, "Meets" if good else "Below", n) for group, picked, good, n in rows]
    settings = {"decision": "picked", "by": "group", "actual": "rating", "actual_yes": "Meets", "resamples": 0}
    results = audit_people(rows, ("group", "picked", "rating"), **settings)._results

    assert "the outcome “rating: Meets”" in headline(results)
    # 200 of 1,000 against 400 of 1,000.
    assert "were selected at 50% of the rate" in first_page(results)
    # Both errors and the rates: the overview lists as many strong gaps as page one counts.
    assert "one of three gaps" in first_page(results)
    assert report_text(results).partition("the strong ones first")[2].partition("Table 2")[0].count("(Strong)") == 3


def test_a_gap_in_scores_gets_no_row_for_a_chance_gap_against_a_third_group():
    # C has the highest rate by chance, and so is the reference. B's low scores are all under the cutoff anyway.
    rows = [("A", 40, 150), ("A", 45, 150), ("A", 70, 100), ("B", 10, 150), ("B", 15, 150), ("B", 70, 100)]
    rows += [("C", 10, 10), ("C", 15, 10), ("C", 70, 10)]
    results = audit_people(rows, ("group", "score"), score="score", cutoff=60, by="group", resamples=0)._results

    assert (results.conclusions[0].group, results.conclusions[0].against) == ("B", "A")
    assert results.analyses[0].reference == "C"
    assert "| C (10 of 30" not in first_page(results)
