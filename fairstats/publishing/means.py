"""Tables of amounts without the figures that would give the amount of a few people."""

from collections.abc import Mapping, Set

from fairstats.analysis.amounts.figures import beside
from fairstats.analysis.amounts.people import AmountOptions
from fairstats.analysis.pools import Pool
from fairstats.messages import reason
from fairstats.metrics.amounts import FEWEST_FOR_AVERAGE
from fairstats.publishing.audit import Audit, Floor, Linked, Name
from fairstats.publishing.fields import withheld
from fairstats.publishing.quantiles import telling_quantiles
from fairstats.records import Undefined
from fairstats.results.amounts import AmountGroup, Amounts, GapExplained, GapInMoney, RawGaps
from fairstats.results.audit import Results
from fairstats.results.pay_gap import MEN, WOMEN

_IN_FRACTIONS = ("gap_in_percent", "percent_interval")

# Data with no more cells than this, besides a few that each row's figures give away, could be guessed whole.
_GUESSABLE_CELLS, _CELLS_GIVEN_BY_A_ROW = 32, 3


def above_floor(linked: Linked, audits: Mapping[Name, Results], floors: Mapping[Name, Floor]) -> dict[Name, Results]:
    """`linked` are audits of amounts."""
    quantiles = set(telling_quantiles(linked, audits))
    shown = {name: _above_floor(audits[name], audit, floors[name], quantiles) for name, audit in linked.audits.items()}
    if any(each.pay_gap and _gap_would_reveal_a_mean(each.amounts[0]) for each in shown.values()):
        return {name: _without_money(each) for name, each in shown.items()}
    # The statutory median gap leads from one sex's median to the other's.
    sexes = [row for name, each in audits.items() if name in shown and each.pay_gap for row in each.amounts[0].groups]
    medians = {row.median for row in sexes if row.group in (WOMEN, MEN) and row.median is not None}
    if medians & quantiles:
        return {
            name: _above_floor(audits[name], each, floors[name], quantiles | medians)
            for name, each in linked.audits.items()
        }
    return shown


def could_be_guessed(results: Results, audit: Audit) -> bool:
    """Whether trying data against the fingerprint could find a withheld mean, as it could in a table of counts."""
    rows = [row for table in results.amounts for row in table.groups]
    given = _CELLS_GIVEN_BY_A_ROW * sum(row.mean is not None for row in rows)
    has_secret = any(row.mean is None for row in rows) or any(table.unknown for table in results.amounts)
    return has_secret and len(audit.tally.cells) <= _GUESSABLE_CELLS + given


def _above_floor(results: Results, audit: Audit, floor: Floor, quantiles: Set[float]) -> Results:
    options = audit.spec.options(AmountOptions)
    pairs = enumerate(zip(results.amounts, audit.pools, strict=True))
    tables = (_table(table, pool, place, floor, quantiles, options) for place, (table, pool) in pairs)
    return results.model_copy(update={"amounts": tuple(tables)})


def _table(
    table: Amounts, pool: Pool, place: int, floor: Floor, quantiles: Set[float], options: AmountOptions
) -> Amounts:
    without_mean, without_raw_gap = (
        {name for code, name in enumerate(pool.grouping.names) if (place, code) in rows}
        for rows in (floor.without_mean, floor.without_raw_gap)
    )
    if not without_raw_gap and not quantiles:
        return table
    rows = {row.group: _averages(row, row.group not in without_mean, quantiles) for row in table.groups}
    for name in rows.keys() - {table.reference} if table.reference is not None else ():
        row = beside(rows[name], rows[table.reference or ""], options)
        if {name, table.reference} & without_raw_gap and row.explained is not None:
            row = AmountGroup.joining(row, GapExplained(explained=Undefined.because("raw_gap_withheld")))
        errors = ("classical_error", "p_classical") if place in floor.without_pooled_error else ()
        rows[name] = withheld(row, errors, reason("pooled_error_withheld"))
    return table.model_copy(update={"groups": tuple(rows.values())})


def _averages(row: AmountGroup, has_mean: bool, quantiles: Set[float]) -> AmountGroup:
    row = withheld(row, [] if has_mean else ["mean"], reason("mean_by_subtraction", floor=FEWEST_FOR_AVERAGE))
    row = withheld(row, ["median"] if row.median in quantiles else [], reason("median_of_known_person"))
    percentiles = row.percentiles and {at: value for at, value in row.percentiles.items() if value not in quantiles}
    return row.model_copy(update={"percentiles": percentiles})


def _gap_would_reveal_a_mean(by_sex: Amounts) -> bool:
    """Where one sex's mean is withheld, the statutory gap would give it back from the other's, or from everyone's."""
    return any(group is None or group.mean is None for group in map(by_sex.named, (WOMEN, MEN)))


def _without_money(results: Results) -> Results:
    # A raw gap leads from a mean that is known to one that is not; and so does a gap in money beside its fraction.
    kept = ("reasons", *(_IN_FRACTIONS if results.settings.scale == "log" else ()))
    gaps = (name for name in (*RawGaps.model_fields, *GapInMoney.model_fields) if name not in kept)
    fields, why = ("mean", "median", "percentiles", *gaps), reason("amount_beside_pay_gap")
    tables = (
        each.model_copy(update={"groups": tuple(withheld(group, fields, why) for group in each.groups)})
        for each in results.amounts
    )
    return results.model_copy(update={"amounts": tuple(tables)})
