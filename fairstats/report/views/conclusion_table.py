"""The table of findings: who, where, against whom, by how much, how surely, and what that comes to."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from fairstats import display
from fairstats.records import Limits
from fairstats.report.chart_model import Axis, Chart, Guide, Mark, Panel, Point
from fairstats.report.numbers import DASH
from fairstats.report.phrases import Content, Wording
from fairstats.report.table_model import Cell, Column, Row, Table, heading
from fairstats.report.views.amount_gap import AmountGap
from fairstats.report.views.audit import AuditView
from fairstats.report.views.conclusions import ConclusionView
from fairstats.report.views.evidence import EvidenceView

# In every picture, no gap is at 1 and a worse one further left.
_AXIS = Axis(0, 1.2)
_WIDEST_DRAWN = 0.95
# A gap of a few percent is not stretched to look like a large one.
_LEAST_SCALE = 0.12
MOST_ROWS_EACH = 3
"""For one conclusion on page one."""
say = Wording("conclusion_table")
Audits = Mapping[str | None, AuditView]


@dataclass(frozen=True, eq=False)
class Line:
    """One comparison, as the cells of a row."""

    audit: AuditView
    each: EvidenceView

    def _say(self, name: str, *arguments: object, when: object = True) -> Content:
        return Wording("conclusion_table", self.audit.name)(name, self.each, *arguments, when=when)

    @property
    def _amount(self) -> AmountGap | None:
        return self.each.gap if isinstance(self.each, ConclusionView) else None

    @property
    def kind(self) -> Literal["ratio", "points", "score", "amount", "other"]:
        """What its gap is measured in."""
        each = self.each
        if each.topic in ("rates", "availability"):
            return "ratio"
        if each.topic == "controls" or each.is_of_a_share:
            return "points"
        return "amount" if each.topic == "amount" else "score" if each.topic == "score" else "other"

    def row(self, pointers: Content, further: Mapping[str, Content | Cell]) -> Row:
        found = self.each.found
        is_graded = found.strength and (found.verdict == "behind" or isinstance(self.each, ConclusionView))
        sureness = heading(f"strengths.{found.strength}") if is_graded else say(f"verdicts.{found.verdict}")
        deviations = (
            heading("hidden") if self.each.is_withheld else self.audit.show.deviations(found.z and abs(found.z))
        )
        cells = {
            "against": Cell(self._say("benchmark" if found.against is None else "against"), self._side("theirs")),
            "gap": Cell(self._gap, self._allowing_for, is_bold=found.strength == "strong"),
            "deviations": Cell(deviations, sureness),
            "size": self._size,
        }
        return Row(self._say("who"), {**cells, **further}, [self._say("what", self._side("ours")), pointers])

    def _side(self, side: Literal["ours", "theirs"]) -> Content:
        found = self.each.found
        if self._amount:
            return self._say(f"{side}_in_amount", self._amount.sizes)
        if found.n is None or self.kind in ("other", "amount"):
            return None
        shape = "scores" if self.kind == "score" else "share" if found.against is None else "counts"
        return self._say(f"{side}_{shape}")

    @property
    def _gap(self) -> Content:
        found = self.each.found
        if self.kind == "ratio" and (ratio := found.impact_ratio) is not None:
            if not self.audit.settings.adverse:
                return self._say("times", self.audit.show.ratio(ratio))
            return self._say("times", self.each.multiple(ratio)) if ratio else self._say("higher_rate")
        if self._amount and self._amount.adjusted is not None:
            return self._say("amount", self._amount)
        if self._amount and self._amount.pairs_behind is not None:
            return self._say("ranks", self._amount)
        if self.kind in ("points", "score") and found.gap is not None:
            return self._say(self.kind)
        return self._say("worse")

    @property
    def _allowing_for(self) -> Content:
        each, basis, effect = self.each, self.each.found.basis, self.each.found.after_controls
        if self._amount:
            controls = self._say(
                "allowing_for.controls", when=self._amount.controls and self._amount.adjusted is not None
            )
            return self._say("with_raw_gap", self._amount) if self._amount.raw_in_brief else controls
        if effect == "remains" and isinstance(each, ConclusionView) and each.adjusted:
            return self._say("remains", each.adjusted.found.gap)
        if effect:
            return say(f"after_controls.{effect}")
        return self._say(f"allowing_for.{basis}", when=basis in ("strata", "controls"))

    @property
    def _size(self) -> Cell:
        each, found = self.each, self.each.found
        if self._amount:
            return self._cost(self._amount)
        if each.shortfall:
            return Cell(self._say("people", each.shortfall, each.settings.adverse), self._say("than_equal"))
        if each.is_of_an_error_rate and found.n and found.against_n and found.selected is not None:
            shared_rate = (found.selected + (found.against_selected or 0)) / (found.n + found.against_n)
            if abs(extra := found.selected - found.n * shared_rate) >= 1:
                return Cell(self._say("people", self.audit.show.number(abs(extra)), extra > 0), self._say("errors"))
        return Cell(DASH)

    def _cost(self, gap: AmountGap) -> Cell:
        """A plan of raises has a cost of its own, and two totals for one gap would compete."""
        if not (cost := gap.cost_to_tell):
            return Cell(DASH)
        if (remedy := self.audit.results.remedy) and remedy.people:
            return Cell(gap.view.show.rounded(cost / gap.ours.n), self._say("for_each"))
        return Cell(gap.view.show.rounded(cost), self._say("to_close"))

    @property
    def _limits(self) -> Limits | None:
        found = self.each.found
        if self.kind == "ratio":
            return found.ratio_interval
        return (
            self._amount.interval if self._amount else None if self.kind in ("other", "amount") else found.gap_interval
        )

    @property
    def furthest(self) -> float:
        """How far from no gap its picture must reach."""
        is_a_fraction = self.kind == "points" or self.each.found.scale == "log"
        return max([_LEAST_SCALE * is_a_fraction, *(abs(end or 0) for end in self._limits or ())])

    def interval(self, scale: float) -> Cell:
        """`scale` is the furthest that any line of the same kind reaches."""
        if not (limits := self._limits):
            return Cell(DASH)
        found, show = self.each.found, self.audit.show
        low, high = limits
        symbol: Literal["solid", "open"] = "solid" if found.is_significant else "open"
        marks: list[Mark] = [Guide("x", 1, "solid")]
        if self.kind == "ratio":
            marks = [Guide("x", self.audit.settings.threshold, "benchmark"), *marks]
            marks.append(Point(found.impact_ratio, 0, symbol, limits))
            text = show.ratio_interval(limits)
            if self.audit.settings.adverse:
                text = show.interval((1 / high if high else 0, 1 / low if low else None), _multiple)
        else:
            gap = (self._amount.adjusted if self._amount else found.gap) or 0.0
            # The gap goes against the group whatever its sign, so that sign is the worse one.
            sign = -1 if gap < 0 else 1
            near, far = sorted(sign * (end or 0.0) for end in limits)
            place = [1 - _WIDEST_DRAWN * each / (scale or 1) for each in (abs(gap), far, near)]
            marks.append(Point(place[0], 0, symbol, (place[1], place[2])))
            text = show.interval((near, far), self._in_units)
        return Cell(note=text, chart=Chart(title=say("picture", text), x=_AXIS, y=None, panels=[Panel(marks)]))

    def _in_units(self, size: float) -> str:
        if self._amount:
            return self._amount.view.show.gap(size).lstrip("+")
        return self.audit.show.points(size) if self.kind == "points" else self.audit.show.score(size)


def _multiple(times: float) -> str:
    return display.number(times, 2 * (times < 10), lines=(1,))


def compared_in(audit: AuditView, conclusion: ConclusionView) -> list[EvidenceView]:
    """A conclusion, and what cannot be left out beside it: who passed, the other error, pay's whole, strong parts."""
    beside: EvidenceView | None = conclusion.whole_or_part
    if conclusion.topic == "score" and conclusion.analysis:
        beside = audit.rates_of(conclusion.analysis, conclusion.subject.group, conclusion.found.against)
        # Against some other group, a gap that is not significant says nothing of this one.
        if beside and beside.found.against != conclusion.found.against and not beside.found.is_significant:
            beside = None
    elif conclusion.is_of_an_error_rate:
        beside = conclusion.other_error_rate
    told = [each for each in (conclusion, beside) if each]
    strata = {each.found.stratum for each in told}
    return [*told, *(each for each in conclusion.strong_parts if each.found.stratum not in strata)]


def pictured_table(audits: Audits, shown: Sequence[ConclusionView], marks: Callable[[ConclusionView], str]) -> Table:
    """For page one and the terminal. `marks` point from a row to the notes that bear on it."""
    lines = [
        (each, Line(audits[each.audit], one))
        for each in shown
        for one in compared_in(audits[each.audit], each)[:MOST_ROWS_EACH]
    ]
    scales: dict[object, float] = {}
    for each, line in lines:
        scales[each.audit, line.kind] = max(scales.get((each.audit, line.kind), 0), line.furthest)
    rows = [line.row(marks(each), {"interval": line.interval(scales[each.audit, line.kind])}) for each, line in lines]
    levels = {each.interval_level for each in shown}
    interval = heading("interval", *levels) if len(levels) == 1 else heading("columns.interval")
    columns = [*_opening_columns(), Column("interval", interval), "deviations", "size"]
    return Table(None, columns, rows, style="text summary", label=say("label"), most_unbroken=0)


def numbered_table(audits: Audits, shown: Sequence[ConclusionView], notes: Sequence[Content]) -> Table:
    """With the p-values, and the section in which each is told."""
    rows = []
    for each in shown:
        audit = audits[each.audit]
        link = say("link", chapter := audit.chapter_of(each), when=chapter)
        repeats = Wording("conclusion_table", audit.name)("lies_in", each, when=each.subject.accounted_for_by)
        # Page one counts the strong ones that stand beside a conclusion, so they are listed too.
        for one in (one for one in compared_in(audit, each) if one is each or one.found.strength == "strong"):
            p_values = {"p_alone": audit.show.p_value(one.found.p), "p_report": audit.show.p_value(one.found.p_report)}
            rows.append(Line(audit, one).row([repeats, link, "†" * bool(one.found.primary)], p_values))
    columns = [*_opening_columns(), "deviations", "size", "p_alone", "p_report"]
    return Table(say("caption"), columns, rows, notes, style="text conclusions")


def _opening_columns() -> list[str | Column]:
    return [Column("who", say("who_heading")), Column("against", say("against_heading")), "gap"]
