"""One group against another: by the model where it can be used, and otherwise by ranks."""

from collections.abc import Set
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from fairstats.analysis.amounts import figures
from fairstats.analysis.amounts.people import AmountOptions, Forms, People
from fairstats.inference.amount_model import AdjustedGap, AmountModel, Attribute
from fairstats.inference.gap_checks import is_heavily_tied, permuted, rests_on_one
from fairstats.inference.gap_parts import GapParts
from fairstats.inference.least_squares import Codes
from fairstats.inference.ranks import ranks_rest_on_one, van_elteren_test
from fairstats.metrics.amounts import FEW, median
from fairstats.records import Undefined, attempt
from fairstats.results.amounts import AmountComparison, AmountTest, GapExplained, ModelSizes, Permutation

SPLIT = "\0split"
"""The control that holds the splits, where they are combined."""


@dataclass(frozen=True)
class Comparisons:
    people: People
    forms: Forms
    reference: int
    options: AmountOptions
    without_raw_gap: Set[int] = frozenset()
    """The groups whose gap before controls cannot be shown. Without controls they are ranked."""
    side_figures: bool = False
    _centres: dict[int, tuple[float, float, float]] = field(default_factory=dict, init=False)

    @cached_property
    def model(self) -> AmountModel | Undefined:
        people = self.people
        if not (people.is_modelled & (people.groups == self.reference)).any():
            return Undefined.because("reference_not_modelled")
        groups = [Attribute(people.groups, self.reference)]
        return attempt(people.fit, people.is_modelled, groups, self.forms, self.options)

    @property
    def aliased(self) -> tuple[str, ...]:
        return tuple(name for name in self.model.aliased or () if name != SPLIT)

    @property
    def has_controls(self) -> bool:
        return bool(self.people.controls.keys() - {SPLIT, *self.aliased})

    @property
    def _splits(self) -> Codes | None:
        return self.people.controls.get(SPLIT)

    def set_aside(self, group: int) -> int | None:
        model = self.model
        return int(model.people @ (model.members(group) & model.is_set_aside)) if model else None

    def of(self, group: int, against: int, without_raw_gap: Undefined | None = None) -> AmountComparison:
        """`without_raw_gap` is a further reason why the gap before controls may not be shown."""
        if self._splits is not None:
            without_raw_gap = Undefined.because("splits_combined")
        elif {group, against} & self.without_raw_gap:
            without_raw_gap = Undefined.because("raw_gap_withheld")
        if self._splits is not None and not self.options.control:
            return AmountComparison.joining(self._ranked(group, against, self._splits))
        model = self.model if self.has_controls or without_raw_gap is None else self.model and without_raw_gap
        if isinstance(model, Undefined):
            return AmountComparison.joining(figures.unmodelled(model), self._ranked(group, against, self._splits))
        found = self._modelled(model, group, against, without_raw_gap)
        if self._splits is None or found.ranks or not self.side_figures:
            return found
        return found.model_copy(update={"ranks": self._ranked(group, against, self._splits).ranks})

    def _modelled(self, model: AmountModel, group: int, against: int, no_raw_gap: Undefined | None) -> AmountComparison:
        sizes = ModelSizes(set_aside=self.set_aside(group), comparable=model.comparable(group, against))
        if isinstance(gap := attempt(model.gap, group, against), Undefined):
            return AmountComparison.joining(figures.unmodelled(gap), sizes, AmountTest(p=gap))
        disagree = no_raw_gap is None and self._measures_disagree(group, against)
        found, test = figures.modelled(gap, self.options, measures_disagree=disagree)
        if test.p is not None and test.p < self.options.alpha:
            fewest = min(sizes.comparable or 0, model.comparable(against, group))
            test = self._checked(test, model, gap, fewest)
        elif test.p is None and gap.coefficient:
            # A gap with no scatter about it is the plainest of all, and must not go untested.
            ranked = self._ranked(group, against, self.people.alike_in_controls, within_controls=True)
            test = ranked if ranked.ranks else test
        explained = None if no_raw_gap is None else GapExplained(explained=no_raw_gap)
        if self.side_figures and not explained:
            explained = figures.explained(model, self._parts, group, against, gap)
        return AmountComparison.joining(sizes, found, test, explained)

    @cached_property
    def _parts(self) -> GapParts:
        assert self.model
        return GapParts(self.model)

    @cached_property
    def _is_heavily_tied(self) -> bool:
        return bool(self.model and is_heavily_tied(self.model))

    def _checked(self, test: AmountTest, model: AmountModel, gap: AdjustedGap, fewest: int) -> AmountTest:
        """A few people often miss the long tail of skewed amounts, and their own spread then flatters the gap."""
        options, checks = self.options, dict[str, object]()
        if fewest < FEW or self._is_heavily_tied:
            shuffled = permuted(model, gap, seed=options.seed)
            checks["permutation"] = Permutation(p=shuffled.p, draws=shuffled.draws or None)
        if fewest < options.min_per_group and (deciding := figures.deciding(gap, options)):
            checks["rests_on_one"] = rests_on_one(model, gap, deciding)
        return test.model_copy(update=checks)

    def _ranked(self, group: int, against: int, strata: Codes | None, *, within_controls: bool = False) -> AmountTest:
        options, sides = self.options, attempt(self.people.to_rank, group, against, strata)
        if isinstance(sides, Undefined):
            return AmountTest(p=sides)
        if isinstance(ranks := attempt(van_elteren_test, sides), Undefined):
            return AmountTest(p=ranks)
        test = figures.ranked(ranks, options, within_controls=within_controls)
        if ranks.p >= options.alpha or min(ranks.group_tested, ranks.reference_tested) >= options.min_per_group:
            return test
        return test.model_copy(update={"rests_on_one": ranks_rest_on_one(sides, ranks.direction, alpha=options.alpha)})

    def _measures_disagree(self, group: int, against: int) -> bool:
        if self.options.scale != "log":
            return False
        geometric, *others = np.sign(np.subtract(self._centre(group), self._centre(against)))
        return all(geometric * other < 0 for other in others)

    def _centre(self, group: int) -> tuple[float, float, float]:
        """The mean of the logarithms, the mean and the median."""
        if group not in self._centres:
            own = self.people.amounts_of(self.people.groups == group)
            of_logs = float(np.average(np.log(own.values), weights=own.weights))
            self._centres[group] = of_logs, own.mean, float(median(own))
        return self._centres[group]
