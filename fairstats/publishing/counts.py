"""A whole audit made fit to publish. Every output is made from the result, so none can show more."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from functools import partial

from fairstats.analysis.availability.benchmarks import may_have_benchmarks
from fairstats.analysis.overview import overview
from fairstats.analysis.pools import Pool
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.errors import InputError
from fairstats.publishing.account import published_account, published_rows, published_source, values_read
from fairstats.publishing.amounts import published_amounts
from fairstats.publishing.audit import Audit
from fairstats.publishing.caveats import without_counts
from fairstats.publishing.cover import is_small, rows_to_hide
from fairstats.publishing.elsewhere import hidden_in
from fairstats.publishing.exclusions import published_exclusions
from fairstats.publishing.fields import published
from fairstats.publishing.layout import TOTAL, UNKNOWN, Layout, Row
from fairstats.publishing.tables import published_analyses
from fairstats.records import Caveat
from fairstats.results.amounts import Amounts
from fairstats.results.audit import Analysis, Hiding, Results
from fairstats.results.availability import Availability
from fairstats.results.findings import ALARMS
from fairstats.results.hiding import HiddenShare

# What a reader loses with each kind of row. A row's share of its table is added, so that the smaller goes first.
_UNKNOWNS, _GROUP, _ALARM, _TOTAL, _SHARE = 500, 1000, 3000, 1500, 1000


def rows_hidden_in(results: Results, audit: Audit) -> list[dict[int, bool]]:
    """For each pool, by the code of each row that holds someone, whether it must be hidden."""
    spec, pools, under = audit.spec, audit.pools, audit.spec.hide_under or 0
    if results.account.people < under:
        raise InputError.of("too_few_to_publish", under=under)
    layout = Layout(pools)
    prices: dict[Row, int] = {}
    for table, parts in zip(layout.tables, _by_pool(results, pools), strict=True):
        prices.update(_prices(table, *parts, spare_alarms=audit.rules.publishes_findings))
    for table, pool, amounts in zip(layout.tables, pools, results.amounts, strict=False):
        prices.update(_prices_of_amounts(table, pool, amounts, spec.alpha))
    rows = rows_to_hide(layout, prices, under)
    return [{code: row in rows for code, row in table.items()} for table in layout.tables]


def _by_pool(results: Results, pools: Sequence[Pool]) -> Iterator[tuple[Pool, Sequence[Analysis], list[Availability]]]:
    each = len(results.analyses) // len(pools)
    shares = defaultdict(list)
    for share in results.availability:
        shares[share.by, *share.split.values()].append(share)
    for at, pool in enumerate(pools):
        own = shares[*pool.grouping.by, *pool.split.values()] if may_have_benchmarks(pool) else []
        yield pool, results.analyses[at * each : (at + 1) * each], own


def redacted(
    results: Results, audit: Audit, rows: Sequence[dict[int, bool]], elsewhere: Sequence[Analysis | Amounts]
) -> Results:
    spec, pools, under = audit.spec, audit.pools, audit.spec.hide_under or 0
    options = SelectionOptions.of(spec, audit.rules)
    analyses: list[Analysis] = []
    availability: list[Availability] = []
    hidden_shares: list[HiddenShare] = []
    hidden_rows = []
    for table, (pool, whole, its_shares) in zip(rows, _by_pool(results, pools), strict=True):
        hidden = {code for code, is_hidden in table.items() if is_hidden} | (hidden_in(elsewhere, pool) & table.keys())
        hidden_rows.append(hidden)
        analyses += published_analyses(whole, pool, hidden, options, under)
        for share in its_shares:
            if _rests_on(share, pool, hidden):
                hidden_shares.append(HiddenShare(by=share.by, split=share.split, group=share.group))
            else:
                availability.append(published(share, caveats=without_counts(share.caveats)))

    amounts_shown = tuple(map(partial(published_amounts, errors=spec.errors), results.amounts, pools, hidden_rows))
    shown = overview(analyses, availability, amounts_shown, spec)
    findings = Counter(results.overview.findings) - Counter(shown.findings)
    return published(
        results,
        sources=tuple(published_source(source, any_hidden=any(hidden_rows)) for source in results.sources),
        rows=published_rows(results.rows, under),
        account=published_account(results.account),
        exclusions=published_exclusions(results.exclusions or (), under),
        caveats=(*without_counts(results.caveats), *_about_rows(results.analyses, analyses, under)),
        questions=tuple(map(published, results.questions)),
        analyses=tuple(analyses),
        availability=tuple(availability),
        amounts=amounts_shown,
        hiding=Hiding(
            under=under,
            shown=shown,
            findings=dict(findings),
            availability=tuple(hidden_shares),
            read=values_read(results.account),
        ),
    )


def _about_rows(whole: Sequence[Analysis], shown: Sequence[Analysis], under: int) -> Iterator[Caveat]:
    """What is hidden goes by rows, and many rows can be those of a few people."""
    for analysis, table in zip(whole, shown, strict=True):
        names = {group.group for group in table.groups}
        if any(is_small(group.distinct_people or 0, under) for group in analysis.groups if group.group in names):
            yield Caveat.of("few_people_shown", under=under)
            return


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
    alarms = {group.group for group in amounts.groups if group.p is not None and group.p < alpha}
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


def _rests_on(share: Availability, pool: Pool, hidden: Set[int]) -> bool:
    return any(code in (TOTAL, UNKNOWN) or pool.grouping.names[code] == share.group for code in hidden)
