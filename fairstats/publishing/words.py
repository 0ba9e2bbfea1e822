"""What a report says in words of a table with hidden rows, such as which is its reference. Other data must fit that."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from fairstats.analysis.pools import Pool
from fairstats.analysis.selection.caveats import MANY_UNKNOWN
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.analysis.selection.roles import assign_roles
from fairstats.metrics.counts import Counts
from fairstats.publishing.layout import NO, TOTAL, UNKNOWN, YES, Cell, Row
from fairstats.spec import Spec


class _Said(NamedTuple):
    reference: str | None
    remarks: object


@dataclass(frozen=True, eq=False)
class Words:
    """Those about one table. Each method takes by how much the other data's counts differ from the real ones."""

    spec: Spec
    options: SelectionOptions
    pool: Pool
    rows: Mapping[int, Row]

    def references(self, altered: Mapping[Cell, int]) -> list[Row]:
        """The real one and the other, if they differ. To hide them is to hide which it is."""
        names = {self._real.reference, self._said(altered).reference}
        return [row for name in names if (row := self._row(name))] if len(names) > 1 else []

    def keeps_remarks(self, altered: Mapping[Cell, int]) -> bool:
        """Whether many are of unknown group, and how many groups are excluded as under 2%."""
        return self._said(altered).remarks == self._real.remarks

    @cached_property
    def _real(self) -> _Said:
        return self._said({})

    def _row(self, name: str | None) -> Row | None:
        return None if name is None else self.rows.get(self.pool.grouping.names.index(name))

    def _said(self, altered: Mapping[Cell, int]) -> _Said:
        grouping, spec, counts = self.pool.grouping, self.spec, {}
        for code, row in sorted(self.rows.items()):
            no, yes = (row.counts[answer] + altered.get((row, answer), 0) for answer in (NO, YES))
            counts[code] = Counts(yes, yes + no)
        groups = {grouping.names[code]: each for code, each in counts.items() if code >= 0}
        unknown, roles, reference = counts[UNKNOWN].n if UNKNOWN in counts else 0, None, None
        if spec.has_decision:
            fixed, barred = grouping.fixed_reference, grouping.never_reference
            roles = assign_roles(groups, self.options, unknown=unknown, fixed_reference=fixed, barred=barred)
            reference = roles.reference or None
        elif spec.amount:
            reference = grouping.fixed_reference or max(groups, key=lambda name: groups[name].n, default=None)
        are_many_unknown = unknown >= MANY_UNKNOWN * counts[TOTAL].n and unknown >= (spec.hide_under or 0)
        return _Said(reference, (are_many_unknown, roles and roles.excluded))
