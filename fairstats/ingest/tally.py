"""The tally: all that the statistics ever see of the data."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import pandas as pd

from fairstats.ingest.account import Account, Rows, Source
from fairstats.ingest.alternatives import OtherWays
from fairstats.ingest.columns import Ints, Mask
from fairstats.ingest.currency import Signs
from fairstats.ingest.drivers import DriverCounts
from fairstats.ingest.exclusions import Fates
from fairstats.ingest.patterns import Patterns
from fairstats.ingest.question import Question
from fairstats.ingest.roster import Roster
from fairstats.records import Caveat
from fairstats.spec import Spec

PEOPLE = "people"
YES = "yes"
CLASS = "class"
SCORE = "score"
AMOUNT = "amount"
BONUS, FULL_PAY, HOURS, FTE, WORKER_CATEGORY = "bonus", "full pay", "hours", "fte", "worker category"
ACTUAL = "actual"
AGE = "age"
JOB_TITLE = "job title"

POSITION = "position"
BLANK_LABEL = "(blank)"

Tries: TypeAlias = dict[str, dict[str, dict[int, int]]]
"""By attribute and group, how many people had each number of rows in a split, before `repeats` was applied."""


def column(role: Literal["by", "split", "strata", "stage", "control"], name: str) -> str:
    """The tally's name for a column of the data. The role keeps users' names apart from the fixed ones."""
    return f"{role}:{name}"


@dataclass(frozen=True, slots=True)
class Origin:
    """All that is needed to count the data again."""

    data: object
    spec: Spec
    finds_sex_and_race: bool


@dataclass(frozen=True, slots=True)
class Trace:
    """The record at `position` gave `people` people to the tally's `cell`. A row of counts has several entries."""

    position: Ints
    people: Ints
    cell: Ints
    person: Ints | None = None
    """With `id`, a code for each person, or -1 for a record that names nobody."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Tally:
    """The analysed people, counted by each distinct combination of the columns that the spec uses.

    `cells` has one row for each combination, sorted, so it does not depend on the order of the input.

    | Column | Present for | Type |
    |---|---|---|
    | `PEOPLE` | always | int64, above 0; it counts rows where there are `patterns` |
    | `YES` | all but `classes` | nullable boolean; the bottom line with stages, and missing only while that is open |
    | `CLASS` | `classes` | categorical |
    | `by:NAME` | `by` | categorical; missing is unknown; categories are in display order and may be empty |
    | `split:NAME` | `split_names` | categorical, in display order; never missing (`BLANK_LABEL`) |
    | `strata:NAME` | `strata` | the same |
    | `stage:NAME` | `stages` | nullable boolean; a blank after a failed stage is False, any other follows `blank` |
    | `control:NAME` | `control` | float64 or categorical; may be missing |
    | `SCORE` | `score` | float64; may be missing where the decision comes from elsewhere |
    | `AMOUNT` | `amount` | float64; above 0 on the log scale; missing only in a pay-gap report |
    | `BONUS`, `HOURS`, `FTE` | their settings, in a pay-gap report | float64; never missing |
    | `FULL_PAY` | `full_pay` or `on_leave`, in a pay-gap report | boolean; where it is False, `AMOUNT` is missing |
    | `WORKER_CATEGORY` | `worker_category` | categorical; never missing |
    | `ACTUAL` | `actual` | nullable boolean |
    | `AGE` | layoffs | float64 whole years; may be missing |
    | `JOB_TITLE` | `job_title` | categorical; never missing |
    | `POSITION` | a tally of single records | int64; where the record is in the input |

    Without a decision `YES` is True throughout: the spec describes an amount, or only people who were chosen.
    """

    cells: pd.DataFrame
    sources: tuple[Source, ...]
    rows: Rows
    account: Account
    caveats: tuple[Caveat, ...]
    patterns: Patterns | None = None
    """Only where someone has several of the analysed rows, in one split or in different ones."""
    roster: Roster | None = None
    """Only where raises are planned."""
    tries: Tries = field(default_factory=dict)
    fates: Fates | None = None
    """Only where rows were left out."""
    signs: Signs | None = None
    """Only in an audit of an amount."""
    drivers: dict[str, DriverCounts] = field(default_factory=dict)
    possible_drivers: tuple[str, ...] = ()
    """Unused columns that seem to hold a place or a reason."""
    other_ways: OtherWays | None = None
    """Only with `alternative` or `component`."""
    questions: tuple[Question, ...] = ()
    """Those about these data that are still open."""
    origin: Origin | None = field(default=None, compare=False, repr=False)
    """Where the data can be read again, as a review may need, to find the people whom its audits share."""
    trace: Trace | None = None
    """Only on such a second reading."""

    @property
    def is_yes(self) -> Mask:
        """For each cell. One without a decision is no yes."""
        return self.cells[YES].to_numpy(bool, na_value=False)
