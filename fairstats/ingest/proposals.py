"""What a value or a column seems to mean. `init`, the app and the questions all go by these, and so agree."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache
from itertools import zip_longest
from typing import Literal

import numpy as np
import pyarrow as pa

from fairstats.ingest.columns import TEXT
from fairstats.ingest.labels import is_offer, is_undecided, is_unknown, label_key, plain_key, yes_or_no
from fairstats.ingest.meaning.attributes import standard_name
from fairstats.ingest.meaning.eeo1 import is_hispanic
from fairstats.ingest.meaning.numbers import read_both_ways
from fairstats.ingest.meaning.working_time import HIGHEST_USUAL_RATE, periods_a_year
from fairstats.ingest.survey import ColumnSurvey
from fairstats.ingest.words import any_of, is_name_of_an_id, says, table, words_of

Meaning = Literal["yes", "no", "offer", "undecided", "unclear"]
"""`offer`: the employer said yes, whatever the person then did. `undecided`: nobody decided, or the person withdrew."""
Direction = Literal["good", "bad"]

_OTHER: dict[Direction | None, Direction] = {"good": "bad", "bad": "good"}
_FEWEST_CODES = 5
_MOST_POSSIBLE_DRIVERS = 3
_CODE = re.compile(r"([^\W\d]{1,4})[-_ ]?\d[\d-]*")


def direction_of(text: str) -> Direction | None:
    """Whether the outcome that a name or a value speaks of is one that people want.

    >>> [direction_of(text) for text in ("Terminated", "Not retained", "Loan approved", "Outcome")]
    ['bad', 'bad', 'good', None]
    """
    is_good, is_bad = says(text, "good", "kept_job"), says(text, "bad")
    # "Selected for layoff" is bad, while "Hired or rejected" does not say.
    if is_good and is_bad:
        is_good = not says(text, "lost_job", "penalty")
    if is_good == is_bad:
        return None
    found: Direction = "good" if is_good else "bad"
    # The No of "Hired (Yes/No)" turns nothing round.
    is_negated = re.search(
        rf"\b{any_of('negation')} (\w+ ){{0,2}}{any_of('good', 'kept_job', 'bad')}\b", words_of(text)
    )
    return _OTHER[found] if is_negated and not re.search(r"\b(yes no|no of)\b", words_of(text)) else found


def direction_of_yes(name: str, yeses: Collection[str]) -> Direction | None:
    """By the words of the values that count as yes, or else by the name of their column."""
    # "Selected" says nothing of what for, and an offer is good even if it was declined.
    worded = {
        "good" if is_offer(plain_key(each)) else direction_of(each) for each in yeses if plain_key(each) != "selected"
    }
    if worded - {None}:
        return "bad" if "good" not in worded else "good" if "bad" not in worded else None
    named = None if words_of(name) == "selected" else direction_of(name)
    return _OTHER.get(named) if yeses and all(yes_or_no(each) is False for each in yeses) else named


def direction_of_amount(name: str, domain: str) -> Direction | None:
    """Whether more of it is better."""
    if says(name, "price"):
        return None if says(name, "pay") else "bad"
    if says(name, "benefit"):
        return "good"
    return "bad" if domain == "lending" and "rate" in words_of(name).split() else None


def meaning_of(value: str, *, yes_is: Direction = "good") -> Meaning:
    """What a decision's value says by itself.

    >>> [meaning_of(value) for value in ("Hired (PT)", "Offer Declined", "Rejected by candidate", "Not qualified")]
    ['yes', 'offer', 'undecided', 'no']
    """
    key = plain_key(value)
    if yes_is == "bad":
        if is_offer(key):
            return "no"
        if says(value, "withdrawal") or (says(value, "undecided") and not says(value, "kept_job")):
            return "undecided"
        direction = None if says(value, "own_choice") else direction_of(value)
        answer = {"good": False, "bad": True}[direction] if direction else yes_or_no(key)
    elif is_offer(key):
        return "offer"
    elif is_undecided(key) or (is_unknown(key) and not says(key, "refused")):
        return "undecided"
    elif says(value, "reason_for_no"):
        return "no"
    else:
        answer = yes_or_no(key) if direction_of(value) is None else direction_of(value) == "good"
    # Among other codes, 1 may mean anything.
    return "unclear" if answer is None or key == "1" else "yes" if answer else "no"


def meaning_of_reason(value: str, *, adverse: bool) -> Literal["undecided", "own_choice", "offer"] | None:
    """What a value in a column of reasons says, if that changes what the decision beside it means."""
    if says(value, "withdrawal") and not is_offer(plain_key(value)):
        return "undecided"
    if adverse:
        return "own_choice" if says(value, "own_choice") and not says(value, "negation") else None
    return "offer" if is_offer(plain_key(value)) else None


def may_hold_reasons(name: str) -> bool:
    return says(name, "reason", "kind_of_exit")


def spelt_out(name: str, value: str) -> str:
    """What a code stands for, where its column is that of a public standard. Any other value stays as it is.

    >>> spelt_out("action_taken", "3"), spelt_out("Status", "3")
    ('Application denied', '3')
    """
    meanings = table("codes").get(words_of(name), ())
    return {str(code): meaning for code, meaning in enumerate(meanings, 1)}.get(value, value)


def is_pool(column: ColumnSurvey) -> bool:
    """Whether it seems to say what each person was competing for: a requisition, a job or a site."""
    if column.distinct < 2 or column.kind in ("date", "sex", "race", "yes/no") or says(column.name, "not_pool", "pay"):
        return False
    prefixes = {found[1] if (found := _CODE.fullmatch(value)) else None for value in column.values}
    are_codes = len(prefixes) == 1 and None not in prefixes and _FEWEST_CODES <= column.distinct <= column.filled / 4
    return says(column.name, "pool") or (are_codes and not says(column.name, "person", "age"))


def possible_drivers(columns: Iterable[ColumnSurvey], *, has_decision: bool) -> tuple[str, ...]:
    """Those that seem to say why, who decided, or where. The most telling of each kind comes first."""
    usable = [each for each in columns if each.kind in ("label", "number") and 1 < each.distinct <= each.filled / 4]
    usable = [each for each in usable if not says(each.name, "date", "score", "pay", "age", "sex")]
    kinds = (
        [each for each in usable if has_decision and says(each.name, "reason_given")],
        [each for each in usable if says(each.name, "decider")],
        [each for each in usable if is_pool(each)],
        [each for each in usable if says(each.name, "channel")],
    )
    in_turn = (each.name for rank in zip_longest(*kinds) for each in rank if each)
    return tuple(dict.fromkeys(in_turn))[:_MOST_POSSIBLE_DRIVERS]


def names_a_person(column: ColumnSurvey) -> bool:
    """Whether it seems to hold a person's id. The id may repeat."""
    return is_name_of_an_id(column.name) and column.kind not in ("yes/no", "sex", "race", "date")


def are_headings_of_a_backup(names: Iterable[str]) -> bool:
    """Those of the rows.csv that fairstats writes."""
    return {name.rstrip("_") for name in names} >= {"file", "line", "counted", "why_not"}


def holds_counts(column: ColumnSurvey) -> bool:
    return column.kind in ("number", "id") and all(
        re.fullmatch(r"\d+([,. ]\d{3})*|-", value) for value in column.values
    )


def counts_people(column: ColumnSurvey) -> bool:
    """Whether each row seems to stand for this many people."""
    count, counted = any_of("count"), any_of("counted")
    pattern = rf"(({count}|no) (of )?)?({count}|{counted})|({counted}|{any_of('person')}) (count|total)"
    return holds_counts(column) and not column.blanks and re.fullmatch(pattern, words_of(column.name)) is not None


def typical(column: ColumnSurvey) -> float:
    """The middle one of its commonest numbers, other than 0. It is 0 if there is none."""
    both = read_both_ways(pa.array(column.values, TEXT))
    # 52.000 may be fifty-two thousand.
    numbers = np.abs(np.fmax(both.point, both.comma))
    return float(np.median(numbers[numbers > 0])) if (numbers > 0).any() else 0.0


def is_percentage(column: ColumnSurvey) -> bool:
    return says(column.name, "percentage") or any("%" in text for text in (column.name, *column.values))


def may_be_hourly(column: ColumnSurvey) -> bool:
    """Whether a column of pay could hold each person's rate for an hour."""
    is_longer = says(column.name, "longer_than_an_hour") and not re.search(any_of("hourly"), column.name.casefold())
    return not is_longer and typical(column) <= HIGHEST_USUAL_RATE


def names_pay_periods(column: ColumnSurvey) -> bool:
    """Whether its values are mostly such as Hourly and Annual, and differ."""
    # What S pays for must still be asked: a salary may be given for a year, or for each pay day.
    if set(map(plain_key, column.values)) == {"h", "s"}:
        return True
    named = [periods_a_year(value) for value in column.values if words_of(value)]
    return len(set(named) - {None}) > 1 and 2 * named.count(None) < len(named)


def says_who_is_hispanic(column: ColumnSurvey) -> bool:
    labels = [value for value in column.values if not is_unknown(label_key(value))]
    # Under "Ethnicity", 0 and 1 could stand for any two groups.
    is_said = any(says(text, "hispanic") for text in (column.name, *labels))
    return is_said and set(map(is_hispanic, labels)) == {True, False}


@lru_cache(maxsize=1024)
def _form(label: str) -> tuple[list[str], str | None]:
    """A label's words without accents, and its standard name."""
    bare = "".join(c for c in unicodedata.normalize("NFKD", label_key(label)) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+|[<>+]|^-|-$", bare), standard_name(label)


def are_alike(one: str, other: str) -> bool:
    """Whether two labels seem to name one group, or one to be a slip for the other."""
    (words, meaning), (other_words, other_meaning) = _form(one), _form(other)
    if meaning and other_meaning:
        return meaning == other_meaning
    # Payroll systems shorten Black to BLK, and Hispanic to HISP.
    for code, full in ((one, other_words if other_meaning else []), (other, words if meaning else [])):
        if full and re.fullmatch("[A-Z]{3,4}", code) and re.match(".*".join(code.lower()), full[0]):
            return True
    if "".join(words) == "".join(other_words):
        return any(word.isalpha() for word in words)
    differing = [pair for pair in zip(words, other_words, strict=False) if pair[0] != pair[1]]
    if len(words) != len(other_words) or len(differing) != 1:
        return False
    short, long = sorted(differing[0], key=len)
    if len(long) < 4 or len(long) - len(short) > 1 or any(map(str.isdigit, short + long)):
        return False
    # One letter left out or changed, or two swapped.
    start = next((place for place, letter in enumerate(short) if letter != long[place]), len(short))
    slips = (long[start + 1 :], short[start : start + 1] + long[start + 1 :])
    return short[start:] in slips or short[start:] == long[start : start + 2][::-1] + long[start + 2 :]
