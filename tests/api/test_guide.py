"""What the app fills in."""

from contextlib import nullcontext
from types import SimpleNamespace

import pandas as pd
import pytest
import python_calamine

from fairstats.api.guide.columns import guess_columns
from fairstats.api.guide.files import Layout, keeping_sheets, look_at
from fairstats.api.guide.outcomes import Value, placed_decisions, placed_reasons


@pytest.fixture
def guessed(tmp_path):
    def of(columns, report):
        pd.DataFrame({"Sex": ["Female", "Male"] * 3} | {name: each * 2 for name, each in columns.items()}).to_csv(
            tmp_path / "a.csv", index=False
        )
        files = {"a.csv": look_at(tmp_path / "a.csv", {})}
        return guess_columns(files, Layout(("a.csv",)), {"report": report}).settings

    return of


@pytest.mark.parametrize(
    ("name", "values", "is_money"),
    [
        ("Bonus", [0, 500, 1200], True),
        ("Bonus %", [5, 10, 15], False),
        ("Bonus", ["5%", "10%", "150%"], False),
        ("Bonus", [0.05, 0.1, 0], False),
        ("Bonus", [5, 10, 0], False),
        ("Bonus target", [4000, 5000, 6000], False),
    ],
)
def test_a_percentage_is_never_a_bonus(guessed, name, values, is_money):
    assert guessed({name: values}, "uk-pay-gap").get("bonus") == ([name] if is_money else None)


@pytest.mark.parametrize(
    ("columns", "hourly", "yearly"),
    [
        ({"Salary": [31_000, 42_000, 55_000], "Hourly rate": [15.9, 21.5, 28.2]}, "Hourly rate", "Salary"),
        ({"Pay": ["31.000", "42.000", "55.000"]}, None, "Pay"),
        ({"Pay": [15.9, 21.5, 28.2]}, "Pay", None),
    ],
)
def test_a_salary_is_never_an_hourly_rate_nor_the_reverse(guessed, columns, hourly, yearly):
    assert [guessed(columns, report).get("amount") for report in ("uk-pay-gap", "eu-pay-gap")] == [hourly, yearly]


def test_a_weeks_hours_are_not_those_of_a_year(guessed):
    assert "hours" not in guessed({"Hours": [20, 37.5, 40]}, "eu-pay-gap")
    assert guessed({"Hours": [1040, 1950, 2080]}, "eu-pay-gap")["hours"] == "Hours"


def test_no_legal_choice_is_suggested():
    texts = ("Hired", "Rejected", "Offer declined", "Candidate no longer interested")
    decisions = placed_decisions([Value(text, 5) for text in texts], {"decision": "Status"}, is_saved=False)
    reasons = placed_reasons([Value("Voluntary", 5), Value("Misconduct", 5)], "Why", {"adverse": True})

    assert [(each.suggested, each.reads_like) for each in decisions] == [
        ("yes", None),
        ("no", None),
        (None, "offer"),
        (None, "undecided"),
    ]
    assert [each.suggested for each in reasons] == [None, "stays"]


@pytest.mark.parametrize(("room", "parsed"), [(100, 2), (5, 4)])
def test_a_kept_sheet_is_parsed_once_and_stands_for_no_other(tmp_path, monkeypatch, room, parsed):
    loads, books = [], python_calamine.CalamineWorkbook

    class Counting:
        def __init__(self, file):
            self.book = books.from_filelike(file)

        def __getattr__(self, name):
            loads.append(name)
            return getattr(self.book, name)

    monkeypatch.setattr(
        python_calamine, "CalamineWorkbook", SimpleNamespace(from_filelike=lambda file: nullcontext(Counting(file)))
    )
    monkeypatch.setattr("fairstats.ingest.sources.workbook._MOST_KEPT_CELLS", room)
    contents = {}
    for sex in ("Female", "Male"):
        pd.DataFrame({"Sex": [sex] * 3}).to_excel(path := tmp_path / "a.xlsx", index=False)
        contents[sex] = path.read_bytes()
    with keeping_sheets():
        for sex in [*contents] * 2:
            path.write_bytes(contents[sex])
            assert look_at(path, {}).survey.columns[0].values == {sex: 3}

    assert loads.count("get_sheet_by_name") == parsed
