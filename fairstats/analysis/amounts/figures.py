"""The parts of a group's row, from its averages, its model and its rank test."""

import math
from fractions import Fraction
from typing import Literal

from fairstats.analysis.amounts.people import AmountOptions
from fairstats.inference.amount_model import AdjustedGap
from fairstats.inference.ranks import RankTest
from fairstats.metrics.amounts import relative_gap
from fairstats.records import Undefined, attempt
from fairstats.results.amounts import (
    AmountComparison,
    AmountGroup,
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
    return AmountGroup.joining(row, _raw_gaps(row, reference), _in_money(row, reference, options))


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


def modelled(gap: AdjustedGap, options: AmountOptions) -> tuple[ModelGap, AmountTest]:
    behind = _behind(gap.coefficient, options)
    if gap.hc3 is None or gap.classical is None:
        errors = dict.fromkeys(("standard_error", "df", "classical_error", "interval"), gap.untested)
        found = ModelGap(coefficient=gap.coefficient, adjusted_gap=gap.adjusted_gap, **errors)
        return found, AmountTest(p=gap.untested, behind=behind)
    test = gap.hc3 if options.errors == "hc3" else gap.classical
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
    )
    return found, AmountTest(tested_by="model", p=test.p, log10_p=test.log10_p, behind=behind)


def explained(gap: AdjustedGap) -> GapExplained:
    return GapExplained(
        explained=gap.explained,
        explained_by=tuple(ExplainedPart(controls=each.controls, part=each.part) for each in gap.explained_by),
        steps=tuple(GapStep(control=each.control, coefficient=each.coefficient, gap=each.gap) for each in gap.steps),
    )


def _in_money(row: AmountGroup, reference: GroupAverages, options: AmountOptions) -> GapInMoney | None:
    """Only each side's size and mean are used, so that a cost tells no more than they do."""
    if row.coefficient is None or row.adjusted_gap is None:
        return None
    gap, interval, mean = row.adjusted_gap, row.interval or Undefined(row.reasons["interval"]), _mean(row)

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
            cost_to_close=0.0 - row.n * gap,
            reference_cost_to_close=reference.n * gap,
        )
    closed, theirs = mean if isinstance(mean, Undefined) else mean * math.exp(-row.coefficient), _mean(reference)
    return GapInMoney(
        mean_without_gap=closed or None,
        gap_in_percent=gap,
        percent_interval=interval,
        gap_in_money=closed and closed * gap,
        money_interval=times(closed) if closed else None,
        cost_to_close=closed and 0.0 - row.n * closed * gap,
        reference_cost_to_close=theirs and reference.n * theirs * gap,
    )


def ranked(test: RankTest | Undefined, options: AmountOptions, *, within_controls: bool = False) -> AmountTest:
    if isinstance(test, Undefined):
        return AmountTest(p=test)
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
