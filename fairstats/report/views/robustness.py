"""How much a section's findings can bear: power, fragility and the people whose group is not known."""

from fairstats.report.digest import reasons
from fairstats.report.phrases import Content, Wording
from fairstats.report.sections import Section, worst_groups
from fairstats.report.table_model import Row, Table, heading, missing_figures
from fairstats.report.views.audit import AuditView
from fairstats.results.evidence import Fragility
from fairstats.results.findings import FLAGGED
from fairstats.results.groups import Group

_EVEN_ODDS, _USUAL_POWER = 0.5, 0.8
say = Wording("questions")


class RobustnessView:
    """Each question is answered for the worst group on whose finding it bears, and has a table of them all."""

    def __init__(self, audit: AuditView, section: Section) -> None:
        self._audit, self._section, self._show = audit, section, audit.show
        groups = [each.group for each in section.comparisons]
        self._unsettled = [group for group in groups if group.finding in ("ratio_only", "inconclusive")]
        self._with_power = [(group, group.power) for group in self._unsettled if group.power]
        self.fragile = [(each.group, each.group.fragility) for each in section.flagged if each.group.fragility]
        self.bounded = [
            (group, group.unknown_bounds)
            for group in worst_groups(section.overall)
            if group.unknown_bounds and (group.finding in FLAGGED or group.unknown_bounds.tipping_point)
        ]

    def _row(self, group: Group, **cells: Content) -> Row:
        return Row(self._audit.words.group(group.group, self._section.analysis.by), cells)

    @property
    def power(self) -> Content:
        if not self._with_power:
            # Where power could not be worked out within strata, the interval shows what the sample leaves open.
            return [say("precision", group) for group in self._unsettled[:1] if self._section.pooled]
        group, power = self._with_power[0]
        if power.at_threshold is None:
            answer = "undefined"
        elif power.at_threshold < _EVEN_ODDS:
            answer = "hardly" if power.detectable_ratio is None else "only_large"
        else:
            answer = "not_reliably" if power.at_threshold < _USUAL_POWER else "yes"
        return [
            say(f"power_{answer}", group),
            say("sample_needed", power, when=(power.n_needed or 0) > group.n),
            say("power_within_strata", when=group.within_strata),
        ]

    @property
    def power_table(self) -> Table:
        show = self._show
        rows = [
            self._row(
                group,
                power=show.power(power.at_threshold),
                detectable_ratio=show.ratio(power.detectable_ratio),
                detectable_gap=show.points(power.detectable_gap and abs(power.detectable_gap)),
                n_needed=show.number(power.n_needed),
                reference_n_needed=show.number(power.reference_n_needed),
            )
            for group, power in self._with_power
        ]
        groups = (group for group, _ in self._with_power)
        return Table(
            say("power"),
            ["group", "power", "detectable_ratio", "detectable_gap", "n_needed", "reference_n_needed"],
            rows,
            missing_figures(reasons(groups, "at_threshold", "detectable_ratio", "n_needed", part="power")),
            style="figures small",
        )

    @property
    def fragility(self) -> Content:
        group, few = self.fragile[0]
        lose = _changes(few.changes_to_insignificance, few.to_insignificance_in_group, is_rough=not few.are_fewest)
        meet = _changes(few.changes_to_threshold, few.to_threshold_in_group)
        return [
            say("to_insignificance", group, lose, when=lose),
            say("also_to_threshold" if lose else "to_threshold", group, meet, when=meet),
            say("flip_flop", when=few.flip_flop),
        ]

    @property
    def fragility_table(self) -> Table:
        is_pooled = not self._section.pooled
        shortfalls = ["flip_flop", "shortfall_to_threshold", "shortfall_to_reference"] * is_pooled
        is_adjusted = self._audit.adjusts(self._section.analysis)
        return Table(
            say("fragility" if is_pooled else "fragility_within_strata"),
            ["group", "to_insignificance", "own_changes", "to_threshold", *shortfalls],
            [self._fragility_row(*each) for each in self.fragile],
            [[say("either_group"), say("shortfalls", when=is_pooled), say("unadjusted", when=is_adjusted)]],
            style="figures small",
        )

    def _fragility_row(self, group: Group, few: Fragility) -> Row:
        show, lose, is_met = self._show, few.changes_to_insignificance, group.meets_threshold
        is_significant = self._audit.digest.is_significant(self._section.analysis, group.group)
        changes = [say("about", when=lose and not few.are_fewest), show.number(lose or None)]
        return self._row(
            group,
            to_insignificance=changes if is_significant else say("not_significant"),
            own_changes=show.number(few.to_insignificance_in_group) if lose and is_significant else None,
            to_threshold=say("met")
            if is_met and not few.changes_to_threshold
            else show.number(few.changes_to_threshold),
            flip_flop=heading("yes" if few.flip_flop else "no"),
            shortfall_to_threshold=say("met") if is_met else show.number(group.shortfall_to_threshold, 1, lines=[0]),
            shortfall_to_reference=show.number(group.shortfall_to_reference, 1, lines=[0]),
        )

    @property
    def unknowns(self) -> Content:
        group, bounds = self.bounded[0]
        outcome = (
            "cannot_cross" if bounds.tipping_point is None else "could_fall" if group.meets_threshold else "could_rise"
        )
        ignores_strata = say("ignores_strata", when=self._section.pooled)
        return [say("unknowns", self._section.overall, group), say(outcome, group), ignores_strata]

    @property
    def unknowns_table(self) -> Table:
        show = self._show
        rows = [
            self._row(
                group,
                observed=show.ratio(group.impact_ratio),
                lowest_ratio=show.ratio(bounds.ratio[0]),
                highest_ratio=show.ratio(bounds.ratio[1]),
                tipping_point=show.number(bounds.tipping_point) if bounds.tipping_point else say("no_tipping_point"),
            )
            for group, bounds in self.bounded
        ]
        columns = ["group", "observed", "lowest_ratio", "highest_ratio", "tipping_point"]
        return Table(say("bounds"), columns, rows, style="figures small")


def _changes(total: int | None, own: int | None, *, is_rough: bool = False) -> Content:
    """Changed decisions, by whose they are. Results stored by release 1.0.0 do not say."""
    whose = "anyones" if own is None else "own" if own == total else "both" if own else "others"
    return [say("about", when=is_rough), say(f"changes_{whose}", total, own)] if total else None
