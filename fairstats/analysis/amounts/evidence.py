"""The comparisons of two groups' amounts. A gap goes against whichever side is behind, even a named reference."""

from collections.abc import Iterator, Sequence
from typing import Any

from fairstats.analysis.comparing import Side, TableContext, Tested
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.inference.multiplicity import ReportTest
from fairstats.records import Undefined
from fairstats.results.amounts import AmountGroup, Amounts
from fairstats.results.comparisons import Comparison

_FEW = 30


def amount_comparisons(table: Amounts, options: SelectionOptions, controls: Sequence[str]) -> Iterator[Tested]:
    if (reference := table.named(table.reference)) is None:
        return
    context = TableContext(by=table.by, split=table.split, options=options)
    for row in table.others:
        # An exact fit can leave a gap that nothing tests.
        if row.p is not None or row.behind:
            test = Undefined(row.reasons["p"]) if row.p is None else ReportTest(p=row.p, log10_p=row.log10_p)
            found = _comparison(context, table, row, reference, test, has_controls=len(table.aliased) < len(controls))
            yield Tested(test or None, (found,))


def _comparison(
    context: TableContext,
    table: Amounts,
    row: AmountGroup,
    reference: AmountGroup,
    test: ReportTest | Undefined,
    *,
    has_controls: bool,
) -> Comparison:
    ours, theirs = (reference, row) if not test and row.behind == "reference" else (row, reference)
    ranks = row.ranks if row.tested_by == "ranks" else None
    sizes = (ranks.tested, ranks.reference_tested) if ranks else (row.comparable, ours.modelled, theirs.modelled)
    fewest = min(size or 0 for size in sizes)
    weighing: dict[str, Any] = {}
    if not test:
        weighing = {"strength": "weak", "p_report": test}
    elif ranks and has_controls and not ranks.within_controls:
        weighing = {"p_report": Undefined.because("ranks_without_controls")}
    elif not ranks and fewest < _FEW and (row.p_classical or 0.0) >= context.options.alpha > test.p:
        # A few people often miss the long tail of skewed amounts, and their own spread then flatters the gap.
        weighing = {"p_report": Undefined.because("few_and_errors_disagree", few=_FEW)}
    gap, interval = table.gap_of(row, ours.group)
    return context.gap(
        "amount",
        Side(ours.group, ours.n, ours.mean),
        Side(theirs.group, theirs.n, theirs.mean),
        basis="amount",
        test=test,
        is_behind=row.behind == "group",
        gap=gap,
        interval=interval,
        scale=table.scale,
        fewest=fewest,
        # No threshold excuses a significant gap in an amount.
        also_meets=("indicated",),
        accounted_for_by=row.accounted_for_by,
        **weighing,
    )
