"""Results arranged for a reader: what belongs together, and what comes first. No statistic is computed here."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from fairstats.records import Caveat
from fairstats.report.grouping import grouped
from fairstats.report.sections import (
    NO_CONCERN,
    Concern,
    Section,
    SectionRow,
    concern_of,
    sections_of,
    worst_first,
)
from fairstats.results.amounts import AmountGroup, Amounts, JointGap
from fairstats.results.audit import Analysis, Results
from fairstats.results.availability import Availability
from fairstats.results.comparisons import Comparison, ComparisonIndex, Subject
from fairstats.results.findings import FLAGGED
from fairstats.results.groups import Group
from fairstats.results.strata import Stratum
from fairstats.spec import Spec


def deciding_p(group: Group, spec: Spec) -> float | None:
    return group.p_adjusted if spec.adjust else group.test.p if group.test else None


@dataclass(frozen=True)
class WarningGroup:
    """All the warnings that share a code: the first of them, and how many more there are."""

    caveat: Caveat
    section: Section | None = None
    others: int = 0
    amounts: Amounts | None = None
    """The table of an amount that it is about."""

    @property
    def ignores_strata(self) -> bool:
        """Whether it concerns the pooled figures of a section whose combined ones lead."""
        return self.section is not None and self.caveat not in self.section.analysis.caveats


class Digest:
    """A whole audit, in the orders in which a report tells it."""

    def __init__(self, results: Results) -> None:
        self._results = results
        self._index = ComparisonIndex(results.comparisons)
        self.sections = list(sections_of(results))
        self.ranked = sorted(self.sections, key=lambda section: section.concern)
        self.comparisons = worst_first(each for section in self.sections for each in section.comparisons)
        self.flagged = [each for each in self.comparisons if each.group.finding in FLAGGED]
        self.availability = sorted(results.availability, key=_availability_concern)
        self.disagreements = [each for section in self.ranked for each in section.disagreements]
        self.without_ratio = [each for section in self.sections for each in section.without_ratio]
        self.masked_stages = worst_first(each for section in self.sections for each in section.masked_stages)

    def comparison(
        self,
        table: Analysis | Amounts,
        group: str,
        measure: str = "rate",
        *,
        against: str | None = None,
        criterion: str | None = None,
        stratum: str | None = None,
    ) -> Comparison | None:
        """The record behind a group's row: it against the table's reference, unless told."""
        ignores_strata = bool(self._results.settings.strata) and isinstance(table, Analysis) and not table.strata
        return self._index.between(
            table,
            group,
            against or table.reference,
            measure,
            criterion=criterion,
            stratum=stratum,
            ignores_strata=ignores_strata,
        )

    def comparison_with_benchmark(self, share: Availability) -> Comparison | None:
        return self._index.between(
            Subject(by=(share.by,), split=share.split, stage=None, group=share.group), share.group, None, "share"
        )

    def is_significant(self, table: Analysis | Amounts, group: str, measure: str = "rate") -> bool:
        """That comparison, taken alone and in either direction."""
        return bool((found := self.comparison(table, group, measure)) and found.is_significant)

    @property
    def concern(self) -> Concern:
        concerns = [section.concern for section in self.ranked[:1]]
        return min([*concerns, *map(_availability_concern, self.availability[:1])], default=NO_CONCERN)

    @property
    def uneven(self) -> list[SectionRow]:
        """Comparisons whose strata differ too much for one combined figure."""
        return [each for each in self.comparisons if each.group.within_strata and each.group.within_strata.differ]

    @property
    def ahead(self) -> list[SectionRow]:
        """Comparisons in which the reference fared significantly worse. An age threshold does not ask about that."""
        return [
            each
            for each in (*self.comparisons, *self.without_ratio)
            if each.section.analysis.age_threshold is None
            if (found := self.comparison(each.section.analysis, each.group.group)) and found.table_verdict == "ahead"
        ]

    @property
    def divided(self) -> list[SectionRow]:
        return worst_first(each for section in self.sections for each in section.divided)

    @property
    def modelled(self) -> list[SectionRow]:
        """Comparisons for which a model with controls could be fitted, worst first."""
        groups = (SectionRow(section, group) for section in self.sections for group in section.analysis.compared)
        return worst_first(each for each in groups if each.group.p_regression is not None)

    @cached_property
    def warnings(self) -> list[WarningGroup]:
        """One for each code: those about the data first, then those of the worst sections."""
        found = [WarningGroup(caveat) for caveat in self._results.caveats]
        found += [WarningGroup(caveat, section) for section in self.ranked for caveat in section.caveats]
        found += [WarningGroup(caveat) for each in self.availability for caveat in each.caveats]
        found += [WarningGroup(caveat, amounts=table) for table in self._results.amounts for caveat in table.caveats]
        by_code = grouped((each.caveat.code, each) for each in found if each.caveat.level == "warning")
        return [replace(first, others=len(others)) for first, *others in by_code.values()]


def _availability_concern(availability: Availability) -> Concern:
    return concern_of(availability.finding, availability.log10_p_exact, availability.ratio)


def reasons(
    records: Iterable[Group | AmountGroup | JointGap | Stratum | Availability], *fields: str, part: str | None = None
) -> dict[str, list[str]]:
    """Why figures are missing from these fields of the records, or of one part of each: rows' names by reason."""
    found: dict[str, list[str]] = {}
    for record in records:
        name = record.stratum if isinstance(record, Stratum) else record.group
        why = (getattr(record, part) if part else record).reasons
        for reason in dict.fromkeys(why[field] for field in fields if field in why):
            found.setdefault(reason, []).append(name)
    return {reason: list(dict.fromkeys(names)) for reason, names in found.items()}
