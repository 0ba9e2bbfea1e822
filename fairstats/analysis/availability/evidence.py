"""The comparison of a group's share with its benchmark."""

from collections.abc import Iterator

from fairstats.analysis.comparing import TableContext, Tested
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.inference.availability import availability_test
from fairstats.inference.multiplicity import ReportTest, binomial_null
from fairstats.messages import reason
from fairstats.metrics.counts import Counts
from fairstats.results.availability import Availability
from fairstats.results.comparisons import Strength
from fairstats.results.findings import FLAGGED
from fairstats.results.groups import FEWEST_PEOPLE


def share_comparisons(share: Availability, options: SelectionOptions) -> Iterator[Tested]:
    if share.p_exact is None:
        return
    if clustered := share.clustered:
        test = ReportTest(p=clustered.p, log10_p=clustered.log10_p)
    else:
        test = ReportTest(
            p=share.p_exact, log10_p=share.log10_p_exact, null=binomial_null(share.chosen, share.benchmark)
        )
    context = TableContext(by=(share.by,), split=share.split, options=options)
    found = context.record(
        share.group,
        None,
        "share",
        basis="availability",
        verdict=context.verdict(test.p, share.shortfall > 0),
        strength=_strength(share, options),
        finding=share.finding,
        impact_ratio=share.ratio,
        ratio_interval=share.ratio_interval,
        z=clustered.z if clustered else share.z,
        shortfall=share.shortfall,
        p=test.p,
        log10_p=test.log10_p,
        n=share.chosen,
        selected=share.members,
        distinct_people=clustered and clustered.people,
        design_effect=clustered and clustered.design_effect,
        value=share.share,
        against_value=share.benchmark,
        reasons={"against": reason("against_benchmark")}
        | ({"impact_ratio": share.reasons["ratio"]} if share.ratio is None else {}),
    )
    yield Tested(test, (found,))


def _strength(share: Availability, options: SelectionOptions) -> Strength | None:
    if share.finding not in FLAGGED:
        return None
    if share.finding == "ratio_only" or (share.clustered and (share.clustered.people or 0) < FEWEST_PEOPLE):
        return "weak"
    if share.chosen < options.weak_under:
        one_changed = Counts(share.members + (-1 if options.adverse else 1), share.chosen)
        if availability_test(one_changed, share.benchmark).exact.p >= options.alpha:
            return "weak"
    return "suggestive"
