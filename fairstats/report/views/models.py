"""A fitted model in full, whether of an amount or of a decision."""

import math
from collections.abc import Iterator, Sequence
from statistics import median

from fairstats import display
from fairstats.report.grouping import grouped
from fairstats.report.phrases import Content, Wording
from fairstats.report.table_model import Column, Row, Table
from fairstats.report.views.audit import AuditView
from fairstats.results.models import Coefficient, FittedModel

_MOST_ON_PAPER = 200
say = Wording("models")


def model_table(audit: AuditView, model: FittedModel | None, caption: Content) -> Table | None:
    if model is None:
        return None
    shown = model.coefficients[: audit.on_paper(_MOST_ON_PAPER)]
    by_term = grouped((each.term, each) for each in shown)
    rows = list(_rows(audit, by_term.get(None, []), say("constant")))
    # A straight line has no heading of its own, so those come before any heading.
    for term in sorted(model.terms, key=lambda term: term.form != "line"):
        name, own = display.capital(audit.words.column(term.term)), by_term.get(term.term, [])
        if own and term.form != "line":
            rows.append(Row(say("against_baseline" if term.baseline else "by_band", name, term), kind="band"))
        rows += _rows(audit, own, name)
    withheld = grouped((term.why_withheld, term) for term in model.terms if term.withheld)
    aliased = [term for term in model.terms if term.aliased]
    is_logistic = model.log_likelihood is not None
    notes = [
        [
            say("log_odds" if is_logistic else audit.settings.scale),
            say("slopes", when=any(term.form in ("line", "bands") for term in model.terms)),
            say("logistic_fit", model) if is_logistic else say("fit", model, _figure(model.residual_sd or 0)),
            say("left_out", model.left_out) if model.left_out else say("nobody_left_out"),
        ],
        [
            *(say("withheld", terms, why) for why, terms in withheld.items()),
            say("aliased", aliased, when=aliased),
            say("cut_short", len(model.coefficients) - len(shown), when=len(shown) < len(model.coefficients)),
        ],
    ]
    columns: list[str | Column] = [
        Column("term", say("term")),
        "units",
        "coefficient",
        Column("error", say("error", is_logistic)),
    ]
    return Table(caption, columns, rows, notes, style="figures compact")


def _rows(audit: AuditView, coefficients: Sequence[Coefficient], name: Content) -> Iterator[Row]:
    """Those of one term."""
    usual = median(each.standard_error or abs(each.estimate) for each in coefficients) if coefficients else 0.0
    for each in coefficients:
        people = None if each.n is None else audit.show.number(each.n)
        figures = {"coefficient": _figure(each.estimate, usual), "error": _figure(each.standard_error, usual)}
        yield Row(each.level or name, {"units": people, **figures})


def _figure(value: float, error: float | None = None) -> str:
    """To the place of its error's third digit."""
    size = abs(error or value)
    return display.number(value, min(max(2 - math.floor(math.log10(size)), 0), 10) if size > 1e-10 else 4)
