"""Where in the process? What a bottom line shows of its stages."""

from typing import Literal

from fairstats.display import capital
from fairstats.report.sections import Section, SectionRow, worst_first
from fairstats.report.views.audit import AuditView
from fairstats.report.views.data import HidingView


class StagesView:
    def __init__(self, audit: AuditView, section: Section) -> None:
        self._section, words = section, audit.words
        self.rows = (*section.stages, section)
        self.analyses = [stage.analysis for stage in section.stages]
        self.names = [capital(words.stage(analysis.stage or "")) for analysis in self.analyses]
        self.flagged = [words.stage(each.analysis.stage or "") for each in section.stages if each.flagged]
        """The names of the stages, in their order."""
        self.masked = section.masked_stages[: 2 if audit.is_full else 1]
        has_people = any(group.n for group in self.analyses[0].groups)
        self.is_drawn = has_people and not any(analysis.hidden for analysis in self.analyses)

    @property
    def worst(self) -> SectionRow:
        return worst_first(each for stage in self._section.stages for each in stage.flagged)[0]

    @property
    def verdict(self) -> Literal["one", "every", "several", "none_shown", "only_whole", "none"]:
        if count := len(self.flagged):
            return "one" if count == 1 else "every" if count == len(self.analyses) else "several"
        if HidingView.hides_findings(self.analyses):
            return "none_shown"
        return "only_whole" if self._section.flagged else "none"
