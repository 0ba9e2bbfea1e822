"""One picture of a whole audit: a cell for each place and group, shaded by the evidence."""

from collections.abc import Iterable, Sequence
from typing import get_args

from fairstats.display import capital
from fairstats.report.phrases import Content, Wording
from fairstats.report.table_model import Cell, Column, Row, Table, heading
from fairstats.report.views.audit import AuditView
from fairstats.report.views.conclusions import ConclusionView
from fairstats.report.views.evidence import EvidenceView
from fairstats.report.views.groups import stars
from fairstats.results.amounts import AmountGroup, Amounts
from fairstats.results.audit import Analysis
from fairstats.results.comparisons import Strength
from fairstats.results.groups import Group

_MOST_COLUMNS = 10
_MOST_ROWS_ON_PAPER = 40
_Column = tuple[tuple[str, ...], int | None, str]
"""An attribute, any age threshold, and a group."""
_STRENGTHS: tuple[Strength, ...] = get_args(Strength)
_MOST_UNBROKEN = 19
say = Wording("grid")


class Grids:
    """A grid holds as many attributes as fit side by side. There is none where it would have one row."""

    def __init__(self, audit: AuditView) -> None:
        self._audit, words, spec = audit, audit.words, audit.settings
        self._corner = capital(
            words.columns(() if audit.results.only_split else spec.split_names)
            or ("class" if spec.classes else "stage")
        )
        self._rows = grid_rows(audit)
        total = len(self._rows)
        if audit.is_on_paper and total > _MOST_ROWS_ON_PAPER:
            worst = sorted(self._rows, key=lambda row: (not row[1], self._rank(self._rows[row])))[:_MOST_ROWS_ON_PAPER]
            self._rows = {row: found for row, found in self._rows.items() if row in worst}
        self._omitted = total - len(self._rows)
        self._quiet: list[str] = []
        """The attributes by which nothing was concluded."""
        self._batches = self._batched() if total > 1 else []

    @property
    def tables(self) -> list[Table]:
        """The stars say what the shading says, for a copy that has lost it."""
        key = [
            say("key_to_gaps" if self._audit.amounts else "key_to_ratios"),
            say("omitted", self._omitted, when=self._omitted),
        ]
        return [self._grid(columns, [key] * (columns is self._batches[-1])) for columns in self._batches]

    @property
    def empty(self) -> Content:
        return say("empty", self._quiet, self._audit.results.hides_comparisons, when=self._quiet)

    def _rank(self, analyses: Iterable[Analysis | Amounts]) -> int:
        against = (self._audit.against(each, group.group) for each in analyses for group in each.groups)
        found = {conclusion.found.strength for each in against for conclusion in each}
        return next((rank for rank, strength in enumerate(_STRENGTHS) if strength in found), len(_STRENGTHS))

    def _batched(self) -> list[list[_Column]]:
        by_attribute: dict[tuple[str, ...], dict[_Column, None]] = {}
        analyses = [each for analyses in self._rows.values() for each in analyses]
        by_attribute |= {each.by: {} for each in analyses}
        # The fullest table has the groups in their usual order.
        for analysis in sorted(analyses, key=lambda each: (each.age_threshold or 0, -len(each.groups))):
            names = [*(group.group for group in analysis.groups), *(analysis.hidden.groups if analysis.hidden else ())]
            for name in names:
                # At an age threshold the reference is always everyone younger.
                if analysis.age_threshold is None or not name.startswith("under "):
                    by_attribute[analysis.by][analysis.by, analysis.age_threshold, name] = None
        concluded = {each.subject.by for each in self._audit.significant if each.found.basis != "availability"}
        self._quiet = [self._audit.words.columns(by) for by in by_attribute if by not in concluded]
        batches: list[list[_Column]] = []
        for columns in map(list, (each for by, each in by_attribute.items() if each and by in concluded)):
            if batches and len(batches[-1]) + len(columns) <= _MOST_COLUMNS:
                batches[-1] += columns
            else:
                parts = -(-len(columns) // _MOST_COLUMNS)
                size = -(-len(columns) // parts)
                batches += [columns[start : start + size] for start in range(0, len(columns), size)]
        return batches

    def _grid(self, columns: Sequence[_Column], notes: Sequence[Content]) -> Table:
        words, rows = self._audit.words, []
        for (label, is_combined), analyses in self._rows.items():
            tables = {(each.by, each.age_threshold): each for each in analyses}
            cells = {str(at): self._cell(tables.get((by, age)), name) for at, (by, age, name) in enumerate(columns)}
            rows.append(Row(say("combined", label), cells, kind="total") if is_combined else Row(label, cells))
        attributes = dict.fromkeys("age" if age else words.columns(by) for by, age, _ in columns)
        headings = [Column(str(at), words.group(name, by)) for at, (by, _, name) in enumerate(columns)]
        caption = say("caption", "; ".join(attributes))
        return Table(
            caption, [Column("place", self._corner), *headings], rows, notes, style="grid", most_unbroken=_MOST_UNBROKEN
        )

    def _cell(self, table: Analysis | Amounts | None, name: str) -> Cell:
        if table is None:
            return Cell()
        if table.hidden and (name in table.hidden.groups or (isinstance(table, Amounts) and table.reference is None)):
            return Cell(heading("hidden"))
        row = next((each for each in table.groups if each.group == name), None)
        if isinstance(row, Group) and row.comparison_hidden:
            return Cell(heading("hidden"))
        if row is None or not row.n:
            return Cell()
        if isinstance(row, Group):
            assert isinstance(table, Analysis)
            return self._of_rates(table, row)
        return self._of_amount(table, row)

    def _of_amount(self, table: Analysis | Amounts, row: AmountGroup) -> Cell:
        amounts, name = self._audit.amounts, row.group
        view = amounts.table_of(table.by, table.split) if amounts else None
        found = next(iter(self._audit.against(table, name)), None)
        if found and found.gap and found.gap.adjusted is not None and not found.gap.within:
            return self._concluded(table, found, found.gap.view.show.gap(found.gap.adjusted), None)
        figure = view.adjusted_gap(row) if view and name != table.reference else say("reference")
        if found and not found.found.stratum:
            return self._concluded(table, found, figure, None)
        return Cell(figure, self._elsewhere(found))

    def _of_rates(self, table: Analysis, row: Group) -> Cell:
        """A figure is shaded by its own evidence alone. Stronger evidence of another kind is named under it."""
        audit = self._audit
        rates = audit.concluded_rates(table, row.group)
        # Where base rates differ, a tool's other criteria go against some group whatever it does.
        found = (
            each for each in audit.against(table, row.group) if each.topic != "criterion" or each.is_of_an_error_rate
        )
        strongest = next(found, None)
        is_shown = rates and strongest and rates.found.strength == strongest.found.strength
        note = None if is_shown else self._elsewhere(strongest)
        if rates:
            return self._concluded(table, rates, audit.show.ratio(rates.found.impact_ratio), note)
        return Cell(say("reference") if row.finding == "reference" else audit.show.ratio(row.impact_ratio), note)

    def _concluded(self, table: Analysis | Amounts, each: EvidenceView, figure: Content, note: Content) -> Cell:
        against, strength = each.found.against or "", each.found.strength
        other = say("against", self._audit.words.group(against, table.by), when=against != table.reference)
        return Cell(figure, [other, note] if other or note else None, mark=stars(strength), shade=strength)

    @staticmethod
    def _elsewhere(found: ConclusionView | None) -> Content:
        mark = found and stars(found.found.strength)
        return say("elsewhere", found.found.basis, mark) if found and mark else None


def grid_rows(audit: AuditView) -> dict[tuple[str, bool], list[Analysis | Amounts]]:
    """Each row's tables, by its label and whether it combines the splits."""
    results, words = audit.results, audit.words
    rows: dict[tuple[str, bool], list[Analysis | Amounts]] = {}
    of_rates: list[Analysis | Amounts] = [*results.leading, *results.across_splits]
    for table in (*of_rates, *results.amounts, *results.amounts_across_splits):
        is_combined = bool(audit.settings.split_names and not table.split)
        place = "" if is_combined or results.only_split else words.split(table.split)
        label = capital(", ".join(filter(None, [place, words.step(table)])))
        rows.setdefault((label, is_combined), []).append(table)
    return rows
