"""Second looks at a significant gap in an amount that rests on few people, or on many equal amounts."""

import math

import numpy as np

from fairstats.inference.amount_model import AdjustedGap, AmountModel, GapTest
from fairstats.inference.permutation import permutation_test
from fairstats.inference.results import EstimatedP, f_p

_COMMON_AMOUNT, _HEAVILY_TIED = 0.05, 0.25
_CHANGES_TRIED = 5


def is_heavily_tied(model: AmountModel) -> bool:
    """Whether a quarter of the people get an amount that a twentieth of those in their categories get."""
    strata = np.zeros(len(model.people), np.intp)
    for factor in model.factors:
        strata = np.unique(strata * len(factor.levels) + factor.codes, return_inverse=True)[1]
    places = np.unique(model.amounts, return_inverse=True)[1]
    ties = np.unique(strata * len(places) + places, return_inverse=True)[1]
    alike, among = (np.bincount(each, model.people)[each] for each in (ties, strata))
    return bool(model.people @ ((alike > 1) & (alike >= _COMMON_AMOUNT * among)) >= _HEAVILY_TIED * model.people.sum())


def permuted(model: AmountModel, gap: AdjustedGap, *, seed: int) -> EstimatedP:
    """Within the categories of the control that has most.

    Within every combination of controls it would test another gap, that of a model with all their interactions.
    """
    kept, weights = ~model.is_set_aside, gap.weights
    without_gap = model.fit.residuals + weights * gap.coefficient / (model.people @ weights**2)
    strata = model.design.absorbed.codes if model.design.absorbed else np.zeros(len(kept), np.intp)
    return permutation_test(weights[kept], without_gap[kept], model.people[kept], strata[kept], seed=seed)


def rests_on_one(model: AmountModel, gap: AdjustedGap, test: GapTest) -> bool:
    """Whether one changed amount would end the significance of `test`, which is one of the gap's own.

    The amount goes as far as the highest or lowest of the two sides, once the controls are allowed for.
    """
    fit, (ours, theirs), weights = model.fit, gap.sides, gap.weights
    adjusted = fit.residuals + gap.coefficient * ours
    among = (ours | theirs) & ~model.is_set_aside
    changes = np.where(weights * gap.coefficient < 0, adjusted[among].max(), adjusted[among].min()) - adjusted
    if test is gap.hc3:
        shares = fit.inflation * weights**2
    else:
        shares = np.full(len(weights), fit.people @ weights**2 / fit.residual_degrees)
    for cell in np.argsort(-np.abs(weights * changes) * among, kind="stable")[:_CHANGES_TRIED]:
        if not among[cell]:
            break
        # The fit sees only the cell's mean. The one who changes then has a residual apart from the others there.
        change, moved = changes[cell], np.zeros(len(weights))
        moved[cell] = change / fit.people[cell]
        residuals = fit.residuals + fit.refit(moved)[1] - moved
        variance = (fit.people * shares) @ residuals**2 + shares[cell] * change * (2 * residuals[cell] + change)
        coefficient = gap.coefficient + weights[cell] * change
        t = coefficient / max(math.sqrt(max(variance, 0)), model.noise)
        if t * gap.coefficient <= 0 or f_p(t**2, 1, test.degrees_of_freedom)[0] >= model.alpha:
            return True
    return False
