"""Withholds from all the audits of a review at once. Every output is made from the result, so none can show more."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from fairstats.analysis.bias_audit.further import with_small_references
from fairstats.conclusions.review import Weighed
from fairstats.messages import reason
from fairstats.publishing.audit import Audit, Floor
from fairstats.publishing.conclusions import publishable, with_publishable
from fairstats.publishing.counts import redacted, rows_hidden_in
from fairstats.publishing.elsewhere import with_cause_of_hiding
from fairstats.publishing.pay_gap import gap_would_reveal_a_mean, with_both_sexes_hidden, with_pay_gap
from fairstats.results.amounts import Amounts
from fairstats.results.audit import Analysis, Results
from fairstats.results.conclusions import Conclusion
from fairstats.spec.review_file import in_audit


@dataclass(frozen=True, slots=True)
class Published:
    audits: dict[str | None, Results]
    conclusions: tuple[Conclusion, ...]
    hidden_conclusions: dict[str, int]
    """How many more there are that meet each condition of `--fail-on`."""


def floors(audits: Mapping[str | None, Audit]) -> dict[str | None, Floor]:
    """These are settled before the analysis, which tests a group by ranks where its model could not be shown."""
    found = {name: Floor() for name in audits}
    for name, audit in audits.items():
        if audit.spec.amount:
            # Most audits are of decisions, and start sooner without the models of amounts.
            from fairstats.analysis.amounts.people import AmountOptions
            from fairstats.publishing.floor import floor_of

            found[name] = floor_of(audit.pools, audit.spec.options(AmountOptions))
    return found


def publish(whole: Weighed, audits: Mapping[str | None, Audit], floor: Mapping[str | None, Floor]) -> Published:
    results = {name: _above_floor(whole.audits[name], audit, floor[name]) for name, audit in audits.items()}
    rows, alone = {}, {}
    for name, audit in audits.items():
        with in_audit(name):
            rows[name] = rows_hidden_in(results[name], audit) if audit.spec.hide_under else []
            alone[name] = _without_counts(results[name], audit, rows[name], [])
    shown = dict(alone)
    for name, audit in audits.items():
        # Audits of one roster share their head counts, so a row that one hides must not be read from another.
        others = (each for other, each in alone.items() if other != name and alone[name].shares_data_with(each))
        if elsewhere := [table for each in others for table in each.tables if table.hidden]:
            shown[name] = with_cause_of_hiding(
                _without_counts(results[name], audit, rows[name], elsewhere), alone[name]
            )
    if any(audit.spec.amount for audit in audits.values()):
        from fairstats.publishing.means import subtractable, without_money

        shown |= {name: without_money(shown[name], reason("amount_beside_audit")) for name in subtractable(alone)}
        from fairstats.publishing.further_gaps import with_further_gaps

        shown = with_further_gaps(shown, whole.audits)
    conclusions, hidden = publishable(shown, whole.conclusions)
    concluded = {name: with_publishable(each, whole.audits[name]) for name, each in shown.items()}
    return Published(concluded, conclusions, hidden)


def _above_floor(results: Results, audit: Audit, floor: Floor) -> Results:
    if not results.amounts:
        return results
    from fairstats.publishing.means import without_means, without_money

    results = without_means(results, audit.pools, floor)
    if results.pay_gap and gap_would_reveal_a_mean(results.amounts, audit.spec.by[0]):
        return without_money(results, reason("amount_beside_pay_gap"))
    return results


def _without_counts(
    whole: Results, audit: Audit, rows: Sequence[dict[int, bool]], elsewhere: Sequence[Analysis | Amounts]
) -> Results:
    shown = whole
    if audit.spec.hide_under:
        shown = redacted(whole, audit, rows, elsewhere)
        if whole.pay_gap and (table := with_both_sexes_hidden(shown, audit.tally)):
            shown = redacted(whole, audit, rows, [*elsewhere, table])
        shown = with_small_references(shown) if audit.rules.has_further_tables else shown
    return with_pay_gap(shown, whole.pay_gap, audit.tally) if whole.pay_gap else shown
