"""One gap in an amount, and the sentences that tell it."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from fairstats.records import Limits
from fairstats.report.phrases import Content, Wording
from fairstats.results.amounts import AmountGroup, AmountPair, JointGap
from fairstats.results.comparisons import Comparison, turned_gap

if TYPE_CHECKING:
    from fairstats.report.views.amount_table import AmountTableView

AmountRow = AmountGroup | AmountPair

_NOTABLE_RAW_GAP = 0.01
_NOTABLE_MOVE = 0.1
_NOTABLE_SHARE = 0.05
say = Wording("amounts")


def direction_of(row: AmountRow, *, is_own: bool = True) -> Literal["lower", "higher", "equal"]:
    difference = row.ranks.z if row.ranks and row.adjusted_gap is None else row.adjusted_gap
    return "equal" if not difference else "higher" if (difference > 0) == is_own else "lower"


@dataclass(frozen=True, eq=False)
class AmountGap:
    """A row of a table or one of its pairs, from either side."""

    view: "AmountTableView"
    row: AmountRow
    ours: AmountGroup
    theirs: AmountGroup

    @property
    def is_own(self) -> bool:
        return self.row.group == self.ours.group

    @property
    def turned(self) -> "AmountGap":
        return replace(self, ours=self.theirs, theirs=self.ours)

    @property
    def within(self) -> AmountPair | None:
        """The row, if it is about one category of a control."""
        return self.row if isinstance(self.row, AmountPair) and self.row.stratum else None

    @property
    def whole(self) -> "AmountGap":
        """The same two sides over the whole table."""
        return self.view.gap(self.ours.group, self.theirs.group) or self

    @property
    def controls(self) -> list[str]:
        return [name for name in self.view.controls if not self.within or name != self.within.control]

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
        return self._from_our_side(self.row.mean_gap)

    @property
    def median_gap(self) -> float | None:
        return self._from_our_side(self.row.median_gap)

    def _from_our_side(self, gap: float | None) -> float | None:
        return gap if gap is None or self.is_own else -gap / (1 + gap) if gap > -1 else None

    @property
    def difference(self) -> float | None:
        ours, theirs = self.ours.mean, self.theirs.mean
        return None if ours is None or theirs is None else ours - theirs

    @property
    def sizes(self) -> tuple[int, int]:
        """The people on each side whom the test rests on; everyone, where those counts are hidden."""
        ranks, counts = self.row.ranks, self.within and (self.within.n, self.within.against_n)
        if ranks and self.row.tested_by == "ranks" and ranks.tested and ranks.reference_tested:
            counts = ranks.tested, ranks.reference_tested
        if counts:
            return counts if self.is_own else (counts[1], counts[0])
        ours, theirs = ((side.modelled or side.n) - (side.set_aside or 0) for side in (self.ours, self.theirs))
        return ours, theirs

    @property
    def on_those_modelled(self) -> float | None:
        """The gap before any control, among the people who have a value for each."""
        gap = self.row.steps[0].gap if self.row.steps else None
        return gap if self.is_own else turned_gap(gap, None, self.view.table.scale)[0]

    @property
    def lacking_controls(self) -> Content:
        """Where they are many, it may be their absence that moves the gap, and not the controls."""
        lacking = [(side.n - (side.modelled or side.n), side.n) for side in (self.ours, self.theirs)]
        is_notable = self.on_those_modelled is not None and any(count >= _NOTABLE_SHARE * n for count, n in lacking)
        return say("lacking_controls", self, sum(count for count, _ in lacking), when=is_notable)

    @property
    def cost(self) -> float | None:
        cost = self.row.cost_to_close if self.is_own else self.row.reference_cost_to_close
        return None if cost is None else abs(cost)

    @property
    def per_person(self) -> float | None:
        """The gap for each person, where the model gives it as a percentage."""
        return self.cost / self.ours.n if self.cost and self.view.show.is_log else None

    @property
    def points(self) -> float | None:
        """A gap in a percentage, in points: how far the group's mean would have to move to close it."""
        show, gap, mean = self.view.show, self.adjusted, self.ours.mean
        is_known = show.is_percent and show.is_log and not self.within
        return abs(mean * gap / (1 + gap)) if is_known and gap and mean else None

    def points_for(self, gap: float) -> float | None:
        """Roughly the same for a gap among some of these people, where it comes to a tenth of a point."""
        show, mean = self.view.show, self.theirs.mean
        return abs(mean * gap) if show.is_percent and show.is_log and mean and abs(mean * gap) >= 0.1 else None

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
        view, stratum = self.view, self.within.stratum if self.within else None
        return view.digest.comparison(view.table, self.ours.group, "amount", against=self.theirs.group, stratum=stratum)

    @property
    def joint(self) -> JointGap | None:
        """The same gap with the other attributes allowed for too."""
        sides = self.ours.group, self.theirs.group
        return next(
            (each for each in self.view.joint_gaps if (each.group, each.against) == sides and not self.within), None
        )

    @property
    def statement(self) -> Content:
        """It begins in lower case."""
        view, place = self.view, say("in_category", self.within, when=self.within)
        if self.adjusted is None:
            ranked = "ranked_alike" if self.direction == "equal" else "ranked"
            ending = say(ranked if self.row.tested_by == "ranks" else "size_withheld", self)
            return [place, say("within_splits", when=view.is_combined), ending]
        scope = "within_splits_allowing_for" if view.is_combined else "allowing_for"
        opening = say(scope, self) if self.controls else say("within_splits", when=view.is_combined)
        return [place, opening, say("differed" if self.adjusted else "did_not_differ", self)]

    def figures(self, z: float | None, *, short: bool) -> Content:
        if short:
            return [say("sides_in_brief", self, z), self.raw_in_brief, self.jointly, self.measures]
        pairs = say("pairs", self, when=self.pairs_behind is not None and self.adjusted is None)
        return [say("sides_in_full", self, z), pairs, self.means, self.measures, self.jointly, self._in_money]

    @property
    def _in_money(self) -> Content:
        view, joint = self.view, self.view.joint
        if self.adjusted is None or self.within:
            return None
        if view.is_rate:
            return self.proportion
        if not view.is_money:
            return None
        if joint and joint.cost_to_close and (found := self.comparison) and found.strength == "strong":
            whom = [view.words.members(each.group, each.by) for each in joint.gaps if each.cost_to_close]
            return say("total_cost", view, joint.cost_to_close, whom)
        return say("cost", self, when=self.cost_to_tell)

    @property
    def proportion(self) -> Content:
        """A percentage of a rate is easily taken for points."""
        is_in_doubt = self.view.is_rate and self.view.show.is_log and self.adjusted is not None and not self.points
        return say("proportion", self, when=is_in_doubt)

    @property
    def cost_to_tell(self) -> float | None:
        """In a sum of money. With several attributes it is from their joint model, so that costs can be added."""
        if self.adjusted is None or self.within or not self.view.is_money:
            return None
        # Nobody would propose raises for the group whose mean is the higher, unless like was compared with like.
        if not self.view.controls and (self.mean_gap or 0.0) * self.adjusted < 0:
            return None
        if (joint := self.joint) and joint.accounted_for_by:
            return None
        return abs(joint.cost_to_close) if joint and joint.cost_to_close else self.cost

    @property
    def means(self) -> Content:
        """The raw gap. For one category it is that of the whole table, with the adjusted gap there."""
        whole = self.whole
        overall = say("over_all_categories", self, whole, when=self.within and whole.adjusted is not None)
        return [overall, say("means", whole, bool(self.within), when=whole.difference is not None)]

    @property
    def raw_in_brief(self) -> Content:
        is_adjusted = self.view.controls and self.adjusted is not None and not self.within
        return say("raw_in_brief", self, when=is_adjusted and self.difference is not None)

    @property
    def measures(self) -> Content:
        """Where the mean, the median and the geometric mean do not tell one story."""
        mean, median = self.mean_gap, self.median_gap
        if not mean or not median:
            return None
        is_notable = min(abs(mean), abs(median)) >= _NOTABLE_RAW_GAP
        if self.row.measures_disagree:
            return say("measures_disagree", self, when=is_notable or not self.view.controls)
        return say("mean_and_median_disagree", self, when=mean * median < 0 and is_notable)

    @property
    def jointly(self) -> Content:
        if not (joint := self.joint):
            return None
        if joint.accounted_for_by:
            return say("accounted_for", self.view, joint)
        if joint.p is None or joint.adjusted_gap is None or not self.adjusted:
            return None
        if joint.verdict == "not_significant":
            return say("jointly_in_doubt", self.view, joint)
        return say("jointly", self.view, joint, when=abs(joint.adjusted_gap / self.adjusted - 1) >= _NOTABLE_MOVE)

    @property
    def uncertainty(self) -> Content:
        """The interval, and any other test that gives the other verdict."""
        if self.row.is_refuted(self.view.spec.alpha):
            return say("refuted", self, when=self.comparison)
        return [say("interval", self), self.other_error] if self.interval else None

    @property
    def other_error(self) -> Content:
        if (p := self.other_p) is None:
            return None
        return say("other_error_finds_" + ("one" if p < self.view.spec.alpha else "none"), self)

    @property
    def as_in_tables(self) -> Content:
        return say("measured_the_other_way", self, when=not self.is_own and self.adjusted is not None)
