"""Reads a PDF's attachments and text with PDFium."""

import ctypes
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import Element, SubElement

import pypdfium2
from pypdfium2 import raw

from fairstats.errors import InputError
from fairstats.verification import limits

_OWN_FONT = "Report-Sans"
_UNTAGGED = -1
# PDFium marks a hyphen at the end of a line.
_HYPHENS = str.maketrans("\x02\ufffe", "--")


@dataclass(frozen=True, slots=True)
class Page:
    tagged: Element
    """The body text, under the tags that make a PDF accessible, named as in HTML."""
    untagged: str
    """Any other text, such as the running header and footer."""
    positions: list[tuple[float, ...]]
    """Where each piece of the body text starts."""
    needs_other_font: bool
    """Whether some text is in a fallback font, or spelt in code points for want of one."""
    has_annotation: bool
    """Other than a link."""


@contextmanager
def opened(content: bytes, name: str) -> Iterator[Any]:
    try:
        with closing(pypdfium2.PdfDocument(content)) as document:
            if len(document) > limits.MOST_PAGES:
                raise InputError.of("pdf_too_long", name=name, most=limits.MOST_PAGES)
            yield document
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise InputError.of("pdf_encrypted", name=name) from None
        raise InputError.of("pdf_damaged", name=name) from None


def attached_files(content: bytes, name: str) -> Iterator[tuple[str, bytes]]:
    with opened(content, name) as document:
        total, size = 0, ctypes.c_ulong()
        for index in range(document.count_attachments()):
            attachment = document.get_attachment(index)
            raw.FPDFAttachment_GetFile(attachment, None, 0, size)
            total += size.value
            if total > limits.LARGEST_ATTACHMENTS or index >= limits.MOST_ATTACHMENTS:
                raise InputError.of("pdf_unpacks_too_large", name=name)
            yield attachment.get_name(), bytes(attachment.get_data()) if size.value else b""


def read_pages(content: bytes, name: str) -> list[Page]:
    with opened(content, name) as document:
        return [_read_page(page) for page in document]


def _read_page(page: Any) -> Page:
    with closing(page):
        texts: dict[int, str] = defaultdict(str)
        positions, fonts, tagged = [], set(), Element("body")
        for item in page.get_objects([raw.FPDF_PAGEOBJ_TEXT], textpage=page.get_textpage()):
            mark = _mark(item)
            texts[mark] += item.extract().translate(_HYPHENS)
            fonts.add(item.get_font().get_base_name())
            if mark != _UNTAGGED:
                positions.append(item.get_matrix().get())
        tree = raw.FPDF_StructTree_GetForPage(page)
        for index in range(raw.FPDF_StructTree_CountChildren(tree)):
            _add_element(tagged, raw.FPDF_StructTree_GetChildAtIndex(tree, index), texts)
        raw.FPDF_StructTree_Close(tree)
        needs_other_font = any(_OWN_FONT not in font for font in fonts) or "[U+" in "".join(tagged.itertext())
        return Page(tagged, " ".join(texts.values()), positions, needs_other_font, _has_annotation(page))


def _mark(item: Any) -> int:
    """The marked-content id that ties an object to a tag. A chart's text has that of the chart."""
    mark: int = raw.FPDFPageObj_GetMarkedContentID(item)
    return _mark(item.container) if mark == _UNTAGGED and item.container else mark


def _add_element(parent: Element, tagged: Any, texts: dict[int, str]) -> None:
    """Moves the element's text out of `texts`, where it is listed by its marked-content id."""
    if not tagged:
        return  # It draws nothing on this page.
    kind = ctypes.create_string_buffer(64)
    raw.FPDF_StructElement_GetType(tagged, kind, len(kind))
    element = SubElement(parent, kind.raw.decode("utf-16-le", errors="replace").rstrip("\0").lower())
    for index in range(raw.FPDF_StructElement_CountChildren(tagged)):
        if (mark := raw.FPDF_StructElement_GetChildMarkedContentID(tagged, index)) != _UNTAGGED:
            SubElement(element, "span").text = f"{texts.pop(mark, '')} "
        else:
            _add_element(element, raw.FPDF_StructElement_GetChildAtIndex(tagged, index), texts)


def _has_annotation(page: Any) -> bool:
    kinds = set()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kinds.add(raw.FPDFAnnot_GetSubtype(annotation))
        raw.FPDFPage_CloseAnnot(annotation)
    return bool(kinds - {raw.FPDF_ANNOT_LINK})
