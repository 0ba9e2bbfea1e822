"""The controls and the attributes as the columns of a least-squares model."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fairstats.inference.least_squares import AbsorbedFit, Codes, Columns, Floats

Shape: TypeAlias = Literal["line", "bands", "values", "categories"]


@dataclass(frozen=True, slots=True)
class Form:
    """How a control enters: as one straight line, one that bends between bands, or an effect for each value."""

    shape: Shape = "line"
    bends: tuple[float, ...] = ()
    p: float | None = None
    """Of the F test against the simpler form; or for a straight line, against the freer one."""


CATEGORIES = Form("categories")


@dataclass(frozen=True, slots=True, kw_only=True)
class Term:
    name: str
    form: Form
    columns: Columns


@dataclass(frozen=True, slots=True, kw_only=True)
class Factor(Term):
    """A column for each level. That of the baseline is left empty."""

    levels: NDArray[Any]
    codes: Codes
    """Each row's place in `levels`."""
    baseline: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Number(Term):
    """A column for the number; and one for each bend, which rises from 0 at the bends beside it to 1 there."""

    values: Floats
    centre: float
    edges: Floats
    """The lowest value, the bends and the highest."""

    def slopes(self) -> Floats:
        """For each band, the contrast of the columns that gives its slope."""
        bands = len(self.edges) - 1
        widths = np.diff(self.edges)[:, None]
        return np.hstack([np.ones((bands, 1)), (np.eye(bands, bands - 1) - np.eye(bands, bands - 1, -1)) / widths])

    def at_zero(self) -> Floats:
        """The contrast that gives the first band's line where the number is 0."""
        contrast: Floats = -self.edges[0] * self.slopes()[0]
        contrast[0] = -self.centre
        return contrast


def term_of(name: str, values: NDArray[Any], people: Floats, form: Form) -> Term:
    if form.shape in ("values", "categories"):
        return factor_of(name, values, people, form)
    numbers = values.astype(np.float64)
    if not np.isfinite(numbers).all():
        raise ValueError(f"the control {name!r} has a missing or infinite value; leave those rows out")
    # A median stays among the ordinary values if one is extreme, and makes a constant exactly 0.
    centre = float(np.quantile(numbers, 0.5, weights=people, method="inverted_cdf"))
    low, high = numbers.min(), numbers.max()
    edges = np.array([low, *(bend for bend in form.bends if low < bend < high), high])
    parts = [Columns(np.zeros((1, len(numbers)), np.intp), (numbers - centre)[None], 1)]
    if bends := len(edges) - 2:
        band = np.searchsorted(edges[1:-1], numbers)
        along = (numbers - edges[band]) / np.diff(edges)[band]
        heights = np.array([(1 - along) * (band > 0), along * (band < bends)])
        parts.append(Columns(np.array([band - 1, band]).clip(0, bends - 1), heights, bends))
    return Number(name=name, form=form, columns=Columns.joined(parts), values=numbers, centre=centre, edges=edges)


def factor_of(name: str, values: NDArray[Any], people: Floats, form: Form = CATEGORIES, baseline: Any = None) -> Factor:
    """The baseline is the largest level, unless one is given that somebody has."""
    levels, codes = np.unique(values, return_inverse=True)
    first = levels.tolist().index(baseline) if baseline in levels else int(np.bincount(codes, people).argmax())
    columns = Columns(codes[None], 1.0 * (codes != first)[None], len(levels))
    return Factor(name=name, form=form, columns=columns, levels=levels, codes=codes, baseline=first)


class Design:
    """The control with the most levels is absorbed. The others' columns follow in order, and the attributes' last."""

    def __init__(self, controls: Sequence[Term], attributes: Sequence[Factor]) -> None:
        factors = (term for term in controls if isinstance(term, Factor))
        self.absorbed = max(factors, key=lambda term: len(term.levels), default=None)
        self.terms = [term for term in (*controls, *attributes) if term is not self.absorbed]
        self.columns = Columns.joined([term.columns for term in self.terms])
        ends = pairwise([0, *accumulate(term.columns.width for term in self.terms)])
        self.spans = {term.name: slice(*own) for term, own in zip(self.terms, ends, strict=True)}

    def fit(self, outcome: Floats, people: Floats) -> AbsorbedFit:
        category = self.absorbed.codes if self.absorbed else np.zeros(len(outcome), np.intp)
        return AbsorbedFit(outcome, self.columns, category, people)

    def contrast(self, factor: Factor, one: int, other: int) -> Floats:
        """One level less another, each by its place in `levels`."""
        contrast = np.zeros(self.columns.width)
        own = contrast[self.spans[factor.name]]
        own[one], own[other] = 1, -1
        own[factor.baseline] = 0
        return contrast
