"""Keys as text, in the form that survives a spreadsheet."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairstats.ingest.columns import TEXT, Column, Ints
from fairstats.ingest.labels import MISSING

_BLANKS = pa.array(sorted({form for word in MISSING for form in (word, word.upper(), word.title())} | {"NaN"}), TEXT)
_BETWEEN_PARTS = pa.scalar("\x1f", TEXT)
_MOST_ZEROS = 256
_MOST_DIGITS = 18


@dataclass(frozen=True)
class Keys:
    """The keys of some rows. `codes` gives each row's place in the other two."""

    texts: pa.Array
    """Without leading zeros."""
    zeros: Ints
    """Tells apart the keys with one text: 007 from 7."""
    codes: Ints


def keys_of(columns: Sequence[Column], *, without_blanks: bool = False, any_case: bool = False) -> Keys:
    """With `without_blanks`, the text is null where any part of the key is blank.

    >>> keys = keys_of([Column(np.arange(4), pa.array([" 007", "7.0", "000", "0A"], TEXT))])
    >>> keys.texts.to_pylist(), keys.zeros.tolist()
    (['7', '7', '0', '0A'], [2, 0, 2, 0])
    """
    parts = [_part(column, without_blanks, any_case) for column in columns]
    if len(parts) == 1:
        return parts[0]
    zeros = np.zeros(len(parts[0].codes), np.int64)
    for part in parts:
        zeros = zeros * _MOST_ZEROS + part.zeros[part.codes]
    texts = pc.binary_join_element_wise(*(part.texts.take(part.codes) for part in parts), _BETWEEN_PARTS)
    return Keys(texts, zeros, np.arange(len(zeros)))


def _part(column: Column, without_blanks: bool, any_case: bool) -> Keys:
    # Each step is skipped where a quick look at the bytes shows no need, as a key may have millions of values.
    texts = pc.utf8_lower(column.spelt) if any_case else column.spelt
    content = np.frombuffer(texts.buffers()[2] or b"", np.uint8)
    if (content > 127).any():
        texts = pc.utf8_trim_whitespace(pc.utf8_normalize(texts, "NFC"))
    elif (content <= ord(" ")).any():
        texts = pc.ascii_trim_whitespace(texts)
    if (content == ord(".")).any():
        texts = pc.replace_substring_regex(texts, r"^(-?\d+)\.00?$", r"\1")
    zeros = np.zeros(len(texts), np.int64)
    if pc.any(is_padded := pc.starts_with(texts, "0")).as_py():
        bare = pc.ascii_lpad(pc.ascii_ltrim(texts, "0"), 1, "0")
        bare = pc.if_else(pc.and_(is_padded, pc.ascii_is_decimal(texts)), bare, texts)
        texts, zeros = bare, pc.subtract(pc.binary_length(texts), pc.binary_length(bare)).to_numpy()
    if without_blanks:
        texts = pc.if_else(pc.is_in(texts, _BLANKS), None, texts)
    return Keys(texts, zeros, column.codes)


def as_integers(texts: pa.Array) -> Ints:
    """Keys without leading zeros as numbers, which are quicker to look up; -1 for any that is not one."""
    is_number = pc.and_(pc.ascii_is_decimal(texts), pc.less_equal(pc.binary_length(texts), _MOST_DIGITS))
    numbers = texts if pc.all(is_number).as_py() else pc.if_else(is_number, texts, "-1")
    return np.asarray(numbers.cast(pa.int64()).to_numpy())


def key_at(columns: Sequence[Column], row: int) -> str:
    """One row's key as it was written."""
    return " / ".join(column.spelt[column.codes[row]].as_py().strip() for column in columns)
