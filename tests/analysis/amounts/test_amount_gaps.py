"""An audit of an amount, from the data to its conclusions."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

import fairstats
from tests.analysis.amounts.staff import audit_pay, sides, staff

R_MODELS = json.loads((Path(__file__).parents[2] / "reference" / "amounts.json").read_text(encoding="utf-8"))
CONTROLS = ["Job", "Years"]


@pytest.mark.parametrize("case", R_MODELS, ids=lambda case: case["file"])
def test_reproduces_r_from_the_file(public_data, case):
    settings = {name: case[name] for name in ("amount", "by", "control", "scale")}
    settings["straight"] = case["control"]
    (table,) = fairstats.audit(
        public_data / case["file"], reference={case["by"]: case["reference"]}, **settings
    ).amounts
    assert (table.modelled, table.set_aside) == (case["modelled"], case["alone_in_a_category"])
    for expected in case["groups"]:
        row = table.named(expected["group"])
        figures = {name: value for name, value in expected.items() if name != "group"}
        assert {name: getattr(row, name) for name in figures} == pytest.approx(figures, rel=1e-8)


def test_raw_figures_follow_their_definitions_and_nothing_is_an_analysis():
    data = staff()
    result = audit_pay(data, control=CONTROLS)
    women, men = (data["Pay"][data["Sex"] == sex] for sex in ("Female", "Male"))
    row = result.amounts[0].named("Female")
    assert (result.analyses, result.amounts[0].reference, row.n) == ((), "Male", len(women))
    assert (row.mean, row.median, row.mean_gap, row.median_gap) == pytest.approx(
        (women.mean(), women.median(), women.mean() / men.mean() - 1, women.median() / men.median() - 1)
    )
    assert row.steps[0].coefficient == pytest.approx(np.log(women).mean() - np.log(men).mean())


@pytest.mark.parametrize("scale", ["log", "linear"])
def test_paying_the_cost_closes_the_gap(scale):
    data = staff()
    row = audit_pay(data, control=CONTROLS, scale=scale).amounts[0].named("Female")
    is_woman = data["Sex"] == "Female"
    shares = data["Pay"] * is_woman if scale == "log" else is_woman
    closed = audit_pay(
        data.assign(Pay=data["Pay"] + row.cost_to_close * shares / shares.sum()), control=CONTROLS, scale=scale
    )
    after = closed.amounts[0].named("Female")
    assert (after.coefficient, after.mean) == pytest.approx((0, row.mean_without_gap), abs=1e-6)
    assert (row.gap_in_money, row.gap_in_percent) == pytest.approx((row.mean - after.mean, row.mean / after.mean - 1))


def test_classical_errors_decide_on_request_and_both_are_given():
    data = staff()
    fit = smf.ols("np.log(Pay) ~ I(1 * (Sex == 'Female')) + Job + Years", data).fit()
    term = next(name for name in fit.params.index if "Sex" in name)
    row = audit_pay(data, control=CONTROLS, errors="classical").amounts[0].named("Female")
    assert (row.standard_error, row.p, row.hc3_error) == pytest.approx(
        (fit.bse[term], fit.pvalues[term], fit.HC3_se[term])
    )
    assert row.interval == pytest.approx(tuple(np.expm1(fit.conf_int().loc[term])))


def test_a_count_column_stands_for_its_people():
    data = staff().assign(Pay=lambda frame: frame["Pay"].round(-4))[["Sex", "Job", "Pay"]]
    counted = data.value_counts().reset_index(name="N")
    assert audit_pay(counted, control="Job", count="N").amounts == audit_pay(data, control="Job").amounts


@pytest.mark.parametrize(
    ("settings", "behind"),
    [({}, "Female"), ({"reference": "Female"}, "Female"), ({"adverse": True}, "Male")],
)
def test_a_conclusion_names_whichever_side_is_behind(settings, behind):
    gap = audit_pay(staff(), control=CONTROLS).amounts[0].named("Female").adjusted_gap
    result = audit_pay(staff(), control=CONTROLS, **settings)
    (found,) = result.conclusions
    assert (found.group, found.basis, found.strength) == (behind, "amount", "strong")
    assert found.gap == pytest.approx(gap if behind == "Female" else 1 / (1 + gap) - 1)
    assert found.gap_interval[0] < found.gap < found.gap_interval[1]
    assert result.matches("strong", "significance_only", "not_assessable") == ("strong", "significance_only")


def test_every_comparison_counts_towards_the_report_p():
    (found,) = audit_pay(staff(seed=1), control=CONTROLS, by=["Sex", "Race"]).conclusions
    # Four pairs; and for the three against a reference, whether the gap differs by job.
    assert found.p_report == pytest.approx(7 * found.p)


def test_a_raw_gap_that_the_controls_explain_is_no_conclusion():
    assert audit_pay(staff(2000, gap=0)).conclusions
    assert not audit_pay(staff(2000, gap=0), control=CONTROLS).conclusions


def test_a_perfect_fit_is_tested_by_ranks_among_people_who_are_alike():
    result = audit_pay(staff(spread=0), control=CONTROLS)
    row = result.amounts[0].named("Female")
    assert (row.coefficient, row.standard_error, row.tested_by) == (pytest.approx(-0.05), None, "ranks")
    assert (row.ranks.share_higher, result.conclusions[0].strength) == (pytest.approx(0), "strong")


def test_a_perfect_fit_that_nothing_can_test_is_still_a_conclusion_unless_it_has_no_gap():
    years = np.arange(40)
    data = {"Sex": ["Female", "Male"] * 20, "Years": years, "Pay": 1000 + 10 * years + 50 * (years % 2)}
    (found,) = audit_pay(data, control="Years", scale="linear").conclusions
    assert (found.group, found.gap, found.strength, found.p) == ("Female", pytest.approx(-50), "weak", None)
    assert not audit_pay(data | {"Pay": 1000 + 10 * years}, control="Years", scale="linear").conclusions


def test_groups_that_share_no_job_are_not_compared():
    data = staff().assign(Job=lambda frame: frame["Job"] + frame["Sex"])
    result = audit_pay(data, control="Job")
    row = result.amounts[0].named("Female")
    assert (row.adjusted_gap, row.p, row.comparable, result.conclusions) == (None, None, 0, ())
    assert row.mean_gap < 0
    assert result.matches("not_assessable")


def test_a_small_split_gets_the_exact_rank_sum_test():
    women, men = [31, 32, 33, 36], [34, 35, 37, 38, 39, 40]
    row = audit_pay(sides(women, men)).amounts[0].named("Female")
    assert (row.tested_by, row.coefficient, row.mean) == ("ranks", None, None)
    assert row.p == pytest.approx(stats.mannwhitneyu(women, men, method="exact").pvalue)


def small_teams(teams=12):
    rows = [
        (team, sex, 100 * team + pay)
        for team in range(1, teams + 1)
        for sex, pay in zip("FFMMM", range(5), strict=True)
    ]
    return pd.DataFrame(rows, columns=["Team", "Sex", "Pay"]).replace({"F": "Female", "M": "Male"})


def test_small_splits_are_combined_by_van_elteren():
    result = audit_pay(small_teams(4), split="Team", min_per_group=5)
    (found,) = result.conclusions
    # In each team the women are the lowest of ten equally likely pairs; or, as extreme, they could be the highest.
    assert (found.split, found.basis, found.strength, found.p) == ({}, "amount", "strong", pytest.approx(2 / 10**4))
    assert result.amounts_across_splits[0].named("Female").ranks.tested == 8


def test_with_controls_the_splits_are_combined_in_one_model():
    data = staff()
    across = audit_pay(data, split="Job", control="Years").amounts_across_splits[0].named("Female")
    whole = audit_pay(data, control=CONTROLS).amounts[0].named("Female")
    assert (across.coefficient, across.p) == pytest.approx((whole.coefficient, whole.p))
    assert (across.mean, across.cost_to_close, across.steps) == (None, None, None)


def test_a_gap_across_splits_names_the_one_split_behind_it():
    data = pd.concat([staff(gap=-0.1).assign(Site="North"), staff(seed=1, gap=0).assign(Site="South")])
    own, across = audit_pay(data, split="Site", control=CONTROLS).conclusions
    assert (own.split, across.split, across.accounted_for_by) == ({"Site": "North"}, {}, {"Site": "North"})


def test_ranks_that_ignore_the_controls_are_never_strong():
    data = sides(range(10, 19), range(20, 30), Years=range(19))
    (found,) = audit_pay(data, control="Years", min_per_group=5).conclusions
    assert (found.strength, found.p_report) == ("suggestive", None)


def test_splits_that_share_people_are_not_combined():
    data = pd.concat([staff().assign(Year=year, ID=range(300)) for year in (2025, 2026)])
    result = audit_pay(data, split="Year", id="ID")
    assert (result.amounts_across_splits, [each.code for each in result.caveats]) == ((), ["amounts_not_combined"])


@pytest.mark.parametrize(("gap", "status"), [(-0.05, "persists"), (0, "no_longer_significant")])
def test_a_baseline_compares_the_adjusted_gaps(tmp_path, gap, status):
    before = audit_pay(staff(), control=CONTROLS)
    now = audit_pay(staff(400, seed=1, gap=gap), control=CONTROLS, baseline=before.save(tmp_path / "before.json"))
    (change,) = now.changes
    old, new = (each.amounts[0].named("Female") for each in (before, now))
    assert (change.status, change.gap_before, change.gap_after) == (status, old.adjusted_gap, new.adjusted_gap)
    # Successive payrolls share most of their people, so a test of independent samples would hide real changes.
    assert change.p is None


@pytest.mark.parametrize(
    ("men_get", "settings", "direction"),
    [
        (1.02, {}, "wider"),
        (0.98, {}, "narrower"),
        (1, {}, None),
        (1.02, {"scale": "linear", "adverse": True}, "narrower"),
    ],
)
def test_a_change_between_two_payrolls_is_a_fact(tmp_path, men_get, settings, direction):
    data = staff(gap=0.2 if settings else -0.1)
    before = audit_pay(data, control="Job", **settings).save(tmp_path / "before.json")
    raised = data.assign(Pay=data["Pay"] * np.where(data["Sex"] == "Male", men_get, 1))
    (change,) = audit_pay(raised, control="Job", baseline=before, **settings).changes
    assert (change.group, change.status, change.direction) == ("Female", "persists", direction)


def test_a_baseline_that_took_a_curve_for_a_line_is_pointed_out(tmp_path):
    data = staff().assign(Pay=lambda frame: frame["Pay"] * (1 + (frame["Years"] - 10) ** 2 / 200))
    before = audit_pay(data, control=CONTROLS, straight="Years").save(tmp_path / "before.json")
    caveats = audit_pay(data, control=CONTROLS, baseline=before).to_dict()["baseline"]["caveats"]
    assert "baseline_forms_differ" in [each["code"] for each in caveats]


def test_a_baseline_on_another_scale_is_not_comparable(tmp_path):
    before = audit_pay(staff(), scale="linear").save(tmp_path / "before.json")
    now = audit_pay(staff(seed=1), baseline=before)
    assert [each.status for each in now.changes] == ["not_comparable"]


def test_verify_reruns_an_audit_of_amounts(tmp_path):
    data = staff()
    path = audit_pay(data, control=CONTROLS, split="Site").save(tmp_path / "pay.json")
    assert fairstats.verify(path, data).figures.status == "agrees"
    stored = json.loads(path.read_text())
    stored["amounts"][0]["groups"][0]["adjusted_gap"] /= 2
    path.write_text(json.dumps(stored))
    assert "adjusted_gap" in fairstats.verify(path, data).figures.differences[0].where


def test_the_tables_hold_the_figures(tmp_path):
    result = audit_pay(staff(), control=CONTROLS)
    row = result.amounts[0].named("Female")
    for table in (result.to_frame(), pd.read_csv(result.save(tmp_path / "pay.csv"))):
        first = table.iloc[0]
        assert (first["group"], first["reference"]) == ("Female", "Male")
        assert (first["adjusted_gap"], first["interval_low"]) == pytest.approx((row.adjusted_gap, row.interval[0]))
    assert result.to_frame("amount_steps")["control"].tolist()[1:] == CONTROLS


def test_init_guesses_the_amount_and_lists_none_of_its_values(run):
    staff().assign(Pay=lambda frame: frame["Pay"].round(-4)).to_csv("staff.csv", index=False)
    run("init", "staff.csv", "-o", "pay.toml")
    spec = Path("pay.toml").read_text()
    assert '\namount = "Pay"' in spec
    assert "60000" not in spec


@pytest.mark.slow
def test_a_review_weighs_pay_with_its_other_audits(public_data):
    folder = public_data.parent / "employer"
    planted = json.loads((folder / "expected.json").read_text())["Pay"]
    review = fairstats.review(folder / "review.toml")
    (found,) = (each for each in review.conclusions if each.audit == "Pay")
    assert (found.by, found.group, found.strength) == ((planted["by"],), planted["group"], "strong")
    assert found.gap_interval[0] < planted["true_adjusted_gap"] < found.gap_interval[1]
    assert found.p_report > 100 * found.p
