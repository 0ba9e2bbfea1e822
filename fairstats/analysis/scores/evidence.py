"""The comparisons of two groups' mean scores."""

from collections.abc import Iterator, Mapping
from itertools import combinations

from fairstats.analysis.comparing import Side, TableContext, Tested, widened
from fairstats.inference.clustered import deflated_p
from fairstats.inference.multiplicity import ReportTest
from fairstats.inference.scores import Moments, welch_from_moments, with_least_spread
from fairstats.records import attempt


def score_comparisons(context: TableContext, groups: Mapping[str, Moments], *, is_weighed: bool) -> Iterator[Tested]:
    """They are weighed only where a score alone makes the decision, and then for every pair."""
    options, reference = context.options, context.reference
    worst_first = sorted(groups, key=lambda name: groups[name].mean, reverse=options.adverse)
    for worse, better in combinations(worst_first, 2):
        if reference not in (worse, better) and (context.is_fixed or not is_weighed):
            continue
        name, against = (better, worse) if worse == reference else (worse, better)
        ours, theirs = with_least_spread(groups[name], groups[against])
        if not (welch := attempt(welch_from_moments, ours, theirs, alpha=options.alpha)):
            continue
        p, log10_p, interval = welch.p, welch.log10_p, welch.interval.limits
        if repeats := context.repeats(name, against, as_copies=True):
            p, log10_p = deflated_p(log10_p, repeats.design_effect)
            interval = widened(interval, welch.difference, repeats.design_effect)
        test = ReportTest(p=p, log10_p=log10_p)
        found = context.gap(
            "score",
            Side(name, ours.n, ours.mean),
            Side(against, theirs.n, theirs.mean),
            basis="score",
            test=test,
            is_behind=name == worse,
            gap=welch.difference,
            interval=interval,
            repeats=repeats,
            is_evidence=is_weighed,
        )
        yield Tested(test if is_weighed else None, (found,))
