import html
import re
import zipfile

import pypdf
import pytest

import fairstats
from fairstats.analysis.overview import parts_by_split
from fairstats.report.formats import subject_of
from fairstats.report.html import render_html
from tests.audits import audit_counts, audit_people
from tests.publishing.attacker import random_people, run

# The only disparity is against S, whose size appears nowhere else by chance.
_ROWS = [("P", 2000, 4000), ("Q", 1990, 4000), ("S", 3, 61379), ("T", 300, 600)]
_APPLICANTS = [
    (sex, race, selected + more, n + more)
    for sex, more in (("Female", 0), ("Male", 1))
    for race, selected, n in (("White", 90, 200), ("Black", 40, 110), ("Asian", 12, 40), ("Pacific Islander", 1, 3))
]


def _visible(page):
    body = re.sub(r"<(style|script).*?</\1>", "", page, flags=re.DOTALL)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", body)).split())


def _text(result, document="analysis"):
    return _visible(render_html(subject_of(result._results, document)))


def _contents(path):
    if path.suffix == ".pdf":
        reader = pypdf.PdfReader(path)
        attached = [content.decode() for each in reader.attachments.values() for content in each]
        return " ".join([*attached, *(page.extract_text() for page in reader.pages)])
    if path.suffix == ".xlsx":
        with zipfile.ZipFile(path) as book:
            return " ".join(book.read(name).decode() for name in book.namelist())
    return path.read_text(encoding="utf-8")


def _ll144(rows):
    return audit_counts(rows, ("sex", "race"), eeo1="race", report="ll144", hide_under=5)


@pytest.mark.parametrize(
    "extension", ["json", "csv", "xlsx", "md", "html", pytest.param("pdf", marks=pytest.mark.slow)]
)
def test_no_output_holds_a_hidden_count(extension, tmp_path):
    contents = _contents(audit_counts(_ROWS, hide_under=5).save(tmp_path / f"report.{extension}"))

    assert re.search(r"\b4,?000\b", contents)
    assert "hidden" in contents
    assert not re.search(r"\b61,?37[69]\b", contents)


def test_the_headline_allows_for_a_hidden_disparity():
    result = audit_counts(_ROWS, hide_under=5)

    for text in (_text(result), " ".join(result.summary().split())):
        assert "comparisons shown" in text
        assert "some comparisons are hidden. They may include a disparity." in text


def test_a_table_that_is_wholly_hidden_is_not_said_to_show_nothing():
    text = _text(fairstats.compare({"P": (40, 80), "Q": (2, 60)}, hide_under=5))

    assert "No comparison can be shown without giving away small counts" in text
    assert "could be made" not in text
    assert "nothing either way" not in text


def test_one_splits_report_warns_of_its_hidden_findings_without_giving_them():
    rows = [(name, site, selected, n) for name, selected, n in _ROWS for site in ("North", "South")]
    part = next(parts_by_split(audit_counts(rows, ("group", "site"), split="site", hide_under=5)._results))

    assert "some comparisons are hidden. They may include a disparity." in _visible(render_html(part))
    assert "indicated" not in part.overview.findings


def test_a_hidden_stage_is_not_called_clean_or_drawn_as_zero():
    rows = [("P", 1, 1, 50), ("P", 1, 0, 30), ("P", 0, 0, 20), ("Q", 1, 1, 2), ("Q", 1, 0, 78), ("Q", 0, 0, 20)]
    text = _text(audit_people(rows, ("group", "test", "offer"), by="group", stage=["test", "offer"], hide_under=5))

    assert "No comparison shown for a stage is flagged. Hidden comparisons are not counted here" in text
    assert "Widths are shares" not in text


@pytest.mark.parametrize("design", ["ages", "strata", "classes", "benchmark"])
def test_each_kind_of_audit_explains_the_rule(design):
    assert "Counts from 1 to 9 are hidden" in _text(run(random_people(1), design, hide_under=10))


def test_the_local_law_144_summary_admits_that_it_falls_short_and_gives_no_finding():
    text = _text(_ll144(_APPLICANTS), "summary")

    assert "a summary that hides some does not give all that they ask for" in text
    assert "left out of this table: “Native Hawaiian or Other Pacific Islander” and “Asian”." in text
    assert not re.search("disparity|flagged|significant", text)


def test_a_summary_may_lose_its_unknowns_and_a_sex():
    text = _text(_ll144([*_APPLICANTS, ("", "White", 1, 3)]), "summary")

    assert "Unknown category: hidden." in text
    assert "left out of this table: “Female”." in text
    assert "The figures by sex" not in text


def test_a_summary_says_why_its_ratios_are_hidden():
    text = _text(_ll144([*_APPLICANTS, ("Female", "American Indian", 2, 2)]), "summary")

    assert "The impact ratios are hidden" in text
    assert "reference" not in text
