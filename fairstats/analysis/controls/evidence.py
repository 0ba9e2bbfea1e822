"""The comparisons of two groups after the controls."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

from fairstats.analysis.comparing import Side, TableContext, Tested
from fairstats.inference.multiplicity import ReportTest
from fairstats.metrics.counts import Counts
from fairstats.records import Undefined
from fairstats.results.comparisons import AfterControls
from fairstats.results.controls import NOTABLE_SHARE_MOVED, Refit, Regression

Fits = Mapping[tuple[str, str], Regression]
"""By group and the group that it is set against."""


def control_comparisons(context: TableContext, fits: Fits, *, is_weighed: bool) -> Iterator[Tested]:
    fitted = {pair: model for pair, model in fits.items() if model.gap_interval}
    for (group, against), model in fitted.items():
        test, repeats = _test(model), context.repeats(group, against, as_copies=False)
        found = context.gap(
            "adjusted_rate",
            Side.of(group, Counts(model.selected, model.n)),
            Side.of(against, Counts(model.reference_selected, model.reference_n)),
            basis="controls",
            test=test,
            is_behind=_is_behind(model.best.adjusted_gap, context),
            gap=model.best.adjusted_gap,
            interval=model.best.gap_interval,
            repeats=repeats and repeats._replace(design_effect=model.design_effect or repeats.design_effect),
            is_evidence=is_weighed,
            p_report=Undefined.because(f"doubt.{model.doubt}") if model.doubt else None,
        )
        yield Tested(test if is_weighed else None, (found,))
    yield from context.untested_pairs(len(fitted)) if is_weighed else ()


def after_controls(
    context: TableContext, fits: Fits, groups: Mapping[str, Counts]
) -> dict[tuple[str, str], AfterControls]:
    """What the controls do to a raw gap, from either side of each model. `groups` hold those without a control too."""
    return {
        (one, other) if sign > 0 else (other, one): _after(model, sign, groups[one].rate - groups[other].rate, context)
        for (one, other), model in fits.items()
        if model.gap_interval
        for sign in (1, -1)
    }


def _after(model: Regression, sign: int, whole_gap: Fraction, context: TableContext) -> AfterControls:
    def is_against(fit: Regression | Refit, p: float) -> bool:
        return p < context.options.alpha and _is_behind(sign * (fit.adjusted_gap or 0.0), context)

    if is_against(model, _test(model).p):
        return "remains"
    if model.missing and whole_gap and (model.raw_gap or 0.0) / whole_gap <= 1 - NOTABLE_SHARE_MOVED:
        return "left_out"
    # A model that is merely imprecise has accounted for nothing.
    raw, ends = sign * (model.raw_gap or 0.0), [sign * end for fit in model.fits for end in fit.gap_interval or ()]
    is_smaller = raw > max(ends) if context.options.adverse else raw < min(ends)
    is_disputed = any(is_against(refit, refit.p_regression) for refit in model.refits)
    return "accounted_for" if is_smaller and not is_disputed else "not_significant"


def _test(model: Regression) -> ReportTest:
    """That of the fit with the largest p, so that a conclusion needs them all."""
    is_one_way = all(refit.adjusted_gap * (model.adjusted_gap or 0.0) > 0 for refit in model.refits)
    tests = [(fit.log10_p_regression or 0.0, fit.p_regression or 0.0) for fit in model.fits]
    log10_p, p = max(tests) if is_one_way else (0.0, 1.0)
    return ReportTest(p=p, log10_p=log10_p)


def _is_behind(gap: float | None, context: TableContext) -> bool:
    return ((gap or 0.0) > 0) == context.options.adverse
