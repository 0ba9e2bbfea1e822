"""Tables as CSV, in which users' text stays text."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from fairstats.ingest.columns import TEXT, Column, matches
from fairstats.report.text import printable

Row = dict[str, object]

PLAIN_NUMBER = r"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?$"
_FORMULA = r"^'* *[-=+@\t\r]"
"""Text that already has apostrophes there gets one more, so that taking one off always gives the text back."""
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


def as_text(texts: pa.Array) -> pa.Array:
    """With an apostrophe before what a spreadsheet would take for a formula, and null for a blank."""
    if (is_odd := matches(texts, r"[^\pL\pN\pP\pS\pM ]")).any():
        texts = pc.replace_with_mask(texts, is_odd, pa.array(map(printable, texts.filter(is_odd).to_pylist()), TEXT))
    if (is_formula := matches(texts, _FORMULA)).any():
        marked = pc.utf8_replace_slice(texts, 0, 0, "'")
        texts = pc.if_else(is_formula & ~matches(texts, PLAIN_NUMBER), marked, texts)
    return pc.if_else(pc.equal(texts, ""), pa.scalar(None, TEXT), texts)


def cells_of(column: Column) -> pa.Array:
    return as_text(column.spelt).take(column.codes)


def table_of(rows: Sequence[Mapping[str, object]], columns: Sequence[str]) -> pa.Table:
    """`columns` come first, whether or not any row has them."""
    names = dict.fromkeys([*columns, *(name for row in rows for name in row)])
    return pa.table({name: as_text(pa.array([_spelt(row.get(name)) for row in rows], TEXT)) for name in names})


def csv_bytes(tables: Sequence[pa.Table]) -> bytes:
    """The tables one under another. A column that one of them lacks is blank there."""
    table, file = pa.concat_tables(tables, promote_options="default"), pa.BufferOutputStream()
    csv.write_csv(table.rename_columns(as_text(pa.array(table.column_names, TEXT)).to_pylist()), file)
    content: bytes = file.getvalue().to_pybytes()
    # Excel reads accents only after a byte-order mark; other programs are happier without one.
    return content if content.isascii() else _BYTE_ORDER_MARK + content


def _spelt(value: object) -> str:
    """A number keeps every digit."""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    return "" if value is None else str(value)
