"""Runs a spec over a tally."""

import platform
from collections.abc import Iterator, Set
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from itertools import islice

from threadpoolctl import ThreadpoolController

from fairstats._version import VERSION
from fairstats.analysis.assembly import across_splits, analyses_of
from fairstats.analysis.availability.benchmarks import AvailabilityOptions, against_benchmarks, require_splits
from fairstats.analysis.bias_audit.further import with_further_tables
from fairstats.analysis.groupings import Grouping, groupings
from fairstats.analysis.overview import overview
from fairstats.analysis.pay_gap.assess import only_paid, statutory_measures
from fairstats.analysis.pools import Pool, pools
from fairstats.analysis.rules import Rules
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.analysis.selection.repeats import unequal_tries
from fairstats.errors import InputError
from fairstats.inference.multiplicity import ReportTest
from fairstats.inference.results import Effort
from fairstats.ingest.limits import MOST_ANALYSES
from fairstats.ingest.tally import Tally
from fairstats.progress import Progress, parts_of
from fairstats.records import Caveat
from fairstats.results.audit import Results
from fairstats.spec import Spec

_LIBRARIES = ("numpy", "scipy", "pandas", "pyarrow", "statsmodels", "jinja2", "weasyprint")

# Past this many groups in all, side figures such as power use their quicker methods. No finding depends on it.
_MOST_GROUPS_AT_FULL_EFFORT = 150

_thread_pools = cache(ThreadpoolController)


@dataclass(frozen=True, slots=True)
class Analysed:
    """Results with nothing withheld, which still lack their conclusions."""

    results: Results
    tests: list[ReportTest]


@contextmanager
def _one_thread() -> Iterator[None]:
    """The models are too narrow to gain from threads, which on a busy machine spend minutes waiting for each other."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield


def divided(tally: Tally, spec: Spec, rules: Rules) -> tuple[list[Grouping], list[Pool]]:
    """The audit's ways to sort people into groups, and a pool for each of its tables."""
    tally = only_paid(tally) if rules.pay_gap else tally
    ways = groupings(tally, spec, rules)
    most = MOST_ANALYSES // (2 if spec.strata else 1)
    found = list(islice(pools(tally.cells, ways, spec, tally.patterns), most + 1))
    if len(found) > most:
        raise InputError.of("too_many_analyses", most=MOST_ANALYSES)
    return ways, found


@_one_thread()
def analyse(
    tally: Tally,
    spec: Spec,
    rules: Rules,
    *,
    progress: Progress | None = None,
    effort: Effort | None = None,
    without_raw_gap: Set[tuple[int, int]] = frozenset(),
) -> Analysed:
    """`without_raw_gap` holds the place of a pool and the code of a group. See `assess_amounts`."""
    ways, found = divided(tally, spec, rules)
    if effort is None:
        effort = "full" if sum(len(pool.groups) for pool in found) <= _MOST_GROUPS_AT_FULL_EFFORT else "low"
    options = SelectionOptions.of(spec, rules, effort)
    benchmarks = spec.options(AvailabilityOptions)
    require_splits(found, benchmarks)
    decided = found if spec.has_decision else []
    has_splits = spec.has_decision and found[0].split != found[-1].split
    wholes = list(pools(tally.cells, ways, spec, tally.patterns, is_split=False)) if has_splits else []
    steps = parts_of(progress, len(decided) + len(wholes))
    own = [each for pool in decided for each in analyses_of(pool, spec, options, next(steps))]
    joined = [across_splits(pool, spec, options, next(steps)) for pool in wholes]
    if progress:
        progress(1, 1)
    analyses = [each.analysis for each in own]
    availability = [each for pool in found for each in against_benchmarks(pool, tally, benchmarks)]
    results = Results(
        schema_version=1,
        versions=_versions(),
        settings=spec,
        sources=tally.sources,
        rows=tally.rows,
        account=tally.account,
        overview=overview(analyses, availability, spec),
        caveats=(*tally.caveats, *unequal_tries(tally.tries, spec.repeats, spec.alpha)),
        analyses=tuple(analyses),
        across_splits=tuple(each.analysis for each in joined),
        availability=tuple(availability),
    )
    if spec.amount:
        results = _with_amounts(results, tally, ways, found, without_raw_gap, progress)
    if rules.pay_gap:
        results = results.model_copy(update={"pay_gap": statutory_measures(tally, spec, rules.pay_gap)})
    if rules.has_further_tables:
        results = with_further_tables(results, tally, rules)
    return Analysed(results, [test for each in (*own, *joined) for test in each.tests])


def _with_amounts(
    results: Results,
    tally: Tally,
    ways: list[Grouping],
    found: list[Pool],
    without_raw_gap: Set[tuple[int, int]],
    progress: Progress | None,
) -> Results:
    from fairstats.analysis.amounts.across import amounts_across_splits
    from fairstats.analysis.amounts.assess import assess_amounts
    from fairstats.analysis.amounts.people import AmountOptions

    spec = results.settings
    options, tables = spec.options(AmountOptions), []
    if progress:
        progress(0, len(found))
    for table in assess_amounts(found, options, without_raw_gap):
        tables.append(table)
        if progress:
            progress(len(tables), len(found))
    results = results.model_copy(update={"amounts": tuple(tables)})
    if found[0].split == found[-1].split:
        return results
    if tally.patterns:
        return results.model_copy(update={"caveats": (*results.caveats, Caveat.of("amounts_not_combined"))})
    parts = list(zip(found, tables, strict=True))
    combined = (
        amounts_across_splits(whole, parts[at :: len(ways)], options)
        for at, whole in enumerate(pools(tally.cells, ways, spec, is_split=False))
    )
    return results.model_copy(update={"amounts_across_splits": tuple(combined)})


@cache
def _versions() -> dict[str, str]:
    return {"fairstats": VERSION, "python": platform.python_version()} | {name: _version(name) for name in _LIBRARIES}


def _version(library: str) -> str:
    try:
        return version(library)
    except PackageNotFoundError:
        return "not installed"
