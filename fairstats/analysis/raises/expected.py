"""Each person's expected pay, and the gaps that raises are to close."""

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


def expected_pay(cohorts: Sequence[Cohort], whole: Results, comparisons: Sequence[Comparison], cells: int) -> Expected:
    """`whole` has nothing withheld."""
    fit = cache(lambda which: attempt(_fit, cohorts[which.cohort], which))
    gaps, shifted = list[Gap | Undefined](), dict[_Which, Floats]()
    for each in comparisons:
        which, pool = _model_for(cohorts, whole, each)
        names, attribute = cohorts[which.cohort].pools[pool].grouping.names, which.pools.index(pool)
        if isinstance(found := fit(which), Undefined):
            gaps.append(found)
            continue
        gap = attempt(found.model.gap, names.index(each.group), names.index(each.against or ""), attribute)
        if isinstance(gap, Undefined):
            gaps.append(gap)
            continue
        gaps.append(Gap(gap.coefficient, found.cells, gap.weights * found.model.people, found.cells[gap.sides[0]]))
        shifted.setdefault(which, np.zeros(len(found.cells)))[gap.sides[0]] += max(-gap.coefficient, 0)

    pay, spread = np.full(cells, np.nan), np.full(cells, np.nan)
    splits = len(cohorts) - bool(whole.amounts_across_splits)
    # A split's own model comes last, and so stands wherever there is one.
    for which in (*shifted, *(_Which(at, tuple(cohorts[at].attributes)) for at in range(splits))):
        if found := fit(which):
            pay[found.cells] = found.model.fitted
            spread[found.cells] = np.sqrt(found.model.fit.sum_of_squares / found.model.people.sum())
    highest = np.full(cells, np.nan)
    for which, shift in shifted.items():
        found = fit(which)
        assert not isinstance(found, Undefined)
        model, rows = found
        highest[rows] = np.fmax(highest[rows], np.where(shift > 0, model.fitted + shift, np.nan))
    return Expected(np.where(np.isnan(highest), pay, highest), spread, gaps)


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
