"""Page one: what leads, which conclusions are in its table, and what else a reader of this page alone must know."""

import sys
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Literal

from markupsafe import Markup

from fairstats.report.digest import WarningGroup
from fairstats.report.grouping import grouped
from fairstats.report.phrases import Content, Wording
from fairstats.report.sections import SectionRow
from fairstats.report.views.amount_gap import AmountGap
from fairstats.report.views.amounts import AmountsView
from fairstats.report.views.audit import AuditView
from fairstats.report.views.conclusion_table import MOST_ROWS_EACH, compared_in
from fairstats.report.views.conclusions import ConclusionView
from fairstats.report.views.drivers import DriverView, driver_steps, leading_drivers
from fairstats.report.views.examined import Examined, PowerSummary
from fairstats.report.views.exclusions import uneven_filters
from fairstats.report.views.findings import FindingView
from fairstats.report.views.next_steps import checks_for, steps_for
from fairstats.report.views.page_budget import PageLimits, fullest_page
from fairstats.report.views.remarks import Remark, remarks_on
from fairstats.report.views.summary_table import SummaryTable
from fairstats.results.comparisons import place_of
from fairstats.spec import Spec

_MOST_DRAWN = 5
_MOST_STEPS_DRAWN = 7
_FEW_FINDINGS = 5
_MOST_IN_BRIEF = 12
say = Wording("first_page")

Nothing = Literal["inconclusive", "clear", "no_ratio", "all_hidden", "not_compared", "no_gap"]
Verdict = Literal["strong", "suggestive", "reference_behind", "unweighed", "weak"] | Nothing


class FirstPage:
    def __init__(
        self,
        audits: Sequence[AuditView],
        conclusions: Sequence[ConclusionView],
        significant: Sequence[ConclusionView],
        settings: Spec,
    ) -> None:
        self._audits, self._conclusions, self._settings = list(audits), conclusions, settings
        self._by_name = {audit.name: audit for audit in audits}
        self.comparisons = sum(audit.results.shown.comparisons for audit in audits)
        self.examined = [Examined(audit) for audit in audits]
        self.power = PowerSummary(audits)
        self.uneven_filters = uneven_filters(audits)
        self.hides_findings = any(audit.results.hides_comparisons for audit in audits)
        self.weak = [each for each in conclusions if each.found.strength == "weak"]
        self._combined = [each for each in significant if each in self._by_name[each.audit].already_named]
        # A tool's other criteria follow from its error rates by arithmetic.
        with_errors = {each.audit for each in significant if each.is_of_an_error_rate}
        self._tied = [
            each
            for each in significant[1:]
            if each.audit in with_errors and each.topic == "criterion" and not each.is_of_an_error_rate
        ]
        repeats = {*self._combined, *self._tied}
        self._own = [each for each in significant if each not in repeats]
        self.strong = [each for each in self._own if each.found.strength == "strong"]
        is_crowded = self.strong and len(self._own) > _FEW_FINDINGS
        self.findings = [
            each for each in self._own if not is_crowded or each.found.strength == "strong" or each.subject.primary
        ]
        """Many suggestive gaps would crowd out the strong ones, and are then left to the table of all conclusions."""
        self.lead = next(iter(self._own or self.weak), None)

    def fitted(self, caller: Callable[[PageLimits], Markup]) -> Markup:
        return fullest_page(caller, self._settings)

    def table(self, limits: PageLimits) -> SummaryTable:
        return SummaryTable(self._by_name, self.findings, limits.findings, limits.warnings)

    @cached_property
    def short_table(self) -> SummaryTable:
        """The short view has no other list of the suggestive gaps."""
        return SummaryTable(self._by_name, self._own, _MOST_IN_BRIEF, sys.maxsize)

    @cached_property
    def unweighed(self) -> ConclusionView | None:
        """Where there is no other, a significant gap that gives no conclusion, as in a score that decided nothing."""
        found = [] if self._own else [each for audit in self._audits if (each := audit.unweighed)]
        return min(found, key=lambda each: each.found.log10_p or 0.0, default=None)

    @cached_property
    def verdict(self) -> Verdict:
        if self._own:
            return "strong" if self.strong else "suggestive"
        if self.behind:
            return "reference_behind"
        return "unweighed" if self.unweighed else "weak" if self.weak else self._nothing

    @property
    def _nothing(self) -> Nothing:
        findings = {finding for audit in self._audits for finding in audit.results.shown.findings}
        if findings <= {"not_assessable"} and any(audit.amounts and audit.amounts.nearest for audit in self._audits):
            return "no_gap"
        if findings & {"inconclusive", "not_indicated"} and not all(map(_has_one_decision, self._audits)):
            return "inconclusive" if "inconclusive" in findings else "clear"
        if self.hides_findings:
            return "all_hidden"
        has_no_ratio = any(audit.digest.without_ratio and not _has_one_decision(audit) for audit in self._audits)
        return "no_ratio" if has_no_ratio else "not_compared"

    @property
    def opening(self) -> list[Content]:
        """The paragraphs under the headline."""
        lead, power = self.lead, say("power", self.power, when=self._tells_power)
        if lead and self._own:
            standing = [each for each in self.strong if each is lead or each.found.after_controls != "accounted_for"]
            rows = [row for each in standing for row in compared_in(self._by_name[each.audit], each)]
            count = sum(each.found.strength == "strong" for each in rows)
            among = say("one_of", count, len(self.strong) - len(standing), when=count > 1)
            beside = [each for each in compared_in(self._by_name[lead.audit], lead)[1:] if not each.found.stratum]
            if lead.topic == "criterion":
                beside += (each for each in self.strong if _whom_and_where(each) == _whom_and_where(lead))
            passed = [each.claim for each in beside if each.topic == "rates" and each.found.verdict == "behind"]
            controls = None if lead.found.after_controls in ("remains", "left_out") else lead.after_controls
            told = [
                lead.say("withheld", when=lead.is_withheld),
                lead.against_benchmark_in_brief,
                controls,
                *lead.qualifications,
            ]
            means = lead.gap.means if lead.gap and self.amounts else None
            return [[among, lead.how_sure(), *told, *passed, means], power]
        unweighed: Content = None
        if other := self.unweighed:
            unweighed = [say("claim", other, when=self.verdict != "unweighed"), other.figures(), other.say("unweighed")]
        if lead is None:
            return [unweighed or self._nearest, power]
        claim = say("clearest" if self.weak[1:] else "claim", lead)
        told = [lead.figures(), lead.against_benchmark, lead.after_controls, lead.how_sure(), lead.interval]
        return [unweighed, [claim, *told], power]

    def needs_audit(self, conclusion: ConclusionView) -> bool:
        """Whether its sentence could be about another of a review's audits."""
        words = conclusion.words
        told = {each.name: each.amounts.name if each.amounts else each.words.yes for each in self._audits}
        is_shared = list(told.values()).count(told.get(conclusion.audit, "")) > 1
        is_vague = conclusion.topic != "amount" and (words.yes.startswith("selected") or conclusion.topic == "score")
        return bool(conclusion.audit) and (is_shared or is_vague)

    def beyond(self, table: SummaryTable) -> Content:
        """The conclusions that have no row."""
        shown = set(table.shown)
        omitted = [each for each in self._own if each not in shown]
        strong = [each for each in omitted if each.found.strength == "strong"]
        raw = [each for each in strong if each.found.after_controls == "accounted_for"]
        standing = [each for each in strong if each not in raw]
        combined = grouped((each.audit, each) for each in self._combined if each.found.strength == "strong")
        parts = [
            one
            for each in (*table.shown, *standing)
            for one in compared_in(self._by_name[each.audit], each)[MOST_ROWS_EACH if each in shown else 1 :]
            if one.found.stratum
        ]
        quiet = [each.name for each in self._audits if each.name and not each.significant]
        too_few = list(dict.fromkeys(each.who_and_where for each in self.weak if each.certainty == "too_few"))
        return [
            say("more_strong", len(standing), _whom(standing))
            if standing[1:]
            else say("one_more_strong", *standing, when=standing),
            say("strong_within", parts, when=parts),
            say("accounted_for", len(raw), _whom(raw), when=raw),
            *(Wording("first_page", audit)("combined", _whom(each)) for audit, each in combined.items()),
            say("tied", when=any(each.found.strength == "strong" for each in self._tied)),
            say("more_suggestive", len(omitted) - len(strong), when=len(strong) < len(omitted)),
            say("all_listed", when=omitted),
            say("more_weak", len(self.weak) - 1, when=self.weak[1:]) if not self._own else None,
            say("too_few", too_few, when=too_few and self._own),
            say("nothing_in", quiet, self.hides_findings, when=quiet and self._own),
        ]

    @property
    def declared(self) -> Content:
        """A primary comparison is told whatever it found. Of several with no conclusion, the one that came nearest."""
        told = []
        for audit in self._audits:
            concluded = {each.subject.by for each in audit.significant if each.subject.primary}
            found = [each for each in audit.results.comparisons if each.primary and each.by not in concluded]
            for alike in grouped((each.by, each) for each in found if each.p is not None).values():
                told.append(Wording("first_page", audit.name)("declared", min(alike, key=lambda each: each.p or 0)))
        return told

    def other_warnings(self, limits: PageLimits) -> list[Content]:
        """Where there is no finding for a warning to stand beside, each bears on that."""
        found: list[tuple[AuditView, WarningGroup]] = [
            (audit, each) for audit in self._audits if not self._own for each in audit.digest.warnings
        ]
        told = [Wording("first_page", audit.name)("warning", each) for audit, each in found[: limits.warnings]]
        return [*told, say("further_warnings", when=found[limits.warnings :])]

    @cached_property
    def _all_remarks(self) -> list[Remark]:
        return [remark for audit in self._audits for remark in remarks_on(audit)]

    @property
    def behind(self) -> Remark | None:
        """A named reference can have no conclusion against it, however badly it fared."""
        return next((each for each in self._all_remarks if each.kind == "reference_behind"), None)

    @property
    def remarks(self) -> list[Remark]:
        headline = self.behind if self.verdict == "reference_behind" else None
        return [each for each in self._all_remarks if each is not headline]

    @property
    def _tells_power(self) -> bool:
        """How large a gap could have been detected matters only where no strong one was found."""
        return bool(self.power.total) and self.verdict not in ("strong", "not_compared")

    @property
    def drawn(self) -> SectionRow | None:
        """An audit of one small table shows it as a chart, unless the table of findings has drawn it all."""
        digest, lead = self._audits[0].digest, self.lead
        is_one_table = len(self._audits) == len(digest.sections) == 1
        is_of_rates = lead is None or lead.found.basis in ("reference", "pair", "strata")
        is_drawn = is_one_table and is_of_rates and len(self.findings) < len(digest.comparisons) <= _MOST_DRAWN
        return digest.comparisons[0] if is_drawn else None

    @property
    def _nearest(self) -> Content:
        """Where nothing was found in an amount, or in a small audit, the comparison that came nearest."""
        if self.amounts and self._nearest_gap:
            return self.amounts.nearest_told(self._nearest_gap)
        audit = self._audits[0]
        is_open = audit.is_small and not _has_one_decision(audit)
        rows = (audit.digest.comparisons or audit.digest.without_ratio) if is_open else []
        return [FindingView(audit, each.section.analysis, each.group).comparison for each in rows[:1]]

    @property
    def amounts(self) -> AmountsView | None:
        """Those of a single audit. A review's page has no room for more than their conclusions."""
        return self._audits[0].amounts if self._audits[0].name is None else None

    @property
    def _nearest_gap(self) -> AmountGap | None:
        return self.amounts.nearest if self.amounts and not self.lead else None

    @property
    def drawn_gap(self) -> AmountGap | None:
        """The gap that the page opens with, if the controls take it along a path that is short enough to draw."""
        gap = self.lead.gap if self.lead and self.amounts else self._nearest_gap
        return gap if gap and gap.is_own and 1 < len(gap.row.steps or ()) <= _MOST_STEPS_DRAWN else None

    @property
    def raw_only(self) -> Content:
        """A raw gap that has no conclusion, unless the page opens with that comparison."""
        if not (self.amounts and (gap := self.amounts.raw_only)):
            return None
        is_told = (nearest := self._nearest_gap) and (gap.ours, gap.theirs) == (nearest.ours, nearest.theirs)
        return None if is_told else self.amounts.raw_gap_told(gap)

    @cached_property
    def drivers(self) -> list[DriverView]:
        return leading_drivers(self._audits, self._conclusions)

    @property
    def driver_step(self) -> Content:
        return driver_steps(self.drivers)[:1]

    @cached_property
    def steps(self) -> list[Content]:
        step, findings = Wording("next_steps"), self.strong or self._own
        found = [
            step("hidden", when=self.hides_findings),
            *steps_for(self._audits, findings, self.drivers),
            step("filter", when=self.uneven_filters),
            *checks_for(self._audits, findings),
            step(self._step_without_findings, when=not findings and self.verdict != "all_hidden"),
        ]
        return list(filter(None, found))

    @property
    def _step_without_findings(self) -> str:
        if self.verdict in ("reference_behind", "not_compared"):
            return self.verdict.removesuffix("_behind")
        return "layoff" if self._settings.report == "layoff" else "clear" if self.verdict == "clear" else "more"


def _whom(conclusions: Sequence[ConclusionView]) -> list[str]:
    return list(dict.fromkeys(each.who for each in conclusions))


def _whom_and_where(conclusion: ConclusionView) -> tuple[object, ...]:
    return conclusion.audit, place_of(conclusion.subject), conclusion.subject.group


def _has_one_decision(audit: AuditView) -> bool:
    """Whether everyone got a yes, as in a list of hires alone. Equal rates then show nothing."""
    groups = [group for analysis in audit.results.leading for group in analysis.groups]
    is_all = bool(groups) and not (audit.results.availability or audit.results.hides_comparisons)
    return is_all and all(group.selected == group.n for group in groups)
