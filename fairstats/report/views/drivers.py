"""Where a gap arises (wording/drivers.html). A document names a place only where it stands out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from fairstats.report.chart_model import Axis, Bar, Category, Chart, Guide, Panel
from fairstats.report.grouping import grouped
from fairstats.report.phrases import Content, Phrase, Wording
from fairstats.report.table_model import Column, Row, Table
from fairstats.report.views.audit import AuditView
from fairstats.report.views.conclusions import ConclusionView
from fairstats.results.drivers import Driver, DriverPart

_USUAL_LINES, _MOST_LINES = 6, 20
_NOTABLE_MIX = 0.2
_MOST_OF_A_GAP, _MOST_ON_PAGE_ONE = 2, 3


@dataclass(frozen=True, slots=True)
class _Line:
    """A row of the table, and a bar of the chart."""

    label: Content
    shortfall: float
    parts: Sequence[DriverPart] = ()
    stands_out: bool = False

    @property
    def is_one_value(self) -> bool:
        return len(self.parts) == 1 and (self.parts[0].pooled or 1) == 1


@dataclass(frozen=True, eq=False)
class DriverView:
    audit: AuditView
    conclusion: ConclusionView
    found: Driver

    def say(self, name: str, *arguments: object, when: object = True) -> Phrase | None:
        return Wording("drivers", self.audit.name)(name, self, *arguments, when=when)

    @property
    def column(self) -> str:
        return self.audit.words.column(self.found.column)

    @cached_property
    def standing_out(self) -> list[DriverPart]:
        return [part for part in self.found.parts if part.stands_out and self.found.spread == "concentrated"]

    @property
    def is_of_the_overall_gap(self) -> bool:
        """Whether its conclusion is about one category, and so has another gap."""
        return self.found.stratum != self.conclusion.subject.stratum

    @property
    def adds_nothing(self) -> bool:
        """Whether it singles out no value of a column, one of whose values its conclusion has already named."""
        within = self.conclusion.gap and self.conclusion.gap.within
        return bool(within and within.control == self.found.column and self.found.spread != "concentrated")

    @property
    def _gaps(self) -> Content:
        """Of an amount: the gap in each place that stands out."""
        own = self.conclusion.gap
        gap = own and own.view.gap(self.found.group, self.found.against)
        parts = [part for part in self.standing_out[:_USUAL_LINES] if part.gap]
        return self.say("gaps_there", gap, parts, when=gap and parts)

    @property
    def their_shortfall(self) -> float | None:
        """That of the parts that stand out, unless one of them has no figure."""
        figures = [part.shortfall for part in self.standing_out]
        return None if None in figures or not figures else math.fsum(filter(None, figures))

    @property
    def lies_mostly_elsewhere(self) -> bool:
        return self.their_shortfall is not None and 2 * self.their_shortfall < (self.found.shortfall or 0)

    @property
    def p_differs(self) -> str:
        """A simulated p that no draw reached is only a bound."""
        p, draws = self.found.p_differs, self.found.draws
        return self.audit.show.p_value(p, bool(p and draws and round(p * (draws + 1)) == 1))

    @property
    def mix_share(self) -> float:
        return (self.found.mix or 0) / self.found.shortfall if self.found.shortfall else 0.0

    @property
    def whole(self) -> Literal["shortfall", "cost", "gap"]:
        """What is split. The sum of a gap in interest rates or in hours is no cost, so its parts are shares."""
        gap = self.conclusion.gap
        return "shortfall" if self.found.measure == "rate" else "cost" if gap and gap.view.is_money else "gap"

    def _shown(self, part: float) -> float:
        return 100 * part / (self.found.shortfall or 1) if self.whole == "gap" else part

    def figure(self, part: float) -> str:
        if self.whole == "cost" and (gap := self.conclusion.gap):
            return gap.view.show.amount(part)
        return self.audit.show.number(self._shown(part), 1) + "%" * (self.whole == "gap")

    @property
    def _outcome(self) -> str:
        found = self.found
        if found.spread == "concentrated":
            return f"{found.kind}s_stand_out" if found.parts else "hidden"
        if found.kind == "reason":
            return "no_reason"
        return "mix" if self.mix_share > 0.5 else str(found.spread)

    @property
    def finding(self) -> Content:
        return self.say(f"finding_{self._outcome}")

    @property
    def passage(self) -> Content:
        found, outcome = self.found, self._outcome
        return [
            self.finding,
            self._gaps,
            self.say(f"caution_{outcome}", when=outcome in ("places_stand_out", "reasons_stand_out", "general")),
            self.say("some_mix", when=outcome != "mix" and self.mix_share >= _NOTABLE_MIX),
            found.reasons.get("shortfall") if self.whole != "gap" else None,
        ]

    def step(self, *, is_first: bool) -> Content:
        """What to do next."""
        return self.say(f"step_{self._outcome}", is_first)

    @cached_property
    def _lines(self) -> list[_Line]:
        found = self.found
        if found.shortfall is None:
            return []
        single = [part for part in found.parts if part.shortfall is not None and not part.pooled]
        named = [part for part in single if part in self.standing_out][:_MOST_LINES]
        others = [part for part in single if part not in self.standing_out and found.kind == "reason"]
        is_short = len(found.parts) <= _USUAL_LINES + 1
        shown = {
            part.value for part in (*named, *(others if is_short else others[: max(0, _USUAL_LINES - len(named))]))
        }
        lines = [
            _Line(part.value, part.shortfall or 0, [part], part in named) for part in single if part.value in shown
        ]
        if rest := [
            part for part in found.parts if part.shortfall is not None and (part.pooled or part.value not in shown)
        ]:
            count = sum(part.pooled or 1 for part in rest)
            lines.append(_Line(self.say("the_rest", count), math.fsum(part.shortfall or 0 for part in rest), rest))
        if found.mix:
            lines.append(_Line(self.say("mix"), found.mix))
        return lines

    def _counts(self, parts: Sequence[DriverPart]) -> dict[str, Content]:
        def side(prefix: str) -> Content:
            n, selected = (sum(getattr(part, prefix + name) or 0 for part in parts) for name in ("n", "selected"))
            has_yeses = parts[0].selected is not None
            return self.say("of", selected, n) if has_yeses else self.audit.show.number(n)

        return {"ours": side(""), "theirs": side("against_")} if parts else {}

    @property
    def table(self) -> Table | None:
        found, words, show = self.found, self.audit.words, self.audit.show
        if found.shortfall is None or not self._has_exhibits:
            return None
        rows = [
            Row(
                line.label,
                self._counts(line.parts)
                | {
                    "part": self.figure(line.shortfall),
                    "p": show.p_value(line.parts[0].p_adjusted) if line.is_one_value else None,
                },
                self.say("stands_out", when=line.stands_out),
            )
            for line in self._lines
        ]
        counted = [part for part in found.parts if part.shortfall is not None]
        total = self._counts(counted) | {"part": self.figure(found.shortfall)}
        has_tests = any(part.p_adjusted is not None for part in found.parts)
        has_unnamed = found.kind == "place" and not all(part.stands_out for part in found.parts)
        return Table(
            self.say("caption"),
            [
                Column("value", self.say("heading")),
                Column("ours", words.group(found.group, found.by)),
                Column("theirs", words.group(found.against, found.by)),
                Column("part", self.say("part")),
                has_tests and Column("p", self.say("p_heading")),
            ],
            [*rows, Row(self.say("total"), total, kind="total")],
            [
                [
                    self.say("how_amount" if found.measure == "amount" else f"how_{found.kind}"),
                    self.say("how_mix", when=found.mix),
                    self.say(f"how_p_{found.kind}", when=has_tests),
                    self.say("how_once", when=self.audit.settings.repeats == "once"),
                    self.say("why_unnamed", when=has_unnamed),
                ]
            ],
            most_unbroken=12,
        )

    @property
    def _has_exhibits(self) -> bool:
        """Where no place may be named, they would have nothing to show."""
        is_notable = self.conclusion.found.strength == "strong" or self.audit.is_small or self.audit.is_full
        return bool(self.standing_out or (is_notable and self.found.kind == "reason"))

    @property
    def chart(self) -> Chart | None:
        """Only an audit's leading gap is drawn, unless every table is shown."""
        leading = next(each for each in self.audit.significant if drivers_of(self.audit, each))
        lines = self._lines
        if len(lines) < 2 or not (self._has_exhibits and (self.conclusion is leading or self.audit.is_full)):
            return None
        bars = [
            Bar(
                0,
                self._shown(line.shortfall),
                at,
                "accent" if line.stands_out else "tint" if line.is_one_value else "paper",
            )
            for at, line in enumerate(lines)
        ]
        return Chart(
            caption=self.say("chart_caption"),
            title=self.finding,
            x=Axis.around([0, *(bar.end for bar in bars)], self.say("part"), "%" * (self.whole == "gap")),
            y=[Category(line.label, self.figure(line.shortfall), line.stands_out) for line in lines],
            panels=[Panel([*bars, Guide("x", 0, "solid")])],
        )


def drivers_of(audit: AuditView, conclusion: ConclusionView) -> list[DriverView]:
    found = audit.results.drivers or ()
    return [DriverView(audit, conclusion, each) for each in found if each.is_of(conclusion.subject)]


def leading_drivers(audits: Sequence[AuditView], conclusions: Sequence[ConclusionView]) -> list[DriverView]:
    """For page one: those in which a gap is concentrated. Then, if the strongest gap has none such, its first."""
    by_name = {audit.name: audit for audit in audits}
    every = ([own for own in drivers_of(by_name[each.audit], each) if not own.adds_nothing] for each in conclusions)
    split = list(filter(None, every))
    if not split:
        return []
    lead, telling = split[0], list[DriverView]()
    for found in split:
        own = [each for each in found if each.found.spread == "concentrated"][:_MOST_OF_A_GAP]
        # Crossings and splits tell of the same people again, so each audit has its say once.
        is_new = all(each.audit is not found[0].audit for each in telling)
        if is_new and found[0].conclusion.found.strength == lead[0].conclusion.found.strength:
            telling += own
    if not any(each in lead for each in telling):
        return [*telling[: _MOST_ON_PAGE_ONE - 1], min(lead, key=lambda each: each.mix_share <= 0.5)]
    return telling[:_MOST_ON_PAGE_ONE]


def driver_steps(drivers: Sequence[DriverView]) -> list[Content]:
    """A step for each gap."""
    by_gap = grouped((id(each.conclusion), each) for each in drivers).values()
    return [[each.step(is_first=not at) for at, each in enumerate(own)] for own in by_gap]
