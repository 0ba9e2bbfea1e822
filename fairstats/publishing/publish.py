"""Withholds from all the audits of a review at once. Every output is made from the result, so none can show more."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fairstats.analysis.comparing import Tested
from fairstats.conclusions.review import Weighed
from fairstats.publishing.account import without_fingerprints
from fairstats.publishing.audit import Audit, Floor, Linked, Name
from fairstats.publishing.conclusions import of_shown, publishable, with_publishable
from fairstats.publishing.counts import redacted
from fairstats.publishing.hidden_rows import Hidden, hidden_in
from fairstats.publishing.pay_gap import with_pay_gap
from fairstats.results.audit import Results
from fairstats.results.conclusions import Conclusion
from fairstats.results.gate import conditions_in_tables, conditions_met


@dataclass(frozen=True, slots=True)
class Published:
    audits: dict[Name, Results]
    conclusions: tuple[Conclusion, ...]
    untold: frozenset[str]
    """For the gate, every condition that the review meets, whether or not an output shows it."""


def floors(shared: Sequence[Linked]) -> dict[Name, Floor]:
    """These are settled before the analysis, which tests a group by ranks where its model could not be shown."""
    found = defaultdict[Name, Floor](Floor)
    for linked in filter(_has_amounts, shared):
        # Most audits are of decisions, and start sooner without the models of amounts.
        from fairstats.publishing.floor import floors_of, of_amounts

        found.update(floors_of(of_amounts(linked)))
    return found


def publish(
    whole: Weighed, tested: Mapping[Name, Sequence[Tested]], shared: Sequence[Linked], floor: Mapping[Name, Floor]
) -> Published:
    shown, hidden = dict(whole.audits), dict[Name, Hidden]()
    for linked in shared:
        if _has_amounts(linked):
            shown = _without_means(linked, shown, floor)
        if under := next(iter(linked.audits.values())).spec.hide_under:
            hidden |= hidden_in(linked, whole, under)
        shown |= {name: _without_counts(shown[name], each, hidden.get(name)) for name, each in linked.audits.items()}
        if _has_amounts(linked):
            shown |= _with_further_gaps(linked, shown, whole.audits)
    told = of_shown(whole, shown, tested)
    concluded = {name: with_publishable(each, told.audits[name]) for name, each in shown.items()}
    tables = map(conditions_in_tables, whole.audits.values())
    untold = frozenset[str]().union(*tables, *map(conditions_met, whole.conclusions)) if hidden else frozenset()
    return Published(concluded, publishable(shown, told.conclusions), untold)


def _has_amounts(linked: Linked) -> bool:
    return any(each.spec.amount for each in linked.audits.values())


def _without_means(linked: Linked, audits: Mapping[Name, Results], floor: Mapping[Name, Floor]) -> dict[Name, Results]:
    from fairstats.publishing.floor import of_amounts
    from fairstats.publishing.means import above_floor, could_be_guessed

    shown = dict(audits) | above_floor(of_amounts(linked), audits, floor)
    # An audit of something else may have read the same file.
    if any(could_be_guessed(shown[name], audit) for name, audit in linked.audits.items()):
        return {name: without_fingerprints(results) for name, results in shown.items()}
    return shown


def _with_further_gaps(
    linked: Linked, shown: Mapping[Name, Results], whole: Mapping[Name, Results]
) -> dict[Name, Results]:
    from fairstats.publishing.further_gaps import with_further_gaps

    return {
        name: with_further_gaps(shown[name], whole[name], has_company=bool(linked.company(name)))
        for name, audit in linked.audits.items()
        if audit.spec.amount
    }


def _without_counts(whole: Results, audit: Audit, hidden: Hidden | None) -> Results:
    shown = redacted(whole, audit, hidden) if hidden else whole
    if hidden and audit.rules.has_further_tables:
        from fairstats.analysis.bias_audit.further import with_small_references

        shown = with_small_references(shown)
    return with_pay_gap(shown, whole.pay_gap, audit.tally) if whole.pay_gap else shown
