"""One picture of a whole audit, or of a whole review: a cell for each place and group, shaded by the evidence."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from fairstats.display import capital
from fairstats.report.phrases import Content, Wording
from fairstats.report.table_model import Cell, Column, Row, Table, heading
from fairstats.report.views.appendix import stars
from fairstats.report.views.audit import AuditView
from fairstats.report.views.conclusions import ConclusionView
from fairstats.results.amounts import Amounts
from fairstats.results.audit import Analysis
from fairstats.results.comparisons import Strength
from fairstats.results.groups import Group

_MOST_COLUMNS = 10
_MOST_ROWS_ON_PAPER = 40
_MOST_ROWS_ON_PAGE_ONE = 12
_MOST_EXPLAINED = 4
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
        self._rows: dict[tuple[str, bool], list[Analysis | Amounts]] = {}
        for analysis in _tables(audit):
            is_combined = bool(spec.split_names and not analysis.split)
            place = "" if is_combined or audit.results.only_split else words.split(analysis.split)
            label = capital(", ".join(filter(None, [place, words.step(analysis)])))
            self._rows.setdefault((label, is_combined), []).append(analysis)
        total = len(self._rows)
        if audit.is_on_paper and total > _MOST_ROWS_ON_PAPER:
            worst = sorted(self._rows, key=lambda row: (not row[1], self._rank(self._rows[row])))[:_MOST_ROWS_ON_PAPER]
            self._rows = {row: found for row, found in self._rows.items() if row in worst}
        self._omitted = total - len(self._rows)
        self.batches = self._batches() if total > 1 else []

    @property
    def tables(self) -> list[Table]:
        """The stars say what the shading says, for a copy that has lost it."""
        return [self._grid(columns, [self._key] * (columns is self.batches[-1])) for columns in self.batches]

    @property
    def _key(self) -> Content:
        """It explains the leading conclusions whose ratio is not the one in their cell."""
        conclusions = self._audit.conclusions
        leading = [each for each in conclusions if each.found.strength == "strong"] or conclusions[:1]
        others = [each for each in leading if each.row_ratio is not None and each.found.impact_ratio is not None]
        return [
            say("key_to_gaps" if self._audit.amounts else "key_to_ratios"),
            *(each.say("both_ratios") for each in others[:_MOST_EXPLAINED]),
            say("omitted", self._omitted, when=self._omitted),
        ]

    def _rank(self, analyses: Iterable[Analysis | Amounts]) -> int:
        found = {self._audit.strength_of(each, group.group) for each in analyses for group in each.groups}
        return next((rank for rank, strength in enumerate(_STRENGTHS) if strength in found), len(_STRENGTHS))

    def _batches(self) -> list[list[_Column]]:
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
        batches: list[list[_Column]] = []
        for columns in map(list, filter(None, by_attribute.values())):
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
        figure: Content
        if isinstance(row, Group):
            figure = say("reference") if row.finding == "reference" else self._audit.show.ratio(row.impact_ratio)
        else:
            view = self._audit.amounts and self._audit.amounts.table_of(table.by, table.split)
            figure = view.adjusted_gap(row) if view and name != table.reference else say("reference")
        strength = self._audit.strength_of(table, name)
        return Cell(figure, mark=stars(strength), shade=strength)


Shows = Literal["strong", "suggestive", "as_above", "hidden", "none", "not_examined"]
"""`as_above`: the splits combined show a gap, but only against groups that a split's own cell is about."""


@dataclass(frozen=True, slots=True)
class ReviewCell:
    shows: Shows
    groups: tuple[str, ...] = ()
    """Those against which the evidence is strong."""
    raw: tuple[str, ...] = ()
    """Those against which it is strong only before the controls."""

    @property
    def shown(self) -> Cell:
        if self.shows == "strong":
            return Cell(say("strong", self), shade="strong")
        return Cell(say(f"cells.{self.shows}"), shade="suggestive" if self.shows == "suggestive" else None)


class ReviewGrid:
    """Splits by audits. The row with an empty label is everyone together: splits combined, or an audit without any."""

    def __init__(self, audits: Sequence[AuditView]) -> None:
        self._names = [audit.name or "" for audit in audits]
        self._corner = capital(" or ".join(dict.fromkeys(filter(None, map(_split_columns, audits)))))
        cells = [self._cells(audit) for audit in audits]
        labels = sorted(dict.fromkeys(label for each in cells for label in each), key=lambda label: not label)
        rows = {label: [each.get(label, ReviewCell("not_examined")) for each in cells] for label in labels}
        order = get_args(Shows)
        worst = sorted(rows, key=lambda label: (bool(label), min(order.index(cell.shows) for cell in rows[label])))
        self.rows = {label: row for label, row in rows.items() if label in worst[:_MOST_ROWS_ON_PAGE_ONE]}
        self._omitted = len(rows) - len(self.rows)

    @property
    def table(self) -> Table:
        rows = [
            Row(
                label or say("together"),
                dict(zip(self._names, (cell.shown for cell in cells), strict=True)),
                kind=None if label else "total",
            )
            for label, cells in self.rows.items()
        ]
        return Table(
            None,
            [Column("place", self._corner or say("scope")), *(Column(name, name) for name in self._names)],
            rows,
            [[say("key_to_review"), say("not_shown", self._omitted, when=self._omitted)]],
            style="grid named",
            label=say("review_label"),
        )

    @staticmethod
    def _cells(audit: AuditView) -> dict[str, ReviewCell]:
        words, results = audit.words, audit.results
        places = _tables(audit)
        found: dict[str, list[ConclusionView]] = {words.split(each.split): [] for each in places}
        found |= {words.split(each.split): [] for each in results.availability}
        placed = {
            (each.subject.by, each.subject.group, each.found.strength)
            for each in audit.significant
            if each.subject.split
        }
        repeated: set[Strength] = set()
        for each in audit.significant:
            subject = each.subject
            is_placed = {(subject.by, subject.group, one) for one in ("strong", subject.strength)} & placed
            if subject.basis == "across_splits" and is_placed:
                repeated.add(subject.strength)
            else:
                found.setdefault(words.split(subject.split), []).append(each)
        hidden = {words.split(each.split) for each in places if each.hidden and each.hidden.findings}
        if results.hiding:
            hidden |= {words.split(each.split) for each in results.hiding.availability}
            # The comparisons within one stratum are hidden even where every row is shown.
            hidden |= set(found) if results.settings.strata else set()
            # The splits combined have no table where it would give a hidden count away.
            hidden |= {""} - {words.split(each.split) for each in places} if places else set()
            found |= {label: [] for label in sorted(hidden - found.keys())}
        cells = {}
        for label, views in (found or {"": []}).items():
            cells[label] = _review_cell(views, set() if label else repeated, is_hidden=label in hidden)
        return cells


def _review_cell(views: Sequence[ConclusionView], repeated: set[Strength], *, is_hidden: bool) -> ReviewCell:
    """`repeated` are the strengths of the gaps that belong here too, but that a split's cell shows."""
    stands: dict[str, bool] = {}
    for each in views:
        if each.found.strength == "strong":
            name = each.words.group(each.subject.group, each.subject.by)
            stands[name] = stands.get(name, False) or each.found.after_controls in (None, "remains")
    if stands:
        raw = tuple(name for name in stands if not stands[name])
        return ReviewCell("strong", tuple(name for name in stands if stands[name]), raw)
    if views and "strong" not in repeated:
        return ReviewCell("suggestive")
    return ReviewCell("as_above" if repeated else "hidden" if is_hidden else "none")


def _split_columns(audit: AuditView) -> str:
    return audit.words.columns(audit.settings.split_names)


def _tables(audit: AuditView) -> list[Analysis | Amounts]:
    results = audit.results
    return [*results.leading, *results.across_splits, *results.amounts, *results.amounts_across_splits]
