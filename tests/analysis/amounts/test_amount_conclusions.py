"""What makes a gap in an amount a conclusion: any pair, any one job, and checks for few people and tied pay."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from fairstats.kinds.reading import tally_of
from fairstats.kinds.registry import make_spec
from fairstats.pipeline import evaluate
from tests.analysis.amounts.staff import THREE, around, audit_pay, by_race, gap_in_one_job, sides, staff


def test_two_groups_that_are_not_the_reference_are_compared():
    result = audit_pay(THREE, by="Race")

    (found,), (pair,) = result.conclusions, result.amounts[0].pairs
    row = audit_pay(THREE, by="Race", reference="Asian").amounts[0].named("Black")
    assert (found.group, found.against, found.strength) == ("Black", "Asian", "strong")
    assert (found.gap, found.p, found.p_report) == pytest.approx((57_000 / 63_200 - 1, row.p, 3 * row.p))
    assert row.cost_to_close == pytest.approx(
        pair.cost_to_close if pair.group == "Black" else pair.reference_cost_to_close
    )


def test_a_named_reference_leaves_no_other_pair():
    assert audit_pay(THREE, by="Race", reference="White").amounts[0].pairs is None


def test_among_many_groups_each_meets_the_one_that_it_trails_most_surely_and_every_pair_counts():
    middle = {f"Group {at}": around(60_000, 50 + at) for at in range(10)}
    result = audit_pay(by_race(**middle, High=around(66_000, 40), Low=around(54_000, 40)), by="Race")
    found = result.conclusions[0]
    assert (found.group, found.against, found.p_report) == ("Low", "High", pytest.approx(66 * found.p))
    assert len(result.amounts[0].pairs) == 10


@pytest.mark.parametrize("controls", [["Job"], ["Job", "Years"]])
def test_a_gap_in_one_job_is_that_of_its_own_split(controls):
    data = gap_in_one_job()
    own = next(
        each for each in audit_pay(data, split="Job", control=controls[1:]).amounts if "Engineer" in each.split["Job"]
    )

    result = audit_pay(data, control=controls)

    found, row = result.conclusions[0], own.named("Female")
    assert (found.group, found.basis, found.stratum, found.strength) == (
        "Female",
        "within_stratum",
        "Engineer",
        "strong",
    )
    assert (found.gap, found.p, found.n, found.against_n) == pytest.approx((row.adjusted_gap, row.p, 40, 45))
    # It was picked from four jobs, whose search is one test beside that of the whole gap.
    assert found.p_report == pytest.approx(2 * 4 * found.p)


def test_whether_the_gaps_differ_follows_its_definition():
    data = gap_in_one_job(gap=-0.03)
    logs = np.log(data["Pay"]).groupby([data["Job"], data["Sex"]])
    n, means, variances = (each.unstack() for each in (logs.size(), logs.mean(), logs.var()))
    pooled = ((n - 1) * variances).sum(axis=1) / (n.sum(axis=1) - 2)
    parts, gaps = variances.clip(pooled, axis=0) / n, means["Female"] - means["Male"]
    own = parts.sum(axis=1)
    t = (gaps - np.average(gaps, weights=1 / own)) / np.sqrt(own)
    deviates = stats.norm.ppf(stats.t.cdf(t, own**2 / (parts**2 / (n - 1)).sum(axis=1)))

    (test,) = audit_pay(data, control="Job").amounts[0].gaps_by_category

    assert (test.categories, test.p) == (4, pytest.approx(stats.chi2.sf(deviates @ deviates, 3)))


def test_a_gap_that_is_the_same_in_every_job_names_none():
    (table,) = audit_pay(staff(seed=1), control=["Job", "Years"]).amounts
    assert (table.gaps_by_category[0].differs, table.within) == (False, None)


def test_a_gap_in_one_job_is_new_or_gone_beside_a_payroll_without_it(tmp_path):
    fair, unfair = (audit_pay(gap_in_one_job(gap=gap), control="Job") for gap in (0.015, -0.12))
    statuses = [
        audit_pay(gap_in_one_job(gap=gap), control="Job", baseline=before.save(tmp_path / f"{gap}.json"))
        .changes[0]
        .status
        for gap, before in ((-0.12, fair), (0.015, unfair))
    ]
    assert statuses == ["new", "no_longer_significant"]


def test_a_few_people_in_one_job_are_ranked_and_get_no_figure():
    found = audit_pay(gap_in_one_job(women=7, gap=-0.4), control="Job").conclusions[0]
    assert (found.stratum, found.strength, found.gap) == ("Engineer", "strong", None)


def test_a_job_has_no_figure_that_would_leave_that_of_a_few_others():
    data = gap_in_one_job().query("Sex == 'Male' or Job == 'Engineer' or (Job == 'Admin' and index < 91)")
    (table,) = audit_pay(data, control="Job").amounts
    assert 5 <= table.named("Female").n - 40 < 10
    assert (table.within[0].stratum, table.within[0].adjusted_gap, table.within[0].tested_by) == (
        "Engineer",
        None,
        "ranks",
    )


def test_pay_that_is_tied_at_a_minimum_needs_the_permutation():
    women, men = [100] * 32 + [101] * 3, [100] * 215 + list(range(101, 151))

    result = audit_pay(sides(women, men))

    row, (found,) = result.amounts[0].named("Female"), result.conclusions
    shuffled = stats.permutation_test(
        np.split(np.log(women + men), [35]), lambda one, other, axis: one.mean(axis), rng=0
    )
    assert row.permutation.p == pytest.approx(shuffled.pvalue, abs=0.003)
    assert found.p < 1e-6 < found.p_report == row.permutation.p


def test_a_small_group_has_no_conclusion_where_the_permutation_disagrees():
    result = audit_pay(sides(np.linspace(95, 97, 12), np.linspace(70, 130, 300)), scale="linear")

    row, (found,) = result.amounts[0].named("Female"), result.comparisons
    assert row.p < 0.01 < 0.05 < row.permutation.p == found.p
    assert (found.verdict, list(result.conclusions)) == ("not_significant", [])
    assert not result.matches("suggestive", "indicated", "significance_only")
    page = " ".join(str(result).split())
    assert "No statistically significant gap was found" in page
    assert "That p is from shuffling" in page


def test_many_people_with_varied_pay_need_no_permutation():
    assert audit_pay(staff()).amounts[0].named("Female").permutation is None


@pytest.mark.parametrize("controls", [[], ["Years"]])
@pytest.mark.parametrize(("women", "strength"), [(8, "strong"), (4, "weak")])
def test_under_ten_people_are_weak_only_if_one_changed_amount_would_undo_it(women, strength, controls):
    data = pd.DataFrame(sides(around(50_000, women, 0.05), around(80_000, 112, 0.05)))
    data["Years"] = np.arange(len(data)) * 7 % 5
    changed = data.assign(Pay=data["Pay"].mask(data.index == 0, data["Pay"].max() + 1))

    (found,) = audit_pay(data, control=controls).conclusions

    assert (found.group, found.strength) == ("Female", strength)
    assert (audit_pay(changed, control=controls).amounts[0].named("Female").p >= 0.05) == (strength == "weak")


def test_a_gap_that_the_mean_and_the_median_both_contradict_is_not_strong_and_has_no_cost():
    result = audit_pay(sides(around(50_000, 220), [*around(85_000, 140), *around(1_500, 40)]))
    row, (found,) = result.amounts[0].named("Male"), result.conclusions
    assert min(row.mean_gap, row.median_gap) > 0 > row.adjusted_gap
    assert (row.measures_disagree, row.cost_to_close, found.strength, found.p < 0.01) == (
        True,
        None,
        "suggestive",
        True,
    )


def test_a_quick_evaluation_has_the_comparisons_of_the_whole_audit():
    data = gap_in_one_job().assign(Race=lambda frame: np.resize(["White", "Black", "White", "Asian"], len(frame)))
    result = audit_pay(data, by=["Sex", "Race"], control=["Job", "Years"])
    spec = make_spec(result.to_dict()["settings"])
    assert tuple(evaluate(tally_of(data, spec), spec)) == result.comparisons
