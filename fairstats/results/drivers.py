"""Where a gap arises: a conclusion's shortfall, split by the values of a column."""

from typing import Literal

from fairstats.records import Public, Record, Simulated
from fairstats.results.comparisons import Comparison, Subject, place_of
from fairstats.results.conclusions import Conclusion

Spread = Literal["concentrated", "uneven", "general", "untested"]
"""Some values stand out; the gap varies, but none stands out; nothing shows that it varies; or nothing could tell.

Reasons that stand out only because the group had more of every reason are `general`.
"""


class DriverPart(Record):
    """One value of the column. Its counts are of the conclusion's two sides."""

    value: str
    shortfall: float | None
    """Negative where the group did better here."""
    stands_out: bool
    p_adjusted: float | None = None
    """After Holm: of a place's gap against the others', where they differ at all; or of a reason's two shares."""
    n: int | None = None
    selected: int | None = None
    against_n: int | None = None
    against_selected: int | None = None
    """Of a reason, `n` and `against_n` count those who were given it."""
    gap: float | None = None
    """Of an amount, in a place that stands out: the adjusted gap there, rounded so that nobody's amount follows."""
    pooled: int | None = None
    """Of an amount: the number of values in this part, which have too few people for a cost each."""


class Driver(Subject):
    """One conclusion and one column. The parts and `mix` add up to `shortfall`."""

    against: Public[str]
    stratum: str | None = None
    measure: Public[Literal["rate", "amount"]]
    column: Public[str]
    kind: Public[Literal["place", "reason"]]
    """A reason is a column that only the unfavourable decisions have."""
    spread: Public[Spread]
    shortfall: float | None
    """The conclusion's. Of an amount it is the cost to close, without its sign."""
    mix: float | None
    """What comes from the group being where both sides fared worse. It is 0 for a reason, and for a control."""
    p_differs: Simulated[float | None]
    """The test of whether the gap is the same in every place."""
    draws: int | None = None
    """Where that was simulated."""
    parts: tuple[DriverPart, ...]
    """The largest first."""
    reasons: dict[str, str] = {}

    def is_of(self, conclusion: Comparison) -> bool:
        is_same_group = (place_of(self), self.group) == (place_of(conclusion), conclusion.group)
        return is_same_group and self.measure == conclusion.measure


def to_split(conclusion: Conclusion) -> Conclusion | None:
    """The gap that drivers split. For an amount's gap within a category, it is the whole table's.

    A gap in scores, in a criterion, after controls on a decision or against a benchmark has no parts.
    """
    if conclusion.measure == "amount" and conclusion.stratum:
        wholes = [each for each in conclusion.support if not each.stratum]
        whole = min(wholes, key=lambda each: each.against != conclusion.against, default=None)
        return to_split(conclusion.model_copy(update=dict(whole))) if whole else None
    has_parts = conclusion.measure in ("rate", "amount") and conclusion.strength in ("strong", "suggestive")
    return conclusion if has_parts else None
