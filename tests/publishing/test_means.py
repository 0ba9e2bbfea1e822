"""No output gives away one person's amount, directly or by subtraction."""

import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import fairstats
from fairstats.publishing.totals import Totals
from tests.analysis.amounts.staff import audit_pay, sides, staff

RAW = ("mean", "median", "mean_gap", "median_gap", "explained", "steps", "gap_in_money", "cost_to_close")


def with_few_women(women):
    data = staff(100, gap=-0.2)
    return data.drop(data.index[data["Sex"] == "Female"][women:])


@pytest.mark.parametrize("women", [1, 2, 5, 9])
def test_a_small_group_has_no_average_and_no_figure_that_gives_one(women):
    for controls in ([], ["Job", "Years"]):
        row = audit_pay(with_few_women(women), control=controls).amounts[0].named("Female")
        assert [getattr(row, name) for name in RAW] == [None] * len(RAW)
        assert "fewer than 10" in row.reasons["mean"]
        assert (row.coefficient is not None, row.p is not None) == (bool(controls) and women > 2, women > 2)


def test_ten_people_have_an_average():
    assert audit_pay(with_few_women(10)).amounts[0].named("Female").cost_to_close > 0


def test_a_control_that_is_the_same_for_everyone_does_not_uncover_the_raw_gap():
    assert (
        audit_pay(with_few_women(5).assign(Site="North"), control="Site").amounts[0].named("Female").coefficient is None
    )


def test_a_small_reference_takes_the_raw_gaps_with_it():
    row = audit_pay(with_few_women(5), reference="Female", control="Job").amounts[0].named("Male")
    assert (row.mean_gap, row.median_gap, row.explained, row.reference_cost_to_close) == (None,) * 4


@pytest.mark.parametrize("label", ["Pacific Islander", "Declined"])
def test_one_table_cannot_be_subtracted_from_another(label):
    data = staff()
    data.loc[0, "Race"] = label
    by_sex, by_race = audit_pay(data, by=["Sex", "Race"]).amounts
    assert all(group.mean for group in by_sex.groups)
    assert [bool(by_race.named(name).mean) for name in ("White", "Black", "Asian")] == [True, True, False]
    assert "subtraction" in by_race.named("Asian").reasons["mean"]
    assert by_race.named("Asian").median


def test_the_model_cannot_be_subtracted_from_the_means():
    data = staff().astype({"Years": float})
    data.loc[data.index[data["Sex"] == "Female"][0], "Years"] = np.nan
    linear, log = (
        audit_pay(data, control="Years", scale=scale).amounts[0].named("Female") for scale in ("linear", "log")
    )
    assert (linear.explained, linear.steps, linear.modelled) == (None, None, linear.n - 1)
    assert log.cost_to_close == pytest.approx(log.n * log.mean * np.expm1(-log.coefficient))


@pytest.mark.parametrize("seed", range(30))
def test_no_combination_of_admitted_totals_isolates_a_few_people(seed):
    """A set of cells can be isolated if the equations lose rank without it."""
    random = np.random.default_rng(seed)
    sex, race = np.repeat(np.arange(-1, 2), 4), np.tile(np.arange(-1, 3), 3)
    people = random.choice([0, 1, 2, 4, 7, 12, 40], size=12) * np.where(
        random.random(12) < 0.7, 1, (sex >= 0) & (race >= 0)
    )
    sex, race, people = sex[people > 0], race[people > 0], people[people > 0]
    totals = Totals(people.tolist())
    offered = [sex == one for one in range(2)] + [race == other for other in range(3)]
    offered += [one & other for one in offered[:2] for other in offered[2:]]
    admitted = np.array([cells for cells in offered if totals.admit(np.flatnonzero(cells).tolist())], float)
    rank = np.linalg.matrix_rank(admitted)
    for size in range(1, 6):
        for few in map(list, combinations(np.flatnonzero(people < 10), size)):
            assert people[few].sum() >= 10 or np.linalg.matrix_rank(np.delete(admitted, few, axis=1)) == rank


@pytest.mark.parametrize("seed", [0, 1, 2, 332, 614])
def test_a_total_is_refused_just_where_some_set_of_under_ten_could_be_isolated(seed):
    """Every such set is tried. In the last two seeds, it takes three equations or more to isolate one."""
    random = np.random.default_rng(seed)
    people, offered = random.integers(2, 6, 12), random.random((10, 12)) < 0.45
    sets = [few for size in range(1, 5) for few in combinations(range(12), size) if people[list(few)].sum() < 10]
    without = np.array([~np.isin(range(12), few) for few in sets])[:, None]
    totals, admitted = Totals(people.tolist()), []
    for kinds in offered:
        rows = np.array([*admitted, kinds], float)
        is_safe = (np.linalg.matrix_rank(rows * without) == np.linalg.matrix_rank(rows)).all()
        assert totals.admit(np.flatnonzero(kinds).tolist()) == is_safe
        admitted += [kinds] if is_safe else []


def test_a_total_is_refused_where_the_search_is_not_finished(monkeypatch):
    def second_is_admitted():
        totals = Totals([5] * 8)
        return totals.admit(range(8)) and totals.admit(range(4))

    assert second_is_admitted()
    monkeypatch.setattr("fairstats.publishing.totals._MOST_STEPS", 0)
    assert not second_is_admitted()


def test_the_lowest_and_highest_amounts_are_in_no_result():
    data = staff()
    text = json.dumps(audit_pay(data, by=["Sex", "Race"], intersect=True, control="Job").to_dict())
    assert not any(f"{pay}" in text for pay in (*data["Pay"].nsmallest(5), *data["Pay"].nlargest(5)))


def test_two_people_are_not_ranked():
    assert audit_pay(sides([1, 2], range(3, 9))).amounts[0].named("Female").ranks is None


def test_hiding_takes_out_small_groups_and_finer_counts_but_the_gate_still_sees_them():
    data = staff(gap=0)
    data.loc[:11, ["Race", "Pay"]] = "Pacific Islander", 30_000
    result = audit_pay(data, by="Race", control=["Job", "Years"], hide_under=15)
    (table,) = result.amounts
    assert "Pacific Islander" in table.hidden.groups
    assert table.n is None or len(table.hidden.groups) > 1
    assert not any(group.modelled or group.comparable or group.df for group in table.groups)
    assert (table.modelled, result.conclusions, result.matches("strong")) == (None, (), ("strong",))


def test_hiding_keeps_the_figures_of_a_table_that_hides_nothing():
    whole, shown = (audit_pay(staff(), control="Job", hide_under=under) for under in (None, 10))
    assert shown.amounts[0].named("Female").interval == whole.amounts[0].named("Female").interval
    assert (shown.conclusions[0].gap, shown.conclusions[0].p_report) == (whole.conclusions[0].gap, None)


@pytest.mark.parametrize("errors", ["hc3", "classical"])
def test_the_degrees_of_freedom_do_not_give_away_hidden_unknowns(errors, tmp_path):
    data = staff()
    data.loc[:1, "Race"], data.loc[data["Race"] == "Black", "Pay"] = None, data["Pay"] * 0.8
    result = audit_pay(data, by="Race", control="Job", errors=errors, hide_under=5)
    (table,), (conclusion,) = result.amounts, result.conclusions
    row = table.named("Black")

    assert (table.hidden.unknown, table.n) == (True, 300)
    assert (row.classical_error, row.p_classical) == (None, None)
    others = row.standard_error, row.interval, row.percent_interval, row.money_interval, conclusion.gap_interval
    assert [each is None for each in others] == [errors == "classical"] * 5
    assert "None" not in result.summary() + result.save(tmp_path / "pay.md").read_text("utf-8")


@pytest.mark.parametrize(("women", "has_means"), [(1, False), (30, True)])
def test_a_review_does_not_give_the_only_woman_at_a_site_by_subtraction(women, has_means, tmp_path):
    data = staff(gap=-0.2)
    data = data.drop(data.index[(data["Sex"] == "Female") & (data["Site"] == "North")][women:])
    audits = {"By site": {"split": "Site"}, "Overall": {}}
    review = fairstats.review({"data": data, "amount": "Pay", "by": "Sex", "audits": audits})
    south = review.audits["By site"].amounts[1].named("Female")
    told = [each.value for each in review.conclusions if each.split == {"Site": "South"}]

    assert review.audits["Overall"].amounts[0].named("Female").mean
    assert [bool(each) for each in (south.mean, south.mean_gap, south.cost_to_close, *told)] == [has_means] * 4
    assert (
        "With the other figures in this report" in review.save(tmp_path / "review.md").read_text("utf-8")
    ) != has_means


def test_the_classical_error_does_not_give_the_spread_of_a_group_without_a_mean():
    """With the total and the sum of squares that subtraction gives, that would solve for the one of unknown race."""
    data = staff()
    data.loc[0, "Race"] = None
    robust, classical = (
        audit_pay(data, by=["Sex", "Race"], scale="linear", errors=errors).amounts for errors in ("hc3", "classical")
    )
    black = robust[1].named("Black")

    assert (black.hc3_error > 0, black.classical_error, black.p_classical) == (True, None, None)
    assert robust[0].named("Female").classical_error > 0
    assert [row.tested_by for table in classical for row in table.others] == ["model", "ranks", "ranks"]
    assert classical[1].named("Black").mean == black.mean


def test_the_gaps_in_categories_of_workers_do_not_give_the_pay_of_the_only_chef():
    """The men's total is all in the other category, whose gap leads to its women's; and the rest is hers."""
    data = staff().assign(Category="Clerks", Bonus=0)
    data.loc[data.index[data["Sex"] == "Female"][0], "Category"] = "Chefs"
    result = audit_pay(data, report="eu-pay-gap", worker_category="Category", bonus="Bonus")

    assert result.pay_gap.categories[1].basic_gap
    assert [row.mean for row in result.amounts[0].groups] == [None, None]


@pytest.mark.parametrize(("black_women", "is_shown"), [(1, False), (5, True)])
def test_two_medians_do_not_pin_an_amount_on_the_only_person_in_both_groups(black_women, is_shown, tmp_path):
    offsets = [*range(-10, 0), *range(1, 11)]
    rows = [("Female", "Black", 50_000)] + [("Male", "Black", 50_000 + 101 * step) for step in offsets]
    rows += [("Female", "Black" if abs(step) <= black_women // 2 else "White", 50_000 + 97 * step) for step in offsets]
    rows += [("Male", "White", 60_000 + step) for step in range(30)]
    result = audit_pay(pd.DataFrame(rows, columns=["Sex", "Race", "Pay"]), by=["Sex", "Race"])
    shown = result.amounts[0].named("Female"), result.amounts[1].named("Black")

    assert [(row.median, row.percentiles.get("50")) for row in shown] == [(50_000 if is_shown else None,) * 2] * 2
    assert ("could show whose amount" in result.save(tmp_path / "pay.md").read_text("utf-8")) != is_shown


@pytest.mark.parametrize(("others", "is_withheld"), [(1, True), (10, False)])
def test_a_withheld_amount_cannot_be_tried_against_the_fingerprint_of_a_few_counts(others, is_withheld):
    table = {"Sex": ["Female", "Male", "Other"], "Pay": [50_000, 60_000, 71_250], "n": [20, 30, others]}

    assert (audit_pay(table, count="n").to_dict()["sources"][0]["sha256"] == "withheld") == is_withheld


def test_a_row_for_each_person_cannot_be_guessed_and_keeps_its_fingerprint():
    assert len(audit_pay(with_few_women(2)).to_dict()["sources"][0]["sha256"]) == 64
