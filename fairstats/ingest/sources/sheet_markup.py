"""What the parts of a workbook say and its reader does not: a sheet's size, its formulas, errors and merges."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import NamedTuple
from xml.parsers import expat

from fairstats.ingest.currency import PERCENT
from fairstats.ingest.labels import ERRORS, plain_key
from fairstats.ingest.limits import MOST_SHEET_CELLS, MOST_SPARSE_CELLS, SPARSEST_SHEET
from fairstats.ingest.sources import xlsb

Cell = tuple[int, int]
"""A row and a column, counted from 0."""

BINARY_BOOK = "xl/workbook.bin"
_BLOCK = 2**20
_TEXT, _LONGEST_ERROR = "#text", 40
_ROW_NUMBER = re.compile(rb'row r="(\d{1,9})"')
_WIDE_COLUMN = re.compile(rb' r="([A-Z]{2,7})\d')


class Format(NamedTuple):
    unit: str
    """A currency, or the percent sign."""
    factor: int
    """How many times the stored number is shown."""


@dataclass
class Markup:
    height: int = 0
    width: int = 0
    filled: int = 0
    formulas: list[Cell] = field(default_factory=list)
    """Those with no stored text or error, so that one which reads as empty has no result at all."""
    errors: dict[Cell, str] = field(default_factory=dict)
    """Such as #REF!. Only for OpenDocument, where the reader may give one as an empty cell."""
    awaits_calculation: bool = False
    """The workbook asks to be calculated when it is opened."""
    pending: set[Cell] = field(default_factory=set)
    """The formulas of an xls sheet that ask to be calculated when it is opened."""
    is_binary: bool = False
    """In xls and xlsb every formula has a result, even one that was never calculated, so `formulas` has them all."""
    is_open_document: bool = False
    merges: list[tuple[Cell, Cell]] = field(default_factory=list)
    """The first and last cell of each. Only for OpenDocument: the reader knows Excel's."""
    formats: list[tuple[range, range, Format]] = field(default_factory=list)
    """With their rows and columns. Not for xlsx, whose formats are looked up for the amounts alone."""

    @property
    def is_too_large(self) -> bool:
        """The reader holds the whole rectangle in memory, however little of it is filled."""
        return self.height * self.width > min(MOST_SHEET_CELLS, max(MOST_SPARSE_CELLS, self.filled / SPARSEST_SHEET))

    def add(self, row: int, column: int, rows: int = 1, columns: int = 1) -> None:
        self.height, self.width = max(self.height, row + rows), max(self.width, column + columns)
        self.filled += rows * columns


class Archive(zipfile.ZipFile):
    """Parts are found as the reader finds them: whatever their case, and whichever slash their names use."""

    @cached_property
    def parts(self) -> dict[str, zipfile.ZipInfo]:
        return {_part_name(part.filename): part for part in self.infolist()}

    def blocks(self, name: str) -> Iterator[bytes]:
        with self.open(self.parts[name]) as stream:
            while block := stream.read(_BLOCK):
                yield block


def _part_name(path: str) -> str:
    return path.replace("\\", "/").lstrip("/").lower()


def read_markup(archive: Archive) -> dict[str, Markup]:
    """By the name of the sheet. An Excel sheet with no formulas and of a harmless size is left out."""
    # Reading each part to its end also checks it against its checksum.
    suspects = {part for part in archive.parts if _needs_parsing(archive, part)}
    if "content.xml" in archive.parts:
        return _open_document(archive)
    if BINARY_BOOK in archive.parts:
        return {name: _binary_sheet(b"".join(archive.blocks(part))) for name, part in sheet_parts(archive).items()}
    awaits = any(tag.get("fullCalcOnLoad") in ("1", "true") for _, tag in tags(archive, "xl/workbook.xml"))
    return {
        name: _excel_sheet(archive, part, Markup(awaits_calculation=awaits))
        for name, part in sheet_parts(archive).items()
        if part in suspects
    }


def sheet_parts(archive: Archive) -> dict[str, str]:
    """By the name of each sheet of an xlsx or xlsb file."""
    if BINARY_BOOK in archive.parts:
        parts = _related_parts(archive, "xl/_rels/workbook.bin.rels")
        return {name: parts[key] for key, name in xlsb.sheets(b"".join(archive.blocks(BINARY_BOOK)))}
    parts = _related_parts(archive, "xl/_rels/workbook.xml.rels")
    return {
        tag["name"]: parts[value]
        for name, tag in tags(archive, "xl/workbook.xml")
        for key, value in tag.items()
        if name == "sheet" and key.endswith(":id") and value in parts
    }


def _related_parts(archive: Archive, relations: str) -> dict[str, str]:
    related = (tag for name, tag in tags(archive, relations) if name == "Relationship")
    return {tag["Id"]: "xl/" + _part_name(tag["Target"]).removeprefix("xl/") for tag in related}


def _needs_parsing(archive: Archive, part: str) -> bool:
    """A search of the bytes, which is many times faster than parsing them and errs towards yes."""
    most, has_formulas, overlap = Markup(width=26), False, b""
    for block in archive.blocks(part):
        if "worksheets/" in part and part.endswith(".xml"):
            text, overlap = overlap + block, block[-30:]
            most.height = max([most.height, *map(int, _ROW_NUMBER.findall(text))])
            most.width = max([most.width, *(_column(found.decode()) for found in set(_WIDE_COLUMN.findall(text)))])
            most.filled += block.count(b"</c>")
            has_formulas = has_formulas or b"</f>" in text or b":f>" in text
    most.height = most.height or 2**20
    return has_formulas or most.is_too_large


def _binary_sheet(content: bytes) -> Markup:
    """The size that a sheet states includes cells that are only formatted, so one that seems too large is measured."""
    sheet = Markup(*xlsb.stated_size(content), filled=len(content) // xlsb.USUAL_CELL_BYTES, is_binary=True)
    if sheet.is_too_large:
        sheet = Markup(is_binary=True)
        for row, column in xlsb.filled_cells(content):
            sheet.add(row, column)
    return sheet


def tags(archive: Archive, part: str) -> Iterator[tuple[str, dict[str, str]]]:
    """Each opening tag's name, without its prefix, and its attributes, with the start of any text under `_TEXT`."""
    found: list[tuple[str, dict[str, str]]] = []
    parser = expat.ParserCreate()
    parser.StartElementHandler = lambda name, attributes: found.append((name.rpartition(":")[2], attributes))

    def add_text(text: str) -> None:
        found[-1][1][_TEXT] = (found[-1][1].get(_TEXT, "") + text)[:_LONGEST_ERROR]

    parser.CharacterDataHandler = add_text
    for block in archive.blocks(part):
        parser.Parse(block)
        # The last tag's text may go on in the next block.
        yield from found[:-1]
        del found[:-1]
    yield from found


def error_text(shown: str) -> str:
    """An error that fairstats would not know by its text stands as one that it does."""
    return shown.strip() if plain_key(shown) in ERRORS else "#VALUE!"


def _column(letters: str) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number


def column_letters(place: int) -> str:
    """
    >>> column_letters(0), column_letters(26)
    ('A', 'AA')
    """
    return (column_letters(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)


def _excel_sheet(archive: Archive, part: str, sheet: Markup) -> Markup:
    row = column = -1
    kind = "n"
    for name, tag in tags(archive, part):
        if name == "c":
            column = _column(tag["r"].rstrip("0123456789")) - 1 if "r" in tag else column + 1
            kind = tag.get("t", "n")
        elif name in ("v", "is"):
            sheet.add(row, column)
            if kind != "n" and sheet.formulas[-1:] == [(row, column)]:
                sheet.formulas.pop()
        elif name == "f":
            sheet.formulas.append((row, column))
        elif name == "row":
            row, column = int(tag.get("r", row + 2)) - 1, -1
        elif name == "extLst" and row >= 0:  # Its formulas are rules for validation and colouring.
            break
    return sheet


def _open_document(archive: Archive) -> dict[str, Markup]:
    sheets: dict[str, Markup] = {}
    sheet = Markup()
    row = rows = column = columns = 0
    is_error = False
    for name, tag in tags(archive, "content.xml"):
        if name in ("table-cell", "covered-table-cell"):
            column, columns = column + columns, int(tag.get("table:number-columns-repeated", 1))
            is_error = tag.get("calcext:value-type") == "error"
            if "office:value-type" in tag or "table:formula" in tag:
                sheet.add(row, column, rows, columns)
                if "office:value-type" not in tag:
                    sheet.formulas.append((row, column))
                if (is_percent := tag.get("office:value-type") == "percentage") or "office:currency" in tag:
                    shown = Format(PERCENT, 100) if is_percent else Format(tag["office:currency"], 1)
                    sheet.formats.append((range(row, row + rows), range(column, column + columns), shown))
                down, across = (int(tag.get(f"table:number-{way}-spanned", 1)) - 1 for way in ("rows", "columns"))
                if down or across:
                    sheet.merges += [((row, n), (row + down, n + across)) for n in range(column, column + columns)]
        elif name == "p":
            if sheet.formulas[-1:] == [(row, column)]:
                sheet.formulas.pop()
            if is_error and not sheet.is_too_large:
                cells = product(range(row, row + rows), range(column, column + columns))
                sheet.errors |= dict.fromkeys(cells, error_text(tag.get(_TEXT, "")))
        elif name == "table-row":
            row, rows, column, columns = row + rows, int(tag.get("table:number-rows-repeated", 1)), 0, 0
        elif name == "table":
            sheet = sheets[tag.get("table:name", "")] = Markup(is_open_document=True)
            row = rows = 0
    return sheets
