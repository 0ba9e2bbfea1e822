"""Telling records from the other rows under a header: empty rows, repeated headers, totals, titles and footers.

Only rows that are suspect from their wanted columns are looked at whole, so a clean file pays almost nothing.
A row that could be a record is one; if it has too few or too many fields, the file is refused.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairstats.errors import InputError
from fairstats.ingest.columns import TEXT, Column, Ints, Mask
from fairstats.ingest.labels import plain_key
from fairstats.ingest.raw import RawTally
from fairstats.ingest.sources.header import DESCRIPTIONS, EMPTY_ROWS, TITLES, Header, filled
from fairstats.ingest.sources.reading import Reading
from fairstats.ingest.totals import MARGIN, NUMBER_OR_BLANK, STATISTIC, SURE_TOTAL, TOTALS_ROWS, is_sure_total

REPEATED_HEADERS = "repeated headers"
FOOTERS = "footers"

_NOTE_WORDING = (
    r"^\s*(# |//|```|©|[-=_*+ ]{3,}$|sep=.$|[a-z][a-z ]{2,30}:\s*$|(notes?|sources?|filters?|generated|exported): "
    r"|\(?\d[\d,]* (rows?|records?)\b|page \d|(strictly |company )?confidential( ?[-–:.,]| information| and )"
    r"|end of (report|file|data|list)|copyright |(data )?as of |total (rows|records|count)\b"
    r"|(report )?(run|generated|printed|exported|created|prepared|downloaded|extracted) (on|at|by|from|date|\d))"
)
_NOTE = re.compile(_NOTE_WORDING, re.IGNORECASE)
# These could also be values, like "Asian: Korean".
_POSSIBLE_NOTE = re.compile(r"\s*([#*]+ ?[a-z]{2}[a-z ]|[a-z][a-z ]{2,30}: |confidential\s*$)", re.IGNORECASE)
_WORDS_IN_A_SENTENCE = 6
_MOST_NOTES_TOGETHER = 50


@dataclass
class Block:
    """Consecutive rows of a table. `batch` has those with the right number of fields; `ragged` are the others."""

    batch: RawTally
    numbers: Ints
    """The line or row number of every row, in order."""
    cells_at: Callable[[int], Sequence[str]]
    """A whole row, by its number."""
    mentioning_totals: Callable[[Ints], Iterable[int]]
    """Those of some rows that may have a word like "Total" in them."""
    ragged: Sequence[int] = ()
    is_last: bool = True


def records_of(block: Block, header: Header, width: int, reading: Reading) -> RawTally:
    """The block's records. Its other rows are counted in `reading`."""
    kinds = _RowClassifier(block, header, reading).other_rows()
    for number in block.ragged:
        if number not in kinds:
            raise _ragged(reading.place(number), len(block.cells_at(number)), width)
    reading.passed_over.update(kinds.values())
    return block.batch.take(~np.isin(block.batch.positions, list(kinds))) if kinds else block.batch


def _ragged(place: str, fields: int, width: int) -> InputError:
    code = "too_many_fields" if fields > width else "too_few_fields"
    return InputError.of(code, place=place, fields=fields, width=width)


def _ignoring_numbers(text: str) -> str:
    return re.sub(r"\d+", "0", plain_key(text))


@dataclass
class _RowClassifier:
    block: Block
    header: Header
    reading: Reading

    def other_rows(self) -> dict[int, str]:
        kinds = {number: DESCRIPTIONS for number in self.header.descriptions if number in self.block.numbers}
        notes: dict[int, str] = {}
        for number in sorted(self._suspects() - kinds.keys()):
            cells = self.block.cells_at(number)
            texts = filled(cells)
            if kind := self._certain_kind(number, cells, texts):
                kinds[number] = kind
            elif self._is_worded_as_note(number, cells, texts):
                notes[number] = FOOTERS
        for number in self.block.numbers[:-_MOST_NOTES_TOGETHER:-1].tolist() if self.block.is_last else ():
            if number not in kinds and self._is_statistic(number):
                kinds[number] = TOTALS_ROWS
            elif number not in kinds and len(filled(self.block.cells_at(number))) > 1 and number not in notes:
                break
        headers = [number for number, kind in kinds.items() if kind == REPEATED_HEADERS]
        ends = np.searchsorted(self.block.numbers, headers).tolist()
        for end in [*ends, len(self.block.numbers)] if self.block.is_last else ends:
            # If any of these lone texts is like a record, none of them is taken for a footer.
            closing = self._notes_before(end, kinds, notes)
            if self._unlike_records(closing, kinds | notes) == closing:
                kinds |= closing
        return kinds | self._unlike_records(notes, kinds)

    @cached_property
    def _ragged(self) -> set[int]:
        return set(self.block.ragged)

    @cached_property
    def _names(self) -> list[str]:
        return [plain_key(name) for name in filled(self.header.names)]

    def _suspects(self) -> set[int]:
        names = pa.array([name.lower() for name in filled(self.header.names)], TEXT)

        def is_blank_note_or_name(column: Column) -> Mask:
            is_name = pc.is_in(pc.utf8_lower(pc.utf8_trim(column.texts, ' \t\xa0\ufeff"')), names)
            found = column.matching(rf"^[\s\xa0]*$|{_NOTE_WORDING}")
            found[: len(is_name)] |= is_name.to_numpy(zero_copy_only=False)
            return found

        tail = self.block.numbers[-_MOST_NOTES_TOGETHER:].tolist() if self.block.is_last else []
        suspects = {*self._rows_where(is_blank_note_or_name).tolist(), *self.block.ragged, *tail}
        if not self.reading.request.count_columns:
            # Where every column is read, one of them holds the label.
            pattern = NUMBER_OR_BLANK if self.reading.request.wanted else f"{NUMBER_OR_BLANK}|{SURE_TOTAL}"
            skipped = self.reading.request.keys | self.reading.request.only_drivers
            sums = self._rows_where(lambda column: column.matching(pattern, numbers=True), skipped)
            suspects.update(self.block.mentioning_totals(sums) if len(sums) else ())
        return suspects

    def _rows_where(self, test: Callable[[Column], Mask], but: Collection[str] = ()) -> Ints:
        """The rows whose wanted values all pass a test. The cheapest column usually rules out every row."""
        batch = self.block.batch
        passing = np.ones(len(batch.rows), bool)
        for column in sorted(
            (c for name, c in batch.columns.items() if name not in (MARGIN, *but)), key=lambda c: c.size
        ):
            if not (passed := test(column)).any() or not (passing := passing & passed[column.codes]).any():
                return batch.positions[:0]
        return batch.positions[passing]

    def _certain_kind(self, number: int, cells: Sequence[str], texts: Sequence[str]) -> str | None:
        if not texts:
            return EMPTY_ROWS
        if len(texts) == len(self._names) and plain_key(texts[0]) in self._names:
            keys = [plain_key(text) for text in texts]
            if keys == self._names:
                return REPEATED_HEADERS
            if sorted(keys) == sorted(self._names):
                raise InputError.of("header_reordered", place=self.reading.place(number))
        return TOTALS_ROWS if is_sure_total(texts[0]) and self._holds_only_sums(number, cells, texts[0]) else None

    def _is_statistic(self, number: int) -> bool:
        """A row such as Average, with only numbers beside its label, some blanks, and no group."""
        cells, places = self.block.cells_at(number), self.header.places
        label, *others = filled(cells) or [""]
        if not (re.match(STATISTIC, label, re.IGNORECASE) and 0 < len(others) < len(self._names) - 1):
            return False
        groups = (
            cells[at].strip() for name, at in places.items() if name in self.reading.request.spec.by and cells[at:]
        )
        is_a_value = any(label in values for values in self._shared_values.values())
        return not is_a_value and set(groups) <= {"", label} and all(re.match(NUMBER_OR_BLANK, x) for x in others)

    def _holds_only_sums(self, number: int, cells: Sequence[str], label: str) -> bool:
        """Totals with their label in a wanted column, and those of a table of counts, are found once all is read."""
        request = self.reading.request
        skipped = request.keys | request.only_drivers
        places = {name: place for name, place in self.header.places.items() if name not in skipped}
        wanted = {name: cells[place].strip() for name, place in places.items() if place < len(cells)}
        if request.wanted and number not in self._ragged and (request.count_columns or label in wanted.values()):
            return False
        if not all(text == label or re.match(NUMBER_OR_BLANK, text) for text in wanted.values()):
            return False
        # A number in a group's column is a code if other rows have it too.
        codes = {name: text for name, text in wanted.items() if name in request.spec.by and text not in ("", label)}
        return not any(text in self._shared_values[name] for name, text in codes.items())

    @cached_property
    def _shared_values(self) -> dict[str, set[str]]:
        return {
            name: {
                text.strip()
                for text in column.spelt.filter(np.bincount(column.codes, minlength=column.size) > 1).to_pylist()
            }
            for name, column in self.block.batch.columns.items()
        }

    def _notes_before(self, end: int, kinds: Mapping[int, str], worded: Mapping[int, str]) -> dict[int, str]:
        """Lone texts that close a table: set off by an empty row, a whole sentence, or a title over again."""
        run: list[tuple[int, Sequence[str]]] = []
        for number in self.block.numbers[max(0, end - _MOST_NOTES_TOGETHER) : end][::-1].tolist():
            cells = self.block.cells_at(number)
            if kinds.get(number) == REPEATED_HEADERS:
                break
            if not (number in kinds or number in worded or len(filled(cells)) == 1 or self._is_title(cells)):
                break
            run.insert(0, (number, cells))
        notes = {}
        is_set_off = False
        for number, cells in run:
            if number in kinds or number in worded:
                is_set_off = is_set_off or not self._is_double_spaced(kinds)
            elif self._is_title(cells):
                notes[number] = TITLES
            elif len(self._names) > 1 and self._is_prose(number, cells, is_set_off):
                notes[number] = FOOTERS
            else:
                is_set_off = False
        return notes

    def _is_double_spaced(self, kinds: Mapping[int, str]) -> bool:
        return all(kinds.get(number) == EMPTY_ROWS for number in self.block.numbers[:6:2].tolist())

    def _is_title(self, cells: Sequence[str]) -> bool:
        texts = filled(cells)
        is_worded = 0 < len(texts) <= 2 and any(map(str.isalpha, texts[0]))
        return is_worded and _ignoring_numbers(texts[0]) in map(_ignoring_numbers, self.header.titles)

    def _is_worded_as_note(self, number: int, cells: Sequence[str], texts: Sequence[str]) -> bool:
        if number in self._ragged:
            return bool(_NOTE.match(texts[0]) or (len(texts) == 1 and _POSSIBLE_NOTE.match(texts[0])))
        is_possible = len(texts) == 1 and not self._starts_in_wanted_column(cells) and _POSSIBLE_NOTE.match(texts[0])
        return bool(is_possible or (len(texts) <= 2 and _NOTE.match(texts[0])))

    def _starts_in_wanted_column(self, cells: Sequence[str]) -> bool:
        first = next(place for place, cell in enumerate(cells) if cell.strip())
        return bool(self.reading.request.wanted) and first in self.header.places.values()

    def _is_prose(self, number: int, cells: Sequence[str], is_set_off: bool) -> bool:
        (text,) = filled(cells)
        if not any(map(str.isalpha, text)):
            return False
        if is_set_off:
            return len(text.split()) > 1 or _POSSIBLE_NOTE.match(text) is not None
        # A long first value could be all that is left of a record that was cut short.
        is_whole = text.endswith(".") if number in self._ragged else not self._starts_in_wanted_column(cells)
        return is_whole and len(text.split()) >= _WORDS_IN_A_SENTENCE

    def _unlike_records(self, notes: Mapping[int, str], kinds: Mapping[int, str]) -> dict[int, str]:
        """The notes with no cell that is a value, or the start of a value, which the records have in that column."""
        if not notes:
            return {}
        records = self.block.batch.take(~np.isin(self.block.batch.positions, [*notes, *kinds]))
        places = {place: records.columns[name] for name, place in self.header.places.items() if name in records.columns}

        def is_like_a_record(cells: Sequence[str]) -> bool:
            # A count of rows at the foot is no sign of a record, though a number like it may stand above.
            return any(
                pc.any(pc.starts_with(pc.utf8_ltrim_whitespace(places[place].texts), cell.strip())).as_py()
                for place, cell in enumerate(cells)
                if place in places and cell.strip() and not (cell.strip().isdigit() and len(cell.strip()) > 1)
            )

        return {number: kind for number, kind in notes.items() if not is_like_a_record(self.block.cells_at(number))}
