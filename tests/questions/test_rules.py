"""Each doubt is raised where it matters, and its first answer gives the counts that the data were built from."""

import numpy as np
import pandas as pd
import pytest

import fairstats
from tests.questions.exports import against, asked, counts, dismissals, rows, two_vacancies

EVEN = {"Woman": (30, 100), "Man": (30, 100)}
BY_STATUS = {"decision": "Result", "selected": "Placed", "by": "Gender"}


def even_but_for(value, yes="Placed"):
    """Both sexes get 30 yeses and 70 noes, and 120 more women have this value."""
    kinds = [(sex, result, size) for sex in ("Woman", "Man") for result, size in ((yes, 30), ("Unsuccessful", 70))]
    return rows(["Gender", "Result"], *kinds, ("Woman", value, 120))


def answered(data, code, **settings):
    (question,) = asked(data, **settings)
    assert question.code == code
    return fairstats.audit(data, resamples=0, **settings | question.answers[0].settings)


@pytest.mark.parametrize("name", ["Dismissed", "was_fired", "Loan denied", "isFlagged", "Not retained"])
def test_a_bad_outcome_read_as_good(name):
    data = dismissals().rename(columns={"Dismissed": name})

    assert against(answered(data, "yes_seems_bad", decision=name, by="Gender")) == {"Woman"}


def test_a_good_outcome_read_as_bad():
    data = dismissals().rename(columns={"Dismissed": "Promoted"})

    assert against(answered(data, "yes_seems_good", decision="Promoted", adverse=True, by="Gender")) == {"Man"}


def test_a_price_read_as_pay():
    noise = np.random.default_rng(0).normal(0, 0.2, 200)
    data = pd.DataFrame({"Race": ["Black", "White"] * 100, "Interest rate": np.tile([7.0, 6.5], 100) + noise})

    with pytest.raises(fairstats.QuestionError) as error:
        fairstats.audit(data, amount="Interest rate", by="Race", domain="lending")

    assert error.value.questions[0].answers[0].settings == {"adverse": True}


@pytest.mark.parametrize(
    ("value", "code"),
    [
        ("Application withdrawn", "undecided_counted_as_no"),
        ("No show", "undecided_counted_as_no"),
        ("On hold", "undecided_counted_as_no"),
        ("Moved abroad", "value_unplaced"),
    ],
)
def test_a_value_that_is_no_decision(value, code):
    assert counts(answered(even_but_for(value), code, **BY_STATUS)) == EVEN


@pytest.mark.parametrize(
    ("value", "code"), [("Declined offer", "offer_counted_as_no"), ("Placed (agency)", "yes_counted_as_no")]
)
def test_a_yes_by_another_name(value, code):
    assert counts(answered(even_but_for(value), code, **BY_STATUS)) == {"Woman": (150, 220), "Man": (30, 100)}


def test_withdrawals_that_only_the_reason_shows():
    data = even_but_for("Withdrew")
    data["Disposition reason"] = data["Result"].map({"Withdrew": "Took another job", "Unsuccessful": "Failed test"})

    result = answered(data.replace({"Withdrew": "Unsuccessful"}), "undecided_counted_as_no", **BY_STATUS)

    assert counts(result) == EVEN


def test_blanks_that_are_the_noes():
    kinds = [("Woman", "Yes", 20), ("Woman", "No", 10), ("Woman", None, 170), ("Man", "Yes", 60), ("Man", "No", 30)]
    data = rows(["Gender", "Admitted"], *kinds, ("Man", None, 110))

    result = answered(data, "blank_may_be_no", decision="Admitted", by="Gender")

    assert counts(result) == {"Woman": (20, 200), "Man": (60, 200)}


def test_a_stand_in_for_no_date():
    kinds = [("Woman", "2026-03-01", 40), ("Woman", None, 60), ("Man", "2026-04-01", 10), ("Man", "9999-12-31", 90)]
    settings = {"decision": "End date", "map": {"End date": {"*": "Yes"}}, "blank": "no", "adverse": True}

    result = answered(rows(["Gender", "End date"], *kinds), "stand_in_date", by="Gender", **settings)

    assert counts(result) == {"Woman": (40, 100), "Man": (10, 100)}


def test_each_person_several_times():
    people = rows(["Gender", "Offered"], ("Woman", "Y", 12), ("Woman", "N", 48), ("Man", "Y", 20), ("Man", "N", 40))
    people["Candidate no."] = [f"C{number:04}" for number in range(len(people))]

    result = answered(pd.concat([people] * 6), "id_repeats", decision="Offered", by="Gender")

    assert counts(result) == {"Woman": (12, 60), "Man": (20, 60)}
    assert not against(result)


def test_a_code_is_no_id_though_the_export_is_sorted_by_group():
    data = dismissals().assign(Code=[str(4000 + number % 20) for number in range(400)])
    data = pd.concat([data] * 3).sort_values("Gender")

    result = fairstats.audit(data, decision="Dismissed", adverse=True, by="Gender", resamples=0)

    assert "id_repeats" not in {each.code for each in result.caveats}


def test_a_table_of_counts():
    table = [("Woman", "Y", 60), ("Woman", "N", 540), ("Man", "Y", 240), ("Man", "N", 360)]
    data = pd.DataFrame(table, columns=["Gender", "Offered", "Headcount"])

    result = answered(data, "rows_may_be_counts", decision="Offered", by="Gender")

    assert counts(result) == {"Woman": (60, 600), "Man": (240, 600)}


def test_totals_under_another_word():
    table = [("North", "Woman", 10, 50), ("North", "Man", 15, 50), ("South", "Woman", 12, 60), ("South", "Man", 18, 60)]
    table += [("Nationwide", "Woman", 22, 110), ("Nationwide", "Man", 33, 110)]
    data = pd.DataFrame(table, columns=["Region", "Gender", "Offers", "Candidates"])

    result = answered(data, "rows_may_be_totals", decision="Offers", total="Candidates", by="Gender")

    assert counts(result) == {"Woman": (22, 110), "Man": (33, 110)}


@pytest.mark.parametrize("other", ["Latino", "HISP"])
def test_one_group_under_two_labels(other):
    kinds = [(label, *each) for label in ("Hispanic", other) for each in (("Y", 8), ("N", 42))]
    data = rows(["Ethnicity", "Offered"], *kinds, ("White", "Y", 60), ("White", "N", 140))

    result = answered(data, "similar_labels", decision="Offered", by="Ethnicity")

    assert sorted(counts(result).values()) == [(16, 100), (60, 200)]


def test_ages_that_are_not_in_bands():
    ages = np.tile(np.arange(20, 60), 10)
    data = pd.DataFrame({"Age": ages, "Offered": np.arange(400) // 40 < np.where(ages < 40, 4, 2)})

    result = answered(data, "numbers_as_groups", decision="Offered", by="Age")

    assert sorted(counts(result).values()) == [(40, 200), (80, 200)]


def test_a_gap_that_goes_within_each_vacancy():
    assert not against(answered(two_vacancies(), "pool_unused", decision="Offered", by="Gender"))


def test_strata_that_follow_from_the_decision():
    data = dismissals().rename(columns={"Dismissed": "Offered"})
    data["Note"] = np.where(data["Offered"] == "Y", "Best fit", np.where(data.index % 2, "Skills", "Experience"))

    assert against(answered(data, "follows_the_decision", decision="Offered", by="Gender", strata="Note")) == {"Man"}


def in_two_parts(name, weighed, never, *, women_weighed):
    """Of those weighed, 30% of men get a yes, and 120 women. 600 more women and 40 men never could."""
    kinds = [("Man", weighed, "Y", 120), ("Man", weighed, "N", 280), ("Man", never, "N", 40)]
    kinds += [("Woman", weighed, "Y", 120), ("Woman", weighed, "N", women_weighed - 120), ("Woman", never, "N", 600)]
    return rows(["Gender", name, "Offered"], *kinds)


@pytest.mark.parametrize("column", [("Record", "Applicant", "Lead"), ("Eligible to bid", "Y", "N")])
def test_people_who_were_never_in_the_running(column):
    data = in_two_parts(*column, women_weighed=400)

    result = answered(data, "never_in_the_running", decision="Offered", by="Gender")

    assert counts(result) == {"Woman": (120, 400), "Man": (120, 400)}


def test_a_screen_is_raised_where_it_masks_a_gap_and_never_to_explain_one_away():
    settings = {"decision": "Offered", "by": "Gender"}
    explains = in_two_parts("Has a license", "Y", "N", women_weighed=400)
    masks = in_two_parts("Has a license", "Y", "N", women_weighed=200)

    assert against(fairstats.audit(explains, resamples=0, **settings)) == {"Woman"}
    assert against(answered(masks, "never_in_the_running", **settings)) == {"Man"}


@pytest.mark.parametrize(("name", "labels"), [("Intake", ["Spring", "Fall"]), ("Internal applicant", ["Y", "N"])])
def test_contests_that_are_no_job_or_site(name, labels):
    data = two_vacancies().rename(columns={"Vacancy": name})
    data[name] = data[name].map(dict(zip(["V-1", "V-2"], labels, strict=True)))

    assert not against(answered(data, "pool_unused", decision="Offered", by="Gender"))


def test_a_rank_read_as_a_score():
    data = pd.DataFrame({"Class rank": range(1, 201), "Gender": ["Man"] * 70 + ["Woman", "Man"] * 30 + ["Woman"] * 70})

    assert against(answered(data, "lower_seems_better", score="Class rank", cutoff=101, by="Gender")) == {"Woman"}


def test_those_who_quit_among_those_not_retained():
    kinds = [(sex, *each) for sex in ("Woman", "Man") for each in (("Y", None, 180), ("N", "Restructuring", 20))]
    data = rows(["Gender", "Retained", "Exit reason"], *kinds, ("Woman", "N", "Took a new job", 80))

    result = answered(data, "own_choice_counted_as_yes", decision="Retained", by="Gender")

    assert counts(result) == {"Woman": (180, 200), "Man": (180, 200)}


@pytest.mark.parametrize("value", ["Declined", "Paperwork sent", "No show"])
def test_every_place_is_offered_for_a_value(value):
    (question,) = asked(even_but_for(value), **BY_STATUS)

    assert {name for each in question.answers for name in each.settings} == {"selected", "drop", "confirm"}


def test_hispanic_people_inside_a_race():
    kinds = [
        ("White", "No", "Y", 180),
        ("White", "No", "N", 420),
        ("White", "Yes", "Y", 30),
        ("White", "Yes", "N", 270),
    ]
    data = rows(["Race", "Latino", "Offered"], *kinds, ("Asian", "No", "Y", 50), ("Asian", "No", "N", 150))

    assert against(answered(data, "ethnicity_unused", decision="Offered", by="Race")) == {"Hispanic or Latino"}


def test_noes_without_a_date():
    kinds = [("Woman", "Y", "2026-02-01", 20), ("Woman", "N", "2026-02-01", 20), ("Woman", "N", None, 160)]
    kinds += [("Man", "Y", "2026-02-01", 60), ("Man", "N", "2026-02-01", 60), ("Man", "N", None, 80)]
    settings = {"decision": "Offered", "by": "Gender", "date_column": "Closed on", "since": "2026-01-01"}

    result = answered(rows(["Gender", "Offered", "Closed on"], *kinds), "undated_left_out", **settings)

    assert counts(result) == {"Woman": (20, 200), "Man": (60, 200)}


def test_keys_that_differ_only_in_case():
    roster = pd.DataFrame({"Login": [f"u{number}" for number in range(200)], "Gender": ["Woman", "Man"] * 100})
    promoted = pd.DataFrame({"Login": [f"u{number}" if number % 2 else f"U{number}" for number in range(60)]})
    join = [{"data": promoted, "on": "Login", "found": "Promoted"}]

    assert counts(answered(roster, "keys_in_another_case", join=join, decision="Promoted", by="Gender")) == EVEN


def test_a_doubt_that_changes_nothing_is_only_noted():
    kinds = [(sex, *each) for sex in ("Woman", "Man") for each in (("Placed", 30), ("Rejected", 70), ("Withdrew", 5))]

    result = fairstats.audit(rows(["Gender", "Result"], *kinds), resamples=0, **BY_STATUS)

    assert not result.questions
    assert "undecided_counted_as_no" in {each.code for each in result.caveats}


def test_a_column_that_does_not_go_with_the_groups_is_never_raised():
    data = dismissals().assign(Vacancy=[f"V-{number % 7}" for number in range(400)])

    result = fairstats.audit(data, decision="Dismissed", adverse=True, by="Gender", resamples=0)

    assert "pool_unused" not in {each.code for each in result.caveats}


def test_many_small_strata_do_not_make_an_unrelated_column_look_uneven():
    random, size = np.random.default_rng(0), 12_000
    is_female = random.random(size) < 0.5
    data = {
        "Sex": np.where(is_female, "F", "M"),
        "Requisition": random.integers(size // 6, size=size),
        "Site": [f"Site {each}" for each in random.integers(150, size=size)],
        "Hired": random.random(size) < np.where(is_female, 0.25, 0.32),
    }

    assert fairstats.audit(data, decision="Hired", by="Sex", strata="Requisition").conclusions[0].group == "F"


@pytest.mark.parametrize("files", [1, 2])
def test_a_joins_key_is_tried_as_the_id_on_every_row(tmp_path, monkeypatch, files):
    """Per application the sexes fare alike, but men apply four times. Some keys are blank, or not in the table."""
    monkeypatch.setattr("fairstats.ingest.read.SAMPLED_CELLS", 3_000)
    women = [(f"W{number}", "Y" if number % 4 == 0 else "N") for number in range(400)]
    men = [(f"M{number}", result) for number in range(200) for result in "YNNN"]
    data = pd.DataFrame([*women, *men, *[("", "N"), ("X1", "Y")] * 5], columns=["Candidate", "Offered"])
    paths = [tmp_path / f"applications{number}.csv" for number in range(files)]
    for number, path in enumerate(paths):
        data.sample(frac=1, random_state=0)[number::files].to_csv(path, index=False)
    keys = sorted({key for key, _ in (*women, *men)})
    people = pd.DataFrame({"Candidate": keys, "Gender": ["Woman" if "W" in key else "Man" for key in keys]})

    (question,) = asked(paths, decision="Offered", by="Gender", join=[{"data": people, "on": "Candidate"}])

    once, each_row, as_read = (answer.concludes for answer in question.answers)
    assert question.code == "id_repeats"
    assert "0.25" in once  # 100 of 400 women, against all 200 men
    assert each_row == as_read != once
