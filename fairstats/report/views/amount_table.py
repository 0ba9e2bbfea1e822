"""One table of an amount: which of its rows were modelled, ranked or left out, and how each reads."""

from fairstats.ingest.account import AmountUnit
from fairstats.report.digest import Digest, reasons
from fairstats.report.grouping import grouped
from fairstats.report.phrases import Content, Wording
from fairstats.report.table_model import heading
from fairstats.report.views.amount_format import AmountFormat
from fairstats.report.views.amount_gap import AmountGap, direction_of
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
        self.show = AmountFormat.of(table, unit.currency)
        self.is_combined = bool(self.spec.split_names and not table.split)
        self.controls = [name for name in self.spec.control if name not in table.aliased]
        """Those that the model allows for."""
        self.modelled = [row for row in table.others if row.coefficient is not None]
        self.ranked = [row for row in table.others if row.ranks]
        self.untested = [row for row in table.others if row.p is None and row.coefficient is None]
        self.smallest_log10_p = min((row.log10_p or 0.0 for row in table.others), default=1.0)

    @property
    def title(self) -> str:
        splits = self.words.columns(self.spec.split_names)
        return self.words.subject(self.table) + (f": every {splits} combined" if self.is_combined else "")

    def label(self, name: str) -> str:
        return self.words.group(name, self.table.by)

    def gap(self, group: str, against: str | None) -> AmountGap | None:
        row, ours, theirs = self.table.between(group, against), self.table.named(group), self.table.named(against)
        return AmountGap(self, row, ours, theirs) if row and ours and theirs else None

    @property
    def gaps(self) -> list[AmountGap]:
        return [gap for row in self.table.others if (gap := self.gap(row.group, self.table.reference))]

    def strength(self, name: str) -> Strength | None:
        return next((each.strength for each in self._conclusions if each.group == name), None)

    def adjusted_gap(self, row: AmountGroup) -> Content:
        """Failing a model, how the group ranks."""
        is_ranked = row.adjusted_gap is None and row.tested_by
        return heading(f"ranks.{direction_of(row)}") if is_ranked else self.show.gap(row.adjusted_gap)

    @property
    def traced(self) -> list[AmountGroup]:
        """The rows whose path is shown: those behind a conclusion, or else the largest raw gap of a sizeable group."""
        rows = [row for row in self.table.others if row.steps and len(row.steps) > 1]
        found = [row for row in rows if row.p is None or self.digest.is_significant(self.table, row.group, "amount")]
        if self.spec.detail == "full":
            return rows
        widest = sorted(rows, key=lambda row: (row.n < NOTABLE_GROUP, -abs(row.steps[0].gap if row.steps else 0)))
        return sorted(found, key=lambda row: row.log10_p or 0.0)[:_MOST_PATHS] or widest[:1]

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
            *(say("no_test", names, reason) for reason, names in reasons(self.untested, "p").items()),
            say("no_other_group", when=table.reference is not None and not table.others and not table.hidden),
        ]
