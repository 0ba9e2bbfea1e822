"""Whether the gap between two groups' amounts differs between the categories of a control.

Each gap's distance from their precision-weighted mean is Welch's t, in which neither side has less spread than the two
pooled. The squares of the matching normal deviates sum to Cochran's Q, on one degree of freedom less than there are
categories.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri, stdtr

from fairstats.inference.holm import holm
from fairstats.inference.least_squares import Floats
from fairstats.inference.results import UNDERFLOW, PValue, chi_square_p


class Cells(NamedTuple):
    """One side's people, mean, and sum of squares about that mean, in each category."""

    n: Floats
    mean: Floats
    squares: Floats


class GapsByCategory:
    """Each category needs two people on each side. `least_variance` is for those that pay everyone alike."""

    def __init__(self, group: Cells, against: Cells, least_variance: float) -> None:
        self.gaps = group.mean - against.mean
        # A few amounts can bunch by chance, so neither side is credited with less spread than the two together.
        pooled = np.maximum((group.squares + against.squares) / (group.n + against.n - 2), least_variance)
        ours, theirs = (np.maximum(side.squares / (side.n - 1), pooled) / side.n for side in (group, against))
        self._variances = ours + theirs
        self._degrees = self._variances**2 / (ours**2 / (group.n - 1) + theirs**2 / (against.n - 1))

    def deviations(self, centre: float = 0.0) -> Floats:
        """How far each gap is from `centre`: Welch's t, as the normal deviate with the same p."""
        t = (self.gaps - centre) / np.sqrt(self._variances)
        return np.asarray(-np.sign(t) * ndtri(np.maximum(stdtr(self._degrees, -np.abs(t)), UNDERFLOW)))

    def larger(self) -> list[PValue]:
        """By category: twice the one-sided p that its gap is above the others' weighted mean, after Holm."""
        weights = 1 / self._variances
        others = weights.sum() - weights
        centres = (weights @ self.gaps - weights * self.gaps) / others
        t = (self.gaps - centres) / np.sqrt(self._variances + 1 / others)
        tails = (2 * stdtr(self._degrees, -t)).clip(UNDERFLOW, 1).tolist()
        return holm([PValue(p=p, log10_p=math.log10(p), method="welch") for p in tails])

    def differ(self) -> PValue:
        """Cochran's Q on those deviates, which unlike t itself keep to chi-square over many small categories."""
        return _cochran_q(self.deviations(float(np.average(self.gaps, weights=1 / self._variances))))


def estimates_differ(estimates: Floats, errors: Floats) -> PValue:
    """Cochran's Q for independent estimates with these standard errors."""
    return _cochran_q((estimates - np.average(estimates, weights=errors**-2)) / errors)


def _cochran_q(deviations: Floats) -> PValue:
    p, log10_p = chi_square_p(float(deviations @ deviations), len(deviations) - 1)
    return PValue(p=p, log10_p=log10_p, method="cochran_q")
