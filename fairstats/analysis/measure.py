"""From a tally to its comparisons: the one pass that a whole audit and a quick evaluation share."""

from collections.abc import Iterator, Set
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING

from threadpoolctl import ThreadpoolController

from fairstats.analysis.amounts.evidence import amount_comparisons
from fairstats.analysis.availability.benchmarks import AvailabilityOptions, against_benchmarks, require_splits
from fairstats.analysis.availability.evidence import share_comparisons
from fairstats.analysis.comparing import Tested
from fairstats.analysis.groupings import groupings
from fairstats.analysis.measured import Measured, measured
from fairstats.analysis.pay_gap.assess import only_paid
from fairstats.analysis.pools import Pool, pools
from fairstats.analysis.primary import Primary
from fairstats.analysis.rules import Rules
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.errors import InputError
from fairstats.inference.results import Effort
from fairstats.ingest.limits import MOST_ANALYSES
from fairstats.ingest.tally import Tally
from fairstats.progress import Progress, parts_of, tracked
from fairstats.records import Caveat
from fairstats.results.amounts import Amounts
from fairstats.results.availability import Availability
from fairstats.spec import Spec
from fairstats.spec.checks import idle_settings

if TYPE_CHECKING:
    from fairstats.analysis.amounts.people import Cohort

# Past this many groups in all, side figures such as power use their quicker methods. No finding depends on it.
_MOST_GROUPS_AT_FULL_EFFORT = 150
_thread_pools = cache(ThreadpoolController)


@dataclass(frozen=True, kw_only=True)
class Measurements:
    decisions: list[Measured]
    availability: tuple[Availability, ...]
    amounts: tuple[Amounts, ...]
    amounts_across_splits: tuple[Amounts, ...]
    cohorts: "list[Cohort]"
    tested: list[Tested]
    caveats: tuple[Caveat, ...]


@contextmanager
def one_thread() -> Iterator[None]:
    """The models are too narrow to gain from threads, which on a busy machine spend minutes waiting for each other."""
    with _thread_pools().limit(limits=1, user_api="blas"):
        yield


def divided(tally: Tally, spec: Spec, rules: Rules, *, is_split: bool = True) -> list[Pool]:
    """A pool for each of the audit's tables, or for each of those that combine its splits."""
    tally = only_paid(tally) if rules.pay_gap else tally
    most = MOST_ANALYSES // (2 if spec.strata else 1)
    every = pools(tally.cells, groupings(tally, spec, rules), spec, tally.patterns, is_split=is_split)
    if len(found := list(islice(every, most + 1))) > most:
        raise InputError.of("too_many_analyses", most=MOST_ANALYSES)
    return found


@one_thread()
def measure(
    tally: Tally,
    spec: Spec,
    rules: Rules,
    found: list[Pool],
    *,
    side_figures: bool,
    without_raw_gap: Set[tuple[int, int]] = frozenset(),
    progress: Progress | None = None,
) -> Measurements:
    """`found` is from `divided`. `without_raw_gap` holds the place of a pool and the code of a group."""
    effort: Effort = "full" if sum(len(pool.groups) for pool in found) <= _MOST_GROUPS_AT_FULL_EFFORT else "low"
    options = SelectionOptions.of(spec, rules, effort, side_figures=side_figures)
    benchmarks = spec.options(AvailabilityOptions)
    require_splits(found, benchmarks)
    has_splits = found[0].split != found[-1].split
    wholes = divided(tally, spec, rules, is_split=False) if has_splits else []

    decisions, tested, primary = [], list[Tested](), Primary(tally, spec, found)
    if spec.has_decision:
        for each in measured(found, wholes, spec, options, parts_of(progress, len(found) + len(wholes))):
            decisions.append(each)
            tested += primary.marked(each.tested(), each.pool.grouping.by, each.pool.split)
    shares = tuple(each for pool in found for each in against_benchmarks(pool, tally, benchmarks))
    for share in shares:
        tested += primary.marked(share_comparisons(share, options), (share.by,), share.split)
    amounts, combined, cohorts = (
        _amounts(found, [] if tally.patterns else wholes, spec, without_raw_gap, side_figures, progress)
        if spec.amount
        else ((), (), [])
    )
    for table in (*amounts, *combined):
        tested += primary.marked(amount_comparisons(table, options, spec.control), table.by, table.split)
    caveats = [Caveat.of("amounts_not_combined")] if amounts and wholes and not combined else []
    caveats += [Caveat.of("idle_settings", settings=idle)] if (idle := idle_settings(spec)) else []
    return Measurements(
        decisions=decisions,
        availability=shares,
        amounts=amounts,
        amounts_across_splits=combined,
        cohorts=cohorts,
        tested=tested,
        caveats=(*caveats, *primary.caveats),
    )


def _amounts(
    found: list[Pool],
    wholes: list[Pool],
    spec: Spec,
    without_raw_gap: Set[tuple[int, int]],
    side_figures: bool,
    progress: Progress | None,
) -> "tuple[tuple[Amounts, ...], tuple[Amounts, ...], list[Cohort]]":
    """Each pool's table, those of the splits combined, and the people of each split and of them all."""
    from fairstats.analysis.amounts.across import amounts_across_splits, combined
    from fairstats.analysis.amounts.assess import assess_amounts, cohorts
    from fairstats.analysis.amounts.people import AmountOptions

    splits = list(cohorts(found, spec.options(AmountOptions), without_raw_gap))
    own = (table for each in splits for table in assess_amounts(each, side_figures=side_figures))
    tables = tuple(tracked(own, len(found), progress))
    if not wholes:
        return tables, (), splits
    everyone = combined(wholes, splits)
    return tables, tuple(amounts_across_splits(everyone, tables, side_figures=side_figures)), [*splits, everyone]
