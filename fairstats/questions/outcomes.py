"""What an audit concludes under one reading of its data, and whether that differs enough from another to ask."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from fairstats import display
from fairstats.conclusions.weigh import conclusions_from
from fairstats.ingest.tally import PEOPLE, Tally
from fairstats.kinds.registry import kind_of
from fairstats.messages import reason
from fairstats.pipeline import evaluate
from fairstats.results.comparisons import Comparison, ComparisonIndex
from fairstats.results.conclusions import Conclusion
from fairstats.spec import Spec

_LEAST_MOVE = 0.5
"""In standard deviations. Less only tips a result that was on the line anyway."""
_LEAST_MOVE_OF_SUGGESTIVE = 2.0
"""Chance gives many suggestive gaps, and any rereading moves some. One matters only if it goes altogether."""
_MUCH_WIDER = 1.25
"""How many times as wide a strong gap is under one reading as under another, where that is reason to ask."""
_LEAST_SHOWN = 0.03
"""A move in a ratio that earns a warning, where it is no reason to ask."""
_LEAST_SHARE_SHOWN = 0.1
"""The same for any other gap, as a share of it."""
_LEAST_SHARE_OF_PEOPLE = 0.05
"""The same for the people whom a finding counts."""
_MOST_NAMED = 3


@dataclass(frozen=True)
class Outcome:
    tally: Tally
    spec: Spec
    comparisons: list[Comparison]

    @classmethod
    def of(cls, tally: Tally, spec: Spec) -> "Outcome":
        return cls(tally, spec, evaluate(tally, spec))

    @cached_property
    def significant(self) -> dict[object, Conclusion]:
        return {each.question: each for each in conclusions_from(self.comparisons) if each.strength != "weak"}

    @cached_property
    def findings(self) -> list[Conclusion]:
        """The strong conclusions or, failing any, the suggestive one that the report would open with."""
        significant = list(self.significant.values())
        return [each for each in significant if each.strength == "strong"] or significant[:1]

    @cached_property
    def _index(self) -> ComparisonIndex:
        return ComparisonIndex(self.comparisons)

    @cached_property
    def _adjusted(self) -> dict[object, Comparison]:
        return {(each.question, each.against): each for each in self.comparisons if each.measure == "adjusted_rate"}

    def after_controls(self, finding: Conclusion) -> Comparison | None:
        return self._adjusted.get((finding.question, finding.against))

    def differs_from(self, other: "Outcome") -> bool:
        """In a filed figure or a finding. `other` is as read, and only there does a suggestive headline count."""
        if kind_of(self.spec).files_figures(self.spec) and not _filed_cells(self.tally).equals(
            _filed_cells(other.tally)
        ):
            return True
        return self.reveals(other) or any(other._is_beyond(each, self) for each in other.findings)

    def differs_at_all_from(self, other: "Outcome") -> bool:
        """In which groups have a significant gap against them, or in a figure that page one gives for one."""
        return self.significant.keys() != other.significant.keys() or any(
            abs((ours.impact_ratio or 0) - (theirs.impact_ratio or 0)) >= _LEAST_SHOWN
            or (
                ours.is_significant
                and abs((ours.gap or 0) - (theirs.gap or 0)) > _LEAST_SHARE_SHOWN * abs(ours.gap or math.inf)
            )
            or abs((ours.n or 0) - (theirs.n or 0)) > _LEAST_SHARE_OF_PEOPLE * (ours.n or math.inf)
            # With nothing significant, page one gives the first weak gap.
            for finding in other.significant.values() or conclusions_from(other.comparisons)[:1]
            for ours, theirs in other._figures(finding, self)
        )

    def reveals(self, other: "Outcome") -> bool:
        """Whether it has a strong conclusion that the other reading lacks, or has in a much weaker form."""
        return any(self._is_beyond(each, other) for each in self.findings if each.strength == "strong")

    def measures_against(self, name: str, labels: Collection[str]) -> bool:
        """Whether one of these groups of an attribute is its reference, or on either side of a finding."""
        sides = [(each.by, each.against) for each in self.comparisons if each.basis == "reference"]
        sides += [(each.by, side) for each in self.findings for side in (each.group, each.against)]
        return any(by == (name,) and side in labels for by, side in sides)

    def _is_beyond(self, ours: Conclusion, other: "Outcome") -> bool:
        kept = other.significant.get(ours.question)
        if not (kept and kept.strength in ("strong", ours.strength)):
            # A pair that was no evidence is not kept, so the group's worst comparison stands in for it.
            theirs = other._index.like(ours)
            alike = [theirs] if theirs else [each for each in other.comparisons if each.question == ours.question]
            least = _LEAST_MOVE if ours.strength == "strong" else _LEAST_MOVE_OF_SUGGESTIVE
            if min((each.z or 0.0 for each in alike), default=0.0) - (ours.z or 0.0) >= least:
                return True
        return ours.strength == "strong" and any(
            _is_much_wider(*pair) or _controls_do_otherwise(*pair) for pair in self._figures(ours, other)
        )

    def _figures(self, finding: Conclusion, other: "Outcome") -> Iterator[tuple[Comparison, Comparison]]:
        """A finding's gap, and its gap after any controls, each under this reading and the other."""
        for ours in (finding, self.after_controls(finding)):
            if ours and (theirs := other._index.like(ours)):
                yield ours, theirs

    def summary(self, others: Collection["Outcome"]) -> str:
        """What sets it apart from the others comes first."""
        apart = [each for each in self.findings if any(self._is_beyond(each, other) for other in others)]
        by_group: dict[str, Conclusion] = {}
        for each in (*apart, *self.findings):
            by_group.setdefault(each.group, each)
        sentences = []
        for strength in ("strong", "suggestive"):
            if gaps := [self._with_size(each) for each in by_group.values() if each.strength == strength]:
                more = [reason("concludes.more", count=len(gaps) - _MOST_NAMED)] if gaps[_MOST_NAMED:] else []
                sentences.append(reason(f"concludes.{strength}", gaps=[*gaps[:_MOST_NAMED], *more]))
            elif strength == "strong":
                sentences.append(reason("concludes.nothing"))
        return " ".join(sentences)

    @property
    def _is_of_a_rate(self) -> bool:
        """A percentage of an interest rate would be read as points."""
        return bool((unit := self.tally.account.amount) and unit.kind == "rate")

    def _with_size(self, finding: Conclusion) -> str:
        """Only rounded gaps are given, since two readings may differ by one person."""
        where = filter(None, [*finding.split.values(), finding.stage, finding.stratum])
        who, sizes = ", ".join([display.named(finding.group), *where]), []
        if ratio := finding.impact_ratio:
            sizes.append(reason("concludes.ratio", ratio=1 / ratio if self.spec.adverse else ratio))
        elif finding.scale == "log" and finding.gap is not None and not self._is_of_a_rate:
            sizes.append(f"{finding.gap:+.0%}")
            whole = finding.stratum and self._index.between(finding, finding.group, finding.against, finding.measure)
            if whole and whole.gap is not None:
                sizes.append(reason("concludes.overall", gap=whole.gap))
        if finding.after_controls not in (None, "remains"):
            sizes.append(
                reason(
                    "concludes.accounted_for" if finding.after_controls == "accounted_for" else "concludes.uncertain"
                )
            )
        elif (adjusted := self.after_controls(finding)) and (points := round(abs(100 * (adjusted.gap or 0)))):
            sizes.append(reason("concludes.adjusted", points=points))
        return f"{who} ({', '.join(sizes)})" if sizes else who


def _is_much_wider(ours: Comparison, theirs: Comparison) -> bool:
    """A significant gap that is well beyond the other, or that is clearly not significant there."""
    if ours.verdict != "behind":
        return False
    if theirs.verdict != "behind":
        return (theirs.z or 0.0) - (ours.z or 0.0) >= _LEAST_MOVE
    return _size(ours) >= _MUCH_WIDER * _size(theirs) > 0


def _controls_do_otherwise(ours: Comparison, theirs: Comparison) -> bool:
    return len({ours.after_controls, theirs.after_controls} - {None}) > 1


def _size(gap: Comparison) -> float:
    return abs(math.log(gap.impact_ratio) if gap.impact_ratio else gap.gap or 0.0)


def _filed_cells(tally: Tally) -> pd.DataFrame:
    """No filing goes by strata or controls."""
    names = [name for name in tally.cells.columns if name != PEOPLE and not name.startswith(("strata:", "control:"))]
    return tally.cells.groupby(names, observed=True, dropna=False)[[PEOPLE]].sum().reset_index().astype(object)
