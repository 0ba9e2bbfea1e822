"""What an amount is measured in: a currency, a percentage, or something that the data do not say."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from fairstats.errors import InputError
from fairstats.ingest.account import AmountUnit
from fairstats.ingest.columns import Floats, Ints
from fairstats.ingest.currency import PERCENT, Signs, different_currencies, may_be, unit_in
from fairstats.ingest.meaning.ledger import POSITIONS_PER_SOURCE, Ledger
from fairstats.ingest.words import says, words_of
from fairstats.spec import Spec

_LOGS_OF_SALARIES = (7, 18)


def signs_shown(ledger: Ledger, split: Ints) -> Signs:
    """`split` is that of each cell."""
    found = {name: _signs_by_split(ledger, name, split) for name in ledger.spec.amount_columns}
    together: dict[int, set[str]] = {}
    for place, sign in (pair for pairs in found.values() for pair in pairs if pair[1] != PERCENT):
        together.setdefault(place, set()).add(sign)
    mixed = max(map(different_currencies, together.values()), key=len, default=[])
    return Signs(
        {name: {sign for _, sign in pairs} for name, pairs in found.items()}, tuple(mixed) if mixed[1:] else ()
    )


def looks_logged(name: str, amounts: Floats) -> bool:
    """By its name; or by its values, since no salary is about 11 and written to a ten-thousandth."""
    amounts, (low, high) = amounts[~np.isnan(amounts)], _LOGS_OF_SALARIES
    if not len(amounts) or amounts.max() >= high:
        return False
    look_so = says(name, "salaried", "annual") and low < amounts.min() and (amounts.round(3) != amounts).any()
    return bool(look_so) or says(name, "logarithm")


def amount_unit(ledger: Ledger, name: str, signs: Signs, amounts: Floats) -> AmountUnit:
    spec, shown = ledger.spec, signs.by_column[name]
    if spec.scale == "linear" and not (shown or spec.currency) and looks_logged(name, amounts[ledger.live]):
        return AmountUnit(kind="other")
    currencies = different_currencies(shown - {PERCENT})
    if spec.currency and currencies and not any(may_be(sign, _code(spec.currency)) for sign in currencies):
        raise InputError.of("currency_differs", name=name, shown=currencies, currency=spec.currency)
    own = [_code(spec.currency)] if spec.currency and not currencies[1:] else currencies
    return unit_of_amount(spec, [PERCENT] if PERCENT in shown else own)


def unit_of_amount(spec: Spec, signs: Sequence[str] = ()) -> AmountUnit:
    """`signs` are the currencies, or the percent sign, that its values show. Without any, it goes by its name."""
    name = spec.amount or ""
    signs = signs or [sign for sign in [unit_in(name)] if sign]
    is_pay = spec.is_pay_gap or spec.pay_basis or spec.fte
    if not is_pay and (kind := _kind_of_amount(name, signs, spec)) != "money":
        return AmountUnit(kind=kind)
    is_annual = spec.pay_basis or spec.report == "eu-pay-gap"
    is_hourly = spec.hours or spec.report == "uk-pay-gap" or (says(name, "hourly") and not is_annual)
    return AmountUnit(
        kind="money",
        currency=signs[0] if len(signs) == 1 and PERCENT not in signs else None,
        per="hour" if is_hourly else "year" if is_annual else None,
        scaled_to="hour" if spec.hours else "full_time" if spec.fte else None,
    )


def _kind_of_amount(name: str, signs: Sequence[str], spec: Spec) -> Literal["money", "rate", "other"]:
    """Only money has a cost.

    It is money if it has a currency or is named as pay, a fee or a price. So is any other amount on the log scale,
    unless it is a percentage, an interest rate, a score or a length of time.
    """
    if signs:
        return "rate" if PERCENT in signs else "money"
    if says(name, "no_money"):
        return "rate" if says(name, "in_percent") else "other"
    if says(name, "money", "hourly"):
        return "money"
    if "rate" in words_of(name).split() and (spec.adverse or spec.domain != "employment"):
        return "rate"
    return "money" if spec.scale == "log" and not says(name, "duration") else "other"


def signs_of_cells(ledger: Ledger, name: str) -> "pd.Series[str]":
    """From a cell's text, or else from its format in a workbook."""
    column = ledger.columns[name]
    # A dash or a word has no amount, and so no currency.
    forms = pc.replace_substring_regex(column.texts, r"^\D*$|[\d.,]+", " ").dictionary_encode()
    of_forms = np.array([unit_in(form) for form in forms.dictionary.to_pylist()], object)
    of_values = np.append(of_forms[forms.indices.to_numpy()], np.full(len(column.numbers), "", object))
    signs = pd.Series(of_values[column.codes], dtype=object)
    formats = {
        position + number * POSITIONS_PER_SOURCE: unit
        for number, reading in enumerate(ledger.readings)
        for position, unit in reading.units.get(name, {}).items()
    }
    return pd.Series(ledger.positions).map(formats).fillna(signs) if formats else signs


def _signs_by_split(ledger: Ledger, name: str, split: Ints) -> Sequence[tuple[int, str]]:
    signs = signs_of_cells(ledger, name).to_numpy()
    has_sign = ledger.live & (signs != "")
    pairs = set(zip(split[has_sign].tolist(), signs[has_sign], strict=True))
    return [*pairs, *((0, sign) for sign in ledger.readings[0].joined_units.get(name, ()))]


def _code(currency: str) -> str:
    return currency.upper() if len(currency) == 3 else currency
