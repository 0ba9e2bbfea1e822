"""The counts behind the listing that employees get in a layoff."""

from fairstats.records import Record


class Line(Record):
    """The people of one job title and one age."""

    job_title: str | None
    """Null where no column of job titles was named."""
    age: int | None
    """Null where it is not known."""
    selected: int
    not_selected: int
    undecided: int
    """People whose decision is still blank at a stage that they reached."""

    @property
    def people(self) -> int:
        return self.selected + self.not_selected + self.undecided


class Unit(Record):
    """A decisional unit."""

    split: dict[str, str]
    lines: tuple[Line, ...]
