"""Comparisons that allow for people with several rows.

An id with rows in both groups counts as a person in each.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, Self

from fairstats.analysis.selection.options import SelectionOptions
from fairstats.inference.clustered import (
    ClusteredTest,
    People,
    PeopleByStratum,
    clustered_stratified_test,
    clustered_test,
    combined_effect,
    design_effect,
    largest_design_effect,
    tries_test,
)
from fairstats.inference.results import Interval, PValue
from fairstats.ingest.tally import Tries
from fairstats.records import Caveat, attempt
from fairstats.results.groups import FEWEST_PEOPLE, Clustered, Headcount

SLIGHT_EFFECT = 1.05
"""Up to this design effect, side figures that count rows are still given."""


@dataclass(frozen=True, slots=True)
class ClusterAdjusted:
    """What takes the place of the exact test and the ratio's interval."""

    test: PValue
    interval: Interval
    record: Clustered

    @classmethod
    def of(cls, test: ClusteredTest, exact: PValue, people: tuple[int, int], alpha: float) -> Self:
        # Repeats must never ease a finding, so the p is at least that of the exact test on the rows.
        p, log10_p = max(test.p, exact.p), max(test.log10_p, exact.log10_p)
        agrees = (p < alpha) == (exact.p < alpha)
        record = Clustered(
            p=p,
            log10_p=log10_p,
            z=test.z,
            design_effect=test.design_effect,
            people=people[0],
            against_people=people[1],
            is_slight=agrees and test.design_effect <= SLIGHT_EFFECT and min(people) >= FEWEST_PEOPLE,
            method=test.method,
        )
        return cls(PValue(p=p, log10_p=log10_p, method=test.method), test.interval, record)


def has_repeats(*sides: People) -> bool:
    return any(rows > 1 for side in sides for rows, _ in side)


def cluster_adjusted(
    group: People, reference: People, exact: PValue, interval_alpha: float, options: SelectionOptions
) -> ClusterAdjusted | None:
    if not has_repeats(group, reference):
        return None
    test = clustered_test(group, reference, alpha=interval_alpha, adverse=options.adverse)
    return ClusterAdjusted.of(test, exact, (sum(group.values()), sum(reference.values())), options.alpha)


@dataclass(frozen=True, slots=True)
class Repeated:
    """Each group's people, for the comparisons of one table. Empty where nobody has several rows."""

    groups: Mapping[str, PeopleByStratum]
    kind: Literal["pooled", "combined"] = "pooled"

    def adjusted(
        self, one: str, other: str, exact: PValue, interval_alpha: float, options: SelectionOptions
    ) -> ClusterAdjusted | None:
        if not self.groups:
            return None
        ours, theirs = self.groups[one], self.groups[other]
        if self.kind == "pooled" or not has_repeats(ours.pooled, theirs.pooled):
            return cluster_adjusted(ours.pooled, theirs.pooled, exact, interval_alpha, options)
        test = clustered_stratified_test(ours, theirs, alpha=interval_alpha, adverse=options.adverse)
        return ClusterAdjusted.of(test, exact, (ours.meeting(theirs), theirs.meeting(ours)), options.alpha)

    def in_stratum(self, at: int, one: str, other: str) -> tuple[People, People]:
        return (self.groups[one].in_stratum[at], self.groups[other].in_stratum[at]) if self.groups else ({}, {})

    def effect_within_strata(self, one: str, other: str) -> float:
        """The design effect of a gap inside one stratum, or 1 if it is slight. Rows elsewhere do not add to it."""
        if not self.groups:
            return 1.0
        sides = [
            sum(map(Counter, self.groups[name].in_stratum.values()), Counter[tuple[int, int]]())
            for name in (one, other)
        ]
        if not has_repeats(*sides):
            return 1.0
        sizes = (sum(rows * people for (rows, _), people in side.items()) for side in sides)
        effect = combined_effect(*zip(map(design_effect, sides), sizes, strict=True))
        return effect if effect > SLIGHT_EFFECT else 1.0

    def overall(self, one: str, other: str) -> tuple[People, People]:
        return (self.groups[one].pooled, self.groups[other].pooled) if self.groups else ({}, {})


def headcount(people: People) -> Headcount:
    effect, largest = (design_effect(people), largest_design_effect(people)) if has_repeats(people) else (1.0, 1.0)
    return Headcount(distinct_people=sum(people.values()), design_effect=effect, largest_design_effect=largest)


def as_copies(groups: Mapping[str, PeopleByStratum]) -> dict[str, float]:
    """Each group's design effect if a person's rows were copies of one. Empty where all of them are slight."""
    effects = {name: largest_design_effect(members.pooled) for name, members in groups.items() if members.pooled}
    return effects if max(effects.values(), default=1) > SLIGHT_EFFECT else {}


def unequal_tries(tries: Tries, policy: str, alpha: float) -> Iterator[Caveat]:
    """Each group is tested against all the others together, and the clearest difference is told."""
    for attribute, groups in tries.items():
        tests = {}
        for name, own in groups.items():
            others = [each for other, each in groups.items() if other != name]
            rest = {(rows, 0): sum(each.get(rows, 0) for each in others) for rows in set().union(*others)}
            if others and (test := attempt(tries_test, {(rows, 0): people for rows, people in own.items()}, rest)):
                tests[name] = test
        most = min(tests, key=lambda name: (round(tests[name].log10_p, 9), -tests[name].mean), default=None)
        if most is not None and tests[most].p * (len(groups) if len(groups) > 2 else 1) < alpha:
            yield Caveat.of("tries_differ", "differ", policy, attribute=attribute, group=most, test=tests[most])
