"""One table of an amount: which of its rows were modelled, ranked or left out, and how each reads."""

from functools import cached_property

from fairstats.ingest.account import AmountUnit
from fairstats.report.digest import Digest, reasons
from fairstats.report.grouping import grouped
from fairstats.report.phrases import Content, Wording
from fairstats.report.table_model import heading
from fairstats.report.views.amount_format import AmountFormat
from fairstats.report.views.amount_gap import AmountGap, AmountRow, direction_of
from fairstats.report.words import Words
from fairstats.results.amounts import AmountGroup, Amounts
from fairstats.results.audit import Results
from fairstats.results.comparisons import Strength

_MOST_PATHS = 3
NOTABLE_GROUP = 30
say = Wording("amounts")


class AmountTableView:
    def __init__(self, table: Amounts, words: Words, results: Results, digest: Digest, unit: AmountUnit) -> None:
        self.table, self.words, self.spec, self.digest = table, words, results.settings, digest
        self.is_rate, self.is_money = unit.kind == "rate", unit.kind == "money"
        self._conclusions = [each for each in results.conclusions if (each.by, each.split) == (table.by, table.split)]
        self.show = AmountFormat.of(table, unit, self.spec.amount)
        self.is_combined = bool(self.spec.split_names and not table.split)
        self.controls = [name for name in self.spec.control if name not in table.aliased]
        """Those that the model allows for."""
        self.modelled = [row for row in table.others if row.coefficient is not None]
        self.ranked = [row for row in table.others if row.ranks]
        self.untested = [row for row in table.others if row.p is None and row.coefficient is None]
        self.smallest_log10_p = min((row.log10_p or 0.0 for row in table.others), default=1.0)
        self.joint = next((each for each in results.joint_models or () if each.split == table.split), None)
        self.joint_gaps = [each for each in self.joint.gaps if each.by == table.by] if self.joint else []
        self.other_attributes = [name for name in self.joint.by if (name,) != table.by] if self.joint else []

    @property
    def title(self) -> str:
        splits = self.words.columns(self.spec.split_names)
        return self.words.subject(self.table) + (f": every {splits} combined" if self.is_combined else "")

    def cost(self, change: float | None) -> str:
        """A change in a total, as a cost: to lower a price costs as much as to raise pay."""
        return self.show.amount(change and (-change if self.spec.adverse else change))

    def label(self, name: str) -> str:
        return self.words.group(name, self.table.by)

    def labels(self, names: list[str]) -> list[str]:
        return self.words.groups(names, self.table.by)

    def gap(self, group: str, against: str | None, stratum: str | None = None) -> AmountGap | None:
        row, ours, theirs = (
            self.table.between(group, against, stratum),
            self.table.named(group),
            self.table.named(against),
        )
        return AmountGap(self, row, ours, theirs) if row and ours and theirs else None

    @cached_property
    def gaps(self) -> list[AmountGap]:
        """Each group against the reference, and then the other pairs."""
        pairs = [(row.group, self.table.reference) for row in self.table.others]
        pairs += [(each.group, each.against) for each in self.table.pairs or ()]
        return [gap for pair in pairs if (gap := self.gap(*pair))]

    def strength(self, name: str) -> Strength | None:
        return next((each.strength for each in self._conclusions if each.group == name), None)

    def deciding_p(self, row: AmountRow) -> float | None:
        """That of its comparison, which may be the permutation's."""
        against, stratum = (None, None) if isinstance(row, AmountGroup) else (row.against, row.stratum)
        found = self.digest.comparison(self.table, row.group, "amount", against=against, stratum=stratum)
        return found.p if found else row.p

    def adjusted_gap(self, row: AmountRow) -> Content:
        """Failing a model, how the group ranks."""
        is_ranked = row.adjusted_gap is None and row.tested_by == "ranks"
        return heading(f"ranks.{direction_of(row)}") if is_ranked else self.show.gap(row.adjusted_gap)

    @property
    def traced(self) -> list[AmountGap]:
        """The gaps whose path is shown: those behind a conclusion, or else the largest raw gap of a sizeable group."""
        gaps = [gap for gap in self.gaps if gap.row.steps and len(gap.row.steps) > 1]
        told = [{each.group, each.against} for each in self._conclusions]
        found = [gap for gap in gaps if {gap.ours.group, gap.theirs.group} in told]
        rows = [gap for gap in gaps if isinstance(gap.row, AmountGroup)]
        if self.spec.detail == "full":
            return list(dict.fromkeys([*rows, *found]))
        widest = sorted(
            rows, key=lambda gap: (gap.row.n < NOTABLE_GROUP, -abs(gap.row.steps[0].gap if gap.row.steps else 0))
        )
        return sorted(found, key=lambda gap: gap.row.log10_p or 0.0)[:_MOST_PATHS] or widest[:1]

    @staticmethod
    def compared(row: AmountGroup) -> int | None:
        """The people whom the row's test rests on."""
        return row.ranks.tested if row.ranks and row.tested_by == "ranks" else row.comparable

    def why_no(self, *fields: str) -> dict[str, list[str]]:
        """Groups by the reason for the first of these fields that they lack."""
        return grouped(
            (why, row.group)
            for row in self.table.groups
            if (why := next(filter(None, map(row.reasons.get, fields)), None))
        )

    @property
    def left_out(self) -> Content:
        """Who could not be compared, and why."""
        table = self.table
        is_warned_of = any(each.code == "amount_many_unknown" for each in table.caveats)
        unmatched = {
            row.group: count
            for row in self.modelled
            if row.comparable is not None and (count := (row.modelled or 0) - (row.set_aside or 0) - row.comparable)
        }
        return [
            say("group_not_known", table, when=table.unknown and not is_warned_of),
            say("set_aside", table, when=table.set_aside and self.modelled),
            say("without_match", table, unmatched, when=unmatched),
            *(say("no_test", self.labels(names), reason) for reason, names in reasons(self.untested, "p").items()),
            say("no_other_group", when=table.reference is not None and not table.others and not table.hidden),
        ]
