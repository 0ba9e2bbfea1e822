"""What a pay-gap report shows: each figure as it is published, and which sentence goes with it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from fairstats import display
from fairstats.kinds.pay_gap.indicators import CATEGORY_GAPS, GAPS, QUARTERS, in_percent
from fairstats.kinds.pay_gap.kind import SNAPSHOT_DAYS
from fairstats.messages import reason
from fairstats.report.chart_model import Axis, Bar, Category, Chart, Panel
from fairstats.report.numbers import DASH
from fairstats.report.phrases import Wording
from fairstats.results.pay_gap import MEN, WOMEN, CategoryGaps, Measures, PayGap, Shares, WorkerCategory
from fairstats.results.public import Gaps, PayGapReport, ReportedCategory

_MOST_IN_SHORT_VIEW = 100
_MOST_NAMED = 8


def published_percent(share: float | None, lines: tuple[int, ...] = ()) -> str:
    """
    >>> published_percent(-0.1225), published_percent(0.0004), published_percent(0.04996, (5,))
    ('−12.3%', '0.0%', '4.996%')
    """
    if share is None:
        return DASH
    return f"{in_percent(share, lines):,f}%".replace("-", "−")


@dataclass(frozen=True, slots=True)
class GapInWords:
    """A gap as it stands in a sentence about women's pay."""

    women_get: Literal["less", "more", "same"]
    size: str

    @classmethod
    def of(cls, share: float | None) -> "GapInWords | None":
        if share is None:
            return None
        size = published_percent(abs(share))
        return cls("same" if size == published_percent(0) else "less" if share > 0 else "more", size)


@dataclass(frozen=True, slots=True)
class QuarterBand:
    name: str
    cells: list[str]
    """Women's share, and men's."""
    women: float | None


class Basis:
    """The measures in annual or in hourly pay."""

    def __init__(self, name: Literal["annual", "hourly"], measures: Measures | Gaps) -> None:
        self.name, self.measures = name, measures
        self.mean, self.median = GapInWords.of(measures.mean_gap), GapInWords.of(measures.median_gap)
        self.gaps = {field: published_percent(getattr(measures, field)) for field in GAPS}
        named = zip(QUARTERS, measures.quarter_shares or [None] * len(QUARTERS), strict=True)
        self.bands = [QuarterBand(name, _pair(shares), shares[WOMEN] if shares else None) for name, shares in named][
            ::-1
        ]
        """Highest paid first, as they are drawn."""

    def chart(self, caption: str) -> Chart | None:
        say = Wording("pay_gap")
        shares = [(y, band.women) for y, band in enumerate(self.bands) if band.women is not None]
        bars = [bar for y, women in shares for bar in (Bar(women, 1, y, "rule"), Bar(0, women, y))]
        rows = [Category(band.name, say("band_shares", *band.cells)) for band in self.bands]
        chart = Chart(caption=caption, title=say("bands_title"), x=Axis(0, 1, ticks=[]), y=rows, panels=[Panel(bars)])
        return chart if bars else None


class PayGapView:
    """Of the audit's measures with its spec, or of a public record with that record's settings."""

    def __init__(self, gap: PayGap | PayGapReport, settings: Any) -> None:
        self.gap, self._settings = gap, settings
        own = Basis("hourly" if gap.law == "uk" else "annual", gap)
        self.bases = [own, Basis("hourly", gap.hourly)] if gap.hourly else [own]
        self.bonus_shares = _pair(gap.bonus_shares)
        self.has_head_counts = isinstance(gap, PayGap)
        self.judged = sum(each.reaches_five_percent is not None for each in gap.categories or ())
        self.names_reaching = sum(len(each.reached_in) for each in gap.categories or ()) <= _MOST_NAMED
        self.has_few_categories = len(gap.categories or ()) <= _MOST_IN_SHORT_VIEW

    @property
    def sector(self) -> str:
        day = self._settings.snapshot_date
        return SNAPSHOT_DAYS[day.month, day.day] if day else "private"

    @property
    def bonus_gaps_are_not_filed(self) -> bool:
        filed = getattr(self.gap, "filed", None)
        return bool(filed and filed["DiffMeanBonusPercent"] is None and self.gap.mean_bonus_gap is not None)

    @property
    def floor(self) -> int:
        return int(max(self._settings.category_floor, self._settings.hide_under or 0))

    @property
    def five_percent_basis(self) -> str:
        return str(self._settings.five_percent_basis) if self.gap.hourly else "annual"

    @cached_property
    def reaching(self) -> dict[str, dict[str, list[str]]]:
        judged_in = [basis.name for basis in self.bases if self.five_percent_basis in (basis.name, "either")]
        return {basis: _reaching(self.gap, basis) for basis in judged_in}

    def reasons(self, *fields: str) -> list[str]:
        """Why any of these figures is missing."""
        found = (basis.measures.reasons.get(field) for basis in self.bases for field in fields)
        return list(dict.fromkeys(filter(None, found)))

    def categories(self, basis: str) -> list[tuple[str, list[str], bool | None]]:
        """Each one's name; any head counts, and its gaps in basic, variable and all pay; and whether it reaches 5%."""
        return [
            (
                each.category,
                [*_head_counts(each), *self._cells(_gaps_in(each, basis))],
                None if each.reaches_five_percent is None else basis in each.reached_in,
            )
            for each in self.gap.categories or ()
        ]

    def _cells(self, gaps: CategoryGaps) -> list[str]:
        withheld = reason("category_too_small", floor=self.floor)
        return [
            "withheld" if gaps.reasons.get(field) == withheld else published_percent(getattr(gaps, field), lines)
            for field, lines in CATEGORY_GAPS.items()
        ]


def _gaps_in(category: WorkerCategory | ReportedCategory, basis: str) -> CategoryGaps:
    return category.hourly if basis == "hourly" and category.hourly else category


def _reaching(gap: PayGap | PayGapReport, basis: str) -> dict[str, list[str]]:
    """The categories that reach 5%, by whom the gap favours. A withheld gap's direction is withheld with it."""
    found: dict[str, list[str]] = {"men": [], "women": [], "withheld": []}
    for each in gap.categories or ():
        if basis in each.reached_in:
            share = _gaps_in(each, basis).mean_gap
            found["withheld" if share is None else "men" if share > 0 else "women"].append(each.category)
    return {side: names for side, names in found.items() if names}


def _pair(shares: Shares | None) -> list[str]:
    return [published_percent(shares[sex] if shares else None) for sex in (WOMEN, MEN)]


def _head_counts(category: WorkerCategory | ReportedCategory) -> list[str]:
    if isinstance(category, ReportedCategory):
        return []
    return [display.number(category.workers[sex]) if category.workers else "hidden" for sex in (WOMEN, MEN)]
