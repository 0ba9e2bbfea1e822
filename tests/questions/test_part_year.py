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
        (workers("Monthly", 4000, Hours=(1000, 2000), FTE=(0.5, 1)), {"fte": "FTE"}),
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
