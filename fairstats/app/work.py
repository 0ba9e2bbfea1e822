"""What is done in a child process. Each function is a call or two of the API."""

import pickle
import re
import shutil
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from fairstats.api import typed_counts
from fairstats.api.guide import documents, files, outcomes, saved, setup
from fairstats.api.guide.documents import Document
from fairstats.api.guide.files import DataFile, Layout
from fairstats.api.guide.setup import Preview, Setup
from fairstats.api.result import AuditResult
from fairstats.api.review import ReviewResult, plan_review
from fairstats.api.verify import verify_with_progress
from fairstats.app.tasks import Workspace
from fairstats.app.wording import voice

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
    has_settings: bool
    no_pdf: str | None
    """Why no PDF can be made."""

    def file_name(self, document: str, extension: str) -> str:
        """That of a public document holds nothing of the audit but its date."""
        own = document.removeprefix("each_")
        name = _PUBLIC_NAMES.get(own) or f"{self.stem}-{own}"
        if own in ("raises", "backup") or (own == "analysis" and self.documents[1:]):
            name = f"{self.stem}-confidential-{own}"
        elif own == document == "listing" and "each_listing" in self.formats:
            name = "employers-copy-of-all-listings"
        name += f"-{self.date}"
        return f"{name}.{extension}" if own == document else f"{name}-{extension}.zip"


def rehearse() -> None:
    """A first report loads SciPy and the templates, which is most of a small audit's time."""
    with tempfile.TemporaryDirectory() as folder:
        typed_counts.compare({"A": (48, 80), "B": (12, 40)}).save(Path(folder, "report.html"))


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


def _audit(workspace: Workspace, audit: Setup) -> AuditResult:
    return audit.plan().run(workspace.bar("Reading the files"), workspace.bar(_COMPARING))


def run_audit(workspace: Workspace, audit: Setup) -> Made:
    return _store_result(workspace, _audit(workspace, audit), {"data": audit.data} | audit.settings)


def _review(workspace: Workspace, audits: dict[str, Setup], spec: dict[str, Any]) -> ReviewResult:
    job = plan_review(spec, {})
    job = replace(job, audits={name: audits[name].reused_in(each) for name, each in job.audits.items()})
    return job.run(lambda name: workspace.bar(name.replace("Analysing", _COMPARING)))


def _gathered(audits: dict[str, Setup], settings: dict[str, Any]) -> dict[str, Any]:
    return saved.gathered({name: {"data": each.data} | each.settings for name, each in audits.items()}, settings)


def run_review(workspace: Workspace, audits: dict[str, Setup], settings: dict[str, Any]) -> Made:
    spec = _gathered(audits, settings)
    return _store_result(workspace, _review(workspace, audits, spec), spec)


def compare(workspace: Workspace, counts: dict[str, tuple[int, int]], adverse: bool) -> Made:
    return _store_result(workspace, typed_counts.compare(counts, adverse=adverse), None)


def _store_result(workspace: Workspace, result: AuditResult | ReviewResult, spec: dict[str, Any] | None) -> Made:
    workspace.begin("Writing the report")
    kinds = documents.documents_of(result)
    for document in kinds:
        _save(result, workspace.folder / f"{document}.html", document)
    (workspace.folder / _RESULT_FILE).write_bytes(pickle.dumps(result))
    date = documents.date_of(result).isoformat()
    if spec:
        (workspace.folder / SETTINGS_FILE).write_text(saved.settings_text({"date": date} | spec), encoding="utf-8")
    name = (spec.get("title") or (spec["data"][0].stem if "data" in spec else "review")) if spec else "counts"
    words = re.findall(r"[^\W_]+", name.lower())[:8]
    advice = documents.missing_pango()
    no_pdf = advice.worded(voice).replace("`", "") if advice else None
    return Made("-".join(words), date, kinds, documents.formats_of(result), bool(spec), no_pdf)


def _save(result: AuditResult | ReviewResult, path: Path, document: Document) -> Path:
    return result.save(path, document=document) if isinstance(result, AuditResult) else result.save(path)


def _result_in(folder: Path) -> Any:
    """The pickle is this app's own, in a folder that no upload reaches."""
    return pickle.loads((folder / _RESULT_FILE).read_bytes())


def write(workspace: Workspace, folder: Path, document: Document, extension: str) -> Path:
    workspace.begin("Laying out the pages" if extension == "pdf" else "Writing")
    return _save(_result_in(folder), workspace.folder / f"{document}.{extension}", document)


def write_splits(workspace: Workspace, folder: Path, document: Document, extension: str) -> Path:
    """One kind of document to a ZIP file, so that no handout travels with an analysis."""
    splits, bar = workspace.folder / "splits", workspace.bar("Writing each document")
    documents.save_splits(_result_in(folder), splits, document, extension, bar)
    return Path(shutil.make_archive(str(splits), "zip", splits))


def write_raises(workspace: Workspace, date: str, extension: str, audit: Setup) -> Path:
    """A stored result has no rows, so the audit is run again, from its tally."""
    result = _audit(workspace, audit.with_settings({"date": date}))
    workspace.begin("Listing the raises")
    return result.save_raises(workspace.folder / f"raises.{extension}")


def write_backup(
    workspace: Workspace, date: str, audits: Setup | dict[str, Setup], settings: dict[str, Any] | None = None
) -> Path:
    """Of an audit or a review, which is run again as for the raises."""
    result: AuditResult | ReviewResult
    if isinstance(audits, Setup):
        result = _audit(workspace, audits.with_settings({"date": date}))
    else:
        result = _review(workspace, audits, _gathered(audits, (settings or {}) | {"date": date}))
    workspace.begin("Tracing each row")
    result.save_backup(folder := workspace.folder / "backup")
    return Path(shutil.make_archive(str(folder), "zip", folder))


def verify(workspace: Workspace, report: Path, data: list[Path], supplied: dict[str, Path]) -> dict[str, Any]:
    workspace.begin("Opening the report")
    return verify_with_progress(report, data or None, workspace.bar, voice, **supplied).to_dict()
