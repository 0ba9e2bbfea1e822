"""The lists of `words.toml`, and the ways to look for them."""

import re
import tomllib
from functools import cache
from importlib import resources
from typing import Any


@cache
def _lists() -> dict[str, Any]:
    return tomllib.loads((resources.files("fairstats.ingest") / "words.toml").read_text(encoding="utf-8"))


def entries(name: str) -> list[str]:
    return list(_lists()[name])


def table(name: str) -> dict[str, list[str]]:
    """Several lists that go together."""
    return dict(_lists()[name])


@cache
def any_of(*names: str) -> str:
    """A pattern for any entry of these lists."""
    pattern = "|".join(entry for name in names for entry in entries(name))
    return "(?:" + re.sub(r"\{([a-z_]+)\}", lambda other: any_of(other[1]), pattern) + ")"


def words_of(name: str) -> str:
    """
    >>> words_of("OfferNY"), words_of("EEORace"), words_of("applicant_race-1")
    ('offer ny', 'eeo race', 'applicant race')
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)
    return " ".join(re.findall(r"[^\W\d_]+", spaced.casefold()))


def says(text: str, *lists: str) -> bool:
    """Whether a name or a value holds a word of one of these lists.

    >>> says("TermDate", "lost_job"), says("Determination", "lost_job")
    (True, False)
    """
    return re.search(rf"\b{any_of(*lists)}\b", words_of(text)) is not None


def is_wholly(text: str, *lists: str) -> bool:
    """Whether it is, as it stands, an entry of one of these lists."""
    return re.fullmatch(any_of(*lists), text) is not None


def is_named(name: str, *lists: str, beside: str = "filler") -> bool:
    """Whether a name is an entry of one of these lists, with no other words than those of `beside`.

    >>> is_named("Is hired", "chosen"), is_named("Hire date", "chosen")
    (True, False)
    """
    filler = any_of(beside)
    return re.fullmatch(rf"({filler} )*{any_of(*lists)}( {filler})*", words_of(name)) is not None


def is_name_of_an_id(name: str) -> bool:
    """Whether it is what a person's id is called."""
    person, number = any_of("person"), any_of("id")
    pattern = rf"({person} ?)?({number}|{any_of('own_id')})|{number} ({person})|{person}"
    return re.fullmatch(pattern, words_of(name)) is not None
