"""Enough of Excel's old workbook to find a sheet's formulas and number formats. Microsoft's MS-XLS describes it."""

import io
import struct
from collections.abc import Iterator
from itertools import islice

# The kinds of record.
_FORMULA, _END, _SHEET, _NUMBERS, _STYLE, _FORMAT = 0x06, 0x0A, 0x85, 0xBD, 0xE0, 0x41E
_ONE_NUMBER = (0x203, 0x27E)
_ON_LOAD = 0x02
_EXCEL_97 = b"\x00\x06"


def stream_of(content: bytes) -> bytes:
    import olefile

    with olefile.OleFileIO(io.BytesIO(content)) as container:
        return bytes(container.openstream("Workbook" if container.exists("Workbook") else "Book").read())


def styles(book: bytes) -> tuple[list[int], dict[int, str]]:
    """The number of each style's format, and the formats that are not built in."""
    numbers, codes = [], {}
    for kind, start, end in _records(book, 0):
        if kind == _STYLE:
            numbers.append(struct.unpack_from("<H", book, start + 2)[0])
        elif kind == _FORMAT:
            if book[4:6] == _EXCEL_97:
                code = book[start + 5 : end].decode("utf-16-le" if book[start + 4] & 1 else "latin-1", "replace")
            else:
                code = book[start + 3 : end].decode("cp1252", "replace")
            codes[struct.unpack_from("<H", book, start)[0]] = code
    return numbers, codes


def numbers_and_formulas(book: bytes, sheet: int) -> Iterator[tuple[int, int, int, bool, bool]]:
    """Each such cell's row, column and style, whether it is a formula, and whether that asks to be calculated.

    `sheet` counts from 0.
    """
    sheets = (struct.unpack_from("<I", book, start)[0] for kind, start, _ in _records(book, 0) if kind == _SHEET)
    for first in islice(sheets, sheet, sheet + 1):
        for kind, start, end in _records(book, first):
            if kind == _FORMULA or kind in _ONE_NUMBER:
                row, column, style = struct.unpack_from("<3H", book, start)
                yield row, column, style, kind == _FORMULA, kind == _FORMULA and bool(book[start + 14] & _ON_LOAD)
            elif kind == _NUMBERS:
                row, left = struct.unpack_from("<2H", book, start)
                for column, (style,) in enumerate(struct.iter_unpack("<H4x", book[start + 4 : end - 2]), left):
                    yield row, column, style, False, False


def _records(book: bytes, place: int) -> Iterator[tuple[int, int, int]]:
    """Each one's kind, and where its contents start and end, up to the end of this part."""
    while place + 4 <= len(book):
        kind, size = struct.unpack_from("<2H", book, place)
        if kind == _END:
            return
        yield kind, place + 4, (place := place + 4 + size)
