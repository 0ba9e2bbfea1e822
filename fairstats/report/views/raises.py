"""What raises would close it? One audit's plan, in totals (wording/raises.html)."""

from collections.abc import Iterator
from functools import cached_property

from fairstats.messages import reason
from fairstats.report.phrases import Content, Phrase, Wording
from fairstats.report.table_model import Column, Row, Table
from fairstats.report.views.amount_format import AmountFormat
from fairstats.report.views.audit import AuditView
from fairstats.results.remedy import GapLeft, OtherPlan, Plan, Remedy


class RaisesView:
    def __init__(self, audit: AuditView, remedy: Remedy) -> None:
        self.remedy, self._audit, self.unit = remedy, audit, audit.results.account.amount
        self._show = AmountFormat.of(audit.results.amounts[0], self.unit, audit.settings.amount)
        withheld = reason("gap_left_withheld")
        self.planned = [gap for gap in remedy.gaps if gap.before is not None or gap.reasons["before"] == withheld]
        """Those that a model could measure."""
        self._outliers = next(each for each in remedy.other_plans if each.kind == "outliers")

    def _say(self, name: str, *arguments: object, when: object = True) -> Phrase | None:
        return Wording("raises", self._audit.name)(name, self, *arguments, when=when)

    def money(self, value: float | None) -> str:
        return self._show.amount(value)

    def gap(self, value: float | None) -> str:
        return self._show.gap(value and round(value, 4 if self._show.is_log else self._show.places) + 0.0)

    @property
    def categories(self) -> list[str]:
        """Those of the gaps, where there are several and all are one group's gaps within categories."""
        is_one_group = len({(gap.by, gap.group) for gap in self.planned}) == 1
        found = [gap.stratum for gap in self.planned if gap.stratum and not gap.split]
        return found if is_one_group and len(found) == len(self.planned) > 1 else []

    @property
    def _outcome(self) -> str:
        remedy = self.remedy
        if remedy.limited_by:
            return f"limited_by_{remedy.limited_by}"
        return "closes" if remedy.people else "no_raises" if remedy.gaps else "no_gap"

    @property
    def finding(self) -> Content:
        remedy = self.remedy
        whole = next((each for each in remedy.other_plans if each.kind == "no_budget"), None)
        left = [gap for gap in remedy.gaps if gap.after is not None]
        return [
            self._say(self._outcome),
            self._say("leaves", min(left, key=lambda gap: gap.after or 0)) if remedy.limited_by and left else None,
            self._without_budget(whole) if whole else None,
            *(self._say("overall", gap, when=remedy.people and gap.after is not None) for gap in remedy.overall_gaps),
            self._say("unplanned", when=remedy.people and len(self.planned) < len(remedy.gaps)),
        ]

    def _without_budget(self, plan: OtherPlan) -> Content:
        if not plan.limited_by:
            return self._say("without_budget", plan, when=plan.cost)
        left = min((gap.after for gap in plan.gaps if gap.after is not None), default=None)
        return self._say("no_budget_closes", plan, left)

    @property
    def step(self) -> Content:
        """For page one."""
        return [self._say("of_audit", when=self._audit.name), self.finding] if self.remedy.people else None

    @property
    def answer(self) -> list[Content]:
        outliers = self._outliers
        first = next((gap for gap in outliers.gaps if gap.after is not None), None)
        return [
            [self.finding, self._say("how", when=self.remedy.people)],
            [
                self._say("outliers" if outliers.people else "no_outliers", outliers, when=self.remedy.modelled),
                self._say("outliers_leave", first, when=first and outliers.people),
            ],
        ]

    @cached_property
    def _plans(self) -> list[Plan]:
        """By cost, but for the plan that looks at no group, which is last."""
        plans = [self.remedy, *(each for each in self.remedy.other_plans if each is not self._outliers)]
        # A plan whose cost is withheld is the one that no budget limits.
        return [*sorted(plans, key=lambda each: (each.cost is None, each.cost or 0)), self._outliers]

    @property
    def table(self) -> Table | None:
        if not self.remedy.gaps:
            return None
        plans, say = self._plans, self._say
        columns = [
            Column(str(at), say(f"heading_{plan.kind}", plan) if isinstance(plan, OtherPlan) else say("heading_plan"))
            for at, plan in enumerate(plans)
        ]
        records: list[Plan | GapLeft] = [*plans, *(gap for plan in plans for gap in (*plan.gaps, *plan.overall_gaps))]
        missing = dict.fromkeys(why for each in records for why in each.reasons.values())
        return Table(
            say("caption"),
            [Column("what", say("heading_first")), Column("now", say("heading_now")), *columns],
            list(self._rows()),
            [say("key"), list(missing)],
            style="figures compact",
            most_unbroken=14,
        )

    def _rows(self) -> Iterator[Row]:
        plans, number = {str(at): plan for at, plan in enumerate(self._plans)}, self._audit.show.number
        costs: dict[str, Content] = {
            key: self._say("withheld") if plan.cost is None else self.money(plan.cost) for key, plan in plans.items()
        }
        yield Row(self._say("cost"), costs, kind="total")
        yield Row(self._say("people"), {key: number(plan.people) for key, plan in plans.items()})
        yield Row(self._say("band"), kind="band")
        for at, gap in enumerate(self.remedy.gaps):
            left = {key: self.gap(plan.gaps[at].after) for key, plan in plans.items()}
            yield Row(self._say("row", gap), {"now": self.gap(gap.before), **left})
        for at, gap in enumerate(self.remedy.overall_gaps):
            left = {key: self.gap(plan.overall_gaps[at].after) for key, plan in plans.items()}
            yield Row(self._say("overall_row", gap), {"now": self.gap(gap.before), **left})


def raises_of(audit: AuditView) -> RaisesView | None:
    return RaisesView(audit, audit.results.remedy) if audit.results.remedy else None
