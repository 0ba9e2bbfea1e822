"""Doubts that would send raises to the wrong people."""

import numpy as np
import pandas as pd
import pytest

import fairstats
from tests.questions.exports import asked

PAY = {"amount": "Salary", "by": "Sex"}
RAISES = PAY | {"id": "ID", "remedy": True, "date": "2026-12-31"}
SOME = np.arange(200) % 25 == 0


def staff(**others):
    """Women get 15% less. Each other column gives the value of four women and four men, and everyone else's."""
    pay = np.repeat(np.linspace(45_000, 55_000, 100), 2) * np.tile([0.85, 1], 100)
    columns = {name: np.where(SOME, *values) for name, values in others.items()}
    return pd.DataFrame({"ID": range(200), "Sex": ["Female", "Male"] * 100, "Salary": pay.round(), **columns})


@pytest.mark.parametrize(
    "columns",
    [
        {"Position Status": ("Terminated", "Active"), "Termination Reason": ("Deceased", "")},
        {"HR status": ("T", "A")},
        {"Active": ("N", "Y")},
        {"Terminated": ("1", "0")},
        {"Term Date": ("2026-03-31", "")},
        {"End date": ("2026-03-31", "9999-12-31")},
        {"Leaving reason": ("Resigned", "")},
    ],
    ids=lambda columns: next(iter(columns)),
)
def test_no_raise_goes_unasked_to_someone_who_has_left(columns):
    data = staff(**columns)

    (question,) = asked(data, **RAISES)
    sheet = fairstats.audit(data, **RAISES, **question.answers[0].settings).remedy.worksheet.to_pandas()

    assert question.code == "raises_for_leavers"
    assert set(sheet["ID"].astype(int)) == set(data["ID"][~SOME])
    assert fairstats.audit(data, **PAY).conclusions


@pytest.mark.parametrize(
    "columns",
    [
        {"Marital status": ("Separated", "Married")},
        {"Veteran status": ("Recently separated", "Active duty")},
        {"Status": ("Fixed term", "Active")},
        {"Contract end date": ("2027-06-30", "")},
        {"Probation end date": ("2026-03-31", "")},
        {"Status": ("Active", "Active - full time"), "Active member": ("N", "Y")},
    ],
)
def test_other_statuses_and_dates_are_of_no_leavers(columns):
    assert "raises_for_leavers" not in {each.code for each in fairstats.audit(staff(**columns), **RAISES).caveats}


def test_a_doubt_that_leaves_the_gap_as_it_is_still_matters_to_the_raises():
    data = staff(FTE=(0.5, 1)).eval("Salary = Salary * FTE")

    assert "fte_unused" in {each.code for each in fairstats.audit(data, **PAY).caveats}
    assert [each.code for each in asked(data, **RAISES)] == ["fte_unused"]


def test_doubts_with_the_same_answers_are_one_question():
    data = staff(FTE=(0.5, 1)).assign(Basis=np.where(np.arange(200) < 20, "Hourly", "Annual"))
    data["Salary"] = np.where(data["Basis"] == "Hourly", data["Salary"] / 2080, data["Salary"] * data["FTE"]).round(2)

    assert [each.column for each in asked(data, **RAISES, pay_basis="Basis")] == ["FTE"]


@pytest.mark.parametrize("settings", [{}, {"id": "ID"}, {"drop": {"FTE": ["0"]}}])
def test_part_time_pay_that_widens_the_gap_is_asked_about_whatever_else_is_set(tmp_path, settings):
    """A tenth of the women work half time, which takes the gap from 15% to 21%."""
    data = staff(Basis=("Annual", "Annual")).assign(FTE=np.where(np.arange(200) % 20 == 0, 0.5, 1))
    data = data.eval("Salary = Salary * FTE")
    total = f"Grand Total,,{data['Salary'].sum()},,190\n"
    (path := tmp_path / "pay.csv").write_text(data.to_csv(index=False) + total)

    (question,) = asked(path, **PAY, pay_basis="Basis", **settings)

    assert question.code == "fte_unused"
    assert ["-15%" in question.answers[0].concludes, "-21%" in question.answers[1].concludes] == [True, True]


def test_pay_for_part_of_a_year_is_doubted_though_the_date_is_a_control():
    data = staff().assign(Hired=np.where(SOME, "2026-10-01", [f"{2000 + each % 23}-05-01" for each in range(200)]))
    data["Salary"] /= np.where(SOME, 4, 1)

    result = fairstats.audit(data, **PAY, control="Hired", date="2026-12-31", ask=False)

    assert "paid_for_part_year" in {each.code for each in result.caveats}
