"""The tables of amounts: one for each attribute and split."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from fairstats.analysis.amounts import figures
from fairstats.analysis.amounts.comparison import Comparisons
from fairstats.analysis.amounts.pairs import further_pairs
from fairstats.analysis.amounts.people import AmountOptions, Cohort, People
from fairstats.analysis.amounts.shown_model import categories_withheld, shown_model
from fairstats.analysis.amounts.within import within_categories
from fairstats.analysis.pools import Pool
from fairstats.analysis.selection.caveats import MANY_UNKNOWN
from fairstats.metrics.amounts import FEWEST_FOR_AVERAGE, summarise
from fairstats.records import Caveat, Undefined, attempt
from fairstats.results.amounts import (
    AmountComparison,
    AmountGroup,
    AmountPair,
    Amounts,
    AmountTest,
    GroupAverages,
    ModelSizes,
)


@dataclass(frozen=True)
class Table:
    """A pool, with its groups by code."""

    pool: Pool
    people: People

    @property
    def sizes(self) -> dict[int, int]:
        places = {name: code for code, name in enumerate(self.pool.grouping.names)}
        return {places[name]: counts.n for name, counts in self.pool.groups.items() if counts.n}

    @property
    def reference(self) -> int | Undefined:
        names, fixed, sizes = self.pool.grouping.names, self.pool.grouping.fixed_reference, self.sizes
        if not sizes:
            return Undefined.because("no_known_group")
        if fixed is None:
            return max(sizes, key=sizes.__getitem__)
        return names.index(fixed) if names.index(fixed) in sizes else Undefined.because("no_reference_amounts")

    def row(self, code: int) -> AmountGroup:
        """With only the group's name and size."""
        name = self.pool.grouping.names[code]
        return AmountGroup(group=name, labels=self.pool.grouping.labels[name], n=self.pool.groups[name].n)

    def pair(self, group: int, against: int, found: AmountComparison) -> AmountPair:
        ours, theirs = self.row(group), self.row(against)
        return AmountPair(**vars(found), group=ours.group, against=theirs.group, n=ours.n, against_n=theirs.n)

    def record(
        self, rows: dict[int, AmountGroup], comparisons: Comparisons | None, options: AmountOptions, **more: object
    ) -> Amounts:
        """`comparisons` are None where there is no model, and `more` are further fields."""
        pool, people, reference = self.pool, self.people, self.reference
        names, model = pool.grouping.names, comparisons and comparisons.model
        modelled = np.bincount(people.groups + 1, people.people * people.is_modelled, len(names) + 1)[1:]
        groups = []
        for code, row in rows.items():
            set_aside = comparisons.set_aside(code) if comparisons and code == reference else row.set_aside
            sizes = ModelSizes(modelled=int(modelled[code]), set_aside=set_aside, comparable=row.comparable)
            untested = AmountTest(p=reference) if isinstance(reference, Undefined) else None
            groups.append(AmountGroup.joining(row, sizes, untested))
        forms = {name: comparisons.forms[name].shape for name in options.control} if comparisons and model else {}
        return Amounts(
            by=pool.grouping.by,
            split=pool.split,
            reference=reference if isinstance(reference, Undefined) else names[reference],
            reference_fixed=pool.grouping.fixed_reference is not None,
            scale=options.scale,
            n=pool.everyone.n,
            unknown=pool.unknown.n,
            modelled=int(modelled.sum()),
            set_aside=int(model.people @ model.is_set_aside) if model else None,
            aliased=comparisons.aliased if comparisons else (),
            forms=forms or None,
            floor=FEWEST_FOR_AVERAGE,
            caveats=tuple(self._caveats()),
            groups=tuple(groups),
            **more,
        )

    def further_pairs(self, comparisons: Comparisons) -> list[tuple[int, int]]:
        return [] if self.pool.grouping.fixed_reference else further_pairs(comparisons, self.sizes)

    def _caveats(self) -> Iterator[Caveat]:
        people, everyone, unknown = self.people, self.pool.everyone.n, self.pool.unknown.n
        if unknown >= MANY_UNKNOWN * everyone:
            yield Caveat.of("amount_many_unknown", unknown=unknown, people=everyone, share=unknown / everyone)
        known = everyone - unknown
        if missing := known - people.count(people.is_modelled):
            yield Caveat.of("amount_control_missing", warn=missing >= MANY_UNKNOWN * known, missing=missing, of=known)


def cohorts(pools: Sequence[Pool], options: AmountOptions, without_raw_gap: Set[tuple[int, int]]) -> Iterator[Cohort]:
    """One for each split. `without_raw_gap` holds the place of a pool and the code of a group."""
    codes = defaultdict[int, set[int]](set)
    for place, code in without_raw_gap:
        codes[place].add(code)
    for _, own in groupby(range(len(pools)), key=lambda place: pools[place].split):
        places = list(own)
        people = People.of(pools[places[0]], options.control)
        yield Cohort([pools[place] for place in places], people, [codes[place] for place in places], options)


def assess_amounts(cohort: Cohort, *, side_figures: bool) -> Iterator[Amounts]:
    for pool, without_raw_gap in zip(cohort.pools, cohort.without_raw_gap, strict=True):
        yield _assessed(cohort, Table(pool, cohort.people_of(pool)), without_raw_gap, side_figures)


def _assessed(cohort: Cohort, table: Table, without_raw_gap: Set[int], side_figures: bool) -> Amounts:
    reference, options, grouping = table.reference, cohort.options, table.pool.grouping
    rows = {code: AmountGroup.joining(_averages(table, code)) for code in table.sizes}
    if isinstance(reference, Undefined) or len(rows) < 2:
        return table.record(rows, None, options)
    comparisons = Comparisons(table.people, cohort.forms, reference, options, without_raw_gap, side_figures)
    averages = {row.group: row for row in rows.values()}
    for code in rows.keys() - {reference}:
        found = AmountGroup.joining(rows[code], comparisons.of(code, reference))
        rows[code] = figures.beside(found, rows[reference], options)
    pairs = tuple(
        figures.pair_beside(table.pair(*pair, comparisons.of(*pair)), averages, options)
        for pair in table.further_pairs(comparisons)
    )
    modelled = [code for code, row in rows.items() if row.coefficient is not None]
    tests, within = within_categories(cohort, grouping, comparisons, modelled)
    shown = None
    # Without controls, how well the model fits would tell of a mean that is withheld.
    if side_figures and modelled and (model := comparisons.model) and (comparisons.has_controls or not without_raw_gap):
        withheld = categories_withheld(cohort, model, table.people.is_modelled)
        shown = shown_model(cohort, table.people, model, [grouping], withheld)
    return table.record(
        rows,
        comparisons,
        options,
        pairs=pairs or None,
        gaps_by_category=tuple(tests) or None,
        within=tuple(within) or None,
        model=shown,
    )


def _averages(table: Table, code: int) -> GroupAverages:
    row, summary = table.row(code), attempt(summarise, table.people.amounts_of(table.people.groups == code))
    return GroupAverages(
        group=row.group,
        labels=row.labels,
        n=row.n,
        mean=summary.mean,
        median=summary.median,
        percentiles={str(percent): value for percent, value in summary.percentiles.items()} if summary else None,
    )
