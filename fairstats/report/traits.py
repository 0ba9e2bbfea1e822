"""Which protected trait a column holds, as far as its name and its groups tell."""

import re
from typing import Literal

from fairstats.ingest.words import any_of, says
from fairstats.results.audit import Results

Trait = Literal["age", "disability_or_service", "any"]

_AGE_NAME = re.compile(rf"\b{any_of('age_in_law')}\b")
_AGE_GROUP = re.compile(any_of("forty_and_over"))


def trait_in(column: str, results: Results) -> Trait:
    """A column of which nothing is known may be any trait, and the wording then says which ones a statute covers."""
    words = re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z\d])", " ", column).casefold()
    groups = (group.group for each in results.tables if each.by == (column,) for group in each.groups)
    is_banded_number = column in results.settings.bands
    if _AGE_NAME.search(words) or (not is_banded_number and any(_AGE_GROUP.match(name.casefold()) for name in groups)):
        return "age"
    return "disability_or_service" if says(column, "disability_or_service") else "any"
