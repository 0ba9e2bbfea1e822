"""Lending, and what a result offers to add. The counts are those written into the files here."""

import csv
import io
import zipfile

import pytest

from tests.app.test_guided_path import REPORTS, counts, result_of, to_result

LOANS = "Sex,Decision,Branch,Interest rate,Salary\n" + "".join(
    f"{sex},{'Approved' if n % 10 < approved else 'Denied'},{'North' if n < 100 else 'South'},"
    f"{rate + n % 7 / 10},{40_000 + 91 * n}\n"
    for sex, approved, rate in (("Male", 8, 5), ("Female", 5, 6))
    for n in range(200)
)


def to_report(user):
    while user.heading != "Check the account of rows":
        before = user.url
        assert user.press().url != before, user.text
    return user.press("Run the audit")


def test_a_lender_audits_approvals_and_then_sees_where_the_gap_arises(user):
    result = result_of(to_report(user.drop(("loans.csv", LOANS)).press().press(report="lending")))
    assert (result["settings"]["domain"], counts(result)) == ("lending", {"Female": (100, 200), "Male": (160, 200)})

    (driver,) = result_of(user.press("Add to the audit", driver="Branch").press("Run the audit"))["drivers"]
    assert {each["value"]: each["shortfall"] for each in driver["parts"]} == pytest.approx({"North": 15, "South": 15})


def test_a_higher_price_is_the_worse_one_and_is_so_next_time(user):
    user.drop(("loans.csv", LOANS)).press().press(report="pricing")
    assert user.entries["amount"] == "Interest rate"
    assert result_of(to_report(user))["conclusions"][0]["group"] == "Female"

    saved = user.download("settings.toml")
    assert (
        user.home().drop(("loans.csv", LOANS), ("saved.toml", saved)).press().follow("Purpose").entries["report"]
        == "pricing"
    )


def test_raises_are_planned_within_a_budget_and_listed(user):
    rows = (f"E{n},{'Male' if n % 2 else 'Female'},{50_000 + 9_000 * (n % 2) + 37 * n}\n" for n in range(80))
    to_report(user.drop(("pay.csv", "".join(["Employee ID,Sex,Salary\n", *rows]))).press().press(report="pay"))
    assert "Each person’s raise" not in user.text
    user.press("Add to the audit", budget="20000").press("Run the audit")
    raises = [
        float(row["raise"]) for row in csv.DictReader(io.StringIO(user.download("raises.csv").decode("utf-8-sig")))
    ]

    assert len(raises) == 80
    assert 19_900 <= sum(raises) <= 20_000


def test_the_backup_has_every_row(user):
    with zipfile.ZipFile(io.BytesIO(to_result(user).download("backup.zip"))) as backup:
        assert "check.R" in backup.namelist()
        assert len(backup.read("rows.csv").splitlines()) == 1 + 63


def test_a_layoff_with_no_job_titles_says_why_it_has_no_listing(user):
    user.drop(REPORTS / "layoff" / "employees.csv").press().press(report="layoff")
    user.press(age_at="2027-02-01", job_title="", split="Department").sort({"Yes": "yes", "No": "no"})

    assert "There is no listing for employees, since" in to_report(user).text
