"""Is it just the mix? What a section shows of its strata."""

from typing import Literal

from fairstats.report.digest import reasons
from fairstats.report.sections import Section
from fairstats.report.views.audit import AuditView
from fairstats.results.audit import Analysis
from fairstats.results.findings import ALARMS
from fairstats.results.groups import Group
from fairstats.results.strata import StrataDetail, Stratum

_MOST_DRAWN = 20
_MOST_BRIEF_ROWS = 12
_FEW_STRATA = 10


def _strata_to_list(detail: StrataDetail) -> list[Stratum]:
    """All that the results hold, unless they are a few of very many that look alike: then the largest will do."""
    if detail.differ or len(detail.largest) == detail.informative:
        return list(detail.largest)
    largest = sorted(detail.largest, key=lambda each: -(each.n + each.reference_n))[:_FEW_STRATA]
    return [each for each in detail.largest if each in largest]


class Mix:
    """One group against the reference, within strata."""

    def __init__(self, audit: AuditView, analysis: Analysis, group: Group) -> None:
        assert group.within_strata
        self._audit, self.group, self.detail = audit, group, group.within_strata
        self.is_significant = audit.digest.is_significant(analysis, group.group)
        self.is_adjusted = audit.adjusts(analysis)
        self.idle = self.detail.strata - self.detail.informative
        """The strata that add nothing to the test."""
        listed = _strata_to_list(self.detail)
        kept = sorted(listed, key=lambda each: (not each.significant, -each.n - each.reference_n))[:_MOST_BRIEF_ROWS]
        self.strata = [each for each in listed if audit.is_full or each in kept]
        self.is_drawn = 1 < len(self.strata) <= _MOST_DRAWN

    @property
    def effect(self) -> Literal["reverses", "disappears", "weakens", "appears", "sharpens", "remains", "absent"]:
        """What the strata do to the overall gap. It `weakens` or `sharpens` where only its p-value moved."""
        match self.detail.against_pooled:
            case "reverses":
                return "reverses"
            case "disappears":
                return "disappears" if self.detail.shifted else "weakens"
            case "appears":
                return "appears" if self.detail.shifted else "sharpens"
        return "remains" if self.is_significant else "absent"

    @property
    def evenness(self) -> Literal["differ", "may_differ", "not_shown", "untested"]:
        if self.group.p_homogeneity is None:
            return "untested"
        if self.detail.differ:
            return "differ"
        return "may_differ" if self.detail.homogeneity_is_upper_bound else "not_shown"

    def favouring(self, side: Literal["group", "reference"]) -> list[str]:
        """The strata in which that side fared significantly better."""
        return [each.stratum for each in self.detail.largest if each.significant and each.favours == side]

    @property
    def extent(self) -> Literal["withheld", "all", "some"]:
        if self._audit.results.hiding:
            return "withheld"
        return "all" if len(self.strata) == self.detail.informative else "some"

    @staticmethod
    def p(stratum: Stratum) -> float:
        return stratum.p_exact if stratum.p_clustered is None else stratum.p_clustered


class StrataView:
    def __init__(self, audit: AuditView, section: Section) -> None:
        self._is_full, self._reference = audit.is_full, section.analysis.reference
        self.disagreements = section.disagreements[: 3 if audit.is_full else 1]
        groups = section.told_by_stratum
        if not audit.is_full:
            groups = [group for group in groups if group.finding in ALARMS or group.conclusion][:2] or groups[:1]
        self.mixes = [Mix(audit, section.analysis, group) for group in groups[:3]]
        others = (group for group in section.overall.groups if group.finding != "reference")
        self.pooled_reasons = reasons(others, "impact_ratio", "p_exact")
        own = [each for each in section.overall.caveats if each not in section.analysis.caveats]
        self.pooled_caveats = own if audit.is_full else []
        """In a brief report, the warnings among them are left to the account of the data."""

    def tells(self, mix: Mix) -> bool:
        """A brief report does not say again what its disagreement said of the same two groups."""
        told = {each.pooled.group for each in self.disagreements if each.kind != "other_reference"}
        return self._is_full or not told & {mix.group.group, self._reference}
