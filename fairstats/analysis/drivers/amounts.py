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
from fairstats.ingest.columns import Mask
from fairstats.ingest.drivers import DriverCounts
from fairstats.metrics.amounts import FEWEST_EACH_SIDE, FEWEST_FOR_AVERAGE
from fairstats.records import Undefined
from fairstats.results.amounts import Amounts
from fairstats.results.comparisons import Scale
from fairstats.results.conclusions import Conclusion
from fairstats.results.drivers import DriverPart

OTHERS = "(others)"
_DEVIATIONS_IN_A_STEP = 4


@dataclass(frozen=True, kw_only=True)
class Distances:
    """How much worse each cell of the tally fared than the model expects of the other side, on the model's scale."""

    worse_by: Floats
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
    n, against_n, lacking = (np.bincount(counts.value, each, size) for each in (ours, theirs, ours * worse_by))
    is_tested = ~found.is_set_aside[counts.cell]
    our_cells, their_cells = (
        cells_by(counts.value.astype(np.intp), side * is_tested, worse_by, size) for side in (ours, theirs)
    )
    p_differs, larger = larger_gaps(our_cells, their_cells, alpha)
    is_uneven = isinstance(p_differs, float) and p_differs < alpha
    stands_out = np.array([lacking[at] > 0 and larger.get(at, 1) < alpha for at in range(size)])

    if cost and lacking.sum() <= 0:
        cost = Undefined.because("no_cost_to_split")
    is_pooled = _pooled(n, stands_out)
    if cost and given:
        for at in np.lexsort((-n, ~stands_out))[: np.count_nonzero(n)].tolist():
            is_pooled[at] = is_pooled[at] or not given.admits((counts.value == at) & (ours > 0))
    part_of = np.where(is_pooled, size, np.arange(size))[counts.value] + 1
    if cost and not (given and given.admits_parts(part_of * (ours > 0))):
        cost = Undefined.because("cost_follows_by_subtraction")

    def part(places: list[int], value: str, **more: Any) -> DriverPart:
        share = None if isinstance(cost, Undefined) else cost * (lacking[places].sum() / lacking.sum()) + 0.0
        sizes = {"n": int(n[places].sum()), "against_n": int(against_n[places].sum())}
        if scale and more["stands_out"]:
            more["gap"] = _rounded_gap(our_cells, their_cells, places[0], found.is_higher_worse, scale)
        return DriverPart(value=value, shortfall=share, **sizes, **more)

    if (is_pooled & stands_out).any():
        # The place that stands out must still be named.
        cost = cost and Undefined.because("cost_follows_by_subtraction")
    single = np.flatnonzero((n > 0) & ~is_pooled if cost else stands_out).tolist()
    parts = ranked(
        [part([at], counts.names[at], stands_out=bool(stands_out[at]), p_adjusted=larger.get(at)) for at in single]
    )
    if cost and (pooled := np.flatnonzero(is_pooled).tolist()):
        parts += (part(pooled, OTHERS, stands_out=False, pooled=len(pooled)),)
    return {
        "kind": "place",
        "spread": spread_of(parts, is_tested=isinstance(p_differs, float), is_uneven=is_uneven),
        "shortfall": cost,
        "mix": cost and 0.0,
        "p_differs": p_differs,
        "parts": parts,
    }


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


def _pooled(n: Any, stands_out: Mask) -> Mask:
    """A cost for a few people would tell their amounts. If they are few together, the next smallest joins them."""
    is_pooled: Mask = (n > 0) & (n < FEWEST_FOR_AVERAGE)
    others = np.flatnonzero((n >= FEWEST_FOR_AVERAGE) & ~stands_out)
    if 0 < n[is_pooled].sum() < FEWEST_FOR_AVERAGE and len(others):
        is_pooled[others[n[others].argmin()]] = True
    return is_pooled
