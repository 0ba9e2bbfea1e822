"""The record of what was read and how, which every output carries."""

from typing import Literal

from fairstats.records import Public, Record

WITHHELD = "withheld"
"""In place of a fingerprint, against which a guess at what a report withholds could be tried."""


class Rows(Record):
    """Records of the input: `read` is always `analysed` plus everything in `excluded`."""

    read: int
    analysed: int
    excluded: dict[str, int]
    """Rows left out, by reason. A row counts under the first reason that applies."""


class Source(Record):
    """One input, and the fingerprint by which it can be recognised."""

    name: Public[str]
    """A file's name without its folder, or a description such as "pandas frame"."""
    kind: Public[Literal["file", "standard_input", "frame", "typed_counts"]]
    sha256: str
    sha256_of: Public[Literal["bytes", "counts"]]
    """A frame has no bytes of its own, so its fingerprint is taken over the counts of the columns used."""
    size: int | None = None
    """In bytes."""
    read_as: Public[dict[str, str]] = {}
    """How it was read, by the setting that overrides each choice: input_format, encoding, separator, sheet..."""
    passed_over: Public[dict[str, int]] = {}
    """Lines that are not records, by kind: titles, empty rows, repeated headers, totals rows, footers."""


class JoinedTable(Record):
    """A table in which each row was looked up. Its counts are of all rows read, before any was excluded."""

    source: Source
    on: Public[dict[str, str]]
    """Each column of the key, with its name in this table."""
    columns: Public[tuple[str, ...]] = ()
    """Those that the audit took from it."""
    matched: int | None = None
    """Rows of the main table whose key is here."""
    unmatched: int | None = None
    """Its other rows, those with a blank key among them. They stay, with blanks."""
    keys: int | None = None
    """Distinct keys in this table."""
    unused_keys: int | None = None
    """Those that no row of the main table has."""
    repeated_rows: int | None = None
    """Rows of this table that repeat a key, and agree with its first row on `columns`."""
    rows_without_key: int | None = None


class YesNo(Record):
    """The values of a column that were counted as yes and as no, with the number of rows that held each."""

    yes: dict[str, int]
    no: dict[str, int]


class ScoreRule(Record):
    """How a score became a decision."""

    rule: Public[Literal["at_or_above_cutoff", "above_median", "top"]]
    value: Public[float]
    """The cutoff, the median, or the number of places in each split."""


class Repeats(Record):
    """People who appear in more than one row."""

    policy: Literal["keep", "once", "first", "last", "refuse"]
    people: int
    """Distinct ids."""
    repeated: int
    """Ids with more than one row."""
    extra_rows: int


class AmountUnit(Record):
    """What the amounts in the tables are measured in."""

    kind: Public[Literal["money", "rate", "other"]]
    """Only money adds up to a cost. A rate is a percentage, as of interest."""
    currency: Public[str | None] = None
    """A sign or a code. Absent where none is known, or there are several."""
    per: Public[Literal["hour", "year"] | None] = None
    """Absent where the data do not say."""
    scaled_to: Public[Literal["hour", "full_time"] | None] = None
    """Where each amount was divided by the hours paid, or by a share of full time."""


class Account(Record):
    """How the values in the data were understood. Columns are named as the settings name them."""

    people: Public[int | None]
    """The people whom the analysed rows stand for, each counted once for every row that they have. Null if hidden."""
    distinct_people: int | None = None
    """Each counted once. Given only where that is fewer."""
    values: dict[str, YesNo] = {}
    """By column: the decision, each stage and the actual outcome."""
    score_rule: Public[ScoreRule | None] = None
    merged: Public[dict[str, dict[str, tuple[str, ...]]]] = {}
    """By column and group, the spellings or codes that it gathers, where they are not simply its name."""
    unknown: dict[str, dict[str, int]] = {}
    """By column, the values taken to mean that the group is not known, with the rows that held each."""
    read_as: Public[dict[str, str]] = {}
    """Choices made for all the inputs, by the setting that overrides each: decimal, date_order, eeo1."""
    repeats: Repeats | None = None
    joins: tuple[JoinedTable, ...] | None = None
    amount: Public[AmountUnit | None] = None
