"""The views, by the names that templates call them: `views.strata(section)`.

To add a section, name its view here, word its phrases in `templates/wording/`, and lay it out in `templates/parts/`
with `ui.show` for tables and `charts.show` for charts. An empty table, chart or paragraph is left out, so the part
needs no condition.
"""

from functools import partial
from pkgutil import resolve_name
from types import SimpleNamespace

from fairstats.report.views.audit import AuditView

# Each is imported when a template first calls it, since a summary for the terminal needs few of them.
_VIEWS = {
    "examined": "examined:Examined",
    "grids": "grid:Grids",
    "trends": "trend:trends",
    "overview": "overview:OverviewView",
    "analysis": "analysis:AnalysisView",
    "ratio_chart": "rate_charts:ratio_chart",
    "questions": "analysis:questions",
    "strata": "strata:StrataView",
    "stages": "stages:StagesView",
    "drivers": "drivers:drivers_of",
    "robustness": "robustness:RobustnessView",
    "scores": "scores:ScoresView",
    "alternatives": "alternatives:AlternativesView",
    "raises": "raises:raises_of",
    "fairness": "fairness:FairnessView",
    "controls": "controls:ControlsView",
    "profiles": "controls:ProfilesView",
    "amount_exhibits": "amount_exhibits:AmountExhibits",
    "amount_pairs": "amount_pairs:AmountPairsView",
    "model": "models:model_table",
    "shares": "shares:SharesView",
    "shares_in_review": "shares:shares_in_review",
    "ages": "layoff:AgesView",
    "data": "data:DataView",
    "exclusions": "exclusions:ExclusionsView",
    "record": "data:RecordView",
    "hiding": "data:HidingView",
    "appendix": "appendix:appendix",
    "short": "short:exhibits",
    "index": "index:index_table",
}


def views_of(audit: AuditView) -> SimpleNamespace:
    """`level` is that of an interval that is not widened for the number of groups."""

    def view(home: str, /, *arguments: object, **keywords: object) -> object:
        return resolve_name(f"{__package__}.{home}")(audit, *arguments, **keywords)

    bound = {name: partial(view, home) for name, home in _VIEWS.items()}
    return SimpleNamespace(level=1 - audit.settings.alpha, **bound)
