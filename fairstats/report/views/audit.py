"""What a document says of one audit, and in what order: a numbered chapter for each thing found."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from fairstats.display import capital
from fairstats.report.digest import Digest
from fairstats.report.grouping import grouped
from fairstats.report.sections import Section
from fairstats.report.views.amount_table import TableView
from fairstats.report.views.amounts import AmountsView
from fairstats.report.views.analysis import AnalysisView
from fairstats.report.views.conclusions import ConclusionView
from fairstats.report.words import Words
from fairstats.results.amounts import Amounts
from fairstats.results.audit import Analysis, Results
from fairstats.results.changes import Change
from fairstats.results.comparisons import Strength, place_of
from fairstats.results.conclusions import Conclusion

FEW_ANALYSES = 3
# A PDF of hundreds of chapters would never be read. The list of conclusions and the appendix still hold them all.
_MOST_ON_PAPER = 30
_MOST_IN_FULL_ON_PAPER = 24


@dataclass(frozen=True, eq=False)
class Chapter:
    """One analysis, or one attribute's splits combined or benchmark, with the conclusions about it."""

    title: str
    conclusions: list[ConclusionView]
    """The strong and the suggestive ones."""
    section: Section | None
    depth: Literal["tables", "conclusions", "omitted"]
    number: int = 0
    anchor: str = ""
    audit: str | None = None
    amounts: TableView | None = None
    """The table of an amount, where the chapter gives it."""


class AuditView:
    """One audit. In a review it has a name, and its conclusions are those weighed over the whole review."""

    def __init__(self, results: Results, name: str | None, numbers: Iterator[int], medium: str) -> None:
        self.name, self.results, self.settings = name, results, results.settings
        self.words, self.digest = Words(results), Digest(results)
        self.amounts = AmountsView(results, self.words) if results.amounts else None
        self.is_on_paper, self.has_charts = medium == "pdf", medium in ("html", "pdf")
        self.is_full = self.settings.detail == "full"
        self.is_small = name is None and len(self.digest.sections) + len(results.amounts) <= FEW_ANALYSES
        self._sections = {place_of(section.analysis): section for section in self.digest.sections}
        self._combined = {place_of(analysis): analysis for analysis in results.across_splits}
        self.conclusions = [self._view(each) for each in results.conclusions]
        self.significant = [each for each in self.conclusions if each.found.strength != "weak"]
        self.chapters = [self._numbered(each, numbers) for each in self._amount_chapters() or self._chapters()]
        """Every section has one, though it may be omitted: a user's `analysis` block is run for each."""
        self.shown = [each for each in self.chapters if each.depth != "omitted"]
        self.shown_sections = [each.section for each in self.shown if each.section]
        self._chapter_for = {each.section: each for each in self.chapters}
        self._chapter_of = {id(view): chapter for chapter in self.shown for view in chapter.conclusions}
        self._strengths = {
            (place_of(each.subject), each.subject.group): each.found.strength
            for each in reversed(self.conclusions)
            if each.found.basis != "availability"
        }

    def adjusts(self, analysis: Analysis) -> bool:
        """Whether the table's p-values allow for its several groups."""
        return self.settings.adjust and analysis.family_size > 1

    def on_paper(self, most: int) -> int | None:
        """The end of a slice: a long list is cut short only in a PDF."""
        return most if self.is_on_paper else None

    def strength_of(self, table: Analysis | Amounts, group: str) -> Strength | None:
        """That of the strongest conclusion against a group of this table."""
        return self._strengths.get((place_of(table), group))

    def chapter_of(self, conclusion: ConclusionView) -> Chapter | None:
        return self._chapter_of.get(id(conclusion))

    def chapter_for(self, section: Section) -> Chapter:
        return self._chapter_for[section]

    def analysis_view(self, section: Section) -> AnalysisView:
        return AnalysisView(section, is_full=self.is_full, has_conclusions=bool(self.chapter_for(section).conclusions))

    def tells_at_length(self, conclusion: ConclusionView) -> bool:
        """In brief, only a chapter's first: if it is strong or the audit is small, and no one split accounts for it."""
        chapter = self.chapter_of(conclusion)
        is_first = chapter is not None and chapter.conclusions[0] is conclusion
        matters = conclusion.found.strength == "strong" or self.is_small
        return self.is_full or (is_first and matters and not conclusion.subject.accounted_for_by)

    def strongest_in(self, split: dict[str, str] | None) -> ConclusionView | None:
        return next((each for each in self.conclusions if each.subject.split == (split or {})), None)

    @property
    def has_every_table(self) -> bool:
        if self.amounts:
            return sum(each.amounts is not None for each in self.shown) == len(self.amounts.tables)
        return all(each.depth == "tables" for each in self.chapters if each.section)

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

    def _chapters(self) -> list[Chapter]:
        """Worst first, unless every analysis is shown: then in their own order."""
        found = grouped((self.section_of(one.subject) or self.title_of(one.subject), one) for one in self.significant)
        worst = list(dict.fromkeys([*found, *self.digest.ranked]))
        most = _MOST_IN_FULL_ON_PAPER if self.is_full else _MOST_ON_PAPER
        kept = set(worst[: self.on_paper(most)])
        shows_all = self.is_small or self.is_full
        chapters = []
        for key in dict.fromkeys([*self.digest.sections, *found]) if shows_all else worst:
            section, views = None if isinstance(key, str) else key, found.get(key, [])
            has_tables = section and (shows_all or any(each.found.strength == "strong" for each in views))
            depth: Literal["tables", "conclusions", "omitted"] = (
                "omitted" if key not in kept else "tables" if has_tables else "conclusions" if views else "omitted"
            )
            title = key if isinstance(key, str) else self.words.subject(key.analysis)
            chapters.append(Chapter(capital(title), views, section, depth))
        return chapters

    def amounts_by_concern(self) -> list[TableView]:
        found = [view.gap.view for view in self.conclusions if view.gap]
        tables = self.amounts.tables if self.amounts else []
        return list(
            dict.fromkeys([*found, *sorted(tables, key=lambda each: (not each.is_combined, each.smallest_log10_p))])
        )

    def _amount_chapters(self) -> list[Chapter]:
        """As for decisions. Where nothing was found in any split, the splits combined still get their tables."""
        if not self.amounts:
            return []
        found = grouped((each.gap.view if each.gap else self.title_of(each.subject), each) for each in self.significant)
        shows_all = self.is_small or self.is_full
        others = [each for each in self.amounts_by_concern() if shows_all or each.is_combined]
        kept = list(dict.fromkeys([*found, *others]))[: self.on_paper(_MOST_IN_FULL_ON_PAPER)]
        order = [each for each in dict.fromkeys([*self.amounts.tables, *kept]) if each in kept] if shows_all else kept
        return [
            Chapter(capital(key), found[key], None, "conclusions")
            if isinstance(key, str)
            else Chapter(key.title, found.get(key, []), None, "conclusions", amounts=key)
            for key in order
        ]

    def _numbered(self, chapter: Chapter, numbers: Iterator[int]) -> Chapter:
        section = chapter.section
        # Only a user's template shows an omitted section, under its own number.
        is_counted = self.is_full or chapter.depth != "omitted"
        number = next(numbers) if is_counted else section.number if section else 0
        if self.name is not None:
            title = f"{self.name} · {chapter.title}"
            return replace(chapter, title=title, number=number, anchor=f"section-{number}", audit=self.name)
        return replace(chapter, number=number, anchor=section.anchor if section else f"section-{number}")
