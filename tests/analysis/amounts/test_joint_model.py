"""Several attributes in one model, and one cost."""

import numpy as np
import pytest
import statsmodels.formula.api as smf

from tests.analysis.amounts.staff import audit_pay, mostly_women

BOTH = ["Sex", "Race"]


def test_sex_accounts_for_a_gap_by_race_and_the_cost_counts_it_once():
    data = mostly_women()
    fit = smf.ols("np.log(Pay) ~ Sex + Race + Years", data).fit()

    result = audit_pay(data, by=BOTH, control="Years", straight="Years")

    (joint,) = result.joint_models
    women, black = joint.gaps
    assert [each.strength for each in result.conclusions] == ["strong", "strong"]
    assert (women.coefficient, black.coefficient) == pytest.approx(-fit.params[["Sex[T.Male]", "Race[T.White]"]])
    assert black.standard_error == pytest.approx(fit.HC3_se["Race[T.White]"])
    assert (women.accounted_for_by, black.accounted_for_by, black.cost_to_close) == (None, ("Sex",), None)
    assert joint.cost_to_close == pytest.approx(data.query("Sex == 'Female'").Pay.sum() * np.expm1(-women.coefficient))


def test_paying_the_total_cost_closes_both_gaps():
    data = mostly_women(race_gap=-0.05)
    result = audit_pay(data, by=BOTH, scale="linear")
    (joint,) = result.joint_models
    raises = sum((data[gap.by[0]] == gap.group) * -gap.coefficient for gap in joint.gaps)

    closed = audit_pay(data.assign(Pay=data["Pay"] + raises), by=BOTH, scale="linear")

    assert joint.cost_to_close == pytest.approx(raises.sum())
    assert joint.cost_to_close < sum(table.others[0].cost_to_close for table in result.amounts)
    assert [table.others[0].coefficient for table in closed.amounts] == [0, 0]


def test_people_of_unknown_race_stay_in_the_model_as_a_group():
    data = mostly_women().assign(Race=lambda frame: frame["Race"].mask(frame.index < 50, "Declined"))
    (joint,) = audit_pay(data, by=BOTH).joint_models
    expected = smf.ols("np.log(Pay) ~ Sex + Race", data).fit().params["Sex[T.Male]"]
    assert (joint.model.n, joint.gaps[0].coefficient) == (800, pytest.approx(-expected))


def test_without_controls_it_does_not_give_away_a_lone_person():
    """Everyone's total, less those of the races, would be theirs."""
    data = mostly_women()
    data.loc[0, "Sex"], data.loc[1:20, "Race"] = None, None
    (joint,) = audit_pay(data, by=BOTH).joint_models
    assert ({gap.coefficient for gap in joint.gaps}, joint.cost_to_close, joint.model) == ({None}, None, None)
    assert joint.gaps[1].accounted_for_by == ("Sex",)


def test_one_attribute_has_no_joint_model():
    assert audit_pay(mostly_women()).joint_models == ()
