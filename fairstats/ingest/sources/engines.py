"""Polars, DuckDB and Spark: the engine does the counting, and only the counts come back."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from fairstats.errors import InputError
from fairstats.ingest.columns import Column, from_arrow
from fairstats.ingest.raw import RawTally
from fairstats.ingest.sources.reading import Reading
from fairstats.ingest.totals import POSSIBLE_TOTAL

_ENGINE_NAMES = {
    "polars": "Polars frame",
    "duckdb": "DuckDB relation",
    "_duckdb": "DuckDB relation",
    "pyspark": "Spark DataFrame",
}
"""By the package that defines the data's type."""

_ROWS = "rows"
_POSITION = "position"


def engine_name(data: object) -> str | None:
    return next(
        filter(None, (_ENGINE_NAMES.get(kind.__module__.partition(".")[0]) for kind in type(data).__mro__)), None
    )


def read_engine(data: Any, reading: Reading) -> Iterator[RawTally]:
    frame, places, unused = selected(data, reading)
    table, batch = counted(frame, (f"c{place}" for place in places.values()), unused, reading)
    columns = {name: column_of(table, f"c{place}", name, reading) for name, place in places.items()}
    yield replace(batch, columns=columns | batch.columns)


def column_names(data: Any) -> list[str]:
    return _by_place(data)[1]


def as_arrow(data: Any, places: Sequence[int] | None = None) -> pa.Table:
    """Every row, of these columns or of all, for what counts cannot do, such as tell which people two audits share."""
    frame, names = _by_place(data)
    places = range(len(names)) if places is None else places
    return collected(frame.select(**_columns(frame, places))).rename_columns([names[place] for place in places])


def _by_place(data: Any) -> tuple[Any, list[str]]:
    """A lazy frame, and the names of its columns."""
    import narwhals as nw

    try:
        frame = nw.from_native(data).lazy()
    except (TypeError, AttributeError):
        raise InputError.of("not_whole_frame", kind=type(data).__name__) from None
    # Columns go by their places: Spark and DuckDB 1 take a dot in a name for a path, and Polars ^a$ for a pattern.
    names = frame.collect_schema().names() if frame.implementation.is_polars() else list(data.columns)
    if frame.implementation.is_spark_like():
        frame = nw.from_native(data.toDF(*(f"c{place}" for place in range(len(names)))))
    elif frame.implementation.is_duckdb():
        frame = nw.from_native(data.project(", ".join(f"#{place + 1} AS c{place}" for place in range(len(names)))))
    return frame, names


def _columns(frame: Any, places: Iterable[int]) -> dict[str, Any]:
    import narwhals as nw

    # Arrow has no integer of 128 bits. DuckDB hands one over as a decimal, and Polars not at all.
    too_wide = (nw.Int128, nw.UInt128) if frame.implementation.is_polars() else ()
    wide = {place for place, kind in enumerate(frame.collect_schema().dtypes()) if kind in too_wide}
    return {f"c{n}": nw.nth(n).cast(nw.String) if n in wide else nw.nth(n) for n in places}


def selected(data: Any, reading: Reading) -> tuple[Any, dict[str, int], list[int]]:
    """A lazy frame of the wanted columns, c0, c1..., and of any totals' labels, m0, m1...; then the places of each."""
    import narwhals as nw

    frame, names = _by_place(data)
    schema = frame.collect_schema()
    places = reading.request.locate(names, reading.subject)
    if reading.rows_to_sample(len(names)):
        plain = [place for place, kind in enumerate(schema.dtypes()) if not kind.is_nested() and kind != nw.Object]
        step = reading.step_to_sample(collected(frame.select(nw.len()))[0][0].as_py(), len(names))
        sample = collected(_one_in(step, frame.select(**_columns(frame, plain))))
        shown = [name if place in plain else "" for place, name in enumerate(names)]
        usable = {name: place for name, place in places.items() if place in plain}
        reading.keep_sample(shown, usable, lambda at: from_arrow(sample[f"c{at}"]), np.arange(len(sample)) * step + 1)
    texts = (place for place, kind in enumerate(schema.dtypes()) if kind in (nw.String, nw.Categorical, nw.Enum))
    unused = reading.unused(places, texts)
    columns = _columns(frame, places.values())
    for place in unused:
        text = nw.nth(place).cast(nw.String)
        columns[f"m{place}"] = nw.when(text.str.contains(f"(?i){POSSIBLE_TOTAL}")).then(text)
    frame = frame.select(**columns)
    reading.unit = "row" if frame.implementation.is_polars() else None
    if reading.unit:
        frame = nw.from_native(frame.to_native().with_row_index(_POSITION, offset=1))
    return frame, places, unused


def _one_in(step: int, frame: Any) -> Any:
    """Rows from all through the data, which are often sorted. They are the same in every run."""
    import narwhals as nw

    if step == 1:
        return frame
    native = frame.to_native()
    if frame.implementation.is_spark_like():
        return nw.from_native(native.sample(fraction=1 / step, seed=0))
    if frame.implementation.is_polars():
        return nw.from_native(native.gather_every(step))
    # DuckDB's own sample repeats only on one thread.
    numbered = native.project("*, row_number() OVER () - 1 AS place")
    return nw.from_native(numbered.filter(f"place % {step} = 0").project("* EXCLUDE (place)"))


def counted(frame: Any, columns: Iterable[str], unused: list[int], reading: Reading) -> tuple[pa.Table, RawTally]:
    """The frame's rows counted by some of its columns, and a batch that still lacks those columns."""
    import narwhals as nw

    counts = [nw.len().alias(_ROWS)]
    if reading.unit:
        counts.append(nw.max(_POSITION) if reading.request.spec.repeats == "last" else nw.min(_POSITION))
    table = collected(frame.group_by(*dict.fromkeys(columns), *(f"m{place}" for place in unused)).agg(*counts))
    positions = table[_POSITION].to_numpy().astype(np.int64) if reading.unit else np.zeros(len(table), np.int64)
    batch = reading.batch(lambda place: from_arrow(table[f"m{place}"]), {}, unused, positions)
    return table, replace(batch, rows=table[_ROWS].to_numpy().astype(np.int64))


def column_of(table: pa.Table, holder: str, name: str, reading: Reading) -> Column:
    return reading.batch(lambda _: from_arrow(table[holder]), {name: 0}, (), np.zeros(0, np.int64)).columns[name]


def collected(counts: Any) -> pa.Table:
    if not counts.implementation.is_spark_like():
        return counts.collect().to_arrow()
    # Spark hands over instants in UTC, but the day on which one falls is that of the session's time zone.
    native = counts.to_native()
    local = [native[name].cast("timestamp_ntz") if kind == "timestamp" else name for name, kind in native.dtypes]
    return native.select(*local).toArrow()
