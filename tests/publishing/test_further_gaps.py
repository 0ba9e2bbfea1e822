"""Pairs, gaps within a job, joint models and coefficients show no more than the rows do."""

import numpy as np
import pytest

import fairstats
from tests.analysis.amounts.staff import audit_pay, gap_in_one_job, staff

OF_MEANS = ("mean_gap", "gap_in_money", "mean_without_gap", "cost_to_close")


def with_asian_behind():
    data = staff(600)
    return data.assign(Pay=data["Pay"] * np.where(data["Race"] == "Asian", 0.9, 1))


def test_a_withheld_mean_is_in_no_pair_and_no_total_cost():
    data = with_asian_behind()
    data.loc[0, "Race"] = "Pacific Islander"

    result = audit_pay(data, by=["Sex", "Race"], control="Job")

    (pair,), (joint,) = result.amounts[1].pairs, result.joint_models
    costs = {each.group: each.cost_to_close for each in joint.gaps if each.is_concluded}
    assert (result.amounts[1].named("Asian").mean, pair.group, pair.steps) == (None, "Asian", None)
    assert [getattr(pair, name) for name in OF_MEANS] == [None] * len(OF_MEANS)
    assert costs == {"Female": joint.cost_to_close, "Asian": None}


def test_hiding_keeps_the_pairs_and_joint_gaps_of_shown_groups_without_their_counts():
    data = with_asian_behind()
    data.loc[:11, "Race"], data.loc[12:25, "Race"] = "Pacific Islander", "Native American"

    result = audit_pay(data, by=["Sex", "Race"], control="Job", hide_under=15)

    table, (joint,) = result.amounts[1], result.joint_models
    named = {name for each in (*table.pairs, *joint.gaps) for name in (each.group, each.against)}
    assert ("Asian" in named, named & set(table.hidden.groups)) == (True, set())
    assert not any(each.comparable or each.df for each in table.pairs)


def test_hiding_hides_a_gap_in_one_job_and_the_gate_still_sees_it():
    result = audit_pay(gap_in_one_job(gap=-0.07), control="Job", hide_under=5)
    assert "Engineer" not in str(result.to_dict())
    assert result.matches("strong")


@pytest.mark.parametrize("has_company", [False, True])
def test_beside_another_audit_of_the_same_people_a_category_has_no_figure(has_company, tmp_path):
    audits = {"Overall": {"control": "Job"}} | ({"By job": {"split": "Job"}} if has_company else {})

    review = fairstats.review({"data": gap_in_one_job(), "amount": "Pay", "by": "Sex", "audits": audits})

    (table,), found = review.audits["Overall"].amounts, review.audits["Overall"].conclusions[0]
    assert (found.stratum, found.strength) == ("Engineer", "strong")
    assert [each is None for each in (table.within[0].adjusted_gap, found.gap)] == [has_company] * 2
    assert {each.term for each in table.model.coefficients} == ({"Sex"} if has_company else {None, "Sex", "Job"})
    assert "Engineer" in review.save(tmp_path / "review.md").read_text("utf-8")


def test_a_grade_that_is_a_number_is_guarded_as_a_category_is():
    """With the means by grade, the adjusted gap would give the pay of the only woman in one of them."""
    data = staff(600).assign(Grade=lambda frame: frame["Job"].str[-1].astype(int))
    data = data.drop(data.index[(data["Sex"] == "Female") & (data["Grade"] == 2)][1:])

    def with_means(**settings):
        audits = {"By grade": {"split": "Grade"}, "Adjusted": {"control": "Grade", **settings}}
        review = fairstats.review({"data": data, "amount": "Pay", "by": "Sex", "scale": "linear", "audits": audits})
        return [bool(row.mean) for audit in review.audits.values() for table in audit.amounts for row in table.groups]

    assert with_means() == with_means(category="Grade") == with_means(straight="Grade") != with_means(control=[])
