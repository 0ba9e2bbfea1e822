"""The pairs of groups that leave out the reference. A gap between two of them may be the widest in the table.

With many groups, each is compared only with the reference and with the one that it trails most surely. The other pairs
still count in Holm's adjustment, with p = 1.
"""

from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np
from scipy.special import stdtr

from fairstats.analysis.amounts.comparison import Comparisons
from fairstats.inference.amount_model import FEWEST_COMPARABLE, AmountModel

_MOST_GROUPS_FOR_EVERY_PAIR = 8


def further_pairs(comparisons: Comparisons, sizes: Mapping[int, int]) -> list[tuple[int, int]]:
    """Each has its smaller group first. `sizes` are by group."""
    others = sorted((code for code, n in sizes.items() if n >= FEWEST_COMPARABLE), key=sizes.__getitem__)
    if len(others) > _MOST_GROUPS_FOR_EVERY_PAIR and comparisons.model:
        surest = {frozenset(pair) for pair in _surest(comparisons.model, adverse=comparisons.options.adverse)}
        pairs = [pair for pair in combinations(others, 2) if frozenset(pair) in surest]
    else:
        pairs = list(combinations(others, 2))
    return [pair for pair in pairs if comparisons.reference not in pair]


def _surest(model: AmountModel, *, adverse: bool) -> Iterator[tuple[int, int]]:
    """Each group and the one that it trails most surely. A group has one conclusion, so the other pairs add none."""
    (groups,) = model.attributes
    span = model.design.spans[groups.name]
    effects, covariance = model.fit.coefficients[span], model.fit.covariance().coefficients[span, span]
    variances = np.add.outer(covariance.diagonal(), covariance.diagonal()) - 2 * covariance
    t = np.subtract.outer(effects, effects) * (-1 if adverse else 1) / np.sqrt(variances.clip(model.noise**2 + 1e-300))
    sizes = np.bincount(groups.codes, model.people * ~model.is_set_aside)
    fewer = np.minimum.outer(sizes, sizes)
    free = model.fit.free_directions[span] * (np.arange(len(sizes)) != groups.baseline)[:, None]
    kinds = np.unique(free.round(6), axis=0, return_inverse=True)[1].ravel() if free.size else np.zeros(len(sizes))
    can_compare = (t < 0) & (fewer >= FEWEST_COMPARABLE) & np.equal.outer(kinds, kinds)
    p = np.where(can_compare, stdtr(fewer.clip(2) - 1, t), 1)
    for at in np.flatnonzero(can_compare.any(axis=1)):
        yield int(groups.levels[at]), int(groups.levels[p[at].argmin()])
