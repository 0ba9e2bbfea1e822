"""Amounts that are safe in their own table, and withheld for what is published beside it."""

from collections.abc import Mapping, Sequence

from fairstats.analysis.amounts.figures import beside
from fairstats.analysis.amounts.people import AmountOptions
from fairstats.analysis.pools import Pool
from fairstats.messages import reason
from fairstats.metrics.amounts import FEWEST_FOR_AVERAGE
from fairstats.publishing.audit import Floor
from fairstats.publishing.fields import withheld
from fairstats.records import Undefined
from fairstats.results.amounts import AmountGroup, Amounts, GapExplained, GapInMoney, RawGaps
from fairstats.results.audit import Results

_IN_FRACTIONS = ("gap_in_percent", "percent_interval")


def without_means(results: Results, pools: Sequence[Pool], floor: Floor) -> Results:
    """Without the means that the floor withholds, and the figures that follow from them."""
    options = results.settings.options(AmountOptions)
    tables = []
    for place, (table, pool) in enumerate(zip(results.amounts, pools, strict=True)):
        without_mean, without_raw_gap = (
            {name for code, name in enumerate(pool.grouping.names) if (place, code) in rows}
            for rows in (floor.without_mean, floor.without_raw_gap)
        )
        tables.append(_above_floor(table, without_mean, without_raw_gap, options) if without_raw_gap else table)
    return results.model_copy(update={"amounts": tuple(tables)})


def _above_floor(table: Amounts, without_mean: set[str], without_raw_gap: set[str], options: AmountOptions) -> Amounts:
    why = reason("mean_by_subtraction", floor=FEWEST_FOR_AVERAGE)
    rows = {row.group: withheld(row, ["mean"], why) if row.group in without_mean else row for row in table.groups}
    if table.reference is not None:
        for name in rows.keys() - {table.reference}:
            rows[name] = beside(rows[name], rows[table.reference], options)
            if {name, table.reference} & without_raw_gap and rows[name].explained is not None:
                unexplained = GapExplained(explained=Undefined.because("raw_gap_withheld"))
                rows[name] = AmountGroup.joining(rows[name], unexplained)
    return table.model_copy(update={"groups": tuple(rows.values())})


def without_money(results: Results, why: str) -> Results:
    # A raw gap leads from a mean that is known to one that is not; and so does a gap in money beside its fraction.
    kept = ("reasons", *(_IN_FRACTIONS if results.settings.scale == "log" else ()))
    gaps = (name for name in (*RawGaps.model_fields, *GapInMoney.model_fields) if name not in kept)
    fields = ("mean", "median", "percentiles", *gaps)
    tables = (
        each.model_copy(update={"groups": tuple(withheld(group, fields, why) for group in each.groups)})
        for each in results.amounts
    )
    return results.model_copy(update={"amounts": tuple(tables)})


def subtractable(audits: Mapping[str | None, Results]) -> set[str | None]:
    """The audits of a review whose means, taken from those of a broader one, might leave the total of a few people."""
    broadest_first = sorted(
        (name for name, each in audits.items() if each.amounts),
        key=lambda name: (not audits[name].pay_gap, len(audits[name].settings.split_names)),
    )
    return {
        name
        for at, name in enumerate(broadest_first)
        if any(_differ_by_a_few(audits[name], audits[other]) for other in broadest_first[:at])
    }


def _differ_by_a_few(one: Results, other: Results) -> bool:
    amounts = {(each.settings.amount or "").strip().casefold() for each in (one, other)}
    if len(amounts) > 1 or not one.shares_data_with(other):
        return False
    rows = [
        {(table.by, *table.split.items(), group.group, group.n) for table in each.amounts for group in table.groups}
        for each in (one, other)
    ]
    tables = (*one.amounts, *other.amounts)
    counts = [abs(one.account.people - other.account.people), *(table.unknown or 0 for table in tables)]
    return rows[0] != rows[1] and (
        any(0 < count < FEWEST_FOR_AVERAGE for count in counts)
        or any(table.hidden or any(group.mean is None for group in table.groups) for table in tables)
    )
