"""The conditions that `--fail-on` and `matches` test."""

from typing import get_args

from fairstats.results.audit import Results
from fairstats.results.conclusions import Conclusion
from fairstats.results.fairness import CriterionName
from fairstats.results.findings import Finding
from fairstats.results.review import Report, Review, audits_in

STRENGTHS = ("strong", "suggestive")
FINDINGS: tuple[str, ...] = tuple(name for name in get_args(Finding) if name != "reference")
UNEVEN_FILTER = "uneven_filter"
ABOUT_CRITERIA: tuple[str, ...] = ("beyond_tolerance", *get_args(CriterionName))


def conditions_met(conclusion: Conclusion) -> set[str]:
    met = set(STRENGTHS[STRENGTHS.index(conclusion.strength) :] if conclusion.strength != "weak" else ())
    for each in (conclusion, *conclusion.support):
        met.update(filter(None, (each.finding, *(each.also_meets or ()))))
    return met


def conditions_in_tables(results: Results) -> set[str]:
    """The findings, the criteria that differ, and a filter that fell unevenly."""
    return {
        *results.overview.findings,
        *(each.name for analysis in results.analyses for each in analysis.criteria if each.verdict == "differs"),
        *(UNEVEN_FILTER for each in results.exclusions or () if each.verdict == "uneven"),
    }


def conditions_holding(report: Report) -> set[str]:
    """Those that the conclusions meet, hidden ones too, and those of the tables."""
    hidden = report.hidden_conclusions if isinstance(report, Review) else report.hiding and report.hiding.conclusions
    untold = report.untold if isinstance(report, Review) else report.hiding and report.hiding.untold
    return {
        *(condition for conclusion in report.conclusions for condition in conditions_met(conclusion)),
        *(hidden or ()),
        *(untold or ()),
        *(condition for results in audits_in(report) for condition in conditions_in_tables(results)),
    }


def may_be_hidden(report: Report, condition: str) -> bool:
    """Whether it hides what could meet the condition and does not know, as one that was read from a file does not."""
    hidings = (each.hiding for each in audits_in(report) if each.hides_comparisons or condition == UNEVEN_FILTER)
    return any(each and each.untold is None and each.findings is None for each in hidings)
