"""Pay for a short period that is made annual, where the data show that not everyone worked a full year."""

from collections.abc import Iterator

import numpy as np

from fairstats.ingest.columns import Floats
from fairstats.ingest.meaning.mapping import mapped_values
from fairstats.ingest.meaning.numbers import read_both_ways
from fairstats.ingest.meaning.payroll import HOURS_IN_A_WEEK
from fairstats.ingest.meaning.working_time import LARGEST_FTE, is_for_time_worked, is_hourly, periods_a_year
from fairstats.ingest.tally import AMOUNT, FTE, HOURS
from fairstats.questions.doubt import Doubt, OtherReading
from fairstats.questions.export import Export
from fairstats.questions.rules.pay import CLEARLY_LESS, may_be_fte


def joiners_and_leavers(export: Export) -> Iterator[Doubt]:
    """A rate for an hour is multiplied by the hours, but one for a day, a week or a month is taken to run all year."""
    spec = export.spec
    if not (spec.is_pay_gap and spec.pay_basis and spec.hours and export.records):
        return
    cells, periods = export.records.cells, _periods(export, spec.pay_basis)
    is_paid = cells[AMOUNT].notna().to_numpy()
    hours = (cells[HOURS] / cells.get(FTE, 1)).to_numpy()
    # The upper quartile is a full year even where half of the workers came or went.
    if is_paid.any() and (full_year := np.quantile(hours[is_paid], 0.75)) > HOURS_IN_A_WEEK:
        is_short = is_paid & (periods > 1) & ~is_hourly(periods) & (hours < CLEARLY_LESS * full_year)
        if is_short.any():
            yield Doubt.of("part_year", spec.hours, basis=spec.pay_basis)


def raises_for_part_time(export: Export) -> Iterator[Doubt]:
    """A rate for an hour is no lower for part-time staff, so nothing in the amounts shows that a raise costs less."""
    spec = export.read.spec  # The export's own is without the raises.
    if not (spec.plans_raises and spec.pay_basis and export.records) or spec.fte:
        return
    is_rate = is_for_time_worked(_periods(export, spec.pay_basis))
    for each in filter(may_be_fte, export.unused):
        both = read_both_ways(export.sample.records.columns[each.name].spelt)
        shares = np.where(np.isnan(both.point), both.comma, both.point)[export.codes_in(each.name)]
        full_time = 100 if (shares > LARGEST_FTE).any() else 1
        if (shares[is_rate] < full_time).any():
            reading = OtherReading("use", put={"fte": each.name})
            yield Doubt.of("raises_at_full_time", each.name, reading, always_matters=True)
            return


def _periods(export: Export, name: str) -> Floats:
    """For each sampled record, how many of its periods a full-time year holds."""
    bases = dict(zip(export.read.columns[name].values, mapped_values(export.read, name), strict=True))
    values = export.sample.records.columns[name].values
    return np.array([periods_a_year(bases.get(value, value)) for value in values], float)[export.codes_in(name)]
