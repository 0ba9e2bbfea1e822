"""Do the errors fall alike on every group? What a section shows of its fairness criteria."""

from collections.abc import Callable, Iterator
from itertools import groupby

from fairstats.report.chart_model import Chart
from fairstats.report.grouping import grouped
from fairstats.report.numbers import DASH
from fairstats.report.phrases import Content, Wording
from fairstats.report.table_model import Cell, Column, Row, Table, heading, missing_figures
from fairstats.report.views.audit import AuditView
from fairstats.report.views.criteria import CALIBRATION, CriterionView, criteria_headline
from fairstats.report.views.fairness_charts import calibration_chart, error_chart
from fairstats.results.audit import Analysis
from fairstats.results.fairness import Accuracy, CriterionGap, Rate

_RATES = ("false_positive_rate", "false_negative_rate", "positive_predictive_value", "negative_predictive_value")
_COUNTS = ("true_positives", "false_positives", "false_negatives", "true_negatives")
_MOST_DRAWN, _MOST_PANELS, _MOST_DETAILED_ON_PAPER = 20, 9, 3
say = Wording("fairness")


class FairnessView:
    def __init__(self, audit: AuditView, analysis: Analysis) -> None:
        assert analysis.prediction
        self._audit, self._analysis, self.prediction = audit, analysis, analysis.prediction
        groups, against, calibration = self.prediction.groups, self.prediction.against, self.prediction.calibration
        self._criteria = {each.name: CriterionView(audit, analysis, each) for each in analysis.criteria}
        self._largest = sorted((name for name in groups if groups[name].n), key=lambda name: -groups[name].n)
        self._bins = calibration.bins if calibration else ()
        self._scored = list(dict.fromkeys(each.group for each in self._bins))
        largest = [name for name in self._largest if name in self._scored][:_MOST_PANELS]
        self._panels = [name for name in self._scored if name in largest]
        self.others = [name for name in self._largest if name != against] if against in self._largest else []
        """The groups that are compared with `prediction.against`, largest first."""
        self.detailed = self.others[: audit.on_paper(_MOST_DETAILED_ON_PAPER)]

    def _label(self, name: str) -> str:
        return self._audit.words.group(name, self._analysis.by)

    def _rows(self, cells: Callable[[Accuracy], dict[str, str]]) -> list[Row]:
        rows = [Row(self._label(name), cells(each)) for name, each in self.prediction.groups.items()]
        return [*rows, Row(say("everyone"), cells(self.prediction.everyone), kind="total")]

    @property
    def introduction(self) -> Content:
        return [
            say("introduction"),
            self._criteria["equal_false_positive_rates"].error_gap("false_positives"),
            self._criteria["equal_false_negative_rates"].error_gap("false_negatives"),
        ]

    @property
    def headline(self) -> Content:
        return criteria_headline(self._audit, self._analysis)

    @property
    def rates(self) -> Table:
        show = self._audit.show

        def with_interval(rate: Rate | None) -> str:
            if rate is None:
                return DASH
            return f"{show.percent(rate.value)} ({show.interval(rate.interval, show.percent).replace('%', '')})"

        def cells(each: Accuracy) -> dict[str, str]:
            return {"outcome_known": show.number(each.n)} | {
                name: with_interval(getattr(each, name)) for name in _RATES
            }

        why = grouped(
            (reason, name)
            for name, each in self.prediction.groups.items()
            for reason in dict.fromkeys(each.reasons[rate] for rate in _RATES if rate in each.reasons)
        )
        notes = [[say("includes_unknown", when=self._analysis.unknown), say("outcome_as_truth")], *missing_figures(why)]
        return Table(say("rates"), ["group", "outcome_known", *_RATES], self._rows(cells), notes, style="figures small")

    @property
    def chart(self) -> Chart | None:
        everyone, kept = self.prediction.everyone, self._largest[:_MOST_DRAWN]
        drawn = [(self._label(name), each) for name, each in self.prediction.groups.items() if name in kept]
        if not (drawn and (everyone.false_positive_rate or everyone.false_negative_rate)):
            return None
        return error_chart(drawn, everyone, is_whole=kept == self._largest)

    @property
    def confusion(self) -> Table:
        show, prediction = self._audit.show, self.prediction

        def cells(each: Accuracy) -> dict[str, str]:
            return {name: show.number(getattr(each, name)) for name in _COUNTS} | {
                "outcome_known": show.number(each.n),
                "base_rate": show.percent(each.base_rate and each.base_rate.value),
                "outcome_unknown": show.number(each.unknown_actual),
            }

        test = "base_rates_differ" if prediction.base_rates_differ else "base_rates_not_shown_to_differ"
        return Table(
            say("confusion"),
            [
                "group",
                "outcome_known",
                *_COUNTS,
                "base_rate",
                bool(prediction.everyone.unknown_actual) and "outcome_unknown",
            ],
            self._rows(cells),
            [[say("confusion_terms"), say(test, prediction, when=prediction.p_base_rates is not None)]],
        )

    @property
    def criteria(self) -> Table:
        criteria = self._analysis.criteria
        rows = [
            Row(
                say("name", each.name),
                {
                    **self._criteria[each.name].span,
                    "p": self._audit.show.p_value(each.p, each.is_upper_bound),
                    "verdict": Cell(say(f"verdicts.{each.verdict}"), is_bold=each.verdict == "differs"),
                },
                say("parity_of_some")
                if each.name == "statistical_parity" and self.prediction.everyone.unknown_actual
                else say("question", each.name),
            )
            for each in criteria
        ]
        unassessed = grouped(
            (each.reasons["verdict"], each.name) for each in criteria if each.verdict == "not_assessable"
        )
        slight = [
            each.name
            for each in criteria
            if each.verdict == "differs" and each.name != CALIBRATION
            if each.comparisons and all(gap.within_tolerance for gap in each.comparisons)
        ]
        return Table(
            say("twelve"),
            ["criterion_asks", "lowest", "highest", "p", "verdict"],
            rows,
            [
                say("verdicts_mean"),
                *(say("unassessed", names, reason) for reason, names in unassessed.items()),
                say("slight", slight, when=slight),
            ],
            style="findings",
            most_unbroken=len(rows),
        )

    @property
    def calibration(self) -> Content:
        return self._criteria[CALIBRATION].calibration if self.prediction.calibration else None

    @property
    def ties(self) -> Content:
        """In brief: why the criteria cannot all hold."""
        conflicts = self.prediction.conflicts
        if [each.code for each in conflicts] in ([], ["spread_of_risk"]):
            return [each.text for each in conflicts]
        rates = {name: each.base_rate.value for name, each in self.prediction.groups.items() if each.base_rate}
        ordered = sorted(rates.items(), key=lambda item: item[1])
        return say("base_rates_tie", self._analysis.by, *ordered[0], *ordered[-1])

    @property
    def calibration_chart(self) -> Chart | None:
        record = self.prediction.calibration
        return (
            calibration_chart(record, self._panels, is_whole=self._panels == self._scored)
            if record and self._panels
            else None
        )

    @property
    def score_tables(self) -> Iterator[Table]:
        """A few groups to each table, and a row for each range of scores."""
        show, width, rows = self._audit.show, 6 if len(self._panels) <= 6 else 5, []
        for (low, high), bins in groupby(sorted(self._bins, key=lambda b: b.low), lambda b: (b.low, b.high)):
            counts = {b.group: heading("out_of", b.actual.count, b.actual.n) for b in bins}
            label = show.plain(low) if low == high else show.interval((low, high), show.score)
            rows.append(Row(label, {name: counts.get(name, say("nobody")) for name in self._panels}))
        for start in range(0, len(self._panels), width):
            columns = [Column(name, self._label(name)) for name in self._panels[start : start + width]]
            yield Table(say("by_score"), ["score", *columns], rows)

    @property
    def gaps_introduction(self) -> Content:
        shown, total = len(self.detailed), len(self.others)
        return [say("gaps_introduction", self._analysis), say("largest_others", shown, total, when=shown < total)]

    def gaps(self, name: str) -> Table:
        against = self.prediction.against or ""
        gaps = [
            (view, gap)
            for view in self._criteria.values()
            if view.criterion.name != "error_rate_balance" and view.criterion.verdict != "not_assessable"
            for gap in view.criterion.comparisons
            if gap.group == name or (gap.part == "against_score" and gap.group == against)
        ]
        why = dict.fromkeys(gap.reasons["interval"] for _, gap in gaps if gap.group == name and not gap.interval)
        sides = Column("ours", self._label(name)), Column("theirs", self._label(against))
        return Table(
            say("gaps", self._analysis.by, name, against),
            ["criterion", *sides, "gap", "level_interval", "reading"],
            [_gap_row(view, gap, against, self._label(gap.group)) for view, gap in gaps],
            list(why),
            style="findings",
            most_unbroken=len(gaps),
        )


def _gap_row(view: CriterionView, gap: CriterionGap, against: str, label: str) -> Row:
    ends = " to ".join(map(view.gap, gap.interval)) if gap.interval else DASH
    cells = {"gap": view.gap(gap.gap), "level_interval": ends, "reading": view.reading(gap)}
    if gap.part:
        return Row(say(gap.part, label), cells)
    values = view.criterion.values
    return Row(
        say("name", view.criterion.name),
        cells | {"ours": view.value(values[gap.group]), "theirs": view.value(values[against])},
    )
