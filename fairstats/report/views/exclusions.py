"""The people left out: their table in the account of the data, and what page one says of them."""

from collections import Counter
from collections.abc import Sequence

from fairstats import display
from fairstats.report.grouping import grouped
from fairstats.report.numbers import DASH
from fairstats.report.phrases import Content, Wording
from fairstats.report.table_model import Column, Row, Table
from fairstats.report.views.audit import AuditView
from fairstats.results.exclusions import Exclusion

_FILTERS_IN_A_TABLE, _MOST_FILTERS = 4, 12
_MOST_GROUPS_ON_PAPER = 40
_MOST_WARNINGS = 8
say = Wording("exclusions")


class ExclusionsView:
    def __init__(self, audit: AuditView) -> None:
        self._audit, self._uneven = audit, sorted(_uneven(audit), key=_clearest)
        self._counted = [each for each in audit.results.exclusions or () if each.left_out is not None]
        self._groups = grouped(((each.by, each.group), each) for each in self._counted)
        self._most_groups = audit.on_paper(_MOST_GROUPS_ON_PAPER) or len(self._groups)
        self._sizes = Counter[str]()
        for each in self._counted:
            self._sizes[each.reason] += each.left_out or 0

    @property
    def tables(self) -> list[Table]:
        """A column for each of the largest reasons, in as many tables as they need."""
        shown = {reason for reason, size in self._sizes.most_common(_MOST_FILTERS) if size}
        columns = [Column(reason, display.capital(reason)) for reason in self._sizes if reason in shown]
        parts = (columns[at : at + _FILTERS_IN_A_TABLE] for at in range(0, len(columns), _FILTERS_IN_A_TABLE))
        return [
            Table(say("continued" if at else "caption"), ["group", *part], self._rows(part), style="figures small")
            for at, part in enumerate(parts)
        ]

    def _rows(self, columns: Sequence[Column]) -> list[Row]:
        """A group has no figure for a filter if all of it is out of scope."""
        rows, reasons = [], [column.key for column in columns]
        for (by, group), found in self._groups.items():
            if cells := {each.reason: _share(each) for each in found if each.reason in reasons}:
                label = say("not_known", by) if group is None else self._audit.words.group(group, [by])
                rows.append(Row(label, {reason: cells.get(reason, DASH) for reason in reasons}))
        return rows[: self._most_groups]

    @property
    def notes(self) -> list[Content]:
        scope = list(dict.fromkeys(each.reason for each in self._counted if each.sets_scope))
        return [
            say("scope", scope, when=0 < len(scope) < len(self._sizes)),
            say("cut_short", when=len(self._sizes) > _MOST_FILTERS or len(self._groups) > self._most_groups),
            say("method", when=self._uneven and self._counted),
        ]

    @property
    def warnings(self) -> list[Content]:
        return [
            [_rates(self._audit, each), say("significant", each, when=each.group), _as_noes(self._audit, each)]
            for each in self._uneven[:_MOST_WARNINGS]
        ]


def uneven_filters(audits: Sequence[AuditView]) -> Content:
    """The clearest gap, and how many other filters fell unevenly."""
    found = [(audit, each) for audit in audits for each in _uneven(audit)]
    if not found:
        return None
    audit, clearest = min(found, key=lambda pair: _clearest(pair[1]))
    others = len({(audit, each.reason) for audit, each in found}) - 1
    opening = "in_review" if audit.name else "in_whole_audit" if audit.results.only_split else "in_audit"
    rest = [_rates(audit, clearest), _as_noes(audit, clearest), say("others", others, when=others)]
    return [say(opening, *filter(None, [audit.name])), *rest]


def _rates(audit: AuditView, found: Exclusion) -> Content:
    name = "hidden" if found.group is None else "of_people" if audit.words.rows_are_people else "of_rows"
    return Wording("exclusions", audit.name)(name, found)


def _as_noes(audit: AuditView, found: Exclusion) -> Content:
    return Wording("exclusions", audit.name)("as_noes", found, when=found.impact_ratio_as_noes is not None)


def _share(found: Exclusion) -> str:
    return f"{found.left_out:,} of {found.n:,} ({display.percent(found.rate or 0)})"


def _uneven(audit: AuditView) -> list[Exclusion]:
    return [each for each in audit.results.exclusions or () if each.verdict == "uneven"]


def _clearest(found: Exclusion) -> tuple[float, float]:
    """Several p-values may be too small for a float."""
    return found.p_adjusted or 0, (found.against_rate or 0) - (found.rate or 0)
