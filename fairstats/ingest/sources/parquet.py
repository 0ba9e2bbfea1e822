"""Parquet, a batch of the wanted columns at a time."""

from collections import deque
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import IO

import numpy as np
import pyarrow as pa

from fairstats.errors import InputError
from fairstats.ingest.raw import RawTally
from fairstats.ingest.sources.frames import arrow_batches, columns_to_read, sample_arrow, sampled_stream
from fairstats.ingest.sources.reading import BATCH_ROWS, Reading

_MOST_GROUPS_SAMPLED = 4
_FEW_GROUPS = 2
"""Row groups whose first rows would show too little of a sorted file, which is then sampled all through."""


def read_parquet(file: IO[bytes], reading: Reading, partition: Mapping[str, str]) -> Iterator[RawTally]:
    """`partition` adds columns of one value each."""
    import pyarrow.parquet as pq

    try:
        stored = pq.read_schema(file)
        added = {name: value for name, value in partition.items() if name not in stored.names}
        schema = pa.schema([*stored, *(pa.field(name, pa.string()) for name in added)])
        places, unused = columns_to_read(schema, reading)
        names = list(dict.fromkeys(schema.names[place] for place in (*places.values(), *unused)))
        names = [name for name in names if name not in added]
        flat = [name for name in names if not pa.types.is_nested(schema.field(schema.names.index(name)).type)]
        parquet = pq.ParquetFile(
            file,
            read_dictionary=flat,
            pre_buffer=False,
            buffer_size=2**20,
            page_checksum_verification=True,
            # In nanoseconds, the default, dates outside 1677 to 2262 wrap round.
            coerce_int96_timestamp_unit="us",
        )
        done, stated = 0, parquet.metadata.num_rows

        def checked(size: int, columns: list[str] | None, groups: list[int] | None = None) -> Iterator[pa.RecordBatch]:
            for batch in parquet.iter_batches(size, groups, columns, use_threads=False):
                batch.validate(full=True)
                for name, value in added.items():
                    batch = batch.append_column(
                        name, pa.DictionaryArray.from_arrays(np.zeros(len(batch), "i1"), [value])
                    )
                yield batch

        if room := reading.rows_to_sample(len(schema)):
            # Exports are often sorted, so a large file's sample is spread from its first row group to its last.
            every = parquet.num_row_groups
            groups = np.linspace(0, every - 1, min(every, _MOST_GROUPS_SAMPLED)).round().astype(int).tolist()
            if stated <= room or len(groups) <= _FEW_GROUPS:
                deque(sampled_stream(checked(BATCH_ROWS, None), reading), 0)
            else:
                heads = (islice(checked(room // len(groups) + 1, None, [group]), 1) for group in groups)
                if batches := list(chain.from_iterable(heads)):
                    sample_arrow(pa.Table.from_batches(batches).slice(0, room), reading)
        for batch in arrow_batches(checked(BATCH_ROWS, names), schema, reading):
            done += len(batch.rows)
            reading.share_read = done / max(done, stated, 1)
            yield batch
        if done != stated:
            raise OSError(f"it has {done:,} of its {stated:,} rows")
    except (pa.ArrowException, OSError, UnicodeError, KeyError) as error:
        cause = ascii(str(error).strip().partition("\n")[0][:120])
        raise InputError.of("parquet_damaged", subject=reading.subject, cause=cause) from None
