"""The short view, for a terminal."""

import io

from rich import box
from rich.cells import cell_len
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
        emoji=False,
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
    head, *body = ([Text("\n").join(map(_text, cell)) for cell in row] for row in table.lines)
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
        return _stacked(*([_text(cell) for cell in row] for row in table.rows))
    drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0), header_style="")
    widths = list(least)
    # The cells get their room before the headings do, and those that lack least are served first.
    for rows in (body, [head]):
        lacking = [max((_width(row[at]) for row in rows), default=0) - width for at, width in enumerate(widths)]
        for place, column in enumerate(sorted(range(len(head)), key=lacking.__getitem__)):
            more = max(0, min(lacking[column], spare // (len(head) - place)))
            widths[column] += more
            spare -= more
    for column, name in enumerate(head):
        drawn.add_column(
            name, justify="left" if table.is_text(column) else "right", width=widths[column], overflow="fold"
        )
    for row in body:
        drawn.add_row(*row)
    return drawn


def _width(cell: Text) -> int:
    return max(map(cell_len, cell.plain.split("\n")))


def _least_width(cell: Text, is_text: bool) -> int:
    if not is_text:
        return _width(cell)
    return min(_width(cell), max(_NARROWEST_LABEL, *(min(len(word), 16) for word in cell.plain.split() or [""])))


def _stacked(head: list[Text], *body: list[Text]) -> RenderableType:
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
