"""A whole Word file."""

import datetime
import io
import zipfile

import docx
from docx.document import Document as WordDocument

from fairstats.report.logo import logo_address
from fairstats.report.parser import parse
from fairstats.report.templates import Subject, render
from fairstats.report.tree import Tree
from fairstats.report.word.body import Body
from fairstats.report.word.bookmarks import bookmarks_of, has_sections
from fairstats.report.word.markup import element
from fairstats.report.word.pages import WORKING_COPY, Pages
from fairstats.report.word.styles import set_styles

_LONGEST_PROPERTY = 255
# What python-docx's blank document holds about itself.
_LEFTOVERS = ("/thumbnail", "/extended-properties", "/stylesWithEffects", "/customXml")


def render_word(subject: Subject) -> bytes:
    return word_bytes(paged_tree(subject), subject.settings.paper, subject.settings.date)


def paged_tree(subject: Subject) -> Tree:
    """What the PDF says, so that sections, tables and figures have the same numbers in both."""
    logo = logo_address(subject.settings.logo)
    # resvg can shape any script, so every label stays in its chart.
    return parse(render(subject, medium="pdf", logo=logo, overlays_labels=False))


def word_bytes(tree: Tree, paper: str, date: datetime.date, mark: bytes = b"") -> bytes:
    """`mark` is the archive's comment."""
    document = _blank()
    pages = Pages(document, tree, paper)
    bookmarks = bookmarks_of(tree.blocks)
    set_styles(document, tree.language, pages.text_width, numbered_headings=has_sections(bookmarks))
    Body(document, pages, tree.blocks, bookmarks).write()
    properties = document.core_properties
    properties.title = tree.title[:_LONGEST_PROPERTY]
    properties.author = properties.last_modified_by = tree.author[:_LONGEST_PROPERTY]
    properties.language = tree.language
    properties.comments = WORKING_COPY
    properties.created = properties.modified = datetime.datetime.combine(date, datetime.time())
    saved = io.BytesIO()
    document.save(saved)
    return _without_times(saved, mark)


def _blank() -> WordDocument:
    document = docx.Document()
    for relations in (document.part.package.rels, document.part.rels):
        for key in [key for key, each in relations.items() if each.reltype.endswith(_LEFTOVERS)]:
            del relations[key]
    # Without this, Word opens the file in the mode of an old release.
    mode = element("compatSetting", name="compatibilityMode", uri="http://schemas.microsoft.com/office/word", val=15)
    document.settings.element[:] = [element("compat", mode)]
    return document


def _without_times(saved: io.BytesIO, comment: bytes) -> bytes:
    """python-docx stamps each part of the archive with the time."""
    fixed = io.BytesIO()
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(fixed, "w") as archive:
        archive.comment = comment
        for name in source.namelist():
            archive.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)
    return fixed.getvalue()
