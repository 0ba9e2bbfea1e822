"""A view's table, chart and phrases come out as it described them, in every format."""

import ast
import re
from importlib import resources
from pathlib import Path
from xml.etree import ElementTree

import pytest

import fairstats
from fairstats.report import tree, views
from fairstats.report.chart_model import Axis, Bar, Category, Chart, Guide, Panel, Point
from fairstats.report.parser import parse
from fairstats.report.phrases import Wording
from fairstats.report.table_model import Cell, Column, Row, Table
from fairstats.report.templates import render
from tests.report.samples import HOSTILE, sample, text_of, with_settings

WORDING = Path(str(resources.files("fairstats.templates"))) / "wording"
say = Wording("mine")


@pytest.fixture
def shown(tmp_path):
    (tmp_path / "wording").mkdir()
    (tmp_path / "wording" / "mine.html").write_text(
        '{% set caption = "Favourable" %}{% macro about(who) %}\n<b>About</b> {{ who }}.\n{% endmacro %}', "utf-8"
    )

    def shown(source, model, medium="html"):
        (tmp_path / "page.html").write_text('{% extends "base.html" %}{% block content %}' + source + "{% endblock %}")
        results = with_settings(sample("two_groups"), templates=str(tmp_path))
        return render(results, medium=medium, template="page.html", model=model).partition("<main>")[2]

    return shown


def drawing(page):
    return ElementTree.fromstring(re.search(r"<svg .*?</svg>", page, re.DOTALL)[0])


def texts(chart, coordinate):
    return {text.text: float(text.get(coordinate)) for text in chart.iterfind("{*}text")}


def test_a_table_has_its_columns_cells_and_notes(shown):
    rows = [
        Row("North", kind="band"),
        Row("A", {"rate": "30%", "own": Cell("x", note="y", is_bold=True, mark="*"), "cost": "9"}, note="small"),
        Row("All", {"own": [say("about", "B"), None, "Yes."]}, kind="total"),
    ]
    table = Table(say("caption"), ["group", "rate", False, Column("own", "Own")], rows, [None, say("about", "C")])

    assert text_of(shown("{{ ui.show(model) }}", table)).splitlines() == [
        "Table 1. Favourable",
        "Group | Rate | Own",
        "North |  | ",
        "A (small) | 30% | x* (y)",
        "All |  | About B. Yes.",
        "About C.",
    ]


def test_a_table_without_rows_takes_no_number_and_no_notes(shown):
    assert not text_of(shown("{{ ui.show(model) }}", Table("Empty", ["group"], [], ["A note."])))


@pytest.mark.parametrize("label", HOSTILE[:5])
def test_a_users_text_stays_text(shown, label):
    chart = Chart(caption=label, title=say("about", label), x=Axis(0, 1), y=[Category(label)], panels=[Panel([])])
    table = Table(label, [Column("a", label), "rate"], [Row(say("about", label), {"rate": Cell(label)})], [label])
    page = shown("{{ ui.show(model[0]) }}{{ charts.show(model[1]) }}", (table, chart))

    assert text_of(page).count(label) == 5
    assert label in "".join(drawing(page).find("{*}title").itertext())
    assert not re.search("<script|<img|<!--", page)


def test_ranked_bars_are_as_long_as_their_values(shown):
    bars = [Bar(0, size, y) for y, size in enumerate((20, 10, -5))]
    rows = [Category(name, str(bar.end)) for name, bar in zip("ABC", bars, strict=True)]
    model = Chart(caption="Parts", title="Parts", x=Axis(-10, 20), y=rows, panels=[Panel(bars)])
    chart = drawing(shown("{{ charts.show(model) }}", model))
    zero, unit = texts(chart, "x")["0"], (texts(chart, "x")["5"] - texts(chart, "x")["0"]) / 5
    spans = [(float(each.get("x")) - zero, float(each.get("width"))) for each in chart.iterfind("{*}rect")]

    assert [end / unit for span in spans for end in span] == pytest.approx([0, 20, 0, 10, -5, 5], abs=0.02)


def test_a_scatter_puts_each_point_where_both_axes_say(shown):
    marks = [Guide("y", 0.8, "benchmark"), Point(70, 0.6, label="Present"), Point(80, 1.0, "open", label="Model B")]
    model = Chart(caption="Both", title="Both", x=Axis(60, 80), y=Axis(0, 1.2), panels=[Panel(marks)])
    chart = drawing(shown("{{ charts.show(model) }}", model))
    across, up = texts(chart, "x"), texts(chart, "y")

    # A label's baseline is 4 units under its middle.
    assert [(float(each.get("cx")), float(each.get("cy")) + 4) for each in chart.iterfind("{*}circle")] == [
        (across["70"], up["0.6"]),
        (across["80"], up["1.0"]),
    ]
    assert across["Model B"] < across["80"]


def test_a_cell_may_hold_a_picture_that_other_formats_read(shown):
    strip = Chart(title="0.3 to 0.7", x=Axis(0, 1), y=None, panels=[Panel([Point(0.5, x_interval=(0.3, 0.7))])])
    model = Table("Findings", ["group", "interval"], [Row("A", {"interval": Cell("0.50", chart=strip)})])
    page = shown("{{ ui.show(model) }}", model, "pdf")
    (table,) = (block for block in tree.walk(parse(page).blocks) if isinstance(block, tree.TableBlock))

    assert float(drawing(page).find("{*}circle").get("cx")) == float(drawing(page).get("width")) / 2
    assert [run.picture.alt for run in table.rows[1][1].runs if run.picture] == ["0.3 to 0.7"]


@pytest.mark.parametrize(
    ("source", "message"),
    [("{{ model|worded }}", "wording/mine.html has nothing named 'gone'"), ("{{ model }}", "through the filter")],
)
def test_a_phrase_that_cannot_be_worded_stops_the_run(shown, source, message):
    with pytest.raises(fairstats.InputError, match=message):
        shown(source, say("gone"))


def named_phrases(path):
    """The file and the name of each phrase that a module names in full."""
    nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
    own = {node.args[0].value for node in nodes if isinstance(node, ast.Call) and ast.unparse(node.func) == "Wording"}
    for node in nodes:
        if isinstance(node, ast.Call) and re.search(
            r"(say|further|terms|heading|^Wording\(.*)$", ast.unparse(node.func)
        ):
            first = node.args[0]
            for each in (first.body, first.orelse) if isinstance(first, ast.IfExp) else [first]:
                if isinstance(each, ast.Constant):
                    yield own | {"headings", "conclusions"}, each.value.split(".")[0]


def test_every_phrase_that_a_view_names_is_worded():
    defined = {
        path.stem: set(
            re.findall(r"\w+", " ".join(re.findall(r"(?m)^{% (?:macro|set) ([\w, ]+)", path.read_text("utf-8"))))
        )
        for path in WORDING.glob("*.html")
    }
    named = [(path.name, *each) for path in Path(views.__file__).parent.glob("*.py") for each in named_phrases(path)]

    assert len(named) > 300
    assert [(module, name) for module, files, name in named if not any(name in defined[each] for each in files)] == []
