"""The tables of amounts: one for each attribute and split."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass

from fairstats.analysis.amounts import figures
from fairstats.analysis.amounts.comparison import Comparisons
from fairstats.analysis.amounts.people import AmountOptions, People
from fairstats.analysis.pools import Pool
from fairstats.inference.amount_model import AmountModel
from fairstats.metrics.amounts import FEWEST_FOR_AVERAGE, summarise
from fairstats.records import Caveat, Undefined, attempt
from fairstats.results.amounts import AmountGroup, Amounts, AmountTest, GroupAverages, ModelSizes

_NOTABLE_SHARE = 0.1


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

    def record(self, rows: dict[int, AmountGroup], comparisons: Comparisons | None, options: AmountOptions) -> Amounts:
        pool, people, reference = self.pool, self.people, self.reference
        names, model = pool.grouping.names, comparisons and comparisons.model
        groups = []
        for code, row in rows.items():
            sizes = ModelSizes(
                modelled=people.count(people.is_modelled & (people.groups == code)),
                set_aside=model.set_aside[code]
                if isinstance(model, AmountModel) and code == reference
                else row.set_aside,
                comparable=row.comparable,
            )
            untested = AmountTest(p=reference) if isinstance(reference, Undefined) else None
            groups.append(AmountGroup.joining(row, sizes, untested))
        aliased = comparisons.aliased if comparisons else ()
        return Amounts(
            by=pool.grouping.by,
            split=pool.split,
            reference=reference if isinstance(reference, Undefined) else names[reference],
            reference_fixed=pool.grouping.fixed_reference is not None,
            scale=options.scale,
            n=pool.everyone.n,
            unknown=pool.unknown.n,
            modelled=people.count(people.is_modelled),
            set_aside=sum(model.set_aside) if isinstance(model, AmountModel) else None,
            aliased=aliased,
            floor=FEWEST_FOR_AVERAGE,
            caveats=tuple(self._caveats()),
            groups=tuple(groups),
        )

    def _caveats(self) -> Iterator[Caveat]:
        people, everyone, unknown = self.people, self.pool.everyone.n, self.pool.unknown.n
        if unknown >= _NOTABLE_SHARE * everyone:
            yield Caveat.of("amount_many_unknown", unknown=unknown, people=everyone, share=unknown / everyone)
        known = everyone - unknown
        if missing := known - people.count(people.is_modelled):
            yield Caveat.of("amount_control_missing", warn=missing >= _NOTABLE_SHARE * known, missing=missing, of=known)


def assess_amounts(
    pools: Sequence[Pool], options: AmountOptions, without_raw_gap: Set[tuple[int, int]]
) -> Iterator[Amounts]:
    """`without_raw_gap` holds the place of a pool and the code of a group whose gap before controls cannot be shown.

    With no controls the model's test is of that very gap, so such a group is tested by ranks.
    """
    for place, pool in enumerate(pools):
        table = Table(pool, People.of(pool, options.control))
        yield _assessed(table, {code for code in table.sizes if (place, code) in without_raw_gap}, options)


def _assessed(table: Table, without_raw_gap: set[int], options: AmountOptions) -> Amounts:
    reference = table.reference
    rows = {code: AmountGroup.joining(_averages(table, code)) for code in table.sizes}
    if isinstance(reference, Undefined):
        return table.record(rows, None, options)
    comparisons, theirs = Comparisons(table.people, reference, options), rows[reference]
    for code in rows.keys() - {reference}:
        is_ranked = {code, reference} & without_raw_gap and not comparisons.has_controls
        why = Undefined.because("raw_gap_withheld") if is_ranked else None
        rows[code] = figures.beside(AmountGroup.joining(rows[code], comparisons.of(code, why)), theirs, options)
    return table.record(rows, comparisons if len(rows) > 1 else None, options)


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
