"""An analysis as a table, with the side figures and the caveats that no verdict depends on."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, cast

from fairstats.analysis.measured import Measured
from fairstats.analysis.pools import Pool
from fairstats.analysis.scores.assess import compare_scores
from fairstats.analysis.selection.caveats import pooled_caveats
from fairstats.analysis.selection.comparison import compare_groups
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.analysis.selection.pooled import pooled_figures, pooled_method
from fairstats.analysis.selection.rates import Rates
from fairstats.analysis.selection.robustness import across_all_groups, unknown_bounds
from fairstats.analysis.selection.roles import Roles
from fairstats.analysis.strata.caveats import combined_caveats
from fairstats.analysis.strata.combined import stratified_figures
from fairstats.inference.intervals import wilson_interval, wilson_intervals
from fairstats.inference.results import Interval
from fairstats.metrics.counts import Counts
from fairstats.metrics.strata import CountsByStratum
from fairstats.records import Record, attempt
from fairstats.results.audit import Analysis
from fairstats.results.groups import Group, GroupRate, Headcount, Pair, RateFigures, Robustness
from fairstats.results.strata import StratifiedFigures

_Intervals = Mapping[Counts, Interval]
"""Wilson's, with no allowance for repeats."""


def analyses_of(measured: Sequence[Measured]) -> Iterator[Analysis]:
    """A combined analysis comes straight after the pooled one of the same people, and is read against it."""
    pooled = None
    wilson = _rate_intervals([found.pool for found in measured], measured[0].options) if measured else {}
    for found in measured:
        if found.strata:
            analysis = _combined(found, None if found.is_across_splits else pooled, wilson)
        else:
            analysis = pooled = _pooled(found, wilson)
        if found.models:
            from fairstats.analysis.controls.assess import with_controls

            analysis = with_controls(analysis, found.models)
        yield analysis


def rates_alone(pool: Pool, options: SelectionOptions) -> Analysis:
    """The pooled table, without its side figures and caveats."""
    roles = pool.roles(options)
    compared = compare_groups(pool.groups, roles, pooled_method(options), options)
    return _table(
        "pooled", pool, roles, [compared.groups], compared.methods, (), _rate_intervals([pool], options), options
    )


def _rate_intervals(pools: Iterable[Pool], options: SelectionOptions) -> _Intervals:
    return wilson_intervals((each for pool in pools for each in pool.groups.values() if each.n), alpha=options.alpha)


def _pooled(found: Measured, wilson: _Intervals) -> Analysis:
    pool, rates, options, fairness = found.pool, found.rates, found.options, found.fairness
    roles, reference = rates.roles, found.context.reference
    others = [name for name in roles.compared if name != reference] if reference else []
    sides = {name: (pool.groups[name], pool.groups[reference or name]) for name in others}
    scores = compare_scores(found.context, pool, found.scores, found.spec.cutoff) if found.scores else None
    parts: list[Mapping[str, Record]] = [
        rates.rows,
        {name: pooled_figures(rates.rows[name], *pair, wilson, options) for name, pair in sides.items()},
        _robustness(rates, pool, options),
        scores.groups if scores else {},
    ]
    analysis = _table("pooled", pool, roles, parts, rates.methods, (), wilson, options)
    repeats_matter = any(each.repeats_matter for each in rates.rows.values())
    return analysis.model_copy(
        update={
            "pairs": tuple(rates.pairs),
            "caveats": (*pooled_caveats(analysis, pool, roles, options), *(fairness.caveats if fairness else ())),
            "all_groups": None if repeats_matter else across_all_groups(roles, options),
            "cutoffs": scores and scores.cutoffs,
            "criteria": fairness.criteria if fairness else (),
            "prediction": fairness and fairness.prediction,
        }
    )


def _combined(found: Measured, pooled: Analysis | None, wilson: _Intervals) -> Analysis:
    pool, options = found.pool, found.options
    rates = cast(Rates[CountsByStratum], found.rates)

    def by_stratum(figures: RateFigures, group: str, against: str) -> StratifiedFigures:
        return stratified_figures(figures, (group, against), rates.data, rates.repeated, rates.strata, options)

    within = {name: by_stratum(row, name, rates.roles.reference or name) for name, row in rates.rows.items()}
    surest = [] if found.is_across_splits else rates.surest_pairs
    pairs = (
        Pair.joining(each, by_stratum(each, each.group, each.against)) if each in surest else each
        for each in rates.pairs
    )
    parts: list[Mapping[str, Record]] = [rates.rows, within, _robustness(rates, pool, options)]
    analysis = _table("combined", pool, rates.roles, parts, rates.methods, found.strata, wilson, options)
    caveats = tuple(combined_caveats(analysis, pooled, pool, rates.roles, options))
    return analysis.model_copy(update={"caveats": caveats, "pairs": tuple(pairs)})


def _robustness(rates: Rates[Any], pool: Pool, options: SelectionOptions) -> dict[str, Robustness]:
    data, reference = rates.data, rates.roles.reference
    return {
        name: Robustness(
            power=rates.power[name],
            fragility=rates.fragility[name],
            unknown_bounds=unknown_bounds(row, data[name], data[reference or name], pool.unknown, options),
        )
        for name, row in rates.rows.items()
    }


def _table(
    kind: Literal["pooled", "combined"],
    pool: Pool,
    roles: Roles,
    parts: Sequence[Mapping[str, Record]],
    methods: dict[str, str],
    strata: tuple[str, ...],
    wilson: _Intervals,
    options: SelectionOptions,
) -> Analysis:
    """Each of `parts` holds, by group, a part of that group's row."""
    people = pool.headcounts
    return Analysis(
        kind=kind,
        by=pool.grouping.by,
        split=pool.split,
        strata=strata,
        stage=pool.step.stage,
        outcome_class=pool.step.outcome_class,
        age_threshold=pool.grouping.age_threshold,
        adverse=options.adverse,
        reference=roles.reference,
        reference_fixed=roles.fixed,
        n=pool.everyone.n,
        selected=pool.everyone.selected,
        unknown=pool.unknown.n,
        unknown_selected=pool.unknown.selected,
        unknown_rate=pool.unknown.rate if pool.unknown.n else None,
        distinct_people=pool.persons.count if pool.persons else None,
        family_size=len(roles.family),
        interval_level=1 - roles.interval_alpha(options),
        methods=methods | {"rate_interval": "wilson"},
        caveats=(),
        criteria=(),
        groups=tuple(
            Group.joining(
                _rate(name, pool, roles, people.get(name), wilson, options),
                *(part.get(name) for part in (people, *parts)),
            )
            for name in pool.groups
        ),
    )


def _rate(
    name: str, pool: Pool, roles: Roles, people: Headcount | None, wilson: _Intervals, options: SelectionOptions
) -> GroupRate:
    counts = pool.groups[name]
    rate = attempt(lambda: counts.rate)
    interval = wilson.get(counts)
    if interval and people and (effect := people.design_effect or 1) != 1:
        interval = wilson_interval(counts, alpha=options.alpha, design_effect=effect)
    return GroupRate(
        group=name,
        labels=pool.grouping.labels[name],
        n=counts.n,
        selected=counts.selected,
        rate=rate,
        rate_interval=interval.limits if interval else rate,
        small=name in roles.small,
        excluded=name in roles.excluded if options.exclude_small else None,
    )
