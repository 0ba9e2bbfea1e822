"""From the raw gap in an amount to the adjusted one: control by control, and what each explains."""

import math
from typing import NamedTuple

import numpy as np

from fairstats.inference.amount_model import AdjustedGap, AmountModel
from fairstats.inference.terms import Design


class Explained(NamedTuple):
    controls: tuple[str, ...]
    """One control, or several that overlap so that any division among them would be arbitrary."""
    part: float


class GapParts:
    """Of a model with one attribute."""

    def __init__(self, model: AmountModel) -> None:
        self._model = model
        designs = (Design(model.controls[:added], model.attributes) for added in range(len(model.controls)))
        levels = model.attributes[0].levels.tolist()
        self._earlier = [
            dict(zip(levels, design.fit(model.outcome, model.people).coefficients[-len(levels) :], strict=True))
            for design in designs
        ]

    def steps(self, group: int, against: int, gap: AdjustedGap) -> list[float]:
        """The coefficient with no control, and then with each one more."""
        return [*(self._model.cleared(each[group] - each[against]) for each in self._earlier), gap.coefficient]

    def explained_by(self, group: int, against: int, gap: AdjustedGap) -> list[Explained]:
        """Each control's gap in means times its coefficient: the pooled Oaxaca-Blinder decomposition.

        It is empty where an extreme value of a control was set aside, since the parts would then not add up.
        """
        model = self._model
        design, fit = model.design, model.whole
        whole = model.contrast(group, against) @ fit.coefficients
        if not math.isclose(whole, gap.coefficient, rel_tol=1e-7, abs_tol=100 * model.noise):
            return []
        ours, theirs = (model.people * side / (model.people @ side) for side in gap.sides)
        differences = design.columns.sums(ours - theirs)[0]
        names = [term.name for term in model.controls if term.name not in model.aliased]
        spans = {name: span for name, span in design.spans.items() if name in names}
        # Dropping another level of a partly aliased category would move the coefficients in one of these directions.
        free = fit.free_directions
        for name in design.spans.keys() & set(model.aliased):
            free = free[:, ~free[design.spans[name]].any(axis=0)]
        parts = {name: float(differences[span] @ fit.coefficients[span]) for name, span in spans.items()}
        shifts = {name: differences[span] @ free[span] for name, span in spans.items()}
        if design.absorbed and design.absorbed.name in names:
            # Residuals sum to 0 in each group, so the absorbed category explains the rest.
            parts[design.absorbed.name] = self.steps(group, against, gap)[0] - gap.coefficient - sum(parts.values())
            shifts[design.absorbed.name] = -sum(shifts.values(), np.zeros(free.shape[1]))
        joint = tuple(name for name in names if np.abs(shifts[name]).max(initial=0) > 1e-9)
        entries = dict.fromkeys(joint if name in joint else (name,) for name in names)
        return [Explained(entry, sum(parts[name] for name in entry)) for entry in entries]
