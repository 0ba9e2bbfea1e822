"""Joins inside Polars, DuckDB and Spark.

The engine gives its distinct keys, and is handed back the profile of each. So one rule of matching serves every kind of
data, and the main table's rows never leave the engine.
"""

import uuid
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairstats.ingest.columns import Column
from fairstats.ingest.joining.joiner import Joiner
from fairstats.ingest.raw import RawTally
from fairstats.ingest.sources.engines import collected, column_of, counted, selected
from fairstats.ingest.sources.reading import Reading


def join_in_engine(data: Any, reading: Reading, joiner: Joiner) -> Iterator[RawTally]:
    import narwhals as nw

    frame, places, unused = selected(data, reading)
    joiner.settle(places, reading)
    # Where each column is in the frame: a column of its own, or the profiles of the join that brings it.
    holders = {name: f"c{place}" for name, place in places.items()}

    def columns_in(table: pa.Table, wanted: Mapping[str, str]) -> dict[str, Column]:
        return {
            name: joiner.added(int(holder[1:]), table[holder].to_numpy())[name]
            if holder.startswith("j")
            else column_of(table, holder, name, reading)
            for name, holder in wanted.items()
        }

    for place, lookup in enumerate(joiner.lookups):
        keys = {name: holders[name] for name in lookup.join.on}
        # The join is on text, which comes back from Arrow as it went, whatever the engine's own type was.
        texts = {f"t{place}{holder}": nw.col(holder).cast(nw.String) for holder in keys.values()}
        frame = frame.with_columns(**texts)
        distinct = collected(frame.select(*dict.fromkeys(keys.values()), *texts).unique(list(texts)))
        if not len(distinct):
            return
        lookup.start_input()
        columns = columns_in(distinct, keys)
        replace(reading, unit=None).refuse_long_cells(columns, np.arange(len(distinct)))
        profiles = lookup.profiles(list(columns.values()))
        matched = distinct.select(list(texts)).append_column(f"j{place}", pa.array(profiles))
        matched = matched.filter(pc.field(f"j{place}") != lookup.unmatched)
        frame = frame.join(nw.from_native(_in_engine(matched, frame)), on=list(texts), how="left")
        frame = frame.with_columns(nw.col(f"j{place}").fill_null(lookup.unmatched)).drop(*texts)
        holders |= dict.fromkeys(joiner.added(place, np.zeros(0, np.intp)), f"j{place}")

    wanted = {name: holders[name] for name in joiner.counted.wanted}
    table, batch = counted(frame, wanted.values(), unused, reading)
    yield replace(batch, columns=columns_in(table, wanted) | batch.columns)


def _in_engine(fairstats_profiles: pa.Table, beside: Any) -> Any:
    native = beside.to_native()
    if beside.implementation.is_spark_like():
        return native.sparkSession.createDataFrame(fairstats_profiles)
    if beside.implementation.is_polars():
        return beside.implementation.to_native_namespace().DataFrame(fairstats_profiles).lazy()
    # A relation does not give up its connection, but a query runs on it, and finds the table by its Python name.
    view = f"fairstats_{uuid.uuid4().hex}"
    try:
        return native.query(view, "SELECT * FROM fairstats_profiles")
    finally:
        native.query(view, f"DROP VIEW {view}")
