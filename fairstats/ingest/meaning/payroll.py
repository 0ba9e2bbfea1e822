"""The columns of a pay-gap report. Nobody is excluded here, since people with no pay still count for bonuses."""

import numpy as np

from fairstats.errors import InputError
from fairstats.ingest import tally
from fairstats.ingest.columns import Floats, Ints, Mask
from fairstats.ingest.labels import MISSING, plain_key, yes_or_no
from fairstats.ingest.meaning.amounts import amount_column
from fairstats.ingest.meaning.answers import NO, YES
from fairstats.ingest.meaning.ledger import Ledger
from fairstats.ingest.meaning.mapping import mapped_values
from fairstats.ingest.meaning.numbers import number_column
from fairstats.ingest.meaning.working_time import (
    is_for_time_worked,
    is_hourly,
    read_fte,
    read_on_leave,
    read_pay_basis,
    without_noise,
)

HOURS_IN_A_WEEK, _HOURS_IN_A_YEAR = 168, 366 * 24


def read_payroll(ledger: Ledger, name: str) -> tuple[Floats, dict[str, Floats | Ints]]:
    """The pay, which is NaN for anyone who has none or is not on full pay; and the other columns of the tally."""
    spec = ledger.spec
    columns: dict[str, Floats | Ints] = {}
    rows = ledger.rows
    if leave := spec.full_pay or spec.on_leave:
        is_on_full_pay = _full_pay(ledger, leave) if spec.full_pay else ~read_on_leave(ledger, leave)
        if not rows[is_on_full_pay].any():
            code = "nobody_on_full_pay" if spec.full_pay else "everyone_on_leave"
            raise InputError.of(code, name=leave)
        columns[tally.FULL_PAY] = np.where(is_on_full_pay, YES, NO).astype(np.int8)
        # What payroll holds as the rate of someone on leave is not read.
        ledger.rows = rows * is_on_full_pay
    pay = np.where(ledger.live, _pay(ledger, name), np.nan)
    ledger.rows = rows
    if np.isnan(pay).all():
        raise InputError.of("nobody_has_pay", name=name)
    bonus = sum((_bonus(ledger, column) for column in spec.bonus), np.zeros(len(rows)))
    if spec.bonus:
        columns[tally.BONUS] = bonus
    is_paid = ~np.isnan(pay) | (bonus > 0)
    fte = np.ones(len(rows))
    if spec.fte:
        fte = columns[tally.FTE] = read_fte(ledger, spec.fte, is_paid)
    hours = None
    if spec.hours:
        hours = columns[tally.HOURS] = _hours(ledger, spec.hours, is_paid)
    if spec.pay_basis:
        # These figures start from pay as it was paid, so a rate is multiplied by the time that was worked.
        periods = read_pay_basis(ledger, spec.pay_basis, ~np.isnan(pay))
        worked = np.where(is_for_time_worked(periods), periods * fte, periods)
        if hours is not None and is_hourly(periods)[ledger.live].any():
            worked = np.where(is_hourly(periods), hours, worked)
            ledger.note("hourly_pay_by_hours", name=spec.hours)
        pay = without_noise(pay * worked)
    return pay, columns


def _hours(ledger: Ledger, name: str, is_paid: Mask) -> Floats:
    values, most = number_column(ledger, name), _HOURS_IN_A_YEAR
    ledger.refuse_cells(name, is_paid & ~((values > 0) & (values <= most)), "hours_out_of_range", most=most)
    hours = np.where(is_paid, values, 1.0)
    if hours[ledger.live].max() <= HOURS_IN_A_WEEK:
        ledger.note("hours_not_annual", name=name)
    return hours


def _full_pay(ledger: Ledger, name: str) -> Mask:
    answers = [None if plain_key(value) in MISSING else yes_or_no(value) for value in mapped_values(ledger, name)]
    ledger.refuse_values(name, np.array([answer is None for answer in answers]), "full_pay_unclear")
    return np.array(answers, bool)[ledger.columns[name].codes]


def _pay(ledger: Ledger, name: str) -> Floats:
    no_shifts = ledger.spec.blank_rate == "no-shifts"
    values = amount_column(ledger, name, dash_is_blank=no_shifts)
    if no_shifts:
        values = np.where(values == 0, np.nan, values)
    ledger.refuse_cells(name, values < 0, "pay_negative")
    if ledger.spec.report == "uk-pay-gap":
        ledger.refuse_cells(name, values == 0, "rate_zero")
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
