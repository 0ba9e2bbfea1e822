"""Data and a spec in, a tally out."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from fairstats.errors import InputError
from fairstats.ingest.account import Source
from fairstats.ingest.columns import Mask
from fairstats.ingest.joining.engines import join_in_engine
from fairstats.ingest.joining.joiner import Joiner, Tables
from fairstats.ingest.joining.unused import unused_columns
from fairstats.ingest.limits import MOST_ANALYSES
from fairstats.ingest.meaning.alternatives import with_long_decimals_read
from fairstats.ingest.meaning.attributes import too_many_groups
from fairstats.ingest.meaning.build import build_tally, too_many_splits
from fairstats.ingest.meaning.dates import without_times
from fairstats.ingest.meaning.ledger import POSITIONS_PER_SOURCE, Ledger
from fairstats.ingest.meaning.mapping import label_map
from fairstats.ingest.meaning.scope import matching_any
from fairstats.ingest.raw import RawTally, accumulated, end_to_end
from fairstats.ingest.request import Request, match_column, setting_for
from fairstats.ingest.sample import SAMPLED_CELLS, Sample, sampled_records
from fairstats.ingest.sources.engines import engine_name
from fairstats.ingest.sources.inputs import read_inputs, source_of
from fairstats.ingest.sources.reading import Reading
from fairstats.ingest.tally import Origin, Tally
from fairstats.ingest.totals import MARGIN, TOTALS_ROWS, margin, without_totals
from fairstats.progress import Progress
from fairstats.records import Caveat
from fairstats.spec import Spec
from fairstats.spec.values import local_path

_MOST_RAW_VALUES = 2 * MOST_ANALYSES
"""More distinct values than this cannot merge into a permitted number of groups."""


def read_tally(
    data: object, spec: Spec, *, progress: Progress | None = None, finds_sex_and_race: bool = False
) -> Tally:
    """Count the people in the data by everything that the spec uses, and account for every row.

    `data` is a path, "-" for standard input, a list of paths, a mapping of columns, or a frame from pandas, Polars,
    Arrow, DuckDB or Spark; or with joins, `Tables` of these.
    `progress` is told the bytes done and the bytes in all, while files are read.
    """
    ledger, sources = read_ledger(data, Request.of(spec), progress)
    tally = build_tally(ledger, sources, finds_sex_and_race=finds_sex_and_race)
    return with_origin(tally, Origin(data, spec, finds_sex_and_race))


def with_origin(tally: Tally, origin: Origin) -> Tally:
    return replace(tally, origin=origin) if can_be_read_again(origin.data) else tally


def read_ledger(data: object, request: Request, progress: Progress | None) -> tuple[Ledger, tuple[Source, ...]]:
    """The counts of the raw values of the columns that are asked for, after any joins."""
    return _read_data(data, request, progress)[:2]


def read_with_sample(data: object, spec: Spec, progress: Progress | None) -> tuple[Ledger, tuple[Source, ...], Sample]:
    """The same pass also keeps some whole records."""
    main = data.main if isinstance(data, Tables) else data
    share = SAMPLED_CELLS // (len(main) if isinstance(main, list | tuple) and main else 1)
    ledger, sources, joiner = _read_data(
        data, replace(Request.of(spec), sampled_cells=share, samples_more_of_sheets=True), progress
    )
    records = sampled_records(ledger.readings)
    totals = sum(reading.passed_over[TOTALS_ROWS] for reading in ledger.readings)
    # Totals whose label is in an unused column never reach the sample.
    is_whole = len(records.rows) - ledger.rows.sum() in (0, totals)
    if joiner is None or not len(records.rows):
        return ledger, sources, Sample(records, is_whole)
    tables = tuple(sampled_records([lookup.table.reading]) for lookup in joiner.lookups)
    records = joiner.with_joined_columns(records)
    in_part: set[str] = set()
    for lookup, table, account in zip(joiner.lookups, tables, ledger.joins, strict=True):
        added = unused_columns(records, lookup, table, account, spec)
        records = replace(records, columns=records.columns | added)
        in_part.update(added if len(table.rows) < lookup.table.records.rows.sum() else ())
    return ledger, sources, Sample(records, is_whole, tables, joiner.keyed_rows, frozenset(in_part))


def sample_ledger(sample: Sample, read: Ledger, spec: Spec) -> Ledger | None:
    """The sample as the data of an audit, with a cell for each record. None if it lacks one of its columns."""
    request = Request.of(spec)
    names = (*request.wanted, *map(match_column, range(len(spec.join))))
    if not (len(sample.records.rows) and sample.records.columns.keys() >= set(names)):
        return None
    columns = {name: sample.records.columns[name] for name in names}
    if request.count_columns:
        others = (each for name, each in sample.records.columns.items() if name not in names)
        columns[MARGIN] = margin(others, len(sample.records.rows))
    request = replace(request, wanted=dict.fromkeys(names, "") | request.wanted)
    records = _without_totals(replace(sample.records, columns=columns), request, read.readings[0])[0]
    return replace(Ledger.of(records, spec, read.readings), joins=read.joins)


def _read_data(
    data: object, request: Request, progress: Progress | None
) -> tuple[Ledger, tuple[Source, ...], Joiner | None]:
    if isinstance(data, Tables):
        return _read_joined(data, request, progress)
    if request.spec.join:
        raise TypeError("A spec holds only the names of joined tables; give the data as Tables.")
    return *_read(read_inputs(data, request, progress), request), None


def _read_joined(
    data: Tables, request: Request, progress: Progress | None
) -> tuple[Ledger, tuple[Source, ...], Joiner]:
    joiner = Joiner(request, data.joined)

    def inputs() -> Iterator[tuple[Reading, Iterator[RawTally]]]:
        for reading, batches in read_inputs(data.main, joiner.main_request, progress):
            in_engine = engine_name(data.main)
            yield reading, join_in_engine(data.main, reading, joiner) if in_engine else joiner.joined(batches, reading)

    ledger, sources = _read(inputs(), joiner.counted)
    if unsure := [lookup for lookup in joiner.lookups if lookup.has_merged_keys]:
        if not can_be_read_again(data.main):
            raise InputError.of("join_needs_second_reading", table=unsure[0].title)
        # Only now is it known that the main table has both 007 and 7. One join's matches may change the next one's.
        while any(lookup.has_merged_keys for lookup in joiner.lookups):
            for lookup in joiner.lookups:
                lookup.start_again()
            ledger, sources = _read(inputs(), joiner.counted)
    ledger.joins = joiner.accounts(RawTally(ledger.columns, ledger.rows, ledger.positions))
    ledger.caveats += joiner.caveats()
    ledger.readings[0].joined_units = {
        name: set(units.values()) for lookup in joiner.lookups for name, units in lookup.table.reading.units.items()
    }
    return ledger, sources, joiner


def can_be_read_again(data: object) -> bool:
    if isinstance(data, Tables):
        return all(map(can_be_read_again, (data.main, *data.joined)))
    items = data if isinstance(data, list | tuple) else [data]
    paths = [local_path(item) for item in items if isinstance(item, str | os.PathLike)]
    return not isinstance(data, pa.RecordBatchReader) and all(path.is_file() or path.is_dir() for path in paths)


def _read(inputs: Iterable[tuple[Reading, Iterator[RawTally]]], request: Request) -> tuple[Ledger, tuple[Source, ...]]:
    spec = request.spec
    latest = spec.repeats == "last"
    readings: list[Reading] = []
    records: list[RawTally] = []
    sources, parts, caveats, firsts = [], [], [], []
    for reading, batches in inputs:
        check = partial(_check_limits, reading=reading, request=request)
        written: list[RawTally] = []
        if request.traces_records:
            written = [batch for batch in batches if len(batch.rows)]
            batches = map(partial(_without_keys, request=request), written)
        if reading.kind != "frame":
            batches = map(partial(with_long_decimals_read, request=request), batches)
        by_day: Iterable[RawTally] = map(partial(_by_day, spec=spec), batches)
        by_day = list(by_day) if written else by_day
        counts = accumulated(by_day, check, latest=latest)
        if every := counts:
            counts, totals, notes = _without_totals(counts, request, reading)
            reading.passed_over[TOTALS_ROWS] += totals
            caveats += notes
            start = len(readings) * POSITIONS_PER_SOURCE
            parts.append(replace(counts, positions=counts.positions + start))
            if written:
                records += (replace(batch, positions=batch.positions + start) for batch in written)
                # A cell is known by its position, and a totals row is in none.
                firsts.append(every.positions[every.cells_of(end_to_end(list(by_day), every.columns))] + start)
        readings.append(reading)
        sources.append(source_of(reading, counts))
    if not any(len(part.rows) for part in parts):
        raise readings[0].without_rows()
    raw = parts[0] if len(parts) == 1 else end_to_end(parts, parts[0].columns).collapsed(latest=latest)
    ledger = Ledger.of(raw, spec, readings)
    ledger.caveats += caveats
    if records:
        cells = np.arange(len(raw.rows)) if len(parts) == 1 else raw.cells_of(end_to_end(parts, raw.columns))
        places = pd.Index(np.concatenate([part.positions for part in parts])).get_indexer(np.concatenate(firsts))
        names = [name for name in records[0].columns if all(name in each.columns for each in records)]
        ledger.records = end_to_end(records, names), np.append(cells, -1)[places]
    return ledger, tuple(sources)


def _without_keys(batch: RawTally, request: Request) -> RawTally:
    return replace(batch, columns={n: each for n, each in batch.columns.items() if n in request.wanted or n == MARGIN})


def _without_totals(counts: RawTally, request: Request, reading: Reading) -> tuple[RawTally, int, list[Caveat]]:
    spec = request.spec
    kept = _passing_filters(Ledger.of(counts, spec, [reading]), spec.keep if request.count_columns else {}, {})
    return without_totals(counts, request, reading.title, kept, reading.place)


def _by_day(batch: RawTally, spec: Spec) -> RawTally:
    name = spec.date_column
    if not name or spec.repeats in ("first", "last"):
        return batch
    return replace(batch, columns=batch.columns | {name: without_times(batch.columns[name])})


def _check_limits(batch: RawTally, reading: Reading, request: Request) -> None:
    """Refuse early what would only be refused after the whole input had filled the memory."""
    spec = request.spec
    ledger = Ledger.of(batch, spec, [reading])
    columns = {name: batch.columns[name] for name in request.wanted}
    reading.refuse_long_cells(columns, batch.positions)
    for name, column in columns.items():
        is_mapped_or_banded = setting_for(name, spec.bands) or label_map(name, spec)
        if name in (*spec.by, *spec.split) and column.size > _MOST_RAW_VALUES and not is_mapped_or_banded:
            values = np.unique(column.codes[_passing_filters(ledger, spec.keep, spec.drop)])
            if len(values) > _MOST_RAW_VALUES:
                examples = column.spelt.take(values[:20]).to_pylist()
                raise too_many_groups(name, examples) if name in spec.by else too_many_splits(name)


def _passing_filters(ledger: Ledger, keep: Mapping[str, Sequence[str]], drop: Mapping[str, Sequence[str]]) -> Mask:
    kept = ledger.live
    for filters, is_kept in ((keep, True), (drop, False)):
        for name, wanted in filters.items():
            if name in ledger.columns and wanted:
                kept &= matching_any(ledger, name, wanted)[ledger.columns[name].codes] == is_kept
    return kept
