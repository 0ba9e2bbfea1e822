"""One table of an amount, with its gaps, charts and notes."""

from dataclasses import dataclass

from fairstats import display
from fairstats.records import Limits
from fairstats.report.charts import Rows, amount_rows
from fairstats.report.grouping import grouped
from fairstats.report.views.amount_figures import Figures, direction_of
from fairstats.report.words import Words
from fairstats.results.amounts import AmountGroup, Amounts
from fairstats.results.audit import Results
from fairstats.results.comparisons import ComparisonIndex, Strength

_MOST_PATHS = 3
NOTABLE_GROUP = 30


@dataclass(frozen=True, eq=False)
class Gap:
    """A row of a table, from the side of its group or of the reference."""

    view: "TableView"
    row: AmountGroup
    ours: AmountGroup
    theirs: AmountGroup

    @property
    def is_own(self) -> bool:
        return self.row is self.ours

    @property
    def who(self) -> str:
        words, table = self.view.words, self.view.table
        return f"{words.members(self.ours.group, table.by)} {words.where(table.split)}".strip()

    @property
    def others(self) -> str:
        return self.view.words.members(self.theirs.group, self.view.table.by)

    @property
    def adjusted(self) -> float | None:
        return self.view.table.gap_of(self.row, self.ours.group)[0]

    @property
    def interval(self) -> Limits | None:
        return self.view.table.gap_of(self.row, self.ours.group)[1]

    @property
    def mean_gap(self) -> float | None:
        gap = self.row.mean_gap
        return gap if gap is None or self.is_own else -gap / (1 + gap) if gap > -1 else None

    @property
    def difference(self) -> float | None:
        ours, theirs = self.ours.mean, self.theirs.mean
        return None if ours is None or theirs is None else ours - theirs

    @property
    def sizes(self) -> tuple[int, int]:
        """The people on each side whom the test rests on; everyone, where those counts are hidden."""
        ranks = self.row.ranks
        if ranks and self.row.tested_by == "ranks" and ranks.tested and ranks.reference_tested:
            counts = ranks.tested, ranks.reference_tested
            return counts if self.is_own else (counts[1], counts[0])
        ours, theirs = ((side.modelled or side.n) - (side.set_aside or 0) for side in (self.ours, self.theirs))
        return ours, theirs

    @property
    def cost(self) -> float | None:
        cost = self.row.cost_to_close if self.is_own else self.row.reference_cost_to_close
        return None if cost is None else abs(cost)

    @property
    def each(self) -> float | None:
        """The gap for each person, where the model gives it as a percentage."""
        return self.cost / self.ours.n if self.cost and self.view.figures.is_log else None

    @property
    def direction(self) -> str:
        """Lower, higher or equal."""
        return direction_of(self.row, is_own=self.is_own)

    @property
    def pairs_behind(self) -> float | None:
        """Of pairs of one person from each side, the share in which this side's fares worse."""
        ranks = self.row.ranks
        return max(ranks.share_higher, 1 - ranks.share_higher) if ranks and self.row.tested_by == "ranks" else None

    @property
    def other_p(self) -> float | None:
        """By the standard error that does not decide, where that disagrees on significance."""
        other = self.row.p_classical if self.view.spec.errors == "hc3" else self.row.p_hc3
        return other if self.row.errors_disagree else None

    @property
    def is_significant(self) -> bool:
        return self.view.is_significant(self.row)


@dataclass(frozen=True, slots=True)
class Line:
    """One step from the raw gap to the adjusted one."""

    control: str | None
    gap: float
    part: float | None
    is_with_next: bool
    """Its part is given with that of a later control, which it overlaps."""


class TableView:
    def __init__(
        self, table: Amounts, words: Words, results: Results, comparisons: ComparisonIndex, *, is_rate: bool
    ) -> None:
        self.table, self.words, self.spec = table, words, results.settings
        self._conclusions = [each for each in results.conclusions if (each.by, each.split) == (table.by, table.split)]
        self._comparisons = comparisons
        self.figures = Figures.of(table)
        self.is_combined = bool(self.spec.split_names and not table.split)
        self.has_money = not self.is_combined
        self.has_cost = self.has_money and not is_rate
        self.controls = [name for name in self.spec.control if name not in table.aliased]
        """Those that the model allows for."""
        self.modelled = [row for row in table.others if row.coefficient is not None]
        self.with_errors = [row for row in self.modelled if row.standard_error is not None]
        self.ranked = [row for row in table.others if row.ranks]
        self.untested = [row for row in table.others if row.p is None and row.coefficient is None]
        self.smallest_log10_p = min((row.log10_p or 0.0 for row in table.others), default=1.0)
        self.leaves_some_out = any(self.compared(row) not in (None, row.n) for row in self.modelled)
        self.is_geometric = self.figures.is_log and not (self.controls or self.is_combined)
        """Whether the model's gap is a raw one that will not match the gap in means."""
        is_matched = any(row.ranks and row.ranks.within_controls for row in self.ranked)
        self.ranks_within_controls = bool(self.controls) and is_matched

    @property
    def title(self) -> str:
        splits = self.words.columns(self.spec.split_names)
        return self.words.subject(self.table) + (f": every {splits} combined" if self.is_combined else "")

    def is_significant(self, row: AmountGroup) -> bool:
        found = self._comparisons.between(self.table, row.group, self.table.reference, "amount")
        return found is not None and found.is_significant

    def label(self, name: str) -> str:
        return self.words.group(name, self.table.by)

    def gap(self, group: str, against: str | None) -> Gap | None:
        row, ours, theirs = self.table.between(group, against), self.table.named(group), self.table.named(against)
        return Gap(self, row, ours, theirs) if row and ours and theirs else None

    @property
    def gaps(self) -> list[Gap]:
        return [gap for row in self.table.others if (gap := self.gap(row.group, self.table.reference))]

    def strength(self, name: str) -> Strength | None:
        return next((each.strength for each in self._conclusions if each.group == name), None)

    @property
    def drawn(self) -> list[AmountGroup]:
        """The groups whose distribution can be drawn, if two can."""
        rows = [row for row in self.table.groups if {"25", "75"} <= (row.percentiles or {}).keys()]
        return rows if len(rows) > 1 else []

    @property
    def traced(self) -> list[AmountGroup]:
        """The rows whose path is shown: those behind a conclusion, or else the largest raw gap of a sizeable group."""
        rows = [row for row in self.table.others if row.steps and len(row.steps) > 1]
        found = [row for row in rows if row.p is None or self.is_significant(row)]
        if self.spec.detail == "full":
            return rows
        widest = sorted(rows, key=lambda row: (row.n < NOTABLE_GROUP, -abs(row.steps[0].gap if row.steps else 0)))
        return sorted(found, key=lambda row: row.log10_p or 0.0)[:_MOST_PATHS] or widest[:1]

    @staticmethod
    def path(row: AmountGroup) -> list[Line]:
        """Controls that overlap have one part between them, which stands beside the last."""
        parts = {each.controls[-1]: each.part for each in row.explained_by or ()}
        earlier = {name for each in row.explained_by or () for name in each.controls[:-1]}
        return [
            Line(step.control, step.gap, parts.get(step.control or ""), step.control in earlier)
            for step in row.steps or ()
        ]

    def step_label(self, control: str | None) -> str:
        return "No control" if control is None else f"+ {display.capital(self.words.column(control))}"

    @property
    def distributions(self) -> Rows:
        values = [value for row in self.drawn for value in (row.percentiles or {}).values()]
        return amount_rows([self.label(row.group) for row in self.drawn], values)

    def path_chart(self, row: AmountGroup) -> Rows:
        steps, times = row.steps or (), 100 if self.figures.is_log else 1
        values = [times * gap for gap in (0, *(step.gap for step in steps), *(row.interval or ()))]
        return amount_rows([self.step_label(step.control) for step in steps], values, right=62)

    @staticmethod
    def compared(row: AmountGroup) -> int | None:
        """The people whom the row's test rests on."""
        return row.ranks.tested if row.ranks and row.tested_by == "ranks" else row.comparable

    def count(self, row: AmountGroup) -> int | None:
        """Beside a gap. Under hiding the number compared is withheld, and the group's size stands for it."""
        return row.n if self.spec.hide_under else self.compared(row)

    def why_no(self, *fields: str) -> dict[str, list[str]]:
        """Groups by the reason for the first of these fields that they lack."""
        return grouped(
            (why, row.group)
            for row in self.table.groups
            if (why := next(filter(None, map(row.reasons.get, fields)), None))
        )

    @property
    def without_match(self) -> dict[str, int]:
        """By group, the people in the model who have a category with nobody of the reference in it."""
        counts = {
            row.group: (row.modelled or 0) - (row.set_aside or 0) - row.comparable
            for row in self.table.others
            if row.comparable is not None and row.coefficient is not None
        }
        return {name: count for name, count in counts.items() if count}
