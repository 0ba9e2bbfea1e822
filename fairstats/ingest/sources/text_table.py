"""Pieces of delimited text through Arrow's parser, with the line on which each record starts."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

from fairstats.errors import InputError
from fairstats.ingest.columns import Column, Ints, Mask, from_arrow
from fairstats.ingest.raw import RawTally
from fairstats.ingest.sources.header import Header
from fairstats.ingest.sources.non_records import Block
from fairstats.ingest.sources.quotes import Quoting
from fairstats.ingest.sources.reading import Reading
from fairstats.ingest.sources.text import TextError


def split_record(text: str, separator: str) -> list[str]:
    """One record's fields. Those beyond the standard parser's limit on length are cut, as only their start matters."""
    if '"' not in text:
        return text.rstrip("\n").split(separator)
    text = re.sub(f'[^"{re.escape(separator)}]{{1000,}}', lambda run: run[0][:1000], text)
    try:
        return next(csv.reader([text], delimiter=separator, skipinitialspace=separator != " "), [])
    except csv.Error:
        return text.split(separator)


def _line_feeds(text: bytes) -> Mask:
    """Several times faster than the methods of bytes."""
    return np.asarray(np.frombuffer(text, np.uint8) == ord("\n"))


@dataclass(frozen=True)
class Parsed:
    text: bytes
    table: pa.Table
    """The columns that are read, named by their places."""
    ragged: list[int]
    """The records, counted from 0, that have a wrong number of fields and so are not in the table."""

    @property
    def records(self) -> int:
        return int(self.table.num_rows) + len(self.ragged)

    def column(self, place: int) -> Column:
        return from_arrow(self.table[str(place)])

    @cached_property
    def line_starts(self) -> Ints:
        return np.concatenate([[0], np.flatnonzero(_line_feeds(self.text)) + 1])

    def lines_mentioning_totals(self) -> Ints:
        offsets = [offset for word in (b"otal", b"OTAL") for offset in self._offsets(word)]
        return self.line_starts.searchsorted(offsets, "right") - 1 if offsets else np.empty(0, np.intp)

    def _offsets(self, word: bytes) -> Iterator[int]:
        # A search for one byte is many times faster than one for a word.
        offset = self.text.find(word) if all(letter in self.text for letter in word) else -1
        while offset >= 0:
            yield offset
            offset = self.text.find(word, offset + 1)


@dataclass(frozen=True)
class TextTable:
    header: Header
    quoting: Quoting
    reading: Reading

    @property
    def _unused(self) -> list[int]:
        return self.reading.unused(self.header.places, range(self.quoting.width))

    @property
    def _padding(self) -> range:
        return range(len(self.header.names), self.quoting.width)

    def sample(self, text: bytes, block: Block, records: RawTally, *, share: float) -> None:
        """Keep the first records of a piece, up to a share of the sample; or records from all over an only piece."""
        names = self.header.names[: self.quoting.width]
        rows = min(self.reading.rows_to_sample(len(names)), int(share * self.reading.most_sampled(len(names))))
        if not (rows and len(records.rows)):
            return
        step = self.reading.step_to_sample(len(block.numbers), len(names)) if share == 1 else 1
        size = int(len(text) * rows * step / len(block.numbers)) + 1
        parsed = self.parse(text[:size], range(len(names)))
        positions = np.delete(np.resize(block.numbers, parsed.records), parsed.ragged)
        # The last record may have been cut short.
        whole = min(len(positions) - (size < len(text)), len(block.numbers))
        self.reading.keep_sample(
            names,
            self.header.places,
            lambda at: parsed.column(at).take(np.arange(0, whole, step)),
            positions[:whole:step],
        )
        self.reading.keep_only_records(records.positions)

    def parse(self, text: bytes, places: Iterable[int] | None = None) -> Parsed:
        """Safe to run on another thread. Unless told, it reads the columns that the audit needs."""
        separator = self.quoting.separator
        has_quotes = b'"' in text
        if has_quotes and self.quoting.is_spaced:
            text = re.sub(re.escape(separator) + b' +"', lambda _: separator + b'"', text)
        read = list(map(str, places or sorted({*self.header.places.values(), *self._unused, *self._padding})))
        types = dict.fromkeys(read, pa.dictionary(pa.int32(), pa.string()))
        ragged: list[int] = []
        if not text:
            return Parsed(text, pa.schema(types).empty_table(), ragged)

        def skip(row: arrow_csv.InvalidRow) -> str:
            ragged.append(row.number - 1)
            return "skip"

        names = list(map(str, range(self.quoting.width)))
        table = arrow_csv.read_csv(
            pa.BufferReader(text),
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=len(text) + 1),
            arrow_csv.ParseOptions(
                delimiter=separator.decode(),
                quote_char='"' if has_quotes else False,
                newlines_in_values=has_quotes,
                ignore_empty_lines=False,
                invalid_row_handler=skip,
            ),
            arrow_csv.ConvertOptions(include_columns=read, column_types=types, check_utf8=False),
        )
        return Parsed(text, table, ragged)

    def whole_records(self, parsed: Parsed, first_line: int, *, is_last: bool) -> tuple[Block, int, bytes]:
        """The whole records of a piece, the number of lines that they take, and the text that is left over."""
        if b'"' not in parsed.text or self._has_a_record_a_line(parsed):
            return self._block(parsed, np.arange(parsed.records), first_line, is_last), parsed.records, b""
        text = parsed.text
        continued, end = self.quoting.continued_lines(text, is_last=is_last)
        if end < len(text):
            parsed = self.parse(text[:end])
        lines = parsed.records + len(continued)
        # Arrow counted the records and we the continued lines. Only if the two agree has no line been lost.
        if lines != len(text[:end].splitlines()):
            raise TextError(0, "quotes_unpaired")
        return self._block(parsed, np.delete(np.arange(lines), continued), first_line, is_last), lines, text[end:]

    def _has_a_record_a_line(self, parsed: Parsed) -> bool:
        text = parsed.text
        last_line = text[text.rfind(b"\n", 0, -1) + 1 :]
        lines = int(np.count_nonzero(_line_feeds(text)[:-1])) + 1
        return lines == parsed.records and not self.quoting.ends_open(last_line)

    def _block(self, parsed: Parsed, starts: Ints, first_line: int, is_last: bool) -> Block:
        numbers = starts + first_line
        positions = np.delete(numbers, parsed.ragged) if parsed.ragged else numbers

        def cells_at(number: int) -> list[str]:
            following = numbers.searchsorted(number) + 1
            end = parsed.line_starts[starts[following]] if following < len(starts) else None
            record = parsed.text[parsed.line_starts[number - first_line] : end]
            return split_record(record.decode(), self.quoting.separator.decode())

        def mentioning_totals(among: Ints) -> list[int]:
            lines = parsed.lines_mentioning_totals() + first_line
            return list(lines[np.isin(lines, among)].tolist()) if len(lines) else []

        for column in map(parsed.column, self._padding):
            if (shifted := column.matching(r"\S")[column.codes]).any():
                raise InputError.of("value_beyond_columns", place=self.reading.place(int(positions[shifted][0])))
        batch = self.reading.batch(parsed.column, self.header.places, self._unused, positions)
        return Block(batch, numbers, cells_at, mentioning_totals, numbers[parsed.ragged].tolist(), is_last)
