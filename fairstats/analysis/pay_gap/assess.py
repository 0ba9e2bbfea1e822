"""The statutory measures that go with an audit of pay."""

from dataclasses import replace
from typing import Literal

from fairstats.analysis.pay_gap.categories import EuropeanOptions
from fairstats.analysis.pay_gap.measures import british, european
from fairstats.ingest.meaning.working_time import without_noise
from fairstats.ingest.tally import AMOUNT, FTE, HOURS, Tally
from fairstats.results.pay_gap import PayGap
from fairstats.spec import Spec


def only_paid(tally: Tally) -> Tally:
    """Those whom the full analysis compares, with their pay for an hour, or else for full time, where that is known.

    The others count only in the bonus figures.
    """
    is_paid = tally.cells[AMOUNT].notna().to_numpy()
    cells = tally.cells[is_paid].reset_index(drop=True)
    drivers = {name: each.within(is_paid.nonzero()[0]) for name, each in tally.drivers.items()}
    if time := next((name for name in (HOURS, FTE) if name in cells), None):
        cells[AMOUNT] = without_noise((cells[AMOUNT] / cells[time]).to_numpy())
    return replace(tally, cells=cells, drivers=drivers)


def statutory_measures(tally: Tally, spec: Spec, law: Literal["uk", "eu"]) -> PayGap:
    """With nothing withheld."""
    sex = spec.by[0]
    return british(tally.cells, sex) if law == "uk" else european(tally.cells, sex, spec.options(EuropeanOptions))
