"""Positions along a chart's axes, and room for its labels. Units are those of the SVG's viewBox."""

import math
import textwrap
from dataclasses import dataclass
from itertools import pairwise

from fairstats import display
from fairstats.report.chart_model import Axis

CHARACTER = 6.2
"""The width of an ordinary letter."""
_MOST_LINES = 6
_LEAST_BETWEEN_UPRIGHT_TICKS = 22


@dataclass(frozen=True)
class LinearScale:
    """Maps an axis onto the positions from `start` to `end`. A value that is off the axis stays at the nearer end."""

    axis: Axis
    start: float
    end: float

    def at(self, value: float) -> float:
        low, high = self.axis.low, self.axis.high
        share = (min(max(value, low), high) - low) / ((high - low) or 1)
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self) -> list[tuple[float, str]]:
        """Positions and labels, as many as fit."""
        given = self.axis.ticks
        if given is None:
            choices = [self._round_values(most) for most in (10, 7, 5, 3, 2)]
        else:
            choices = [list(given[::every]) for every in range(1, len(given) + 2)]
        placed = [[(self.at(value), text + self.axis.unit) for value, text in each] for each in choices]
        return next(filter(self._fit, placed), placed[-1])

    def _fit(self, ticks: list[tuple[float, str]]) -> bool:
        longest = max((len(text) for _, text in ticks), default=0)
        needed = _LEAST_BETWEEN_UPRIGHT_TICKS if self.end < self.start else 4 + longest * CHARACTER
        return all(abs(one - other) >= needed for (one, _), (other, _) in pairwise(ticks))

    def _round_values(self, most: int) -> list[tuple[float, str]]:
        low, high = self.axis.low, self.axis.high
        span = (high - low) or 1
        power = 10.0 ** math.floor(math.log10(span / most))
        step = next(power * multiple for multiple in (1, 2, 5, 10) if span / (power * multiple) <= most + 1e-9)
        places = max(0, -math.floor(math.log10(step) + 1e-9))
        steps = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        return [(index * step, display.number(index * step, places)) for index in steps]


@dataclass(frozen=True)
class RowScale:
    """Maps the index of a row onto the height of its middle. As on an upright axis, `start` is the bottom."""

    middles: list[float]
    start: float
    end: float

    def at(self, index: float) -> float:
        return self.middles[int(index)]


def wrapped(label: str, width: int, lines: int = _MOST_LINES) -> list[str]:
    """A label as lines, since SVG does not wrap text. Capitals and East Asian letters take more room.

    A chart cannot run over a page, so a label as long as a paragraph loses its end. Its table has it whole.
    """
    wide = sum(0.8 if letter in "MWmw" or ord(letter) > 0x2E7F else 0.3 if letter.isupper() else 0 for letter in label)
    width = max(4, round(width * len(label) / (len(label) + wide))) if label else width
    return textwrap.wrap(label, width, max_lines=lines, placeholder="…") or [""]
