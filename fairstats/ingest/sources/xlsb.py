"""Enough of Excel's binary workbook to learn a sheet's size before it is loaded. Microsoft's MS-XLSB describes it."""

import struct
from collections.abc import Iterator

USUAL_CELL_BYTES = 14

# The kinds of record.
_ROW, _VALUES, _SHEET_DATA, _DIMENSIONS, _SHEET = 0, range(2, 12), 145, 148, 156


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
