"""An amount, such as pay or a price, compared between groups. Every sign is the group's less the reference's."""

from typing import ClassVar, Literal

from fairstats.records import Caveat, Limits, Public, Record
from fairstats.results.comparisons import Scale, Verdict, turned_gap
from fairstats.results.hiding import HiddenParts
from fairstats.results.models import FittedModel, Shape


class GapStep(Record):
    """The gap once one more control is in the model."""

    control: Public[str | None]
    """Null for the gap before any control."""
    coefficient: Public[float]
    gap: Public[float]
    """In the unit of `adjusted_gap`."""


class ExplainedPart(Record):
    """What a control explains, on the model's scale: its gap in means times its coefficient."""

    controls: Public[tuple[str, ...]]
    """Several where they overlap so that any division among them would be arbitrary."""
    part: Public[float]


class Ranks(Record):
    """A rank test. It shows that a group ranks lower or higher, and not by how much."""

    share_higher: Public[float]
    """Of pairs of one person from each side, the share in which the group's has more, a tie counting half."""
    z: Public[float]
    p: Public[float]
    log10_p: Public[float]
    method: Public[str]
    within_controls: Public[bool]
    """Whether people were ranked only against those with the same value of every control."""
    tested: int | None = None
    reference_tested: int | None = None
    """Those of each side who had someone of the other to be ranked against."""


class Permutation(Record):
    """The gap among shuffles of the residuals, within a control's categories. A strong conclusion needs it too."""

    p: Public[float]
    draws: Public[int | None] = None
    """Left out where the p is from the exact mean, variance and skewness of all the shuffles."""


class GroupAverages(Record):
    """What can be said of a group alone."""

    group: Public[str]
    labels: Public[dict[str, str]]
    n: Public[int]
    mean: Public[float | None] = None
    median: Public[float | None] = None
    percentiles: Public[dict[str, float] | None] = None
    """Those of 10, 25, 50, 75 and 90 that have at least five people on each side."""
    reasons: dict[str, str] = {}


class RawGaps(Record):
    """The gaps before any control."""

    mean_gap: Public[float | None] = None
    median_gap: Public[float | None] = None
    """These two are fractions of the reference's figure."""
    reasons: dict[str, str] = {}


class ModelSizes(Record):
    """How many of the group the model rests on."""

    modelled: int | None = None
    """Those with a value for every control."""
    set_aside: int | None = None
    """Those of them whom the model fits exactly, such as the only holder of a job title."""
    comparable: int | None = None
    """Those not set aside, each of whose categories also holds someone of the reference."""


class AmountTest(Record):
    """Could the gap be chance?"""

    tested_by: Public[Literal["model", "ranks"] | None] = None
    """Which test gives `p`."""
    p: Public[float | None] = None
    log10_p: Public[float | None] = None
    behind: Public[Literal["group", "reference"] | None] = None
    """The side that fares worse by that test, significantly or not."""
    ranks: Public[Ranks | None] = None
    permutation: Public[Permutation | None] = None
    """For a significant gap, where a side has under 30 people or the amounts are heavily tied."""
    rests_on_one: bool | None = None
    """For a significant gap with under `min_per_group` people on a side: whether one changed amount would undo it."""
    reasons: dict[str, str] = {}

    def is_significant(self, alpha: float) -> bool:
        return self.p is not None and self.p < alpha and not self.is_refuted(alpha)

    def is_refuted(self, alpha: float) -> bool:
        """Whether the permutation did not bear out a significant `p`."""
        return self.permutation is not None and self.permutation.p >= alpha


class ModelGap(Record):
    """The gap that the model gives."""

    coefficient: Public[float | None] = None
    standard_error: Public[float | None] = None
    df: float | None = None
    """These two, with `interval`, follow the `errors` setting."""
    hc3_error: Public[float | None] = None
    p_hc3: Public[float | None] = None
    classical_error: Public[float | None] = None
    p_classical: Public[float | None] = None
    errors_disagree: Public[bool | None] = None
    """True where one of the two standard errors makes the gap significant, and the other does not."""
    measures_disagree: Public[bool | None] = None
    """True where, before any control, both the mean and the median go against the gap in geometric means."""
    adjusted_gap: Public[float | None] = None
    """exp(coefficient) - 1 on the log scale, and else the coefficient."""
    interval: Public[tuple[float, float] | None] = None
    reasons: dict[str, str] = {}


class GapInMoney(Record):
    """That gap in percent and in the amount's own unit, and what closing it would cost."""

    mean_without_gap: Public[float | None] = None
    """The group's mean with the adjusted gap closed."""
    gap_in_percent: Public[float | None] = None
    percent_interval: Public[tuple[float, float] | None] = None
    """The adjusted gap as a fraction; on the linear scale, of `mean_without_gap`."""
    gap_in_money: Public[float | None] = None
    money_interval: Public[tuple[float, float] | None] = None
    """The adjusted gap for each person, in the amount's own unit; on the log scale, at `mean_without_gap`."""
    cost_to_close: Public[float | None] = None
    """The change in the whole group's total that would bring the coefficient to 0. Negative where it gets more."""
    reference_cost_to_close: Public[float | None] = None
    """The change in the reference's total that would do so instead."""
    reasons: dict[str, str] = {}


class GapExplained(Record):
    """What the controls explain."""

    explained: Public[float | None] = None
    """The raw gap on the model's scale, less the coefficient."""
    explained_by: Public[tuple[ExplainedPart, ...] | None] = None
    steps: Public[tuple[GapStep, ...] | None] = None
    reasons: dict[str, str] = {}


# The fields of the last base come first.
class AmountComparison(GapExplained, GapInMoney, ModelGap, AmountTest, ModelSizes):
    """One group against the reference, by the model or by ranks."""

    accounted_for_by: dict[str, str] | None = None
    """With the splits combined: where they differ, the one without which the rest show no gap."""


class AmountGroup(AmountComparison, RawGaps, GroupAverages):
    """One group. The reference has no gaps; and with the splits combined, nobody has a mean or a cost."""


class AmountPair(AmountComparison, RawGaps):
    """A group against one that is not the reference; or against the reference, within one category of a control.

    Where a field speaks of the reference, it means `against`. A gap in one category has no raw gap and no cost.
    """

    group: Public[str]
    against: Public[str]
    n: Public[int]
    against_n: Public[int]
    control: Public[str | None] = None
    stratum: Public[str | None] = None
    """The category. Its gap is from a model of its own people, as `split` would give."""


class GapByCategory(Record):
    """Whether a group's gap from the reference is the same in every category of a control."""

    group: str
    control: str
    categories: int
    """Those with at least five people on each side."""
    p: float
    log10_p: float
    differs: bool


class Amounts(Record):
    """One table: the groups of one attribute, or of two crossed, in one split or in all of them combined."""

    # What places the table of a decision, besides `by` and `split`.
    stage: ClassVar[None] = None
    outcome_class: ClassVar[None] = None
    age_threshold: ClassVar[None] = None

    by: Public[tuple[str, ...]]
    split: Public[dict[str, str]]
    reference: str | None
    reference_fixed: Public[bool]
    scale: Public[Scale]
    n: int | None
    """Everyone with an amount, unknowns included. This and the next two are null only where they are hidden."""
    unknown: int | None
    modelled: int | None
    """Those with a known group and a value for every control."""
    set_aside: int | None = None
    aliased: Public[tuple[str, ...]] = ()
    """Controls that add nothing to the others."""
    forms: Public[dict[str, Shape] | None] = None
    """How each control is in the model."""
    floor: Public[int]
    """No mean or median is given for fewer people, nor a mean from which theirs would follow by subtraction."""
    reasons: dict[str, str] = {}
    caveats: tuple[Caveat, ...]
    groups: tuple[AmountGroup, ...]
    pairs: tuple[AmountPair, ...] | None = None
    """Unless the reference was named, every other pair. With over 8 groups, each and the one it trails most surely."""
    gaps_by_category: tuple[GapByCategory, ...] | None = None
    within: tuple[AmountPair, ...] | None = None
    """Where a gap differs between categories: those in which it is clearest, up to five in each direction."""
    model: FittedModel | None = None
    hidden: HiddenParts | None = None

    def named(self, name: str | None) -> AmountGroup | None:
        return next((group for group in self.groups if group.group == name), None)

    @property
    def others(self) -> tuple[AmountGroup, ...]:
        """The groups that are set against the reference."""
        return tuple(group for group in self.groups if group.group != self.reference)

    def between(self, one: str, other: str | None, stratum: str | None = None) -> AmountGroup | AmountPair | None:
        """The row that compares two groups, whichever way round."""
        if stratum is None and self.reference in (one, other):
            return self.named(one if other == self.reference else other)
        pairs = (self.within if stratum else self.pairs) or ()
        return next(
            (each for each in pairs if {each.group, each.against} == {one, other} and each.stratum == stratum), None
        )

    def gap_of(self, row: AmountGroup | AmountPair, side: str) -> tuple[float | None, Limits | None]:
        """A row's adjusted gap and its interval, from the side of its group or of the reference."""
        if side == row.group:
            return row.adjusted_gap, row.interval
        return turned_gap(row.adjusted_gap, row.interval, self.scale)


class JointGap(Record):
    """A gap once the other attributes are allowed for too."""

    by: Public[tuple[str, ...]]
    group: Public[str]
    against: Public[str]
    verdict: Public[Verdict]
    is_concluded: Public[bool]
    """Whether the group's own table has this gap as strong evidence against it."""
    accounted_for_by: Public[tuple[str, ...] | None] = None
    """The other attributes, where they leave a significant gap both clearly smaller and not significant."""
    coefficient: Public[float | None]
    standard_error: Public[float | None]
    adjusted_gap: Public[float | None]
    interval: Public[tuple[float, float] | None]
    p: Public[float | None]
    cost_to_close: Public[float | None] = None
    """For a concluded gap that is not accounted for, in one split."""
    reasons: dict[str, str] = {}


class JointModel(Record):
    """All the attributes in one model, for one split or for all of them combined."""

    by: Public[tuple[str, ...]]
    split: Public[dict[str, str]]
    gaps: tuple[JointGap, ...]
    cost_to_close: Public[float | None] = None
    """The sum of the gaps' own. Unlike the tables' costs added up, it counts no gap twice."""
    model: FittedModel | None = None
    reasons: dict[str, str] = {}
