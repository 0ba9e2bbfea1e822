"""One test that goes against a group, and the sentences that tell it (wording/conclusions.html)."""

import math
from dataclasses import dataclass
from typing import Literal

from fairstats import display
from fairstats.messages import reason
from fairstats.report.phrases import Content, Phrase, Wording, sentence
from fairstats.report.sections import excludes
from fairstats.report.words import Words
from fairstats.results.comparisons import RATE_BASES, Comparison, Evidence
from fairstats.results.fairness import ERROR_RATES, RATE_OF
from fairstats.spec import Spec

_VERY_UNLIKELY = 0.001
_WORDED_CRITERIA = (*RATE_OF, "calibration_within_groups")
_SCOPES = ("strata", "within_stratum", "across_splits", "controls")

Certainty = Literal["very_strong", "strong", "suggestive", "doubted", "too_few", "not_significant", "exact"]


@dataclass(frozen=True, eq=False)
class EvidenceView:
    """One test that goes against a group."""

    found: Evidence
    subject: Comparison
    words: Words
    settings: Spec

    @property
    def audit(self) -> str | None:
        return self.subject.audit

    @property
    def who(self) -> str:
        return self.words.members(self.subject.group, self.subject.by)

    @property
    def who_and_where(self) -> str:
        return f"{self.who} {self.words.where(self.subject.split)}".strip()

    @property
    def others(self) -> str:
        return self.words.members(self.found.against or "", self.subject.by)

    @property
    def attributes(self) -> list[str]:
        return [self.words.column(name) for name in self.subject.by]

    @property
    def yes(self) -> str:
        return self.words.yes_in(self.subject)

    @property
    def topic(self) -> str:
        """Evidence on one topic is worded alike."""
        basis = self.found.basis
        if self.found.measure == "amount":
            return "amount"
        return "rates" if basis in RATE_BASES or basis == "within_stratum" else basis

    @property
    def is_combined(self) -> bool:
        """Whether the counts are totals, while the ratio and the test compare within strata or splits."""
        return self.found.basis in ("strata", "across_splits")

    @property
    def is_withheld(self) -> bool:
        return self.found.p is None

    @property
    def size(self) -> tuple[Literal["share", "multiple", "lower", "higher"], str]:
        """The group's rate against the other's: 28% of it, 3.9 times it, or with no such figure."""
        ratio, line = self.found.impact_ratio, self.settings.threshold
        if not ratio or self.certainty == "too_few":
            return "higher" if self.settings.adverse else "lower", ""
        if self.settings.adverse:
            return "multiple", self.multiple(ratio)
        return "share", display.number(ratio * 100, lines=(0, 80, round(line * 100, 10), 100)) + "%"

    def multiple(self, ratio: float) -> str:
        return display.multiple(ratio, self.settings.threshold)

    @property
    def unfavourable(self) -> int | None:
        """How many of the group's decisions went against them."""
        n, selected = self.found.n, self.found.selected
        return None if n is None or selected is None else selected if self.settings.adverse else n - selected

    @property
    def meets_threshold(self) -> bool:
        return self.found.finding not in ("indicated", "ratio_only")

    @property
    def shortfall(self) -> str | None:
        """None where it is less than one whole decision."""
        found = self.found.shortfall
        return display.number(found) if found is not None and found >= 1 else None

    @property
    def is_higher(self) -> bool | None:
        """Whether the group's value is the higher of the two."""
        ours, theirs = self.found.value, self.found.against_value
        return None if ours is None or theirs is None else ours > theirs

    @property
    def is_of_a_share(self) -> bool:
        return self.found.criterion in RATE_OF

    @property
    def is_of_an_error_rate(self) -> bool:
        return self.found.criterion in ERROR_RATES

    @property
    def certainty(self) -> Certainty:
        found = self.found
        if found.strength == "strong":
            return "very_strong" if found.p_report is not None and found.p_report < _VERY_UNLIKELY else "strong"
        if found.strength == "suggestive":
            is_hidden = found.reasons.get("p_report") == reason("figures_hidden")
            return "doubted" if found.p_report is None and not is_hidden else "suggestive"
        return "exact" if found.verdict == "untested" else "too_few" if found.is_significant else "not_significant"

    @property
    def is_only_test(self) -> bool:
        """Whether there was no other test to allow for."""
        return self.found.p_report is not None and math.isclose(self.found.p_report, self.found.p or 0, rel_tol=1e-6)

    @property
    def interval_disagrees(self) -> bool:
        """With the test, on whether equal rates are ruled out."""
        if not self.found.ratio_interval or self.found.p is None or self.settings.adjust:
            return False
        return excludes(self.found.ratio_interval, 1) != self.found.is_significant

    def family(self) -> tuple[str, str | None]:
        """Evidence that shares this is of one kind."""
        return "rates" if self.found.basis in RATE_BASES else self.found.basis, self.found.criterion

    def say(self, name: str, *arguments: object, when: object = True) -> Phrase | None:
        return Wording("conclusions", self.audit)(name, self, *arguments, when=when)

    @property
    def claim(self) -> Content:
        """What happened, to whom and where. It needs no figure that hiding withholds."""
        scope = self.say(f"scope_{self.found.basis}", when=self.found.basis in _SCOPES and self.topic != "amount")
        stage = self.say("at_stage", when=self.subject.stage is not None)
        return sentence([scope, stage, self._statement], self.audit)

    @property
    def _statement(self) -> Content:
        if self.topic == "rates":
            form, size = self.size
            return self.say(f"rate_{form}", size)
        if self.topic == "criterion":
            name = self.found.criterion or ""
            return self.say(name if name in _WORDED_CRITERIA else "criterion")
        return self.say("controls_without_size" if self.topic == "controls" and self.is_withheld else self.topic)

    def figures(self, short: bool = False) -> Content:
        """The counts and the size of the gap. `short` is for a list, and leaves out all but those."""
        if self.is_withheld:
            return self.say("withheld", when=not short)
        if self.topic in ("controls", "score", "availability"):
            return self.say(f"{self.topic}_figures")
        if self.topic != "rates":
            has_values = self.found.criterion != "calibration_within_groups"
            return self.say("share_figures") if self.is_of_a_share else self.say("values", when=has_values)
        if self.certainty == "too_few":
            return self.say("counts_alone")
        if short:
            return self.say("counts_and_shortfall" if self.shortfall else "counts_and_deviations")
        return [self.say("counts_and_ratio"), self.say("shortfall", when=self.shortfall)]

    def how_sure(self) -> Content:
        if self.certainty == "exact":
            return Wording("amounts", self.audit)("untested")
        name: str = self.certainty
        if name in ("very_strong", "strong"):
            name = "strong_alone" if self.is_only_test else "strong"
        elif name == "suggestive" and self.found.p_report is None:
            name = "suggestive_without_p"
        return [self.say(name), self.say("declared", when=self.found.primary)]
