"""JSON Lines: one object on each line. A key that an object lacks is an empty cell."""

import json
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import repeat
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
            records = {}
            for line in piece.splitlines():
                number += 1
                if line.strip():
                    records[number] = _record(line, number, reading)
                    keys.update(dict.fromkeys(records[number]))
                else:
                    reading.passed_over[EMPTY_ROWS] += 1
            yield _batch(records, list(keys), reading)
    except TextError as error:
        raise error.at(reading.place(number + 1 + error.lines)) from None
    found = set(map(plain_key, keys))
    for name in reading.request.wanted:
        if keys and plain_key(name) not in found:
            raise reading.request.missing(name, list(keys), reading.subject)


def _record(line: bytes, number: int, reading: Reading) -> dict[str, Any]:
    try:
        record = json.loads(line.decode())
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise InputError.of("not_json_object", place=reading.place(number))
    return record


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
