"""An opposing expert tries to solve for one person's pay from the JSON and the page of one run."""

import json
import re
from itertools import product

import numpy as np
import pandas as pd
import pytest

import fairstats
from tests.analysis.amounts.staff import audit_pay, sides, staff
from tests.variants import slow_except

TRAITS = ["Sex", "Race", "Job", "Site"]
SUMS = {"mean", "coefficient", "estimate", "explained", "part", "shortfall", "cost_to_close", "before"}
"""On the linear scale, each of these is a weighted sum of people's pay."""


def sums_in(data, path=()):
    if isinstance(data, dict | list):
        for key, value in data.items() if isinstance(data, dict) else enumerate(data):
            yield from sums_in(value, (*path, key))
    elif isinstance(data, float) and path[-1] in SUMS and "changes" not in path:
        yield path, data


def solved(data, run, column="Pay"):
    """The kinds of only one person whose pay follows, for a reader who even knows how many there are of every kind.

    What a little more pay for each kind does to the sums gives their weights.
    """
    kinds = list(data.groupby(TRAITS).groups.items())
    published = dict(sums_in(run(data).to_dict()))
    weights = []
    for _, rows in kinds:
        moved = dict(sums_in(run(data.assign(**{column: data[column] + data.index.isin(rows) / len(rows)})).to_dict()))
        assert moved.keys() == published.keys()
        weights.append([moved[path] - value for path, value in published.items()])
    known = np.array(weights)
    leverage = np.diag(known @ np.linalg.pinv(known, 1e-7))
    return [kind for (kind, rows), each in zip(kinds, leverage, strict=True) if len(rows) == 1 and each > 1 - 1e-7]


def firm(alone, without, gap_in_sales=0):
    """Fifteen people of each kind but those that `without` picks, and one person `alone`."""
    every = pd.DataFrame(
        product(["Female", "Male"], ["White", "Black"], ["Care", "Sales", "Tech"], ["North"]), columns=TRAITS
    )
    data = pd.concat(
        [*[every.query(f"not ({without})")] * 15, pd.DataFrame([alone], columns=TRAITS)], ignore_index=True
    )
    is_woman, is_in_sales = data["Sex"] == "Female", data["Job"] == "Sales"
    pay = (
        50_000 + 9000 * is_in_sales - (4000 + gap_in_sales * is_in_sales) * is_woman - 3000 * (data["Race"] != "White")
    )
    return data.assign(Pay=pay + np.random.default_rng(0).normal(0, 1000, len(data)).round())


ONE_MAN_IN_CARE = firm(("Male", "White", "Care", "North"), "Sex == 'Male' and Job == 'Care'", 4000)
ONE_CHEF = firm(("Female", "Black", "Chef", "North"), "Job == 'Chef'", 4000)
ONE_ASIAN = firm(("Female", "Asian", "Sales", "North"), "Job == 'Chef'", 4000)
ONE_IN_THE_SOUTH = firm(("Female", "White", "Sales", "South"), "Job == 'Chef'")
BOTH = ["Sex", "Race"]
AUDITS = {
    "a job's part and its coefficient": (ONE_MAN_IN_CARE, {"control": "Job", "driver": "Job"}),
    "a part with a third group in it": (ONE_ASIAN, {"by": "Race", "control": "Job", "driver": "Job"}),
    "parts, and where people were": (ONE_MAN_IN_CARE, {"driver": "Job"}),
    "the parts of two gaps": (ONE_MAN_IN_CARE, {"by": BOTH, "control": "Job", "driver": "Job"}),
    "gaps within jobs": (ONE_MAN_IN_CARE, {"by": BOTH, "control": "Job", "intersect": True}),
    "the gap after a control": (ONE_CHEF.replace({"Job": ["Care", "Tech"]}, "Sales"), {"control": "Job"}),
    "coefficients": (ONE_CHEF, {"by": BOTH, "control": "Job", "driver": "Job", "remedy": True}),
    "a joint model": (ONE_ASIAN, {"by": BOTH, "intersect": True}),
    "the gaps that raises close": (ONE_ASIAN, {"by": BOTH, "remedy": True}),
    "parts beside a withheld mean": (ONE_ASIAN, {"by": BOTH, "driver": "Job"}),
    "a joint model with controls": (ONE_ASIAN, {"by": BOTH, "control": "Job", "remedy": True}),
}


@pytest.mark.parametrize("name", slow_except(AUDITS, "a job's part and its coefficient"))
def test_no_sums_of_an_audit_give_one_persons_pay(name):
    data, settings = AUDITS[name]

    assert solved(data, lambda each: audit_pay(each, scale="linear", **settings)) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "audits",
    [
        {"All": {"driver": "Job"}, "Sales": {"keep": {"Job": "Sales", "Site": "North"}}},
        {"All": {"driver": "Job"}, "North": {"keep": {"Site": "North"}, "driver": "Job"}},
    ],
)
def test_nor_do_those_of_a_review(audits):
    spec = {"amount": "Pay", "by": "Sex", "scale": "linear", "audits": audits}

    assert solved(ONE_IN_THE_SOUTH, lambda each: fairstats.review(spec | {"data": each})) == []


def test_the_reader_solves_two_audits_that_are_run_apart():
    class Apart:
        def __init__(self, data):
            self.to_dict = lambda: [audit_pay(each).to_dict() for each in (data, data[data["Site"] == "North"])]

    assert solved(ONE_IN_THE_SOUTH.assign(Job="Sales"), Apart) == [("Female", "White", "Sales", "South")]


def test_a_part_that_would_give_the_only_man_is_pooled_and_the_others_keep_their_costs():
    (driver,) = audit_pay(ONE_MAN_IN_CARE, control="Job", driver="Job").drivers

    assert {part.value: part.n for part in driver.parts} == {"Sales": 30, "(others)": 60}


@pytest.mark.parametrize(("controls", "splits"), [(["Job"], []), (["Site", "Job"], []), (["Job"], ["Site"])])
@pytest.mark.parametrize("directors", [0, 1])
def test_the_gap_after_thirty_jobs_of_one_mix_is_the_raw_gap_without_the_director(controls, splits, directors):
    kinds = list(product(["Female", "Male"], [f"Job {number}" for number in range(30)], ["North", "South"]))
    data = pd.DataFrame(kinds * 3 + [("Male", "Director", "North")] * directors, columns=["Sex", "Job", "Site"])
    data["Pay"] = np.random.default_rng(0).normal(50_000, 3000, len(data)).round()

    table = audit_pay(data, scale="linear", control=controls, split=splits).amounts[0]

    assert table.named("Female").coefficient or table.named("Male").coefficient
    assert all(row.mean for row in table.groups) == (not directors)


@pytest.mark.parametrize("directors", [0, 1, 3])
@pytest.mark.parametrize("settings", [{"control": ["Job", "Board"]}, {"control": "Seat", "straight": "Seat"}])
def test_a_last_control_that_marks_only_the_directors_does_not_leave_their_pay(settings, directors):
    """Fifteen jobs, each half women but for the directors, so the gap after both is the raw gap without them."""
    kinds = list(product(["Female", "Male"], [f"Job {number}" for number in range(15)], ["No"]))
    data = pd.DataFrame(kinds * 8 + [("Male", "Job 0", "Yes")] * directors, columns=["Sex", "Job", "Board"])
    data["Pay"] = np.random.default_rng(0).normal(50_000, 3000, len(data)).round()
    data["Seat"] = (data["Board"] == "Yes") * 1
    others = data[data["Board"] == "No"].groupby("Sex")["Pay"].mean()

    table = audit_pay(data, scale="linear", **settings).amounts[0]

    gap = table.named("Female").coefficient or table.named("Male").coefficient
    assert abs(gap) == pytest.approx(abs(others["Female"] - others["Male"]))
    assert all(row.mean for row in table.groups) == (not directors)


def total_of(audit, group):
    row = audit.amounts[0].named(group)
    return row.mean and row.mean * row.n


def with_amounts(data, *names):
    audits = {name: {"amount": name} for name in names}
    return fairstats.review({"data": data, "by": "Sex", "scale": "linear", "audits": audits}, ask=False).audits


def first_woman(data):
    return data.index == data.index[data["Sex"] == "Female"][0]


def test_a_total_less_the_bonuses_and_the_others_pay_is_not_left():
    data = staff().assign(Bonus=range(1000, 1300), Total=lambda frame: frame["Pay"] + frame["Bonus"])
    audits = with_amounts(data.assign(Pay=data["Pay"].mask(first_woman(data))), "Pay", "Bonus", "Total")

    assert [bool(total_of(each, "Female")) for each in audits.values()] == [False, True, True]
    assert all(total_of(each, "Male") for each in audits.values())


@pytest.mark.parametrize(("women", "is_shown"), [(0, True), (1, False), (10, True)])
def test_nor_the_only_bonus_by_a_total_less_base_pay(women, is_shown):
    data = staff()
    has_bonus = (data["Sex"] == "Male") | ((data["Sex"] == "Female").cumsum() <= women)
    audits = with_amounts(data.assign(Total=data["Pay"] + 2500 * has_bonus), "Pay", "Total")

    assert [bool(total_of(audits[name], "Female")) for name in ("Pay", "Total")] == [True, is_shown]


def test_nor_by_the_mean_of_a_bonus_that_is_zero_for_the_rest():
    data = staff()
    result = audit_pay(data.assign(Pay=data["Pay"] * (first_woman(data) | (data["Sex"] == "Male"))), scale="linear")

    assert (total_of(result, "Female"), result.amounts[0].named("Female").coefficient) == (None, None)
    assert result.matches("strong")


def test_nor_the_only_part_timer_by_pay_with_and_without_her_hours():
    data = staff()
    audits = {"As paid": {"confirm": "FTE"}, "At full time": {"fte": "FTE"}}
    spec = {"data": data.assign(FTE=1 - first_woman(data) / 2), "amount": "Pay", "by": "Sex", "audits": audits}

    assert [bool(total_of(each, "Female")) for each in fairstats.review(spec, ask=False).audits.values()] == [
        True,
        False,
    ]


def figures_in(result, folder):
    """The JSON that the page carries, and the page's own words."""
    page = result.save(folder / "pay.html").read_text("utf-8")
    (carried,) = re.findall(r"<script[^>]*application/json[^>]*>(.*?)</script>", page, re.DOTALL)
    return json.loads(carried), " ".join(page.replace(carried, "").split())


def evenly(low, high, size):
    return np.linspace(low, high, size).round().tolist()


def outliers_of(remedy):
    return next(each for each in remedy["other_plans"] if each["kind"] == "outliers")


def test_the_gap_left_by_lifting_one_outlier_does_not_give_the_lowest_pay(tmp_path):
    """Her raise is that gap's change times the women, and the line that she is lifted to follows from the model."""
    data = sides([30_000, *evenly(48_000, 52_000, 59)], evenly(50_000, 54_000, 60))
    published, words = figures_in(audit_pay(data, scale="linear", remedy=True), tmp_path)
    plan = outliers_of(published["remedy"])

    assert (plan["people"], plan["cost"], plan["gaps"][0]["after"]) == (1, None, None)
    assert "would go from" not in words


@pytest.mark.parametrize(("men", "has_cost"), [(1, False), (10, True)])
def test_nor_do_that_gap_and_the_cost_give_the_only_man_among_the_outliers(men, has_cost):
    """They are two equations in the women's raises and the men's."""
    women = [*evenly(20_000, 25_000, 12), *evenly(46_000, 50_000, 200)]
    data = sides(women, [*evenly(24_000, 26_000, men), *evenly(52_000, 56_000, 250)])
    plan = outliers_of(audit_pay(data, scale="linear", remedy=True).to_dict()["remedy"])

    assert (plan["people"], plan["cost"] is not None, plan["gaps"][0]["after"] < 0) == (12 + men, has_cost, True)


ALL_BUT_ONE_BELOW = sides([*evenly(40_000, 48_000, 39), 61_000], evenly(50_000, 58_000, 50))


@pytest.mark.parametrize("scale", ["linear", "log"])
def test_nothing_gives_the_share_that_would_give_the_only_woman_with_no_raise(scale):
    """The cost over the share is the others' distance from the men's mean, which the women's mean would complete."""
    remedy = audit_pay(ALL_BUT_ONE_BELOW, scale=scale, remedy=True).to_dict()["remedy"]

    assert (remedy["people"], remedy["cost"] > 0, remedy["gaps"][0]["after"]) == (39, True, 0)
    assert "share" not in json.dumps(remedy)
    assert [each["kind"] for each in remedy["other_plans"]] == ["outliers"]


@pytest.mark.parametrize("scale", ["linear", "log"])
def test_nor_does_a_cap_that_all_the_others_reach(scale, tmp_path):
    """The cost would be 2% of their pay."""
    published, words = figures_in(audit_pay(ALL_BUT_ONE_BELOW, scale=scale, raise_cap=0.02), tmp_path)

    assert (published["remedy"]["people"], published["remedy"]["cost"]) == (39, None)
    assert "34,320" not in words


def test_a_cost_does_not_give_back_a_withheld_mean():
    """It rests on the gap between the two large races, and with both their means the only Asian's pay would follow."""
    result = audit_pay(ONE_ASIAN, by=BOTH, scale="linear", remedy=True)

    assert (result.amounts[1].named("White").mean, result.remedy.cost) == (None, None)
    assert result.remedy.people > 10


def test_two_audits_plans_do_not_differ_by_one_outlier():
    data = pd.DataFrame(sides([*evenly(20_000, 25_000, 12), *evenly(46_000, 50_000, 200)], evenly(52_000, 56_000, 250)))
    audits = {"All": {}, "Stayers": {"keep": {"Status": "stayed"}}}
    spec = {"amount": "Pay", "by": "Sex", "control": "Years", "remedy": True, "audits": audits}
    review = fairstats.review(
        spec | {"data": data.assign(Status=["left"] + ["stayed"] * 461, Years=data.index % 20)}, ask=False
    )
    plans = [outliers_of(each.to_dict()["remedy"]) for each in review.audits.values()]

    assert [(plan["people"], plan["cost"]) for plan in plans] == [(12, None), (11, None)]


@pytest.mark.parametrize(
    ("settings", "record", "secret"),
    [({"remedy": True, "id": "Id"}, "remedy", "worksheet"), ({"by": "Race", "hide_under": 50}, "hiding", "untold")],
)
def test_a_users_template_is_given_nothing_that_the_json_lacks(settings, record, secret, tmp_path):
    (folder := tmp_path / "house").mkdir()
    page = "<p>{% for name, value in results." + record + " %}{{ name }}={{ value }};{% endfor %}</p>"
    (folder / "standard.html").write_text(page, "utf-8")
    data = staff().assign(Id=[f"EMP{each}" for each in range(300)])

    assert f"{secret}=None;" in audit_pay(data, templates=folder, **settings).save(tmp_path / "pay.html").read_text(
        "utf-8"
    )


def test_the_overall_gap_left_does_not_give_a_jobs_withheld_gap():
    data = firm(("Male", "White", "Tech", "North"), "Sex == 'Female' and Job == 'Sales'")
    few = data[data["Job"] == "Sales"].head(8).assign(Sex="Female", Pay=lambda rows: rows["Pay"] - 25_000)
    remedy = audit_pay(pd.concat([data, few]), control="Job", scale="linear", remedy=True).remedy

    assert ("Sales", None) in {(gap.stratum, gap.before) for gap in remedy.gaps}
    assert {gap.after for plan in (remedy, *remedy.other_plans) if plan.people for gap in plan.overall_gaps} == {None}
