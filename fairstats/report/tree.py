"""The document tree: what a page says and shows, from which every format but HTML and PDF is made."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

ParagraphKind = Literal["body", "heading", "headline", "byline", "legend", "note", "warning"]
GroupKind = Literal["masthead", "summary", "contents", "callout", "signature", "unit"]
CellLook = Literal["strong", "suggestive", "weak", "total", "quiet"]

# The start of a numbered caption, such as "Table 3." or "Figure A1."
NUMBERED = re.compile(r"([^\W\d_]+)\s([A-Z]?\d+)(?=[.:](?:\s|$))")


@dataclass(frozen=True, slots=True)
class Picture:
    content: bytes
    is_svg: bool
    alt: str


@dataclass(frozen=True, slots=True)
class Run:
    """Text in one style, in which a newline breaks the line; or a picture among the text."""

    text: str = ""
    strong: bool = False
    italic: bool = False
    small: bool = False
    lacking: bool = False
    together: bool = False
    """Not to be broken across lines."""
    target: str | None = None
    """The anchor that it links to."""
    picture: Picture | None = None


@dataclass(slots=True)
class Paragraph:
    runs: list[Run]
    kind: ParagraphKind = "body"
    level: int = 0
    """Of a heading: 1 is the title."""


@dataclass(slots=True)
class Anchor:
    """A place that links lead to."""

    name: str


@dataclass(slots=True)
class Items:
    items: list[list["Block"]]
    start: int | None = None
    """The first item's number, or None for bullets."""


@dataclass(slots=True)
class Definition:
    term: list[Run]
    blocks: list["Block"]


@dataclass(slots=True)
class Cell:
    runs: list[Run] = field(default_factory=list)
    columns: int = 1
    """How many it covers. 0 is a place that a cell to its left covers."""
    rows: int = 1
    """How many it covers. 0 is a place that a cell above it covers."""
    look: CellLook | None = None


@dataclass(slots=True)
class TableBlock:
    rows: list[list[Cell]]
    """Each has a cell for every column."""
    header_rows: int
    text_columns: frozenset[int]
    """Those that hold words, and so are set to the left."""
    caption: list[Run] = field(default_factory=list)
    notes: list["Block"] = field(default_factory=list)


@dataclass(slots=True)
class Figure:
    pictures: list[Picture]
    caption: list[Run] = field(default_factory=list)
    notes: list["Block"] = field(default_factory=list)


@dataclass(slots=True)
class Group:
    """A part of the page that has a layout of its own."""

    kind: GroupKind
    blocks: list["Block"]


Block = Paragraph | Anchor | Items | Definition | TableBlock | Figure | Group


@dataclass(frozen=True, slots=True, kw_only=True)
class Tree:
    blocks: list[Block]
    title: str
    language: str
    author: str
    date: str
    """As the page words it."""

    @property
    def legend(self) -> str:
        paragraphs = (block for block in walk(self.blocks) if isinstance(block, Paragraph))
        return next((text_of(each.runs) for each in paragraphs if each.kind == "legend"), "")


def text_of(runs: Iterable[Run]) -> str:
    return "".join(run.text for run in runs).replace("\n", " ")


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """Every block in reading order, each before those that it holds."""
    for block in blocks:
        yield block
        match block:
            case Group(blocks=inner) | Definition(blocks=inner) | TableBlock(notes=inner) | Figure(notes=inner):
                yield from walk(inner)
            case Items(items=items):
                yield from walk(inner for item in items for inner in item)
