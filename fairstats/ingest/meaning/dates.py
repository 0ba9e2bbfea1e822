"""Dates in their usual spellings. The order of day and month is taken from the column as a whole, or refused."""

import datetime
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairstats.ingest.columns import TEXT, Column, Floats, Mask, joined
from fairstats.ingest.labels import MISSING, plain_key, tidy
from fairstats.ingest.meaning.ledger import Ledger
from fairstats.ingest.meaning.mapping import label_map, mapped_values

# Systems put a no-break, thin or narrow space before AM, and Windows puts marks of direction between the parts.
_SPACE = "[ \t\u00a0\u2009\u202f\u200e\u200f]"
_TIME_OF_DAY = (
    r"(?i)(?:T|,? +(?:at +)?)(?P<hour>\d{1,2}):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?"
    r" *(?:(?P<half>[ap])\.? ?m\.?)? *(?:Z|UTC|GMT|[ECMP][SD]T|[+-]\d\d(?::?\d\d)?)? *\s*$"
).replace(" ", _SPACE)

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: month for month, name in enumerate(_MONTH_NAMES.split(), 1) for size in (3, 4, 9)}
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_THREE_PARTS = re.compile(r"(\d{1,4}|[a-z]+)[-/., ]*(?<=\D)(\d{1,2}|[a-z]+)[-/., ]+(\d{1,4})\.?")
_EXCEL_DAY_ZERO = datetime.date(1899, 12, 30).toordinal()
_SERIALS = (2_101, 80_000)
"""Lower numbers could be years, and higher ones are past 2118."""
_GUESSED_ORDERS = ("dmy", "mdy")
_LATEST_YEAR = 2068
_SECONDS_A_DAY = 86_400


def day_of(text: str, order: str, latest_year: int) -> float | None:
    """The ordinal of a date with no time of day, or None. `order` matters only where the parts do not show it.

    A two-digit year is the latest that is not after `latest_year`.

    >>> [datetime.date.fromordinal(int(day_of(text, "dmy", 2068))).isoformat() for text in ("3/4/26", "Apr 3rd, 2026")]
    ['2026-04-03', '2026-04-03']
    """
    text = _WEEKDAY.sub("", tidy(unicodedata.normalize("NFKC", text)).lower())
    text = re.sub(r"^((?:19|20)\d\d)(\d\d)(\d\d)(\.0+)?$", r"\1-\2-\3", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text))
    if re.fullmatch(r"[0-9]{4,5}([.,][0-9]+)?", text):
        serial = float(text.replace(",", "."))
        return _EXCEL_DAY_ZERO + serial if _SERIALS[0] <= serial <= _SERIALS[1] else None
    found = _THREE_PARTS.fullmatch(re.sub(r"^(\d{1,2})([a-z]{3})(\d+)$", r"\1 \2 \3", text))
    if not found:
        return None
    first, second, _ = found.groups()
    if first.isalpha():
        order = "mdy"
    elif len(first) == 4:
        order = "ymd"
    elif second.isalpha() and not (order == "ymd" and len(found[3]) == 2):
        order = "dmy"
    parts = dict(zip(order, found.groups(), strict=True))
    try:
        year = int(parts["y"])
        if len(parts["y"]) == 2:
            year = latest_year - (latest_year - year) % 100
        day = datetime.date(year, _MONTHS.get(parts["m"]) or int(parts["m"]), int(parts["d"]))
    except ValueError:
        return None
    return day.toordinal() if year >= 1000 else None


def looks_like_date(text: str) -> bool:
    return any(day_of(re.sub(_TIME_OF_DAY, "", text), order, _LATEST_YEAR) for order in _GUESSED_ORDERS)


def without_times(column: Column) -> Column:
    """Dates with their times of day cut off, so that the cells follow the days and not the rows."""
    return joined([replace(column, texts=pc.replace_substring_regex(column.texts, _TIME_OF_DAY, ""))])


def date_column(ledger: Ledger, name: str, *, latest_year: int = _LATEST_YEAR, with_times: bool = False) -> Floats:
    """For each cell, its day as an ordinal, or NaN where it is blank. A time of day is the fraction."""
    column = ledger.columns[name]
    # Where having a date is the decision, the map is the decision's.
    is_mapped = label_map(name, ledger.spec) and name != ledger.spec.decision
    texts = pa.array(mapped_values(ledger, name), TEXT) if is_mapped else column.spelt
    dates = pc.replace_substring_regex(texts, _TIME_OF_DAY, "").dictionary_encode()
    spellings, of_value = dates.dictionary.to_pylist(), dates.indices.to_numpy()
    orders = [ledger.spec.date_order] if ledger.spec.date_order else _GUESSED_ORDERS
    days = {order: _days(spellings, order, latest_year)[of_value] for order in orders}
    is_blank = np.array([plain_key(text) in MISSING for text in spellings], bool)[of_value]
    order = _order(ledger, name, days, is_blank)
    moments = days[order] + _times(texts) if with_times else np.floor(days[order])
    return np.asarray(moments[column.codes])


def _days(spellings: Sequence[str], order: str, latest_year: int) -> Floats:
    return np.array([day_of(text, order, latest_year) for text in spellings], float)


def _order(ledger: Ledger, name: str, days: dict[str, Floats], is_blank: Mask) -> str:
    unreadable = {order: np.isnan(found) & ~is_blank for order, found in days.items()}
    best = min(days, key=lambda order: int(unreadable[order].sum()))
    in_no_order = np.logical_and.reduce(list(unreadable.values()))
    if ledger.spec.date_order:
        ledger.refuse_values(name, in_no_order, "not_a_date_in_order", order=best)
    ledger.refuse_values(name, in_no_order, "not_a_date")
    ledger.refuse_values(name, unreadable[best], "mixed_date_orders")
    rivals = [order for order in days if order != best and unreadable[order].sum() == unreadable[best].sum()]
    for rival in rivals:
        ledger.refuse_values(name, ~np.isnan(days[best]) & (days[rival] != days[best]), "date_order_unclear")
    if not rivals:
        ledger.record_guess("date_order", best, if_mixed="dmy or mdy, by column")
    return best


def _times(texts: pa.Array) -> Floats:
    parts = pc.extract_regex(texts, _TIME_OF_DAY)

    def part(name: str) -> pa.Array:
        return pc.struct_field(parts, name).fill_null("").cast(pa.string())

    hour, minute, second = (
        pc.utf8_lpad(part(name), 1, "0").cast(pa.float64()).to_numpy() for name in ("hour", "minute", "second")
    )
    half = pc.utf8_lower(part("half")).to_numpy(zero_copy_only=False)
    hour = np.where(half == "", hour, hour % 12 + 12 * (half == "p"))
    return np.asarray((3600 * hour + 60 * minute + second) / _SECONDS_A_DAY)
