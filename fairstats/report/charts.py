"""Where things go in a chart. Units are those of the SVG's viewBox."""

import math
import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from fairstats import display
from fairstats.records import Limits
from fairstats.report import shapes
from fairstats.report.sections import worst_groups
from fairstats.report.shapes import LINE_HEIGHT
from fairstats.report.text import needs_shaping
from fairstats.results.audit import Analysis
from fairstats.results.availability import Availability
from fairstats.results.findings import ALARMS, Finding
from fairstats.results.groups import Group
from fairstats.results.scores import CutoffCurve
from fairstats.results.strata import Stratum

WIDTH = 660
STAGE_WIDTH = 20
_MOST_LINES = 6
_LINES_ON_A_PAGE = 48
_CHARACTER = 6.2
_HIGHEST_RATIO = 2.0
_MOST_ROWS = 20
_LABEL = re.compile(r'<text x="([-\d.]+)" y="([-\d.]+)" text-anchor="(\w+)">([^<]*)</text>')
_LEFTWARD = {"start": 0, "middle": 50, "end": 100}


@dataclass(frozen=True)
class Scale:
    """Maps values from `low` to `high` onto positions from `start` to `end`, holding others at the nearer end."""

    low: float
    high: float
    start: float
    end: float

    def at(self, value: float) -> float:
        share = (min(max(value, self.low), self.high) - self.low) / ((self.high - self.low) or 1)
        return round(self.start + share * (self.end - self.start), 1)

    def ticks(self, most: int = 10) -> list[tuple[float, str]]:
        """Positions and labels of round values."""
        span = (self.high - self.low) or 1
        power = 10.0 ** math.floor(math.log10(span / most))
        step = next(power * multiple for multiple in (1, 2, 5, 10) if span / (power * multiple) <= most + 1e-9)
        places = max(0, -math.floor(math.log10(step) + 1e-9))
        steps = range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)
        return [(self.at(index * step), display.number(index * step, places)) for index in steps]


def wrapped(label: str, width: int = 35, lines: int = _MOST_LINES) -> list[str]:
    """A label as lines, since SVG does not wrap text. Capitals and East Asian letters take more room.

    A chart cannot run over a page, so a label as long as a paragraph loses its end. Its table has it whole.
    """
    wide = sum(0.8 if letter in "MWmw" or ord(letter) > 0x2E7F else 0.3 if letter.isupper() else 0 for letter in label)
    width = max(4, round(width * len(label) / (len(label) + wide))) if label else width
    return textwrap.wrap(label, width, max_lines=lines, placeholder="…") or [""]


def _ratio_ceiling(ratios: Sequence[float]) -> float:
    return min(_HIGHEST_RATIO, max(1.2, math.ceil(max(ratios, default=1) * 5 + 0.01) / 5))


def _label_width(labels: Sequence[Sequence[str]]) -> float:
    longest = max((len(line) for lines in labels for line in lines), default=0)
    return 330 if longest > 35 else 205 if longest > 20 else max(70, 20 + longest * (_CHARACTER + 2))


def intervals(rows: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Lay out ratios with their intervals. Each row has a `label`, a `ratio` and an `interval`, and keeps its keys."""
    labels = [wrapped(row["label"]) for row in rows]
    if any(len(lines) > 2 for lines in labels):
        labels = [wrapped(row["label"], 56, max(2, _LINES_ON_A_PAGE // len(rows))) for row in rows]
    limits = [value for row in rows for value in (row["ratio"], *(row["interval"] or ())) if value is not None]
    scale = Scale(0, _ratio_ceiling(limits), _label_width(labels), WIDTH - 62)
    top = bottom = 20
    placed = []
    for row, lines in zip(rows, labels, strict=True):
        height = 7 + LINE_HEIGHT * len(lines)
        placed.append(row | {"lines": lines, "y": bottom + 3 + height / 2})
        bottom += height
    return {"scale": scale, "rows": placed, "top": top, "bottom": bottom + 6}


@dataclass(frozen=True, slots=True)
class Rows:
    scale: Scale
    labels: list[tuple[list[str], float]]
    """Each row's lines, and the height of its middle."""
    bottom: float


def amount_rows(labels: Sequence[str], values: Sequence[float], right: float = 24) -> Rows:
    """A row for each label, on an axis with a margin around the values."""
    lines = [wrapped(label) for label in labels]
    longest = max(len(line) for each in lines for line in each)
    margin = (max(values) - min(values)) * 0.06 or abs(values[0]) * 0.1 or 1
    scale = Scale(min(values) - margin, max(values) + margin, min(205, 30 + 7 * longest), WIDTH - right)
    placed, bottom = [], 18.0
    for each in lines:
        height = 10 + LINE_HEIGHT * len(each)
        placed.append((each, bottom + height / 2))
        bottom += height
    return Rows(scale, placed, bottom + 4)


def _row(label: str, ratio: float | None, interval: Limits | None, mark: str) -> dict[str, Any]:
    return {"label": label, "ratio": ratio, "interval": interval, "mark": mark}


def mark_of(finding: Finding) -> str:
    return "reference" if finding == "reference" else "solid" if finding in ALARMS else "open"


def group_rows(analysis: Analysis) -> list[dict[str, Any]]:
    """The groups that have a ratio, in the order of their table. A chart cannot run over a page, so the worst stay."""
    drawn = [group for group in analysis.groups if group.finding != "not_assessable"]
    kept = {analysis.reference, *(group.group for group in worst_groups(analysis)[:_MOST_ROWS])}
    return [
        _row(group.group, group.impact_ratio, group.ratio_interval, mark_of(group.finding)) | {"by": analysis.by}
        for group in drawn
        if group.group in kept
    ]


def stratum_rows(
    strata: Sequence[Stratum], group: Group, combined_label: str, is_significant: bool
) -> list[dict[str, Any]]:
    rows = [_row(s.stratum, s.impact_ratio, s.ratio_interval, "solid" if s.significant else "open") for s in strata]
    mark = "solid_diamond" if is_significant else "open_diamond"
    return [*rows, _row(combined_label, group.impact_ratio, group.ratio_interval, mark)]


def share_rows(shares: Sequence[Availability]) -> list[dict[str, Any]]:
    return [
        _row(", ".join((each.group, *each.split.values())), each.ratio, each.ratio_interval, mark_of(each.finding))
        for each in shares
    ]


def funnel(stages: Sequence[Analysis], most: int = 12, names: Sequence[str] = ()) -> dict[str, Any]:
    """Lay out a funnel for each of the largest groups. Every funnel starts at the same width."""
    starters = [group for group in stages[0].groups if group.n]
    largest = sorted(starters, key=lambda group: -group.n)[:most]
    shown = [group for group in starters if group in largest]
    passed = [{group.group: group.selected for group in stage.groups} for stage in stages]
    across = min(4, len(shown)) or 1
    labels = [wrapped(name, STAGE_WIDTH) for name in names or [stage.stage or "" for stage in stages]]
    left, step = 130, max(21, 3 + LINE_HEIGHT * max(map(len, labels)))
    width = (WIDTH - left) / across
    titles = [wrapped(group.group, int(width / _CHARACTER) - 2) for group in shown]
    headroom = 6 + LINE_HEIGHT * max([2, *map(len, titles)])
    height = headroom + 10 + step * (len(stages) + 1)
    panels = []
    for index, (group, lines) in enumerate(zip(shown, titles, strict=True)):
        counts = [group.n, *(selected.get(group.group, 0) for selected in passed)]
        top = height * (index // across) + headroom
        bars = [
            {"count": count, "y": top + step * place, "width": round((width - 58) * min(1, count / group.n), 1)}
            for place, count in enumerate(counts)
        ]
        centre = round(left + width * (index % across) + (width - 58) / 2, 1)
        panels.append({"lines": lines, "x": centre, "top": top, "bars": bars, "first": index % across == 0})
    return {"panels": panels, "height": height * math.ceil(len(shown) / across), "omitted": len(starters) - len(shown)}


def cutoffs(curve: CutoffCurve, groups: Sequence[str]) -> dict[str, Any]:
    """Lay out each group's ratio across cutoffs. A line breaks where the ratio is undefined."""
    values = [point.cutoff for point in curve.points]
    ratios = [ratio for point in curve.points for name in groups if (ratio := point.ratios.get(name)) is not None]
    x = Scale(min(values), max(values), 46, WIDTH - 190)
    y = Scale(0, _ratio_ceiling(ratios), 170, 20)
    lines = []
    for name in groups:
        path, drawing = [], False
        for point in curve.points:
            ratio = point.ratios.get(name)
            if ratio is not None:
                across, up = x.at(point.cutoff), y.at(ratio)
                # A cutoff between two scores selects the same people as the higher one, so the line is a staircase.
                onward = f"V{up}H{across}" if curve.every_score else f"L{across} {up}"
                path.append(onward if drawing else f"M{across} {up}")
            drawing = ratio is not None
        lines.append({"lines": wrapped(name, 23), "path": "".join(path)})
    return {"x": x, "y": y, "lines": lines, "clipped": any(ratio > y.high for ratio in ratios)}


def lifted(drawing: Markup, height: float) -> tuple[Markup, list[dict[str, Any]]]:
    """Take out the labels that WeasyPrint would garble, since it draws SVG text a letter at a time.

    Each comes with its place in percent, so that it can be laid over the chart as ordinary text.
    """
    labels = []

    def lift(found: re.Match[str]) -> str:
        if not needs_shaping(found[4]):
            return found[0]
        left = 100 * float(found[1]) / WIDTH - _LEFTWARD[found[3]]
        top = 100 * (float(found[2]) - LINE_HEIGHT + 2) / height
        labels.append({"text": Markup(found[4]), "left": round(left, 2), "top": round(top, 2), "anchor": found[3]})
        return ""

    return Markup(_LABEL.sub(lift, drawing)), labels


LAYOUTS = {
    layout.__name__: layout for layout in (group_rows, stratum_rows, share_rows, funnel, cutoffs, lifted, shapes.label)
}
