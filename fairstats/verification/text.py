"""Checks what a report shows, against the same document made again."""

import re
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fairstats._version import VERSION
from fairstats.errors import InputError, ReportWarning
from fairstats.messages import Message
from fairstats.messages.voices import Voice
from fairstats.report.formats import subject_of
from fairstats.report.html import render_html
from fairstats.report.logo import logo_address
from fairstats.report.templates import render
from fairstats.results.review import Report, Review
from fairstats.spec import PATH_SETTINGS
from fairstats.verification import limits
from fairstats.verification.html_comparison import compare_html
from fairstats.verification.opening import decoded
from fairstats.verification.outcome import Check, Difference
from fairstats.verification.pdf_comparison import image_differences, pages_laid_out_alike, text_differences
from fairstats.verification.pdf_pages import Page, read_pages
from fairstats.verification.stored import Stored

_WORD = re.compile(r"[^\s<>]+")
_OTHER_BYTES = (
    "The PDF is not byte for byte what this machine writes: it was made on another one, saved again or edited. Its "
    "words were compared, and the images of {compared} of its {pages} pages, but nothing else in the file. "
    "For a full check, ask for the HTML report."
)
_OTHER_FONTS = (
    "The PDF is not byte for byte what this machine writes, and needs fonts that differ between machines. "
    "Ask for the HTML report."
)


@dataclass(frozen=True, slots=True)
class Supplied:
    """What a report was made with besides its data, as far as the person who is checking has supplied it."""

    templates: Path | None
    logo: Path | None
    baseline: Path | None = None
    spec: Path | None = None

    def check(self) -> None:
        if self.templates and not self.templates.is_dir():
            raise InputError.of("templates_not_found", folder=self.templates)
        if self.logo:
            logo_address(str(self.logo))


class _NotRemadeError(InputError):
    """The document cannot be made again on this machine. The message says why."""


def check_text(stored: Stored, rerun: Report | None, supplied: Supplied, voice: Voice) -> Check:
    try:
        expected = _remade(stored, rerun, supplied)
    except _NotRemadeError as error:
        return Check("unchecked", error.worded(voice))
    except Exception as error:
        if isinstance(error, InputError) and supplied.templates and stored.uses("templates"):
            raise
        # Edited results can contradict themselves in ways that no template has to cope with.
        problem = error.worded(voice) if isinstance(error, InputError) else "results that no page can be made from"
        return _text_check(stored, [Difference.at("the results", problem, "results that fairstats wrote")])
    without_logo = stored.uses("logo") and not supplied.logo
    gaps = [Message.of("logo_not_given").worded(voice)] if without_logo else []
    if isinstance(expected, str):
        return _text_check(stored, compare_html(decoded(stored.content), expected, without_logo=without_logo), gaps)
    if expected == stored.content:
        return _text_check(stored, [])
    pages = read_pages(expected, "The PDF made for comparison")
    if any(page.needs_other_font for page in pages):
        return Check("unchecked", _OTHER_FONTS)
    return _compare_pdf(stored, expected, pages, gaps, without_logo=without_logo)


def _text_check(
    stored: Stored, differences: Iterable[Difference], gaps: Iterable[str] = (), uncounted: Iterable[Difference] = ()
) -> Check:
    source = "its results" if stored.document == "analysis" else "the data"
    return Check.of(
        differences,
        agrees=f"The report shows what fairstats writes from {source}.",
        differs=f"The report does not show what fairstats writes from {source}"
        + (" with these templates." if stored.uses("templates") else "."),
        limits=gaps,
        uncounted=uncounted,
    )


def _require_remakable(stored: Stored, rerun: Report | None, supplied: Supplied) -> None:
    """Nothing confirms the version and the templates that a report names, so the messages call them its claims."""
    if not stored.is_this_version:
        raise _NotRemadeError.of("report_of_other_version", maker=stored.maker, version=VERSION)
    if stored.document != "analysis" and rerun is None:
        raise _NotRemadeError.of("filing_not_remade", document=stored.document)
    if stored.uses("templates") and not supplied.templates:
        raise _NotRemadeError.of("templates_not_given")
    if stored.uses("templates") and stored.uses("logo") and not supplied.logo:
        raise _NotRemadeError.of("templates_need_logo")


def _remade(stored: Stored, rerun: Report | None, supplied: Supplied) -> str | bytes:
    _require_remakable(stored, rerun, supplied)
    results = stored.report if stored.document == "analysis" or rerun is None else rerun
    named = _with_settings(results, {setting: stored.carried["settings"].get(setting) for setting in PATH_SETTINGS})
    named = named.model_copy(update={"versions": stored.versions})
    # Those files are read from where they were supplied, under any names, and never from where the report says.
    paths = {"templates": supplied.templates, "logo": supplied.logo}
    results = _with_settings(named, {key: str(at) if at and stored.uses(key) else None for key, at in paths.items()})
    subject = subject_of(results, stored.document)
    if stored.format == "html":
        return render_html(subject)
    from fairstats.report.pdf import render_pdf

    page = render(subject, medium="pdf")
    body = page.partition("</head>")[2]
    if len(body) > limits.LARGEST_PAGE or any(len(word) > limits.LONGEST_WORD for word in _WORD.findall(body)):
        raise _NotRemadeError.of("report_too_long_to_typeset")
    try:
        with warnings.catch_warnings(action="ignore", category=ReportWarning):
            return render_pdf(subject, attached=named if stored.document == "analysis" else None)
    except InputError as error:
        raise _NotRemadeError.of("pdf_not_remade", error=error) from None


def _with_settings(report: Report, settings: dict[str, Any]) -> Report:
    """Each audit of a review repeats those that hold for the whole."""
    changed: dict[str, Any] = {"settings": report.settings.model_copy(update=settings)}
    if isinstance(report, Review):
        changed["audits"] = {name: _with_settings(each, settings) for name, each in report.audits.items()}
    return report.model_copy(update=changed)


def _compare_pdf(stored: Stored, expected: bytes, ours: list[Page], gaps: list[str], *, without_logo: bool) -> Check:
    from weasyprint import VERSION as WEASYPRINT

    theirs = read_pages(stored.content, stored.name)
    # A logo that was not supplied is missing from the first page.
    alike = [number for number in pages_laid_out_alike(theirs, ours) if number > 1 or not without_logo]
    words, images = text_differences(theirs, ours), image_differences(stored.content, expected, alike, stored.name)
    gaps = [_OTHER_BYTES.format(compared=len(alike), pages=len(theirs)), *gaps]
    # Another WeasyPrint may draw the same page differently.
    if stored.versions.get("weasyprint") != WEASYPRINT:
        return _text_check(stored, words, gaps, uncounted=images)
    return _text_check(stored, [*words, *images], gaps)
