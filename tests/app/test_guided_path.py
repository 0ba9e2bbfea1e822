"""The steps of an audit, page by page. The counts are those written into the files here."""

import io
import json
import re
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

import fairstats
from fairstats.api.guide import documents
from fairstats.api.guide.files import FILE_SETTINGS
from fairstats.app import wording
from fairstats.app.answers import name_for
from fairstats.app.purposes import PURPOSES
from fairstats.app.work import Made
from fairstats.messages import Message
from fairstats.spec import Spec
from tests.app.visitor import ORIGIN, Visitor, at_once, upload

REPORTS = Path(__file__).parents[2] / "reports"


def applicants(*cells):
    rows = [f"{sex},{outcome}" for sex, outcome, count in cells for _ in range(count)]
    return "Applicant,Sex,Outcome\n" + "".join(f"A{number},{row}\n" for number, row in enumerate(rows))


CELLS = [("Male", "Hired", 24), ("Male", "Rejected", 16), ("Female", "Hired", 6), ("Female", "Rejected", 14)]
APPLICANTS = applicants(*CELLS, ("Female", "Withdrew", 3))
ROSTER = "Employee ID,Sex\n" + "".join(f"E{n},{'Male' if n < 30 else 'Female'}\n" for n in range(60))
PROMOTED = "Worker\n" + "".join(f"E{n}\n" for n in [*range(12), 57, 58, 59])
OURS, FOUND = (name_for(part, "promotions.csv") for part in ("ours", "found"))


def to_details(user, data=APPLICANTS):
    return user.home().drop(("a.csv", data)).press().press(report="selection").press().sort({"Withdrew": "out"})


def to_result(user, data=APPLICANTS, **details):
    return to_details(user, data).press(**details).press("Run the audit")


def counts(result):
    return {group["group"]: (group["selected"], group["n"]) for group in result["analyses"][0]["groups"]}


def result_of(user):
    return json.loads(user.download("analysis.json"))


def test_columns_are_guessed_and_legal_choices_are_not(user):
    user.drop(("a.csv", APPLICANTS))
    assert "63 rows · 3 columns" in user.text
    assert "report" not in user.press().entries
    assert user.press().errors.keys() == {"report"}
    user.press(report="selection")
    assert user.entries.to_dict() == {"decision": "Outcome", "by": "Sex", "id": "Applicant"}
    assert user.press().places == {"Hired": "yes", "Rejected": "no", "Withdrew": None}
    assert list(user.press().errors.values()) == ["Say how “Withdrew” counts."]
    user.sort({"Withdrew": "out"}).press()

    assert user.texts("//dl[@class='sum']//dd") == ["63", "3", "60"]
    assert counts(result_of(user.press("Run the audit"))) == {"Female": (6, 20), "Male": (24, 40)}


def test_a_declined_offer_is_left_to_the_user_and_a_rejection_at_a_step_is_not(user):
    places = {
        **dict.fromkeys(["Hired", "Offer Accepted"], "yes"),
        **dict.fromkeys(["Rejected - Screen", "Rejected after interview", "Not selected (phone screen)"], "no"),
        **dict.fromkeys(["Offer Declined", "Candidate rejected offer", "Rejected - Offer"]),
        **dict.fromkeys(["Rejected - by candidate", "Rejected - Duplicate", "Rejected - Interview no show"]),
    }
    data = applicants(*((sex, outcome, 5) for sex in ("Male", "Female") for outcome in places))

    assert user.drop(("a.csv", data)).press().press(report="selection").press().places == places


def test_a_good_outcome_is_not_offered_as_the_bad_one(user):
    to_details(user).follow("Purpose").press(report="adverse")
    assert "decision" not in user.entries
    user.press(decision="Outcome")

    assert set(user.places.values()) == {None}


def test_the_saved_settings_give_the_same_result_at_the_command_line(user, run):
    to_result(user, title="Hiring", alpha="1%", map="Sex:Male=Men", notes="One.\r\nTwo.")
    Path("saved.toml").write_bytes(user.download("settings.toml"))
    Path("a.csv").write_text(APPLICANTS, newline="")

    assert json.loads(run("audit", "saved.toml", "--json").out) == (result := result_of(user))
    assert [result["settings"][name] for name in ("alpha", "notes")] == [0.01, ["One.", "Two."]]


def test_a_step_cannot_be_skipped_and_a_changed_audit_shows_no_old_result(user):
    user.drop(("a.csv", APPLICANTS))
    assert user.visit("result").heading == "Your files"
    result = to_result(user).url
    user.follow("Outcomes").sort({"Withdrew": "no"})

    assert user.visit(result).heading == "Check the account of rows"
    assert counts(result_of(user.press("Run the audit")))["Female"] == (6, 23)


def test_two_tabs_keep_their_own_files_of_one_name(user):
    first = to_details(user).url
    second = to_details(user, APPLICANTS + "B1,Female,Hired\n").url

    assert counts(result_of(user.visit(first).press().press("Run the audit")))["Female"] == (6, 20)
    assert counts(result_of(user.visit(second).press().press("Run the audit")))["Female"] == (7, 21)


@pytest.mark.parametrize(
    ("entries", "field", "words"),
    [
        ({"alpha": "lots"}, "alpha", "“Significance level” cannot be 'lots'"),
        ({"since": "2026-01-01"}, "since", "“First day” needs “Date of each row” as well."),
        ({"keep": "Site=North"}, "keep", "no column 'Site', which “Keep only rows” needs"),
        ({"logo": upload(("logo.png", "no picture"))}, "logo", "The logo 'logo.png' cannot be used."),
    ],
)
def test_an_error_stands_beside_its_field_and_outlasts_a_reload(user, entries, field, words):
    to_details(user).press(title="Kept", **entries)
    if field == "logo":
        user.press("Run the audit")
    user.visit(user.url)

    assert words in user.errors[field]
    assert user.entries["title"] == "Kept"
    assert user.page.xpath("//details[@open]//*[@id=$field]", field=field)


def test_every_setting_has_one_field_unless_it_names_a_file(user):
    user.drop(("a.csv", APPLICANTS))
    seen = {*user.page.xpath("//@name")}
    user.press()
    for purpose in PURPOSES.values():
        user.visit("purpose").press(report=purpose.key)
        first = set(user.page.xpath("//form//*[not(@type='hidden')]/@name"))
        entries = {
            "score" if purpose.is_of_decision else "amount": "Applicant",
            "decision": "",
            "id": "",
            "age": "Sex",
        }
        user.press(**{name: value for name, value in entries.items() if name in first})
        assert user.heading == "Details for the report", user.text
        further = set(user.page.xpath("//form//@name"))
        assert first & further == set()
        seen |= first | further | set(purpose.settings)
        assert "--" not in user.text

    assert Spec.model_fields.keys() - seen == {"join", "any_case_keys", "templates", "var"}
    assert set(FILE_SETTINGS) <= seen
    assert wording.WORDS["labels"].keys() | wording.WORDS["hints"].keys() <= {*Spec.model_fields, "reasons", "spec"}


def test_a_file_that_cannot_be_read_says_why_and_can_be_removed(user):
    user.drop(("a.csv", APPLICANTS), ("empty.csv", ""), ("bad.toml", "by = Sex"))
    errors = user.texts("//p[@class='error']")

    assert [error.split(".")[1][:12] for error in errors] == ["csv is empty", "toml is not "]
    assert errors[1].startswith("bad.toml")
    assert user.press().heading == "Your files"
    assert user.press("Remove empty.csv").press("Remove bad.toml").press().heading == "What do you want to know?"
    assert [path.name for path in user.desk.folder.glob("uploads/*/*")] == ["a.csv"]


def test_another_sheet_can_be_chosen(user):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for name, data in (("Old", applicants(*CELLS[:2])), ("New", APPLICANTS)):
            sheet = book.add_worksheet(name)
            for number, line in enumerate(data.split()):
                sheet.write_row(number, 0, line.split(","))
    user.drop(("a.xlsx", content.getvalue())).press("Read it again", sheet="New")
    user.press().press(report="selection").press().sort({"Withdrew": "out"}).press().press("Run the audit")

    assert result_of(user)["rows"]["read"] == 63


def to_promotions(user, promoted="promotions.csv"):
    return user.home().drop(("roster.csv", ROSTER), (promoted, PROMOTED)).press().press(report="selection")


def test_files_are_linked_by_their_keys(user):
    assert "15 of 60 rows found in this file" in to_promotions(user).text
    user.press(**{OURS: "Sex"})
    assert "No row was found in promotions.csv" in user.errors[OURS]
    assert user.press().heading == "Link the files"
    user.press(**{OURS: "Employee ID", FOUND: "Promoted"}).press()
    assert user.entries["decision"] == "Promoted"
    user.press().press().press().press("Run the audit")

    assert counts(result_of(user)) == {"Female": (3, 30), "Male": (12, 30)}


def test_naming_the_new_column_goes_on_and_a_recount_says_so(user):
    assert "counted again" not in to_promotions(user).text
    assert "counted again" in user.press("Count the matches again").text
    assert "counted again" not in user.press(**{OURS: "Sex"}).text
    assert "counted again" in user.press(**{OURS: "Employee ID"}).text

    assert user.press(**{FOUND: "Raised"}).entries["decision"] == "Raised"


@pytest.mark.parametrize(
    ("split", "joined"),
    [
        pytest.param([], ["promotions.csv"], id="only the decision"),
        pytest.param(["Region"], ["promotions.csv", "desks.csv", "sites.csv"], id="one gives only the key of another"),
    ],
)
def test_a_file_that_gives_nothing_is_not_joined(user, split, joined):
    files = {
        "roster.csv": ROSTER,
        "promotions.csv": PROMOTED,
        "desks.csv": "Employee ID,Site\n" + "".join(f"E{n},S{n % 2}\n" for n in range(60)),
        "sites.csv": "Site,Region\nS0,North\nS1,South\n",
    }
    settings = f"""data = "roster.csv"\nby = "Sex"\ndecision = "Promoted"\nsplit = {split}\njoin = [
        {{ data = "promotions.csv", on = {{ "Employee ID" = "Worker" }}, found = "Promoted" }},
        {{ data = "desks.csv", on = "Employee ID", found = "Has a desk" }},
        {{ data = "sites.csv", on = "Site" }}]"""
    user.drop(*files.items(), ("saved.toml", settings)).press().press().press("Run the audit")
    joins = result_of(user)["settings"]["join"]

    assert [each["data"] for each in joins] == joined
    assert [each["found"] for each in joins if "found" in each] == ["Promoted"]
    assert ("desks.csv" in user.home().text) == ("desks.csv" in joined)


def test_a_list_of_leavers_is_not_guessed_to_be_one_of_dismissals(user):
    leavers = "Employee ID,Category\nE1,Voluntary\nE2,Involuntary\nE40,Involuntary\n"
    user.drop(("roster.csv", ROSTER), ("leavers.csv", leavers)).press().press(report="adverse").press()
    assert "decision" not in user.entries
    assert user.press(decision="Category").places == {"Involuntary": None, "Voluntary": None, "Blank": None}
    user.sort({"Involuntary": "yes", "Voluntary": "no", "Blank": "no"}).press().press("Run the audit")

    assert counts(result_of(user)) == {"Female": (1, 30), "Male": (1, 30)}


def test_a_column_of_dates_can_be_the_decision(user):
    days = [f"{2000 + n // 12}-{n % 12 + 1:02}-01" for n in range(210)]
    data = "".join(["Sex,Left on\n", *(f"Male,{day}\n" for day in days), "Male,\n" * 90, "Female,\n" * 40])
    user.drop(("a.csv", data)).press().press(report="adverse")
    assert "too many to sort" in user.press(decision="Left on").errors["decision"]
    user.press(filled="on").press().press("Run the audit")
    assert counts(result_of(user)) == {"Female": (0, 40), "Male": (210, 300)}

    assert user.follow("Columns").entries["filled"] == "on"
    assert "too many to sort" in user.press(filled=[]).errors["decision"]


def test_pay_keeps_the_order_of_its_controls(user):
    rows = [f"{'Male' if n % 2 else 'Female'},{'AB'[n % 3 == 0]},{n % 7},{50_000 + 913 * n}\n" for n in range(40)]
    user.drop(("pay.csv", "".join(["Sex,Job,Years,Salary\n", *rows, "Male,A,1,0\n"]))).press().press(report="pay")
    assert user.entries.to_dict() == {"amount": "Salary", "by": "Sex"}
    assert "“Scale” (linear)" in user.press(control=["Years", "", "Job"]).press().errors["scale"]
    user.press(scale="linear").press("Run the audit")

    assert result_of(user)["settings"]["control"] == ["Years", "Job"]


def test_a_cure_says_which_step_its_field_is_in(user):
    to_details(user).follow("Columns").press(eeo1="Sex").press().press()

    assert user.errors["eeo1"].endswith("“Rename or merge values” is in the step “Details”.")


def test_next_time_only_what_is_new_is_asked(user):
    earlier = to_result(
        user, APPLICANTS + "".join(f"B{n},Female,Rejected\n" for n in range(9)), period="Spring", title="Hiring"
    ).download("analysis.html")
    later = applicants(*CELLS, ("Female", "Hired - internal", 9))
    user.home().drop(("b.csv", later), ("last.html", earlier)).press()
    assert user.heading == "Sort what is new"
    assert user.places == {"Hired - internal": None, "Hired": "yes", "Rejected": "no"}
    user.sort({"Hired - internal": "yes"})
    assert (user.entries["title"], "period" in user.entries) == ("Hiring", False)
    result = result_of(user.press().press("Run the audit"))

    assert counts(result)["Female"] == (15, 29)
    assert result["settings"]["drop"] == {"Outcome": ["Withdrew"]}
    assert [(each["group"], each["status"]) for each in result["changes"]] == [("Female", "no_longer_significant")]


def test_a_renamed_column_keeps_its_sorting_and_old_dates_are_asked_about(user):
    saved = to_result(user).download("settings.toml").decode()
    saved = re.sub("(?m)^date = .*", 'date_column = "Day"\nsince = 2025-01-01', saved)
    later = APPLICANTS.replace("\n", ",2026-01-05\n").replace("Outcome,2026-01-05", "Result,Day")
    user.home().drop(("b.csv", later), ("saved.toml", saved)).press()
    assert "no column named “Outcome”" in user.errors["decision"]
    user.press(decision="Result")

    assert "Are these dates still right?" in user.text
    assert user.press().texts("//dl[@class='sum']//dd") == ["63", "3", "60"]


@pytest.mark.parametrize(("name", "heading"), [("promotions-2.csv", "Details"), ("leavers.csv", "Link")])
def test_a_list_of_people_is_taken_for_the_earlier_one_only_by_its_name(user, name, heading):
    saved = to_promotions(user).press().press().press().press().press("Run the audit").download("settings.toml")
    user.home().drop(("roster.csv", ROSTER), (name, PROMOTED), ("saved.toml", saved)).press()

    assert user.heading.startswith(heading)


def test_audits_are_gathered_and_the_review_is_repeated(user, run):
    assert "no audits to gather" in user.follow("Review").text
    to_details(user).press()
    to_promotions(user).press().press().press().press().follow("Review")
    names = [f"name-{key}" for key in user.desk.drafts]
    assert user.press("Run the review", **dict.fromkeys(names, "Same")).errors.keys() == {names[1]}
    user.press("Run the review", **dict(zip(names, ["Hires", "Promotions"], strict=True)))
    files = {"a.csv": APPLICANTS, "roster.csv": ROSTER, "promotions.csv": PROMOTED}
    for name, text in (files | {"review.toml": user.download("settings.toml").decode()}).items():
        Path(name).write_text(text, encoding="utf-8", newline="")
    assert json.loads(run("review", "review.toml", "--json").out) == result_of(user)

    earlier = user.download("analysis.json")
    files["a.csv"] += "B1,Female,On hold\n"
    user.home().drop(*files.items(), ("last.json", earlier)).press()
    assert "Hires has questions" in user.press("Run the review").text
    user.follow("Answer its questions").sort({"On hold": "out"}).press("Go on to the review")
    result = result_of(user.press("Run the review"))
    assert counts(result["audits"]["Promotions"]) == {"Female": (3, 30), "Male": (12, 30)}
    assert {each["status"] for each in result["changes"]} == {"persists"}


def test_audits_are_named_in_a_review_by_their_titles_and_never_alike(user):
    for title in ("Hires", "", "", "Hires"):
        to_details(user).press(title=title)
    user.follow("Review").press("Run the review")

    assert list(result_of(user)["audits"]) == ["Hires", "Selections", "Selections 2", "Hires 2"]


def test_a_saved_review_does_not_overrule_what_is_changed_in_its_audits(user):
    saved = 'by = "Sex"\nid = "Applicant"\nalpha = 0.01\ndata = "a.csv"\ndecision = "Outcome"\n[audits.A]\n[audits.B]\n'
    review = user.drop(("a.csv", applicants(*CELLS)), ("saved.toml", saved)).press().url
    user.follow("See its account of rows").follow("Columns").press(id="").follow("Details").press(alpha="0.05")
    assert "“Significance level” holds for the whole review" in user.visit(review).press("Run the review").text
    user.follow("See its account of rows").follow("Details").press(alpha="0.01")
    audits = result_of(user.visit(review).press("Run the review"))["audits"]

    assert [(each["settings"].get("id"), each["settings"]["alpha"]) for each in audits.values()] == [
        (None, 0.01),
        ("Applicant", 0.01),
    ]


@pytest.mark.slow
def test_a_layoff_gives_a_listing_for_each_unit(user):
    user.drop(REPORTS / "layoff" / "employees.csv").press().press(report="layoff")
    assert "“Take ages on”" in user.press().errors["birth_date"]
    user.press(age_at="2027-02-01", split="Department").sort({"Yes": "yes", "No": "no"}).press().press("Run the audit")

    assert "marked DRAFT" in user.text
    assert "--" not in user.text
    listings, analyses = (
        zipfile.ZipFile(io.BytesIO(user.download(f"each_{name}.docx"))).namelist() for name in ("listing", "analysis")
    )
    assert sorted(listings) == ["customer-support-employee-listing.docx", "finance-employee-listing.docx", "index.html"]
    assert {name.endswith("-confidential-analysis.docx") for name in analyses if name != "index.html"} == {True}


@pytest.mark.parametrize(
    ("document", "name"),
    [
        ("each_listing", "employee-listing-2027-01-15-pdf.zip"),
        ("listing", "employers-copy-of-all-listings-2027-01-15.pdf"),
        ("summary", "summary-2027-01-15.pdf"),
        ("workers_copy", "workers-copy-2027-01-15.pdf"),
        ("authority_copy", "authority-copy-2027-01-15.pdf"),
        ("analysis", "secret-plan-confidential-analysis-2027-01-15.pdf"),
        ("each_analysis", "secret-plan-confidential-analysis-2027-01-15-pdf.zip"),
    ],
)
def test_only_a_private_download_is_named_after_the_title_or_the_data(document, name):
    made = Made("secret-plan", "2027-01-15", ("analysis", "listing"), {"each_listing": ()}, {}, False, None)

    assert made.file_name(document, "pdf") == name


@pytest.mark.parametrize(("hide_under", "copies"), [(None, ["authority_copy", "workers_copy"]), (5, ["workers_copy"])])
def test_the_authority_s_copy_is_offered_unless_counts_are_hidden(hide_under, copies):
    result = fairstats.audit(REPORTS / "eu-pay-gap" / "audit.toml", hide_under=hide_under)

    assert list(documents.formats_of(result)) == ["summary", "analysis", *copies, *["backup"] * (not hide_under)]


def test_without_pango_everything_but_the_pdf_is_offered(user, monkeypatch):
    monkeypatch.setattr(documents, "missing_pango", lambda: Message.of("no_pango", cure=Message.of("pango_conda")))
    to_result(user)

    assert user.texts("//section[@class='downloads']//a") == ["Word", "Excel", "HTML", "ZIP", "Settings"]
    assert "conda install" in user.text


def test_a_run_is_cancelled_and_started_again(tmp_path):
    held = []

    def start(task):
        is_held = task.function.__name__ == "run_audit" and not held
        task.ended.set()  # So that no page waits for it.
        return held.append(task) if is_held else at_once(task)

    user = to_result(Visitor(tmp_path, start))
    assert user.heading == "Working on it"
    assert user.fetch(user.page.xpath("//@data-task")[0]).json["state"] == "running"
    assert user.press("Cancel").heading == "Canceled"
    assert user.press("Start again").heading == "Your report is ready"


def test_the_check_gives_each_columns_role_and_everyone_left_out(user):
    rows = [
        f"{'Male' if n % 2 else 'Female'},{12 + n % 9},{500 * (n % 3)},{'No' if n < 4 else 'Yes'},x\n"
        for n in range(60)
    ]
    data = "".join(["Sex,Hourly rate,Bonus,Full pay,Note\n", *rows, ",15,0,Yes,x\n"])
    user.drop(("a.csv", data)).press().press(report="uk-pay-gap").press().press()
    roles = dict(zip(user.texts("//*[@id='roles']//dt"), user.texts("//*[@id='roles']//dd"), strict=True))

    assert roles == {
        "Sex": "Groups to compare",
        "Hourly rate": "Pay",
        "Bonus": "Bonuses and other pay",
        "Full pay": "On full pay",
        "Not used": "Note",
    }
    left_out = zip(user.texts("//tbody//th"), user.texts("//tbody//td"), strict=True)
    assert {why.partition(":")[0]: people for why, people in left_out} == {
        "Not on full pay, by Full pay": "4",
        "Sex is not known": "1",
    }


def test_the_last_audits_decision_is_not_guessed_for_the_next(user):
    to_result(user, organisation="Acme").press("Start another audit of these files").press().press(report="selection")

    assert user.entries.to_dict() == {"by": "Sex", "id": "Applicant"}
    assert user.press(decision="Outcome").sort({"Withdrew": "out"}).entries["organisation"] == "Acme"


def test_an_id_is_guessed_though_it_repeats(user):
    data = APPLICANTS + 3 * APPLICANTS.partition("\n")[2]

    assert user.drop(("a.csv", data)).press().press(report="selection").entries["id"] == "Applicant"


def test_what_one_purpose_asked_does_not_turn_up_in_another(user):
    rows = [
        f"{'Male' if n % 2 else 'Female'},{'AB'[n % 3 == 0]},{50_000 + 913 * n},{'YN'[n % 5 > 1]}\n" for n in range(40)
    ]
    user.drop(("a.csv", "".join(["Sex,Job,Salary,Promoted\n", *rows]))).press().press(report="pay").press(control="Job")

    assert "control" not in user.follow("Purpose").press(report="selection").press().press().entries
    assert user.follow("Purpose").press(report="pay").entries["control"] == "Job"


@pytest.mark.parametrize("entry", [{"drop": "Outcome=Hired"}, {"map": "Outcome:Rejected=Hired"}])
def test_the_details_cannot_overrule_the_sorting(user, entry):
    assert to_details(user).press(**entry).errors == dict.fromkeys(
        entry, "The values of “Outcome” are sorted in the step “Outcomes”."
    )


def test_an_answer_that_arrives_late_does_not_replace_a_later_one(user):
    page = to_details(user).url
    for turn, title in (("2", "Hires"), ("1", "Hire")):
        data = {"title": title, "_shown": '{"title": null}', "_page": "one", "_turn": turn}
        address = user.page.xpath("//@data-answers")[0]
        assert user.fetch(address, method="POST", data=data, headers={"Origin": ORIGIN}).status_code == 204

    assert user.visit(page).entries["title"] == "Hires"


def test_a_review_refuses_two_files_of_one_name(user):
    to_details(user).press()
    to_details(user, APPLICANTS + "B1,Female,Hired\n").press().follow("Review")

    assert "have different files named a.csv" in user.press("Run the review").text


def test_a_check_that_was_left_open_does_not_run_what_it_never_showed(user):
    url, page = to_details(user).press().url, user.page
    user.follow("Outcomes").sort({"Withdrew": "no"}).press()
    user.url, user.page = url, page

    assert "The audit was changed" in user.press("Run the audit").text
    assert counts(result_of(user.press("Run the audit")))["Female"] == (6, 23)
