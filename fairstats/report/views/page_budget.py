"""How much fits on page one, and what it leaves out to keep within that. Heights are in lines of its text."""

import html
import math
import re
from collections.abc import Callable
from dataclasses import dataclass

from markupsafe import Markup

from fairstats.kinds.registry import kind_of
from fairstats.report.column_widths import CELL, rough_width
from fairstats.spec import Spec

# These follow style.css and pdf.css. A page is so many lines high, and so many em wide.
_PAPERS = {"letter": (50, 49.9), "a4": (52.5, 48.2)}
_COLUMNS = (0.28, 0.18, 0.195, 0.128, 0.102, 0.115)
_CHART_UNITS_A_LINE = 18
# The report's font is narrower than `rough_width` allows.
_NARROWER = 0.88

_BLOCK = re.compile(r"<(p|li|h2|tr|svg)\b([^>]*)>(.*?)</\1>", re.DOTALL)
_UNSEEN = re.compile(r"<svg.*?</svg>|<[^>]*>", re.DOTALL)


@dataclass(frozen=True, slots=True)
class PageLimits:
    """How many of each kind of thing the page gives."""

    findings: int
    remarks: int
    warnings: int
    steps: int
    has_chart: bool = False


# From the fullest page to the shortest. A chart is the first thing to go.
_LIMITS = (
    PageLimits(12, 3, 8, 5, has_chart=True),
    PageLimits(12, 3, 8, 4),
    PageLimits(12, 2, 8, 3),
    *(PageLimits(findings, 1, 6, 2) for findings in (12, 9, 8, 7)),
    *(PageLimits(findings, *rest) for findings in (7, 6, 5, 4) for rest in ((1, 4, 1), (0, 4, 1))),
    PageLimits(3, 1, 3, 1),
    PageLimits(2, 1, 2, 1),
    PageLimits(1, 0, 1, 1),
)


def fullest_page(page_with: Callable[[PageLimits], Markup], spec: Spec) -> Markup:
    """The fullest page that fits. Type is never made smaller."""
    height, width = _PAPERS[spec.paper]
    for limits in _LIMITS:
        page = page_with(limits)
        if _masthead(spec, width) + sum(_height(each, width) for each in _BLOCK.finditer(page)) <= height:
            break
    return page


def _masthead(spec: Spec, width: float) -> float:
    title, size = spec.title or "Title", 1.6 if len(spec.title or "") > 70 else 2.3
    byline = " ".join(filter(None, (spec.organisation, spec.period, spec.preparer, "Prepared by September 30, 2000")))
    legend = (spec.legend or "") + " For counsel: not for employees" * kind_of(spec).is_for_counsel
    # A legend is at the foot of the page too.
    lines = 0.88 * size * _lines(title, width / size) + _lines(byline, width) + 1.6 * _lines(legend, width / 0.85)
    return 0.9 + lines + 3.4 * bool(spec.logo)


def _height(block: re.Match[str], width: float) -> float:
    tag, attributes, content = block.groups()
    if tag == "svg":
        return float(re.findall(r'height="([\d.]+)"', attributes)[0]) / _CHART_UNITS_A_LINE + 1.1
    if tag == "tr":
        cells = zip(CELL.findall(content), _COLUMNS, strict=False)
        return 0.32 + max(_cell_height(cell, width * share - 0.6) for cell, share in cells)
    if tag == "h2":
        return 1.6
    if "headline" in attributes:
        return 1.23 * _lines(content, width / 1.36) + 1
    if "note" in attributes:
        return 0.88 * _lines(content, width / 0.88) + (1.1 if "closing" in attributes else 0.25)
    return _lines(content, width - 1.3 * (tag == "li")) + 0.35


def _cell_height(cell: str, width: float) -> float:
    text, _, note = cell.partition("<small>")
    return 0.84 * (_lines(text, width / 0.95) + ("<svg" in cell)) + 0.75 * _lines(note, width / 0.84)


def _lines(markup: str, width: float) -> int:
    lines, used = 0, math.inf
    for word in html.unescape(_UNSEEN.sub("", markup)).split():
        size = rough_width(word) * _NARROWER
        used += 0.2 + size
        if used > width:
            lines, used = lines + math.ceil(size / width), size % width
    return lines
