"""Compares two web pages as source, so that no style rule, hidden element or mark on a chart is passed over."""

import re
from collections.abc import Iterator

from fairstats.verification.opening import RESULTS_CLOSING, RESULTS_OPENING
from fairstats.verification.outcome import Difference
from fairstats.verification.word_diff import word_differences

_LOGO = re.compile(r'<img class="logo" src="data:image/(?:png|jpeg|svg\+xml);base64,[A-Za-z0-9+/=]*" alt="Logo">')
_SPACE = re.compile(r"[ \t\r\n]+")
_TOKEN = re.compile(r"<[^<>]*>|[^< ]+|<")
_LONGEST_ADDITION = 10_000_000


def compare_html(reported: str, expected: str, *, without_logo: bool) -> Iterator[Difference]:
    results = reported.partition(RESULTS_OPENING)[2].partition(RESULTS_CLOSING)[0]
    if "</" in results or "<!--" in results:
        yield Difference.at("the embedded results", "markup, which a browser may show", "none")
    theirs = _page_source(_LOGO.sub("", reported, count=1) if without_logo else reported)
    ours = _page_source(expected)
    if theirs != ours:
        found = list(word_differences(_TOKEN.findall(theirs[: len(ours) + _LONGEST_ADDITION]), _TOKEN.findall(ours)))
        yield from found or [Difference.at("the page", "spaces added or removed", "the spacing that fairstats writes")]


def _page_source(page: str) -> str:
    """The page without its results, and with the spacing that a browser ignores made uniform."""
    before, opening, rest = page.partition(RESULTS_OPENING)
    _, closing, after = rest.partition(RESULTS_CLOSING)
    return _SPACE.sub(" ", before + opening + closing + after).strip()
