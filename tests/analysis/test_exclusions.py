"""People left out, by group. P-values are checked against SciPy's Fisher test, and ratios by their definition."""

import json

import numpy as np
import pytest
from scipy.stats import fisher_exact

import fairstats
from tests.audits import audit_counts, audit_people, counts_of

SCREENED = [
    *(("Black", outcome, n) for outcome, n in (("Hired", 20), ("Rejected", 80), ("Not qualified", 200))),
    *(("White", outcome, n) for outcome, n in (("Hired", 80), ("Rejected", 320), ("Not qualified", 40))),
]
HIRES = {"decision": "Outcome", "selected": "Hired", "by": "Race", "resamples": 0, "date": "2026-03-31"}
UNQUALIFIED = {"drop": {"Outcome": "Not qualified"}}


def audited(rows, columns=("Race", "Outcome"), **settings):
    return audit_people(rows, columns, **HIRES | settings)


def one_by_one(rows, columns=("Race", "Outcome")):
    people = [values for *values, n in rows for _ in range(n)]
    return dict(zip(columns, map(list, zip(*people, strict=True)), strict=True))


def exclusions(result):
    return result.to_dict().get("exclusions", [])


def left_out(result):
    return {(each["reason"], each.get("group")): (each["left_out"], each["n"]) for each in exclusions(result)}


def uneven(result):
    return [each for each in exclusions(result) if each.get("verdict") == "uneven"]


def said(result):
    return " ".join(result.summary().split())


def page_one(result, folder):
    page = result.save(folder / "report.html").read_text(encoding="utf-8")
    return " ".join(page.partition('id="summary"')[2].partition("</section>")[0].split())


def test_screen_that_hides_a_gap_is_on_page_one(tmp_path):
    result = audited(SCREENED, **UNQUALIFIED)

    (found,) = uneven(result)
    assert (found["group"], found["left_out"], found["n"], found["against"]) == ("Black", 200, 300, "White")
    assert found["p_adjusted"] == pytest.approx(fisher_exact([[200, 100], [40, 400]]).pvalue, rel=1e-6, abs=0)
    assert (found["impact_ratio"], found["impact_ratio_as_noes"]) == pytest.approx((1, (20 / 300) / (80 / 440)))
    for text in (said(result), page_one(result, tmp_path)):
        assert "66.7% of Black applicants were left out, against 9.1% of White applicants" in text
        assert "Counting them as not hired would make these groups’ impact ratio 0.37, not 1.00." in text
    assert result.to_frame("exclusions")["left_out"].tolist() == [200, 40]


def test_rows_counts_and_a_summary_table_all_count_people():
    table = [("Black", "Yes", 20, 100), ("Black", "No", 0, 200), ("White", "Yes", 80, 400), ("White", "No", 0, 40)]
    results = [
        fairstats.audit(one_by_one(SCREENED), **HIRES | UNQUALIFIED),
        audited(SCREENED, **UNQUALIFIED),
        audit_counts(table, ("Race", "Qualified"), keep={"Qualified": "Yes"}),
    ]

    for result in results:
        assert list(left_out(result).values()) == [(200, 300), (40, 440)]
        assert uneven(result)[0]["impact_ratio_as_noes"] == pytest.approx(11 / 30)


@pytest.mark.parametrize(
    ("values", "settings", "reason", "has_ratio"),
    [
        (("Yes", "No", ""), {"decision": "Value"}, "no decision", True),
        (("Yes", "No", ""), {"decision": "Value", "adverse": True}, "no decision", False),
        (("A", "B", ""), {"decision": "Value", "classes": True}, "no decision", False),
        ((90, 10, None), {"score": "Value", "cutoff": 50}, "no score", True),
        ((52_000, 48_000, None), {"amount": "Value"}, "no amount", False),
    ],
)
def test_blanks_are_a_filter_too(values, settings, reason, has_ratio):
    meanings = dict(zip(("Hired", "Rejected", "Not qualified"), values, strict=True))
    rows = [(race, meanings[outcome], n) for race, outcome, n in SCREENED]

    (found,) = uneven(fairstats.audit(one_by_one(rows, ("Race", "Value")), by="Race", ask=False, **settings))

    assert (found["reason"], found["left_out"], found["n"]) == (reason, 200, 300)
    assert ("impact_ratio_as_noes" in found) == has_ratio


JOBS = [
    (race, job, day, outcome, n * times)
    for race, job, day, times in (
        ("Black", "Clerk", "2026-02-01", 1),
        ("Black", "Driver", "2025-02-01", 9),
        ("White", "Clerk", "2026-02-01", 9),
        ("White", "Driver", "2025-02-01", 1),
    )
    for outcome, n in (("Hired", 10), ("Rejected", 30))
]
JOB_COLUMNS = ("Race", "Job", "Applied", "Outcome")


@pytest.mark.parametrize(
    "scope",
    [
        {"keep": {"Job": "Clerk"}},
        {"drop": {"Job": "Driver"}, "split": "Job"},
        {"date_column": "Applied", "since": "2026-01-01"},
    ],
)
def test_picking_the_job_or_the_period_is_counted_in_silence(scope):
    result = audited(JOBS, JOB_COLUMNS, **scope)

    assert list(left_out(result).values()) == [(360, 400), (40, 400)]
    assert not any("verdict" in each for each in exclusions(result))
    assert "unevenly" not in said(result)


def test_people_who_were_decided_on_are_not_counted_as_noes():
    (found,) = uneven(audited(JOBS, JOB_COLUMNS, drop={"Job": "Driver"}))

    assert "impact_ratio_as_noes" not in found


def test_screen_is_judged_within_the_scope_whichever_filter_comes_first():
    clerks = [(race, "Clerk", "No" if why == "Not qualified" else "Yes", why, n) for race, why, n in SCREENED]
    drivers = [("White", "Driver", "No", "Rejected", 900), ("White", "Driver", "Yes", "Hired", 50)]
    keep = {"Qualified": "Yes", "Job": "Clerk"}

    result = audited(clerks + drivers, ("Race", "Job", "Qualified", "Outcome"), keep=keep)

    assert left_out(result)["Qualified is not Yes", "White"] == (40, 440)
    assert left_out(result)["Job is not Clerk", "White"] == (950, 1390)


def test_filter_on_the_attribute_is_not_tested_and_makes_no_group():
    result = audited([*SCREENED, ("Test record", "Rejected", 30)], drop={"Race": "Test record"})

    assert list(counts_of(result.analyses[0])) == ["Black", "White"]
    assert left_out(result)["Race is Test record", "Test record"] == (30, 30)
    assert not uneven(result)


def test_group_that_is_left_out_whole_is_seen():
    rows = [*SCREENED[3:], ("Black", "Not qualified", 12), ("Asian", "Hired", 5), ("Asian", "Rejected", 20)]
    result = audited(rows, **UNQUALIFIED)

    (found,) = uneven(result)
    assert (found["group"], found["rate"], found["impact_ratio_as_noes"]) == ("Black", 1, 0)
    assert list(counts_of(result.analyses[0])) == ["Asian", "White"]
    assert "impact ratio 0.00." in said(result)


@pytest.mark.parametrize("settings", [{}, {"eeo1": "Race"}])
def test_rows_left_out_may_hold_anything(settings):
    junk = [(f"remark {number}", "Not qualified", "1" if number else "many") for number in range(300)]
    result = audited([(race, outcome, str(n)) for race, outcome, n in SCREENED] + junk, **UNQUALIFIED | settings)

    assert sum(count for count, _ in left_out(result).values()) == 240 + 299
    assert len(exclusions(result)) <= 13


def test_jobs_that_screen_differently_are_no_gap():
    rows = [
        (race, job, outcome, n * times)
        for job, unqualified, sizes in (("Nurse", 60, (9, 1)), ("Porter", 5, (1, 9)))
        for race, times in zip(("Black", "White"), sizes, strict=True)
        for outcome, n in (("Hired", 10), ("Rejected", 30), ("Not qualified", unqualified))
    ]
    columns = ("Race", "Job", "Outcome")

    assert uneven(audited(rows, columns, **UNQUALIFIED))
    assert not uneven(audited(rows, columns, **UNQUALIFIED, split="Job"))
    assert not uneven(audited(rows, columns, **UNQUALIFIED, strata="Job"))


def test_stratum_that_only_those_who_got_further_have_hides_nothing():
    rows = [(race, "" if outcome == "Not qualified" else "Panel A", outcome, n) for race, outcome, n in SCREENED]

    assert uneven(audited(rows, ("Race", "Panel", "Outcome"), **UNQUALIFIED, strata="Panel"))


@pytest.mark.parametrize("withdrew", [(100, 400), (300, 440)], ids=["half of those qualified", "half of everyone"])
def test_one_uneven_filter_does_not_make_another_look_so(withdrew):
    rows = [
        *(("Black", "Withdrew", withdrew[0]), ("White", "Withdrew", withdrew[1])),
        *SCREENED,
    ]
    result = audited(rows, drop={"Outcome": ["Withdrew", "Not qualified"]})

    assert [each["reason"] for each in uneven(result)] == ["Outcome is Not qualified"]


def test_significant_difference_that_moves_no_ratio_stays_off_page_one():
    rows = [
        (race, outcome, n)
        for race, out in (("Black", 11_000), ("White", 10_000))
        for outcome, n in (("Hired", 200_000), ("Rejected", 800_000), ("Not qualified", out))
    ]
    result = audited(rows, **UNQUALIFIED)

    assert exclusions(result)[0]["verdict"] == "slight"
    assert "unevenly" not in said(result)


def test_one_person_who_applies_often_is_no_pattern():
    rows = [
        (f"{race} {n}", race, "Rejected" if n % 4 else "Hired", 1) for race in ("Black", "White") for n in range(80)
    ]
    table = one_by_one([*rows, ("keen", "Black", "Not qualified", 40)], ("Id", "Race", "Outcome"))

    assert uneven(fairstats.audit(table, **HIRES | UNQUALIFIED))
    assert not uneven(fairstats.audit(table, **HIRES | UNQUALIFIED, id="Id"))


def test_repeats_are_counted_and_not_tested():
    rows = [
        (f"{race} {n}", race, "Rejected" if n % 4 else "Hired", tries)
        for race, tries in (("Black", 3), ("White", 1))
        for n in range(40)
    ]
    result = fairstats.audit(one_by_one(rows, ("Id", "Race", "Outcome")), **HIRES, id="Id", repeats="once")

    assert list(left_out(result).values()) == [(80, 120), (0, 40)]
    assert not uneven(result)


def test_layoff_counts_each_side_of_an_age():
    rows = [(30, "Yes", "", 10), (30, "No", "", 90), (55, "Yes", "", 10), (55, "No", "", 50), (55, "No", "Retired", 40)]
    settings = {"report": "layoff", "decision": "Cut", "age": "Age", "drop": {"Note": "Retired"}}

    found = uneven(fairstats.audit(one_by_one(rows, ("Age", "Cut", "Note")), **settings))[0]

    assert (found["group"], found["left_out"], found["n"], found["against"]) == ("40 and over", 40, 100, "under 40")


def test_fair_filters_are_seldom_called_uneven():
    generator = np.random.default_rng(1)
    outcomes, sizes = ("Hired", "Rejected", "Withdrew", "No show", "Not qualified"), (400, 150, 80, 30)
    alarms = 0
    for _ in range(60):
        counts = generator.multinomial(sizes, (0.15, 0.5, 0.1, 0.05, 0.2))
        rows = [
            (f"Group {g}", outcome, int(n))
            for g, each in enumerate(counts)
            for outcome, n in zip(outcomes, each, strict=True)
        ]
        alarms += bool(uneven(audited(rows, drop={"Outcome": outcomes[2:]})))

    # At 5%, more than 7 of 60 has a chance of 1%.
    assert alarms <= 7


def test_hiding_leaves_no_figure_and_no_group(tmp_path):
    result = audited(SCREENED, **UNQUALIFIED, hide_under=5)

    assert exclusions(result) == [
        {"reason": "Outcome is Not qualified", "filter": "drop", "sets_scope": False, "by": "Race", "verdict": "uneven"}
    ]
    assert "left out at significantly different rates" in page_one(result, tmp_path)
    assert "66.7%" not in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_hiding_says_nothing_of_a_few_people():
    rows = [*SCREENED[:2], *SCREENED[3:5], ("Black", "Not qualified", 8)]

    assert uneven(audited(rows, **UNQUALIFIED))
    assert not exclusions(audited(rows, **UNQUALIFIED, hide_under=10))


def test_review_tells_of_it_and_verify_checks_it(tmp_path):
    table = one_by_one(SCREENED)
    lines = ["Race,Outcome", *map(",".join, zip(*table.values(), strict=True))]
    (data := tmp_path / "people.csv").write_text("\n".join(lines), encoding="utf-8")
    (spec := tmp_path / "review.toml").write_text(
        """
        data = "people.csv"
        by = ["Race"]
        decision = "Outcome"
        selected = ["Hired"]
        [audits.Everyone]
        [audits.Qualified]
        drop = { Outcome = ["Not qualified"] }
        """,
        encoding="utf-8",
    )
    review = fairstats.review(spec)

    assert "Qualified: people were left out unevenly" in page_one(review, tmp_path)
    assert review.to_frame("exclusions")["audit"].tolist() == ["Qualified"] * 2
    assert fairstats.verify(tmp_path / "report.html", data)
    saved = review.save(tmp_path / "review.json")
    stored = json.loads(saved.read_text(encoding="utf-8"))
    stored["audits"]["Qualified"]["exclusions"][0]["left_out"] = 20
    saved.write_text(json.dumps(stored), encoding="utf-8")
    assert not fairstats.verify(saved, data)


def test_the_gate_sees_an_uneven_filter():
    even = [*SCREENED[:2], ("Black", "Not qualified", 10), *SCREENED[3:]]

    assert audited(SCREENED, **UNQUALIFIED).matches("strong", "uneven_filter") == ("uneven_filter",)
    assert audited(even, **UNQUALIFIED).matches("uneven_filter") == ()


def test_the_gate_sees_an_uneven_filter_that_hiding_keeps_out_of_the_report(tmp_path):
    data = one_by_one([*SCREENED[:2], ("Black", "Not qualified", 9), *SCREENED[3:5]])
    spec = {"data": data, **HIRES, **UNQUALIFIED, "hide_under": 10}
    result, review = fairstats.audit(**spec), fairstats.review(spec | {"audits": {"Hires": {}}})

    assert not exclusions(result)
    assert result.matches("uneven_filter") == review.matches("uneven_filter") == ("uneven_filter",)
    with pytest.raises(fairstats.InputError, match="uneven_filter"):
        fairstats.load(result.save(tmp_path / "result.json")).matches("uneven_filter")
