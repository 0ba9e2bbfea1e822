"""Numbers as people write them: with thousands separators, decimal commas, percent signs and currencies."""

import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairstats.errors import InputError
from fairstats.ingest.columns import TEXT, Floats, Ints, Mask, matches
from fairstats.ingest.currency import CURRENCY, PERCENT, unit_in
from fairstats.ingest.labels import MISSING, plain_key
from fairstats.ingest.limits import LARGEST_NUMBER, MOST_PEOPLE
from fairstats.ingest.meaning.ledger import Ledger
from fairstats.ingest.meaning.mapping import is_attribute, label_map, mapped_values
from fairstats.ingest.words import says
from fairstats.messages import Message

Mark = Literal["point", "comma"]

_MOST_WORDS = 3
_PLAIN = r"^-?\d+(\.\d+)?$"
_EXPONENT = r"(e[-+]?\d{1,3})?"
_DURATION = r"^\s*(?P<hours>\d{1,5}):(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-5]\d))?\s*$"
_FORMS: dict[Mark, str] = {
    "point": rf"^[-+]?((\d+\.?\d*|\.\d+){_EXPONENT}|([1-9]\d{{0,2}}([, ']\d{{3}})+|[1-9]\d?(,\d\d)+,\d{{3}})(\.\d*)?)$",
    "comma": rf"^[-+]?((\d+|\d*,\d+){_EXPONENT}|[1-9]\d{{0,2}}([. ']\d{{3}})+(,\d+)?)$",
}


@dataclass(frozen=True)
class Readings:
    """What texts are worth under each decimal mark; NaN where they are not numbers under it."""

    point: Floats
    comma: Floats


def read_both_ways(texts: pa.Array) -> Readings:
    plain = matches(texts, _PLAIN)
    point, comma = np.full(len(texts), np.nan), np.full(len(texts), np.nan)
    point[plain] = texts.filter(plain).cast(pa.float64()).to_numpy()
    others = _bare(texts.filter(~plain))
    point[~plain], comma[~plain] = _read(others, "point"), _read(others, "comma")
    whole = plain & ~pc.match_substring(texts, ".").to_numpy(zero_copy_only=False)
    comma[whole] = point[whole]
    grouped = plain & ~whole & matches(texts, r"^-?[1-9]\d{0,2}\.\d{3}$")
    comma[grouped] = np.round(point[grouped] * 1000)
    return Readings(*(np.where(np.isfinite(numbers), numbers, np.nan) for numbers in (point, comma)))


def _bare(texts: pa.Array) -> pa.Array:
    if not pc.all(pc.string_is_ascii(texts), min_count=0).as_py():
        signs = str.maketrans("−’", "-'")
        texts = pa.array([unicodedata.normalize("NFKC", text).translate(signs) for text in texts.to_pylist()], TEXT)
    texts = pc.utf8_trim_whitespace(texts)
    for pattern, replacement in (
        (rf"^([-+(]?)\s*{CURRENCY}(?:\.\s|\s*)|\s*(?:%|{CURRENCY}\.?)(\)?)$", r"\1\2"),
        (r"(\d)[.,][-–—]+$", r"\1"),  # No cents.
        (r"^\((.*)\)$|^(.*[.,]\d\d)-$", r"-\1\2"),  # The ways in which accounts write a minus.
    ):
        texts = pc.replace_substring_regex(texts, pattern, replacement)
    return texts


def _with_hours(readings: Readings, texts: pa.Array) -> Readings:
    """37:30 is 37.5."""
    timed = matches(texts, _DURATION)
    parts = pc.extract_regex(texts.filter(timed), _DURATION).to_pylist()
    readings.point[timed] = readings.comma[timed] = [
        int(each["hours"]) + int(each["minutes"]) / 60 + int(each["seconds"] or 0) / 3600 for each in parts
    ]
    return readings


def _read(texts: pa.Array, mark: Mark) -> Floats:
    valid = matches(texts, _FORMS[mark])
    digits = pc.replace_substring_regex(texts.filter(valid), "[, '+]" if mark == "point" else "[. '+]", "")
    numbers = np.full(len(texts), np.nan)
    numbers[valid] = pc.replace_substring(digits, ",", ".").cast(pa.float64()).to_numpy()
    return numbers


@dataclass(frozen=True)
class Numbers:
    """For each value of a column, its number, or else whether it is blank or other text."""

    values: Floats
    is_text: Mask


def numbers_in(ledger: Ledger, name: str, *, are_counts: bool = False) -> Numbers:
    column = ledger.columns[name]
    texts, stored = column.texts, column.numbers
    if label_map(name, ledger.spec):
        mapped = np.array(mapped_values(ledger, name), object)
        changed = mapped != np.array(column.values, object)
        texts = pa.array(np.where(changed | (np.arange(column.size) < len(texts)), mapped, ""), TEXT)
        stored = np.where(changed[len(column.texts) :], np.nan, stored)
    both = read_both_ways(texts)
    both = _with_hours(both, texts) if name in (ledger.spec.hours, ledger.spec.amount) else both
    readings = Readings(
        *(np.append(numbers, np.full(column.size - len(texts), np.nan)) for numbers in (both.point, both.comma))
    )
    mark = _decimal_mark(ledger, name, readings, are_counts)
    values = getattr(readings, mark).copy()
    values[len(column.texts) :] = np.where(np.isnan(stored), values[len(column.texts) :], stored)
    is_text = np.isinf(values)
    others = np.flatnonzero(np.isnan(values[: len(texts)]))
    is_text[others] = [plain_key(text) not in MISSING for text in texts.take(others).to_pylist()]
    values[is_text] = np.nan
    if ledger.spec.unknown and is_attribute(name, ledger.spec):
        values[np.isin(values, read_both_ways(pa.array(ledger.spec.unknown, TEXT)).point)] = np.nan
    _refuse_mixed_percentages(ledger, name, values, are_counts)
    return Numbers(values, is_text)


def _decimal_mark(ledger: Ledger, name: str, readings: Readings, are_counts: bool) -> Mark:
    by_point, by_comma = ~np.isnan(readings.point), ~np.isnan(readings.comma)
    differing = by_point & by_comma & (readings.point != readings.comma)
    if not (differing.any() or (by_point != by_comma).any()):
        return "point"
    mark = ledger.spec.decimal or _mark_shown(readings) or _mark_of_payroll(ledger)
    mark = mark or _mark_by_context(ledger, name, differing, are_counts)
    other: Mark = "comma" if mark == "point" else "point"
    ledger.refuse_values(
        name,
        by_comma & ~by_point if mark == "point" else by_point & ~by_comma,
        "mixed_decimal_marks",
        other=other,
        mark=mark,
    )
    ledger.record_guess("decimal", mark, if_mixed="point or comma, by column")
    return mark


def _mark_shown(readings: Readings) -> Mark | None:
    """That of most of the values which are numbers under only one."""
    by_point, by_comma = ~np.isnan(readings.point), ~np.isnan(readings.comma)
    points, commas = (by_point & ~by_comma).sum(), (by_comma & ~by_point).sum()
    return "comma" if commas > points else "point" if points else None


def _mark_of_payroll(ledger: Ledger) -> Mark | None:
    """Pay of 80.295,00 shows that a bonus of 1.500 has no decimals."""
    columns = (ledger.columns[name] for name in ledger.spec.amount_columns)
    marks = {mark for column in columns if (mark := _mark_shown(read_both_ways(column.texts)))}
    return marks.pop() if len(marks) == 1 else None


def _mark_by_context(ledger: Ledger, name: str, ambiguous: Mask, are_counts: bool) -> Mark:
    """Every number with a mark is like 1,234 or 1.234. Counts are whole, and the separator tells the country."""
    has_comma = ledger.columns[name].matching(",")[ambiguous]
    separators = {reading.read_as.get("separator") for reading in ledger.readings}
    if has_comma.all() and (are_counts or separators == {","}):
        return "point"
    if not has_comma.any() and are_counts and ";" in separators:
        return "comma"
    # A spreadsheet keeps such a value as text only where its own locale did not take it for a number.
    is_from_sheet = any("sheet" in reading.read_as for reading in ledger.readings)
    if not (has_comma.any() or are_counts or ";" in separators or is_from_sheet or _is_in_whole_money(ledger, name)):
        return "point"
    ledger.refuse_values(name, ambiguous, "decimal_mark_unclear")
    return "point"


def _is_in_whole_money(ledger: Ledger, name: str) -> bool:
    """Whether three decimals would be odd, as they are not for a rate of interest or of hourly pay."""
    if name not in ledger.spec.amount_columns or says(name, "hourly", "no_money") or PERCENT in name:
        return False
    return bool(says(name, "money") or unit_in(name) or ledger.columns[name].matching(CURRENCY).any())


def _refuse_mixed_percentages(ledger: Ledger, name: str, values: Floats, are_counts: bool) -> None:
    percentages = ledger.columns[name].matching("%") & ~np.isnan(values)
    if are_counts:
        ledger.refuse_values(name, percentages, "percentage_as_count")
    elif percentages.any():
        ledger.refuse_values(name, ~percentages & (values > 0) & (values < 1), "fraction_among_percentages")


def number_column(ledger: Ledger, name: str, refusal: str = "not_a_number") -> Floats:
    """For each cell, its number, or NaN where it is blank. Text is refused with the message `refusal`."""
    return amounts(ledger, name, numbers_in(ledger, name), refusal)


def amounts(ledger: Ledger, name: str, numbers: Numbers, refusal: str) -> Floats:
    ledger.refuse_values(name, numbers.is_text, refusal, also=later_refusals(ledger, name))
    ledger.refuse_values(name, np.abs(numbers.values) > LARGEST_NUMBER, "number_too_large", most=LARGEST_NUMBER)
    return numbers.values[ledger.columns[name].codes]


def later_refusals(ledger: Ledger, name: str, *, has_named_zeros: bool = False) -> Iterator[Message]:
    """What else would stop a later run, once column `name` is mended: words such as Exempt, and amounts of zero."""
    spec = ledger.spec
    controls = (each for each in spec.control if each not in spec.category)
    for other in dict.fromkeys(filter(None, (spec.amount, spec.score, *controls))):
        if other not in ledger.columns:
            continue
        with suppress(InputError):
            numbers, column = numbers_in(ledger, other), ledger.columns[other]
            words = ledger.counted_values(other, numbers.is_text)
            are_few = len(words) <= _MOST_WORDS and sum(words.values()) < ledger.rows.sum() / 2
            # The first word of this column has been named.
            if len(words) > (other == name) and are_few and not (numbers.is_text & column.matching(r"\d")).any():
                code = "all_words_among_numbers" if other == name else "words_among_numbers"
                yield Message.of(code, name=other, words=list(words), blanks=dict.fromkeys(words, ""))
            needs_logarithm = other == spec.amount and spec.scale == "log" and not spec.is_pay_gap
            if needs_logarithm and not has_named_zeros and (zeros := ledger.counted_values(other, numbers.values == 0)):
                yield Message.of(
                    "zeros_among_amounts", name=other, rows=sum(zeros.values()), blanks=dict.fromkeys(zeros, "")
                )


def count_column(ledger: Ledger, name: str) -> tuple[Ints, Mask]:
    """For each cell, its number of people, and whether that is blank (and so given here as 0)."""
    numbers = numbers_in(ledger, name, are_counts=True)
    values = np.nan_to_num(numbers.values)
    ledger.refuse_values(name, numbers.is_text | (values < 0) | (values != np.floor(values)), "not_a_count")
    ledger.refuse_values(name, values > MOST_PEOPLE, "count_too_large", most=MOST_PEOPLE)
    codes = ledger.columns[name].codes
    counts = np.clip(values, 0, MOST_PEOPLE).astype(np.int64)[codes]
    refuse_too_many_people(ledger, name, counts)
    return counts, np.isnan(numbers.values)[codes]


def refuse_too_many_people(ledger: Ledger, name: str, counts: Ints) -> None:
    if (counts * ledger.rows.astype(float)).sum() > MOST_PEOPLE:
        raise InputError.of("too_many_people", name=name, most=MOST_PEOPLE)
