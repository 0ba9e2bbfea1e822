"""The impact ratio over time, where an audit is split by year or by quarter."""

from fairstats.report.chart_model import Axis, Chart, Guide, Mark, Panel, Point
from fairstats.report.grouping import grouped
from fairstats.report.phrases import Wording
from fairstats.report.views.audit import AuditView
from fairstats.report.views.rate_charts import estimate_of
from fairstats.results.audit import Analysis

_MOST_CHARTS, _MOST_PANELS = 4, 9
_HIGHEST_RATIO = 1.5
say = Wording("figures")


def trends(audit: AuditView) -> list[Chart]:
    """A chart for each attribute and other split, those of most concern first."""
    period = audit.settings.split_dates
    if not period or audit.results.only_split:
        return []
    series: dict[str, list[Analysis]] = {}
    for analysis in (section.analysis for section in audit.digest.ranked):
        timeless = {column: label for column, label in analysis.split.items() if column != period}
        if analysis.split[period][:1].isdigit():
            series.setdefault(audit.words.subject(analysis.model_copy(update={"split": timeless})), []).append(analysis)
    found = [_trend(subject, each, period, audit) for subject, each in series.items() if len(each) > 1]
    return [each for each in found if each.panels][:_MOST_CHARTS]


def _trend(subject: str, analyses: list[Analysis], period: str, audit: AuditView) -> Chart:
    periods = sorted({each.split[period] for each in audit.results.leading if each.split[period][:1].isdigit()})
    points = grouped(
        (group.group, (analysis, group))
        for analysis in sorted(analyses, key=lambda each: each.split[period])
        for group in analysis.groups
        if group.impact_ratio is not None
    )
    compared = [name for name, own in points.items() if any(group.finding != "reference" for _, group in own)]
    drawn = sorted(compared, key=lambda name: -sum(group.n for _, group in points[name]))[:_MOST_PANELS]

    def panel(name: str) -> Panel:
        marks: list[Mark] = [Guide("y", audit.settings.threshold, "benchmark"), Guide("y", 1, "faint")]
        for analysis, group in points[name]:
            _, ratio, interval, symbol = estimate_of(audit, analysis, group)
            marks.append(Point(periods.index(analysis.split[period]), ratio or 0.0, symbol, y_interval=interval))
        return Panel(marks, audit.words.group(name, analyses[0].by))

    is_clipped = any((group.impact_ratio or 0) > _HIGHEST_RATIO for name in drawn for _, group in points[name])
    omitted = len(compared) - len(drawn)
    return Chart(
        caption=[say("trend", subject), say("clipped", when=is_clipped), say("not_drawn", omitted, when=omitted)],
        title=say("trend_title"),
        x=Axis(-0.5, len(periods) - 0.5, ticks=list(enumerate(periods))),
        y=Axis(0, _HIGHEST_RATIO),
        panels=list(map(panel, drawn)),
    )
