"""Which doubts stop a run, which are only noted, and what the answers say."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import fairstats
from fairstats.kinds.registry import make_spec
from fairstats.questions.outcomes import Outcome
from fairstats.questions.reading import questioned_tally
from tests.questions.exports import asked, counts, rows, two_vacancies

HIRES = {"decision": "Status", "selected": "Hired", "by": "Sex"}


def codes(questions):
    return [each.code for each in questions]


def levels(result):
    return {each.code: each.level for each in result.caveats}


def hires(*more):
    """Women are hired at a third of men's rate."""
    kinds = ("F", "Hired", 60), ("F", "Rejected", 340), ("M", "Hired", 180), ("M", "Rejected", 220)
    return rows(["Sex", "Status"], *kinds, *more)


def test_a_doubt_that_changes_who_has_a_suggestive_gap_is_asked_about():
    # Fisher's p is 0.031 for Black against White, which is not strong among three pairs.
    kinds = [(race, "Y", n) for race, n in (("Black", 24), ("White", 11), ("Asian", 17))]
    data = rows(["Race", "Dismissed"], *kinds, *((race, "N", 200 - n) for race, _, n in kinds))

    (question,) = asked(data, decision="Dismissed", by="Race")

    assert "no strong evidence" in question.answers[0].concludes
    assert "suggestive evidence against “Black” (2.18 times the rate)" in question.answers[0].concludes


def test_a_code_that_inflates_the_gap_after_controls_is_asked_about():
    random = np.random.default_rng(0)
    is_black = random.random(4000) < 0.3
    score = (random.normal(720, 40, 4000) - 45 * is_black).round()
    is_denied = random.random(4000) < 1 / (1 + np.exp((score - 660) / 20))
    score[:40] = 9999
    data = pd.DataFrame({"Race": np.where(is_black, "Black", "White"), "Credit score": score, "Denied": is_denied})

    (question,) = asked(
        data, decision="Denied", adverse=True, by="Race", control="Credit score", straight="Credit score"
    )

    assert question.values == {"9999": 40}
    assert all("strong evidence of a gap against “Black”" in each.concludes for each in question.answers)
    assert "the controls account for it" in question.answers[0].concludes
    assert "points after controls" in question.answers[1].concludes


def test_withdrawals_that_change_no_conclusion_are_only_noted():
    data = hires(("F", "Withdrew", 40), ("M", "Withdrew", 40))

    assert "undecided_counted_as_no" in levels(fairstats.audit(data, **HIRES))


def test_a_label_that_may_be_no_group_is_asked_about_where_it_is_the_reference():
    highest, between = (hires(("Joint", "Hired", n), ("Joint", "Rejected", 100 - n)) for n in (46, 43))

    assert codes(asked(highest, **HIRES)) == ["label_may_be_no_group"]
    assert "label_may_be_no_group" in levels(fairstats.audit(between, **HIRES))


def test_single_ages_and_a_code_among_them_are_asked_about_together_and_once():
    data = hires().assign(Age=[8888, *range(25, 64)] * 20)
    settings = HIRES | {"by": ["Sex", "Age"]}

    questions = asked(data, **settings)
    for each in questions:
        settings |= each.answers[0].settings

    assert codes(questions) == ["label_may_be_no_group", "numbers_as_groups"]
    assert sum(n for row in fairstats.audit(data, **settings).analyses[1].groups if (n := row.n)) == 780


@pytest.mark.parametrize("role", [{"alternative": "New"}, {"component": ["Old", "New"], "confirm": ["Old"]}])
def test_a_code_in_another_score_is_asked_about(role):
    old = np.arange(400) % 100
    data = pd.DataFrame({"Sex": ["F", "M"] * 200, "Old": old, "New": np.where(np.arange(400) == 99, 999, old)})

    (question,) = asked(data, score="Old", cutoff=50, by="Sex", **role)

    assert (question.column, question.answers[0].settings) == ("New", {"drop": {"New": ["999"]}})


def leavers():
    """A tenth of each sex left, but the women were dismissed and most of the men resigned."""
    roster = pd.DataFrame({"Employee ID": range(1000), "Sex": ["F", "M"] * 500})
    is_dismissed = [number % 2 == 0 or number < 20 for number in range(100)]
    exits = {
        "Employee ID": range(100),
        "Exit type": np.where(is_dismissed, "Involuntary", "Voluntary"),
        "Exit reason": np.where(is_dismissed, "Conduct", "Resigned"),
    }
    return roster, {"data": pd.DataFrame(exits), "on": "Employee ID"}


def test_resignations_in_a_joined_list_are_asked_about_once():
    roster, join = leavers()
    settings = {"join": [join | {"found": "Left"}], "decision": "Left", "adverse": True, "by": "Sex"}

    (question,) = asked(roster, **settings)

    assert question.values == {"Voluntary": 40}
    found = counts(fairstats.audit(roster, **settings, **question.answers[0].settings))
    assert sorted(found.values()) == [(10, 460), (50, 500)]


def test_other_answers_suppose_the_likely_direction():
    roster, join = leavers()

    direction, choice = asked(roster, join=[join | {"found": "Left"}], decision="Left", by="Sex")

    assert direction.code == "yes_seems_bad"
    assert "suppose the first answer about 'Left'" in choice.text
    # 50 of 500 against 10 of 460.
    assert "(4.60 times the rate)" in choice.answers[0].concludes


def test_the_opposite_of_a_yes_is_no_spelling_of_it():
    roster, join = leavers()

    result = fairstats.audit(
        roster, join=[join], decision="Exit type", selected="Involuntary", blank="no", adverse=True, by="Sex"
    )

    assert "yes_counted_as_no" not in levels(result)


def test_an_approval_that_was_not_taken_up_is_no_denial():
    data = hires(("F", "Approved but not accepted", 50)).replace({"Hired": "Originated", "Rejected": "Denied"})

    result = fairstats.audit(data, decision="Status", selected="Denied", adverse=True, by="Sex")

    assert "yes_counted_as_no" not in levels(result)


def test_a_label_that_is_the_reference_only_once_the_direction_is_settled_is_asked_about_at_once():
    kinds = [(sex, "Y", n) for sex, n in (("Female", 150), ("Male", 90), ("Joint", 88))]
    data = rows(["Sex", "Denied"], *kinds, *((sex, "N", 400 - n) for sex, _, n in kinds))

    assert codes(asked(data, decision="Denied", by="Sex")) == ["yes_seems_bad", "label_may_be_no_group"]


def test_an_offer_that_the_candidate_gave_back_was_made():
    data = hires(("F", "Offer Rescinded by Candidate", 120))

    assert codes(asked(data, **HIRES)) == ["offer_counted_as_no"]


def test_withdrawals_that_swell_a_findings_counts_are_a_warning():
    few, many = (hires(("F", "Withdrew", n), ("M", "Withdrew", n)) for n in (4, 60))

    assert levels(fairstats.audit(few, **HIRES))["undecided_counted_as_no"] == "note"
    assert levels(fairstats.audit(many, **HIRES))["undecided_counted_as_no"] == "warning"


@pytest.mark.parametrize(
    ("theirs", "differs"), [("accounted_for", True), ("remains", True), ("not_significant", False), (None, False)]
)
def test_what_the_controls_do_to_a_strong_gap_matters(theirs, differs):
    spec = make_spec(HIRES)
    found = Outcome.of(questioned_tally(hires(), spec), spec)
    one, other = (
        replace(found, comparisons=[each.model_copy(update={"after_controls": effect}) for each in found.comparisons])
        for effect in ("not_significant", theirs)
    )

    assert one.differs_from(other) is differs


@pytest.mark.parametrize(
    ("code", "scale", "times"), [(-1, range(101), 1), (0, range(9, 101), 20), (99, range(1, 6), 1)]
)
def test_a_code_among_scores_is_not_filed(code, scale, times):
    scores = np.resize(scale, 400)
    scores[100 : 100 + times] = code
    data = pd.DataFrame({"Sex": ["Female", "Male"] * 200, "Race": ["White"] * 200 + ["Asian"] * 200, "Score": scores})

    (question,) = asked(data, score="Score", by=["Sex", "Race"], report="ll144")

    assert question.values == {str(code): times}


@pytest.mark.parametrize("scores", [(0, 50, 75, 100), range(11), range(-5, 6), range(0, 101, 10), range(100)])
def test_the_end_of_a_scale_is_no_code(scores):
    data = pd.DataFrame({"Sex": ["F", "M"] * 550, "Score": np.resize(scores, 1100)})

    assert "number_may_be_a_code" not in levels(fairstats.audit(data, score="Score", by="Sex"))


@pytest.mark.parametrize("is_main_sampled", [False, True])
def test_a_long_joined_tables_unused_column_is_asked_about(tmp_path, monkeypatch, is_main_sampled):
    monkeypatch.setattr("fairstats.ingest.read.SAMPLED_CELLS", 20_000 if is_main_sampled else 48_000)
    data = pd.concat([two_vacancies()] * 10).sort_values("Vacancy").assign(Key=range(4800))
    data[["Key", "Gender", "Vacancy"]].to_csv(tmp_path / "people.csv", index=False)
    join = [{"data": tmp_path / "people.csv", "on": "Key"}]

    (question,) = asked(
        data[["Key", "Offered"]].sample(frac=1, random_state=0), decision="Offered", by="Gender", join=join
    )

    assert (question.code, question.column) == ("pool_unused", "Vacancy")
    assert "no strong evidence" in question.answers[0].concludes


def test_a_filter_settles_no_doubt_about_the_values_that_it_lets_through():
    data = pd.concat([two_vacancies(), rows(["Vacancy", "Gender", "Offered"], ("V-3", "Man", "N", 5))])
    settings = {"decision": "Offered", "by": "Gender"}

    assert codes(asked(data, **settings, drop={"Vacancy": ["V-3"]})) == ["pool_unused"]
    assert "pool_unused" not in levels(fairstats.audit(data, **settings, keep={"Vacancy": ["V-1"]}))


def test_a_filters_value_that_the_sample_lacks_hides_no_doubt(monkeypatch):
    monkeypatch.setattr("fairstats.ingest.read.SAMPLED_CELLS", 6_000)
    data = pd.concat([two_vacancies()] * 10).assign(Kind=["Usual", "Rare", *["Usual"] * 4798])

    assert codes(asked(data, decision="Offered", by="Gender", keep={"Kind": ["Usual", "Rare"]})) == ["pool_unused"]


def test_spellings_of_a_job_title_are_told_to_the_operator_and_stop_no_analysis():
    titles = ["Senior Analyst", "Sr. Analyst", "Picker", "Packer", "Engineer I", "Engineer II", "C# Dev", "C++ Dev"]
    data = pd.DataFrame({"Title": titles * 5, "Age": range(25, 65), "Laid off": ["Y", "N", "N", "N", "N"] * 8})
    settings = {"report": "layoff", "decision": "Laid off", "age": "Age", "job_title": "Title"}

    (told,) = (each for each in fairstats.audit(data, **settings).caveats if each.code == "similar_titles")

    assert [title for title in titles if title in told.text] == ["Senior Analyst", "Sr. Analyst"]
    assert told.operator_only
    assert "similar_titles" not in levels(
        fairstats.audit(data, **settings, map={"Title": {"Sr. Analyst": "Senior Analyst"}})
    )


def test_an_answer_gives_no_percentage_of_an_interest_rate():
    rates = [f"{6 + 0.5 * (at % 2) + at % 7 / 100:.2f}%" for at in range(200)]
    data = pd.DataFrame({"Race": ["White", "Black"] * 100, "Interest Rate": rates})

    (question,) = asked(data, amount="Interest Rate", by="Race")

    assert all("strong evidence" in each.concludes.lower() and "%" not in each.concludes for each in question.answers)
