"""What a section shows of its scores, and of other cutoffs."""

import math

from fairstats.report.chart_model import Chart
from fairstats.report.digest import reasons
from fairstats.report.phrases import Content, Wording
from fairstats.report.sections import Section, worst_groups
from fairstats.report.table_model import Column, Row, Table, missing_figures
from fairstats.report.views.audit import AuditView
from fairstats.report.views.rate_charts import cutoff_chart
from fairstats.results.comparisons import Comparison
from fairstats.results.groups import Group
from fairstats.results.scores import CutoffCurve, CutoffPoint, ScoreComparison

_MOST_LINES = 5
_SHIFTS = (0.05, 0.1)
"""The other cutoffs listed give a yes to about these shares of everyone more, and fewer."""
say = Wording("questions")


class ScoresView:
    def __init__(self, audit: AuditView, section: Section) -> None:
        self._audit, self._section, self._analysis = audit, section, section.overall
        self._compared = worst_groups(section.overall)
        self._scored = [(group, group.scores) for group in section.overall.groups if group.scores]

    def _comparison(self, group: Group) -> Comparison | None:
        return self._audit.digest.comparison(self._analysis, group.group, "score")

    @property
    def bears_on_a_finding(self) -> bool:
        if not (self._scored and self._compared):
            return False
        differ = any(found.is_significant for found in map(self._comparison, self._compared) if found)
        return differ or self._compared[0].finding != "not_indicated"

    @property
    def answer(self) -> Content:
        worst = self._compared[0]
        found = self._comparison(worst)
        is_told = found and found.p is not None and worst.scores and worst.scores.standardised_difference is not None
        means = "means_differ" if found and found.is_significant else "means_not_shown_to_differ"
        return [say(means, worst, found, when=is_told), say("ignores_strata", when=self._section.pooled)]

    @property
    def cutoffs(self) -> Table | None:
        """A few on each side of the one used. None is recommended, since each changes how many get a yes."""
        if (curve := self._analysis.cutoffs) is None:
            return None
        show, analysis, groups = self._audit.show, self._analysis, self._compared[:_MOST_LINES]
        points, rows = _near(curve, analysis.selected or 0, analysis.n or 1), []
        for point in points:
            cells = {f"of {each.group}": show.ratio(point.ratios.get(each.group)) for each in groups}
            cells |= {"reaching": show.percent(point.rate), "matching": show.percent(point.accuracy)}
            is_used = point.cutoff == curve.used
            label = say("cutoff_used", point) if is_used else show.plain(point.cutoff)
            rows.append(Row(label, cells, kind="total" if is_used else None))
        has_accuracy = any(point.accuracy is not None for point in points)
        return Table(
            say("cutoffs"),
            [
                *(Column(key, say(key)) for key in ("cutoff", "reaching")),
                *(Column(f"of {each.group}", self._audit.words.group(each.group, analysis.by)) for each in groups),
                has_accuracy and Column("matching", say("matching")),
            ],
            rows,
            [
                [
                    say("cutoffs_differ"),
                    say("ratios_rise", when=analysis.adverse),
                    say("matches_outcome", when=has_accuracy),
                ]
            ],
            style="figures small",
        )

    @property
    def table(self) -> Table:
        is_full = self._audit.is_full
        others = [group for group, _ in self._scored if group.group != self._analysis.reference]
        why = reasons(
            others, "mean", "sd", "standardised_difference", "p_welch", *["p_rank_sum"] * is_full, part="scores"
        )
        return Table(
            say("scores", self._analysis),
            [
                "group",
                "units",
                "mean",
                "sd",
                "standardized",
                "level_interval",
                is_full and "welch_t",
                "welch_p",
                is_full and "rank_sum_p",
            ],
            [self._row(*each) for each in self._scored],
            missing_figures(why),
            style="figures small",
        )

    def _row(self, group: Group, own: ScoreComparison) -> Row:
        show, found = self._audit.show, self._comparison(group)
        cells = {"units": show.number(own.n), "mean": show.score(own.mean), "sd": show.score(own.sd)}
        if group.group != self._analysis.reference:
            # Where a small side was given the pooled spread, the p is not that of the group's own t.
            is_own_t = not found or math.isclose(found.p or 0, own.p_welch or 0, rel_tol=1e-6)
            cells |= {
                "standardized": show.number(own.standardised_difference, 2),
                "level_interval": show.interval(own.standardised_difference_interval, lambda end: show.number(end, 2)),
                "welch_t": show.number(own.welch_t if is_own_t else None, 2),
                "welch_p": show.p_value(found.p if found else own.p_welch),
                "rank_sum_p": show.p_value(own.p_rank_sum),
            }
        return Row(self._audit.words.group(group.group, self._analysis.by), cells)

    @property
    def chart(self) -> Chart | None:
        curve = self._analysis.cutoffs
        if curve is None or len(curve.points) < 2:
            return None
        caption = Wording("figures")("cutoffs", self._analysis, len(self._compared) <= _MOST_LINES)
        return cutoff_chart(self._audit, curve, [group.group for group in self._compared[:_MOST_LINES]], caption)


def _near(curve: CutoffCurve, selected: int, n: int) -> list[CutoffPoint]:
    now, kept = selected / n, {curve.used}
    for sign in (1, -1):
        side = [point for point in curve.points if 0 < point.rate < 1 and sign * (point.rate - now) * n > 0.5]
        for shift in _SHIFTS if side else ():
            kept.add(min((abs(point.rate - now - sign * shift), point.cutoff) for point in side)[1])
    return [point for point in curve.points if point.cutoff in kept]
