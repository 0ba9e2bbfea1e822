"""Enough of Excel's binary workbook for a sheet's size, formulas and formats. Microsoft's MS-XLSB describes it."""

import struct
from collections.abc import Iterator

USUAL_CELL_BYTES = 14

# The kinds of record.
_ROW, _VALUES, _SHEET_DATA, _DIMENSIONS, _SHEET = 0, range(2, 12), 145, 148, 156
_NUMBERS, _FORMULAS, _FORMAT, _STYLE, _CELL_STYLES = (2, 5), range(8, 12), 44, 47, 617


def sheets(book: bytes) -> Iterator[tuple[str, str]]:
    """The id by which each sheet's part is found, and the sheet's name."""
    for kind, start in _records(book):
        if kind == _SHEET:
            key, end = _text(book, start + 8)
            yield key, _text(book, end)[0]


def stated_size(sheet: bytes) -> tuple[int, int]:
    """Rows and columns. Where the sheet does not say, they are the most that Excel allows."""
    for kind, start in _records(sheet):
        if kind == _DIMENSIONS:
            _, last_row, _, last_column = struct.unpack_from("<4I", sheet, start)
            return last_row + 1, last_column + 1
        if kind == _SHEET_DATA:
            break
    return 2**20, 2**14


def filled_cells(sheet: bytes) -> Iterator[tuple[int, int]]:
    row = 0
    for kind, start in _records(sheet):
        if kind == _ROW:
            (row,) = struct.unpack_from("<I", sheet, start)
        elif kind in _VALUES:
            yield row, struct.unpack_from("<I", sheet, start)[0]


def styles(part: bytes) -> tuple[list[int], dict[int, str]]:
    """The number of each style's format, and the formats that are not built in."""
    numbers, codes, is_of_cells = [], {}, False
    for kind, start in _records(part):
        is_of_cells |= kind == _CELL_STYLES
        if kind == _STYLE and is_of_cells:
            numbers.append(struct.unpack_from("<H", part, start + 2)[0])
        elif kind == _FORMAT:
            codes[struct.unpack_from("<H", part, start)[0]] = _text(part, start + 2)[0]
    return numbers, codes


def numbers_and_formulas(sheet: bytes) -> Iterator[tuple[int, int, int, bool]]:
    """The row, column and style of each such cell, and whether it is a formula."""
    row = 0
    for kind, start in _records(sheet):
        if kind == _ROW:
            (row,) = struct.unpack_from("<I", sheet, start)
        elif kind in _NUMBERS or kind in _FORMULAS:
            column, style = struct.unpack_from("<IH", sheet, start)
            yield row, column, style, kind in _FORMULAS


def _records(part: bytes) -> Iterator[tuple[int, int]]:
    """Each one's kind, and where its contents start."""
    place = 0
    while place < len(part):
        kind, place = _number(part, place)
        size, place = _number(part, place)
        yield kind, place
        place += size


def _number(part: bytes, place: int) -> tuple[int, int]:
    """Seven bits to a byte, with the eighth set where another follows. Also gives where it ends."""
    if part[place] < 0x80:
        return part[place], place + 1
    rest, end = _number(part, place + 1)
    return part[place] - 0x80 + (rest << 7), end


def _text(part: bytes, place: int) -> tuple[str, int]:
    end = place + 4 + 2 * struct.unpack_from("<I", part, place)[0]
    return part[place + 4 : end].decode("utf-16-le"), end
