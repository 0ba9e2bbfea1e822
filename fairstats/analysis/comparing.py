"""What every analysis uses to emit its comparisons, so that one rule gives each its verdict and its strength."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

from fairstats.analysis.selection.options import SelectionOptions
from fairstats.inference.clustered import combined_effect, deflated_p
from fairstats.inference.multiplicity import ReportTest
from fairstats.inference.results import PValue, z_against
from fairstats.metrics.counts import Counts
from fairstats.records import Limits, Undefined
from fairstats.results.audit import Analysis
from fairstats.results.comparisons import Comparison, Placed, Scale, Verdict, comparison_id, place_fields, turned_gap
from fairstats.results.groups import FEWEST_PEOPLE, Headcount

_Test = TypeVar("_Test", bound=PValue)
_NOT_RATES = Undefined.because("not_a_comparison_of_rates")


class About(NamedTuple):
    """What a test is of. One that only stands for a pair that was not tested names no group."""

    place: Placed
    measure: str
    group: str | None = None
    against: str | None = None
    stratum: str | None = None


@dataclass(frozen=True, slots=True)
class Tested:
    """One of a report's tests, with the comparisons that rest on it. One that found nothing need keep none."""

    test: ReportTest | None
    """None for comparisons that are shown, but can give no strong conclusion."""
    comparisons: tuple[Comparison, ...] = ()
    about: About | None = None
    """For a test that may keep no comparison to say so."""
    is_primary: bool = False

    @property
    def sides(self) -> set[str | None]:
        between = filter(None, (self.about.group, self.about.against) if self.about else ())
        return {*between, *(side for each in self.comparisons for side in (each.group, each.against))}


class Side(NamedTuple):
    name: str
    n: int
    value: float | None
    selected: int | None = None

    @classmethod
    def of(cls, name: str, counts: Counts) -> "Side":
        return cls(name, counts.n, counts.selected / counts.n, counts.selected)


class PairRepeats(NamedTuple):
    """How far two groups' rows overstate their people."""

    design_effect: float
    distinct_people: int
    against_distinct_people: int

    def turned(self) -> "PairRepeats":
        return PairRepeats(self.design_effect, self.against_distinct_people, self.distinct_people)


@dataclass(frozen=True, kw_only=True)
class TableContext:
    """The table that comparisons are made in."""

    by: tuple[str, ...]
    split: dict[str, str]
    stage: str | None = None
    outcome_class: str | None = None
    age_threshold: int | None = None
    options: SelectionOptions
    reference: str | None = None
    is_fixed: bool = False
    """Whether the reference was named. It can then have no conclusion against it."""
    family_size: int = 0
    ignores_strata: bool = False
    headcounts: Mapping[str, tuple[int, Headcount]] = field(default_factory=dict)
    """Each group's rows and its people, where someone has several rows."""

    @classmethod
    def of(cls, table: Analysis, options: SelectionOptions, *, ignores_strata: bool = False) -> "TableContext":
        """That of a finished table."""
        return cls(
            **place_fields(table),
            options=options,
            reference=table.reference,
            is_fixed=table.reference_fixed,
            family_size=table.family_size,
            ignores_strata=ignores_strata,
            headcounts={group.group: (group.n, group) for group in table.groups},
        )

    def repeats(self, group: str, against: str, *, as_copies: bool) -> PairRepeats | None:
        """`as_copies` is for scores and outcomes, which may be more alike within a person than decisions are."""
        if all(rows == (each.distinct_people or rows) for rows, each in self.headcounts.values()):
            return None
        sides = self.headcounts[group], self.headcounts[against]
        effects = (((each.largest_design_effect if as_copies else each.design_effect) or 1.0, n) for n, each in sides)
        return PairRepeats(combined_effect(*effects), *(each.distinct_people or 0 for _, each in sides))

    def untested_pairs(self, tested: int) -> list[Tested]:
        """The reference was picked from the data, so untested pairs still count in the adjustment, with p = 1."""
        untested = Tested(ReportTest(p=1.0), about=About(self, "adjusted_rate"))
        return [untested] * max(0, self.family_size - tested) if tested else []

    def verdict(self, p: float | None, is_behind: bool) -> Verdict:
        if p is None:
            return "untested"
        return "not_significant" if p >= self.options.alpha else "behind" if is_behind else "ahead"

    def record(self, group: str, against: str | None, measure: str, **figures: Any) -> Comparison:
        """A comparison in this table, before it is weighed."""
        named = {name: figures.get(name) for name in ("criterion", "stratum")}
        ignores_strata = self.ignores_strata or None
        return Comparison(
            id=comparison_id(self, group, against, measure, ignores_strata=ignores_strata, **named),
            **place_fields(self),
            group=group,
            against=against,
            measure=measure,
            ignores_strata=ignores_strata,
            **{"p_report": None, "interval_level": 1 - self.options.alpha} | figures,
        )

    def gap(
        self,
        measure: str,
        ours: Side,
        theirs: Side,
        *,
        test: ReportTest | Undefined,
        is_behind: bool,
        gap: float | None,
        interval: Limits | None,
        scale: Scale | None = None,
        repeats: PairRepeats | None = None,
        is_weak: bool | None = None,
        is_evidence: bool = True,
        **figures: Any,
    ) -> Comparison:
        """A comparison that has a gap and no impact ratio. A significant one is told from the side that is behind.

        Args:
            is_weak: Whether it rests on too few people, if the sizes of the two sides do not decide that.
            is_evidence: False where even a significant gap may give no conclusion.
            **figures: Further fields, and those that differ from the usual.
        """
        p, log10_p = (test, test) if isinstance(test, Undefined) else (test.p, test.log10_p or 0.0)
        verdict = self.verdict(None if isinstance(p, Undefined) else p, is_behind)
        if verdict == "ahead" and not (self.is_fixed and theirs.name == self.reference):
            ours, theirs, verdict, is_behind = theirs, ours, "behind", True
            gap, interval = turned_gap(gap, interval, scale)
            repeats = repeats and repeats.turned()
        is_few = min(ours.n, theirs.n) < self.options.weak_under if is_weak is None else is_weak
        is_few |= bool(repeats and min(repeats.distinct_people, repeats.against_distinct_people) < FEWEST_PEOPLE)
        is_evidence &= verdict == "behind" and not self.ignores_strata
        usual = {
            "basis": "other",
            "verdict": verdict,
            "strength": None if not is_evidence else "weak" if is_few else "suggestive",
            "finding": "significance_only" if is_evidence else None,
            "impact_ratio": _NOT_RATES,
            "shortfall": _NOT_RATES,
            "z": log10_p if isinstance(log10_p, Undefined) else z_against(log10_p) * (1 if is_behind else -1) + 0.0,
            "p": p,
            "log10_p": log10_p,
            "gap": gap,
            "gap_interval": interval,
            "scale": scale,
        }
        if not is_evidence:
            figures.pop("also_meets", None)
        people = repeats._asdict() if repeats else {}
        return self.record(ours.name, theirs.name, measure, **usual | both_sides(ours, theirs) | people | figures)


def both_sides(ours: Side, theirs: Side) -> dict[str, Any]:
    return {
        "n": ours.n,
        "selected": ours.selected,
        "value": ours.value,
        "against_n": theirs.n,
        "against_selected": theirs.selected,
        "against_value": theirs.value,
    }


def widened(interval: tuple[float, float], estimate: float, design_effect: float) -> tuple[float, float]:
    """An interval that took rows for people, stretched about its estimate."""
    low, high = (estimate + (end - estimate) * math.sqrt(design_effect) for end in interval)
    return low, high


def deflated(test: _Test, design_effect: float, degrees: int = 1) -> _Test:
    """A test that took rows for people, with its p raised to allow for that."""
    if design_effect == 1:
        return test
    p, log10_p = deflated_p(test.log10_p, design_effect, degrees)
    return replace(test, p=p, log10_p=log10_p)
