"""Putting a criterion together from its figures, any of which may be undefined."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Generic, Literal, TypeVar

from fairstats.errors import UndefinedError
from fairstats.inference.matched import any_of
from fairstats.inference.results import EstimatedP, Interval, PValue
from fairstats.messages import reason
from fairstats.records import Undefined, attempt
from fairstats.results.fairness import Criterion, CriterionGap, CriterionName, Verdict

_Data = TypeVar("_Data")
_Figure = TypeVar("_Figure")
Tolerance = tuple[float, float]


class ByGroup(Generic[_Figure]):
    """A figure for each group that has one, and the reason for each that has not."""

    def __init__(self, figures: Mapping[str, _Figure | Undefined]) -> None:
        self.figures = figures
        self.found = {group: each for group, each in figures.items() if not isinstance(each, Undefined)}
        self.reasons = {group: each.reason for group, each in figures.items() if isinstance(each, Undefined)}

    def __getitem__(self, group: str) -> _Figure:
        if group not in self.figures:
            raise UndefinedError("no_figure_for_empty_group", group=group)
        if group in self.reasons:
            raise UndefinedError("no_figure_for_group", group=group, why=self.reasons[group])
        return self.found[group]

    def then(self, figure: Callable[[_Figure], _Data]) -> "ByGroup[_Data]":
        return by_group(self.figures, figure)

    def several(self) -> list[_Figure]:
        """The figures, where there are enough to compare."""
        if len(self.found) < 2:
            shared = set(self.reasons.values())
            why = shared.pop() if len(shared) == 1 and not self.found else reason("too_few_groups")
            raise UndefinedError("same_reason", why=why)
        return list(self.found.values())


def by_group(groups: Mapping[str, _Data | Undefined], figure: Callable[[_Data], _Figure]) -> ByGroup[_Figure]:
    return ByGroup(
        {group: data if isinstance(data, Undefined) else attempt(figure, data) for group, data in groups.items()}
    )


def gap_of(
    group: str,
    against: str | None,
    *,
    gap: Callable[[], float],
    interval: Callable[[], Interval],
    tolerance: Tolerance | None,
    part: str | None = None,
) -> CriterionGap:
    value = attempt(gap)
    limits = value if isinstance(value, Undefined) else attempt(interval).limits
    inside = bool(limits and tolerance and tolerance[0] <= limits[0] and limits[1] <= tolerance[1])
    return CriterionGap(group=group, against=against, part=part, gap=value, interval=limits, within_tolerance=inside)


def criterion_of(
    name: CriterionName,
    *,
    values: ByGroup[float],
    people: ByGroup[int],
    gaps: Iterable[CriterionGap],
    tests: Mapping[str, Callable[[], PValue]],
    tolerance: Tolerance | None,
    interval_method: str,
    alpha: float,
    scale: Literal["difference", "ratio"] = "difference",
    may_pass: bool = True,
) -> Criterion:
    """`tests` has one entry, or one for each half of a two-part criterion."""
    comparisons = tuple(gaps)
    parts = by_group(tests, lambda test: test())
    reasons = {f"values.{group}": why for group, why in values.reasons.items()}
    test = None
    if parts.found:
        methods = "_and_".join(dict.fromkeys(part.method for part in parts.found.values()))
        test = any_of(list(parts.found.values()), methods)
        reasons |= {f"p_parts.{part}": why for part, why in parts.reasons.items()}
    else:
        reasons |= dict.fromkeys(("p", "log10_p", "verdict"), next(iter(parts.reasons.values())))
    if tolerance is None:
        reasons["tolerance"] = reasons.get("verdict", reason("too_few_groups"))
    has_parts = test and len(tests) > 1
    errors = [part.standard_error for part in parts.found.values() if isinstance(part, EstimatedP)]
    return Criterion(
        name=name,
        values={group: values.found.get(group) for group in values.figures},
        people={group: people.found.get(group, 0) for group in values.figures},
        scale=scale,
        tolerance=tolerance,
        comparisons=comparisons,
        p=test.p if test else None,
        log10_p=test.log10_p if test else None,
        standard_error=len(parts.found) * max(errors, default=0.0) or None,
        is_upper_bound=bool(test) and is_upper_bound(min(parts.found.values(), key=lambda part: part.log10_p)),
        p_parts={part: found.p for part, found in parts.found.items()} if has_parts else None,
        significant_parts=tuple(part for part, found in parts.found.items() if found.p < alpha) if has_parts else None,
        verdict=_verdict(test, comparisons, alpha, may_pass=may_pass),
        methods={"p": test.method, "interval": interval_method} if test else {},
        reasons=reasons,
    )


def is_upper_bound(test: PValue | None) -> bool:
    return isinstance(test, EstimatedP) and test.is_upper_bound


def _verdict(test: PValue | None, gaps: Sequence[CriterionGap], alpha: float, *, may_pass: bool) -> Verdict:
    if test is None:
        return "not_assessable"
    if test.p < alpha:
        return "differs"
    # A group without an interval has not been shown to be close.
    return "within_tolerance" if may_pass and gaps and all(gap.within_tolerance for gap in gaps) else "inconclusive"
