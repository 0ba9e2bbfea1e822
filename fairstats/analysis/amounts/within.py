"""A gap that is confined to some categories of a control, such as one job, and that the whole table's would hide.

A category is evidence if its p, times the number of categories, is under alpha. In `p_report` the search counts as one
test, or one for each category that is evidence, so that a thousand job titles do not drown a gap that they share.
Without other controls, a category is tested by ranks unless it has 10 people on each side and does not leave under 10
in the others, since its gap would give their amounts away.
"""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property, partial

import numpy as np

from fairstats.analysis.amounts.comparison import Comparisons
from fairstats.analysis.amounts.people import Cohort
from fairstats.analysis.groupings import Grouping
from fairstats.inference.amount_model import AmountModel
from fairstats.inference.gaps_by_category import Cells, GapsByCategory
from fairstats.inference.least_squares import Codes, Floats, sums_by
from fairstats.inference.results import critical_z
from fairstats.inference.terms import Factor
from fairstats.ingest.columns import Numeric
from fairstats.metrics.amounts import FEWEST_EACH_SIDE, FEWEST_FOR_AVERAGE
from fairstats.records import Undefined
from fairstats.results.amounts import AmountPair, GapByCategory

_MOST_NAMED = 5
"""In each direction."""
LEAST_SHARE_OF_VARIANCE = 1e-4


def within_categories(
    cohort: Cohort, grouping: Grouping, comparisons: Comparisons, groups: Iterable[int]
) -> tuple[list[GapByCategory], list[AmountPair]]:
    """For each of these groups and each control with categories: whether the gap differs, and if so where."""
    model, tests, pairs = comparisons.model, [], list[AmountPair]()
    if not model or model.is_exact:
        return [], []
    controls = [_Control(cohort, grouping, comparisons, model, factor) for factor in model.factors]
    for group in groups:
        for control in controls:
            tested, gaps = control.gaps(group)
            if len(tested) < 2:
                continue
            test = gaps.differ()
            tests.append(
                GapByCategory(
                    group=grouping.names[group],
                    control=control.factor.name,
                    categories=len(tested),
                    p=test.p,
                    log10_p=test.log10_p,
                    differs=test.p < model.alpha,
                )
            )
            if test.p < model.alpha:
                pairs += control.pairs(group, tested[_clearest(gaps.deviations(), model.alpha)])
    return tests, pairs


def cells_by(bins: Codes, people: Numeric, values: Floats, size: int) -> Cells:
    n = sums_by(bins, people, size)
    means = sums_by(bins, people * values, size) / n.clip(1)
    return Cells(n, means, sums_by(bins, people * (values - means[bins]) ** 2, size))


def _clearest(deviations: Floats, alpha: float) -> Codes:
    order = np.argsort(-np.abs(deviations), kind="stable")
    sides = (order[sign * deviations[order] > critical_z(alpha)][:_MOST_NAMED] for sign in (1, -1))
    return order[np.isin(order, np.concatenate(list(sides)))]


class _Control:
    """The table's model picks the categories. Each of those is then compared by a model of its own people."""

    def __init__(
        self, cohort: Cohort, grouping: Grouping, comparisons: Comparisons, model: AmountModel, factor: Factor
    ) -> None:
        self.factor, self._cohort, self._grouping = factor, cohort, grouping
        self._whole, self._model = comparisons, model
        (groups,) = model.attributes
        self._places = {int(group): at for at, group in enumerate(groups.levels)}
        shape, bins = (len(groups.levels), len(factor.levels)), groups.codes * len(factor.levels) + factor.codes
        adjusted = model.fit.residuals + model.fit.coefficients[model.design.spans[groups.name]][groups.codes]
        cells = cells_by(bins, model.people * ~model.is_set_aside, adjusted, shape[0] * shape[1])
        self._n, self._means, self._squares = (each.reshape(shape) for each in cells)
        self._alone = cache(partial(in_category, comparisons, factor))

    def gaps(self, group: int) -> tuple[Codes, GapsByCategory]:
        """The categories with enough of both sides, and the gap in each once the other controls are allowed for."""
        sides, fit = [self._places[group], self._places[self._whole.reference]], self._model.fit
        tested = np.flatnonzero(self._n[sides].min(axis=0) >= FEWEST_EACH_SIDE)
        ours, theirs = (Cells(*(each[at, tested] for each in (self._n, self._means, self._squares))) for at in sides)
        least = LEAST_SHARE_OF_VARIANCE * fit.sum_of_squares / fit.residual_degrees
        return tested, GapsByCategory(ours, theirs, least)

    def pairs(self, group: int, categories: Codes) -> Iterator[AmountPair]:
        against, names = self._whole.reference, self._grouping.names
        sizes = self._n[[self._places[group], self._places[against]]]
        # The whole gap is a mean of the categories' gaps, so the last of them would follow from the others.
        rest = sizes[:, sizes.all(axis=0)].sum(axis=1)
        for at in categories.tolist():
            own, left = self._alone(at), rest - sizes[:, at]
            # Less the crossings that are shown, an attribute's own gap would leave those that are not.
            counts = sums_by(own.people.groups + 1, own.people.people) * bool(self._grouping.crossed)
            is_shown = not any(0 < count < FEWEST_FOR_AVERAGE for count in (*sizes[:, at], *left, *counts))
            rest = left if is_shown else rest
            n, against_n = (own.people.count(own.people.groups == side) for side in (group, against))
            yield AmountPair(
                **vars(own.of(group, against, None if is_shown else Undefined.because("raw_gap_withheld"))),
                group=names[group],
                against=names[against],
                n=n,
                against_n=against_n,
                control=self.factor.name,
                stratum=self._labels[at],
            )

    @cached_property
    def _labels(self) -> list[str]:
        return category_labels(self._cohort, self._model, self.factor)


def in_category(whole: Comparisons, factor: Factor, at: int) -> Comparisons:
    """Among the people of one category, by its place in the factor's levels."""
    people = whole.people.in_category(factor.name, factor.levels[at])
    return Comparisons(people, people.forms([people.groups], whole.options), whole.reference, whole.options)


def category_labels(cohort: Cohort, model: AmountModel, factor: Factor) -> list[str]:
    """A bare number, or a label that another control has too, is given with the name of its control."""
    labels = {each.name: cohort.labels(each.name, each.levels) for each in model.factors}
    own = labels.pop(factor.name)
    others = {label for each in labels.values() for label in each}
    is_bare = any(label in others or not any(map(str.isalpha, label)) for label in own)
    return [f"{factor.name} {label}" for label in own] if is_bare else own
