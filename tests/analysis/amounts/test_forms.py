"""A numeric control takes the form that fits, and a date counts as years."""

import datetime

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.anova import anova_lm

import fairstats
from tests.analysis.amounts.staff import audit_pay, staff


def curved(values, size=600, curve=0.5):
    """Fair pay that is curved in grade, with women mostly in the middle grades."""
    random = np.random.default_rng(0)
    grade = random.integers(values, size=size)
    from_middle = (2 * grade / (values - 1) - 1) ** 2
    pay = np.exp(10 + grade / values + curve * from_middle + random.normal(0, 0.05, size))
    return pd.DataFrame(
        {"Sex": np.where(random.random(size) < 0.6 - 0.4 * from_middle, "Female", "Male"), "Grade": grade, "Pay": pay}
    )


def hired():
    random = np.random.default_rng(0)
    days, is_woman = random.integers(7000, size=200), random.random(200) < 0.4
    dates = pd.Timestamp("2005-01-01") + pd.to_timedelta(days, unit="D")
    pay = np.exp(11 - days / 20_000 - 0.03 * is_woman + random.normal(0, 0.03, 200))
    promoted = random.logistic(2 - days / 2000) > 0
    return pd.DataFrame(
        {"Sex": np.where(is_woman, "Female", "Male"), "Hired": dates, "Days": days, "Pay": pay, "Promoted": promoted}
    )


def test_a_grade_gets_an_effect_for_each_value():
    data = curved(6)
    line, free = (smf.ols(f"np.log(Pay) ~ Sex + {grade}", data).fit() for grade in ("Grade", "C(Grade)"))

    result = audit_pay(data, control="Grade", reference="Male")

    (table,) = result.amounts
    assert (table.forms, result.conclusions) == ({"Grade": "values"}, ())
    assert table.named("Female").coefficient == pytest.approx(-free.params["Sex[T.Male]"])
    assert table.model.terms[1].p_form == pytest.approx(anova_lm(line, free)["Pr(>F)"][1], rel=1e-6, abs=0)


def test_a_number_with_many_values_bends_between_bands():
    data = curved(400)
    assert audit_pay(data, control="Grade", straight="Grade").matches("strong")

    result = audit_pay(data, control="Grade")

    assert (result.amounts[0].forms, result.conclusions) == ({"Grade": "bands"}, ())


def test_a_straight_line_that_fits_is_kept():
    assert audit_pay(staff(), control=["Job", "Years"]).amounts[0].forms == {"Job": "categories", "Years": "line"}


def test_a_fixed_scale_that_is_curved_has_no_gap():
    data = curved(6).assign(Pay=lambda frame: 30_000 + 900 * frame["Grade"] ** 3)
    result = audit_pay(data, control="Grade")
    assert (result.amounts[0].others[0].adjusted_gap, result.conclusions) == (0, ())


def test_straight_must_name_a_control():
    with pytest.raises(fairstats.InputError, match=r"straight.*control"):
        audit_pay(curved(6), straight="Grade")


@pytest.mark.parametrize("spelling", [None, "%Y-%m-%d", "%d/%m/%Y", "%b %d, %Y", "%Y%m%d", "%m/%d/%y 09:30"])
def test_a_date_counts_as_years(spelling):
    data = hired()
    expected = smf.ols("np.log(Pay) ~ Sex + Days", data).fit().params
    data["Hired"] = data["Hired"].dt.strftime(spelling) if spelling else data["Hired"]

    result = audit_pay(data, control="Hired", straight="Hired")

    slope = next(each for each in result.amounts[0].model.coefficients if each.term == "Hired")
    assert result.amounts[0].named("Female").coefficient == pytest.approx(-expected["Sex[T.Male]"])
    assert slope.estimate == pytest.approx(365.2425 * expected["Days"])
    assert [each.code for each in result.caveats] == ["control_is_date"]


def test_a_date_counts_as_years_beside_a_decision_and_in_a_workbook(tmp_path):
    data = hired()
    data.to_excel(tmp_path / "staff.xlsx", index=False)
    odds = (
        fairstats.audit(tmp_path / "staff.xlsx", decision="Promoted", by="Sex", reference="Male", control=control)
        .analyses[0]
        .groups[0]
        .adjusted_odds_ratio
        for control in ("Hired", "Days")
    )
    assert next(odds) == pytest.approx(next(odds))


def test_a_value_that_is_no_date_is_refused_by_its_row_unless_it_is_mapped():
    data = hired().assign(Hired=lambda frame: frame["Hired"].dt.date.map(datetime.date.isoformat))
    data.loc[7, "Hired"] = "0000-00-00"
    with pytest.raises(fairstats.InputError, match="0000-00-00"):
        audit_pay(data, control="Hired")
    assert audit_pay(data, control="Hired", map={"Hired": {"0000-00-00": ""}}).amounts[0].modelled == 199


def test_straight_keeps_a_logistic_model_from_its_second_fit():
    random = np.random.default_rng(0)
    age = random.normal(size=2000)
    data = {"Sex": ["Female", "Male"] * 1000, "Age": age, "Hired": random.logistic(1 - age**2) > 0}
    fits = [
        fairstats.audit(data, decision="Hired", by="Sex", reference="Male", control="Age", straight=straight)
        .analyses[0]
        .groups[0]
        .regression.flexible
        for straight in ([], ["Age"])
    ]
    assert [fit is None for fit in fits] == [False, True]
