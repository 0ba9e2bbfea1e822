"""The tables with a row for each group of an analysis."""

from typing import Literal

from fairstats import display
from fairstats.report.digest import reasons
from fairstats.report.sections import has_no_ratio
from fairstats.report.views.audit import AuditView
from fairstats.results.audit import Analysis
from fairstats.results.evidence import AllGroups
from fairstats.results.findings import Finding
from fairstats.results.groups import Group

Outcome = Finding | Literal["excluded", "hidden", "best", "ahead"]
"""What the last column says. A group whose ratio would divide by zero is the `best`, or `ahead` of the reference."""


def outcome(analysis: Analysis, group: Group) -> Outcome:
    if group.excluded:
        return "excluded"
    if group.comparison_hidden:
        return "hidden"
    if has_no_ratio(analysis, group):
        return "best" if analysis.adverse else "ahead"
    return group.finding


class GroupTable:
    def __init__(self, audit: AuditView, analysis: Analysis) -> None:
        spec, groups = audit.settings, analysis.groups
        self._alpha = spec.alpha
        self.rows = [(group, outcome(analysis, group)) for group in groups]
        self.pointing = [group for group in groups if group.conclusion]
        """The groups with a conclusion that their comparison with the reference does not show."""
        self.why_no_ratio = reasons((group for group in groups if group.finding == "not_assessable"), "impact_ratio")
        self.hidden = analysis.hidden.groups if analysis.hidden else ()
        self.hides_unknown = bool(analysis.hidden and analysis.hidden.unknown)
        self.has_repeats = analysis.distinct_people not in (None, analysis.n)
        self.with_repeats = [group for group in analysis.compared if group.clustered]
        """The groups whose test allows for people with several rows."""
        self.has_bootstrap = analysis.kind == "pooled" and bool(spec.resamples)
        self.has_boschloo = analysis.kind == "pooled" and spec.boschloo

    @property
    def further_fields(self) -> list[str]:
        """Those of the further statistics that can be undefined."""
        optional = {"p_boschloo": self.has_boschloo, "bootstrap_interval": self.has_bootstrap}
        return ["p_adjusted", "z", "p_chi_square", *(field for field, is_shown in optional.items() if is_shown)]

    def is_tiny(self, p: float | None) -> bool:
        """Whether only scientific notation can show it."""
        return p is not None and display.p_value(p, self._alpha).startswith("<")


def all_groups(audit: AuditView, tests: AllGroups) -> Literal["differ", "may_differ", "not_shown", "untested"]:
    if tests.differ is None:
        return "untested"
    return "differ" if tests.differ else "may_differ" if tests.is_upper_bound else "not_shown"
