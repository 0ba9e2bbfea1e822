"""The conclusions that the published tables allow, with no figure that those withhold."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from fairstats.analysis.comparing import Tested
from fairstats.conclusions.pointers import with_conclusions
from fairstats.conclusions.review import Weighed, weighed
from fairstats.inference.multiplicity import bonferroni, p_report
from fairstats.publishing.audit import Name
from fairstats.publishing.fields import published
from fairstats.records import Undefined
from fairstats.results.audit import Analysis, Results
from fairstats.results.comparisons import Comparison, Evidence, comparison_id, place_of
from fairstats.results.conclusions import Conclusion

_Comparison = TypeVar("_Comparison", bound=Comparison)


def of_shown(whole: Weighed, shown: Mapping[Name, Results], tested: Mapping[Name, Sequence[Tested]]) -> Weighed:
    """Concluded again from the comparisons that may be shown, so that nothing which is said rests on a hidden one.

    Holm's adjustment rests on the others' counts, so Bonferroni's stands in for it. A test of amounts gives no count.
    """
    if not any(each.hiding for each in shown.values()):
        return whole
    alpha, tables = next(iter(shown.values())).settings.alpha, {name: _tables(each) for name, each in shown.items()}
    hide_counts = {name for name, each in shown.items() if each.hides_comparisons and not each.settings.amount}
    return weighed(
        whole.audits,
        tested,
        alpha,
        adjustment=lambda names: p_report if hide_counts.isdisjoint(names) else bonferroni,
        may_conclude=lambda name, each: not shown[name].hiding or _may_show(each, shown[name], tables[name]),
    )


def _tables(results: Results) -> dict[tuple[object, ...], Analysis]:
    return {place_of(each): each for each in results.leading}


def with_publishable(results: Results, whole: Results) -> Results:
    """`results` has the published tables, and `whole` every comparison and conclusion."""
    shown = publishable({None: results}, whole.conclusions)
    comparisons = tuple(_shown_comparisons(results, whole.comparisons, shown))
    return with_conclusions(results, shown).model_copy(update={"comparisons": comparisons})


def _shown_comparisons(
    results: Results, comparisons: Iterable[Comparison], conclusions: Iterable[Conclusion]
) -> Iterable[Comparison]:
    """Where counts are hidden: only those that a published row or a published conclusion gives too."""
    comparisons = (_with_published_means(each, results) for each in comparisons)
    if not results.hiding:
        return comparisons
    has_strata = bool(results.settings.strata)
    rows = {
        comparison_id(table, name, table.reference, "rate", ignores_strata=has_strata and not table.strata)
        for table in results.analyses
        for name in _shown_groups(table)
    }
    shown = {each.id: _figures_of(each, Comparison) for each in conclusions}
    for each in comparisons:
        has_own_table = each.measure == "share" or (each.measure == "amount" and results.amounts_of(each))
        if each.id in rows or (has_own_table and _may_show(each, results, {})):
            shown[each.id] = _without_hidden_figures(each, results, is_a_row=True)
    return shown.values()


def publishable(audits: Mapping[str | None, Results], conclusions: Iterable[Conclusion]) -> tuple[Conclusion, ...]:
    """The conclusions that may be shown. The others are not even counted, since that could give a count away."""
    conclusions = [_with_published_means(each, audits[each.audit]) for each in conclusions]
    if not any(results.hiding for results in audits.values()):
        return tuple(conclusions)
    tables = {name: _tables(results) for name, results in audits.items()}
    return tuple(
        _without_hidden_figures(each, audits[each.audit], is_a_row=_is_a_row(each, tables[each.audit]))
        for each in conclusions
        if _may_show(each, audits[each.audit], tables[each.audit])
    )


def _with_published_means(found: _Comparison, results: Results) -> _Comparison:
    if found.measure != "amount" or not (table := results.amounts_of(found)):
        return found

    def values(evidence: Evidence) -> dict[str, object]:
        if evidence.stratum:
            row = table.between(found.group, evidence.against, evidence.stratum)
            return {} if row and row.adjusted_gap is not None else {"gap": None, "gap_interval": None}
        ours, theirs = table.named(found.group), table.named(evidence.against)
        return {"value": ours and ours.mean, "against_value": theirs and theirs.mean}

    changes = values(found)
    if isinstance(found, Conclusion):
        changes["support"] = tuple(each.model_copy(update=values(each)) for each in found.support)
    return found.model_copy(update=changes)


def _figures_of(found: Comparison, kind: type[_Comparison], **changes: object) -> _Comparison:
    """Without any support."""
    return kind.model_validate({name: getattr(found, name) for name in Comparison.model_fields} | changes)


def _may_show(conclusion: Comparison, results: Results, tables: Mapping[tuple[object, ...], Analysis]) -> bool:
    place, sides = place_of(conclusion), {conclusion.group, conclusion.against}
    if conclusion.basis == "availability":
        shares = [((each.by,), each.split, each.group) for each in results.availability]
        return (conclusion.by, conclusion.split, conclusion.group) in shares
    if conclusion.basis == "amount":
        own = results.amounts_of(conclusion)
        alike = (each for each in ([own] if own else results.amounts) if each.by == conclusion.by and each.reference)
        return sides <= {group.group for each in alike for group in each.groups}
    if conclusion.basis == "across_splits":
        return sides <= {name for at, table in tables.items() if at[1:] == place[1:] for name in _shown_groups(table)}
    if not (table := tables.get(place)) or conclusion.stratum or not sides <= _shown_groups(table):
        return False
    # A pair without the reference is there because it survived Holm's adjustment over the hidden groups too.
    is_pair = (
        conclusion.measure == "rate" and conclusion.against != table.reference and table.hidden and table.hidden.groups
    )
    return not is_pair or (conclusion.p or 0.0) * table.family_size < results.settings.alpha


def _shown_groups(analysis: Analysis) -> set[str]:
    return {group.group for group in analysis.groups if not group.comparison_hidden}


def _is_a_row(conclusion: Conclusion, tables: Mapping[tuple[object, ...], Analysis]) -> bool:
    table = tables.get(place_of(conclusion))
    return conclusion.basis == "strata" and table is not None and conclusion.against == table.reference


def _without_hidden_figures(conclusion: _Comparison, results: Results, *, is_a_row: bool) -> _Comparison:
    """Figures stay only where the published tables give them too. `p_report` rests on every table's counts."""
    hidden = Undefined.because("figures_hidden")
    # Why an amount's gap cannot be strong rests on no count, and the report must not put it down to chance.
    doubt = conclusion.reasons.get("p_report") if conclusion.basis == "amount" else None
    across = {"p_report": Undefined(doubt) if doubt else hidden}
    amounts = results.amounts_of(conclusion)
    if is_a_row or amounts or conclusion.basis in ("reference", "pair", "availability"):
        left_out = dict.fromkeys(("after_controls", "distinct_people", "against_distinct_people", "design_effect"))
        row = amounts.between(conclusion.group, conclusion.against) if amounts else None
        if row and row.interval is None:
            left_out["gap_interval"] = None
        return _figures_of(conclusion, type(conclusion), **left_out, **across)
    return published(conclusion, **dict.fromkeys(("impact_ratio", "z", "shortfall", "p", "log10_p"), hidden), **across)
