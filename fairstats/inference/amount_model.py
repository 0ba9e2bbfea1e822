"""The gaps in an amount after controls: one least-squares model with a dummy for each group of each attribute.

Every sign is the group less the one that it is set against, whichever way the amount is good.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from fairstats.errors import UndefinedError
from fairstats.inference.least_squares import Floats, Mask
from fairstats.inference.results import Interval, PValue, critical_z, f_p
from fairstats.inference.terms import Design, Factor, Form, factor_of, term_of

Scale: TypeAlias = Literal["log", "linear"]

FEWEST_COMPARABLE = 3
_ROUNDING = 1e-11  # Relative to the largest amount on the model's scale.


class Control(NamedTuple):
    """A value for each row: a number, or for categories any label or code."""

    name: str
    values: ArrayLike
    form: Form = Form()


class Attribute(NamedTuple):
    """Each row's group, by any number. The reference's coefficient is 0."""

    groups: ArrayLike
    reference: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class GapTest(PValue):
    standard_error: float
    """Of the coefficient."""
    degrees_of_freedom: float
    t: float
    interval: Interval
    """Of the adjusted gap."""


@dataclass(frozen=True, slots=True, kw_only=True)
class AdjustedGap:
    coefficient: float
    adjusted_gap: float
    """exp(coefficient) - 1 on the log scale, else the coefficient."""
    hc3: GapTest | None
    classical: GapTest | None
    """Both are None where the fit is exact."""
    sides: tuple[Mask, Mask]
    weights: Floats
    """What one person in each row adds to the coefficient, for each unit of their amount on the model's scale."""


class AmountModel:
    """Each row stands for `people` people, and nothing may be missing. An attribute is named by its place.

    Raises:
        UndefinedError: If an amount on the log scale is not positive.

    >>> model = AmountModel([20, 22, 17, 19], [3, 3, 2, 2], [Attribute([0, 0, 1, 1])], scale="linear")
    >>> round(model.gap(1, 0).adjusted_gap, 6), model.fitted.round(6).tolist()
    (-3.0, [21.0, 21.0, 18.0, 18.0])
    """

    def __init__(
        self,
        amounts: ArrayLike,
        people: ArrayLike,
        attributes: Sequence[Attribute],
        controls: Sequence[Control] = (),
        *,
        scale: Scale = "log",
        alpha: float = 0.05,
    ) -> None:
        critical_z(alpha)
        self.amounts, self.people = np.asarray(amounts, float), np.asarray(people, float)
        _check(self.amounts, self.people, attributes, controls, scale)
        self.scale, self.alpha, self.outcome = scale, alpha, on_scale(self.amounts, scale)
        self.noise = _ROUNDING * float(np.abs(self.outcome).max())
        self.controls = [term_of(name, np.asarray(values), self.people, form) for name, values, form in controls]
        self.attributes = [
            factor_of(f"\0{at}", np.asarray(groups), self.people, baseline=reference)
            for at, (groups, reference) in enumerate(attributes)
        ]
        self.factors = [term for term in self.controls if isinstance(term, Factor)]
        self.design = Design(self.controls, self.attributes)
        self.whole = self.fit = self.design.fit(self.outcome, self.people)
        # Someone alone in a category moves nothing else. One with an extreme number has bent the line to reach them.
        is_gone = np.logical_or.reduce([self._is_alone(term) for term in (*self.factors, *self.attributes)])
        while (self.fit.is_exact & ~is_gone).any():
            is_gone = self.fit.is_exact
            self.fit = self.design.fit(self.outcome, self.people * ~is_gone)
        self.is_set_aside = self.fit.is_exact
        """The rows that the model fits exactly, such as the only holder of a job title."""

    def _is_alone(self, factor: Factor) -> Mask:
        return np.asarray(np.bincount(factor.codes, self.people) == 1)[factor.codes]

    @cached_property
    def is_exact(self) -> bool:
        """Whether the groups and the controls fix every amount, as on a pay scale."""
        return self.fit.sum_of_squares <= self.noise**2 * float(self.people.sum())

    @property
    def fitted(self) -> Floats:
        """Each row's fitted value, on the model's scale."""
        return self.outcome - self.fit.residuals * ~self.is_set_aside

    def effects(self, outcome: Floats | None = None) -> list[dict[int, float]]:
        """For each attribute, its groups' coefficients; or those that other amounts, on the model's scale, would give.

        That needs no new model, and takes a few passes over the rows.
        """
        coefficients = self.fit.coefficients if outcome is None else self.fit.refit(outcome)[0]
        return [
            dict(zip(term.levels.tolist(), coefficients[self.design.spans[term.name]].tolist(), strict=True))
            for term in self.attributes
        ]

    @cached_property
    def aliased(self) -> tuple[str, ...]:
        """Controls that add nothing to the others."""
        spans = self.design.spans
        return tuple(
            term.name
            for term in self.controls
            if not (self.whole.kept[spans[term.name]].any() if term.name in spans else term.columns.width > 1)
        )

    @cached_property
    def _places(self) -> list[Mapping[int, int]]:
        return [{level: at for at, level in enumerate(term.levels.tolist())} for term in self.attributes]

    def members(self, group: int, attribute: int = 0) -> Mask:
        return np.asarray(self.attributes[attribute].codes == self._places[attribute].get(group, -1))

    def comparable(self, group: int, against: int, attribute: int = 0) -> int:
        """The group's people who are not set aside, and each of whose categories holds someone of the other."""
        ours, theirs = (np.flatnonzero(self.members(side, attribute) & ~self.is_set_aside) for side in (group, against))
        for factor in self.factors:
            ours = ours[np.bincount(factor.codes[theirs], minlength=len(factor.levels))[factor.codes[ours]] > 0]
        return int(self.people[ours].sum()) if len(theirs) else 0

    def contrast(self, group: int, against: int, attribute: int = 0, design: Design | None = None) -> Floats:
        places = self._places[attribute]
        return (design or self.design).contrast(self.attributes[attribute], places[group], places[against])

    def gap(self, group: int, against: int, attribute: int = 0) -> AdjustedGap:
        """Raises UndefinedError where too few can be compared, or the controls tell the two groups apart."""
        fit, sides = self.fit, (self.members(group, attribute), self.members(against, attribute))
        if not sides[0].any() or not sides[1].any():
            raise UndefinedError("reference_not_modelled" if sides[0].any() else "nobody_modelled")
        if self.comparable(group, against, attribute) < FEWEST_COMPARABLE:
            raise UndefinedError("too_few_comparable")
        if not fit.is_estimable(contrast := self.contrast(group, against, attribute)):
            raise UndefinedError("controls_separate_groups")
        coefficient, weights = self.cleared(contrast @ fit.coefficients), fit.weights(contrast) * ~self.is_set_aside
        hc3 = classical = None
        if min(errors := (fit.hc3_error(weights), fit.classical_error(weights))) > self.noise:
            hc3 = self._test(coefficient, errors[0], fit.hc3_degrees(weights), "hc3_satterthwaite")
            classical = self._test(coefficient, errors[1], fit.residual_degrees, "classical")
        gap = as_gap(coefficient, self.scale)
        return AdjustedGap(
            coefficient=coefficient, adjusted_gap=gap, hc3=hc3, classical=classical, sides=sides, weights=weights
        )

    def cleared(self, coefficient: float | Floats) -> float:
        """Zero, where it is zero but for rounding."""
        return float(coefficient) if abs(float(coefficient)) > self.noise else 0.0

    def _test(self, coefficient: float, error: float, degrees: float, method: str) -> GapTest:
        margin = -float(stdtrit(degrees, self.alpha / 2)) * error
        low, high = (as_gap(end, self.scale) for end in (coefficient - margin, coefficient + margin))
        p, log10_p = f_p((coefficient / error) ** 2, 1, degrees)
        return GapTest(
            p=p,
            log10_p=log10_p,
            method=method,
            standard_error=error,
            degrees_of_freedom=degrees,
            t=coefficient / error,
            interval=Interval(low=low, high=high, method=method),
        )


def on_scale(amounts: Floats, scale: Scale) -> Floats:
    if scale == "log" and amounts.min() <= 0:
        raise UndefinedError("no_logarithm")
    return np.log(amounts) if scale == "log" else amounts


def as_gap(coefficient: float, scale: Scale) -> float:
    if scale == "linear":
        return coefficient
    return math.expm1(coefficient) if coefficient < 700 else math.inf


def _check(
    amounts: Floats, people: Floats, attributes: Sequence[Attribute], controls: Sequence[Control], scale: Scale
) -> None:
    if scale not in ("log", "linear"):
        raise ValueError(f"{scale=} is not 'log' or 'linear'")
    columns = (people, *(each.groups for each in attributes), *(each.values for each in controls))
    if set(map(np.shape, columns)) != {amounts.shape}:
        raise ValueError("the amounts, people, groups and controls must each have one value for each row")
    if not np.isfinite([amounts, people]).all() or np.any(people < 1) or np.any(people % 1):
        raise ValueError("each row needs a finite amount, and a whole count of people from 1 up")
    if len({control.name for control in controls}) < len(controls):
        raise ValueError("two controls have the same name; give each once")
