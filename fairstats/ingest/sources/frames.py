"""Data that is already in memory: pandas frames, mappings of columns and Arrow tables."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from fairstats.errors import InputError
from fairstats.ingest.columns import TEXT, Column, Ints, from_arrow, from_objects
from fairstats.ingest.raw import RawTally
from fairstats.ingest.sources.reading import BATCH_ROWS, Reading

_PANDAS_BATCH_ROWS = 8 * BATCH_ROWS
_FEWEST_STREAMED = 2**14
_POLARS_ONLY = ("Int128", "UInt128", "Binary")
"""Types that cannot reach pandas through Arrow."""


def read_pandas(frame: pd.DataFrame, reading: Reading) -> Iterator[RawTally]:
    names = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
    levels = [level for level, name in enumerate(frame.index.names) if name is not None and str(name) not in names]
    names += [str(frame.index.names[level]) for level in levels]
    places = reading.request.locate(names, reading.subject)
    unused = reading.unused(places, range(len(names)))
    width = frame.shape[1]

    def column_at(part: pd.DataFrame, place: int) -> Column:
        is_level = place >= width
        return from_pandas(part.index.get_level_values(levels[place - width]) if is_level else part.iloc[:, place])

    if step := reading.step_to_sample(len(frame), len(names)):
        reading.keep_sample(names, places, partial(column_at, frame.iloc[::step]), np.arange(0, len(frame), step) + 1)
    for start in range(0, len(frame), _PANDAS_BATCH_ROWS):
        part = frame.iloc[start : start + _PANDAS_BATCH_ROWS]
        yield reading.batch(partial(column_at, part), places, unused, np.arange(start + 1, start + 1 + len(part)))


def from_pandas(values: "pd.Series[Any] | pd.Index[Any]") -> Column:
    kind = values.dtype
    if isinstance(kind, pd.CategoricalDtype):
        return _from_codes(pd.Categorical(values).codes, kind.categories)
    if isinstance(kind, pd.PeriodDtype | pd.IntervalDtype | pd.SparseDtype) or kind.kind in "mc":
        return from_objects(values)
    if not pd.api.types.is_object_dtype(kind):
        return from_arrow(pa.array(values, from_pandas=True))
    try:
        codes, distinct = pd.factorize(values.to_numpy())
    except (TypeError, UnicodeError):
        return from_objects(values)
    # pandas takes True and 1 for the same value, so only text is left to it.
    return _from_codes(codes, distinct) if pd.api.types.infer_dtype(distinct) == "string" else from_objects(values)


def _from_codes(codes: Any, distinct: Iterable[object]) -> Column:
    """The code -1 is a missing value, which is the last of these."""
    return from_objects([*distinct, None]).take(codes)


def frame_of(columns: Mapping[Any, Any]) -> pd.DataFrame:
    """A frame from a mapping of columns. Series are paired by their index, which must be the same in all."""
    held = {}
    for name, values in columns.items():
        if isinstance(values, str | bytes | Mapping | set) or not isinstance(values, Iterable):
            raise InputError.of("column_not_list", name=name, kind=type(values).__name__)
        if isinstance(values, np.ndarray) and values.ndim != 1:
            raise InputError.of("column_not_flat", name=name, ndim=values.ndim)
        if str(getattr(values, "dtype", "")) in _POLARS_ONLY:
            values = list(values)
        if isinstance(values, pa.Array) or (
            hasattr(values, "__arrow_c_stream__") and not isinstance(values, pd.Series)
        ):
            array = values if isinstance(values, pa.Array) else pa.chunked_array(values)
            values = pd.arrays.ArrowExtensionArray(_without_views(array))
        is_typed = isinstance(values, pd.Series | pd.Index | np.ndarray | pd.api.extensions.ExtensionArray)
        held[name] = values if is_typed else np.fromiter(values, object)
    if len(lengths := {len(values) for values in held.values()}) > 1:
        sizes = ", ".join(f"{name!r} has {len(values):,}" for name, values in held.items())
        raise InputError.of("lengths_differ", sizes=sizes)
    indexes = [values.index for values in held.values() if isinstance(values, pd.Series)]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise InputError.of("indexes_differ")
    index = indexes[0] if indexes else pd.RangeIndex(max(lengths, default=0))
    series = {name: pd.Series(values, index, dtype=_kept_dtype(values)) for name, values in held.items()}
    return pd.DataFrame(series, copy=False)


def _without_views(array: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """Polars holds text as string views, which pandas cannot."""
    kind = array.type
    if pa.types.is_dictionary(kind) and pa.types.is_string_view(kind.value_type):
        return array.cast(pa.dictionary(kind.index_type, TEXT))
    return array.cast(TEXT) if pa.types.is_string_view(kind) else array


def _kept_dtype(values: Any) -> Any:
    return object if pd.api.types.is_object_dtype(values.dtype) else None


def columns_to_read(schema: pa.Schema, reading: Reading) -> tuple[dict[str, int], list[int]]:
    places = reading.request.locate(schema.names, reading.subject)
    return places, reading.unused(places, (place for place, kind in enumerate(schema.types) if _is_text(kind)))


def _is_text(kind: pa.DataType) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return bool(pa.types.is_string(kind) or pa.types.is_large_string(kind) or pa.types.is_string_view(kind))


def arrow_batches(batches: Iterable[pa.RecordBatch], schema: pa.Schema, reading: Reading) -> Iterator[RawTally]:
    """The batches may hold only the columns that `columns_to_read` names."""
    places, unused = columns_to_read(schema, reading)
    names: Sequence[str] = schema.names
    start = 1
    for batch in batches:

        def column_at(place: int, batch: pa.RecordBatch = batch) -> Column:
            return from_arrow(batch.column(batch.schema.names.index(names[place])))

        yield reading.batch(column_at, places, unused, np.arange(start, start + batch.num_rows))
        start += batch.num_rows


def sample_arrow(table: pa.Table | pa.RecordBatch, reading: Reading) -> None:
    """`table` has every column, and all the input's rows or some from all through it."""
    if step := reading.step_to_sample(len(table), table.num_columns):
        _keep_rows(table, np.arange(0, len(table), step), 1, reading)


def sampled_stream(batches: Iterable[pa.RecordBatch], reading: Reading) -> Iterator[pa.Table]:
    """The same rows, with a sample taken as they pass. Short batches are put together, since each has a cost."""
    start, remaining = 1, iter(batches)
    while held := list(_enough(remaining)):
        table = pa.Table.from_batches(held)
        if len(rows := reading.next_to_sample(np.arange(len(table)) + start, table.num_columns)):
            _keep_rows(table, rows, start, reading)
        start += len(table)
        yield table


def _enough(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    rows = 0
    for batch in batches:
        yield batch
        if (rows := rows + len(batch)) >= _FEWEST_STREAMED:
            return


def _keep_rows(table: pa.Table | pa.RecordBatch, rows: Ints, start: int, reading: Reading) -> None:
    names = table.schema.names
    places = reading.request.locate(names, reading.subject)
    reading.keep_sample(names, places, lambda at: from_arrow(_without_views(table.column(at)).take(rows)), rows + start)
