"""Other ways to decide about the same people. No field is public: the people who move are often very few."""

from typing import Literal

from fairstats.records import Limits, Record


class Alternative(Record):
    """One other way to decide, for one group against the reference, the largest group, or that of a conclusion."""

    name: str
    """The column, or the weighting in words."""
    kind: Literal["score", "decision", "weighting"]
    weights: dict[str, float] | None
    """By component."""
    by: tuple[str, ...]
    split: dict[str, str]
    """Empty for the splits combined."""
    age_threshold: int | None = None
    group: str
    against: str
    n: int
    selected: int
    """The group's yeses under this alternative."""
    present_selected: int
    against_n: int
    against_selected: int
    total_selected: int
    """Everyone's yeses in the split. Ties, or another decision, may give more or fewer than now."""
    present_total_selected: int
    impact_ratio: float | None
    """It and `present_ratio` are worked out within any strata and splits. The counts are still of everyone."""
    present_ratio: float | None
    change: float | None
    change_interval: Limits | None
    """At 1 - alpha, as if this were the only alternative and the only comparison."""
    search_interval: Limits | None
    """The same with alpha divided by `searched`. It decides `impact`."""
    searched: int
    """The number of alternatives times the number of pairs of groups that the whole audit compares."""
    moved_in: int
    """The group's people whose decision turns favourable."""
    moved_out: int
    impact: Literal["less", "more", "unclear"]
    """Whether the ratio is shown to move nearer to 1, or further from it."""
    p: float | None = None
    """Of the gap under this alternative. Given where there is evidence of a gap now, where `impact` is clear, and where
    a gap would widen past the threshold."""
    significant: bool | None = None
    survives_adjustment: bool | None = None
    """Whether that gap is significant even with alpha divided by the number of pairs."""
    auc: float | None
    """This and the figures after it are of everyone in the split whose actual outcome is known."""
    present_auc: float | None
    auc_change_interval: Limits | None
    accuracy: float | None
    """The share of decisions that match the actual outcome."""
    present_accuracy: float | None
    accuracy_change_interval: Limits | None
    reasons: dict[str, str] = {}


def nearness(ratio: float | None) -> float:
    """How near a ratio is to 1, from either side."""
    return min(ratio, 1 / ratio) if ratio else 0.0
