"""The sections of a report: analyses that are read together, and their comparisons in order of concern."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, get_args

from fairstats.records import Caveat, Limits
from fairstats.report.grouping import grouped
from fairstats.results.audit import Analysis, Results
from fairstats.results.findings import ALARMS, FLAGGED, Finding
from fairstats.results.groups import Group

_RANK = {finding: rank for rank, finding in enumerate(get_args(Finding))}
Concern = tuple[int, float]
NO_CONCERN: Concern = (_RANK["not_assessable"], 0.0)


def concern_of(finding: Finding, log10_p: float | None, ratio: float | None) -> Concern:
    # Flagged gaps go by strength of evidence: by ratio, a group of one with nobody selected would always lead.
    return _RANK[finding], (log10_p if finding in FLAGGED else ratio) or 0.0


def group_concern(group: Group) -> Concern:
    return concern_of(group.finding, group.test.log10_p if group.test else None, group.impact_ratio)


def worst_groups(analysis: Analysis) -> list[Group]:
    return sorted(analysis.compared, key=group_concern)


def excludes(interval: Limits | None, value: float) -> bool:
    return interval is not None and (interval[0] > value or (interval[1] is not None and interval[1] < value))


def has_no_ratio(analysis: Analysis, group: Group) -> bool:
    """Whether a group was compared, and fared so well that its ratio would divide by zero."""
    if group.finding != "not_assessable" or group.p_exact is None or not (analysis.adverse or group.shortfall):
        return False
    reference = analysis.reference_group
    return reference is not None and reference.finding == "reference"


@dataclass(frozen=True, eq=False)
class SectionRow:
    """One group against the reference of its section."""

    section: "Section"
    group: Group

    @property
    def concern(self) -> Concern:
        return group_concern(self.group)


@dataclass(frozen=True, eq=False)
class Disagreement:
    """A group whose finding within strata is not its pooled one."""

    section: "Section"
    kind: Literal["reverses", "disappears", "weakens", "untested", "appears", "sharpens", "other_reference"]
    """A gap `disappears` or `appears` only if the ratio moved; if just the p did, it `weakens` or `sharpens`."""
    pooled: Group
    combined: Group
    is_open: bool = False
    """Whether the data still allow a ratio below the threshold, though the gap is no longer significant."""


@dataclass(frozen=True, eq=False)
class Section:
    """An analysis whose findings lead, with the analyses that are read beside it."""

    number: int
    analysis: Analysis
    pooled: Analysis | None
    """The same people without the strata, where `analysis` is a combined one."""
    stages: tuple["Section", ...]
    """The steps of the process, where `analysis` is its bottom line."""

    @property
    def anchor(self) -> str:
        return f"analysis-{self.number}"

    @property
    def overall(self) -> Analysis:
        """The analysis that ignores any strata. Scores and fairness criteria belong to it."""
        return self.pooled or self.analysis

    @cached_property
    def comparisons(self) -> list[SectionRow]:
        """Worst first."""
        return worst_first(SectionRow(self, group) for group in self.analysis.compared)

    @property
    def worst(self) -> SectionRow | None:
        return next(iter(self.comparisons), None)

    @property
    def flagged(self) -> list[SectionRow]:
        return [each for each in self.comparisons if each.group.finding in FLAGGED]

    @cached_property
    def divided(self) -> list[SectionRow]:
        """Comparisons of a bad outcome whose two ratios fall on different sides of the threshold."""
        return [
            each
            for each in self.comparisons
            if each.group.favourable_meets_threshold not in (None, each.group.meets_threshold)
        ]

    @cached_property
    def without_ratio(self) -> list[SectionRow]:
        """Groups that fared so well that their ratio would divide by zero."""
        return [SectionRow(self, group) for group in self.analysis.groups if has_no_ratio(self.analysis, group)]

    @property
    def concern(self) -> Concern:
        return self.comparisons[0].concern if self.comparisons else NO_CONCERN

    @cached_property
    def caveats(self) -> list[Caveat]:
        return list(dict.fromkeys((*self.analysis.caveats, *(self.pooled.caveats if self.pooled else ()))))

    @cached_property
    def disagreements(self) -> list[Disagreement]:
        return list(self._disagreements(self.pooled)) if self.pooled else []

    def _disagreements(self, pooled: Analysis) -> Iterator[Disagreement]:
        combined = {group.group: group for group in self.analysis.groups}
        former = combined.get(pooled.reference or "")
        for before in pooled.groups:
            after = combined[before.group]
            if before.finding in ALARMS and after.finding not in ALARMS:
                # The same two groups are compared again only if one of them is the new reference.
                yield self._lost(before, after, former if after.finding == "reference" else after, pooled)
            elif after.finding in ALARMS and before.finding not in ALARMS:
                told_as_reversal = after is former and _reverses(after)
                if not told_as_reversal:
                    yield self._gained(before, after, pooled)

    def _lost(self, before: Group, after: Group, same_pair: Group | None, pooled: Analysis) -> Disagreement:
        if same_pair is None or same_pair.finding == "not_assessable" or same_pair.within_strata is None:
            return Disagreement(self, "untested", before, after)
        if self.analysis.reference not in (before.group, pooled.reference):
            return Disagreement(self, "other_reference", before, after)
        if _reverses(same_pair):
            return Disagreement(self, "reverses", before, after)
        is_open = same_pair.finding in ("ratio_only", "inconclusive")
        return Disagreement(
            self, "disappears" if same_pair.within_strata.shifted else "weakens", before, after, is_open
        )

    def _gained(self, before: Group, after: Group, pooled: Analysis) -> Disagreement:
        if after.within_strata and after.within_strata.shifted:
            return Disagreement(self, "appears", before, after)
        is_same_pair = pooled.reference in (after.group, self.analysis.reference)
        return Disagreement(self, "sharpens" if is_same_pair else "other_reference", before, after)

    @property
    def told_by_stratum(self) -> list[Group]:
        """The groups whose strata bear on a finding, or else the worst one."""
        detailed = [(each.group, each.group.within_strata) for each in self.comparisons if each.group.within_strata]
        telling = [
            group
            for group, detail in detailed
            if group.finding in FLAGGED or detail.differ or detail.against_pooled != "agrees"
        ]
        return telling or [group for group, _ in detailed[:1]]

    @cached_property
    def masked_stages(self) -> list[SectionRow]:
        """Stages that are flagged for a group whose bottom line is not."""
        passing = {
            group.group
            for group in self.analysis.groups
            if group.finding not in FLAGGED and group.finding != "not_assessable"
        }
        return worst_first(
            comparison
            for stage in self.stages
            for comparison in stage.comparisons
            if comparison.group.finding in FLAGGED and comparison.group.group in passing
        )


def _reverses(group: Group | None) -> bool:
    return bool(group and group.within_strata and group.within_strata.against_pooled == "reverses")


def worst_first(comparisons: Iterable[SectionRow]) -> list[SectionRow]:
    return sorted(comparisons, key=lambda comparison: comparison.concern)


def _subject(analysis: Analysis) -> tuple[object, ...]:
    return analysis.by, tuple(analysis.split.items()), analysis.outcome_class, analysis.age_threshold


def sections_of(results: Results) -> Iterator[Section]:
    pooled = {(_subject(each), each.stage): each for each in results.analyses if each.kind == "pooled"}
    subjects = grouped((_subject(each), each) for each in results.leading)

    def section(number: int, analysis: Analysis, stages: tuple[Section, ...] = ()) -> Section:
        twin = pooled.get((_subject(analysis), analysis.stage)) if analysis.kind == "combined" else None
        return Section(number, analysis, twin, stages)

    number = 1
    for analyses in subjects.values():
        wholes = [analysis for analysis in analyses if analysis.stage is None]
        steps = [analysis for analysis in analyses if analysis.stage is not None]
        stages = tuple(section(n, step) for n, step in enumerate(steps, start=number + len(wholes)))
        yield from (section(n, whole, stages) for n, whole in enumerate(wholes, start=number))
        yield from stages
        number += len(analyses)
