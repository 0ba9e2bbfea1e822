"""An audit of an amount as a whole: its tables, and what page one and the methods say of them."""

from functools import cached_property

from fairstats.report.digest import Digest
from fairstats.report.phrases import Content, Wording, sentence
from fairstats.report.views.amount_gap import AmountGap
from fairstats.report.views.amount_table import NOTABLE_GROUP, AmountTableView
from fairstats.report.words import Words
from fairstats.results.amounts import AmountGroup
from fairstats.results.audit import Results
from fairstats.results.conclusions import Conclusion

_NOTABLE_GAP = 0.05
_NOTABLE_RATE_GAP = 0.01
"""A hundredth of a mortgage rate is several basis points."""
_NOTABLE_SHARE_UNCOMPARED = 0.1
say = Wording("amounts")


class AmountsView:
    def __init__(self, results: Results, words: Words, digest: Digest) -> None:
        spec = results.settings
        self.name = words.column(spec.amount or "")
        assert results.account.amount is not None
        self.unit = results.account.amount
        self.is_rate = self.unit.kind == "rate"
        """A percentage of a rate is easily taken for points."""
        self.is_hourly = self.unit.per == "hour"
        """A sum of hourly rates is easily taken for the whole cost."""
        tables = (*results.amounts, *results.amounts_across_splits)
        self.tables = [AmountTableView(table, words, results, digest, self.unit) for table in tables]
        self._spec, self._own = spec, [each for each in self.tables if not each.is_combined]
        self._places = {(each.table.by, *each.table.split.items()): each for each in self.tables}
        self.comparisons = sum(
            row.p is not None for each in self.tables for row in (*each.table.others, *(each.table.pairs or ()))
        )
        self.floor = self.tables[0].table.floor

    def table_of(self, by: tuple[str, ...], split: dict[str, str]) -> AmountTableView | None:
        """None for the splits combined under hiding."""
        return self._places.get((by, *split.items()))

    def gap_of(self, conclusion: Conclusion) -> AmountGap | None:
        table = self.table_of(conclusion.by, conclusion.split)
        return table.gap(conclusion.group, conclusion.against, conclusion.stratum) if table else None

    def _worse(self, gap: float | None) -> float:
        return (gap or 0.0) * (1 if self._spec.adverse else -1)

    @cached_property
    def nearest(self) -> AmountGap | None:
        """The comparison that came nearest to significance."""
        gaps = [gap for table in self.tables for gap in table.gaps if gap.row.p is not None or gap.adjusted is not None]
        return min(gaps, key=lambda each: each.row.log10_p or 0.0, default=None)

    @cached_property
    def raw_only(self) -> AmountGap | None:
        """The widest gap in means against a sizeable group that has no conclusion, where there are controls."""
        least = _NOTABLE_RATE_GAP if self.is_rate else _NOTABLE_GAP
        found = [
            side
            for table in self._own
            for gap in table.gaps
            for side in (gap, gap.turned)
            if table.controls and not table.strength(side.ours.group) and min(gap.ours.n, gap.theirs.n) >= NOTABLE_GROUP
            if self._worse(side.mean_gap) >= least
        ]
        return max(found, key=lambda gap: self._worse(gap.mean_gap), default=None)

    @cached_property
    def _untested(self) -> list[tuple[AmountTableView, AmountGroup]]:
        """The groups that nothing tests, in their own split or with the splits combined."""
        covered = {
            (each.table.by, name)
            for each in self.tables
            for row in each.table.others
            for name in (row.group, each.table.reference)
            if each.is_combined and row.p is not None
        }
        return [(each, row) for each in self._own for row in each.untested if (each.table.by, row.group) not in covered]

    @cached_property
    def _unmatched(self) -> tuple[str, float] | None:
        """The group, outside the reference, of which the largest share had nobody to be compared with; if notable."""
        totals: dict[str, list[int]] = {}
        has_combined = len(self._own) < len(self.tables)
        for each in (each for each in self.tables if each.is_combined == has_combined):
            for row in each.table.others:
                if (compared := each.compared(row)) is not None and row.p is not None:
                    total = totals.setdefault(each.words.members(row.group, each.table.by), [0, 0])
                    total[:] = total[0] + row.n - compared, total[1] + row.n
        shares = {who: lost / n for who, (lost, n) in totals.items() if lost >= _NOTABLE_SHARE_UNCOMPARED * n}
        return max(shares.items(), key=lambda item: totals[item[0]][0], default=None)

    @property
    def uses(self) -> set[str]:
        """The methods that the report must explain."""
        spec, modelled = self._spec, [each for each in self.tables if each.modelled]
        found = {
            "model": modelled,
            spec.scale: modelled,
            spec.errors: modelled,
            "cost": modelled and self.unit.kind == "money",
            "controls": any(each.controls for each in modelled),
            "pairs": any(each.table.pairs for each in self.tables),
            "categories": any(each.table.gaps_by_category for each in self.tables),
            "joint": any(each.joint for each in self.tables),
            "ranks": any(each.ranked for each in self.tables),
            "combined": any(each.is_combined for each in self.tables),
        }
        return {name for name, is_used in found.items() if is_used}

    def nearest_told(self, gap: AmountGap) -> Content:
        is_chance = (found := gap.comparison) and found.verdict == "not_significant"
        return [
            say("came_nearest", when=self.comparisons > 1),
            sentence(gap.statement),
            say("could_be_chance", gap, when=is_chance),
            gap.uncertainty,
            gap.lacking_controls,
            gap.means,
            gap.measures,
        ]

    def raw_gap_told(self, gap: AmountGap) -> Content:
        is_in_units = bool(self.is_rate and not gap.view.show.is_log and gap.difference)
        is_tested = (found := gap.comparison) and found.verdict != "untested" and gap.adjusted is not None
        outcome = "raw_gap_stays" if found and found.verdict == "behind" else "raw_gap_goes"
        after = say(outcome, gap, is_in_units) if is_tested else say("raw_gap_untested")
        return [say("raw_gap", gap, is_in_units), after, gap.lacking_controls]

    @property
    def not_compared(self) -> Content:
        """For page one."""
        found, unmatched = self._untested, self._unmatched
        return [
            say("one_not_compared", *found[0])
            if len(found) == 1
            else say("several_not_compared", len(found), when=found),
            unmatched and say("nobody_alike", *unmatched),
        ]

    @property
    def control_warning(self) -> Content:
        return say("control_warning", when="controls" in self.uses)
