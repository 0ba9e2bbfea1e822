"""Which groups' means may be shown. That depends only on who is in each group, and not on any amount."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from fairstats.analysis.amounts.assess import Table
from fairstats.analysis.amounts.people import AmountOptions, People
from fairstats.analysis.pools import Pool
from fairstats.publishing.audit import Floor
from fairstats.publishing.totals import Totals


def floor_of(pools: Sequence[Pool], options: AmountOptions) -> Floor:
    floor = Floor()
    for _, own in groupby(enumerate(pools), key=lambda each: each[1].split):
        tables = {place: Table(pool, People.of(pool, options.control)) for place, pool in own}
        people = next(iter(tables.values())).people
        traits = [*(table.people.groups for table in tables.values()), people.is_complete.astype(np.intp)]
        totals = Totals(traits, people.people)
        rows = {
            (place, code): table.people.groups == code
            for place, table in tables.items()
            for code in _reference_first(table)
        }
        floor.without_mean.update(row for row, cells in rows.items() if not totals.admit(cells))
        # Sums of logarithms cannot be set against sums of amounts.
        totals = Totals(traits, people.people) if options.scale == "log" else totals
        floor.without_raw_gap.update(
            row
            for row, cells in rows.items()
            if row in floor.without_mean or not totals.admit(cells & people.is_complete)
        )
    return floor


def _reference_first(table: Table) -> list[int]:
    """The reference, and then the largest first."""
    sizes, reference = table.sizes, table.reference
    return sorted(sizes, key=lambda code: (code != reference, -sizes[code]))
