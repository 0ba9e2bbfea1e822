"""The shares of their distance to expected pay that bring groups' gaps to zero.

A coefficient is a weighted sum of the amounts on the model's scale, so the gap after any raises needs no new fit.

Someone in two groups gets the sum of their shares, and never more than the whole distance.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from fairstats.inference.least_squares import Codes, Floats

_SETTLED = 1e-9
_FREE_ROUNDS, _MOST_ROUNDS = 50, 200


class Gap(NamedTuple):
    """A coefficient, and the rows whose raises are meant to bring it up to zero."""

    coefficient: float
    rows: Codes
    weights: Floats
    """What a unit more in each of `rows` adds to the coefficient."""
    members: Codes

    def after(self, lifts: Floats) -> float:
        return self.coefficient + float(self.weights @ lifts[self.rows])


@dataclass(frozen=True)
class Raises:
    """Each array has an entry for each row, on the model's scale.

    >>> gap = Gap(-1.0, np.arange(4), np.array([0.5, 0.5, -0.5, -0.5]), members=np.array([0, 1]))
    >>> raises = Raises([gap], distance=np.array([4.0, 0, 0, 0]), most=np.array([4.0, 0, 0, 0]))
    >>> raises.lifts(raises.closing_shares()).round(6).tolist()
    [2.0, 0.0, 0.0, 0.0]
    """

    gaps: Sequence[Gap]
    distance: Floats
    most: Floats
    """The distance, or the cap if that is less."""

    def lifts(self, shares: Floats) -> Floats:
        """Someone in two groups gets the sum of their shares."""
        total = np.zeros(len(self.distance))
        for gap, share in zip(self.gaps, shares, strict=True):
            total[gap.members] += share
        return np.minimum(total * self.distance, self.most)

    def closing_shares(self) -> Floats:
        """Each from 0 to 1. One group's raises move another's gap, so they are solved in turn until they settle."""
        shares, total, lifts = np.zeros(len(self.gaps)), np.zeros(len(self.distance)), np.zeros(len(self.distance))
        own_weights = [gap.weights[np.searchsorted(gap.rows, gap.members)] for gap in self.gaps]
        for turn in range(_MOST_ROUNDS):
            earlier = shares.copy()
            for at, (gap, weights) in enumerate(zip(self.gaps, own_weights, strict=True)):
                own = gap.members
                others, distance, most = total[own] - shares[at], self.distance[own], self.most[own]
                lifts[own] = 0
                least = _least_share(gap.after(lifts), weights, others, distance, most)
                # Gaps of nearly the same people would trade their shares for ever, so in the end none may fall.
                shares[at] = least if turn < _FREE_ROUNDS else max(least, shares[at])
                total[own] = others + shares[at]
                lifts[own] = np.minimum(total[own] * distance, most)
            if np.abs(shares - earlier).max(initial=0) < _SETTLED:
                break
        return shares


def _least_share(gap: float, weights: Floats, others: Floats, distance: Floats, most: Floats) -> float:
    """`gap` is that with no raise for these rows, and `others` are the shares that they get for other gaps."""

    def left(share: float) -> float:
        return gap + float(weights @ np.minimum((others + share) * distance, most))

    if left(0) >= 0:
        return 0.0
    # Beyond this, every one of them has the whole distance.
    whole = max(1 - float(others.min()), 0.0)
    return whole if left(whole) <= 0 else float(brentq(left, 0, whole))
