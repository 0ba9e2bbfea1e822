"""Each row's key, kept while it is joined, so that trying the key as a person's id needs no second reading."""

from dataclasses import dataclass, field, replace

import numpy as np

from fairstats.ingest.columns import Column, Ints, joined, stacked
from fairstats.ingest.joining.lookup import ABSENT, Lookup
from fairstats.ingest.raw import RawTally, distinct, end_to_end

# Past these, the memory would cost more than the reading that it saves.
_MOST_ROWS, _MOST_CELLS = 2**24, 2**19


@dataclass
class KeyedRows:
    """Those of one input. Each list has an entry for each batch."""

    name: str
    lookup: Lookup
    cells: list[RawTally] = field(default_factory=list)
    cell_of_row: list[Ints] = field(default_factory=list)
    key_of_row: list[Ints] = field(default_factory=list)
    """Its place among the joined table's keys."""
    unmatched: list[Column] = field(default_factory=list)
    """The keys that the table lacks."""

    def with_batch(self, batch: RawTally, keys: Column, found: Ints) -> "KeyedRows | None":
        """None once there is too much to keep."""
        cell_of, examples = distinct([(column.codes, column.size) for column in batch.columns.values()])
        self.cells.append(batch.take(examples))
        self.cell_of_row.append(cell_of.astype(np.min_scalar_type(len(examples))))
        self.key_of_row.append(found)
        self.unmatched.append(keys.take(found == ABSENT).pruned())
        rows, cells = sum(map(len, self.key_of_row)), sum(len(each.rows) for each in self.cells)
        return self if rows <= _MOST_ROWS and cells <= _MOST_CELLS else None

    def split_by_key(self, read: RawTally) -> RawTally | None:
        """`read` with the key as a further column. None unless these rows are exactly those that it counted."""
        if not self.cells:
            return None
        size, known, unmatched = len(read.rows), self.lookup.keys, joined(self.unmatched)
        ids = stacked([known, unmatched])
        cells = read.cells_of(end_to_end(self.cells, read.columns))
        if (cells < 0).any():
            return None
        kind = np.int32 if ids.size * size < 2**31 else np.int64
        pairs = np.concatenate(self.key_of_row)
        pairs[pairs == ABSENT] = len(known.codes) + np.arange(len(unmatched.codes))
        pairs = ids.codes.astype(kind)[pairs]
        pairs *= size
        of_batches = np.split(cells.astype(kind), np.cumsum([len(each.rows) for each in self.cells]))
        pairs += np.concatenate([own[each] for own, each in zip(of_batches, self.cell_of_row, strict=False)])
        pairs, rows = np.unique(pairs, return_counts=True)
        person, cell = np.divmod(pairs, size)
        if not np.array_equal(np.bincount(cell, rows, size), read.rows):
            return None
        columns = {name: column.take(cell) for name, column in read.columns.items()}
        columns[self.name] = replace(ids, codes=person.astype(np.int32))
        return RawTally(columns, rows, read.positions[cell])
