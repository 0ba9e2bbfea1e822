"""Scores compared between groups, and the impact ratio at other cutoffs."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from fairstats.analysis.comparing import TableContext, widened
from fairstats.analysis.pools import Pool
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.analysis.selection.roles import Roles, pick_reference
from fairstats.inference.clustered import deflated_p
from fairstats.inference.results import Effort, PValue
from fairstats.inference.scores import rank_sum_test, standardised_difference, welch_test
from fairstats.ingest.tally import ACTUAL, SCORE
from fairstats.metrics.counts import Counts
from fairstats.metrics.ratios import impact_ratio, meets_threshold
from fairstats.metrics.scores import ScoreCounts
from fairstats.records import Undefined, attempt
from fairstats.results.scores import CutoffCurve, CutoffPoint, ScoreComparison, ScoreFigures

_MOST_CUTOFFS: dict[Effort, int] = {"full": 100, "low": 20}


@dataclass(frozen=True, slots=True)
class Scores:
    groups: dict[str, ScoreFigures]
    cutoffs: CutoffCurve | None
    """Only where the decision is a cutoff on the score."""


def scores_by_group(pool: Pool, roles: Roles) -> dict[str, ScoreCounts]:
    scores = pool.values(SCORE)
    members = {name: ~np.isnan(scores) & (pool.codes == pool.grouping.names.index(name)) for name in roles.compared}
    return {name: ScoreCounts(scores[own], pool.people[own]) for name, own in members.items()}


def compare_scores(
    context: TableContext, pool: Pool, groups: Mapping[str, ScoreCounts], cutoff: float | None
) -> Scores:
    scores, options, reference = pool.values(SCORE), context.options, context.reference or ""
    scored = ~np.isnan(scores)
    figures = {name: ScoreFigures(scores=_comparison(context, groups, name, reference)) for name in groups}
    lowest_yes, highest_no = scores[pool.yes].min(initial=np.inf), scores[~pool.yes].max(initial=-np.inf)
    if not scored.all() or lowest_yes <= highest_no:
        return Scores(figures, None)
    everyone, most = ScoreCounts(scores, pool.people), _MOST_CUTOFFS[options.effort]
    used = cutoff if cutoff is not None else float(lowest_yes) if np.isfinite(lowest_yes) else None
    cutoffs = _cutoffs(everyone, used, most)
    rates = everyone.selected_at(cutoffs) / everyone.n
    selected = {name: group.selected_at(cutoffs).tolist() for name, group in groups.items()}
    points, accuracy = [], _accuracy(pool, scores, cutoffs)
    for at, each in enumerate(cutoffs.tolist()):
        counts = {name: Counts(selected[name][at], group.n) for name, group in groups.items()}
        point = _point(each, rates[at], counts, reference, context.is_fixed, options)
        points.append(point.model_copy(update={"accuracy": accuracy[at]}) if accuracy else point)
    curve = CutoffCurve(points=tuple(points), every_score=len(everyone.values) <= most, used=used)
    return Scores(figures, curve if len(points) > 1 else None)


def _comparison(context: TableContext, groups: Mapping[str, ScoreCounts], name: str, against: str) -> ScoreComparison:
    group, reference, alpha = groups[name], groups[against], context.options.alpha
    mean, sd = attempt(lambda: group.mean), attempt(lambda: group.standard_deviation)
    if name == against:
        return ScoreComparison(n=group.n, mean=mean, sd=sd)
    effect = repeats.design_effect if (repeats := context.repeats(name, against, as_copies=True)) else None
    gap = attempt(standardised_difference, group, reference, alpha=alpha)
    welch = attempt(welch_test, group, reference, alpha=alpha)

    def p_of(test: PValue | Undefined) -> float | Undefined:
        return deflated_p(test.log10_p, effect)[0] if test and effect else test.p

    return ScoreComparison(
        n=group.n,
        mean=mean,
        sd=sd,
        standardised_difference=gap.value,
        standardised_difference_interval=widened(gap.interval.limits, gap.value, effect)
        if gap and effect
        else gap.interval.limits,
        welch_t=welch.t / math.sqrt(effect) if welch and effect else welch.t,
        p_welch=p_of(welch),
        p_rank_sum=p_of(attempt(rank_sum_test, group, reference)),
    )


def _cutoffs(everyone: ScoreCounts, used: float | None, most: int) -> NDArray[np.float64]:
    values = everyone.values
    if len(values) > most:
        values = values[np.searchsorted(everyone.weights.cumsum(), everyone.n * np.arange(1, most) / most, "right")]
    # A cutoff at the lowest score selects everyone, which is no alternative.
    return np.unique([*values[values > everyone.values[0]], *([] if used is None else [used])])


def _accuracy(pool: Pool, scores: NDArray[np.float64], cutoffs: NDArray[np.float64]) -> list[float] | None:
    """Outcomes that are known after only one decision cannot judge another cutoff."""
    if ACTUAL not in pool.all_cells:
        return None
    actual = pool.all_cells[ACTUAL].to_numpy(dtype=np.int8, na_value=-1)[pool.rows]
    if len(np.unique(pool.yes[actual >= 0])) < 2:
        return None
    had, lacked = (ScoreCounts(scores[actual == each], pool.people[actual == each]) for each in (1, 0))
    right = had.selected_at(cutoffs) + lacked.n - lacked.selected_at(cutoffs)
    return list((right / (had.n + lacked.n)).tolist())


def _point(
    cutoff: float, rate: float, groups: Mapping[str, Counts], reference: str, fixed: bool, options: SelectionOptions
) -> CutoffPoint:
    def ratios(against: str) -> dict[str, Fraction]:
        found = {name: attempt(impact_ratio, groups[name], groups[against], adverse=options.adverse) for name in groups}
        return {name: ratio for name, ratio in found.items() if not isinstance(ratio, Undefined)}

    own = ratios(reference if fixed else pick_reference(groups, options).name).values()
    return CutoffPoint(
        cutoff=cutoff,
        rate=rate,
        ratios=dict.fromkeys(groups) | ratios(reference),
        all_meet_threshold=bool(own) and meets_threshold(min(own), options.threshold),
    )
