"""HTML to the document tree. docs/templates.md lists the elements and classes that are given a meaning here."""

import base64
import binascii
import copy
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import get_args
from urllib.parse import unquote_to_bytes
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import tinyhtml5

from fairstats.report.tree import (
    Anchor,
    Block,
    Cell,
    CellLook,
    Definition,
    Figure,
    Group,
    GroupKind,
    Items,
    Paragraph,
    ParagraphKind,
    Picture,
    Run,
    TableBlock,
    Tree,
)

_SVG_NAMESPACE = "http://www.w3.org/2000/svg"
_SVG = f"{{{_SVG_NAMESPACE}}}svg"
_UNSEEN = {"head", "style", "script", "template", "caption", "figcaption"}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_CONTAINERS = {"div", "section", "article", "header", "footer", "main", "nav", "aside", "blockquote", "address"}
_BLOCKS = {*_HEADINGS, *_CONTAINERS, "p", "pre", "hr", "ul", "ol", "li", "dl", "dt", "dd", "table", "tr", "figure"}
_PARAGRAPH_CLASSES: tuple[ParagraphKind, ...] = ("warning", "note", "headline", "byline", "legend")
_GROUPS: dict[str, GroupKind] = {
    "header": "masthead",
    "nav": "contents",
    "aside": "callout",
    ".draft": "callout",
    ".signature": "signature",
    ".unit": "unit",
    "#summary": "summary",
}
_SPACES = re.compile(r"[ \t\r\n]+")
_DATA_ADDRESS = re.compile(r"data:image/([\w+]+)([^,]*),(.*)", re.DOTALL)
_PLAIN = Run()

_Content = Iterable[str | Element]


def parse(html: str) -> Tree:
    """Read a page, with the HTML parser that the PDF is typeset from."""
    root = tinyhtml5.parse(html, namespace_html_elements=False)
    author = root.find("head/meta[@name='author']")
    date = next((element for element in root.iter() if "date" in _classes(element)), None)
    _keep_typed_lines(root)
    return Tree(
        blocks=_blocks(root.iterfind("body"), _PLAIN),
        title=_words(root.find("head/title")),
        language=root.get("lang", "en"),
        author="" if author is None else author.get("content", ""),
        date=_words(date),
    )


def _classes(element: Element) -> list[str]:
    return element.get("class", "").split()


def _words(element: Element | None) -> str:
    return "" if element is None else _SPACES.sub(" ", "".join(element.itertext())).strip()


def _number(element: Element, attribute: str) -> int:
    value = element.get(attribute, "").strip()
    return int(value) if value.isdecimal() else 1


def _content(element: Element) -> Iterator[str | Element]:
    yield element.text or ""
    for child in element:
        # A comment's tag is no string.
        if isinstance(child.tag, str) and child.tag not in _UNSEEN:
            yield child
        yield child.tail or ""


def _keep_typed_lines(root: Element) -> None:
    """A user's statement keeps its lines."""
    for statements in [each for each in root.iter("dl") if "statements" in _classes(each)]:
        for value in statements.iter("dd"):
            content = list(_content(value))
            value.clear()
            for part in content:
                if isinstance(part, str):
                    for place, line in enumerate(part.split("\n")):
                        ElementTree.SubElement(value, "br" if place else "span").tail = line
                else:
                    part.tail = None
                    value.append(part)


def _is_block(part: str | Element) -> bool:
    return not isinstance(part, str) and (part.tag == "body" or any(each.tag in _BLOCKS for each in part.iter()))


def _blocks(content: _Content, style: Run, kind: ParagraphKind = "body") -> list[Block]:
    blocks: list[Block] = []
    for is_block, parts in groupby(content, _is_block):
        if is_block:
            found = [block for part in parts if not isinstance(part, str) for block in _block(part, style, kind)]
        else:
            found = _paragraph(_runs(parts, style), kind)
        for block in found:
            is_note = isinstance(block, Paragraph) and block.kind in ("note", "warning")
            if is_note and blocks and isinstance(blocks[-1], TableBlock | Figure):
                blocks[-1].notes.append(block)
            else:
                blocks.append(block)
    return blocks


def _paragraph(runs: list[Run], kind: ParagraphKind) -> list[Block]:
    if any(run.text.strip() for run in runs):
        return [Paragraph(runs, kind)]
    return [Figure([run.picture for run in runs if run.picture])] if runs else []


def _block(element: Element, style: Run, kind: ParagraphKind) -> list[Block]:
    classes, name = _classes(element), element.get("id")
    kind = next((each for each in _PARAGRAPH_CLASSES if each in classes), kind)
    style = _styled(element, style)
    blocks: list[Block]
    if element.tag in _HEADINGS:
        runs = _runs(_content(element), style)
        blocks = [Paragraph(runs, "heading", _HEADINGS[element.tag])] if runs else []
    elif element.tag in ("ul", "ol"):
        items = [_blocks([part], style, kind) for part in _content(element)]
        blocks = [Items([item for item in items if item], _number(element, "start") if element.tag == "ol" else None)]
    elif element.tag == "dl":
        blocks = _definitions(element, style, kind)
    elif element.tag == "table":
        blocks = _table(element)
    elif element.tag == "figure":
        blocks = _figure(element, style)
    else:
        blocks = _blocks(_content(element), style, kind)
    selectors = (element.tag, f"#{name}", *(f".{each}" for each in classes))
    if element.tag in _CONTAINERS and (group := next((_GROUPS[each] for each in selectors if each in _GROUPS), None)):
        blocks = [Group(group, blocks)]
    return [Anchor(name), *blocks] if name else blocks


def _definitions(element: Element, style: Run, kind: ParagraphKind) -> list[Block]:
    blocks: list[Block] = []
    for part in _content(element):
        if not isinstance(part, str) and part.tag == "dt":
            blocks.append(Definition(_runs(_content(part), style), []))
        elif not isinstance(part, str) and part.tag == "div":
            blocks += _definitions(part, style, kind)
        else:
            owner = blocks[-1].blocks if blocks and isinstance(blocks[-1], Definition) else blocks
            owner += _blocks([part], style, kind)
    return blocks


def _figure(element: Element, style: Run) -> list[Block]:
    """The caption goes to the first table or picture, and what follows that becomes its notes."""
    caption = _runs((part for each in element.iterfind("figcaption") for part in _content(each)), style)
    blocks = _blocks(_content(element), style)
    for place, block in enumerate(blocks):
        if isinstance(block, TableBlock | Figure):
            block.caption = caption or block.caption
            block.notes += blocks[place + 1 :]
            return blocks[: place + 1]
    return _paragraph(caption, "body") + blocks


def _table(element: Element) -> list[Block]:
    head, body = element.findall("thead/tr"), element.findall("tbody/tr") + element.findall("tfoot/tr")
    placed: dict[tuple[int, int], Cell] = {}
    text_columns = {0}
    for down, row in enumerate(head + body):
        across = 0
        for cell in (each for each in row if each.tag in ("th", "td")):
            while (down, across) in placed:
                across += 1
            columns = max(_number(cell, "colspan"), 1)
            rows = min(max(_number(cell, "rowspan"), 1), len(head) + len(body) - down)
            classes = _classes(cell) + _classes(row)
            look = next((each for each in get_args(CellLook) if each in classes), None)
            for below in range(rows):
                placed |= {(down + below, across + right): Cell(columns=0) for right in range(1, columns)}
                placed[down + below, across] = Cell([], columns, 0, look)
            placed[down, across] = Cell(_runs(_content(cell), _PLAIN), columns, rows, look)
            text_columns |= {across} if "text" in classes else set()
    if not placed:
        return []
    width = max(across for _, across in placed) + 1
    text_columns |= set(range(width)) if "text" in _classes(element) else set()
    text_columns |= {width - 1} if "findings" in _classes(element) else set()
    grid = [[placed.get((down, across)) or Cell() for across in range(width)] for down in range(len(head + body))]
    caption = _runs((part for each in element.iterfind("caption") for part in _content(each)), _PLAIN)
    header_rows = len(head) or int(all(cell.tag == "th" for cell in body[0]))
    return [TableBlock(grid, header_rows, frozenset(text_columns), caption)]


def _styled(element: Element, style: Run) -> Run:
    if element.tag in ("b", "strong"):
        style = replace(style, strong=True)
    elif element.tag in ("i", "em", "cite"):
        style = replace(style, italic=True)
    elif element.tag == "small":
        style = replace(style, small=True)
    elif element.tag == "a" and element.get("href", "").startswith("#"):
        style = replace(style, target=element.attrib["href"][1:])
    if "together" in _classes(element):
        style = replace(style, together=True)
    return replace(style, lacking=True) if "lacking" in _classes(element) else style


def _pieces(content: _Content, style: Run) -> Iterator[Run]:
    for part in content:
        if isinstance(part, str):
            yield replace(style, text=_SPACES.sub(" ", part))
        elif part.tag in (_SVG, "img"):
            yield replace(style, picture=_drawing(part) if part.tag == _SVG else _image(part))
        else:
            gap = replace(style, text="\n" if part.tag == "br" else " " if part.tag in (*_BLOCKS, "td", "th") else "")
            yield gap
            yield from _pieces(_content(part), _styled(part, style))
            yield replace(gap, text=gap.text.strip("\n"))


def _runs(content: _Content, style: Run) -> list[Run]:
    """Collapse white space as a browser does, and join runs that look alike."""
    runs: list[Run] = []
    for run in _pieces(content, style):
        if not runs or runs[-1].text.endswith((" ", "\n")):
            run = replace(run, text=run.text.lstrip(" " if runs else " \n"))
        if run.text and runs and replace(runs[-1], text=run.text) == run:
            runs[-1] = replace(run, text=runs[-1].text + run.text)
        elif run.text or run.picture:
            runs.append(run)
    while runs and not (runs[-1].picture or runs[-1].text.strip()):
        runs.pop()
    return [*runs[:-1], replace(runs[-1], text=runs[-1].text.rstrip())] if runs else []


def _drawing(element: Element) -> Picture:
    alt = element.get("aria-label") or _words(element.find("{*}title"))
    svg = copy.deepcopy(element)
    svg.tail = None
    for each in svg.iter():
        if isinstance(each.tag, str):
            each.tag = each.tag.removeprefix(f"{{{_SVG_NAMESPACE}}}")
        # The parser gives xmlns a namespace of its own, which cannot be written back.
        each.attrib = {name: value for name, value in each.items() if "xmlns" not in name}
    svg.set("xmlns", _SVG_NAMESPACE)
    return Picture(ElementTree.tostring(svg, encoding="utf-8"), is_svg=True, alt=alt)


def _image(element: Element) -> Picture | None:
    """Only a picture that is written into the page: a report fetches nothing."""
    if not (address := _DATA_ADDRESS.fullmatch(element.get("src", "").strip())):
        return None
    content = unquote_to_bytes(address[3])
    if address[2].endswith(";base64"):
        # One that is cut short is refused, by name, where it comes to be drawn.
        with suppress(binascii.Error):
            content = base64.b64decode(content + b"==")
    return Picture(content, is_svg=address[1] == "svg+xml", alt=element.get("alt", ""))
