"""The statutory pay-gap measures, as fractions. A gap is (men - women) / men: positive where women get less."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate, pairwise

import numpy as np

from fairstats.errors import UndefinedError
from fairstats.metrics.amounts import mean, median, relative_gap
from fairstats.metrics.scores import ScoreCounts

_EXTRA_PEOPLE = ((0, 0, 0, 0), (1, 0, 0, 0), (1, 0, 1, 0), (1, 1, 1, 0))
_QUARTER_NAMES = ("Lower", "LowerMiddle", "UpperMiddle", "Top")
# An amount found by adding or dividing floats is off in its last digit, which must not break a tie or cross a line.
_GAP_DECIMALS = 12
_PAY_DECIMALS = 8


@dataclass(frozen=True, slots=True, kw_only=True)
class Quarter:
    women: int
    men: int


@dataclass(frozen=True, slots=True, kw_only=True)
class BritishMeasures:
    """The six measures of SI 2017/172, unrounded. The bonus gaps are None where no man got a bonus."""

    mean_gap: Fraction
    median_gap: Fraction
    mean_bonus_gap: Fraction | None
    median_bonus_gap: Fraction | None
    women_bonus_share: Fraction
    men_bonus_share: Fraction
    quarters: tuple[Quarter, ...]


def _require_both(women: ScoreCounts, men: ScoreCounts) -> None:
    if not women.n or not men.n:
        raise UndefinedError("no_men" if women.n else "no_women")


def mean_gap(*, women: ScoreCounts, men: ScoreCounts) -> Fraction:
    _require_both(women, men)
    return -relative_gap(group=mean(women), reference=mean(men))


def median_gap(*, women: ScoreCounts, men: ScoreCounts) -> Fraction:
    _require_both(women, men)
    return -relative_gap(group=median(women), reference=median(men))


def recipients(bonuses: ScoreCounts) -> ScoreCounts:
    """Those whose bonus, or other variable pay, is above zero."""
    return ScoreCounts(bonuses.values, bonuses.weights * (bonuses.values > 0))


def share_receiving(bonuses: ScoreCounts) -> Fraction:
    """`bonuses` holds everyone of one sex, with 0 for no bonus."""
    if not bonuses.n:
        raise UndefinedError("nobody_of_sex")
    return Fraction(recipients(bonuses).n, bonuses.n)


def reaches_five_percent(gap: Fraction) -> bool:
    """Whether a gap is 5% or more, in favour of either sex."""
    return abs(round(gap, _GAP_DECIMALS)) >= Fraction(1, 20)


def quarters(*, women: ScoreCounts, men: ScoreCounts, shares_ties: bool = True) -> tuple[Quarter, ...]:
    """Head counts, lowest paid first. A tie across a boundary is shared in its own mix of sexes, or all goes below."""
    people = women.n + men.n
    if people < 4:
        raise UndefinedError("too_few_for_quarters")
    ties = np.unique(np.append(women.values, men.values).round(_PAY_DECIMALS), return_inverse=True)[1]
    tied = np.bincount(ties, np.append(women.weights, men.weights)).astype(np.int64)
    tied_women = np.bincount(ties[: len(women.values)], women.weights, len(tied)).astype(np.int64)

    def women_among_lowest(places: int) -> int:
        tie = int(np.searchsorted(tied.cumsum(), places))
        mix = Fraction(int(tied_women[tie]), int(tied[tie]))
        return int(tied_women[:tie].sum()) + _round_half_up(mix * (places - int(tied[:tie].sum())))

    sizes = [people // 4 + extra for extra in _EXTRA_PEOPLE[people % 4]]
    if not shares_ties:
        ends = tied.cumsum()
        sizes = np.diff(ends[np.searchsorted(ends, np.cumsum(sizes))], prepend=0).tolist()
    running = [0, *map(women_among_lowest, accumulate(sizes))]
    return tuple(
        Quarter(women=after - before, men=size - (after - before))
        for size, (before, after) in zip(sizes, pairwise(running), strict=True)
    )


def british_measures(
    *, women_pay: ScoreCounts, men_pay: ScoreCounts, women_bonus: ScoreCounts, men_bonus: ScoreCounts
) -> BritishMeasures:
    """Pay is the hourly rate of full-pay employees. Bonuses are everyone's, with 0 for none."""
    women, men = recipients(women_bonus), recipients(men_bonus)
    if not women.n:
        # Where only men got a bonus, women's counts as nil and the gap is 100%.
        women = ScoreCounts([0], [1])
    return BritishMeasures(
        mean_gap=mean_gap(women=women_pay, men=men_pay),
        median_gap=median_gap(women=women_pay, men=men_pay),
        mean_bonus_gap=mean_gap(women=women, men=men) if men.n else None,
        median_bonus_gap=median_gap(women=women, men=men) if men.n else None,
        women_bonus_share=share_receiving(women_bonus),
        men_bonus_share=share_receiving(men_bonus),
        quarters=quarters(women=women_pay, men=men_pay),
    )


def _round_half_up(value: Fraction) -> int:
    return math.floor(value + Fraction(1, 2))


def filed_percent(share: Fraction) -> Decimal:
    """A percentage to one decimal, with a half rounded away from zero.

    >>> filed_percent(Fraction(-1225, 10000))
    Decimal('-12.3')
    """
    tenths = _round_half_up(abs(round(share, _GAP_DECIMALS)) * 1000)
    return Decimal(tenths if share > 0 else -tenths).scaleb(-1)


def filed_quarters(counts: Sequence[Quarter]) -> list[tuple[Decimal, Decimal]]:
    """Each quarter's percentages of (women, men). Women's is rounded and men's is the rest, so that they total 100."""
    women = [filed_percent(Fraction(quarter.women, quarter.women + quarter.men)) for quarter in counts]
    return [(percent, 100 - percent) for percent in women]


def filing_figures(measures: BritishMeasures) -> dict[str, Decimal | None]:
    """The figures under the filing service's names, in its rounding. None is a blank."""
    shares = {
        "DiffMeanHourlyPercent": measures.mean_gap,
        "DiffMedianHourlyPercent": measures.median_gap,
        "DiffMeanBonusPercent": measures.mean_bonus_gap,
        "DiffMedianBonusPercent": measures.median_bonus_gap,
        "MaleBonusPercent": measures.men_bonus_share,
        "FemaleBonusPercent": measures.women_bonus_share,
    }
    figures = {name: None if share is None else filed_percent(share) for name, share in shares.items()}
    if figures["MaleBonusPercent"] == 0:
        # The service refuses a bonus gap beside that figure, even where it is a few men's share rounded down.
        figures |= {"DiffMeanBonusPercent": None, "DiffMedianBonusPercent": None}
    for name, (women, men) in zip(_QUARTER_NAMES, filed_quarters(measures.quarters), strict=True):
        figures |= {f"Male{name}Quartile": men, f"Female{name}Quartile": women}
    return figures
