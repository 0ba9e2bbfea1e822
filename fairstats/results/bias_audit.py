"""The tables of a Local Law 144 summary."""

from fractions import Fraction
from typing import Literal

from fairstats.records import Record

EEO1_SEXES = ("Male", "Female")
EXCLUDABLE_SHARE = Fraction(2, 100)
TableKind = Literal["sex", "race", "intersectional"]
CountingNote = Literal["ethnicity_unknown", "ethnicity_conflict", "stage_undecided", "stage_out_of_order"]
"""The caveats that say who was counted where. The others weigh the evidence, which is no part of a summary."""


class Category(Record):
    sex: str | None = None
    race: str | None = None
    n: int
    selected: int
    rate: float | None
    impact_ratio: float | None
    excluded: bool
    reason: str | None = None
    """Why there is no impact ratio."""


class CategoryTable(Record):
    kind: TableKind
    categories: tuple[Category, ...]
    unknown: int | None
    """Null where it is hidden."""
    hidden: tuple[str, ...] | None = None
    """Set where any count is hidden: the categories that are left out."""


class Median(Record):
    score: float
    people: int
    """Everyone in the audit who has a score."""


class TableSet(Record):
    """The rule's three tables, for one split and one stage or class."""

    split: dict[str, str]
    stage: str | None
    outcome_class: str | None
    n: int | None
    tables: tuple[CategoryTable, ...]
    notes: tuple[str, ...]
    note_codes: tuple[CountingNote, ...] | None = None
    median: Median | None = None
    """Set where the rates are scoring rates, of a tool that also selects."""
    tier: tuple[str, ...] | None = None
    """The classes that together count as yes, from the top."""
    pooled: bool | None = None
    """Set where the tables hold every split."""
