"""A conclusion as a report tells it: who it is about, which sentence it gets, and what stands beside it."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from fairstats import display
from fairstats.messages import reason
from fairstats.report.sections import excludes
from fairstats.report.views.amount_table import Gap
from fairstats.report.words import Words
from fairstats.results.audit import Analysis
from fairstats.results.comparisons import RATE_BASES, Evidence
from fairstats.results.conclusions import Conclusion
from fairstats.results.evidence import UnknownBounds
from fairstats.results.fairness import ERROR_RATES, RATE_OF
from fairstats.results.groups import RateFigures
from fairstats.spec import Spec

_VERY_UNLIKELY = 0.001

Certainty = Literal["very_strong", "strong", "suggestive", "doubted", "too_few", "not_significant", "exact"]


@dataclass(frozen=True, eq=False)
class EvidenceView:
    """One test that goes against a group."""

    found: Evidence
    subject: Conclusion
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
            return "multiple", display.number(1 / ratio, (ratio > 0.1) + (ratio >= 0.5), lines=(1, 1 / line))
        return "share", display.number(ratio * 100, lines=(0, 80, round(line * 100, 10), 100)) + "%"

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

    def _family(self) -> tuple[str, str | None]:
        return "rates" if self.found.basis in RATE_BASES else self.found.basis, self.found.criterion


@dataclass(frozen=True, eq=False)
class ConclusionView(EvidenceView):
    """The strongest evidence against a group, with the rest."""

    analysis: Analysis | None
    """None for a benchmark or an amount."""
    gap: Gap | None = None
    """The figures of an amount, unless they are hidden."""

    @cached_property
    def _support(self) -> list[EvidenceView]:
        """Those against the same group come first."""
        others = (each for each in (self.subject, *self.subject.support) if each is not self.found)
        ordered = sorted(others, key=lambda each: each.against != self.found.against)
        return [EvidenceView(each, self.subject, self.words, self.settings) for each in ordered]

    @cached_property
    def support(self) -> list[EvidenceView]:
        """The best evidence of each other kind. Of a tool's criteria, only its error rates: a table has the rest."""
        best: dict[object, EvidenceView] = {}
        for each in self._support:
            if each._family() != self._family() and each.found.criterion in (None, *ERROR_RATES):
                best.setdefault(each._family(), each)
        return list(best.values())

    @property
    def plainest(self) -> "ConclusionView":
        """Rates say more to a reader than mean scores do, so they lead wherever their evidence is as strong."""
        rates = (each.found for each in self.support if each.topic == "rates" and self.topic == "score")
        found = next((each for each in rates if each.strength == self.found.strength), None)
        return replace(self, found=found) if found else self

    @property
    def own(self) -> "ConclusionView":
        """With the evidence that the results rank it by."""
        return replace(self, found=self.subject)

    @property
    def is_tied(self) -> bool:
        """A criterion that arithmetic can force to differ."""
        is_other = self.topic == "criterion" and not self.is_of_an_error_rate
        return is_other and bool(self.analysis and self.analysis.prediction and self.analysis.prediction.conflicts)

    @property
    def other_error_rate(self) -> EvidenceView | None:
        return next((each for each in self.support if each.found.criterion), None)

    @property
    def also_against(self) -> list[str]:
        """The further groups against which the same kind of gap is significant."""
        alike = (each for each in self._support if each._family() == self._family())
        return list(dict.fromkeys(each.others for each in alike if each.found.against != self.found.against))

    @property
    def adjusted(self) -> EvidenceView | None:
        """The gap that remains after the controls."""
        return next((each for each in (self, *self.support) if each.topic == "controls"), None)

    @property
    def interval_level(self) -> float:
        is_of_table = self.found.basis in RATE_BASES
        return self.analysis.interval_level if self.analysis and is_of_table else 1 - self.settings.alpha

    @cached_property
    def comparison(self) -> RateFigures | None:
        """The row or the pair behind a comparison of rates."""
        if self.analysis is None or self.topic != "rates":
            return None
        is_a_row = self.found.against == self.analysis.reference and self.found.stratum is None
        sides = self.found.against, self.found.stratum
        pairs = (each for each in self.analysis.pairs if (each.against, each.stratum) == sides)
        return next(
            (each for each in (self.analysis.groups if is_a_row else pairs) if each.group == self.subject.group), None
        )

    @property
    def row_ratio(self) -> float | None:
        """The ratio in the group's row, where the conclusion's own is against another group."""
        table = self.analysis
        if table is None or self.found.basis not in RATE_BASES or self.found.against == table.reference:
            return None
        return next((each.impact_ratio for each in table.compared if each.group == self.subject.group), None)

    @property
    def ratios_disagree(self) -> bool:
        """For a bad outcome: whether comparing the good one instead would fall on the other side of the threshold."""
        other = self.comparison and self.comparison.favourable_meets_threshold
        return other is not None and other != self.meets_threshold

    @property
    def unknowns(self) -> UnknownBounds | None:
        """Bounds are worked out only against the reference, without strata."""
        table = self.analysis
        if table is None or self.found.basis != "reference":
            return None
        return next((each.unknown_bounds for each in table.groups if each.group == self.subject.group), None)

    @property
    def changes(self) -> tuple[int, int] | None:
        """The decisions that would undo the significance: the group's own, and the other side's."""
        few = self.found.fragility
        if few is None or not few.changes_to_insignificance or few.to_insignificance_in_group is None:
            return None
        return few.to_insignificance_in_group, few.changes_to_insignificance - few.to_insignificance_in_group
