"""Reports as HTML: one file that holds everything, runs nothing and fetches nothing."""

from collections.abc import Sequence
from urllib.parse import quote

from markupsafe import Markup

from fairstats.report.audience import for_reader
from fairstats.report.digest import Digest
from fairstats.report.json_text import json_text
from fairstats.report.logo import logo_address
from fairstats.report.templates import Subject, render
from fairstats.results.audit import Results
from fairstats.results.public import Public
from fairstats.results.review import Report, audits_in


def render_html(subject: Subject) -> str:
    """A whole page."""
    return render(
        subject,
        medium="html",
        logo=logo_address(subject.settings.logo),
        # In JSON a "<" can only be inside a string, where its escape means the same and cannot end the element.
        embedded_results=Markup(json_text(subject).replace("<", "\\u003c")),
    )


def render_notebook(results: Report) -> str:
    """The short view, as a fragment whose styles apply only to itself."""
    return render(results, medium="notebook", template="notebook.html")


def render_public_index(index: Public) -> str:
    return render(index, medium="html", logo=logo_address(index.settings.logo))


def render_index(entries: Sequence[tuple[str, Results]], whole: Results) -> str:
    """The page that links to one report for each split, worst first. An entry is a relative file name and results."""
    ranks = {tuple(each.split.items()): rank for rank, each in reversed(list(enumerate(whole.conclusions)))}
    parts = ((name, audits_in(for_reader(part))[0]) for name, part in entries)
    listed = sorted(
        ((name, part, Digest(part)) for name, part in parts),
        key=lambda entry: (
            ranks.get(tuple((entry[1].only_split or {}).items()), len(whole.conclusions)),
            entry[2].concern,
        ),
    )
    return render(
        whole,
        medium="html",
        template="index.html",
        document="index",
        logo=logo_address(whole.settings.logo),
        entries=[{"name": name, "href": quote(name), "results": part, "digest": view} for name, part, view in listed],
    )
