"""A table of amounts without its hidden rows, and without any count finer than a group's size."""

from collections.abc import Set

from fairstats.analysis.pools import Pool
from fairstats.messages import reason
from fairstats.publishing.caveats import despite_few_unknown, without_counts
from fairstats.publishing.fields import published, withheld
from fairstats.publishing.layout import TOTAL, UNKNOWN
from fairstats.records import Undefined
from fairstats.results.amounts import AmountGroup, Amounts, AmountTest, GroupAverages
from fairstats.results.hiding import HiddenParts
from fairstats.spec import Spec

_INTERVALS = ("interval", "percent_interval", "money_interval")


def published_amounts(whole: Amounts, pool: Pool, hidden: Set[int], spec: Spec) -> Amounts:
    """`hidden` holds the codes of rows."""
    names = tuple(pool.grouping.names[code] for code in sorted(hidden) if code >= 0)
    why = Undefined.because("figures_hidden")
    is_reference_hidden = whole.reference in names
    parts = HiddenParts(groups=names, unknown=UNKNOWN in hidden, total=TOTAL in hidden, findings=bool(names))
    # The classical error with its p-value or interval gives the degrees of freedom, and so the people of known group.
    telling: tuple[str, ...] = ("classical_error", "p_classical") if parts.unknown or parts.total else ()
    if telling and spec.errors == "classical":
        telling += ("standard_error", *_INTERVALS)
    return published(
        whole,
        reference=why if is_reference_hidden else whole.reference or Undefined(whole.reasons["reference"]),
        n=why if parts.total else whole.n,
        unknown=why if parts.unknown else whole.unknown,
        modelled=why,
        caveats=without_counts(despite_few_unknown(whole.caveats, pool, spec.hide_under or 0)),
        groups=tuple(
            AmountGroup.joining(published(group, GroupAverages), AmountTest(p=why))
            if is_reference_hidden
            else withheld(published(group), telling, reason("error_hidden"))
            for group in whole.groups
            if group.group not in names
        ),
        hidden=parts if hidden else None,
    )
