"""What an analysis with controls adds to a result. Every figure is about the decision yes, under `adverse` too."""

from typing import Literal

from fairstats.records import Limits, Record
from fairstats.results.models import FittedModel

NOTABLE_SHARE_MOVED = 0.25
"""Of a raw gap, by leaving out those who lack a control."""


class SetAside(Record):
    """A category in which everyone got one decision, so that it says nothing of the group's effect."""

    control: str
    category: str
    n: int
    selected: int


class Refit(Record):
    """The same comparison from a second model. A conclusion needs it to agree."""

    adjusted_odds_ratio: float | None
    adjusted_gap: float
    gap_interval: tuple[float, float]
    p_regression: float
    log10_p_regression: float
    coefficients: int
    method: str
    p_form: float | None = None
    """For a flexible form, the test that rejected the straight lines."""
    reasons: dict[str, str] = {}


class Regression(Record):
    """One group against the reference, among people with the same permissible traits."""

    reference: str
    n: int
    """People of the group who have a value for every control."""
    selected: int
    reference_n: int
    reference_selected: int
    missing: int
    """People of the two groups who are left out because a control has no value."""
    raw_gap: float | None
    """The group's rate less the reference's, among the people used."""
    adjusted_odds_ratio: float | None
    odds_ratio_interval: Limits | None
    adjusted_gap: float | None
    """The average marginal effect of the group on the chance of yes."""
    gap_interval: tuple[float, float] | None
    p_regression: float | None
    log10_p_regression: float | None
    explained_by: dict[str, float]
    """By control, its part of the raw gap. These parts and `unexplained` add up to `raw_gap`. Any strata have
    a part too, under their names joined by " / "."""
    explained: float | None
    unexplained: float | None
    dropped: dict[str, str]
    """By control, why it is not in the model."""
    unadjusted_for: tuple[str, ...]
    """The dropped controls that might have explained part of the gap."""
    design_effect: float | None = None
    """Where people have several rows: how much each fit's variance was widened for its p-value and its intervals."""
    coefficients: int | None = None
    """How many the model estimated, the constant and the group included."""
    set_aside: tuple[SetAside, ...] | None = None
    """Their people are left out of the fit. They stay in the counts and the gaps, with no effect of the group."""
    sparse: bool | None = None
    """True where there are too few of the rarer decision for the coefficients. No conclusion from it is strong."""
    penalised: Refit | None = None
    """Where the model is sparse: a fit that corrects the bias of maximum likelihood."""
    flexible: Refit | None = None
    """Where straight lines do not fit the numbers: a fit that gives their bands effects too."""
    fits_disagree: bool | None = None
    """True where a second fit finds a significant gap that the first does not, or the reverse."""
    model: FittedModel | None = None
    """The first fit, in full."""
    methods: dict[str, str]
    reasons: dict[str, str] = {}

    @property
    def refits(self) -> tuple[Refit, ...]:
        return tuple(filter(None, (self.penalised, self.flexible)))

    @property
    def fits(self) -> "tuple[Regression | Refit, ...]":
        return self, *self.refits

    @property
    def best(self) -> "Regression | Refit":
        """The fit whose gap is told: not that of straight lines, if the data reject them."""
        return self.flexible or self

    @property
    def doubt(self) -> Literal["sparse", "form_unchecked"] | None:
        """Why no conclusion from it can be strong."""
        return "sparse" if self.sparse else "form_unchecked" if "flexible" in self.reasons else None


class AdjustedPair(Regression):
    """A group against one that is not the analysis's reference. Here `reference` names that other group."""

    group: str


class AdjustedFigures(Record):
    """What a group has only where there are controls. The first three repeat its `regression`."""

    adjusted_odds_ratio: float | None = None
    adjusted_gap: float | None = None
    p_regression: float | None = None
    regression: Regression | None = None
    reasons: dict[str, str] = {}


class MatchedGroup(Record):
    """One group's people in the profiles that hold both decisions and more than one group."""

    n: int
    selected: int
    expected: float
    """The number selected if, within each profile, the decision took no notice of the group."""


class AntiClassification(Record):
    """Whether people with the same permissible traits, a profile, got the same decision."""

    n: int
    """People with a known group and a value for every control."""
    missing: int
    """People with a known group who are left out because a control has no value."""
    profiles: int
    shared_profiles: int
    """Profiles that hold people of more than one group."""
    people_in_shared_profiles: int
    mixed_profiles: int
    """Profiles in which some people got yes and others no."""
    people_in_mixed_profiles: int
    groups: dict[str, MatchedGroup]
    p: float | None
    """Tests whether, within profiles, the decision follows the group."""
    log10_p: float | None
    verdict: Literal["follows_group", "mixed", "consistent", "same_for_all", "not_assessable"]
    """`follows_group`: mixed decisions go with the group, significantly. `mixed`: there are mixed decisions, not shown
    to go with the group. `consistent`: groups share profiles, and none is mixed. `same_for_all`: everyone got one
    decision, which satisfies the criterion trivially."""
    methods: dict[str, str]
    reasons: dict[str, str] = {}
