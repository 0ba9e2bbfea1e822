"""Every comparison of an audit as one table."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

from fairstats.report.digest import reasons
from fairstats.report.views.audit import AuditView
from fairstats.report.views.groups import Outcome, outcome
from fairstats.results.audit import Analysis
from fairstats.results.comparisons import Strength
from fairstats.results.groups import Group

# About forty pages.
_MOST_ROWS_ON_PAPER = 2_000
_Scope = Literal["plain", "within_strata", "without_strata", "across_splits"]


@dataclass(frozen=True, slots=True)
class Line:
    label: str
    group: Group
    reading: Outcome
    strength: Strength | None
    """Of a strong or suggestive conclusion against this group here, whatever it rests on."""


@dataclass(frozen=True, slots=True)
class Band:
    title: str
    scope: _Scope
    analysis: Analysis
    lines: list[Line]


class Appendix:
    """Where each analysis has a table of its own, only the splits combined are left for this one."""

    def __init__(self, audit: AuditView) -> None:
        self._audit, results = audit, audit.results
        bands = [self._band(each, "across_splits") for each in results.across_splits]
        for section in [] if audit.has_every_table else audit.digest.sections:
            bands.append(self._band(section.analysis, "within_strata" if section.pooled else "plain"))
            bands += [self._band(section.pooled, "without_strata")] if section.pooled else []
        tables = audit.amounts.tables if audit.amounts and not audit.has_every_table else []
        self.bands = bands[: self._fitting(len(band.lines) + 1 for band in bands)]
        self.amounts = tables[: self._fitting(len(each.table.groups) + 2 for each in tables)]
        self.omitted = len(bands) - len(self.bands) + len(tables) - len(self.amounts)
        groups = [line.group for band in self.bands for line in band.lines if line.reading == "not_assessable"]
        self.why_no_ratio = list(reasons(groups, "impact_ratio"))
        self.has_hidden = any(band.analysis.hidden for band in self.bands)

    def _fitting(self, lengths: Iterable[int]) -> int | None:
        return sum(end <= _MOST_ROWS_ON_PAPER for end in accumulate(lengths)) if self._audit.is_on_paper else None

    def _band(self, analysis: Analysis, scope: _Scope) -> Band:
        words = self._audit.words
        lines = []
        for group in analysis.groups:
            strength = self._audit.strength_of(analysis, group.group)
            marked = None if scope == "without_strata" or strength == "weak" else strength
            lines.append(Line(words.group(group.group, analysis.by), group, outcome(analysis, group), marked))
        return Band(words.subject(analysis), scope, analysis, lines)
