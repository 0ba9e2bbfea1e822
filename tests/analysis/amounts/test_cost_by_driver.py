"""Where a gap in an amount arises. Expected values come from statsmodels' fit of the same rows."""

import json
from functools import cache

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import fairstats

SETTINGS = {"amount": "Salary", "by": "Sex", "control": "Job", "reference": {"Sex": "Male"}, "date": "2026-03-31"}


@cache
def staff(further_gap=0.15):
    """Women get 3% less, and under M3 a further gap. M5 pays everyone less, and two teams are small."""
    random, size = np.random.default_rng(2), 900
    manager = random.choice([f"M{at}" for at in range(1, 7)], size).astype(object)
    manager[:8], manager[8:14] = "Small", "Smaller"
    is_woman, job = random.random(size) < 0.45, random.integers(3, size=size)
    logs = 0.2 * job - is_woman * (0.03 + further_gap * (manager == "M3")) - 0.08 * (manager == "M5")
    salary = np.round(50_000 * np.exp(logs + random.normal(0, 0.06, size)))
    columns = {"Sex": np.where(is_woman, "Female", "Male"), "Job": np.array(["Clerk", "Analyst", "Lead"])[job]}
    return pd.DataFrame(columns | {"Manager": manager, "Salary": salary, "Band": random.choice(["P", "Q"], size)})


def audit(data=None, **settings):
    return fairstats.audit(
        staff() if data is None else data, **SETTINGS | {"driver": "Manager", "ask": False} | settings
    )


def standing_out(driver):
    return [part.value for part in driver.parts if part.stands_out]


def text_of(result, tmp_path):
    return " ".join(result.save(tmp_path / "report.md").read_text(encoding="utf-8").split())


@pytest.mark.parametrize(("scale", "outcome"), [("log", "np.log(Salary)"), ("linear", "Salary")])
def test_a_place_has_its_share_of_the_cost_to_close(scale, outcome):
    rows, result = staff(), audit(scale=scale)
    fit, is_woman = smf.ols(f"{outcome} ~ Job + Sex", rows).fit(), rows.Sex == "Female"
    # By Frisch, Waugh and Lovell, the gap is the sum of these weights times the amounts less the controls' effects.
    weights = smf.ols("Woman ~ Job", rows.assign(Woman=1.0 * is_woman)).fit().resid
    short = fit.params["Sex[T.Male]"] * is_woman - fit.resid
    from_men = short - short.mask(is_woman).groupby(rows.Manager).transform("mean")
    cost = result.amounts[0].named("Female").cost_to_close
    expected = (weights * from_men).groupby(rows.Manager).sum() / (weights @ short) * cost
    (driver,) = result.drivers
    *single, others = driver.parts

    assert [part.shortfall for part in single] == pytest.approx([expected[part.value] for part in single])
    assert (driver.shortfall, sum(part.shortfall for part in driver.parts) + driver.mix) == pytest.approx((cost, cost))
    assert standing_out(driver) == [single[0].value] == ["M3"]
    assert (others.value, others.pooled) == ("(others)", 3)
    assert min(min(part.n, part.against_n) for part in driver.parts) >= 10


def teams(gaps, levels=(0, 0, 0, 0), women=(20, 20, 60, 60)):
    """Four teams of 80, two in each job. Each side of each has just the mean logarithm that is planted."""
    rows = [
        (sex, f"Job {at // 2}", f"M{at}", 50_000 * np.exp(0.2 * (at // 2) + levels[at] - gap + scatter))
        for at in range(4)
        for sex, gap, n in (("Female", gaps[at], women[at]), ("Male", 0, 80 - women[at]))
        for scatter in np.linspace(-0.05, 0.05, n)
    ]
    return pd.DataFrame(rows, columns=["Sex", "Job", "Manager", "Salary"])


@pytest.mark.parametrize(
    ("column", "gaps", "shares"),
    [
        pytest.param("Job", (0.1, 0.1, 0, 0), {"Job 0": 1, "Job 1": 0}, id="a control"),
        pytest.param("Manager", (0.15, 0.05, 0, 0), {"M0": 0.75, "M1": 0.25, "M2": 0, "M3": 0}, id="nested in one"),
    ],
)
def test_a_place_without_a_gap_has_no_part_of_it(column, gaps, shares):
    (driver,) = audit(teams(gaps), driver=column).drivers

    assert {part.value: part.shortfall / driver.shortfall for part in driver.parts} == pytest.approx(shares, abs=1e-9)
    assert driver.mix == pytest.approx(0, abs=1e-6)


def test_a_gap_that_comes_from_who_works_where_is_nobodys_part(tmp_path):
    result = audit(teams((0, 0, 0, 0), levels=(0, -0.2, 0, -0.2), women=(20, 60, 20, 60)))
    (driver,) = result.drivers

    assert [part.shortfall for part in driver.parts] == pytest.approx([0] * 4, abs=1e-6)
    assert driver.mix == pytest.approx(driver.shortfall)
    assert "of the gap arises because female employees were more often where" in text_of(result, tmp_path)


def test_a_team_that_pays_everyone_well_can_stand_out():
    (driver,) = audit(teams((0.15, 0.02, 0.02, 0.02), levels=(0.5, 0, 0, 0))).drivers

    assert standing_out(driver) == ["M0"]


def test_nothing_else_changes():
    own = dict.fromkeys(("drivers", "possible_drivers", "settings", "sources"))

    assert audit().to_dict() | own == audit(driver=()).to_dict() | own


def test_a_price_is_split_from_the_side_that_pays_more(tmp_path):
    rows = staff().assign(APR=lambda rows: 300_000 / rows.Salary).drop(columns="Salary")
    result = audit(rows, amount="APR", adverse=True, domain="lending")

    assert standing_out(result.drivers[0]) == ["M3"]
    # Points of interest add up to no sum of money.
    assert result.drivers[0].parts[0].shortfall is None
    assert "M3" in text_of(result, tmp_path)


def test_a_place_that_stands_out_has_its_gap_too_coarsely_to_give_anyones_amount(tmp_path):
    rows = staff().assign(APR=lambda rows: 300_000 / rows.Salary)
    result = audit(rows, amount="APR", adverse=True, domain="lending")
    fit = smf.ols("np.log(APR) ~ Job + Sex", rows).fit()
    own = fit.resid[rows.Manager == "M3"].groupby(rows.Sex)
    gap = np.expm1(own.mean()["Female"] - own.mean()["Male"] - fit.params["Sex[T.Male]"])
    (part,) = result.drivers[0].parts

    assert (part.gap, part.n, part.against_n) == (pytest.approx(round(gap * 200) / 200), *own.size())
    assert f"in “M3”, for {part.n} borrowers against {part.against_n}" in text_of(result, tmp_path)


def test_the_overall_gap_is_split_where_the_conclusion_is_within_a_category(tmp_path):
    rows = staff(0).assign(Salary=lambda rows: rows.Salary * (1 - 0.12 * (rows.Sex + rows.Job == "FemaleLead")))
    result = audit(rows, driver="Job")
    (driver,) = result.drivers

    assert (result.conclusions[0].stratum, driver.stratum, standing_out(driver)) == ("Lead", None, ["Lead"])
    assert "By job, the overall gap is concentrated in “Lead”" in text_of(result, tmp_path)


def test_the_side_that_is_behind_may_be_the_reference():
    ours, theirs = audit().drivers[0], audit(reference={"Sex": "Female"}).drivers[0]

    assert [part.shortfall for part in theirs.parts] == pytest.approx([part.shortfall for part in ours.parts])


def test_a_general_gap_names_nobody(tmp_path):
    text = text_of(audit(staff(0)), tmp_path)

    assert "By manager, the gap is general" in text
    assert "M5" not in text


def test_no_cost_is_given_from_which_one_persons_would_follow(tmp_path):
    rows = staff().assign(Team=lambda rows: rows.Manager)
    rows.loc[rows.query("Manager == 'M3' and Sex == 'Female'").index[0], "Team"] = "M5"
    result = audit(rows, driver=["Manager", "Team"])
    first, second = result.drivers

    assert first.shortfall
    assert (second.shortfall, [(part.value, part.shortfall) for part in second.parts]) == (
        None,
        [("M3", None)],
    )
    assert "would follow from these parts" in text_of(result, tmp_path)


def test_crossed_groups_and_the_splits_combined_have_no_costs(tmp_path):
    result = audit(by=["Sex", "Band"], intersect=True, split="Job", control=())
    has_costs = {(len(each.by), bool(each.split), each.shortfall is not None) for each in result.drivers}

    assert {(1, True, True), (2, True, False), (1, False, False)} <= has_costs
    assert not has_costs & {(2, True, True), (1, False, True), (2, False, True)}
    assert "Where it arises" in text_of(result, tmp_path)


def test_the_report_names_the_manager_and_verifies(tmp_path):
    result = audit()

    assert "review the amounts under manager “M3”: it accounts for" in text_of(result, tmp_path)
    assert fairstats.verify(result.save(tmp_path / "report.html"), staff())


def test_hiding_names_nobody(tmp_path):
    result = audit(hide_under=5)

    assert result.drivers[0].spread == "concentrated"
    assert "M3" not in text_of(result, tmp_path) + json.dumps(result.to_dict())


def test_a_pay_gap_report_splits_only_those_on_full_pay_and_publishes_none_of_it(tmp_path):
    rows = staff().assign(Rate=lambda rows: rows.Salary / 2000, Full=lambda rows: rows.index % 7 > 0)
    settings = {
        "report": "uk-pay-gap",
        "amount": "Rate",
        "full_pay": "Full",
        "by": "Sex",
        "date": "2026-03-31",
        "ask": False,
    }
    result = fairstats.audit(rows, driver="Manager", **settings)
    plain = audit(rows[rows.Full], amount="Rate", control=())
    with pytest.warns(fairstats.ReportWarning, match="DRAFT"):
        page = result.save(tmp_path / "report.html").read_text(encoding="utf-8")

    assert [(part.value, part.n) for part in result.drivers[0].parts] == [
        (part.value, part.n) for part in plain.drivers[0].parts
    ]
    assert not any(word in page for word in ("Manager", "M3"))
