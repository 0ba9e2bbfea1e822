"""The comparisons of two groups' amounts. A gap goes against whichever side is behind, even a named reference."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from fairstats.analysis.comparing import About, Side, TableContext, Tested
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.inference.holm import holm
from fairstats.inference.multiplicity import ReportTest
from fairstats.inference.results import PValue
from fairstats.records import Undefined
from fairstats.results.amounts import AmountGroup, AmountPair, Amounts

_Row = AmountGroup | AmountPair


def amount_comparisons(table: Amounts, options: SelectionOptions, controls: Sequence[str]) -> Iterator[Tested]:
    if table.named(table.reference) is None:
        return
    used = len(controls) - len(table.aliased)
    # An exact fit can leave a gap that nothing tests.
    rows: list[_Row] = [*table.others, *(table.pairs or ())]
    rows = [row for row in rows if row.p is not None or row.behind]
    tests = [PValue(p=each.p, log10_p=each.log10_p or 0.0, method="") for each in map(_warier_test, rows) if each]
    # The pairs that were tested were picked from the data, so all the others count too, with p = 1.
    groups = 1 + sum(row.p is not None for row in table.others)
    untested = max(math.comb(groups, 2) - len(tests), 0) if table.pairs else 0
    adjusted = iter(holm([*tests, *[PValue(p=1.0, log10_p=0.0, method="")] * untested]))
    for row in rows:
        survives = row.p is None or next(adjusted).p < options.alpha
        yield _tested(table, row, options, has_controls=used > 0, is_evidence=survives or isinstance(row, AmountGroup))
    yield from [Tested(ReportTest(p=1.0), about=About(table, "amount"))] * untested
    for test in table.gaps_by_category or ():
        # Together a control's categories count as one test, so that a thousand job titles do not drown a common gap.
        own = [row for row in table.within or () if (row.group, row.control) == (test.group, test.control)]
        is_counted = False
        for row in own:
            if warier := _warier_test(row):
                survives = warier.p * test.categories < options.alpha
                found = _tested(table, row, options, has_controls=used > 1, is_evidence=survives, among=test.categories)
                yield found if survives else Tested(None, found.comparisons)
                is_counted |= survives
        about = About(table, "amount", test.group, table.reference, f"any one {test.control}")
        if not is_counted:
            yield Tested(ReportTest(p=1.0), about=about)


def _tested(
    table: Amounts,
    row: _Row,
    options: SelectionOptions,
    *,
    has_controls: bool,
    is_evidence: bool = True,
    among: int = 1,
) -> Tested:
    """`among` is the number of categories that the row was picked from."""
    stratum = row.stratum if isinstance(row, AmountPair) else None
    ours, theirs = _sides(table, row)
    if row.p is None and row.behind == "reference":
        ours, theirs = theirs, ours
    gap, interval = table.gap_of(row, ours.name)
    warier = _warier_test(row)
    test = Undefined(row.reasons["p"]) if row.p is None else ReportTest(p=row.p, log10_p=row.log10_p)
    if warier and row.is_refuted(options.alpha):
        test = warier
    weighing: dict[str, Any] = {} if test else {"strength": "weak", "p_report": test}
    if test and (doubt := _doubt(row, has_controls)):
        weighing = {"p_report": Undefined.because(doubt)}
    found = TableContext(by=table.by, split=table.split, options=options).gap(
        "amount",
        ours,
        theirs,
        basis="within_stratum" if stratum else "amount",
        stratum=stratum,
        test=test,
        is_behind=row.behind == "group",
        gap=gap,
        interval=interval,
        scale=table.scale,
        is_weak=bool(row.rests_on_one),
        is_evidence=is_evidence,
        # No threshold excuses a significant gap in an amount.
        also_meets=("indicated",),
        accounted_for_by=row.accounted_for_by,
        **weighing,
    )
    if not warier:
        return Tested(None, (found,))
    log10_p = min(warier.log_p / math.log(10) + math.log10(among), 0.0)
    return Tested(ReportTest(p=min(warier.p * among, 1.0), log10_p=log10_p), (found,))


def _warier_test(row: _Row) -> ReportTest | None:
    """Its own, or the permutation if that has the larger p."""
    if row.p is None:
        return None
    if row.permutation and row.permutation.p > row.p:
        return ReportTest(p=row.permutation.p, log10_p=math.log10(row.permutation.p))
    return ReportTest(p=row.p, log10_p=row.log10_p)


def _sides(table: Amounts, row: _Row) -> tuple[Side, Side]:
    if isinstance(row, AmountPair) and row.stratum:
        return Side(row.group, row.n, None), Side(row.against, row.against_n, None)
    ours, theirs = table.named(row.group), table.named(row.against if isinstance(row, AmountPair) else table.reference)
    assert ours is not None
    assert theirs is not None
    return Side(ours.group, ours.n, ours.mean), Side(theirs.group, theirs.n, theirs.mean)


def _doubt(row: _Row, has_controls: bool) -> str | None:
    """Why it cannot be strong."""
    if row.tested_by == "ranks":
        return "ranks_without_controls" if has_controls and row.ranks and not row.ranks.within_controls else None
    return "measures_disagree" if row.measures_disagree and not has_controls else None
