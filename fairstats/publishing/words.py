"""What a report says in words of its hidden rows, such as how many findings they have. Other data must fit that too."""

import math
from bisect import bisect
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from fairstats.analysis.availability.benchmarks import AvailabilityOptions, benchmark_test
from fairstats.analysis.pools import Pool
from fairstats.analysis.selection.caveats import MANY_UNKNOWN
from fairstats.analysis.selection.options import SelectionOptions
from fairstats.analysis.selection.roles import Roles, assign_roles
from fairstats.conclusions.review import Weighed
from fairstats.inference.fisher import fisher_test
from fairstats.inference.holm import holm
from fairstats.metrics.counts import Counts
from fairstats.metrics.ratios import impact_ratio, meets_threshold
from fairstats.publishing.audit import Audit, Name
from fairstats.publishing.layout import NO, TOTAL, UNKNOWN, YES, Cell, Row
from fairstats.records import Undefined, attempt
from fairstats.results.availability import Availability
from fairstats.results.findings import ALARMS

_FEWEST_TO_TEST = 3
_NOBODY = Counts(0, 0)

# A change leaves most pairs of a table as they were.
_test = lru_cache(2**14)(fisher_test)


def strength_limits(whole: Weighed, name: Name) -> list[float]:
    """About the p-value under which a conclusion is strong, in the audit alone and in the review."""
    alpha, limits = whole.audits[name].settings.alpha, []
    for conclusions in (whole.audits[name].conclusions, whole.conclusions):
        weighed = [(each.p, each.p_report) for each in conclusions if each.p and each.p_report]
        # The conclusion that is nearest to the limit shows what the other tests cost there.
        nearest = min(weighed, key=lambda each: abs(math.log(each[1] / alpha)), default=None)
        limits += [alpha * nearest[0] / nearest[1]] if nearest else []
    return sorted(limits)


@dataclass(frozen=True, eq=False)
class Words:
    """Those about one table. Each method takes by how much the other data's counts differ from the real ones."""

    name: Name
    audit: Audit
    options: SelectionOptions
    pool: Pool
    rows: Mapping[int, Row]
    shares: Sequence[Availability]
    limits: Sequence[float]

    @property
    def place(self) -> tuple[object, ...]:
        """As `place_of` gives it."""
        grouping, step = self.pool.grouping, self.pool.step
        return tuple(self.pool.split.items()), grouping.by, step.stage, step.outcome_class, grouping.age_threshold

    @property
    def reference_row(self) -> Row | None:
        return self._row(self._real.reference)

    def references(self, altered: Mapping[Cell, int]) -> list[Row]:
        """The real one and the other, if they differ. To hide them is to hide which it is."""
        names = {self._real.reference, self._table(altered).reference}
        return [row for name in names if (row := self._row(name))] if len(names) > 1 else []

    def keeps_remarks(self, altered: Mapping[Cell, int]) -> bool:
        """Whether many are of unknown group, and how many groups are excluded as under 2%."""
        return self._table(altered).remarks == self._real.remarks

    def concluded_otherwise(self, altered: Mapping[Cell, int]) -> set[str]:
        """The groups whose significant gaps would be of another kind or strength."""
        return {group for group, _ in self._significant(self._table(altered)) ^ self._real_significant}

    @cached_property
    def _real(self) -> "_Table":
        return self._table({})

    @cached_property
    def _real_significant(self) -> set[tuple[str, Hashable]]:
        return self._significant(self._real)

    def _row(self, name: str | None) -> Row | None:
        return None if name is None else self.rows.get(self.pool.grouping.names.index(name))

    def _table(self, altered: Mapping[Cell, int]) -> "_Table":
        grouping, spec, counts = self.pool.grouping, self.audit.spec, {}
        for code, row in sorted(self.rows.items()):
            no, yes = (row.counts[answer] + altered.get((row, answer), 0) for answer in (NO, YES))
            counts[code] = Counts(yes, yes + no)
        groups = {grouping.names[code]: each for code, each in counts.items() if code >= 0}
        unknown, roles, reference = counts.get(UNKNOWN, _NOBODY).n, None, None
        if spec.has_decision:
            fixed, barred = grouping.fixed_reference, grouping.never_reference
            roles = assign_roles(groups, self.options, unknown=unknown, fixed_reference=fixed, barred=barred)
            reference = roles.reference or None
        elif spec.amount:
            reference = grouping.fixed_reference or max(groups, key=lambda name: groups[name].n, default=None)
        are_many_unknown = unknown >= MANY_UNKNOWN * counts[TOTAL].n and unknown >= (spec.hide_under or 0)
        return _Table(groups, roles, reference, (are_many_unknown, roles and roles.excluded))

    def _significant(self, table: "_Table") -> set[tuple[str, Hashable]]:
        """What the tallies could tell of each group."""
        spec, options, groups = self.audit.spec, self.options, table.groups
        found: set[tuple[str, Hashable]] = set()
        strengths: defaultdict[str, list[int]] = defaultdict(list)
        chosen = sum(each.selected for each in groups.values())
        for share in self.shares:
            other = share.model_copy(update={"members": groups.get(share.group, _NOBODY).selected, "chosen": chosen})
            if (test := benchmark_test(other, spec.options(AvailabilityOptions))).finding in ALARMS:
                found.add((share.group, ("benchmark", test.finding, bisect(self.limits, test.p_exact or 0.0))))
        if spec.amount or spec.strata:
            # The gaps rest on much that is never shown. Only that a group is large enough for one can be told.
            return found | {
                (name, (each.n >= _FEWEST_TO_TEST, each.n >= options.min_per_group)) for name, each in groups.items()
            }
        for behind, ahead, p in self._gaps(table.roles) if table.roles else ():
            ratio = attempt(impact_ratio, groups[behind], groups[ahead], adverse=options.adverse)
            meets = not isinstance(ratio, Undefined) and meets_threshold(ratio, options.threshold)
            found |= {(behind, meets), *([(behind, ("reference", meets))] if ahead == table.reference else [])}
            if min(groups[behind].n, groups[ahead].n) >= options.min_per_group:
                strengths[behind].append(bisect(self.limits, p))
        return found | {(name, ("strength", min(levels))) for name, levels in strengths.items()}

    def _gaps(self, roles: Roles) -> Iterator[tuple[str, str, float]]:
        """The significant ones: the group that is behind, the one ahead, and the p-value."""
        options, groups = self.options, roles.compared
        tests = [_test(groups[one], groups[other]) for one, other in roles.family]
        for pair, test, adjusted in zip(roles.family, tests, holm(tests, method="holm"), strict=True):
            behind, ahead = sorted(pair, key=lambda name: groups[name].rate, reverse=options.adverse)
            if (test if ahead == roles.reference and not options.adjust else adjusted).p < options.alpha:
                yield behind, ahead, test.p


class _Table(NamedTuple):
    groups: dict[str, Counts]
    roles: Roles | None
    reference: str | None
    remarks: object
