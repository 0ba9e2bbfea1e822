"""How the figures of an amount are written."""

import math
import re
from dataclasses import dataclass
from typing import Self

from fairstats import display
from fairstats.ingest.account import AmountUnit
from fairstats.ingest.words import says
from fairstats.report.numbers import DASH
from fairstats.results.amounts import Amounts

_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£"}
_POINTS = " points"


@dataclass(frozen=True, slots=True)
class AmountFormat:
    """Writes the figures of one table."""

    places: int
    is_log: bool
    currency: str = ""
    """What goes before a sum, where the currency is known."""
    is_percent: bool = False
    """Whether the amounts are themselves percentages, so that their differences are points."""

    @classmethod
    def of(cls, table: Amounts, unit: AmountUnit | None, column: str | None) -> Self:
        sizes = [
            abs(size) for group in table.groups if (size := group.median or group.gap_in_money or group.adjusted_gap)
        ]
        digits = math.floor(math.log10(max(sizes, default=1)))
        currency = (unit and unit.currency) or ""
        sign = _SIGNS.get(currency, currency)
        # A rate of 0.07 may be a fraction, and a spread of 25 may be in basis points.
        typical = max((group.median or 0 for group in table.groups), default=0)
        is_rate = bool(unit and unit.kind == "rate") and not says(column or "", "may_be_basis_points")
        is_percent = is_rate and 1 < typical <= 100
        places = 0 if digits >= 3 else 2 if sign and digits >= 0 else max(2, 3 - digits)
        return cls(places, table.scale == "log", sign + "\N{NO-BREAK SPACE}" * sign[-1:].isalpha(), is_percent)

    def amount(self, value: float | None) -> str:
        return DASH if value is None else self._bare(value) + "%" * self.is_percent

    def signed(self, value: float | None) -> str:
        """A difference."""
        return DASH if value is None else "+" * (value > 0) + self._bare(value) + _POINTS * self.is_percent

    def _bare(self, value: float) -> str:
        return self._as_money(display.number(value, self.places, lines=(0,)))

    @staticmethod
    def percent(value: float | None) -> str:
        return DASH if value is None else "+" * (value > 0) + display.number(value * 100, 1, lines=(0,)) + "%"

    def gap(self, value: float | None) -> str:
        """On the model's scale."""
        return self.percent(value) if self.is_log else self.signed(value)

    def size(self, value: float) -> str:
        return self.gap(value).lstrip("+−")

    def interval(self, limits: tuple[float, float] | None) -> str:
        return " to ".join(map(self.gap, limits)).replace(f"{_POINTS} to", " to") if limits else DASH

    def roughly(self, value: float) -> str:
        """A gap that was rounded, without the zeros that would claim more."""
        return re.sub(r"(\.\d*[1-9])0+\b|\.0+\b", r"\1", self.gap(value))

    def coefficient(self, value: float | None) -> str:
        return DASH if value is None else display.number(value, 4 if self.is_log else self.places + 1)

    def part(self, value: float | None) -> str:
        if value is None or not self.is_log:
            return self.signed(value and round(value, self.places))
        return "+" * (round(value, 3) > 0) + display.number(value * 100, 1)

    def rounded(self, value: float) -> str:
        """An estimate in a sentence, to three significant figures."""
        places = 2 - math.floor(math.log10(abs(value))) if value else 0
        shown = min(max(places, 0), self.places + 1)
        # A sum has cents or none.
        return self._as_money(display.number(round(abs(value), places), 2 if self.currency and shown == 1 else shown))

    def _as_money(self, number: str) -> str:
        return "−" * number.startswith("−") + self.currency + number.removeprefix("−")
