"""Where a reader could tell how a gap after controls weighs each person, and so set it against the means."""

from collections.abc import Iterator
from itertools import takewhile

import numpy as np
import pandas as pd

from fairstats.inference.forms import MOST_VALUES
from fairstats.ingest.columns import Ints, Mask
from fairstats.ingest.raw import distinct
from fairstats.ingest.tally import column
from fairstats.metrics.amounts import FEWEST_FOR_AVERAGE
from fairstats.publishing.audit import Linked, Name

# With up to this many combinations of categories, a reader could guess the weights of a gap after controls.
_FEW_CATEGORIES = 24


def alike(*traits: Ints) -> tuple[Ints, Ints]:
    """A number for each combination of codes, which start at -1; and an example of each."""
    return distinct([(codes + 1, int(codes.max()) + 2) for codes in traits])


def _unusual(codes: Ints, places: Ints, people: Ints) -> Ints:
    """Each cell's people, unless they have the commonest code of their place."""
    sort, examples = alike(places, codes)
    by_size = np.argsort(np.bincount(sort, people), kind="stable")[::-1]
    commonest = by_size[np.unique(places[examples[by_size]], return_index=True)[1]]
    return np.asarray(people * (sort != commonest[places]))


class Controls:
    """Those of one audit. Arrays have an entry for each common cell."""

    def __init__(self, linked: Linked, name: Name) -> None:
        self._linked, self._name, self._audit = linked, name, linked.audits[name]
        self._known_mixes: dict[str, Ints] = {}
        values = self._audit.pools[0].all_cells[[column("control", each) for each in self._audit.spec.control]]
        self.is_complete: Mask = linked.spread(name, np.asarray(values.notna().all(axis=1)), False)
        self.names = list(takewhile(self._has_few_values, self._audit.spec.control))
        """Up to the first number with many values, after which every person has a weight of their own."""

    def telling(self, places: Ints) -> Iterator[Ints]:
        """The controls' codes where they matter to subtraction, and else -1.

        If all but the director have one job, the gap after that is the raw gap without her. So a control matters in a
        split where it has few categories, or where nearly everyone's follows from the earlier controls and from
        `places`, which numbers the splits of all the audits together. Elsewhere the gap weighs many people unlike the
        others of their kind, and no sum of kinds can take them out.
        """
        linked, spec, combinations = self._linked, self._audit.spec, 1
        controls = self.names
        while controls and controls[0] not in spec.straight:
            few = (each for each in self.ways(controls[0]) if combinations * (each.max() + 1) <= _FEW_CATEGORIES)
            if (codes := next(few, None)) is None:
                break
            combinations, controls = combinations * (int(codes.max()) + 1), controls[1:]
            places = alike(places, codes)[0]
            yield codes
        splits = linked.splits(self._name, 0)
        for groups in {id(pool.grouping): pool.grouping.codes for pool in self._audit.pools}.values():
            is_open, known = self.is_complete & (linked.spread(self._name, groups, -1) >= 0), places
            for control in controls:
                found = np.full(len(splits), -1)
                for codes in self.ways(control):
                    unlike = np.bincount(splits, _unusual(codes, known, linked.people * is_open))
                    found = np.where(is_open & (found < 0) & (unlike[splits] < FEWEST_FOR_AVERAGE), codes, found)
                if not (is_open := found >= 0).any():
                    break
                known = alike(known, found)[0]
                yield found

    def ways(self, control: str) -> Iterator[Ints]:
        """Each cell's category; and then its mix."""
        yield self._linked.codes(self._name, column("control", control))
        if control not in self._known_mixes:
            self._known_mixes[control] = self._mixes(control)
        yield self._known_mixes[control]

    def _mixes(self, control: str) -> Ints:
        """The categories, with one number for those of a split that hold the groups in the same proportions.

        The gap after a control weighs such categories alike, so thirty jobs that are each half women count as one.
        """
        linked, codes = self._linked, self._linked.codes(self._name, column("control", control))
        cells = np.flatnonzero(self.is_complete & (linked.people > 0))
        mixes = np.full(len(codes), -1)
        if not len(cells):
            return mixes
        splits = linked.splits(self._name, 0)[cells]
        category, examples = distinct([(each, int(each.max()) + 1) for each in (splits, codes[cells])])
        shares = [splits[examples]]
        for own in {id(pool.grouping): pool.grouping.codes for pool in self._audit.pools}.values():
            groups = linked.spread(self._name, own, -1)[cells]
            counts = np.zeros((len(examples), groups.max() + 2))
            np.add.at(counts, (category, groups), linked.people[cells] * (groups >= 0))
            shares.append(counts / counts.sum(axis=1, keepdims=True).clip(1))
        found, mix = np.unique(np.column_stack(shares), axis=0, return_inverse=True)
        mixes[cells] = mix.ravel()[category] - np.searchsorted(found[:, 0], splits)
        return mixes

    def _has_few_values(self, control: str) -> bool:
        """Such a number may be fitted as its values, and its line weighs those with one value alike."""
        values = self._audit.pools[0].all_cells[column("control", control)]
        return isinstance(values.dtype, pd.CategoricalDtype) or values.nunique() <= MOST_VALUES
