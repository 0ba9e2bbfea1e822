"""The table that was typed in, rebuilt from the report of it."""

from typing import Any

from fairstats.ingest.typed_counts import AVAILABILITY_COLUMNS, COMPARISON_COLUMNS, with_everyone_else
from fairstats.verification.stored import Stored


def typed_table(stored: Stored) -> dict[str, list[Any]] | None:
    """None where the report hides some of the counts."""
    results, spec = stored.results, stored.spec
    if results.hiding and (results.hiding.availability or any(analysis.hidden for analysis in results.analyses)):
        return None
    by_column = results.hiding.read.unknown if results.hiding and results.hiding.read else results.account.unknown
    unknown = next((label for labels in by_column.values() for label in labels), "")
    rows: list[tuple[Any, ...]] = []
    if spec.has_decision:
        for analysis in results.analyses[:1]:
            rows = [(group.group, group.selected, group.n) for group in analysis.groups]
            rows += [(unknown, analysis.unknown_selected, analysis.unknown)] if analysis.unknown else []
    else:
        members = {share.group: share.members for share in results.availability}
        for share in results.availability[:1]:
            members = with_everyone_else(members, share.chosen)
            rows = [*members.items(), *([(unknown, share.unknown)] if share.unknown else [])]
    names = COMPARISON_COLUMNS if spec.has_decision else AVAILABILITY_COLUMNS
    return {name: [row[place] for row in rows] for place, name in enumerate(names)}
