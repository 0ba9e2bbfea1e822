"""The further tables of an amount: the other pairs of groups, single categories, and all the attributes together."""

from fairstats.display import capital
from fairstats.report.digest import reasons
from fairstats.report.grouping import grouped
from fairstats.report.phrases import Content, Wording
from fairstats.report.table_model import Column, Row, Table, heading, missing_figures
from fairstats.report.views.amount_gap import AmountRow
from fairstats.report.views.amount_table import AmountTableView
from fairstats.report.views.audit import AuditView
from fairstats.results.amounts import AmountPair

_MOST_ROWS = 21
say = Wording("amount_tables")


class AmountPairsView:
    def __init__(self, audit: AuditView, view: AmountTableView) -> None:
        self._audit, self._view, self._table = audit, view, view.table
        self._gap = Column("gap", heading("columns.adjusted_gap")) if view.controls or view.is_combined else "gap"

    def _label(self, group: str, against: str) -> Content:
        return say("one_against_other", self._view.label(group), self._view.label(against))

    def _test(self, row: AmountRow) -> dict[str, Content]:
        view = self._view
        interval, p = view.show.interval(row.interval), self._audit.show.p_value(view.deciding_p(row))
        return {"gap": view.adjusted_gap(row), "level_interval": interval, "p": p}

    def _clearest(self, pairs: tuple[AmountPair, ...]) -> list[AmountPair]:
        ordered = sorted(pairs, key=lambda each: each.log10_p or 0.0)
        return ordered if self._audit.is_full else ordered[:_MOST_ROWS]

    @property
    def pairs(self) -> Table:
        view, pairs = self._view, self._table.pairs or ()
        shown = self._clearest(pairs)
        rows = [
            Row(
                self._label(each.group, each.against), self._test(each) | {"mean_gap": view.show.percent(each.mean_gap)}
            )
            for each in shown
        ]
        is_partial = len(pairs) < (len(self._table.others) * (len(self._table.others) - 1)) // 2
        notes = [
            [say("pairs_note"), say("some_pairs", when=is_partial), say("clearest", when=len(shown) < len(pairs))],
            *(say("no_test_of_pair", why) for why in dict.fromkeys(each.reasons.get("p") for each in shown) if why),
        ]
        return Table(
            say("pairs"), ["group", not view.is_combined and "mean_gap", self._gap, "level_interval", "p"], rows, notes
        )

    @property
    def by_category(self) -> Content:
        """Whether the gap is the same in each category of the controls."""
        tests = self._table.gaps_by_category or ()
        differing = grouped((each.control, each) for each in tests if each.differs)
        alike = list(dict.fromkeys(each.control for each in tests if each.control not in differing))
        return [
            *(say("differs", self._view, control, own) for control, own in differing.items()),
            say("does_not_differ", alike, when=alike),
        ]

    @property
    def within(self) -> Table:
        view, number, found = self._view, self._audit.show.number, self._table.within or ()
        shown, has_several = self._clearest(found), len(self._table.others) > 1
        rows = [
            Row(
                say("category", each, view.label(each.group) if has_several else None),
                self._test(each) | {"units": number(each.n), "others": number(each.against_n)},
            )
            for each in shown
        ]
        others = Column("others", capital(view.label(self._table.reference or "")))
        ours = "units" if has_several or not shown else Column("units", capital(view.label(shown[0].group)))
        notes = [
            [say("within_note", view), say("clearest", when=len(shown) < len(found))],
            *(say("no_size", why) for why in dict.fromkeys(each.reasons.get("adjusted_gap") for each in shown) if why),
        ]
        columns: list[str | Column] = [
            Column("category", say("category_heading")),
            ours,
            others,
            "gap",
            "level_interval",
            "p",
        ]
        return Table(say("within", view), columns, rows, notes)

    @property
    def joint(self) -> Table:
        view, show, joint = self._view, self._view.show, self._view.joint
        rows = [
            Row(
                self._label(each.group, each.against),
                {
                    "alone": show.gap(alone.adjusted if (alone := view.gap(each.group, each.against)) else None),
                    "gap": show.gap(each.adjusted_gap),
                    "level_interval": show.interval(each.interval),
                    "cost": view.cost(each.cost_to_close) if each.cost_to_close else None,
                    "p": self._audit.show.p_value(each.p),
                },
            )
            for each in view.joint_gaps
        ]
        has_cost = view.is_money and any(each.cost_to_close for each in view.joint_gaps)
        gaps = Column("alone", say("gap_alone")), Column("gap", say("gap_jointly"))
        total = say("joint_cost", view, joint.cost_to_close) if joint and has_cost else None
        return Table(
            say("joint", view),
            ["group", *gaps, "level_interval", has_cost and "cost", "p"],
            rows,
            [[say("joint_note", view), total], *missing_figures(reasons(view.joint_gaps, "adjusted_gap"))],
        )
