"""People with several rows, from the data to the conclusions."""

import json
import math
import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, fisher_exact, norm

import fairstats
from tests.audits import caveat_text, codes_of, groups_of
from tests.backup.made_up import reapplying


def person(name, group, yeses, rows, **more):
    return [{"id": name, "group": group, "yes": int(row < yeses), **more} for row in range(rows)]


def copies(group, chosen, people, rows=10, **more):
    """People whose rows all have the same decision."""
    return [row for at in range(people) for row in person(f"{group}{at}", group, rows * (at < chosen), rows, **more)]


def audit(rows, **settings):
    data = rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(rows)
    return fairstats.audit(data, **{"decision": "yes", "by": "group", "id": "id", "confirm": "id"} | settings)


def effect_of_copies(chosen, people, rows):
    """The definition in docs/methods.md, where every person has the same number of rows and one decision."""
    rate = chosen / people
    squares = people * rows**2 * rate * (1 - rate) / (1 - 1 / people)
    return (squares + rows**2 / 2) / (people * rows * rate * (1 - rate) + rows / 2)


SIX_AGAINST_TEN = copies("A", 6, 20) + copies("B", 10, 20)


def test_the_finding_follows_people_and_the_exact_p_stays_that_of_rows():
    result = audit(SIX_AGAINST_TEN)
    (analysis,) = result.analyses
    group = groups_of(analysis)["A"]
    n, m = 200 / effect_of_copies(6, 20, 10), 200 / effect_of_copies(10, 20, 10)
    rate = (0.3 * n + 0.5 * m) / (n + m)
    z = -0.2 / math.sqrt(rate * (1 - rate) * (1 / n + 1 / m))

    assert group.p_exact == pytest.approx(fisher_exact([[60, 140], [100, 100]]).pvalue)
    assert (group.test.z, group.test.p, group.p_adjusted) == pytest.approx((z, 2 * norm.cdf(z), 2 * norm.cdf(z)))
    assert (group.finding, group.ratio_interval[1] > 1) == ("ratio_only", True)
    assert (group.n, group.distinct_people, analysis.n, analysis.distinct_people) == (200, 20, 400, 40)
    assert (result.to_dict()["account"]["people"], result.to_dict()["account"]["distinct_people"]) == (400, 40)
    assert [each.strength for each in result.conclusions] == ["weak"]
    for figure in ("fragility", "bootstrap_interval", "difference_interval"):
        assert getattr(group, figure) is None
        assert "several rows" in group.reasons[figure]
    assert group.power.at_threshold is None


def test_an_id_without_repeats_changes_nothing():
    rows = copies("A", 6, 40, rows=1) + copies("B", 20, 40, rows=1)

    assert audit(rows).analyses == audit(rows, id=None).analyses


def test_one_repeat_among_hundreds_keeps_the_side_figures():
    rows = copies("A", 60, 200, rows=1) + copies("B", 100, 200, rows=1) + person("A0", "A", 0, 1)
    group = groups_of(audit(rows).analyses[0])["A"]

    assert group.finding == "indicated"
    assert group.clustered.p >= group.p_exact
    assert group.fragility.changes_to_insignificance


def test_few_people_give_at_most_a_weak_conclusion():
    result = audit(copies("A", 0, 9) + copies("B", 190, 200))

    assert [(each.p < 1e-6, each.strength, each.distinct_people) for each in result.conclusions] == [(True, "weak", 9)]
    assert "few_people" in codes_of(result.analyses[0])


def test_people_are_followed_across_strata_and_splits():
    """Nobody has two rows in one job, so only the combined analyses can see the repeats."""
    rows = [row for job in "pqrstuvwxy" for each in (("A", 6), ("B", 10)) for row in copies(*each, 20, rows=1, job=job)]
    split = audit(rows, split="job")

    for analysis in (audit(rows, strata="job").analyses[1], *split.across_splits):
        group = groups_of(analysis)["A"]
        assert group.p_exact < 0.001 < 0.05 < group.test.p
        assert (group.clustered.people, group.clustered.against_people) == (20, 20)
    assert not any(group.clustered for analysis in split.analyses for group in analysis.groups)
    assert {each.strength for each in split.conclusions} == {"weak"}


def test_pairs_and_single_strata_follow_the_clustered_test():
    three = audit(copies("A", 60, 200, 3) + copies("B", 120, 200, 3) + copies("C", 10, 12, 3))
    opposite = [
        row | {"id": row["id"] + job}
        for job, chosen in (("x", (20, 60)), ("y", (60, 20)))
        for row in copies("A", chosen[0], 100, 3, job=job) + copies("B", chosen[1], 100, 3, job=job)
    ]
    combined = audit(opposite, strata="job").analyses[1]

    assert [(pair.group, pair.against) for pair in three.analyses[0].pairs] == [("A", "B")]
    assert {(pair.group, pair.stratum) for pair in combined.pairs} == {("A", "x"), ("B", "y")}
    for pair in (*three.analyses[0].pairs, *combined.pairs):
        assert (pair.test.p > pair.p_exact, pair.test.z < 0, pair.ratio_interval[1] < 1) == (True, True, True)
    (group,) = combined.compared
    assert [each.p_clustered for each in group.within_strata.largest] == pytest.approx([pair.test.p] * 2)


def test_each_stage_and_class_counts_its_own_people():
    rows = [row | {"second": row["yes"] and at % 2} for at, row in enumerate(SIX_AGAINST_TEN)]
    stages = audit(rows, decision=None, stage=["yes", "second"]).analyses

    assert [groups_of(each)["A"].distinct_people for each in stages] == [20, 6, 20]
    assert [each.distinct_people for each in audit(rows, classes=True).analyses] == [40, 40]


def test_rows_without_an_id_and_ids_in_two_groups():
    rows = person("both", "A", 1, 2) + person("both", "B", 1, 1) + person("", "A", 1, 3) + person("b", "B", 0, 2)
    (analysis,) = audit(rows).analyses

    assert [analysis.distinct_people, *(group.distinct_people for group in analysis.groups)] == [5, 4, 2]
    assert "For 1 id," in caveat_text(analysis, "ids_in_several_groups")


def test_caveats_tell_rows_from_people():
    result = audit(copies("A", 1, 2, 2) + copies("B", 1, 1, 2) + person("x", "", 1, 2))

    assert "The 8 rows are those of 4 people" in caveat_text(result, "repeated_people")
    assert "2 of 8 rows" in caveat_text(result.analyses[0], "many_unknown")


def mixed(seed=0):
    draw = random.Random(seed)
    return [
        {"id": f"p{at}", "group": "AB"[at % 2], "yes": int(draw.random() < at / 90), "job": draw.choice("xyz")}
        for at in range(90)
        for _ in range(draw.randint(1, 5))
    ]


def test_design_effects_match_a_count_by_hand():
    rows = mixed()
    tries, yeses = (Counter(row["id"] for row in rows if row["group"] == "A" and row[key]) for key in ("id", "yes"))
    total, rate = tries.total(), yeses.total() / tries.total()
    cluster = sum(k * k for k in tries.values()) / total
    squares = sum((yeses[name] - k * rate) ** 2 / (1 - k / total) for name, k in tries.items())
    group = groups_of(audit(rows, strata="job").analyses[0])["A"]

    assert group.design_effect == pytest.approx((squares + cluster**2 / 2) / (total * rate * (1 - rate) + cluster / 2))


def test_neither_the_order_of_rows_nor_the_ids_matter():
    rows = mixed()
    renamed = [row | {"id": row["id"][::-1]} for row in reversed(rows)]

    assert audit(rows, strata="job").analyses == audit(renamed, strata="job").analyses


@pytest.mark.parametrize(("repeats", "warns"), [("keep", True), ("once", True), ("last", True), ("first", False)])
def test_unequal_tries_are_warned_of(repeats, warns):
    unequal = audit(copies("A", 10, 30, 4) + copies("B", 10, 30, 1), repeats=repeats)

    assert ("have 4.00 rows each on average, and the others 1.00" in caveat_text(unequal, "tries_differ")) == warns
    assert "tries_differ" not in codes_of(audit(SIX_AGAINST_TEN, repeats=repeats))


@pytest.mark.parametrize(
    ("basis", "settings"),
    [
        ("controls", {"control": "years"}),
        ("score", {"decision": None, "score": "score", "cutoff": 1}),
        ("criterion", {"actual": "actual"}),
        ("availability", {"benchmark": {"group": {"A": 0.5}}}),
    ],
)
def test_other_evidence_does_not_take_rows_for_people(basis, settings):
    def evidence(rows, **more):
        rows = [row | {"years": at % 5, "score": row["yes"], "actual": at % 2} for at, row in enumerate(rows)]
        found = audit(rows, **settings, **more).conclusions
        return [one for each in found for one in (each, *each.support) if one.basis == basis and one.strength != "weak"]

    wide = copies("A", 30, 200, 4) + copies("B", 120, 200, 4)
    on_rows, on_people = (min(evidence(wide, **more), key=lambda each: each.log10_p) for more in ({"id": None}, {}))

    assert evidence(SIX_AGAINST_TEN, id=None)
    assert not evidence(SIX_AGAINST_TEN)
    assert (on_people.strength, on_people.z) == ("strong", pytest.approx(on_rows.z / 2, rel=0.01))


def test_a_benchmarks_finding_follows_people():
    benchmark = {"benchmark": {"group": {"A": 0.5}}}
    (on_rows,), (on_people,) = (audit(SIX_AGAINST_TEN, **benchmark, id=id).availability for id in (None, "id"))
    wilson = binomtest(6, 16).proportion_ci(method="wilson")

    assert (on_rows.finding, on_people.finding) == ("indicated", "ratio_only")
    assert on_people.p_exact == on_rows.p_exact
    assert on_people.clustered.p == pytest.approx(2 * norm.sf(norm.isf(binomtest(60, 160).pvalue / 2) / math.sqrt(10)))
    assert on_people.share_interval == pytest.approx((wilson.low, wilson.high))


def test_copies_of_each_row_leave_the_criteria_as_they_were():
    draw = random.Random(1)
    people = [{"id": at, "group": "ABC"[at % 3], "score": round(draw.random(), 1)} for at in range(150)]
    people = [row | {"actual": int(draw.random() < row["score"]), "yes": int(row["score"] > 0.5)} for row in people]
    settings = {"actual": "actual", "score": "score", "resamples": 0}
    once, on_people, on_rows = (
        audit(people * times, **settings, id=id).analyses[0].criteria for times, id in ((1, "id"), (8, "id"), (8, None))
    )

    assert [each.verdict for each in on_people] == [each.verdict for each in once] != [each.verdict for each in on_rows]
    for one, other in zip(once, on_people, strict=True):
        assert other.p >= one.p - 1e-12
        assert [gap.interval for gap in other.comparisons] == [pytest.approx(gap.interval) for gap in one.comparisons]


def test_a_gap_is_said_to_remain_after_controls_only_if_it_does_among_people():
    rows = [row | {"years": at % 5} for at, row in enumerate(SIX_AGAINST_TEN)]

    def verdicts(**more):
        found = audit(rows, control="years", **more).conclusions
        return [one.after_controls for each in found for one in (each, *each.support) if one.basis == "reference"]

    assert (verdicts(id=None), verdicts()) == (["remains"], ["not_significant"])


def test_hiding_goes_by_people_and_withholds_their_number():
    rows = copies("A", 1, 2, 25) + copies("B", 50, 100, 2)
    result = audit(rows, hide_under=5)
    text = json.dumps(result.to_dict())

    assert "A" in result.analyses[0].hidden.groups
    assert not any(f'"{field}":' in text for field in ("distinct_people", "against_people", "design_effect"))


@pytest.mark.parametrize("settings", [{}, {"strata": "job", "adjust": True}, {"split": "job", "hide_under": 5}])
def test_a_report_verifies_with_and_without_its_data(settings, tmp_path):
    pd.DataFrame(mixed()).to_csv(data := tmp_path / "data.csv", index=False)
    report = fairstats.audit(data, decision="yes", by="group", id="id", **settings).save(tmp_path / "report.html")

    assert fairstats.verify(report, data).agrees
    assert fairstats.verify(report).figures.status == "unchecked"


def test_the_resume_study_stays_significant_by_advertisement(public_data):
    result = fairstats.audit(public_data / "resumes_by_ad.csv", decision="received_callback", by="race", id="job_ad_id")

    assert [(each.group, each.strength) for each in result.conclusions] == [("black", "strong")]
    assert result.to_dict()["account"]["distinct_people"] == 1323


def test_a_caveat_carries_its_groups_unless_hiding_takes_their_names_from_its_text():
    rows = copies("A", 3, 6) + copies("B", 50, 100, 2) + copies("C", 30, 100, 2)

    def few_people(**settings):
        return next(each for each in audit(rows, **settings).analyses[0].caveats if each.code == "few_people")

    assert few_people().groups == ("A",)
    assert (few_people(hide_under=2).groups, "“A”" in few_people(hide_under=2).text) == (None, False)


def test_a_control_that_varies_within_a_person_does_not_hide_the_repeats():
    """R 4.5: with m <- glm(Yes ~ Score + Sex, binomial) and u <- the row's score for Sex, times vcov(m),
    sum(rowsum(u, Id)^2) / sum(u^2).
    """
    result = audit(
        reapplying(np.random.default_rng(0)), decision="Yes", by="Sex", id="Id", confirm="Id", control="Score"
    )
    (row,) = result.analyses[0].compared
    (adjusted,) = (each for each in result.comparisons if each.measure == "adjusted_rate")

    assert row.clustered.design_effect < 1.6
    assert row.regression.design_effect == adjusted.design_effect == pytest.approx(2.1558794, rel=1e-6)


def test_controls_can_account_for_a_gap_among_people_with_several_rows():
    sizes = {
        ("A", "junior"): (30, 150),
        ("A", "senior"): (40, 50),
        ("B", "junior"): (10, 50),
        ("B", "senior"): (120, 150),
    }
    rows = [
        row | {"id": row["id"] + grade}
        for (group, grade), counts in sizes.items()
        for row in copies(group, *counts, 3, grade=grade)
    ]

    assert audit(rows, control="grade").conclusions[0].after_controls == "accounted_for"
