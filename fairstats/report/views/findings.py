"""Which sentence tells a comparison's finding, and what is said of all the findings together."""

from typing import Literal, NamedTuple

from fairstats import display
from fairstats.report.sections import SectionRow, excludes
from fairstats.report.views.audit import AuditView
from fairstats.results.audit import Analysis
from fairstats.results.availability import Availability
from fairstats.results.findings import ALARMS, FLAGGED
from fairstats.results.groups import Group


class FindingView:
    def __init__(self, audit: AuditView, analysis: Analysis, group: Group) -> None:
        self._spec, self._analysis, self._group = audit.settings, analysis, group
        found = audit.digest.comparison(analysis, group.group)
        is_significant = found is not None and found.table_verdict in ("behind", "ahead")
        self.verdict = "ahead" if group.finding not in FLAGGED and is_significant else group.finding
        self.is_adjusted = audit.adjusts(analysis)
        is_behind_alone = found is not None and found.verdict == "behind"
        self.is_lost_to_adjustment = audit.settings.adjust and group.finding not in ALARMS and is_behind_alone
        interval = group.ratio_interval
        self.interval_contradicts_test = interval is not None and excludes(interval, 1) != is_significant

    @property
    def adjustment(self) -> Literal["survives", "does_not_survive"] | None:
        """For a gap that is significant taken alone, in a table that has others."""
        if self._group.finding not in ALARMS or self._analysis.family_size <= 1 or self._spec.adjust:
            return None
        return "survives" if self._group.survives_adjustment else "does_not_survive"

    @property
    def two_ratios(self) -> Literal["both_meet", "both_below", "disagree"] | None:
        meets = self._group.favourable_meets_threshold
        if meets is None:
            return None
        return "disagree" if meets != self._group.meets_threshold else "both_meet" if meets else "both_below"


def reference(audit: AuditView, analysis: Analysis) -> Literal["younger", "named", "small", "best", "category", "rate"]:
    """How the reference group was chosen."""
    if analysis.reference_fixed:
        return "named" if analysis.age_threshold is None else "younger"
    if any(caveat.code == "small_reference" for caveat in analysis.caveats):
        return "small"
    return "best" if analysis.kind == "combined" else "category" if audit.settings.report == "ll144" else "rate"


class OverviewView:
    """The findings of a whole audit, table by table."""

    def __init__(self, audit: AuditView) -> None:
        self._results = audit.results
        self._digest = digest = audit.digest
        self.rows = digest.ranked[: audit.on_paper(60)]
        self.is_cut_short = len(self.rows) < len(digest.ranked)
        self._significant = [each for each in digest.comparisons if each.group.finding in ALARMS]
        gaps = [] if audit.settings.adjust else self._significant
        self.adjustable = [each for each in gaps if each.section.analysis.family_size > 1]
        """A table of two groups has nothing to adjust for, so its gap is never said to have survived adjustment."""
        self.surviving = sum(bool(each.group.survives_adjustment) for each in self.adjustable)
        self.predictions = [section for section in digest.ranked if section.overall.prediction]

    @property
    def share(self) -> Availability | None:
        """The worst share against a benchmark, unless a comparison of groups is worse."""
        worst = self._digest.comparisons[:1]
        is_worst = not worst or worst[0].concern != self._digest.concern
        return next((each for each in self._digest.availability[:1] if is_worst and each.p_exact is not None), None)

    @property
    def others_significant(self) -> Literal["two_groups", "shares"] | None:
        """What else the count of significant gaps holds."""
        if len(self.adjustable) < len(self._significant):
            return "two_groups"
        return "shares" if self._results.availability else None

    @property
    def against_chance(self) -> Literal["more", "within"] | None:
        shown = self._results.shown
        if not (shown.alarms and shown.comparisons > 1 and shown.analyses != 1):
            return None
        return "within" if shown.alarms <= shown.alarms_by_chance else "more"

    @property
    def by_chance(self) -> str:
        """Never rounded onto or across the number found."""
        shown = self._results.shown
        return display.number(shown.alarms_by_chance, 1 if shown.alarms_by_chance >= 1 else 2, lines=(0, shown.alarms))

    @property
    def two_ratios(self) -> list[SectionRow]:
        """Those that disagree; failing that, the worst comparison of a bad outcome."""
        worst = [each for each in self._digest.comparisons[:1] if each.group.favourable_meets_threshold is not None]
        return self._digest.divided or worst


class ShareTest(NamedTuple):
    p: float | None
    z: float | None


def share_test(audit: AuditView, share: Availability) -> ShareTest:
    """The test that the finding follows."""
    return ShareTest(share.clustered.p, share.clustered.z) if share.clustered else ShareTest(share.p_exact, share.z)


class SharesView:
    def __init__(self, audit: AuditView) -> None:
        self.rows = audit.digest.availability[: audit.on_paper(60)]
        self.is_cut_short = len(self.rows) < len(audit.digest.availability)
        self.caveats = list(dict.fromkeys(caveat for each in self.rows for caveat in each.caveats))[:10]
        self.is_drawn = len(self.rows) <= 20 and any(each.ratio_interval for each in self.rows)
