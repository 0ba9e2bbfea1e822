"""Guessing which of several files is the main table, and by which keys the others join it."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairstats.ingest.columns import Column, Ints, joined
from fairstats.ingest.guess import guess
from fairstats.ingest.joining.keys import keys_of
from fairstats.ingest.labels import plain_key
from fairstats.ingest.proposals import names_a_person
from fairstats.ingest.request import Request
from fairstats.ingest.sources.files import read_files
from fairstats.ingest.survey import ColumnSurvey, Survey, survey
from fairstats.ingest.words import is_wholly, words_of
from fairstats.spec import Spec
from fairstats.spec.joins import Join

_SAME_COLUMNS = 0.75
_MOSTLY = 0.8
_SPARSE = 0.05
"""The share of the numbers in its range that a key uses, below which an overlap is no chance."""
_LONGEST_LETTERS = 2


@dataclass(frozen=True, slots=True, kw_only=True)
class ProposedJoin:
    data: Path
    on: dict[str, str]
    """The key, with its name in `data`."""
    found: str | None
    """A name for a new yes/no column, where the file seems to list the few to whom something happened."""
    reading: dict[str, object]
    """The reading settings that were given, where they were used for this file."""
    key_from: Path
    """The file that has the key: the main table, or one that is joined earlier."""
    rows: int
    """Of that file."""
    matched: int
    keys: int
    unused_keys: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Proposal:
    main: tuple[Path, ...]
    """Files with the same columns, to be read as one."""
    joins: tuple[ProposedJoin, ...]
    unjoined: tuple[Path, ...]
    """Files for which no key was found."""
    survey: Survey
    """The main table's rows and columns, followed by the columns that the joins would bring."""


@dataclass(frozen=True)
class _Key:
    """A column's distinct values as keys, with the rows that hold each."""

    column: ColumnSurvey
    texts: pa.Array
    rows: Ints

    @property
    def is_distinct(self) -> bool:
        return len(self.rows) >= max(2, _MOSTLY * int(self.rows.sum()))

    @cached_property
    def overlaps_by_chance(self) -> bool:
        """Any two columns of running numbers, or of letters such as A, B and C, have values in common."""
        if pc.all(pc.match_substring_regex(self.texts, r"^\d{1,15}$")).as_py():
            low, high = pc.min_max(self.texts.cast(pa.int64())).as_py().values()
            return bool(len(self.rows) > _SPARSE * (high - low) or self.column.kind == "number")
        return self.column.kind == "number" or (pc.max(pc.utf8_length(self.texts)).as_py() or 0) <= _LONGEST_LETTERS


@dataclass(frozen=True, eq=False)
class _Table:
    paths: tuple[Path, ...]
    survey: Survey
    spec: Spec

    @cached_property
    def keys(self) -> list[_Key]:
        parts: dict[str, list[Column]] = defaultdict(list)
        for _, batches in read_files(self.paths, Request(self.spec)):
            for batch in batches:
                for name, column in batch.columns.items():
                    parts[plain_key(name)].append(column)
        usable = (column for column in self.survey.columns if column.kind in ("id", "number", "label"))
        return [_key(column, joined(parts[plain_key(column.name)])) for column in usable]


def propose_joins(paths: Sequence[str | os.PathLike[str]], spec: Spec) -> Proposal:
    """Only the spec's reading settings are used, and with joins only for files that end as the first does.

    The main table is one that holds a decision; then the one that most others join, one of pay, and the longest.
    Where nothing can be joined, the files that share some columns are read as one.
    """
    files = tuple(map(Path, paths))
    specs = {file: spec if file.suffix == files[0].suffix else Spec() for file in files}
    surveyed = [(file, survey([file], specs[file]), specs[file]) for file in files] if files[1:] else []
    if proposal := best_proposal(surveyed):
        return proposal
    names = {file: {plain_key(column.name) for column in found.columns} for file, found, _ in surveyed}
    first = next((file for file, found, _ in surveyed if guess(found).by), files[0])
    main = tuple(file for file in files if file == first or len(names[file] & names[first]) > 1)
    unjoined = tuple(file for file in files if file not in main)
    return Proposal(main=main, joins=(), unjoined=unjoined, survey=survey(main, specs[first]))


def best_proposal(files: Sequence[tuple[Path, Survey, Spec]]) -> Proposal | None:
    """For files that have been surveyed, each with its own reading settings. None if nothing can be joined."""
    tables = _grouped([_Table((path,), found, spec) for path, found, spec in files])
    proposals = [_proposal(main, tables) for main in tables] if tables[1:] else []
    if joining := [proposal for proposal in proposals if proposal[1].joins]:
        return max(joining, key=lambda each: _claim_to_be_main(*each))[1]
    return None


def _claim_to_be_main(table: _Table, proposal: Proposal) -> tuple[bool, int, bool, int]:
    guessed = guess(table.survey)
    return bool(guessed.decision), len(proposal.joins), bool(guessed.amount), table.survey.rows


def _grouped(tables: Sequence[_Table]) -> list[_Table]:
    groups: list[list[_Table]] = []
    for table in tables:
        if alike := next((group for group in groups if has_same_columns(group[0].survey, table.survey)), None):
            alike.append(table)
        else:
            groups.append([table])
    whole = []
    for first, *others in groups:
        paths = (*first.paths, *(table.paths[0] for table in others))
        whole.append(_Table(paths, survey(paths, first.spec), first.spec) if others else first)
    return whole


def has_same_columns(one: Survey, other: Survey) -> bool:
    ours, theirs = ({plain_key(column.name) for column in table.columns} for table in (one, other))
    return len(ours & theirs) >= _SAME_COLUMNS * len(ours | theirs)


def _key(column: ColumnSurvey, values: Column) -> _Key:
    keys = keys_of([values], without_blanks=True)
    encoded = keys.texts.dictionary_encode()
    codes = encoded.indices.fill_null(-1).to_numpy()[keys.codes]
    rows = np.bincount(codes[codes >= 0], minlength=len(encoded.dictionary))
    return _Key(column, encoded.dictionary.filter(rows > 0), rows[rows > 0])


def _proposal(main: _Table, tables: Sequence[_Table]) -> tuple[_Table, Proposal]:
    """The surest join is made first, since it may bring a better key for another table than the main one has."""
    joins: list[ProposedJoin] = []
    columns = {plain_key(column.name): column for column in main.survey.columns}
    holder, waiting = main, [table for table in tables if table is not main]
    candidates: list[tuple[ProposedJoin, _Table]] = []
    while True:
        own = [key for key in holder.keys if columns.get(plain_key(key.column.name)) is key.column]
        candidates = [each for each in candidates if each[1] in waiting]
        candidates += [
            (join, each) for each in waiting if not each.paths[1:] for join in _candidates(holder, own, each)
        ]
        if not candidates:
            break
        join, holder = max(candidates, key=lambda each: _strength(each[0]))
        waiting.remove(holder)
        joins.append(join)
        for column in holder.survey.columns:
            if column.name not in join.on.values():
                columns.setdefault(plain_key(column.name), column)
    return main, Proposal(
        main=main.paths,
        joins=tuple(joins),
        unjoined=tuple(path for table in waiting for path in table.paths),
        survey=replace(main.survey, columns=tuple(columns.values())),
    )


def _candidates(holder: _Table, own: Sequence[_Key], table: _Table) -> Iterator[ProposedJoin]:
    for theirs in (key for key in table.keys if key.is_distinct):
        for ours in own:
            is_found = pc.is_in(ours.texts, theirs.texts).to_numpy(zero_copy_only=False)
            used, matched, rows = int(is_found.sum()), int(ours.rows[is_found].sum()), holder.survey.rows
            most_keys, most_rows = used >= _MOSTLY * len(theirs.rows), matched >= _MOSTLY * rows
            is_same_name = plain_key(ours.column.name) == plain_key(theirs.column.name)
            fits = (2 * used >= len(theirs.rows) or 2 * matched >= rows) if is_same_name else most_keys or most_rows
            if fits and ours.overlaps_by_chance:
                fits = _are_alike(_subject(ours, holder), _subject(theirs, table))
            if fits:
                yield ProposedJoin(
                    data=table.paths[0],
                    on={ours.column.name: theirs.column.name},
                    found=f"In {table.paths[0].name.partition('.')[0]}" if most_keys and 2 * matched < rows else None,
                    reading=table.spec.model_dump(include=table.spec.model_fields_set & Join.model_fields.keys()),
                    key_from=holder.paths[0],
                    rows=rows,
                    matched=matched,
                    keys=len(theirs.rows),
                    unused_keys=len(theirs.rows) - used,
                )


def _subject(key: _Key, table: _Table) -> list[str]:
    """What a key's name says that it identifies. A bare "ID" is a person's, except in a file of jobs or places."""
    name = key.column.name
    words = [word for word in words_of(name).split() if not is_wholly(word, "id")]
    if not words:
        singular = (word.removesuffix("s") for word in words_of(table.paths[0].stem).split())
        is_of_people = guess(table.survey).by
        words = [word for word in singular if is_wholly(word, "pool") and not is_of_people]
    return [] if names_a_person(key.column) and not any(is_wholly(word, "pool") for word in words) else words


def _are_alike(one: Sequence[str], other: Sequence[str]) -> bool:
    """Word for word, where either may be cut short, as Dept is."""
    pairs = (sorted(pair, key=len) for pair in zip(one, other, strict=True))
    return len(one) == len(other) and all(re.match(".*".join(short), long) for short, long in pairs)


def _strength(join: ProposedJoin) -> tuple[bool, int]:
    return all(plain_key(ours) == plain_key(theirs) for ours, theirs in join.on.items()), join.keys - join.unused_keys
