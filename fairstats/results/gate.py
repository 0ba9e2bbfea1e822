"""The conditions that `--fail-on` and `matches` test."""

from typing import get_args

from fairstats.results.conclusions import Conclusion
from fairstats.results.fairness import CriterionName
from fairstats.results.findings import Finding
from fairstats.results.review import Report, Review, audits_in

STRENGTHS = ("strong", "suggestive")
FINDINGS: tuple[str, ...] = tuple(name for name in get_args(Finding) if name != "reference")
ABOUT_CRITERIA: tuple[str, ...] = ("beyond_tolerance", *get_args(CriterionName))


def conditions_met(conclusion: Conclusion) -> set[str]:
    met = set(STRENGTHS[STRENGTHS.index(conclusion.strength) :] if conclusion.strength != "weak" else ())
    for each in (conclusion, *conclusion.support):
        met.update(filter(None, (each.finding, *(each.also_meets or ()))))
    return met


def conditions_holding(report: Report) -> set[str]:
    """Those that the conclusions meet, hidden ones too, with the findings and the criteria of the tables."""
    hidden = report.hidden_conclusions if isinstance(report, Review) else report.hiding and report.hiding.conclusions
    untold = report.untold if isinstance(report, Review) else report.hiding and report.hiding.untold
    analyses = (analysis for results in audits_in(report) for analysis in results.analyses)
    return {
        *(condition for conclusion in report.conclusions for condition in conditions_met(conclusion)),
        *(hidden or ()),
        *(untold or ()),
        *(finding for results in audits_in(report) for finding in results.overview.findings),
        *(each.name for analysis in analyses for each in analysis.criteria if each.verdict == "differs"),
    }


def is_partly_unknown(report: Report) -> bool:
    """Whether it hides comparisons and does not know what they found, as one that was read from a file does not."""
    hidings = (each.hiding for each in audits_in(report) if each.hiding and each.hides_comparisons)
    return any(each.untold is None and each.findings is None for each in hidings)
