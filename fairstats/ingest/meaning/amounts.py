"""A column of pay or prices. No message quotes one of its figures."""

from dataclasses import replace
from functools import reduce

import numpy as np
import pandas as pd

from fairstats.errors import InputError
from fairstats.ingest.columns import Floats, Ints, Mask
from fairstats.ingest.currency import CURRENCY, PERCENT
from fairstats.ingest.meaning.ledger import Ledger
from fairstats.ingest.meaning.numbers import amounts, later_refusals, numbers_in
from fairstats.ingest.meaning.units import signs_of_cells
from fairstats.ingest.meaning.working_time import (
    is_for_time_worked,
    read_fte,
    read_on_leave,
    read_pay_basis,
    without_noise,
)
from fairstats.messages import Message

NO_AMOUNT = "no amount"
ON_LEAVE = "on leave"
_DASH = rf"^\s*{CURRENCY}?\s*[-–—]\s*{CURRENCY}?\s*$"

# Times the median, or as many times less: where the ordinary amounts end, and where those in another unit begin.
_HOURLY_AND_ANNUAL = (10, 200)
_OTHER_UNITS = (5, 50)


def amount_column(ledger: Ledger, name: str, *, dash_is_blank: bool = False) -> Floats:
    """For each cell, its amount, or NaN where it is blank. A spreadsheet's accounting format writes nil as a dash."""
    numbers = numbers_in(ledger, name)
    if dash_is_blank:
        numbers = replace(numbers, is_text=numbers.is_text & ~ledger.columns[name].matching(_DASH))
    ledger.refuse_values(
        name,
        numbers.is_text & ledger.columns[name].matching(r"\d"),
        "amount_with_text",
        also=later_refusals(ledger, name),
    )
    return amounts(ledger, name, numbers, "not_a_number")


def audited_amounts(ledger: Ledger, name: str) -> Floats:
    """For a full-time year, where the spec says how. People on leave, and rows with no amount, are excluded."""
    spec = ledger.spec
    if spec.on_leave:
        ledger.exclude(read_on_leave(ledger, spec.on_leave), ON_LEAVE, "drop", spec.on_leave)
    values = amount_column(ledger, name)
    ledger.exclude(np.isnan(values), NO_AMOUNT)
    if any(PERCENT in reading.units.get(name, {}).values() for reading in ledger.readings):
        is_fraction = (signs_of_cells(ledger, name) != PERCENT).to_numpy() & (values > 0) & (values < 1)
        ledger.refuse_cells(name, is_fraction, "fraction_among_percentages")
    if ledger.spec.scale == "log":
        ledger.refuse_cells(name, values < 0, "amount_negative", rows=int(ledger.rows[values < 0].sum()))
        if (cell := ledger.first(values == 0)) is not None:
            zeros = ledger.counted_values(name, numbers_in(ledger, name).values == 0)
            found = {"place": ledger.place(cell, name), "rows": sum(zeros.values()), "blanks": dict.fromkeys(zeros, "")}
            later = later_refusals(ledger, name, has_named_zeros=True)
            raise InputError.saying(reduce(Message.followed_by, later, Message.of("amount_zero", name=name, **found)))
    if not (spec.pay_basis or spec.fte):
        return values
    periods = read_pay_basis(ledger, spec.pay_basis, ledger.live) if spec.pay_basis else np.ones(len(values))
    if spec.fte:
        periods = periods / read_fte(ledger, spec.fte, ~is_for_time_worked(periods))
        ledger.note("pay_at_full_time", name=name, fte=spec.fte)
    return without_noise(values * periods)


def check_one_unit(ledger: Ledger, name: str, values: Floats, splits: Ints) -> None:
    """Amounts are compared only within a split, so hourly and annual pay may stand in different ones."""
    cells = np.flatnonzero(ledger.live & (values > 0))
    if not len(cells):
        return
    split = np.unique(splits[cells], return_inverse=True)[1]
    rows, ratios = ledger.rows[cells], _over_median(values[cells], ledger.rows[cells], split)
    if ledger.spec.domain == "employment" and (far := _apart(ratios, rows, split, *_HOURLY_AND_ANNUAL)).any():
        is_far = np.isin(np.arange(len(values)), cells[far])
        code = "payroll_in_two_units" if ledger.spec.is_pay_gap else "hourly_and_annual"
        ledger.refuse_cells(name, is_far, code, rows=int(rows[far].sum()))
    if (far := _apart(ratios, rows, split, *_OTHER_UNITS)).any():
        ledger.note("amounts_far_apart", name=name)


def _over_median(values: Floats, rows: Ints, split: Ints) -> Floats:
    cells = pd.DataFrame({"value": values, "rows": rows, "split": split}).sort_values("value")
    by_split = cells.groupby("split")["rows"]
    medians = cells[2 * by_split.cumsum() >= by_split.transform("sum")].groupby("split")["value"].first()
    return np.asarray(values / medians.to_numpy()[split])


def _apart(ratios: Floats, rows: Ints, split: Ints, near: float, far: float) -> Mask:
    """The far amounts, where they are a cluster of their own and not the end of a long tail."""
    found = np.zeros(len(ratios), bool)
    for times in (ratios, 1 / ratios):
        beyond, between = (np.bincount(split, rows * side) for side in (times >= far, (times >= near) & (times < far)))
        found |= (times >= far) & (beyond > 2 * between)[split]
    return found
