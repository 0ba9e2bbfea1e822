"""The comparisons of two groups on each fairness criterion. Only a gap beyond its tolerance is evidence."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from fairstats.analysis.comparing import About, Side, TableContext, Tested
from fairstats.inference.clustered import deflated_p
from fairstats.inference.fisher import fisher_test
from fairstats.inference.multiplicity import ReportTest, fisher_null
from fairstats.metrics.counts import Counts
from fairstats.records import Undefined
from fairstats.results.comparisons import Comparison
from fairstats.results.fairness import RATE_OF, Criterion, CriterionGap, CriterionName, Prediction

# Where yes is the bad outcome, a higher value is the worse one for a group, but for these. Otherwise it is the reverse.
_LOWER_IS_WORSE: tuple[CriterionName, ...] = (
    "equal_positive_predictive_value",
    "equal_false_negative_rates",
    "calibration_within_groups",
)


def criterion_comparisons(
    context: TableContext, criteria: Iterable[Criterion], prediction: Prediction
) -> Iterator[Tested]:
    # A tool's errors can fall harder on a named reference, too.
    context = replace(context, is_fixed=False, ignores_strata=False)
    for criterion in criteria:
        # Error-rate balance only joins two of the others.
        if criterion.p is None or criterion.name == "error_rate_balance":
            continue
        gaps = [(gap, gap.against) for gap in criterion.comparisons if gap.against is not None and gap.gap is not None]
        if criterion.name not in RATE_OF:
            # One test of all the groups, which already allows for repeats.
            p = (criterion.p_parts or {}).get("across_groups", criterion.p)
            test = ReportTest(p=p, log10_p=math.log10(p) if p and p != criterion.p else criterion.log10_p)
            found = tuple(_comparison(context, criterion, *each, test, {}) for each in gaps)
            yield Tested(test, found, About(context, criterion.name))
            continue
        for gap, against in gaps:
            rates = {name: getattr(prediction.groups[name], RATE_OF[criterion.name]) for name in (gap.group, against)}
            counts = {name: Counts(rate.count, rate.n) for name, rate in rates.items()}
            exact = fisher_test(*counts.values())
            test = ReportTest(p=exact.p, log10_p=exact.log10_p, null=fisher_null(*counts.values()))
            if repeats := context.repeats(gap.group, against, as_copies=True):
                p, log10_p = deflated_p(exact.log10_p, repeats.design_effect)
                test = ReportTest(p=p, log10_p=log10_p)
            yield Tested(test, (_comparison(context, criterion, gap, against, test, counts),))


def _comparison(
    context: TableContext,
    criterion: Criterion,
    gap: CriterionGap,
    against: str,
    test: ReportTest,
    counts: Mapping[str, Counts],
) -> Comparison:
    assert gap.gap is not None
    is_difference = criterion.scale == "difference"
    equal = 0 if is_difference else 1
    higher_is_worse = (criterion.name in _LOWER_IS_WORSE) != context.options.adverse
    # A test of all groups at once does not say which of them differ, so there the whole interval must be outside.
    is_own_test = bool(counts) or len(criterion.values) == 2
    low, high = (gap.gap, gap.gap) if is_own_test else gap.interval or (-math.inf, None)

    def is_outside(limits: tuple[float, float] | None) -> bool:
        return limits is not None and (low > limits[1] or (high is not None and high < limits[0]))

    ours, theirs = (
        Side(name, criterion.people[name], criterion.values[name], counts[name].selected if counts else None)
        for name in (gap.group, against)
    )
    return context.gap(
        "criterion",
        ours,
        theirs,
        basis="criterion",
        criterion=criterion.name,
        test=test if is_own_test or is_outside((equal, equal)) else Undefined.because("tested_with_all_groups"),
        is_behind=(gap.gap > equal) == (higher_is_worse or criterion.name == "equal_overall_error_rates"),
        gap=gap.gap if is_difference else None,
        interval=gap.interval if is_difference else None,
        repeats=context.repeats(gap.group, against, as_copies=True),
        is_evidence=criterion.verdict == "differs" and is_outside(criterion.tolerance),
        finding=Undefined.because("criterion_has_no_finding"),
        also_meets=("beyond_tolerance",),
    )
