"""The parts of a group's row, from its averages, its model and its rank test."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Literal

from fairstats.analysis.amounts.people import AmountOptions
from fairstats.inference.amount_model import AdjustedGap, AmountModel, GapTest, as_gap
from fairstats.inference.gap_parts import GapParts
from fairstats.inference.ranks import RankTest
from fairstats.metrics.amounts import relative_gap
from fairstats.records import Undefined, attempt
from fairstats.results.amounts import (
    AmountComparison,
    AmountGroup,
    AmountPair,
    AmountTest,
    ExplainedPart,
    GapExplained,
    GapInMoney,
    GapStep,
    GroupAverages,
    ModelGap,
    Ranks,
    RawGaps,
)

Figure = float | Undefined


def _mean(group: GroupAverages) -> Figure:
    return Undefined(group.reasons["mean"]) if group.mean is None else group.mean


def _median(group: GroupAverages) -> Figure:
    return Undefined(group.reasons["median"]) if group.median is None else group.median


def beside(row: AmountGroup, reference: GroupAverages, options: AmountOptions) -> AmountGroup:
    """The row with every figure that follows from the two sides' averages, as those now stand."""
    return AmountGroup.joining(row, _raw_gaps(row, reference), _in_money(row, row, reference, options))


def pair_beside(pair: AmountPair, rows: Mapping[str, GroupAverages], options: AmountOptions) -> AmountPair:
    """The same for a pair. `rows` are by group."""
    ours, theirs = rows[pair.group], rows[pair.against]
    return AmountPair.joining(pair, _raw_gaps(ours, theirs), _in_money(pair, ours, theirs, options))


def cost_to_close(coefficient: float, group: GroupAverages, options: AmountOptions) -> Figure:
    """Only the group's size and mean are used, so that a cost tells no more than they do."""
    if options.scale == "linear":
        return 0.0 - group.n * coefficient
    return (mean := _mean(group)) and 0.0 + group.n * mean * math.expm1(-coefficient)


def _raw_gaps(ours: GroupAverages, theirs: GroupAverages) -> RawGaps:
    return RawGaps(mean_gap=_raw_gap(_mean(ours), _mean(theirs)), median_gap=_raw_gap(_median(ours), _median(theirs)))


def _raw_gap(ours: Figure, theirs: Figure) -> Figure:
    if isinstance(ours, Undefined):
        return ours
    if isinstance(theirs, Undefined):
        return Undefined.because("reference_average_withheld")
    return attempt(lambda: float(relative_gap(group=Fraction(repr(ours)), reference=Fraction(repr(theirs)))))


def unmodelled(why: Undefined) -> AmountComparison:
    gap = ModelGap(coefficient=why, standard_error=why, df=why, classical_error=why, adjusted_gap=why, interval=why)
    return AmountComparison.joining(gap, GapExplained(explained=why), GapInMoney(cost_to_close=why))


def deciding(gap: AdjustedGap, options: AmountOptions) -> GapTest | None:
    return gap.hc3 if options.errors == "hc3" else gap.classical


def modelled(
    gap: AdjustedGap, options: AmountOptions, *, measures_disagree: bool = False
) -> tuple[ModelGap, AmountTest]:
    behind, test = _behind(gap.coefficient, options), deciding(gap, options)
    if not (test and gap.hc3 and gap.classical):
        why = Undefined.because("exact_fit")
        errors = dict.fromkeys(("standard_error", "df", "classical_error", "interval"), why)
        found = ModelGap(coefficient=gap.coefficient, adjusted_gap=gap.adjusted_gap, **errors)
        return found, AmountTest(p=why, behind=behind)
    is_bounded = math.isfinite(test.interval.high) and (options.scale == "linear" or test.interval.low > -1)
    found = ModelGap(
        coefficient=gap.coefficient,
        adjusted_gap=gap.adjusted_gap,
        standard_error=test.standard_error,
        df=test.degrees_of_freedom,
        interval=test.interval.limits if is_bounded else Undefined.because("interval_too_wide"),
        hc3_error=gap.hc3.standard_error,
        p_hc3=gap.hc3.p,
        classical_error=gap.classical.standard_error,
        p_classical=gap.classical.p,
        errors_disagree=(gap.hc3.p < options.alpha) != (gap.classical.p < options.alpha) or None,
        measures_disagree=measures_disagree or None,
    )
    return found, AmountTest(tested_by="model", p=test.p, log10_p=test.log10_p, behind=behind)


def explained(model: AmountModel, parts: GapParts, group: int, against: int, gap: AdjustedGap) -> GapExplained:
    steps, added = parts.steps(group, against, gap), [None, *(term.name for term in model.controls)]
    return GapExplained(
        explained=steps[0] - steps[-1],
        explained_by=tuple(ExplainedPart(**each._asdict()) for each in parts.explained_by(group, against, gap)),
        steps=tuple(
            GapStep(control=name, coefficient=step, gap=as_gap(step, model.scale))
            for name, step in zip(added, steps, strict=True)
        ),
    )


def _in_money(row: ModelGap, ours: GroupAverages, theirs: GroupAverages, options: AmountOptions) -> GapInMoney | None:
    if row.coefficient is None or row.adjusted_gap is None:
        return None
    gap, interval, mean = row.adjusted_gap, row.interval or Undefined(row.reasons["interval"]), _mean(ours)
    costs = {
        "cost_to_close": cost_to_close(row.coefficient, ours, options),
        "reference_cost_to_close": cost_to_close(-row.coefficient, theirs, options),
    }
    if row.measures_disagree and not options.control:
        mean = Undefined.because("measures_disagree")
        costs = dict.fromkeys(costs, mean)

    def times(factor: float) -> tuple[float, float] | Undefined:
        return interval if isinstance(interval, Undefined) else (interval[0] * factor, interval[1] * factor)

    if options.scale == "linear":
        base = None if isinstance(mean, Undefined) or mean <= gap else mean - gap
        return GapInMoney(
            mean_without_gap=base,
            gap_in_percent=gap / base if base else _raw_gap(mean, mean if isinstance(mean, Undefined) else mean - gap),
            percent_interval=times(1 / base) if base else None,
            gap_in_money=gap,
            money_interval=interval,
            **costs,
        )
    closed = mean if isinstance(mean, Undefined) else mean * math.exp(-row.coefficient)
    return GapInMoney(
        mean_without_gap=closed or None,
        gap_in_percent=gap,
        percent_interval=interval,
        gap_in_money=closed and closed * gap,
        money_interval=times(closed) if closed else None,
        **costs,
    )


def ranked(test: RankTest, options: AmountOptions, *, within_controls: bool) -> AmountTest:
    ranks = Ranks(
        share_higher=test.share_higher,
        z=test.z,
        p=test.p,
        log10_p=test.log10_p,
        method=test.method,
        within_controls=within_controls,
        tested=test.group_tested,
        reference_tested=test.reference_tested,
    )
    behind = _behind(test.direction, options)
    return AmountTest(tested_by="ranks", p=test.p, log10_p=test.log10_p, behind=behind, ranks=ranks)


def _behind(difference: float, options: AmountOptions) -> Literal["group", "reference"] | None:
    return None if not difference else "group" if (difference > 0) == options.adverse else "reference"
