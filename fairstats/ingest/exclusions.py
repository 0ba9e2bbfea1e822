"""Everyone who was read, counted by group and by the filter, if any, that left them out."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from fairstats.ingest.columns import Floats, Ints

FilterKind: TypeAlias = Literal["period", "keep", "drop", "blank", "repeats"]

ANALYSED = 0
OTHER_LABELS = "(other labels)"


@dataclass(frozen=True, slots=True, kw_only=True)
class Filter:
    reason: str
    kind: FilterKind
    sets_scope: bool
    """It says whom the audit is about, such as which job or period."""
    is_screen: bool
    """Hardly any of its people got the outcome that the others could, so it may be a step of the decision."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Attribute:
    by: str
    age_threshold: int | None = None
    names: tuple[str, ...]
    """These may include labels that only people who were left out have."""
    codes: Ints
    """Each set's place in `names`, or -1 where its group is unknown."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Fates:
    """Each array has an entry for every set of people who share a fate, a stratum and their groups."""

    filters: tuple[Filter, ...]
    attributes: tuple[Attribute, ...]
    within: tuple[str, ...]
    """The splits and strata that `stratum` combines."""
    fate: Ints
    """`ANALYSED`, or the place in `filters`, counting from 1."""
    stratum: Ints
    people: Ints
    yeses: Ints
    noes: Ints
    """People whose decision is open, or who have none, are neither yeses nor noes."""
    distinct_people: Floats
    """Each row counts as its share of its person's rows. This is less than `people` only where an id repeats."""
