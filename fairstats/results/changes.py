"""What changed since an earlier result."""

import datetime
from typing import Literal

from fairstats.records import Caveat, Limits, Record
from fairstats.results.comparisons import Basis, Strength, Subject

Status = Literal["new", "persists", "no_longer_significant", "not_comparable"]


class Change(Subject):
    """One conclusion of this result or of the earlier one, with both periods measured against the same group."""

    id: str = ""
    """That of the comparison, in both results."""
    against: str | None
    measure: str = "rate"
    basis: Basis
    stratum: str | None = None
    status: Status
    direction: Literal["wider", "narrower"] | None = None
    """For rates, only where the test of the change is significant. For an amount it is a fact, and is not tested."""
    strength_before: Strength | None = None
    strength_after: Strength | None = None
    ratio_before: float | None
    ratio_after: float | None
    ratio_of_ratios: float | None
    """After over before, so that above 1 is a change in the group's favour."""
    interval: Limits | None
    p: float | None
    """Tests whether the ratio changed. Being significant in only one period does not show that."""
    gap_before: float | None = None
    gap_after: float | None = None
    """Where there is a gap. An amount's ratios are the group's over the other's, inverted if more is worse."""
    reasons: dict[str, str] = {}


class Baseline(Record):
    """The earlier result."""

    sha256: str
    """Of its file."""
    date: datetime.date
    title: str | None = None
    period: str | None = None
    differing_settings: tuple[str, ...]
    """Those that bear on the figures."""
    same_people: bool
    """Whether both results seem to be about the same people, as two drafts of a layoff list are."""
    same_data: bool
    """Whether both were made from the very same files, over the same dates."""
    caveats: tuple[Caveat, ...]
