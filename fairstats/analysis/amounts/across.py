"""The splits combined: by van Elteren's test or, with controls, by one model that holds the splits too.

No mean or cost is given, since the splits' own could be subtracted from it, and they may be in different units.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from fairstats.analysis.amounts.assess import Table
from fairstats.analysis.amounts.comparison import SPLIT, Comparisons
from fairstats.analysis.amounts.people import Cohort, People
from fairstats.analysis.amounts.shown_model import shown_model
from fairstats.analysis.pools import Pool
from fairstats.inference.gaps_by_category import estimates_differ
from fairstats.records import Undefined
from fairstats.results.amounts import AmountComparison, AmountGroup, Amounts


def combined(wholes: Sequence[Pool], splits: Sequence[Cohort]) -> Cohort:
    """Everyone, with the splits as the first control."""
    options, numbers = splits[0].options, np.zeros(len(wholes[0].rows), np.intp)
    for number, split in enumerate(splits):
        numbers[split.pools[0].rows] = number
    people = People.of(wholes[0], options.control)
    return Cohort(wholes, replace(people, controls={SPLIT: numbers} | people.controls), [set()] * len(wholes), options)


def amounts_across_splits(cohort: Cohort, parts: Sequence[Amounts], *, side_figures: bool) -> Iterator[Amounts]:
    """`parts` are the splits' own tables, in order."""
    for at, pool in enumerate(cohort.pools):
        yield _assessed(cohort, Table(pool, cohort.people_of(pool)), parts[at :: len(cohort.pools)], side_figures)


def _assessed(cohort: Cohort, table: Table, parts: Sequence[Amounts], side_figures: bool) -> Amounts:
    options, grouping, rows = cohort.options, table.pool.grouping, {code: table.row(code) for code in table.sizes}
    if isinstance(reference := table.reference, Undefined):
        return table.record(rows, None, options)
    comparisons = Comparisons(table.people, cohort.forms, reference, options, side_figures=side_figures)

    def compared(group: int, against: int) -> AmountComparison:
        found = comparisons.of(group, against)
        if not _is_significant(found, options.alpha):
            return found
        own = (part.between(grouping.names[group], grouping.names[against]) for part in parts)
        number = _sole_source(comparisons, group, against, list(own))
        return found if number is None else found.model_copy(update={"accounted_for_by": parts[number].split})

    for code in rows.keys() - {reference}:
        rows[code] = AmountGroup.joining(rows[code], compared(code, reference))
    pairs = tuple(table.pair(*pair, compared(*pair)) for pair in table.further_pairs(comparisons))
    shown = None
    if side_figures and any(row.coefficient is not None for row in rows.values()) and (model := comparisons.model):
        shown = shown_model(cohort, table.people, model, [grouping], None)
    return table.record(rows, comparisons if options.control else None, options, pairs=pairs or None, model=shown)


def _is_significant(found: AmountComparison | None, alpha: float) -> bool:
    return found is not None and found.p is not None and found.p < alpha


def _sole_source(
    comparisons: Comparisons, group: int, against: int, parts: Sequence[AmountComparison | None]
) -> int | None:
    """The split with the strongest gap of its own, if the splits differ and the rest show none without it."""
    people, alpha = comparisons.people, comparisons.options.alpha
    own = [(row.log10_p or 0.0, number) for number, row in enumerate(parts) if row and _is_significant(row, alpha)]
    gaps = [(row.coefficient, row.standard_error) for row in parts if row and row.standard_error]
    if not own or len(gaps) < 2 or estimates_differ(*np.array(gaps).T).p >= alpha:
        return None
    _, number = min(own)
    rest = replace(comparisons, people=people.only(people.controls[SPLIT] != number), side_figures=False)
    return None if _is_significant(rest.of(group, against), alpha) else number
