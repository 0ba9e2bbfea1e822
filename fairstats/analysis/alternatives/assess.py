"""Each alternative against the present decision, for the pairs of groups that the report is about."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from fairstats.analysis.alternatives.accuracy import Accuracy
from fairstats.analysis.alternatives.candidates import Candidate, candidates
from fairstats.analysis.comparing import Tested, deflated
from fairstats.analysis.measured import Measured
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.analysis.selection.repeats import as_copies
from fairstats.errors import InputError
from fairstats.inference.fisher import fisher_test
from fairstats.inference.paired import Paired, Weighted, impact_of, ratio_change_interval
from fairstats.inference.strata import exact_stratified_test
from fairstats.ingest.alternatives import OtherWays
from fairstats.ingest.columns import Floats, Ints, Mask
from fairstats.ingest.raw import distinct
from fairstats.metrics.counts import Counts
from fairstats.metrics.ratios import impact_ratio, ratio_sides
from fairstats.metrics.strata import CountsByStratum, mantel_haenszel_ratio
from fairstats.records import Undefined, attempt
from fairstats.results.alternatives import Alternative, nearness
from fairstats.results.comparisons import Comparison, Placed

_MOST_RESULTS = 100_000


class _Table(NamedTuple):
    measured: Measured
    pairs: dict[tuple[str, str], bool]
    """Each group and the one that it is set against; and whether there is evidence of a gap between them."""


class _Search(NamedTuple):
    candidates: Sequence[Candidate]
    comparisons: int


def assess_alternatives(
    ways: OtherWays, decisions: Sequence[Measured], tested: Iterable[Tested]
) -> tuple[Alternative, ...]:
    """They are set against the final decision, within any strata and with the splits combined, as conclusions are."""
    gaps = _gaps(tested)
    leading = (each for each in decisions if each.is_final and not each.context.ignores_strata)
    tables = [_Table(each, pairs) for each in leading if (pairs := _pairs(each, gaps[_place(each.context)]))]
    tried, listed = candidates(ways), sum(len(each.pairs) for each in tables)
    if len(tried) * listed > _MOST_RESULTS:
        raise InputError.of("too_many_alternatives", candidates=len(tried), comparisons=listed, most=_MOST_RESULTS)
    # A pair that the data picked tends to look better under any other way, so every pair that they could pick counts.
    search = _Search(tried, sum(max(len(each.pairs), len(each.measured.rates.roles.family)) for each in tables))
    splits = [list(own) for _, own in groupby(tables, lambda each: each.measured.pool.split)]
    entries = _entries(ways, [own[0].measured for own in splits])
    return tuple(each for own, its in zip(splits, entries, strict=True) for each in _in_split(own, ways, its, search))


def _place(each: Placed) -> tuple[object, ...]:
    """Without the stage: an alternative replaces the whole process."""
    return tuple(each.split.items()), each.by, each.age_threshold


def _gaps(tested: Iterable[Tested]) -> defaultdict[object, list[tuple[str, str]]]:
    """By table, the pairs that could lead a conclusion: against each group, the surest evidence of each kind."""
    surest: dict[object, Comparison] = {}
    evidence = (each for test in tested for each in test.comparisons if each.strength)
    for each in sorted(evidence, key=lambda each: each.log10_p or 0.0):
        surest.setdefault((each.question, each.measure, each.criterion, each.strength, each.primary), each)
    found = defaultdict[object, list[tuple[str, str]]](list)
    for each in surest.values():
        found[_place(each)] += [(each.group, each.against)] if each.against else []
    return found


def _pairs(table: Measured, gaps: Iterable[tuple[str, str]]) -> dict[tuple[str, str], bool]:
    roles = table.rates.roles
    return dict.fromkeys(roles.modelled_pairs, False) | {pair: True for pair in gaps if {*pair} <= {*roles.compared}}


def _entries(ways: OtherWays, tables: Sequence[Measured]) -> Iterator[Ints]:
    """Those of each table's people. The splits come first, and then any that combines them."""
    splits = [each.pool for each in tables if not each.is_across_splits]
    if splits:
        split_of = np.full(len(splits[0].all_cells), len(splits), np.int16)
        for at, pool in enumerate(splits):
            split_of[pool.rows] = at
        places = split_of[ways.cell]
        yield from np.split(np.argsort(places, kind="stable"), np.bincount(places).cumsum())[: len(splits)]
    yield from (np.flatnonzero(np.isin(ways.cell, each.pool.rows)) for each in tables[len(splits) :])


def _in_split(own: Sequence[_Table], ways: OtherWays, entries: Ints, search: _Search) -> Iterator[Alternative]:
    tables = [each.measured for each in own]
    pool, spec, options = tables[0].pool, tables[0].spec, tables[0].options
    cell, people = ways.cell[entries], ways.people[entries].astype(float)
    yes, as_now = pool.step.yes[cell], pool.everyone.selected
    searched = len(search.candidates) * search.comparisons

    def divided(columns: tuple[str, ...]) -> tuple[int, Ints]:
        labels, positions = pool.strata(columns)
        is_one = len(labels) == 1
        return len(labels), np.zeros(len(cell), np.intp) if is_one else positions[np.searchsorted(pool.rows, cell)]

    strata, stratum = divided(tables[0].strata)
    # Each stratum keeps its number of yeses, unless one line through the whole split makes the present decision too.
    contest = stratum if spec.decided_by == "decision" else divided(spec.split_names)[1]
    noes = np.bincount(contest, people * ~yes).astype(float)
    # People are counted once for each candidate, by profile: their present decision, stratum, and group in every table.
    groups = [(each.pool.grouping.codes[cell] + 1, len(each.pool.grouping.names) + 1) for each in tables]
    profile, examples = distinct([(yes.astype(np.int8), 2), (stratum, strata), *groups])
    accuracy = Accuracy(pool.all_cells, cell, people, yes)
    # A person's rows may be near copies, which is the most that repeats can cost.
    effects = [as_copies(each.pool.members) for each in tables]
    largest = max((effect for each in effects for effect in each.values()), default=1.0)

    counted = []
    for candidate in search.candidates:
        ranks = candidate.ranks(entries)
        chosen = candidate.chosen(ranks, people, contest, noes)
        counts = np.bincount(profile, people * chosen).astype(float)
        scores = None if candidate.kind == "decision" else ranks
        whole = accuracy.of(scores, chosen, alpha=options.alpha, design_effect=largest)
        whole |= {"name": candidate.name, "kind": candidate.kind, "weights": candidate.weights, "searched": searched}
        counted.append((counts, whole | {"total_selected": int(counts.sum()), "present_total_selected": as_now}))

    def by_stratum(counts: Floats, profiles: Mask) -> Floats:
        return np.bincount(stratum[examples[profiles]], counts[profiles], strata).astype(float)

    sizes = np.bincount(profile, people).astype(float)
    for (table, pairs), (codes, _), effect in zip(own, groups, effects, strict=True):
        grouping = table.pool.grouping
        place = {"by": grouping.by, "split": pool.split, "age_threshold": grouping.age_threshold}
        sides = {}
        for name in table.rates.roles.compared:
            its = codes[examples] == grouping.names.index(name) + 1
            now = by_stratum(sizes, its), by_stratum(sizes, kept := its & yes[examples])
            sides[name] = [np.array([*now, by_stratum(each, its), by_stratum(each, kept)]) for each, _ in counted]
        for (name, against), is_gap in pairs.items():
            repeats = max(effect.get(name, 1.0), effect.get(against, 1.0))
            for (_, whole), ours, theirs in zip(counted, sides[name], sides[against], strict=True):
                change = _change(ours, theirs, options, searched, repeats)
                if is_gap or change["impact"] != "unclear" or _falls_past(options.threshold, change):
                    change |= _gap_left(ours, theirs, options.alpha, search.comparisons, repeats)
                yield Alternative(**whole, **place, group=name, against=against, **change)


def _falls_past(threshold: float, change: dict[str, Any]) -> bool:
    before, after = (nearness(change[name] or None) for name in ("present_ratio", "impact_ratio"))
    return after < min(before, threshold)


def _gap_left(ours: Floats, theirs: Floats, alpha: float, comparisons: int, effect: float) -> dict[str, Any]:
    """The test that an audit of the alternative itself would make of these two groups."""
    if ours.shape[1] == 1:
        test = attempt(fisher_test, *(Counts(int(each[2, 0]), int(each[0, 0])) for each in (ours, theirs)))
    else:
        test = attempt(exact_stratified_test, *(CountsByStratum(each[2], each[0]) for each in (ours, theirs)))
    if isinstance(test, Undefined):
        return {"p": test}
    p = deflated(test, effect).p
    return {"p": p, "significant": p < alpha, "survives_adjustment": p < alpha / comparisons}


def _ratio(ours: Floats, theirs: Floats, way: int, *, adverse: bool) -> Fraction:
    """`way` is the row that has the yeses."""
    if ours.shape[1] == 1:
        return impact_ratio(*(Counts(int(each[way, 0]), int(each[0, 0])) for each in (ours, theirs)), adverse=adverse)
    return mantel_haenszel_ratio(*(CountsByStratum(each[way], each[0]) for each in (ours, theirs)), adverse=adverse)


def _change(ours: Floats, theirs: Floats, options: SelectionOptions, searched: int, effect: float) -> dict[str, Any]:
    """Each side has a row for each field of `Paired`, and a column for each stratum."""
    adverse = options.adverse
    before, after = (attempt(_ratio, ours, theirs, way, adverse=adverse) for way in (1, 2))
    group, reference = (Paired(*map(int, each.sum(axis=1))) for each in (ours, theirs))
    # With these weights, the ratio of the two sides' rates is Mantel and Haenszel's.
    sizes = np.maximum(ours[0] + theirs[0], 1)
    weighted = Weighted.of(ours, theirs[0] / sizes), Weighted.of(theirs, ours[0] / sizes)
    top, bottom = ratio_sides(*weighted, adverse=adverse)
    alone, in_search = (
        attempt(ratio_change_interval, top, bottom, alpha=options.alpha / tries, design_effect=effect)
        for tries in (1, searched)
    )
    gained, lost = group.other - group.both, group.present - group.both
    change: float | Undefined
    impact = "unclear"
    if isinstance(before, Undefined):
        change = before
    elif isinstance(after, Undefined):
        change = after
    else:
        change = float(after - before)
        impact = impact_of(float(before), float(after), in_search) if in_search else impact
    return {
        "n": group.n,
        "selected": group.other,
        "present_selected": group.present,
        "against_n": reference.n,
        "against_selected": reference.other,
        "impact_ratio": after,
        "present_ratio": before,
        "change": change,
        "change_interval": alone,
        "search_interval": in_search,
        "moved_in": lost if adverse else gained,
        "moved_out": gained if adverse else lost,
        "impact": impact,
    }
