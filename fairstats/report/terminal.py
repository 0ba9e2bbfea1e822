"""The short view, for a terminal."""

import io

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table as RichTable
from rich.text import Text

from fairstats.report.outline import Passage, PlainTable, Run, outline
from fairstats.report.templates import render
from fairstats.results.review import Report

_WIDEST_PROSE = 110
_NARROWEST_LABEL = 10


def render_terminal(results: Report, *, width: int, colour: bool) -> str:
    """The findings, a table for each analysis, the warnings and the account of the rows."""
    output = io.StringIO()
    console = Console(
        file=output,
        width=width,
        height=25,
        force_terminal=colour,
        force_jupyter=False,
        color_system="standard" if colour else None,
        legacy_windows=False,
    )
    joined = True
    for block in outline(render(results, medium="terminal")):
        kind = block.kind if isinstance(block, Passage) else "table"
        if kind == "heading" or not (joined or kind == "item"):
            console.line()
        if isinstance(block, PlainTable):
            console.print(_table(block, width))
        else:
            console.print(_passage(block), width=min(width, _WIDEST_PROSE))
        joined = kind in ("heading", "caption")
    return "".join(line.rstrip() + "\n" for line in output.getvalue().strip("\n").split("\n"))


def _text(runs: list[Run], style: str = "") -> Text:
    # Text objects are never read as Rich markup, so labels stay as they are.
    return Text.assemble(*((text, "bold" if strong else "") for text, strong in runs), style=style)


def _passage(passage: Passage) -> RenderableType:
    if passage.kind != "item":
        return _text(passage.runs, "bold cyan" if passage.kind == "heading" else "")
    item = RichTable.grid(padding=(0, 1))
    item.add_column(no_wrap=True)
    item.add_column(overflow="fold")
    item.add_row("  " * passage.level + passage.marker, _text(passage.runs))
    return item


def _table(table: PlainTable, width: int) -> RenderableType:
    head, *body = ([_text(cell) for cell in row] for row in table.rows)
    # A figure is never cut or folded; words and headings wrap between words.
    least = [
        max(
            *(len(word) for word in name.plain.split() or [""]),
            *(_least_width(row[column], table.is_text(column)) for row in body if column < len(row)),
            1,
        )
        for column, name in enumerate(head)
    ]
    spare = width - sum(least) - 2 * (len(head) - 1)
    if spare < 0:
        return _stacked(head, body)
    drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0), header_style="")
    widths = list(least)
    for column in sorted(range(len(head)), key=lambda column: (not table.is_text(column), -column)):
        cells = [row[column] for row in (head, *body) if column < len(row)]
        more = min(spare, max(cell.cell_len for cell in cells) - least[column])
        widths[column] += more
        spare -= more
    for column, name in enumerate(head):
        drawn.add_column(
            name, justify="left" if table.is_text(column) else "right", width=widths[column], overflow="fold"
        )
    for row in body:
        drawn.add_row(*row)
    return drawn


def _least_width(cell: Text, is_text: bool) -> int:
    if not is_text:
        return cell.cell_len
    return min(cell.cell_len, max(_NARROWEST_LABEL, *(min(len(word), 16) for word in cell.plain.split() or [""])))


def _stacked(head: list[Text], body: list[list[Text]]) -> RenderableType:
    """A table that is too wide for the terminal, as a line of named figures for each row."""
    lines = [
        Text.assemble(
            row[0],
            ": ",
            Text("; ").join(name + " " + cell for name, cell in zip(head[1:], row[1:], strict=False) if cell),
        )
        for row in body
    ]
    return Text("\n").join(lines)
