"""What an audit concludes under one reading of its data, and whether that differs enough from another to ask."""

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
_LEAST_SHOWN = 0.03
"""A move in a ratio that earns a warning, where it is no reason to ask."""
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
    def conclusions(self) -> list[Conclusion]:
        return conclusions_from(self.comparisons)

    @cached_property
    def strong(self) -> dict[object, Conclusion]:
        return {each.question: each for each in self.conclusions if each.strength == "strong"}

    def differs_from(self, other: "Outcome") -> bool:
        """In a filed figure, or in a strong conclusion."""
        if kind_of(self.spec).files_figures(self.spec) and not _filed_cells(self.tally).equals(
            _filed_cells(other.tally)
        ):
            return True
        return self.has_more_than(other) or other.has_more_than(self)

    def differs_at_all_from(self, other: "Outcome") -> bool:
        """In which groups have a significant gap against them, or in the ratio that page one gives for one."""
        ours, theirs = (
            {each.question: each.impact_ratio or 0 for each in one.conclusions if each.strength != "weak"}
            for one in (self, other)
        )
        return ours.keys() != theirs.keys() or any(abs(ours[each] - theirs[each]) >= _LEAST_SHOWN for each in ours)

    def has_more_than(self, other: "Outcome") -> bool:
        index = ComparisonIndex(other.comparisons)
        for question, ours in self.strong.items():
            theirs = index.like(ours)
            if question in other.strong:
                if theirs and ours.measure == "amount" and abs(ours.gap or 0) >= 2 * abs(theirs.gap or 0) > 0:
                    return True
                continue
            # A pair that was no evidence is not kept, so the group's worst comparison stands in for it.
            alike = [theirs] if theirs else [each for each in other.comparisons if each.question == question]
            if min((each.z or 0.0 for each in alike), default=0.0) - (ours.z or 0.0) >= _LEAST_MOVE:
                return True
        return False

    @property
    def summary(self) -> str:
        """Only rounded gaps are given, since two readings may differ by one person."""
        by_group: dict[str, Conclusion] = {}
        for each in self.strong.values():
            by_group.setdefault(each.group, each)
        gaps = [_with_size(each) for each in by_group.values()]
        if not gaps:
            return reason("concludes.nothing")
        more = [reason("concludes.more", count=len(gaps) - _MOST_NAMED)] if gaps[_MOST_NAMED:] else []
        return reason("concludes.strong", gaps=[*gaps[:_MOST_NAMED], *more])


def _with_size(conclusion: Conclusion) -> str:
    who = ", ".join([display.named(conclusion.group), *conclusion.split.values(), *filter(None, [conclusion.stage])])
    if conclusion.impact_ratio is not None:
        return reason("concludes.ratio", who=who, ratio=conclusion.impact_ratio)
    if conclusion.scale == "log" and conclusion.gap is not None:
        return reason("concludes.percent", who=who, gap=conclusion.gap)
    return who


def _filed_cells(tally: Tally) -> pd.DataFrame:
    """No filing goes by strata or controls."""
    names = [name for name in tally.cells.columns if name != PEOPLE and not name.startswith(("strata:", "control:"))]
    return tally.cells.groupby(names, observed=True, dropna=False)[[PEOPLE]].sum().reset_index().astype(object)
