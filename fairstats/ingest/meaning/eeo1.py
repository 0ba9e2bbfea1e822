"""The seven EEO-1 race and ethnicity categories, recognised by whole labels and never by parts of words."""

import re
from collections.abc import Collection

from fairstats.ingest.labels import label_key, yes_or_no
from fairstats.ingest.words import any_of, says, table

HISPANIC = "Hispanic or Latino"
TWO_OR_MORE = "Two or More Races"

CATEGORIES = tuple(table("eeo1"))
_CATEGORY_OF = {words: category for category, spellings in table("eeo1").items() for words in spellings}
_NOT_HISPANIC = rf"\b{any_of('not_hispanic')}\b"


def _words(label: str) -> str:
    return " ".join(word for word in re.findall(r"\w+", label_key(label)) if word not in ("or", "and"))


def category_of(label: str) -> str | None:
    """
    >>> category_of("White (Not Hispanic or Latino)"), category_of("Asian; White"), category_of("Not Hispanic")
    ('White', 'Two or More Races', None)
    """
    if category := _CATEGORY_OF.get(re.sub(_NOT_HISPANIC, "", _words(label)).strip()):
        return category
    parts = re.split(r"[,;|]", label)
    found = set(map(category_of, parts)) if len(parts) > 1 else {None}
    if None in found:
        return None
    return HISPANIC if HISPANIC in found else TWO_OR_MORE if len(found) > 1 else found.pop()


def is_hispanic(label: str) -> bool | None:
    """What a label in a separate ethnicity column says; None if it cannot be told."""
    if re.fullmatch(_NOT_HISPANIC, _words(label)):
        return False
    return True if category_of(label) == HISPANIC else yes_or_no(label)


def leaves_out_hispanic(labels: Collection[str]) -> bool:
    """Whether races are marked "not Hispanic", while no label is for those who are."""
    is_marked = any(category_of(label) and re.search(_NOT_HISPANIC, _words(label)) for label in labels)
    return is_marked and not any(says(re.sub(_NOT_HISPANIC, "", _words(one)), "hispanic") for one in labels)


def looks_like_race(labels: Collection[str]) -> bool:
    found = [category for label in labels if (category := category_of(label)) and category != HISPANIC]
    return len(set(found)) >= 2 or (bool(found) and 2 * sum(map(bool, map(category_of, labels))) >= len(labels))
