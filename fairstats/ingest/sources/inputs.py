"""Whatever was handed over as the data, to the reader that suits it."""

import os
from collections.abc import Iterator, Mapping

import pandas as pd
import pyarrow as pa

from fairstats.errors import InputError
from fairstats.ingest.account import Source
from fairstats.ingest.raw import RawTally
from fairstats.ingest.request import Request
from fairstats.ingest.sources.engines import engine_name, read_engine
from fairstats.ingest.sources.files import read_files, refuse_unused_settings
from fairstats.ingest.sources.frames import arrow_batches, frame_of, read_pandas, sample_arrow, sampled_stream
from fairstats.ingest.sources.reading import BATCH_ROWS, TYPED, Reading
from fairstats.ingest.typed_counts import TypedCounts
from fairstats.progress import Progress


def read_inputs(
    data: object, request: Request, progress: Progress | None = None
) -> Iterator[tuple[Reading, Iterator[RawTally]]]:
    """Each input with its batches, which must be read to their end before the next is asked for."""
    items = data if isinstance(data, list | tuple) else [data]
    paths = [item for item in items if isinstance(item, str | os.PathLike)]
    if len(paths) == len(items) > 0:
        yield from read_files(paths, request, progress)
        return
    reading, batches = _read_frame(data, request)
    refuse_unused_settings([reading])
    yield reading, batches


def _read_frame(data: object, request: Request) -> tuple[Reading, Iterator[RawTally]]:
    if isinstance(data, pd.DataFrame):
        reading = Reading(request, "pandas frame", "frame")
        return reading, read_pandas(data, reading)
    if isinstance(data, Mapping):
        reading = Reading(request, TYPED if isinstance(data, TypedCounts) else "mapping of columns", "frame")
        return reading, read_pandas(frame_of(data), reading)
    if isinstance(data, pa.Table | pa.RecordBatch | pa.RecordBatchReader):
        reading = Reading(request, "Arrow table", "frame")
        if isinstance(data, pa.RecordBatchReader):
            return reading, arrow_batches(sampled_stream(data, reading), data.schema, reading)
        sample_arrow(data, reading)
        return reading, arrow_batches(pa.table(data).to_batches(BATCH_ROWS), data.schema, reading)
    if name := engine_name(data):
        reading = Reading(request, name, "frame")
        return reading, read_engine(data, reading)
    raise InputError.of("not_data", kind=type(data).__name__)


def source_of(reading: Reading, counts: RawTally | None = None) -> Source:
    """The record of an input that has been read. A frame is known by its `counts`."""
    return Source(
        name=reading.name,
        kind=reading.kind,
        sha256=reading.sha256 or (counts.fingerprint() if counts else ""),
        sha256_of="bytes" if reading.sha256 else "counts",
        size=reading.size,
        read_as=reading.read_as,
        passed_over=dict(sorted((+reading.passed_over).items())),
    )
