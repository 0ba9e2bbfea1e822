"""What became of each record of the input, on a reading that keeps them apart."""

import numpy as np
import pandas as pd

from fairstats.ingest.columns import Column, Ints, Mask, from_objects
from fairstats.ingest.meaning.ledger import Ledger
from fairstats.ingest.tally import Trace

TOTALS_ROW = "a totals row"


def trace(ledger: Ledger, cells: Ints, people: Ints, cell_of: Ints, person: Ints | None) -> Trace:
    """The three arrays describe the sets of people who fared alike. `person` is by the ledger's cell."""
    assert ledger.records
    written, raw = ledger.records
    records = pd.DataFrame({"position": written.positions, "raw": raw})[_is_counted(ledger)]
    sets = pd.DataFrame({"raw": cells, "people": people // ledger.rows[cells], "cell": cell_of})
    # Those who got furthest come first, so that one audit's yeses can be the next one's people.
    found = records.merge(sets[::-1], on="raw").sort_values("position", kind="stable")
    position, own, cell, raw = (found[name].to_numpy() for name in ("position", "people", "cell", "raw"))
    return Trace(position, own, cell, None if person is None else person[raw])


def why_left_out(ledger: Ledger) -> Column:
    """For each record, the first reason that applies, as in the account of rows. It is empty for one that counted."""
    assert ledger.records
    reasons = ["", *(removal.reason for removal in ledger.removals), TOTALS_ROW]
    codes = np.zeros(len(ledger.rows) + 1, np.intp)
    for code, removal in reversed(list(enumerate(ledger.removals, 1))):
        codes[slice(None) if removal.kind == "repeats" else removal.cells] = code
    codes[-1] = len(reasons) - 1
    return from_objects(reasons).take(np.where(_is_counted(ledger), 0, codes[ledger.records[1]]))


def _is_counted(ledger: Ledger) -> Mask:
    """A person's repeated rows may be alike, and yet only one of them be kept."""
    assert ledger.records
    raw = ledger.records[1]
    before = pd.Series(raw).groupby(raw).cumcount(ascending=ledger.spec.repeats != "last").to_numpy()
    return np.asarray(before < np.append(ledger.rows, 0)[raw])
