"""The tables and charts in the chapter of an amount."""

from fairstats.display import capital
from fairstats.report.chart_model import Axis, Bar, Category, Chart, Guide, Mark, Panel, Point
from fairstats.report.digest import reasons
from fairstats.report.grouping import grouped
from fairstats.report.numbers import DASH
from fairstats.report.phrases import Content, Wording
from fairstats.report.table_model import Column, Row, Table, heading, missing_figures
from fairstats.report.views.amount_gap import AmountGap
from fairstats.report.views.amount_table import AmountTableView
from fairstats.report.views.audit import AuditView
from fairstats.report.views.groups import uncompared_rows
from fairstats.results.amounts import AmountGroup, GapStep

say = Wording("amount_tables")


class AmountExhibits:
    def __init__(self, audit: AuditView, view: AmountTableView) -> None:
        self._audit, self._view, self._table, self._spec = audit, view, view.table, audit.settings
        self._show, self._amount = audit.show, view.show

    def _row(self, group: AmountGroup, **cells: Content) -> Row:
        return Row(self._view.label(group.group), cells)

    @property
    def averages(self) -> Table | None:
        view, table, show = self._view, self._table, self._amount
        if view.is_combined or not table.groups:
            return None
        rows = [
            self._row(
                row,
                units=self._show.number(row.n),
                mean=show.amount(row.mean),
                median=show.amount(row.median),
                mean_gap=heading("reference") if row.group == table.reference else show.percent(row.mean_gap),
                median_gap=None if row.group == table.reference else show.percent(row.median_gap),
            )
            for row in table.groups
        ]
        return Table(
            say("averages_before_controls" if self._spec.control else "averages"),
            ["group", "units", "mean", "median", "mean_gap", "median_gap"],
            [*rows, *uncompared_rows(self._audit, table)],
            [
                *missing_figures(view.why_no("mean", "mean_gap", "median")),
                say("percent_is_not_points", when=view.is_rate),
                heading("hidden_rows", when=table.hidden),
            ],
        )

    @property
    def spread(self) -> Chart | None:
        """A box for each group that is large enough, if two are."""
        groups = self._table.groups
        drawn = [
            (row, row.percentiles) for row in groups if row.percentiles and {"25", "50", "75"} <= row.percentiles.keys()
        ]
        if len(drawn) < 2:
            return None
        marks: list[Mark] = []
        for y, (row, at) in enumerate(drawn):
            marks += [
                Point(None, y, x_interval=(at.get("10", at["25"]), at.get("90", at["75"]))),
                Bar(at["25"], at["75"], y, "paper" if row.group == self._table.reference else "rule"),
                Point(row.median, y, "tick"),
            ]
        return Chart(
            caption=[say("spread"), say("too_small_for_a_box", when=len(drawn) < len(groups))],
            title=say("spread_title"),
            x=Axis.around([value for _, at in drawn for value in at.values()], has_grid=True),
            y=[Category(self._view.label(row.group)) for row, _ in drawn],
            panels=[Panel(marks)],
        )

    @property
    def gaps(self) -> Table:
        view, show, is_hiding = self._view, self._amount, self._spec.hide_under
        has_money = not view.is_combined
        has_cost = has_money and view.is_money
        rows = [
            self._row(
                row,
                units=self._show.number(row.n),
                compared=self._show.number(view.compared(row)),
                gap=show.gap(row.adjusted_gap),
                level_interval=show.interval(row.interval),
                per_person=show.signed(row.gap_in_money),
                in_percent=show.percent(row.gap_in_percent),
                cost=view.cost(row.cost_to_close),
                p=self._show.p_value(self._view.deciding_p(row)),
            )
            for row in view.modelled
        ]
        is_adjusted = view.controls or view.is_combined
        explanation = [
            say("negative_is_better" if self._spec.adverse else "negative_is_lower"),
            say("some_not_compared", when=any(view.compared(row) not in (None, row.n) for row in view.modelled)),
            heading("p_is_alone"),
            say("geometric", when=show.is_log and not is_adjusted),
            say("cost", when=has_cost),
            say("cost_is_hourly", when=has_cost and self._audit.amounts and self._audit.amounts.is_hourly),
            say("costs_overlap", when=has_cost and len(self._spec.by) > 1),
            say("aliased", view, when=self._table.aliased),
            *(say(f"forms.{form}", names) for form, names in self._forms.items()),
        ]
        return Table(
            say("gaps", view),
            [
                "group",
                # Under hiding the number compared is withheld, and the group's size stands for it.
                "units" if is_hiding else "compared",
                Column("gap", heading("columns.adjusted_gap")) if is_adjusted else "gap",
                "level_interval",
                has_money and ("per_person" if show.is_log else "in_percent"),
                has_cost and "cost",
                "p",
            ],
            rows,
            [
                explanation,
                say("withheld_mean", when=has_money and view.why_no("gap_in_money", "gap_in_percent")),
                *(
                    say("no_interval", view.labels(names), why)
                    for why, names in reasons(view.modelled, "interval").items()
                ),
            ],
        )

    @property
    def _forms(self) -> dict[str, list[str]]:
        """The numbers that are not a straight line, by their form."""
        forms = (self._table.forms or {}).items()
        return grouped(
            (form, name) for name, form in forms if form in ("bands", "values") and name in self._view.controls
        )

    @property
    def errors(self) -> Table:
        show, deciding, has_df = self._amount, self._spec.errors, not self._spec.hide_under
        is_asked = self._audit.name is None or self._audit.is_full
        rows = [
            self._row(
                row,
                coefficient=show.coefficient(row.coefficient),
                hc3_error=show.coefficient(row.hc3_error),
                hc3_p=self._show.p_value(row.p_hc3),
                classical_error=show.coefficient(row.classical_error),
                classical_p=self._show.p_value(row.p_classical),
                df=self._show.number(row.df, 1),
                permutation_p=self._show.p_value(row.permutation.p) if row.permutation else None,
            )
            for row in self._view.modelled
            if row.standard_error is not None and (is_asked or row.errors_disagree or row.is_refuted(self._spec.alpha))
        ]
        columns = ["group", "coefficient", "hc3_error", "hc3_p", "classical_error", "classical_p"]
        if has_df:
            columns.insert(columns.index(f"{deciding}_p"), "df")
        is_permuted = any(row.permutation for row in self._view.modelled)
        notes = [say("permutation", when=is_permuted)]
        return Table(say(f"errors.{deciding}"), [*columns, is_permuted and "permutation_p"], rows, notes)

    @property
    def ranks(self) -> Table:
        view, show = self._view, self._show
        tests = [(row, row.ranks) for row in view.ranked if row.ranks]
        rows = [
            self._row(
                row,
                units=show.number(row.n),
                ranked=show.number(test.tested),
                pairs_higher=show.percent(test.share_higher),
                rank_sum_p=show.p_value(test.p),
            )
            for row, test in tests
        ]
        if view.controls and any(test.within_controls for _, test in tests):
            controls = say("ranks_within_controls")
        else:
            controls = say("ranks_as_fallback" if view.modelled else "ranks_without_controls", when=self._spec.control)
        return Table(
            say("ranks", view),
            ["group", "units", "ranked", "pairs_higher", "rank_sum_p"],
            rows,
            [
                [say("pairs_higher"), controls],
                *(
                    say("no_model", view.labels(names), why)
                    for why, names in reasons(view.ranked, "coefficient").items()
                ),
            ],
        )

    def steps(self, gap: AmountGap) -> Table:
        """From the raw gap to the adjusted one. Controls that overlap share one part, which stands beside the last."""
        show, row = self._amount, gap.row
        parts: dict[str | None, Content] = {None: None}
        for each in row.explained_by or ():
            parts.update((name, say("with_the_next")) for name in each.controls)
            parts[each.controls[-1]] = show.part(each.part)
        rows = [
            Row(self._step_label(step), {"gap": show.gap(step.gap), "part": parts.get(step.control, DASH)})
            for step in row.steps or ()
        ]
        return Table(
            say("steps", gap),
            ["control", Column("gap", say("gap_once_added")), Column("part", say("explained", show.is_log))],
            [
                *rows,
                Row(say("all_controls"), {"part": show.part(row.explained)}, kind="total"),
                Row(say("not_explained"), {"part": show.part(row.coefficient)}, kind="total"),
            ],
        )

    def steps_chart(self, gap: AmountGap) -> Chart:
        row, steps, show = gap.row, gap.row.steps or (), self._amount
        times, last = 100 if show.is_log else 1, len(steps) - 1
        interval = row.interval and (times * row.interval[0], times * row.interval[1])
        bars = [Bar(0, times * step.gap, y, "tint" if y == last else "rule") for y, step in enumerate(steps)]
        return Chart(
            caption=[say("steps_chart", gap), say("steps_interval", when=interval)],
            title=say("steps_title"),
            x=Axis.around([0, *(bar.end for bar in bars), *(interval or ())], unit="%" * show.is_log),
            y=[Category(self._step_label(step), show.gap(step.gap)) for step in steps],
            panels=[Panel([*bars, Point(None, last, x_interval=interval), Guide("x", 0, "solid", heading("no_gap"))])],
        )

    def _step_label(self, step: GapStep) -> Content:
        return say("no_control") if step.control is None else f"+ {capital(self._audit.words.column(step.control))}"

    @property
    def steps_note(self) -> Content:
        return [say("steps_note"), say("log_points", when=self._amount.is_log)] if self._view.traced else None
