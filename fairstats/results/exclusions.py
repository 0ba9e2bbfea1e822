"""The people whom each filter left out, by group."""

from typing import Literal

from fairstats.ingest.exclusions import FilterKind
from fairstats.records import Public, Record


class Exclusion(Record):
    """One group's people whom one filter left out. Each is counted once for every row that they have."""

    reason: Public[str]
    """As in `rows.excluded`."""
    filter: Public[FilterKind]
    sets_scope: Public[bool]
    """The filter says whom the audit is about, such as which job or period. It is counted, and not tested."""
    by: Public[str]
    age_threshold: Public[int | None] = None
    group: str | None = None
    """Absent for those whose group is not known. Under `hide_under` this and all the figures are absent."""
    left_out: int | None = None
    n: int | None = None
    """The group's people within the scope; or all of them, if this filter sets the scope."""
    rate: float | None = None
    verdict: Public[Literal["uneven", "slight", "not_significant"] | None] = None
    """Given where this group lost a larger share than `against`. It is `slight` if significant, but too small to
    move a ratio by 2%."""
    against: str | None = None
    against_rate: float | None = None
    within: tuple[str, ...] | None = None
    """The splits and strata that the test and the ratios allow for."""
    p_adjusted: float | None = None
    """By Holm's method, over all the audit's filters and groups."""
    impact_ratio: float | None = None
    """Of these two groups, among those analysed."""
    impact_ratio_as_noes: float | None = None
    """The same with this filter's people as noes. Both need the verdict `uneven`, and that to have a meaning."""
