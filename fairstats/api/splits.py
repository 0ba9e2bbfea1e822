"""The folder of one document for each split: what goes where, and what must not be left among it."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from fairstats.analysis.overview import parts_by_split
from fairstats.errors import InputError
from fairstats.kinds.registry import kind_of
from fairstats.kinds.standard import Document
from fairstats.report.formats import DOCUMENT_FORMATS, FORMATS, renderers
from fairstats.report.save import File
from fairstats.report.seals import edited_among, with_sealed_index
from fairstats.results.audit import Results

_LONGEST_STEM = 60
_INDEX = "index.html"
# Where an audit has a document to hand out, the names alone must tell that from its analysis.
_FOLDERS = {"analysis": "confidential", "listing": "listings"}
_ENDINGS = {"analysis": "-confidential-analysis", "listing": "-employee-listing"}


@dataclass(frozen=True, slots=True)
class SplitFolder:
    results: Results
    folder: Path
    extensions: Sequence[str]
    only: Document | None
    """The one document to write, straight into the folder."""

    @property
    def documents(self) -> dict[Document, list[str]]:
        """Each that is written, with its formats. JSON, CSV and workbooks always hold the analysis."""
        if self.only:
            return {self.only: list(self.extensions)}
        spec, kind = self.results.settings, kind_of(self.results.settings)
        pages = [extension for extension in self.extensions if extension in DOCUMENT_FORMATS]
        found: dict[Document, list[str]] = {}
        # A loaded layoff names its column of job titles, but does not carry the listing.
        if spec.job_title and self.results.listing:
            found["listing"] = pages
        found["analysis"] = [each for each in self.extensions if kind.main_document == "analysis" or each not in pages]
        found.setdefault(kind.main_document, pages)
        return {document: extensions for document, extensions in found.items() if extensions}

    def files(self) -> Iterator[File]:
        """Each document's files, and then their index."""
        taken, is_marked = {"index"}, bool(kind_of(self.results.settings).filings)
        parts = [(_stem((part.only_split or {}).values(), taken), part) for part in parts_by_split(self.results)]
        for document, extensions in self.documents.items():
            folder = self.folder / _FOLDERS.get(document, "") if is_marked and not self.only else self.folder
            ending = _ENDINGS.get(document, "") if is_marked else ""
            makers = {each: renderers([part for _, part in parts], each, document) for each in extensions}
            files: list[File] = [
                (folder / (stem + ending + extension), makers[extension][place])
                for place, (stem, _) in enumerate(parts)
                for extension in extensions
            ]
            entries = [(stem + ending + extensions[0], part) for stem, part in parts]
            yield from with_sealed_index([*files, (folder / _INDEX, partial(self._index, document, entries))])

    def _index(self, document: Document, entries: Sequence[tuple[str, Results]]) -> bytes:
        from fairstats.report.html import render_index, render_public_index

        if filing := kind_of(self.results.settings).filing_in(document):
            return render_public_index(filing.index(self.results, entries)).encode()
        return render_index(entries, self.results).encode()

    def refuse_earlier_reports(self, own: Iterable[Path]) -> None:
        """A folder is handed on whole, so a report that this run would not replace must not stay in it unnoticed."""
        found = earlier_reports(self.folder)
        # Any document at all could give away what is hidden, or be handed out by mistake.
        if self.results.settings.hide_under or self.only not in (None, "analysis"):
            found |= {path for path in self.folder.glob("*") if path.suffix.lower() in FORMATS}
        known = set(map(os.path.realpath, own))
        if left := [path.relative_to(self.folder) for path in sorted(found) if os.path.realpath(path) not in known]:
            raise InputError.of("earlier_reports_in_folder", folder=self.folder, left=left)


def earlier_reports(folder: Path) -> set[Path]:
    """The files that an earlier run wrote there, known by its index or by their names."""
    found = set()
    for place in (folder, *(folder / name for name in _FOLDERS.values())):
        try:
            index = (place / _INDEX).read_text(encoding="utf-8", errors="replace")
        except OSError:
            index = ""
        links = re.findall(r'href="([^"]+)"', index) if 'content="fairstats ' in index else []
        stems = {Path(unquote(link)).stem for link in links} | ({"index"} if links else set())
        files = [*place.glob("*"), *place.glob(_FOLDERS["listing"] + "/*")]
        found |= {path for path in files if path.stem in stems or path.stem.endswith(tuple(_ENDINGS.values()))}
    return {path for path in found if path.suffix.lower() in FORMATS}


def refuse_edited_reports(paths: Sequence[Path]) -> None:
    """The index beside each records how it was written."""
    folders = dict.fromkeys(path.parent for path in paths)
    own = ((folder, [path for path in paths if path.parent == folder]) for folder in folders)
    if edited := [path for folder, files in own for path in edited_among(files, folder / _INDEX)]:
        raise InputError.of("report_not_ours", paths=map(str, edited))


def _stem(labels: Iterable[str], taken: set[str]) -> str:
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
