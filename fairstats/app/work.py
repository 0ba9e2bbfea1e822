"""What is done in a child process. Each function is a call or two of the API.

The server imports this only to name the functions, so those that load the statistics import them when they are called.
"""

import re
import shutil
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fairstats.api.guide import documents, files, outcomes, saved, setup
from fairstats.api.guide.documents import Document
from fairstats.api.guide.files import DataFile, Layout
from fairstats.api.guide.setup import Preview, Setup
from fairstats.api.result import AuditResult
from fairstats.app.tasks import Workspace
from fairstats.app.wording import voice

if TYPE_CHECKING:
    from fairstats.api.review import ReviewResult

SETTINGS_FILE = "settings.toml"
_COMPARING = "Comparing the groups"
_RESULT_FILE = "result.pickle"
_PUBLIC_NAMES = {
    "summary": "summary",
    "listing": "employee-listing",
    "workers_copy": "workers-copy",
    "authority_copy": "authority-copy",
}


@dataclass(frozen=True, slots=True)
class Made:
    """A result, whose pages are in its task's folder."""

    stem: str
    """From its title or its data's file, for the names of the downloads that are not public."""
    date: str
    documents: tuple[Document, ...]
    formats: dict[str, tuple[str, ...]]
    """By document; "each_listing" and the like are a ZIP file of one for each split."""
    worksheets: dict[str, str | None]
    """Those of the documents that list raises, each with its audit's name if this is a review."""
    has_settings: bool
    no_pdf: str | None
    """Why no PDF can be made."""

    def file_name(self, document: str, extension: str) -> str:
        """That of a public document holds nothing of the audit but its date."""
        own = document.removeprefix("each_")
        name = _PUBLIC_NAMES.get(own) or f"{self.stem}-{own}"
        if own in self.worksheets:
            name = "-".join([self.stem, "confidential", "raises", *_first_words(self.worksheets[own] or "")])
        elif own == "backup" or (own == "analysis" and self.documents[1:]):
            name = f"{self.stem}-confidential-{own}"
        elif own == document == "listing" and "each_listing" in self.formats:
            name = "employers-copy-of-all-listings"
        name += f"-{self.date}"
        return f"{name}.{extension}" if own == document else f"{name}-{extension}.zip"


def _first_words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.lower())[:8]


def _first_report() -> None:
    from fairstats.api import typed_counts

    with tempfile.TemporaryDirectory() as folder:
        typed_counts.compare({"A": (48, 80), "B": (12, 40)}).save(Path(folder, "report.html"))


REHEARSALS = (_first_report, documents.missing_pango)
"""For while the user is busy. They load SciPy, the templates and WeasyPrint, which is most of a small audit's time."""


def look_at(workspace: Workspace, path: Path, reading: dict[str, Any]) -> DataFile:
    return files.look_at(path, reading, workspace.bar(f"Reading {path.name}"))


def open_saved(workspace: Workspace, path: Path) -> saved.Saved:
    workspace.begin(f"Opening {path.name}")
    return saved.open_saved(path)


def propose_layout(workspace: Workspace, given: list[DataFile]) -> Layout:
    workspace.begin("Looking for columns that the files share")
    return files.propose_layout(given)


def matches(workspace: Workspace, tables: Setup) -> Any:
    return setup.matches(tables, workspace.bar("Matching the rows"))


def count_values(
    workspace: Workspace, tables: Setup, decision: str, reasons: str | None
) -> dict[str, list[outcomes.Value]]:
    return outcomes.count_values(tables, decision, reasons, workspace.bar("Counting the outcomes"))


def preview(workspace: Workspace, audit: Setup) -> Preview:
    return setup.preview(audit, workspace.folder / "tally.pickle", workspace.bar("Accounting for every row"))


def run_audit(workspace: Workspace, audit: Setup) -> Made:
    result = audit.plan().run(workspace.bar("Reading the files"), workspace.bar(_COMPARING))
    return _store_result(workspace, result, {"data": audit.data} | audit.settings)


def run_review(workspace: Workspace, audits: dict[str, Setup], settings: dict[str, Any]) -> Made:
    from fairstats.api.review import plan_review

    spec = saved.gathered({name: {"data": each.data} | each.settings for name, each in audits.items()}, settings)
    job = plan_review(spec, {})
    job = replace(job, audits={name: audits[name].reused_in(each) for name, each in job.audits.items()})
    return _store_result(workspace, job.run(lambda name: workspace.bar(name.replace("Analysing", _COMPARING))), spec)


def compare(workspace: Workspace, counts: dict[str, tuple[int, int]], adverse: bool) -> Made:
    from fairstats.api import typed_counts

    return _store_result(workspace, typed_counts.compare(counts, adverse=adverse), None)


def _store_result(workspace: Workspace, result: "AuditResult | ReviewResult", spec: dict[str, Any] | None) -> Made:
    workspace.begin("Writing the report")
    kinds = documents.documents_of(result)
    for document in kinds:
        _save(result, workspace.folder / f"{document}.html", document)
    documents.keep(result, workspace.folder / _RESULT_FILE)
    date = documents.date_of(result).isoformat()
    if spec:
        (workspace.folder / SETTINGS_FILE).write_text(saved.settings_text({"date": date} | spec), encoding="utf-8")
    name = (spec.get("title") or (spec["data"][0].stem if "data" in spec else "review")) if spec else "counts"
    advice = documents.missing_pango()
    no_pdf = advice.worded(voice).replace("`", "") if advice else None
    formats, worksheets = documents.formats_of(result), documents.worksheets_of(result)
    return Made("-".join(_first_words(name)), date, kinds, formats, worksheets, bool(spec), no_pdf)


def _save(result: "AuditResult | ReviewResult", path: Path, document: Document) -> Path:
    return result.save(path, document=document) if isinstance(result, AuditResult) else result.save(path)


def _result_in(folder: Path) -> Any:
    """The pickle is this app's own, in a folder that no upload reaches."""
    return documents.kept(folder / _RESULT_FILE)


def write(workspace: Workspace, folder: Path, document: Document, extension: str) -> Path:
    workspace.begin("Laying out the pages" if extension == "pdf" else "Writing")
    return _save(_result_in(folder), workspace.folder / f"{document}.{extension}", document)


def write_splits(workspace: Workspace, folder: Path, document: Document, extension: str) -> Path:
    """One kind of document to a ZIP file, so that no handout travels with an analysis."""
    splits, bar = workspace.folder / "splits", workspace.bar("Writing each document")
    documents.save_splits(_result_in(folder), splits, document, extension, bar)
    return Path(shutil.make_archive(str(splits), "zip", splits))


def write_raises(workspace: Workspace, folder: Path, audit: str | None, extension: str) -> Path:
    workspace.begin("Listing the raises")
    whole = _result_in(folder)
    result: AuditResult = whole if audit is None else whole.audits[audit]
    return result.save_raises(workspace.folder / f"raises.{extension}")


def write_backup(workspace: Workspace, folder: Path) -> Path:
    workspace.begin("Tracing each row")
    _result_in(folder).save_backup(backup := workspace.folder / "backup")
    return Path(shutil.make_archive(str(backup), "zip", backup))


def verify(workspace: Workspace, report: Path, data: list[Path], supplied: dict[str, Path]) -> dict[str, Any]:
    workspace.begin("Opening the report")
    from fairstats.api.verify import verify_with_progress

    return verify_with_progress(report, data or None, workspace.bar, voice, **supplied).to_dict()
