"""Article 9(1)(g) of Directive (EU) 2023/970: the gaps in each category of workers, and which reach 5%."""

from collections.abc import Iterator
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


def worker_categories(payroll: Payroll, options: EuropeanOptions, *, has_bonus: bool) -> Iterator[WorkerCategory]:
    def gaps(own: Payroll) -> dict[str, Any]:
        variable = _gap(options.in_variable_gap(own), tally.BONUS)
        return {
            "mean_gap": _gap(own, TOTAL),
            "basic_gap": _gap(own, BASIC),
            "variable_gap": variable if has_bonus else Undefined.because("no_bonus_column"),
        }

    for name, cells in payroll.paid.cells.groupby(tally.WORKER_CATEGORY, observed=True):
        own = Payroll(cells)
        bases = {"annual": own.per(tally.FTE)} | ({"hourly": own.per(tally.HOURS)} if tally.HOURS in cells else {})
        gap_in = {basis: _gap(each, TOTAL) for basis, each in bases.items()}
        reached = [basis for basis, gap in gap_in.items() if _reaches(gap, basis, options)]
        yield WorkerCategory(
            category=str(name),
            workers=own.head_count,
            hourly=CategoryGaps(**gaps(bases["hourly"])) if "hourly" in bases else None,
            reaches_five_percent=gap_in["annual"] if isinstance(gap_in["annual"], Undefined) else bool(reached),
            reached_in=reached,
            **gaps(bases["annual"]),
        )


def _gap(payroll: Payroll, part: str) -> Fraction | Undefined:
    return attempt(mean_gap, **payroll.by_sex(part))


def _reaches(gap: Fraction | Undefined, basis: str, options: EuropeanOptions) -> bool:
    if isinstance(gap, Undefined) or options.five_percent_basis not in (basis, "either"):
        return False
    return reaches_five_percent(gap) and (gap > 0 or options.five_percent_direction == "either")
