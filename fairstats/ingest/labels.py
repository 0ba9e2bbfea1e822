"""What a label means, however it is spelt."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache

from fairstats.ingest.words import any_of, entries, is_wholly, says, table

_COUNTRY_SUFFIX = re.compile(rf"(?<=\S)[ _]?\({any_of('countries')}\)$", re.IGNORECASE)
_INVISIBLE = re.compile("[\x00\u00ad\u200b\u200e\u200f\u2060\ufeff]")
_PUNCTUATION = str.maketrans("_’‘`–—‐−", " '''----")
_WORD_HYPHEN = re.compile(r"(?<=[^\W\d])-(?=[^\W\d])")
_SPACED_MARK = re.compile(r" ?([/(),-]) ?")
_FULL_STOP = re.compile(r"(?<=[^\W\d])\.$")
# Exactly three zeros may be thousands.
_WHOLE_NUMBER = re.compile(r"(-?\d+)[.,](?:00?|0{4,})")
_SMALL_WORDS = frozenset({"or", "and", "of", "to", "the"})

_ERRORS = (f"#{word}" for words in table("formula_errors").values() for word in words)
ERRORS = frozenset({*_ERRORS, *(f"err:{code}" for code in range(501, 541))})
"""What a spreadsheet writes for a formula that failed, as keys."""
BLANKS = ERRORS | {""}
"""What is empty even in a column where "NA" could be a value."""
MISSING = BLANKS | set(entries("missing"))
"""What programs write for an empty cell, as keys."""

_SEX_OF = {key: sex for sex, keys in table("sexes").items() for key in keys}
_FAMILY = {word: family for family, words in table("favourable").items() for word in words}
_NEUTRAL = {word: answer == "yes" for answer, words in table("answers").items() for word in words}
_UNFAVOURABLE = (*entries("unfavourable"), *(f"not {word}" for word in _FAMILY))
_ANSWERS = _NEUTRAL | dict.fromkeys(_FAMILY, True) | dict.fromkeys(_UNFAVOURABLE, False)


def _is_simple(text: str) -> bool:
    """A short cut for columns of ids, which may have millions of values."""
    return text.isascii() and text.isalnum()


def tidy(text: str) -> str:
    """A label as it is shown: composed, with single spaces, and a whole number without its point.

    >>> tidy("  Data   analyst "), tidy("5.0")
    ('Data analyst', '5')
    """
    if _is_simple(text):
        return text
    text = " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())
    whole = _WHOLE_NUMBER.fullmatch(text)
    return whole[1] if whole else text


@lru_cache(maxsize=1024)
def plain_key(text: str) -> str:
    """The form under which spellings of a column's name, or of any value, are the same.

    >>> plain_key(" Job_Title"), plain_key("African-American"), plain_key("A-")
    ('job title', 'african american', 'a-')
    """
    if _is_simple(text):
        return text.lower()
    folded = tidy(unicodedata.normalize("NFKC", text).casefold().translate(_PUNCTUATION))
    return _FULL_STOP.sub("", _SPACED_MARK.sub(r"\1", _WORD_HYPHEN.sub(" ", folded)))


def without_country(text: str) -> str:
    return _COUNTRY_SUFFIX.sub("", tidy(text))


def label_key(text: str) -> str:
    """The form under which spellings of one group are merged.

    >>> label_key("BLACK_OR_AFRICAN_AMERICAN") == label_key("Black or African American (United States of America)")
    True
    """
    return plain_key(without_country(text))


def is_unknown(key: str) -> bool:
    """Whether a label, given as its key, is a refusal or says in some other way that the group is not known."""
    # Some exports put a letter or a number first, so that it sorts last; some give two words for it.
    parts = re.sub(r"^(z+|x|\d+)([ .:)-]+|(?=not))(?=[a-z])", "", key).split("/")
    return key in MISSING or is_wholly(key, "unknown") or all(is_wholly(part, "unknown") for part in parts)


def is_undecided(key: str) -> bool:
    """Whether a status, given as its key, may mean that nothing was decided or that the person withdrew."""
    return says(key, "undecided")


def is_offer(key: str) -> bool:
    """Whether a status, given as its key, says that an offer was made, whatever the person then did.

    >>> is_offer("offer declined"), is_offer("declined")
    (True, False)
    """
    return is_wholly(key, "offer_made") or is_declined_offer(key)


def is_declined_offer(key: str) -> bool:
    return says(key, "offer_declined")


def sex_of(key: str) -> str | None:
    return _SEX_OF.get(key)


def yes_or_no(text: str) -> bool | None:
    """The answer that a value gives by itself, or None if it has to be explained.

    >>> yes_or_no(" TRUE"), yes_or_no("0.0"), yes_or_no("Fail"), yes_or_no("2")
    (True, False, False, None)
    """
    return _ANSWERS.get(plain_key(text))


def is_plain_yes_no(keys: Iterable[str], *, adverse: bool = False) -> bool:
    """Whether a column with these values needs no explaining. Where yes is bad, words like "approved" do."""
    present = set(keys) - MISSING
    families = {_FAMILY[key] for key in present if key in _FAMILY}
    return present <= (_NEUTRAL if adverse else _ANSWERS).keys() and len(families) <= 1


def best_spelling(spellings: Collection[str]) -> str:
    """The spelling to show for a group, whatever order they came in.

    >>> best_spelling(["FEMALE", "F", "female", "Female.", "Female"])
    'Female'
    """
    return min(spellings, key=_blemishes if len(spellings) > 1 else len)


def _blemishes(text: str) -> tuple[bool, bool, bool, int, bool, int, str]:
    badly_cased = sum(
        word != (word.lower() if place and word.lower() in _SMALL_WORDS else word.capitalize())
        for place, word in enumerate(re.findall(r"[^\W\d_]+", text))
    )
    is_odd_form = not unicodedata.is_normalized("NFKC", text)
    return len(text) == 1, "_" in text, is_odd_form, badly_cased, text.islower(), len(text), text


def natural_order(label: str) -> tuple[tuple[tuple[int, float, str], ...], str]:
    """A sort key that puts "Grade 2" before "Grade 10", and -1 before 0.5.

    >>> sorted(["b", "Grade 10", "Grade 2", "0.5", "-1"], key=natural_order)
    ['-1', '0.5', 'b', 'Grade 2', 'Grade 10']
    """
    parts = re.split(r"(^-?\d+(?:\.\d+)?$|\d+)", unicodedata.normalize("NFKD", label).casefold())
    pieces = ((0, float(part), "") if place % 2 else (1, 0.0, part) for place, part in enumerate(parts) if part)
    return tuple(pieces), label
