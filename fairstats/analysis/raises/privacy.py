"""Which totals of a plan may be given, where a reader knows the rule that leads from someone's pay to their raise."""

from collections.abc import Sequence

import numpy as np

from fairstats.analysis.amounts.subtraction import Sums, crossed
from fairstats.inference.raises import Gap
from fairstats.ingest.columns import Floats, Ints
from fairstats.ingest.raw import summed

_NO_WEIGHT = 1e-9


def may_be_given(gaps: Sequence[Gap], people: Ints, in_money: Floats, on_scale: Floats) -> tuple[list[bool], bool]:
    """Whether each gap that the plan leaves may be, and then whether its cost may. Each array is by cell.

    `in_money` and `on_scale` say how someone's raise follows their pay: one number for each rule, and 0 for no raise.
    A gap and the cost are then sums of pay, to be set against each other and against the groups' means.
    """
    sides = np.zeros(len(people), np.intp)
    for gap in gaps:
        # People who are on the same side of every gap weigh much alike in each.
        sides[gap.rows] = sides.max() + 1 + crossed(sides[gap.rows], _side(gap))
    rules = np.unique(in_money, return_inverse=True)[1]
    kinds = crossed(sides, rules)
    examples = np.unique(kinds, return_index=True)[1]
    sizes, sides_of = summed(kinds, people, len(examples)), sides[examples]
    weights, own_sides = [], []
    for gap in gaps:
        by_side = np.bincount(sides[gap.rows], gap.weights, sides.max() + 1) / np.bincount(sides, people).clip(1)
        own = np.zeros(sides.max() + 1, np.intp)
        own[sides[gap.rows]] = _side(gap)
        weights.append((by_side * (own != 0))[sides_of])
        own_sides.append(own[sides_of])
    sums = Sums(sizes, [np.arange(len(sizes)), *(crossed(own, rules[examples]) for own in own_sides)])
    sums.concede(own == side for own in own_sides for side in (1, -1))
    return [sums.admit(each * on_scale[examples]) for each in weights], sums.admit(in_money[examples])


def _side(gap: Gap) -> Ints:
    """1 for the group, -1 for those against whom it is measured, and 0 for the rest."""
    is_against = gap.weights < -_NO_WEIGHT * np.abs(gap.weights).max()
    return np.where(np.isin(gap.rows, gap.members), 1, -is_against.astype(np.intp))
