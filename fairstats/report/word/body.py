"""The blocks of the document tree, as Word paragraphs and tables."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count

from docx.document import Document
from docx.shared import Twips
from docx.text.paragraph import Paragraph as WordParagraph

from fairstats.report import tree
from fairstats.report.word import styles
from fairstats.report.word.bookmarks import SECTION_NUMBER, Bookmark, has_sections
from fairstats.report.word.markup import add_field, begin_field, element, end_field
from fairstats.report.word.pages import Pages
from fairstats.report.word.tables import add_table
from fairstats.report.word.text import add_picture, add_runs

_STYLE_OF = {
    "body": "Normal",
    "headline": "Headline",
    "byline": "Byline",
    "legend": "Legend",
    "note": "Note",
    "warning": "Warning",
}
_STYLE_WITHIN = {"callout": "Callout", "signature": "Signature", "contents": "toc 1"}
_HEADING_WITHIN = {"callout": "Callout Heading", "contents": "TOC Heading"}
_LONG_TITLE = 70
_LOGO = (160, 36)
# In points: a caption must fit above a chart on the same page.
_ROOM_FOR_CAPTION = 70


class Body:
    def __init__(
        self, document: Document, pages: Pages, blocks: list[tree.Block], bookmarks: Mapping[str, Bookmark]
    ) -> None:
        self._document = document
        self._pages = pages
        self._blocks = blocks
        self._bookmarks = bookmarks
        every = tree.walk(blocks)
        self._has_units = sum(isinstance(block, tree.Group) and block.kind == "unit" for block in every) > 1
        self._written: list[WordParagraph] = []
        self._numbered: Counter[str] = Counter()
        self._bookmark_numbers = count()
        self._waiting_anchors: list[str] = []
        self._starts_page = False
        self._after_table = False

    def write(self) -> None:
        self._add(self._blocks)
        if self._after_table:
            self._paragraph("Spacer")

    def _add(self, blocks: Iterable[tree.Block], within: tree.GroupKind | None = None, depth: int = 0) -> None:
        for block in blocks:
            match block:
                case tree.Anchor():
                    self._waiting_anchors.append(block.name)
                case tree.Paragraph() if _style_of(block, within) == "heading 1":
                    self._heading(block.runs)
                case tree.Paragraph():
                    self._paragraph(_style_of(block, within), block.runs)
                case tree.Items():
                    self._list(block, within, depth)
                case tree.Definition():
                    term = [*(replace(run, strong=True) for run in block.term), tree.Run("\t")]
                    self._entry(block.blocks, "Definition", "Definition Continue", within, depth, term)
                case tree.TableBlock():
                    self._table(block)
                    self._add(block.notes, within, depth)
                case tree.Figure():
                    self._figure(block, within)
                    self._add(block.notes, within, depth)
                case tree.Group():
                    self._group(block)

    def _paragraph(self, style: str, runs: Iterable[tree.Run] = ()) -> WordParagraph:
        paragraph = self._document.add_paragraph()
        paragraph._p.style = styles.style_id(style)
        if self._starts_page:
            paragraph.paragraph_format.page_break_before = True
        marks = {next(self._bookmark_numbers): self._bookmarks[name].name for name in self._waiting_anchors}
        paragraph._p.extend(element("bookmarkStart", id=number, name=name) for number, name in marks.items())
        self._waiting_anchors, self._starts_page, self._after_table = [], False, False
        add_runs(paragraph, runs, self._bookmarks)
        # Around the text, so that a bookmark moves with its heading and is deleted with it.
        paragraph._p.extend(element("bookmarkEnd", id=number) for number in marks)
        self._written.append(paragraph)
        return paragraph

    def _heading(self, runs: list[tree.Run]) -> None:
        """Where sections are numbered, the style gives the number, and a heading such as "Methods" turns it off."""
        if any(self._bookmarks[name].section for name in self._waiting_anchors):
            title = replace(runs[0], text=SECTION_NUMBER.sub("", runs[0].text, count=1))
            self._paragraph("heading 1", [title, *runs[1:]])
            return
        paragraph = self._paragraph("heading 1", runs)
        if has_sections(self._bookmarks):
            paragraph._p.get_or_add_pPr().get_or_add_numPr().append(element("numId", val=styles.UNNUMBERED))

    def _list(self, items: tree.Items, within: tree.GroupKind | None, depth: int) -> None:
        level = min(depth, styles.LIST_LEVELS - 1)
        numbering = None if items.start is None else styles.new_numbering(self._document, level, items.start)
        for place, item in enumerate(items.items):
            if style := _STYLE_WITHIN.get(within or ""):
                # An indent of its own would break the box around a call-out.
                marker = "•" if items.start is None else f"{items.start + place}."
                self._entry(item, style, style, within, depth, [tree.Run(marker + " ")] * (within == "callout"))
                continue
            style = styles.list_style(numbering is not None, level)
            paragraph = self._entry(item, style, "List Continue", within, depth + 1, [])
            if numbering is not None:
                number = paragraph._p.get_or_add_pPr().get_or_add_numPr()
                number.extend([element("ilvl", val=level), element("numId", val=numbering)])

    def _entry(
        self,
        blocks: list[tree.Block],
        style: str,
        later_style: str,
        within: tree.GroupKind | None,
        depth: int,
        opening: list[tree.Run],
    ) -> WordParagraph:
        """A list's item or a definition. Returns its first paragraph."""
        first = self._paragraph(style, opening)
        is_empty = True
        for block in blocks:
            if isinstance(block, tree.Paragraph):
                add_runs(first if is_empty else self._paragraph(later_style), block.runs, self._bookmarks)
            else:
                self._add([block], within, depth)
            is_empty = is_empty and isinstance(block, tree.Anchor)
        return first

    def _caption(self, runs: list[tree.Run]) -> None:
        paragraph = self._paragraph("caption")
        numbered = tree.NUMBERED.match(runs[0].text)
        # Word counts a field from 1, so a number out of that order, as in an exhibit, must stay text.
        if numbered and numbered[2] == str(self._numbered[numbered[1]] + 1):
            self._numbered[numbered[1]] += 1
            add_runs(paragraph, [replace(runs[0], text=f"{numbered[1]} ")], {})
            add_field(paragraph, rf"SEQ {numbered[1]} \* ARABIC", numbered[2])
            for run in paragraph.runs:
                run.bold = runs[0].strong or None
            runs = [replace(runs[0], text=runs[0].text[numbered.end() :]), *runs[1:]]
        add_runs(paragraph, runs, self._bookmarks)

    def _table(self, table: tree.TableBlock) -> None:
        if table.caption:
            self._caption(table.caption)
        elif self._after_table or self._starts_page:
            # Word joins tables that touch.
            self._paragraph("Spacer")
        add_table(self._document, table, self._pages.text_width, self._bookmarks)
        self._after_table = True

    def _figure(self, figure: tree.Figure, within: tree.GroupKind | None) -> None:
        if figure.caption:
            self._caption(figure.caption)
        room = (self._pages.text_width, self._pages.text_height - _ROOM_FOR_CAPTION)
        for picture in figure.pictures:
            paragraph = self._paragraph("Figure")
            add_picture(paragraph, picture, *(_LOGO if within == "masthead" else room))
            paragraph.paragraph_format.keep_with_next = bool(figure.notes) or None

    def _group(self, group: tree.Group) -> None:
        if group.kind == "unit" and self._has_units:
            headings = (each for each in tree.walk(group.blocks) if isinstance(each, tree.Paragraph) and each.level)
            self._pages.start_part(next((tree.text_of(each.runs) for each in headings), ""))
        start = len(self._written)
        self._add(group.blocks, group.kind)
        paragraphs = self._written[start:]
        if group.kind == "summary":
            self._starts_page = True
        elif group.kind == "signature":
            for place, paragraph in enumerate(paragraphs):
                paragraph.paragraph_format.keep_with_next = paragraph is not paragraphs[-1]
                # Word draws one rule over neighbours whose borders and indents are the same.
                if place % 2:
                    paragraph.paragraph_format.left_indent = Twips(1)
        elif group.kind == "contents" and not self._has_units:
            _make_contents([each for each in paragraphs if each._p.style == styles.style_id("toc 1")])


def _make_contents(entries: list[WordParagraph]) -> None:
    """Only Word knows the page numbers. The entries are links, and gain their numbers when it updates the table."""
    if entries:
        # LibreOffice shows nothing for a field within the contents, and updating them renews the numbers anyway.
        for entry in entries:
            for code in entry._p.xpath(".//w:r[w:fldChar or w:instrText]"):
                code.getparent().remove(code)
        links = entries[0]._p.xpath("*[not(self::w:pPr)]")
        begin_field(entries[0], r'TOC \o "1-1" \h \z')
        entries[0]._p.extend(links)
        end_field(entries[-1])


def _style_of(paragraph: tree.Paragraph, within: tree.GroupKind | None) -> str:
    if paragraph.kind == "byline" and within == "masthead":
        return "Subtitle"
    if not paragraph.level:
        return _STYLE_WITHIN.get(within or "", _STYLE_OF[paragraph.kind])
    if paragraph.level == 1:
        return "Long Title" if len(tree.text_of(paragraph.runs)) > _LONG_TITLE else "Title"
    # The first page's headings are small, and stay out of the contents.
    level = min(paragraph.level - (within != "summary"), 5)
    return _HEADING_WITHIN.get(within or "", f"heading {level}")
