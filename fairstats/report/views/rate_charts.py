"""Charts of impact ratios."""

from collections.abc import Sequence
from typing import NamedTuple

from fairstats.display import capital
from fairstats.records import Limits
from fairstats.report.chart_model import Axis, Bar, Category, Chart, Curve, Guide, Mark, Panel, Point, Symbol
from fairstats.report.phrases import Content, Wording
from fairstats.report.sections import worst_groups
from fairstats.report.table_model import heading
from fairstats.report.views.audit import AuditView
from fairstats.report.views.groups import concluded_pair
from fairstats.results.audit import Analysis
from fairstats.results.comparisons import Evidence
from fairstats.results.groups import Group
from fairstats.results.scores import CutoffCurve

_MOST_GROUPS, _MOST_FUNNELS = 20, 12
say = Wording("figures")


class Estimate(NamedTuple):
    label: Content
    ratio: float | None
    interval: Limits | None
    symbol: Symbol


def symbol_of(found: Evidence | None) -> Symbol:
    return "solid" if found and found.table_verdict == "behind" else "open"


def estimate_of(audit: AuditView, analysis: Analysis, group: Group) -> Estimate:
    name = audit.words.group(group.group, analysis.by)
    if group.finding == "reference":
        return Estimate(name, group.impact_ratio, None, "square")
    if pair := concluded_pair(audit, analysis, group):
        label = Wording("groups")("pair", name, audit.words.group(pair.against or "", analysis.by))
        return Estimate(label, pair.impact_ratio, pair.ratio_interval, symbol_of(pair))
    return Estimate(
        name, group.impact_ratio, group.ratio_interval, symbol_of(audit.digest.comparison(analysis, group.group))
    )


def interval_chart(audit: AuditView, rows: Sequence[Estimate], caption: Content, title: Content) -> Chart:
    threshold = audit.settings.threshold
    marks: list[Mark] = [
        Guide("x", threshold, "benchmark", heading("below")),
        # A threshold near 1 leaves no room for both labels.
        Guide("x", 1, "faint", heading("equal", when=threshold < 0.95)),
        *(Point(row.ratio, y, row.symbol, row.interval) for y, row in enumerate(rows)),
    ]
    return Chart(
        caption=caption,
        title=title,
        x=Axis.of_ratios(value for row in rows for value in (row.ratio, *(row.interval or ()))),
        y=[
            Category(row.label, heading("reference") if row.symbol == "square" else audit.show.ratio(row.ratio))
            for row in rows
        ],
        panels=[Panel(marks)],
    )


def ratio_chart(audit: AuditView, analysis: Analysis) -> Chart | None:
    """The groups that have a ratio, in the order of their table. A chart cannot run over a page, so the worst stay."""
    worst = worst_groups(analysis)
    kept = {analysis.reference, *(group.group for group in worst[:_MOST_GROUPS])}
    drawn = [group for group in analysis.groups if group.group in kept and group.finding != "not_assessable"]
    caption = [say("ratios", analysis), say("most_concern", _MOST_GROUPS, when=len(worst) > _MOST_GROUPS)]
    rows = [estimate_of(audit, analysis, group) for group in drawn]
    return interval_chart(audit, rows, caption, say("ratios_title")) if worst else None


def funnel_chart(audit: AuditView, stages: Sequence[Analysis]) -> Chart | None:
    """A funnel for each of the largest groups. Every funnel starts at the same width."""
    starters = [group for group in stages[0].groups if group.n]
    if not starters or any(stage.hidden for stage in stages):
        return None
    largest = sorted(starters, key=lambda group: -group.n)[:_MOST_FUNNELS]
    passed = [{group.group: group.selected for group in stage.groups} for stage in stages]

    def funnel(group: Group) -> Panel:
        counts = [group.n, *(selected.get(group.group, 0) for selected in passed)]
        bars = [
            Bar(-count / group.n, count / group.n, y, "accent" if y else "rule", audit.show.number(count))
            for y, count in enumerate(counts)
        ]
        return Panel(bars, group.group)

    return Chart(
        caption=[say("funnels"), say("not_drawn", len(starters) - len(largest), when=len(largest) < len(starters))],
        title=say("funnels_title"),
        x=Axis(-1, 1, ticks=[]),
        y=[Category(say("start")), *(Category(capital(audit.words.stage(each.stage or ""))) for each in stages)],
        panels=[funnel(group) for group in starters if group in largest],
        most_across=4,
    )


def cutoff_chart(audit: AuditView, curve: CutoffCurve, groups: Sequence[str], caption: Content) -> Chart:
    cutoffs = [point.cutoff for point in curve.points]
    # A cutoff between two scores selects the same people as the higher one, so the line is a staircase.
    lines = [
        Curve([(point.cutoff, point.ratios.get(name)) for point in curve.points], name, curve.every_score)
        for name in groups
    ]
    ratios = [ratio for line in lines for _, ratio in line.points if ratio is not None]
    y = Axis.of_ratios(ratios, heading("columns.impact_ratio"))
    marks: list[Mark] = [Guide("y", audit.settings.threshold, "benchmark", heading("below")), Guide("y", 1, "faint")]
    if curve.used is not None and min(cutoffs) <= curve.used <= max(cutoffs):
        marks.append(
            Guide("x", curve.used, "solid", say("lowest_yes" if audit.settings.cutoff is None else "used", curve.used))
        )
    return Chart(
        caption=[caption, say("clipped", when=max(ratios, default=0) > y.high)],
        title=say("cutoffs_title"),
        x=Axis(min(cutoffs), max(cutoffs), say("cutoff")),
        y=y,
        panels=[Panel([*marks, *lines])],
    )
