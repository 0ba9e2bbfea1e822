"""What a document says of one audit, and in what order: a numbered chapter for each thing found."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from fairstats.display import capital
from fairstats.kinds.registry import kind_of
from fairstats.report.digest import Digest
from fairstats.report.grouping import grouped
from fairstats.report.numbers import NumberFormat
from fairstats.report.phrases import Content
from fairstats.report.sections import Section
from fairstats.report.views.amount_table import AmountTableView
from fairstats.report.views.amounts import AmountsView
from fairstats.report.views.conclusions import ConclusionView
from fairstats.report.views.evidence import EvidenceView
from fairstats.report.words import Words
from fairstats.results.amounts import Amounts
from fairstats.results.audit import Analysis, Results
from fairstats.results.changes import Change
from fairstats.results.comparisons import place_of
from fairstats.results.conclusions import Conclusion

FEW_ANALYSES = 3
# A PDF of hundreds of chapters would never be read. The list of conclusions and the appendix still hold them all.
_MOST_ON_PAPER = 30
_MOST_WITH_TABLES_ON_PAPER = 24
Depth = Literal["tables", "conclusions", "omitted"]


@dataclass(frozen=True, eq=False)
class Chapter:
    """One analysis, or one attribute's splits combined or benchmark, with the conclusions about it."""

    title: str
    conclusions: list[ConclusionView]
    """The strong and the suggestive ones."""
    table: Section | AmountTableView | None
    depth: Depth
    number: int = 0
    anchor: str = ""
    audit: str | None = None

    @property
    def section(self) -> Section | None:
        return self.table if isinstance(self.table, Section) else None


class AuditView:
    """One audit. In a review it has a name, and its conclusions are those weighed over the whole review."""

    def __init__(self, results: Results, name: str | None, numbers: Iterator[int], medium: str) -> None:
        self.name, self.results, self.settings = name, results, results.settings
        self.words, self.digest, self.show = Words(results), Digest(results), NumberFormat(results.settings)
        self.amounts = AmountsView(results, self.words, self.digest) if results.amounts else None
        self.tables: Sequence[Section | AmountTableView] = self.amounts.tables if self.amounts else self.digest.sections
        self.is_on_paper, self.has_charts = medium == "pdf", medium in ("html", "pdf")
        self.has_eeo1_reference = kind_of(self.settings).rules.reference_is_eeo1_sex
        self.is_full = self.settings.detail == "full"
        self.is_small = name is None and len(self.digest.sections) + len(results.amounts) <= FEW_ANALYSES
        self._sections = {place_of(section.analysis): section for section in self.digest.sections}
        self._combined = {place_of(analysis): analysis for analysis in results.across_splits}
        self.conclusions = [self._view(each) for each in results.conclusions]
        self.significant = [each for each in self.conclusions if each.found.strength != "weak"]
        self._against = grouped(
            ((place_of(each.subject), each.subject.group), each)
            for each in self.conclusions
            if each.found.basis != "availability"
        )
        self.distinct = [each for each in self.significant if not self._only_repeats_a_split(each)]
        """The significant ones that say something of their own."""
        self.chapters = [self._numbered(each, numbers) for each in self._chapters()]
        """Every table has one, though it may be omitted: a user's `analysis` block is run for each."""
        self.shown = [each for each in self.chapters if each.depth != "omitted"]
        self.shown_sections = [each.section for each in self.shown if each.section]
        self._chapter_for = {each.section: each for each in self.chapters}
        self._chapter_of = {id(view): chapter for chapter in self.shown for view in chapter.conclusions}

    def adjusts(self, analysis: Analysis) -> bool:
        """Whether the table's p-values allow for its several groups."""
        return self.settings.adjust and analysis.family_size > 1

    def on_paper(self, most: int) -> int | None:
        """The end of a slice: a long list is cut short only in a PDF."""
        return most if self.is_on_paper else None

    def against(self, table: Analysis | Amounts, group: str) -> list[ConclusionView]:
        """The conclusions against a group of this table, strongest first."""
        return self._against.get((place_of(table), group), [])

    def concluded_rates(self, table: Analysis, group: str) -> EvidenceView | None:
        """The comparison of rates that a conclusion against the group rests on, or counts as support."""
        if self.settings.strata and not table.strata:
            return None
        return next(filter(None, (each.of_rates for each in self.against(table, group))), None)

    def rates_of(self, table: Analysis, group: str, against: str | None) -> EvidenceView | None:
        """That comparison, or else the two groups' own, though it is evidence of nothing."""
        if concluded := self.concluded_rates(table, group):
            return concluded
        found = self.digest.comparison(table, group, against=against) or self.digest.comparison(table, group)
        if found is None:
            return None
        return EvidenceView(found, found.model_copy(update={"audit": self.name}), self.words, self.settings)

    def _only_repeats_a_split(self, conclusion: ConclusionView) -> bool:
        """Whether it is of the splits combined, and the one split that accounts for it has as strong a conclusion."""
        subject = conclusion.subject
        if subject.primary or not subject.accounted_for_by:
            return False
        own = self._against.get(
            (place_of(subject.model_copy(update={"split": subject.accounted_for_by})), subject.group)
        )
        return any(each.found.strength in ("strong", subject.strength) for each in own or ())

    @cached_property
    def already_named(self) -> list[ConclusionView]:
        """Gaps across splits against a group that a stronger conclusion names. Their sizes overlap.

        A primary comparison is always told in its own right.
        """
        seen, repeats = set(), []
        for each in self.significant:
            group = place_of(each.subject)[1:], each.subject.group
            if self.settings.split_names and not (each.subject.split or each.subject.primary) and group in seen:
                repeats.append(each)
            seen.add(group)
        return repeats

    @property
    def unweighed(self) -> ConclusionView | None:
        """The surest significant gap that gives no conclusion, to be worded as if it gave one."""
        found = (
            each
            for each in self.results.comparisons
            if each.verdict == "behind" and not (each.strength or each.ignores_strata or each.finding)
        )
        surest = min(found, key=lambda each: each.log10_p or 0.0, default=None)
        return self._view(Conclusion(**vars(surest) | {"strength": "weak", "audit": self.name})) if surest else None

    def chapter_of(self, conclusion: ConclusionView) -> Chapter | None:
        return self._chapter_of.get(id(conclusion))

    def chapter_for(self, section: Section) -> Chapter:
        return self._chapter_for[section]

    def passage(self, conclusion: ConclusionView) -> list[Content]:
        """In brief, only a chapter's first is told at length, and only if it adds something to the others."""
        chapter = self._chapter_of[id(conclusion)]
        matters = conclusion.found.strength == "strong" or self.is_small or conclusion is self.significant[0]
        if self.is_full or (matters and chapter.conclusions[0] is conclusion and conclusion not in self.already_named):
            return conclusion.at_length
        return [conclusion.in_brief]

    def strongest_in(self, split: dict[str, str] | None) -> ConclusionView | None:
        return next((each for each in self.conclusions if each.subject.split == (split or {})), None)

    @property
    def has_every_table(self) -> bool:
        return all(each.depth == "tables" for each in self.chapters if each.table)

    def title_of(self, conclusion: Conclusion | Change) -> str:
        if conclusion.basis == "across_splits" or (self.amounts and self.settings.split_names and not conclusion.split):
            splits = self.words.columns(self.settings.split_names)
            return f"{self.words.subject(conclusion)}: every {splits} combined"
        benchmark = ", against a benchmark" if conclusion.basis == "availability" else ""
        return self.words.subject(conclusion) + benchmark

    def _view(self, conclusion: Conclusion) -> ConclusionView:
        section = self.section_of(conclusion)
        combined = self._combined.get(place_of(conclusion)) if conclusion.basis == "across_splits" else None
        analysis = section.analysis if section else combined
        gap = self.amounts.gap_of(conclusion) if self.amounts else None
        return ConclusionView(conclusion, conclusion, self.words, self.settings, analysis, gap).plainest

    def section_of(self, conclusion: Conclusion) -> Section | None:
        is_apart = conclusion.basis in ("across_splits", "availability")
        return None if is_apart else self._sections.get(place_of(conclusion))

    def table_of(self, conclusion: ConclusionView) -> Section | AmountTableView | None:
        return conclusion.gap.view if conclusion.gap else self.section_of(conclusion.subject)

    @property
    def tables_by_concern(self) -> Sequence[Section | AmountTableView]:
        if not self.amounts:
            return self.digest.ranked
        found = [view.gap.view for view in self.conclusions if view.gap]
        rest = sorted(self.amounts.tables, key=lambda each: (not each.is_combined, each.smallest_log10_p))
        return list(dict.fromkeys([*found, *rest]))

    @property
    def _told(self) -> list[ConclusionView]:
        """Those that get a passage. Suggestive ones share a table, unless one leads or has drivers to show."""
        own = self.distinct
        if self.is_small or self.is_full or self.settings.driver:
            return own
        return [each for each in own if each.found.strength == "strong"] or own[: self.name is None]

    def _chapters(self) -> list[Chapter]:
        """Worst first, unless every table is shown: then in their own order."""
        found = grouped((self.table_of(one) or self.title_of(one.subject), one) for one in self._told)
        worst = list(dict.fromkeys([*found, *self.tables_by_concern]))
        kept = set(
            worst[: self.on_paper(_MOST_WITH_TABLES_ON_PAPER if self.is_full or self.amounts else _MOST_ON_PAPER)]
        )
        chapters = []
        for key in dict.fromkeys([*self.tables, *found]) if self.is_small or self.is_full else worst:
            table, views = None if isinstance(key, str) else key, found.get(key, [])
            title = (
                self.words.subject(key.analysis)
                if isinstance(key, Section)
                else key
                if isinstance(key, str)
                else key.title
            )
            depth: Depth = "tables" if self._has_tables(table, views) else "conclusions" if views else "omitted"
            chapters.append(Chapter(capital(title), views, table, depth if key in kept else "omitted"))
        return chapters

    def _has_tables(self, table: Section | AmountTableView | None, conclusions: Sequence[ConclusionView]) -> bool:
        if table is None or self.is_small or self.is_full:
            return table is not None
        if isinstance(table, AmountTableView):
            # Where nothing was found in any split, the splits combined still get their tables.
            return bool(conclusions) or table.is_combined
        return any(each.found.strength == "strong" or each is self.significant[0] for each in conclusions)

    def _numbered(self, chapter: Chapter, numbers: Iterator[int]) -> Chapter:
        section = chapter.section
        # Only a user's template shows an omitted section, under its own number.
        is_counted = (self.is_full and section) or chapter.depth != "omitted"
        number = next(numbers) if is_counted else section.number if section else 0
        if self.name is not None:
            title = f"{self.name} · {chapter.title}"
            return replace(chapter, title=title, number=number, anchor=f"section-{number}", audit=self.name)
        return replace(chapter, number=number, anchor=section.anchor if section else f"section-{number}")
