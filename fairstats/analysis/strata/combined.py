"""One comparison combined over strata, and what its strata show."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Literal

import numpy as np

from fairstats.analysis.comparing import deflated
from fairstats.analysis.selection.comparison import COUNTS_ROWS, Method
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.analysis.selection.repeats import Repeated, cluster_adjusted
from fairstats.inference.clustered import People
from fairstats.inference.fisher import fisher_test
from fairstats.inference.homogeneity import breslow_day_test, homogeneity_test
from fairstats.inference.intervals import koopman_interval
from fairstats.inference.multiplicity import stratified_null
from fairstats.inference.results import Effort, EstimatedP
from fairstats.inference.strata import cmh_test, exact_stratified_test, stratified_ratio_interval
from fairstats.metrics.counts import Counts
from fairstats.metrics.ratios import impact_ratio, is_behind, shortfalls
from fairstats.metrics.strata import (
    CountsByStratum,
    is_informative,
    mantel_haenszel_odds_ratio,
    mantel_haenszel_ratio,
    summed_shortfalls,
)
from fairstats.records import Limits, Undefined, attempt
from fairstats.results.groups import RateFigures
from fairstats.results.strata import StrataDetail, StratifiedFigures, Stratum

_MOST_STRATA_LISTED: dict[Effort, int] = {"full": 40, "low": 10}


def combined_method(threshold: float) -> Method[CountsByStratum]:
    return Method(
        ratio=mantel_haenszel_ratio,
        favourable_ratio=lambda *sides: mantel_haenszel_ratio(*(side.favourable(adverse=True) for side in sides)),
        exact_test=exact_stratified_test,
        chi_square_test=cmh_test,
        interval=partial(stratified_ratio_interval, threshold=threshold),
        bootstrap=lambda *_: Undefined.because("bootstrap_pooled_only"),
        shortfalls=summed_shortfalls,
        null=stratified_null,
        names={
            "impact_ratio": "mantel_haenszel",
            "odds_ratio": "mantel_haenszel",
            "p_exact": "exact_conditional",
            "p_chi_square": "cochran_mantel_haenszel",
            "p_breslow_day": "breslow_day_tarone",
            "ratio_interval": "greenland_robins",
        },
    )


def stratified_figures(
    found: RateFigures,
    names: tuple[str, str],
    groups: Mapping[str, CountsByStratum],
    repeated: Repeated,
    strata: Sequence[str],
    options: SelectionOptions,
) -> StratifiedFigures:
    """`names` are the group's and the reference's."""
    group, reference = (groups[name] for name in names)
    if found.p_exact is None:
        why = Undefined(found.reasons["p_exact"])
        return StratifiedFigures(odds_ratio=why, p_breslow_day=why, p_homogeneity=why)
    breslow_day = attempt(breslow_day_test, group, reference)
    effect = repeated.effect_within_strata(*names)
    homogeneity = strata_differ(group, reference, effect, options)
    pairs = {at: (group.at(at), reference.at(at)) for at in np.flatnonzero(is_informative(group, reference)).tolist()}
    sides = [_favours(*pair, adverse=options.adverse) for pair in pairs.values()]
    largest = sorted(pairs, key=lambda at: -(pairs[at][0].n + pairs[at][1].n))[: _MOST_STRATA_LISTED[options.effort]]
    pooled = attempt(impact_ratio, group.total, reference.total, adverse=options.adverse)
    pooled_ratio = None if isinstance(pooled, Undefined) else float(pooled)
    detail = StrataDetail(
        strata=int(np.count_nonzero(group.n + reference.n)),
        informative=len(pairs),
        favouring_group=sides.count("group"),
        favouring_reference=sides.count("reference"),
        largest=tuple(
            _stratum(strata[at], *pairs[at], repeated.in_stratum(at, *names), options) for at in sorted(largest)
        ),
        homogeneity_method=homogeneity.method or None,
        homogeneity_is_upper_bound=bool(homogeneity.is_upper_bound),
        differ=bool(homogeneity and homogeneity.p < options.alpha),
        against_pooled=_against_pooled(found, group.total, reference.total, repeated.overall(*names), options),
        pooled_ratio=pooled_ratio,
        shifted=_is_outside(pooled_ratio, found.ratio_interval),
        mostly_apart=_mostly_apart(group, reference),
        reference_mostly_apart=_mostly_apart(reference, group),
    )
    return StratifiedFigures(
        odds_ratio=attempt(mantel_haenszel_odds_ratio, group, reference),
        p_breslow_day=COUNTS_ROWS if breslow_day and effect > 1 else breslow_day.p,
        p_homogeneity=homogeneity.p,
        within_strata=detail,
    )


def strata_differ(
    group: CountsByStratum, reference: CountsByStratum, design_effect: float, options: SelectionOptions
) -> EstimatedP | Undefined:
    """The test of whether the gap is the same in every stratum."""
    test = attempt(homogeneity_test, group, reference, seed=options.seed, effort=options.effort)
    return test and deflated(test, design_effect, int(is_informative(group, reference).sum()) - 1)


def _mostly_apart(one: CountsByStratum, other: CountsByStratum) -> bool:
    return bool(2 * one.n[other.n > 0].sum() < one.n.sum())


def _is_outside(ratio: float | None, interval: Limits | None) -> bool:
    if ratio is None or interval is None:
        return False
    low, high = interval
    return ratio < low or (high is not None and ratio > high)


def _favours(group: Counts, reference: Counts, *, adverse: bool) -> Literal["group", "reference", "neither"]:
    if group.selected * reference.n == reference.selected * group.n:
        return "neither"
    return "reference" if is_behind(group, reference, adverse=adverse) else "group"


def _stratum(
    name: str, group: Counts, reference: Counts, people: tuple[People, People], options: SelectionOptions
) -> Stratum:
    exact, adverse = fisher_test(group, reference), options.adverse
    clustered = cluster_adjusted(*people, exact, options.alpha, options)
    interval = (
        clustered.interval if clustered else koopman_interval(group, reference, alpha=options.alpha, adverse=adverse)
    )
    return Stratum(
        stratum=name,
        n=group.n,
        selected=group.selected,
        reference_n=reference.n,
        reference_selected=reference.selected,
        impact_ratio=attempt(impact_ratio, group, reference, adverse=adverse),
        ratio_interval=interval.limits,
        p_exact=exact.p,
        log10_p_exact=exact.log10_p,
        p_clustered=clustered.test.p if clustered else None,
        shortfall=shortfalls(group, reference, adverse=adverse).to_expected,
        favours=_favours(group, reference, adverse=adverse),
        significant=(clustered.test if clustered else exact).p < options.alpha,
    )


def _against_pooled(
    combined: RateFigures, group: Counts, reference: Counts, people: tuple[People, People], options: SelectionOptions
) -> Literal["agrees", "disappears", "reverses", "appears"]:
    """A gap counts here only where it is significant, so that noise about zero is never called a reversal."""
    exact = fisher_test(group, reference)
    clustered = cluster_adjusted(*people, exact, options.alpha, options)
    pooled_gap = (clustered.test if clustered else exact).p < options.alpha
    if combined.test and combined.test.p >= options.alpha:
        return "disappears" if pooled_gap else "agrees"
    if not pooled_gap:
        return "appears"
    is_same_side = is_behind(group, reference, adverse=options.adverse) == ((combined.shortfall or 0) > 0)
    return "agrees" if is_same_side else "reverses"
