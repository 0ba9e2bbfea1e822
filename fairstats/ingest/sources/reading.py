"""What all readers share: the notes they keep about an input, and the way they hand over a batch."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pyarrow.compute as pc

from fairstats.errors import InputError
from fairstats.ingest.columns import Column, Ints, UnusableValuesError
from fairstats.ingest.limits import LONGEST_CELL
from fairstats.ingest.raw import RawTally
from fairstats.ingest.request import Request
from fairstats.ingest.totals import MARGIN, margin

BATCH_ROWS = 2**18
TYPED = "table of counts"
_THINNING = 3  # Odd, since rows often alternate.
_FEWEST_COLUMNS = 10  # A narrow table gets no longer a sample.


@dataclass
class Reading:
    """One input while it is read."""

    request: Request
    name: str
    kind: Literal["file", "standard_input", "frame"]
    unit: Literal["line", "row"] | None = "row"
    """What a position counts; None where the rows have no order."""
    read_as: dict[str, str] = field(default_factory=dict)
    passed_over: Counter[str] = field(default_factory=Counter)
    sha256: str | None = None
    size: int | None = None
    share_read: float = 0.0
    """For the progress bar."""
    sample: list[RawTally] = field(default_factory=list)
    """Some whole records, if they were asked for."""
    step: int = 1
    """Where the input's length is not known, one in so many records is in the sample."""
    units: dict[str, dict[int, str]] = field(default_factory=dict)
    """By column of amounts and position, the currency or percent sign that a cell's format shows."""
    joined_units: dict[str, set[str]] = field(default_factory=dict)
    """The same for the columns that joins bring, whose rows are not known."""

    @property
    def is_typed(self) -> bool:
        return self.kind == "frame" and self.name == TYPED

    @property
    def title(self) -> str:
        """The input's name as it stands in a sentence."""
        return f"the {self.name}" if self.kind == "frame" else self.name

    @property
    def subject(self) -> str:
        """The input's name at the start of a sentence."""
        return self.title if self.kind == "file" else self.title[0].upper() + self.title[1:]

    def place(self, position: int) -> str:
        return f"{self.unit.capitalize()} {position} of {self.title}" if self.unit else f"A row of {self.title}"

    def without_rows(self) -> InputError:
        return InputError.of("no_rows", subject=self.subject)

    def unused(self, places: Mapping[str, int], among: Iterable[int]) -> list[int]:
        """The other columns that must be read: in a table of counts, any of them may mark a row as a total."""
        used = {place for name, place in places.items() if name not in self.request.keys}
        return [place for place in among if place not in used] if self.request.count_columns else []

    def most_sampled(self, width: int) -> int:
        """Records, of so many columns."""
        return self.request.sampled_cells // max(width, _FEWEST_COLUMNS)

    def rows_to_sample(self, width: int) -> int:
        """How many more the sample has room for."""
        return max(0, self.most_sampled(width) - sum(len(each.rows) for each in self.sample))

    def step_to_sample(self, rows: int, width: int) -> int:
        """Every so many of these records fill the sample. It is odd, since rows often alternate. 0 takes none."""
        room = self.rows_to_sample(width)
        return room and -(-rows // room) | 1

    def next_to_sample(self, positions: Ints, width: int) -> Ints:
        """Which of these records to sample, of an input whose length is not known. The sample thins as it goes on."""
        if not (len(positions) and (most := self.most_sampled(width))):
            return positions[:0]
        while positions[-1] > most * self.step:
            self.step *= _THINNING
            self.sample = [part.take((part.positions - 1) % self.step == 0) for part in self.sample]
        return np.flatnonzero((positions - 1) % self.step == 0)

    def thin_sample(self) -> int:
        """Make room for an input that is longer than it seemed. Gives how many times longer it may now be."""
        self.sample = [part.take(np.arange(0, len(part.rows), _THINNING)) for part in self.sample]
        return _THINNING

    def keep_sample(
        self, names: Sequence[str], places: Mapping[str, int], column_at: Callable[[int], Column], positions: Ints
    ) -> None:
        """A column that the audit uses goes by the spec's name for it."""
        others = {
            name.strip(): place for place, name in enumerate(names) if place not in places.values() and name.strip()
        }
        columns = {}
        for name, place in (others | dict(places)).items():
            with suppress(UnusableValuesError):
                columns[name] = column_at(place)
        self.sample.append(RawTally.of_records(columns, positions))

    def keep_only_records(self, positions: Ints) -> None:
        """Take what proved to be no record, such as a footer, out of the sample's latest part."""
        self.sample[-1] = self.sample[-1].take(np.isin(self.sample[-1].positions, positions))

    def refuse_long_cells(self, columns: Mapping[str, Column], positions: Ints) -> None:
        for name, column in columns.items():
            # Bytes are quicker to count than characters, and never fewer.
            if (pc.max(pc.binary_length(column.texts)).as_py() or 0) > LONGEST_CELL:
                is_long = (pc.utf8_length(column.spelt).to_numpy() > LONGEST_CELL)[column.codes]
                if is_long.any():
                    place = self.place(int(positions[is_long].min()))
                    raise InputError.of("cell_too_long", place=place, name=name, most=LONGEST_CELL)

    def batch(
        self, column_at: Callable[[int], Column], places: Mapping[str, int], unused: Iterable[int], positions: Ints
    ) -> RawTally:
        columns = {}
        for name, place in places.items():
            try:
                columns[name] = column_at(place)
            except UnusableValuesError as error:
                if self.request.wanted:
                    raise InputError.of("unusable_values", name=name, title=self.title, error=error) from None
        if self.request.count_columns:
            columns[MARGIN] = margin(_usable(column_at, unused), len(positions))
        return RawTally.of_records(columns, positions)


def _usable(column_at: Callable[[int], Column], places: Iterable[int]) -> Iterable[Column]:
    for place in places:
        try:
            yield column_at(place)
        except UnusableValuesError:
            continue
