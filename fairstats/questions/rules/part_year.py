"""Pay of people who did not work a full year, and raises that would be costed as if everyone did."""

import datetime
import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from fairstats.ingest.columns import Floats
from fairstats.ingest.labels import MISSING, plain_key
from fairstats.ingest.meaning.payroll import HOURS_IN_A_WEEK
from fairstats.ingest.meaning.working_time import (
    HIGHEST_USUAL_RATE,
    LARGEST_FTE,
    is_for_time_worked,
    is_hourly,
)
from fairstats.ingest.survey import ColumnSurvey, column_survey
from fairstats.ingest.tally import AMOUNT, FTE, HOURS
from fairstats.ingest.words import is_wholly, says
from fairstats.questions.doubt import Doubt, OtherReading
from fairstats.questions.export import Export
from fairstats.questions.rules.pay_sample import (
    CLEARLY_LESS,
    amounts_beside,
    at_full_time,
    fitted,
    is_pay,
    is_surely_steep,
    may_be_fte,
    numbers_beside,
    past_days,
    pay_periods,
)

_DAYS_A_YEAR = 365
_FEWEST_UNDER_HALF_A_YEAR = 3
_LEAST_SHARE = 1 / 26
"""Even a few days' work is paid for about a fortnight, with what is owed on leaving."""


def paid_for_part_of_a_year(export: Export) -> Iterator[Doubt]:
    """Pay as it was paid follows the share of the year for which each person was employed. A salary does not."""
    spec = export.spec
    if not (spec.amount and is_pay(export)) or spec.hours or spec.report == "uk-pay-gap":
        return
    for column, rows, days in _dates_of_employment(export):
        is_start, rows = says(column.name, "joined"), at_full_time(export, rows)
        shares = {first: _shares(days, first, is_start=is_start) for first in _possible_years(days)}
        shares = {first: each for first, each in shares.items() if (each < 0.5).sum() >= _FEWEST_UNDER_HALF_A_YEAR}
        fits = {first: fitted(rows, each) for first, each in shares.items()}
        first = max(fits, key=lambda each: fits[each][0] / (fits[each][1] + 1e-9), default=None)
        if first and is_surely_steep(rows, shares[first]):
            yield Doubt.of("paid_for_part_year", column.name, *_all_year(export, column, first))


def _all_year(export: Export, column: ColumnSurvey, first: datetime.date) -> Iterator[OtherReading]:
    """The settings that leave out a year's joiners, or its leavers. A filing must hold every worker."""
    if export.spec.is_pay_gap:
        return
    if not says(column.name, "joined"):
        # Those who stayed have a blank, or one date that stands for none.
        stayed = [value for value in column.values if is_wholly(value, "stand_in_date") or plain_key(value) in MISSING]
        if stayed := [*stayed, *([""] if column.blanks else [])]:
            yield OtherReading("leavers", add={"keep": {column.name: stayed}})
    elif export.spec.date_column in (None, column.name):
        yield OtherReading("joiners", put={"date_column": column.name, "until": str(first)})


def _dates_of_employment(export: Export) -> Iterator[tuple[ColumnSurvey, pd.DataFrame, Floats]]:
    """Each column of the days on which people joined or left, with the sampled amounts and their days.

    It may be a control too, since a trend over the years does not make up for part of one.
    """
    for name, column in export.sample.records.columns.items():
        is_named = says(name, "joined", "lost_job", "ended") and not says(name, "not_employment")
        if is_named and (each := column_survey(name, column)).kind == "date":
            rows = amounts_beside(export, name)
            days = past_days(export, name)[rows["code"]]
            if not np.isnan(days).all():
                yield each, rows, days


def _possible_years(days: Floats) -> list[datetime.date]:
    """The first day of each year of pay that may hold the latest of these days, or end just before it."""
    latest = datetime.date.fromordinal(int(np.nanmax(days)))
    months = range(12 * latest.year + latest.month - 15, 12 * latest.year + latest.month)
    return [datetime.date(month // 12, month % 12 + 1, 1) for month in months]


def _shares(days: Floats, first: datetime.date, *, is_start: bool) -> Floats:
    """Of the year from `first`. A day of leaving before it is that of an earlier employment."""
    passed = (days - first.toordinal()) / _DAYS_A_YEAR
    shares = 1 - passed if is_start else np.where(passed < 0, 1, passed)
    return np.asarray(np.nan_to_num(shares, nan=1).clip(_LEAST_SHARE, 1))


def annualized_by_dates(export: Export) -> Iterator[Doubt]:
    """With no hours, even a rate for an hour is taken to run all year."""
    spec = export.spec
    if not (spec.is_pay_gap and spec.pay_basis) or spec.hours or spec.fte:
        return
    years = re.findall(r"\b(?:19|20)\d\d\b", spec.period or "")
    for column, rows, days in _dates_of_employment(export):
        year = int(years[0]) if years else datetime.date.fromordinal(int(np.nanmax(days))).year
        shares = _shares(days, datetime.date(year, 1, 1), is_start=says(column.name, "joined"))
        if (shares[pay_periods(export, spec.pay_basis)[rows.index] > 1] < CLEARLY_LESS).any():
            yield Doubt.of("part_year_by_dates", column.name, basis=spec.pay_basis)
            return


def joiners_and_leavers(export: Export) -> Iterator[Doubt]:
    """A rate for an hour is multiplied by the hours, but one for a day, a week or a month is taken to run all year."""
    spec = export.spec
    if not (spec.is_pay_gap and spec.pay_basis and spec.hours and export.records):
        return
    cells, periods = export.records.cells, pay_periods(export, spec.pay_basis)
    is_paid = cells[AMOUNT].notna().to_numpy()
    hours = (cells[HOURS] / cells.get(FTE, 1)).to_numpy()
    # The upper quartile is a full year even where half of the workers came or went.
    if is_paid.any() and (full_year := np.quantile(hours[is_paid], 0.75)) > HOURS_IN_A_WEEK:
        is_short = is_paid & (periods > 1) & ~is_hourly(periods) & (hours < CLEARLY_LESS * full_year)
        if is_short.any():
            yield Doubt.of("part_year", spec.hours, basis=spec.pay_basis)


def raises_for_part_time(export: Export) -> Iterator[Doubt]:
    """A rate for an hour is no lower for part-time staff, so nothing in the amounts shows that a raise costs less."""
    spec = export.spec
    if spec.fte or not (spec.pay_basis and export.gives_raises and export.records):
        return
    is_rate = is_for_time_worked(pay_periods(export, spec.pay_basis))
    if not is_rate.any():
        return
    for each in filter(may_be_fte, export.unused):
        rows = amounts_beside(export, each.name)
        shares = numbers_beside(export, each.name, rows)
        if (shares[is_rate[rows.index]] < (100 if (shares > LARGEST_FTE).any() else 1)).any():
            reading = OtherReading("use", put={"fte": each.name})
            yield Doubt.of("raises_at_full_time", each.name, reading, always_matters=True)
            return
    shows_full_time = (
        may_be_fte(each) or each.values.keys() == {"1"} for each in export.unused if says(each.name, "fte")
    )
    if not any(shows_full_time):
        yield Doubt.of("raises_without_working_time", spec.pay_basis)


def budget_for_less_than_a_year(export: Export) -> Iterator[Doubt]:
    """A budget limits the sum of the raises, which for hourly pay is the cost of one hour."""
    spec = export.read.spec
    if spec.budget is None or spec.pay_basis or not spec.amount:
        return
    is_named = says(spec.amount, "hourly", "daily", "weekly", "fortnightly", "monthly")
    if (is_named or export.tally.cells[AMOUNT].median() <= HIGHEST_USUAL_RATE) and export.gives_raises:
        yield Doubt.of("budget_for_a_period", spec.amount)
