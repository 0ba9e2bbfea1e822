"""The currency or percent sign that an Excel cell shows. The reader gives only its number."""

import io
import re
from collections.abc import Iterable, Iterator

from fairstats.ingest.currency import PERCENT, unit_in
from fairstats.ingest.sources import xls, xlsb
from fairstats.ingest.sources.sheet_markup import Archive, Cell, Format, Markup, column_letters, sheet_parts, tags

_STYLES, _BINARY_STYLES = "xl/styles.xml", "xl/styles.bin"
_BUILT_IN = {"9": "0%", "10": "0.00%"}


def format_of(code: str) -> Format | None:
    r"""What a number format adds to the number.

    >>> format_of("[$€-2] #,##0"), format_of("0.00%"), format_of('0.0"%"'), format_of(r"#,##0\ _€")
    (Format(unit='€', factor=1), Format(unit='%', factor=100), Format(unit='%', factor=1), None)
    """
    # After _ or * a character only makes space. [$€-2] is a sign with a locale, and [$-409] a locale alone.
    shown = re.sub(r"\[(?:\$([^\]-]*))?[^\]]*\]|[_*].", r" \1 ", code)
    unit = unit_in(re.sub(r'["\\]', "", shown))
    return Format(unit, 100 if PERCENT in re.sub(r'"[^"]*"|\\.', "", shown) else 1) if unit else None


def excel_formats(archive: Archive, sheet: str, columns: Iterable[int]) -> dict[Cell, Format]:
    """Of the cells in these columns that show a unit."""
    styles = {str(at).encode(): found for at, code in enumerate(_styles(archive)) if (found := format_of(code))}
    places = {column_letters(place).encode(): place for place in columns}
    if not (styles and places):
        return {}
    # A search of the bytes is many times faster than parsing every cell.
    cell = re.compile(rb'<(?:\w+:)?c(?=[^>]*\sr="(%b)(\d+)")[^>]*\ss="(\d+)"' % b"|".join(places))
    formats, rest = {}, b""
    for block in archive.blocks(sheet_parts(archive)[sheet]):
        whole, _, rest = (rest + block).rpartition(b">")
        for letters, row, style in cell.findall(whole):
            if style in styles:
                formats[int(row) - 1, places[letters]] = styles[style]
    return formats


def binary_markup(content: bytes, sheet: str, place: int) -> Markup:
    """The formulas and formats of a sheet of an xls or xlsb file, which is at `place` among its sheets."""
    if content.startswith(b"PK"):
        with Archive(io.BytesIO(content)) as archive:
            part = b"".join(archive.blocks(_BINARY_STYLES)) if _BINARY_STYLES in archive.parts else b""
            numbers, codes = xlsb.styles(part)
            found_cells = xlsb.numbers_and_formulas(b"".join(archive.blocks(sheet_parts(archive)[sheet])))
            cells: Iterator[tuple[int, int, int, bool, bool]] = ((*cell, False) for cell in found_cells)
    else:
        book = xls.stream_of(content)
        (numbers, codes), cells = xls.styles(book), xls.numbers_and_formulas(book, place)
    shown = {at: format_of(codes.get(number, _BUILT_IN.get(str(number), ""))) for at, number in enumerate(numbers)}
    markup = Markup(is_binary=True)
    for row, column, style, is_formula, is_pending in cells:
        if is_formula:
            markup.formulas.append((row, column))
        if is_pending:
            markup.pending.add((row, column))
        if found := shown.get(style):
            markup.formats.append((range(row, row + 1), range(column, column + 1), found))
    return markup


def _styles(archive: Archive) -> Iterator[str]:
    """The number format of each style that a cell can have."""
    codes, is_of_cells = dict(_BUILT_IN), False
    for name, tag in tags(archive, _STYLES) if _STYLES in archive.parts else ():
        if name == "numFmt":
            codes[tag.get("numFmtId", "")] = tag.get("formatCode", "")
        elif name in ("cellXfs", "cellStyleXfs"):
            is_of_cells = name == "cellXfs"
        elif name == "xf" and is_of_cells:
            yield codes.get(tag.get("numFmtId", ""), "")
