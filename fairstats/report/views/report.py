"""A whole document: one audit, or the several of a review."""

from functools import cached_property
from itertools import count

from fairstats.report.phrases import Wording
from fairstats.report.table_model import Table
from fairstats.report.views.audit import AuditView, Chapter
from fairstats.report.views.changes import ChangesView
from fairstats.report.views.conclusion_table import numbered_table
from fairstats.report.views.first_page import FirstPage
from fairstats.report.views.grid import grid_rows
from fairstats.report.views.methods import MethodsView
from fairstats.report.views.summary_table import strengths_in
from fairstats.results.review import Report, Review, as_weighed, named_audits

_LONG = 4
_FEW_CHAPTERS, _MOST_IN_CONTENTS = 8, 30
_MOST_ON_PAPER = 200
say = Wording("conclusion_table")


class ReportView:
    def __init__(self, report: Report, medium: str) -> None:
        self.is_review, self.settings = isinstance(report, Review), report.settings
        numbers = count(1)
        self.audits = [
            AuditView(results if name is None else as_weighed(report, name), name, numbers, medium)
            for name, results in named_audits(report).items()
        ]
        self._by_name = {each.name: each for each in self.audits}
        views = {id(view.subject): view for audit in self.audits for view in audit.conclusions}
        self.conclusions = [views[id(each)] for each in report.conclusions]
        """Strongest first."""
        distinct = {each for audit in self.audits for each in audit.distinct}
        self.significant = [each for each in self.conclusions if each in distinct]
        self._has_sections = medium not in ("terminal", "notebook")
        self.has_rates = not all(audit.amounts for audit in self.audits)
        self.chapters = [chapter for audit in self.audits for chapter in audit.shown]
        self.is_long = (
            self.is_review or len(self.audits[0].digest.sections) + len(self.audits[0].results.amounts) > _LONG
        )

    @property
    def in_contents(self) -> list[list[Chapter]]:
        """Each line's chapters. Of many, a review has a line for each audit, and an audit one for all but the first."""
        if len(self.chapters) <= _FEW_CHAPTERS:
            return [[each] for each in self.chapters]
        if self.is_review:
            return [audit.shown for audit in self.audits if audit.shown]
        most = _MOST_IN_CONTENTS if self.audits[0].is_full else _FEW_CHAPTERS
        return [*([each] for each in self.chapters[:most]), *filter(None, [self.chapters[most:]])]

    @property
    def conclusion_table(self) -> Table:
        """The strong and the suggestive ones, strongest first."""
        listed, total = self.significant[: self.audits[0].on_paper(_MOST_ON_PAPER)], len(self.significant)
        declared = ["†", say("declared")] if any(each.found.primary for each in listed) else None
        totals = say("counts_are_totals", when=any(each.is_combined for each in listed))
        notes = [
            [*strengths_in(listed), totals, say("cut_short", len(listed), total, when=len(listed) < total)],
            declared,
        ]
        return numbered_table(self._by_name, listed, notes)

    @cached_property
    def first_page(self) -> FirstPage:
        return FirstPage(self.audits, self.conclusions, self.significant, self.settings)

    @cached_property
    def changes(self) -> ChangesView | None:
        compared = [audit for audit in self.audits if audit.results.baseline]
        return ChangesView(compared, self.audits, has_caption=self._has_sections) if compared else None

    @cached_property
    def methods(self) -> MethodsView:
        return MethodsView(self.audits)

    @property
    def has_overview(self) -> bool:
        """Of one audit: whether there is more to see at a glance than page one has said."""
        return self.is_long or len(self.significant) > 1 or len(grid_rows(self.audits[0])) > 1

    @property
    def has_table_of_findings(self) -> bool:
        """Of one audit: whether its analyses are also listed, a row for each."""
        audit = self.audits[0]
        return self.is_long and audit.is_full and not audit.amounts

    @property
    def has_appendix(self) -> bool:
        return any(audit.results.across_splits or not audit.has_every_table for audit in self.audits)
