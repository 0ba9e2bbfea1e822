"""Checks that a straight line suits each number, by fitting the model again with the number's bands as categories."""

from collections.abc import Container, Sequence

import numpy as np
from scipy.special import chdtrc

from fairstats.analysis.controls.design import Term
from fairstats.analysis.controls.model import Model, fit_model
from fairstats.inference.numerics.distributions import Floats

BANDS = "\0bands"
"""Ends the name of the term that holds a number's bands."""

_LEVEL = 0.05
_FEWEST_BANDS, _MOST_BANDS = 2, 20
_EVENTS_A_BAND = 20
_FREEDOM_OF_A_SEARCH = 2


def flexible_fit(terms: Sequence[Term], straight: Model, kept_straight: Container[str]) -> tuple[Model, float] | None:
    """The model with bands and the p of its likelihood ratio, if that rejects the straight lines."""
    numbers = [term for term in terms if term.is_number and term.name in straight.design.owners]
    numbers = [term for term in numbers if term.name not in kept_straight]
    numbers = [
        term for term in numbers if ((term.values > term.values.min()) & (term.values < term.values.max())).any()
    ]
    if not numbers:
        return None
    count = int(np.clip(straight.events // (_EVENTS_A_BAND * len(numbers)), _FEWEST_BANDS, _MOST_BANDS))
    residuals = straight.residuals()
    banded = [_bands(term, straight.cells.people, residuals, count) for term in numbers]
    flexible = fit_model([*terms, *(bands for bands, _ in banded)], straight.cells, critical_z=straight.critical_z)
    gain = max(0.0, flexible.fit.log_likelihood - straight.fit.log_likelihood)
    p = float(chdtrc(sum(freedom for _, freedom in banded), 2 * gain))
    return (flexible, p) if p < _LEVEL else None


def _bands(number: Term, people: Floats, residuals: Floats, count: int) -> tuple[Term, int]:
    """Bands of equal size, and the degrees of freedom that they add.

    They are also cut where the residuals' running sum is furthest from zero, which is where a cutoff would be.
    """
    values, places = np.unique(number.values, return_inverse=True)
    if len(values) <= count + 1:
        return Term(number.name + BANDS, places), len(values) - 2
    below = np.bincount(places, people).cumsum()
    edges = np.searchsorted(below, below[-1] * np.arange(1, count) / count)
    cutoff = np.abs(np.bincount(places, residuals).cumsum()[:-1]).argmax()
    edges = np.union1d(edges[edges < len(values) - 1], [cutoff])
    return Term(number.name + BANDS, np.searchsorted(edges, places)), len(edges) + _FREEDOM_OF_A_SEARCH
