"""Strata, further pairs, and models that are sparse, of the wrong form, or have a category that foretells."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special

import fairstats
from tests.audits import audit_people, caveat_text, codes_of, groups_of
from tests.report.samples import first_page, report_text


def audit(people, control, **settings):
    defaults = {"decision": "hired", "by": "sex", "reference": {"sex": "M"}, "resamples": 0}
    return fairstats.audit(people, control=control, **defaults | settings)


def model_of(result):
    return groups_of(result.analyses[-1])["F"].regression


def from_controls(result):
    return [each for found in result.conclusions for each in (found, *found.support) if each.basis == "controls"]


def applicants(size, log_odds, seed=0):
    generator = np.random.default_rng(seed)
    woman = np.arange(size) % 2
    people = pd.DataFrame({"woman": woman, "sex": np.where(woman, "F", "M"), "x": generator.normal(-woman)})
    people = people.assign(site=generator.choice(list("ABC"), size), unit=np.arange(size) // 6)
    return people.assign(hired=(generator.random(size) < special.expit(log_odds(people))) * 1)


def test_large_strata_enter_as_categories():
    people = applicants(900, lambda p: p.x / 2 + (p.site == "A") - p.woman / 2)
    fitted = smf.logit("hired ~ x + site + woman", people).fit(disp=False)

    model = model_of(audit(people, "x", strata="site"))

    assert model.p_regression == pytest.approx(fitted.pvalues["woman"], rel=1e-5)
    assert list(model.explained_by) == ["site", "x"]
    assert model.unexplained == pytest.approx(model.adjusted_gap)


def test_matched_pairs_give_mcnemars_odds_ratio_and_the_difference_in_rates():
    # A coefficient for each pair would square the odds ratio.
    pairs = [(1, 0)] * 30 + [(0, 1)] * 10 + [(1, 1)] * 10
    rows = [(sex, f"R{at}", at % 3, yes) for at, pair in enumerate(pairs) for sex, yes in zip("MF", pair, strict=True)]

    model = model_of(audit(pd.DataFrame(rows, columns=["sex", "job", "grade", "hired"]), "grade", strata="job"))

    assert (model.methods["fit"], list(model.dropped)) == ("conditional", ["grade"])
    assert (model.adjusted_odds_ratio, model.adjusted_gap) == pytest.approx((10 / 30, -20 / 50))
    assert model.explained_by == {"job": 0}


def test_within_small_strata_the_parts_add_up_and_a_foretelling_category_is_set_aside():
    people = applicants(1200, lambda p: p.x - p.woman + p.unit % 3 - 1)
    people.loc[people.index[people["hired"] == 0][:4], "site"] = "D"

    model = model_of(audit(people, ["x", "site"], strata="unit"))

    assert (model.methods["fit"], [each.category for each in model.set_aside]) == ("conditional", ["D"])
    assert sum(model.explained_by.values()) + model.adjusted_gap == pytest.approx(model.raw_gap)
    assert model.odds_ratio_interval[0] < np.exp(-1) < model.odds_ratio_interval[1]
    assert model.gap_interval[0] < model.adjusted_gap < model.gap_interval[1] < 0


def test_strata_that_keep_the_groups_apart_give_no_figure():
    people = applicants(120, lambda p: p.x)
    model = model_of(audit(people.assign(team=people["sex"] + people["site"]), "x", strata="team"))
    assert model.reasons["adjusted_gap"].startswith("No stratum holds both groups")


def test_the_report_shows_the_model_with_strata_and_hiding_withholds_it(tmp_path):
    people = applicants(900, lambda p: 4 * (p.x > 0) - 2)
    result = audit(people, "x", strata="site")
    result.save(tmp_path / "report.html")

    assert "who are alike in them, and in site" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "control_not_linear" in codes_of(result.analyses[-1])
    for layout in ("strata", "split"):
        hidden = json.dumps(audit(people, "x", hide_under=5, **{layout: "site"}).to_dict())
        assert [word for word in ("control_not_linear", "regression", "adjusted_pairs") if word in hidden] == []


def test_a_small_reference_hides_no_adjusted_gap_between_large_groups():
    tiers = {"White": (60, 600, 200, 400), "Asian": (180, 900, 70, 100), "Other": (4, 45, 2, 5)}
    rows = [
        (race, tier, denied, count)
        for race, (a, n, b, m) in tiers.items()
        for tier, denied, count in (("prime", 1, a), ("prime", 0, n - a), ("sub", 1, b), ("sub", 0, m - b))
    ]
    result = audit_people(rows, ("race", "tier", "denied"), decision="denied", adverse=True, by="race", control="tier")
    first = result.conclusions[0]

    assert result.analyses[0].reference == "Other"
    assert (first.group, first.against, first.basis, first.strength) == ("Asian", "White", "controls", "strong")


def test_gaps_between_pairs_and_across_splits_say_what_controls_do():
    people = applicants(2400, lambda p: p.x)
    others = people.head(60).assign(sex="X", hired=(np.arange(60) < 33) * 1)

    paired = audit(pd.concat([people, others]), "x", reference={}).conclusions[0]
    joined = next(each for each in audit(people, "x", split="site").conclusions if each.basis == "across_splits")

    assert (paired.basis, paired.against, paired.after_controls) == ("pair", "M", "accounted_for")
    assert joined.after_controls == "accounted_for"


def test_a_foretelling_category_gives_the_limit_of_maximum_likelihood():
    people = applicants(900, lambda p: p.x - p.woman / 2)
    people.loc[:99, ["site", "hired"]] = "D", 0
    fitted = smf.glm("hired ~ x + site + woman", people, family=sm.families.Binomial()).fit()
    effect = (fitted.predict(people.assign(woman=1)) - fitted.predict(people.assign(woman=0))).mean()

    result = audit(people, ["x", "site"])
    model = model_of(result)

    assert (model.methods["fit"], model.n, model.set_aside[0].n) == ("maximum_likelihood", 450, 100)
    assert (model.p_regression, model.adjusted_gap) == pytest.approx((fitted.pvalues["woman"], effect), rel=1e-5)
    assert model.unexplained == pytest.approx(effect)
    assert "“D” of “site”" in caveat_text(result.analyses[0], "category_set_aside")


def test_a_sparse_model_warns_and_is_never_strong():
    people = applicants(150, lambda p: 1.5 - 3 * p.woman)
    codes = {name: np.random.default_rng(seed).choice(list("abcdef"), 150) for seed, name in enumerate("pqrs")}

    result = audit(people.assign(**codes), list(codes))
    (evidence,) = from_controls(result)

    assert (model_of(result).penalised.method, evidence.strength, evidence.p_report) == ("firth", "suggestive", None)
    assert evidence.p < 1e-6
    assert {each.code: each.level for each in result.analyses[0].caveats}["few_decisions_for_controls"] == "warning"


def test_a_blind_cutoff_fitted_as_a_line_gives_no_conclusion():
    result = audit(applicants(4000, lambda p: np.where(p.x > -0.5, 1.0, -2.0)).eval("x = exp(x)"), "x")
    model = model_of(result)

    assert model.p_regression < 0.01 < 0.05 < model.flexible.p_regression
    assert from_controls(result) == []
    assert {"control_not_linear", "models_disagree"} <= codes_of(result.analyses[0])
    row = report_text(result._results).partition("with numbers in bands")[2].splitlines()[0]
    assert float(row.split("|")[-1]) == pytest.approx(model.flexible.p_regression, abs=0.001)


def test_a_true_gap_survives_the_flexible_form():
    result = audit(applicants(4000, lambda p: np.where(p.x > 0.5, 1.0, -2.0) - p.woman), "x")

    assert model_of(result).flexible.adjusted_odds_ratio == pytest.approx(np.exp(-1), rel=0.25)
    assert [each.strength for each in from_controls(result)] == ["strong"]


def test_the_gap_told_is_not_that_of_rejected_straight_lines():
    people = applicants(4000, lambda p: 2 * p.x - p.woman).eval("x = x.clip(-2, 2).round()")
    people = people.assign(x=people.x.replace({2: 99}))
    by_value = smf.logit("hired ~ C(x) + woman", people).fit(disp=False)
    effect = (by_value.predict(people.assign(woman=1)) - by_value.predict(people.assign(woman=0))).mean()

    result = audit(people, "x", ask=False)
    (evidence,) = from_controls(result)

    assert model_of(result).adjusted_gap < 1.5 * effect
    assert evidence.gap == pytest.approx(effect, rel=1e-4)
    assert sum(evidence.gap_interval) / 2 == pytest.approx(effect, rel=1e-4)
    assert f"{-100 * effect:.1f} points after controls" in first_page(result._results)


def test_a_control_that_the_groups_share_equally_explains_exactly_nothing():
    rates = {("F", 1): 11, ("F", 2): 23, ("M", 1): 31, ("M", 2): 47}
    rows = [(*key, yes, count if yes else 70 - count) for key, count in rates.items() for yes in (0, 1)]

    model = model_of(audit_people(rows, ("sex", "grade", "hired"), decision="hired", by="sex", control="grade"))

    assert (model.explained_by, model.explained) == ({"grade": 0}, 0)


def test_texas_names_asian_applicants(public_data, run):
    finished = run("audit", public_data / "mortgages_texas.toml", "--json")
    (asian,) = (each for each in json.loads(finished.out)["conclusions"] if each["group"] == "Asian")

    assert (asian["against"], asian["basis"], asian["strength"]) == ("White", "controls", "strong")
    assert 1e-8 < asian["p"] < 1e-7
