"""Would another cutoff do better? What a section shows of its scores."""

from fairstats.report.chart_model import Chart
from fairstats.report.digest import reasons
from fairstats.report.phrases import Content, Wording
from fairstats.report.sections import Section, worst_groups
from fairstats.report.table_model import Row, Table, missing_figures
from fairstats.report.views.audit import AuditView
from fairstats.report.views.rate_charts import cutoff_chart
from fairstats.results.comparisons import Comparison
from fairstats.results.groups import Group
from fairstats.results.scores import CutoffCurve, ScoreComparison

_MOST_LINES = 5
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
        analysis, worst = self._analysis, self._compared[0]
        found = self._comparison(worst)
        is_told = found and found.p is not None and worst.scores and worst.scores.standardised_difference is not None
        means = "means_differ" if found and found.is_significant else "means_not_shown_to_differ"
        return [
            self._cutoffs(analysis.cutoffs) if analysis.cutoffs else None,
            say(means, worst, found, when=is_told),
            say("ignores_strata", when=self._section.pooled),
        ]

    def _cutoffs(self, curve: CutoffCurve) -> Content:
        # A cutoff that gives everyone the same decision meets any benchmark, and decides nothing.
        tried = [point for point in curve.points if 0 < point.rate < 1]
        better, used = [point for point in tried if point.all_meet_threshold], curve.used
        if not better:
            return say("no_cutoff", curve, len(tried))
        nearest = [say("used_is_among_them", when=used is not None)]
        if used is not None and all(point.cutoff != used for point in better):
            below = [say("nearest_cutoff", "below", point) for point in better if point.cutoff < used]
            above = [say("nearest_cutoff", "above", point) for point in better if point.cutoff > used]
            nearest = below[-1:] + above[:1]
        bad_outcome = say("ratios_rise", when=self._audit.settings.adverse)
        return [say("some_cutoffs", curve, len(tried), len(better)), nearest, bad_outcome]

    @property
    def table(self) -> Table:
        is_full = self._audit.is_full
        others = [group for group, _ in self._scored if group.group != self._analysis.reference]
        why = reasons(
            others, "mean", "sd", "standardised_difference", "p_welch", *["p_rank_sum"] * is_full, part="scores"
        )
        has_repeats = any(found.design_effect for found in map(self._comparison, others) if found)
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
            [say("scores_with_repeats", when=has_repeats), *missing_figures(why)],
            style="figures small",
        )

    def _row(self, group: Group, own: ScoreComparison) -> Row:
        show, found = self._audit.show, self._comparison(group)
        cells = {"units": show.number(own.n), "mean": show.score(own.mean), "sd": show.score(own.sd)}
        if group.group != self._analysis.reference:
            cells |= {
                "standardized": show.number(own.standardised_difference, 2),
                "level_interval": show.interval(own.standardised_difference_interval, lambda end: show.number(end, 2)),
                "welch_t": show.number(own.welch_t, 2),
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
