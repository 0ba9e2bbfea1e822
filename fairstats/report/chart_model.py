"""A chart of a report, as data in its own units. A view builds it, and `charts.show` draws it."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

from fairstats.records import Limits
from fairstats.report.phrases import Content
from fairstats.report.shapes import Paint

_HIGHEST_RATIO = 2.0
Symbol = Literal["solid", "open", "solid_diamond", "open_diamond", "square", "tick"]


@dataclass(frozen=True, slots=True)
class Axis:
    low: float
    high: float
    title: Content = None
    unit: str = ""
    """Follows the label of each tick."""
    ticks: Sequence[tuple[float, str]] | None = None
    """Values and their labels. None gives round numbers, and an empty list an axis that is not drawn."""
    has_grid: bool = False

    @classmethod
    def around(cls, values: Sequence[float], title: Content = None, unit: str = "", *, has_grid: bool = False) -> Self:
        margin = (max(values) - min(values)) * 0.06 or abs(values[0]) * 0.1 or 1
        return cls(min(values) - margin, max(values) + margin, title, unit, has_grid=has_grid)

    @classmethod
    def of_ratios(cls, ratios: Iterable[float | None], title: Content = None) -> Self:
        """From 0 to just past the highest ratio. One huge ratio may not squeeze all the others."""
        highest = max(filter(None, ratios), default=1)
        return cls(0, min(_HIGHEST_RATIO, max(1.2, math.ceil(highest * 5 + 0.01) / 5)), title)

    @classmethod
    def of_shares(cls, steps: int) -> Self:
        return cls(0, 1, ticks=[(step / steps, f"{step / steps:.0%}") for step in range(steps + 1)], has_grid=True)


@dataclass(frozen=True, slots=True)
class Category:
    """A row of a chart. A mark is in it if the mark's `y` is the row's index."""

    label: Content
    figure: Content = None
    """Printed at the right-hand edge."""
    is_bold: bool = False


@dataclass(frozen=True, slots=True)
class Point:
    """An estimate. An interval that leaves the axis at the right ends in an arrow."""

    x: float | None
    y: float = 0
    symbol: Symbol = "solid"
    x_interval: Limits | None = None
    y_interval: Limits | None = None
    label: Content = None


@dataclass(frozen=True, slots=True)
class Bar:
    start: float
    end: float
    y: float = 0
    paint: Paint = "accent"
    label: Content = None
    """Printed after its end."""


@dataclass(frozen=True, slots=True)
class Curve:
    """A line, which breaks where `y` is None. With a label it has an entry in the key; without, it is a faint guide."""

    points: Sequence[tuple[float, float | None]]
    label: Content = None
    is_stepped: bool = False


@dataclass(frozen=True, slots=True)
class Guide:
    """A line across the chart at one value of an axis. What lies below a `benchmark` is shaded."""

    axis: Literal["x", "y"]
    value: float
    look: Literal["benchmark", "faint", "solid", "dashed"]
    label: Content = None


Mark = Point | Bar | Curve | Guide


@dataclass(frozen=True, slots=True)
class Panel:
    marks: Sequence[Mark]
    """Each is drawn over those before it."""
    title: Content = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Chart:
    """Shape and fill carry all the meaning, so that it survives a greyscale copy."""

    caption: Content = None
    """Without one it has no number."""
    title: Content
    """For those who cannot see it."""
    x: Axis
    y: Axis | Sequence[Category] | None
    """None for a strip that fits in a table's cell."""
    panels: Sequence[Panel]
    """They share both axes."""
    most_across: int = 3
