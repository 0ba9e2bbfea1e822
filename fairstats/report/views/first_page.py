"""Page one: which conclusion leads, which others are told or named, and what to do next."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from markupsafe import Markup

from fairstats.report.digest import WarningGroup
from fairstats.report.phrases import Content
from fairstats.report.sections import SectionRow
from fairstats.report.views.alternatives import AlternativesView
from fairstats.report.views.amount_gap import AmountGap
from fairstats.report.views.amounts import AmountsView
from fairstats.report.views.audit import AuditView
from fairstats.report.views.conclusions import ConclusionView
from fairstats.report.views.drivers import DriverView, leading_drivers
from fairstats.report.views.examined import Examined, PowerSummary
from fairstats.report.views.exclusions import uneven_filters
from fairstats.report.views.findings import FindingView
from fairstats.report.views.raises import raises_of
from fairstats.report.views.remarks import Remark, remarks_on
from fairstats.report.views.word_budget import PageLimits, fullest_page
from fairstats.results.drivers import can_be_split
from fairstats.spec import Spec

_MOST_DRAWN = 5
_MOST_STEPS_DRAWN = 7

Verdict = Literal[
    "strong",
    "suggestive",
    "reference_behind",
    "weak",
    "inconclusive",
    "clear",
    "no_ratio",
    "all_hidden",
    "not_compared",
    "no_gap",
]
Controlled = Literal["remains", "unknown", "accounted_for"]
Step = Literal[
    "hidden",
    "drivers",
    "alternatives",
    "raises",
    "filter",
    "stage",
    "cause",
    "errors",
    "controls",
    "like_with_like",
    "mix",
    "benchmark",
    "watch",
    "reference",
    "more",
]


@dataclass(frozen=True, slots=True)
class Named:
    state: Controlled
    conclusions: list[ConclusionView]
    more: int


class FirstPage:
    def __init__(self, audits: Sequence[AuditView], conclusions: Sequence[ConclusionView], settings: Spec) -> None:
        self._audits, self._conclusions, self._settings = list(audits), conclusions, settings
        self.lead = conclusions[0] if conclusions else None
        strengths = Counter(each.found.strength for each in conclusions)
        self.suggestive, self.weak = strengths["suggestive"], strengths["weak"]
        self.strong = [each for each in conclusions if each.found.strength == "strong"]
        self.comparisons = sum(audit.results.shown.comparisons for audit in audits)
        self.examined = [Examined(audit) for audit in audits]
        self.power = PowerSummary(audits)
        self.uneven_filters = uneven_filters(audits)
        self.warnings = sum(len(audit.digest.warnings) for audit in audits)
        self.further_suggestive = sum(
            each.found.strength == "suggestive" and not each.subject.accounted_for_by for each in conclusions
        )
        """Without those that only repeat one split's gap."""
        self.too_few = sum(each.certainty == "too_few" for each in conclusions)
        """Significant taken alone, but weak for the number of people."""
        self.hides_findings = any(audit.results.hides_comparisons for audit in audits)
        others = {(each.audit, each.who_and_where): each for each in conclusions if each.found.strength == "suggestive"}
        self.also_suggestive = sorted(
            (each for each in list(others.values())[1:] if not each.subject.accounted_for_by),
            key=lambda each: _group(each) == _group(conclusions[0]),
        )
        """Where a suggestive gap leads, the other groups that have one, and then its own group in other places."""

    def fitted(self, caller: Callable[[PageLimits], Markup]) -> Markup:
        return fullest_page(caller, self._settings)

    @property
    def verdict(self) -> Verdict:
        findings = {finding for audit in self._audits for finding in audit.results.shown.findings}
        if self.strong:
            return "strong"
        if self.suggestive:
            return "suggestive"
        if self.behind:
            return "reference_behind"
        if self.lead:
            return "weak"
        if findings <= {"not_assessable"} and any(audit.amounts and audit.amounts.nearest for audit in self._audits):
            return "no_gap"
        if findings & {"inconclusive", "not_indicated"} and not all(map(_has_one_decision, self._audits)):
            return "inconclusive" if "inconclusive" in findings else "clear"
        if self.hides_findings:
            return "all_hidden"
        has_no_ratio = any(audit.digest.without_ratio and not _has_one_decision(audit) for audit in self._audits)
        return "no_ratio" if has_no_ratio else "not_compared"

    @property
    def has_gaps_in_other_measures(self) -> bool:
        """Significant gaps that give no conclusion, such as in a score that decided nothing."""
        found = (each for audit in self._audits for each in audit.results.comparisons)
        return any(
            each.verdict == "behind" and not (each.strength or each.ignores_strata or each.finding) for each in found
        )

    @cached_property
    def others(self) -> list[ConclusionView]:
        """The further strong conclusions. Each audit and attribute gets one in before any gets a second."""
        rest = [
            each for each in self.strong[1:] if each not in self.combined and not self._follows_from_error_rates(each)
        ]
        backwards = [*self.strong[:1], *rest][::-1]
        of_audit = {each.audit: each for each in backwards}
        of_attribute = {(each.audit, each.subject.by): each for each in backwards}
        return sorted(
            rest,
            key=lambda each: (
                of_audit[each.audit] is not each,
                each.found.after_controls == "accounted_for",
                each.topic != "controls",
                of_attribute[each.audit, each.subject.by] is not each,
            ),
        )

    @cached_property
    def combined(self) -> list[ConclusionView]:
        """Gaps across splits against a group that a stronger conclusion already names: they add nothing."""
        seen, repeats = set(), []
        for each in self.strong:
            if (
                each.found.basis == "across_splits" or (each.settings.split_names and not each.subject.split)
            ) and _group(each) in seen:
                repeats.append(each)
            seen.add(_group(each))
        return repeats

    def needs_audit(self, conclusion: ConclusionView) -> bool:
        """Whether its sentence could be about another of a review's audits."""
        words = conclusion.words
        told = {each.name: each.amounts.name if each.amounts else each.words.yes for each in self._audits}
        is_shared = list(told.values()).count(told.get(conclusion.audit, "")) > 1
        is_vague = conclusion.topic != "amount" and (words.yes.startswith("selected") or conclusion.topic == "score")
        return bool(conclusion.audit) and (is_shared or is_vague)

    def is_also_combined(self, conclusion: ConclusionView) -> bool:
        """Whether the gap holds across the splits, and not through one of them alone."""
        return any(_group(each) == _group(conclusion) and not each.subject.accounted_for_by for each in self.combined)

    def _follows_from_error_rates(self, conclusion: ConclusionView) -> bool:
        """A tool's other criteria follow from its error rates by arithmetic, so page one leaves them out."""
        leads_with_errors = self.strong[0].topic == "criterion" and self.strong[0].audit == conclusion.audit
        return leads_with_errors and conclusion.topic == "criterion" and not conclusion.is_of_an_error_rate

    @property
    def tied(self) -> int:
        return sum(map(self._follows_from_error_rates, self.strong[1:]))

    def named(self, limits: PageLimits) -> list[Named]:
        """Those that get no sentence, by what the controls do to them."""
        found: dict[Controlled, dict[object, ConclusionView]] = {"remains": {}, "unknown": {}, "accounted_for": {}}
        for each in self.others[limits.told :]:
            found[_controlled(each)].setdefault((each.audit, each.who_and_where), each)
        lists = {state: list(views.values()) for state, views in found.items() if views}
        return [Named(state, *limits.naming(views)) for state, views in lists.items()]

    def told_warnings(self, limits: PageLimits) -> list[tuple[AuditView, WarningGroup]]:
        """Where something strong was found, only those that bear on the data as a whole or on its analysis."""
        about = [each.analysis for each in self.strong]
        return [
            (audit, each)
            for audit in self._audits
            for each in audit.digest.warnings
            if not about or each.section is None or any(each.section.analysis is analysis for analysis in about)
        ][: limits.warnings]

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
    def tells_power(self) -> bool:
        """How large a gap could have been detected matters only where no strong one was found."""
        return bool(self.power.total) and self.verdict not in ("strong", "not_compared")

    @property
    def drawn(self) -> SectionRow | None:
        """An audit of one small table shows it as a chart."""
        digest = self._audits[0].digest
        is_one_table = len(self._audits) == len(digest.sections) == 1 and len(digest.comparisons) <= _MOST_DRAWN
        lead = self.lead
        is_of_rates = lead is None or (lead.found.basis in ("reference", "strata") and lead.row_ratio is None)
        return digest.comparisons[0] if is_one_table and is_of_rates and digest.comparisons else None

    @property
    def nearest(self) -> Content:
        """Where nothing was found in an amount, or in a small audit, the comparison that came nearest."""
        if self.amounts and self.nearest_gap:
            return self.amounts.nearest_told(self.nearest_gap)
        audit = self._audits[0]
        is_open = audit.is_small and not _has_one_decision(audit)
        rows = (audit.digest.comparisons or audit.digest.without_ratio) if is_open else []
        return [FindingView(audit, each.section.analysis, each.group).comparison for each in rows[:1]]

    @property
    def amounts(self) -> AmountsView | None:
        """Those of a single audit. A review's page has no room for more than their conclusions."""
        return self._audits[0].amounts if self._audits[0].name is None else None

    @property
    def nearest_gap(self) -> AmountGap | None:
        """Where nothing was found in an amount, the comparison that came nearest."""
        return self.amounts.nearest if self.amounts and not self.lead else None

    @property
    def drawn_gap(self) -> AmountGap | None:
        """The gap that the page opens with, if the controls take it along a path that is short enough to draw."""
        gap = self.lead.gap if self.lead and self.amounts else self.nearest_gap
        return gap if gap and gap.is_own and 1 < len(gap.row.steps or ()) <= _MOST_STEPS_DRAWN else None

    @property
    def raw_only(self) -> Content:
        """A raw gap that has no conclusion, unless the page opens with that comparison."""
        if not (self.amounts and (gap := self.amounts.raw_only)):
            return None
        is_told = (nearest := self.nearest_gap) and (gap.ours, gap.theirs) == (nearest.ours, nearest.theirs)
        return None if is_told else self.amounts.raw_gap_told(gap)

    @cached_property
    def drivers(self) -> list[DriverView]:
        return leading_drivers(self._audits, self._conclusions)

    @property
    def driver_step(self) -> Content:
        return [each.step(is_first=not at) for at, each in enumerate(self.drivers)]

    @property
    def possible_drivers(self) -> tuple[str, ...]:
        """The unused columns that could show where the leading gap arises."""
        if not (self.lead and can_be_split(self.lead.subject)):
            return ()
        return next(each for each in self._audits if each.name == self.lead.audit).results.possible_drivers or ()

    @property
    def alternatives(self) -> Content:
        """What they found, in the audit of the strongest conclusion that has any."""
        audits = {audit.name: audit for audit in self._audits if audit.results.alternatives}
        name = next((each.audit for each in self.strong if each.audit in audits), next(iter(audits), None))
        return AlternativesView(audits[name]).step if audits else None

    @property
    def raises(self) -> Content:
        """The cost of each audit's plan."""
        return [step for audit in self._audits if (view := raises_of(audit)) and (step := view.step)]

    @property
    def steps(self) -> list[Step]:
        lead = self.lead if self.lead and self.lead.found.strength != "weak" else None
        spec = lead.settings if lead else self._audits[0].settings
        is_strong = bool(self.strong)
        mixes = {each.kind for audit in self._audits for each in audit.digest.disagreements}
        applies: dict[Step, object] = {
            "hidden": self.hides_findings,
            "drivers": self.drivers,
            "alternatives": self.alternatives,
            "raises": self.raises,
            "stage": lead and lead.subject.stage is not None and lead.topic != "criterion",
            "errors": lead and lead.topic == "criterion",
            "cause": lead and is_strong and lead.subject.stage is None and lead.topic != "criterion",
            "watch": lead and not is_strong,
            "filter": self.uneven_filters,
            "mix": mixes & {"reverses", "disappears", "weakens"},
            "controls": (lead or (self.amounts and self.amounts.nearest)) and spec.control,
            "like_with_like": is_strong
            and lead
            and lead.topic in ("rates", "amount")
            and not (spec.strata or spec.control),
            "benchmark": any(audit.results.availability for audit in self._audits),
            "reference": self.verdict == "reference_behind",
            "more": not lead and self.verdict not in ("all_hidden", "reference_behind"),
        }
        if (self.drivers and self.drivers[0].conclusion is lead) or (self.raises and lead and lead.topic == "amount"):
            del applies["cause"]
        return [step for step, holds in applies.items() if holds]


def _group(conclusion: ConclusionView) -> tuple[object, ...]:
    subject = conclusion.subject
    return subject.audit, subject.by, subject.stage, subject.outcome_class, subject.group


def _controlled(conclusion: ConclusionView) -> Controlled:
    if conclusion.adjusted and conclusion.adjusted.found.strength == "strong":
        return "remains"
    return "accounted_for" if conclusion.found.after_controls == "accounted_for" else "unknown"


def _has_one_decision(audit: AuditView) -> bool:
    """Whether everyone got a yes, as in a list of hires alone. Equal rates then show nothing."""
    groups = [group for analysis in audit.results.leading for group in analysis.groups]
    is_all = bool(groups) and not (audit.results.availability or audit.results.hides_comparisons)
    return is_all and all(group.selected == group.n for group in groups)
