"""A joined table, read whole, with every column that the audit might take from it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from fairstats.errors import InputError
from fairstats.ingest.columns import Column, blank_column, joined, stacked
from fairstats.ingest.raw import RawTally
from fairstats.ingest.request import Request
from fairstats.ingest.sources.files import FILE_SETTINGS
from fairstats.ingest.sources.inputs import read_inputs
from fairstats.ingest.sources.reading import Reading
from fairstats.spec import Spec
from fairstats.spec.joins import Join

_READING_SETTINGS = ("input_format", *FILE_SETTINGS)


@dataclass(frozen=True)
class Table:
    join: Join
    reading: Reading
    records: RawTally


def request_for(join: Join, columns: Iterable[str] = (), optional: Mapping[str, str] | None = None) -> Request:
    """The main table's reading settings say nothing about another file."""
    spec = Spec.model_validate({name: getattr(join, name) for name in _READING_SETTINGS})
    return Request(spec, dict.fromkeys((*join.on.values(), *columns), "join"), dict(optional or {}))


def read_table(data: object, join: Join, optional: Mapping[str, str], audit: Request) -> Table:
    request = request_for(join, join.columns or (), optional if join.columns is None else None)
    request = replace(request, sampled_cells=audit.sampled_cells // 4, joined_amounts=audit.amount_columns)
    try:
        for reading, batches in read_inputs(data, request):
            if reading.kind == "frame":
                reading.name = join.data
            parts = [batch for batch in batches if len(batch.rows)]
    except InputError as error:
        if error.message and any(map(error.message.mentions, _READING_SETTINGS)):
            raise InputError.of("join_reading", problem=error) from None
        raise
    if not parts:
        raise reading.without_rows()
    # In JSON Lines a column may first appear in a later batch.
    columns = {
        name: (stacked if name in join.on.values() else joined)([_column(part, name) for part in parts])
        for name in parts[-1].columns
    }
    rows, positions = np.concatenate([p.rows for p in parts]), np.concatenate([p.positions for p in parts])
    reading.refuse_long_cells(columns, positions)
    return Table(join, reading, RawTally(columns, rows, positions))


def _column(batch: RawTally, name: str) -> Column:
    return batch.columns.get(name) or blank_column(len(batch.rows))
