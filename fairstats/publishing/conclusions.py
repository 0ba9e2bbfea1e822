"""The conclusions that the published tables allow, with no figure that those withhold."""

from collections import Counter
from collections.abc import Iterable, Mapping

from fairstats.conclusions.pointers import with_conclusions
from fairstats.conclusions.weigh import ranked
from fairstats.publishing.fields import published
from fairstats.records import Undefined
from fairstats.results.audit import Analysis, Results, place_of
from fairstats.results.conclusions import Conclusion, Evidence, Subject
from fairstats.results.gate import conditions_met


def with_publishable(results: Results, conclusions: Iterable[Conclusion]) -> Results:
    shown, hidden = publishable({None: results}, conclusions)
    hiding = results.hiding and results.hiding.model_copy(update={"conclusions": hidden})
    return with_conclusions(results, shown).model_copy(update={"hiding": hiding})


def publishable(
    audits: Mapping[str | None, Results], conclusions: Iterable[Conclusion]
) -> tuple[tuple[Conclusion, ...], dict[str, int]]:
    """The conclusions that may be shown, and how many of the others meet each condition. `audits` go by name."""
    conclusions = [_with_published_means(each, audits[each.audit]) for each in conclusions]
    if not any(results.hiding for results in audits.values()):
        return tuple(conclusions), {}
    tables = {name: {place_of(each): each for each in results.leading} for name, results in audits.items()}
    shown, hidden = [], Counter[str]()
    for conclusion in conclusions:
        # A gap that the tables show stays a conclusion, even where the one against a hidden group is clearer.
        told = (Conclusion.joining(_subject(conclusion), each) for each in conclusion.support)
        results, own = audits[conclusion.audit], tables[conclusion.audit]
        lead = next((each for each in (conclusion, *told) if _may_show(each, results, own)), None)
        shown += [lead] if lead else []
        # Support is left out either way, and the gate must still see it.
        met = conditions_met(lead.model_copy(update={"support": ()})) if lead else set()
        hidden.update(conditions_met(conclusion) - met)
    cut = (
        _without_hidden_figures(each, tables[each.audit].get(place_of(each)), audits[each.audit])
        for each in ranked(shown)
    )
    return tuple(cut), dict(sorted(hidden.items()))


def _with_published_means(conclusion: Conclusion, results: Results) -> Conclusion:
    if conclusion.basis != "amount" or not (table := results.amounts_of(conclusion)):
        return conclusion
    means: dict[str | None, float | None] = {row.group: row.mean for row in table.groups}

    def values(evidence: Evidence) -> dict[str, float | None]:
        return {"value": means.get(conclusion.group), "against_value": means.get(evidence.against)}

    support = tuple(each.model_copy(update=values(each)) for each in conclusion.support)
    return conclusion.model_copy(update=values(conclusion) | {"support": support})


def _subject(conclusion: Conclusion) -> Subject:
    return Subject(**{name: getattr(conclusion, name) for name in Subject.model_fields})


def _may_show(conclusion: Conclusion, results: Results, tables: Mapping[tuple[object, ...], Analysis]) -> bool:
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
    return place in tables and not conclusion.stratum and sides <= _shown_groups(tables[place])


def _shown_groups(analysis: Analysis) -> set[str]:
    return {group.group for group in analysis.groups if not group.comparison_hidden}


def _without_hidden_figures(conclusion: Conclusion, table: Analysis | None, results: Results) -> Conclusion:
    """Figures stay only where the published tables give them too. `p_report` rests on every table's counts."""
    hidden = Undefined.because("figures_hidden")
    # Why an amount's gap cannot be strong rests on no count, and the report must not put it down to chance.
    doubt = conclusion.reasons.get("p_report") if conclusion.basis == "amount" else None
    across = {"p_report": Undefined(doubt) if doubt else hidden}
    is_a_row = conclusion.basis == "strata" and table is not None and conclusion.against == table.reference
    amounts = results.amounts_of(conclusion)
    if is_a_row or amounts or conclusion.basis in ("reference", "pair", "availability"):
        left_out = dict.fromkeys(("after_controls", "distinct_people", "against_distinct_people", "design_effect"))
        row = amounts.between(conclusion.group, conclusion.against) if amounts else None
        if row and row.interval is None:
            left_out["gap_interval"] = None
        return Conclusion(**vars(conclusion) | left_out | across | {"support": ()})
    return published(conclusion, **dict.fromkeys(("impact_ratio", "z", "shortfall", "p", "log10_p"), hidden), **across)
