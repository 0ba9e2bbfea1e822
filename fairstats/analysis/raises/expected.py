"""Each person's expected pay, and the gaps that raises are to close.

All the attributes are fitted together, in each split. A strong conclusion within one category, across splits or about a
crossing has a model of its own, which serves for everyone in it; someone in several takes the highest.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from fairstats.analysis.amounts.people import Cohort
from fairstats.inference.amount_model import AmountModel, Attribute
from fairstats.inference.least_squares import Codes, Floats
from fairstats.inference.raises import Gap
from fairstats.records import Undefined, attempt
from fairstats.results.audit import Results
from fairstats.results.comparisons import Comparison
from fairstats.results.conclusions import Conclusion


class _Which(NamedTuple):
    """A model, by the places of its cohort and of the pools that are its attributes."""

    cohort: int
    pools: tuple[int, ...]
    category: tuple[str, float] | None = None
    """A control and one of its values, if the model is of those people alone."""


class _Fitted(NamedTuple):
    model: AmountModel
    cells: Codes
    """The tally's cell for each of its rows, in rising order."""


@dataclass(frozen=True, slots=True)
class Expected:
    """Each array has an entry for each cell of the tally, on the model's scale. It is NaN for those in no model."""

    pay: Floats
    spread: Floats
    """The standard deviation of pay about the model."""
    gaps: list[Gap | Undefined]
    """One for each comparison."""
    overall: list[Gap | Undefined]


def to_close(conclusions: Sequence[Conclusion]) -> Iterator[Comparison]:
    """The strong conclusions, but for any that only repeats one split's gap."""
    strong = [each for each in conclusions if each.strength == "strong" and each.measure == "amount"]
    own = {(each.by, each.group, *each.split.items()) for each in strong}
    # A crossing comes last, and so gets only what its attributes' raises leave.
    for each in sorted(strong, key=lambda each: len(each.by)):
        if each.accounted_for_by and (each.by, each.group, *each.accounted_for_by.items()) in own:
            continue
        yield each
        for other in each.support if each.stratum else ():
            if other.stratum and other.strength == "strong":
                yield each.model_copy(update={"stratum": other.stratum, "against": other.against})


def over_all_categories(conclusions: Sequence[Conclusion]) -> Iterator[Comparison]:
    """The whole table's gap, where it is significant and the strong conclusion is within one category."""
    for each in conclusions:
        wholes = [other.against for other in each.support if not other.stratum]
        if each.strength == "strong" and each.measure == "amount" and each.stratum and wholes:
            against = each.against if each.against in wholes else wholes[0]
            yield each.model_copy(update={"stratum": None, "against": against})


def expected_pay(
    cohorts: Sequence[Cohort],
    whole: Results,
    comparisons: Sequence[Comparison],
    overall: Sequence[Comparison],
    cells: int,
) -> Expected:
    """`whole` has nothing withheld. The `overall` gaps are only measured, and have no bearing on expected pay."""
    fit = cache(lambda which: attempt(_fit, cohorts[which.cohort], which))

    def measured(each: Comparison) -> Gap | Undefined:
        which, pool = _model_for(cohorts, whole, each)
        names, attribute = cohorts[which.cohort].pools[pool].grouping.names, which.pools.index(pool)
        if isinstance(found := fit(which), Undefined):
            return found
        gap = attempt(found.model.gap, names.index(each.group), names.index(each.against or ""), attribute)
        if isinstance(gap, Undefined):
            return gap
        return Gap(gap.coefficient, found.cells, gap.weights * found.model.people, found.cells[gap.sides[0]])

    gaps, ahead = list(map(measured, comparisons)), dict[_Which, set[tuple[int, int]]]()
    for each, gap in zip(comparisons, gaps, strict=True):
        if not isinstance(gap, Undefined) and gap.coefficient < 0:
            which, pool = _model_for(cohorts, whole, each)
            names = cohorts[which.cohort].pools[pool].grouping.names
            ahead.setdefault(which, set()).add((pool, names.index(each.against or "")))

    def line(which: _Which, model: AmountModel) -> Floats:
        # A group that is ahead in the whole table is so in each category too.
        groups = ahead.get(which, set()) | ahead.get(which._replace(category=None), set())
        return _whatever_the_group(model, [{group for at, group in groups if at == pool} for pool in which.pools])

    pay, highest, spread = (np.full(cells, np.nan) for _ in range(3))
    splits = len(cohorts) - bool(whole.amounts_across_splits)
    # A split's own model comes last, and so stands wherever there is one.
    for which in (*ahead, *(_Which(at, tuple(cohorts[at].attributes)) for at in range(splits))):
        if not isinstance(found := fit(which), Undefined):
            model, rows = found
            pay[rows] = line(which, model)
            spread[rows] = np.sqrt(model.fit.sum_of_squares / model.people.sum())
            if which in ahead:
                highest[rows] = np.fmax(highest[rows], pay[rows])
    return Expected(np.where(np.isnan(highest), pay, highest), spread, gaps, list(map(measured, overall)))


def _whatever_the_group(model: AmountModel, ahead: Sequence[set[int]]) -> Floats:
    """The fitted values with one effect for all the groups of each attribute, so that like people have the same.

    It is that of the best paid of the attribute's groups that are `ahead`, or else the mean over everyone.
    """
    line = model.fitted
    for at, (term, effects, groups) in enumerate(zip(model.attributes, model.effects(), ahead, strict=True)):
        sizes = np.bincount(term.codes, model.people, len(effects))
        known = groups & effects.keys()
        anchor = max(known, key=effects.__getitem__) if known else int(term.levels[sizes.argmax()])
        # Where the controls alone tell a group from the others, it has no effect of its own to take out.
        is_measured = np.array([model.fit.is_estimable(model.contrast(each, anchor, at)) for each in effects])
        own = np.array(list(effects.values()))
        shared = effects[anchor] if known else np.average(own, weights=sizes * is_measured)
        line = line + ((shared - own) * is_measured)[term.codes]
    return line


def _model_for(cohorts: Sequence[Cohort], whole: Results, each: Comparison) -> tuple[_Which, int]:
    """With the place of the comparison's own pool. A crossing stands in for the attributes that it crosses."""
    place, cohort = next((at, own) for at, own in enumerate(cohorts) if own.pools[0].split == each.split)
    pool = next(at for at, own in enumerate(cohort.pools) if own.grouping.by == each.by)
    others = (at for at in cohort.attributes if cohort.pools[at].grouping.by[0] not in each.by)
    category = None
    if each.stratum and (table := whole.amounts_of(each)):
        pair = next(pair for pair in table.within or () if pair.stratum == each.stratum)
        category = pair.control or "", cohort.category(pair)
    return _Which(place, tuple(sorted((pool, *others))), category), pool


def _fit(cohort: Cohort, which: _Which) -> _Fitted:
    people, cells = cohort.people_of(cohort.pools[which.pools[0]]), cohort.pools[0].rows
    groups, forms = [cohort.pools[at].codes for at in which.pools], cohort.forms
    if which.category:
        control, level = which.category
        inside = people.controls[control] == level
        people, cells, groups = people.in_category(control, level), cells[inside], [codes[inside] for codes in groups]
        forms = people.forms(groups, cohort.options)
    # As in the report: a table leaves out those whose group is not known, and a joint model makes a group of them.
    rows = people.is_complete if groups[1:] else people.is_modelled
    return _Fitted(people.fit(rows, [Attribute(codes) for codes in groups], forms, cohort.options), cells[rows])
