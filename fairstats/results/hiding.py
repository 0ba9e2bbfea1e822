"""What a result says of the counts that `hide_under` took out."""

from fairstats.records import Record


class PublishedRows(Record):
    """Records of the input. Where the rows excluded for a reason are few, that count and `read` are null.

    So is any other that would give a small count away.
    """

    read: int | None
    analysed: int | None
    excluded: dict[str, int | None]


class ValuesRead(Record):
    """By column, how its values were understood, without the number of rows that held each."""

    yes: dict[str, tuple[str, ...]]
    no: dict[str, tuple[str, ...]]
    unknown: dict[str, tuple[str, ...]]


class HiddenParts(Record):
    """What `hide_under` took out of one table."""

    groups: tuple[str, ...]
    """These are not among the table's `groups`. Some have a small count, and the others would give one away."""
    unknown: bool
    total: bool
    findings: bool
    """Whether any finding is hidden: that of a hidden group, or of a shown one whose comparison is hidden."""


class HiddenShare(Record):
    """A comparison with a benchmark that `hide_under` took out."""

    by: str
    split: dict[str, str]
    group: str
