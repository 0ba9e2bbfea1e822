"""Whether two results are about the same people. A result holds no ids, so this goes by its data and its counts.

They seem to be if both are layoffs; if they read one file, and no sheet, date or filter keeps their rows apart; if
`period` is the same; if no group's size differs; or if a period is not stated, and the groups' sizes, yeses or noes
differ by 1% or less.
"""

import datetime
from typing import Any

from fairstats.ingest.account import WITHHELD
from fairstats.results.audit import Results
from fairstats.results.comparisons import place_of
from fairstats.spec import Spec
from fairstats.spec.checks import among

_SIMILAR_SIZE = 0.01


def share_people(now: Results, before: Results) -> bool:
    ours, theirs = now.settings, before.settings
    # Two layoff lists are drawn from one workforce, whatever their periods are called.
    if ours.age is not None and theirs.age is not None:
        return True
    files = {each.sha256 for each in now.sources} & {each.sha256 for each in before.sources} - {WITHHELD}
    if files and not (ours.sheet != theirs.sheet or _excludes(ours, theirs) or _excludes(theirs, ours)):
        return True
    if ours.period and theirs.period:
        return ours.period == theirs.period or _are_alike(_counts(now)[0], _counts(before)[0], 0)
    # Counting withdrawals as noes, say, changes the sizes and leaves the yeses as they were.
    return any(_are_alike(*pair, _SIMILAR_SIZE) for pair in zip(_counts(now), _counts(before), strict=True))


def _excludes(one: Spec, other: Spec) -> bool:
    """Whether the dates or the filters of one leave out every row that the other takes."""
    if (one.until or datetime.date.max) < (other.since or datetime.date.min):
        return True
    for column, values in other.keep.items():
        kept, dropped = (each.get(among(column, tuple(each)) or "", ()) for each in (one.keep, one.drop))
        if all(among(value, dropped) or (kept and not among(value, kept)) for value in values):
            return True
    return False


def _counts(results: Results) -> tuple[dict[Any, int], ...]:
    """Each group's size, its yeses and its noes."""
    groups = {(place_of(table), group.group): group for table in results.leading for group in table.groups}
    paid = {((table.by, *table.split.items()), row.group): row.n for table in results.amounts for row in table.groups}
    return (
        {key: group.n for key, group in groups.items()} | paid,
        {key: group.selected for key, group in groups.items()},
        {key: group.n - group.selected for key, group in groups.items()},
    )


def _are_alike(ours: dict[Any, int], theirs: dict[Any, int], tolerance: float) -> bool:
    shared = ours.keys() & theirs.keys()
    total = sum(ours[key] for key in shared)
    return total > 0 and sum(abs(ours[key] - theirs[key]) for key in shared) <= tolerance * total
