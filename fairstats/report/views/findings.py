"""Which sentences tell one row's finding (wording/findings.html)."""

from fairstats.report.phrases import Content, Wording
from fairstats.report.sections import Disagreement, excludes
from fairstats.report.views.audit import AuditView
from fairstats.results.audit import Analysis
from fairstats.results.findings import ALARMS
from fairstats.results.groups import Group


class FindingView:
    """One group against the reference of its table."""

    def __init__(self, audit: AuditView, analysis: Analysis, group: Group) -> None:
        self._audit, self.analysis, self.group = audit, analysis, group
        self._found = audit.digest.comparison(analysis, group.group)
        self._verdict = self._found.table_verdict if self._found else "untested"

    def _say(self, name: str, *, when: object = True) -> Content:
        return Wording("findings", self._audit.name)(name, self.analysis, self.group, when=when)

    @property
    def _rates(self) -> Content:
        return self._say("rates" if self._audit.words.unit == self._audit.words.person else "rates_of_rows")

    @property
    def comparison(self) -> Content:
        """The counts, and the finding."""
        analysis, found = self.analysis, self._found
        if self.group.finding == "not_assessable":
            best = "best_where_compared" if self.group.selected else "best_possible"
            return [self._rates, self._say(best if analysis.adverse else "better_without_ratio")]
        assert found is not None
        return [
            self._say("measured_against") if analysis.kind == "combined" else self._rates,
            self._say("ahead" if self._verdict == "ahead" else str(found.finding)),
            self._say("lost_to_adjustment", when=found.verdict == "behind" != self._verdict),
        ]

    @property
    def adjustment(self) -> Content:
        """For a gap that is significant taken alone, in a table that has others."""
        applies = self._verdict == "behind" and self.analysis.family_size > 1 and not self._audit.settings.adjust
        return self._say("survives" if self.group.survives_adjustment else "does_not_survive", when=applies)

    @property
    def two_ratios(self) -> Content:
        meets = self.group.favourable_meets_threshold
        name = "ratios_disagree" if meets != self.group.meets_threshold else "both_meet" if meets else "both_below"
        return self._say(name, when=meets is not None)

    @property
    def meaning_of_p(self) -> Content:
        """What a p-value and an interval mean, told with this comparison's own."""
        interval, is_significant = self.group.ratio_interval, self._verdict in ("behind", "ahead")
        return [
            self._say("adjusted_p_means" if self._audit.adjusts(self.analysis) else "p_means"),
            self._say("interval", when=interval),
            Wording("findings")("interval_disagrees", when=interval and excludes(interval, 1) != is_significant),
            self._say("not_absent", when=self.group.finding in ("ratio_only", "inconclusive") and not is_significant),
        ]

    @property
    def masked_stage(self) -> Content:
        return self._say(f"masked_{self.group.finding}")


def reference_note(audit: AuditView, analysis: Analysis) -> Content:
    """How the reference group was chosen."""
    if analysis.reference is None:
        return None
    if analysis.reference_fixed:
        how = "named" if analysis.age_threshold is None else "younger"
    elif any(caveat.code == "small_reference" for caveat in analysis.caveats):
        how = "small"
    else:
        how = "best" if analysis.kind == "combined" else "category" if audit.has_eeo1_reference else "rate"
    say = Wording("findings")
    return [
        say(f"reference_{how}", audit.words.members(analysis.reference, analysis.by)),
        say("named_beforehand", when=how == "named" and analysis.family_size > 1),
        say("ratios_of_a_bad_outcome", when=analysis.adverse),
    ]


def disagreement_told(audit: AuditView, each: Disagreement) -> Content:
    name: str = each.kind
    if name == "other_reference" and each.pooled.finding not in ALARMS:
        name = "new_reference" if each.section.overall.reference else "first_reference"
    say = Wording("strata", audit.name)
    return [say(name, each), say("smaller_gap", when=each.kind == "disappears" and each.is_open)]
