"""The people left out: their table in the account of the data, and what page one says of them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from fairstats import display
from fairstats.report.grouping import grouped
from fairstats.report.views.audit import AuditView
from fairstats.results.exclusions import Exclusion

_FILTERS_IN_A_TABLE, _MOST_FILTERS = 4, 12
_MOST_GROUPS_ON_PAPER = 40


@dataclass(frozen=True, slots=True)
class Line:
    """One group. It has no cell under a filter that it was out of the scope of."""

    by: str
    group: str | None
    cells: list[str | None]


@dataclass(frozen=True, slots=True)
class Uneven:
    audit: AuditView
    found: Exclusion


class ExclusionsView:
    def __init__(self, audit: AuditView) -> None:
        found = audit.results.exclusions or ()
        self.uneven = [Uneven(audit, each) for each in sorted(_uneven(found), key=_clearest)]
        self._counted = [each for each in found if each.left_out is not None]
        self._most_groups = audit.on_paper(_MOST_GROUPS_ON_PAPER)
        sizes = Counter[str]()
        for each in self._counted:
            sizes[each.reason] += each.left_out or 0
        shown = {reason for reason, size in sizes.most_common(_MOST_FILTERS) if size}
        self._reasons = [reason for reason in sizes if reason in shown]
        self._groups = grouped(((each.by, each.group), each) for each in self._counted)
        self.is_cut_short = len(sizes) > _MOST_FILTERS or len(self._groups) > (self._most_groups or len(self._groups))
        self.scope = list(dict.fromkeys(each.reason for each in self._counted if each.sets_scope))
        self.has_others = any(not each.sets_scope for each in self._counted)

    @property
    def tables(self) -> list[tuple[list[str], list[Line]]]:
        """The reasons that head its columns, and its lines."""
        starts = range(0, len(self._reasons), _FILTERS_IN_A_TABLE)
        headings = (self._reasons[start : start + _FILTERS_IN_A_TABLE] for start in starts)
        return [(reasons, self._lines(reasons)) for reasons in headings]

    def _lines(self, reasons: Sequence[str]) -> list[Line]:
        lines = []
        for (by, group), found in self._groups.items():
            cells = {each.reason: _share(each) for each in found}
            lines.append(Line(by, group, list(map(cells.get, reasons))))
        return [line for line in lines if any(line.cells)][: self._most_groups]


def uneven_in(audits: Sequence[AuditView]) -> list[Uneven]:
    """For each filter that fell unevenly, its clearest gap; the clearest of those first."""
    found = (Uneven(audit, each) for audit in audits for each in _uneven(audit.results.exclusions or ()))
    ranked = sorted(found, key=lambda each: _clearest(each.found))
    return [first for first, *_ in grouped(((each.audit, each.found.reason), each) for each in ranked).values()]


def _share(found: Exclusion) -> str:
    return f"{found.left_out:,} of {found.n:,} ({display.percent(found.rate or 0)})"


def _uneven(exclusions: Sequence[Exclusion]) -> list[Exclusion]:
    return [each for each in exclusions if each.verdict == "uneven"]


def _clearest(found: Exclusion) -> tuple[float, float]:
    """Several p-values may be too small for a float."""
    return found.p_adjusted or 0, (found.against_rate or 0) - (found.rate or 0)
