"""The columns of a pay-gap report. Nobody is excluded here, since people with no pay still count for bonuses."""

import numpy as np

from fairstats.errors import InputError
from fairstats.ingest import tally
from fairstats.ingest.columns import Floats, Ints
from fairstats.ingest.labels import MISSING, plain_key, yes_or_no
from fairstats.ingest.meaning.amounts import amount_column
from fairstats.ingest.meaning.answers import NO, YES
from fairstats.ingest.meaning.ledger import Ledger
from fairstats.ingest.meaning.mapping import mapped_values
from fairstats.ingest.meaning.numbers import number_column

HIGHEST_USUAL_RATE = 1_000
HOURS_IN_A_WEEK, _HOURS_IN_A_YEAR = 168, 366 * 24
_LARGEST_FTE = 2


def read_payroll(ledger: Ledger, name: str) -> tuple[Floats, dict[str, Floats | Ints]]:
    """The pay, which is NaN for anyone who has none or is not on full pay; and the other columns of the tally."""
    spec = ledger.spec
    columns: dict[str, Floats | Ints] = {}
    rows = ledger.rows
    if spec.full_pay:
        columns[tally.FULL_PAY] = _full_pay(ledger, spec.full_pay)
        # What payroll holds as the rate of someone on leave is not read.
        ledger.rows = rows * (columns[tally.FULL_PAY] == YES)
    pay = np.where(ledger.live, _pay(ledger, name), np.nan)
    ledger.rows = rows
    if np.isnan(pay).all():
        raise InputError.of("nobody_has_pay", name=name)
    bonus = sum((_bonus(ledger, column) for column in spec.bonus), np.zeros(len(rows)))
    if spec.bonus:
        columns[tally.BONUS] = bonus
    is_paid = ~np.isnan(pay) | (bonus > 0)
    for role, column, most in ((tally.HOURS, spec.hours, _HOURS_IN_A_YEAR), (tally.FTE, spec.fte, _LARGEST_FTE)):
        if column:
            values = number_column(ledger, column)
            code = "hours_out_of_range" if role == tally.HOURS else "fte_out_of_range"
            ledger.refuse_cells(column, is_paid & ~((values > 0) & (values <= most)), code, most=most)
            columns[role] = np.where(is_paid, values, 1.0)
    if spec.hours and columns[tally.HOURS][ledger.live].max() <= HOURS_IN_A_WEEK:
        ledger.note("hours_not_annual", name=spec.hours)
    return pay, columns


def _full_pay(ledger: Ledger, name: str) -> Ints:
    answers = [None if plain_key(value) in MISSING else yes_or_no(value) for value in mapped_values(ledger, name)]
    ledger.refuse_values(name, np.array([answer is None for answer in answers]), "full_pay_unclear")
    cells: Ints = np.array([YES if answer else NO for answer in answers], np.int8)[ledger.columns[name].codes]
    people = [int(ledger.rows[cells == answer].sum()) for answer in (YES, NO)]
    if not people[0]:
        raise InputError.of("nobody_on_full_pay", name=name)
    if people[0] < people[1]:
        ledger.note("few_on_full_pay", name=name)
    return cells


def _pay(ledger: Ledger, name: str) -> Floats:
    no_shifts = ledger.spec.blank_rate == "no-shifts"
    values = amount_column(ledger, name, dash_is_blank=no_shifts)
    if no_shifts:
        values = np.where(values == 0, np.nan, values)
    ledger.refuse_cells(name, values < 0, "pay_negative")
    if ledger.spec.report == "uk-pay-gap":
        ledger.refuse_cells(name, values == 0, "rate_zero")
        if 2 * ledger.rows[values > HIGHEST_USUAL_RATE].sum() > ledger.rows.sum():
            ledger.note("rate_not_hourly", name=name)
    elif ledger.spec.scale == "log":
        ledger.refuse_cells(name, values == 0, "basic_pay_zero")
    return values


def _bonus(ledger: Ledger, name: str) -> Floats:
    values = amount_column(ledger, name, dash_is_blank=True)
    ledger.refuse_cells(name, values < 0, "pay_negative")
    present = values[ledger.live & ~np.isnan(values)]
    if present.any() and np.isin(present, (0, 1)).all():
        raise InputError.of("bonus_is_yes_or_no", name=name)
    return np.nan_to_num(values)
