"""The analysis of a reduction in force, and the OWBPA listing."""

import json
import re
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import fairstats
from fairstats.analysis.overview import parts_by_split
from fairstats.errors import InputError, ReportWarning
from fairstats.report.formats import subject_of
from fairstats.report.html import render_html
from fairstats.report.json_text import json_schema
from fairstats.report.pdf import render_pdf
from tests.report.filings.documents import (
    STAFF,
    STAFF_COLUMNS,
    TERMS,
    carried_by,
    everything_in,
    filing_page,
    layoff,
    page,
    tables_in,
)
from tests.report.samples import HOSTILE, elements_of, first_page, pages_of, text_of

OF_THE_ANALYSIS = re.compile(
    r"\bsex\b|\brace\b|female|asian|finding|indicated|\bratio\b|impact|threshold|signific|privileged|analys[ie]s|adverse",
    re.IGNORECASE,
)


def test_the_listing_counts_each_title_and_single_year_of_age():
    html = page(layoff(STAFF[:5]), "listing")

    assert tables_in(html) == [
        [["Clerk", "61", "5", "0"], ["Driver", "39", "0", "9"], ["Driver", "40", "3", "4"], ["Total", "", "8", "13"]]
    ]
    assert all(statement in text_of(html) for statement in TERMS.values())
    assert "draft" not in text_of(html).lower()


def test_the_listing_agrees_with_a_count_of_the_rows():
    random = np.random.default_rng(0)
    columns = (["x", "y"], ["A", "B", "C"], range(20, 70), ["Male", "Female", ""], ["White"], ["yes", "no"])
    rows = list(zip(*(random.choice(values, 400).tolist() for values in columns), [1] * 400, strict=True))
    listed = Counter()
    for unit, table in zip("xy", tables_in(page(layoff(rows, split="unit"), "listing")), strict=True):
        for title, age, yes, no in table[:-1]:
            listed += {(unit, title, int(age), "yes"): int(yes), (unit, title, int(age), "no"): int(no)}

    assert listed == Counter((unit, title, age, out) for unit, title, age, _, _, out, _ in rows)


def test_ages_from_birth_dates_are_those_on_the_day_given():
    data = {"born": ["1986-03-31", "1986-04-01"], "out": ["yes", "no"], "title": ["Clerk"] * 2}
    settings = {"birth_date": "born", "age_at": "2026-03-31", "job_title": "title"}
    html = page(fairstats.audit(data, report="layoff", decision="out", **settings), "listing")

    assert tables_in(html)[0][:2] == [["Clerk", "39", "0", "1"], ["Clerk", "40", "1", "0"]]
    assert "Ages are in whole years on March 31, 2026" in text_of(html)
    assert "1986" not in html


@pytest.mark.parametrize("name", [*TERMS, "job_title"])
def test_a_missing_statement_makes_a_draft(tmp_path, name):
    cure = "--" + name.replace("_", "-")
    with pytest.warns(ReportWarning, match=f"listing is marked DRAFT.*{name}="):
        text = layoff(**{name: None}).save(tmp_path / "listing.md", document="listing").read_text("utf-8")

    assert text.startswith("# DRAFT: ")
    assert cure not in text


@pytest.mark.parametrize(
    ("extra", "told", "row"),
    [
        (
            ("Depot", "Clerk", None, "Male", "White", "yes", 2),
            "The age of some people",
            ["Clerk", "Not known", "2", "0"],
        ),
        (("Depot", "", 30, "Male", "White", "no", 2), "The job title of some people", ["(blank)", "30", "0", "2"]),
        (("", "Cook", 30, "Male", "White", "no", 2), "The decisional unit of", ["Cook", "30", "0", "2"]),
        (("Depot", "Cook", 30, "Male", "White", "", 2), "The people with no decision in the data", None),
    ],
)
def test_nobody_is_left_off_in_silence(extra, told, row):
    result = layoff([*STAFF, extra], split="unit")
    html = page(result, "listing")
    depot = next(parts_by_split(result._results))

    assert row is None or any(row in table for table in tables_in(html))
    for text in (text_of(html), text_of(render_html(subject_of(depot, "listing"))), result.summary(width=200)):
        assert "DRAFT" in text
        assert told in text
    assert re.search(r"\((2 people, blank under .+|1 row): complete the data", result.summary(width=200))


def test_people_still_undecided_at_a_stage_have_their_own_column():
    data = {"age": [30, 30, 30], "named": ["yes", "yes", "no"], "out": ["yes", "", "no"], "title": ["Clerk"] * 3}
    result = fairstats.audit(data, report="layoff", stage=["named", "out"], blank="skip", job_title="title", **TERMS)
    html = page(result, "listing")

    assert tables_in(html)[0][0] == ["Clerk", "30", "1", "1", "1"]
    assert "The decision of some people" in text_of(html)


def test_a_person_listed_twice_makes_a_draft():
    data = {"id": [1, 1, 2], "age": [30, 30, 50], "out": ["no", "no", "yes"], "title": ["Clerk"] * 3}
    settings = {"report": "layoff", "decision": "out", "id": "id", "job_title": "title", **TERMS}

    assert "Which record to count" in text_of(page(fairstats.audit(data, **settings), "listing"))
    assert "DRAFT" not in page(fairstats.audit(data, **settings, repeats="once"), "listing")


def test_the_listing_carries_nothing_of_the_analysis():
    own = {"title": "Privileged review", "legend": "Privileged", "notes": ["Privileged"], "preparer": "Privileged"}
    result = layoff(**own, reference={"race": "Asian"}, map={"sex": {"Female": "Women"}}, unknown=["Asian Indian"])
    pdf = everything_in(render_pdf(subject_of(result._results, "listing")))

    assert '"not_selected"' in pdf
    assert OF_THE_ANALYSIS.findall(pdf) == []
    assert OF_THE_ANALYSIS.findall(page(result, "listing").split("</style>")[-1]) == []


@pytest.mark.slow
def test_the_analysis_carries_nothing_of_the_listing(tmp_path):
    result = layoff()
    written = [result.save(tmp_path / f"a.{extension}") for extension in ("html", "md", "json", "csv")]
    contents = [path.read_text("utf-8") for path in written]

    for content in (*contents, everything_in(render_pdf(result._results)), json.dumps(result.to_dict())):
        assert not re.search("Actuary|Driver|Clerk", content)
    assert "listing" not in json_schema()["properties"]
    assert carried_by(contents[0]) == result.to_dict()


def test_each_unit_starts_a_page_that_stands_alone(tmp_path):
    with pytest.warns(ReportWarning, match="all 2 decisional units"):
        pages = pages_of(layoff(split="unit").save(tmp_path / "all.pdf", document="listing").read_bytes())

    assert [("Driver" in sheet, "Actuary" in sheet, "45 days" in sheet) for sheet in pages] == [
        (False, False, False),
        (True, False, True),
        (False, True, True),
    ]


def files_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.*"))


def test_each_unit_gets_a_listing_of_its_own_people(tmp_path):
    layoff(split="unit").save_splits(tmp_path, formats=["html", "csv"])
    office = (tmp_path / "listings" / "office-employee-listing.html").read_text("utf-8")

    assert files_in(tmp_path) == [
        *("confidential/depot-confidential-analysis.csv", "confidential/depot-confidential-analysis.html"),
        "confidential/index.html",
        *("confidential/office-confidential-analysis.csv", "confidential/office-confidential-analysis.html"),
        *("listings/depot-employee-listing.html", "listings/index.html", "listings/office-employee-listing.html"),
    ]
    assert tables_in(office) == [[["Actuary", "28", "0", "3"], ["Actuary", "55", "1", "0"], ["Total", "", "1", "3"]]]
    assert not re.search("Depot|Driver|Clerk", office)
    assert carried_by(office)["split"] == ["Office"]
    for path in tmp_path.rglob("*.html"):
        assert ("For counsel: not for employees" in path.read_text("utf-8")) == (path.parent.name == "confidential")


@pytest.mark.slow
def test_every_page_of_the_analysis_says_that_it_is_not_for_employees():
    pages = pages_of(render_pdf(layoff(legend="Privileged")._results))

    assert len(pages) > 1
    assert all("Privileged · For counsel: not for employees" in sheet for sheet in pages)


@pytest.fixture
def each_unit(run):
    Path("d.csv").write_text("\n".join(",".join(map(str, row)) for row in [(*STAFF_COLUMNS, "n"), *STAFF]))
    flags = "--report layoff --decision out --count n --job-title title --split unit --resamples 0"
    return partial(run, "audit", "d.csv", *flags.split(), "--per-split", "out", "--per-split-format", "md")


def test_the_listings_can_be_written_alone(each_unit):
    assert [each_unit("--per-split-document", "listing").status for _ in range(2)] == [0, 0]
    assert files_in(Path("out")) == ["depot-employee-listing.md", "index.html", "office-employee-listing.md"]


@pytest.mark.parametrize(
    "earlier", [(), ("--per-split-document", "analysis"), ("-o", "out/notes.md", "--keep", "age=28")]
)
def test_listings_are_not_written_alone_among_other_documents(each_unit, earlier):
    each_unit(*earlier)
    finished = each_unit("--per-split-document", "listing")

    assert (finished.status, "which this run would not replace" in finished.err) == (2, True)


def test_an_edited_listing_is_not_replaced(each_unit):
    assert [each_unit().status for _ in range(2)] == [0, 0]
    Path("out/listings/depot-employee-listing.md").write_text("Amended by counsel")

    assert "cannot tell to be its own and unedited" in each_unit().err


def test_a_unit_s_earlier_listing_does_not_stay_among_the_new(each_unit):
    each_unit()

    assert "office-employee-listing.md" in each_unit("--keep", "unit=Depot").err


@pytest.mark.parametrize(
    ("more", "words"),
    [
        (("listing", "--per-split-format", "xlsx"), ".docx"),
        (("summary",), "--report ll144"),
        (("handout",), "no document named 'handout'"),
    ],
)
def test_a_document_that_cannot_be_written_for_each_unit_is_refused(each_unit, more, words):
    finished = each_unit("--per-split-document", *more)

    assert (finished.status, words in finished.err, Path("out").exists()) == (2, True, False)


def test_a_listing_says_that_it_has_a_scope_but_not_what_it_is():
    assert "set a scope" in text_of(page(layoff(drop={"title": ["Actuary"]}), "listing"))
    assert "Actuary" not in page(layoff(drop={"title": ["Actuary"]}), "listing")
    assert "left out" not in text_of(page(layoff(), "listing"))


def test_titles_and_units_stay_text_and_whole():
    html = filing_page("draft_listing")
    titles = {row[0] for table in tables_in(html) for row in table}

    assert [tag for tag, _ in elements_of(html) if tag in ("script", "img")] == ["script"]
    assert {HOSTILE[0], HOSTILE[1], HOSTILE[-1]} <= titles


def test_the_analysis_sets_out_each_units_ages_and_the_law_on_them():
    result = layoff(split="unit", age_thresholds=[40, 50])
    text = text_of(page(result, "analysis"))

    assert "40 and over (Unit: Depot) | 8 of 12 (66.7%) | 0 of 9 (0.0%) | 0.00 |" in text
    assert "50 and over (Unit: Depot) | 5 of 5 (100.0%) | 3 of 16 (18.8%) | 0.19 |" in text
    assert "people aged 50 and over are also examined. Courts differ" in text
    assert "used for age only by analogy" in first_page(result._results)
    assert all(f"{unit}: {name}" in text for name in ("sex", "race") for unit in ("Depot", "Office"))


def test_the_analysis_says_what_it_leaves_out():
    rows = [*STAFF, ("Depot", "Clerk", None, "Male", "White", "yes", 2)]
    text = text_of(page(layoff(rows, by=[], age_thresholds=[55, 70]), "analysis"))

    assert "Only age is examined, and not sex or race." in text
    assert "does not compare people aged 40 and over" in text
    assert "leaves out 2 people whose age is not known" in text
    assert "70 and over | 0 of 0 | 9 of 25 (36.0%) | — | — | Not assessable" in text


def test_classes_are_refused():
    with pytest.raises(InputError, match="classes=True cannot be used"):
        layoff(classes=True)


def test_a_listing_is_refused_where_counts_are_hidden(tmp_path):
    result = layoff(STAFF, job_title=None, hide_under=2)

    with pytest.raises(InputError, match=r'hide_under= cannot be used with save\(document="listing"\)'):
        result.save(tmp_path / "listing.md", document="listing")


def test_a_loaded_layoff_writes_its_analyses_but_no_listing(tmp_path):
    loaded = fairstats.load(layoff(STAFF, split="unit").save(tmp_path / "analysis.json"))

    with pytest.raises(InputError, match="Run the audit again"):
        loaded.save(tmp_path / "listing.md", document="listing")
    assert {path.parent.name for path in loaded.save_splits(tmp_path / "units", formats="md")} == {"confidential"}
