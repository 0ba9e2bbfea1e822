"""What changed since an earlier result. Expected figures come from the definition of the test."""

import json
import math
from pathlib import Path

import pytest
from scipy import stats

import fairstats
from fairstats.inference.change import log_ratio_variance
from fairstats.messages import reason
from fairstats.metrics.counts import Counts
from tests.audits import audit_counts
from tests.report.samples import first_page, report_text

RELEASE = Path(__file__).parents[1] / "promises" / "1.0.0"
GAP, EVEN = [("F", 40, 300), ("M", 150, 500)], [("F", 95, 330), ("M", 140, 470)]


@pytest.fixture
def changed(tmp_path):
    def changed(before, now, columns=("sex",), earlier=None, **settings):
        stored = audit_counts(before, columns, **settings | (earlier or {})).save(tmp_path / "before.json")
        return audit_counts(now, columns, baseline=stored, **settings)

    return changed


def test_the_change_is_tested_on_the_logarithm_of_the_ratio_of_ratios(changed):
    (change,) = changed(GAP, EVEN).changes
    before, after = (40 / 300) / (150 / 500), (95 / 330) / (140 / 470)
    error = math.sqrt(sum(1 / yes - 1 / n for _, yes, n in GAP + EVEN))

    assert (change.group, change.against, change.status) == ("F", "M", "no_longer_significant")
    assert (change.ratio_before, change.ratio_after) == pytest.approx((before, after))
    assert change.interval == pytest.approx([after / before * math.exp(z * error) for z in stats.norm.interval(0.95)])
    assert change.p == pytest.approx(2 * stats.norm.sf(math.log(after / before) / error))


@pytest.mark.parametrize(("before", "status"), [(EVEN, "new"), ([("F", 60, 330), ("M", 140, 470)], "persists")])
def test_a_gap_is_new_or_persists(changed, before, status):
    assert [change.status for change in changed(before, GAP).changes] == [status]


def test_both_periods_are_measured_against_one_group(changed):
    before = [("A", 20, 200), ("B", 60, 200), ("C", 80, 200)]
    now = [("A", 20, 250), ("B", 100, 250), ("C", 70, 250)]
    change = next(each for each in changed(before, now).changes if each.group == "A")

    assert (change.against, change.ratio_before, change.ratio_after) == ("B", pytest.approx(1 / 3), pytest.approx(0.2))


def test_a_group_that_one_result_lacks_is_not_comparable(changed):
    changes = {change.group: change for change in changed(EVEN, [*EVEN, ("X", 5, 100)]).changes}

    assert (changes["X"].status, changes["X"].ratio_before) == ("not_comparable", None)


@pytest.mark.parametrize(
    ("now", "reason"),
    [([("F", 0, 200), ("M", 140, 470)], "count is zero"), ([("F", 50, 300), ("M", 140, 500)], "same people")],
)
def test_the_test_is_withheld(changed, now, reason):
    (change,) = changed(GAP, now).changes

    assert (change.status, change.p) == ("persists", None)
    assert reason in change.reasons["p"]


@pytest.mark.parametrize("now", [[("F", 40, 360), ("M", 150, 610)], [("F", 70, 330), ("M", 190, 540)]])
def test_rows_added_as_noes_or_as_yeses_are_no_new_period(changed, now):
    assert [each.reasons["p"] for each in changed(GAP, now).changes] == [reason("change_same_people")]
    assert changed(GAP, now, earlier={"period": "2025"}, period="2026").changes[0].p


@pytest.mark.parametrize(
    ("before", "now", "is_tested"),
    [
        ({}, {"keep": {"site": "a"}}, False),
        ({"keep": {"site": ["a", "b"]}, "period": "Theirs"}, {"keep": {"site": "a"}, "period": "Ours"}, False),
        ({"until": "2025-12-31"}, {"until": "2026-12-31"}, False),
        ({"until": "2025-12-31"}, {"since": "2026-01-01"}, True),
        ({"keep": {"site": "b"}}, {"keep": {"site": "a"}}, True),
        ({"keep": {"site": "b"}}, {"drop": {"site": "b"}}, True),
    ],
)
def test_two_readings_of_one_file_are_tested_only_if_they_share_no_row(before, now, is_tested, tmp_path):
    parts = (("a", "2025-06-01", GAP), ("b", "2026-06-01", EVEN))
    lines = [f"{sex},{yes},{n},{site},{day}" for site, day, rows in parts for sex, yes, n in rows]
    (data := tmp_path / "counts.csv").write_text("\n".join(["sex,yes,n,site,day", *lines]))
    settings = {"decision": "yes", "total": "n", "by": "sex", "ask": False}
    settings |= {"date_column": "day"} if "until" in before else {}
    baseline = fairstats.audit(data, **settings | before).save(tmp_path / "before.json")
    (change,) = fairstats.audit(data, baseline=baseline, **settings | now).changes

    assert (change.p is not None) == is_tested


def test_a_few_who_all_got_a_yes_are_not_taken_to_have_no_spread():
    """The variance of the logarithm of a rate r among n people is (1 - r) / (n r)."""
    assert log_ratio_variance(Counts(3, 3), Counts(30, 97)) == pytest.approx(0.67 / (3 * 0.33) + 1 / 30 - 1 / 97)


def test_one_stratum_gives_the_same_test_as_none(changed):
    before, now = ([(sex, "site", yes, n) for sex, yes, n in rows] for rows in (GAP, EVEN))
    stratified = changed(before, now, ("sex", "site"), strata="site").changes[0]

    assert stratified.p == pytest.approx(changed(GAP, EVEN).changes[0].p)


def test_other_settings_are_a_warning(changed):
    baseline = changed(GAP, EVEN, earlier={"threshold": 0.9, "title": "Last year"}).to_dict()["baseline"]

    assert baseline["differing_settings"] == ["threshold"]
    assert [caveat["level"] for caveat in baseline["caveats"]] == ["warning"]


def test_the_order_of_the_values_in_a_list_is_no_other_setting(tmp_path):
    data = {"sex": ["F", "M"] * 50, "status": ["Hired", "Offered", "Rejected", "Left", "Duplicate"] * 20}
    lists = [["Hired", "Offered"], ["Left", "Duplicate"]]
    first, second = (
        {"decision": "status", "by": "sex", "selected": yes, "drop": {"status": out}, "ask": False}
        for yes, out in (lists, [each[::-1] for each in lists])
    )
    earlier = fairstats.audit(data, **first).save(tmp_path / "before.json")

    assert fairstats.audit(data, baseline=earlier, **second).to_dict()["baseline"]["differing_settings"] == []


def test_hiding_withholds_the_figures_of_a_baseline_that_hid_nothing(changed):
    (change,) = changed([("F", 2, 300), ("M", 150, 500)], EVEN, earlier={"hide_under": None}, hide_under=5).changes

    assert (change.status, change.ratio_before, change.p) == ("no_longer_significant", None, None)


def test_verify_checks_the_changes_where_it_is_given_the_baseline(tmp_path):
    for name, rows in (("before", GAP), ("now", EVEN)):
        (tmp_path / f"{name}.csv").write_text("sex,yes,n\n" + "".join(f"{s},{y},{n}\n" for s, y, n in rows))
    settings, data = {"decision": "yes", "total": "n", "by": "sex"}, tmp_path / "now.csv"
    baseline = fairstats.audit(tmp_path / "before.csv", **settings).save(tmp_path / "before.html")
    report = fairstats.audit(data, baseline=baseline, **settings).save(tmp_path / "now.html")
    outcomes = [fairstats.verify(report, data, baseline=each) for each in (baseline, None, report)]

    assert [(each.agrees, each.complete) for each in outcomes] == [(True, True), (True, False), (False, True)]


@pytest.mark.parametrize("name", ["result.json", "report.pdf"])
def test_a_result_of_the_first_release_serves_as_a_baseline(name):
    changes = fairstats.audit(RELEASE / "spec.toml", baseline=RELEASE / name).changes

    assert {change.status for change in changes} == {"persists"}


def test_a_stored_result_without_conclusions_gets_them_from_its_tables(tmp_path):
    result = fairstats.compare({"White": (9, 231), "Black": (12, 67), "Other": (0, 15)}, adverse=True)
    stored = result.to_dict()
    del stored["conclusions"], stored["comparisons"], stored["analyses"][0]["pairs"]
    (tmp_path / "old.json").write_text(json.dumps(stored))

    assert fairstats.load(tmp_path / "old.json").conclusions == result.conclusions


def test_drafts_of_a_layoff_list_are_not_tested_whatever_their_periods_are_called(tmp_path):
    def draft(name, cut, n, **more):
        table = {"age": [30, 55], "cut": [20, cut], "n": [200, n]}
        settings = {"report": "layoff", "decision": "cut", "total": "n", "age": "age", "age_thresholds": [40]}
        return fairstats.audit(table, period=name, **settings, **more)

    (change,) = draft("Draft 2", 22, 180, baseline=draft("Draft 1", 60, 200).save(tmp_path / "first.json")).changes

    assert (change.status, change.p) == ("no_longer_significant", None)
    assert "same people" in change.reasons["p"]


def test_a_hidden_gap_within_a_stratum_is_not_called_new_or_gone(changed):
    rows = [(sex, site, 40 if (sex, site) in (("F", "a"), ("M", "b")) else 120, 300) for sex in "FM" for site in "ab"]
    for now, before in ((None, 5), (5, None)):
        changes = changed(rows, rows, ("sex", "site"), {"hide_under": before}, strata="site", hide_under=now).changes

        assert [each.status for each in changes] == ([] if now else ["not_comparable"] * 2)


def test_a_gap_across_splits_persists_though_its_figures_are_hidden(changed):
    rows = [(sex, site, yes, 300) for site in "ab" for sex, yes in (("F", 100), ("M", 150))]
    changes = changed(rows, rows, ("sex", "site"), split="site", hide_under=5).changes

    assert [each.status for each in changes if each.basis == "across_splits"] == ["persists"]


def test_a_gap_that_is_weak_for_its_few_people_is_still_significant(tmp_path):
    def hires(women, men, **settings):
        table = {"sex": ["F", "M"], "n": [women, men]}
        return fairstats.audit(table, by="sex", count="n", benchmark={"F": 0.5}, **settings)

    now = hires(0, 6, baseline=hires(20, 80).save(tmp_path / "before.json"))

    # Two sides of 0.5 ** 6.
    assert [(each.strength, each.p) for each in now.conclusions] == [("weak", pytest.approx(1 / 32))]
    assert [each.status for each in now.changes] == ["persists"]


def told(result):
    return " ".join(first_page(result._results).split())


def test_page_one_says_that_a_gap_has_narrowed_only_where_the_test_does(changed):
    # Ratios of 0.44 and 0.97 differ by 4.0 standard errors; 0.65 and 0.81 by 1.1.
    assert "has narrowed, and is no longer significant" in told(changed(GAP, EVEN))
    page = told(changed([("F", 58, 300), ("M", 150, 500)], [("F", 80, 330), ("M", 140, 470)]))
    assert "women is no longer significant. That alone does not show that a gap has closed." in page


def test_an_old_gap_over_all_splits_is_not_lost_behind_a_new_one_in_one_of_them(changed):
    spread = [row for job in "abcdefghij" for row in (("F", job, 10, 40), ("M", job, 16, 40))]
    page = told(changed(spread, [("F", "a", 2, 90), ("M", "a", 40, 90), *spread[2:]], ("sex", "job"), split="job"))

    assert "women in job “a” is new" in page
    assert "women overall persists" in page


def test_a_change_that_only_the_settings_made_is_said_to_be_so(changed):
    assert "any change comes from the settings" in told(changed(GAP, GAP, earlier={"alpha": 0.01}))
    assert "made with different settings" in told(changed(GAP, EVEN, earlier={"alpha": 0.01}))


def test_an_earlier_draft_is_known_by_its_title(changed):
    result = changed(GAP, GAP, earlier={"title": "First draft"}, title="Second draft", period="2026")

    assert "Compared with the earlier result (First draft)" in told(result)


@pytest.mark.parametrize("adverse", [True, False])
def test_the_table_says_that_a_bad_outcomes_ratio_is_turned_over(changed, adverse):
    text = report_text(changed(GAP, EVEN, adverse=adverse)._results)

    assert ("twice the other group’s rate is 0.50" in text) == adverse
