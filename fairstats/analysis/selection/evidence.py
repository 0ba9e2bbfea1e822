"""The comparisons of two groups' rates."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple

from fairstats.analysis.comparing import About, Side, TableContext, Tested, both_sides
from fairstats.inference.multiplicity import ReportTest
from fairstats.metrics.counts import Counts
from fairstats.results.comparisons import AfterControls, Basis, Comparison, Strength
from fairstats.results.evidence import Fragility
from fairstats.results.groups import FEWEST_PEOPLE, Pair, RateFigures


class RateTest(NamedTuple):
    one: str
    other: str
    stratum: str | None
    test: ReportTest


class RateRow(NamedTuple):
    """A group, and its figures against the reference."""

    counts: Counts
    figures: RateFigures
    fragility: Fragility | None


def rate_comparisons(
    context: TableContext,
    rows: Mapping[str, RateRow],
    pairs: Iterable[Pair],
    tests: Iterable[RateTest],
    *,
    combined: Literal["strata", "across_splits"] | None,
    level: float,
    after_controls: Mapping[tuple[str, str], AfterControls],
) -> Iterator[Tested]:
    """`level` is that of the table's intervals. `after_controls` goes by the group that is behind and the one ahead."""
    by_test: defaultdict[object, list[Comparison]] = defaultdict(list)

    def add(name: str, ours: RateRow, against: str, theirs: Counts, basis: Basis, stratum: str | None = None) -> None:
        whole_table = (
            {} if stratum else {"interval_level": level, "after_controls": after_controls.get((name, against))}
        )
        found = rate_comparison(context, name, ours, against, theirs, basis=basis, stratum=stratum, **whole_table)
        by_test[frozenset((name, against)), stratum].append(found)

    for name, row in rows.items():
        if context.reference is not None and row.figures.test:
            add(name, row, context.reference, rows[context.reference].counts, combined or "reference")
    for pair in () if context.ignores_strata else pairs:
        ours, theirs = Counts(pair.selected, pair.n), Counts(pair.against_selected, pair.against_n)
        basis: Basis = "within_stratum" if pair.stratum else combined or "pair"
        add(pair.group, RateRow(ours, pair, pair.fragility), pair.against, theirs, basis, pair.stratum)
    for one, other, stratum, test in () if context.ignores_strata else tests:
        about = About(context, "rate", one, other, stratum)
        yield Tested(test, tuple(by_test.pop((frozenset((one, other)), stratum), ())), about)
    yield from (Tested(None, tuple(each)) for each in by_test.values())


def rate_comparison(
    context: TableContext, name: str, ours: RateRow, against: str, theirs: Counts, **figures: Any
) -> Comparison:
    found, options = ours.figures, context.options
    test, clustered, is_behind = found.test, found.clustered, (found.shortfall or 0) > 0
    assert test is not None
    strength: Strength | None = None
    if found.finding != "not_assessable" and found.is_flagged(options.alpha) and not context.ignores_strata:
        rests_on_one = ours.fragility is not None and ours.fragility.changes_to_insignificance == 1
        is_weak = test.p >= options.alpha or (rests_on_one and min(ours.counts.n, theirs.n) < options.weak_under)
        is_few = clustered and min(clustered.people or 0, clustered.against_people or 0) < FEWEST_PEOPLE
        strength = "weak" if is_weak or is_few else "suggestive"
    undefined = ("impact_ratio",) if clustered else ("impact_ratio", "z")
    return context.record(
        name,
        against,
        "rate",
        verdict=context.verdict(test.p, is_behind),
        adjusted_verdict=context.verdict(found.p_adjusted, is_behind) if options.adjust else None,
        strength=strength,
        finding=found.finding,
        impact_ratio=found.impact_ratio,
        ratio_interval=found.ratio_interval,
        z=test.z,
        shortfall=found.shortfall,
        p=test.p,
        log10_p=test.log10_p,
        distinct_people=clustered and clustered.people,
        against_distinct_people=clustered and clustered.against_people,
        design_effect=clustered and clustered.design_effect,
        fragility=ours.fragility,
        accounted_for_by=found.accounted_for_by,
        reasons={field: why for field, why in found.reasons.items() if field in undefined},
        **both_sides(Side.of(name, ours.counts), Side.of(against, theirs)),
        **figures,
    )
