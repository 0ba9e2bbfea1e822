"""What docs/templates.md has promised in any release. Overrides rely on it, however the built-in files change."""

import html
import re
from pathlib import Path

import pytest

import fairstats
from fairstats.cli import app as command_line

EXAMPLES = Path(__file__).parents[2] / "reports"
MARK = "Zebra crossing"

# Each site's women and men, as (screened and hired, screened only, neither). The worst gap is at the second site.
SITES = {"East": ((30, 30, 40), (50, 30, 20)), "West": ((10, 30, 60), (50, 30, 20))}
DOCUMENT_OF = {
    "base.html": "standard",
    "standard.html": "standard",
    "ll144.html": "ll144",
    "layoff.html": "layoff",
    "listing.html": "listing",
    "index.html": "index",
    "review.html": "review",
    "pay_gap/uk.html": "uk-pay-gap",
    "pay_gap/eu.html": "eu-pay-gap",
    "pay_gap/analysis.html": "pay analysis",
}
STANDARD = "summary contents overview changes notes analysis availability data methods basis appendix record"
PAY_GAP = "measures statement declaration notes basis record"
BLOCKS = {
    "base.html": "title style masthead byline signature",
    "standard.html": STANDARD,
    "ll144.html": "name draft statements tables notes basis record",
    "layoff.html": "ages " + STANDARD,
    "listing.html": "name draft cover unit record",
    "index.html": "summary reports data record",
    "review.html": STANDARD.replace("analysis availability", "audit"),
    "pay_gap/uk.html": PAY_GAP,
    "pay_gap/eu.html": PAY_GAP,
    "pay_gap/analysis.html": "measures summary data methods basis record",
}


@pytest.fixture
def house(tmp_path):
    return House(tmp_path)


class House:
    """A user's folder of templates, and the documents made with it."""

    def __init__(self, root):
        self.root, self.folder = root, root / "house"
        self.folder.mkdir()

    def write(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def copy_out(self):
        command_line.app(["templates", str(self.folder)], standalone_mode=False)

    def override(self, name, block, body):
        self.write(name, f'{{% extends "builtin/{name}" %}}{{% block {block} %}}{body}{{% endblock %}}')

    def audit(self, kind="standard", **settings):
        settings["templates"] = self.folder
        if kind == "ll144":
            return fairstats.audit(EXAMPLES / "ll144/audit.toml", **settings)
        if kind in ("layoff", "listing"):
            return fairstats.audit(EXAMPLES / "layoff/audit.toml", **settings)
        if "pay" in kind:
            staff = {"Sex": ["Female", "Male"] * 20, "Pay": [20 + at % 7 for at in range(40)], "Job": ["Clerk"] * 40}
            own = {"report": kind, "worker_category": "Job"} if kind == "eu-pay-gap" else {"report": "uk-pay-gap"}
            return fairstats.audit(staff, amount="Pay", by="Sex", **own, **settings)
        rows = [
            f"{site},{sex},{answers},{count}\n"
            for site, sexes in SITES.items()
            for sex, counts in zip(("Female", "Male"), sexes, strict=True)
            for answers, count in zip(("yes,yes", "yes,no", "no,no"), counts, strict=True)
        ]
        data = self.root / "hires.csv"
        data.write_text("Site,Sex,Screened,Hired,People\n" + "".join(rows), encoding="utf-8")
        if kind == "review":
            audits = {"Screens": {"decision": "Screened"}, "Hires": {"decision": "Hired", "yes_label": "taken on"}}
            return fairstats.review({"data": data, "by": "Sex", "count": "People", "audits": audits}, **settings)
        defaults = {} if "stage" in settings else {"decision": "Hired"}
        defaults |= {"split": ["Site"]} if kind == "index" else {}
        return fairstats.audit(data, by=["Sex"], count="People", date="2026-03-31", **defaults | settings)

    def page(self, kind="standard", extension=".html", **settings):
        result = self.audit(kind, **settings)
        if kind == "index":
            path = result.save_splits(self.root / "splits", formats=["md"])[-1]
        else:
            document = {"listing": {"document": "listing"}, "pay analysis": {"document": "analysis"}}.get(kind, {})
            path = result.save(self.root / f"out{extension}", **document)
        return path.read_text(encoding="utf-8")

    def value(self, source, kind="standard", **settings):
        """The text that a piece of template gives."""
        self.override("base.html", "byline", f"[[[{source}]]]")
        page = self.page(kind, **settings)
        return html.unescape(re.sub(r"<[^>]*>", "", page.split("[[[")[1].split("]]]")[0]))


# One listing of two units is written with a warning, and so is a pay-gap report with no signatory.
pytestmark = pytest.mark.filterwarnings("ignore:.*decisional units", "ignore:.*marked DRAFT")


@pytest.mark.parametrize("name", DOCUMENT_OF)
def test_a_page_can_be_replaced(house, name):
    house.write(name, f"<p>{MARK}</p>")

    assert MARK in house.page(DOCUMENT_OF[name])


@pytest.mark.parametrize(("name", "block"), [(name, block) for name in BLOCKS for block in BLOCKS[name].split()])
def test_a_block_can_be_added_to(house, name, block):
    house.override(name, block, f"{MARK} {{{{ super() }}}}")

    assert MARK in house.page(DOCUMENT_OF[name])


def test_a_page_of_ones_own_fills_the_frame(house):
    house.write("standard.html", '{% extends "base.html" %}{% block content %}' + MARK + "{{ super() }}{% endblock %}")

    page = house.page(title="Our title")

    assert MARK in page
    assert "Our title" in page


@pytest.mark.parametrize(
    ("name", "block", "source", "expected"),
    [
        ("standard.html", "analysis", "section.analysis.by|first", ["Sex"]),
        ("ll144.html", "tables", "group is defined", ["True"]),
        ("listing.html", "unit", "unit in filing.units", ["True", "True"]),
    ],
)
def test_a_repeated_block_sees_its_item(house, name, block, source, expected):
    house.override(name, block, f"<p>[[{{{{ {source} }}}}]]</p>{{{{ super() }}}}")

    assert re.findall(r"<p>\[\[(\w+)\]\]", house.page(DOCUMENT_OF[name])) == expected


def test_the_analysis_block_of_a_layoff_sees_its_section(house):
    house.override("layoff.html", "analysis", "<p>[[{{ section in digest.sections }}]]</p>")

    assert set(re.findall(r"<p>\[\[(\w+)\]\]", house.page("layoff"))) == {"True"}


def test_an_override_reaches_markdown(house):
    house.override("standard.html", "notes", "<h2>Scope</h2><p>We examined {{ results.account.people|counted }}.</p>")

    assert "## Scope\n\nWe examined 400 people." in house.page(extension=".md")


def test_the_short_views_can_be_replaced(house):
    house.write("brief.html", f'<p>{MARK} {{{{ medium }}}}</p>{{% include "builtin/brief.html" %}}')
    assert f"{MARK} terminal" in house.audit().summary()
    assert f"{MARK} notebook" in house.audit()._repr_html_()

    house.write("notebook.html", "<p>Only this</p>")
    assert house.audit()._repr_html_() == "<p>Only this</p>"


@pytest.mark.parametrize("name", ["style.css", "screen.css", "custom.css"])
def test_a_style_sheet_can_be_replaced(house, name):
    house.write(name, ".zebra { color: red }")

    assert ".zebra { color: red }" in house.page()


def test_custom_rules_come_last(house):
    house.write("custom.css", ".zebra { color: red }")

    assert re.search(r"\.zebra \{ color: red \}\s*</style>", house.page())


def test_the_pdf_has_a_style_sheet_of_its_own(house):
    pypdf = pytest.importorskip("pypdf")
    house.write("pdf.css", f'h1::after {{ content: " {MARK} {{{{ medium }}}}" }}')
    house.write("standard.html", '{% extends "base.html" %}')

    path = house.audit().save(house.root / "out.pdf")

    assert f"{MARK} pdf" in " ".join(pypdf.PdfReader(path).pages[0].extract_text().split())
    assert MARK not in house.page()


def test_the_parts_can_be_edited(house):
    house.copy_out()
    for path in (house.folder / "parts").glob("*.html"):
        house.write(f"parts/{path.name}", house.read(f"parts/{path.name}") + f"<p>{MARK}</p>")

    assert MARK in house.page()


@pytest.mark.parametrize(
    ("files", "macros"),
    [("ui.html", "ui"), ("charts.html", "charts"), ("wording/legal.html", "legal"), ("wording/*", "terms say")],
)
def test_a_file_of_macros_can_be_edited(house, files, macros):
    house.copy_out()
    for path in house.folder.glob(files):
        name = path.relative_to(house.folder).as_posix()
        house.write(name, house.read(name) + f"\n{{% macro zebra() %}}{MARK}{{% endmacro %}}")

    shown = house.value("|".join(f"{{{{ {name}.zebra() }}}}" for name in macros.split()))

    assert shown.split("|") == [MARK] * len(macros.split())


@pytest.mark.parametrize("kind", ["standard", "ll144", "layoff"])
def test_the_date_of_the_legal_wording_is_printed(house, kind):
    house.copy_out()
    edited, changes = re.subn(r"set as_of = .*? %}", 'set as_of = "Michaelmas" %}', house.read("wording/legal.html"))
    house.write("wording/legal.html", edited)

    assert changes == 1
    assert "Michaelmas" in house.page(kind)


def test_the_table_macros(house):
    house.override(
        "standard.html",
        "analysis",
        """{% call ui.table("Rates", ["Group", "Rate"]) %}
        {% for group in section.analysis.groups %}{{ ui.row(group.group, [group.rate|percent]) }}{% endfor %}
        {% endcall %}""",
    )

    page = re.sub(r" +", " ", house.page(extension=".md"))

    for expected in ("Rates", "| Group | Rate |", "| Female | 20.0% |", "| Male | 50.0% |"):
        assert expected in page


def test_the_context_reaches_imported_macros(house):
    names = "results settings medium document filing logo digest entries ALARMS FLAGGED words var legal_view"
    tests = "".join(f"{{{{ {name} is defined }}}} " for name in names.split())
    house.write("mine.html", f"{{% macro all() %}}{tests}{{% endmacro %}}")

    assert house.value('{% import "mine.html" as mine %}{{ mine.all() }}').split() == ["True"] * 13


def each(items, source):
    return f"{{% for each in {items} %}}{{{{ {source} }}}} {{% endfor %}}"


SPLIT = {"split": ["Site"]}
CONTEXT = [
    ("{{ results.account.people }} {{ results.analyses|length }} {{ results.rows.read }}", {}, "400 1 12"),
    ("{{ settings.threshold }} {{ settings.decision }} {{ settings == results.settings }}", {}, "0.8 Hired True"),
    ("{{ medium }} {{ document }} {{ filing }} {{ logo }}", {}, "html analysis None None"),
    (each("digest.sections", "each.analysis.split.Site"), SPLIT, "East West"),
    (each("digest.ranked", "each.analysis.split.Site"), SPLIT, "West East"),
    (each("digest.sections", "each.number"), SPLIT, "1 2"),
    ("{{ digest.sections|map(attribute='anchor')|select('string')|unique|list|length }}", SPLIT, "2"),
    (each("digest.sections[0].comparisons", "each.group.group"), {}, "Female"),
    (each("digest.comparisons", "each.group.impact_ratio|ratio"), SPLIT, "0.20 0.60"),
    (each("digest.flagged", "each.group.group ~ each.section.analysis.split.Site"), SPLIT, "FemaleWest FemaleEast"),
    ("{{ digest.sections[0].pooled }}", {}, "None"),
    ("{{ digest.sections[0].pooled.groups|sum('n') }}", {"strata": ["Site"]}, "400"),
    ("{{ digest.sections|map(attribute='stages')|map('length')|max }}", {"stage": ["Screened", "Hired"]}, "2"),
    (each("digest.availability[:1]", "each.group ~ each.members"), {"benchmark": {"Sex": {"Female": 0.5}}}, "Female40"),
    ("{{ 'indicated' in ALARMS }} {{ 'ratio_only' in ALARMS }}", {}, "True False"),
    ("{{ FLAGGED|reject('in', ALARMS)|join }} {{ ALARMS|reject('in', FLAGGED)|join }}", {}, "ratio_only"),
    ("{{ words.yes }}, {{ words.unit }}", {"yes_label": "taken on", "unit": "form"}, "taken on, form"),
    ("{{ words.column('Sex') }}", {"label": {"Sex": "Gender"}}, "Gender"),
    ("{{ 'female' in words.members('Female', ['Sex'])|lower }}", {}, "True"),
    ("{{ var.matter }}", {"var": {"matter": "24-117"}}, "24-117"),
    ("{{ legal_view.statutes|join }} {{ legal_view.cites_title_vii }}", {"domain": "employment"}, "title_vii True"),
    ("{{ 'guidelines' in legal_view.changes }}", {"domain": "employment"}, "True"),
    (each("[ui, charts, terms, say, legal]", "each is defined"), {}, "True True True True True"),
]


@pytest.mark.parametrize(("source", "settings", "expected"), CONTEXT, ids=[case[0][:60] for case in CONTEXT])
def test_the_context(house, source, settings, expected):
    assert house.value(source, **settings).strip() == expected


def test_warnings_in_the_context(house):
    source = each("digest.warnings", "[each.caveat.level, each.section is defined, each.others >= 0]|join('-')")

    assert set(house.value(source, "layoff").split()) == {"warning-True-True"}


def test_the_logo_is_a_data_address(house):
    logo = house.root / "logo.svg"
    logo.write_text('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>', encoding="utf-8")

    assert house.value("{{ logo }}", logo=logo).startswith("data:image/svg+xml")


@pytest.mark.parametrize(
    ("kind", "source", "expected"),
    [
        ("ll144", "{{ document }} {{ filing.sets|length }} {{ filing.missing|length }}", "summary 1 0"),
        ("listing", "{{ document }} {{ filing.units|length }} {{ filing.missing|length }}", "listing 2 0"),
        ("index", "{{ document }}", "index"),
        ("index", each("entries", "each.name ~ ' ' ~ each.href"), "west.md west.md east.md east.md"),
        ("index", each("entries", "each.results.only_split.Site"), "West East"),
        ("index", each("entries", "each.digest.comparisons[0].group.impact_ratio|ratio"), "0.20 0.60"),
    ],
)
def test_the_context_of_other_documents(house, kind, source, expected):
    assert house.value(source, kind).strip() == expected


def test_a_review_gives_a_file_in_the_context_of_any_of_its_audits(house):
    house.write("mine.html", "{{ settings.decision }}, {{ words.yes }}")

    shown = house.value('{{ results.settings.decision }}; {{ within("Hires", "mine.html") }}', "review")

    assert shown == "Screened; Hired, taken on"


def test_the_medium_of_markdown(house):
    house.override("standard.html", "notes", "<p>Made as {{ medium }}</p>")

    assert "Made as markdown" in house.page(extension=".md")


def test_the_filters(house):
    documented = {
        "1234.6|number": "1,235",
        "1234.5|number(1)": "1,234.5",
        "72.25|plain": "72.25",
        "0.3|percent": "30.0%",
        "0.3|points": "30.0",
        "0.7996|ratio": "0.7996",
        "(0.29, 0.79)|ratio_interval": "0.29 to 0.79",
        "0.0034|p_value": "0.0034",
        "0.00001|p_equals": "p < 0.0001",
        "0.005|p_equals(true)": "p ≤ 0.0050",
        "1200|counted": "1,200 people",
        '1|counted("row")': "1 row",
        '"Asian"|named': "“Asian”",
        '["A", "B", "C"]|names': "“A”, “B” and “C”",
    }
    figures = ("number", "plain", "percent", "points", "ratio", "ratio_interval", "p_value", "p_equals")
    documented |= {f"none|{name}": "—" for name in figures}

    shown = house.value("¦".join(f"{{{{ {source} }}}}" for source in documented))

    assert dict(zip(documented, shown.replace("\xa0", " ").split("¦"), strict=True)) == documented


def test_a_day_is_written_in_words(house):
    # The order follows the report's spelling.
    assert house.value("{{ settings.date|day }}") in ("31 March 2026", "March 31, 2026")


@pytest.mark.parametrize(("settings", "field"), [({}, "p_exact"), ({"adjust": True}, "p_adjusted")])
def test_the_deciding_p(house, settings, field):
    source = each("digest.comparisons", f"each.group|deciding_p == each.group.{field} > 0")

    assert house.value(source, **SPLIT, **settings).split() == ["True", "True"]
