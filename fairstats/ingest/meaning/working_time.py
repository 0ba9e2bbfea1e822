"""The columns that say what pay is for: an hour or a year, full time or part, at work or on leave."""

import numpy as np

from fairstats.ingest.columns import Floats, Mask
from fairstats.ingest.labels import MISSING, plain_key, tidy, yes_or_no
from fairstats.ingest.meaning.ledger import Ledger
from fairstats.ingest.meaning.mapping import mapped_values, placeholders
from fairstats.ingest.meaning.numbers import number_column
from fairstats.ingest.request import quotable
from fairstats.ingest.words import is_wholly, says, words_of
from fairstats.messages import Message

# The longer phrases come first, since "semi-monthly" also says "monthly".
_PERIODS_A_YEAR = {
    "fortnightly": 26, "twice_monthly": 24, "four_weekly": 13, "hourly": 2080, "daily": 260, "weekly": 52,
    "monthly": 12, "annual": 1,
}  # fmt: skip
_LETTERS = {"h": 2080, "d": 260, "w": 52, "m": 12, "a": 1, "y": 1}
_MOST_WEEKS, _MOST_DAYS = 53, 366
HIGHEST_USUAL_RATE = 150
"""Where most people get more than this, it is not for an hour."""
LARGEST_FTE = 2
_MOST_HOURS_A_WEEK = 48


def periods_a_year(basis: str) -> float | None:
    """How many times a full-time year holds the period that a value names. A number says so itself.

    >>> [periods_a_year(basis) for basis in ("Per hour", "Bi-Weekly", "Salaried", "1950", "Piece")]
    [2080, 26, 1, 1950.0, None]
    """
    if basis.replace(".", "", 1).isdecimal():
        return float(basis) or None
    named = (periods for words, periods in _PERIODS_A_YEAR.items() if says(basis, words))
    return next(named, 1 if says(basis, "salaried") else _LETTERS.get(plain_key(basis)))


def is_for_time_worked(periods: Floats) -> Mask:
    """A rate for an hour or a day is the same for part-time staff, whereas their week's or month's pay is less."""
    return periods > _MOST_WEEKS


def is_hourly(periods: Floats) -> Mask:
    return periods > _MOST_DAYS


def read_pay_basis(ledger: Ledger, name: str, has_pay: Mask) -> Floats:
    """For each cell, what its amount is multiplied by to give a year's."""
    column, bases = ledger.columns[name], mapped_values(ledger, name)
    # A number in the data may be a code. Only one that a map gives is a number of periods.
    is_code = [basis == value and not words_of(value) for basis, value in zip(bases, column.values, strict=True)]
    periods = np.where(is_code, np.nan, np.array([periods_a_year(basis) for basis in bases], float))
    used = np.unique(column.codes[has_pay & ledger.live])
    if unclear := [quotable(tidy(column.values[at]), name, ledger.spec) for at in used if np.isnan(periods[at])]:
        known = [tidy(column.values[at]) for at in used if not np.isnan(periods[at])]
        ledger.refuse_cells(
            name,
            has_pay & np.isnan(periods)[column.codes],
            "pay_basis_unclear",
            labels=placeholders(unclear, "PERIOD"),
            known=Message.of("pay_bases_known", values=known) if known else None,
        )
    factors = sorted({(-periods[at], tidy(column.values[at])) for at in used if periods[at] != 1})
    if factors:
        ledger.note("pay_annualized", name=name, factors=[f"by {-each:,g} for “{basis}”" for each, basis in factors])
    return np.nan_to_num(periods, nan=1)[column.codes]


def read_fte(ledger: Ledger, name: str, is_needed: Mask) -> Floats:
    """Each cell's share of full time, or 1 where none is needed. The whole column is in percent, or none of it."""
    values = number_column(ledger, name)
    given = values[is_needed & ledger.live & (values > 0)]
    column = ledger.columns[name]
    has_sign = column.matching("%")[column.codes]
    # Hours a week are no percentages, and nor is one mistyped share a reason to take all the others for them.
    in_percent = has_sign | (len(given) > 0 and np.median(given) > LARGEST_FTE and given.max() > _MOST_HOURS_A_WEEK)
    shares = np.where(in_percent, values / 100, values)
    is_unclear = in_percent & ~has_sign & (values <= 1)
    is_wrong = is_unclear | ~((shares > 0) & (shares <= LARGEST_FTE))
    ledger.refuse_cells(name, is_needed & is_wrong, "fte_out_of_range", most=LARGEST_FTE)
    return np.where(is_needed & ~is_wrong, shares, 1.0)


def says_on_leave(value: str) -> bool | None:
    """None where it does not tell whether pay was reduced.

    >>> [says_on_leave(value) for value in ("Y", "", "Maternity", "Active", "Not on leave", "Annual leave")]
    [True, False, True, False, False, None]
    """
    key = plain_key(value)
    if key in MISSING or is_wholly(key, "at_work"):
        return False
    return True if says(value, "leave") and not says(value, "paid_leave") else yes_or_no(key)


def read_on_leave(ledger: Ledger, name: str) -> Mask:
    answers = [says_on_leave(value) for value in mapped_values(ledger, name)]
    ledger.refuse_values(name, np.array([answer is None for answer in answers]), "on_leave_unclear")
    return np.array(answers, bool)[ledger.columns[name].codes]


def without_noise(amounts: Floats) -> Floats:
    """Pay that is equal once it is scaled must tie exactly."""
    return np.round(amounts, 8)
