"""Which rows to hide, in all the audits that share people."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fairstats.analysis.availability.benchmarks import may_have_benchmarks
from fairstats.analysis.pools import Pool
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.conclusions.review import Weighed
from fairstats.errors import InputError
from fairstats.ingest.tally import PEOPLE
from fairstats.publishing.audit import Audit, Linked, Name
from fairstats.publishing.cover import Cover, Problem
from fairstats.publishing.layout import TOTAL, Layout, Row, Tables
from fairstats.publishing.small_counts import is_small, small_cells
from fairstats.publishing.words import Words
from fairstats.results.amounts import Amounts
from fairstats.results.audit import Analysis, Results
from fairstats.results.availability import Availability
from fairstats.results.findings import ALARMS
from fairstats.results.pay_gap import MEN, WOMEN
from fairstats.spec.review_file import in_audit

# What a reader loses with each kind of row. A row's share of its table is added, so that the smaller goes first.
_UNKNOWNS, _GROUP, _ALARM, _TOTAL, _SHARE = 500, 1000, 3000, 1500, 1000
_EVERYONE = 10_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Hidden:
    """What one audit hides."""

    rows: list[set[int]]
    """For each pool, their codes."""
    people: bool
    """Whether the number of people in the whole audit is among them."""
    excluded: bool
    """Whether the numbers of rows excluded go too, even large ones."""
    for_other_audits: list[str]
    """The attributes that lose rows for another audit's sake."""


def hidden_in(linked: Linked, whole: Weighed, under: int) -> dict[Name, Hidden]:
    layout = Layout(linked)
    prices: dict[Row, int] = {}
    small: dict[Row, list[tuple[int, ...]]] = {}
    words: dict[Row, Words] = {}
    fixed: set[Row] = set()
    for own in layout.audits:
        audit, results = linked.audits[own.name], whole.audits[own.name]
        with in_audit(own.name):
            if audit.tally.cells[PEOPLE].sum() < under:
                raise InputError.of("too_few_to_publish", under=under)
            fixed.update(_known_by_law(own, audit, under))
        # Alone, an audit can keep its number of people, unless the law gives the women and the men.
        if len(layout.audits) == 1 and not audit.rules.pay_gap:
            fixed.add(own.everyone)
        prices[own.everyone] = _EVERYONE
        options = SelectionOptions.of(audit.spec, audit.rules)
        for table, (pool, analyses, shares) in zip(own.tables, by_pool(results, audit.pools), strict=True):
            prices.update(_prices(table, pool, analyses, shares, spare_alarms=audit.rules.publishes_findings))
            small.update(small_cells(table, pool, under))
            words.update(dict.fromkeys(table.values(), Words(audit.spec, options, pool, table)))
        for table, pool, amounts in zip(own.tables, audit.pools, results.amounts, strict=False):
            prices.update(_prices_of_amounts(table, pool, amounts, audit.spec.alpha))

    cover = Cover(Problem(layout=layout, under=under, prices=prices, fixed=fixed, small=small, words=words))
    # Each audit's rows read are those of the same file, so one's account would complete another's.
    excluded = (count for each in linked.audits.values() for count in each.tally.rows.excluded.values())
    is_account_hidden = any(own.everyone in cover.hidden for own in layout.audits) or (
        len(layout.audits) > 1 and any(is_small(count, under) for count in excluded)
    )
    return {own.name: _hidden(own, linked.audits[own.name], cover, is_account_hidden) for own in layout.audits}


def _known_by_law(own: Tables, audit: Audit, under: int) -> Iterator[Row]:
    """A pay-gap filing's shares of each quarter all but give the women and the men, so to hide those is no use."""
    if audit.rules.pay_gap:
        rows = [own.tables[0][audit.pools[0].grouping.names.index(sex)] for sex in (WOMEN, MEN)]
        if any(row.n < under for row in rows):
            raise InputError.of("too_few_of_a_sex_to_publish", under=under)
        yield from rows


def _hidden(own: Tables, audit: Audit, cover: Cover, is_account_hidden: bool) -> Hidden:
    causes = [{cover.hidden[row] for row in table.values() if row in cover.hidden} for table in own.tables]
    names = (
        name for pool, each in zip(audit.pools, causes, strict=True) if each - {own.name} for name in pool.grouping.by
    )
    return Hidden(
        rows=[{code for code, row in table.items() if row in cover.hidden} for table in own.tables],
        people=own.everyone in cover.hidden,
        excluded=is_account_hidden,
        for_other_audits=list(dict.fromkeys(names)),
    )


def by_pool(results: Results, pools: Sequence[Pool]) -> Iterator[tuple[Pool, Sequence[Analysis], list[Availability]]]:
    each = len(results.analyses) // len(pools)
    shares = defaultdict(list)
    for share in results.availability:
        shares[share.by, *share.split.values()].append(share)
    for at, pool in enumerate(pools):
        own = shares[*pool.grouping.by, *pool.split.values()] if may_have_benchmarks(pool) else []
        yield pool, results.analyses[at * each : (at + 1) * each], own


def _prices(
    table: dict[int, Row],
    pool: Pool,
    analyses: Sequence[Analysis],
    shares: Sequence[Availability],
    *,
    spare_alarms: bool,
) -> Iterator[tuple[Row, int]]:
    findings = [group for analysis in analyses for group in analysis.groups]
    alarms = {each.group for found in (findings, shares) for each in found if each.finding in ALARMS}
    references = {analysis.reference for analysis in analyses}
    benchmarked = {share.group for share in shares}
    for code, row in table.items():
        name = pool.grouping.names[code] if code >= 0 else None
        if not (analyses or name in benchmarked or (shares and name is None)):
            continue
        yield row, _price(table, code, is_reference=name in references, is_alarm=spare_alarms and name in alarms)


def _prices_of_amounts(table: dict[int, Row], pool: Pool, amounts: Amounts, alpha: float) -> Iterator[tuple[Row, int]]:
    alarms = {group.group for group in amounts.groups if group.is_significant(alpha)}
    for code, row in table.items():
        name = pool.grouping.names[code] if code >= 0 else None
        yield row, _price(table, code, is_reference=name == amounts.reference, is_alarm=name in alarms)


def _price(table: dict[int, Row], code: int, *, is_reference: bool, is_alarm: bool) -> int:
    if code < 0:
        price = _TOTAL if code == TOTAL else _UNKNOWNS
    elif is_reference:
        # Every comparison in the table goes with it.
        price = _ALARM * len(table)
    else:
        price = _ALARM if is_alarm else _GROUP
    return price + _SHARE * table[code].n // table[TOTAL].n
