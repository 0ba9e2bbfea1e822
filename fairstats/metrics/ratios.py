"""The impact ratio and what follows from it, in exact fractions.

`selected` is always the number with the decision yes. With `adverse`, yes is the bad outcome.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import TypeVar

from fairstats.errors import UndefinedError
from fairstats.metrics.counts import Counts

FOUR_FIFTHS = Fraction(4, 5)

_Side = TypeVar("_Side")


@lru_cache(typed=True)
def as_fraction(number: float | Fraction) -> Fraction:
    """The number as it was written, and not the binary float nearest to it.

    >>> as_fraction(0.8)
    Fraction(4, 5)
    """
    return number if isinstance(number, Fraction) else Fraction(str(number))


def ratio_sides(group: _Side, reference: _Side, *, adverse: bool) -> tuple[_Side, _Side]:
    """The top and the bottom of the impact ratio. A bad outcome turns it over, so that low stays the worrying side."""
    return (reference, group) if adverse else (group, reference)


def require_people(group: Counts, reference: Counts) -> None:
    """Refuse a comparison that has an empty side."""
    if group.n == 0:
        raise UndefinedError("group_empty")
    if reference.n == 0:
        raise UndefinedError("reference_empty")


def impact_ratio(group: Counts, reference: Counts, *, adverse: bool = False) -> Fraction:
    """The group's rate over the reference's; with `adverse`, the reference's over the group's.

    With `adverse`, a reference with no bad outcomes gives 0, and a group with none has no ratio.

    >>> impact_ratio(Counts(60, 100), Counts(75, 100))
    Fraction(4, 5)
    """
    require_people(group, reference)
    top, bottom = ratio_sides(group, reference, adverse=adverse)
    if bottom.selected > 0:
        return top.rate / bottom.rate
    if top.selected == 0:
        raise UndefinedError("neither_has_yes.adverse" if adverse else "neither_has_yes.selected")
    if adverse:
        raise UndefinedError("no_adverse_outcomes")
    raise UndefinedError("reference_none_selected")


def favourable_ratio(group: Counts, reference: Counts) -> Fraction:
    """Where yes is the bad outcome: the group's rate of no over the reference's."""
    require_people(group, reference)
    if reference.not_selected == 0:
        raise UndefinedError("reference_all_adverse")
    return impact_ratio(group.favourable(adverse=True), reference.favourable(adverse=True))


def meets_threshold(ratio: Fraction, threshold: float | Fraction = FOUR_FIFTHS) -> bool:
    """Whether the ratio is at or above the threshold, compared exactly."""
    return ratio >= as_fraction(threshold)


def is_behind(group: Counts, reference: Counts, *, adverse: bool = False) -> bool:
    """Whether the group fared strictly worse than the reference."""
    top, bottom = ratio_sides(group, reference, adverse=adverse)
    return top.rate < bottom.rate


@dataclass(frozen=True, slots=True, kw_only=True)
class Shortfalls:
    """How many more favourable decisions the group would need to reach each mark. Negative where it is past it."""

    to_expected: Fraction
    """Its share, by size, of the favourable decisions that the two groups got together."""
    to_reference_rate: Fraction
    to_threshold: Fraction
    """The count at which the impact ratio equals the threshold, the reference unchanged."""


def shortfalls(
    group: Counts, reference: Counts, *, threshold: float | Fraction = FOUR_FIFTHS, adverse: bool = False
) -> Shortfalls:
    """The three shortfalls.

    >>> found = shortfalls(Counts(12, 40), Counts(48, 80))
    >>> float(found.to_expected), float(found.to_reference_rate), float(found.to_threshold)
    (8.0, 12.0, 7.2)
    """
    require_people(group, reference)
    return shortfalls_from(
        selected=group.selected,
        expected=group.n * (group + reference).rate,
        at_reference_rate=group.n * reference.rate,
        threshold=threshold,
        adverse=adverse,
    )


def shortfalls_from(
    *, selected: int, expected: Fraction, at_reference_rate: Fraction, threshold: float | Fraction, adverse: bool
) -> Shortfalls:
    """The shortfalls of a group with `selected` yeses, given those it would have at the joint and reference rates."""
    sign = -1 if adverse else 1
    at_threshold = at_reference_rate * as_fraction(threshold) ** sign
    return Shortfalls(
        to_expected=sign * (expected - selected),
        to_reference_rate=sign * (at_reference_rate - selected),
        to_threshold=sign * (at_threshold - selected),
    )


def flip_flops(group: Counts, reference: Counts, *, adverse: bool = False) -> bool:
    """Whether moving one favourable decision from the reference to the group would leave the group ahead."""
    require_people(group, reference)
    group, reference = group.favourable(adverse=adverse), reference.favourable(adverse=adverse)
    if reference.selected == 0 or group.not_selected == 0:
        return False
    return (group.selected + 1) * reference.n > (reference.selected - 1) * group.n
