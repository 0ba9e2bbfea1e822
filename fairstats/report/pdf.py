"""Reports as PDF. The same results give the same bytes on one machine."""

import contextlib
import io
import platform
import shutil
import sys
import warnings
from collections.abc import Iterator, Sequence
from itertools import starmap
from pathlib import Path

from fairstats.cores import usable_cores
from fairstats.errors import InputError, ReportWarning
from fairstats.messages import Message
from fairstats.report.attachments import attachments
from fairstats.report.logo import logo_address
from fairstats.report.templates import Subject, render
from fairstats.report.typesetters import Job, Typeset, has_head_start, typeset_together

# PDF/A-2 cannot carry the attachments, and some filing systems refuse part 3 because it can.
_VARIANTS = {"archival": "pdf/a-3a", "no-attachments": "pdf/a-2a", "accessible": "pdf/ua-1"}
_FEWEST_FOR_A_CHILD = 2  # A child takes as long to start as a short report takes to typeset.


def render_pdf(subject: Subject, *, attached: Subject | None = None) -> bytes:
    """A whole document. It carries its own results, unless others are `attached`."""
    job = _job(subject, attached)
    [(_, made)] = typeset_together([job], 1, _typeset_here) if has_head_start() else [(job, _typeset_here(job))]
    return _finished(job, made)


def render_pdfs(subjects: Sequence[Subject]) -> Iterator[bytes]:
    """`render_pdf` of each in turn, with the next ones being typeset on the other cores meanwhile."""
    children = min(usable_cores(), len(subjects) // _FEWEST_FOR_A_CHILD)
    if children < 2:
        return map(render_pdf, subjects)
    return starmap(_finished, typeset_together(map(_job, subjects), children, _typeset_here))


def _job(subject: Subject, attached: Subject | None = None) -> Job:
    settings = subject.settings
    html = render(subject, medium="pdf", logo=logo_address(settings.logo))
    files = {} if settings.pdf == "no-attachments" else attachments(attached or subject)
    return {"html": html, "variant": _VARIANTS[settings.pdf], "files": files, "date": settings.date}


def _typeset_here(job: Job) -> Typeset:
    if advice := missing_pango():
        raise InputError.of("pdf_needs_pango", advice=advice)
    from fairstats.report.typesetting import typeset

    return typeset(**job)


def _finished(job: Job, made: Typeset) -> bytes:
    if made.undrawable:
        # A character drawn as an empty box would hide the label, and would fail validation.
        spelt = {ord(character): f"[U+{ord(character):04X}]" for character in made.undrawable}
        warnings.warn(
            ReportWarning.of("no_font", undrawable=made.undrawable, example=next(iter(spelt.values()))), stacklevel=3
        )
        made = _typeset_here(job | {"html": job["html"].translate(spelt)})
    if made.refused:
        warnings.warn(ReportWarning.of("template_fetches", refused=made.refused), stacklevel=3)
    return made.content


def missing_pango() -> Message | None:
    """How to get Pango, or None if WeasyPrint loads."""
    try:
        # Without Pango, WeasyPrint prints advice of its own to standard output, which may be carrying JSON.
        with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "HarfBuzz-Subset will be required", DeprecationWarning)
            import weasyprint  # noqa: F401
    except OSError:
        return Message.of("no_pango", cure=_how_to_install())
    return None


def _how_to_install() -> Message:
    """WeasyPrint's own instructions. It warns against mixing conda's libraries with another source's."""
    if Path(sys.prefix, "conda-meta").is_dir():
        return Message.of("pango_conda")
    if platform.system() == "Windows":
        return Message.of("pango_windows")
    if platform.system() == "Darwin":
        return Message.of("pango_macos")
    others = {"dnf": "dnf install pango", "pacman": "pacman -S pango", "apk": "apk add pango"}
    command = next(
        (command for manager, command in others.items() if shutil.which(manager)),
        "apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0",
    )
    return Message.of("pango_linux", command=command)
