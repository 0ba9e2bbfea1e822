"""The table that links to one report for each split."""

from collections.abc import Mapping, Sequence
from typing import Any

from fairstats.report.phrases import Content, Wording
from fairstats.report.table_model import Column, Row, Table, heading
from fairstats.report.views.audit import AuditView
from fairstats.report.views.data import hidden_not_counted, hides_findings
from fairstats.results.audit import Results

say = Wording("index")


def index_table(audit: AuditView, entries: Sequence[Mapping[str, Any]]) -> Table:
    size = Column("size", heading("columns.gap" if audit.amounts else "columns.impact_ratio"))
    return Table(
        say("caption"),
        [Column("report", say("report")), size, "deviations", "p_alone", "evidence"],
        [_row(audit, say("link", entry), entry["results"]) for entry in entries],
        [
            [
                *map(Wording("conclusion_table"), ("strong_means", "suggestive_means")),
                say("key"),
                hidden_not_counted(audit.results.tables),
            ]
        ],
        style="findings",
    )


def _row(audit: AuditView, link: Content, part: Results) -> Row:
    each, show = audit.strongest_in(part.only_split), audit.show
    if each is None:
        has_tests = part.shown.comparisons or any(row.tested_by for table in part.amounts for row in table.others)
        outcome = "hidden" if hides_findings(part.tables) else "no_gap" if has_tests else "not_assessable"
        return Row(link, {"evidence": say(outcome)})
    cells = {
        "size": each.size_in_table(show),
        "deviations": show.deviations(each.found.z),
        "p_alone": show.p_value(each.found.p),
        "evidence": heading(f"strengths.{each.found.strength}"),
    }
    return Row(link, cells, [audit.words.group(each.subject.group, each.subject.by), each.basis])
