"""One gap in an amount, and the sentences that tell it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from fairstats.records import Limits
from fairstats.report.phrases import Content, Wording
from fairstats.results.amounts import AmountGroup
from fairstats.results.comparisons import Comparison

if TYPE_CHECKING:
    from fairstats.report.views.amount_table import AmountTableView

say = Wording("amounts")


def direction_of(row: AmountGroup, *, is_own: bool = True) -> Literal["lower", "higher", "equal"]:
    difference = row.ranks.z if row.ranks and row.adjusted_gap is None else row.adjusted_gap
    return "equal" if not difference else "higher" if (difference > 0) == is_own else "lower"


@dataclass(frozen=True, eq=False)
class AmountGap:
    """A row of a table, from the side of its group or of the reference."""

    view: "AmountTableView"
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
    def per_person(self) -> float | None:
        """The gap for each person, where the model gives it as a percentage."""
        return self.cost / self.ours.n if self.cost and self.view.show.is_log else None

    @property
    def direction(self) -> str:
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
    def comparison(self) -> Comparison | None:
        return self.view.digest.comparison(self.view.table, self.ours.group, "amount", against=self.theirs.group)

    @property
    def statement(self) -> Content:
        """It begins in lower case."""
        view = self.view
        if self.adjusted is None:
            ranked = "ranked_alike" if self.direction == "equal" else "ranked"
            return [say("within_splits", when=view.is_combined), say(ranked, self)]
        scope = "within_splits_allowing_for" if view.is_combined else "allowing_for"
        opening = say(scope, view) if view.controls else say("within_splits", when=view.is_combined)
        return [opening, say("averaged" if self.adjusted else "averaged_alike", self)]

    def figures(self, z: float | None, *, short: bool) -> Content:
        if short:
            return say("sides_in_brief", self, z)
        view = self.view
        if self.adjusted is None:
            size = say("pairs", self)
        elif view.is_rate:
            size = say("proportion", self, when=view.show.is_log)
        else:
            size = say("cost", self, when=view.is_money and self.cost)
        return [say("sides_in_full", self, z), size, self.means]

    @property
    def means(self) -> Content:
        return say("means", self, when=self.difference is not None)

    @property
    def uncertainty(self) -> Content:
        """The interval, and the other standard error if that gives the other verdict."""
        if not self.interval:
            return None
        other = (
            "other_error_finds_none" if (found := self.comparison) and found.is_significant else "other_error_finds_one"
        )
        return [say("interval", self), say(other, self, when=self.other_p is not None)]

    @property
    def as_in_tables(self) -> Content:
        return say("measured_the_other_way", self, when=not self.is_own and self.adjusted is not None)

    @property
    def basis(self) -> Content:
        return say("by_ranks") if self.adjusted is None else say("with_controls", when=self.view.controls)
