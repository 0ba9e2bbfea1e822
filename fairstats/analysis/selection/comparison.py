"""One group against the reference: the figures that pooled and combined analyses share, and the finding."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Generic, TypeVar

from fairstats.analysis.selection.options import SelectionOptions
from fairstats.analysis.selection.repeats import ClusterAdjusted, Repeated
from fairstats.analysis.selection.roles import Roles
from fairstats.inference.chi_square import ChiSquareTest
from fairstats.inference.holm import holm
from fairstats.inference.multiplicity import Null, ReportTest
from fairstats.inference.results import ExactTest, Interval, PValue
from fairstats.inference.strata import CmhTest
from fairstats.metrics.counts import Counts
from fairstats.metrics.ratios import FOUR_FIFTHS, Shortfalls, meets_threshold
from fairstats.metrics.strata import CountsByStratum
from fairstats.records import Undefined, attempt
from fairstats.results.evidence import Fragility
from fairstats.results.findings import Finding, finding
from fairstats.results.groups import Pair, RateFigures

Data = TypeVar("Data", Counts, CountsByStratum)

COUNTS_ROWS = Undefined.because("counts_rows")
_NOBODY = Repeated({})


@dataclass(frozen=True, kw_only=True)
class Method(Generic[Data]):
    """How two groups are compared. Each function takes the group's data, the reference's and `adverse`."""

    ratio: Callable[..., Fraction]
    favourable_ratio: Callable[[Data, Data], Fraction]
    exact_test: Callable[..., ExactTest]
    chi_square_test: Callable[..., ChiSquareTest | CmhTest]
    interval: Callable[..., Interval]
    bootstrap: Callable[[Data, Data, Interval | Undefined, float], Interval | Undefined]
    """Takes the ratio's other interval, and the level."""
    shortfalls: Callable[..., Shortfalls]
    null: Callable[[Data, Data], Null]
    names: dict[str, str]


@dataclass(frozen=True, slots=True)
class Compared:
    groups: dict[str, RateFigures]
    """Of every group in the data, against the reference."""
    pairs: dict[tuple[str, str], RateFigures]
    """The other gaps that survive the adjustment for all pairs, by the group that is behind and the one ahead."""
    tests: dict[tuple[str, str], ReportTest]
    """Of every pair in the table's family that could be tested."""
    methods: dict[str, str]


def compare_groups(
    data: Mapping[str, Data],
    roles: Roles,
    method: Method[Data],
    options: SelectionOptions,
    repeated: Repeated = _NOBODY,
) -> Compared:
    found = Compared({}, {}, {}, dict(method.names))
    exact = [attempt(method.exact_test, data[one], data[other], adverse=options.adverse) for one, other in roles.family]
    alpha = roles.interval_alpha(options)
    by_people = [
        repeated.adjusted(*pair, test, alpha, options) if test else None
        for pair, test in zip(roles.family, exact, strict=True)
    ]
    deciding = [clustered.test if clustered else test for clustered, test in zip(by_people, exact, strict=True)]
    adjustment = "holm_against_reference" if roles.fixed else "holm_all_pairs"
    # A pair that cannot be tested stays in the family.
    adjusted = holm([test or PValue(p=1.0, log10_p=0.0, method="untestable") for test in deciding], method=adjustment)
    for (one, other), test, clustered, p in zip(roles.family, exact, by_people, adjusted, strict=True):
        if other == roles.reference:
            found.groups[one], interval = compare(data[one], data[other], test, p, alpha, method, options, clustered)
            found.methods["p_adjusted"] = adjustment
            if interval and interval.method != method.names["ratio_interval"]:
                found.methods[f"ratio_interval.{one}"] = interval.method
        if clustered:
            found.tests[one, other] = ReportTest(p=clustered.test.p, log10_p=clustered.test.log10_p)
        elif test:
            null = method.null(data[one], data[other])
            found.tests[one, other] = ReportTest(p=test.p, log10_p=test.log10_p, null=null)
        if test and p.p < options.alpha and not roles.fixed:
            is_behind = method.shortfalls(data[one], data[other], adverse=options.adverse).to_expected > 0
            behind, ahead = (one, other) if is_behind else (other, one)
            if ahead != roles.reference:
                own = test if is_behind else method.exact_test(data[behind], data[ahead], adverse=options.adverse)
                turned = clustered and repeated.adjusted(behind, ahead, own, alpha, options)
                found.pairs[behind, ahead], _ = compare(
                    data[behind], data[ahead], own, p, alpha, method, options, turned
                )
    return replace(found, groups={name: found.groups.get(name) or _not_compared(name, roles) for name in data})


def compare(
    group: Data,
    reference: Data,
    exact: ExactTest | Undefined,
    adjusted: PValue,
    interval_alpha: float,
    method: Method[Data],
    options: SelectionOptions,
    clustered: ClusterAdjusted | None = None,
) -> tuple[RateFigures, Interval | Undefined]:
    """The comparison, and its interval with the name of the method."""
    if isinstance(exact, Undefined):
        return RateFigures.undefined(exact, finding="not_assessable"), exact
    adverse, threshold = options.adverse, options.threshold
    short = method.shortfalls(group, reference, threshold=threshold, adverse=adverse)
    is_against = short.to_expected > 0
    chi_square = attempt(method.chi_square_test, group, reference, adverse=adverse)
    interval = attempt(method.interval, group, reference, alpha=interval_alpha, adverse=adverse)
    shown = interval = clustered.interval if clustered and interval else interval
    ratio = interval if isinstance(interval, Undefined) else attempt(method.ratio, group, reference, adverse=adverse)
    favourable = attempt(method.favourable_ratio, group, reference) if adverse else None
    verdict: Finding = "not_assessable"
    if interval and not isinstance(ratio, Undefined):
        verdict = finding(
            meets_threshold=meets_threshold(ratio, threshold),
            significant=is_against
            and (adjusted if options.adjust else clustered.test if clustered else exact).p < options.alpha,
            interval_reaches_below=interval.low < threshold,
        )
    elif isinstance(ratio, Undefined) and not interval.low:
        # An interval from 0 to no limit says nothing.
        shown = ratio
    resampled = method.bootstrap(group, reference, shown, interval_alpha)
    if resampled and clustered and not clustered.record.is_slight:
        resampled = COUNTS_ROWS
    comparison = RateFigures(
        impact_ratio=ratio,
        passes_80_percent_rule=meets(ratio, FOUR_FIFTHS),
        meets_threshold=meets(ratio, threshold),
        finding=verdict,
        survives_adjustment=is_against and adjusted.p < options.alpha,
        p_exact=exact.p,
        log10_p_exact=exact.log10_p,
        p_adjusted=adjusted.p,
        log10_p_adjusted=adjusted.log10_p,
        p_one_sided=exact.p_against,
        p_mid=exact.p_mid,
        p_chi_square=chi_square.p,
        z=chi_square.z,
        shortfall=short.to_expected,
        ratio_interval=shown.limits,
        bootstrap_interval=resampled.limits,
        favourable_ratio=favourable,
        favourable_meets_threshold=None if favourable is None else meets(favourable, threshold),
        shortfall_to_reference=short.to_reference_rate,
        shortfall_to_threshold=short.to_threshold,
        clustered=clustered and clustered.record,
    )
    return comparison, interval


def pair_of(
    group: str,
    against: str,
    counts: Mapping[str, Counts],
    found: RateFigures,
    fragility: Fragility | Undefined | None,
    stratum: str | None = None,
) -> Pair:
    return Pair(
        group=group,
        against=against,
        stratum=stratum,
        n=counts[group].n,
        selected=counts[group].selected,
        against_n=counts[against].n,
        against_selected=counts[against].selected,
        fragility=fragility,
        **vars(found),
    )


def meets(ratio: Fraction | Undefined, threshold: float | Fraction) -> bool | Undefined:
    return ratio if isinstance(ratio, Undefined) else meets_threshold(ratio, threshold)


def _not_compared(name: str, roles: Roles) -> RateFigures:
    if name not in roles.compared:
        why = Undefined.because("excluded_as_small" if name in roles.excluded else "group_empty")
        return RateFigures.undefined(why, finding="not_assessable")
    if isinstance(roles.reference, Undefined):
        return RateFigures.undefined(roles.reference, finding="not_assessable")
    has_yes = any(counts.selected for counts in roles.compared.values())
    itself = {"impact_ratio": 1.0, "passes_80_percent_rule": True, "meets_threshold": True}
    return RateFigures.undefined(
        Undefined.because("is_reference"),
        finding="reference" if has_yes else "not_assessable",
        **itself if roles.compared[name].selected else {},
    )
