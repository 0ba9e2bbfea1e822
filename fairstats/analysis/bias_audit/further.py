"""The tables that no analysis gives: scoring rates beside a selection, cumulative tiers, and the splits pooled."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from fairstats.analysis.assembly import rates_alone
from fairstats.analysis.bias_audit.tables import (
    columns_of,
    kind_of_table,
    needs_scoring_rates,
    small_references,
    table_sets,
)
from fairstats.analysis.groupings import groupings
from fairstats.analysis.pools import Step, pools
from fairstats.analysis.rules import Rules
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.errors import InputError
from fairstats.ingest.labels import label_key
from fairstats.ingest.meaning.outcomes import above_median
from fairstats.ingest.tally import CLASS, PEOPLE, SCORE, Tally
from fairstats.records import Caveat
from fairstats.results.audit import Results
from fairstats.results.bias_audit import Median, TableSet
from fairstats.spec import Spec


@dataclass(frozen=True, slots=True)
class _Measure:
    """A way to count people as yes. With no steps, it is the audit's own."""

    steps: list[Step] | None = None
    median: Median | None = None
    tier: tuple[str, ...] | None = None


def with_further_tables(results: Results, tally: Tally, rules: Rules) -> Results:
    further = _further_sets(results, tally, rules)
    return with_small_references(results.model_copy(update={"further_tables": further or None}))


def with_small_references(results: Results) -> Results:
    """Warns of them for the tables that the results now hold, in place of any earlier warning."""
    small = small_references((*table_sets(results.analyses, columns_of(results)), *(results.further_tables or ())))
    caveats = [each for each in results.caveats if each.code != "reference_under_two_percent"]
    caveats += [Caveat.of("reference_under_two_percent", categories=small)] if small else []
    return results.model_copy(update={"caveats": tuple(caveats)})


def _further_sets(results: Results, tally: Tally, rules: Rules) -> tuple[TableSet, ...]:
    spec, columns = results.settings, columns_of(results)
    measures = [*_tiers(tally, spec), *_scoring(tally, spec)]
    wanted = [(measure, False) for measure in measures]
    if spec.pooled_tables and results.analyses[0].split != results.analyses[-1].split:
        wanted += [(measure, True) for measure in (_Measure(), *measures)]
    ways = [way for way in groupings(tally, spec, rules) if kind_of_table(way.by, columns)]
    sets = []
    for measure, is_pooled in wanted:
        decided_by = "median" if measure.median else spec.decided_by
        options = replace(SelectionOptions.of(spec, rules), resamples=0, decided_by=decided_by)
        found = pools(tally.cells, ways, spec, None, is_split=not is_pooled, steps=measure.steps)
        marks = {"median": measure.median, "tier": measure.tier, "pooled": is_pooled or None}
        sets += [
            each.model_copy(update=marks)
            for each in table_sets((rates_alone(pool, options) for pool in found), columns)
        ]
    return tuple(sets)


def _step(reached: NDArray[np.bool_], yes: NDArray[np.bool_]) -> Step:
    nobody = np.zeros_like(yes)
    return Step(reached=reached, yes=yes, undecided=nobody, out_of_order=nobody)


def _tiers(tally: Tally, spec: Spec) -> Iterator[_Measure]:
    """The top class has its tables already, and all the classes together are everyone."""
    if not spec.tier:
        return
    classes = tally.cells[CLASS]
    names = classes.cat.categories.tolist()
    unused, ordered = {label_key(name): name for name in names}, []
    for tier in spec.tier:
        if label_key(tier) not in unused:
            raise InputError.of("tier_not_a_class", tier=tier, classes=names)
        ordered.append(unused.pop(label_key(tier)))
        if unused and len(ordered) > 1:
            yes = classes.isin(ordered).to_numpy()
            yield _Measure([_step(np.ones_like(yes), yes)], tier=tuple(ordered))


def _scoring(tally: Tally, spec: Spec) -> Iterator[_Measure]:
    if not needs_scoring_rates(spec) or not (scored := tally.cells[SCORE].notna().to_numpy()).any():
        return
    people, yes = tally.cells[PEOPLE].to_numpy()[scored], np.zeros_like(scored)
    yes[scored], rule = above_median(tally.cells[SCORE].to_numpy()[scored], people)
    yield _Measure([_step(scored, yes)], median=Median(score=rule.value, people=int(people.sum())))
