"""The criteria that compare one share, ratio or mean score across groups."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import TypeVar

from fairstats.analysis.fairness.accuracy import Outcomes
from fairstats.analysis.fairness.verdicts import ByGroup, Tolerance, by_group, criterion_of, gap_of
from fairstats.errors import UndefinedError
from fairstats.inference import confusion_ratios
from fairstats.inference.all_groups import all_groups_chi_square, freeman_halton_test
from fairstats.inference.chi_square import AMPLE_EXPECTED_COUNT
from fairstats.inference.group_means import equal_means_test, mean_gap_interval, pooled_deviation
from fairstats.inference.intervals import newcombe_interval
from fairstats.inference.matched import any_of, matched_tests
from fairstats.inference.results import EstimatedP, Interval, PValue
from fairstats.metrics.confusion import Confusion
from fairstats.metrics.counts import Counts
from fairstats.metrics.scores import ScoreCounts
from fairstats.metrics.strata import CountsByStratum
from fairstats.results.fairness import Criterion, CriterionGap, CriterionName

_Figure = TypeVar("_Figure")

_RATIO_TOLERANCE = (0.8, 1.25)
_MEAN_TOLERANCE = 0.2  # Pooled standard deviations.

RATIOS: dict[CriterionName, tuple[str, Callable[..., Interval], Callable[[Sequence[Confusion]], PValue]]] = {
    "equal_error_rate_ratios": (
        "error_rate_ratio",
        confusion_ratios.error_rate_ratio_interval,
        confusion_ratios.equal_error_rate_ratios_test,
    ),
    "equal_predicted_to_actual_ratios": (
        "predicted_to_actual_ratio",
        confusion_ratios.predicted_to_actual_interval,
        confusion_ratios.equal_predicted_to_actual_test,
    ),
}
"""The criteria that compare a ratio: its name in `Confusion`, one group's interval, and the test across groups."""


@dataclass(frozen=True, slots=True, kw_only=True)
class FairnessOptions:
    alpha: float
    tolerance: float
    seed: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Groups:
    """What all the criteria of one analysis share."""

    groups: Mapping[str, Outcomes]
    against: str | None
    options: FairnessOptions

    @property
    def share_tolerance(self) -> Tolerance:
        return -self.options.tolerance, self.options.tolerance

    def shares(self, rate: str) -> ByGroup[Counts]:
        return by_group(self.groups, lambda outcomes: outcomes.share(rate))

    def gaps(
        self,
        figures: ByGroup[_Figure],
        gap: Callable[[_Figure, _Figure], float],
        interval: Callable[[_Figure, _Figure], Interval],
        tolerance: Tolerance | None,
        part: str | None = None,
    ) -> Iterator[CriterionGap]:
        """Each other group against the one that they are compared with."""
        against = self.against
        if against is None or not figures.found:
            return

        def compared(group: str) -> CriterionGap:
            return gap_of(
                group,
                against,
                gap=lambda: gap(figures[group], figures[against]),
                interval=lambda: interval(figures[group], figures[against]),
                tolerance=tolerance,
                part=part,
            )

        yield from (compared(group) for group in self.groups if group != against)


def equal_shares_test(shares: ByGroup[Counts], seed: int) -> PValue:
    """Exact, except that Pearson's test serves for three or more groups with ample counts."""
    groups = shares.several()
    if not any(group.selected for group in groups) or not any(group.not_selected for group in groups):
        return PValue(p=1.0, log10_p=0.0, method="freeman_halton")
    if len(groups) > 2 and (pearson := all_groups_chi_square(groups)).smallest_expected >= AMPLE_EXPECTED_COUNT:
        return pearson
    exact = freeman_halton_test(groups, seed=seed, effort="low")
    if exact.is_upper_bound:
        # A simulation cannot show a smaller p than this, but exact tests of each group against the rest can.
        each = any_of(
            matched_tests([CountsByStratum(group.selected, group.n) for group in groups]), "fisher_bonferroni"
        )
        return min(exact, each, key=lambda test: test.log10_p)
    return exact


def share_criterion(name: CriterionName, rate: str, comparison: Groups) -> Criterion:
    shares = comparison.shares(rate)
    return criterion_of(
        name,
        values=shares.then(lambda counts: float(counts.rate)),
        people=shares.then(lambda counts: counts.n),
        gaps=comparison.gaps(
            shares,
            lambda group, against: float(group.rate - against.rate),
            partial(newcombe_interval, alpha=comparison.options.alpha),
            comparison.share_tolerance,
        ),
        tests={rate: lambda: equal_shares_test(shares, comparison.options.seed)},
        tolerance=comparison.share_tolerance,
        interval_method="newcombe",
        alpha=comparison.options.alpha,
    )


def error_rate_balance(false_positives: Criterion, false_negatives: Criterion, comparison: Groups) -> Criterion:
    """The two criteria for error rates, joined."""
    halves = {"false_positive_rate": false_positives, "false_negative_rate": false_negatives}
    rates = by_group(comparison.groups, lambda outcomes: [outcomes.share(rate).rate for rate in halves])

    def larger_gap(own: Sequence[Fraction]) -> float:
        return float(max(abs(ours - theirs) for ours, theirs in zip(own, rates[comparison.against or ""], strict=True)))

    def test_of(half: Criterion) -> PValue:
        if half.p is None or half.log10_p is None:
            raise UndefinedError("same_reason", why=half.reasons["p"])
        return EstimatedP(
            p=half.p,
            log10_p=half.log10_p,
            method=half.methods["p"],
            standard_error=half.standard_error or 0.0,
            is_upper_bound=half.is_upper_bound,
        )

    return criterion_of(
        "error_rate_balance",
        values=rates.then(larger_gap),
        people=comparison.shares("error_rate").then(lambda counts: counts.n),
        gaps=(gap.model_copy(update={"part": part}) for part, half in halves.items() for gap in half.comparisons),
        tests={part: partial(test_of, half) for part, half in halves.items()},
        tolerance=comparison.share_tolerance,
        interval_method="newcombe",
        alpha=comparison.options.alpha,
        may_pass=all(half.verdict == "within_tolerance" for half in halves.values()),
    )


def ratio_criterion(name: CriterionName, comparison: Groups) -> Criterion:
    (ratio, limits, test), alpha = RATIOS[name], comparison.options.alpha

    def matrix_of(outcomes: Outcomes) -> Confusion:
        outcomes.share("error_rate")  # Raises where the matrix is empty or one-sided.
        return outcomes.matrix

    def gap(group: tuple[Fraction, Confusion], against: tuple[Fraction, Confusion]) -> float:
        if against[0] == 0:
            raise UndefinedError("ratio_against_zero", against=str(comparison.against))
        return float(group[0] / against[0])

    def interval(group: tuple[Fraction, Confusion], against: tuple[Fraction, Confusion]) -> Interval:
        return confusion_ratios.ratio_of_estimates_interval(
            float(group[0]), limits(group[1], alpha=alpha), float(against[0]), limits(against[1], alpha=alpha)
        )

    matrices = by_group(comparison.groups, matrix_of)
    ratios = matrices.then(lambda matrix: (getattr(matrix, ratio), matrix))
    return criterion_of(
        name,
        values=ratios.then(lambda found: float(found[0])),
        people=matrices.then(lambda matrix: matrix.n),
        gaps=comparison.gaps(ratios, gap, interval, _RATIO_TOLERANCE),
        tests={name: lambda: test(matrices.several())},
        tolerance=_RATIO_TOLERANCE,
        interval_method="mover",
        alpha=alpha,
        scale="ratio",
    )


def balance_criterion(name: CriterionName, scores: ByGroup[ScoreCounts], comparison: Groups) -> Criterion:
    """`scores` are those of the people with one actual outcome."""
    alpha = comparison.options.alpha
    try:
        reach = _MEAN_TOLERANCE * pooled_deviation(scores.several())
        tolerance = (-reach, reach)
    except UndefinedError:
        tolerance = None
    return criterion_of(
        name,
        values=scores.then(lambda group: group.mean),
        people=scores.then(lambda group: group.n),
        gaps=comparison.gaps(
            scores,
            lambda group, against: group.mean - against.mean,
            lambda group, against: mean_gap_interval(group, against, scores.several(), alpha=alpha),
            tolerance,
        ),
        tests={name: lambda: equal_means_test(scores.several())},
        tolerance=tolerance,
        interval_method="welch",
        alpha=alpha,
    )
