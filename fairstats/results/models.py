"""A fitted model in full, for the expert who checks it. None of it is published under `hide_under`."""

from typing import Literal

from fairstats.records import Record

Shape = Literal["line", "bands", "values", "categories"]
"""One straight line; a line that bends between bands; an effect for each value of a number; or for each category."""


class Coefficient(Record):
    """On the model's scale: the amount, its logarithm, or the log odds of yes."""

    term: str | None
    """The control or the attribute. Null for the constant, which takes every number at 0."""
    level: str | None = None
    """A category or a group, set against its term's baseline; or the band that a slope is for."""
    n: int | None = None
    """The people in it."""
    estimate: float
    standard_error: float


class ModelTerm(Record):
    """How a control or an attribute is in the model."""

    term: str
    form: Shape | Literal["groups"]
    p_form: float | None = None
    """For a number: the F test of its form against the simpler one; or of a straight line against the freer one."""
    baseline: str | None = None
    aliased: int | None = None
    """How many of its coefficients follow from the others, and so were not estimated."""
    withheld: int | None = None
    why_withheld: str | None = None


class LeftOut(Record):
    """People whom the model does not rest on. Each is counted once, under the first cause that applies."""

    why: Literal["group_unknown", "control_missing", "fitted_exactly", "one_decision"]
    control: str | None = None
    n: int


class FittedModel(Record):
    """Its coefficients, how well it fits, and who is not in it."""

    n: int
    """The people whom it rests on."""
    parameters: int
    r_squared: float | None = None
    """To three places, since more could give a withheld coefficient. Of a logistic model it is McFadden's."""
    adjusted_r_squared: float | None = None
    residual_sd: float | None = None
    log_likelihood: float | None = None
    terms: tuple[ModelTerm, ...]
    coefficients: tuple[Coefficient, ...]
    """Those that may be shown."""
    left_out: tuple[LeftOut, ...]
