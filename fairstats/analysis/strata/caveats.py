"""What a reader must be told about a combined analysis."""

from collections.abc import Iterator

from fairstats.analysis.pools import Pool
from fairstats.analysis.selection.caveats import shared_caveats
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.analysis.selection.roles import Roles
from fairstats.records import Caveat
from fairstats.results.audit import Analysis
from fairstats.results.findings import ALARMS


def combined_caveats(
    analysis: Analysis, pooled: Analysis | None, pool: Pool, roles: Roles, options: SelectionOptions
) -> Iterator[Caveat]:
    yield from shared_caveats(analysis, pool, roles, options)
    strata, reference = analysis.strata, roles.reference
    before, after = (
        {group.group for group in each.groups if group.finding in ALARMS} for each in (pooled or analysis, analysis)
    )
    assessed = [group.group for group in analysis.groups if group.finding != "not_assessable"]
    if gone := [name for name in assessed if name in before - after]:
        yield Caveat.of("simpsons_paradox", "disappears", "causes", "still_matters", groups=gone, strata=strata)
    if new := [name for name in assessed if name in after - before]:
        yield Caveat.of("simpsons_paradox", "appears", "causes", groups=new, strata=strata)
    details = {group.group: group.within_strata for group in analysis.groups if group.within_strata}
    if uneven := [name for name, detail in details.items() if detail.differ]:
        yield Caveat.of("strata_differ", groups=uneven, strata=strata)
    if not reference:
        return
    informative = {name: details[name].informative if name in details else 0 for name in roles.compared}
    if untestable := [name for name, count in informative.items() if not count and name != reference]:
        yield Caveat.of("no_informative_strata", groups=untestable, strata=strata)
    if apart := [name for name, detail in details.items() if detail.informative and detail.mostly_apart]:
        yield Caveat.of("groups_mostly_apart", "groups", groups=apart, strata=strata, reference=reference)
    # A large reference seldom meets a rare group in most strata, so this is told only where it holds for all.
    elif details and all(detail.informative and detail.reference_mostly_apart for detail in details.values()):
        yield Caveat.of("groups_mostly_apart", "reference", groups=[reference], strata=strata, reference=reference)
    if roles.choice and (higher := roles.choice.passed_over):
        yield Caveat.of("smaller_group_higher", "within_strata", groups=higher, strata=strata, reference=reference)
