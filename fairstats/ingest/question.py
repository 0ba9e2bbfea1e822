"""A question about the data, as a result and a `QuestionError` carry it."""

from typing import Any

from fairstats.records import Public, Record


class Answer(Record):
    text: Public[str]
    settings: dict[str, Any]
    """Each takes the place of the audit's own. An empty one is taken out."""
    concludes: str | None = None
    """What the audit would then find. Absent where that cannot be worked out."""


class Question(Record):
    """Another reading of the data is plausible, and would change a conclusion or a filed figure."""

    audit: Public[str | None] = None
    """In the error of a review, the audit's name."""
    code: Public[str]
    """A stable name for programs."""
    column: Public[str]
    text: Public[str]
    values: dict[str, int] | None = None
    """Those in doubt, with the rows that hold each."""
    answers: tuple[Answer, ...] = ()
    """The last says that the data are right as they were read."""
