"""The files that one run writes."""

import os
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from fairstats.analysis.overview import parts_by_split
from fairstats.errors import InputError, ReportWarning
from fairstats.kinds.disclosure import Filing
from fairstats.kinds.layoff.listing import listing_with_hiding, warn_if_several_units
from fairstats.kinds.registry import kind_of
from fairstats.kinds.standard import Document
from fairstats.report import save
from fairstats.report.formats import DOCUMENT_FORMATS, FORMATS, check_format, filing_formats, render
from fairstats.report.save import File
from fairstats.report.seals import edited_among, is_edited_in_word, with_sealed_index
from fairstats.results.audit import Results
from fairstats.results.review import Report, Review
from fairstats.spec import Spec
from fairstats.spec.values import local_path

_LONGEST_STEM = 60


@dataclass(frozen=True, slots=True, kw_only=True)
class Outputs:
    """The fields are named as the flags and a saved spec's keys are."""

    output: Sequence[Path] = ()
    full_analysis: Sequence[Path] = ()
    listing: Sequence[Path] = ()
    workers_copy: Sequence[Path] = ()
    per_split: Path | None = None
    per_split_format: Sequence[str] = ()
    exhibits: Path | None = None

    def check(self, spec: Spec, inputs: Sequence[Path]) -> None:
        """Refuse what can be refused before the data are read."""
        for path, document in self._documents():
            check_format(path, spec.report, document)
        if self.listing and spec.hide_under:
            raise listing_with_hiding("listing")
        if self.per_split is None and self.per_split_format:
            raise InputError.of("needs_setting", setting="per_split_format", needed=["per_split"])
        if self.per_split is not None and not spec.split_names:
            raise InputError.of("per_split_needs_split")
        for extension in self._extensions():
            check_format(Path("each-split" + extension), spec.report, None)
        save.check_targets([path for path, _ in self._documents()], _protected(spec, inputs))

    def files(self, results: Report, inputs: Sequence[Path]) -> list[File]:
        """Each file's path and the call that makes its contents. Where there is an index, it is last."""
        self.check(results.settings, inputs)
        files: list[File] = []
        if self.exhibits is not None:
            from fairstats.report.exhibits import exhibit_files

            main = "analysis" if isinstance(results, Review) else kind_of(results.settings).main_document
            files = exhibit_files(results, main, self.exhibits)
            targets = [path for path, _ in (*files, *self._documents())]
            save.check_targets(targets, _protected(results.settings, inputs))
        if isinstance(results, Review):
            return files + [(path, partial(render, results, path.suffix.lower(), "analysis")) for path in self.output]
        files += [_file(results, path, document) for path, document in self._documents()]
        if self.per_split is not None:
            files += with_sealed_index(_split_files(results, self.per_split, self._extensions()))
            targets, protected = [path for path, _ in files], _protected(results.settings, inputs)
            save.check_targets(targets, protected)
            _refuse_earlier_reports(self.per_split, [*targets, *protected], results.settings)
        for filing in kind_of(results.settings).filings:
            if self._writes(filing, results):
                filing.check(results)
        if self.listing and self.per_split is None:
            warn_if_several_units(results)
        return files

    def stale(self, written: Sequence[Path]) -> list[Path]:
        """An earlier run's files that must go when these are written. Refuses to lose anyone's work."""
        named = [path for path, _ in self._documents()]
        for path in named:
            if path.suffix.lower() == ".docx" and is_edited_in_word(path):
                raise InputError.of("word_file_edited", path=path)
        stale = []
        if self.exhibits is not None:
            from fairstats.report.exhibits import stale_exhibits

            stale = stale_exhibits(self.exhibits, written)
        if self.per_split is not None:
            chosen = [path for path in written if path not in named]
            if edited := edited_among(chosen, self.per_split / "index.html"):
                raise InputError.of("report_not_ours", paths=map(str, edited))
        return stale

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

    def _writes(self, filing: Filing, results: Results) -> bool:
        main = kind_of(results.settings).main_document
        formats = [path.suffix.lower() for path, named in self._documents() if (named or main) == filing.document]
        if self.per_split is not None and (filing.document == main or _lists_units(results)):
            formats += self._extensions()
        if self.exhibits is not None and filing.document == main:
            formats.append(".docx")
        return any(extension in filing_formats(filing) for extension in formats)

    def _documents(self) -> Iterator[tuple[Path, Document | None]]:
        yield from ((path, None) for path in self.output)
        yield from ((path, "analysis") for path in self.full_analysis)
        yield from ((path, "listing") for path in self.listing)
        yield from ((path, "workers_copy") for path in self.workers_copy)

    def _extensions(self) -> list[str]:
        return list(dict.fromkeys("." + name.lower().lstrip(".") for name in self.per_split_format or ["pdf"]))


def _lists_units(results: Results) -> bool:
    """A loaded layoff names its column of job titles, but does not carry the listing."""
    return bool(results.settings.job_title and results.listing)


def _protected(spec: Spec, inputs: Sequence[Path]) -> list[Path]:
    named = [local_path(path) for path in (spec.logo, spec.baseline) if path]
    return [*inputs, *named, *(Path(spec.templates).rglob("*") if spec.templates else ())]


def _file(results: Results, path: Path, document: Document | None) -> File:
    extension = path.suffix.lower()
    if extension in DOCUMENT_FORMATS and (document or kind_of(results.settings).main_document) != "analysis":
        results = _without_file_names(results)
    return path, partial(render, results, extension, document)


def _without_file_names(results: Results) -> Results:
    """A filing about part of the data must not name the rest: each file or sheet may be another employer's."""
    spec = results.settings
    if len(results.sources) == 1 or not (results.only_split or spec.keep or spec.drop):
        return results
    numbered = []
    for number, source in enumerate(results.sources, 1):
        read_as = {name: value for name, value in source.read_as.items() if name != "sheet"}
        numbered.append(source.model_copy(update={"name": f"file {number}", "read_as": read_as}))
    return results.model_copy(update={"sources": tuple(numbered)})


def _refuse_earlier_reports(folder: Path, own: Sequence[Path], spec: Spec) -> None:
    """A folder is handed on whole, so a report that this run would not replace must not stay in it unnoticed."""
    try:
        index = (folder / "index.html").read_text(encoding="utf-8", errors="replace")
    except OSError:
        index = ""
    indexed = {Path(unquote(link)).stem for link in re.findall(r'href="([^"]+)"', index)}
    known = set(map(os.path.realpath, own))
    left = [
        path
        for path in sorted([*folder.glob("*"), *folder.glob("listings/*")])
        # Any document at all could give away what is hidden.
        if path.suffix.lower() in FORMATS and (spec.hide_under or path.stem in indexed)
        if os.path.realpath(path) not in known
    ]
    if left:
        raise InputError.of(
            "earlier_reports_in_folder", folder=folder, left=(path.relative_to(folder) for path in left)
        )


def _split_files(results: Results, folder: Path, extensions: list[str]) -> list[File]:
    from fairstats.report.html import render_index

    files, entries, taken = [], [], {"index"}
    for part in parts_by_split(results):
        stem = _file_stem((part.only_split or {}).values(), taken)
        files += [_file(part, folder / (stem + extension), None) for extension in extensions]
        if _lists_units(results):
            # In a folder of their own, so that an analysis is not handed to employees by mistake.
            listings = [extension for extension in extensions if extension in DOCUMENT_FORMATS]
            files += [_file(part, folder / "listings" / (stem + extension), "listing") for extension in listings]
        entries.append((stem + extensions[0], part))
    return [*files, (folder / "index.html", lambda: render_index(entries, results).encode())]


def _file_stem(labels: Iterable[str], taken: set[str]) -> str:
    """A name made of labels that is safe, and distinct, on any file system."""
    base = re.sub(r"[\W_]+", "-", " ".join(labels).lower())[:_LONGEST_STEM].strip("-") or "split"
    if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", base):
        base += "-split"
    stem, copy = base, 1
    while stem in taken:
        copy += 1
        stem = f"{base}-{copy}"
    taken.add(stem)
    return stem
