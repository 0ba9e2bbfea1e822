"""Each alternative against the present decision, for each group against its reference."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from typing import Any

import numpy as np

from fairstats.analysis.alternatives.accuracy import Accuracy
from fairstats.analysis.alternatives.candidates import Candidate, candidates
from fairstats.analysis.measured import Measured
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.analysis.selection.repeats import as_copies
from fairstats.errors import InputError
from fairstats.inference.paired import Paired, Weighted, impact_of, ratio_change_interval
from fairstats.ingest.alternatives import OtherWays
from fairstats.ingest.columns import Floats, Ints, Mask
from fairstats.ingest.raw import distinct
from fairstats.metrics.counts import Counts
from fairstats.metrics.ratios import impact_ratio, ratio_sides
from fairstats.metrics.strata import CountsByStratum, mantel_haenszel_ratio
from fairstats.records import Undefined, attempt
from fairstats.results.alternatives import Alternative

_MOST_RESULTS = 100_000


def assess_alternatives(ways: OtherWays, decisions: Sequence[Measured]) -> tuple[Alternative, ...]:
    """They are set against the final decision, within any strata, as the conclusions are."""
    leading = (each for each in decisions if not (each.is_across_splits or each.context.ignores_strata))
    tables = [each for each in leading if each.is_final and _others(each)]
    tried, comparisons = candidates(ways), sum(len(_others(each)) for each in tables)
    if (searched := len(tried) * comparisons) > _MOST_RESULTS:
        raise InputError.of("too_many_alternatives", candidates=len(tried), comparisons=comparisons, most=_MOST_RESULTS)
    splits = [list(own) for _, own in groupby(tables, lambda each: each.pool.split)]
    if not splits:
        return ()
    split_of = np.full(len(tables[0].pool.all_cells), len(splits), np.int16)
    for at, (first, *_) in enumerate(splits):
        split_of[first.pool.rows] = at
    places = split_of[ways.cell]
    entries = np.split(np.argsort(places, kind="stable"), np.bincount(places).cumsum())
    return tuple(
        each for own, its in zip(splits, entries, strict=False) for each in _in_split(own, ways, its, tried, searched)
    )


def _others(table: Measured) -> list[str]:
    reference = table.context.reference
    return [name for name in table.rates.roles.compared if name != reference] if reference is not None else []


def _in_split(
    tables: Sequence[Measured], ways: OtherWays, entries: Ints, tried: Sequence[Candidate], searched: int
) -> Iterator[Alternative]:
    pool, options = tables[0].pool, tables[0].options
    cell, people = ways.cell[entries], ways.people[entries].astype(float)
    yes, as_now = pool.step.yes[cell], pool.everyone.selected
    labels, positions = pool.strata(tables[0].strata)
    stratum = positions[np.searchsorted(pool.rows, cell)] if len(labels) > 1 else np.zeros(len(cell), np.intp)
    # Each stratum keeps its number of yeses, unless one line through the whole split makes the present decision too.
    contest = stratum if tables[0].spec.decided_by == "decision" else np.zeros_like(stratum)
    noes = np.bincount(contest, people * ~yes).astype(float)
    # People are counted once for each candidate, by profile: their present decision, stratum, and group in every table.
    groups = [(each.pool.grouping.codes[cell] + 1, len(each.pool.grouping.names) + 1) for each in tables]
    profile, examples = distinct([(yes.astype(np.int8), 2), (stratum, len(labels)), *groups])
    accuracy = Accuracy(pool.all_cells, cell, people, yes)
    # A person's rows may be near copies, which is the most that repeats can cost.
    effects = [as_copies(each.pool.members) for each in tables]
    largest = max((effect for each in effects for effect in each.values()), default=1.0)

    counted = []
    for candidate in tried:
        ranks = candidate.ranks(entries)
        chosen = candidate.chosen(ranks, people, contest, noes)
        counts = np.bincount(profile, people * chosen).astype(float)
        scores = None if candidate.kind == "decision" else ranks
        whole = accuracy.of(scores, chosen, alpha=options.alpha, design_effect=largest)
        whole |= {"name": candidate.name, "kind": candidate.kind, "weights": candidate.weights, "searched": searched}
        counted.append((counts, whole | {"total_selected": int(counts.sum()), "present_total_selected": as_now}))

    def by_stratum(counts: Floats, profiles: Mask) -> Floats:
        return np.bincount(stratum[examples[profiles]], counts[profiles], len(labels)).astype(float)

    sizes = np.bincount(profile, people).astype(float)
    for table, (codes, _), effect in zip(tables, groups, effects, strict=True):
        grouping, against = table.pool.grouping, table.context.reference or ""
        place = {"by": grouping.by, "split": pool.split, "age_threshold": grouping.age_threshold, "against": against}
        sides = {}
        for name in table.rates.roles.compared:
            own = codes[examples] == grouping.names.index(name) + 1
            now = by_stratum(sizes, own), by_stratum(sizes, kept := own & yes[examples])
            sides[name] = [np.array([*now, by_stratum(each, own), by_stratum(each, kept)]) for each, _ in counted]
        for name in _others(table):
            repeats = max(effect.get(name, 1.0), effect.get(against, 1.0))
            for (_, whole), group, reference in zip(counted, sides[name], sides[against], strict=True):
                yield Alternative(**whole, **place, group=name, **_change(group, reference, options, searched, repeats))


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
