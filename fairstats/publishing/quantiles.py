"""A median or a percentile is someone's amount. Where two groups show the same one, it is that of someone in both."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, reduce

import numpy as np

from fairstats.ingest.columns import Ints
from fairstats.metrics.amounts import FEWEST_EACH_SIDE
from fairstats.publishing.audit import Linked, Name
from fairstats.publishing.floor import amounts_in
from fairstats.results.audit import Results


def telling_quantiles(linked: Linked, audits: Mapping[Name, Results]) -> Iterator[float]:
    """Those that would be pinned on one of a few people, as on the only Black woman. `linked` are of amounts."""
    showing: defaultdict[float | None, list[tuple[Name, int, str]]] = defaultdict(list)
    for name in linked.audits:
        for place, table in enumerate(audits[name].amounts):
            for row in table.groups:
                for value in {row.median, *(row.percentiles or {}).values()}:
                    showing[value].append((name, place, row.group))

    @cache
    def by_split(name: Name) -> Sequence[Ints]:
        return linked.by_split(name, np.arange(len(linked.people)))

    @cache
    def members(name: Name, place: int, group: str) -> Ints:
        pools, splits = linked.audits[name].pools, by_split(name)
        cells, grouping = splits[place * len(splits) // len(pools)], pools[place].grouping
        return np.extract(grouping.codes[linked.cells[name][cells]] == grouping.names.index(group), cells)

    amounts = {name: amounts_in(linked, name) for name in linked.audits}
    for value, rows in showing.items():
        if value is None or len(rows) < 2:
            continue
        # For each of those who get this amount, the rows of theirs that show it.
        theirs: defaultdict[int, list[Ints]] = defaultdict(list)
        for name, place, group in rows:
            cells = members(name, place, group)
            for cell in cells[amounts[name][cells] == value].tolist():
                theirs[cell].append(cells)
        if linked.people[list(theirs)].sum() < FEWEST_EACH_SIDE and any(
            linked.people[reduce(np.intersect1d, own)].sum() < FEWEST_EACH_SIDE for own in theirs.values()
        ):
            yield value
