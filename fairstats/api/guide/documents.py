"""The documents that a result can give."""

import datetime
import pickle
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from fairstats.api.outputs import Outputs
from fairstats.api.result import AuditResult, Result, write
from fairstats.kinds.registry import kind_of
from fairstats.kinds.standard import Document as Document
from fairstats.progress import Progress
from fairstats.report.pdf import missing_pango as missing_pango
from fairstats.report.save import File
from fairstats.results.review import Report, named_audits


def documents_of(result: Result[Report]) -> tuple[Document, ...]:
    """The main one first."""
    if not isinstance(result, AuditResult):
        return ("analysis",)
    spec = result._results.settings
    kind = kind_of(spec)
    filings = [each.document for each in kind.filings if each.is_offered(spec)]
    documents: list[Document] = [kind.main_document, "analysis", *filings]
    return tuple(dict.fromkeys(documents))


def worksheets_of(result: Result[Report]) -> dict[str, str | None]:
    """The audit that each worksheet of raises is of. A review's are "raises_1" and so on, by the audit's place."""
    if result._results.settings.hide_under:
        return {}
    return {
        "raises" if name is None else f"raises_{place}": name
        for place, (name, audit) in enumerate(named_audits(result._results).items(), 1)
        if audit.remedy and audit.remedy.worksheet
    }


def formats_of(result: Result[Report]) -> dict[str, tuple[str, ...]]:
    """The extensions to offer, by document; and under "each_listing" and the like, those of one for each split."""
    spec, documents = result._results.settings, documents_of(result)
    tables = [each.document for each in kind_of(spec).filings if each.has_table]
    formats: dict[str, tuple[str, ...]] = {
        each: ("pdf", "docx", "csv", "html") if each in tables else ("pdf", "docx", "html") for each in documents
    }
    formats["analysis"] = ("pdf", "docx", "xlsx", "html", "json")
    formats |= dict.fromkeys(worksheets_of(result), ("xlsx", "csv"))
    if result._inputs and not spec.hide_under:
        formats["backup"] = ("zip",)
    has_splits = isinstance(result, AuditResult) and spec.split_names
    return formats | {f"each_{document}": ("pdf", "docx") for document in documents if has_splits}


def date_of(result: Result[Report]) -> datetime.date:
    return result._results.settings.date


def keep(result: Result[Report], path: Path) -> None:
    """With what a backup needs, which a result's own pickle leaves out. Nobody else may be able to write the file."""
    path.write_bytes(pickle.dumps((type(result), result._results, result._inputs, result._workings)))


def kept(path: Path) -> Any:
    kind, *parts = pickle.loads(path.read_bytes())
    return kind(*parts)


def save_splits(result: AuditResult, folder: Path, document: Document, extension: str, progress: Progress) -> None:
    """As the result's own method does, with a count of the documents."""

    def counted(files: Sequence[File]) -> Iterator[File]:
        for done, file in enumerate(files):
            progress(done, len(files))
            yield file

    write(result, Outputs(per_split=folder, per_split_format=[extension], per_split_document=document), counted)
