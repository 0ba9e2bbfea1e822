"""Lays out a chart, and reduces it to shapes. Units are those of the SVG's viewBox."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, cycle, pairwise

from jinja2 import Environment, pass_environment

from fairstats.report.chart_model import Axis, Bar, Category, Chart, Curve, Guide, Mark, Point
from fairstats.report.phrases import Content, worded
from fairstats.report.scales import CHARACTER, LinearScale, RowScale, wrapped
from fairstats.report.shapes import LINE_HEIGHT, Drawing, Overlay, Paint, Shape, Text, box, dot, label, line
from fairstats.report.text import needs_shaping

_WIDTH = 660
_STRIP_WIDTH, _STRIP_HEIGHT = 130, 14
_FOR_FIGURES, _FOR_KEY, _FOR_TICKS = 62, 190, 46
_NARROW_CHARACTER = 5.6
_LINES_ON_A_PAGE = 48
_DASHED = "4 3"
_KEY_DASHES = ("", "7 3", "2 2.5", "9 3 2 3", "4 5")
_GUIDES: dict[str, tuple[Paint, str]] = {
    "benchmark": ("ink", _DASHED),
    "dashed": ("ink", _DASHED),
    "solid": ("ink", ""),
    "faint": ("rule", ""),
}
_LEFTWARD = {"start": 0, "middle": 50, "end": 100}
_Parts = Iterator[Shape | Text]


@pass_environment
def drawn(environment: Environment, chart: Chart, overlays_labels: bool) -> Drawing:
    """WeasyPrint draws SVG text a letter at a time, which garbles some scripts. Those labels go over the chart."""

    def plain(content: Content) -> str:
        return content if isinstance(content, str) else worded(environment, content).striptags()

    parts: list[Shape | Text]
    if chart.y is None:
        plot = _Plot(LinearScale(chart.x, 5, _STRIP_WIDTH - 5), RowScale([7], _STRIP_HEIGHT, 0), plain, 3.2)
        width, height, parts = _STRIP_WIDTH, float(_STRIP_HEIGHT), list(plot.draw(chart.panels[0].marks))
    else:
        layout = _Layout(chart, chart.y, plain)
        width, height, parts = _WIDTH, layout.height, list(layout.draw())
    texts = [each for each in parts if isinstance(each, Text)]
    garbled = [each for each in texts if overlays_labels and needs_shaping(each.text)]
    overlays = [
        Overlay(
            each.text,
            round(100 * each.x / width - _LEFTWARD[each.anchor], 2),
            round(100 * (each.y - LINE_HEIGHT + 2) / height, 2),
            each.anchor,
        )
        for each in garbled
    ]
    shapes = [each for each in parts if isinstance(each, Shape)]
    return Drawing(width, height, shapes, [each for each in texts if each not in garbled], overlays)


class _Layout:
    """The panels in a grid, with the labels, the figures and the key around them."""

    def __init__(self, chart: Chart, y: Axis | Sequence[Category], plain: Callable[[Content], str]) -> None:
        self._chart, self._y, self._plain = chart, y, plain
        marks = [mark for panel in chart.panels for mark in panel.marks]
        down = math.ceil(len(chart.panels) / chart.most_across)
        self._across = math.ceil(len(chart.panels) / down)
        self._rows = () if isinstance(y, Axis) else y
        self._labels = self._row_labels()
        self._key = [wrapped(plain(each.label), 23) for each in marks if isinstance(each, Curve) and each.label]

        self._gap = _FOR_FIGURES if any(isinstance(each, Bar) and each.label for each in marks) else 34
        longest = max((len(plain(row.figure)) for row in self._rows), default=0)
        right = _FOR_KEY if self._key else max(_FOR_FIGURES, 8 + CHARACTER * longest) if longest else self._gap - 8
        self._left = self._label_width() if self._rows else _FOR_TICKS
        self._pitch = (_WIDTH - self._left - right + self._gap) / self._across

        self._titles = [wrapped(plain(each.title), int(self._pitch / _NARROW_CHARACTER)) for each in chart.panels]
        has_titles = any(each.title for each in chart.panels)
        self._head = 9 + LINE_HEIGHT * max(map(len, self._titles)) if has_titles else 20
        self._heights = [7 + LINE_HEIGHT * len(lines) for lines in self._labels]
        self._plot = 6 + sum(self._heights) if self._rows else 150 if down == 1 else 100
        self._step = self._head + self._plot + (20 if chart.x.ticks != [] else 2) + 8 * (down > 1)
        self._bottom = self._step * down + (16 if chart.x.title else 0)
        self._key_edges = list(accumulate((4 + LINE_HEIGHT * max(2, len(each)) for each in self._key), initial=20))
        self.height = max(self._bottom, self._key_edges[-1])

    def _row_labels(self) -> list[list[str]]:
        names = [self._plain(row.label) for row in self._rows]
        labels = [wrapped(name, 20 if self._across > 2 else 35) for name in names]
        if self._across == 1 and any(len(lines) > 2 for lines in labels):
            return [wrapped(name, 56, max(2, _LINES_ON_A_PAGE // len(names))) for name in names]
        return labels

    def _label_width(self) -> float:
        longest = max(len(text) for lines in self._labels for text in lines)
        if self._across > 2:
            return 130
        return 330 if longest > 35 else 205 if longest > 20 else max(70, 20 + longest * (CHARACTER + 2))

    def draw(self) -> _Parts:
        chart = self._chart
        radius = 3.8 if len(chart.panels) == 1 else 2.4
        for index, (panel, title) in enumerate(zip(chart.panels, self._titles, strict=True)):
            left = round(self._left + index % self._across * self._pitch, 1)
            top = index // self._across * self._step + self._head
            x, y = LinearScale(chart.x, left, round(left + self._pitch - self._gap, 1)), self._upright(top)
            yield from label(title, (x.start + x.end) / 2, top - 6 - LINE_HEIGHT / 2 * len(title), "middle", "bold")
            yield from _axes(x, y, is_first=index % self._across == 0)
            yield from self._row_texts(y) if index % self._across == 0 else ()
            yield from _Plot(x, y, self._plain, radius).draw(panel.marks)
        yield from label([self._plain(chart.x.title)], (self._left + x.end) / 2, self._bottom - 9, "middle", "muted")
        if isinstance(self._y, Axis):
            yield from label([self._plain(self._y.title)], 0, 6, style="muted")
        for lines, (top, bottom), dashes in zip(self._key, pairwise(self._key_edges), cycle(_KEY_DASHES)):
            yield line(f"M{x.end + 14} {(top + bottom) / 2}h28", "accent", 1.5, dashes)
            yield from label(lines, x.end + 48, (top + bottom) / 2)

    def _upright(self, top: float) -> LinearScale | RowScale:
        if isinstance(self._y, Axis):
            return LinearScale(self._y, top + self._plot, top)
        edges = pairwise(accumulate(self._heights, initial=top + 3))
        return RowScale([(above + below) / 2 for above, below in edges], top + self._plot, top)

    def _row_texts(self, y: LinearScale | RowScale) -> _Parts:
        for index, (row, lines) in enumerate(zip(self._rows, self._labels, strict=True)):
            yield from label(lines, 0, y.at(index), "start", "bold" if row.is_bold else "plain")
            figure = [self._plain(row.figure)]
            yield from label(figure, _WIDTH - 1, y.at(index), "end", "bold" if row.is_bold else "plain")


def _axes(x: LinearScale, y: LinearScale | RowScale, *, is_first: bool) -> _Parts:
    across, up = x.ticks(), y.ticks() if isinstance(y, LinearScale) else []
    grid = [f"M{at} {y.end}V{y.start}" for at, _ in across if x.axis.has_grid]
    grid += [f"M{x.start} {at}H{x.end}" for at, _ in up if isinstance(y, LinearScale) and y.axis.has_grid]
    frame = [f"M{x.start} {y.start}H{x.end}"] * bool(across) + [f"M{x.start} {y.end}V{y.start}"] * bool(up)
    frame += [f"M{at} {y.start}v4" for at, _ in across] + [f"M{x.start} {at}h-4" for at, _ in up]
    yield from [line("".join(grid), "rule", 0.6)] * bool(grid) + [line("".join(frame), "muted", 0.7)] * bool(frame)
    yield from (text for at, tick in across for text in label([tick], at, y.start + 12, "middle", "muted"))
    yield from (text for at, tick in up * is_first for text in label([tick], x.start - 7, at, "end", "muted"))


class _Plot:
    """The marks of one panel."""

    def __init__(
        self, x: LinearScale, y: LinearScale | RowScale, plain: Callable[[Content], str], radius: float
    ) -> None:
        self._x, self._y, self._plain, self._radius = x, y, plain, radius

    def draw(self, marks: Iterable[Mark]) -> _Parts:
        dashes = cycle(_KEY_DASHES)
        for mark in marks:
            match mark:
                case Guide():
                    yield from self._guide(mark)
                case Bar():
                    yield from self._bar(mark)
                case Point():
                    yield from self._point(mark)
                case Curve(label=None):
                    yield line(self._path(mark), "muted", dashes=_DASHED)
                case Curve():
                    yield line(self._path(mark), "accent", 1.5, next(dashes))

    def _guide(self, guide: Guide) -> _Parts:
        x, y, text, is_benchmark = self._x, self._y, [self._plain(guide.label)], guide.look == "benchmark"
        paint, dashes = _GUIDES[guide.look]
        if guide.axis == "y":
            at = y.at(guide.value)
            # The shade stops short of the axes, which are already drawn.
            yield from [box(x.start + 0.4, at, x.end - x.start, y.start - at - 0.4, "shade")] * is_benchmark
            yield line(
                f"M{x.start} {at}H{x.end}", "muted" if is_benchmark else paint, 0.7, "" if is_benchmark else dashes
            )
            yield from label(text, x.start + 5, y.start - 10 if is_benchmark else at - 8, style="muted")
            return
        at, top = x.at(guide.value), y.end - 12 * (is_benchmark and bool(guide.label))
        yield from [box(x.start, y.end, at - x.start, y.start - y.end - 0.4, "shade")] * is_benchmark
        yield line(f"M{at} {top}V{y.start}", paint, 0.9, dashes)
        if is_benchmark:
            yield from label(text, at - 5, y.end - 10, "end", "muted")
        else:
            # The title of an upright axis has the top left-hand corner.
            clear = max(at, 75 + CHARACTER / 2 * len(text[0])) if isinstance(y, LinearScale) else at
            yield from label(text, clear, y.end - 10, "middle", "muted")

    def _bar(self, bar: Bar) -> _Parts:
        (start, end), middle = sorted(map(self._x.at, (bar.start, bar.end))), self._y.at(bar.y)
        outline: Paint = "accent" if bar.paint == "accent" else "muted"
        yield box(start, middle - 6.5, max(end - start, 0.1), 13, bar.paint, outline)
        yield from label([self._plain(bar.label)], end + 5, middle)

    def _point(self, point: Point) -> _Parts:
        scale, y = self._x, self._y.at(point.y)
        if point.x_interval:
            low, high = point.x_interval
            arrow = f"{scale.end}m-5 -3.5l5 3.5l-5 3.5"
            end = arrow if high is None or high > scale.axis.high + 1e-9 else scale.at(high)
            yield line(f"M{scale.at(low)} {y}H{end}", "accent", 1.4)
        if point.x is None or point.x > scale.axis.high:
            return
        x = scale.at(point.x)
        if point.y_interval:
            low, high = point.y_interval
            yield line(f"M{x} {self._y.at(low)}V{self._y.end if high is None else self._y.at(high)}", "accent", 1.2)
        fill: Paint = "accent" if point.symbol.startswith("solid") else "paper"
        match point.symbol:
            case "solid" | "open":
                yield dot(x, y, self._radius, fill)
            case "solid_diamond" | "open_diamond":
                yield line(f"M{x - 6:.1f} {y}l6 -6l6 6l-6 6z", "accent", 1.4, fill=fill)
            case "square":
                yield box(x - 3.5, y - 3.5, 7, 7, "muted")
            case "tick":
                yield line(f"M{x} {y - 6.5}v13", "accent", 2.4)
        text = self._plain(point.label)
        is_cramped = x + 8 + CHARACTER * len(text) > scale.end
        yield from label([text], x - 8 if is_cramped else x + 8, y - 8, "end" if is_cramped else "start")

    def _path(self, curve: Curve) -> str:
        path, is_drawing = [], False
        for x, y in curve.points:
            if y is not None:
                across, up = self._x.at(x), self._y.at(y)
                onward = f"V{up}H{across}" if curve.is_stepped else f"L{across} {up}"
                path.append(onward if is_drawing else f"M{across} {up}")
            is_drawing = y is not None
        return "".join(path)
