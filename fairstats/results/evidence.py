"""How much a finding can bear: the answers to an opposing expert's first questions."""

from fairstats.records import Limits, Public, Record, Simulated

FEWEST_DRAWS = 1_999
"""Of a simulated test across all groups."""


class Power(Record):
    """Could this sample have shown anything? Given for a gap that is not significant."""

    at_threshold: Public[float | None]
    """The exact test's chance of detecting a true ratio at the threshold; with `adjust`, at Bonferroni's level."""
    detectable_ratio: Public[float | None]
    """The true ratio nearest to 1 that it would detect four times in five."""
    detectable_gap: Public[float | None]
    """The same, as a difference in rates."""
    n_needed: Public[int | None]
    """The size of this group at which a ratio at the threshold would be detected four times in five."""
    reference_n_needed: Public[int | None]
    methods: Public[dict[str, str]]
    reasons: dict[str, str] = {}


class Fragility(Record):
    """How few decisions does the finding rest on? Given for a ratio under the threshold or a significant gap."""

    flip_flop: Public[bool]
    """Moving one favourable decision from the reference to the group would put the group ahead. Pooled only."""
    changes_to_threshold: Public[int | None] = None
    """The fewest changed decisions that would bring the ratio up to the threshold."""
    to_threshold_in_group: Public[int | None] = None
    """Those of them that are the group's own, made favourable. The rest are the other side's, made unfavourable."""
    changes_to_insignificance: Public[int | None] = None
    """The fewest that would leave the unadjusted exact test not significant."""
    to_insignificance_in_group: Public[int | None] = None
    are_fewest: Public[bool]
    """False where the search was cut short: these changes are enough, but slightly fewer might be."""


class UnknownBounds(Record):
    """What about those whose group is not known?"""

    ratio: Public[Limits]
    """The lowest and highest ratio over all ways of assigning them."""
    tipping_point: Public[int | None]
    """The fewest who, assigned in the most telling way, would move the ratio across the threshold."""
    reasons: dict[str, str] = {}


class AllGroups(Record):
    """Do the rates differ at all? One test across three or more groups."""

    p_chi_square: Public[float | None]
    p_exact: Public[Simulated[float | None]]
    """Freeman-Halton's."""
    standard_error: Public[Simulated[float | None]] = None
    """Of `p_exact`, where it was simulated."""
    is_upper_bound: Public[Simulated[bool]] = False
    """Whether `p_exact` was simulated and no draw was as extreme as the data."""
    differ: Public[Simulated[bool | None]] = None
    """Whether the exact p, or failing that the other, is under alpha."""
    methods: Public[dict[str, str]]
    reasons: dict[str, str] = {}

    @property
    def draws(self) -> float | None:
        if self.p_exact and self.standard_error:
            return self.p_exact * (1 - self.p_exact) / self.standard_error**2
        return FEWEST_DRAWS if "monte_carlo" in self.methods.get("p_exact", "") else None
