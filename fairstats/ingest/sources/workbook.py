"""Excel and OpenDocument workbooks."""

import hashlib
import io
import struct
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any
from xml.parsers.expat import ExpatError

import numpy as np

from fairstats.errors import InputError, suggestion
from fairstats.ingest.columns import Ints, from_objects, simple
from fairstats.ingest.labels import plain_key, tidy
from fairstats.ingest.limits import LARGEST_WORKBOOK
from fairstats.ingest.raw import RawTally
from fairstats.ingest.sources.cell_formats import binary_markup, excel_formats
from fairstats.ingest.sources.header import (
    SEARCHED_ROWS,
    TITLES,
    Header,
    TopRows,
    filled,
    find_header,
    likeliest_header,
)
from fairstats.ingest.sources.non_records import Block, records_of
from fairstats.ingest.sources.reading import Reading
from fairstats.ingest.sources.sheet_markup import BINARY_BOOK, Archive, Cell, Markup, error_text, read_markup
from fairstats.ingest.totals import is_sure_total

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

Rows = list[list[Any]]
Merges = list[tuple[Cell, Cell]]

_LARGER_SAMPLE = 10

_MOST_KEPT_CELLS = 10_000_000
_kept: ContextVar[dict[tuple[bytes, str], "CalamineSheet"]] = ContextVar("kept")
"""By the hash of the workbook, and the name of the sheet."""


@contextmanager
def keeping_sheets() -> Iterator[None]:
    """For reading the same workbooks again and again. The latest sheets stay in memory, so each is parsed once."""
    token = _kept.set({})
    try:
        yield
    finally:
        _kept.reset(token)


def read_workbook(content: bytes, reading: Reading) -> Iterator[RawTally]:
    from python_calamine import CalamineWorkbook

    with _refusing_damage(reading):
        markups = _checked_markup(content, reading) if content.startswith(b"PK") else {}
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            sheet = _choose_sheet(book, hashlib.sha256(content).digest(), markups, reading)
            place = book.sheet_names.index(sheet.name)
        markup = markups.get(sheet.name, Markup())
        if reading.request.wanted and (markup.is_binary or not content.startswith(b"PK")):
            markup = binary_markup(content, sheet.name, place)
        merges = _merges(sheet, markup)
        rows = _rows(sheet, merges, errors=markup.errors)
    reading.read_as["sheet"] = sheet.name
    header = find_header(_top(rows, reading), reading)
    end = _end_of_header(header, rows, merges, reading)
    if reading.request.wanted:
        _refuse_uncalculated(markup, header, rows, reading)
    if reading.request.amount_columns:
        _apply_formats(content, markup, header, rows, reading)
    body = rows[end:]
    numbers = np.arange(len(body)) + end + 1
    unused = reading.unused(header.places, range(len(header.names)))
    batch = reading.batch(lambda place: from_objects(row[place] for row in body), header.places, unused, numbers)

    def mentioning_totals(among: Ints) -> Iterator[int]:
        return (number for number in among.tolist() if _mentions_total(rows[number - 1]))

    block = Block(batch, numbers, lambda number: _texts(rows[number - 1]), mentioning_totals)
    records = records_of(block, header, len(header.names), reading)
    _refuse_rounded_ids(records, reading)
    most = _LARGER_SAMPLE * reading.most_sampled(len(header.names)) * reading.request.samples_more_of_sheets
    if step := 1 if 0 < len(body) <= most else reading.step_to_sample(len(body), len(header.names)):
        reading.keep_sample(
            header.names, header.places, lambda at: from_objects(row[at] for row in body[::step]), numbers[::step]
        )
        reading.keep_only_records(records.positions)
    yield records


def _apply_formats(content: bytes, markup: Markup, header: Header, rows: Rows, reading: Reading) -> None:
    """An amount is what its cell shows, as it would be in a CSV: 6.52% is 6.52, and a currency is noted."""
    amounts = {plain_key(name): name for name in reading.request.amount_columns}
    names = {place: amounts[plain_key(name)] for name, place in header.places.items() if plain_key(name) in amounts}
    formats = {
        (row, at): shown for down, across, shown in markup.formats for at in names if at in across for row in down
    }
    if content.startswith(b"PK"):
        with _refusing_damage(reading), Archive(io.BytesIO(content)) as archive:
            if "xl/workbook.xml" in archive.parts:
                formats = excel_formats(archive, reading.read_as["sheet"], names)
    for (row, place), shown in formats.items():
        if header.number <= row < len(rows) and type(number := rows[row][place]) in (int, float):
            # By way of its 15 digits, so that 7% is not 7.000000000000001.
            rows[row][place] = number if shown.factor == 1 else float(f"{number * shown.factor:.15g}")
            reading.units.setdefault(names[place], {})[row + 1] = shown.unit


def _end_of_header(header: Header, rows: Rows, merges: Merges, reading: Reading) -> int:
    """The number of the header's last row. A row into which the name of a used column is merged is no record."""
    spans = {left: (bottom + 1, right) for (top, left), (bottom, right) in merges if top < header.number <= bottom + 1}
    end = max([header.number, *(spans[place][0] for place in header.places.values() if place in spans)])
    lower = [row for row in rows[header.number : end] if filled(_texts(row))]
    for name, place in header.places.items():
        if lower and reading.request.wanted and place in spans:
            below = filled(_texts(lower[-1][place : spans[place][1] + 1]))
            if len(below) > 1:
                raise InputError.of("merged_header", place=reading.place(header.number), name=name, below=below)
    reading.passed_over[TITLES] += len(lower)
    return end if lower else header.number


def _refuse_uncalculated(markup: Markup, header: Header, rows: Rows, reading: Reading) -> None:
    """Programs that cannot calculate store no result, or 0, and may add their formulas to a sheet that has results."""
    by_column: dict[int, dict[Cell, object]] = {place: {} for place in header.places.values()}
    for row, column in markup.formulas:
        is_record = row >= header.number and column in by_column
        if is_record and not (row < len(rows) and _mentions_total(rows[row])):
            by_column[column][row, column] = rows[row][column] if row < len(rows) else ""
    for name, place in header.places.items():
        for row, _ in _uncalculated(by_column[place], markup):
            code = "formula_may_be_uncalculated" if markup.is_binary else "formula_uncalculated"
            raise InputError.of(code, place=reading.place(row + 1), name=name)


def _uncalculated(results: Mapping[Cell, object], markup: Markup) -> Iterator[Cell]:
    """Among one column's formulas. Where results are in doubt, 0 is believed only beside other numbers."""
    has_numbers = any(each and not isinstance(each, str) for each in results.values())
    doubts_zero = (markup.awaits_calculation or markup.is_binary) and not has_numbers
    doubts_nothing = not markup.is_binary or all(each == "" for each in results.values())
    # LibreOffice marks every formula as pending, so the mark tells only where some lack it.
    pending = set() if markup.pending >= results.keys() else markup.pending
    for cell, result in results.items():
        is_zero = result == 0 and result is not False
        if (result == "" and doubts_nothing) or (is_zero and (doubts_zero or cell in pending)):
            yield cell


def _refuse_rounded_ids(records: RawTally, reading: Reading) -> None:
    name = reading.request.spec.id
    if name not in records.columns:
        return
    ids = records.columns[name]
    shared = (ids.rounded_by_spreadsheets() & (np.bincount(ids.codes, minlength=ids.size) > 1))[ids.codes]
    if shared.any():
        raise InputError.of("long_id_rounded", place=reading.place(records.positions[shared][0]), name=name)


@contextmanager
def _refusing_damage(reading: Reading) -> Iterator[None]:
    from python_calamine import CalamineError, PasswordError

    of_readers = (CalamineError, zipfile.BadZipFile, zlib.error, struct.error, ExpatError)
    damage = (*of_readers, EOFError, LookupError, OSError, ValueError, RuntimeError, OverflowError)
    try:
        yield
    except InputError:
        raise
    except PasswordError:
        raise InputError.of("password", subject=reading.subject) from None
    except BaseException as error:
        # A panic in the reader, which is written in Rust, is no Exception and has no class that can be imported.
        if not isinstance(error, damage) and type(error).__name__ != "PanicException":
            raise
        raise InputError.of("workbook_damaged", subject=reading.subject) from None


def _checked_markup(content: bytes, reading: Reading) -> dict[str, Markup]:
    with Archive(io.BytesIO(content)) as archive:
        parts = archive.infolist()
        if not any(name.startswith("xl/") or name == "content.xml" for name in archive.parts):
            raise InputError.of("zip_archive", subject=reading.subject)
        if BINARY_BOOK in archive.parts:
            reading.read_as["input_format"] = "xlsb"
        if (size := sum(part.file_size for part in parts)) > LARGEST_WORKBOOK:
            raise InputError.of("workbook_unpacks_too_large", subject=reading.subject, size=size, most=LARGEST_WORKBOOK)
        markups = read_markup(archive)
        if "content.xml" in archive.parts:  # The reader loads all the sheets of such a file at once.
            for name, markup in markups.items():
                _check_size(name, markup, reading)
        return markups


def _check_size(name: str, markup: Markup, reading: Reading) -> None:
    if markup.is_too_large:
        raise InputError.of("sheet_too_large", name=name, title=reading.title, height=markup.height, width=markup.width)


def _choose_sheet(
    book: "CalamineWorkbook", digest: bytes, markups: Mapping[str, Markup], reading: Reading
) -> "CalamineSheet":
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    request, kept = reading.request, _kept.get({})

    def load(name: str) -> "CalamineSheet":
        markup = markups.get(name, Markup())
        _check_size(name, markup, reading)
        if (digest, name) not in kept:
            kept[digest, name] = book.get_sheet_by_name(name, load_merged_cells=not markup.is_open_document)
        sheet = kept[digest, name]
        while sum(each.height * each.width for each in kept.values()) > _MOST_KEPT_CELLS:
            del kept[next(iter(kept))]
        return sheet

    listed = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in listed]
    if wanted := request.spec.sheet:
        alike = [name for name in names if name == wanted] or [n for n in names if plain_key(n) == plain_key(wanted)]
        if not alike:
            hint = suggestion(wanted, names)
            raise InputError.of("no_such_sheet", subject=reading.subject, wanted=wanted, hint=hint, names=names)
        return load(alike[0])

    shown = [sheet.name for sheet in listed if sheet.visible == SheetVisibleEnum.Visible]
    sheets = {name: load(name) for name in shown or names}
    found = dict.fromkeys(sheets, 0)
    for name, sheet in sheets.items():
        merges = _merges(sheet, markups.get(name, Markup()))
        top = _top(_rows(sheet, merges, _depth(reading)), reading)
        if number := likeliest_header(top, request):
            found[name] = request.found_among(top[number])
    complete = [name for name, count in found.items() if count == len(request.wanted) > 0]
    if len(complete) > 1:
        raise InputError.of("several_sheets", complete=complete, title=reading.title)
    return sheets[max(sheets, key=lambda name: (found[name], sheets[name].height * sheets[name].width))]


def _merges(sheet: "CalamineSheet", markup: Markup) -> Merges:
    return markup.merges if markup.is_open_document else sheet.merged_cell_ranges


def _rows(sheet: "CalamineSheet", merges: Merges, most: int | None = None, errors: Mapping[Cell, str] = {}) -> Rows:
    """The sheet from its first row and column. A cell merged down over several records belongs to each."""
    from python_calamine import CellError

    if sheet.end is None:
        return []
    rows: Rows = sheet.to_python(skip_empty_area=False, nrows=most, preserve_errors=True)
    for row in rows:
        if CellError in map(type, row):
            row[:] = (error_text(cell.value) if isinstance(cell, CellError) else cell for cell in row)
    for (number, place), error in errors.items():
        if 0 <= number < len(rows) and 0 <= place < len(rows[number]):
            rows[number][place] = error
    for (top, left), (bottom, _) in merges:
        for row in rows[top + 1 : bottom + 1]:
            if left < len(row) and any(cell != "" for cell in row):
                row[left] = rows[top][left]
    return rows


def _depth(reading: Reading) -> int:
    return min(reading.request.spec.header_row or 0, 2**20) + SEARCHED_ROWS


def _top(rows: Rows, reading: Reading) -> TopRows:
    top = {number: _texts(row) for number, row in enumerate(rows[: _depth(reading)], 1)}
    return top if any(map(filled, top.values())) else {}


def _mentions_total(row: list[Any]) -> bool:
    return any(isinstance(cell, str) and is_sure_total(cell) for cell in row)


def _texts(row: list[Any]) -> list[str]:
    return [cell if isinstance(cell, str) else tidy(str(simple(cell))) for cell in row]
