"""What raises would close the strong gaps in pay. Only totals are stored."""

from typing import Literal

import pyarrow as pa
from pydantic import Field, InstanceOf
from pydantic.json_schema import SkipJsonSchema

from fairstats.records import Record


class GapLeft(Record):
    """A strong conclusion's gap, with every attribute in the model: a fraction on the log scale, else an amount."""

    by: tuple[str, ...]
    split: dict[str, str]
    group: str
    against: str
    stratum: str | None = None
    before: float | None
    after: float | None
    """What the same model gives on the new pay."""
    reasons: dict[str, str] = {}


class Plan(Record):
    """A set of raises."""

    cost: float | None
    """In the unit of the audited amount. With `fte`, each raise counts at the person's share of full time."""
    people: int
    """Those who get a raise."""
    gaps: tuple[GapLeft, ...]
    overall_gaps: tuple[GapLeft, ...] = ()
    """Where the raises are for a gap within a category: the whole table's significant gap, which is not their aim."""
    limited_by: Literal["budget", "raise_cap", "expected"] | None = None
    """What stops it from closing every gap. Given for the plan that was asked for, and for that with no budget."""
    reasons: dict[str, str] = {}


class OtherPlan(Plan):
    """One to set beside the plan that was asked for."""

    kind: Literal["budget", "no_budget", "outliers"]
    """The same plan within another budget, or without one; or that which lifts anyone far below expected pay."""
    budget: float | None = None


class Remedy(Plan):
    """The plan within `budget` and `raise_cap`."""

    modelled: int
    """The people who have an expected pay."""
    other_plans: tuple[OtherPlan, ...]
    worksheet: SkipJsonSchema[InstanceOf[pa.Table] | None] = Field(default=None, exclude=True, repr=False)
    """With `id`, a row for each person. It is in no JSON, and so in no stored result."""
