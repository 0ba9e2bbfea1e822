"""A logistic model as it is shown: its coefficients, its fit, and who is left out of it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from fairstats.analysis.controls.design import Term
from fairstats.analysis.controls.model import Model
from fairstats.analysis.controls.withheld import varies_enough, withheld_categories
from fairstats.inference.least_squares import Floats, sums_by
from fairstats.messages import reason
from fairstats.metrics.amounts import FEWEST_FOR_AVERAGE
from fairstats.results.models import Coefficient, FittedModel, LeftOut, ModelTerm


class Setting(NamedTuple):
    """What a model does not know of itself."""

    attribute: str
    group: str
    reference: str
    strata: Sequence[str]
    """Their labels, by code."""
    left_out: Sequence[LeftOut]


def shown_model(model: Model, terms: Sequence[Term], setting: Setting, widening: float) -> FittedModel:
    """`widening` allows the standard errors for people with several rows."""
    cells, fit, sample, rest = model.cells, model.fit, model.design.sample, model.separation.rest
    if cells.strata and not model.conditional:
        terms = [Term(cells.strata.name, cells.strata.values, setting.strata), *terms]
    first, contrasts = int(not model.conditional), np.eye(len(fit.coefficients))
    columns = {own: at for at, own in enumerate(zip(model.design.owners, model.design.levels, strict=True), first)}
    why = reason("coefficient_of_few", floor=FEWEST_FOR_AVERAGE)

    def coefficient(contrast: Floats, **about: object) -> Coefficient:
        error = widening * math.sqrt(abs(contrast @ fit.covariance @ contrast))
        return Coefficient(estimate=contrast @ fit.coefficients, standard_error=error, **about)

    sides = np.array([sample.people * (cells.in_group[rest] == side) for side in (True, False)])
    is_few = sides.sum(axis=1).min() < FEWEST_FOR_AVERAGE
    withheld = {"withheld": 1, "why_withheld": why}
    described = [
        ModelTerm(term=setting.attribute, form="groups", baseline=setting.reference, **withheld if is_few else {})
    ]
    found = [coefficient(contrasts[-1], term=setting.attribute, level=setting.group, n=int(sides[0].sum()))]
    found, constant, has_constant = found * (not is_few), contrasts[0].copy(), bool(first) and not is_few
    for term in terms:
        values, own = term.values[rest], {level: at for (name, level), at in columns.items() if name == term.name}
        if term.is_number:
            is_shown = not own or varies_enough(values, sample.people)
            described.append(
                ModelTerm(term=term.name, form="line", aliased=int(not own) or None, **{} if is_shown else withheld)
            )
            for slope in (contrasts[at] / term.unit for at in own.values()):
                constant -= term.centre * slope
                found += [coefficient(slope, term=term.name, n=int(sample.people.sum()))] * is_shown
            has_constant &= is_shown
            continue
        levels, codes = np.unique(values, return_inverse=True)
        counts = np.array([sums_by(codes, side) for side in sides])
        sizes, labels = counts.sum(axis=0), [str((term.labels or ())[level]) for level in levels]
        hidden, baseline = withheld_categories(sizes, counts), int(sizes.argmax())
        count = int(hidden.sum() - hidden[baseline])
        shown = [at for at in np.flatnonzero(~hidden).tolist() if levels[at] in own]
        described.append(
            ModelTerm(
                term=term.name,
                form="categories",
                baseline=None if hidden[baseline] else labels[baseline],
                aliased=len(levels) - 1 - count - len(shown) or None,
                withheld=count or None,
                why_withheld=why if count else None,
            )
        )
        found += (
            coefficient(contrasts[own[levels[at]]], term=term.name, level=labels[at], n=sizes[at]) for at in shown
        )
        has_constant &= not hidden[baseline]
    settled = LeftOut(why="one_decision", n=int(cells.people[~rest].sum()))
    return FittedModel(
        n=int(sample.people.sum()),
        parameters=len(fit.coefficients),
        r_squared=round(1 - fit.log_likelihood / _without_terms(model), 3),
        log_likelihood=fit.log_likelihood,
        terms=tuple(described),
        coefficients=(*[coefficient(constant, term=None)] * has_constant, *found),
        left_out=tuple(each for each in (*setting.left_out, settled) if each.n),
    )


def _without_terms(model: Model) -> float:
    """The log likelihood of a constant alone, or of the strata alone."""
    if model.conditional:
        return model.conditional.height(np.zeros_like(model.fit.coefficients))
    yes, people = model.design.sample.yes.sum(), model.design.sample.people.sum()
    return float(xlogy(yes, yes / people) + xlogy(people - yes, 1 - yes / people))
