"""A bounded sample of whole records, in which the columns that an audit does not use can be looked at."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fairstats.ingest.columns import Column, blank_column, joined
from fairstats.ingest.joining.keyed_rows import KeyedRows
from fairstats.ingest.labels import plain_key
from fairstats.ingest.meaning.ledger import POSITIONS_PER_SOURCE
from fairstats.ingest.raw import RawTally
from fairstats.ingest.sources.reading import Reading

SAMPLED_CELLS = 800_000


@dataclass(frozen=True, slots=True)
class Sample:
    records: RawTally
    """A cell for each. It also has the columns that the joins bring."""
    is_whole: bool
    """Whether every record is here."""
    joined: tuple[RawTally, ...] = ()
    """Some whole records of each joined table."""
    keyed_rows: KeyedRows | None = None
    partial: frozenset[str] = frozenset()
    """The unused columns of long joined tables. They are blank for a record whose match was not sampled."""


def sampled_records(readings: Sequence[Reading]) -> RawTally:
    """The samples of several inputs as one. A column that some of them lack is blank there."""
    parts = [(number, part) for number, reading in enumerate(readings) for part in reading.sample]
    names = {plain_key(name): name for _, part in reversed(parts) for name in part.columns}
    exact = dict.fromkeys(name for _, part in parts[:1] for name in part.columns)

    def column(part: RawTally, name: str) -> Column:
        alike = (each for other, each in part.columns.items() if plain_key(other) == plain_key(name))
        return part.columns.get(name) or next(alike, None) or blank_column(len(part.rows))

    columns = {
        name: joined([column(part, name) for _, part in parts]).pruned()
        for name in exact | dict.fromkeys(names.values())
    }
    positions = [part.positions + number * POSITIONS_PER_SOURCE for number, part in parts]
    return RawTally.of_records(columns, np.concatenate([np.zeros(0, np.int64), *positions]))
