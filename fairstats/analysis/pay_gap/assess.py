"""The statutory measures that go with an audit of pay."""

from dataclasses import replace
from typing import Literal

from fairstats.analysis.pay_gap.categories import EuropeanOptions
from fairstats.analysis.pay_gap.measures import british, european
from fairstats.ingest.tally import AMOUNT, Tally
from fairstats.results.pay_gap import PayGap
from fairstats.spec import Spec


def only_paid(tally: Tally) -> Tally:
    """Those whom the full analysis compares. The others count only in the bonus figures."""
    return replace(tally, cells=tally.cells[tally.cells[AMOUNT].notna()].reset_index(drop=True))


def statutory_measures(tally: Tally, spec: Spec, law: Literal["uk", "eu"]) -> PayGap:
    """With nothing withheld."""
    sex = spec.by[0]
    return british(tally.cells, sex) if law == "uk" else european(tally.cells, sex, spec.options(EuropeanOptions))
