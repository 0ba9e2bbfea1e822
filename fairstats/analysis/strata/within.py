"""Where the strata differ: the gaps in single strata, and whether one split accounts for a combined gap."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from fairstats.analysis.selection.comparison import compare, pair_of
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.analysis.selection.pooled import pooled_method
from fairstats.analysis.selection.repeats import Repeated, cluster_adjusted, has_repeats
from fairstats.analysis.selection.robustness import fragility_of
from fairstats.analysis.strata.combined import strata_differ
from fairstats.inference.fisher import fisher_test, fisher_tests
from fairstats.inference.multiplicity import ReportTest, fisher_null
from fairstats.inference.results import EstimatedP, critical_z
from fairstats.inference.strata import cmh_test
from fairstats.metrics.ratios import is_behind
from fairstats.metrics.strata import CountsByStratum, is_informative, shortfall_by_stratum
from fairstats.records import Undefined, attempt
from fairstats.results.groups import Pair

_MOST_STRATA_NAMED = 5
"""For each side of a comparison."""
_BEYOND_DOUBT = 0.15
"""At an alpha of 0.05, this is nine standard errors of the roughest simulated p."""


def single_strata(
    sides: Mapping[str, CountsByStratum],
    repeated: Repeated,
    strata: Sequence[str],
    options: SelectionOptions,
    *,
    both_ways: bool,
) -> tuple[list[Pair], list[tuple[str, ReportTest]]]:
    """The significant gaps in single strata between two groups, and every stratum's test.

    A stratum speaks for itself only where the strata differ, but any of them could have, so all count as tests.
    """
    (first, ours), (second, theirs) = sides.items()
    homogeneity = _roughly_differ(ours, theirs, repeated.effect_within_strata(first, second), options)
    if not homogeneity:
        return [], []
    tables = {
        at: {first: ours.at(at), second: theirs.at(at)} for at in np.flatnonzero(is_informative(ours, theirs)).tolist()
    }
    people = {at: repeated.in_stratum(at, first, second) for at in tables}
    nulls = {at: None if has_repeats(*people[at]) else fisher_null(*table.values()) for at, table in tables.items()}
    if homogeneity.p >= options.alpha:
        return [], [(strata[at], ReportTest(p=1.0, null=null)) for at, null in nulls.items()]
    sides_in = [(table[first], table[second]) for table in tables.values()]
    exact = dict(zip(tables, fisher_tests(sides_in, adverse=options.adverse), strict=True))
    by_people = {at: cluster_adjusted(*people[at], exact[at], options.alpha, options) for at in tables}
    tests = {at: clustered.test if clustered else exact[at] for at, clustered in by_people.items()}
    significant = sorted((at for at in tables if tests[at].p < options.alpha), key=lambda at: tests[at].log10_p)

    def pair(at: int, group: str, against: str) -> Pair:
        counts = tables[at][group], tables[at][against]
        own = fisher_test(*counts, adverse=options.adverse)
        clustered = cluster_adjusted(*repeated.in_stratum(at, group, against), own, options.alpha, options)
        found, _ = compare(*counts, own, tests[at], options.alpha, pooled_method(options), options, clustered)
        return pair_of(group, against, tables[at], found, fragility_of(found, *counts, options), stratum=strata[at])

    pairs: list[Pair] = []
    for group, against in ((first, second), (second, first))[: 1 + both_ways]:
        behind = [
            at for at in significant if is_behind(tables[at][group], tables[at][against], adverse=options.adverse)
        ]
        pairs += [pair(at, group, against) for at in behind[:_MOST_STRATA_NAMED]]
    return pairs, [
        (strata[at], ReportTest(p=test.p, log10_p=test.log10_p, null=nulls[at])) for at, test in tests.items()
    ]


def accounting_split(
    group: CountsByStratum,
    against: CountsByStratum,
    splits: Sequence[tuple[str, ...]],
    design_effect: float,
    options: SelectionOptions,
) -> tuple[str, ...] | None:
    """The split, of each stratum's in `splits`, that is significant alone and without which the rest are not.

    Splits that are not shown to differ share their gap, though one may reach significance and another just miss it.
    """
    lacking = shortfall_by_stratum(group, against) * (-1 if options.adverse else 1)
    names, places = np.unique(np.array(splits), axis=0, return_inverse=True)
    worst = int(np.bincount(places.ravel(), lacking).argmax())
    is_own = places.ravel() == worst

    def is_significant(kept: NDArray[np.bool_]) -> bool:
        test = attempt(cmh_test, group.where(kept), against.where(kept), adverse=options.adverse)
        return bool(test and test.z < -critical_z(options.alpha) * design_effect**0.5)

    if not is_significant(is_own) or is_significant(~is_own):
        return None
    homogeneity = _roughly_differ(group, against, design_effect, options)
    return tuple(names[worst].tolist()) if homogeneity and homogeneity.p < options.alpha else None


def _roughly_differ(
    group: CountsByStratum, against: CountsByStratum, design_effect: float, options: SelectionOptions
) -> EstimatedP | Undefined:
    """On the same side of alpha as `strata_differ`. Where no figure shows its p, few draws settle most cases."""
    if not options.side_figures:
        rough = strata_differ(group, against, 1, replace(options, effort="low"))
        if not rough or rough.p >= options.alpha + _BEYOND_DOUBT:
            return rough
    return strata_differ(group, against, design_effect, options)
