"""Without the data: do a report's main figures follow from its own counts?"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from fairstats.analysis.rules import Rules
from fairstats.analysis.selection.comparison import compare_groups
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.analysis.selection.pooled import pooled_method
from fairstats.analysis.selection.roles import assign_roles
from fairstats.ingest.limits import MOST_GROUPS, MOST_PEOPLE
from fairstats.kinds.registry import kind_of
from fairstats.metrics.counts import Counts
from fairstats.results.audit import Analysis, Results
from fairstats.spec import Spec
from fairstats.verification import limits

_IDENTITY = ("kind", "by", "split", "stage", "outcome_class", "age_threshold")
# Where people have several rows, these depend on whose rows they are, which a report does not say.
_NEED_IDS = {"finding", "survives_adjustment", "p_adjusted", "log10_p_adjusted", "ratio_interval"}


class ImpossibleCountsError(Exception):
    """No data could give these counts."""


def recomputable(results: Results) -> list[Analysis]:
    """The pooled tables that show all their counts, as far as the limit on work allows."""
    tables, work = [], 0
    for analysis in results.analyses:
        people = sum(abs(group.n) for group in analysis.groups)
        # Every pair is tested, and an exact test's time grows with the square root of its size.
        work += len(analysis.groups) ** 2 * (1 + math.isqrt(min(people, MOST_PEOPLE)) // 1_000)
        if analysis.kind == "pooled" and not analysis.hidden and work <= limits.MOST_RECOMPUTED:
            tables.append(analysis)
    return tables


def stated_and_recomputed(analyses: list[Analysis], spec: Spec) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Each table as the report states it and as its counts give it, cut down to the figures that both have."""
    rules = kind_of(spec).rules
    for analysis in analyses:
        stated, fresh = analysis.model_dump(mode="json"), _recomputed(analysis, spec, rules)
        identity = {key: stated[key] for key in _IDENTITY if key in stated}
        # With `hide_under`, even a table that shows every count leaves out some figures.
        groups = [
            {key: group[key] for key in own if key in group}
            for group, own in zip(stated["groups"], fresh["groups"], strict=False)
        ]
        fresh["groups"] = [
            {key: own[key] for key in group} for group, own in zip(groups, fresh["groups"], strict=False)
        ]
        yield identity | {key: stated[key] for key in fresh} | {"groups": groups}, identity | fresh


def _recomputed(analysis: Analysis, spec: Spec, rules: Rules) -> dict[str, Any]:
    unknown = (analysis.unknown_selected or 0, analysis.unknown or 0)
    pairs = [unknown, *((group.selected, group.n) for group in analysis.groups)]
    is_possible = all(0 <= selected <= n for selected, n in pairs) and sum(n for _, n in pairs) <= MOST_PEOPLE
    groups = {group.group: Counts(group.selected, group.n) for group in analysis.groups} if is_possible else {}
    if not is_possible or len(groups) < len(analysis.groups) or len(groups) > MOST_GROUPS:
        raise ImpossibleCountsError
    fixed = analysis.reference if analysis.reference_fixed else None
    if analysis.reference_fixed and fixed is None:
        return {"groups": []}
    options = replace(SelectionOptions.of(spec, rules), resamples=0)
    barred = rules.never_reference({group.group: group.labels for group in analysis.groups})
    roles = assign_roles(groups, options, unknown=unknown[1], fixed_reference=fixed, barred=barred)
    found = compare_groups(groups, roles, pooled_method(options), options).groups
    everyone = sum(groups.values(), Counts(*unknown))
    is_clustered = spec.id and any(group.clustered for group in analysis.groups)
    left_out = {"bootstrap_interval", "reasons", *(_NEED_IDS if is_clustered else ())}
    rows = [
        {"group": name, "rate": float(counts.rate) if counts.n else None}
        | found[name].model_dump(mode="json", exclude=left_out)
        for name, counts in groups.items()
    ]
    return {"reference": roles.reference or None, "n": everyone.n, "selected": everyone.selected, "groups": rows}
