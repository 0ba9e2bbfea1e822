"""One picture of a whole audit, or of a whole review: a cell for each place and group, shaded by the evidence."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from fairstats.display import capital
from fairstats.report.phrases import Content
from fairstats.report.views.audit import AuditView
from fairstats.report.views.conclusions import ConclusionView
from fairstats.results.amounts import Amounts
from fairstats.results.audit import Analysis
from fairstats.results.comparisons import Strength

_MOST_COLUMNS = 10
_MOST_ROWS_ON_PAPER = 40
_MOST_ROWS_ON_PAGE_ONE = 12
_MOST_EXPLAINED = 4
_Column = tuple[tuple[str, ...], int | None, str]
"""An attribute, any age threshold, and a group."""
_STRENGTHS: tuple[Strength, ...] = get_args(Strength)


@dataclass(frozen=True, slots=True)
class Cell:
    shows: Literal["ratio", "gap", "reference", "hidden", "nobody"]
    ratio: float | None = None
    strength: Strength | None = None
    gap: Content = None


@dataclass(frozen=True, slots=True)
class Row:
    label: str
    cells: list[Cell]
    is_combined: bool = False


@dataclass(frozen=True, slots=True)
class Grid:
    attributes: str
    corner: str
    columns: list[str]
    rows: list[Row]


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
        self.omitted = total - len(self._rows)
        self.grids = list(map(self._grid, self._batches())) if total > 1 else []

    @property
    def against_another(self) -> list[ConclusionView]:
        """The leading conclusions whose ratio is not the one in their cell, which could seem to contradict it."""
        leading = [each for each in self._audit.conclusions if each.found.strength == "strong"]
        return [
            each
            for each in leading or self._audit.conclusions[:1]
            if each.row_ratio is not None and each.found.impact_ratio is not None
        ][:_MOST_EXPLAINED]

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

    def _grid(self, columns: Sequence[_Column]) -> Grid:
        words = self._audit.words
        rows = []
        for (label, is_combined), analyses in self._rows.items():
            tables = {(each.by, each.age_threshold): each for each in analyses}
            cells = [self._cell(tables.get((by, age)), name) for by, age, name in columns]
            rows.append(Row(label, cells, is_combined))
        attributes = dict.fromkeys("age" if age else words.columns(by) for by, age, _ in columns)
        return Grid("; ".join(attributes), self._corner, [words.group(name, by) for by, _, name in columns], rows)

    def _cell(self, analysis: Analysis | Amounts | None, name: str) -> Cell:
        if isinstance(analysis, Amounts):
            return self._cell_of_amount(analysis, name)
        if analysis is None:
            return Cell("nobody")
        group = next((each for each in analysis.groups if each.group == name), None)
        if (analysis.hidden and name in analysis.hidden.groups) or (group and group.comparison_hidden):
            return Cell("hidden")
        if group is None or not group.n:
            return Cell("nobody")
        strength = self._audit.strength_of(analysis, name)
        return Cell("reference" if group.finding == "reference" else "ratio", group.impact_ratio, strength)

    def _cell_of_amount(self, table: Amounts, name: str) -> Cell:
        if table.hidden and (name in table.hidden.groups or table.reference is None):
            return Cell("hidden")
        if (row := table.named(name)) is None:
            return Cell("nobody")
        strength = self._audit.strength_of(table, name)
        if name == table.reference:
            return Cell("reference", strength=strength)
        view = self._audit.amounts and self._audit.amounts.table_of(table.by, table.split)
        return Cell("gap", None, strength, view.adjusted_gap(row) if view else None)


Shows = Literal["strong", "suggestive", "as_above", "hidden", "none", "not_examined"]
"""`as_above`: the splits combined show a gap, but only against groups that a split's own cell is about."""


@dataclass(frozen=True, slots=True)
class ReviewCell:
    shows: Shows
    groups: tuple[str, ...] = ()
    """Those against which the evidence is strong."""
    raw: tuple[str, ...] = ()
    """Those against which it is strong only before the controls."""


class ReviewGrid:
    """Splits by audits. The row with an empty label is everyone together: splits combined, or an audit without any."""

    def __init__(self, audits: Sequence[AuditView]) -> None:
        self.columns = [audit.name for audit in audits]
        self.corner = capital(" or ".join(dict.fromkeys(filter(None, map(_split_columns, audits)))))
        cells = [self._cells(audit) for audit in audits]
        labels = sorted(dict.fromkeys(label for each in cells for label in each), key=lambda label: not label)
        rows = {label: [each.get(label, ReviewCell("not_examined")) for each in cells] for label in labels}
        order = get_args(Shows)
        worst = sorted(rows, key=lambda label: (bool(label), min(order.index(cell.shows) for cell in rows[label])))
        self.rows = {label: row for label, row in rows.items() if label in worst[:_MOST_ROWS_ON_PAGE_ONE]}
        self.omitted = len(rows) - len(self.rows)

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
            # A conclusion about one stratum is hidden even where every row is shown, and its place is not told.
            hidden |= set(found) if not hidden and (results.hiding.conclusions or {}).get("suggestive") else set()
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
