"""How much a section's findings can bear: power, fragility and the people whose group is not known."""

from typing import Literal

from fairstats.report.sections import Section, worst_groups
from fairstats.report.views.audit import AuditView
from fairstats.results.evidence import Fragility
from fairstats.results.findings import FLAGGED
from fairstats.results.groups import Group

_EVEN_ODDS, _USUAL_POWER = 0.5, 0.8


class RobustnessView:
    """The groups for which each question bears on the finding, worst first."""

    def __init__(self, audit: AuditView, section: Section) -> None:
        groups = [each.group for each in section.comparisons]
        self.unsettled = [group for group in groups if group.finding in ("ratio_only", "inconclusive")]
        self.with_power = [group for group in self.unsettled if group.power]
        self.fragile = [each.group for each in section.flagged if each.group.fragility]
        self.bounded = [
            group
            for group in worst_groups(section.overall)
            if group.unknown_bounds and (group.finding in FLAGGED or group.unknown_bounds.tipping_point)
        ]
        self.is_adjusted = audit.adjusts(section.analysis)


class PowerView:
    def __init__(self, audit: AuditView, group: Group) -> None:
        self._power = power = group.power
        self.needs_more = bool(power and (power.n_needed or 0) > group.n)
        self.detectable_gap = None if power is None or power.detectable_gap is None else abs(power.detectable_gap)

    @property
    def answer(self) -> Literal["undefined", "hardly", "only_large", "not_reliably", "yes"]:
        power = self._power
        if power is None or power.at_threshold is None:
            return "undefined"
        if power.at_threshold < _EVEN_ODDS:
            return "hardly" if power.detectable_ratio is None else "only_large"
        return "not_reliably" if power.at_threshold < _USUAL_POWER else "yes"


class Changes:
    """Changed decisions, by whose they are. Results stored by release 1.0.0 do not say."""

    def __init__(self, total: int, own: int | None) -> None:
        self.total, self.own, self.others = total, own, total - (own or 0)

    @property
    def whose(self) -> Literal["unknown", "own", "others", "both"]:
        if self.own is None:
            return "unknown"
        return "both" if self.own and self.others else "own" if self.own else "others"


def fragility(audit: AuditView, few: Fragility) -> tuple[Changes | None, Changes | None]:
    """The changes that would undo the significance, and those that would reach the threshold."""
    lose, meet = few.changes_to_insignificance, few.changes_to_threshold
    return (
        Changes(lose, few.to_insignificance_in_group) if lose else None,
        Changes(meet, few.to_threshold_in_group) if meet else None,
    )
