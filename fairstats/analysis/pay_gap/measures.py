"""The measures of the whole employer, under either law."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import pandas as pd

from fairstats.analysis.pay_gap.categories import EuropeanOptions, worker_categories
from fairstats.analysis.pay_gap.payroll import BASIC, TOTAL, Payroll
from fairstats.errors import InputError
from fairstats.ingest import tally
from fairstats.metrics import pay_gap
from fairstats.records import Undefined, attempt
from fairstats.results.pay_gap import MEN, WOMEN, Measures, PayGap, Shares, filed_as_blank

_BONUS_FIELDS = ("mean_bonus_gap", "median_bonus_gap", "bonus_recipients", "bonus_shares")


def british(cells: pd.DataFrame, sex: str) -> PayGap:
    payroll = Payroll.of(cells, sex)
    people = _people(payroll, cells, sex)
    pay, bonus = payroll.paid.by_sex(BASIC), payroll.by_sex(tally.BONUS)
    found = pay_gap.british_measures(
        women_pay=pay["women"], men_pay=pay["men"], women_bonus=bonus["women"], men_bonus=bonus["men"]
    )
    blank, lacking = Undefined.because("no_man_had_a_bonus"), _lacking(cells, PayGap)
    figures = {
        "mean_gap": found.mean_gap,
        "median_gap": found.median_gap,
        "mean_bonus_gap": blank if found.mean_bonus_gap is None else found.mean_bonus_gap,
        "median_bonus_gap": blank if found.median_bonus_gap is None else found.median_bonus_gap,
        "filed": pay_gap.filing_figures(found) | filed_as_blank(lacking),
    }
    return PayGap(law="uk", **people | figures | _quarters(found.quarters) | lacking)


def european(cells: pd.DataFrame, sex: str, options: EuropeanOptions) -> PayGap:
    payroll = Payroll.of(cells, sex)
    people = _people(payroll, cells, sex)
    hourly = categories = None
    if tally.HOURS in cells:
        hourly = Measures(**_measures(payroll.per(tally.HOURS), options) | _lacking(cells, Measures))
    if tally.WORKER_CATEGORY in cells:
        names = list(map(str, cells[tally.WORKER_CATEGORY].cat.categories))
        categories = tuple(worker_categories(payroll, names, options, has_bonus=tally.BONUS in cells))
    annual = _measures(payroll.per(tally.FTE), options)
    return PayGap(law="eu", hourly=hourly, categories=categories, **people | annual | _lacking(cells, PayGap))


def _measures(payroll: Payroll, options: EuropeanOptions) -> dict[str, Any]:
    pay, variable = payroll.paid.by_sex(TOTAL), options.in_variable_gap(payroll).by_sex(tally.BONUS)
    return {
        "mean_gap": attempt(pay_gap.mean_gap, **pay),
        "median_gap": attempt(pay_gap.median_gap, **pay),
        "mean_bonus_gap": attempt(pay_gap.mean_gap, **variable),
        "median_bonus_gap": attempt(pay_gap.median_gap, **variable),
    } | _quarters(pay_gap.quarters(**pay, shares_ties=options.quartile_ties == "shared"))


def _quarters(quarters: Sequence[pay_gap.Quarter]) -> dict[str, Any]:
    return {
        "quarters": [{WOMEN: quarter.women, MEN: quarter.men} for quarter in quarters],
        "quarter_shares": [_published_shares(quarter) if quarter.women + quarter.men else None for quarter in quarters],
    }


def _published_shares(quarter: pay_gap.Quarter) -> Shares:
    [(women, men)] = pay_gap.filed_quarters([quarter])
    return {WOMEN: float(women / 100), MEN: float(men / 100)}


def _people(payroll: Payroll, cells: pd.DataFrame, sex: str) -> dict[str, Any]:
    employees, compared, recipients = payroll.head_count, payroll.paid.head_count, payroll.recipients.head_count
    if not all(compared.values()) or sum(compared.values()) < 4:
        raise InputError.of("too_few_for_pay_gap", women=compared[WOMEN], men=compared[MEN], name=sex)
    people, reduced = cells[tally.PEOPLE], payroll.on_reduced_pay
    unknown = int(people[cells[tally.column("by", sex)].isna()].sum())
    left_out = {
        "other_sex": int(people.sum()) - unknown - sum(employees.values()),
        "unknown_sex": unknown,
        "reduced_pay": reduced,
        "no_pay": sum(employees.values()) - sum(compared.values()) - reduced,
    }
    return {
        "employees": employees,
        "compared": compared,
        "left_out": {reason: count for reason, count in left_out.items() if count},
        "bonus_recipients": recipients,
        "bonus_shares": {name: Fraction(recipients[name], employees[name]) for name in employees},
    }


def _lacking(cells: pd.DataFrame, record: type[Measures]) -> dict[str, Undefined]:
    """Without a column of bonuses their figures are not known, which is not the same as nil."""
    fields = [name for name in _BONUS_FIELDS if name in record.model_fields and tally.BONUS not in cells]
    return dict.fromkeys(fields, Undefined.because("no_bonus_column"))
