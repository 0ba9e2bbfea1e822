"""Means, medians and quantiles of an amount, exact in the decimals that were written, and which may be shown."""

import math
from dataclasses import dataclass
from decimal import MAX_PREC, Decimal, localcontext
from fractions import Fraction

import numpy as np

from fairstats.errors import UndefinedError
from fairstats.metrics.scores import ScoreCounts

FEW = 30
"""The spread of fewer people than this is too unsteady for a test to rest on it alone."""
FEWEST_EACH_SIDE = 5
"""A quantile is someone's amount or lies between two. With five people on each side it is not the lowest or highest
paid person's, nor that of the few near them whom colleagues could name."""

FEWEST_FOR_AVERAGE = 2 * FEWEST_EACH_SIDE

_PERCENTILES = (10, 25, 50, 75, 90)


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary:
    """What may be shown of a group's amounts."""

    mean: float
    median: float
    percentiles: dict[int, float]
    """For drawing: those of 10, 25, 50, 75 and 90 with enough people who get less, and enough who get more."""


def _require_people(amounts: ScoreCounts) -> None:
    if amounts.n == 0:
        raise UndefinedError("no_amounts")


def mean(amounts: ScoreCounts) -> Fraction:
    """
    >>> mean(ScoreCounts([0.1, 0.4], [2, 1]))
    Fraction(1, 5)
    """
    _require_people(amounts)
    cells = zip(amounts.values.tolist(), amounts.weights.tolist(), strict=True)
    with localcontext(prec=MAX_PREC):
        return Fraction(sum(Decimal(repr(value)) * people for value, people in cells)) / amounts.n


def quantile(amounts: ScoreCounts, share: Fraction) -> Fraction:
    """The amount with this share of people below it; between two people, their mean. This is R's type 2."""
    if not 0 < share < 1:
        raise ValueError(f"{share=} is not strictly between 0 and 1")
    _require_people(amounts)
    places = [math.ceil(share * amounts.n), math.floor(share * amounts.n) + 1]
    low, high = amounts.values[np.searchsorted(amounts.weights.cumsum(), places)].tolist()
    return (Fraction(repr(low)) + Fraction(repr(high))) / 2


def median(amounts: ScoreCounts) -> Fraction:
    return quantile(amounts, Fraction(1, 2))


def relative_gap(*, group: Fraction, reference: Fraction) -> Fraction:
    """(group - reference) / reference, of two means or two medians."""
    if reference <= 0:
        raise UndefinedError("gap_base_not_positive")
    return (group - reference) / reference


def summarise(amounts: ScoreCounts) -> Summary:
    """The figures that point to no one person's amount.

    Raises:
        UndefinedError: If the group has fewer than `FEWEST_FOR_AVERAGE` people.
    """
    _require_people(amounts)
    if amounts.n < FEWEST_FOR_AVERAGE:
        raise UndefinedError("under_floor", floor=FEWEST_FOR_AVERAGE)
    percentiles = {}
    for percent in _PERCENTILES:
        value = float(quantile(amounts, Fraction(percent, 100)))
        below, above = amounts.weights[amounts.values < value].sum(), amounts.weights[amounts.values > value].sum()
        if min(below, above) >= FEWEST_EACH_SIDE:
            percentiles[percent] = value
    return Summary(mean=float(mean(amounts)), median=float(median(amounts)), percentiles=percentiles)
