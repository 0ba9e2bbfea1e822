"""Which places may have a cost. A place's cost is a weighted sum of the amounts there."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from scipy.sparse import coo_array

from fairstats.analysis.amounts.people import Cohort
from fairstats.analysis.amounts.subtraction import Sums, crossed
from fairstats.ingest.columns import Floats, Ints
from fairstats.ingest.drivers import DriverCounts
from fairstats.ingest.raw import summed
from fairstats.metrics.amounts import FEWEST_FOR_AVERAGE
from fairstats.results.amounts import Amounts


class CostsGiven:
    """Those of one split, so that no few people's amounts follow by subtraction. Arrays are by entry of the drivers."""

    def __init__(self, cohort: Cohort, tables: Sequence[Amounts], drivers: Mapping[str, DriverCounts]) -> None:
        """`tables` are the cohort's, as they are published."""
        self._cohort, self._earlier = cohort, list[Ints]()
        counts, rows = next(iter(drivers.values())), cohort.pools[0].rows[cohort.people.is_complete]
        self._people, self._entries = counts.people, np.flatnonzero(np.isin(counts.cell, rows))
        cells = np.searchsorted(cohort.pools[0].rows, counts.cell[self._entries])
        forms = {name: form for table in tables for name, form in (table.forms or {}).items()}
        names = [name for name, form in forms.items() if form in ("values", "categories")]
        values = (cohort.people.controls[name][cells] for name in names)
        controls: list[Ints] = [np.unique(each, return_inverse=True)[1] for each in values]
        groups: list[Ints] = [pool.codes[cells] for pool in cohort.pools]
        places: list[Ints] = [each.value[self._entries] for each in drivers.values()]
        kinds = crossed(*groups, *controls, *places)
        examples = np.unique(kinds, return_index=True)[1]
        self._sizes = summed(kinds, counts.people[self._entries], len(examples))
        self._kinds, self._cells = kinds, cells[examples]
        for traits in (groups, controls, places):
            traits[:] = [each[examples] for each in traits]

        guarded = [np.arange(len(examples)), *map(crossed, groups)]
        guarded += (crossed(one, other) for one in groups for other in (*controls, *places))
        controls.sort(key=np.max)
        # One reader has the means that are shown. Another has every coefficient, which gives each category's total.
        self._readers = Sums(self._sizes, guarded), Sums(self._sizes, guarded, controls[-1] if controls else None)
        for own, table, without_raw_gap in zip(groups, tables, cohort.without_raw_gap, strict=True):
            codes = np.unique(own[own >= 0]).tolist()
            self._readers[0].concede(own == code for code in codes if code not in without_raw_gap)
            self._readers[1].concede([*(own == code for code in codes), *self._gaps_within(table)])
        self._readers[1].concede(own == code for own in controls[:-1] for code in range(own.max() + 1))

    def _gaps_within(self, table: Amounts) -> Iterator[Floats]:
        cohort = self._cohort
        pool = next(each for each in cohort.pools if each.grouping.by == table.by)
        for pair in (each for each in table.within or () if each.coefficient is not None):
            inside = cohort.people.controls[pair.control or ""][self._cells] == cohort.category(pair)
            sides = (pool.codes[self._cells] == pool.grouping.names.index(name) for name in (pair.group, pair.against))
            ours, theirs = (side & inside for side in sides)
            yield ours / (self._sizes @ ours) - theirs / (self._sizes @ theirs)

    def admits(self, weights: Floats) -> bool:
        """Whether a part may be given, in which each person's amount has this weight."""
        by_kind = np.bincount(self._kinds, (weights * self._people)[self._entries]) / self._sizes
        return all(each.admit(by_kind) for each in self._readers)

    def admits_parts(self, part_of: Ints) -> bool:
        """Beside those of the earlier drivers. `part_of` numbers the part of each entry from 1, or is 0."""
        for other in self._earlier:
            if _nearly_made_of(part_of, other, self._people) or _nearly_made_of(other, part_of, self._people):
                return False
        self._earlier.append(part_of)
        return True


def _nearly_made_of(ones: Ints, others: Ints, people: Ints) -> bool:
    """Whether a part differs by only a few people from some of the other parts taken together."""
    shared = coo_array((people, (ones, others))).tocsr().tocoo()
    rest = np.bincount(others, people)[shared.col] - shared.data
    apart = np.bincount(shared.row, np.where(shared.col == 0, shared.data, np.minimum(shared.data, rest)))[1:]
    return bool(((apart > 0) & (apart < FEWEST_FOR_AVERAGE)).any())
