"""JSON Lines: one object on each line. A key that an object lacks is an empty cell."""

import json
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, repeat
from typing import Any

import numpy as np

from fairstats.errors import InputError
from fairstats.ingest.columns import Column, from_objects
from fairstats.ingest.labels import plain_key
from fairstats.ingest.raw import RawTally
from fairstats.ingest.request import Request
from fairstats.ingest.sources.header import EMPTY_ROWS
from fairstats.ingest.sources.reading import Reading
from fairstats.ingest.sources.text import Pieces, TextError


def read_json_lines(pieces: Pieces, reading: Reading) -> Iterator[RawTally]:
    reading.unit = "line"
    keys: dict[str, None] = {}
    number = 0
    try:
        for piece, _ in pieces:
            lines = piece.splitlines()
            filled = {at: line for at, line in enumerate(lines, number + 1) if line.strip()}
            number += len(lines)
            if empty := len(lines) - len(filled):
                reading.passed_over[EMPTY_ROWS] += empty
            if (objects := _objects(list(filled.values()))) is None:
                first = next(at for at, line in filled.items() if not _objects([line]))
                raise InputError.of("not_json_object", place=reading.place(first))
            records = dict(zip(filled, objects, strict=True))
            keys.update(dict.fromkeys(chain.from_iterable(objects)))
            yield _batch(records, list(keys), reading)
    except TextError as error:
        raise error.at(reading.place(number + 1 + error.lines)) from None
    found = set(map(plain_key, keys))
    for name in reading.request.wanted:
        if keys and plain_key(name) not in found:
            raise reading.request.missing(name, list(keys), reading.subject)


def _objects(lines: list[bytes]) -> list[dict[str, Any]] | None:
    """None unless there is one to a line. Parsed as one array, they take half the time and share their keys."""
    try:
        objects: list[Any] = json.loads(f"[{b','.join(lines).decode()}]")
    except (ValueError, RecursionError):
        return None
    return objects if len(objects) == len(lines) and all(isinstance(each, dict) for each in objects) else None


def _batch(records: dict[int, dict[str, Any]], keys: list[str], reading: Reading) -> RawTally:
    request = reading.request
    asked = request.asked_of(keys)
    names = list(asked or keys)
    spellings = [[key for key in keys if plain_key(key) == plain_key(name)] for name in names]

    def cell(record: dict[str, Any], place: int) -> object:
        present = [key for key in spellings[place] if key in record]
        if len(present) > 1 and request.wanted and place < len(names):
            one = Request(request.spec, {names[place]: asked[names[place]]})
            present = [present[one.locate(present, reading.subject)[names[place]]]]
        return record[present[0]] if present else None

    def column_of(some: Iterable[dict[str, Any]], place: int) -> Column:
        if len(spellings[place]) == 1:
            return from_objects(map(dict.get, some, repeat(spellings[place][0])))
        return from_objects(cell(record, place) for record in some)

    spellings += [[key] for key in keys if not any(key in known for known in spellings)]
    places = {name: place for place, name in enumerate(names)}

    positions = np.array(list(records), np.int64)
    if len(rows := reading.next_to_sample(positions, len(spellings))):
        others = [spelt[0] for spelt in spellings[len(names) :]]
        sampled = [records[position] for position in positions[rows].tolist()]
        reading.keep_sample([*names, *others], places, partial(column_of, sampled), positions[rows])
    return reading.batch(
        partial(column_of, records.values()), places, reading.unused(places, range(len(spellings))), positions
    )
