"""A table of the document tree as a Word table."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace
from functools import cache
from itertools import accumulate, groupby
from typing import Any

from docx.document import Document
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Pt, RGBColor
from docx.table import Table as WordTable
from docx.text.paragraph import Paragraph

from fairstats.report.pictures import text_width
from fairstats.report.tree import Cell, Run, TableBlock
from fairstats.report.word.bookmarks import Bookmark
from fairstats.report.word.markup import element, shading, twips
from fairstats.report.word.styles import CELL_PADDING, MUTED, SMALL_TABLE_SIZE, TABLE_SIZE
from fairstats.report.word.text import PICTURE_AMONG_TEXT, add_runs

_SHADES = {"strong": "1C2430", "suggestive": "AEB4BE", "weak": "E9EBEF"}
_BAND = "EEF1F5"
_MOST_ROWS_KEPT_WHOLE = 12
# Text is measured in the PDF's regular font. Bold is wider, and so are some of Calibri's letters.
_BOLD, _SLACK = 1.03, 0.3
# A machine without Calibri may show a font as wide as DejaVu Sans, whose bold is this much wider.
_WIDER_FONT = 1.35
_LEAST_FOR_WORDS = 9
"""In em. Words wrap in a narrower column only if they must."""


def add_table(document: Document, table: TableBlock, width: float, bookmarks: Mapping[str, Bookmark]) -> None:
    size, widths = _layout(table, width)
    made = element(
        "tbl",
        element(
            "tblPr",
            element("tblStyle", val="ReportTable"),
            element("tblW", w=twips(width), type="dxa"),
            element("tblLayout", type="fixed"),
            element("tblLook", val="0620" if table.header_rows else "0600", firstRow=min(table.header_rows, 1)),
        ),
        element("tblGrid", *(element("gridCol", w=twips(each)) for each in widths)),
    )
    document.element.body.sectPr.addprevious(made)
    parent = WordTable(made, document)
    is_grid = _is_grid(table)

    # A long table has few kinds of cell, and a copy is many times quicker than python-docx's setters.
    @cache
    def empty_cell(across: int, columns: int, rows: int, fill: str | None, *, is_head: bool, keep: bool) -> Any:
        properties = element(
            "tcPr",
            element("tcW", w=twips(sum(widths[across : across + columns])), type="dxa"),
            element("gridSpan", val=columns) if columns > 1 else None,
            element("vMerge", val="restart" if rows else "continue") if rows != 1 else None,
            shading(fill) if fill else None,
            element("vAlign", val="bottom") if is_head else None,
        )
        paragraph = Paragraph(element("p"), parent)
        paragraph._p.style = "TableText" if size == TABLE_SIZE else "TableTextSmall"
        if keep:
            paragraph.paragraph_format.keep_with_next = True
        if across not in table.text_columns:
            paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER if is_grid or columns > 1 else WD_ALIGN_PARAGRAPH.RIGHT
        elif _follows_figures(table, across):
            paragraph.paragraph_format.left_indent = Pt(CELL_PADDING)
        return element("tc", properties, paragraph._p)

    for down, row in enumerate(table.rows):
        is_head = down < table.header_rows
        is_band = not is_head and _is_band(row)
        keep = is_head or is_band or _stays_with_next(table, down)
        line = element("tr", element("trPr", element("cantSplit"), element("tblHeader") if is_head else None))
        made.append(line)
        for across, cell in enumerate(row):
            if cell.columns:
                fill = _SHADES.get(cell.look or "", _BAND if is_band else None)
                own = deepcopy(empty_cell(across, cell.columns, cell.rows, fill, is_head=is_head, keep=keep))
                line.append(own)
                _fill(Paragraph(own[-1], parent), cell, bookmarks, bold=is_head or cell.look == "total")


def _fill(paragraph: Paragraph, cell: Cell, bookmarks: Mapping[str, Bookmark], *, bold: bool) -> None:
    for run in add_runs(paragraph, _lines(cell), bookmarks):
        if bold:
            run.bold = True
        if cell.look == "quiet":
            run.italic = True
        if colour := {"strong": "FFFFFF", "suggestive": "000000", "quiet": MUTED}.get(cell.look or ""):
            run.font.color.rgb = RGBColor.from_string(colour)


def _lines(cell: Cell) -> list[Run]:
    """Small text has a line of its own."""
    runs: list[Run] = []
    for small, (first, *rest) in groupby(cell.runs, lambda run: run.small):
        runs += [replace(first, text="\n" + first.text.lstrip()) if small and runs else first, *rest]
    return runs


def _follows_figures(table: TableBlock, column: int) -> bool:
    """Words set to the left need more room after figures set to the right."""
    return column > 0 and column in table.text_columns and column - 1 not in table.text_columns


def _is_grid(table: TableBlock) -> bool:
    return any(cell.look in _SHADES for row in table.rows for cell in row)


def _is_band(row: list[Cell]) -> bool:
    return row[0].columns == len(row) > 1


def _stays_with_next(table: TableBlock, down: int) -> bool:
    """A short table stays on one page, a long one leaves no row alone, even under a band, and both keep their notes."""
    last = len(table.rows) - 1
    if down == last:
        return bool(table.notes)
    if last < _MOST_ROWS_KEPT_WHOLE or down in (table.header_rows, last - 1):
        return True
    return not _is_band(table.rows[down + 1]) and (_is_band(table.rows[down - 1]) or _is_band(table.rows[down + 2]))


def _layout(table: TableBlock, width: float) -> tuple[float, list[float]]:
    """The size of type and the columns' widths, in points. Words wrap first, then type shrinks, then figures wrap."""
    for size in (TABLE_SIZE, SMALL_TABLE_SIZE):
        stages = list(zip(*(_needs(table, column, size) for column in range(len(table.rows[0]))), strict=True))
        if sum(stages[2]) <= width:
            break
    widths = [0.0] * len(table.rows[0])
    for wanted in stages:
        more = [max(0.0, want - have) for want, have in zip(wanted, widths, strict=True)]
        granted = min(1.0, (width - sum(widths)) / sum(more)) if any(more) else 0.0
        widths = [have + granted * each for have, each in zip(widths, more, strict=True)]
    spare = (width - sum(widths)) / len(widths)
    return size, [each + spare for each in widths]


def _needs(table: TableBlock, column: int, size: float) -> list[float]:
    """Ever greater widths: to break no word, no figure, each of those in a wider font, no cell, and no heading."""
    cells = [row[column] if row[column].columns == 1 else Cell() for row in table.rows]
    lines = ["".join(run.text for run in _lines(cell)).split("\n") for cell in cells]
    word = max((text_width(word) for cell in lines for line in cell for word in line.split(" ")), default=0)
    body = max((text_width(line) for cell in lines[table.header_rows :] for line in cell), default=0)
    head = max((text_width(line) for cell in lines[: table.header_rows] for line in cell), default=0)
    word = min(word, _LEAST_FOR_WORDS)
    if any(run.picture for cell in cells for run in cell.runs):
        word = max(word, PICTURE_AMONG_TEXT / size)
    whole = min(body, _LEAST_FOR_WORDS) if column in table.text_columns else body
    padding = (2 + _follows_figures(table, column)) * CELL_PADDING
    roomy = _WIDER_FONT * (word if column in table.text_columns else max(word, whole))
    needs = accumulate((word, whole, _WIDER_FONT * word, roomy, body, head), max)
    return [(each * _BOLD + _SLACK) * size + padding for each in needs]
