"""What a score adds to a result."""

from fairstats.records import Limits, Record


class ScoreComparison(Record):
    """The group's scores against the reference's, whatever the cutoff."""

    n: int
    mean: float | None
    sd: float | None
    standardised_difference: float | None = None
    standardised_difference_interval: Limits | None = None
    welch_t: float | None = None
    p_welch: float | None = None
    p_rank_sum: float | None = None
    reasons: dict[str, str] = {}


class ScoreFigures(Record):
    """What a group has only where there is a score."""

    scores: ScoreComparison | None = None


class CutoffPoint(Record):
    """What one cutoff, the same for everyone, would give."""

    cutoff: float
    """Yes is a score at or over this."""
    rate: float
    """The share of everyone with the decision yes."""
    ratios: dict[str, float | None]
    """By group, against the analysis's reference; null where the ratio would divide by zero."""
    all_meet_threshold: bool
    """Whether every group would meet the threshold, against the reference that this cutoff would give."""
    accuracy: float | None = None
    """The share of decisions that would match the actual outcome, where that is known after both decisions."""


class CutoffCurve(Record):
    """What other cutoffs would give."""

    points: tuple[CutoffPoint, ...]
    every_score: bool
    """False where there were too many distinct scores, and the points are evenly spaced percentiles."""
    used: float | None = None
    """The audit's own cutoff; where none was given, the lowest score that has the decision yes."""
