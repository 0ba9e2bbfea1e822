"""The pooled comparison: everyone in a pool, as one table."""

from collections.abc import Iterable, Mapping

from fairstats.analysis.selection.comparison import COUNTS_ROWS, Method
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.analysis.selection.roles import Roles
from fairstats.cores import on_every_core
from fairstats.inference.bootstrap import bootstrap_interval
from fairstats.inference.boschloo import boschloo_test
from fairstats.inference.chi_square import chi_square_test
from fairstats.inference.fisher import fisher_test, fisher_tests
from fairstats.inference.intervals import koopman_interval, koopman_intervals, newcombe_from
from fairstats.inference.multiplicity import fisher_null
from fairstats.inference.results import ExactTest, Interval
from fairstats.metrics.counts import Counts
from fairstats.metrics.ratios import favourable_ratio, impact_ratio, is_behind, shortfalls
from fairstats.records import Undefined, attempt
from fairstats.results.groups import PooledFigures, RateFigures

_Row = tuple[tuple[Counts, Counts], float]
"""A group and its reference, and the level of their interval."""

_NAMES = {
    "p_exact": "fisher",
    "p_chi_square": "pearson",
    "ratio_interval": "koopman",
    "difference_interval": "newcombe",
}
_FEWEST_AT_ONCE = 50  # With fewer pairs, setting up the arrays takes longer than it saves.


def pooled_method(options: SelectionOptions, tables: Iterable[Roles] = ()) -> Method[Counts]:
    """The tests and intervals that `tables` will need are worked out beforehand, all at once."""
    families = [
        (roles, other, (roles.compared[one], roles.compared[other])) for roles in tables for one, other in roles.family
    ]
    pairs = [pair for *_, pair in families]
    tests = dict(zip(pairs, fisher_tests(pairs, adverse=options.adverse), strict=True))
    rows: list[_Row] = []
    for roles, other, pair in families:
        if other == roles.reference:
            rows.append((pair, roles.interval_alpha(options)))
        elif (test := tests[pair]) and test.p * len(roles.family) < options.alpha:
            # It will be shown too, with the group that is behind first.
            sides = pair if is_behind(*pair, adverse=options.adverse) else (pair[1], pair[0])
            rows.append((sides, roles.interval_alpha(options)))

    def resample(row: _Row) -> Interval | Undefined:
        return attempt(
            bootstrap_interval,
            *row[0],
            method=options.bootstrap,
            resamples=options.resamples,
            seed=options.seed,
            alpha=row[1],
            adverse=options.adverse,
        )

    intervals, resampled = {}, {}
    if len(bounded := [row for row in rows if row[0][0].selected and row[0][1].selected]) >= _FEWEST_AT_ONCE:
        found = koopman_intervals(*zip(*bounded, strict=True), adverse=options.adverse)
        intervals = dict(zip(bounded, found, strict=True))
        if options.resamples:
            resampled = dict(zip(rows, on_every_core(resample, rows), strict=True))

    def exact_test(group: Counts, reference: Counts, *, adverse: bool) -> ExactTest:
        return tests.get((group, reference)) or fisher_test(group, reference, adverse=adverse)

    def interval(group: Counts, reference: Counts, *, alpha: float, adverse: bool) -> Interval:
        known = intervals.get(((group, reference), alpha))
        return known or koopman_interval(group, reference, alpha=alpha, adverse=adverse)

    def bootstrap(group: Counts, reference: Counts, score: Interval | Undefined, alpha: float) -> Interval | Undefined:
        if not options.resamples:
            return score and Undefined.because("bootstrap_off")
        row = (group, reference), alpha
        return score and (resampled.get(row) or resample(row))

    return Method(
        ratio=impact_ratio,
        favourable_ratio=favourable_ratio,
        exact_test=exact_test,
        chi_square_test=chi_square_test,
        interval=interval,
        bootstrap=bootstrap,
        shortfalls=shortfalls,
        null=fisher_null,
        names=_NAMES | ({"bootstrap_interval": options.bootstrap} if options.resamples else {}),
    )


def pooled_figures(
    found: RateFigures, group: Counts, reference: Counts, wilson: Mapping[Counts, Interval], options: SelectionOptions
) -> PooledFigures:
    interval = COUNTS_ROWS if found.repeats_matter else newcombe_from(group, reference, wilson)
    return PooledFigures(
        difference=group.rate - reference.rate,
        difference_interval=interval.limits,
        p_yates=attempt(chi_square_test, group, reference).p_yates,
        p_boschloo=attempt(boschloo_test, group, reference).p if options.boschloo else None,
    )
