"""Reads what a plan of raises needs to know of each person."""

from dataclasses import replace

import numpy as np

from fairstats.ingest.columns import Floats, Ints
from fairstats.ingest.meaning.amounts import amount_column
from fairstats.ingest.meaning.groups import UNKNOWN
from fairstats.ingest.meaning.ledger import Ledger
from fairstats.ingest.meaning.working_time import read_fte
from fairstats.ingest.roster import Roster


def read_roster(
    ledger: Ledger, amounts: Floats, person: Ints | None, cells: Ints, cell_of: Ints, people: Ints
) -> Roster:
    """`amounts` and `person` are by the ledger's cell. Each of `cells` has `people`, and lies in `cell_of`."""
    spec, order = ledger.spec, np.argsort(ledger.positions[cells], kind="stable")
    cells, ones, ids = cells[order], np.ones(len(amounts)), None
    # The audit has read these columns already, and said what it had to of them.
    again = replace(ledger, caveats=[])
    # An hourly rate is compared without its share of full time, but a raise in it cannot be costed so.
    fte = read_fte(again, spec.fte, ledger.live) if spec.fte else ones
    as_paid = ones
    if spec.amount and (spec.fte or spec.pay_basis):
        as_paid = np.divide(amount_column(again, spec.amount), amounts, out=ones.copy(), where=amounts != 0)
    if spec.id and person is not None:
        column = ledger.columns[spec.id]
        ids = column.spelt.take(np.ma.masked_array(column.codes[cells], person[cells] == UNKNOWN))
    return Roster(cell=cell_of[order], people=people[order], ids=ids, fte=fte[cells], as_paid=as_paid[cells])
