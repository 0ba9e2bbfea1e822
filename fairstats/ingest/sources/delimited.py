"""Delimited text: its separator and header, and then its records, a piece at a time."""

import io
import re
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice

from fairstats.errors import InputError
from fairstats.ingest.raw import RawTally
from fairstats.ingest.sources.header import SEARCHED_ROWS, TITLES, TopRows, filled, find_header, likeliest_header
from fairstats.ingest.sources.non_records import records_of
from fairstats.ingest.sources.quotes import Quoting
from fairstats.ingest.sources.reading import Reading
from fairstats.ingest.sources.text import Pieces, TextError
from fairstats.ingest.sources.text_table import Parsed, TextTable, split_record

_SEPARATORS = ",;\t|"
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "}
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_ID_NAME = re.compile(r"(?i:(?<![a-z])(id|no|nr|num|number|ref|key|row|index)\.?|#)$|[a-z]I[Dd]$")
_SAMPLE_ROWS = 50
_MOST_PIECES_SAMPLED = 16
_PARSERS = 2


def read_delimited(pieces: Pieces, reading: Reading) -> Iterator[RawTally]:
    reading.unit = "line"
    next_line = 1
    held = b""
    try:
        head, is_last = next(pieces)
        table, body, next_line = _read_header(head, reading)
        expected = 1 if is_last else (reading.size or 0) // len(head) + 1
        with ThreadPoolExecutor(_PARSERS) as parsers:
            for number, (parsed, ends_file) in enumerate(
                _parsed_ahead(chain([(body, is_last)], pieces), table, parsers)
            ):
                # A record left open by the last piece shows that this one was parsed from the wrong place.
                whole, held = table.parse(held + parsed.text) if held else parsed, b""
                block, lines, held = table.whole_records(whole, next_line, is_last=ends_file)
                next_line += lines
                records = records_of(block, table.header, table.quoting.width, reading)
                # Exports are often sorted, so the sample is spread over the file.
                if number == expected:  # A compressed file is longer than its size says.
                    expected *= reading.thin_sample()
                if number % (expected // _MOST_PIECES_SAMPLED + 1) == 0:
                    table.sample(whole.text, block, records, share=1 / min(expected, _MOST_PIECES_SAMPLED))
                yield records
    except TextError as error:
        line = next_line + held.count(b"\n") + error.lines
        raise error.at(reading.place(line)) from None


def _parsed_ahead(pieces: Pieces, table: TextTable, parsers: ThreadPoolExecutor) -> Iterator[tuple[Parsed, bool]]:
    """The pieces in order. A fault in the text is raised in its turn too, so that its line can be counted."""
    waiting: deque[tuple[Future[Parsed], bool]] = deque()
    fault = None
    try:
        for piece, is_last in pieces:
            waiting.append((parsers.submit(table.parse, piece), is_last))
            if len(waiting) > _PARSERS:
                yield waiting[0][0].result(), waiting.popleft()[1]
    except TextError as error:
        fault = error
    for future, is_last in waiting:
        yield future.result(), is_last
    if fault:
        raise fault


def _read_header(head: bytes, reading: Reading) -> tuple[TextTable, bytes, int]:
    """The table's layout, the text after its header, and the number of the line on which that starts."""
    request = reading.request
    depth = request.spec.header_row + _SAMPLE_ROWS if request.spec.header_row else SEARCHED_ROWS
    lines = [line.decode() for line in islice(io.BytesIO(head), min(depth, len(head)))]
    hint = _SEPARATOR_HINT.fullmatch(lines[0]) if lines else None
    given = request.spec.separator or (hint and hint[1])
    layouts = {mark: _top_rows(lines, mark, bool(hint)) for mark in (_separator_named(given) if given else _SEPARATORS)}
    separator = max(layouts, key=lambda mark: _separator_score(layouts[mark], reading))
    rows = layouts[separator]
    reading.read_as["separator"] = "tab" if separator == "\t" else separator
    reading.passed_over[TITLES] += bool(hint)
    header = find_header(rows, reading)
    header_end = header.number + sum(name.count("\n") for name in header.names)
    header_text = "".join(lines[header.number - 1 : header_end])
    is_spaced = header_text.count(separator) == header_text.count(separator + " ") > 0
    below = [cells for number, cells in rows.items() if number > header.number and len(filled(cells)) > 1]
    quoting = Quoting(separator.encode(), _width(header.names, below), is_spaced)
    quoting.continued_lines(b"\n" * (header.number - 1) + header_text.encode(), is_last=True)
    return TextTable(header, quoting, reading), head[len("".join(lines[:header_end]).encode()) :], header_end + 1


def _separator_named(separator: str) -> str:
    mark = _SEPARATOR_NAMES.get(separator.lower(), separator)
    if len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0':
        raise InputError.of("unknown_separator", separator=separator)
    return mark


def _top_rows(lines: Sequence[str], separator: str, has_hint: bool) -> TopRows:
    quoting = Quoting(separator.encode(), 0, is_spaced=False)
    rows = {}
    start = int(has_hint)
    while start < len(lines):
        ends = range(start + 1, min(start + _SAMPLE_ROWS, len(lines)) + 1)
        whole = (end for end in ends if not quoting.ends_open("".join(lines[start:end]).replace("\n", " ").encode()))
        end = next(whole, start + 1) if '"' in lines[start] else start + 1
        rows[start + 1] = split_record("".join(lines[start:end]), separator)
        start = end
    return _with_row_names_heading(rows, lines)


def _with_row_names_heading(rows: TopRows, lines: Sequence[str]) -> TopRows:
    """R's write.table starts each record with a name of its own, for which the header has no field."""
    table = {number: cells for number, cells in rows.items() if len(filled(cells)) > 1}
    if len(table) < 2:
        return rows
    (top, names), *records = table.items()
    if any(len(cells) != len(names) + 1 for _, cells in records):
        return rows
    firsts, seconds, lasts = ([cells[place] for _, cells in records] for place in (0, 1, -1))
    # R quotes a row's name and leaves its numbers bare.
    are_quoted = all(lines[n - 1].startswith('"') and lines[n - 1].count('"') < 2 * len(cells) for n, cells in records)
    are_names = len(set(firsts)) == len(firsts) and (are_quoted or all(map(str.isdigit, firsts)))
    # The extra field may be the last instead: an empty one, or a column without a name after a column of ids.
    is_last_extra = 2 * len(filled(lasts)) <= len(lasts) or (
        _ID_NAME.search(names[0]) and len(set(seconds)) < len(seconds)
    )
    return {**rows, top: ["", *names]} if are_names and not is_last_extra else rows


def _separator_score(rows: TopRows, reading: Reading) -> tuple[int, bool, int, int]:
    """How well a separator does: it reveals the wanted columns, and splits the rows below as it splits the header."""
    number = likeliest_header(rows, reading.request)
    if number is None:
        return 0, False, 0, 0
    names = rows[number]
    alike = sum(len(cells) == len(names) for other, cells in rows.items() if other > number)
    is_split = len(names) > 1 and (number == min(rows) or 2 * alike >= len(rows) - number)
    return reading.request.found_among(names), is_split, alike, len(names)


def _width(names: Sequence[str], below: Sequence[Sequence[str]]) -> int:
    """The fields in a record. Some programs end every record with a separator, or else only the header."""
    records = below[:_SAMPLE_ROWS]
    widths = {len(cells) for cells in records}
    if len(widths) == 1:
        (width,) = widths
        is_padded = len(records) > 1 and not any(filled(cells[len(names) :]) for cells in records)
        if not filled(names[width:]) and (width < len(names) or is_padded):
            return width
    return len(names)
