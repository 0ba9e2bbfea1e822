"""The table of one analysis, and what stands around it."""

from collections.abc import Iterator

from fairstats import display
from fairstats.report.digest import reasons
from fairstats.report.grouping import grouped
from fairstats.report.phrases import Content, Wording
from fairstats.report.sections import Section
from fairstats.report.table_model import Row, Table, missing_figures
from fairstats.report.views.audit import AuditView
from fairstats.report.views.data import hides_findings
from fairstats.report.views.findings import FindingView, reference_note
from fairstats.report.views.groups import rate_table
from fairstats.report.views.robustness import RobustnessView
from fairstats.report.views.scores import ScoresView
from fairstats.results.evidence import AllGroups
from fairstats.results.groups import Group

_MOST_TOLD = 3
# The section's own sentences already say what these caveats say.
_ALREADY_SAID = ("simpsons_paradox", "strata_differ")
say, further = Wording("findings"), Wording("statistics")


class AnalysisView:
    def __init__(self, audit: AuditView, section: Section) -> None:
        self._audit, self._section, self._analysis = audit, section, section.analysis
        self._has_conclusions, compared = bool(audit.chapter_for(section).conclusions), section.comparisons
        told = compared if len(compared) < _MOST_TOLD else (section.flagged or compared[:1])[:_MOST_TOLD]
        self._told = told if audit.is_full else [] if self._has_conclusions else told[:1]
        """The comparisons that get a paragraph. In brief, conclusions take their place."""
        shown = ("rate", "impact_ratio", "ratio_interval", "favourable_ratio", "p_exact")
        self._why = reasons((each for each in section.analysis.groups if each.finding != "reference"), *shown)
        is_told = all(each in self._told for each in section.divided)
        said = (*_ALREADY_SAID, *["ratios_disagree"] * is_told)
        self.caveats = [each for each in self._analysis.caveats if each.code not in said and each.text not in self._why]
        if (found := audit.chapter_for(section).conclusions) and not (audit.is_small or audit.is_full):
            self.caveats = [each for each in self.caveats if any(one.is_touched_by(each) for one in found)]
        self.is_drawn = audit.is_small or audit.is_full or (len(compared) > 1 and audit.name is None)
        """A long report does not draw a lone comparison, and a review has its grids."""

    @property
    def paragraphs(self) -> Iterator[Content]:
        audit, section, analysis = self._audit, self._section, self._analysis
        for each in self._told:
            finding = FindingView(audit, analysis, each.group)
            gives_both = analysis.adverse and each in (*section.flagged, *section.divided)
            yield [finding.comparison, finding.adjustment, finding.two_ratios if gives_both else None]
        for each in section.without_ratio[:2] if audit.is_full or not section.comparisons else []:
            yield FindingView(audit, analysis, each.group).comparison
        if not (section.comparisons or section.without_ratio or self._has_conclusions):
            yield say("all_hidden" if hides_findings([analysis]) else "none_compared")
        untold = section.comparisons[len(self._told) :] if audit.is_full else []
        rest = grouped((each.group.finding, each.group.group) for each in untold)
        yield [say(f"others_{finding}", names) for finding, names in rest.items()]

    @property
    def table(self) -> Table:
        caption = Wording("groups")("rates_within_strata" if self._section.pooled else "rates")
        notes = [reference_note(self._audit, self._analysis), *missing_figures(self._why)]
        return rate_table(self._audit, self._analysis, caption, notes)

    @property
    def statistics(self) -> Table:
        """The further figures, for an expert."""
        analysis, spec = self._analysis, self._audit.settings
        has_boschloo = analysis.kind == "pooled" and spec.boschloo
        has_bootstrap = analysis.kind == "pooled" and bool(spec.resamples)
        optional = ["p_boschloo"] * has_boschloo + ["bootstrap_interval"] * has_bootstrap
        return Table(
            further("caption"),
            [
                *("group", "deviations", "exact_p", "adjusted_p", "one_sided_p", "mid_p", "chi_square_p"),
                *(has_boschloo and "boschloo_p", has_bootstrap and "bootstrap", "shortfall"),
            ],
            list(map(self._statistics_row, analysis.compared)),
            [
                *missing_figures(reasons(analysis.compared, "p_adjusted", "z", "p_chi_square", *optional)),
                _all_groups(analysis.all_groups) if analysis.all_groups else None,
            ],
            style="figures small",
        )

    def _statistics_row(self, group: Group) -> Row:
        show = self._audit.show
        exact = show.p_value(group.p_exact)
        cells = {
            "deviations": show.deviations(group.z),
            "exact_p": display.scientific(group.log10_p_exact or 0.0) if exact.startswith("<") else exact,
            "adjusted_p": show.p_value(group.p_adjusted),
            "one_sided_p": show.p_value(group.p_one_sided),
            "mid_p": show.p_value(group.p_mid),
            "chi_square_p": show.p_value(group.p_chi_square),
            "boschloo_p": show.p_value(group.p_boschloo),
            "bootstrap": show.ratio_interval(group.bootstrap_interval),
            "shortfall": show.number(group.shortfall, 1),
        }
        return Row(self._audit.words.group(group.group, self._analysis.by), cells)

    @property
    def repeats(self) -> Table:
        show = self._audit.show
        rows = [
            Row(
                self._audit.words.group(group.group, self._analysis.by),
                {
                    "people": show.number(test.people),
                    "design_effect": show.number(test.design_effect, 2),
                    "clustered_deviations": show.deviations(test.z),
                    "clustered_p": show.p_value(test.p),
                },
            )
            for group in self._analysis.compared
            if (test := group.clustered)
        ]
        columns = ["group", "people", "design_effect", "clustered_deviations", "clustered_p"]
        return Table(further("repeats"), columns, rows, [further("design_effect")], style="figures small")


def _all_groups(tests: AllGroups) -> Content:
    name = "differ" if tests.differ else "may_differ" if tests.is_upper_bound else "not_shown_to_differ"
    exact = "exact_bound" if tests.is_upper_bound else "exact_simulated" if tests.standard_error else "exact"
    evidence = [further(exact, tests, when=tests.p_exact is not None), further("chi_square", tests)]
    return further(name, evidence, when=tests.differ is not None)


def questions(audit: AuditView, section: Section) -> list[str]:
    """The files of templates/parts/ that follow a section's table, in order. Each is given `section`."""
    robustness = RobustnessView(audit, section) if audit.is_full else None
    applies = {
        "strata": section.pooled,
        "stages": section.stages,
        "power": robustness and robustness.power,
        "fragility": robustness and robustness.fragile,
        "unknowns": robustness and robustness.bounded,
        "scores": ScoresView(audit, section).bears_on_a_finding,
        "fairness": section.overall.prediction,
        "controls": section.analysis.anti_classification,
    }
    return [name for name, is_asked in applies.items() if is_asked]
