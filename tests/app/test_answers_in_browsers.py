"""No answer is lost or changed by going back, by a second tab, or by a change of files."""

import random
import re
from pathlib import Path

import pytest

import fairstats
from fairstats.app.answers import name_for
from tests.app.running import running
from tests.app.test_guided_path import APPLICANTS, CELLS, PROMOTED, REPORTS, ROSTER, applicants, counts
from tests.app.windows import Chromium, Firefox, firefox_driver
from tests.report.test_browser import DESK, browser  # noqa: F401

pytestmark = pytest.mark.browser

# Every value of each column holds the same mix of the others, so that the data raise no question.
HIRING = "Sex,Requisition,Job Group,Outcome,Screen\n" + "".join(
    f"{sex},{requisition},{group},{outcome},{screen}\n" * rows
    for sex in ("Female", "Male")
    for requisition in ("R1", "R2")
    for group in ("Clerks", "Drivers")
    for outcome, rows in (("Hired", 3), ("Rejected", 6), ("Bench", 1), ("Zeta", 1))
    for screen in ("Alpha", "Beta")
)
SORTED = {"Hired": "yes", "Rejected": "no", "Bench": "out", "Zeta": "no"}
SITES = "Requisition,Colour\nR1,Red\nR2,Blue\n"


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with running(tmp_path_factory.mktemp("app")) as (_, address):
        yield address


@pytest.fixture(scope="module")
def driver():
    with firefox_driver() as driver:
        yield driver


@pytest.fixture
def chromium(browser, address, tmp_path):  # noqa: F811
    faults = []
    with browser.new_context(viewport=DESK) as context:
        context.on("weberror", faults.append)
        yield Chromium(context.new_page(), address, tmp_path)
    assert faults == []


@pytest.fixture
def firefox(driver, address, tmp_path):
    return Firefox(driver, address, tmp_path)


@pytest.fixture(params=["chromium", "firefox"])
def either(request):
    return request.getfixturevalue(request.param)


def sort(window, places=SORTED):
    for value, place in places.items():
        window.sort(value, place)
    return window


def test_a_ticked_column_is_still_ticked_after_the_browsers_back(either):
    either.start({"a.csv": HIRING}).tick("split", "Job Group").press()

    assert either.back().entries("split") == ["Job Group"]
    assert either.reload().entries("split") == ["Job Group"]
    assert sort(either.press()).finish().settings["split"] == ["Job Group"]


@pytest.mark.parametrize("button", ["the app's", "the browser's"])
def test_what_was_not_yet_continued_from_outlasts_going_back_and_another_column(either, button):
    back = either.back if button == "the browser's" else lambda: either.press("Back")
    places = SORTED | {"Rejected": "out"}
    sort(either.start({"a.csv": HIRING}).press(), places)
    assert back().tick("split", "Job Group").press().places == places

    either.press().type("title", "Spring hires")
    back()
    back().tick("split", "Requisition").go_on(2)
    assert either.entries("title") == ["Spring hires"]
    settings = either.finish().settings
    assert (settings["title"], sorted(settings["drop"]["Outcome"])) == ("Spring hires", ["Bench", "Rejected"])


def test_the_sorting_returns_with_its_column(either):
    sort(either.start({"a.csv": HIRING}).press()).press().press("Columns").select("decision", "Screen").press()
    assert either.sort("Alpha", "out").places == {"Alpha": "out", "Beta": None}

    assert either.back().select("decision", "Outcome").press().places == SORTED
    assert either.finish().settings["drop"] == {"Outcome": ["Bench"]}


def test_a_second_tab_saves_only_its_own_changes(chromium):
    second = sort(chromium.start({"a.csv": HIRING}).press()).press().another_tab()
    chromium.type("period", "Spring").press("Outcomes").sort("Zeta", "out").press()
    settings = second.type("title", "Hires").finish().settings

    assert (settings["title"], settings["period"]) == ("Hires", "Spring")
    assert sorted(settings["drop"]["Outcome"]) == ["Bench", "Zeta"]


def test_the_links_stay_when_a_file_is_added(chromium):
    found = name_for("found", "promotions.csv")
    chromium.start({"roster.csv": ROSTER, "promotions.csv": PROMOTED}).type(found, "Raised").press().press("Files")
    chromium.drop({"desks.csv": "Employee ID,Desk\n" + "".join(f"E{n},D{n % 2}\n" for n in range(60))}).go_on(2)

    assert chromium.entries(found) == ["Raised"]
    assert counts(chromium.finish().result) == {"Female": (3, 30), "Male": (12, 30)}
    assert chromium.settings["decision"] == "Raised"


@pytest.mark.parametrize(
    ("choice", "rows"), [("Replace it", [40]), ("Keep both", [63, 40]), ("Keep the earlier one", [63])]
)
def test_a_second_file_of_the_same_name_is_a_choice(chromium, choice, rows):
    chromium.visit(chromium.address).drop({"a.csv": APPLICANTS}).drop({"a.csv": applicants(*CELLS[:2])})
    assert "Say which a.csv to keep" in chromium.press().text

    assert list(map(int, re.findall(r"(\d+) rows", chromium.press(choice).text))) == rows


def test_a_review_has_one_roster_and_lists_an_audit_that_is_not_ready(chromium):
    review = 'data = "roster.csv"\nby = "Sex"\ndecision = "Outcome"\n[audits.A]\n[audits.B]\n'
    plain = [(sex, "Yes" if outcome == "Hired" else "No", rows) for sex, outcome, rows in CELLS]
    page = chromium.start({"roster.csv": applicants(*plain), "review.toml": review}, None).url
    own = ".gathered li:has(:checked)"

    def open_audit(place):
        return chromium.visit(page).visit(chromium.run(f"document.querySelectorAll('{own} a')[{place}].href"))

    open_audit(0).press("Files").drop({"roster.csv": applicants(*plain, ("Female", "No", 5))})
    chromium.press("Replace it").press()
    assert ["Not ready" in each for each in chromium.visit(page).texts(own)] == [False, True]
    open_audit(1).press().press("Go on to the review").press("Run the review")
    assert [each["rows"]["read"] for each in chromium.result["audits"].values()] == [65, 65]

    open_audit(0).press("Columns").select("decision", "Applicant").saved()
    assert ["Not ready" in each for each in chromium.visit(page).texts(own)] == [True, False]
    assert "A has questions still to answer" in chromium.press("Run the review").text


def test_the_samples_settings_go_with_it_and_so_do_an_earlier_reports(chromium):
    chromium.visit(chromium.address).press("Try it with made-up applicants").press().tick("report", "selection").go_on(
        2
    )
    earlier = chromium.sort("Withdrew", "out").press().type("title", "A trial").finish().download("analysis.html")
    assert "made-up data" in chromium.settings["organisation"]
    chromium.press("Files").press("Remove applicants.csv").drop({"a.csv": APPLICANTS})
    assert "organisation" not in chromium.finish().settings

    chromium.start({"a.csv": APPLICANTS, "last.html": earlier}, None).press("Files").press("Remove last.html").press()
    chromium.tick("report", "selection").go_on(2).sort("Withdrew", "out")
    assert chromium.finish().settings.keys() & {"organisation", "title", "baseline"} == set()


def test_passing_through_the_outcomes_next_quarter_changes_no_setting(chromium):
    earlier = sort(chromium.start({"a.csv": HIRING}).press()).finish().download("analysis.json")
    later = HIRING.replace("Zeta", "Was").replace("Rejected", "Zeta").replace("Was", "Rejected")
    chromium.start({"b.csv": later, "last.json": earlier}, None).press("Outcomes").finish()

    assert chromium.result["baseline"]["differing_settings"] == []


def test_a_reason_marked_yes_counts_though_its_decision_is_left_out(chromium):
    kinds = [
        ("Hired", "", 10),
        ("Rejected", "Not qualified", 20),
        ("Withdrew", "Offer declined", 4),
        ("Withdrew", "Moved", 3),
    ]
    data = "Sex,Status,Reason\n" + "".join(
        f"{sex},{a},{b}\n" * rows for sex in ("Female", "Male") for a, b, rows in kinds
    )
    chromium.start({"a.csv": data}).select("reasons", "Reason").press()
    sort(chromium, {"Withdrew": "out", "Offer declined": "yes", "Moved": "stays"})

    assert counts(chromium.finish().result) == {"Female": (14, 34), "Male": (14, 34)}


@pytest.mark.filterwarnings("ignore:The listing holds all")
def test_last_times_listing_never_stands_for_its_audit(chromium, tmp_path):
    """It is handed to employees, so it does not say that sex and race were compared."""
    earlier = fairstats.audit(REPORTS / "layoff" / "audit.toml")
    listing, analysis = (earlier.save(tmp_path / f"{each}.html", document=each) for each in ("listing", "analysis"))
    chromium.start({each.name: each.read_bytes() for each in (REPORTS / "layoff" / "employees.csv", listing)}, None)
    assert chromium.step == "files"
    assert "give the full analysis or the saved settings" in chromium.text

    chromium.press("Remove listing.html").drop({analysis.name: analysis.read_bytes()}).finish()
    assert [each["by"] for each in chromium.result["analyses"]] == [
        each["by"] for each in earlier.to_dict()["analyses"]
    ]


def test_verify_agrees_given_a_file_that_the_audit_did_not_use(chromium):
    files = {"a.csv": HIRING, "sites.csv": SITES}
    chromium.start(files).tick(name_for("role", "sites.csv"), "unused").go_on(2)
    report = sort(chromium).finish().download("analysis.html")
    chromium.visit(f"{chromium.address}verify/").drop({"report.html": report}, "report")
    chromium.drop(files, "data")
    chromium.press("Verify")

    assert chromium.texts("main .badge") == ["Agrees"] * 3


def test_a_download_has_the_counts_as_last_typed_and_no_row_is_dropped(chromium):
    page = chromium.visit(f"{chromium.address}counts?group=A&selected=48&total=80&group=B&selected=12&total=40").page
    with page.expect_download() as caught:
        page.fill("#selected-1", "20")
        page.get_by_role("link", name="HTML: report").dispatch_event("click")
    assert counts(fairstats.load(Path(caught.value.path())).to_dict())["B"] == (20, 40)

    for name, text in {"group": "All", "selected": "68", "total": "120"}.items():
        page.fill(f"#{name}-2", text)
    page.locator("#errors-2").get_by_text("reads as the total").wait_for()
    assert page.locator("iframe").count() == 0


class Wanderer:
    """Makes random moves in one audit, and notes each answer as it is given."""

    def __init__(self, window, seed):
        self.random, self.has_sites = random.Random(seed), False
        self.places, self.split, self.texts, self.decision = dict(SORTED), set(), {}, "Outcome"
        self.places |= {"Alpha": "yes", "Beta": "no"}
        window.start({"a.csv": HIRING}).select("decision", "Screen").press().sort("Alpha", "yes").sort("Beta", "no")
        sort(window.press("Back").select("decision", "Outcome").press()).press()
        self.tabs, self.root = [window], window.url.removesuffix("details")

    def move(self):
        tab = self.random.choice(self.tabs)
        moves = [self.answer, self.open, self.go_on, self.back, type(tab).reload, self.another_tab, self.change_files]
        self.random.choices(moves, [9, 4, 3, 2, 1, 1, 1])[0](tab)

    def answer(self, tab):
        """On the page as it stands, however old that is."""
        choose = self.random.choice
        if tab.step == "columns" and choose([True, False]):
            tab.tick("split", choose(["Job Group", "Requisition"]))
            self.split = set(tab.entries("split"))
        elif tab.step == "columns":
            self.decision = "Screen" if tab.entries("decision") == ["Outcome"] else "Outcome"
            tab.select("decision", self.decision)
        elif tab.step == "outcomes" and "Zeta" in tab.places:
            value = choose(["Bench", "Zeta"])
            self.places[value] = choose([each for each in ("yes", "no", "out") if each != tab.places[value]])
            tab.sort(value, self.places[value])
        elif tab.step == "details":
            name = choose(["title", "period", "preparer"])
            self.texts[name] = f"Text {self.random.randrange(10**6)}"
            tab.type(name, self.texts[name])
        else:
            return self.open(tab)
        return tab.saved()

    def open(self, tab):
        tab.visit(self.root + self.random.choice(["columns", "outcomes", "outcomes", "details"]))

    def go_on(self, tab):
        if "Continue" in tab.texts("button"):
            tab.press()

    def back(self, tab):
        if tab.run(
            "navigation.canGoBack && navigation.entries()[navigation.currentEntry.index - 1].url.includes('audits')"
        ):
            tab.back()

    def another_tab(self, tab):
        self.tabs = [tab, tab.another_tab()]

    def change_files(self, tab):
        tab.visit(self.root + "files")
        if self.has_sites:
            tab.press("Remove sites.csv").press()
        else:
            tab.drop({"sites.csv": SITES}).go_on(2).tick(name_for("role", "sites.csv"), "unused").press()
        self.has_sites = not self.has_sites


@pytest.mark.parametrize("seed", [1, 2])
def test_after_random_moves_the_settings_are_the_last_answers_given(chromium, seed):
    user = Wanderer(chromium, seed)
    for _ in range(60):
        user.move()
    settings = user.tabs[0].visit(user.root + "columns").finish().settings
    values = SORTED if user.decision == "Outcome" else ("Alpha", "Beta")
    lists = {
        "yes": settings["selected"],
        "no": settings["rejected"],
        "out": settings.get("drop", {}).get(user.decision, ()),
    }

    assert settings["decision"] == user.decision
    assert settings.get("drop", {}).keys() <= {user.decision}
    assert {value: place for place, own in lists.items() for value in own} == {
        each: user.places[each] for each in values
    }
    assert set(settings.get("split", ())) == user.split
    assert {name: settings[name] for name in ("title", "period", "preparer") if name in settings} == user.texts
