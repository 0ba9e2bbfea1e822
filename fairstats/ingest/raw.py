"""The raw tally: rows counted by the values they hold, before any value is interpreted."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from fairstats.ingest.columns import Column, Ints, Mask, joined, stacked

_FEW_CELLS = 2**16
_GROWTH_BETWEEN_MERGES = 4
_CELLS_IN_A_PART = 2**17


@dataclass(frozen=True)
class RawTally:
    """Each cell stands for `rows` records that hold the same values. `positions` says where one of them is."""

    columns: dict[str, Column]
    rows: Ints
    positions: Ints

    @classmethod
    def of_records(cls, columns: dict[str, Column], positions: Ints) -> "RawTally":
        return cls(columns, np.ones(len(positions), np.int64), positions)

    def take(self, cells: Ints | Mask) -> "RawTally":
        columns = {name: column.take(cells).pruned() for name, column in self.columns.items()}
        return RawTally(columns, self.rows[cells], self.positions[cells])

    def collapsed(self, *, latest: bool = False) -> "RawTally":
        """With equal cells merged. Each keeps the position of its first record, or else of its latest."""
        cell_of, examples = distinct([(column.codes, column.size) for column in self.columns.values()])
        positions = self.positions[examples]
        (np.maximum if latest else np.minimum).at(positions, cell_of, self.positions)
        columns = {name: column.take(examples).pruned() for name, column in self.columns.items()}
        return RawTally(columns, summed(cell_of, self.rows, len(examples)), positions)

    def cells_of(self, batch: "RawTally") -> Ints:
        """For each record of a batch, the cell here that holds the same values, or -1."""
        both = (joined([column, batch.columns[name]]) for name, column in self.columns.items())
        combination, examples = distinct([(column.codes, column.size) for column in both])
        cells = np.full(len(examples), -1)
        cells[combination[: len(self.rows)]] = np.arange(len(self.rows))
        return cells[combination[len(self.rows) :]]

    def fingerprint(self) -> str:
        """A SHA-256 of the values and their counts, whatever the order of the rows and the engine that held them."""
        names = sorted(self.columns)
        ordered = {name: self.columns[name].in_order() for name in names}
        cells = RawTally(ordered, self.rows, self.positions).collapsed()
        digest = hashlib.sha256()
        for name, column in cells.columns.items():
            digest.update(repr((name, len(column.texts), len(column.numbers), len(column.codes))).encode())
            if len(column.texts):
                _, offsets, characters = column.texts.buffers()
                ends = np.frombuffer(offsets, np.int64, len(column.texts) + 1)
                digest.update(ends.astype("<i8").tobytes())
                digest.update(memoryview(characters or b"")[: ends[-1]])
            digest.update(column.numbers.astype("<f8").tobytes())
            digest.update(column.codes.astype("<i8").tobytes())
        digest.update(cells.rows.astype("<i8").tobytes())
        return digest.hexdigest()


def distinct(coded: Sequence[tuple[Ints, int]]) -> tuple[Ints, Ints]:
    """Number the distinct combinations of codes, in sorted order. Each array comes with a bound on its codes.

    Returns the number of each row's combination, and one row for each combination.

    >>> distinct([(np.array([1, 0, 1]), 2), (np.array([0, 2, 0]), 3)])[0].tolist()
    [1, 0, 1]
    """
    keys: Ints = np.zeros(len(coded[0][0]), np.int64)
    span = 1
    for codes, size in coded:
        if span * size >= 2**62:
            keys, span = _ranked(keys, span)
            if span == len(keys):
                # Every row is already apart from the others, and in its place.
                break
        keys *= size
        keys += codes
        span *= size
    keys, span = _ranked(keys, span)
    examples = np.empty(span, np.intp)
    examples[keys] = np.arange(len(keys))
    return keys, examples


def _ranked(keys: Ints, span: int) -> tuple[Ints, int]:
    if span > max(_FEW_CELLS, 4 * len(keys)):
        found, ranks = np.unique(keys, return_inverse=True)
        return ranks, len(found)
    present = np.zeros(span, bool)
    present[keys] = True
    return (np.cumsum(present) - 1)[keys], int(present.sum())


def summed(codes: Ints, amounts: Ints, size: int) -> Ints:
    sums = np.zeros(size, np.int64)
    np.add.at(sums, codes, amounts)
    return sums


def in_runs(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Every index from each start up to its end, and the number of the run that each is in.

    >>> [each.tolist() for each in in_runs(np.array([5, 0]), np.array([7, 1]))]
    [[5, 6, 0], [0, 0, 1]]
    """
    lengths = ends - starts
    runs = np.repeat(np.arange(len(starts)), lengths)
    return np.arange(len(runs)) + (ends - lengths.cumsum())[runs], runs


def end_to_end(parts: Sequence[RawTally], names: Iterable[str]) -> RawTally:
    columns = {name: joined([part.columns[name] for part in parts]) for name in names}
    rows = np.concatenate([part.rows for part in parts])
    return RawTally(columns, rows, np.concatenate([part.positions for part in parts]))


def _taken(parts: Sequence[RawTally], as_one: Callable[[Sequence[Column]], Column]) -> RawTally:
    """End to end. The parts lose their columns as it goes, so that the values are never held twice."""
    columns = {name: as_one([part.columns.pop(name) for part in parts]) for name in list(parts[0].columns)}
    return replace(end_to_end(parts, ()), columns=columns)


def accumulated(batches: Iterable[RawTally], check: Callable[[RawTally], None], *, latest: bool) -> RawTally | None:
    """Count a stream of batches in memory that follows the distinct cells. `check` sees the counts as they grow."""
    parts: list[RawTally] = []
    held, allowed, gathered = 0, _FEW_CELLS, 0
    for batch in batches:
        if not len(batch.rows):
            continue
        parts.append(batch.collapsed(latest=latest))
        check(parts[-1])
        held += len(parts[-1].rows)
        if held > allowed:
            parts, gathered = [_taken(parts, joined).collapsed(latest=latest)], 1
            check(parts[0])
            held = len(parts[0].rows)
            allowed = max(_FEW_CELLS, _GROWTH_BETWEEN_MERGES * held)
        elif len(parts) > gathered + 1 and sum(len(part.rows) for part in parts[gathered:]) > _CELLS_IN_A_PART:
            # The memory of many small arrays is too scattered for a large one to use again.
            parts[gathered:] = [_taken(parts[gathered:], stacked)]
            gathered += 1
    return _taken(parts, joined).collapsed(latest=latest) if parts else None
