"""What a kind of report may change in an analysis."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from fairstats.results.bias_audit import EEO1_SEXES


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    has_minimum_size: bool = True
    """Whether `min_per_group` and `min_share` keep a small group from being the reference."""
    shows_empty_groups: bool = False
    publishes_findings: bool = True
    """If not, the findings have no say in which counts are hidden, so that the choice gives no finding away."""
    has_further_tables: bool = False
    """Whether it gets scoring rates beside a selection, cumulative tiers and pooled splits."""
    reference_is_eeo1_sex: bool = False
    """Whether a group of any other sex is kept from being the reference."""
    pay_gap: Literal["uk", "eu"] | None = None
    """The law whose statutory measures it gets."""

    def never_reference(self, labels: Mapping[str, Mapping[str, str]]) -> frozenset[str]:
        """`labels` gives each group's label under each attribute. An attribute with Male and Female is sex."""
        held = {pair for own in labels.values() for pair in own.items()} if self.reference_is_eeo1_sex else set()
        sexes = {attribute for attribute, _ in held if all((attribute, sex) in held for sex in EEO1_SEXES)}
        return frozenset(name for name, own in labels.items() if any(own.get(by) not in EEO1_SEXES for by in sexes))
