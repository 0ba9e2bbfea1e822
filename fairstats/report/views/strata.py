"""Is it just the mix? What a section shows of its strata."""

from typing import Literal

from fairstats.report.chart_model import Chart
from fairstats.report.digest import reasons
from fairstats.report.phrases import Content, Wording
from fairstats.report.sections import Section
from fairstats.report.table_model import Column, Row, Table, heading, missing_figures
from fairstats.report.views.audit import AuditView
from fairstats.report.views.findings import disagreement_told
from fairstats.report.views.groups import concluded_pair, rate_table
from fairstats.report.views.rate_charts import Estimate, interval_chart
from fairstats.results.audit import Analysis
from fairstats.results.findings import ALARMS
from fairstats.results.groups import Group, Pair
from fairstats.results.strata import StrataDetail, Stratum

_MOST_DRAWN = 20
_MOST_BRIEF_ROWS = 12
_FEW_STRATA = 10
say = Wording("strata")


def _strata_to_list(detail: StrataDetail) -> list[Stratum]:
    """All that the results hold, unless they are a few of very many that look alike: then the largest will do."""
    if detail.differ or len(detail.largest) == detail.informative:
        return list(detail.largest)
    largest = sorted(detail.largest, key=lambda each: -(each.n + each.reference_n))[:_FEW_STRATA]
    return [each for each in detail.largest if each in largest]


class Mix:
    """One group within strata, against the group that its conclusion names, or else the reference."""

    def __init__(self, audit: AuditView, analysis: Analysis, group: Group) -> None:
        concluded = concluded_pair(audit, analysis, group)
        pair = analysis.pair(group.group, concluded.against) if concluded else None
        pair = pair if pair and pair.within_strata else None
        self.group: Group | Pair = pair or group
        assert self.group.within_strata
        self._audit, self.analysis, self.detail = audit, analysis, self.group.within_strata
        self.against = pair.against if pair else analysis.reference or ""
        self.who, self.whom = audit.words.who(group), audit.words.whom(group, self.against)
        self._found = audit.digest.comparison(analysis, group.group, against=self.against)
        self._is_significant = bool(self._found and self._found.is_significant)
        self.is_adjusted = audit.adjusts(analysis)
        self.idle = self.detail.strata - self.detail.informative
        """The strata that add nothing to the test."""
        listed = _strata_to_list(self.detail)
        kept = sorted(listed, key=lambda each: (not each.significant, -each.n - each.reference_n))[:_MOST_BRIEF_ROWS]
        self.strata = [each for each in listed if audit.is_full or each in kept]

    @property
    def _effect(self) -> Literal["reverses", "disappears", "weakens", "appears", "sharpens", "remains", "absent"]:
        """What the strata do to the overall gap. It `weakens` or `sharpens` where only its p-value moved."""
        match self.detail.against_pooled:
            case "reverses":
                return "reverses"
            case "disappears":
                return "disappears" if self.detail.shifted else "weakens"
            case "appears":
                return "appears" if self.detail.shifted else "sharpens"
        return "remains" if self._is_significant else "absent"

    @property
    def effect(self) -> Content:
        detail, is_tested = self.detail, self.group.p_homogeneity is not None
        evenness = "may_differ" if detail.homogeneity_is_upper_bound else "not_shown_to_differ"
        return [
            say(f"mix_{self._effect}", self),
            say("both_ratios", self, when=detail.pooled_ratio is not None),
            say("some_idle" if self.idle else "none_idle", self, when=self._audit.is_full and detail.informative),
            say(evenness, self.group, when=is_tested and not detail.differ),
        ]

    @property
    def unevenness(self) -> Content:
        """Where the strata differ, and those in which either side fared significantly better."""
        significant = [each for each in self.detail.largest if each.significant]
        sides = {"reference": self.whom, "group": self.who}
        places = {name: [each.stratum for each in significant if each.favours == side] for side, name in sides.items()}
        favouring = [say("better_in", names, name, when=names) for name, names in places.items()]
        return [say("uneven", self), *favouring] if self.detail.differ else None

    @property
    def table(self) -> Table:
        audit, analysis, group = self._audit, self.analysis, self.group
        is_some = not audit.results.hiding and len(self.strata) != self.detail.informative
        rows = [
            Row(
                each.stratum,
                {
                    "ours": heading("out_of", each.selected, each.n),
                    "theirs": heading("out_of", each.reference_selected, each.reference_n),
                    **self._figures(each, each.p_exact if each.p_clustered is None else each.p_clustered),
                },
            )
            for each in self.strata
        ]
        key = [
            say("counts", analysis),
            say("larger_strata", when=is_some),
            say("combined_level", analysis, when=self.is_adjusted),
            say("odds_ratio", self, when=audit.is_full and group.odds_ratio is not None),
            say("not_tested", group, when=group.p_homogeneity is None),
        ]
        extent = say("withheld") if audit.results.hiding else say("some", self, when=is_some)
        ours, theirs = audit.words.groups([group.group, self.against], analysis.by)
        return Table(
            [say("caption", self), extent],
            [
                "stratum",
                Column("ours", ours),
                Column("theirs", theirs),
                "impact_ratio",
                "level_interval",
                "p",
                "shortfall",
            ],
            [*rows, Row(say("combined"), self._figures(group, self._found.p if self._found else None), kind="total")],
            [key, *missing_figures(reasons(self.strata, "impact_ratio"))],
        )

    def _figures(self, found: Stratum | Group | Pair, p: float | None) -> dict[str, str]:
        show = self._audit.show
        return {
            "impact_ratio": show.ratio(found.impact_ratio),
            "level_interval": show.ratio_interval(found.ratio_interval),
            "p": show.p_value(p),
            "shortfall": show.number(found.shortfall, 1),
        }

    @property
    def chart(self) -> Chart | None:
        if not 1 < len(self.strata) <= _MOST_DRAWN:
            return None
        group, figure = self.group, Wording("figures")
        rows = [
            Estimate(s.stratum, s.impact_ratio, s.ratio_interval, "solid" if s.significant else "open")
            for s in self.strata
        ]
        rows.append(
            Estimate(
                say("combined"),
                group.impact_ratio,
                group.ratio_interval,
                "solid_diamond" if self._is_significant else "open_diamond",
            )
        )
        return interval_chart(self._audit, rows, figure("strata", self.who), figure("strata_title"))


class StrataView:
    def __init__(self, audit: AuditView, section: Section) -> None:
        self._audit, self._section = audit, section
        self._disagreements = section.disagreements[: 3 if audit.is_full else 1]
        groups = section.told_by_stratum
        if not audit.is_full:
            groups = [group for group in groups if group.finding in ALARMS or group.conclusion][:2] or groups[:1]
        self.mixes = [Mix(audit, section.analysis, group) for group in groups[:3]]
        own = [each for each in section.overall.caveats if each not in section.analysis.caveats]
        self.pooled_caveats = own if audit.is_full else []
        """In a brief report, the warnings among them are left to the account of the data."""

    @property
    def disagreements(self) -> list[Content]:
        return [disagreement_told(self._audit, each) for each in self._disagreements]

    def told(self, mix: Mix) -> Content:
        """A brief report does not say again what its disagreement said of the same two groups."""
        said = {each.pooled.group for each in self._disagreements if each.kind != "other_reference"}
        is_new = self._audit.is_full or isinstance(mix.group, Pair) or not said & {mix.group.group, mix.against}
        return [mix.effect if is_new else None, mix.unevenness]

    def chart(self, mix: Mix) -> Chart | None:
        return mix.chart if self._audit.is_full or mix is self.mixes[0] else None

    @property
    def pooled_table(self) -> Table:
        pooled = self._section.overall
        why = reasons((group for group in pooled.groups if group.finding != "reference"), "impact_ratio", "p_exact")
        return rate_table(self._audit, pooled, Wording("groups")("rates_without_strata"), missing_figures(why))
