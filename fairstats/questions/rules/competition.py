"""Who was competing with whom."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from fairstats.analysis.measure import divided
from fairstats.analysis.pools import Pool
from fairstats.errors import InputError
from fairstats.inference.numerics.distributions import Floats, hypergeometric_moments
from fairstats.inference.results import chi_square_p
from fairstats.ingest.columns import Ints, Mask
from fairstats.ingest.labels import tidy
from fairstats.ingest.proposals import is_pool, names_a_person
from fairstats.ingest.raw import distinct
from fairstats.ingest.survey import ColumnSurvey
from fairstats.ingest.tally import PEOPLE, column
from fairstats.ingest.words import says
from fairstats.kinds.registry import kind_of
from fairstats.questions.doubt import Doubt, OtherReading
from fairstats.questions.export import Export, label_combinations

_ASSOCIATION_LEVEL = 0.002
"""Only a column that goes with the groups can make or mask a gap. This is strict, as many are looked at."""
_MOST_GROUPS, _MOST_POOLS = 8, 2
_NEAR_SIGNIFICANT, _FAR_PAST_IT, _LEAST_MOVE = 1.9, 4.0, 0.4
"""In standard deviations. They are looser than the rule for asking, which is then applied to all the rows."""
_NEARLY_ALL = 0.97
_MOST_KINDS, _MOST_CHOSEN = 6, 0.7
_FEWEST_IN_A_CATEGORY = 10


def unused_pool(export: Export) -> Iterator[Doubt]:
    """An unused column of requisitions, jobs or sites, within which a gap goes, turns round or appears."""
    spec = export.spec
    # The tables of a bias audit pool everyone, by law.
    if not spec.has_decision or not kind_of(spec).rules.publishes_findings:
        return
    candidates = [each.name for each in export.unused if _may_part_contests(each)]
    if not (candidates and (records := export.records)):
        return
    try:
        wholes = divided(records, spec, kind_of(spec).rules, is_split=False)
    except InputError:
        return
    cells = records.cells
    splits, strata = label_combinations(cells, "split"), label_combinations(cells, "split", "strata")
    moves = {}
    for name in candidates:
        codes = export.codes_in(name)
        finer = distinct([(strata, int(strata.max()) + 1), (codes, int(codes.max()) + 1)])[0]
        is_seen = export.sample.records.columns[name].matching(r"\S", numbers=True)[codes]
        is_seen |= name not in export.sample.partial
        scale = math.sqrt(export.tally.cells[PEOPLE].sum() / max(cells[PEOPLE][is_seen].sum(), 1))
        moves[name] = max(_largest_move(pool, is_seen, splits, strata, finer, scale) for pool in wholes)
    # Department, division and job family tell much the same story, so only the clearest are raised.
    for name in sorted(moves, key=moves.__getitem__, reverse=True)[:_MOST_POOLS]:
        if moves[name] >= _LEAST_MOVE:
            yield Doubt.of("pool_unused", name, OtherReading("strata", add={"strata": [name]}))


def never_in_the_running(export: Export) -> Iterator[Doubt]:
    """An unused column has a value under which nobody got a yes, as with prospects or those not eligible."""
    spec = export.spec
    if not spec.has_decision or spec.classes or not kind_of(spec).rules.publishes_findings:
        return
    # A stage or a reason follows from the decision, and a pool has a rule of its own.
    columns = [
        each
        for each in export.unused
        if 1 < each.distinct <= _MOST_KINDS and not (says(each.name, "reason", "score") or is_pool(each))
    ]
    if not (columns and export.records):
        return
    people = export.records.cells[PEOPLE].to_numpy()
    yes = people * export.records.is_yes
    for name in (each.name for each in columns):
        codes, labels = export.codes_in(name), export.sample.records.columns[name].values
        sizes, yeses = (np.bincount(codes, each, len(labels)) for each in (people, yes))
        has_yes = yeses > 0
        # Where the others nearly all got a yes, the column only repeats the decision.
        if (rate := yeses.sum() / max(sizes[has_yes].sum(), 1)) > _MOST_CHOSEN:
            continue
        barred = np.flatnonzero(~has_yes & (sizes * rate >= _FEWEST_IN_A_CATEGORY))
        if values := {tidy(labels[at]): int(sizes[at]) for at in barred if tidy(labels[at])}:
            is_plain = says(name, "eligibility") or all(says(each, "not_considered") for each in values)
            reading = OtherReading("drop", add={"drop": {name: list(values)}})
            yield replace(Doubt.of("never_in_the_running", name, reading, values=values), only_to_reveal=not is_plain)


def follows_the_decision(export: Export) -> Iterator[Doubt]:
    """Within a reason for rejection everyone got a no, so comparing within it clears any process."""
    spec, cells = export.spec, export.tally.cells
    if not spec.has_decision or spec.classes:
        return
    people = cells[PEOPLE].to_numpy()
    yes = people * export.tally.is_yes
    roles: tuple[Literal["strata", "split", "control"], ...] = ("strata", "split", "control")
    for role in roles:
        for name in getattr(spec, role):
            values = cells[column(role, name)]
            if not isinstance(values.dtype, pd.CategoricalDtype):
                continue
            codes = values.cat.codes.to_numpy().astype(np.intp) + 1
            sizes, yeses = np.bincount(codes, people), np.bincount(codes, yes)
            rate, is_mixed = yes.sum() / people.sum(), (yeses > 0) & (yeses < sizes)
            # By chance alone, this many people would be in a category that has both decisions.
            expected = (sizes * (1 - rate**sizes - (1 - rate) ** sizes)).sum()
            if (
                expected > max(_FEWEST_IN_A_CATEGORY, people.sum() / 2)
                and sizes[is_mixed].sum() < (1 - _NEARLY_ALL) * expected
            ):
                reading = OtherReading("without", put={role: [each for each in getattr(spec, role) if each != name]})
                yield Doubt.of("follows_the_decision", name, reading, always_matters=True)


def _may_part_contests(column: ColumnSurvey) -> bool:
    is_named = column.distinct > 1 and says(column.name, "contest") and not says(column.name, "not_pool", "eligibility")
    return (is_named or is_pool(column)) and not names_a_person(column)


def _largest_move(pool: Pool, is_seen: Mask, splits: Ints, strata: Ints, finer: Ints, scale: float) -> float:
    """Of a z that may decide a conclusion: for one of the larger groups against the largest, in any split or all.

    `scale` is how many times larger a z of all the rows would be than the sample's.
    """
    sizes = np.bincount(pool.codes + 1, pool.people)[1:]
    largest, *others = np.argsort(-sizes, kind="stable")[: min(_MOST_GROUPS, np.count_nonzero(sizes))].tolist() or [0]
    largest_move = 0.0
    for group in others:
        at = np.flatnonzero(np.isin(pool.codes, (group, largest)) & is_seen[pool.rows])
        rows, people, is_ours, yes = pool.rows[at], pool.people[at], pool.codes[at] == group, pool.yes[at]
        if _association_p(is_ours, people, strata[rows], finer[rows]) >= _ASSOCIATION_LEVEL:
            continue
        before, after = (_deviations(is_ours, yes, people, each[rows], splits[rows]) for each in (strata, finer))
        is_settled = (before * after > 0) & (np.minimum(abs(before), abs(after)) > _FAR_PAST_IT)
        is_notable = np.maximum(abs(before), abs(after)) * scale > _NEAR_SIGNIFICANT
        largest_move = (abs(before - after) * scale)[is_notable & ~is_settled].max(initial=largest_move)
    return largest_move


def _association_p(is_ours: Mask, people: Ints, strata: Ints, finer: Ints) -> float:
    """Pearson's test that the group's share is the same in each finer stratum as in the one that holds it."""
    total = np.bincount(strata, people)
    share = np.bincount(strata, people * is_ours) / np.maximum(total, 1)
    # Without Mantel and Haenszel's n - 1, thousands of small strata would add up to a link that is not there.
    spread = share * (1 - share) * total / np.maximum(total - 1, 1)
    expected, variance = (np.bincount(finer, people * each[strata]) for each in (share, spread))
    has_both = variance > 0
    excess = (np.bincount(finer, people * is_ours) - expected)[has_both]
    degrees = int(has_both.sum() - np.count_nonzero((share > 0) & (share < 1)))
    return chi_square_p(float((excess**2 / variance[has_both]).sum()), degrees)[0] if degrees > 0 else 1.0


def _deviations(is_ours: Mask, yes: Mask, people: Ints, strata: Ints, splits: Ints) -> Floats:
    """The Cochran-Mantel-Haenszel z of each split, and then of them all."""
    total, n, k, a = (np.bincount(strata, people * each).astype(float) for each in (1, is_ours, yes, is_ours & yes))
    split_of = np.zeros(len(total), np.intp)
    split_of[strata] = splits
    kept = total > 1
    mean, variance = hypergeometric_moments(n[kept], (total - n)[kept], k[kept])
    excess, spread = (np.bincount(split_of[kept], each, splits.max() + 1) for each in (a[kept] - mean, variance))
    excess, spread = np.append(excess, excess.sum()), np.append(spread, spread.sum())
    return np.asarray(excess / np.sqrt(np.where(spread > 0, spread, np.inf)))
