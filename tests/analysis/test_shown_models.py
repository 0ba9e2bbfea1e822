"""Every coefficient, the fit and who was left out; and nothing that gives the amount of a few people."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import fairstats
from tests.analysis.amounts.staff import audit_pay, staff

CONTROLS = ["Job", "Site", "Years"]


def figures(model):
    return {(each.term, each.level): (each.estimate, each.standard_error) for each in model.coefficients}


def formula(model):
    return " + ".join(
        f"C({each.term}, Treatment('{each.baseline}'))" if each.baseline else each.term for each in model.terms
    )


def assert_matches(model, estimates, errors):
    expected = {}
    for name, estimate in estimates.items():
        term, level = name.removeprefix("C(").partition(",")[0], name.partition("[T.")[2][:-1]
        expected[None if term == "Intercept" else term, level or None] = pytest.approx((estimate, errors[name]))
    assert figures(model) == expected


def with_small_jobs(*jobs):
    """Each is a title and the sexes of its holders."""
    rows = [(sex, title, 200_000 + 999 * at) for title, sexes in jobs for at, sex in enumerate(sexes)]
    small = pd.DataFrame(rows, columns=["Sex", "Job", "Pay"]).assign(Race="White", Site="North", Years=3)
    return pd.concat([staff(600), small], ignore_index=True)


@pytest.mark.parametrize(("errors", "scale"), [("hc3", "log"), ("classical", "linear")])
def test_an_amounts_model_matches_statsmodels(errors, scale):
    data = staff()
    model = audit_pay(data, control=CONTROLS, straight="Years", errors=errors, scale=scale).amounts[0].model
    fit = smf.ols(("np.log(Pay) ~ " if scale == "log" else "Pay ~ ") + formula(model), data).fit()

    assert_matches(model, fit.params, fit.HC3_se if errors == "hc3" else fit.bse)
    assert (model.n, model.parameters, model.residual_sd) == (300, len(fit.params), pytest.approx(fit.scale**0.5))
    assert (model.r_squared, model.adjusted_r_squared) == (round(fit.rsquared, 3), round(fit.rsquared_adj, 3))


def test_each_band_has_its_slope():
    data = staff(2000).assign(Years=lambda frame: frame["Years"] + frame.index / 2000 + 2)
    data["Pay"] *= np.exp(-((data["Years"] - 12) ** 2) / 300)
    model = audit_pay(data, control="Years").amounts[0].model
    constant, _, *slopes = model.coefficients
    edges = [-np.inf, *(float(each.level.split()[-1]) for each in slopes[:-1]), np.inf]
    bands = {f"b{at:02}": data["Years"].clip(*edges[at : at + 2]) - max(edges[at], 0) for at in range(len(slopes))}
    fit = smf.ols("np.log(Pay) ~ I(1 * (Sex == 'Female')) + " + " + ".join(bands), data.assign(**bands)).fit()

    assert [each.estimate for each in (constant, *slopes)] == pytest.approx(fit.params[["Intercept", *bands]].tolist())
    assert [each.standard_error for each in slopes] == pytest.approx(fit.HC3_se[list(bands)].tolist())
    assert sum(each.n for each in slopes) == 2000


@pytest.mark.parametrize("strata", [[], ["Site"]])
def test_a_logistic_model_matches_statsmodels(strata):
    data = staff(900)
    data["Promoted"] = 1 * (np.random.default_rng(1).logistic(data["Years"] / 10 - 1) > 0)
    data.loc[:6, "Years"] = np.nan
    controls = [name for name in CONTROLS if name not in strata]
    result = fairstats.audit(data, decision="Promoted", by="Sex", reference="Male", control=controls, strata=strata)
    model = result.analyses[-1].groups[0].regression.model
    fit = smf.logit("Promoted ~ " + formula(model), data).fit(disp=False)

    assert_matches(model, fit.params, fit.bse)
    assert (model.n, model.r_squared, model.log_likelihood) == (893, round(fit.prsquared, 3), pytest.approx(fit.llf))
    assert [(each.why, each.control, each.n) for each in model.left_out] == [("control_missing", "Years", 7)]
    assert len(result.to_frame("coefficients")) >= len(fit.params)


def test_a_small_category_has_no_coefficient_in_a_logistic_model():
    data = with_small_jobs(("Chief", ["Male", "Female"] * 3))
    data["Promoted"] = data.index % 3 == 0
    result = fairstats.audit(data, decision="Promoted", by="Sex", reference="Male", control="Job")
    model = result.analyses[0].groups[0].regression.model
    assert (("Job", "Chief") in figures(model), model.terms[1].withheld > 1) == (False, True)


def test_everyone_is_in_the_model_or_is_left_out_for_one_reason():
    data = with_small_jobs(("Chief", ["Male"]))
    data.loc[:19, "Sex"], data.loc[15:29, "Site"], data.loc[25:33, "Years"] = None, None, np.nan
    model = audit_pay(data, control=CONTROLS).amounts[0].model
    assert [(each.why, each.control, each.n) for each in model.left_out] == [
        ("group_unknown", None, 20),
        ("control_missing", "Site", 10),
        ("control_missing", "Years", 4),
        ("fitted_exactly", None, 1),
    ]
    assert model.n == 601 - 35


@pytest.mark.parametrize(
    "jobs",
    [
        [("Chief", ["Male"])],
        [("Nurse", ["Female"] * 6), ("Guard", ["Male"] * 7)],
        [("Chief", ["Female"]), *((f"Officer {at}", ["Male"]) for at in range(12))],
    ],
)
def test_the_groups_means_do_not_give_a_small_categorys_coefficient(jobs):
    """Each mean is an equation in the withheld coefficients. One can be solved for if they lose rank without it."""
    data = with_small_jobs(*jobs)
    model = audit_pay(data, control="Job", scale="linear").amounts[0].model
    shown = [model.terms[1].baseline, *(level for term, level in figures(model) if term == "Job")]
    equations = pd.crosstab(data["Sex"], data["Job"]).drop(columns=shown)

    assert len(shown) > 3
    for title, _ in jobs:
        assert np.linalg.matrix_rank(equations.drop(columns=title)) == np.linalg.matrix_rank(equations)


def test_two_models_that_differ_by_a_few_people_do_not_both_show_their_categories():
    data = staff(600)
    data.loc[:11, "Race"] = None
    by_race, by_sex = (each.model for each in audit_pay(data, by=["Race", "Sex"], control=["Job", "Years"]).amounts)
    assert {term for term, _ in figures(by_sex)} == {None, "Sex", "Job", "Years"}
    assert {term for term, _ in figures(by_race)} == {"Race", "Years"}


def test_two_models_that_differ_by_many_in_every_category_both_show_them():
    data = staff(600)
    data.loc[:99, "Race"] = None
    result = audit_pay(data, by=["Race", "Sex"], control="Site")
    assert all("Site" in {term for term, _ in figures(each.model)} for each in (*result.amounts, *result.joint_models))


def test_a_number_that_marks_one_person_gives_neither_its_slope_nor_their_job():
    data = staff(600).assign(Founder=lambda frame: 1 * (frame.index == 0))
    shown = figures(audit_pay(data, control=["Job", "Founder"]).amounts[0].model)
    assert not {("Founder", None), ("Job", data["Job"][0])} & shown.keys()


def test_without_controls_a_withheld_mean_takes_the_model_with_it():
    data = staff()
    data.loc[:4, "Race"] = "Pacific Islander"
    assert audit_pay(data, by="Race").amounts[0].model is None


def test_no_model_is_shown_where_counts_are_hidden():
    data = staff().assign(Promoted=lambda frame: frame.index % 3 == 0)
    for settings in ({"amount": "Pay"}, {"decision": "Promoted"}):
        result = fairstats.audit(data, by=["Sex", "Race"], control="Job", hide_under=5, **settings)
        assert "parameters" not in str(result.to_dict())
