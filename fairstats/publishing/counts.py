"""A whole audit made fit to publish. Every output is made from the result, so none can show more."""

from collections.abc import Set
from functools import partial

from fairstats.analysis.overview import overview
from fairstats.analysis.pools import Pool
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.publishing.account import (
    published_account,
    published_rows,
    published_source,
    values_read,
    without_number_of_people,
)
from fairstats.publishing.amounts import published_amounts
from fairstats.publishing.audit import Audit
from fairstats.publishing.caveats import without_counts
from fairstats.publishing.exclusions import published_exclusions
from fairstats.publishing.fields import published
from fairstats.publishing.hidden_rows import Hidden, by_pool
from fairstats.publishing.layout import TOTAL, UNKNOWN
from fairstats.publishing.tables import published_analyses
from fairstats.records import Caveat
from fairstats.results.audit import Analysis, Hiding, Results
from fairstats.results.availability import Availability
from fairstats.results.gate import conditions_holding
from fairstats.results.hiding import HiddenShare


def redacted(results: Results, audit: Audit, hidden: Hidden) -> Results:
    spec, under = audit.spec, audit.spec.hide_under or 0
    options = SelectionOptions.of(spec, audit.rules)
    analyses: list[Analysis] = []
    availability: list[Availability] = []
    hidden_shares: list[HiddenShare] = []
    for codes, (pool, whole, shares) in zip(hidden.rows, by_pool(results, audit.pools), strict=True):
        analyses += published_analyses(whole, pool, codes, options, under)
        for share in shares:
            if _rests_on(share, pool, codes):
                hidden_shares.append(HiddenShare(by=share.by, split=share.split, group=share.group))
            else:
                availability.append(published(share, caveats=without_counts(share.caveats)))

    amounts_shown = tuple(map(partial(published_amounts, spec=spec), results.amounts, audit.pools, hidden.rows))
    shown = overview(analyses, availability, amounts_shown, spec)
    # Nothing in this audit would explain those rows.
    cause = [Caveat.of("hidden_for_another_audit", names=hidden.for_other_audits)] if hidden.for_other_audits else []
    if any(each.reference is None and each.hidden and each.hidden.groups for each in analyses):
        cause.append(Caveat.of("highest_rate_hidden") if spec.report == "ll144" else Caveat.of("reference_row_hidden"))
    found = published(
        results,
        overview=shown,
        sources=tuple(map(published_source, results.sources)),
        rows=published_rows(results.rows, under, hides_excluded=hidden.excluded),
        account=published_account(results.account),
        exclusions=published_exclusions(results.exclusions or (), under),
        caveats=(*without_counts(results.caveats), *cause),
        questions=tuple(map(published, results.questions)),
        analyses=tuple(analyses),
        availability=tuple(availability),
        amounts=amounts_shown,
        hiding=Hiding(
            under=under,
            shown=shown,
            availability=tuple(hidden_shares),
            read=values_read(results.account),
            untold=frozenset(conditions_holding(results)),
        ),
    )
    return without_number_of_people(found) if hidden.people else found


def _rests_on(share: Availability, pool: Pool, hidden: Set[int]) -> bool:
    return any(code in (TOTAL, UNKNOWN) or pool.grouping.names[code] == share.group for code in hidden)
