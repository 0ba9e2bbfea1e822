"""A table of a report, as data. A view builds it, and `ui.show` lays it out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from fairstats.report.chart_model import Chart
from fairstats.report.phrases import Content, Wording
from fairstats.results.comparisons import Strength

heading = Wording("headings")
"""The words in a table's headings and cells."""


@dataclass(frozen=True, slots=True)
class Cell:
    """A cell that holds more than plain content."""

    content: Content = None
    note: Content = None
    """A second, smaller line."""
    is_bold: bool = False
    mark: str = ""
    """Stars or a dagger, which a note explains."""
    shade: Strength | None = None
    chart: Chart | None = None
    """A small picture: a chart with no `y`."""


@dataclass(frozen=True, slots=True)
class Column:
    key: str
    heading: Content


@dataclass(frozen=True, slots=True)
class Row:
    label: Content
    cells: Mapping[str, Content | Cell] = field(default_factory=dict)
    """By column. A cell that is not given is blank, and one that has no column is left out."""
    note: Content = None
    """A second, smaller line under the label."""
    kind: Literal["total", "quiet", "band", "pair"] | None = None
    """Bold; grey; a heading across the table; or set in under the row above."""


class Table:
    """
    Args:
        caption: Without one the table has no number, and `label` names it for screen readers.
        columns: The first is that of the rows' labels. A bare key takes its heading from `columns` in
            wording/headings.html. False is no column, so `has_cost and "cost"` makes one optional.
        rows: A table without any is not shown, and nor are its notes.
        notes: A paragraph each.
        style: Which columns hold words: `figures` (the first), `findings` (the first and the last) or `grid`. Then any
            further class of style.css, such as `small` or `compact`.
        most_unbroken: A table with no more rows than this stays on one page.
    """

    def __init__(
        self,
        caption: Content,
        columns: Sequence[str | Column | Literal[False]],
        rows: Sequence[Row],
        notes: Sequence[Content] = (),
        *,
        style: str = "figures",
        label: Content = None,
        most_unbroken: int = 8,
    ) -> None:
        self.columns = [
            Column(each, heading(f"columns.{each}")) if isinstance(each, str) else each for each in columns if each
        ]
        self.caption, self.rows, self.notes = caption, rows, notes
        self.style, self.label, self.most_unbroken = style, label, most_unbroken

    def cells_of(self, row: Row) -> list[str | Cell]:
        """In the order of the columns. Plain text stays plain, which is much quicker to lay out."""
        cells = (row.cells.get(column.key) or "" for column in self.columns[1:])
        return [cell if isinstance(cell, str | Cell) else Cell(cell) for cell in cells]


def missing_figures(names_by_reason: Mapping[str, Sequence[str]]) -> list[Content]:
    """The notes that say why a table has dashes. Pass it `reasons(records, "field", ...)`."""
    return [heading("no_figure", names, reason) for reason, names in names_by_reason.items()]
