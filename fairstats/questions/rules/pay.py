"""What an amount means: its currency, the time that it pays for, and whether it is pay at all."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fairstats.ingest.columns import Mask
from fairstats.ingest.currency import PERCENT, different_currencies, unit_in
from fairstats.ingest.labels import yes_or_no
from fairstats.ingest.meaning.amounts import ON_LEAVE
from fairstats.ingest.meaning.numbers import read_both_ways
from fairstats.ingest.meaning.units import looks_logged
from fairstats.ingest.meaning.working_time import HIGHEST_USUAL_RATE, is_for_time_worked, periods_a_year, says_on_leave
from fairstats.ingest.proposals import names_pay_periods
from fairstats.ingest.request import setting_for
from fairstats.ingest.tally import AMOUNT, FULL_PAY, PEOPLE
from fairstats.ingest.words import says
from fairstats.questions.doubt import Doubt, OtherReading
from fairstats.questions.export import Export, label_combinations
from fairstats.questions.rules.codes import codes_among_numbers
from fairstats.questions.rules.pay_sample import (
    CLEARLY_LESS,
    LEAST_ELASTICITY,
    amounts_beside,
    at_full_time,
    elasticity,
    is_pay,
    is_surely_steep,
    may_be_fte,
    numbers_beside,
    pay_periods,
)

# Two sets of amounts: the least ratio across the empty stretch between them, and between their medians.
_EMPTY_STRETCH, _FAR_APART = 2.5, 8
_FEWEST_IN_A_SET = 5
_LEAST_SHARES = (0.01, 0.1)
"""Of the lower set and of the upper. A few at the top are the directors."""


def currencies(export: Export) -> Iterator[Doubt]:
    spec, signs = export.spec, export.tally.signs
    if not (spec.amount and signs):
        return
    if signs.mixed:
        yield Doubt.of("two_currencies", spec.amount, currencies=signs.mixed)
    if signs.by_column[spec.amount] or unit_in(spec.amount):
        return
    for each in export.unused:
        if each.distinct > 1 and all(unit_in(value.upper()) == value.upper() != PERCENT for value in each.values):
            rows = amounts_beside(export, each.name)
            labels = rows["value"].str.strip().str.upper()
            found = (different_currencies(set(own) - {""}) for _, own in labels.groupby(rows["split"]))
            if (mixed := max(found, key=len, default=[]))[1:]:
                commonest = rows["value"].mode()[0]
                reading = (
                    OtherReading("keep", add={"keep": {each.name: [commonest]}})
                    if spec.is_pay_gap
                    else OtherReading("split", add={"split": [each.name]})
                )
                yield Doubt.of(
                    "currency_unused", each.name, reading, always_matters=True, currencies=mixed, commonest=commonest
                )


def periods(export: Export) -> Iterator[Doubt]:
    """Monthly or hourly pay among annual. A column of how often people are paid says nothing of their amounts."""
    spec = export.spec
    if not (spec.amount and is_pay(export)) or spec.pay_basis or spec.report == "uk-pay-gap":
        return
    for each in export.unused:
        if names_pay_periods(each):
            rows = amounts_beside(export, each.name)
            factors = rows["value"].map({value: periods_a_year(value) for value in rows["value"].unique()})
            if elasticity(rows, 1 / factors.to_numpy(float)) > LEAST_ELASTICITY:
                reading = OtherReading("use", put={"pay_basis": each.name})
                yield Doubt.of("pay_basis_unused", each.name, reading, always_matters=True)
                return
    is_explained = any(currencies(export)) or any(each.column == spec.amount for each in codes_among_numbers(export))
    if not (is_explained or spec.hours or says(spec.amount, "variable_pay")) and _are_in_two_sets(export):
        yield Doubt.of("two_periods", spec.amount)


def part_time(export: Export) -> Iterator[Doubt]:
    spec = export.spec
    if not (spec.amount and is_pay(export)) or spec.fte or spec.hours or spec.report == "uk-pay-gap":
        return
    if says(spec.amount, "hourly", "fte") or any(says(name, "fte", "hours", "time_worked") for name in spec.control):
        return
    if spec.pay_basis and export.records and is_for_time_worked(pay_periods(export, spec.pay_basis)).all():
        return
    for each in filter(may_be_fte, export.unused):
        if (
            elasticity(rows := amounts_beside(export, each.name), numbers_beside(export, each.name, rows))
            > LEAST_ELASTICITY
        ):
            yield Doubt.of("fte_unused", each.name, OtherReading("use", put={"fte": each.name}))
            return
    # No control changes a filing, whose annual figures say that they are as paid.
    for each in () if spec.is_pay_gap else export.unused:
        if (
            each.kind == "number"
            and says(each.name, "hours", "time_worked")
            and not says(each.name, "variable_pay", "leave")
        ):
            rows = amounts_beside(export, each.name)
            is_lower = elasticity(rows, numbers_beside(export, each.name, rows)) > LEAST_ELASTICITY
        elif (each.kind == "yes/no" and says(each.name, "fte")) or any(says(one, "part_time") for one in each.values):
            rows = amounts_beside(export, each.name)
            is_part = not says(each.name, "fte") or says(each.name, "part_time")
            marked = [value for value in each.values if says(value, "part_time") or yes_or_no(value) is is_part]
            is_lower = each.distinct <= _FEWEST_IN_A_SET and _get_less(rows, marked)
        else:
            continue
        if is_lower:
            yield Doubt.of("part_time_unused", each.name, OtherReading("control", add={"control": [each.name]}))
            return


def scaled_needlessly(export: Export) -> Iterator[Doubt]:
    """A rate for an hour, or a full-time salary, is no lower for part-time staff, so scaling it overstates theirs."""
    spec = export.spec
    if not (spec.amount and spec.fte and export.records):
        return
    rows = amounts_beside(export, spec.fte)
    shares = numbers_beside(export, spec.fte, rows)
    if not (shares < CLEARLY_LESS * np.nanmax(shares, initial=0)).any():
        return
    is_for_full_time = says(spec.amount, "fte") and not says(spec.amount, "part_time")
    is_named = is_for_full_time or (says(spec.amount, "hourly", "daily") and not spec.pay_basis)
    if is_named or is_surely_steep(at_full_time(export, rows), 1 / shares):
        yield Doubt.of("fte_needless", spec.fte, OtherReading("without", put={"fte": None}), amount=spec.amount)


def unused_leave(export: Export) -> Iterator[Doubt]:
    """The British figures leave such people out by law. Elsewhere it matters only if the amount shows the leave."""
    spec = export.spec
    if not (spec.amount and is_pay(export)) or spec.on_leave or spec.full_pay or spec.hours:
        return
    for each in export.unused:
        is_named = says(each.name, "leave") and not says(each.name, "paid_leave")
        if says(each.name, "full_pay"):
            setting, marked = "full_pay", [value for value in each.values if yes_or_no(value) is False]
        else:
            answers = is_named and all(says_on_leave(value) is not None for value in each.values)
            setting = "on_leave"
            marked = [value for value in each.values if (answers or says(value, "leave")) and says_on_leave(value)]
            # A job such as "Leave administrator" is one among many.
            marked = marked if is_named or says(each.name, "reason", "kind_of_exit", "absence") else []
        if marked and (spec.report == "uk-pay-gap" or _get_less(amounts_beside(export, each.name), marked)):
            yield Doubt.of("leave_unused", each.name, OtherReading("use", put={setting: each.name}))
            return


def reversed_leave(export: Export) -> Iterator[Doubt]:
    spec, tally = export.spec, export.tally
    if not (name := spec.full_pay or spec.on_leave):
        return
    if FULL_PAY in tally.cells:
        are_most_out = 2 * tally.cells[PEOPLE][tally.cells[FULL_PAY]].sum() < tally.account.people
    else:
        are_most_out = tally.rows.excluded.get(ON_LEAVE, 0) > tally.rows.analysed
    is_misnamed = says(name, "leave" if spec.full_pay else "full_pay") and not says(name, "negation")
    if are_most_out or (is_misnamed and not setting_for(name, spec.map)):
        turned = OtherReading("turn", put={"full_pay": spec.on_leave, "on_leave": spec.full_pay})
        readings = [turned] if spec.report == "uk-pay-gap" else []
        yield Doubt.of("leave_seems_reversed", name, *readings, taken="on full pay" if spec.full_pay else "on leave")


def logarithm(export: Export) -> Iterator[Doubt]:
    spec = export.spec
    if spec.amount and spec.scale == "log" and looks_logged(spec.amount, export.tally.cells[AMOUNT].to_numpy()):
        reading = OtherReading("linear", put={"scale": "linear"})
        yield Doubt.of("already_a_logarithm", spec.amount, reading, always_matters=True)


def statutory_period(export: Export) -> Iterator[Doubt]:
    """Great Britain asks for an hourly rate, and the EU for a year's pay."""
    spec, cells = export.spec, export.tally.cells
    if not spec.amount:
        return
    if spec.report == "uk-pay-gap":
        if 2 * cells[PEOPLE][cells[AMOUNT] > HIGHEST_USUAL_RATE].sum() > cells[PEOPLE][cells[AMOUNT].notna()].sum():
            others = [each.name for each in export.unused if each.kind == "number" and says(each.name, "hourly")][:1]
            readings = [OtherReading("use", put={"amount": other}) for other in others]
            yield Doubt.of("rate_not_hourly", spec.amount, *readings, always_matters=True, other="".join(others))
    elif spec.is_pay_gap and not spec.pay_basis and says(spec.amount, "hourly", "daily", "weekly", "monthly"):
        yield Doubt.of("pay_not_annual", spec.amount)


def percentage_as_bonus(export: Export) -> Iterator[Doubt]:
    spec, signs = export.spec, export.tally.signs
    if not signs:
        return
    for name in spec.bonus:
        shown = signs.by_column[name] or {unit_in(name)} - {""}
        both = read_both_ways(export.read.columns[name].spelt)
        largest = np.nanmax(np.fmax(both.point, both.comma), initial=0)
        is_named = says(name, "share_of_pay") and largest <= 200
        if PERCENT in shown or (not shown and (is_named or 0 < largest <= 1)):
            others = [each for each in spec.bonus if each != name]
            readings = [OtherReading("without", put={"bonus": others})] if others else []
            yield Doubt.of("bonus_may_be_a_percentage", name, *readings, always_matters=True)


def _get_less(rows: pd.DataFrame, values: list[str]) -> bool:
    is_marked: Mask = rows["value"].isin(values).to_numpy()
    return elasticity(rows, np.where(is_marked, CLEARLY_LESS, 1)) > 1


def _are_in_two_sets(export: Export) -> bool:
    """Within a split, and with no control whose categories tell the sets apart."""
    everyone = export.tally.cells[export.tally.cells[AMOUNT] > 0]
    for _, cells in everyone.groupby(label_combinations(everyone, "split")):
        amounts = np.sort(np.repeat(cells[AMOUNT].to_numpy(), np.minimum(cells[PEOPLE].to_numpy(), 1_000)))
        least_below, least_above = (max(_FEWEST_IN_A_SET, share * len(amounts)) for share in _LEAST_SHARES)
        for below in np.flatnonzero(amounts[1:] >= _EMPTY_STRETCH * amounts[:-1]) + 1:
            are_far = np.median(amounts[below:]) >= _FAR_APART * np.median(amounts[:below])
            if are_far and least_below <= below <= len(amounts) - least_above:
                is_low = cells[AMOUNT] < amounts[below]
                controls = (
                    cells[name] for name in cells.select_dtypes("category").columns if name.startswith("control:")
                )
                if not any(is_low.groupby(each, observed=True).nunique().max() == 1 for each in controls):
                    return True
    return False
