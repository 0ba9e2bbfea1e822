import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from fairstats.errors import UndefinedError
from fairstats.inference import least_squares
from fairstats.inference.amount_model import AmountModel, Attribute, Control
from fairstats.inference.gap_parts import GapParts
from fairstats.inference.terms import CATEGORIES, Form
from fairstats.records import attempt


def fit(frame, controls=(), forms=None, **settings):
    frame = frame[frame["people"] != 0] if "people" in frame else frame.assign(people=1)
    usual = {name: Form() if pd.api.types.is_numeric_dtype(frame[name]) else CATEGORIES for name in controls}
    return AmountModel(
        frame["pay"],
        frame["people"],
        [Attribute(frame["group"], 0)],
        [Control(name, frame[name], form) for name, form in (usual | (forms or {})).items()],
        **settings,
    )


def explained_by(model, group=1):
    return dict(GapParts(model).explained_by(group, 0, model.gap(group, 0)))


def compared(model):
    return {group for group in (1, 2) if attempt(model.gap, group, 0)}


def staff(seed=0, rows=150):
    random = np.random.default_rng(seed)
    job, site, group = random.integers(12, size=rows), random.integers(4, size=rows), random.integers(3, size=rows)
    years = random.normal(10 - group, 3)
    frame = pd.DataFrame({"group": group, "years": years, "job": job.astype(str), "site": site.astype(str)})
    frame["pay"] = np.exp(10 + job / 20 + site / 30 + years / 50 - group / 25 + random.normal(0, 0.05 * (1 + group)))
    frame["people"] = random.integers(4, size=rows)
    return frame


def expanded(frame):
    return frame.loc[frame.index.repeat(frame["people"])].drop(columns="people").reset_index(drop=True)


@pytest.mark.parametrize(("scale", "is_sparse"), [("log", False), ("linear", True)])
@pytest.mark.parametrize("controls", [[], ["years"], ["job"], ["site", "years", "job"]])
def test_weighted_cells_match_statsmodels_on_the_expanded_rows(scale, is_sparse, controls, monkeypatch):
    if is_sparse:
        monkeypatch.setattr(least_squares, "_SPARSE_FROM", 0)
        monkeypatch.setattr(least_squares, "_SPARSE_UNDER", 1)
    cells = staff()
    rows, outcome = expanded(cells), "np.log(pay)" if scale == "log" else "pay"
    model, as_gap = fit(cells, controls, scale=scale, alpha=0.1), np.expm1 if scale == "log" else np.asarray

    for group, against in ((1, 0), (2, 0), (2, 1)):
        groups = f"C(group, Treatment({against}))"
        fits = [
            smf.ols(" + ".join([f"{outcome} ~ {groups}", *controls[:added]]), rows).fit()
            for added in range(len(controls) + 1)
        ]
        full, term, gap = fits[-1], f"{groups}[T.{group}]", model.gap(group, against)
        design, inverse = pd.DataFrame(full.model.exog, columns=full.params.index), np.linalg.pinv(full.model.exog)
        residual_maker = np.eye(len(rows)) - full.model.exog @ inverse
        form = (inverse[design.columns.get_loc(term)] / residual_maker.diagonal())[:, None] ** 2 * residual_maker
        degrees = form.trace() ** 2 / (form @ form).trace()
        parts = (design[rows.group == group].mean() - design[rows.group == against].mean()) * full.params

        assert GapParts(model).steps(group, against, gap) == pytest.approx([each.params[term] for each in fits])
        assert (gap.hc3.standard_error, gap.hc3.degrees_of_freedom) == pytest.approx((full.HC3_se[term], degrees))
        assert gap.hc3.interval.limits == pytest.approx(
            as_gap(stats.t.interval(0.9, degrees, full.params[term], full.HC3_se[term]))
        )
        assert gap.classical.log10_p == pytest.approx(math.log10(full.pvalues[term]))
        assert gap.classical.interval.limits == pytest.approx(as_gap(full.conf_int(0.1).loc[term].to_numpy()))
        assert dict(GapParts(model).explained_by(group, against, gap)) == pytest.approx(
            {(name,): parts.filter(like=name).sum() for name in controls}
        )


def test_bands_are_a_line_that_bends():
    rows = expanded(staff())
    expected = smf.ols("np.log(pay) ~ C(group) + job + years + I((years - 7).clip(0)) + I((years - 11).clip(0))", rows)

    model = fit(rows, ["job", "years"], {"years": Form("bands", (7, 11))})

    assert model.fitted == pytest.approx(expected.fit().fittedvalues.to_numpy())


def test_other_amounts_are_refitted_with_several_attributes():
    rows = expanded(staff())
    model = AmountModel(
        rows.pay,
        np.ones(len(rows)),
        [Attribute(rows.group, 0), Attribute(rows.site.astype(int), 2)],
        [Control("job", rows.job, CATEGORIES), Control("years", rows.years)],
    )
    rows["raised"] = np.log(rows.pay + 900 * (rows.group == 1) * (rows.years > 8))
    expected = smf.ols("raised ~ C(group) + C(site, Treatment('2')) + job + years", rows).fit().params

    groups, sites = model.effects(rows.raised.to_numpy())

    assert [groups[1], groups[2], sites[0], sites[1], sites[3]] == pytest.approx(expected.filter(like="C(").tolist())
    assert (groups[0], sites[2]) == (0, 0)


@pytest.mark.parametrize("change", [{"job": "Chief"}, {"site": "Abroad"}, {"years": 1e9}])
def test_someone_fitted_exactly_is_set_aside(change):
    rows, controls = expanded(staff()), ["site", "years", "job"]
    extra = pd.DataFrame([rows.iloc[0].to_dict() | {"group": 1, "pay": 9e5} | change])
    without, model = fit(rows, controls).gap(1, 0).hc3, fit(pd.concat([rows, extra]), controls)

    assert np.flatnonzero(model.is_set_aside).tolist() == [len(rows)]
    assert (model.gap(1, 0).hc3.t, model.gap(1, 0).hc3.p) == pytest.approx((without.t, without.p))
    assert bool(explained_by(model)) == ("years" not in change)


def test_aliased_controls_are_named_and_change_nothing():
    rows = staff()
    rows = rows.assign(months=12 * rows.years + 7, same=0.1, firm="A", family=rows.job.str.len().astype(str))
    model, plain = fit(rows, ["family", "years", "months", "same", "firm", "job"]), fit(rows, ["years", "job"])

    assert model.aliased == ("family", "months", "same", "firm")
    assert model.gap(1, 0).hc3.p == pytest.approx(plain.gap(1, 0).hc3.p)
    assert explained_by(model) == pytest.approx(explained_by(plain))
    assert fit(rows, ["firm"]).aliased == ("firm",)


def test_controls_that_overlap_explain_jointly():
    rows = staff()
    rows.loc[rows.job == "3", "site"] = "Depot"

    assert list(explained_by(fit(rows, ["site", "years", "job"]))) == [("site", "job"), ("years",)]


def test_two_controls_of_many_categories_that_are_partly_nested():
    random = np.random.default_rng(1)
    job, group = random.integers(150, size=900), random.integers(2, size=900)
    boss = np.where(job < 40, job // 2, 20 + random.integers(120, size=900))
    rows = pd.DataFrame({"job": job.astype(str), "boss": boss.astype(str), "group": group})
    rows["pay"] = np.exp(10 + job / 99 + boss / 77 - group / 50 + random.normal(0, 0.1, 900))
    design = pd.get_dummies(rows[["group", "job", "boss"]], dtype=float).to_numpy()
    inverse = np.linalg.pinv(design, 1e-10)

    model = fit(rows, ["job", "boss"])

    assert model.whole.parameters == np.linalg.matrix_rank(design)
    assert model.whole.leverage == pytest.approx((design * inverse.T).sum(axis=1))
    assert model.gap(1, 0).coefficient == pytest.approx(inverse[0] @ np.log(rows.pay))


@pytest.mark.parametrize("sharing", [0, 2, 3])
def test_three_must_share_a_category_with_the_reference(sharing):
    rows = expanded(staff())
    rows.loc[rows.index[rows.group == 1][sharing:], "job"] = "Apart"

    model = fit(rows, ["job"])

    assert (model.comparable(1, 0), compared(model)) == (sharing, {1, 2} if sharing == 3 else {2})


def test_groups_that_a_number_separates_from_the_reference_have_no_gap():
    rows = staff()
    both_apart = fit(rows.assign(flag=1.0 * (rows.group > 0)), ["flag"])

    assert compared(both_apart) == set()
    assert both_apart.gap(2, 1).coefficient == pytest.approx(fit(rows).gap(2, 1).coefficient)
    assert compared(fit(rows.assign(flag=1.0 * (rows.group == 1)), ["flag"])) == {2}


def test_a_control_that_names_each_person_leaves_nobody():
    rows = expanded(staff())

    model = fit(rows.assign(name=rows.index.astype(str)), ["name", "years"])

    assert (model.is_set_aside.all(), compared(model)) == (True, set())


def test_a_fixed_pay_scale_gives_the_gap_and_no_test():
    rows = staff()
    rows["pay"] = (30_000 + 1_000 * rows.job.astype(int)) * np.where(rows.group == 1, 0.9, 1)

    gaps = [fit(rows, ["job"]).gap(group, 0) for group in (1, 2)]

    assert [gap.adjusted_gap for gap in gaps] == [pytest.approx(-0.1), 0]
    assert all(gap.hc3 is gap.classical is None for gap in gaps)


def test_log10_p_outlasts_p():
    test = fit(staff().assign(people=10_000), ["job"]).gap(2, 0).hc3

    assert test.p == 0
    assert -math.inf < test.log10_p < -308


@pytest.mark.parametrize(
    ("change", "error", "words"),
    [
        ({"pay": 0}, UndefinedError, "no logarithm"),
        ({"group": 1}, UndefinedError, "reference"),
        ({"pay": math.nan}, ValueError, "finite"),
        ({"people": 0.5}, ValueError, "whole"),
        ({"years": math.nan}, ValueError, "'years'"),
    ],
)
def test_bad_input(change, error, words):
    with pytest.raises(error, match=words):
        fit(staff().assign(**change), ["years"]).gap(1, 0)
