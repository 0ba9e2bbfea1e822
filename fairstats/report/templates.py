"""What the templates are given to make a document."""

from collections import Counter
from typing import Any, Literal

from jinja2.environment import TemplateModule

from fairstats.kinds.registry import kind_of
from fairstats.kinds.standard import Kind
from fairstats.report.audience import for_operator, for_reader
from fairstats.report.column_widths import column_widths
from fairstats.report.digest import reasons
from fairstats.report.environment import fill, make_environment, user_folder
from fairstats.report.public import render_public
from fairstats.report.views.audit import AuditView
from fairstats.report.views.law import LegalView
from fairstats.report.views.pay_gap import PayGapView
from fairstats.report.views.registry import views_of
from fairstats.report.views.report import ReportView
from fairstats.results.audit import Results
from fairstats.results.findings import ALARMS, FLAGGED
from fairstats.results.public import Public
from fairstats.results.review import Report, named_audits

Medium = Literal["html", "pdf", "markdown", "terminal", "notebook"]
Subject = Report | Public
"""What one document is made from: the whole result for an analysis, and its own record for any other."""


def render(subject: Subject, *, medium: Medium, template: str = "", **extra: Any) -> str:
    """Fill the document's template. Every medium is made from HTML, so that each sentence and table is written once."""
    numbered: Counter[str] = Counter()

    def next_number(series: str) -> int:
        numbered[series] += 1
        return numbered[series]

    # As globals, these reach imported macros too.
    shared = {
        "medium": medium,
        "overlays_labels": medium == "pdf",
        "logo": None,
        "embedded_results": None,
        "is_for_counsel": False,
        "next_number": next_number,
        "column_widths": column_widths,
        **extra,
    }
    return render_public(subject, shared) if isinstance(subject, Public) else _analysis(subject, template, shared)


def _analysis(results: Report, template: str, shared: dict[str, Any]) -> str:
    medium, document = shared["medium"], shared.get("document", "analysis")
    audits = named_audits(results)
    legal_view = LegalView.of(*audits.values())
    results = (for_operator if medium in ("terminal", "notebook") else for_reader)(results)
    kind = kind_of(results.settings)
    report = ReportView(results, medium)
    folder = user_folder(results.settings.templates)

    def within(audit: str | None, name: str) -> TemplateModule:
        """A template's text and macros, with the named audit's results, settings and words."""
        return environments[audit].get_template(name).module

    short_view = Kind.short_view if report.is_review else kind.short_view
    shared = {"entries": ()} | shared
    shared |= {
        "report": report,
        "within": within,
        "legal_view": legal_view,
        "short_view": short_view,
        "document": document,
        "has_sections": document == "analysis" and medium not in ("terminal", "notebook"),
        "is_for_counsel": kind.is_for_counsel,
        "ALARMS": ALARMS,
        "FLAGGED": FLAGGED,
        "reasons": reasons,
    }
    contexts = {audit.name: _context_of(audit, audits[audit.name]) for audit in report.audits}
    # The frame of a review has the review's own settings.
    contexts.setdefault(None, contexts[report.audits[0].name] | {"settings": results.settings})
    environments = {name: make_environment(folder, results.settings.spelling) for name in contexts}
    for name, environment in environments.items():
        environment.globals |= contexts[name] | shared
    template = short_view if medium == "terminal" else template
    main = template or ("review.html" if report.is_review else kind.template)
    return fill(environments[None], main, folder)


def _context_of(audit: AuditView, whole: Results) -> dict[str, Any]:
    """`whole` still has what no template is given, from which a filing is made."""
    results = audit.results
    filing = next(reversed(kind_of(audit.settings).filings), None)
    return {
        "audit": audit,
        "results": results,
        "settings": audit.settings,
        "version": results.versions["fairstats"],
        "split_name": audit.words.split(results.only_split or {}),
        "words": audit.words,
        "var": audit.settings.var,
        "digest": audit.digest,
        "views": views_of(audit),
        "filing": filing and filing.record(whole),
        "lacks": list(filing.all_lacks(whole)) if filing else [],
        "pay_gap_view": results.pay_gap and PayGapView(results.pay_gap, audit.settings),
    }
