"""Whether a filter left out more of one group than of another."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from fairstats.analysis.groupings import find_group
from fairstats.inference.holm import holm
from fairstats.inference.results import PValue
from fairstats.inference.strata import exact_stratified_test
from fairstats.ingest.columns import Ints, Mask, Numeric
from fairstats.ingest.exclusions import ANALYSED, OTHER_LABELS, Attribute, Fates, Filter
from fairstats.ingest.raw import summed
from fairstats.ingest.tally import Tally
from fairstats.metrics.strata import CountsByStratum, mantel_haenszel_ratio
from fairstats.records import Undefined, attempt
from fairstats.results.exclusions import Exclusion
from fairstats.spec import Spec

_FEWEST_TO_TEST = 5
"""People left out. A list of single ids to drop would otherwise swamp the adjustment."""
_SLIGHT = Fraction(98, 100)
"""The ratio of the shares that two groups keep, above which it hardly matters."""
_JUST_OVER_HALF = 0.500001
_UNKNOWN = -1


@dataclass(frozen=True)
class _Table:
    """One filter, by one attribute. A group is its code."""

    fates: Fates
    attribute: Attribute
    filter: Filter
    is_out: Mask
    is_counted: Mask
    """Those of whom the rates are shares."""

    def sums(self, people: Ints) -> dict[int, int]:
        """By group, with the unknown last."""
        size = len(self.attribute.names)
        found = summed(self.attribute.codes + 1, people, size + 1).tolist()
        return {code: found[code + 1] for code in (*range(size), _UNKNOWN)}

    def by_stratum(self, pair: tuple[int, int], yeses: Numeric, noes: Numeric) -> Iterator[CountsByStratum]:
        """Parts of people are rounded in a running total, so that small strata do not lose them."""
        stratum = self.fates.stratum
        for own in (self.attribute.codes == code for code in pair):
            sums = [np.bincount(stratum, each * own) for each in (yeses, noes)]
            yes, no = np.diff(np.floor(np.cumsum(sums, axis=1) + _JUST_OVER_HALF), prepend=0)
            yield CountsByStratum(yes, yes + no)


@dataclass(frozen=True)
class _Gap:
    table: _Table
    pair: tuple[int, int]
    """The group that lost the larger share, and the other."""
    test: PValue


def exclusions(tally: Tally, spec: Spec) -> tuple[Exclusion, ...] | None:
    """A record for each filter, attribute and group."""
    if not (fates := tally.fates) or not fates.attributes:
        return None
    tables = list(_tables(fates))
    gaps = [gap for table in tables for gap in _gaps(table, _fixed_reference(tally, table.attribute, spec))]
    adjusted = zip(gaps, holm([gap.test for gap in gaps]), strict=True)
    # The largest group is in every pair. Where it lost more than several others, its clearest gap is kept.
    clearest = {(id(gap.table), gap.pair[0]): (gap, test) for gap, test in sorted(adjusted, key=_least_clear)}
    records = []
    for table in tables:
        left_out, people = (table.sums(fates.people * among) for among in (table.is_out, table.is_counted))
        for code in filter(people.get, people):
            found = clearest.get((id(table), code))
            records.append(
                Exclusion(
                    reason=table.filter.reason,
                    filter=table.filter.kind,
                    sets_scope=table.filter.sets_scope,
                    by=table.attribute.by,
                    age_threshold=table.attribute.age_threshold,
                    group=None if code == _UNKNOWN else table.attribute.names[code],
                    left_out=left_out[code],
                    n=people[code],
                    rate=left_out[code] / people[code],
                    **(_compared(*found, left_out, people, spec) if found else {}),
                )
            )
    return tuple(records)


def _least_clear(tested: tuple[_Gap, PValue]) -> float:
    return -tested[0].test.log10_p


def _tables(fates: Fates) -> Iterator[_Table]:
    in_scope = ~np.array([False, *(each.sets_scope for each in fates.filters)])[fates.fate]
    for attribute in fates.attributes:
        for place, each in enumerate(fates.filters, 1):
            yield _Table(fates, attribute, each, fates.fate == place, in_scope | each.sets_scope)


def _fixed_reference(tally: Tally, attribute: Attribute, spec: Spec) -> str | None:
    wanted = None if attribute.age_threshold else spec.reference.get(attribute.by)
    return wanted and find_group(tally, attribute.by, wanted)


def _gaps(table: _Table, reference: str | None) -> Iterator[_Gap]:
    """Each group against the fixed reference, or else the largest. Repeats have a test of their own."""
    fates, names = table.fates, table.attribute.names
    if table.filter.sets_scope or table.filter.kind == "repeats" or fates.people[table.is_out].sum() < _FEWEST_TO_TEST:
        return
    left_out, people = (table.sums(fates.people * among) for among in (table.is_out, table.is_counted))
    codes = [code for code, name in enumerate(names) if people[code] and name != OTHER_LABELS]
    others = sorted(codes, key=lambda code: (names[code] != reference, -people[code]))
    for code in others[1:]:
        less, more = sorted((code, others[0]), key=lambda code: Fraction(left_out[code], people[code]))
        yield _Gap(table, (more, less), _test(table, (more, less)))


def _test(table: _Table, pair: tuple[int, int]) -> PValue:
    """The gap must show among everyone, and without other filters' people: either way alone, theirs could cause it."""
    people, tests = table.fates.distinct_people, list[PValue]()
    others, analysed = table.is_counted & ~table.is_out, table.fates.fate == ANALYSED
    for rest in (others,) if (others == analysed).all() else (others, analysed):
        test = attempt(exact_stratified_test, *table.by_stratum(pair, people * rest, people * table.is_out))
        if isinstance(test, Undefined) or test.p_against > 0.5:
            return PValue(p=1.0, log10_p=0.0, method="exact_conditional")
        tests.append(test)
    return max(tests, key=lambda each: each.log10_p)


def _compared(gap: _Gap, test: PValue, left_out: dict[int, int], n: dict[int, int], spec: Spec) -> dict[str, Any]:
    ours, theirs = (Fraction(left_out[code], n[code]) for code in gap.pair)
    verdict = "not_significant" if test.p >= spec.alpha else "slight" if 1 - ours > _SLIGHT * (1 - theirs) else "uneven"
    return {
        "verdict": verdict,
        "against": gap.table.attribute.names[gap.pair[1]],
        "against_rate": float(theirs),
        "within": gap.table.fates.within or None,
        "p_adjusted": test.p,
    } | (_as_noes(gap, spec) if verdict == "uneven" else {})


def _as_noes(gap: _Gap, spec: Spec) -> dict[str, float]:
    """Where yes is bad, nothing says whether they were spared or turned away."""
    table, fates = gap.table, gap.table.fates
    would_count_twice = spec.repeats != "keep" and (fates.distinct_people < fates.people)[table.is_counted].any()
    if spec.adverse or would_count_twice or not table.filter.is_screen:
        return {}
    yeses, noes = (each * (fates.fate == ANALYSED) for each in (fates.yeses, fates.noes))
    now, as_noes = (
        attempt(mantel_haenszel_ratio, *table.by_stratum(gap.pair, yeses, each))
        for each in (noes, noes + fates.people * table.is_out)
    )
    ratios = {"impact_ratio": now, "impact_ratio_as_noes": as_noes}
    return {name: float(ratio) for name, ratio in ratios.items() if not isinstance(ratio, Undefined)}
