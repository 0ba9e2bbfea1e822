"""One changed cell, one edited result and one edited visible figure each give exit status 1."""

import json

import pytest

from tests.variants import slow_except
from tests.verification.reports import spec_for, with_results, with_visible_figure_changed

TYPED = ("compare", "availability")
KINDS = ("standard", "hidden", "split", "summary", "layoff", "listing", *TYPED)
PAGES = [(kind, extension) for kind in KINDS for extension in (".html", ".pdf")]
REPORTS = PAGES + [(kind, ".json") for kind in KINDS if kind not in ("summary", "listing")]
QUICK = [("compare", ".pdf"), ("standard", ".html"), ("summary", ".html")]


def data_check(kind, status):
    """A report that hides counts has no fingerprint, so its data are judged by its figures, which here differ."""
    return "unchecked" if kind == "hidden" else status


@pytest.fixture
def verify(run, data):
    def verify(report, kind, given):
        finished = run("verify", report, *([] if kind in TYPED else [given]), *spec_for(kind, data), "--json")
        outcome = json.loads(finished.out)
        return finished.status, *(outcome[name] and outcome[name]["status"] for name in ("data", "figures", "text"))

    return verify


@pytest.mark.parametrize(("kind", "extension"), slow_except(REPORTS, *QUICK, *((kind, ".html") for kind in KINDS)))
def test_an_untouched_report_agrees(verify, report, data, kind, extension):
    text = None if extension == ".json" else "agrees"

    assert verify(report(kind, extension), kind, data) == (0, "agrees", "agrees", text)


@pytest.mark.parametrize(
    ("kind", "extension"),
    slow_except((each for each in REPORTS if each[0] not in (*TYPED, "hidden")), ("standard", ".html")),
)
def test_a_changed_cell_in_an_unused_column_differs(verify, report, data, tmp_path, kind, extension):
    changed = tmp_path / data.name
    changed.write_text(data.read_text().replace("none", "late", 1))

    assert verify(report(kind, extension), kind, changed)[:3] == (1, "differs", "agrees")


@pytest.mark.parametrize("kind", slow_except((kind for kind in KINDS if kind not in TYPED), "standard", "summary"))
def test_a_changed_decision_differs_in_the_figures_too(verify, report, data, tmp_path, kind):
    changed = tmp_path / data.name
    changed.write_text(data.read_text().replace("White,West,Clerk,45,yes", "White,West,Clerk,45,no", 1))

    assert verify(report(kind, ".html"), kind, changed)[:3] == (1, data_check(kind, "differs"), "differs")


def add_one_to_a_figure(node):
    """To the last rate or ratio, or in a listing to the last count."""
    children = list(node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ())
    for key, value in reversed(children):
        if key in ("impact_ratio", "ratio", "not_selected") and value is not None:
            node[key] += 1
            return True
        if key != "settings" and add_one_to_a_figure(value):
            return True
    return False


@pytest.mark.parametrize(("kind", "extension"), slow_except(REPORTS, *QUICK))
def test_an_edited_result_differs(verify, report, data, tmp_path, kind, extension):
    edited = with_results(report(kind, extension), tmp_path, add_one_to_a_figure)

    assert verify(edited, kind, data)[:3] == (1, data_check(kind, "agrees"), "differs")


@pytest.mark.parametrize(("kind", "extension"), slow_except(PAGES, *QUICK))
def test_an_edited_visible_figure_differs(verify, report, data, tmp_path, kind, extension):
    edited = with_visible_figure_changed(report(kind, extension), tmp_path)

    assert verify(edited, kind, data) == (1, "agrees", "agrees", "differs")
