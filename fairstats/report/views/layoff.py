"""The age comparisons of a layoff, unit by unit and for the units combined."""

from dataclasses import dataclass, replace

from fairstats.report.numbers import DASH
from fairstats.report.phrases import Content, Wording
from fairstats.report.table_model import Cell, Row, Table
from fairstats.report.views.audit import AuditView
from fairstats.report.views.groups import Outcome, finding_cell, outcome, rate_cells
from fairstats.results.audit import Analysis
from fairstats.results.findings import FLAGGED
from fairstats.results.groups import Group

_MOST_BRIEF_ROWS = 8
_NOTABLE = (*FLAGGED, "hidden")
say = Wording("ages")


@dataclass(frozen=True, slots=True, kw_only=True)
class AgeRow:
    analysis: Analysis
    younger: Group | None = None
    older: Group | None = None
    """Both are None where the comparison is hidden."""
    outcome: Outcome = "hidden"


class AgesView:
    def __init__(self, audit: AuditView) -> None:
        self._audit, spec, results = audit, audit.settings, audit.results
        self._has_units = bool(spec.split_names) and not results.only_split
        self._every = _rows(results.leading)
        self._combined = _rows(results.across_splits) if self._has_units else []
        self._is_only_flagged = not audit.is_full and bool(self._combined) and len(self._every) > _MOST_BRIEF_ROWS
        rows = [row for row in self._every if row.outcome in _NOTABLE] if self._is_only_flagged else self._every
        self._listed = rows[: audit.on_paper(60)]

    @property
    def introduction(self) -> Content:
        if self._has_units:
            units = [say("each_unit"), say("also_combined" if self._combined else "not_combined")]
        else:
            units = [say("this_unit" if self._audit.results.only_split else "one_unit")]
        only_age = say("only_age", when=not self._audit.settings.by)
        return [units, say("units_not_tested"), only_age, Wording("filings")("layoff_ages")]

    @property
    def table(self) -> Table:
        split = Wording("terms")
        rows = [self._row(each, split("split", each.analysis.split, when=self._has_units)) for each in self._listed]
        rows += [replace(self._row(each, say("all_units")), kind="total") for each in self._combined]
        columns = ["age_group", "older", "younger", "impact_ratio", "deciding_p", "finding"]
        return Table(say("caption"), columns, rows, [self._key], style="findings")

    def _row(self, row: AgeRow, note: Content) -> Row:
        cells: dict[str, Content | Cell] = dict.fromkeys(("older", "younger", "impact_ratio", "deciding_p"), DASH)
        if row.older:
            cells |= rate_cells(self._audit, row.older) | {
                "older": say("counts", row.older),
                "younger": say("counts", row.younger),
            }
        return Row(say("and_over", row.analysis), cells | {"finding": finding_cell(row.outcome)}, note)

    @property
    def _key(self) -> Content:
        spec, listed, total = self._audit.settings, len(self._listed), len(self._every)
        if self._is_only_flagged:
            extent = say("only_flagged" if listed or spec.hide_under else "none_flagged", total)
        else:
            extent = say("cut_short", listed, total, when=listed < total)
        counts = [row.analysis.unknown for row in self._every if row.analysis.age_threshold == spec.age_thresholds[0]]
        unknown = None if None in counts else sum(filter(None, counts))
        return [
            extent,
            say("ratio"),
            say("combined_ratio", when=self._combined),
            say("strata", when=spec.strata),
            say("overlap", when=len(spec.age_thresholds) > 1),
            say("unknown", unknown, when=unknown != 0),
            Wording("filings")("layoff_listing"),
        ]


def _rows(analyses: tuple[Analysis, ...]) -> list[AgeRow]:
    return [_row(each) for each in analyses if each.age_threshold and each.stage is None]


def _row(analysis: Analysis) -> AgeRow:
    if analysis.hidden and analysis.hidden.findings:
        return AgeRow(analysis=analysis)
    younger, older = analysis.groups
    return AgeRow(analysis=analysis, younger=younger, older=older, outcome=outcome(analysis, older))
