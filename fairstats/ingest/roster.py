"""Who is in each cell of the tally. It is kept only for a plan of raises."""

from dataclasses import dataclass

import pyarrow as pa

from fairstats.ingest.columns import Floats, Ints


@dataclass(frozen=True, slots=True, kw_only=True)
class Roster:
    """Each array has an entry for each set of like records, in the order of the input. With ids, that is a person."""

    cell: Ints
    people: Ints
    ids: pa.Array | None
    fte: Floats
    """The share of a raise in the audited amount that the employer would pay."""
    as_paid: Floats
    """The amount as the input gives it, over the audited amount."""
