"""Slips that would give a plausible but wrong audit, and the cures that are offered for them."""

import numpy as np
import pandas as pd
import pytest

import fairstats
from tests.ingest.helpers import (
    COUNTS,
    HEADER,
    RECORDS,
    as_csv,
    caveats,
    counts,
    labelled,
    noticed,
    read,
    refusal,
    sizes,
)


@pytest.fixture
def described(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text(as_csv([HEADER, ["0-100", "self-reported", "final status", "place"], *RECORDS]), "utf-8")
    return path


@pytest.mark.parametrize(("cell", "setting"), [("£1,250 (pro rata)", "amount"), ("Your score " * 9, "score")])
def test_a_cure_never_quotes_a_masked_or_shortened_cell(tmp_path, cell, setting):
    path = tmp_path / "a.csv"
    path.write_text(as_csv([["Sex", "Bonus"], ["F", cell], ["F", "10"], ["M", "20"]]), "utf-8")

    with pytest.raises(fairstats.InputError, match=r"Bonus.*VALUE.*with the whole cell as the file has it"):
        fairstats.audit(path, by="Sex", **{setting: "Bonus"})


def test_a_row_that_describes_the_columns_is_pointed_out(described):
    assert caveats(read(described, selected="Yes")) == {"stray_row": "warning"}
    assert 'describes the columns, give drop={"ID": "0-100"}' in refusal(described, score="ID")
    cured = read(described, drop="Hired=final status")
    assert (counts(cured), caveats(cured)) == (COUNTS, {})


def test_a_declined_offer_that_counts_as_no_is_pointed_out():
    data = {"Sex": ["F", "M", "M"], "Hired": ["Hired", "Offer - Declined", "Declined"]}

    assert "offer_counted_as_no" in noticed(data, selected="Hired")
    assert "offer_counted_as_no" not in noticed(data, selected=["Hired", "Offer - Declined"])


def test_a_race_column_that_leaves_hispanic_people_blank_is_pointed_out():
    races = ["White (Not Hispanic or Latino)", "Asian (Not Hispanic or Latino)", ""]
    data = labelled(races, "Race", Hispanic=["No", "No", "Yes"])

    assert caveats(read(data, by="Race")) == {"hispanic_absent": "warning"}
    assert caveats(read(data, by="Race", eeo1="Race", ethnicity="Hispanic")) == {}
    assert caveats(read(labelled([*races, "Hispanic or Latino"], "Race"), by="Race")) == {}


def test_ages_and_birth_dates_are_not_quietly_made_groups():
    assert noticed(labelled(list(range(20, 60)), "Age"), by="Age") == {"numbers_as_groups"}
    assert 'birth_date="Born"' in refusal(labelled([f"13.01.19{n}" for n in range(50, 90)], "Born"), by="Born")


def test_a_threshold_that_may_be_meant_for_the_scores_is_pointed_out():
    data = {"Sex": ["F", "M", "M"], "Score": [0.1, 0.2, 0.9]}

    assert caveats(read(data, score="Score", threshold=0.5)) == {"threshold_may_be_cutoff": "warning"}
    assert caveats(read(data, score="Score", threshold=0.5, cutoff=0.5)) == caveats(read(data, score="Score")) == {}


def test_values_joined_by_a_comma_are_refused():
    data = labelled(["F", "M", "M"], Site=["A", "B", "C, D"])

    assert 'drop={"Site": ["A", "B"]}' in refusal(data, drop="Site=A, B")
    assert read(data, drop="Site=C, D").rows.analysed == 2


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA, [None]])
def test_pythons_missing_values_name_the_blanks(missing):
    assert sizes(read(labelled(["F", "None", None]), drop={"Sex": missing}, map={"Sex": {"None": "X"}})) == {
        "F": 1,
        "X": 1,
    }


def test_a_label_mapped_to_none_is_unknown():
    assert sizes(read(labelled(["F", "X"]), map={"Sex": {"X": None}})) == {"F": 1, None: 1}


def test_the_cures_for_a_summary_table(tmp_path):
    data = {"Sex": ["F", "M", "X"], "Hired": ["30", "60", "-"], "All": ["90", "90", "4"]}
    (tmp_path / "a.csv").write_text(",Male,Female\nAll,200,150\nHired,60,20\n")

    assert "total=" in refusal(data)
    assert 'map={"Hired": {"-": 0}}' in refusal(data, total="All")
    assert counts(read(data, total="All", map="Hired:-=0"))["X"] == (0, 4)
    assert "groups run across the top" in refusal(tmp_path / "a.csv", total="All")
