"""One joined table as an index from keys to values, with a record of the keys that were asked for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from fairstats.errors import InputError
from fairstats.ingest.account import JoinedTable
from fairstats.ingest.columns import TEXT, Column, Ints, blank_column, joined
from fairstats.ingest.joining.keys import Keys, as_integers, key_at, keys_of
from fairstats.ingest.joining.table import Table
from fairstats.ingest.labels import plain_key
from fairstats.ingest.raw import distinct
from fairstats.ingest.request import quotable
from fairstats.ingest.sources.inputs import source_of
from fairstats.ingest.tally import BLANK_LABEL
from fairstats.spec import Spec
from fairstats.spec.checks import among

ABSENT = -1
_SLOTS_FOR_A_KEY = 8


def _finder(numbers: Ints) -> Callable[[Ints], Ints]:
    """Gives others' places among these. Running numbers are found by position, which is several times quicker."""
    below, above = numbers.min() - 1, numbers.max() + 1
    if above - below > _SLOTS_FOR_A_KEY * len(numbers):
        index = pd.Index(numbers)
        return lambda others: index.get_indexer(pd.Index(others))
    places = np.full(above - below + 1, ABSENT, np.int32)
    places[numbers - below] = np.arange(len(numbers))
    return lambda others: places.take(others - below, mode="clip")


class Lookup:
    """A *stem* is a key without its leading zeros. A *profile* numbers a combination of the values brought.

    Where two keys of one table share a stem, it is `exact`: its zeros must match too.
    """

    def __init__(self, table: Table, brought: Mapping[str, str], spec: Spec) -> None:
        """`brought` gives, for each column that the table supplies, its name among the table's records."""
        self.table, self.join, self.title = table, table.join, table.reading.title
        self._brought, self._spec = brought, spec
        records = table.records
        self._key_columns = [records.columns[name] for name in self.join.on.values()]
        self._refuse_rounded()
        keys = keys_of(self._key_columns, without_blanks=True, any_case=spec.any_case_keys)
        encoded = keys.texts.dictionary_encode()
        self._stems = encoded.dictionary
        numbers = as_integers(self._stems)
        self._place_of_number = _finder(numbers) if len(numbers) and (numbers >= 0).all() else None
        stems = encoded.indices.fill_null(ABSENT).to_numpy()[keys.codes]
        self._keyed = rows = np.flatnonzero(stems != ABSENT)
        if not len(rows):
            raise InputError.of("join_without_keys", table=self.title, columns=list(self.join.on.values()))
        stems, zeros = stems[rows], keys.zeros[keys.codes[rows]]
        kinds, spellings = pd.factorize(zeros)
        key_of_row, examples = distinct([(stems, len(self._stems)), (kinds, len(spellings))])
        np.minimum.at(examples, key_of_row, np.arange(len(rows)))
        self._refuse_disagreement(rows, rows[examples][key_of_row])

        self._stem_of_key, self._zeros_of_key = stems[examples], zeros[examples]
        self._key_of_stem = np.full(len(self._stems) + 1, ABSENT, np.int32)
        self._key_of_stem[self._stem_of_key] = np.arange(len(examples))
        self.exact = np.bincount(self._stem_of_key, minlength=len(self._stems) + 1) > 1
        self._row_of_key = rows[examples]
        self._set_profiles(self._row_of_key)
        self.example = ""
        """A key of the main table, for a message."""
        self.start_again()

    @property
    def size(self) -> int:
        return len(self._stem_of_key)

    @property
    def keys(self) -> Column:
        """Each key as it was written, where a key is one column."""
        return self._key_columns[0].take(self._row_of_key)

    @property
    def unmatched(self) -> int:
        """The profile of a row that is not in the table."""
        return int(self.profile_of_key[ABSENT])

    @property
    def has_merged_keys(self) -> bool:
        """Whether two keys of the main table turned out to share a stem, and may have been matched as one."""
        return int(self.exact.sum()) > self._exact_at_start

    def start_again(self) -> None:
        self.used = np.zeros(self.size + 1, bool)
        self._exact_at_start = int(self.exact.sum())
        self.start_input()

    def start_input(self) -> None:
        """One file may have lost the zeros that another kept, so keys are told apart only within a file."""
        self._zeros_seen = np.full(len(self.exact), ABSENT)

    def profiles(self, columns: Sequence[Column]) -> Ints:
        """Each row's profile, from its key columns."""
        return self.profile_of_key[self.keys_found([columns])[0]]

    def keys_found(self, batches: Sequence[Sequence[Column]]) -> list[Ints]:
        """For each batch of key columns, each row's place among the keys. Arrow builds its index anew for each call."""
        keys = [keys_of(columns, any_case=self._spec.any_case_keys) for columns in batches]
        if self._place_of_number is None:
            found = pc.index_in(pa.chunked_array([each.texts for each in keys], TEXT), self._stems)
            stems = np.split(found.fill_null(ABSENT).to_numpy(), np.cumsum([len(each.texts) for each in keys]))
        else:
            stems = [self._place_of_number(as_integers(each.texts)) for each in keys]
        self.example = self.example or key_at(batches[0], 0)
        return [self._find(*each) for each in zip(keys, stems, strict=False)]

    def columns(self, profiles: Ints) -> dict[str, Column]:
        return {name: column.take(profiles) for name, column in self._profiles.items()}

    def account(self, matched: int, unmatched: int) -> JoinedTable:
        records, reading = self.table.records, self.table.reading
        if not matched:
            theirs = key_at(self._key_columns, int(self._keyed[0]))
            raise InputError.of(
                "join_matches_nothing",
                table=self.title,
                columns=list(self.join.on),
                ours=self.example or BLANK_LABEL,
                theirs=theirs,
            )
        used = {name: records.columns[name] for name in (*self.join.on.values(), *self._brought.values())}
        counts = None if reading.sha256 else replace(records, columns={n: joined([c]) for n, c in used.items()})
        rows, keyed = int(records.rows.sum()), int(records.rows[self._keyed].sum())
        return JoinedTable(
            source=source_of(reading, counts).model_copy(update={"name": self.join.data}),
            on=self.join.on,
            columns=tuple(self._brought),
            matched=matched,
            unmatched=unmatched,
            keys=self.size,
            unused_keys=self.size - int(self.used[:ABSENT].sum()),
            repeated_rows=keyed - self.size,
            rows_without_key=rows - keyed,
        )

    def _find(self, keys: Keys, stems: Ints) -> Ints:
        # A column may list values that no row holds, so only those of rows are recorded.
        stems, zeros = stems[keys.codes], keys.zeros[keys.codes]
        before = self._zeros_seen[stems]
        unlike = before != zeros
        # Most keys have been seen before, and were written alike.
        new, written = stems[unlike], zeros[unlike]
        self._zeros_seen[new] = written
        self.exact[new[(before[unlike] != ABSENT) | (self._zeros_seen[new] != written)]] = True
        self.exact[ABSENT] = False
        found = self._key_of_stem[stems]
        if self.exact.any():
            rows, exact = np.flatnonzero(self.exact[stems]), np.flatnonzero(self.exact[self._stem_of_key])
            index = pd.MultiIndex.from_arrays([self._stem_of_key[exact], self._zeros_of_key[exact]])
            places = index.get_indexer(pd.MultiIndex.from_arrays([stems[rows], zeros[rows]]))
            found[rows] = np.append(exact, ABSENT)[places]
        self.used[found] = True
        return found

    def _set_profiles(self, rows: Ints) -> None:
        columns = {name: self.table.records.columns[own].take(rows) for name, own in self._brought.items()}
        coded = [(column.codes, column.size) for column in columns.values()]
        profiles, examples = distinct(coded or [(np.zeros(len(rows), np.intp), 1)])
        self.profile_of_key = np.append(profiles, len(examples)).astype(np.int32)
        self._profiles = {name: joined([column.take(examples), blank_column(1)]) for name, column in columns.items()}

    def _refuse_disagreement(self, rows: Ints, firsts: Ints) -> None:
        records = self.table.records
        later, firsts = rows[rows != firsts], firsts[rows != firsts]
        for name in self._brought.values():
            column = records.columns[name]
            if among(name, self._spec.bonus):
                self._refuse_payments(name, later, firsts)
            unlike = np.flatnonzero(column.codes[later] != column.codes[firsts])
            for first, row in zip(firsts[unlike].tolist(), later[unlike].tolist(), strict=True):
                one, other = key_at([column], first), key_at([column], row)
                if plain_key(one) != plain_key(other):
                    raise InputError.of(
                        "join_disagrees",
                        **self._pair(first, row),
                        name=name,
                        one=quotable(one, name, self._spec),
                        other=quotable(other, name, self._spec),
                    )

    def _refuse_payments(self, name: str, later: Ints, firsts: Ints) -> None:
        """Two equal bonuses for one key may be two payments, of which only one would be counted."""
        records = self.table.records
        column = records.columns[name]
        is_paid = column.matching("[1-9]")
        is_paid[len(column.texts) :] = column.numbers != 0
        if (repeats := np.flatnonzero(is_paid[column.codes[later]] & is_paid[column.codes[firsts]])).size:
            raise InputError.of("join_repeats_amount", name=name, **self._pair(firsts[repeats[0]], later[repeats[0]]))

    def _pair(self, first: int, row: int) -> dict[str, str]:
        """Two rows with one key, for a message."""
        one, other = (self.table.reading.place(int(self.table.records.positions[each])) for each in (first, row))
        return {"first": one, "second": other[0].lower() + other[1:], "key": key_at(self._key_columns, row)}

    def _refuse_rounded(self) -> None:
        reading = self.table.reading
        for name, column in zip(self.join.on.values(), self._key_columns, strict=True):
            rounded = np.zeros(column.size, bool)
            if pc.any(pc.match_substring(column.texts, "+")).as_py():
                rounded = column.matching(r"^\d([.,]\d+)?e\+\d\d$")
            if "sheet" in reading.read_as:
                rounded |= column.rounded_by_spreadsheets()
            if (rows := np.flatnonzero(rounded[column.codes])).size:
                place = reading.place(int(self.table.records.positions[rows[0]]))
                raise InputError.of("join_key_rounded", place=place, name=name, key=key_at([column], int(rows[0])))
