"""check.R, in real R: a second implementation of the tests and models, which must agree and must notice an edit."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import fairstats
from tests.backup.made_up import people, read, reapplying

pytestmark = pytest.mark.r

REPORTS = Path(__file__).parents[2] / "reports"
MANY, FEW = people(1500), people(70, seed=1, pools=3)
ALIKE = reapplying(np.random.default_rng(0))
TABLE = MANY.groupby(["Sex", "Pool"]).agg(N=("Yes", "size"), Yes=("Yes", "sum"), Later=("Later", "sum")).reset_index()
NESTED = MANY.assign(Unit=MANY["Job"] < "c", Twice=2 * MANY["Grade"])
BOTH = ["Sex", "Race"]


def checked(folder, *arguments, locale="C.UTF-8"):
    command = ["Rscript", str(folder / "check.R"), *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | {"LC_ALL": locale})
    assert done.stderr == ""
    return done.returncode, done.stdout


def passing(result, folder, *arguments, **options):
    result.save_backup(folder)
    status, printed = checked(folder, *arguments, **options)
    assert (status, "DIFFERS" in printed) == (0, False), printed
    assert len(re.findall("^CONCLUSION", printed, re.MULTILINE)) == len(result.conclusions)
    return printed


def altered(folder, name, change):
    copy = Path(shutil.copytree(folder, folder.with_name("altered"), dirs_exist_ok=True))
    change(read(copy, name)).to_csv(copy / f"{name}.csv", index=False)
    return checked(copy)


def with_another_value(column):
    """Gives the first counted row of a known group the value that some other row has."""

    def change(rows):
        groups = rows.filter(regex="^(Sex|Gender|Age)").ne("").any(axis=1)
        own = rows.loc[(rows["counted"] == "yes") & (rows[column] != "") & groups, column]
        rows.loc[own.index[0], column] = own[own != own.iloc[0]].iloc[0]
        return rows

    return change


def hiring():
    people_ = MANY.drop_duplicates("Id")[["Id", *BOTH]]
    applications = MANY.drop(columns=BOTH).assign(Yes=MANY["Yes"].map({1: "Hired", 0: "Rejected"}))
    settings = {"decision": "Yes", "selected": "Hired", "strata": "Pool", "id": "Id", "drop": {"Job": ["f"]}}
    joined = people_.assign(Sex=MANY["Sex"].groupby(MANY["Id"]).transform("first"))
    return fairstats.audit(applications, by=BOTH, join=[{"data": joined, "on": "Id"}], ask=False, **settings)


def lender():
    loans = MANY.assign(Denied=1 - MANY["Yes"], Score=MANY["Score"].mask(MANY["Id"] % 50 == 0))
    settings = {"decision": "Denied", "adverse": True, "domain": "lending", "control": ["Score", "Job", "Day"]}
    return fairstats.audit(loans, by=BOTH, ask=False, **settings)


@pytest.mark.parametrize(
    ("run", "shown", "columns"),
    [
        (hiring, "Mantel-Haenszel", ["Yes", "Yes (as yes)", "Pool"]),
        (lambda: fairstats.audit(REPORTS / "layoff/audit.toml"), "40 and over", ["Born", "Selected"]),
        (lender, "fit: with bands", ["Denied", "Score"]),
        (lambda: fairstats.audit(REPORTS / "pay/audit.toml"), "standard deviations, from p", ["Salary"]),
        (lambda: fairstats.review(REPORTS / "review/review.toml"), "ROWS: Pay", ["Salary"]),
    ],
    ids=["hiring", "layoff", "lender", "pay", "review"],
)
def test_r_agrees_until_a_row_is_altered(tmp_path, run, shown, columns):
    folder = tmp_path / "a backup"
    assert shown in passing(run(), folder)
    assert altered(folder, "rows", lambda rows: rows)[0] == 0
    for change in (*map(with_another_value, columns), lambda rows: rows.drop(index=3)):
        status, printed = altered(folder, "rows", change)
        assert (status, "DIFFERENCES FOUND" in printed) == (1, True)


@pytest.mark.parametrize(
    ("data", "settings", "shown"),
    [
        (MANY, {"decision": "Yes", "control": ["Score", "Job"], "strata": "Pool", "split": "Site"}, "(conditional;"),
        (MANY, {"decision": "Yes", "control": ["Score"], "id": "Id", "split": "Site", "primary": "Sex"}, "primary"),
        (ALIKE, {"decision": "Yes", "by": "Sex", "control": "Score", "id": "Id", "strata": "Pool"}, "(conditional;"),
        (FEW, {"decision": "Yes", "control": ["Score", "Job", "Age"]}, "(firth;"),
        (FEW, {"decision": "Yes", "by": "Sex", "control": ["Score", "Job", "Age"], "strata": "Pool"}, "log f;"),
        (MANY, {"decision": "Yes", "id": "Id", "intersect": True, "benchmark": {"Sex": {"F": 0.55}}}, "binomial"),
        (MANY, {"score": "Score", "id": "Id", "actual": "Actual"}, "Not recomputed: a comparison of calibration"),
        (MANY, {"score": "Score", "cutoff": 0.5, "adverse": True}, "Welch"),
        (MANY, {"score": "Score", "top": 100, "split": "Site"}, "does not follow from the score"),
        (MANY, {"decision": "Yes", "id": "Id", "repeats": "last", "date_column": "Day", "split_dates": "year"}, "2025"),
        (MANY, {"stage": ["Yes", "Later"], "strata": "Pool"}, "at stage Later"),
        (MANY, {"decision": "Job", "classes": True}, "class a"),
        (TABLE, {"stage": ["Yes", "Later"], "total": "N", "by": "Sex", "split": "Pool"}, "within each Pool"),
        (TABLE, {"decision": "Yes", "total": "N", "by": "Sex", "control": "Pool"}, "maximum likelihood"),
        (MANY, {"decision": "Yes", "count": "Grade", "strata": "Site"}, "exact stratified"),
        (MANY, {"amount": "Pay", "control": ["Score", "Grade", "Job"], "split": "Site"}, "only in a"),
        (MANY, {"amount": "Pay", "count": "Grade", "control": "Age", "scale": "linear", "errors": "classical"}, "clas"),
        (NESTED, {"amount": "Pay", "control": ["Unit", "Job", "Twice", "Grade"]}, "least squares"),
        (people(15, seed=1, pools=5), {"decision": "Yes", "by": "Race", "control": "Job", "strata": "Pool"}, "log f"),
        (MANY, {"amount": "Pay", "split": "Site", "by": "Sex"}, "van elteren normal"),
        (FEW, {"amount": "Pay", "split": "Pool"}, "van elteren"),
        (FEW, {"amount": "Pay", "split": "Job", "by": "Sex"}, "rank sum exact"),
    ],
)
def test_r_agrees_on_every_kind_of_comparison(tmp_path, data, settings, shown):
    assert shown in passing(fairstats.audit(data, **{"by": BOTH, "ask": False} | settings), tmp_path, "--all")


@pytest.mark.parametrize("kind", ["ll144", "uk-pay-gap", "eu-pay-gap"])
def test_r_agrees_on_the_analysis_behind_a_filing(tmp_path, kind):
    assert "No difference found" in passing(fairstats.audit(REPORTS / kind / "audit.toml"), tmp_path)


@pytest.mark.parametrize(("name", "column"), [("comparisons", "p"), ("tests", "p"), ("models", "estimate")])
def test_an_altered_figure_is_a_difference(tmp_path, name, column):
    passing(lender(), folder := tmp_path / "backup")

    def change(table):
        table.loc[0, column] = str(float(table.loc[0, column]) * 0.99)
        return table

    assert altered(folder, name, change)[0] == 1


def test_the_p_of_a_permutation_is_not_taken_for_a_t_test(tmp_path):
    pay = [95 + n / 6 for n in range(12)] + [70 + n / 5 for n in range(300)]
    result = fairstats.audit({"Sex": ["Female"] * 12 + ["Male"] * 300, "Pay": pay}, amount="Pay", by="Sex")

    assert "the p of a permutation test" in passing(result, tmp_path)


def test_a_report_without_a_conclusion_is_still_checked(tmp_path):
    result = fairstats.audit({"Sex": ["F", "M"], "Yes": [50, 52], "N": [100, 100]}, decision="Yes", total="N", by="Sex")
    printed = passing(result, tmp_path)
    assert "no conclusion" in printed
    assert re.search(r"impact ratio +0.9615385 +0.9615385  ok", printed)


@pytest.mark.parametrize("locale", ["C.UTF-8", "C"])
def test_users_text_stays_text(tmp_path, locale):
    groups = ['"); quit(status=3); ("', "=1+1, \\", "Māori 日本", "T", "'=1+1, \\"]
    places = {"North": "NA", "South": "# 'a\nb%s"}
    data = {
        'the "group", é': [groups[each % 5] for each in MANY["Id"]],
        "=place": MANY["Site"].map(places),
        "file": MANY["Job"].replace({"a": "-", "b": "@b\\"}),
        "`yes`": MANY["Yes"] * (MANY["Id"] % 5 > 0) | MANY["Later"],
    }
    result = fairstats.audit(data, decision="`yes`", by='the "group", é', split="=place", control="file", ask=False)
    printed = passing(result, tmp_path, "--all", locale=locale)
    assert all(text in printed for text in ("quit(status=3)", "in NA", "=1+1"))
