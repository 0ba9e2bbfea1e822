"""Which of a tally's rows belong to one person, without anyone's id."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from fairstats.ingest.columns import Ints
from fairstats.ingest.raw import distinct, in_runs, summed


@dataclass(frozen=True, kw_only=True)
class Patterns:
    """A pattern is one person's rows in each cell of the tally, and `people[p]` people have pattern p.

    `cell`, `pattern` and `rows` have an entry for each cell of each pattern, in order of the cells. Nothing depends on
    the ids, or on the order of the input.
    """

    cell: Ints
    pattern: Ints
    rows: Ints
    people: Ints

    @classmethod
    def of(cls, person: Ints, cell: Ints, rows: Ints) -> Self:
        """From sets of rows, each in one cell and of one person. Where `person` is negative, each row is a person."""
        cells, is_named = int(cell.max()) + 1, person >= 0
        strangers = summed(cell[~is_named], rows[~is_named], cells)
        person, cell, rows = person[is_named], cell[is_named], rows[is_named]
        entry, examples = distinct([(person, int(person.max()) + 1), (cell, cells)])
        person, cell, rows = person[examples], cell[examples], summed(entry, rows, len(examples))
        starts = np.flatnonzero(np.diff(person, prepend=-1))
        lengths = np.diff(starts, append=len(person))
        kind, kinds = distinct([(cell, cells), (rows, int(rows.max()) + 1)])

        lone = np.flatnonzero(strangers)
        parts: list[tuple[Ints, ...]] = [
            (lone, np.ones(len(lone), np.int64), np.ones(len(lone), np.int64), strangers[lone])
        ]
        for length in np.unique(lengths).tolist():
            entries = starts[lengths == length, None] + np.arange(length)
            pattern, examples = distinct([(column, len(kinds)) for column in kind[entries].T])
            kept = entries[examples].ravel()
            parts.append((cell[kept], rows[kept], np.full(len(examples), length), np.bincount(pattern)))
        cell, rows, lengths, people = map(np.concatenate, zip(*parts, strict=True))
        order = np.argsort(cell, kind="stable")
        pattern = np.repeat(np.arange(len(people)), lengths)
        return cls(cell=cell[order], pattern=pattern[order], rows=rows[order], people=people)

    def entries_in(self, cells: Ints) -> tuple[Ints, Ints]:
        """The entries of these cells, and for each the place of its cell among them."""
        return in_runs(self._starts[cells], self._starts[cells + 1])

    @cached_property
    def _starts(self) -> Ints:
        return np.append(0, np.bincount(self.cell).cumsum())
