"""A column as a short list of values and a code for each row, so that a value is interpreted only once."""

import datetime
import decimal
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]
Numeric = NDArray[np.number[Any]]
Mask = NDArray[np.bool_]

TEXT = pa.large_string()
_EXACT_INTEGERS = 2**53
_FIRST_ROUNDED = 1e15
_TRAILING_ZEROS = r"(?: 00:00:00)?(?:\.0+)?$|(\.\d*[1-9])0+$"
"""Midnight, and the end of a fraction of a second, which depends on the precision of the store."""


class UnusableValuesError(TypeError):
    """A column holds something other than text, numbers, dates and booleans. The message says what."""


@dataclass(frozen=True)
class Column:
    """The values are `texts` followed by `numbers`, and may repeat. An empty cell is the text "".

    What the source stored as a number stays one, so that no decimal mark has to be guessed for it.
    """

    codes: Ints
    texts: pa.Array
    numbers: Floats = field(default_factory=lambda: np.empty(0))

    @property
    def size(self) -> int:
        return len(self.texts) + len(self.numbers)

    @cached_property
    def spelt(self) -> pa.Array:
        """Every value as text."""
        if not len(self.numbers):
            return self.texts
        whole = (self.numbers == np.trunc(self.numbers)) & (np.abs(self.numbers) <= _EXACT_INTEGERS)
        integers = pa.array(np.where(whole, self.numbers, 0).astype(np.int64)).cast(TEXT)
        return pa.concat_arrays([self.texts, pc.if_else(whole, integers, pa.array(self.numbers).cast(TEXT))])

    @cached_property
    def values(self) -> list[str]:
        return list(self.spelt.to_pylist())

    def values_at(self, places: Ints) -> list[str]:
        """A few of `values`, without spelling out the millions of numbers that a column may hold."""
        is_text = places < len(self.texts)
        few = Column(places[:0], self.texts.take(places[is_text]), self.numbers[places[~is_text] - len(self.texts)])
        return [few.values[at] for at in np.where(is_text, is_text.cumsum(), len(few.texts) + (~is_text).cumsum()) - 1]

    def matching(self, pattern: str, *, numbers: bool = False) -> Mask:
        """For each text, whether the pattern is found in it, whatever the case; for each stored number, `numbers`."""
        return np.concatenate([matches(self.texts, pattern), np.full(len(self.numbers), numbers)])

    def rounded_by_spreadsheets(self) -> Mask:
        """For each value, whether it is a number with more than the 15 digits that a spreadsheet keeps."""
        return np.concatenate([np.zeros(len(self.texts), bool), np.abs(self.numbers) >= _FIRST_ROUNDED])

    def take(self, rows: Ints | Mask) -> "Column":
        return Column(self.codes[rows], self.texts, self.numbers)

    def pruned(self) -> "Column":
        """The same column without the values that no row holds."""
        used = np.bincount(self.codes, minlength=self.size) > 0
        if used.all():
            return self
        split = len(self.texts)
        return Column((np.cumsum(used) - 1)[self.codes], self.texts.filter(used[:split]), self.numbers[used[split:]])

    def in_order(self) -> "Column":
        """The same column with its values sorted."""
        by_text, by_number = pc.sort_indices(self.texts).to_numpy().astype(np.intp), np.argsort(self.numbers)
        ranks = np.empty(self.size, np.intp)
        ranks[np.concatenate([by_text, by_number + len(by_text)])] = np.arange(self.size)
        return Column(ranks[self.codes], self.texts.take(by_text), self.numbers[by_number])


def matches(texts: pa.Array, pattern: str) -> Mask:
    found = pc.match_substring_regex(texts, pattern, ignore_case=True)
    return np.asarray(found.to_numpy(zero_copy_only=False), bool)


def joined(columns: Sequence[Column]) -> Column:
    """Columns end to end, with each value listed once."""
    texts = pa.concat_arrays([column.texts for column in columns]).dictionary_encode()
    number_codes, numbers = pd.factorize(np.concatenate([column.numbers for column in columns]))
    text_parts = np.split(texts.indices.to_numpy(), np.cumsum([len(column.texts) for column in columns]))
    number_parts = np.split(number_codes + len(texts.dictionary), np.cumsum([len(c.numbers) for c in columns]))
    codes = [
        np.concatenate([of_texts, of_numbers], dtype=np.int32)[column.codes]
        for column, of_texts, of_numbers in zip(columns, text_parts, number_parts, strict=False)
    ]
    return Column(np.concatenate(codes), texts.dictionary, numbers)


def stacked(columns: Sequence[Column]) -> Column:
    """Columns end to end. Quicker than `joined` where few values recur, as in a key."""
    text_ends = np.cumsum([0, *(len(column.texts) for column in columns)])
    number_ends = np.cumsum([text_ends[-1], *(len(column.numbers) for column in columns)])
    codes = [
        column.codes + np.where(column.codes < len(column.texts), text_end, number_end - len(column.texts))
        for column, text_end, number_end in zip(columns, text_ends, number_ends, strict=False)
    ]
    texts = pa.concat_arrays([column.texts for column in columns])
    return Column(np.concatenate(codes, dtype=np.int32), texts, np.concatenate([column.numbers for column in columns]))


def blank_column(rows: int) -> Column:
    return Column(np.zeros(rows, np.intp), pa.array([""], TEXT))


def from_numbers(codes: Ints, numbers: Floats) -> Column:
    """NaN is an empty cell."""
    missing = np.isnan(numbers)
    if not missing.any():
        return Column(codes, pa.array([], TEXT), numbers + 0.0)
    return Column(np.where(missing, 0, np.cumsum(~missing))[codes], pa.array([""], TEXT), numbers[~missing] + 0.0)


def from_arrow(array: pa.Array | pa.ChunkedArray) -> Column:
    if isinstance(array, pa.ChunkedArray):
        array = array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()
    if isinstance(array.type, pa.BaseExtensionType):
        return from_objects(array.to_pylist())
    if pa.types.is_nested(array.type):
        raise UnusableValuesError("lists or records")
    if pa.types.is_float16(array.type):
        array = array.cast(pa.float32())
    if not pa.types.is_dictionary(array.type):
        array = array.cast(TEXT) if pa.types.is_null(array.type) else array
        array = array.dictionary_encode()
    values, indices = array.dictionary, array.indices
    if indices.null_count:
        indices = indices.cast(pa.int64()).fill_null(len(values))
        values = pa.concat_arrays([values, pa.nulls(1, values.type)])
    codes = indices.to_numpy()
    return _from_values(codes.astype(np.int64) if codes.dtype.kind == "u" else codes, values)


def _from_values(codes: Ints, values: pa.Array) -> Column:
    kind = values.type
    if pa.types.is_float32(kind) or pa.types.is_decimal(kind):
        # By way of its digits, so that a stored 0.7 is not just under a cutoff of 0.7.
        values = values.cast(TEXT)
        if not pa.types.is_decimal(kind) or kind.scale > 0 or not matches(values.fill_null(""), r"\d{16}").any():
            values = values.cast(pa.float64())
    elif pa.types.is_integer(kind):
        if all(abs(end or 0) <= _EXACT_INTEGERS for end in pc.min_max(values).as_py().values()):
            values = values.cast(pa.float64())
    elif pa.types.is_duration(kind):
        values = pa.array(values.to_numpy(zero_copy_only=False) / np.timedelta64(1, "h"))
    elif pa.types.is_timestamp(kind):
        local = _local_times(values) if kind.tz else values
        values = pc.replace_substring_regex(local.cast(TEXT), _TRAILING_ZEROS, r"\1", max_replacements=1)
    if pa.types.is_float64(values.type):
        return from_numbers(codes, values.to_numpy(zero_copy_only=False))
    try:
        return Column(codes, values.cast(TEXT).fill_null(""))
    except pa.ArrowException:
        raise UnusableValuesError(f"values of the type {kind}") from None


def _local_times(moments: pa.Array) -> pa.Array:
    """By way of pandas: an older Arrow knows no offset such as +05:30, and on Windows no zone at all."""
    try:
        return pa.array(moments.to_pandas().dt.tz_localize(None))
    except (KeyError, ValueError):
        raise UnusableValuesError(f"times in the unknown zone {moments.type.tz!r}") from None


def from_objects(cells: Iterable[object]) -> Column:
    """A column of Python values, of any mixture of types."""
    places: dict[object, int] = {}
    codes = np.array([places.setdefault(c if type(c) is str else simple(c), len(places)) for c in cells], np.intp)
    is_number = np.array([isinstance(value, float) for value in places], bool)
    try:
        texts = pa.array([value for value in places if isinstance(value, str)], TEXT)
    except UnicodeError:
        raise UnusableValuesError("text that is not valid Unicode") from None
    recoded = np.where(is_number, len(texts) + np.cumsum(is_number), np.cumsum(~is_number)) - 1
    return Column(recoded[codes], texts, np.array([value for value in places if isinstance(value, float)], float))


def simple(cell: object) -> str | float:
    """A Python value as the text or number that Arrow would make of it."""
    match cell:
        case str():
            return str.__str__(cell)
        case bool() | np.bool_():
            return "true" if cell else "false"
        case float() | np.floating() | decimal.Decimal():
            number = float(cell if isinstance(cell, float) else str(cell))
            return "" if number != number else number + 0.0
        case int() | np.integer():
            return float(cell) if abs(int(cell)) <= _EXACT_INTEGERS else str(cell)
        case _ if cell is None or cell is pd.NA or cell is pd.NaT:
            return ""
        case datetime.datetime():
            return re.sub(_TRAILING_ZEROS, r"\1", cell.replace(tzinfo=None).isoformat(" "), count=1)
        case datetime.timedelta():
            return cell / datetime.timedelta(hours=1)
        case list() | dict() | set() | tuple() | np.ndarray():
            raise UnusableValuesError("lists or records")
        case bytes():
            return cell.decode(errors="backslashreplace")
    return str(cell)
