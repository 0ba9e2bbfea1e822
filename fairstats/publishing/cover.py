"""Chooses the rows to hide.

A count cannot be worked out if other data, in which that count differs, would give the same published figures. So for
each small count this finds such data, by changing one or two people, and hides every row that the change would alter.
The other data are whole people, with no negative count and no row emptied, so they defeat any reasoning from sums.
Hiding further rows only leaves more such data, so a count that is covered stays covered.
"""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain

from fairstats.errors import InputError
from fairstats.publishing.layout import TOTAL, Cell, Layout, Person, Row

Change = tuple[tuple[Person, ...], tuple[Person, ...]]
"""Who leaves the data, and who joins them."""

# The search is cut short at these sizes. A wider one could hide less, but would not be safer.
_ANCHORS = 6
_PARTNERS = 30
_NEARBY_SPLITS = 4


def is_small(count: int, under: int) -> bool:
    return 0 < count < under


def rows_to_hide(layout: Layout, prices: Mapping[Row, int], under: int) -> set[Row]:
    """`prices` has every row that would be published, with the loss to a reader if it is hidden."""
    search = _Search(layout, prices, under)
    tables = [*layout.tables, *layout.bands.values()]
    bands = {row for table in layout.bands.values() for row in table.values()}
    exposed = [(row, table) for table in tables for row in table.values() if row in prices or row in bands]
    exposed = [(row, table) for row, table in exposed if any(is_small(count, under) for count in row.counts)]
    for row, _ in exposed:
        search.prices.pop(row, None)
    for row, _ in exposed:
        for yes in (0, 1):
            if is_small(row.counts[yes], under):
                search.cover([(row, yes)])
        if is_small(row.n, under):
            search.cover([(row, 0), (row, 1)])
    for row, table in exposed:
        # That none or all of a handful were selected tells of each of them, unless it is so of the whole table.
        whole = table.get(TOTAL)
        for yes in (0, 1):
            is_telling = row.n < under and not row.counts[yes] and whole and (whole.counts[yes] or whole.n < under)
            if is_telling and layout.could_hold((row, yes)):
                search.cover([(row, yes)], required=False)

    # Subtraction gives the size of a table's hidden rows taken together, so that must not be small either.
    parts = [[row for code, row in table.items() if code != TOTAL] for table in layout.tables]
    sums, shown = [*parts, *layout.across_splits()], None
    while shown != len(search.prices):
        shown = len(search.prices)
        for rows in sums:
            hidden = [row for row in rows if row not in search.prices]
            if len(hidden) < len(rows) and is_small(sum(row.n for row in hidden), under):
                search.cover([(row, yes) for row in hidden for yes in (0, 1)], required=False)
    return {row for row in prices if row not in search.prices}


class _Search:
    def __init__(self, layout: Layout, prices: Mapping[Row, int], under: int) -> None:
        self.prices = dict(prices)
        """Of the rows that are still shown."""
        self._layout, self._under = layout, under
        self._alterations: dict[Cell, list[dict[Cell, int]]] = {}
        sizes = [sum(layout.people[person] for person in split) for split in layout.by_split]
        self._smallest_splits = sorted(range(len(sizes)), key=sizes.__getitem__)

    def cover(self, target: Sequence[Cell], *, required: bool = True) -> None:
        """Hide enough that the sum of these cells cannot be worked out."""
        if any(_alters(known, target) for cell in target for known in self._alterations.get(cell, ())):
            return
        members = list(dict.fromkeys(person for row, _ in target for person in row.members))
        members.sort(key=lambda person: set(target).isdisjoint(self._layout.cells(person) or ()))
        own = members[0][0]
        others = [split for split in self._smallest_splits[: _NEARBY_SPLITS + 1] if split != own]
        attempts: list[tuple[list[int], int | None]] = [([own], _PARTNERS), (others, _PARTNERS)]
        if required:
            attempts = [attempts[0], ([own], None), attempts[1], (self._smallest_splits, None)]
        for splits, most in attempts:
            people = [person for split in splits for person in self._layout.by_split[split]]
            if altered := self._cheapest(self._changes(members[:_ANCHORS], people, most), target):
                for cell in altered:
                    self.prices.pop(cell[0], None)
                    self._alterations.setdefault(cell, []).append(altered)
                return
        if required:
            raise InputError.of("too_thin_to_hide", under=self._under)

    def _changes(self, anchors: list[Person], people: list[Person], most: int | None) -> Iterator[Change]:
        for anchor in anchors:
            rows = {row for row, _ in self._layout.cells(anchor) or ()}
            ranked = ((self._price_of(person, rows), person) for person in people if person != anchor)
            for _, partner in heapq.nsmallest(most or len(people), ranked):
                for leaving, joining in _exchanges(anchor, partner):
                    yield leaving, joining
                    yield joining, leaving

    def _price_of(self, person: Person, besides: set[Row]) -> int:
        return sum(self.prices.get(row, 0) for row, _ in self._layout.cells(person) or () if row not in besides)

    def _cheapest(self, changes: Iterable[Change], target: Sequence[Cell]) -> dict[Cell, int] | None:
        best, lowest = None, 0
        cells = set(target)
        counted = cache(lambda person: not cells.isdisjoint(self._layout.cells(person) or ()))
        for leaving, joining in changes:
            if sum(map(counted, leaving)) != sum(map(counted, joining)) and (
                altered := self._altered(leaving, joining)
            ):
                price = sum(self.prices.get(row, 0) for row in {row for row, _ in altered})
                if best is None or price < lowest:
                    best, lowest = altered, price
                if not price:
                    break
        return best

    def _altered(self, leaving: tuple[Person, ...], joining: tuple[Person, ...]) -> dict[Cell, int] | None:
        """By how much each cell would change; None if the change is impossible, or would show in another way."""
        if any(self._layout.people[person] < leaving.count(person) for person in leaving):
            return None
        if any(self._layout.cells(person) is None for person in joining):
            return None
        gained, lost = (
            Counter(chain.from_iterable(self._layout.cells(person) or () for person in side))
            for side in (joining, leaving)
        )
        net = {cell: gained.get(cell, 0) - lost.get(cell, 0) for cell, _ in gained.items() ^ lost.items()}
        if any(by < 0 and row.n + by + net.get((row, 1 - yes), 0) == 0 for (row, yes), by in net.items()):
            return None
        return net


def _alters(altered: Mapping[Cell, int], target: Sequence[Cell]) -> bool:
    return sum(altered.get(cell, 0) for cell in target) != 0


def _exchanges(one: Person, other: Person) -> Iterator[Change]:
    """One becomes like the other in every respect, or in one; or the two trade places in one."""
    yield (one,), (other,)
    for at, (mine, theirs) in enumerate(zip(one, other, strict=True)):
        if mine != theirs:
            first, second = (*one[:at], theirs, *one[at + 1 :]), (*other[:at], mine, *other[at + 1 :])
            yield (one, other), (first, second)
            yield (one,), (first,)
            yield (other,), (second,)
