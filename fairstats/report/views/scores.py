"""Would another cutoff do better? What a section shows of its scores."""

from fairstats.report.digest import reasons
from fairstats.report.sections import worst_groups
from fairstats.report.views.audit import AuditView
from fairstats.results.audit import Analysis
from fairstats.results.scores import CutoffCurve, CutoffPoint

_MOST_LINES = 5


class ScoresView:
    def __init__(self, audit: AuditView, analysis: Analysis) -> None:
        compared, reference = worst_groups(analysis), analysis.reference_group
        self.scored = [group for group in analysis.groups if group.scores]
        differ = any(audit.digest.is_significant(analysis, group.group, "score") for group in compared)
        self.bears_on_a_finding = bool(self.scored and compared) and (compared[0].finding != "not_indicated" or differ)
        self.lead = compared[0] if compared and compared[0].scores and reference and reference.scores else None
        """The worst group, if its scores can be set beside the reference's."""
        others = (group for group in self.scored if group.group != analysis.reference)
        further = ("p_rank_sum",) if audit.is_full else ()
        self.reasons = reasons(others, "mean", "sd", "standardised_difference", "p_welch", *further, part="scores")
        has_curve = analysis.cutoffs and len(analysis.cutoffs.points) > 1
        self.drawn = [group.group for group in compared[:_MOST_LINES]] if has_curve else []
        self.draws_all = len(compared) <= _MOST_LINES


class CutoffsView:
    def __init__(self, audit: AuditView, curve: CutoffCurve) -> None:
        self._used = curve.used
        self.tried = [point for point in curve.points if 0 < point.rate < 1]
        """A cutoff that gives everyone the same decision meets any benchmark, and decides nothing."""
        self.better = [point for point in self.tried if point.all_meet_threshold]
        self.has_the_one_used = any(point.cutoff == curve.used for point in self.better)

    @property
    def nearest(self) -> list[tuple[str, CutoffPoint]]:
        """The better cutoff on each side of the one used."""
        if self._used is None or self.has_the_one_used:
            return []
        below = [("below", point) for point in self.better if point.cutoff < self._used]
        above = [("above", point) for point in self.better if point.cutoff > self._used]
        return below[-1:] + above[:1]
