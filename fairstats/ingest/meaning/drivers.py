"""The columns by which gaps are split.

With `repeats` once, a person counts under one place: that of a yes, if any.
"""

import numpy as np

from fairstats.errors import InputError
from fairstats.ingest.columns import Ints
from fairstats.ingest.drivers import DriverCounts
from fairstats.ingest.meaning.groups import context_groups
from fairstats.ingest.meaning.ledger import Ledger
from fairstats.ingest.raw import distinct, summed
from fairstats.ingest.request import Request, setting_for

_FEWEST_ROWS_TO_JUDGE = 20


def read_drivers(ledger: Ledger, read: Ints, cells: Ints, cell_of: Ints, people: Ints) -> dict[str, DriverCounts]:
    """Each set of `people` comes from one of the ledger's `cells`, and is in the tally's cell `cell_of`.

    `read` holds the ledger's rows before any was left out.
    """
    for name in ledger.spec.driver:
        _check_values(ledger, name, read)
    if not (drivers := {name: context_groups(ledger, name) for name in ledger.spec.driver}):
        return {}
    values = [(each.codes[cells], len(each.names)) for each in drivers.values()]
    entry, examples = distinct([(cell_of, int(cell_of.max()) + 1), *values])
    cell, sizes = cell_of[examples], summed(entry, people, len(examples))
    return {
        name: DriverCounts(names=each.names, cell=cell, value=each.codes[cells[examples]], people=sizes)
        for name, each in drivers.items()
    }


def _check_values(ledger: Ledger, name: str, read: Ints) -> None:
    spec, column = ledger.spec, ledger.columns[name]
    rows = summed(column.codes, read, column.size)[~column.matching(r"^\s*$")]
    if not rows.any():
        raise InputError.of("driver_empty", name=name)
    is_grouped = Request.of(spec).count_columns or setting_for(name, spec.bands) or setting_for(name, spec.map)
    lone, filled = int(np.count_nonzero(rows == 1)), int(rows.sum())
    if not is_grouped and filled >= _FEWEST_ROWS_TO_JUDGE and 2 * lone > filled:
        raise InputError.of("driver_too_fine", name=name, lone=lone, filled=filled)
