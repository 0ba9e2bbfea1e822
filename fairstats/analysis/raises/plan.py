"""Plans of raises in money: within a budget and a cap, their totals, and the worksheet.

Amounts and raises are rounded to cents, or to four places where the median amount is small, and never up past a cap or
a budget. The gap left is that of the rounded raises. The plan for outliers lifts anyone more than two standard
deviations (the root mean square residual) below expected pay to that line, with no cap or budget.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pyarrow as pa
from scipy.optimize import brentq

from fairstats.analysis.amounts.people import Cohort
from fairstats.analysis.measure import one_thread
from fairstats.analysis.raises.expected import Expected, expected_pay, over_all_categories, to_close
from fairstats.analysis.raises.privacy import may_be_given
from fairstats.errors import InputError
from fairstats.inference.amount_model import as_gap, on_scale
from fairstats.inference.least_squares import Floats, sums_by
from fairstats.inference.raises import Gap, Raises
from fairstats.ingest.currency import different_currencies, unit_in
from fairstats.ingest.roster import Roster
from fairstats.ingest.tally import AMOUNT, PEOPLE, Tally
from fairstats.metrics.amounts import FEWEST_FOR_AVERAGE
from fairstats.records import Undefined
from fairstats.results.audit import Results
from fairstats.results.comparisons import Comparison
from fairstats.results.conclusions import Conclusion
from fairstats.results.remedy import GapLeft, OtherPlan, Remedy
from fairstats.spec import Spec

_SHARES_OF_THE_COST = (0.25, 0.5, 0.75)
_OUTLIER_DEVIATIONS = 2
_IN_CENTS_FROM = 1000
_CLOSED = 1e-5
"""The part of a gap that may be left by rounding."""
_OTHER_UNIT = 10
"""Where one split's typical amount is this many times another's, they are taken to be in different units."""


@one_thread()
def plan_raises(
    tally: Tally, whole: Results, cohorts: Sequence[Cohort], conclusions: Sequence[Conclusion], *, has_company: bool
) -> Remedy:
    """`whole` has nothing withheld. `has_company` says that another audit plans raises for some of these people."""
    spec, comparisons = whole.settings, list(to_close(conclusions))
    _check_costs_add_up(tally, spec, cohorts)
    assert tally.roster is not None
    overall = list(over_all_categories(conclusions))
    expected = expected_pay(cohorts, whole, comparisons, overall, len(tally.cells))
    return _Planner(tally, tally.roster, spec, comparisons, overall, expected, has_company).remedy()


def _check_costs_add_up(tally: Tally, spec: Spec, cohorts: Sequence[Cohort]) -> None:
    if tally.account.amount and tally.account.amount.kind != "money":
        raise InputError.of("raises_not_of_money", name=spec.amount)
    if tally.patterns:
        raise InputError.of("raises_repeated_people", splits=spec.split_names)
    signs = tally.signs.by_column[spec.amount or ""] if tally.signs else set()
    labels = {label.upper() for each in cohorts for label in each.pools[0].split.values()}
    signs = signs | {label for label in labels if unit_in(label) == label}
    typical = [abs(np.median(each.people.amounts)) for each in cohorts]
    if different_currencies(signs)[1:] or max(typical) > _OTHER_UNIT * min(typical):
        raise InputError.of("raises_in_several_units", name=spec.amount)


def _tells_of_few() -> Undefined:
    return Undefined.because("raises_tell_of_few", floor=FEWEST_FOR_AVERAGE)


class _Planner:
    """Each array has an entry for each cell of the tally."""

    def __init__(
        self,
        tally: Tally,
        roster: Roster,
        spec: Spec,
        comparisons: Sequence[Comparison],
        overall: Sequence[Comparison],
        expected: Expected,
        has_company: bool,
    ) -> None:
        self._has_company, self._overall = has_company, overall
        self._roster, self._spec, self._comparisons, self._expected = roster, spec, comparisons, expected
        self._amounts: Floats = tally.cells[AMOUNT].to_numpy()
        self._people = tally.cells[PEOPLE].to_numpy()
        self._full_time = sums_by(roster.cell.astype(np.intp), roster.people * roster.fte, len(self._amounts))
        self._outcome = on_scale(self._amounts, spec.scale)
        # A cent is too coarse a step for an hourly rate.
        self._places = 2 if np.median(self._amounts) >= _IN_CENTS_FROM else 4
        distance = self._distance_to(expected.pay)
        cap = np.inf if spec.raise_cap is None else self._lifts(spec.raise_cap * self._amounts.clip(0))
        gaps = [gap for gap in expected.gaps if not isinstance(gap, Undefined)]
        self._raises = Raises(gaps, distance, np.minimum(distance, cap))
        self._shares = self._raises.closing_shares()

    def remedy(self) -> Remedy:
        budget = self._spec.budget
        is_short = budget is not None and budget < self._cost(self._closing)
        raises, shares = self._within(budget) if budget is not None and is_short else (self._closing, self._shares)
        return Remedy(
            **self._totals(raises, shares),
            modelled=int(self._people @ ~np.isnan(self._expected.pay)),
            limited_by="budget" if is_short else self._limit,
            other_plans=tuple(self._other_plans(is_short)),
            worksheet=self._worksheet(raises),
        )

    @property
    def _limit(self) -> Literal["raise_cap", "expected"] | None:
        raises, lifts = self._raises, self._raises.lifts(self._shares)
        short = [gap for gap in raises.gaps if gap.after(lifts) < -_CLOSED * abs(gap.coefficient)]
        is_capped = any((raises.most < raises.distance)[gap.members].any() for gap in short)
        return "raise_cap" if is_capped else "expected" if short else None

    def _other_plans(self, is_short: bool) -> Iterator[OtherPlan]:
        cost = self._cost(self._closing)
        budgets = {float(f"{share * cost:.2g}") for share in _SHARES_OF_THE_COST} - {0, self._spec.budget}
        for budget in sorted(budgets):
            yield OtherPlan(kind="budget", budget=budget, **self._totals(*self._within(budget), is_one_of_many=True))
        if is_short:
            yield OtherPlan(kind="no_budget", limited_by=self._limit, **self._totals(self._closing, self._shares))
        line = self._expected.pay - _OUTLIER_DEVIATIONS * self._expected.spread
        yield OtherPlan(kind="outliers", **self._totals(self._money(self._distance_to(line)).round(self._places)))

    @cached_property
    def _closing(self) -> Floats:
        raises = self._money(self._raises.lifts(self._shares)).round(self._places)
        return np.minimum(raises, self._rounded_down(self._money(self._raises.most)))

    def _within(self, budget: float) -> tuple[Floats, Floats]:
        """Every group's share is cut in the same proportion."""

        def raises(part: float) -> Floats:
            return self._money(self._raises.lifts(part * self._shares))

        def over(part: float) -> float:
            return float(self._full_time @ raises(part)) - budget

        part = 1.0 if over(1) <= 0 else float(brentq(over, 0, 1))
        return self._rounded_down(raises(part)), part * self._shares

    def _totals(self, raises: Floats, shares: Floats | None = None, *, is_one_of_many: bool = False) -> dict[str, Any]:
        """Without `shares`, the raises are those for the outliers."""
        gaps, lifts = self._raises.gaps, self._lifts(raises)
        has_gaps, has_cost = self._may_be_given(gaps, raises, shares, is_one_of_many)
        has_overall = []
        if overall := [gap for gap in self._expected.overall if not isinstance(gap, Undefined)]:
            # These are given only where they leave room for all that the plan gives without them.
            has_all, still_has_cost = self._may_be_given([*gaps, *overall], raises, shares, is_one_of_many)
            is_safe = has_all[: len(gaps)] == has_gaps and still_has_cost == has_cost
            has_overall = [is_safe and each for each in has_all[len(gaps) :]]
        return {
            "cost": self._cost(raises) if has_cost else _tells_of_few(),
            "people": int(self._people @ (raises > 0)),
            "gaps": tuple(self._left(self._comparisons, self._expected.gaps, lifts, iter(has_gaps))),
            "overall_gaps": tuple(self._left(self._overall, self._expected.overall, lifts, iter(has_overall))),
        }

    def _left(
        self, comparisons: Sequence[Comparison], gaps: Sequence[Gap | Undefined], lifts: Floats, given: Iterator[bool]
    ) -> Iterator[GapLeft]:
        scale = self._spec.scale
        for each, gap in zip(comparisons, gaps, strict=True):
            about = {name: getattr(each, name) for name in ("by", "split", "group", "against", "stratum")}
            if isinstance(gap, Undefined):
                yield GapLeft.undefined(gap, **about)
                continue
            # What rounding to cents leaves is no gap.
            after = round(as_gap(gap.after(lifts), scale), 6 if scale == "log" else self._places) + 0.0
            left = {"before": as_gap(gap.coefficient, scale), "after": after if next(given) else _tells_of_few()}
            yield GapLeft(**about, **left)

    def _may_be_given(
        self, gaps: Sequence[Gap], raises: Floats, shares: Floats | None, is_one_of_many: bool
    ) -> tuple[list[bool], bool]:
        """A share is never published, so totals tell of pay only where a reader can work it out.

        It is whole for outliers and where a gap stays open. With no controls, the costs at several budgets give it.
        """
        plan = self._raises
        is_known = shares is None or (shares >= 1).any() or (is_one_of_many and not self._spec.control)
        if not (is_known and raises.any()):
            return [True] * len(gaps), True
        if self._has_company:
            return [False] * len(gaps), False
        if shares is None:
            slopes = np.where(raises > 0, -1.0, 0.0)
            return may_be_given(gaps, self._people, slopes, slopes)
        lifts = plan.lifts(shares)
        is_capped = (lifts >= plan.most) & (plan.most < plan.distance)
        slopes = -np.divide(lifts, plan.distance, out=np.zeros_like(lifts), where=(lifts > 0) & ~is_capped).round(9)
        in_money = slopes + is_capped * (self._spec.raise_cap or 0)
        return may_be_given(gaps, self._people, in_money, slopes if self._spec.scale == "log" else in_money)

    def _worksheet(self, raises: Floats) -> pa.Table | None:
        roster, spec, pay = self._roster, self._spec, self._expected.pay
        if roster.ids is None:
            return None
        rows = np.repeat(np.arange(len(roster.cell)), roster.people * ~np.isnan(pay[roster.cell]))
        cells = roster.cell[rows]
        amounts, own = self._amounts[cells].round(self._places), raises[cells]
        columns = {
            "amount": amounts,
            "expected": (np.exp(pay[cells]) if spec.scale == "log" else pay[cells]).round(self._places),
            "raise": own,
            "new_amount": (amounts + own).round(self._places),
        }
        if spec.fte or spec.pay_basis:
            columns["raise_as_paid"] = self._rounded_down(own * roster.as_paid[rows])
        if spec.fte:
            columns |= {"fte": roster.fte[rows], "cost": self._rounded_down(own * roster.fte[rows])}
        return pa.table([roster.ids.take(rows), *columns.values()], [spec.id, *columns])

    def _distance_to(self, line: Floats) -> Floats:
        return np.asarray(np.fmax(line - self._outcome, 0))

    def _money(self, lifts: Floats) -> Floats:
        return self._amounts * np.expm1(lifts) if self._spec.scale == "log" else lifts

    def _lifts(self, raises: Floats) -> Floats:
        return np.log1p(raises / self._amounts) if self._spec.scale == "log" else raises

    def _rounded_down(self, raises: Floats) -> Floats:
        return np.asarray(np.floor((raises * 10**self._places).round(6)) / 10**self._places)

    def _cost(self, raises: Floats) -> float:
        return round(float(self._full_time @ raises), self._places)
