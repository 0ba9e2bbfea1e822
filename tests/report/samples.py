"""Audits that between them reach every part of the standard report, and ways to read a report back."""

import io
from functools import cache
from html.parser import HTMLParser

import numpy as np
import pypdf

import fairstats
from fairstats.report.html import render_html
from fairstats.report.outline import Passage, outline
from fairstats.report.pdf import render_pdf
from tests.audits import audit_counts, audit_people

DATE = "2026-03-31"
HOSTILE = (
    "<script>alert(1)</script>",
    '"><img src=x onerror=alert(1)>',
    "</style></title></svg><!--",
    "[bold red]x[/] [link](page.html) | *a* `b`",
    "{{ 7 * 7 }} &amp; \\",
    "\x1b[31mred\u202e",
    "W" * 120,
)
RACES = (
    "American Indian or Alaska Native",
    "Asian",
    "Black or African American",
    "Hispanic or Latino",
    "Native Hawaiian or Other Pacific Islander",
    "Two or More Races",
    "White",
)
# Bickel, Hammel and O'Connell (1975): admitted and applied, for men and then for women.
_BERKELEY = {
    "A": (512, 825, 89, 108),
    "B": (353, 560, 17, 25),
    "C": (120, 325, 202, 593),
    "D": (138, 417, 131, 375),
    "E": (53, 191, 94, 393),
    "F": (22, 373, 24, 341),
}
_QUICK = {"date": DATE, "resamples": 200}


def compared(counts=None, **settings):
    return fairstats.compare(counts or {"White": (48, 80), "Black": (12, 40)}, **_QUICK | settings)._results


def counted(rows, columns=("group",), **settings):
    return audit_counts(rows, columns, **_QUICK | settings)._results


def _berkeley():
    rows = [row for dept, (a, n, b, m) in _BERKELEY.items() for row in (("Male", dept, a, n), ("Female", dept, b, m))]
    return counted(rows, ("sex", "department"), strata="department", domain="admissions")


def _teal():
    """Connecticut v. Teal: 26 of 48 and 206 of 259 passed the exam; 11 and 35 were promoted."""
    rows = [("Black", 1, 1, 11), ("Black", 1, 0, 15), ("Black", 0, 0, 22)]
    rows += [("White", 1, 1, 35), ("White", 1, 0, 171), ("White", 0, 0, 53)]
    settings = {"by": "race", "stage": ["exam", "promotion"], "reference": "White"}
    return audit_people(rows, ("race", "exam", "promotion"), **settings, **_QUICK)._results


def _scores():
    rows = [("A", score, 4) for score in range(55, 95)] + [("B", score, 2) for score in range(45, 85)]
    return audit_people(rows, ("team", "score"), by="team", score="score", cutoff=70, **_QUICK)._results


def _fourteen_groups():
    pairs = [(sex, race) for sex in ("Female", "Male") for race in RACES]
    rows = [(sex, race, 12 + 3 * index, 100) for index, (sex, race) in enumerate(pairs)]
    rows.append(("Male", "Prefer not to say", 90, 300))
    document = {"organisation": "Example Company", "period": "2025", "legend": "Confidential", "signature": True}
    return counted(rows, ("sex", "race"), by=["sex", "race"], intersect=True, notes=["A note."], **document)


def _splits():
    """Forty even jobs, but for one."""
    rows = [("Male", f"Job {job}", 30, 100) for job in range(40)]
    rows += [("Female", f"Job {job}", 5 if job == 33 else 28, 100) for job in range(40)]
    return counted(rows, ("sex", "job"), split="job")


def _hostile():
    counts = {label: (10 + 4 * index, 50) for index, label in enumerate(HOSTILE)}
    return compared(counts, title=HOSTILE[2], legend=HOSTILE[1], preparer=HOSTILE[0], notes=HOSTILE[3:5])


SAMPLES = {
    "two_groups": compared,
    "adverse": lambda: compared({"White": (10, 1000), "Black": (24, 500)}, adverse=True, domain="lending"),
    "nobody": lambda: compared({"A": (0, 5), "B": (0, 8)}),
    "availability": lambda: fairstats.availability({"Black": (15, 405)}, benchmark=0.154, date=DATE)._results,
    "berkeley": _berkeley,
    "teal": _teal,
    "scores": _scores,
    "fourteen_groups": _fourteen_groups,
    "splits": _splits,
    "hostile": _hostile,
}


@cache
def sample(name):
    return SAMPLES[name]()


def with_settings(results, **settings):
    return results.model_copy(update={"settings": results.settings.model_copy(update=settings)})


def awkward_audit(seed):
    """Tiny and empty groups, zero margins and unknowns, under a random mix of settings."""
    random = np.random.default_rng(seed)
    groups = ["A", "B", "C", "Declined"][: random.integers(1, 5)]
    size, rates = random.choice([6, 30, 400]), random.choice([0, 0.1, 0.5, 0.9, 1], 4)
    which = random.integers(len(groups), size=size)
    first = random.random(size) < 0.8
    table = {
        "group": np.array(groups)[which],
        "unit": random.choice(["x", "y", "z"], size),
        "site": random.choice(["north", "south"], size),
        "first": first,
        "last": first & (random.random(size) < rates[which]),
        "score": random.integers(5, size=size) + which,
    }
    decisions = [
        {"decision": "last"},
        {"stage": ["first", "last"]},
        {"score": "score"},
        {"score": "score", "cutoff": 3},
    ]
    options = [{"adverse": True}, {"strata": "unit"}, {"split": "site"}, {"adjust": True}, {"threshold": 0.9}]
    options += [{"reference": groups[which[0] % 3]}, {"benchmark": {groups[0]: 0.4}}, {"bootstrap": "bca"}]
    settings = {"by": "group", **_QUICK, **decisions[seed % 4]}
    for option in options:
        settings |= option if random.random() < 0.3 else {}
    return fairstats.audit(table, **settings)._results


def text_of(html):
    """The visible words of a page, a line for each paragraph or row."""
    lines = []
    for block in outline(html):
        rows = [[block.runs]] if isinstance(block, Passage) else block.rows
        lines += [" | ".join("".join(text for text, _ in cell) for cell in row) for row in rows]
    return "\n".join(lines)


def report_text(results):
    return text_of(render_html(results))


def full_text(results):
    return report_text(with_settings(results, detail="full"))


def first_page(results):
    return text_of(render_html(results).partition("</section>")[0])


def pages_of(pdf):
    return [" ".join(page.extract_text().split()) for page in pypdf.PdfReader(io.BytesIO(pdf)).pages]


def elements_of(html):
    """Every start tag, as (name, attributes)."""
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


def findings(results):
    """The rows of the table on page one, each as its cells."""
    return [line.split(" | ") for line in first_page(results).splitlines() if " | " in line][1:]


def fits_on_page_one(results):
    return "These results are statistical indicators" in pages_of(render_pdf(results))[0]
