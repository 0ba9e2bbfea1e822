"""The table that links to one report for each split."""

from collections.abc import Mapping, Sequence
from typing import Any

from fairstats.report.phrases import Content, Wording
from fairstats.report.table_model import Cell, Column, Row, Table
from fairstats.report.views.audit import AuditView
from fairstats.report.views.conclusion_table import Line
from fairstats.report.views.data import hidden_not_counted, hides_findings
from fairstats.results.audit import Results

say, table = Wording("index"), Wording("conclusion_table")


def index_table(audit: AuditView, entries: Sequence[Mapping[str, Any]]) -> Table:
    return Table(
        say("caption"),
        [
            Column("report", say("report")),
            Column("who", table("who_heading")),
            Column("against", table("against_heading")),
            "gap",
            "deviations",
            "p_alone",
        ],
        [_row(audit, say("link", entry), entry["results"]) for entry in entries],
        [
            [
                *map(table, ("strong_means", "suggestive_means")),
                say("key"),
                hidden_not_counted(audit.results.tables),
            ]
        ],
        style="text",
    )


def _row(audit: AuditView, link: Content, part: Results) -> Row:
    each, show = audit.strongest_in(part.only_split), audit.show
    if each is None:
        has_tests = part.shown.comparisons or any(row.tested_by for table in part.amounts for row in table.others)
        outcome = "hidden" if hides_findings(part.tables) else "no_gap" if has_tests else "not_assessable"
        return Row(link, {"gap": say(outcome)})
    row = Line(audit, each).row(None, {"p_alone": show.p_value(each.found.p)})
    return Row(link, {**row.cells, "who": Cell(audit.words.party(each.subject.group, each.subject.by), row.note)})
