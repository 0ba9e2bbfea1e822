"""The formats and documents that can be written, and the renderer of each.

To add a format, write a renderer in this package and list it here. Documents are made from the tree that `parser.py`
reads from the HTML.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import get_args

from fairstats.errors import InputError
from fairstats.kinds.filing import Filing
from fairstats.kinds.registry import KINDS, kind_of
from fairstats.kinds.standard import Document
from fairstats.results.audit import Results
from fairstats.results.public import Public
from fairstats.results.review import Report, Review

# Each format's module is imported only when it is asked for.
_DOCUMENTS = {
    ".html": ("html", "render_html"),
    ".pdf": ("pdf", "render_pdf"),
    ".docx": ("word", "render_word"),
    ".md": ("markdown", "render_markdown"),
}
_DATA = {
    ".json": ("json_text", "json_text"),
    ".csv": ("tables", "csv_bytes"),
    ".xlsx": ("workbook", "workbook_bytes"),
}
DOCUMENT_FORMATS = tuple(_DOCUMENTS)
FORMATS = (*_DOCUMENTS, *_DATA)


def subject_of(results: Report, document: Document | None = None) -> Report | Public:
    """All that a document's renderer gets."""
    if isinstance(results, Review) or not (filing := kind_of(results.settings).filing_in(document)):
        return results
    return filing.record(results)


def render(results: Report, extension: str, document: Document | None = None) -> bytes:
    """One file's contents."""
    module, function = (_DOCUMENTS | _DATA)[extension]
    renderer = getattr(import_module(f"fairstats.report.{module}"), function)
    filing = None if isinstance(results, Review) else kind_of(results.settings).filing_in(document)
    if not filing or extension not in filing_formats(filing):
        content = renderer(results)
    elif extension == ".csv":
        content = import_module("fairstats.report.tables").plain_csv(filing.table(subject_of(results, document)))
    else:
        content = renderer(subject_of(results, document))
    return content.encode() if isinstance(content, str) else bytes(content)


def renderers(parts: Sequence[Results], extension: str, document: Document) -> list[Callable[[], bytes]]:
    """For each part, the call that gives `render` of it. PDFs are made together, from when the first is asked for."""
    if extension != ".pdf":
        return [partial(render, part, extension, document) for part in parts]
    made: list[bytes] = []

    def each_pdf() -> Iterator[bytes]:
        from fairstats.report.pdf import render_pdfs

        yield from render_pdfs([subject_of(part, document) for part in parts])

    def content(place: int) -> bytes:
        # To ask beyond the last one ends the processes that made them.
        made.extend(islice(pdfs, max(0, place + 1 - len(made)) if place + 1 < len(parts) else None))
        return made[place]

    pdfs = each_pdf()
    return [partial(content, place) for place in range(len(parts))]


def check_format(path: Path, report: str, document: Document | None) -> None:
    if document not in (None, *get_args(Document)):
        raise InputError.of("no_such_document", document=document)
    allowed = FORMATS
    if document not in (None, "analysis"):
        if not (filing := KINDS[report].filing_in(document)):
            owner = next(name for name, kind in KINDS.items() if kind.filing_in(document))
            raise InputError.of("document_of_other_report", document=document, report=owner)
        allowed = filing_formats(filing)
    if path.suffix.lower() not in allowed:
        raise InputError.of("unknown_extension", path=path, allowed=" ".join(allowed))


def filing_formats(filing: Filing) -> tuple[str, ...]:
    return (*DOCUMENT_FORMATS, ".csv") if filing.has_table else DOCUMENT_FORMATS
