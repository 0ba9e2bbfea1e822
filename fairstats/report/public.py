"""What the templates are given to make a public document: its record, and nothing of the audit behind it."""

from typing import Any

from jinja2 import StrictUndefined

from fairstats.messages import Message
from fairstats.report.environment import fill, make_environment, user_folder
from fairstats.report.views.bias_audit import SummaryView
from fairstats.report.views.pay_gap import PayGapView
from fairstats.results.public import PayGapReport, Public, Summary

_OF_THE_ANALYSIS = ("results", "words", "digest", "entries", "legal_view", "views")


def render_public(record: Public, shared: dict[str, Any]) -> str:
    """`shared` is what every page has, such as its medium."""
    settings = record.settings
    folder = user_folder(settings.templates)
    environment = make_environment(folder, settings.spelling)
    environment.globals |= {
        name: StrictUndefined(hint=str(Message.of("not_in_public_document", name=name))) for name in _OF_THE_ANALYSIS
    }
    environment.globals |= shared | {
        "filing": record,
        "settings": settings,
        "document": record.document,
        "version": record.versions["fairstats"],
        "split_name": ", ".join(record.split),
        "var": getattr(settings, "var", {}),
        "summary_view": SummaryView(record) if isinstance(record, Summary) else None,
        "pay_gap_view": PayGapView(record, settings) if isinstance(record, PayGapReport) else None,
    }
    return fill(environment, record.template, folder)
