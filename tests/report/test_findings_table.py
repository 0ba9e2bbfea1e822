"""The table of findings, and one number for one finding. Every figure follows from the counts given beside it."""

import re

import numpy as np
import pytest

import fairstats
from fairstats.report.html import render_html
from tests.analysis.amounts.staff import audit_pay, staff
from tests.audits import audit_people
from tests.report.samples import (
    SAMPLES,
    awkward_audit,
    compared,
    counted,
    findings,
    first_page,
    fits_on_page_one,
    report_text,
    sample,
    with_settings,
)
from tests.variants import slow_except

# Black against White is 0.40, and against the small reference 0.30.
SMALL_REFERENCE = {"White": (300, 600), "Black": (60, 300), "Asian": (8, 12)}


def in_jobs(*jobs, **settings):
    rows = [(race, job, *counts) for job in jobs for race, counts in SMALL_REFERENCE.items()]
    return counted(rows, ("race", "job"), min_share=0, **settings)


def test_the_headline_names_a_gap_that_is_significant_only_alone_and_then_says_so():
    results = compared({"A": (30, 50), "B": (19, 50), "C": (25, 50), "D": (26, 50), "E": (27, 50)})
    headline, how_sure = first_page(results).splitlines()[2:4]

    assert headline == "People in group B were selected at 63% of the rate of people in group A."
    assert how_sure.startswith(
        "Taken alone, as is the legal convention, the gap is statistically significant (p = 0.045)"
    )
    assert "it could be chance" in how_sure


def test_the_headline_names_a_gap_in_scores_that_decided_nothing():
    table = {"sex": ["Female", "Male"] * 200, "hired": [1, 1, 0, 0] * 100, "test": np.arange(400) % 7 + [0, 2] * 200}
    page = first_page(fairstats.audit(table, by="sex", decision="hired", score="test")._results)

    assert page.splitlines()[2] == "Female applicants scored lower on average than male applicants."
    assert "It is not graded as a conclusion" in page


def test_a_tool_that_gives_a_good_outcome_leads_with_those_whom_it_missed():
    rows = [("Black", 1, 1, 60), ("Black", 0, 1, 60), ("Black", 1, 0, 10), ("Black", 0, 0, 290)]
    rows += [("White", 1, 1, 95), ("White", 0, 1, 25), ("White", 1, 0, 120), ("White", 0, 0, 180)]
    results = audit_people(rows, ("race", "hired", "did well"), by="race", decision="hired", actual="did well")._results

    assert "the decision missed Black applicants more often than White" in first_page(results).splitlines()[2]


def test_a_primary_comparison_is_said_to_have_been_declared():
    rows = [(sex, f"Site {site}", yes, 80) for site in range(12) for sex, yes in (("Female", 28), ("Male", 34))]
    results = counted(rows, ("sex", "site"), split="site", primary="sex")

    assert findings(results)[0][4].endswith("(Strong)")
    assert "The preparer declared this comparison primary" in first_page(results)
    assert "explanation even allowing for every comparison" not in report_text(results)


def test_a_primary_comparison_has_its_row_though_one_split_accounts_for_it():
    rows = [("F", "A", 10, 200), ("M", "A", 80, 200)] + [(sex, site, 30, 100) for sex in "FM" for site in "BC"]
    results = counted(rows, ("sex", "site"), split="site", primary="sex")

    assert [row[0].partition(" (")[0] for row in findings(results)] == ["Female, Site A", "Female, all combined"]
    assert "The preparer declared this comparison primary" in first_page(results)


def test_a_primary_comparison_that_found_nothing_is_told_too():
    rows = [(sex, race, yes, 100) for sex, yes in (("Female", 20), ("Male", 50)) for race in "AB"]
    page = first_page(counted(rows, ("sex", "race"), by=["sex", "race"], primary="race"))

    assert re.search(
        r"The primary comparison, as the .* gives no strong .* the impact ratio is 1.00, and p = 1.000", page
    )


def test_a_gap_in_one_job_has_the_gap_over_all_jobs_beside_it():
    data = staff(gap=0)
    job = data["Job"].mode()[0]
    data.loc[(data["Sex"] == "Female") & (data["Job"] == job), "Pay"] *= 0.6
    rows = findings(audit_pay(data, control=["Job", "Years"])._results)

    assert sorted(job in row[0] for row in rows) == [False, True]


def test_a_review_names_the_audits_that_found_nothing():
    def table(women):
        return {"data": {"sex": ["F", "M"], "yes": [women, 48], "n": [80, 80]}, "decision": "yes", "total": "n"}

    review = fairstats.review({"by": "sex", "resamples": 0, "audits": {"Hires": table(12), "Moves": table(47)}})

    assert "In Moves, no comparison gives strong or suggestive evidence" in first_page(review._results)
    assert "Each is compared by sex." in first_page(review._results)


def test_a_gap_in_scores_gives_who_passed_and_lends_the_ratio_no_stars():
    # 7 of 20 reach 70, against 11 of 20: Fisher's p is 0.34.
    scores = [*range(30, 56, 2), *[70] * 7, *[69] * 9, *range(70, 92, 2)]
    table = {"race": (["Black"] * 20 + ["White"] * 20) * 2, "job": ["Cook"] * 40 + ["Nurse"] * 40}
    table["score"] = scores + [*range(60, 80)] * 2
    results = fairstats.audit(table, by="race", score="score", cutoff=70, split="job")._results
    by_score, by_rate = findings(results)

    assert by_score[4].endswith("(Strong)")
    assert by_rate[:3] == ["Black, Cook (7 of 20 (35.0%) selected)", "White (11 of 20 (55.0%))", "0.64 times the rate"]
    assert by_rate[4].endswith("(Not significant)")
    assert "Cook | 0.64 (scores**) | ref." in report_text(results)


def test_the_grid_the_table_the_chart_and_the_appendix_give_the_concluded_pair():
    results = in_jobs("Clerk", "Cook", "Driver", "Nurse", split="job")
    text, page = report_text(results), render_html(results)

    assert "Clerk | ref. | 0.40** (against White) | 0.75" in text
    assert re.search(
        r"Black, against White \| 1,200 \| 240 \| 20.0% \| 0.40 \|.*indicated\*\*", text.partition("Appendix: ")[2]
    )
    assert not re.search(r"\| 0.30 \|.*\*", text)
    assert ">0.40</text>" in page
    assert ">0.30</text>" not in page


def test_the_strata_are_those_of_the_concluded_pair():
    strata = report_text(in_jobs("Clerk", "Cook", strata="job")).partition("Is it just the mix?")[2]

    assert "Black people against White people, by job" in strata
    assert "Clerk | 60 of 300 | 300 of 600 | 0.40" in strata


def test_a_warning_stands_beside_the_finding_that_it_bears_on_and_no_other_is_counted():
    rows = [("Female", "x", 10, 100), ("Male", "x", 50, 100), ("", "x", 10, 50), ("Female", "y", 60, 100)]
    rows += [("Male", "y", 20, 100), ("Female", "z", 10, 10), ("Male", "z", 10, 10)]
    results = counted(rows, ("sex", "job"), split="job")

    assert [row[0] for row in findings(results)] == [
        "Female, Job x (10 of 100 (10.0%) selected [1])",
        "Male, Job y (20 of 100 (20.0%) selected)",
    ]
    assert "[1] Warning. The group is not known for 50 of 250" in first_page(results)
    assert len(re.findall("[Ww]arning", first_page(results))) == 1


def test_a_gap_is_put_between_the_stage_that_people_reached_and_the_next():
    reached = {"White": (100, 40, 30, 30), "Black": (100, 80, 10, 10)}
    stages = ["Review", "Phone", "Onsite", "Offer"]
    rows = [(race, stage, n) for race, counts in reached.items() for stage, n in zip(stages, counts, strict=True)]
    page = first_page(audit_people(rows, ("race", "stage"), by="race", furthest_stage="stage", stage=stages)._results)

    assert "At the step from Phone to Onsite, Black applicants were advanced at 33%" in page
    assert "what decides who passes the step from Phone to Onsite" in page


def test_simpsons_paradox_is_named_where_a_gap_reverses():
    rows = [("Female", "A", 120, 800), ("Male", "A", 10, 200), ("Female", "B", 150, 200), ("Male", "B", 480, 800)]

    assert "This is Simpson’s paradox" in first_page(counted(rows, ("sex", "job"), strata="job"))


def test_a_gap_in_pay_says_who_is_left_out_for_want_of_a_control():
    data = staff(gap=0)
    is_low = (data["Sex"] == "Female") & (data.index % 3 == 0)
    data.loc[is_low, "Pay"] *= 0.7
    page = first_page(audit_pay(data.assign(Job=data["Job"].mask(is_low)), control="Job", ask=False)._results)

    assert f"That leaves out {is_low.sum()} employees who lack a control." in page


def test_an_attribute_with_no_finding_has_a_sentence_in_place_of_its_grid():
    rows = [(sex, race, job, yes, 100) for job in "xy" for race in "AB" for sex, yes in (("Female", 20), ("Male", 50))]
    text = report_text(counted(rows, ("sex", "race", "job"), by=["sex", "race"], split="job"))

    assert "shaded by the evidence: sex\n" in text
    assert "By race, no comparison gives strong or suggestive evidence of a gap." in text


def test_the_terminal_leads_with_the_same_table():
    lines = fairstats.compare({"Black": (12, 40), "White": (48, 80)}).summary(width=120).splitlines()
    first = next(at for at, line in enumerate(lines) if line.startswith("──"))

    assert re.split(r"  +", lines[first + 1]) == [
        "Black",
        "White",
        "0.50 times the rate",
        "0.29 to 0.79",
        "3.10",
        "8 fewer",
    ]


def test_findings_that_do_not_fit_are_counted_and_all_listed_later():
    rows = [row for job in range(30) for row in (("Female", f"Job {job}", 10, 200), ("Male", f"Job {job}", 90, 200))]
    results = counted(rows, ("sex", "job"), split="job")
    listed = report_text(results).partition("Conclusions, the strong ones first")[2].partition("Table 2")[0]

    # The jobs combined are one more.
    assert f"strong evidence of {31 - len(findings(results))} further gaps, against women." in first_page(results)
    assert len(re.findall(r"Female, Job \d+", listed)) == 30


@pytest.mark.parametrize("paper", slow_except(["letter", "a4"], "letter"))
@pytest.mark.parametrize("name", slow_except(SAMPLES, "fourteen_groups"))
def test_page_one_is_one_page(name, paper):
    assert fits_on_page_one(with_settings(sample(name), paper=paper))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_so_is_that_of_awkward_data(seed):
    assert fits_on_page_one(awkward_audit(seed))
