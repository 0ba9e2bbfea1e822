"""What an audit found: the strongest evidence against each group, weighed over the whole report."""

from collections.abc import Callable
from typing import TypeVar

from fairstats.records import Public, Record
from fairstats.results.comparisons import Basis, Comparison, Evidence, Strength

_Finding = TypeVar("_Finding")
_FEW_FINDINGS = 5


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


def leading(significant: list[_Finding], is_strong: Callable[[_Finding], bool]) -> list[_Finding]:
    """Those for page one. Many suggestive gaps would crowd out the strong ones."""
    strong = list(filter(is_strong, significant))
    return strong if strong and len(significant) > _FEW_FINDINGS else significant
