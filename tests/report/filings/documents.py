"""Made-up audits of both kinds, and ways to read their documents back."""

import io
import json
import re

import pypdf

from fairstats.report.formats import subject_of
from fairstats.report.html import render_html
from fairstats.report.outline import PlainTable, outline
from tests.audits import audit_counts, audit_people
from tests.report.samples import DATE, HOSTILE

STATEMENTS = {
    "tool": "A screener",
    "auditor": "An audit firm",
    "distribution_date": "2025-03-03",
    "data_source": "The tracking system",
    "data_explanation": "Every application",
}
TERMS = {"decisional_unit": "Everyone at the depot", "eligibility": "Skills and need", "time_limits": "45 days"}
APPLICANTS = [
    ("Male", "White", 60, 100),
    ("Female", "White", 45, 100),
    ("Male", "Black", 20, 80),
    ("Female", "Hispanic", 30, 60),
    ("Female", "Asian", 3, 3),
    ("Declined", "White", 4, 10),
    ("Male", "Declined", 2, 7),
]
STAFF_COLUMNS = ("unit", "title", "age", "sex", "race", "out")
STAFF = [
    ("Depot", "Driver", 39, "Female", "White", "no", 9),
    ("Depot", "Driver", 40, "Male", "Asian", "yes", 2),
    ("Depot", "Driver", 40, "Female", "White", "yes", 1),
    ("Depot", "Driver", 40, "Male", "White", "no", 4),
    ("Depot", "Clerk", 61, "Male", "Asian", "yes", 5),
    ("Office", "Actuary", 28, "Female", "Asian", "no", 3),
    ("Office", "Actuary", 55, "Male", "White", "yes", 1),
]
_QUICK = {"date": DATE, "resamples": 0}


def bias_audit(rows=APPLICANTS, columns=("sex", "race"), **settings):
    return audit_counts(rows, columns, **{"report": "ll144", "by": ["sex", "race"], **_QUICK, **STATEMENTS} | settings)


def layoff(rows=STAFF, **settings):
    usual = {
        "report": "layoff",
        "decision": "out",
        "by": ["sex", "race"],
        "job_title": "title",
        "confirm": ["title", "out"],
    }
    return audit_people(rows, STAFF_COLUMNS, **usual | _QUICK | TERMS | settings)


FILINGS = {
    "summary": lambda: (bias_audit(exclude_small=True, exclusion_reason="Too few", signature=True), "summary"),
    "draft_summary": lambda: (bias_audit(tool=None, auditor=HOSTILE[0], data_source=HOSTILE[-1]), "summary"),
    "bias_audit_analysis": lambda: (bias_audit(), "analysis"),
    "listing": lambda: (layoff(), "listing"),
    "draft_listing": lambda: (
        layoff([(label, label, None, "Male", "White", "no", 1) for label in HOSTILE] + STAFF, split="unit"),
        "listing",
    ),
    "layoff_analysis": lambda: (layoff(split="unit"), "analysis"),
}


def page(result, document):
    return render_html(subject_of(result._results, document))


def filing_page(name):
    return page(*FILINGS[name]())


def tables_in(html):
    """Each table as rows of text, without its heading."""
    tables = (block for block in outline(html) if isinstance(block, PlainTable))
    return [[["".join(text for text, _ in cell) for cell in row] for row in table.rows[1:]] for table in tables]


def carried_by(html):
    return json.loads(re.search(r'id="fairstats-results">(.*?)</script>', html, re.DOTALL)[1])


def everything_in(pdf):
    """The text, the attachments, the metadata and the bookmarks."""
    reader = pypdf.PdfReader(io.BytesIO(pdf))
    parts = [sheet.extract_text() for sheet in reader.pages]
    parts += [content.decode() for versions in reader.attachments.values() for content in versions]
    parts += [*map(str, reader.metadata.values()), reader.root_object["/Metadata"].get_data().decode()]
    return "\n".join([*parts, *re.findall(r"'/Title': '(.*?)'", str(reader.outline))])
