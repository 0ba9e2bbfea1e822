"""A pool's comparisons with benchmarks."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from fairstats.analysis.groupings import find_group
from fairstats.analysis.pools import Pool
from fairstats.analysis.selection.comparison import meets
from fairstats.analysis.selection.repeats import SLIGHT_EFFECT
from fairstats.display import named
from fairstats.errors import InputError, suggestion
from fairstats.inference.availability import availability_test
from fairstats.inference.clustered import People, deflated_p, largest_design_effect
from fairstats.inference.intervals import wilson_interval
from fairstats.inference.results import PValue
from fairstats.ingest.labels import label_key
from fairstats.ingest.tally import Tally
from fairstats.metrics.counts import Counts
from fairstats.metrics.ratios import as_fraction, meets_threshold
from fairstats.records import Caveat, Undefined
from fairstats.results.availability import Availability, BenchmarkTest, Share
from fairstats.results.findings import Finding, finding
from fairstats.results.groups import FEWEST_PEOPLE, Clustered


@dataclass(frozen=True, slots=True, kw_only=True)
class AvailabilityOptions:
    benchmark: dict[str, dict[str, float]]
    split_benchmark: dict[str, dict[str, dict[str, float]]]
    adverse: bool
    threshold: float
    alpha: float


def require_splits(pools: Iterable[Pool], options: AvailabilityOptions) -> None:
    """A mistyped split would otherwise get the general benchmark, or none, in silence."""
    names = {label_key(name): name for name in map(_split_name, pools)}
    for wanted in options.split_benchmark:
        if label_key(wanted) not in names:
            hint = suggestion(wanted, names.values())
            raise InputError.of("no_such_benchmark_split", wanted=wanted, names=list(names.values()), hint=hint)


def _split_name(pool: Pool) -> str:
    return " / ".join(pool.split.values())


def may_have_benchmarks(pool: Pool) -> bool:
    return pool.step.stage is None and not pool.grouping.crossed and pool.grouping.age_threshold is None


def against_benchmarks(pool: Pool, tally: Tally, options: AvailabilityOptions) -> Iterator[Availability]:
    grouping = pool.grouping
    if not may_have_benchmarks(pool):
        return
    (attribute,) = grouping.by
    splits = {label_key(split): own for split, own in options.split_benchmark.items()}
    benchmarks = (options.benchmark | splits.get(label_key(_split_name(pool)), {})).get(attribute, {})
    chosen = _people_chosen(pool) if benchmarks else {}
    for wanted, benchmark in benchmarks.items():
        name = find_group(tally, attribute, wanted)
        # A list of the people chosen may rightly hold nobody from a group, so only a likely slip is refused.
        if name is None and (hint := suggestion(wanted, set(grouping.names) - set(benchmarks))):
            raise InputError.of("no_such_benchmark_group", wanted=wanted, attribute=attribute, hint=hint)
        is_absent = name is None and tally.sources[0].kind != "typed_counts"
        share = Share(
            by=attribute,
            split=pool.split,
            group=name or wanted,
            chosen=pool.everyone.selected - pool.unknown.selected,
            members=pool.groups.get(name or "", Counts(0, 0)).selected,
            unknown=pool.unknown.selected,
            benchmark=benchmark,
            distinct_people=sum(chosen.values()) if pool.persons else None,
            design_effect=largest_design_effect(chosen) if chosen else None,
            caveats=tuple(_caveats(wanted if is_absent else None, pool)),
        )
        yield Availability.joining(share, benchmark_test(share, options))


def _people_chosen(pool: Pool) -> People:
    """Their rows with a yes. These all give the same group, so they count as copies of one."""
    chosen: Counter[tuple[int, int]] = Counter()
    for members in pool.members.values():
        for (_, yeses), people in members.pooled.items():
            chosen[yeses, yeses] += people if yeses else 0
    return +chosen


def benchmark_test(share: Share, options: AvailabilityOptions) -> BenchmarkTest:
    chosen, benchmark, effect = Counts(share.members, share.chosen), share.benchmark, share.design_effect or 1.0
    methods = {"p_exact": "binomial", "share_interval": "wilson", "ratio_interval": "wilson"}
    if chosen.n == 0:
        why, zeros = Undefined.because("nobody_chosen"), {"expected": 0, "standard_deviation": 0, "shortfall": 0}
        return BenchmarkTest.undefined(why, finding="not_assessable", methods=methods, **zeros)
    test, sign = availability_test(chosen, benchmark), -1 if options.adverse else 1
    limits = wilson_interval(chosen, alpha=options.alpha, design_effect=effect).limits
    low, high = (end / benchmark for end in limits)
    clustered = _clustered(test.exact, sign * test.z, share, options.alpha) if effect > 1 else None
    if options.adverse:
        low, high = 1 / high, 1 / low if low else math.inf
    has_ratio = chosen.selected or not options.adverse
    ratio = (chosen.rate / as_fraction(benchmark)) ** sign if has_ratio else Undefined.because("no_adverse_outcomes")
    verdict: Finding = "not_assessable"
    if not isinstance(ratio, Undefined):
        verdict = finding(
            meets_threshold=meets_threshold(ratio, options.threshold),
            significant=sign * test.shortfall > 0 and (clustered or test.exact).p < options.alpha,
            interval_reaches_below=low < options.threshold,
        )
    return BenchmarkTest(
        share=chosen.rate,
        share_interval=limits,
        expected=test.expected,
        standard_deviation=test.standard_deviation,
        ratio=ratio,
        ratio_interval=(low, high),
        meets_threshold=meets(ratio, options.threshold),
        z=sign * test.z,
        shortfall=sign * test.shortfall,
        p_exact=test.exact.p,
        log10_p_exact=test.exact.log10_p,
        clustered=clustered,
        finding=verdict,
        methods=methods,
    )


def _clustered(exact: PValue, z: float, share: Share, alpha: float) -> Clustered:
    effect, people = share.design_effect or 1.0, share.distinct_people or 0
    p, log10_p = deflated_p(exact.log10_p, effect)
    return Clustered(
        p=p,
        log10_p=log10_p,
        z=z / math.sqrt(effect),
        design_effect=effect,
        people=people,
        is_slight=(p < alpha) == (exact.p < alpha) and effect <= SLIGHT_EFFECT and people >= FEWEST_PEOPLE,
        method="binomial_design_effect",
    )


def _caveats(absent: str | None, pool: Pool) -> Iterator[Caveat]:
    if absent is not None:
        yield Caveat.of("benchmark_group_absent", group=absent)
    if unknown := pool.unknown.selected:
        place = [f"{column} {named(label)}" for column, label in pool.split.items()]
        yield Caveat.of("benchmark_unknowns", "split" if place else "whole", place=place, unknown=pool.counted(unknown))
