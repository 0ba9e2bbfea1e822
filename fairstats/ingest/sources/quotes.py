"""Quoted values that run over several lines: true notes, or stray quotes that would swallow the rows between them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fairstats.ingest.columns import Ints
from fairstats.ingest.limits import LONGEST_RECORD
from fairstats.ingest.sources.text import TextError


@dataclass(frozen=True)
class Quoting:
    separator: bytes
    width: int
    is_spaced: bool
    """Whether the file puts a space after each separator."""

    @cached_property
    def _next_long_value(self) -> re.Pattern[bytes]:
        """Skips plain text, quotes inside a value and values quoted on one line, as the parser does.

        It always matches, so it never backtracks far. Possessive quantifiers would be shorter, but Python 3.11.2
        matches them wrongly.
        """
        in_field = rb"[^%b\n]" % re.escape(self.separator)
        skipped = rb'[^"]+|(?<=%b)"|"[^"\n]*(?:""[^"\n]*)*"(?!")' % in_field
        return re.compile(rb'(?:%b){0,1000}((?<!%b)"[^"]*(?:""[^"]*)*("?))?' % (skipped, in_field))

    def _long_values(self, text: bytes) -> Iterator[tuple[int, int, bool]]:
        """The start and end of each quoted value that passes a line end, and whether it is closed."""
        for found in self._next_long_value.finditer(text):
            if found[1] and (b"\n" in found[1] or not found[2]):
                yield found.start(1), found.end(1), bool(found[2])

    def ends_open(self, line: bytes) -> bool:
        return b'"' in line and any(self._long_values(line))

    def continued_lines(self, text: bytes, *, is_last: bool) -> tuple[Ints, int]:
        """The lines, counted from 0, that carry on a record, and where the last whole record ends.

        Raises `TextError` at a stray quote.
        """
        continued: list[int] = []
        line = counted_to = record_start = previous_end = 0
        for start, end, is_closed in self._long_values(text):
            line_start = text.rfind(b"\n", 0, start) + 1
            if line_start >= previous_end:
                record_start = line_start
            if not is_closed:
                if is_last or end - record_start > LONGEST_RECORD:
                    raise TextError(text.count(b"\n", 0, start), "quote_never_closed")
                whole_lines = text.count(b"\n", 0, record_start)
                return np.array([other for other in continued if other < whole_lines], np.intp), record_start
            line_end = text.find(b"\n", end)
            if (line_end if line_end >= 0 else len(text)) - record_start > LONGEST_RECORD:
                raise TextError(text.count(b"\n", 0, record_start), "line_too_long", most=LONGEST_RECORD)
            breaks = text.count(b"\n", start, end)
            if self._swallows_rows(text, line_start, start, end):
                raise TextError(text.count(b"\n", 0, start), "quote_swallows_lines", breaks=breaks)
            line += text.count(b"\n", counted_to, start)
            counted_to, previous_end = start, end
            continued.extend(range(line + 1, line + 1 + breaks))
        return np.array(continued, np.intp), len(text)

    def _swallows_rows(self, text: bytes, line_start: int, start: int, end: int) -> bool:
        line_end = text.find(b"\n", end)
        after = text[end : line_end if line_end >= 0 else None]
        if after.strip() and not after.lstrip(b" ").startswith(self.separator):
            return True
        first, *middle, last = text[start + 1 : end - 1].split(b"\n")
        if sum(self._is_like_a_row(b"", line, b"") for line in middle) > max(1, len(middle) // 2):
            return True
        return self._is_like_a_row(text[line_start:start], first, b"") and (
            self._is_like_a_row(b"", last, after) or any(self._is_like_a_row(b"", line, b"") for line in middle)
        )

    def _is_like_a_row(self, before: bytes, quoted: bytes, after: bytes) -> bool:
        """Whether a line has a row's number of fields, other than by the commas of a sentence."""
        inside = quoted.count(self.separator)
        if inside and not self.is_spaced and quoted.count(self.separator + b" ") == inside:
            return False
        outside = re.sub(rb'"[^"]*"', b"", before + after).count(self.separator)
        return inside + outside + 1 == self.width
