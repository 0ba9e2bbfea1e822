import datetime

import pandas as pd
import pytest

from tests.ingest.helpers import caveats, counts, labelled, read, refusal, sizes

SITES = labelled(["Female", "F", "Male", "Male"], Site=["Lyon", "lyon ", "Paris", None], Grade=[5.0, 5, 6, 6])
APPLICATIONS = {
    "ID": ["a1", "a1 ", "a1", "b2", "b2", "c3", None, None],
    "Sex": ["F", None, "F", "M", "M", "M", "F", "F"],
    "Hired": [0, 1, 0, 0, 0, 1, 0, 0],
    "Job": ["x", "x", "y", "x", "x", "x", "x", "x"],
    "Day": ["2026-03-01 1:00 PM", "2026-01-01", "2026-03-01 11:00", *["2026-01-01"] * 5],
}


def dated(days):
    return labelled(["F"] * len(days), Day=days)


def test_filters_are_accounted_for_by_the_first_reason():
    tally = read(SITES, keep=["Site=LYON", "Site="], drop="Grade=6")

    assert sizes(tally) == {"Female": 2}
    assert tally.rows.excluded == {"Site is not LYON or blank": 1, "Grade is 6": 1}


def test_a_filter_knows_the_spellings_and_the_mapped_name_of_a_group():
    assert sizes(read(SITES, keep="Sex=F")) == {"Female": 2}
    assert sizes(read(SITES, map=["Female=Women", "*=Others"], drop="Sex=Others")) == {"Women": 2}


def test_a_filter_value_that_never_occurs():
    assert "'Lyon'" in refusal(SITES, keep="Site=Nice")
    assert "Did you mean 'Paris'?" in refusal(SITES, drop="Site=Pariss")
    assert caveats(read(SITES, drop="Site=Nice")) == {"drop_unused": "warning"}
    assert "No rows are left" in refusal(SITES, keep=["Site=Paris", "Grade=5"])


@pytest.mark.parametrize(
    "day",
    [
        *("2026-03-31", "2026/3/31", "20260331", "31/03/2026", "3/31/26", "31.03.2026", "31-Mar-26", "31MAR2026"),
        *(
            "Tuesday, March 31st, 2026",
            "31 March 2026",
            "2026-03-31T23:59:59.5-05:00",
            "3/31/2026 11:59 PM",
            "46112.99",
            *(f"3/31/2026 11:59{space}PM" for space in "\u202f\u00a0\u2009"),
            "March\u00a031, 2026 at 11:59:59\u202fp.m. EDT",
            "\u200e3/\u200e31/\u200e2026 \u200f\u200e11:59 p.\u00a0m.",
        ),
        *(46112, 20260331, datetime.date(2026, 3, 31), pd.Timestamp("2026-03-31 23:30", tz="America/New_York")),
    ],
    ids=str,
)
def test_spellings_of_one_day(day):
    assert (
        read(pd.DataFrame(dated([day])), date_column="Day", since="2026-03-31", until="2026-03-31").rows.analysed == 1
    )


def test_the_order_of_day_and_month_comes_from_the_column_or_the_user():
    settings = {"date_column": "Day", "split_dates": "quarter"}

    assert "date_order=" in refusal(dated(["01/04/2026"]), **settings)
    assert sizes(read(dated(["01/04/2026"]), **settings, date_order="mdy"), "split:quarter") == {"2026 Q1": 1}
    tally = read(dated(["01/04/2026", "13/12/2025", None]), **settings)
    assert list(sizes(tally, "split:quarter")) == ["2025 Q4", "2026 Q2", "(blank)"]
    assert tally.account.read_as == {"date_order": "dmy"}
    assert "other way round" in refusal(dated(["13/04/2026", "04/13/2026"]), **settings)


@pytest.mark.parametrize("day", ["31/02/2026", "2026", "soon", "2026-03", "12"])
def test_what_is_no_date(day):
    assert f"Row 2 of the mapping of columns has {day!r}" in refusal(dated(["2026-01-01", day]), date_column="Day")


def test_a_date_range_includes_its_ends():
    days = ["2025-12-31", "2026-01-01", "2026-01-31 23:59", "2026-02-01", ""]

    rows = read(dated(days), date_column="Day", since="2026-01-01", until="2026-01-31").rows

    assert (rows.analysed, rows.excluded) == (2, {"no date": 1, "before 2026-01-01": 1, "after 2026-01-31": 1})


@pytest.mark.parametrize(
    ("filters", "reason"),
    [({"drop": "Status=Withdrew"}, "Status is Withdrew"), ({"keep": "Status=Closed"}, "Status is not Closed")],
)
def test_other_reasons_count_only_rows_of_the_period(filters, reason):
    days = ["2025-03-01", "2025-03-01", "2027-03-01", "never", "2026-03-01", "2026-03-01"]
    data = dated(days) | {"Status": ["Withdrew"] * 5 + ["Closed"]}

    rows = read(data, date_column="Day", since="2026-01-01", until="2026-12-31", **filters).rows

    assert rows.excluded == {"no date": 1, "before 2026-01-01": 2, "after 2026-12-31": 1, reason: 1}


def test_a_period_on_the_date_of_hire_is_refused():
    data = {"Sex": ["Female", "Male"] * 2, "Hired": ["Yes", "Yes", "No", "No"], "Day": ["2026-03-31"] * 2 + [""] * 2}
    assert "would leave them all out" in refusal(data, date_column="Day", since="2026-01-01")


@pytest.mark.parametrize(("undated", "expected"), [(2, {}), (3, {"many_undated": "warning"})])
def test_over_a_tenth_without_a_date_is_a_warning(undated, expected):
    days = [""] * undated + ["2026-03-31"] * (20 - undated)
    data = {"Sex": ["Female", "Male"] * 10, "Hired": ["Yes", "No", "No", "Yes"] * 5, "Day": days}
    assert caveats(read(data, date_column="Day", since="2026-01-01")) == expected


def test_age_turns_on_the_birthday():
    data = dated(["1986-03-01", "1986-03-02", "29/02/64", None])
    settings = {"birth_date": "Day", "age_at": "2026-03-01"}

    assert sizes(read(data, **settings, by="age", bands="age=40")) == {None: 1, "under 40": 1, "40 and over": 2}
    assert read(data, **settings, report="layoff").cells["age"].dropna().tolist() == [39, 40, 62]
    assert "an age of -1" in refusal(dated(["2026-06-01"]), **settings, by="age")


def test_a_layoff_takes_whole_years_and_job_titles():
    data = labelled(["F", "M"], Age=[39.9, 40], Title=["Clerk", None])

    cells = read(data, report="layoff", job_title="Title").cells

    assert cells[["age", "job title"]].to_numpy().tolist() == [[39, "Clerk"], [40, "(blank)"]]
    assert "not in bands" in refusal(data | {"Age": ["35-44", "45-54"]}, report="layoff")
    assert "age=" in refusal(labelled(["F"]), report="layoff")


def test_repeats_are_kept_but_revealed():
    tally = read(APPLICATIONS, id="ID")

    assert tally.rows.analysed == 8
    assert tally.account.repeats.model_dump() == {"policy": "keep", "people": 3, "repeated": 2, "extra_rows": 3}
    assert caveats(tally) == {"no_id": "note", "repeated_people": "note"}
    assert refusal(APPLICATIONS, id="ID", repeats="refuse").startswith("Row 1 ")


def test_once_is_yes_if_any_row_is_and_takes_the_group_from_any_row():
    tally = read(APPLICATIONS, id="ID", repeats="once")

    assert counts(tally) == {"F": (1, 3), "M": (1, 2)}
    assert tally.rows.excluded == {"another row of the same person": 3}
    assert sizes(read(APPLICATIONS, id="ID", repeats="once", split="Job"), "split:Job") == {"x": 5, "y": 1}


def test_once_says_when_it_had_to_choose_between_equal_rows():
    data = {"ID": [1, 1], "Sex": ["F", "F"], "Hired": [0, 0], "Job": ["x", "y"]}

    assert caveats(read(data, id="ID", repeats="once", strata="Job")) == {"repeats_differ": "note"}
    assert 'repeats="first"' in refusal(data, id="ID", repeats="once", decision="Job", classes=True)


def test_rows_that_disagree_on_the_group_make_it_unknown():
    tally = read(labelled(["F", "M"], ID=[1, 1]), id="ID", repeats="once")

    assert (sizes(tally), caveats(tally)) == ({None: 1}, {"groups_disagree": "note"})


@pytest.mark.parametrize(("policy", "kept"), [("first", (None, "x")), ("last", ("F", "x"))])
def test_first_and_last_go_by_the_date_and_time(policy, kept):
    tally = read(APPLICATIONS, id="ID", repeats=policy, date_column="Day", keep="ID=a1", strata="Job")

    assert (*sizes(tally), *sizes(tally, "strata:Job")) == kept
    assert caveats(tally) == {}


@pytest.mark.parametrize(
    ("policy", "rows", "hired"), [("first", [1, 0, 0], 1), ("last", [1, 0, 0], 0), ("last", [1, 0, 1], 1)]
)
def test_without_dates_they_go_by_row_order_with_a_warning(policy, rows, hired):
    tally = read({"ID": [7] * 3, "Sex": ["F"] * 3, "Hired": rows}, id="ID", repeats=policy)

    assert (counts(tally), caveats(tally)) == ({"F": (hired, 1)}, {"row_order_decides": "warning"})


def test_ids_that_differ_in_case_are_different_people_unless_they_are_addresses():
    def once(ids):
        tally = read(labelled(["F"] * len(ids), ID=ids), id="ID", repeats="once")
        return tally.account.people, caveats(tally)

    assert once(["0035g00000XyA0a", "0035g00000XyA0A", "0035g00000XyA0A"]) == (2, {"ids_differ_in_case": "warning"})
    assert once(["Info@Example.com", "info@example.com", "Ab1"]) == (2, {})


def test_long_ids_are_kept_apart_and_rounded_ones_refused():
    assert read(pd.DataFrame(labelled(["F", "F"], ID=[2**60, 2**60 + 1])), id="ID").account.repeats.people == 2
    assert "rounded" in refusal(labelled(["F", "F"], ID=["1.23457E+17"] * 2), id="ID")


@pytest.mark.parametrize(("morning", "afternoon"), [("11:00\u202fAM", "1:00\u202fPM"), ("12:30 a.m.", "12:10 p.m.")])
def test_the_half_of_the_day_orders_a_persons_rows(morning, afternoon):
    rows = {
        "ID": ["a", "a"],
        "Sex": ["F", "F"],
        "Hired": [1, 0],
        "At": [f"2026-03-01 {t}" for t in (afternoon, morning)],
    }

    assert counts(read(rows, id="ID", repeats="last", date_column="At")) == {"F": (1, 1)}
