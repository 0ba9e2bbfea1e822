import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import special

import fairstats


def analyse(data, control, **settings):
    defaults = {"decision": "hired", "by": "sex", "reference": {"sex": "M"}}
    (analysis,) = fairstats.audit(data, control=control, resamples=0, ask=False, **defaults | settings).to_dict()[
        "analyses"
    ]
    json.dumps(analysis, allow_nan=False)
    group = next(group for group in analysis["groups"] if group["group"] != analysis["reference"])
    return group, analysis["anti_classification"], {caveat["code"]: caveat for caveat in analysis["caveats"]}


@pytest.fixture
def people():
    generator = np.random.default_rng(0)
    woman = np.arange(900) % 3 == 0
    years, site = generator.poisson(6 - woman), generator.choice(["North", "South", "West"], 900)
    hired = generator.random(900) < special.expit(0.3 * years - 2 + (site == "West") - 0.6 * woman)
    return pd.DataFrame({"sex": np.where(woman, "F", "M"), "years": years, "site": site, "hired": hired})


def test_boston_mortgages_match_r(public_data):
    controls = ["pirat", "lvrat", "phist", "insurance", "selfemp"]
    group, _, _ = analyse(
        public_data / "mortgages_boston.csv", controls, decision="deny", adverse=True, by="afam", reference={}
    )
    model = group["regression"]

    assert (group["adjusted_odds_ratio"], group["adjusted_gap"]) == pytest.approx((2.709577, 0.099487), abs=5e-7)
    assert group["p_regression"] == pytest.approx(2.4075e-09, rel=5e-5)
    assert list(model["explained_by"]) == controls
    assert sum(model["explained_by"].values()) + model["unexplained"] == pytest.approx(96 / 339 - 189 / 2041, abs=1e-15)
    assert model["unexplained"] == pytest.approx(group["adjusted_gap"], abs=1e-9)


def test_counted_cells_give_what_a_fit_to_the_rows_gives(people):
    rows = people.assign(hired=people["hired"] * 1, woman=(people["sex"] == "F") * 1)
    fitted = smf.logit("hired ~ years + site + woman", rows).fit(disp=False)
    effects = fitted.get_margeff(dummy=True)

    group, _, _ = analyse(people.value_counts().reset_index(), ["years", "site"], count="count")

    assert group["p_regression"] == pytest.approx(fitted.pvalues["woman"], rel=1e-5)
    assert group["regression"]["odds_ratio_interval"] == pytest.approx(np.exp(fitted.conf_int().loc["woman"]).tolist())
    assert group["regression"]["gap_interval"] == pytest.approx(effects.conf_int()[-1].tolist())


def test_constant_and_collinear_controls_are_named_and_change_nothing(people):
    plain, _, _ = analyse(people, ["years"])
    group, _, caveats = analyse(people.assign(months=people["years"] * 12e50, firm="X"), ["years", "months", "firm"])

    assert group["adjusted_odds_ratio"] == pytest.approx(plain["adjusted_odds_ratio"])
    assert group["regression"]["dropped"].keys() == {"months", "firm"}
    assert "control_redundant" in caveats


@pytest.mark.parametrize("controls", [["title"], ["height"], ["years", "years_and_sex"]])
def test_controls_that_reveal_the_group_give_no_figure(people, controls):
    woman = people["sex"] == "F"
    people = people.assign(
        title=np.where(woman, "Ms", "Mr"), height=people["years"] - 50 * woman, years_and_sex=people["years"] + woman
    )
    group, _, _ = analyse(people, controls)

    assert (group["adjusted_odds_ratio"], group["adjusted_gap"], group["p_regression"]) == (None, None, None)
    assert "control" in group["reasons"]["adjusted_odds_ratio"]


def test_a_control_with_a_category_for_every_few_people_is_left_out_with_a_warning(people):
    group, _, caveats = analyse(people.assign(desk=[f"D{n // 6}" for n in range(900)]), ["years", "desk"])

    assert group["regression"]["unadjusted_for"] == ["desk"]
    assert caveats["control_unused"]["level"] == "warning"


def test_missing_values_are_counted(people):
    group, matched, caveats = analyse(people.assign(years=people["years"].where(people.index >= 120)), ["years"])

    assert (group["n"], group["regression"]["n"], group["regression"]["missing"]) == (300, 260, 120)
    assert (matched["n"], matched["missing"]) == (780, 120)
    assert caveats["control_missing"]["level"] == "warning"


def test_a_group_with_no_complete_record_gets_a_reason(people):
    group, _, _ = analyse(people.assign(years=people["years"].where(people["sex"] == "M")), ["years"])
    assert group["reasons"]["adjusted_gap"] == "Nobody in “F” has a value for every control."


def test_a_group_that_is_never_hired_gets_firths_method(people):
    group, matched, caveats = analyse(people.assign(hired=people["hired"] & (people["sex"] == "M")), ["years", "site"])
    low, high = group["regression"]["odds_ratio_interval"]

    assert group["regression"]["methods"]["fit"] == "firth"
    assert 0 < low < group["adjusted_odds_ratio"] < high < 0.05
    assert "separation" in caveats
    assert matched["verdict"] == "follows_group"


def test_a_rule_that_uses_only_the_controls_explains_the_whole_gap(people):
    group, matched, _ = analyse(people.assign(hired=people["years"] >= 6), ["years"])

    assert group["regression"]["raw_gap"] < -0.1
    assert abs(group["regression"]["unexplained"]) < 0.01
    assert group["p_regression"] > 0.5
    assert (matched["verdict"], matched["mixed_profiles"]) == ("consistent", 0)


def test_matched_pairs_get_the_sign_test():
    # In nine pairs only the man is hired, in one only the woman, and in five both.
    hired = [(1, 0)] * 9 + [(0, 1)] + [(1, 1)] * 5
    rows = [(sex, grade, yes) for grade, pair in enumerate(hired) for sex, yes in zip("MF", pair, strict=True)]

    _, matched, _ = analyse(pd.DataFrame(rows, columns=["sex", "grade", "hired"]), ["grade"])

    assert (matched["profiles"], matched["mixed_profiles"], matched["people_in_mixed_profiles"]) == (15, 10, 20)
    assert matched["p"] == pytest.approx(2 * 11 / 2**10)
    assert matched["groups"]["F"] == {"n": 10, "selected": 1, "expected": 5}


def test_without_like_people_or_without_two_decisions_nothing_is_claimed(people):
    assert analyse(people.assign(rank=people.index), ["rank"])[1]["verdict"] == "not_assessable"
    group, matched, _ = analyse(people.assign(hired=True), ["years"])
    assert (matched["verdict"], group["adjusted_odds_ratio"]) == ("same_for_all", None)
