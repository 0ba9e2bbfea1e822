"""A yes for the highest scores in each split."""

from collections.abc import Sequence

import numpy as np

from fairstats.ingest.columns import Floats, Ints
from fairstats.ingest.meaning.answers import OPEN
from fairstats.ingest.meaning.groups import Labelled, group_combinations
from fairstats.ingest.meaning.ledger import Ledger
from fairstats.ingest.meaning.outcomes import people_in_cells
from fairstats.ingest.raw import summed


def among_the_top(ledger: Ledger, top: int, scores: Floats, splits: Sequence[Labelled]) -> Ints:
    """Each cell's answer. Those left out take no place, and have the answer that their split's line would give."""
    people, split = people_in_cells(ledger), group_combinations(splits, len(scores))
    sizes = summed(split, people, int(split.max()) + 1)
    order = np.lexsort([-scores, split])
    ahead = np.cumsum(people[order]) - people[order] - (np.cumsum(sizes) - sizes)[split[order]]
    placed = order[(ahead < top) & (people[order] > 0)]
    lines = np.full(len(sizes), np.inf)
    np.minimum.at(lines, split[placed], scores[placed])
    is_yes = scores >= lines[split]
    if (summed(split, people * is_yes, len(sizes)) > top).any():
        ledger.note("tied_at_top", top=top)
    return np.where(np.isnan(scores), OPEN, is_yes).astype(np.int8)
