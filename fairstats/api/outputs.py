"""The files that one run writes."""

import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from fairstats.api.splits import SplitFolder, refuse_edited_reports
from fairstats.backup.folder import backup_paths, check_backup, refuse_edited_backup
from fairstats.backup.workings import Workings
from fairstats.cores import usable_cores
from fairstats.errors import InputError, ReportWarning
from fairstats.kinds.layoff.listing import warn_if_several_units
from fairstats.kinds.registry import kind_of
from fairstats.kinds.standard import Document
from fairstats.report import save
from fairstats.report.formats import check_format, filing_formats, render, subject_of
from fairstats.report.save import File
from fairstats.report.seals import is_edited_in_word
from fairstats.results.review import Report, Review, named_audits
from fairstats.spec import Spec
from fairstats.spec.review_file import in_audit
from fairstats.spec.values import local_path


@dataclass(frozen=True, slots=True, kw_only=True)
class Outputs:
    """The fields are named as the flags and a saved spec's keys are."""

    output: Sequence[Path] = ()
    full_analysis: Sequence[Path] = ()
    listing: Sequence[Path] = ()
    workers_copy: Sequence[Path] = ()
    authority_copy: Sequence[Path] = ()
    per_split: Path | None = None
    per_split_format: Sequence[str] = ()
    per_split_document: Document | None = None
    exhibits: Path | None = None
    backup: Path | None = None
    raises: Sequence[Path] = ()
    raises_of: Mapping[str, Sequence[Path]] = field(default_factory=dict)
    """In a review, each audit's `raises`."""

    def check(self, spec: Spec, inputs: Sequence[Path]) -> None:
        """Refuse what can be refused before the data are read."""
        for path, document in self._documents():
            check_format(path, spec.report, document)
        for setting in ("per_split_format", "per_split_document"):
            if self.per_split is None and getattr(self, setting):
                raise InputError.of("needs_setting", setting=setting, needed=["per_split"])
        if self.per_split is not None and not spec.split_names:
            raise InputError.of("per_split_needs_split")
        for extension in self._extensions():
            check_format(Path("each-split" + extension), spec.report, self.per_split_document)
        named = {self.per_split_document, *(document for _, document in self._documents())}
        for filing in kind_of(spec).filings:
            if filing.document in named:
                filing.check_settings(spec)
        for path in self.raises:
            from fairstats.report.worksheet import check_worksheet

            check_worksheet(path, spec)
        if self.backup is not None:
            check_backup(self.backup, spec, inputs, self._public_folders(spec), [self.per_split, self.exhibits])
        save.check_targets(self._named(), _protected(spec, inputs))

    def files(
        self, results: Report, inputs: Sequence[Path], workings: Mapping[str | None, Workings] | None = None
    ) -> list[File]:
        """Each file's path and the call that makes its contents. Where there is an index, it is last."""
        self.check(results.settings, inputs)
        files: list[File] = []
        if self.exhibits is not None:
            from fairstats.report.exhibits import exhibit_files

            files = exhibit_files(subject_of(results), self.exhibits)
            targets = [*(path for path, _ in files), *self._named()]
            save.check_targets(targets, _protected(results.settings, inputs))
        if self.backup is not None:
            from fairstats.backup.files import backup_files

            files += backup_files(results, workings, self.backup)
        files += [(path, partial(render, results, path.suffix.lower(), named)) for path, named in self._documents()]
        for path, name in self._worksheets():
            from fairstats.report.worksheet import worksheet_maker

            with in_audit(name):
                files.append((path, worksheet_maker(named_audits(results)[name], path)))
        if isinstance(results, Review):
            return files
        kind = kind_of(results.settings)
        written = {(named or kind.main_document, path.suffix.lower()) for path, named in self._documents()}
        if self.exhibits is not None:
            written.add((kind.main_document, ".docx"))
        if self.per_split is not None:
            folder = SplitFolder(results, self.per_split, self._extensions(), self.per_split_document)
            files += folder.files()
            targets, protected = [path for path, _ in files], _protected(results.settings, inputs)
            save.check_targets(targets, protected)
            folder.refuse_earlier_reports([*targets, *protected])
            written |= {(document, each) for document, formats in folder.documents.items() for each in formats}
        for filing in kind.filings:
            if any((filing.document, extension) in written for extension in filing_formats(filing)):
                filing.check(results)
        if self.listing and self.per_split is None:
            warn_if_several_units(results)
        return files

    def stale(self, written: Sequence[Path]) -> list[Path]:
        """An earlier run's files that must go when these are written. Refuses to lose anyone's work."""
        named = self._named()
        for path in named:
            if path.suffix.lower() == ".docx" and is_edited_in_word(path):
                raise InputError.of("word_file_edited", path=path)
        stale = []
        if self.exhibits is not None:
            from fairstats.report.exhibits import stale_exhibits

            stale = stale_exhibits(self.exhibits, written)
        if self.backup is not None:
            refuse_edited_backup(self.backup)
        if self.per_split is not None:
            refuse_edited_reports([path for path in written if path not in named])
        return stale

    def prepare(self) -> None:
        """Start what can be got ready on another core while the data are read."""
        has_splits = self.per_split is not None and ".pdf" in self._extensions()
        if has_splits or any(path.suffix.lower() == ".pdf" for path, _ in self._documents()):
            from fairstats.report.typesetters import start_early

            start_early(usable_cores() if has_splits else 1)

    def without_unwritable_pdfs(self) -> "Outputs":
        """Where Pango is missing, leave out each PDF that is also written as HTML, with a warning."""
        from fairstats.report.pdf import missing_pango

        pdfs = [path for path in self.output if path.suffix == ".pdf" and path.with_suffix(".html") in self.output]
        if not pdfs or not (advice := missing_pango()):
            return self
        for path in pdfs:
            code = "pdf_from_earlier_run" if os.path.lexists(path) else "pdf_not_written"
            warnings.warn(ReportWarning.of(code, path=path, advice=advice), stacklevel=2)
        return replace(self, output=[path for path in self.output if path not in pdfs])

    def _named(self) -> list[Path]:
        """The files whose names are known before the data are read."""
        own = [path for path, _ in (*self._documents(), *self._worksheets())]
        return own if self.backup is None else own + backup_paths(self.backup)

    def _public_folders(self, spec: Spec) -> Iterator[Path]:
        """Those that get a document to publish or hand out."""
        for path, named in self._documents():
            if (filing := kind_of(spec).filing_in(named)) and path.suffix.lower() in filing_formats(filing):
                yield path.parent

    def _documents(self) -> Iterator[tuple[Path, Document | None]]:
        yield from ((path, None) for path in self.output)
        yield from ((path, "analysis") for path in self.full_analysis)
        yield from ((path, "listing") for path in self.listing)
        yield from ((path, "workers_copy") for path in self.workers_copy)
        yield from ((path, "authority_copy") for path in self.authority_copy)

    def _worksheets(self) -> Iterator[tuple[Path, str | None]]:
        """Each with the name of its audit."""
        yield from ((path, None) for path in self.raises)
        yield from ((path, name) for name, paths in self.raises_of.items() for path in paths)

    def _extensions(self) -> list[str]:
        return list(dict.fromkeys("." + name.lower().lstrip(".") for name in self.per_split_format or ["pdf"]))


def _protected(spec: Spec, inputs: Sequence[Path]) -> list[Path]:
    named = [local_path(path) for path in (spec.logo, spec.baseline) if path]
    return [*inputs, *named, *(Path(spec.templates).rglob("*") if spec.templates else ())]
