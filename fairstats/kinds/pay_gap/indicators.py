"""The measures as they are printed, and as one plain table with a row for each figure."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from fairstats import display
from fairstats.results.pay_gap import MEN, WOMEN, CategoryGaps, Measures, PayGap
from fairstats.results.public import Gaps, PayGapReport

QUARTERS = ("Lower", "Lower middle", "Upper middle", "Upper")
GAPS = ("mean_gap", "median_gap", "mean_bonus_gap", "median_bonus_gap")
CATEGORY_GAPS: dict[str, tuple[int, ...]] = {"basic_gap": (), "variable_gap": (), "mean_gap": (-5, 5)}
"""Each with the percentages that it is judged by."""

_POINTS = {"mean_gap": "a", "mean_bonus_gap": "b", "median_gap": "c", "median_bonus_gap": "d"}


def in_percent(share: float, lines: tuple[int, ...] = ()) -> Decimal:
    """To one decimal, as it is filed, unless that would put it on or across one of `lines`."""
    return display.rounded(float(Decimal(repr(round(share, 12))).scaleb(2)), 1, lines=lines)


def rounded(share: float | None, lines: tuple[int, ...] = ()) -> float | None:
    """
    >>> rounded(16 / 47), rounded(0.04996, (5,))
    (0.34, 0.04996)
    """
    return None if share is None else float(in_percent(share, lines).scaleb(-2))


def indicator_rows(gap: PayGap | PayGapReport) -> Iterator[dict[str, Any]]:
    """Gaps and shares are fractions. `point` is that of Article 9(1), in an EU report."""
    own = "hourly" if gap.law == "uk" else "annual"

    def row(point: str, record: Measures | Gaps | CategoryGaps, field: str, value: Any, **of: str) -> dict[str, Any]:
        place = {"basis": "", "category": "", "quarter": "", "sex": ""} | of
        found = {"indicator": field, **place, "value": value, "reason": record.reasons.get(field, "")}
        return {"point": point} | found if gap.law == "eu" else found

    bases: list[tuple[str, Measures | Gaps]] = [(own, gap), ("hourly", gap.hourly)] if gap.hourly else [(own, gap)]
    for field, point in _POINTS.items():
        for basis, each in bases:
            is_yearly = gap.law == "uk" and "bonus" in field
            yield row(point, each, field, getattr(each, field), basis="annual" if is_yearly else basis)
    for sex in (WOMEN, MEN):
        yield row("e", gap, "bonus_shares", (gap.bonus_shares or {}).get(sex), sex=sex)
    for basis, each in bases:
        for name, shares in zip(QUARTERS, each.quarter_shares or [None] * 4, strict=True):
            for sex in (WOMEN, MEN):
                yield row("f", each, "quarter_shares", (shares or {}).get(sex), basis=basis, quarter=name, sex=sex)
    for category in gap.categories or ():
        name = category.category
        for basis, gaps in (("annual", category), ("hourly", category.hourly)):
            for field in ("mean_gap", "basic_gap", "variable_gap"):
                yield from [row("g", gaps, field, getattr(gaps, field), basis=basis, category=name)] if gaps else []
        yield row("g", category, "reaches_five_percent", category.reaches_five_percent, category=name)
