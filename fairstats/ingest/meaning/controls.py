"""Permissible traits: amounts where a column holds numbers, years where it holds dates, and categories otherwise."""

import re

import numpy as np

from fairstats.ingest.columns import Floats
from fairstats.ingest.labels import MISSING, plain_key
from fairstats.ingest.meaning.dates import date_column, looks_like_date
from fairstats.ingest.meaning.groups import Labelled, grouped
from fairstats.ingest.meaning.ledger import Ledger
from fairstats.ingest.meaning.mapping import mapped_values
from fairstats.ingest.meaning.numbers import amounts, numbers_in, read_both_ways
from fairstats.ingest.request import setting_for

_MANY_NUMBERS = 10
_VALUES_LOOKED_AT = 200
_DAYS_A_YEAR = 365.2425
_YEARS_AHEAD = 10
"""How far in the future a year of two digits may be. A birth in 65 was in 1965."""


def read_control(ledger: Ledger, name: str) -> Labelled | Floats:
    spec = ledger.spec
    if name in spec.category or setting_for(name, spec.bands):
        return grouped(ledger, name)
    if _has_dates(ledger, name):
        ledger.note("control_is_date", name=name)
        return 1 + (date_column(ledger, name, latest_year=spec.date.year + _YEARS_AHEAD) - 1) / _DAYS_A_YEAR
    if not setting_for(name, spec.map) and not _has_numbers(ledger, name):
        return grouped(ledger, name)
    numbers = numbers_in(ledger, name)
    rows = ledger.rows_by_value(name)
    as_numbers, as_text = rows[~np.isnan(numbers.values)], rows[numbers.is_text]
    are_mostly_numbers = np.count_nonzero(as_numbers) > max(_MANY_NUMBERS, int(np.count_nonzero(as_text)))
    if as_text.any() and as_text.sum() >= as_numbers.sum() and not are_mostly_numbers:
        return grouped(ledger, name)
    return amounts(ledger, name, numbers, refusal="control_not_a_number")


def _has_dates(ledger: Ledger, name: str) -> bool:
    """A spreadsheet's serial number for a day is left as the number that it is."""
    used = np.flatnonzero(ledger.rows_by_value(name))
    used = used[:: len(used) // _VALUES_LOOKED_AT + 1]
    texts = ledger.columns[name].spelt.take(used).to_pylist()
    if setting_for(name, ledger.spec.map):
        texts = np.array(mapped_values(ledger, name), object)[used].tolist()
    texts = [text for text in texts if plain_key(text) not in MISSING]
    dates = sum(looks_like_date(text) and not re.fullmatch(r"\s*\d{4,5}([.,]\d+)?\s*", text) for text in texts)
    return 2 * dates > len(texts)


def _has_numbers(ledger: Ledger, name: str) -> bool:
    column = ledger.columns[name]
    both = read_both_ways(column.texts[:10_000])
    return bool(len(column.numbers)) or not (np.isnan(both.point) & np.isnan(both.comma)).all()
