"""The document tree as plain passages and tables, for Markdown, the terminal and the workbook."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Literal

from fairstats.report import tree
from fairstats.report.parser import parse

Run = tuple[str, bool]
"""Some text, and whether it is strong."""


@dataclass
class Passage:
    kind: Literal["heading", "paragraph", "item", "caption"]
    runs: list[Run]
    level: int = 0
    """Of a heading; or how many lists hold an item's own."""
    marker: str = "-"
    """Of an item: a dash or its number."""


@dataclass
class PlainTable:
    cells: list[list[tree.Cell]]
    text_columns: frozenset[int]

    @cached_property
    def rows(self) -> list[list[list[Run]]]:
        """The first holds the column names."""
        return [[_cell(cell.runs) for cell in row] for row in self.cells]

    @property
    def lines(self) -> list[list[list[list[Run]]]]:
        """The same cells, with any smaller text on a line of its own and not in brackets."""
        return [[_lines(cell.runs) for cell in row] for row in self.cells]

    def is_text(self, column: int) -> bool:
        """Whether a column holds words, and so is set to the left."""
        return column in self.text_columns


def outline(html: str) -> list[Passage | PlainTable]:
    """Read a page. Charts and the table of contents are passed over."""
    return list(_flattened(parse(html).blocks))


def words_of(runs: list[Run]) -> str:
    return "".join(text for text, _ in runs)


def _flattened(blocks: Iterable[tree.Block]) -> Iterator[Passage | PlainTable]:
    for block in blocks:
        match block:
            case tree.Paragraph():
                yield Passage("heading" if block.level else "paragraph", _plain(block.runs), block.level)
            case tree.Items():
                for number, item in enumerate(block.items, block.start or 0):
                    yield from _item(item, "-" if block.start is None else f"{number}.")
            case tree.Definition(blocks=[tree.Paragraph(runs=runs), *rest]):
                yield from _item([tree.Paragraph([*block.term, tree.Run(": "), *runs]), *rest], "-")
            case tree.Definition():
                yield from _item([tree.Paragraph(block.term), *block.blocks], "-")
            case tree.TableBlock():
                if block.caption:
                    yield Passage("caption", _plain(block.caption))
                yield PlainTable(block.rows, block.text_columns)
                yield from _flattened(block.notes)
            case tree.Figure():
                yield from _flattened(block.notes)
            case tree.Group() if block.kind != "contents":
                yield from _flattened(block.blocks)


def _item(blocks: list[tree.Block], marker: str) -> Iterator[Passage | PlainTable]:
    for place, block in enumerate(_flattened(blocks)):
        if isinstance(block, Passage) and block.kind == "item":
            yield replace(block, level=block.level + 1)
        elif isinstance(block, Passage) and not place:
            yield Passage("item", block.runs, marker=marker)
        else:
            yield block


def _lines(runs: list[tree.Run]) -> list[list[Run]]:
    return list(filter(None, (_plain(list(some)) for _, some in groupby(runs, lambda run: run.small))))


def _cell(runs: list[tree.Run]) -> list[Run]:
    """A cell's smaller second line goes in brackets."""
    parts: list[tree.Run] = []
    for small, some in groupby(runs, lambda run: run.small):
        is_second = small and any(run.text.strip() for run in parts)
        parts += [*[tree.Run(" (")] * is_second, *some, *[tree.Run(")")] * is_second]
    return _plain(parts)


def _plain(runs: list[tree.Run]) -> list[Run]:
    """Join runs that are alike in strength. A space between two stays with the first, as Markdown needs."""
    joined: list[Run] = []
    for run in runs:
        text = run.text.replace("\n", " ")
        if joined and (joined[-1][1] == run.strong or not text.strip()):
            joined[-1] = (joined[-1][0] + text, joined[-1][1])
        elif text.strip():
            if joined and text.startswith(" "):
                joined[-1] = (joined[-1][0] + " ", joined[-1][1])
            joined.append((text.lstrip(), run.strong))
    return [(re.sub(" +", " ", text), strong) for text, strong in joined]
