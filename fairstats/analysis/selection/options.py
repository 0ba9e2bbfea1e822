"""The settings of a comparison of rates."""

from dataclasses import dataclass
from typing import Literal

from fairstats.analysis.rules import Rules
from fairstats.inference.results import Effort
from fairstats.spec import Spec


@dataclass(frozen=True, slots=True, kw_only=True)
class SelectionOptions:
    adverse: bool
    decided_by: Literal["decision", "cutoff", "top", "median"]
    threshold: float
    alpha: float
    adjust: bool
    min_per_group: int
    min_share: float
    weak_under: int
    """The spec's `min_per_group`, which bears on a finding's strength even where any group may be the reference."""
    exclude_small: bool
    boschloo: bool
    bootstrap: Literal["bayesian", "percentile", "basic", "bca"]
    resamples: int
    seed: int
    effort: Effort
    side_figures: bool = True
    """Whether to work out what no verdict depends on, such as the bootstrap."""

    @classmethod
    def of(cls, spec: Spec, rules: Rules, effort: Effort = "full", *, side_figures: bool = True) -> "SelectionOptions":
        sizes = {} if rules.has_minimum_size else {"min_per_group": 0, "min_share": 0.0}
        sizes["weak_under"] = spec.min_per_group
        resamples = spec.resamples if side_figures else 0
        return spec.options(cls, effort=effort, side_figures=side_figures, resamples=resamples, **sizes)

    @property
    def outcome(self) -> Literal["adverse", "selected"]:
        """Picks the wording of a yes."""
        return "adverse" if self.adverse else "selected"
