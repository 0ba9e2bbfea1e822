"""Lending, and what a result offers to add. The counts are those written into the files here."""

import csv
import io
import zipfile

import pytest

from fairstats.app.details import Details
from fairstats.app.purposes import PURPOSES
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


def to_pay_report(user):
    rows = (f"E{n},{'Male' if n % 2 else 'Female'},{50_000 + 9_000 * (n % 2) + 37 * n}\n" for n in range(80))
    user.home().drop(("pay.csv", "".join(["Employee ID,Sex,Salary\n", *rows])))
    return to_report(user.press().press(report="pay"))


def raises_in(worksheet):
    return [float(row["raise"]) for row in csv.DictReader(io.StringIO(worksheet.decode("utf-8-sig")))]


def test_raises_are_planned_within_a_budget_and_listed(user, monkeypatch):
    assert "Each person’s raise" not in to_pay_report(user).text
    user.press("Add to the audit", budget="$20,000").press("Run the audit")
    monkeypatch.setattr("fairstats.pipeline.results_of", None)  # No download runs the audit again.
    raises = raises_in(user.download("raises.csv"))

    assert len(raises) == 80
    assert 19_900 <= sum(raises) <= 20_000
    assert zipfile.is_zipfile(io.BytesIO(user.download("backup.zip")))


def test_a_review_has_a_worksheet_for_each_audit_that_plans_raises(user):
    to_result(user)
    for title, budget in (("Pay", "20000"), ("Pay: a/b", "5000")):
        to_pay_report(user).follow("Details").press(title=title, budget=budget).press("Run the audit")
    user.follow("Review").press("Run the review", date="2027-01-15")
    headings = [f"Each person’s raise in {name} (confidential)" for name in ("Pay", "Pay: a/b")]
    assert [each for each in user.texts("//h2") if "raise" in each] == headings

    first, second = map(user.fetch, user.page.xpath("//a[.='CSV']/@href"))
    assert 19_900 <= sum(raises_in(first.data)) <= 20_000
    assert 4_900 <= sum(raises_in(second.data)) <= 5_000
    assert second.headers["Content-Disposition"].endswith("=review-confidential-raises-pay-a-b-2027-01-15.csv")


def test_no_rows_are_offered_from_a_review_that_hides_small_counts(user):
    to_pay_report(user).follow("Details").press(budget="20000", hide_under="5").press("Run the audit")

    assert user.follow("Review").press("Run the review").texts("//*[@class='downloads']//h2") == [
        "Report",
        "For next time",
    ]


def test_the_backup_has_every_row(user):
    with zipfile.ZipFile(io.BytesIO(to_result(user).download("backup.zip"))) as backup:
        assert "check.R" in backup.namelist()
        assert len(backup.read("rows.csv").splitlines()) == 1 + 63


def test_a_layoff_with_no_job_titles_says_why_it_has_no_listing(user):
    user.drop(REPORTS / "layoff" / "employees.csv").press().press(report="layoff")
    user.press(age_at="2027-02-01", job_title="", split="Department").sort({"Yes": "yes", "No": "no"})

    assert "There is no listing for employees, since" in to_report(user).text


def test_a_review_has_a_backup_of_each_audit(user):
    to_result(user)
    to_result(user.home(), title="Again").follow("Review").press("Run the review")

    with zipfile.ZipFile(io.BytesIO(user.download("backup.zip"))) as backup:
        assert len(backup.read("rows.csv").splitlines()) == 1 + 2 * 63


def test_an_alternative_is_added_from_the_result(user):
    rows = (
        f"{sex},{'Hired' if n % 10 < hired else 'Rejected'},{'Yes' if n % 10 < 6 else 'No'}\n"
        for sex, hired in (("Male", 8), ("Female", 4))
        for n in range(100)
    )
    user.drop(("a.csv", "".join(["Sex,Outcome,Panel\n", *rows]))).press().press(report="selection")
    to_report(user.press(decision="Outcome"))
    result = result_of(to_report(user.press("Add to the audit", alternative="Panel")))

    assert result["settings"]["alternative"] == ["Panel"]
    assert [each["impact_ratio"] for each in result["alternatives"]] == [1]


def test_a_layoff_is_repeated_from_its_full_analysis_and_not_from_its_listing(user):
    data = REPORTS / "layoff" / "employees.csv"
    user.drop(data).press().press(report="layoff").press(age_at="2027-02-01").sort({"Yes": "yes", "No": "no"})
    to_report(user)
    listing, analysis = ((name, user.download(name)) for name in ("listing.html", "analysis.html"))

    user.home().drop(data, listing)
    assert "give the full analysis or the saved settings in its place" in user.texts("//p[@class='error']")[0]
    result = result_of(to_report(user.press("Remove listing.html").drop(analysis)))
    assert {"Sex", "Race"} <= {name for each in result["analyses"] for name in each["by"]}


def test_a_lender_compares_ethnicity_apart_from_race(user):
    rows = (
        f"{('White', 'Asian')[n % 2]},{('Hispanic or Latino', 'Not Hispanic or Latino')[n % 3 > 0]},Approved\n"
        for n in range(60)
    )
    user.drop(("a.csv", "".join(["Race,Ethnicity,Decision\n", *rows]))).press().press(report="selection")
    assert (user.entries.getlist("by"), user.entries["ethnicity"]) == (["Race"], "Ethnicity")

    assert user.follow("Purpose").press(report="lending").entries.getlist("by") == ["Race", "Ethnicity"]


@pytest.mark.parametrize(
    ("key", "lacking"),
    [
        ("selection", "amount budget job_title tool signatory var any_case_keys"),
        ("layoff", "classes domain tool"),
        ("ll144", "reference adverse"),
        ("pay", "decision threshold strata benchmark actual resamples alternative"),
        ("lending", "eeo1 ethnicity domain budget"),
        ("pricing", "eeo1 ethnicity fte pay_basis on_leave budget threshold"),
        ("uk-pay-gap", "eeo1 split split_dates fte hours adverse threshold"),
        ("eu-pay-gap", "eeo1 split snapshot_date adverse"),
    ],
)
def test_each_path_offers_only_its_own_settings(key, lacking):
    purpose = PURPOSES[key]
    offered = {*purpose.fields, *Details.of(purpose, {}, asks_for_values=False, has_links=False).fields}

    assert offered & set(lacking.split()) == set()
    assert "primary" in offered


def test_a_primary_comparison_is_declared_in_the_details(user):
    assert [each["primary"] for each in result_of(to_result(user, primary="Sex"))["conclusions"]] == [True]
