import numpy as np
import pandas as pd
import pytest

import fairstats
from tests.questions.test_pay import SOME_WOMEN, answered, only

EU = {"report": "eu-pay-gap", "amount": "Pay", "by": "Sex", "bonus": "Bonus", "hours": "Hours", "pay_basis": "Basis"}
RAISES = {"amount": "Pay", "by": "Sex", "pay_basis": "Basis"}


def workers(basis, rate, **others):
    """Each other column gives some women's value, and everyone else's."""
    pay = np.repeat(rate * np.linspace(0.9, 1.1, 60), 2).round(2)
    columns = {name: np.where(SOME_WOMEN, *values) for name, values in others.items()}
    return pd.DataFrame({"Sex": ["Female", "Male"] * 60, "Pay": pay, "Basis": basis, "Bonus": 500, **columns})


@pytest.mark.parametrize(("basis", "rate"), [("Monthly", 4000), ("Weekly", 900), ("Daily", 200)])
def test_pay_for_half_a_year_is_not_filed_as_a_whole_years(basis, rate):
    data = workers(basis, rate, Hours=(1000, 2000))

    assert only(data, "part_year", **EU).answers[0].settings == {"confirm": ["Hours"]}


def test_nor_where_a_map_says_what_the_basis_is():
    only(workers("B2", 4000, Hours=(1000, 2000)), "part_year", **EU, map={"Basis": {"B2": "Monthly"}})


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        (workers("Monthly", 4000, Hours=(1900, 2000)), {}),
        (workers("Monthly", 4000, Hours=(20, 40)), {}),
        (workers("Monthly", 4000, Hours=(1000, 2000), FTE=(0.5, 1)).eval("Pay = Pay * FTE"), {"fte": "FTE"}),
        (workers("Hourly", 25, Hours=(1000, 2000)), {}),
        (workers("Annual", 50_000, Hours=(1000, 2000)), {}),
    ],
    ids=["all year", "hours a week", "part time", "hourly", "as paid"],
)
def test_other_hours_raise_no_question(data, settings):
    assert "part_year" not in {each.code for each in fairstats.audit(data, **EU | settings).caveats}


@pytest.mark.parametrize("shares", [(0.5, 1), (50, 100)])
def test_raises_in_hourly_pay_are_not_costed_at_full_time_beside_a_share_of_it(shares):
    data = workers("Hourly", 25, FTE=shares).assign(ID=range(120))
    data["Pay"] -= 4 * (data["Sex"] == "Female")

    assert fairstats.audit(data, **RAISES).conclusions
    result = answered(data, "raises_at_full_time", **RAISES, remedy=True, id="ID")
    sheet = result.remedy.worksheet.to_pandas()
    assert result.remedy.cost == pytest.approx(sheet["raise"] @ np.where(SOME_WOMEN, 0.5, 1)[sheet["ID"].astype(int)])


def underpaid(basis, rate, **others):
    data = workers(basis, rate, **others)
    return data.assign(Pay=data["Pay"] * np.where(data["Sex"] == "Female", 0.85, 1))


@pytest.mark.parametrize("others", [{}, {"Schedule": ("Part-time", "Full-time")}])
def test_raises_in_hourly_pay_are_not_costed_with_no_word_of_working_time(others):
    question = only(underpaid("Hourly", 25, **others), "raises_without_working_time", **RAISES, remedy=True)

    assert question.answers[0].settings == {"confirm": ["Basis"]}


@pytest.mark.parametrize(
    "data",
    [workers("Hourly", 25), underpaid("Monthly", 4000), underpaid("Hourly", 25, FTE=(1.0, 1.0))],
    ids=["no gap", "no rate", "all full time"],
)
def test_working_time_is_asked_for_only_where_it_changes_a_cost(data):
    assert not fairstats.audit(data, **RAISES, remedy=True).questions


def test_a_budget_is_not_set_against_the_cost_of_one_hour():
    only(underpaid("Hourly", 25), "budget_for_a_period", amount="Pay", by="Sex", remedy=True, budget=50_000)

    assert fairstats.audit(underpaid("Annual", 50_000), amount="Pay", by="Sex", remedy=True, budget=50_000).remedy


def employed(name, first="2025-01-01", *, as_paid=True, stayed=""):
    """Some women joined or left in the year from `first`. Women and men have the same salaries."""
    first, days = pd.Timestamp(first), np.resize([20, 70, 130, 190, 250, 300, 340], 120)
    is_start = name == "Hire date"
    others = (first - pd.to_timedelta(40 * np.arange(1, 121), "D")).strftime("%Y-%m-%d") if is_start else stayed
    data = workers("Annual", 50_000).drop(columns="Basis")
    data[name] = np.where(SOME_WOMEN, (first + pd.to_timedelta(days, "D")).strftime("%Y-%m-%d"), others)
    data["Pay"] *= np.where(SOME_WOMEN & as_paid, 1 - days / 365 if is_start else days / 365, 1)
    return data


@pytest.mark.parametrize(
    "data",
    [
        employed("Hire date"),
        employed("Hire date", "2024-07-01"),
        employed("Termination date"),
        employed("End date", stayed="9999-12-31"),
    ],
    ids=["joiners", "a year from July", "leavers", "a date for none"],
)
def test_pay_for_part_of_a_year_is_not_compared_with_a_whole_years(data):
    result = answered(data, "paid_for_part_year", amount="Pay", by="Sex")

    assert result.rows.analysed == (~SOME_WOMEN).sum()
    assert result.amounts[0].named("Female").mean == pytest.approx(
        data["Pay"][~SOME_WOMEN & (data["Sex"] == "Female")].mean()
    )


def test_nor_where_a_column_gives_the_months():
    data = workers("Annual", 50_000, **{"Months worked": (6, 12)})

    only(data.assign(Pay=data["Pay"] * data["Months worked"] / 12), "part_time_unused", amount="Pay", by="Sex")


@pytest.mark.parametrize("name", ["Hire date", "Termination date"])
def test_a_lower_salary_for_joiners_or_leavers_raises_nothing(name):
    data = employed(name, as_paid=False)
    data["Pay"] *= np.where(SOME_WOMEN, 0.75, 1)

    assert "paid_for_part_year" not in {each.code for each in fairstats.audit(data, amount="Pay", by="Sex").caveats}


def test_a_filing_with_no_hours_is_questioned_by_its_dates():
    settings = {"report": "eu-pay-gap", "amount": "Pay", "by": "Sex", "bonus": "Bonus", "period": "2025"}
    monthly = employed("Hire date", as_paid=False).assign(Basis="Monthly")

    assert len(only(employed("Hire date"), "paid_for_part_year", **settings).answers) == 1
    only(monthly, "part_year_by_dates", **settings, pay_basis="Basis")
    assert fairstats.audit(monthly, **settings | {"period": "2026"}, pay_basis="Basis").pay_gap


@pytest.mark.parametrize(("name", "rate"), [("Hourly rate", 25), ("Salary", 50_000)])
def test_pay_that_is_the_same_for_part_time_staff_is_not_scaled(name, rate):
    data = workers("", rate, FTE=(0.5, 1)).rename(columns={"Pay": name})

    women, men = answered(data, "fte_needless", amount=name, by="Sex", fte="FTE").amounts[0].groups

    assert women.mean == pytest.approx(men.mean)
