"""Stata files, a batch of the wanted variables at a time. A labelled value is read as its label."""

import io
import re
import struct
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from fairstats.errors import InputError
from fairstats.ingest.columns import Column, Floats, from_arrow, from_objects
from fairstats.ingest.raw import RawTally
from fairstats.ingest.sources.frames import from_pandas
from fairstats.ingest.sources.reading import Reading
from fairstats.ingest.sources.stata_layout import read_layout

_BATCH_CELLS = 2**20
_DATE_FORMAT = re.compile("%-?(?:t([cdwmqh])|d)")
_STEPS: dict[str, np.timedelta64] = {
    "c": np.timedelta64(1, "ms"),
    "d": np.timedelta64(1, "D"),
    "m": np.timedelta64(1, "M"),
    "q": np.timedelta64(3, "M"),
    "h": np.timedelta64(6, "M"),
}
_MOST_DAYS, _MOST_MILLISECONDS = 3e6, 3e14


class _StrictFile(io.BufferedReader):
    """Fails on a short read. The labels come last, and pandas does not notice if they are cut off."""

    has_closing_tag = False

    def read(self, size: int | None = -1) -> bytes:
        data = super().read(size)
        if len(data) < (size or 0) and (data or self.has_closing_tag):
            raise EOFError
        return data


def read_stata(file: Any, reading: Reading) -> Iterator[RawTally]:
    with _StrictFile(file) as strict:
        strict.has_closing_tag = strict.peek(1).startswith(b"<")
        with _refusing_damage(reading):
            # pandas refuses labels that two codes share, takes a year for 1 January, and misses the format %-td.
            reader: Any = pd.read_stata(strict, iterator=True, convert_categoricals=False, convert_dates=False)
            names = list(reader.variable_labels())
            layout = read_layout(file, len(names))
        places = reading.request.locate(names, reading.subject)
        unused = reading.unused(places, range(len(names)))
        wanted = [names[place] for place in sorted({*places.values(), *unused})]
        size = max(1, _BATCH_CELLS // max(1, len(names)))
        step = reading.step_to_sample(layout.rows, len(names))
        for start in range(0, layout.rows, size):
            with _refusing_damage(reading):
                part = reader.read(size, columns=None if step else wanted)
                labels = reader.value_labels()

            def column_at(place: int, part: pd.DataFrame = part, labels: Any = labels) -> Column:
                values = part[names[place]]
                if date := _DATE_FORMAT.match(layout.formats[place]):
                    return _dates(values.to_numpy(float), date[1] or "d")
                return _labelled(from_pandas(values), labels.get(layout.label_sets[place]))

            reading.share_read = (start + len(part)) / layout.rows
            positions = np.arange(len(part)) + start + 1
            if step and len(sampled := positions[(first := -start % step) :: step]):
                reading.keep_sample(names, places, partial(column_at, part=part.iloc[first::step]), sampled)
            yield reading.batch(column_at, places, unused, positions)


def _dates(elapsed: Floats, unit: str) -> Column:
    """From the milliseconds, days, weeks, months, quarters or halves since 1960. A period is its first day.

    A number that is far beyond any date stays a number, as it does in Stata.
    """
    codes, numbers = pd.factorize(elapsed, use_na_sentinel=False)
    is_far = np.abs(numbers) > (_MOST_MILLISECONDS if unit == "c" else _MOST_DAYS)
    counts = np.floor(np.where(is_far, 0, np.nan_to_num(numbers))).astype(np.int64)
    if unit == "w":
        # Every year has 52 weeks, the first of which starts on 1 January.
        moments = np.datetime64("1960") + (counts // 52).astype("m8[Y]") + (7 * (counts % 52)).astype("m8[D]")
    else:
        moments = np.datetime64("1960") + counts * _STEPS[unit]
    dates = from_arrow(pa.array(moments.astype("M8[ms]"), mask=np.isnan(numbers)))
    places = np.where(is_far, dates.size + np.cumsum(is_far) - 1, dates.codes)
    return Column(places[codes], dates.texts, numbers[is_far])


def _labelled(column: Column, labels: Mapping[float, str] | None) -> Column:
    if not labels:
        return column
    values = [*column.texts.to_pylist(), *(labels.get(code) or code for code in column.numbers.tolist())]
    return from_objects(values).take(column.codes)


@contextmanager
def _refusing_damage(reading: Reading) -> Iterator[None]:
    try:
        # pandas warns of what it read in another way, such as Latin-1 text in a newer file.
        with warnings.catch_warnings(action="ignore"):
            yield
    except (ValueError, LookupError, EOFError, OSError, OverflowError, MemoryError, TypeError, struct.error):
        raise InputError.of("stata_damaged", subject=reading.subject) from None
