"""Charts of impact ratios. Their words come from the template."""

from collections.abc import Iterator, Sequence
from typing import Any

from fairstats import display
from fairstats.records import Limits
from fairstats.report import charts as layout
from fairstats.report.charts import WIDTH, Scale
from fairstats.report.shapes import DASHED, Drawing, Shape, Text, box, dot, label, line
from fairstats.report.views.audit import AuditView

_DASHES = ("", "7 3", "2 2.5", "9 3 2 3", "4 5")


def intervals(audit: AuditView, rows: Sequence[dict[str, Any]], *, below: str, equal: str, reference: str) -> Drawing:
    named = [row | {"label": audit.words.group(row["label"], row["by"])} if row.get("by") else row for row in rows]
    chart, threshold = layout.intervals(named), audit.settings.threshold
    scale, top, bottom = chart["scale"], chart["top"], chart["bottom"]
    benchmark, ticks = scale.at(threshold), scale.ticks()
    shapes: list[Shape | Text] = [
        box(scale.start, top, benchmark - scale.start, bottom - top, "shade"),
        line(f"M{scale.at(1)} {top}V{bottom}", "rule"),
        line(f"M{benchmark} {top - 12}V{bottom}", "ink", dashes=DASHED),
        *label([below], benchmark - 5, 10, "end", "muted"),
        *label([equal] if threshold < 0.95 else [], scale.at(1), 10, "middle", "muted"),
        line(f"M{scale.start} {bottom}H{scale.end}" + "".join(f"M{x} {bottom}v4" for x, _ in ticks), "muted", 0.7),
        *(text for x, tick in ticks for text in label([tick], x, bottom + 12, "middle", "muted")),
    ]
    for row in chart["rows"]:
        ratio = "—" if row["ratio"] is None else display.ratio(row["ratio"], threshold)
        shapes += label(row["lines"], 0, row["y"])
        shapes += _estimate(scale, row["y"], row["ratio"], row["interval"], row["mark"])
        shapes += label([reference if row["mark"] == "reference" else ratio], WIDTH - 1, row["y"], "end")
    return Drawing(bottom + 20, shapes)


def _estimate(scale: Scale, y: float, ratio: float | None, interval: Limits | None, mark: str) -> Iterator[Shape]:
    """An interval, with an arrow where it leaves the scale, and the mark of its ratio."""
    if interval and mark != "reference":
        low, high = interval
        end = f"{scale.end}m-5 -3.5l5 3.5l-5 3.5" if high is None or high > scale.high else scale.at(high)
        yield line(f"M{scale.at(low)} {y}H{end}", "accent", 1.4)
    if ratio is None or ratio > scale.high:
        return
    x, is_solid = scale.at(ratio), mark.startswith("solid")
    if mark == "reference":
        yield box(x - 3.5, y - 3.5, 7, 7, "muted")
    elif mark.endswith("diamond"):
        yield Shape("path", {"d": f"M{x - 6:.1f} {y}l6 -6l6 6l-6 6z"}, "accent" if is_solid else "paper", "accent", 1.4)
    else:
        yield dot(x, y, 3.8, is_solid=is_solid)


def funnel(audit: AuditView, chart: dict[str, Any], names: Sequence[str]) -> Drawing:
    shapes: list[Shape | Text] = []
    for panel in chart["panels"]:
        centre, title = panel["x"], panel["lines"]
        shapes += label(title, centre + 14, panel["top"] - 6 - 6.5 * len(title), "middle", "bold")
        for place, (name, bar) in enumerate(zip(names, panel["bars"], strict=True)):
            half, middle = bar["width"] / 2, bar["y"] + 8
            shapes += label(layout.wrapped(name, layout.STAGE_WIDTH) if panel["first"] else [], 0, middle)
            shapes.append(box(centre - half, bar["y"], bar["width"], 16, "accent" if place else "rule"))
            shapes += label([display.number(bar["count"])], centre + half + 4, middle)
    return Drawing(chart["height"], shapes)


def cutoffs(
    audit: AuditView, chart: dict[str, Any], used: float | None, *, below: str, ratio: str, cutoff: str, mark: str
) -> Drawing:
    x, y = chart["x"], chart["y"]
    benchmark, across, up = y.at(audit.settings.threshold), x.ticks(7), y.ticks()
    ticks = [*(f"M{at} {y.start}v4" for at, _ in across), *(f"M{x.start} {at}h-4" for at, _ in up)]
    shapes: list[Shape | Text] = [
        box(x.start, benchmark, x.end - x.start, y.start - benchmark, "shade"),
        line(f"M{x.start} {y.at(1)}H{x.end}", "rule"),
        line(f"M{x.start} {benchmark}H{x.end}", "muted", 0.7),
        line(f"M{x.start} {y.end}V{y.start}H{x.end}{''.join(ticks)}", "muted", 0.7),
        *(text for at, tick in across for text in label([tick], at, y.start + 12, "middle", "muted")),
        *(text for at, tick in up for text in label([tick], x.start - 7, at, "end", "muted")),
        *label([below], x.start + 5, y.start - 10, style="muted"),
        *label([ratio], 0, 6, style="muted"),
        *label([cutoff], (x.start + x.end) / 2, y.start + 28, "middle", "muted"),
    ]
    if used is not None and x.low <= used <= x.high:
        shapes.append(line(f"M{x.at(used)} {y.end - 5}V{y.start}", "ink", 0.8))
        shapes += label([f"{mark}: {display.plain(used)}"], max(x.at(used), 115), 6, "middle")
    key = y.end
    for series, dashes in zip(chart["lines"], _DASHES, strict=False):
        height = 4 + 13 * max(2, len(series["lines"]))
        shapes.append(line(f"{series['path']}M{x.end + 14} {key + height / 2}h28", "accent", 1.5, dashes))
        shapes += label(series["lines"], x.end + 48, key + height / 2)
        key += height
    return Drawing(max(y.start + 36, key), shapes)
