"""Which tables of one audit a terminal or a notebook shows."""

from collections.abc import Iterator
from typing import NamedTuple

from fairstats.report.chart_model import Chart
from fairstats.report.digest import reasons
from fairstats.report.phrases import Content, Wording
from fairstats.report.sections import Section
from fairstats.report.table_model import Table, missing_figures
from fairstats.report.views.amount_table import AmountTableView
from fairstats.report.views.audit import FEW_ANALYSES, AuditView
from fairstats.report.views.groups import amount_columns, amount_rows, rate_table
from fairstats.report.views.rate_charts import ratio_chart
from fairstats.report.views.shares import SharesView
from fairstats.results.audit import Analysis

_MOST_TABLES = 8
_MOST_SHARES = 12
say = Wording("groups")


class Exhibit(NamedTuple):
    heading: Content
    table: Table
    chart: Chart | None = None
    then: Content = None
    """A paragraph after it."""


def exhibits(audit: AuditView) -> list[Exhibit]:
    # A review's list of conclusions is long enough without tables.
    tables = audit.tables if audit.name is None else []
    if len(tables) > _MOST_TABLES:
        found = [table for view in audit.significant if (table := audit.table_of(view))]
        tables = list(dict.fromkeys(found or audit.tables_by_concern))[:FEW_ANALYSES]
    shown = [each for table in tables for each in _of_table(audit, table)]
    if 0 < len(tables) < len(audit.tables):
        shown[-1] = shown[-1]._replace(then=say("some_analyses", len(tables), len(audit.tables)))
    shares = SharesView(audit, _MOST_SHARES)
    return [*shown, Exhibit(shares.heading, shares.table(None), shares.chart)] if shares.rows else shown


def _of_table(audit: AuditView, table: Section | AmountTableView) -> Iterator[Exhibit]:
    if isinstance(table, AmountTableView):
        notes = missing_figures(table.why_no("mean", "p"))
        rows = amount_rows(audit, table)
        yield Exhibit(table.title, Table(None, amount_columns(audit), rows, notes, label=say("gaps_label")))
        return
    analysis, pooled = table.analysis, table.pooled
    title = say("within_strata", analysis) if pooled else audit.words.subject(analysis)
    yield Exhibit(title, _rates(audit, analysis), ratio_chart(audit, analysis))
    if pooled:
        yield Exhibit(say("without_strata", pooled), _rates(audit, pooled))


def _rates(audit: AuditView, analysis: Analysis) -> Table:
    without_ratio = (group for group in analysis.groups if group.finding == "not_assessable")
    return rate_table(audit, analysis, None, missing_figures(reasons(without_ratio, "impact_ratio")))
