"""A pool's analyses without their hidden rows, and without any figure from which those could be solved."""

import math
from collections.abc import Iterator, Sequence, Set

from fairstats.analysis.pools import Pool
from fairstats.analysis.selection.caveats import pooled_caveats
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.messages import reason
from fairstats.publishing.caveats import despite_few_unknown, table_caveats
from fairstats.publishing.fields import published, withheld
from fairstats.publishing.layout import TOTAL, UNKNOWN
from fairstats.publishing.small_counts import is_small
from fairstats.records import Undefined
from fairstats.results.audit import Analysis
from fairstats.results.fairness import Criterion
from fairstats.results.groups import Group, GroupRate, RateFigures
from fairstats.results.hiding import HiddenParts

# Up to this many strata, trying every table of counts against the combined figures is practicable.
_FEW_STRATA = 3


def published_analyses(
    analyses: Sequence[Analysis], pool: Pool, hidden: Set[int], options: SelectionOptions, under: int
) -> Iterator[Analysis]:
    """`analyses` are the pool's: the pooled one, and then any combined one. `hidden` holds the codes of rows."""
    names = {pool.grouping.names[code] for code in hidden if code >= 0}
    # The two views are read against each other, so they lose their comparisons together.
    reference_hidden = bool(names) and any(each.reference is None or each.reference in names for each in analyses)
    pooled = None
    for whole in analyses:
        groups = list(_groups(whole, pool, hidden, names, reference_hidden, options, under))
        shown = _analysis(whole, groups, hidden, names, reference_hidden, adjust=options.adjust)
        pooled = pooled or shown
        if whole.kind == "pooled":
            # The fairness criteria and the controls are withheld, so their caveats have nothing to qualify.
            whole = whole.model_copy(
                update={"caveats": tuple(pooled_caveats(whole, pool, pool.roles(options), options))}
            )
        caveats = despite_few_unknown(table_caveats(whole, shown, pooled, pool, options), pool, under)
        yield shown.model_copy(update={"caveats": caveats})


def _family_hidden(whole: Analysis, names: Set[str]) -> bool:
    return any(group.group in names and not group.excluded for group in whole.groups)


def _groups(
    whole: Analysis,
    pool: Pool,
    hidden: Set[int],
    names: Set[str],
    reference_hidden: bool,
    options: SelectionOptions,
    under: int,
) -> Iterator[Group]:
    solvable = _solvable(whole, pool, under)
    for group in whole.groups:
        if group.group in names:
            continue
        if reference_hidden and group.n and not group.excluded:
            yield _counts_alone(group, "reference_hidden")
        elif group.group in solvable:
            yield _counts_alone(group, "strata_hidden")
        else:
            shown = published(
                group,
                unknown_bounds=None if UNKNOWN in hidden else group.unknown_bounds and published(group.unknown_bounds),
                within_strata=group.within_strata and published(group.within_strata, largest=()),
            )
            yield _with_bonferroni(shown, whole.family_size, options) if _family_hidden(whole, names) else shown


def _analysis(
    whole: Analysis, groups: list[Group], hidden: Set[int], names: Set[str], reference_hidden: bool, *, adjust: bool
) -> Analysis:
    total, unknown = (Undefined.because("count_hidden") if code in hidden else whole for code in (TOTAL, UNKNOWN))
    methods = {figure: method for figure, method in whole.methods.items() if figure.partition(".")[2] not in names}
    if _family_hidden(whole, names) and adjust and "p_adjusted" in methods:
        methods["p_adjusted"] = "bonferroni"
    told = {group.group for group in groups if not group.comparison_hidden}
    parts = HiddenParts(
        groups=tuple(group.group for group in whole.groups if group.group in names),
        unknown=UNKNOWN in hidden,
        total=TOTAL in hidden,
        findings=any(group.n and group.group not in told for group in whole.groups),
    )
    return published(
        whole,
        n=total.n,
        selected=total.selected,
        unknown=unknown.unknown,
        unknown_selected=unknown.unknown_selected,
        unknown_rate=unknown.unknown_rate,
        reference=Undefined.because("reference_hidden") if reference_hidden else whole.reference,
        methods=methods,
        reasons={} if reference_hidden else whole.reasons,
        caveats=(),
        groups=tuple(groups),
        criteria=tuple(map(_verdict_alone, whole.criteria)),
        all_groups=None if _family_hidden(whole, names) else whole.all_groups and published(whole.all_groups),
        hidden=parts if hidden or parts.findings else None,
    )


def _solvable(analysis: Analysis, pool: Pool, under: int) -> set[str]:
    """The groups whose combined figures rest on so few strata that a small count in one could be solved for."""
    if analysis.reference is None or not analysis.strata:
        return set()
    _, groups = pool.by_stratum(analysis.strata)
    reference, found = groups[analysis.reference], set()
    for name, group in groups.items():
        shared = (group.n > 0) & (reference.n > 0)
        if name != analysis.reference and 0 < shared.sum() <= _FEW_STRATA:
            counts = [
                int(count)
                for side in (group, reference)
                for each in (side.selected, side.n - side.selected)
                for count in (*each[shared], each[~shared].sum())
            ]
            if any(is_small(count, under) for count in counts):
                found.add(name)
    return found


def _counts_alone(group: Group, code: str) -> Group:
    why = Undefined.because(code)
    comparison = RateFigures.undefined(why, finding="not_assessable", reasons={"finding": why.reason})
    return Group.joining(published(group, GroupRate), comparison)


def _with_bonferroni(group: Group, family: int, options: SelectionOptions) -> Group:
    """Holm's p depends on the other pairs, and is often a multiple of one of theirs. Bonferroni's does not."""
    if (test := group.test) is None or group.p_adjusted is None:
        return group
    p = min(1.0, family * test.p)
    if not options.adjust:
        group = group.model_copy(update={"survives_adjustment": group.survives_adjustment and p < options.alpha})
        return withheld(group, ("p_adjusted", "log10_p_adjusted"), reason("adjustment_hidden"))
    # Here the two could disagree, and whether they do would tell of the other pairs.
    if test.p < options.alpha <= p:
        return _counts_alone(group, "adjustment_hidden")
    log10_p = min(0.0, math.log10(family) + test.log10_p)
    return group.model_copy(update={"p_adjusted": p, "log10_p_adjusted": log10_p})


def _verdict_alone(criterion: Criterion) -> Criterion:
    reasons = dict.fromkeys(("values", "p", "log10_p"), reason("figures_hidden"))
    return published(criterion, values={}, people={}, comparisons=(), methods={}, p=None, log10_p=None, reasons=reasons)
