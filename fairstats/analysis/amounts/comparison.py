"""Each group against the reference: by the model where it can be used, and otherwise by ranks."""

from dataclasses import dataclass
from functools import cached_property

from fairstats.analysis.amounts import figures
from fairstats.analysis.amounts.people import FEWEST_RESIDUAL_DEGREES, AmountOptions, Codes, People
from fairstats.inference.amount_model import AdjustedGap, AmountModel
from fairstats.records import Undefined, attempt
from fairstats.results.amounts import AmountComparison, AmountTest, GapExplained, ModelSizes


@dataclass(frozen=True)
class Comparisons:
    people: People
    reference: int
    options: AmountOptions
    splits: Codes | None = None
    """Each cell's split, where they are combined. They are then among the controls too."""

    @cached_property
    def model(self) -> AmountModel | Undefined:
        model = attempt(self.people.fit, self.reference, self.options)
        if isinstance(model, AmountModel) and model.residual_degrees < FEWEST_RESIDUAL_DEGREES:
            return Undefined.because("too_small_to_model")
        return model

    @property
    def aliased(self) -> tuple[str, ...]:
        named = self.model.aliased if isinstance(self.model, AmountModel) else ()
        return tuple(name for name in named if name in self.options.control)

    @property
    def has_controls(self) -> bool:
        return len(self.aliased) < len(self.options.control)

    def gap(self, group: int) -> AdjustedGap | Undefined:
        if isinstance(self.model, Undefined):
            return self.model
        return self.model.gaps.get(group) or self.model.withheld.get(group, Undefined.because("nobody_modelled"))

    def of(self, group: int, without_raw_gap: Undefined | None) -> AmountComparison:
        """`without_raw_gap` says why, if the gap before controls may not be shown."""
        model, gap, options = self.model, self.gap(group), self.options
        if isinstance(model, Undefined):
            return AmountComparison.joining(figures.unmodelled(model), self.ranked(group))
        # Without controls the coefficient is the raw gap.
        if not self.has_controls and without_raw_gap is not None:
            return AmountComparison.joining(figures.unmodelled(without_raw_gap), self.ranked(group))
        sizes = ModelSizes()
        if group < len(model.set_aside):
            sizes = ModelSizes(set_aside=model.set_aside[group], comparable=model.comparable[group])
        if isinstance(gap, Undefined):
            return AmountComparison.joining(figures.unmodelled(gap), sizes, AmountTest(p=gap))
        found, test = figures.modelled(gap, options)
        explained = figures.explained(gap) if without_raw_gap is None else GapExplained(explained=without_raw_gap)
        if gap.untested is not None and gap.coefficient:
            # A gap with no scatter about it is the plainest of all, and must not go untested.
            ranks = attempt(self.people.ranked, group, self.reference, self.people.alike_in_controls())
            test = figures.ranked(ranks, options, within_controls=True) if ranks else test
        return AmountComparison.joining(sizes, found, test, explained)

    def ranked(self, group: int) -> AmountTest:
        return figures.ranked(attempt(self.people.ranked, group, self.reference, self.splits), self.options)
