"""Finding the row of column names among the first rows of a table."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high

from fairstats.errors import InputError
from fairstats.ingest.labels import MISSING, plain_key
from fairstats.ingest.request import Request
from fairstats.ingest.sources.reading import Reading
from fairstats.messages import Message

TopRows = Mapping[int, Sequence[str]]
"""The first rows of a table, by their line or row number."""

SEARCHED_ROWS = 250
"""How far down the column names are looked for, unless `header_row` says where they are."""

TITLES = "titles"
EMPTY_ROWS = "empty rows"
DESCRIPTIONS = "column descriptions"

_QUALTRICS_ID = '{"ImportId":'
_SURVEY_HEADING = re.compile(r".*\w .*\?|(open-ended )?response", re.IGNORECASE)
_NUMBER_OR_DATE = re.compile(r"\W*\d[\d\W]*")


@dataclass(frozen=True)
class Header:
    number: int
    names: Sequence[str]
    places: dict[str, int]
    """Where each wanted column is."""
    titles: tuple[str, ...]
    """The first text of each row above."""
    descriptions: tuple[int, ...] = ()
    """The numbers of the rows below that describe the columns."""


def filled(cells: Sequence[str]) -> list[str]:
    return [text for cell in cells if (text := cell.strip())]


def likeliest_header(rows: TopRows, request: Request) -> int | None:
    """The number of the row that was asked for, or that names the wanted columns, or that looks like a header."""
    if request.spec.header_row:
        return request.spec.header_row if filled(rows.get(request.spec.header_row, ())) else None
    widths = {number: width for number, cells in rows.items() if (width := len(filled(cells)))}
    if not widths:
        return None
    usual = median_high(list(widths.values())[len(widths) // 2 :])
    best, most = None, 0
    for number in widths:
        found = request.found_among(rows[number]) if request.wanted and 2 * widths[number] >= usual else 0
        if found > most:
            best, most = number, found
            if most == len(request.wanted):
                break
    if best is not None and 2 * most >= len(request.wanted):
        return best
    wide = [number for number, width in widths.items() if width >= usual]
    # Names may be missing from a header, as over the row numbers that pandas and R write.
    nearly = [n for n, width in widths.items() if n == wide[0] - 1 and width == usual - 1 > 1 and not rows[n][0]]
    return (nearly or wide)[0]


def find_header(rows: TopRows, reading: Reading) -> Header:
    """Settle on a header, and record it and the rows above it."""
    request = reading.request
    number = likeliest_header(rows, request)
    if number is None:
        if request.spec.header_row and any(map(filled, rows.values())):
            raise InputError.of("header_row_empty", place=reading.place(request.spec.header_row))
        raise InputError.of("input_empty", subject=reading.subject)
    places = request.locate(rows[number], reading.subject, _cures(rows, number, reading))
    above = {other: cells for other, cells in rows.items() if other < number}
    below = {other: cells for other, cells in rows.items() if other > number and filled(cells)}
    if not request.spec.header_row:
        _refuse_records_above(above, list(below.values()), places, reading)
    _refuse_record_as_header(number, rows[number], list(below.values()), reading)
    descriptions = _qualtrics_rows(below)
    if not descriptions:
        _refuse_survey_heading(below, places, reading)
    titles = tuple(texts[0] for cells in above.values() if (texts := filled(cells)))
    reading.passed_over.update({TITLES: len(titles), EMPTY_ROWS: len(above) - len(titles)})
    reading.read_as["header_row"] = str(number)
    return Header(number, rows[number], places, titles, descriptions)


def _cures(rows: TopRows, number: int, reading: Reading) -> Iterator[Message]:
    """What to try if the header lacks a column."""
    yield Message.of("give_header_row", unit=reading.unit, number=number)
    if len(filled(rows[number])) == 1 and "separator" in reading.read_as:
        yield Message.of("give_separator")
    if reading.request.found_among([cells[0] for other, cells in rows.items() if cells and other != number]):
        yield Message.of("turn_table")


def _refuse_record_as_header(
    number: int, names: Sequence[str], below: Sequence[Sequence[str]], reading: Reading
) -> None:
    """Taken for the header, a record would be lost, and so would every record that is the same."""
    keys = [plain_key(name) for name in names]
    rows = [[plain_key(cell) for cell in cells] for cells in below]
    has_copies = keys in rows
    # A header may come again, as in pasted exports, but not twice running.
    if not any(one == other == keys for one, other in pairwise(rows)):
        rows = [row for row in rows if row != keys]
    if _is_like_records(keys, rows) and (has_copies or not reading.request.spec.header_row):
        place, shown = reading.place(number), filled(names)
        if has_copies:
            raise InputError.of("header_same_as_records", place=place, names=shown)
        raise InputError.of("header_like_record", place=place, names=shown, number=number)


def _is_like_records(keys: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """Whether a row's cells are mostly values, or numbers, such as their columns hold."""
    recurring = numeric = unlike = 0
    for place, key in enumerate(keys):
        values = [row[place] for row in rows if place < len(row) and row[place] not in MISSING]
        if key in MISSING or not values:
            continue
        if values.count(key) > 1:
            recurring += 1
        elif all(map(_NUMBER_OR_DATE.fullmatch, values)):
            if not _NUMBER_OR_DATE.fullmatch(key):
                return False
            numeric += 1
        elif 2 * len(set(values)) <= len(values):
            unlike += 1
    return recurring > 0 and recurring + numeric > max(1, unlike)


def _qualtrics_rows(below: TopRows) -> tuple[int, ...]:
    """Qualtrics puts a row of questions under the names, and then a row of its own ids."""
    numbers = tuple(below)[:2]
    for count, number in enumerate(numbers, 1):
        if all(text.startswith(_QUALTRICS_ID) for text in filled(below[number])):
            return numbers[:count]
    return ()


def _refuse_survey_heading(below: TopRows, places: Mapping[str, int], reading: Reading) -> None:
    """A lone question at the top of a column is probably no answer, but only the user can say."""
    request = reading.request
    if len(below) < 2 or request.count_columns or not request.wanted:
        return
    number = min(below)
    dropped = {plain_key(value) for values in request.spec.drop.values() for value in values}
    if dropped.intersection(map(plain_key, below[number])):
        return
    for name, place in places.items():
        texts = {other: cells[place].strip() for other, cells in below.items() if place < len(cells)}
        if [other for other, text in texts.items() if _SURVEY_HEADING.fullmatch(text[:500])] == [number]:
            raise InputError.of("survey_heading", place=reading.place(number), text=texts[number], name=name)


def _refuse_records_above(
    above: TopRows, below: Sequence[Sequence[str]], places: Mapping[str, int], reading: Reading
) -> None:
    suspects = {number: cells for number, cells in above.items() if len(filled(cells)) > 1}
    if not suspects or not reading.request.wanted:
        return
    seen = {place: {plain_key(row[place]) for row in below if place < len(row)} - {""} for place in places.values()}
    for number, cells in suspects.items():
        alike = sum(place < len(cells) and plain_key(cells[place]) in keys for place, keys in seen.items())
        if alike >= min(2, len(seen)):
            raise InputError.of("record_above_header", place=reading.place(number))
