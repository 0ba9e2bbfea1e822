"""What stands around the table of one analysis."""

from fairstats.report.digest import reasons
from fairstats.report.grouping import grouped
from fairstats.report.sections import Section, SectionRow
from fairstats.results.findings import FLAGGED

_MOST_TOLD = 3
_MOST_DRAWN = 20
# The section's own sentences already say what these caveats say.
_ALREADY_SAID = ("simpsons_paradox", "strata_differ")


class AnalysisView:
    def __init__(self, section: Section, *, is_full: bool, has_conclusions: bool) -> None:
        analysis, compared = section.analysis, section.comparisons
        flagged = [each for each in compared if each.group.finding in FLAGGED]
        told = compared if len(compared) < _MOST_TOLD else (flagged or compared[:1])[:_MOST_TOLD]
        self.told = told if is_full else [] if has_conclusions else told[:1]
        """The comparisons that get a paragraph. In brief, conclusions take their place."""
        self.without_ratio = section.without_ratio[:2] if is_full or not compared else []
        self.says_nothing = not (compared or section.without_ratio or has_conclusions)
        untold = compared[len(told) :] if is_full else []
        self.rest = grouped((each.group.finding, each.group.group) for each in untold)
        self._with_both_ratios = [*flagged, *section.divided] if analysis.adverse else []
        shown = ("rate", "impact_ratio", "ratio_interval", "favourable_ratio", "p_exact")
        self.why = reasons((each for each in analysis.groups if each.finding != "reference"), *shown)
        is_told = all(each in self.told for each in section.divided)
        said = (*_ALREADY_SAID, *["ratios_disagree"] * is_told)
        self.caveats = [each for each in analysis.caveats if each.code not in said and each.text not in self.why]
        self.is_drawn_in_part = len(compared) > _MOST_DRAWN

    def gives_both_ratios(self, comparison: SectionRow) -> bool:
        return comparison in self._with_both_ratios
