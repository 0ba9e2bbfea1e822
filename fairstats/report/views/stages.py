"""Where in the process? What a bottom line shows of its stages."""

from fairstats.display import capital
from fairstats.report.chart_model import Chart
from fairstats.report.phrases import Content, Wording
from fairstats.report.sections import Section, worst_first
from fairstats.report.table_model import Column, Row, Table, heading
from fairstats.report.views.audit import AuditView
from fairstats.report.views.data import hidden_not_counted, hides_findings
from fairstats.report.views.findings import FindingView
from fairstats.report.views.groups import worst_cells
from fairstats.report.views.rate_charts import funnel_chart

say = Wording("questions")


class StagesView:
    def __init__(self, audit: AuditView, section: Section) -> None:
        self._audit, self._section = audit, section
        self._analyses = [stage.analysis for stage in section.stages]

    @property
    def paragraphs(self) -> list[Content]:
        audit = self._audit
        masked = self._section.masked_stages[: 2 if audit.is_full else 1]
        told = [FindingView(audit, each.section.analysis, each.group).masked_stage for each in masked]
        law = [[last, Wording("legal")("stages")] for last in told[-1:]]
        return [[self._answer, hidden_not_counted(self._analyses), say("stages_count")], *told[:-1], *law]

    @property
    def _answer(self) -> Content:
        stages = self._section.stages
        if flagged := [self._audit.words.step(each.analysis) for each in stages if each.flagged]:
            how_many = "one" if len(flagged) == 1 else "every" if len(flagged) == len(stages) else "several"
            worst = worst_first(each for stage in stages for each in stage.flagged)[0]
            return say("stages_flagged", how_many, flagged, worst)
        if hides_findings(self._analyses):
            return say("no_stage_shown")
        return say("only_whole_process" if self._section.flagged else "no_stage")

    @property
    def table(self) -> Table:
        passed = "selected" if self._section.analysis.adverse else Column("selected", heading("columns.passed"))
        rows = list(map(self._row, (*self._section.stages, self._section)))
        return Table(
            say("stages"), ["stage", "units", passed, "impact_ratio", "deciding_p", "finding"], rows, style="findings"
        )

    def _row(self, step: Section) -> Row:
        audit, is_whole = self._audit, step is self._section
        link = say("section", step, when=audit.is_full and not is_whole and step in audit.shown_sections)
        pair = Wording("terms")("pair", step.worst, when=step.worst)
        return Row(
            [capital(audit.words.step(step.analysis)), link],
            worst_cells(audit, step),
            pair,
            "total" if is_whole else None,
        )

    @property
    def chart(self) -> Chart | None:
        return funnel_chart(self._audit, self._analyses)
