"""The audits of a review as the last step takes them: who is in each table, and whom they share."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fairstats.analysis.pools import Pool
from fairstats.analysis.rules import Rules
from fairstats.ingest.columns import Ints
from fairstats.ingest.overlap import overlaps
from fairstats.ingest.tally import AMOUNT, Tally
from fairstats.spec import Spec

Name: TypeAlias = str | None
"""None for an audit that stands alone."""


@dataclass(frozen=True, slots=True)
class Audit:
    tally: Tally
    spec: Spec
    rules: Rules
    pools: list[Pool]


@dataclass(frozen=True, slots=True)
class Floor:
    """What the floor on means withholds. A row is the place of its pool and the code of its group."""

    without_mean: set[tuple[int, int]] = field(default_factory=set)
    without_raw_gap: set[tuple[int, int]] = field(default_factory=set)
    without_pooled_error: set[int] = field(default_factory=set)
    """The places of the pools that can have no classical standard error."""


@dataclass(frozen=True, slots=True)
class Linked:
    """Audits that may share people, and those people in common cells."""

    audits: dict[Name, Audit]
    people: Ints
    cells: dict[Name, Ints]
    """By audit, each common cell's place among the cells of its pools, or -1 if no table counts it."""

    def spread(self, name: Name, values: NDArray[Any], outside: Any) -> NDArray[Any]:
        """From a value for each of an audit's cells to one for each common cell."""
        return np.where(self.cells[name] < 0, outside, values[self.cells[name]])

    def codes(self, name: Name, of: str) -> Ints:
        """A number for each common cell's value in one of an audit's columns, or -1."""
        values = self.audits[name].pools[0].all_cells[of].astype("category")
        return self.spread(name, values.cat.codes.to_numpy(np.intp), -1)

    def splits(self, name: Name, outside: int) -> Ints:
        """The number of each common cell's split in an audit."""
        pools = self.audits[name].pools
        numbers = np.zeros(len(pools[0].all_people), np.intp)
        for number, rows in enumerate({id(pool.split_rows): pool.split_rows for pool in pools}.values()):
            numbers[rows] = number
        return self.spread(name, numbers, outside)

    def by_split(self, name: Name, cells: Ints) -> Sequence[Ints]:
        """For each split of an audit, the places among these common cells of those that are in it."""
        splits = self.splits(name, -1)[cells]
        return np.split(np.argsort(splits, kind="stable"), np.bincount(splits + 1).cumsum()[:-1])[1:]

    def company(self, name: Name) -> list[Audit]:
        """The other audits of an amount that have some of this one's people."""
        others = (other for other, audit in self.audits.items() if other != name and audit.spec.amount)
        return [self.audits[other] for other in others if (np.minimum(self.cells[name], self.cells[other]) >= 0).any()]

    def only(self, names: Iterable[Name]) -> Self:
        audits = {name: self.audits[name] for name in names}
        return type(self)(audits, self.people, {name: self.cells[name] for name in audits})


def linked(audits: Mapping[Name, Audit]) -> list[Linked]:
    """Of those audits that withhold anything. The others could give nothing away, and are not read again."""
    tallies = {name: each.tally for name, each in audits.items() if each.spec.hide_under or each.spec.amount}
    return [
        Linked(
            {name: audits[name] for name in found.cells},
            found.people,
            {name: _in_pools(audits[name], cells) for name, cells in found.cells.items()},
        )
        for found in overlaps(tallies)
    ]


def _in_pools(audit: Audit, cells: Ints) -> Ints:
    """A pay-gap report's tables leave out the unpaid, whom its tally has."""
    if not audit.rules.pay_gap:
        return cells
    is_paid = audit.tally.cells[AMOUNT].notna().to_numpy()
    return np.where((cells >= 0) & is_paid[cells], (is_paid.cumsum() - 1)[cells], -1)
