"""Chooses the rows to hide.

A count cannot be worked out if other data, in which that count differs, would give the same report. So for each small
count this finds such data, by changing one or two people, and hides every row that the change would alter. The other
data are whole people, with no negative count and no row emptied, so they defeat any reasoning from sums. If it can, it
takes data that still have a small count there, and whose tables have the same reference and remarks.
Hiding further rows only leaves more such data, so a count that is covered stays covered.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cache
from itertools import chain, product

from fairstats.errors import InputError
from fairstats.publishing.audit import Name
from fairstats.publishing.layout import NO, TOTAL, YES, Cell, Layout, Person, Row, Tables
from fairstats.publishing.small_counts import ANSWERS, Count, count_of, is_small, remainders, side_by_side
from fairstats.publishing.words import Words

Change = tuple[tuple[Person, ...], tuple[Person, ...]]
"""Who leaves the data, and who joins them."""

# The search is cut short at these sizes. A wider one could hide less, but would not be safer.
_ANCHORS = 6
_PARTNERS = 30
_NEARBY_SPLITS = 4


@dataclass(frozen=True, slots=True, kw_only=True)
class Problem:
    layout: Layout
    under: int
    prices: Mapping[Row, int]
    """Every row that would be published, with the loss to a reader if it is hidden."""
    fixed: Set[Row]
    """Those that cannot be hidden."""
    small: Mapping[Row, Sequence[tuple[int, ...]]]
    """Those with a small count, and the answers that each such count adds up."""
    words: Mapping[Row, Words]
    """What the report says of each row's table."""


class Cover:
    def __init__(self, problem: Problem) -> None:
        self._problem, self._layout, self._under = problem, problem.layout, problem.under
        self._prices = dict(problem.prices)
        """Of the rows that are still shown."""
        self._changes: defaultdict[tuple[Name, int], list[Change]] = defaultdict(list)
        self.hidden: dict[Row, Name] = {}
        """Each with the audit for whose sake it is hidden."""

        audits = self._layout.audits
        small = [(each, table, row) for each in audits for table in each.tables for row in table.values()]
        small = [(each, table, row) for each, table, row in small if row in problem.small and row in self._prices]
        for audit, _, row in small:
            self._hide([row], audit)
        for audit, _, row in small:
            counts = [count_of(product([row], answers), audit, self._layout) for answers in problem.small[row]]
            for count in side_by_side(counts):
                self._cover(count, is_required=True)
        for audit, table, row in small:
            # That none or all of a handful were selected tells of each of them, unless it is so of the whole table.
            for yes in (NO, YES):
                if (
                    row.n < self._under
                    and not row.counts[yes]
                    and (table[TOTAL].counts[yes] or table[TOTAL].n < self._under)
                ):
                    self._cover(count_of([(row, yes)], audit, self._layout))
        for audit in audits:
            for count in remainders(audit, self._layout, self._under):
                self._cover(count)
        hidden = None
        while hidden != len(self.hidden):
            hidden = len(self.hidden)
            for audit in audits:
                self._cover_sums(audit)

    def _cover_sums(self, audit: Tables) -> None:
        """Subtraction gives the counts of a table's hidden rows taken together, so those must not be small either."""
        parts = ([row for code, row in table.items() if code != TOTAL] for table in audit.tables)
        for rows, answers in product((*parts, *audit.across_splits()), ANSWERS):
            hidden = [row for row in rows if row not in self._prices]
            if len(hidden) < len(rows) and is_small(
                sum(row.counts[yes] for row in hidden for yes in answers), self._under
            ):
                self._cover(count_of(product(hidden, answers), audit, self._layout))

    def _fits(self, count: Count, *, is_strict: bool = True) -> Callable[[Change], bool]:
        """Whether a change alters the count; and if strict, leaves a small one, as a reader may know that there is."""
        counts = [(each.size, cache(each.holds)) for each in (count, *count.beside)]
        stays_small = is_strict and is_small(count.size, self._under)

        def fits(change: Change) -> bool:
            after = (size - sum(map(holds, change[0])) + sum(map(holds, change[1])) for size, holds in counts)
            if (own := next(after)) == count.size:
                return False
            return not stays_small or any(is_small(size, self._under) for size in chain([own], after))

        return fits

    def _cover(self, count: Count, *, is_required: bool = False) -> None:
        """Hide enough that the count cannot be worked out."""
        splits = dict.fromkeys(person[count.audit.split] for person in count.near[:_ANCHORS])
        known = (change for split in splits for change in self._changes[count.audit.name, split])
        change = next(filter(self._fits(count), known), None) or self._new_change(count, is_required)
        if not change and is_required:
            raise InputError.of("too_thin_to_hide", under=self._under)

    def _new_change(self, count: Count, is_required: bool) -> Change | None:
        for is_strict in (True, False):
            for people, most in self._partners(count, is_thorough=is_required and not is_strict):
                changes = filter(self._fits(count, is_strict=is_strict), self._candidates(count, people, most))
                if best := self._cheapest(changes, is_strict):
                    change, rows = best
                    self._hide(rows, count.audit)
                    for audit in self._layout.audits:
                        for split in {person[audit.split] for person in chain(*change)}:
                            self._changes[audit.name, split].append(change)
                    return change
        return None

    def _partners(self, count: Count, *, is_thorough: bool) -> Iterator[tuple[list[Person], int | None]]:
        """Where to look, nearest first, and how many people to try there."""
        audit, anchor = count.audit, count.near[0]
        own = audit.by_split[anchor[audit.split]]
        yield own, _PARTNERS
        smallest = heapq.nsmallest(_NEARBY_SPLITS + 1, audit.by_split, key=len)
        yield [person for split in smallest if split is not own for person in split], _PARTNERS
        if is_thorough:
            yield own, None
            yield list(self._layout.people), None

    def _candidates(self, count: Count, people: list[Person], most: int | None) -> Iterator[Change]:
        for anchor in count.near[:_ANCHORS]:
            rows = {row for row, _ in self._layout.cells(anchor) or ()}
            ranked = ((self._price_of(person, rows), person) for person in people if person != anchor)
            for _, partner in heapq.nsmallest(most or len(people), ranked):
                for leaving, joining in _exchanges(anchor, partner, self._layout.axes):
                    yield leaving, joining
                    yield joining, leaving
            yield (anchor,), ()
            yield (), (anchor,)

    def _price_of(self, person: Person, besides: set[Row]) -> int:
        return sum(self._prices.get(row, 0) for row, _ in self._layout.cells(person) or () if row not in besides)

    def _cheapest(self, changes: Iterable[Change], is_strict: bool) -> tuple[Change, set[Row]] | None:
        best, lowest = None, 0
        for price, change, altered in self._cheapest_first(changes):
            if best and price >= lowest:
                break
            rows = self._rows_to_hide(altered, is_strict=is_strict)
            if rows is not None and (best is None or self._price(rows) < lowest):
                best, lowest = (change, rows), self._price(rows)
                if lowest == price:
                    break
        return best

    def _rows_to_hide(self, altered: Mapping[Cell, int], *, is_strict: bool) -> set[Row] | None:
        """The shown rows that would tell the changed data from the real. None if something else would."""
        tables = self._words(altered)
        rows = {*(row for row, _ in altered), *(row for each in tables for row in each.references(altered))}
        if not rows.isdisjoint(self._problem.fixed) or (
            is_strict and not all(each.keeps_remarks(altered) for each in tables)
        ):
            return None
        return {row for row in rows if row in self._prices}

    def _words(self, altered: Iterable[Cell]) -> set[Words]:
        return {self._problem.words[row] for row, _ in altered if row in self._problem.words}

    def _price(self, rows: Iterable[Row]) -> int:
        return sum(self._prices.get(row, 0) for row in rows)

    def _cheapest_first(self, changes: Iterable[Change]) -> Iterator[tuple[int, Change, dict[Cell, int]]]:
        """By the price of the rows that they alter. The free ones come at once, so that the search can end early."""
        costly = []
        for change in changes:
            if (altered := self._altered(*change)) is not None:
                if price := self._price({row for row, _ in altered}):
                    costly.append((price, change, altered))
                else:
                    yield price, change, altered
        yield from sorted(costly, key=lambda each: each[0])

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
        for (row, yes), by in net.items():
            if row in self._problem.fixed or (by < 0 and row.n + by + net.get((row, 1 - yes), 0) == 0):
                return None
        return net

    def _hide(self, rows: Iterable[Row], audit: Tables) -> None:
        for row in rows:
            if self._prices.pop(row, None) is not None:
                self.hidden[row] = audit.name


def _exchanges(one: Person, other: Person, axes: Iterable[Set[int]]) -> Iterator[Change]:
    """One becomes like the other in every respect, or in one; or the two trade places in one."""
    yield (one,), (other,)
    for axis in axes:
        if any(one[at] != other[at] for at in axis):
            first, second = list(one), list(other)
            for at in axis:
                first[at], second[at] = other[at], one[at]
            yield (one, other), (tuple(first), tuple(second))
            yield (one,), (tuple(first),)
            yield (other,), (tuple(second),)
