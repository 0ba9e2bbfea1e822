"""In a review, the rows that would give away what another audit of the same people hides."""

from collections.abc import Iterator, Sequence

from fairstats.analysis.pools import Pool
from fairstats.publishing.layout import TOTAL, UNKNOWN
from fairstats.records import Caveat
from fairstats.results.amounts import Amounts
from fairstats.results.audit import Analysis, Results


def hidden_in(others: Sequence[Analysis | Amounts], pool: Pool) -> set[int]:
    """`others` count where they are of the same split or, if they are split in another way, of any."""
    near = [each for each in others if each.split == pool.split or each.split.keys() != pool.split.keys()]
    # Any whole table of a split adds up to its total, so one that the other audit has not hidden in part must go.
    totals = [each for each in near if each.hidden and each.hidden.total and each.split]
    totals = [each for each in totals if each.split.items() <= pool.split.items()]
    adds_up = totals and not any(set(each.by) == set(pool.grouping.by) for each in totals)
    if adds_up or any(_is_grouped_otherwise(each, pool) for each in near):
        return {*range(len(pool.grouping.names)), UNKNOWN, TOTAL}
    return {code for each in near for code in _rows_within(each, pool)}


def with_cause_of_hiding(results: Results, alone: Results) -> Results:
    """Says which attributes lost rows for another audit's sake, since nothing in this one would explain it."""
    tables = zip(results.tables, alone.tables, strict=True)
    names = dict.fromkeys(name for table, own in tables if table.hidden != own.hidden for name in table.by)
    if not names:
        return results
    caveat = Caveat.of("hidden_for_another_audit", names=list(names))
    return results.model_copy(update={"caveats": (*results.caveats, caveat)})


def _is_grouped_otherwise(other: Analysis | Amounts, pool: Pool) -> bool:
    """With another map, other bands or a filing's own names, there is no telling which rows hold the hidden people."""
    if other.hidden is None or len(other.by) > 1 or other.by[0] not in pool.grouping.by:
        return False
    ours = {labels[other.by[0]] for labels in pool.grouping.labels.values()}
    theirs = {*other.hidden.groups, *(group.group for group in other.groups)}
    return bool(set(other.hidden.groups) - ours and ours - theirs)


def _rows_within(other: Analysis | Amounts, pool: Pool) -> Iterator[int]:
    """A crossed table's rows and a split's add up to a group, as its own row would give it."""
    grouping, hidden = pool.grouping, other.hidden
    if hidden is None or not set(other.by) <= {*grouping.by, *pool.split}:
        return
    is_split_by_it = set(other.by) <= pool.split.keys()
    if is_split_by_it and " / ".join(pool.split[column] for column in other.by) in hidden.groups:
        yield from (UNKNOWN, TOTAL)
    for code, name in enumerate(grouping.names):
        labels = pool.split | grouping.labels[name]
        if " / ".join(labels[column] for column in other.by) in hidden.groups:
            yield code
    if not is_split_by_it:
        yield from (code for code, is_hidden in ((UNKNOWN, hidden.unknown), (TOTAL, hidden.total)) if is_hidden)
