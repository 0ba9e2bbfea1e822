"""HTML to PDF through WeasyPrint. Importing this is slow and needs Pango."""

import datetime
import logging
import os
import re
import threading
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib import resources
from typing import Any

import weasyprint
from weasyprint.text.fonts import FontConfiguration
from weasyprint.urls import URLFetcher, URLFetcherResponse

from fairstats.report.typesetters import Typeset

_FONT = re.compile(r"fairstats:fonts/(SourceSansPro-[A-Za-z]+\.ttf)")
_UNDRAWABLE = re.compile(r"\.notdef glyph rendered .*\(U\+([0-9A-F]+)\)", re.DOTALL)
_TRAILING_SPACE = re.compile(r"(?<!\s)\s+(</(?:p|li|dd)>)")
_ENVIRONMENT = threading.Lock()


class _OwnAssets(URLFetcher):  # type: ignore[misc]
    """Serves the report's fonts and the pictures written into the page, and nothing else."""

    def __init__(self) -> None:
        super().__init__(allowed_protocols=("data",), allow_redirects=False)
        self.refused: list[str] = []

    def fetch(self, url: str, headers: Any = None) -> Any:
        if font := _FONT.fullmatch(url):
            content = (resources.files("font_source_sans_pro") / "files" / font[1]).read_bytes()
            return URLFetcherResponse(url, content, {"Content-Type": "font/ttf"})
        if url.startswith("data:"):
            return super().fetch(url, headers)
        self.refused.append(url)
        raise ValueError("a report fetches nothing")


def typeset(html: str, *, variant: str, files: Mapping[str, str], date: datetime.date) -> Typeset:
    fetcher = _OwnAssets()
    # WeasyPrint breaks a paragraph's last line after its first word if all but the trailing space would fit.
    html = _TRAILING_SPACE.sub(r"\1", html)
    day = datetime.datetime.combine(date, datetime.time())
    attached = [
        weasyprint.Attachment(
            string=text,
            name=name,
            description=name,
            created=day,
            modified=day,
            relationship="Data",
            url_fetcher=fetcher,
        )
        for name, text in files.items()
    ]
    # The base lets a relative address reach the fetcher, so that it is reported and not dropped in silence.
    page = weasyprint.HTML(string=html, url_fetcher=fetcher, base_url="file:///")
    document = page.render(font_config=FontConfiguration(), pdf_variant=variant)
    with _fixed_font_dates(), _undrawable_characters() as undrawable, warnings.catch_warnings():
        # WeasyPrint leaves its own colour profile for the garbage collector to close.
        warnings.filterwarnings("ignore", r"unclosed file .*\.icc", ResourceWarning)
        content = document.write_pdf(pdf_variant=variant, attachments=attached)
    return Typeset(content, sorted(undrawable), list(dict.fromkeys(fetcher.refused)))


@contextmanager
def _fixed_font_dates() -> Iterator[None]:
    """fontTools, which cuts the fonts down where HarfBuzz-Subset is missing, would stamp each with the time."""
    with _ENVIRONMENT:
        before = os.environ.get("SOURCE_DATE_EPOCH")
        os.environ["SOURCE_DATE_EPOCH"] = "0"
        try:
            yield
        finally:
            if before is None:
                del os.environ["SOURCE_DATE_EPOCH"]
            else:
                os.environ["SOURCE_DATE_EPOCH"] = before


@contextmanager
def _undrawable_characters() -> Iterator[set[str]]:
    """WeasyPrint only logs a missing glyph."""
    found: set[str] = set()
    thread = threading.get_ident()

    def take(record: logging.LogRecord) -> bool:
        match = _UNDRAWABLE.match(record.getMessage()) if threading.get_ident() == thread else None
        if match:
            found.add(chr(int(match[1], 16)))
        return match is None

    logger = logging.getLogger("weasyprint")
    level = logger.level
    logger.setLevel(min(logger.getEffectiveLevel(), logging.WARNING))
    logger.addFilter(take)
    try:
        yield found
    finally:
        logger.removeFilter(take)
        logger.setLevel(level)
