"""Who has each value of a driver. It is kept beside the tally's cells, so that no other figure can depend on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from fairstats.ingest.columns import Ints, Mask
from fairstats.ingest.raw import in_runs, summed


@dataclass(frozen=True, kw_only=True)
class DriverCounts:
    """An entry is the people of one cell of the tally who are alike in every driver. They are in order of the cells."""

    names: Sequence[str]
    cell: Ints
    value: Ints
    people: Ints

    def within(self, cells: Ints) -> Self:
        """The entries of these cells, which are then numbered by their place among them."""
        entries, places = in_runs(self.cell.searchsorted(cells), self.cell.searchsorted(cells, "right"))
        return replace(self, cell=places, value=self.value[entries], people=self.people[entries])

    def people_by_value(self, cells: Mask) -> Ints:
        return summed(self.value, self.people * cells[self.cell], len(self.names))
