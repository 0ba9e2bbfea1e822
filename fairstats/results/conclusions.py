"""What an audit found: the strongest evidence against each group, weighed over the whole report."""

from fairstats.records import Public, Record
from fairstats.results.comparisons import Basis, Comparison, Evidence, Strength


class Conclusion(Comparison):
    """The strongest evidence against one group in one analysis."""

    strength: Public[Strength]
    support: tuple[Evidence, ...] = ()
    """The other significant evidence against it there, strongest first."""


class ConclusionPointer(Record):
    """In a group's row: a conclusion that its comparison with the reference does not show."""

    basis: Basis
    strength: Strength
    against: str | None
