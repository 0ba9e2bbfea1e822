"""The drivers of an audit's conclusions.

It runs on the published conclusions, so that it splits no figure that is withheld.
"""

from collections.abc import Iterator, Set
from typing import Any

import numpy as np

from fairstats.analysis.drivers.kinds import kind_of_driver
from fairstats.analysis.drivers.rates import TwoSides, by_place, by_reason
from fairstats.analysis.measure import divided, one_thread
from fairstats.analysis.pay_gap.assess import only_paid
from fairstats.analysis.pools import Pool
from fairstats.analysis.rules import Rules
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.analysis.selection.repeats import Repeated, as_copies
from fairstats.inference.clustered import combined_effect
from fairstats.ingest.drivers import DriverCounts
from fairstats.ingest.tally import Tally
from fairstats.results.audit import Results
from fairstats.results.comparisons import Subject, place_of
from fairstats.results.conclusions import Conclusion
from fairstats.results.drivers import Driver, to_split
from fairstats.spec.checks import among

_MOST_AT_FULL_EFFORT = 50
Found = tuple[Conclusion, str, dict[str, Any]]
"""A conclusion, a column, and the figures of their `Driver`."""


@one_thread()
def with_drivers(
    results: Results,
    tally: Tally,
    rules: Rules,
    pools: list[Pool],
    without_raw_gap: Set[tuple[int, int]],
    *,
    has_company: bool,
) -> Results:
    """With the drivers that were asked for, or else with the columns that could serve as drivers.

    `has_company` says that another audit of an amount shares people, so that its means could be taken from a cost.
    """
    spec, conclusions = results.settings, list(filter(None, map(to_split, results.conclusions)))
    if not spec.driver:
        return results.model_copy(update={"possible_drivers": (conclusions and tally.possible_drivers) or None})
    tally = only_paid(tally) if rules.pay_gap else tally
    wholes = divided(tally, spec, rules, is_split=False) if spec.split_names else []
    if spec.amount:
        found = _of_amounts(results, conclusions, tally, pools, wholes, without_raw_gap, has_company)
    else:
        found = _of_rates(results, conclusions, tally, rules, [*pools, *wholes])
    return results.model_copy(update={"drivers": tuple(_driver(*each) for each in found)})


def place_of_pool(pool: Pool) -> tuple[object, ...]:
    """The `place_of` of its conclusions."""
    grouping, step = pool.grouping, pool.step
    return tuple(pool.split.items()), grouping.by, step.stage, step.outcome_class, grouping.age_threshold


def columns_for(conclusion: Conclusion, tally: Tally) -> list[str]:
    """Within one split, the split's own column has nothing to tell."""
    return [name for name in tally.drivers if not among(name, tuple(conclusion.split))]


def _driver(conclusion: Conclusion, column: str, figures: dict[str, Any]) -> Driver:
    names = (*Subject.model_fields, "against", "stratum", "measure")
    return Driver(**{name: getattr(conclusion, name) for name in names}, column=column, **figures)


def _of_rates(
    results: Results, conclusions: list[Conclusion], tally: Tally, rules: Rules, pools: list[Pool]
) -> Iterator[Found]:
    spec, by_place_of = results.settings, {place_of_pool(pool): pool for pool in pools}
    kinds = {name: kind_of_driver(name, counts, tally, spec) for name, counts in tally.drivers.items()}
    options = SelectionOptions.of(spec, rules, "full" if len(conclusions) <= _MOST_AT_FULL_EFFORT else "low")
    for each in conclusions:
        pool, pair = by_place_of[place_of(each)], (each.group, each.against or "")
        strata = tuple(dict.fromkeys((*spec.split_names * (each.basis == "across_splits"), *spec.strata)))
        for name in columns_for(each, tally):
            sides = _two_sides(pool, strata, each, tally.drivers[name], adverse=spec.adverse)
            if kinds[name] == "place":
                effect = Repeated(pool.members_by_stratum(strata), "combined").effect_within_strata(*pair)
                yield each, name, by_place(sides, effect, options)
            else:
                # A person's rows may be more alike in their reasons than in their decisions.
                copies = as_copies(pool.members)
                effect = combined_effect(*((copies[side], pool.groups[side].n) for side in pair)) if copies else 1.0
                yield each, name, by_reason(sides, effect, options)


def _of_amounts(
    results: Results,
    conclusions: list[Conclusion],
    tally: Tally,
    pools: list[Pool],
    wholes: list[Pool],
    without_raw_gap: Set[tuple[int, int]],
    has_company: bool,
) -> Iterator[Found]:
    # Most audits are of decisions, and start sooner without the models of amounts.
    from fairstats.analysis.amounts.across import combined
    from fairstats.analysis.amounts.assess import cohorts
    from fairstats.analysis.amounts.people import AmountOptions
    from fairstats.analysis.drivers.amounts import Distances, cost_by_place, cost_of
    from fairstats.analysis.drivers.privacy import CostsGiven

    spec, guards = results.settings, dict[int, CostsGiven]()
    splits = list(cohorts(pools, spec.options(AmountOptions), without_raw_gap))
    every = [*splits, combined(wholes, splits)] if wholes else splits
    by_place_of = {place_of_pool(pool): (cohort, pool) for cohort in every for pool in cohort.pools}
    for each in conclusions:
        cohort, pool = by_place_of[place_of(each)]
        found, cost = Distances.of(cohort, pool, each), cost_of(results.amounts_of(each), each)
        withheld = next(own for other, own in zip(cohort.pools, cohort.without_raw_gap, strict=True) if other is pool)
        given, table = None, results.amounts_of(each)
        has_gap = table and (row := table.between(each.group, each.against)) and row.adjusted_gap is not None
        if cost and found and not has_company and pool.grouping.names.index(each.group) not in withheld:
            tables = [own for own in results.amounts if own.split == pool.split]
            given = guards[id(cohort)] = guards.get(id(cohort)) or CostsGiven(cohort, tables, tally.drivers)
        for name in columns_for(each, tally):
            scale = spec.scale if has_gap else None
            yield each, name, cost_by_place(found, tally.drivers[name], cost, given, spec.alpha, scale)


def _two_sides(
    pool: Pool, strata: tuple[str, ...], conclusion: Conclusion, counts: DriverCounts, *, adverse: bool
) -> TwoSides:
    ours, theirs = (
        pool.codes == pool.grouping.names.index(side or "") for side in (conclusion.group, conclusion.against)
    )
    labels, stratum = pool.strata(strata)
    kept = ours | theirs
    if conclusion.stratum is not None:
        kept &= stratum == [" / ".join(each) for each in labels].index(conclusion.stratum)
    own = counts.within(pool.rows[kept])
    cells = np.flatnonzero(kept)[own.cell]
    return TwoSides(
        names=counts.names,
        value=own.value,
        stratum=stratum[cells],
        is_ours=ours[cells],
        is_favoured=pool.yes[cells] != adverse,
        people=own.people,
    )
