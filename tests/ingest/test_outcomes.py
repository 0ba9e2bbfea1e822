import statistics

import pandas as pd
import pytest

from tests.ingest.helpers import caveats, counts, noticed, read, refusal


def decided(values, name="Hired", **others):
    return {"Sex": ["F"] * len(values), name: values, **others}


def stages(*people):
    return {"Sex": list("abcdefgh")[: len(people)]} | dict(zip("ABC", zip(*people, strict=True), strict=False))


def answers(tally):
    columns = [name for name in tally.cells if name.startswith("stage:")]
    return [
        tuple(None if pd.isna(answer) else int(answer) for answer in row) for row in tally.cells[columns].to_numpy()
    ]


@pytest.mark.parametrize(
    ("yes", "no"), [("Yes", "no"), (True, False), (1, 0.0), ("PASS", "Fail"), ("Hired", "Not hired"), ("Ja", "Nein")]
)
def test_plain_answers_need_no_explaining(yes, no):
    assert counts(read(decided([yes, no, no]))) == {"F": (1, 3)}


@pytest.mark.parametrize("values", [[1, 2], ["Yes", "No", "Pending"], ["Hired", "Accepted", "Rejected"], ["X", ""]])
def test_other_answers_do(values):
    assert "selected=" in refusal(decided(values))


def test_a_bad_outcome_is_not_read_from_words_for_a_good_one():
    data = decided(["Approved", "Denied", "Denied"])

    assert "selected=" in refusal(data, adverse=True)
    assert counts(read(data, adverse=True, selected="Denied")) == {"F": (2, 3)}


def test_blanks_are_skipped_and_counted_unless_told():
    data = decided(["Yes", "No", None, "N/A"])

    skipped, as_no = read(data), read(data, blank="no")

    assert (counts(skipped), skipped.rows.excluded) == ({"F": (1, 2)}, {"no decision": 2})
    assert caveats(skipped) == {"many_undecided": "warning"}
    assert counts(as_no) == {"F": (1, 4)}
    assert as_no.account.values["Hired"].no == {"(blank)": 1, "N/A": 1, "No": 1}


def test_yes_or_blank_needs_a_word_on_blanks():
    assert "blank=" in refusal(decided(["Yes", None]))
    assert counts(read(decided(["Yes", None]), blank="skip")) == {"F": (1, 1)}


def test_with_selected_all_else_is_no_and_is_listed():
    tally = read(decided(["Offer", "OFFER", "Rejected", "Withdrew"]), selected="offer")

    assert tally.account.values["Hired"].model_dump() == {
        "yes": {"OFFER": 1, "Offer": 1},
        "no": {"Rejected": 1, "Withdrew": 1},
    }
    assert noticed(decided(["Offer", "Rejected", "Withdrew"]), selected="offer") == {"undecided_counted_as_no"}
    assert noticed(decided(["Offer", "Hired", "No"]), selected="Offer") == {"yes_counted_as_no"}
    assert counts(read(decided(["Yes", "y", "TRUE", "No"]), selected="Yes")) == {"F": (3, 4)}
    assert counts(read(decided([1, 0, 0]), selected=0)) == {"F": (2, 3)}


def test_one_of_several_selected_values_may_be_absent_unless_it_looks_mistyped():
    data = decided(["Offer", "Started", "No"])

    assert caveats(read(data, selected=["Offer", "Promoted"])) == {"yes_value_unused": "warning"}
    assert "Did you mean 'Started'?" in refusal(data, selected=["Offer", "Startd"])


def test_an_unreadable_value_does_not_matter_in_a_row_that_is_left_out():
    assert counts(read(decided(["Yes", "No", "Pending"]), drop="Hired=pending")) == {"F": (1, 2)}


def test_a_missing_score_is_not_a_no():
    tally = read(decided([0.9, 0, None, "n/a"], "S"), score="S", cutoff=0.5)

    assert (counts(tally), tally.rows.excluded) == ({"F": (1, 2)}, {"no score": 2})


def test_a_score_at_the_cutoff_is_a_yes_even_in_single_precision():
    assert counts(read(decided(pd.Series([0.7, 0.6], dtype="float32"), "S"), score="S", cutoff=0.7)) == {"F": (1, 2)}


def test_a_cutoff_on_another_scale_is_a_warning():
    assert caveats(read(decided(["70%", "55%"], "S"), score="S", cutoff=0.6)) == {"cutoff_outside_scores": "warning"}


@pytest.mark.parametrize("weights", [[1, 1, 1, 1], [1, 1, 1, 2], [5, 1, 1, 1], [1, 0, 0, 1], [0, 4, 0, 0]])
def test_the_median_is_of_everyone_and_only_those_above_it_count(weights):
    scores = [0.1, 0.2, 0.7, 3]
    everyone = [score for score, weight in zip(scores, weights, strict=True) for _ in range(weight)]

    tally = read({"Sex": [None, "F", "F", "F"], "S": scores, "N": weights}, score="S", count="N")

    assert tally.account.score_rule.value == pytest.approx(statistics.median(everyone))
    assert sum(yes for yes, _ in counts(tally).values()) == sum(s > statistics.median(everyone) for s in everyone)


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        (["1,234.5", "$7", "(2)", "−3"], [-3, -2, 7, 1234.5]),
        (["1.234,5", "2.000", "7 €"], [7, 1234.5, 2000]),
        (["1 234,5", "1\u202f000"], [1000, 1234.5]),
        (["1'234.5", "12,34,567", "+1.5E+1", ".5"], [0.5, 15, 1234.5, 1234567]),
        (["70.5 %", "７０%"], [70, 70.5]),
        (["1.234", "2.500"], [1.234, 2.5]),
        (["2.000E+03"], [2000]),
        (["0,125", 1.234], [0.125, 1.234]),
    ],
)
def test_numbers_as_people_write_them(texts, numbers):
    assert read(decided(texts, "S"), score="S").cells["score"].tolist() == numbers


@pytest.mark.parametrize(
    "texts",
    [["1,5", "2.5"], ["1,23,4"], ["70%", "0.7"], ["inf"], [float("inf")], ["1e999"], ["approx 7"], ["-1e155"], [1e155]],
)
def test_numbers_that_cannot_be_trusted_are_refused_at_their_row(texts):
    assert refusal(decided(texts, "S"), score="S").startswith("Row ")


@pytest.mark.parametrize("mark", [",", "."])
def test_an_ambiguous_mark_must_be_explained(saved, mark):
    path = saved(f"Sex;S\nF;1{mark}234\nM;5\n")

    assert "decimal=" in refusal(path, score="S")
    readings = {read(path, score="S", decimal=decimal).cells["score"][0] for decimal in ("point", "comma")}
    assert readings == {1.234, 1234}
    assert counts(read(saved(f"Sex;N;Hired\nF;1{mark}234;5\n"), total="N")) == {"F": (5, 1234)}


@pytest.mark.parametrize("count", [-1, 1.5, "30%", "<5", None, 1e30, 2**63])
def test_a_count_is_a_whole_number_of_people(count):
    assert refusal(decided(["Yes", "No"], N=[1, count]), count="N").startswith("Row 2 ")


def test_counts_cannot_overflow_or_vanish():
    assert "limit" in refusal(decided(["Yes", "No"], N=[10**10, 10**10]), count="N")
    assert "nobody" in refusal(decided(["Yes", "No"], N=[0, 0]), count="N")


def test_a_summary_table_with_both_counts():
    data = {"Sex": ["F", "M", "X"], "Hired": [2, None, 0], "Rejected": [8, 5, 0]}

    assert "blank=" in refusal(data, not_selected_column="Rejected")
    tally = read(data, not_selected_column="Rejected", blank="no")
    assert counts(tally) == {"F": (2, 10), "M": (0, 5)}
    assert list(tally.cells["by:Sex"].cat.categories) == ["F", "M", "X"]


def test_blanks_in_stages():
    data = stages((0, None, None), (1, 1, None), (1, 0, None), (None, None, None), (0, 1, 1), (None, None, 0))

    tally = read(data, stage=["A", "B", "C"])

    assert answers(tally) == [(0, 0, 0), (1, 1, None), (1, 0, 0), (0, 1, 1), (None, None, 0)]
    assert tally.cells["yes"].equals(tally.cells["stage:C"])
    assert tally.rows.excluded == {"no decision": 1}
    assert answers(read(data, stage=["A", "B", "C"], blank="no"))[1::2] == [(1, 1, 0), (0, 0, 0), (0, 0, 0)]


def test_selected_applies_to_the_stages_that_are_not_plain():
    assert answers(read(stages(("Yes", "Advance"), ("Yes", "Stop")), stage=["A", "B"], selected="Advance")) == [
        (1, 1),
        (1, 0),
    ]
    assert answers(read(stages((2, 1), (1, 1)), stage=["A", "B"], selected=2)) == [(1, 0), (0, 0)]
    assert "blank=" in refusal(stages((1, 1), (1, None), (0, None)), stage=["A", "B"])


def test_stages_in_a_summary_table():
    data = {"Sex": ["F"], "N": [10], "A": [6], "B": [2]}

    tally = read(data, total="N", stage=["A", "B"])

    assert dict(zip(answers(tally), tally.cells["people"], strict=True)) == {(0, 0): 4, (1, 0): 4, (1, 1): 2}
    assert "6 under 'A' but only 2 under 'B'" in refusal(data, total="N", stage=["B", "A"])


def test_the_furthest_stage():
    settings = {"furthest_stage": "A", "stage": ["Applied", "Interview", "Offer"]}

    tally = read(stages(["applied"], ["Interview"], ["OFFER"], [None]), **settings)

    assert (answers(tally), tally.rows.excluded) == ([(0, 0), (1, 0), (1, 1)], {"no decision": 1})
    assert "Did you mean 'Offer'?" in refusal(stages(["Offered"]), **settings)


def test_classes():
    tally = read(decided(["Tier 10", "tier 2", "Tier 2", None]), classes=True)

    assert tally.cells[["class", "people"]].to_numpy().tolist() == [["Tier 2", 2], ["Tier 10", 1]]
    assert "yes" not in tally.cells


def test_an_unknown_actual_outcome_or_score_leaves_the_row_in():
    tally = read(
        decided([1, 0, 1], Real=[1, -1, None], S=[None, 2, 3]), actual="Real", actual_yes=1, score="S", decision="Hired"
    )

    assert tally.rows.analysed == 3
    assert counts(tally, outcome="actual") == {"F": (1, 2)}


def test_a_list_of_only_those_chosen(saved):
    assert counts(read(saved("Sex\nF\nM\nM\n"), decision=None, benchmark="F=0.5")) == {"F": (1, 1), "M": (2, 2)}
