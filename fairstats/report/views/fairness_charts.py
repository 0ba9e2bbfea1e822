"""Charts of error rates, of calibration, and of what explains a gap."""

from collections.abc import Sequence
from itertools import accumulate, groupby, pairwise
from operator import sub

from fairstats import display
from fairstats.display import capital
from fairstats.report.chart_model import Axis, Bar, Category, Chart, Curve, Guide, Mark, Panel, Point
from fairstats.report.phrases import Content, Wording
from fairstats.report.table_model import heading
from fairstats.report.views.audit import AuditView
from fairstats.results.audit import Analysis
from fairstats.results.controls import Regression
from fairstats.results.fairness import Accuracy, Calibration, Rate

say = Wording("figures")


def error_chart(groups: Sequence[tuple[str, Accuracy]], everyone: Accuracy, *, is_whole: bool) -> Chart:
    def panel(field: str) -> Panel:
        overall: Rate | None = getattr(everyone, field)
        rates: list[Rate | None] = [getattr(accuracy, field) for _, accuracy in groups]
        marks: list[Mark] = [Guide("x", overall.value, "dashed")] if overall else []
        marks += [Point(rate.value, y, x_interval=rate.interval) for y, rate in enumerate(rates) if rate]
        return Panel(marks, say(field))

    return Chart(
        caption=[say("errors"), say("largest_groups", len(groups), when=not is_whole)],
        title=say("errors_title"),
        x=Axis.of_shares(4),
        y=[Category(name) for name, _ in groups],
        panels=[panel("false_positive_rate"), panel("false_negative_rate")],
    )


def calibration_chart(record: Calibration, names: Sequence[str], *, is_whole: bool) -> Chart:
    """The dashed line is the score itself if that is a probability, and otherwise the share among all groups."""
    ranges = [list(bins) for _, bins in groupby(sorted(record.bins, key=lambda b: b.low), lambda b: b.low)]
    is_distinct = record.binning == "distinct_scores"
    if record.score_is_probability:
        x = Axis(0, 1, say("score"), ticks=[(score, display.plain(score)) for score in (0, 0.5, 1)])
        implied = Curve([(0, 0), (1, 1)])
    else:
        ticks = [(place, display.plain(bins[0].low if is_distinct else place + 1)) for place, bins in enumerate(ranges)]
        x = Axis(-0.5, len(ranges) - 0.5, say("score" if is_distinct else "score_bands"), ticks=ticks)
        shares = (sum(b.actual.count for b in bins) / sum(b.actual.n for b in bins) for bins in ranges)
        implied = Curve(list(enumerate(shares)))

    def panel(name: str) -> Panel:
        points = [
            Point(
                each.mean_score if record.score_is_probability else place,
                each.actual.value,
                y_interval=each.actual.interval,
            )
            for place, bins in enumerate(ranges)
            for each in bins
            if each.group == name
        ]
        return Panel([implied, *points], name)

    return Chart(
        caption=[say("calibration", record), say("largest_groups", len(names), when=not is_whole)],
        title=say("calibration_title"),
        x=x,
        y=Axis.of_shares(2),
        panels=list(map(panel, names)),
    )


def explained_chart(audit: AuditView, analysis: Analysis, group: str, model: Regression) -> Chart:
    """From the raw gap, each control takes its part away, and the unexplained part is left."""
    raw, unexplained = model.raw_gap or 0.0, model.unexplained or 0.0
    controls = [(capital(audit.words.column(name)), part) for name, part in model.explained_by.items()]
    parts: list[tuple[Content, float]] = [(say("raw_gap"), raw), *controls, (say("unexplained"), unexplained)]
    spans = [(0.0, raw), *pairwise(accumulate([raw, *model.explained_by.values()], sub)), (0.0, unexplained)]
    wholes, lowest = (0, len(parts) - 1), min(map(min, spans))
    bars = [
        Bar(*span, y, "accent" if y in wholes else "rule" if size * raw > 0 else "paper")
        for y, ((_, size), span) in enumerate(zip(parts, spans, strict=True))
    ]
    return Chart(
        caption=say("explained", analysis, group, model),
        title=say("explained_title", parts),
        x=Axis(lowest, max(*map(max, spans), lowest + 0.01), ticks=[]),
        y=[Category(name, display.points(size), y in wholes) for y, (name, size) in enumerate(parts)],
        panels=[Panel([*bars, Guide("x", 0, "solid", heading("no_gap"))])],
    )
