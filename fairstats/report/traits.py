"""Which protected trait a column holds, as far as its name and its groups tell."""

import re
from typing import Literal

from fairstats.results.audit import Results

Trait = Literal["age", "disability_or_service", "any"]

_AGE_NAME = re.compile(r"\b(ages?|aged|agegroup|ageband|older|dob|birth ?(year|date)|(over|under) ?40|40 ?plus)\b")
_AGE_GROUP = re.compile(r"40 ?(\+|(and|or) (over|older))")
_OTHER_NAME = re.compile(r"\b(disab\w+|veterans?|vet)\b")


def trait_in(column: str, results: Results) -> Trait:
    """A column of which nothing is known may be any trait, and the wording then says which ones a statute covers."""
    words = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z\d])", " ", column).casefold()
    groups = (group.group for each in results.tables if each.by == (column,) for group in each.groups)
    is_banded_number = column in results.settings.bands
    if _AGE_NAME.search(words) or (not is_banded_number and any(_AGE_GROUP.match(name.casefold()) for name in groups)):
        return "age"
    return "disability_or_service" if _OTHER_NAME.search(words) else "any"
