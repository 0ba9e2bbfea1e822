"""Each path in Chromium, from upload to download, beside the command line. AXE_CORE_JS names axe-core's axe.min.js."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest

import fairstats
from fairstats.api.demo import write_demo
from tests.app.running import running
from tests.questions.exports import two_vacancies
from tests.report.test_browser import DESK, PHONE, axe, browser  # noqa: F401

pytestmark = pytest.mark.browser

REPORTS = Path(__file__).parents[2] / "reports"
LEFT_OUT = [
    "Does Not Meet Basic Qualifications",
    "Candidate Withdrew",
    "No Show for Interview",
    "Requisition Cancelled",
]


class Tab:
    def __init__(self, page, address, axe_source, folder):
        self.page, self.address, self.axe, self.folder = page, address, axe_source, folder

    def at(self, heading):
        self.page.get_by_role("heading", level=1, name=heading).wait_for()
        self.page.wait_for_load_state()
        return self

    def start(self, *files):
        self.page.goto(self.address)
        self.page.get_by_label("Drop your exports here").set_input_files(files)
        return self.at("Your files")

    def press(self, heading, button="Continue"):
        with self.page.expect_navigation():
            self.page.get_by_role("button", name=button, exact=True).click()
        return self.at(heading)

    def ask(self, question, heading="Confirm the columns"):
        self.press("What do you want to know?").page.get_by_role("radio", name=question).check()
        return self.press(heading)

    def enter(self, **entries):
        for name, value in entries.items():
            control = self.page.locator(f"[name={name}]")
            if isinstance(value, list):
                for each in value:
                    control.and_(self.page.locator(f"[value='{each}']")).evaluate(
                        "box => box.closest('details')?.setAttribute('open', '')"
                    )
                    control.and_(self.page.locator(f"[value='{each}']")).check()
            elif control.evaluate("control => control.tagName") == "SELECT":
                control.select_option(value)
            else:
                control.fill(value)
        return self

    def sort(self, places):
        for value, place in places.items():
            self.page.get_by_role("radiogroup", name=value, exact=True).get_by_label(place, exact=True).check()
        return self

    def run(self):
        return self.press("Check the account").press("Your report is ready", "Run the audit")

    def download(self, name):
        with self.page.expect_download() as caught:
            self.page.get_by_role("link", name=name).click()
        caught.value.save_as(path := self.folder / caught.value.suggested_filename)
        return path

    def result(self, name="HTML: report"):
        return fairstats.load(self.download(name)).to_dict()

    def checked(self):
        """The report in the frame has its own test."""
        self.page.evaluate(self.axe)
        for viewport in (PHONE, DESK):
            self.page.set_viewport_size(viewport)
            violations = self.page.evaluate("axe.run({iframes: false, resultTypes: ['violations']})")["violations"]
            assert [(each["id"], each["nodes"][0]["html"]) for each in violations] == []
            assert self.page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
        return self


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with running(tmp_path_factory.mktemp("app")) as (_, address):
        yield address


@pytest.fixture
def tab(browser, axe, address, tmp_path):  # noqa: F811
    page = browser.new_page(viewport=DESK)
    page.set_default_timeout(240_000)
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    yield Tab(page, address, axe, tmp_path)
    page.close()
    assert [url for url in requests if not url.startswith((address, "data:"))] == []
    assert complaints == []


@pytest.fixture
def employer(public_data):
    return public_data.parent / "employer"


@pytest.fixture
def command(run):
    return lambda *arguments: json.loads(run(*arguments, "--json").out)


def figures(result):
    return {name: result.get(name) for name in ("rows", "analyses", "conclusions", "amounts", "pay_gap")}


def counts(result, job_group, by, group):
    (analysis,) = (each for each in result["analyses"] if each["by"] == [by] and job_group in each["split"].values())
    return next((each["selected"], each["n"]) for each in analysis["groups"] if each["group"] == group)


def test_hiring_from_the_raw_exports_then_the_next_year_then_verifying(tab, employer, command):
    page, others = tab.page, [employer / "self_id.csv", employer / "job_groups.xlsx"]
    tab.start(employer / "applications_2025.xlsx", *others).checked().ask("Hiring or", "Link the files").checked()
    tab.press("Confirm the columns").enter(eeo1="Race", split=["Job Group"])
    page.reload()
    assert page.input_value("[name=eeo1]") == "Race"
    tab.checked().press("Sort the outcomes").press("Sort the outcomes").checked()
    tab.sort({"Declined by Candidate": "No", "Offer Declined": "Yes"} | dict.fromkeys(LEFT_OUT, "Leave out"))
    tab.press("Details").enter(period="2025").press("Check the account").checked()
    page.go_back()
    assert page.input_value("[name=period]") == "2025"
    earlier = tab.run().checked().download("HTML: report")
    assert counts(fairstats.load(earlier).to_dict(), "Laborers", "Gender", "Female") == (49, 340)

    tab.start(employer / "applications_2026.xlsx", *others, earlier).press("Details").enter(title="Hires").run()
    assert "Operatives" in page.frame_locator("iframe").locator("#summary").inner_text()
    result = fairstats.load(pdf := tab.download("PDF: report")).to_dict()
    expected = command("audit", employer / "hires.toml", "--baseline", earlier)
    assert counts(result, "Operatives", "Race", "Black or African American") == (23, 274)
    assert figures(result) == figures(expected)
    assert result["changes"] == expected["changes"] != []
    assert "word/document.xml" in zipfile.ZipFile(tab.download("Word: report")).namelist()
    assert "xl/workbook.xml" in zipfile.ZipFile(tab.download("Excel")).namelist()
    for file in (employer / "applications_2026.xlsx", *others):
        (tab.folder / file.name).symlink_to(file)
    assert command("audit", tab.download("Settings")) | {"settings": result["settings"]} == result

    page.get_by_role("link", name="Verify", exact=True).click()
    tab.at("Verify a report").checked()
    for name, files in {
        "report": pdf,
        "data": [*others, employer / "applications_2026.xlsx"],
        "baseline": earlier,
    }.items():
        page.set_input_files(f"[name={name}]", files)
    tab.press("Verification", "Verify").checked()
    assert page.locator("main .badge").all_inner_texts() == ["Agrees"] * 3


def test_a_layoff_a_bias_audit_and_a_review_of_both(tab, command):
    tab.start(REPORTS / "layoff" / "employees.csv").ask("A layoff")
    tab.enter(decision="Selected", age_at="2027-02-01", split=["Department"]).press("Sort")
    tab.sort({"Yes": "Yes", "No": "No"}).press("Details").enter(title="Layoff", age_thresholds="40, 50").run()
    layoff = command("audit", REPORTS / "layoff" / "audit.toml", "-o", "a.json", "--per-split", "units",
                     "--per-split-format", "json")  # fmt: skip
    assert figures(tab.result("HTML: full analysis")) == figures(layoff)
    assert "Support Agent" in tab.download("HTML: employer’s copy").read_text("utf-8")

    tab.start(REPORTS / "ll144" / "screening.csv").ask("Local Law 144")
    tab.page.get_by_text("The file holds scores or counts").click()
    tab.enter(decision="Advanced", total="Applicants").press("Details").enter(title="Screener", tool="A screener")
    tab.checked().run().checked()
    flags = "--report ll144 --decision Advanced --total Applicants --by Sex --by Race"
    bias_audit = command("audit", REPORTS / "ll144" / "screening.csv", *flags.split())
    assert figures(tab.result("HTML: full analysis")) == figures(bias_audit)
    assert "A screener" in tab.download("HTML: summary").read_text("utf-8")

    tab.page.get_by_role("link", name="Gather several audits").click()
    for box in tab.at("Gather audits").page.get_by_role("checkbox").all():
        box.set_checked(box.locator("..").inner_text().startswith(("Layoff", "Screener")))
    audits = tab.checked().press("Your review is ready", "Run the review").result()["audits"]
    assert [figures(each) for each in audits.values()] == [figures(layoff), figures(bias_audit)]


def test_pay_with_its_controls_in_order(tab, command):
    tab.start(REPORTS / "pay" / "employees.csv").ask("Pay equity")
    for place, column in enumerate(["Job", "Years of service", "Grade"], 1):
        tab.page.get_by_label(f"Allow for: {place}").select_option(column)
    result = tab.checked().press("Details").run().result()

    assert result["amounts"]
    assert figures(result) == figures(command("audit", REPORTS / "pay" / "audit.toml", "-o", "a.json"))


@pytest.mark.parametrize(
    ("kind", "question", "columns", "details"),
    [
        ("uk-pay-gap", "A British", {}, {"snapshot_date": "2026-04-05", "organisation": "Example employer"}),
        ("eu-pay-gap", "An EU", {"worker_category": "Category"}, {"five_percent_basis": "hourly"}),
    ],
    ids=["uk", "eu"],
)
def test_a_pay_gap_report(tab, command, kind, question, columns, details):
    shutil.copytree(REPORTS / kind, kind, ignore=shutil.ignore_patterns("out"))
    spec = Path(kind, "audit.toml")
    spec.write_text(
        re.sub(r"(?m)^(output|full_analysis|workers_copy|authority_copy) .*", "", spec.read_text("utf-8")), "utf-8"
    )
    tab.start(REPORTS / kind / "payroll.csv").ask(question).enter(**columns).press("Details").enter(**details).run()

    assert tab.result("HTML: full analysis")["pay_gap"] == command("audit", spec, "-o", "own.csv")["pay_gap"]
    assert tab.download("CSV: summary").read_bytes() == Path("own.csv").read_bytes()


def test_the_sample_by_keyboard_alone(tab, command):
    def reach(text, key="Enter"):
        for _ in range(80):
            tab.page.keyboard.press("Tab")
            if text in tab.page.evaluate("(document.activeElement.labels?.[0] ?? document.activeElement).innerText"):
                return tab.page.keyboard.press(key)
        pytest.fail(f"the Tab key does not reach {text}")

    tab.page.goto(tab.address)
    tab.checked()
    for heading, keys in [
        ("Your files", [("made-up applicants",)]),
        ("What do you", [("Continue",)]),
        ("Confirm", [("Hiring or promotion", "Space"), ("Continue",)]),
        ("Sort", [("Continue",)]),
        ("Details", [("No", "Shift"), ("Yes", "Shift"), ("Yes", "ArrowLeft"), ("Continue",)]),
        ("Check", [("Continue",)]),
        ("Your report is ready", [("Run the audit",)]),
    ]:
        for each in keys:
            reach(*each)
        tab.at(heading)

    flags = "--decision Outcome --selected Offer --drop Outcome=Withdrew --by Sex --by Race --id Applicant"
    data = write_demo(tab.folder).with_name("applicants.csv")
    assert figures(tab.result()) == figures(command("audit", data, *flags.split()))


def test_a_question_about_the_data_is_answered_with_a_click(tab):
    two_vacancies().to_csv(data := tab.folder / "offers.csv", index=False)
    tab.start(data).ask("Hiring or promotion").press("Sort").press("Details").press(
        "Questions about the data"
    ).checked()
    tab.page.get_by_role("radio", name="compare within each").check()

    assert tab.run().result()["settings"]["strata"] == ["Vacancy"]


def test_typed_counts_give_their_result_as_they_are_typed(tab, command):
    tab.page.goto(tab.address + "counts")
    for place, row in enumerate([("White", "48", "80"), ("Black", "50", "40")]):
        for name, text in zip(("group", "selected", "total"), row, strict=True):
            tab.page.fill(f"#{name}-{place}", text)
    tab.page.locator("#selected-1[aria-invalid]").wait_for()
    tab.checked().page.fill("#selected-1", "12")
    tab.page.frame_locator("iframe").get_by_text("12 of 40").first.wait_for()
    tab.page.reload()

    assert figures(tab.result()) == figures(command("compare", "White=48/80", "Black=12/40"))


def test_typed_counts_have_their_answer_beside_them_on_a_small_laptop(tab):
    tab.page.set_viewport_size({"width": 1366, "height": 657})
    tab.page.goto(tab.address + "counts?group=White&group=Black&selected=48&selected=12&total=80&total=40")
    form = tab.page.locator("form").bounding_box()
    answer = tab.page.frame_locator("iframe").locator("#summary table").first.bounding_box()

    assert answer["x"] > form["x"] + form["width"]
    assert all(0 < each["y"] < each["y"] + each["height"] < 657 for each in (form, answer))


def test_a_download_outlives_a_failed_request_and_can_be_canceled(browser, address):  # noqa: F811
    with browser.new_context() as context:
        page = context.new_page()
        page.set_default_timeout(240_000)
        page.goto(address + "counts?group=A&group=B&selected=48&selected=13&total=80&total=40")
        # The work is held up here, so that the test does not race it.
        news = {"state": "running", "stage": "Writing each document", "share": 0.25}
        page.route("**/held", lambda route: route.fulfill(json=news))
        page.route("**/stop", lambda route: (news.update(state="cancelled"), route.fulfill()))
        page.route("**/held", lambda route: route.abort(), times=1)
        held = {"progress": address + "held", "cancel": address + "stop"}
        page.route("**/*?prepare", lambda route: route.fulfill(status=202, json=held), times=1)
        page.get_by_role("link", name="Word").click()
        page.locator(".making progress[value='0.25']").wait_for()
        assert "not answering" not in page.inner_text("main")
        page.get_by_role("button", name="Cancel").click()
        page.get_by_text("The download was canceled.").wait_for()

        page.route("**/*?prepare", lambda route: route.abort(), times=1)
        with page.expect_download():
            page.get_by_role("link", name="Word").click()
        assert page.inner_text("#download-notes") == ""


def test_a_200_mb_export_is_audited_while_the_page_answers(tab):
    cells = ["Male,Hired"] * 3 + ["Male,Rejected"] * 3 + ["Female,Hired"] + ["Female,Rejected"] * 3
    tens = 310_000
    with (export := tab.folder / "large.csv").open("w") as file:
        file.write("Applicant,Sex,Outcome,Job,Applied,Source\n")
        file.writelines(f"A{n},{cells[n % 10]},Warehouse Associate,2026-03-31,Online board\n" for n in range(10 * tens))
    assert export.stat().st_size > 200 * 10**6
    news = []
    tab.page.on("requestfinished", lambda request: "/tasks/" in request.url and news.append(request.url))
    tab.start(export).ask("Hiring or").enter(id="").press("Sort").press("Details").run()
    groups = tab.result()["analyses"][0]["groups"]
    export.unlink()

    assert [(each["selected"], each["n"]) for each in groups] == [(tens, 4 * tens), (3 * tens, 6 * tens)]
    assert len(news) > len(set(news)), "the page kept asking how one piece of work was going, and was answered"
