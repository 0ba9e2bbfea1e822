"""The documents that a result can give."""

import datetime
from collections.abc import Iterator, Sequence
from pathlib import Path

from fairstats.api.outputs import Outputs
from fairstats.api.result import AuditResult, write
from fairstats.api.review import ReviewResult
from fairstats.kinds.registry import kind_of
from fairstats.kinds.standard import Document as Document
from fairstats.progress import Progress
from fairstats.report.pdf import missing_pango as missing_pango
from fairstats.report.save import File


def documents_of(result: AuditResult | ReviewResult) -> tuple[Document, ...]:
    """The main one first."""
    if isinstance(result, ReviewResult):
        return ("analysis",)
    spec = result._results.settings
    kind = kind_of(spec)
    filings = [each.document for each in kind.filings if each.is_offered(spec)]
    documents: list[Document] = [kind.main_document, "analysis", *filings]
    return tuple(dict.fromkeys(documents))


def formats_of(result: AuditResult | ReviewResult) -> dict[str, tuple[str, ...]]:
    """The extensions to offer, by document; and under "each_listing" and the like, those of one for each split."""
    spec, documents = result._results.settings, documents_of(result)
    tables = [each.document for each in kind_of(spec).filings if each.has_table]
    formats: dict[str, tuple[str, ...]] = {
        each: ("pdf", "docx", "csv", "html") if each in tables else ("pdf", "docx", "html") for each in documents
    }
    formats["analysis"] = ("pdf", "docx", "xlsx", "html", "json")
    if not spec.hide_under:
        remedy = result._results.remedy if isinstance(result, AuditResult) else None
        if remedy and remedy.worksheet is not None and len(remedy.worksheet):
            formats["raises"] = ("xlsx", "csv")
        if result._inputs:
            formats["backup"] = ("zip",)
    has_splits = isinstance(result, AuditResult) and spec.split_names
    return formats | {f"each_{document}": ("pdf", "docx") for document in documents if has_splits}


def date_of(result: AuditResult | ReviewResult) -> datetime.date:
    return result._results.settings.date


def save_splits(result: AuditResult, folder: Path, document: Document, extension: str, progress: Progress) -> None:
    """As the result's own method does, with a count of the documents."""

    def counted(files: Sequence[File]) -> Iterator[File]:
        for done, file in enumerate(files):
            progress(done, len(files))
            yield file

    write(result, Outputs(per_split=folder, per_split_format=[extension], per_split_document=document), counted)
