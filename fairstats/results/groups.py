"""A group's row in a table. Each question adds a part to it."""

from typing import NamedTuple

from fairstats.records import Bootstrapped, Limits, Public, Record
from fairstats.results.conclusions import ConclusionPointer
from fairstats.results.controls import AdjustedFigures
from fairstats.results.evidence import Fragility, Power, UnknownBounds
from fairstats.results.findings import FLAGGED, Finding
from fairstats.results.scores import ScoreFigures
from fairstats.results.strata import StratifiedFigures

FEWEST_PEOPLE = 10
"""Where people have several rows, a side with fewer people than this gives at most a weak conclusion."""


class GroupRate(Record):
    """What can be said of a group alone."""

    group: Public[str]
    labels: Public[dict[str, str]]
    n: Public[int]
    """Someone with several rows is counted for each; see `distinct_people`."""
    selected: Public[int]
    """People with the decision yes, also where yes is the bad outcome."""
    rate: Public[float | None]
    rate_interval: Public[Limits | None]
    small: Public[bool]
    """Under `min_per_group` or `min_share`."""
    excluded: Public[bool | None] = None
    """Local Law 144: left out of the ratios as under 2% of the data."""
    reasons: dict[str, str] = {}


class Headcount(Record):
    """What a group has only where someone in the audit has several rows."""

    distinct_people: int | None = None
    """The people behind `n`."""
    design_effect: float | None = None
    """How many of the group's decisions are worth one independent decision."""
    largest_design_effect: float | None = None
    """What that would be if all of a person's rows were copies of one."""


class Clustered(Record):
    """The test that allows for people with several rows. Where there is one, the finding follows it."""

    p: Public[float]
    """Never under `p_exact`."""
    log10_p: Public[float]
    z: Public[float]
    """The gap in standard deviations after the design effect, negative against the group."""
    design_effect: float | None = None
    """How many times larger the gap's variance is than if each row were a different person."""
    people: int | None = None
    against_people: int | None = None
    """The distinct people on each side; within strata, those in a stratum that the two sides share."""
    is_slight: Public[bool]
    """Whether the repeats matter so little that power, fragility and the bootstrap, which count rows, are given."""
    method: Public[str]


class DecidingTest(NamedTuple):
    p: float
    log10_p: float
    z: float | None


class RateFigures(Record):
    """One group against another, pooled or within strata."""

    impact_ratio: Public[float | None]
    """The group's rate over the reference's; for a bad outcome, the reference's over the group's."""
    passes_80_percent_rule: Public[bool | None]
    meets_threshold: Public[bool | None]
    finding: Public[Finding]
    survives_adjustment: Public[bool | None]
    """Whether the gap is against the group and `p_adjusted` is under alpha."""
    p_exact: Public[float | None]
    log10_p_exact: Public[float | None]
    p_adjusted: Public[float | None]
    log10_p_adjusted: Public[float | None]
    p_one_sided: Public[float | None]
    """The exact chance of a result this much against the group, or more."""
    p_mid: Public[float | None]
    p_chi_square: Public[float | None]
    z: Public[float | None]
    """The gap in standard deviations, negative against the group."""
    shortfall: Public[float | None]
    """Favourable decisions short of an equal rate for the group and the reference; negative if it is ahead."""
    ratio_interval: Public[Limits | None]
    bootstrap_interval: Public[Bootstrapped[Limits | None]]
    favourable_ratio: Public[float | None] = None
    """For a bad outcome: the group's rate of no over the reference's."""
    favourable_meets_threshold: Public[bool | None] = None
    shortfall_to_reference: Public[float | None] = None
    """Further favourable decisions that would match the reference's rate."""
    shortfall_to_threshold: Public[float | None] = None
    """Further favourable decisions that would bring the ratio to the threshold."""
    clustered: Public[Clustered | None] = None
    accounted_for_by: dict[str, str] | None = None
    """For splits combined: where they differ, the one without which the rest show no gap."""
    reasons: dict[str, str] = {}

    @property
    def test(self) -> DecidingTest | None:
        """The test, taken alone, that the finding follows."""
        if self.clustered:
            return DecidingTest(self.clustered.p, self.clustered.log10_p, self.clustered.z)
        if self.p_exact is None or self.log10_p_exact is None:
            return None
        return DecidingTest(self.p_exact, self.log10_p_exact, self.z)

    @property
    def repeats_matter(self) -> bool:
        """Whether a figure that takes rows for people could contradict the finding."""
        return self.clustered is not None and not self.clustered.is_slight

    def is_flagged(self, alpha: float) -> bool:
        """Whether the ratio is under the threshold, or the gap is against the group and significant taken alone."""
        return self.finding in FLAGGED or bool(self.test and self.test.p < alpha and (self.shortfall or 0) > 0)


class Sides(Record):
    """Two groups and their counts."""

    group: str
    against: str
    stratum: str | None = None
    n: int
    selected: int
    against_n: int
    against_selected: int


class Pair(StratifiedFigures, RateFigures, Sides):
    """A significant gap that no row shows: against another group than the reference, or within one stratum.

    With strata, each group's surest pair has their figures too.
    """

    fragility: Fragility | None


class PooledFigures(Record):
    """What a group has only in a pooled analysis."""

    difference: Public[float | None] = None
    """The group's rate minus the reference's."""
    difference_interval: Public[Limits | None] = None
    p_yates: Public[float | None] = None
    p_boschloo: Public[float | None] = None
    reasons: dict[str, str] = {}


class Robustness(Record):
    """How much a group's finding can bear."""

    power: Public[Power | None] = None
    fragility: Public[Fragility | None] = None
    unknown_bounds: UnknownBounds | None = None
    reasons: dict[str, str] = {}


# The fields of the last base come first.
class Group(
    AdjustedFigures, StratifiedFigures, ScoreFigures, Robustness, PooledFigures, RateFigures, Headcount, GroupRate
):
    """One group, compared with its analysis's reference."""

    conclusion: ConclusionPointer | None = None
    reasons: dict[str, str] = {}
    """Why each null figure is undefined, by field."""

    @property
    def comparison_hidden(self) -> bool:
        """With `hide_under`: the counts are shown, but the finding is not and stands as `not_assessable`."""
        return "finding" in self.reasons
