"""The other ways to decide that the data hold. They stay out of the tally's cells, so no other figure changes."""

from dataclasses import dataclass

import numpy as np

from fairstats.ingest.columns import Floats, Ints


@dataclass(frozen=True, slots=True)
class Ranked:
    """A column of scores, as each one's place among the distinct ones, from the lowest. A decision is 0 or 1."""

    ranks: Ints
    is_decision: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class OtherWays:
    """Each array has an entry for every set of people who are alike in all the columns read."""

    cell: Ints
    """The row of `Tally.cells` that they are in."""
    people: Ints
    alternatives: dict[str, Ranked]
    components: dict[str, Floats]


def ranks_of(scores: Floats | Ints) -> Ints:
    return np.unique(scores, return_inverse=True)[1]
