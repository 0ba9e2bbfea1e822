"""The shapes to which a chart is reduced. A template gives each paint its colour, and writes the SVG."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

Paint = Literal["ink", "muted", "rule", "shade", "tint", "accent", "paper", "none"]
Anchor = Literal["start", "middle", "end"]
TextStyle = Literal["plain", "muted", "bold"]
LINE_HEIGHT = 13


@dataclass(frozen=True, slots=True)
class Shape:
    tag: Literal["path", "rect", "circle"]
    attributes: dict[str, float | str | None]
    fill: Paint = "none"
    stroke: Paint = "none"


@dataclass(frozen=True, slots=True)
class Text:
    text: str
    x: float
    y: float
    anchor: Anchor
    style: TextStyle


@dataclass(frozen=True, slots=True)
class Overlay:
    """A label that is laid over the chart as ordinary text. Its place is in percent."""

    text: str
    left: float
    top: float
    anchor: Anchor


@dataclass(frozen=True, slots=True)
class Drawing:
    width: float
    height: float
    shapes: list[Shape]
    texts: list[Text]
    overlays: list[Overlay]


def line(path: str, stroke: Paint, width: float = 1, dashes: str = "", fill: Paint = "none") -> Shape:
    return Shape("path", {"d": path, "stroke-width": width, "stroke-dasharray": dashes or None}, fill, stroke)


def box(x: float, y: float, width: float, height: float, fill: Paint, stroke: Paint = "none") -> Shape:
    sizes = {"x": x, "y": y, "width": width, "height": height, "stroke-width": 0.7}
    return Shape("rect", {name: round(value, 1) for name, value in sizes.items()}, fill, stroke)


def dot(x: float, y: float, radius: float, fill: Paint) -> Shape:
    return Shape("circle", {"cx": x, "cy": y, "r": radius, "stroke-width": 1.4}, fill, "accent")


def label(
    lines: Sequence[str], x: float, y: float, anchor: Anchor = "start", style: TextStyle = "plain"
) -> Iterator[Text]:
    """Lines of text, centred on y."""
    for place, text in enumerate(lines):
        if text:
            down = y + 4 + LINE_HEIGHT * (place - (len(lines) - 1) / 2)
            yield Text(text, round(x, 1), round(down, 1), anchor, style)
