"""The groups of one pool compared on their rates, pooled or within strata."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Generic

from fairstats.analysis.pools import Pool
from fairstats.analysis.selection.comparison import Compared, Data, Method, compare_groups, pair_of
from fairstats.analysis.selection.evidence import RateTest
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.analysis.selection.repeats import Repeated
from fairstats.analysis.selection.robustness import fragility_of, power_of
from fairstats.analysis.selection.roles import Roles
from fairstats.analysis.strata.combined import combined_method
from fairstats.analysis.strata.within import accounting_split, single_strata
from fairstats.metrics.counts import Counts
from fairstats.metrics.strata import CountsByStratum, observed_over_expected
from fairstats.records import Undefined
from fairstats.results.evidence import Fragility, Power
from fairstats.results.groups import Pair, RateFigures


@dataclass(frozen=True, kw_only=True)
class Rates(Generic[Data]):
    roles: Roles
    data: Mapping[str, Data]
    repeated: Repeated
    rows: dict[str, RateFigures]
    """Each group against the reference."""
    fragility: dict[str, Fragility | Undefined | None]
    power: dict[str, Power | None]
    pairs: list[Pair]
    tests: list[RateTest]
    methods: dict[str, str]
    strata: Sequence[str] = ()
    """Their names, in the order of `data`."""

    @property
    def surest_pairs(self) -> list[Pair]:
        """For each group, the pair that would lead a conclusion against it."""
        weakest_first = sorted(self.pairs, key=lambda each: -(each.test.log10_p if each.test else 0))
        return list({each.group: each for each in weakest_first if not each.stratum}.values())


def pooled_rates(
    groups: Mapping[str, Counts], roles: Roles, method: Method[Counts], repeated: Repeated, options: SelectionOptions
) -> Rates[Counts]:
    return _rates(groups, groups, roles, compare_groups(groups, roles, method, options, repeated), repeated, options)


def combined_rates(
    pool: Pool, strata: tuple[str, ...], splits: tuple[str, ...], options: SelectionOptions
) -> Rates[CountsByStratum]:
    """`splits` are the first of `strata`, where it is the splits that are combined."""
    labels, groups = pool.by_stratum(strata)
    roles = pool.roles(options, observed_over_expected(groups) if groups else {})
    repeated = Repeated(pool.members_by_stratum(strata), "combined")
    compared = compare_groups(groups, roles, combined_method(options.threshold), options, repeated)

    def finished(found: RateFigures, group: str, against: str) -> RateFigures:
        split = None
        if splits and found.is_flagged(options.alpha):
            effect = (found.clustered and found.clustered.design_effect) or 1.0
            places = [each[: len(splits)] for each in labels]
            split = accounting_split(groups[group], groups[against], places, effect, options)
        # Added over strata that shortfall has other weights than the ratio, and could contradict the verdict.
        changes = {"shortfall_to_threshold": None, "accounted_for_by": split and dict(zip(splits, split, strict=True))}
        return found.model_copy(update=changes)

    compared = replace(
        compared,
        groups={name: finished(found, name, roles.reference or name) for name, found in compared.groups.items()},
        pairs={pair: finished(found, *pair) for pair, found in compared.pairs.items()},
    )
    rates = replace(
        _rates(groups, pool.groups, roles, compared, repeated, options), strata=[" / ".join(each) for each in labels]
    )
    # The splits have analyses of their own.
    for one, other in () if splits else roles.modelled_pairs:
        both = {one: groups[one], other: groups[other]}
        pairs, tests = single_strata(both, repeated, rates.strata, options, both_ways=not roles.fixed)
        rates.pairs.extend(pairs)
        rates.tests.extend(RateTest(one, other, stratum, test) for stratum, test in tests)
    return rates


def _rates(
    data: Mapping[str, Data],
    totals: Mapping[str, Counts],
    roles: Roles,
    compared: Compared,
    repeated: Repeated,
    options: SelectionOptions,
) -> Rates[Data]:
    return Rates(
        roles=roles,
        data=data,
        repeated=repeated,
        rows=compared.groups,
        fragility={
            name: fragility_of(found, data[name], data[roles.reference or name], options)
            for name, found in compared.groups.items()
        },
        power={
            name: power_of(found, data[name], data[roles.reference or name], roles.interval_alpha(options), options)
            for name, found in compared.groups.items()
        },
        pairs=[
            pair_of(one, other, totals, found, fragility_of(found, data[one], data[other], options))
            for (one, other), found in compared.pairs.items()
        ],
        tests=[RateTest(one, other, None, test) for (one, other), test in compared.tests.items()],
        methods=compared.methods,
    )
