"""Page one's word budget, and what it leaves out to keep within that."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from markupsafe import Markup

from fairstats.kinds.registry import kind_of
from fairstats.spec import Spec

MOST_WORDS = 350
# The date, the labels of the byline, the bullets and the page number; and a title of ours.
_FRAME_WORDS, _TITLE_WORDS = 18, 4
# A layoff's notice, at the head and at the foot.
_COUNSEL_WORDS = 12
_UNSEEN = re.compile(r"<title>.*?</title>|<[^>]*>")
_Item = TypeVar("_Item")


@dataclass(frozen=True, slots=True)
class PageLimits:
    """How many of each kind of thing the page gives."""

    told: int
    """Further strong conclusions, each with a sentence."""
    named: int
    """Those after them, by name alone. The rest are counted."""
    remarks: int
    warnings: int
    steps: int
    has_chart: bool

    def naming(self, items: list[_Item]) -> tuple[list[_Item], int]:
        """Those to name, and how many are left. "And 1 more" would be no shorter than the name."""
        return (items, 0) if len(items) <= self.named + 1 else (items[: self.named], len(items) - self.named)


# From the fullest page to the shortest. A chart is the first thing to go, and the names of the groups the last.
_LIMITS = (
    PageLimits(3, 8, 2, 3, 3, has_chart=True),
    PageLimits(3, 8, 2, 3, 3, has_chart=False),
    PageLimits(3, 8, 2, 2, 2, has_chart=False),
    PageLimits(3, 8, 2, 1, 2, has_chart=False),
    PageLimits(3, 8, 1, 1, 1, has_chart=False),
    PageLimits(3, 8, 1, 0, 1, has_chart=False),
    PageLimits(2, 8, 1, 1, 1, has_chart=False),
    PageLimits(2, 8, 1, 0, 1, has_chart=False),
    PageLimits(1, 8, 1, 0, 1, has_chart=False),
    PageLimits(0, 8, 1, 0, 1, has_chart=False),
    PageLimits(0, 4, 0, 0, 1, has_chart=False),
    PageLimits(0, 1, 0, 0, 1, has_chart=False),
)


def fullest_page(page_with: Callable[[PageLimits], Markup], spec: Spec) -> Markup:
    """The fullest page that keeps within the words allowed. Type is never made smaller."""
    masthead = (spec.title, spec.organisation, spec.period, spec.preparer, spec.legend, spec.legend)
    frame = _FRAME_WORDS + (0 if spec.title else _TITLE_WORDS)
    frame += _COUNSEL_WORDS * kind_of(spec).is_for_counsel
    allowed = MOST_WORDS - frame - len(" ".join(filter(None, masthead)).split())
    for limits in _LIMITS:
        page = page_with(limits)
        if len(_UNSEEN.sub(" ", re.sub(r"</?(a|b|span|strong)\b[^>]*>", "", page)).split()) <= allowed:
            break
    return page
