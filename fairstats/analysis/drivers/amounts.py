"""The cost to close a gap in an amount, split by places."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from fairstats.analysis.amounts.comparison import Comparisons
from fairstats.analysis.amounts.people import Cohort
from fairstats.analysis.amounts.within import LEAST_SHARE_OF_VARIANCE, cells_by
from fairstats.analysis.drivers.privacy import CostsGiven
from fairstats.analysis.drivers.rates import ranked, spread_of
from fairstats.analysis.pools import Pool
from fairstats.inference.amount_model import as_gap
from fairstats.inference.gaps_by_category import Cells, GapsByCategory
from fairstats.inference.least_squares import Floats
from fairstats.ingest.columns import Ints, Mask
from fairstats.ingest.drivers import DriverCounts
from fairstats.metrics.amounts import FEWEST_EACH_SIDE, FEWEST_FOR_AVERAGE
from fairstats.records import Undefined
from fairstats.results.amounts import Amounts
from fairstats.results.comparisons import Scale
from fairstats.results.conclusions import Conclusion
from fairstats.results.drivers import DriverPart

OTHERS = "(others)"
_DEVIATIONS_IN_A_STEP = 4
_ROUNDING = 1e-9


@dataclass(frozen=True, kw_only=True)
class Distances:
    """How much worse each cell of the tally fared than the model expects of the other side, on the model's scale."""

    worse_by: Floats
    weights: Floats
    """What one person adds to the gap for each unit of that. The gap is the weighted sum over everyone."""
    is_higher_worse: bool
    is_ours: Mask
    is_theirs: Mask
    is_set_aside: Mask

    @classmethod
    def of(cls, cohort: Cohort, pool: Pool, conclusion: Conclusion) -> "Distances | Undefined":
        group, against = (pool.grouping.names.index(name or "") for name in (conclusion.group, conclusion.against))
        people = cohort.people_of(pool)
        model = Comparisons(people, cohort.forms, against, cohort.options).model
        if isinstance(model, Undefined):
            return model
        (effects,) = model.effects()
        if not effects.keys() >= {group, against}:
            return Undefined.because("nobody_modelled")

        def by_cell(values: Any) -> Any:
            spread = np.zeros(len(pool.all_people), values.dtype)
            spread[pool.rows[people.is_modelled]] = values
            return spread

        gaps = model.outcome - model.fitted + model.members(group) * (effects[group] - effects[against])
        return cls(
            worse_by=by_cell(gaps if cohort.options.adverse else -gaps),
            weights=by_cell(model.fit.weights(model.contrast(group, against)) * ~model.is_set_aside),
            is_higher_worse=cohort.options.adverse,
            is_ours=by_cell(model.members(group)),
            is_theirs=by_cell(model.members(against)),
            is_set_aside=by_cell(model.is_set_aside),
        )


def cost_of(table: Amounts | None, conclusion: Conclusion) -> float | Undefined:
    """As the conclusion's table publishes it."""
    row = table and table.between(conclusion.group, conclusion.against)
    cost = row and (row.cost_to_close if row.group == conclusion.group else row.reference_cost_to_close)
    if not cost:
        return Undefined.because("no_cost_to_split")
    return Undefined.because("crossed_cost_not_split") if len(conclusion.by) > 1 else abs(cost)


def cost_by_place(
    found: Distances | Undefined,
    counts: DriverCounts,
    cost: float | Undefined,
    given: CostsGiven | None,
    alpha: float,
    scale: Scale | None,
) -> dict[str, Any]:
    """The figures of a `Driver`. Without a cost, or a guard on those `given`, its parts are those that stand out.

    `scale` is None where the table withholds the gap, and no place then has one.
    """
    if isinstance(found, Undefined):
        undefined = dict.fromkeys(("shortfall", "mix", "p_differs"), found)
        return {"kind": "place", "spread": "untested", "parts": (), **undefined}
    size, worse_by = len(counts.names), found.worse_by[counts.cell]
    ours, theirs = (counts.people * side[counts.cell] for side in (found.is_ours, found.is_theirs))
    n, against_n = (np.bincount(counts.value, each, size) for each in (ours, theirs))
    is_tested = ~found.is_set_aside[counts.cell]
    our_cells, their_cells = (
        cells_by(counts.value.astype(np.intp), side * is_tested, worse_by, size) for side in (ours, theirs)
    )
    p_differs, larger = larger_gaps(our_cells, their_cells, alpha)
    is_uneven = isinstance(p_differs, float) and p_differs < alpha
    stands_out = (our_cells.mean > their_cells.mean) & np.array([larger.get(at, 1) < alpha for at in range(size)])

    split = _Split(found, counts, theirs * is_tested)
    if cost and split.gap <= 0:
        cost = Undefined.because("no_cost_to_split")
    is_single = split.singles(np.array([n, against_n]), stands_out, given) if cost and given else None
    if is_single is None:
        cost = cost and Undefined.because("cost_follows_by_subtraction")

    def share(weights: Floats) -> float | Undefined:
        return cost and cost * (split.total(weights) / split.gap) + 0.0

    def part(places: list[int], value: str, **more: Any) -> DriverPart:
        own = share(split.within(places)) if cost else None
        sizes = {"n": int(n[places].sum()), "against_n": int(against_n[places].sum())}
        if scale and more["stands_out"]:
            more["gap"] = _rounded_gap(our_cells, their_cells, places[0], found.is_higher_worse, scale)
        return DriverPart(value=value, shortfall=own, **sizes, **more)

    single = np.flatnonzero(stands_out if is_single is None else is_single).tolist()
    parts = ranked(
        [part([at], counts.names[at], stands_out=bool(stands_out[at]), p_adjusted=larger.get(at)) for at in single]
    )
    if is_single is not None and (pooled := split.others(is_single)):
        parts += (part(pooled, OTHERS, stands_out=False, pooled=len(pooled)),)
    return {
        "kind": "place",
        "spread": spread_of(parts, is_tested=isinstance(p_differs, float), is_uneven=is_uneven),
        "shortfall": cost,
        "mix": cost if is_single is None else share(split.between(is_single)),
        "p_differs": p_differs,
        "parts": parts,
    }


class _Split:
    """The model's gap as a sum over places. A part is a weight for each person, by entry of the driver.

    The group's own distances would not do. Where the driver is a control, the model has put some of a place's gap into
    that place's level, so the other side is above what it expects there, and below it where there is no gap.
    """

    def __init__(self, found: Distances, counts: DriverCounts, theirs: Ints) -> None:
        self._counts, self._theirs = counts, theirs
        self._weights, self._worse_by = found.weights[counts.cell], found.worse_by[counts.cell]
        self._counts_in_gap = self._is_more_than_rounding(self._weights)
        self._is_present = counts.people_by_value(found.is_ours | found.is_theirs) > 0
        self._is_present[counts.value[self._counts_in_gap]] = True
        self.gap = self.total(self._weights)

    def total(self, weights: Floats) -> float:
        return float((self._counts.people * weights) @ self._worse_by)

    def within(self, places: list[int]) -> Floats:
        """The gap's own weights there, with everyone measured from the other side's mean there."""
        people, is_inside = self._counts.people, np.isin(self._counts.value, places)
        weights, others = self._weights * is_inside, is_inside & (self._theirs > 0)
        # With nobody to compare, no gap lies within.
        return weights - others * (people @ weights) / (people @ others) if others.any() else 0 * weights

    def others(self, is_single: Mask) -> list[int]:
        return list(np.flatnonzero(self._is_present & ~is_single).tolist())

    def between(self, is_single: Mask) -> Floats:
        """What the parts leave. It is nothing for a control, in each of whose categories the weights cancel."""
        parts = [*([at] for at in np.flatnonzero(is_single).tolist()), self.others(is_single)]
        left = self._weights - sum(map(self.within, parts), 0 * self._weights)
        return left * self._is_more_than_rounding(left)

    def _is_more_than_rounding(self, weights: Floats) -> Mask:
        return np.asarray(np.abs(weights) > _ROUNDING * np.abs(self._weights).max())

    def singles(self, sides: Floats, stands_out: Mask, given: CostsGiven) -> Mask | None:
        """The places that may have a cost of their own; None if no cost may be given. `sides` are the two head counts.

        A cost for a few people would tell their amounts. If the rest are few together, the next smallest joins them.
        """
        is_single: Mask = sides.min(axis=0) >= FEWEST_FOR_AVERAGE
        order = np.lexsort((-sides[0], ~stands_out))

        def fill_the_rest() -> None:
            for at in order[is_single[order]][::-1].tolist():
                is_single[at] = not any(0 < count < FEWEST_FOR_AVERAGE for count in sides @ ~is_single)

        fill_the_rest()
        for at in order[is_single[order]].tolist():
            is_single[at] = given.admits(self.within([at]))
        fill_the_rest()
        # The place that stands out must still be named.
        if (stands_out & ~is_single).any():
            return None
        part_of = np.where(is_single, np.arange(len(is_single)), len(is_single))[self._counts.value] + 1
        is_safe = given.admits(self.within(self.others(is_single))) and given.admits(self.between(is_single))
        return is_single if is_safe and given.admits_parts(part_of * self._counts_in_gap) else None


def _rounded_gap(ours: Cells, theirs: Cells, at: int, is_higher_worse: bool, scale: Scale) -> float | None:
    """A place's gap, in steps so wide that one person's amount must move by four standard deviations to make one."""
    fewest = min(ours.n[at], theirs.n[at])
    spread = math.sqrt((ours.squares.sum() + theirs.squares.sum()) / (ours.n.sum() + theirs.n.sum()))
    if fewest < FEWEST_FOR_AVERAGE or not spread:
        return None
    gap = as_gap(float(ours.mean[at] - theirs.mean[at]) * (1 if is_higher_worse else -1), scale)
    least = _DEVIATIONS_IN_A_STEP * spread / fewest * (max(1 + gap, 1) if scale == "log" else 1)
    power = math.floor(math.log10(least))
    step = next(each * 10.0**power for each in (1, 2, 5, 10) if each * 10.0**power >= least)
    return round(round(gap / step) * step, -power) or None


def larger_gaps(ours: Cells, theirs: Cells, alpha: float) -> tuple[float | Undefined, dict[int, float]]:
    """The p that the places' gaps differ and, if they do, each one's p after Holm that it is larger than the rest."""
    tested = np.flatnonzero((ours.n >= FEWEST_FOR_AVERAGE) & (theirs.n >= FEWEST_EACH_SIDE))
    ours, theirs = (Cells(*(each[tested] for each in side)) for side in (ours, theirs))
    if len(tested) < 2:
        return Undefined.because("too_few_places"), {}
    # A place may pay everyone alike.
    spread = np.average((ours.squares + theirs.squares) / (ours.n + theirs.n) + (ours.mean - theirs.mean) ** 2)
    gaps = GapsByCategory(ours, theirs, LEAST_SHARE_OF_VARIANCE * float(spread) or 1.0)
    if (p := gaps.differ().p) >= alpha:
        return p, {}
    return p, {at: test.p for at, test in zip(tested.tolist(), gaps.larger(), strict=True)}
