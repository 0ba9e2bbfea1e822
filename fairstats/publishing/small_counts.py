"""The counts that must not be worked out: those of small rows, and those that no table has but subtraction gives."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from operator import itemgetter

import numpy as np

from fairstats.analysis.pools import Pool
from fairstats.publishing.layout import (
    NO,
    NOT_REACHED,
    OUTSIDE,
    TOTAL,
    UNDECIDED,
    YES,
    Cell,
    Layout,
    Person,
    Row,
    Tables,
)

ANSWERS: tuple[tuple[int, ...], ...] = ((NO,), (YES,), (NO, YES))


def fewest_shown(under: int) -> int:
    """Two is always hidden, or a count that is hidden as small could only be one."""
    return max(under, 3)


def is_small(count: int, under: int) -> bool:
    return 0 < count < fewest_shown(under)


@dataclass(frozen=True, slots=True)
class Count:
    audit: Tables
    size: int
    holds: Callable[[Person], bool]
    near: Sequence[Person]
    """Those whom it counts or, if there are none, the others of their row."""
    beside: Sequence["Count"] = ()
    """The other small counts of its row."""


def side_by_side(counts: Sequence[Count]) -> list[Count]:
    """`counts` are those of one row."""
    return [replace(count, beside=[each for each in counts if each is not count]) for count in counts]


def count_of(cells: Iterable[Cell], audit: Tables, layout: Layout) -> Count:
    """The sum of cells that no one is in twice."""
    wanted = dict.fromkeys(cells)

    def holds(person: Person) -> bool:
        return not wanted.keys().isdisjoint(layout.cells(person) or ())

    members = list(dict.fromkeys(person for row, _ in wanted for person in row.members))
    return Count(audit, sum(row.counts[yes] for row, yes in wanted), holds, [*filter(holds, members)] or members)


def small_cells(table: dict[int, Row], pool: Pool, under: int) -> dict[Row, list[tuple[int, ...]]]:
    """Each row that has a small count, with the answers that each such count adds up."""
    found = {}
    people = _distinct_people(pool) if pool.patterns else {}
    for code, row in table.items():
        sizes = {answers: people.get((code, answers), sum(row.counts[yes] for yes in answers)) for answers in ANSWERS}
        if small := [answers for answers, size in sizes.items() if is_small(size, under)]:
            found[row] = small
    return found


def _distinct_people(pool: Pool) -> dict[tuple[int, tuple[int, ...]], int]:
    """By a row's code and the answers counted. Fifty rows of the data may be those of two people."""
    assert pool.patterns
    entries, cells = pool.patterns.entries_in(pool.rows)
    patterns, found = pool.patterns.pattern[entries], {}
    for code, answers in product((TOTAL, *np.unique(pool.codes).tolist()), ANSWERS):
        is_counted = np.isin(pool.yes, answers) & ((pool.codes == code) | (code == TOTAL))
        found[code, answers] = int(pool.patterns.people[np.unique(patterns[is_counted[cells]])].sum())
    return found


def remainders(audit: Tables, layout: Layout, under: int) -> Iterator[Count]:
    """The small parts into which other tables cut this audit's rows, and any answer that nobody in such a part had.

    They are the women of unknown race, the people between two age thresholds, those whose stage is blank, and those of
    a row whom another audit leaves out, or sorts or counts otherwise.
    """
    people = [person for split in audit.by_split for person in split]
    others = [each for each in layout.audits if each is not audit]
    seen: set[object] = set()
    for step, by, split, beside in product(
        range(audit.steps),
        [*audit.attributes, ()],
        [(audit.split,), ()],
        [[], *([each] for each in others), others],
    ):
        tied = {at for axis in layout.axes if not axis.isdisjoint({*by, audit.split}) for at in axis}
        outcomes = next(axis for axis in layout.axes if audit.path in axis)
        # A table that another audit does not have cannot be subtracted from.
        if by and beside and not all(any(_reads(each, at, layout) for each in beside) for at in by):
            continue
        own = (audit.inside, *split, *by, *(at for each in audit.attributes for at in each if at in tied and by))
        for wanted in (tied, tied | outcomes):
            theirs = tuple((each.inside, *(at for at in each.traits if at in wanted)) for each in beside)
            if (step, own, theirs) not in seen:
                seen.add((step, own, theirs))
                yield from _small_parts(
                    audit, people, partial(_part, audit, itemgetter(*own), theirs, step), layout, under
                )


def _reads(audit: Tables, trait: int, layout: Layout) -> bool:
    return any(trait in axis and not axis.isdisjoint(audit.traits) for axis in layout.axes)


def _part(
    audit: Tables, own: Callable[[Person], Hashable], theirs: Sequence[tuple[int, ...]], step: int, person: Person
) -> tuple[Hashable, int]:
    """Which part someone is in, and their answer. Each of `theirs` starts with whether another audit has them."""
    if not person[audit.inside] or person[audit.path] == OUTSIDE:
        return None, NOT_REACHED
    elsewhere = (tuple(person[at] for at in traits) if person[traits[0]] else None for traits in theirs)
    return (own(person), *elsewhere), audit.paths[person[audit.path]][step]


def _small_parts(
    audit: Tables,
    people: Sequence[Person],
    part_of: Callable[[Person], tuple[Hashable, int]],
    layout: Layout,
    under: int,
) -> Iterator[Count]:
    parts: defaultdict[Hashable, defaultdict[int, list[Person]]] = defaultdict(lambda: defaultdict(list))
    for person in people:
        part, answer = part_of(person)
        parts[part][answer].append(person)
    given = {answer for members in parts.values() for answer in members}

    def holds(part: Hashable, answers: tuple[int, ...], person: Person) -> bool:
        found, answer = part_of(person)
        return found == part and answer in answers

    for part, members in parts.items():
        decided = [*members[NO], *members[YES]]
        is_handful = is_small(sum(map(layout.people.__getitem__, decided)), under)
        counts = []
        for answers in (*ANSWERS, (UNDECIDED,)):
            own = [person for answer in answers for person in members[answer]]
            size = sum(map(layout.people.__getitem__, own))
            # That none or all of a handful were selected tells of each of them.
            if is_small(size, under) or (is_handful and not size and answers[0] in given - {UNDECIDED}):
                counts.append(Count(audit, size, partial(holds, part, answers), own or decided))
        yield from side_by_side(counts)
