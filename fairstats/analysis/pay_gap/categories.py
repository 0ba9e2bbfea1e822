"""Article 9(1)(g) of Directive (EU) 2023/970: the gaps in each category of workers, and which reach 5%."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from fairstats.analysis.pay_gap.payroll import BASIC, TOTAL, Payroll
from fairstats.ingest import tally
from fairstats.metrics.pay_gap import mean_gap, reaches_five_percent
from fairstats.records import Undefined, attempt
from fairstats.results.pay_gap import CategoryGaps, WorkerCategory


@dataclass(frozen=True, slots=True, kw_only=True)
class EuropeanOptions:
    variable_gap_among: Literal["recipients", "everyone"]
    quartile_ties: Literal["shared", "lower"]
    five_percent_direction: Literal["either", "women-lower"]
    five_percent_basis: Literal["either", "annual", "hourly"]

    def in_variable_gap(self, payroll: Payroll) -> Payroll:
        return payroll.recipients if self.variable_gap_among == "recipients" else payroll


def worker_categories(
    payroll: Payroll, names: Sequence[str], options: EuropeanOptions, *, has_bonus: bool
) -> Iterator[WorkerCategory]:
    def gaps(own: Payroll) -> dict[str, Any]:
        variable = _gap(options.in_variable_gap(own), tally.BONUS)
        return {
            "mean_gap": _gap(own, TOTAL),
            "basic_gap": _gap(own, BASIC),
            "variable_gap": variable if has_bonus else Undefined.because("no_bonus_column"),
        }

    for code, own in payroll.paid.by_category():
        annual = gaps(own.per(tally.FTE))
        hourly = gaps(own.per(tally.HOURS)) if tally.HOURS in own.columns else None
        bases = {"annual": annual, "hourly": hourly}
        reached = [basis for basis, each in bases.items() if each and _reaches(each["mean_gap"], basis, options)]
        yield WorkerCategory(
            category=names[code],
            workers=own.head_count,
            hourly=CategoryGaps(**hourly) if hourly else None,
            reaches_five_percent=annual["mean_gap"] if isinstance(annual["mean_gap"], Undefined) else bool(reached),
            reached_in=reached,
            **annual,
        )


def _gap(payroll: Payroll, part: str) -> Fraction | Undefined:
    return attempt(mean_gap, **payroll.by_sex(part))


def _reaches(gap: Fraction | Undefined, basis: str, options: EuropeanOptions) -> bool:
    if isinstance(gap, Undefined) or options.five_percent_basis not in (basis, "either"):
        return False
    return reaches_five_percent(gap) and (gap > 0 or options.five_percent_direction == "either")
