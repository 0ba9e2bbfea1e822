"""The views, by the names that templates call them: `views.strata(section)`."""

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace

from fairstats.report.views import (
    appendix,
    charts,
    controls,
    data,
    examined,
    exclusions,
    fairness,
    fairness_charts,
    findings,
    grid,
    groups,
    layoff,
    robustness,
    scores,
    short,
    stages,
    strata,
    trend,
)
from fairstats.report.views.audit import AuditView

_VIEWS: dict[str, Callable[..., object]] = {
    "examined": examined.Examined,
    "grids": grid.Grids,
    "trends": trend.trends,
    "short": short.ShortView,
    "appendix": appendix.Appendix,
    "data": data.DataView,
    "exclusions": exclusions.ExclusionsView,
    "hiding": data.HidingView,
    "finding": findings.FindingView,
    "reference": findings.reference,
    "overview": findings.OverviewView,
    "share_test": findings.share_test,
    "shares": findings.SharesView,
    "groups": groups.GroupTable,
    "all_groups": groups.all_groups,
    "strata": strata.StrataView,
    "mix": strata.Mix,
    "stages": stages.StagesView,
    "robustness": robustness.RobustnessView,
    "power": robustness.PowerView,
    "fragility": robustness.fragility,
    "scores": scores.ScoresView,
    "cutoffs": scores.CutoffsView,
    "ages": layoff.AgesView,
    "controls": controls.ControlsView,
    "explained": controls.explained,
    "matches": controls.matches,
    "fairness": fairness.FairnessView,
    "criterion": fairness.CriterionView,
    "criteria": fairness.Tally,
    "interval_chart": charts.intervals,
    "funnel_chart": charts.funnel,
    "cutoff_chart": charts.cutoffs,
    "error_chart": fairness_charts.error_rates,
    "calibration_chart": fairness_charts.calibration,
    "gap_parts": fairness_charts.gap_parts,
    "gap_chart": fairness_charts.gap_split,
}


def views_of(audit: AuditView) -> SimpleNamespace:
    """`level` is that of an interval that is not widened for the number of groups."""
    bound = {name: partial(view, audit) for name, view in _VIEWS.items()}
    level = 1 - audit.settings.alpha
    return SimpleNamespace(is_full=audit.is_full, level=level, **bound)
