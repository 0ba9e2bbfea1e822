"""What the templates are given to make a document."""

from collections import Counter
from typing import Any, Literal

from jinja2.environment import TemplateModule

from fairstats.kinds.ll144.summary import Summary
from fairstats.kinds.registry import kind_of
from fairstats.kinds.standard import Kind, Page
from fairstats.report.audience import for_operator, for_reader
from fairstats.report.charts import LAYOUTS
from fairstats.report.column_widths import column_widths
from fairstats.report.digest import reasons
from fairstats.report.environment import fill, make_environment, user_folder
from fairstats.report.views.audit import AuditView
from fairstats.report.views.bias_audit import SummaryView
from fairstats.report.views.law import LegalView
from fairstats.report.views.pay_gap import PayGapView
from fairstats.report.views.registry import views_of
from fairstats.report.views.report import ReportView
from fairstats.results.findings import ALARMS, FLAGGED
from fairstats.results.review import Report, Review, audits_in

Medium = Literal["html", "pdf", "markdown", "terminal", "notebook"]


def render(results: Report, *, medium: Medium, document: Page = "analysis", template: str = "", **extra: Any) -> str:
    """Fill the document's template. Every medium is made from HTML, so that each sentence and table is written once."""
    legal_view = LegalView.of(*audits_in(results))
    results = (for_operator if medium in ("terminal", "notebook") else for_reader)(results)
    kind = kind_of(results.settings)
    if not isinstance(results, Review) and (own := kind.filing_in(document)):
        results = own.disclosed(results)
    report = ReportView(results, medium)
    folder = user_folder(results.settings.templates)
    numbered: Counter[str] = Counter()

    def next_number(series: str) -> int:
        numbered[series] += 1
        return numbered[series]

    def within(audit: str | None, name: str) -> TemplateModule:
        """A template's text and macros, with the named audit's results, settings and words."""
        return environments[audit].get_template(name).module

    short_view = Kind.short_view if report.is_review else kind.short_view
    # As globals, these reach imported macros too.
    shared = {
        "report": report,
        "within": within,
        "legal_view": legal_view,
        "short_view": short_view,
        "document": document,
        "medium": medium,
        "has_sections": document == "analysis" and medium not in ("terminal", "notebook"),
        "logo": None,
        "embedded_results": None,
        "entries": (),
        "ALARMS": ALARMS,
        "FLAGGED": FLAGGED,
        "reasons": reasons,
        "next_number": next_number,
        "layout": LAYOUTS,
        "column_widths": column_widths,
        **extra,
    }
    contexts = {audit.name: _context_of(audit, document) for audit in report.audits}
    # The frame of a review has the review's own settings.
    contexts.setdefault(None, contexts[report.audits[0].name] | {"settings": results.settings})
    environments = {name: make_environment(folder, results.settings.spelling) for name in contexts}
    for name, environment in environments.items():
        environment.globals |= contexts[name] | shared
    template = short_view if medium == "terminal" else template
    main = template or ("review.html" if report.is_review else kind.templates[document])
    return fill(environments[None], main, folder)


def _context_of(audit: AuditView, document: Page) -> dict[str, Any]:
    results, kind = audit.results, kind_of(audit.settings)
    # The analysis says whether the fullest filing is still a draft.
    filing = next((each.contents(results) for each in (kind.filing_in(document), *kind.filings[::-1]) if each), None)
    return {
        "audit": audit,
        "results": results,
        "settings": audit.settings,
        "words": audit.words,
        "var": audit.settings.var,
        "digest": audit.digest,
        "views": views_of(audit),
        "filing": filing,
        "summary_view": SummaryView(results, filing) if isinstance(filing, Summary) else None,
        "pay_gap_view": results.pay_gap and PayGapView(results.pay_gap, audit.settings),
    }
