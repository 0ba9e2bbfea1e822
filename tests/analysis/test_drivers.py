"""Where a gap in decisions arises. Expected values are the definitions, worked out from the rows."""

import json
import re
import shutil
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact
from statsmodels.stats.contingency_tables import StratifiedTable
from statsmodels.stats.multitest import multipletests

import fairstats
from fairstats import InputError
from tests.audits import audit_counts
from tests.report.samples import HOSTILE

EXAMPLES = Path(__file__).parents[2] / "reports"
QUICK = {"decision": "Hired", "by": "Sex", "resamples": 0, "date": "2026-03-31", "ask": False}


@cache
def applicants(odd_one="M3"):
    """Women are hired somewhat less often everywhere, and under one manager most of them fail a test."""
    random, size = np.random.default_rng(1), 1500
    manager, is_woman = random.choice([f"M{at}" for at in range(1, 7)], size), random.random(size) < 0.45
    job = np.where(random.random(size) < 0.4 + 0.2 * is_woman, "Clerk", "Packer")
    fails = random.random(size) < np.where(is_woman & (manager == odd_one), 0.9, 0.03)
    screened = ~fails & (random.random(size) < 0.8)
    hired = screened & (random.random(size) < np.where(is_woman, 0.45, 0.65) - 0.1 * (job == "Clerk"))
    reason = np.select([hired, fails, screened], ["", "Lifting", "Interview"], "Experience")
    columns = {"Sex": np.where(is_woman, "Female", "Male"), "Manager": manager, "Job": job, "Reason": reason}
    return pd.DataFrame(columns | {"Screened": screened, "Hired": hired})


def audit(data=None, **settings):
    return fairstats.audit(applicants() if data is None else data, **QUICK | settings)


def parts_of(driver):
    return {part.value: part.shortfall for part in driver.parts}


def standing_out(driver):
    return [part.value for part in driver.parts if part.stands_out]


def lacking(rows, yes, within):
    """For each row, its term of n t/N - a."""
    return (yes.groupby([rows[name] for name in within] or np.zeros(len(rows))).transform("mean") - yes) * (
        rows.Sex == "Female"
    )


def text_of(result, tmp_path):
    return " ".join(result.save(tmp_path / "report.md").read_text(encoding="utf-8").split())


@pytest.mark.parametrize("within", [(), ("Job",)])
def test_a_place_has_its_own_shortfall_and_the_mix_is_the_rest(within):
    rows = applicants()
    driver = next(each for each in audit(driver="Manager", strata=within).drivers if not each.stratum)
    expected = lacking(rows, rows.Hired, ["Manager", *within]).groupby(rows.Manager).sum()
    whole = lacking(rows, rows.Hired, within).sum()

    assert parts_of(driver) == pytest.approx(expected.to_dict())
    assert list(parts_of(driver)) == list(expected.sort_values(ascending=False).index)
    assert (driver.shortfall, driver.mix) == pytest.approx((whole, whole - expected.sum()))
    assert (driver.kind, driver.spread, standing_out(driver)) == ("place", "concentrated", ["M3"])


def test_the_places_differ_by_tarones_test():
    rows = applicants(None)
    (driver,) = audit(rows, driver="Manager").drivers
    tables = [pd.crosstab(each.Sex, each.Hired).to_numpy() for _, each in rows.groupby("Manager")]

    assert driver.p_differs == pytest.approx(StratifiedTable(tables).test_equal_odds(adjust=True).pvalue)
    assert (driver.spread, standing_out(driver)) == ("general", [])


def test_a_reason_has_its_excess_and_fishers_p_after_holm():
    rows = applicants()
    (driver,) = audit(driver="Reason").drivers
    given = {part.value: rows.Reason == part.value for part in driver.parts}
    tests = [fisher_exact(pd.crosstab(rows.Sex, each)).pvalue for each in given.values()]

    assert parts_of(driver) == pytest.approx({name: -lacking(rows, each, ()).sum() for name, each in given.items()})
    assert [part.p_adjusted for part in driver.parts] == pytest.approx(multipletests(tests, method="holm")[1])
    assert (driver.kind, driver.mix, standing_out(driver)[0]) == ("reason", 0, "Lifting")


@pytest.mark.parametrize(
    "settings",
    [
        {"split": "Job"},
        {"strata": "Manager"},
        {"stage": ["Screened", "Hired"]},
        {"decision": "Out", "adverse": True},
        {"decision": "Status", "selected": "Hired", "driver": "Status"},
        {"decision": "Status", "classes": True},
        {"decision": None, "score": "Score"},
        {"id": "Person"},
        {"id": "Person", "repeats": "once"},
    ],
    ids=str,
)
def test_the_parts_add_up_to_the_shortfall_and_nothing_else_changes(settings):
    rows = applicants().assign(Out=lambda rows: ~rows.Hired, Status=lambda rows: rows.Reason.replace("", "Hired"))
    rows = rows.assign(Score=rows.Hired * 1.0, Person=rows.Sex + (rows.index // 2).astype(str))
    result = audit(rows, **{"driver": ["Manager", "Reason", "Job"]} | settings)
    plain = audit(rows, **settings | {"driver": ()})
    split = [each for each in result.conclusions if each.measure == "rate" and each.strength != "weak"]

    for conclusion in split:
        drivers = [each for each in result.drivers if each.is_of(conclusion)]
        assert drivers
        for driver in drivers:
            assert sum(parts_of(driver).values()) + driver.mix == pytest.approx(conclusion.shortfall, abs=1e-9)
            assert driver.shortfall == pytest.approx(conclusion.shortfall, abs=1e-9)
    assert bool(split) == bool(result.drivers)
    assert split or "score" in settings
    own = ("drivers", "possible_drivers", "settings", "sources")
    assert result.to_dict() | dict.fromkeys(own) == plain.to_dict() | dict.fromkeys(own)


def test_a_bad_outcome_has_the_parts_of_its_opposite():
    rows = applicants().assign(Out=lambda rows: ~rows.Hired)
    good, bad = (
        audit(driver=["Manager", "Reason"]),
        audit(rows, decision="Out", adverse=True, driver=["Manager", "Reason"]),
    )

    for one, other in zip(good.drivers, bad.drivers, strict=True):
        assert (one.kind, parts_of(one), standing_out(one)) == (other.kind, parts_of(other), standing_out(other))


def test_a_reason_is_known_though_some_who_were_hired_have_one():
    rows = applicants().assign(Notes=lambda rows: rows.Reason.replace("", "Offer accepted"))
    rows.loc[rows.index[rows.Hired][:5], "Notes"] = "Interview"

    assert audit(rows, driver="Notes").drivers[0].kind == "reason"


def test_copies_of_a_row_do_not_make_a_manager_stand_out():
    rows = applicants(None).assign(Person=lambda rows: rows.index).head(600)
    copied = pd.concat([rows] * 12)

    assert standing_out(audit(copied, driver="Manager").drivers[0])
    assert not standing_out(audit(copied, driver="Manager", id="Person").drivers[0])


def test_a_gap_that_lies_in_where_people_applied_is_all_mix(tmp_path):
    table = [
        ("Female", "North", 10, 100),
        ("Male", "North", 2, 20),
        ("Female", "South", 10, 20),
        ("Male", "South", 50, 100),
    ]
    result = audit_counts(table, ("Sex", "Office"), driver="Office", ask=False)

    assert (result.drivers[0].mix, parts_of(result.drivers[0])) == (16, {"North": 0, "South": 0})
    assert "ask how people came to each office" in text_of(result, tmp_path)
    assert [each.column for each in result.questions] == ["Office"]


def test_a_totals_row_is_no_record_for_having_words_under_a_driver(tmp_path):
    path = tmp_path / "applicants.csv"
    rows = applicants()[["Sex", "Manager", "Hired"]].astype({"Hired": int})
    path.write_text(rows.to_csv(index=False) + f"Total,All managers,{rows.Hired.sum()}\n")

    assert audit(path, driver="Manager").rows == audit(path).rows


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"driver": "Note"}, "a value of its own for 1,500 of the 1,500 rows"),
        ({"driver": "Empty"}, "is blank in every row"),
        ({"driver": "Team"}, "only where the decision was favourable"),
        ({"driver": "Sex"}, "use it for one of them"),
        ({"driver": "Note", "id": "Note"}, "A driver says where or why"),
        ({"driver": "Manger"}, "Did you mean 'Manager'"),
    ],
)
def test_a_column_that_cannot_be_a_driver_is_refused(settings, words):
    rows = applicants().assign(Note=lambda rows: "n" + rows.index.astype(str), Empty="")
    with pytest.raises(InputError, match=words):
        audit(rows.assign(Team=rows.Manager.where(rows.Hired, "")), **settings)


def test_every_format_names_the_manager_who_stands_out_and_only_the_data_name_the_others(tmp_path):
    result = audit(driver=["Manager", "Reason"])
    page = result.save(tmp_path / "report.html").read_text(encoding="utf-8").partition("<script")[0]
    word = zipfile.ZipFile(result.save(tmp_path / "report.docx")).read("word/document.xml").decode()
    sheets = pd.read_excel(result.save(tmp_path / "report.xlsx"), sheet_name=None, engine="openpyxl")

    for text in (page, word, text_of(result, tmp_path), result.summary(width=500)):
        assert "review the decisions under manager “M3”" in " ".join(text.split())
        assert "Lifting" in text
        assert not any(f"{mark}M1" in text for mark in ("“", ">", "| "))
    assert "Where the gap arises, by manager" in page
    assert "M1" in set(sheets["Driver parts"]["Value"])
    assert list(result.to_frame("drivers")["column"]) == ["Manager", "Reason"]
    assert result.to_frame("driver_parts").groupby("column").size().to_dict() == {"Manager": 6, "Reason": 3}


def test_a_general_gap_names_nobody(tmp_path):
    text = text_of(audit(applicants(None), driver="Manager"), tmp_path)

    assert "By manager, the gap is general" in text
    assert "no manager stands out" in text
    assert not any(f"M{at}" in text for at in range(1, 7))


def test_reasons_given_at_random_leave_the_gap_general(tmp_path):
    rows = applicants()
    reasons = np.random.default_rng(3).choice(["Late", "Slow"], len(rows))
    result = audit(rows.assign(Reason=np.where(rows.Hired, "", reasons)), driver="Reason")
    text = text_of(result, tmp_path)

    assert (result.drivers[0].spread, len(standing_out(result.drivers[0]))) == ("general", 2)
    assert "By reason, the gap is general" in text
    assert "Stands out" not in text


def test_places_that_are_not_named_share_one_row(tmp_path):
    assert "| All 5 others |" in text_of(audit(driver="Manager"), tmp_path)
    assert "Part of the shortfall" not in text_of(audit(applicants(None), driver="Manager"), tmp_path)


def test_page_one_says_where_a_lesser_gap_is_concentrated(tmp_path):
    audits = {"Large": {"data": pd.concat([applicants(None)] * 6).assign(Manager=np.resize(list("ABCDEFG"), 9000))}}
    result = fairstats.review(QUICK | {"driver": "Manager", "audits": audits | {"Small": {"data": applicants()}}})
    page = text_of(result, tmp_path).partition("What was examined")[0]

    assert result.conclusions[0].audit == "Large"
    assert "(small), review the decisions under manager “M3”" in page
    assert "(large), no manager stands out" in page


def test_cases_that_lie_among_others_are_not_listed_again(tmp_path):
    table = [(sex, site, n, 200) for site in ("North", "South") for sex, n in (("Female", 40), ("Male", 100))]
    text = text_of(audit_counts(table, ("Sex", "Site"), split="Site", ask=False), tmp_path)

    assert re.findall(r"the (\d+) cases in which", text) == ["320"]


def test_nor_are_those_of_a_narrower_age(tmp_path):
    ages = np.repeat([30, 45, 55, 65], 200)
    rows = pd.DataFrame({"Age": ages, "Out": np.arange(800) % 10 < np.where(ages > 40, 5, 1)})
    result = fairstats.audit(rows, decision="Out", adverse=True, age="Age", report="layoff", ask=False, resamples=0)

    assert len([each for each in result.conclusions if each.strength == "strong"]) > 1
    assert re.findall(r"the (\d+) cases in which", text_of(result, tmp_path)) == ["300"]


def test_a_value_stays_text(tmp_path):
    rows = applicants().replace({"M3": HOSTILE[0], "Lifting": HOSTILE[2]})
    page = audit(rows, driver=["Manager", "Reason"]).save(tmp_path / "report.html").read_text(encoding="utf-8")

    assert "&lt;script&gt;alert(1)" in page
    assert HOSTILE[0] not in page
    assert HOSTILE[2] not in page


def test_page_one_names_the_unused_columns_that_would_tell(tmp_path):
    result = audit(ignore="Job")

    assert "Naming “Reason” or “Manager” as a driver" in text_of(result, tmp_path)
    assert fairstats.verify(result.save(tmp_path / "report.html"), applicants()[["Sex", "Hired"]])
    assert "as a driver" not in text_of(audit(hide_under=5), tmp_path)


def test_hiding_keeps_only_whether_the_gap_is_concentrated(tmp_path):
    result = audit(driver=["Manager", "Reason"], hide_under=5)
    text = text_of(result, tmp_path)

    assert [(each.spread, each.shortfall, each.parts) for each in result.drivers] == [("concentrated", None, ())] * 2
    assert "This copy does not say where" in text
    assert not any(value in text + json.dumps(result.to_dict()) for value in ("M3", "Lifting"))


@pytest.mark.parametrize(
    ("example", "file", "document"), [("ll144", "screening.csv", "summary"), ("layoff", "employees.csv", "listing")]
)
def test_a_public_document_holds_nothing_of_a_driver(tmp_path, example, file, document):
    folder = shutil.copytree(EXAMPLES / example, tmp_path / example, ignore=shutil.ignore_patterns("out"))
    rows = pd.read_csv(folder / file, keep_default_na=False)
    rows.assign(Overseer=np.resize(["Zed1", "Zed2"], len(rows))).to_csv(folder / file, index=False)
    results = (fairstats.audit(folder / "audit.toml", driver=driver) for driver in ("Overseer", ()))
    ours, plain = (
        [path.read_bytes() for path in each.save_splits(tmp_path / str(at), formats="html", document=document)]
        if example == "layoff"
        else each.save(tmp_path / f"{at}.html", document=document).read_bytes()
        for at, each in enumerate(results)
    )

    assert ours == plain


def test_a_report_of_one_split_has_only_its_own_drivers(tmp_path):
    audit(driver="Manager", split="Job").save_splits(tmp_path, formats="json")

    assert [each["split"] for each in json.loads((tmp_path / "clerk.json").read_text())["drivers"]] == [
        {"Job": "Clerk"}
    ]


def test_verify_finds_a_manager_who_was_cleared_by_hand(tmp_path):
    result = audit(driver="Manager")
    assert fairstats.verify(result.save(tmp_path / "report.html"), applicants())
    edited = result.to_dict()
    edited["drivers"][0]["parts"][0]["stands_out"] = False
    (tmp_path / "edited.json").write_text(json.dumps(edited))

    (difference,) = fairstats.verify(tmp_path / "edited.json", applicants()).figures.differences
    assert "“M3”" in difference.where


def test_a_review_has_each_audits_drivers(tmp_path):
    audits = {
        "Hires": {"data": applicants(), "driver": "Manager"},
        "Screening": {"data": applicants(), "decision": "Screened", "driver": "Reason"},
    }
    result = fairstats.review(QUICK | {"audits": audits})

    assert [(each.audit, each.column) for each in result.drivers] == [("Hires", "Manager"), ("Screening", "Reason")]
    assert set(result.to_frame("driver_parts")["audit"]) == set(audits)
    assert text_of(result, tmp_path).count("Where it arises") == 2
