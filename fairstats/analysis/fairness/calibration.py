"""Whether a score means the same in every group."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairstats.analysis.fairness.accuracy import rate_of
from fairstats.analysis.fairness.criteria import Groups
from fairstats.analysis.fairness.verdicts import ByGroup, criterion_of, gap_of
from fairstats.errors import UndefinedError
from fairstats.inference import matched
from fairstats.inference.intervals import wilson_interval
from fairstats.inference.results import Interval, PValue
from fairstats.ingest.tally import ACTUAL, PEOPLE, SCORE
from fairstats.metrics.strata import CountsByStratum
from fairstats.records import Undefined
from fairstats.results.fairness import Calibration, CalibrationBin, Criterion, CriterionGap

_FEW_SCORES = 20
_PEOPLE_A_SLICE = 20
_MOST_SLICES_A_DECILE = 30


@dataclass(frozen=True, slots=True, kw_only=True)
class _Scored:
    """One group's outcomes in each slice of scores."""

    outcomes: CountsByStratum
    score_sums: NDArray[np.float64]

    def mean_score(self, slices: NDArray[np.bool_]) -> float:
        return float(self.score_sums[slices].sum() / self.outcomes.n[slices].sum())


class ScoreTable:
    """Outcomes by group and score.

    A bin is a distinct score or a decile. Within a decile, the group that sits higher would have more yeses even under
    an exact score, so groups are compared within narrower slices of it.
    """

    def __init__(self, cells: pd.DataFrame, *, is_probability: bool) -> None:
        """`cells` are those with a known group, outcome and score; there is at least one."""
        self.is_probability = is_probability
        scores, people = cells[SCORE].to_numpy(dtype=np.float64), cells[PEOPLE].to_numpy()
        distinct, position = np.unique(scores, return_inverse=True)
        self.binning: Literal["distinct_scores", "deciles"] = "distinct_scores"
        slice_of, slices_a_bin = np.arange(len(distinct)), 1
        if len(distinct) > _FEW_SCORES:
            self.binning = "deciles"
            sizes = np.bincount(position, people)
            slices_a_bin = int(np.clip(sizes.sum() // (10 * _PEOPLE_A_SLICE), 1, _MOST_SLICES_A_DECILE))
            slice_of = ((sizes.cumsum() - sizes / 2) * (10 * slices_a_bin) // sizes.sum()).astype(np.int64)
        slices = int(slice_of[-1]) + 1
        bin_of = slice_of // slices_a_bin
        self.bins = [np.arange(slices) // slices_a_bin == number for number in np.unique(bin_of)]
        self.ranges = [distinct[bin_of == number][[0, -1]] for number in np.unique(bin_of)]
        self.everywhere = np.ones(slices, dtype=bool)

        yes = people * cells[ACTUAL].to_numpy(dtype=bool)
        self.groups: dict[str, _Scored] = {}
        for name in cells["group"].cat.categories:
            if (rows := (cells["group"] == name).to_numpy()).any():
                selected, n, sums = (
                    np.bincount(slice_of[position[rows]], of[rows], slices) for of in (yes, people, people * scores)
                )
                self.groups[name] = _Scored(outcomes=CountsByStratum(selected, n), score_sums=sums.astype(np.float64))
        outcomes = [group.outcomes for group in self.groups.values()]
        self._rests = dict(zip(self.groups, matched.rest_of(outcomes), strict=True))

    def record(self, *, unknown_score: int, alpha: float) -> Calibration:
        bins = tuple(
            CalibrationBin(
                group=name,
                low=low,
                high=high,
                mean_score=min(max(group.mean_score(slices), low), high),
                actual=rate_of(group.outcomes.where(slices).total, alpha),
            )
            for name, group in self.groups.items()
            for slices, (low, high) in zip(self.bins, self.ranges, strict=True)
            if group.outcomes.n[slices].any()
        )
        return Calibration(
            binning=self.binning, score_is_probability=self.is_probability, unknown_score=unknown_score, bins=bins
        )

    def shared(self, name: str) -> NDArray[np.bool_]:
        """The slices in which a group meets another."""
        return (self.groups[name].outcomes.n > 0) & (self._rests[name].n > 0)

    def distance(self, name: str) -> float:
        """The mean distance, over bins, of a group's share from its score, or else from everyone's share there."""
        group = self.groups[name]
        if self.is_probability:
            expected, people = group.score_sums, group.outcomes.n.sum()
        else:
            expected = matched.expected_selected(group.outcomes, self._rests[name])
            people = group.outcomes.n[self.shared(name)].sum()
        if people == 0:
            raise UndefinedError("no_like_scores")
        excess = group.outcomes.selected - expected
        # Rounded, so that the binary form of a score such as 0.6 cannot make exact calibration look inexact.
        return round(float(sum(abs(excess[slices].sum()) for slices in self.bins) / people), 14)

    def test_across_groups(self) -> PValue:
        if not any(self.shared(name).any() for name in self.groups):
            raise UndefinedError("groups_share_no_score")
        return self._overall_or_in_any_bin(
            lambda slices: matched.matched_tests([group.outcomes.where(slices) for group in self.groups.values()]),
            "exact_conditional",
        )

    def test_against_score(self) -> PValue:
        if not self.is_probability:
            raise UndefinedError("score_not_probability")
        return self._overall_or_in_any_bin(
            lambda slices: [
                matched.forecast_test(group.outcomes.where(slices).total, group.mean_score(slices))
                for group in self.groups.values()
                if group.outcomes.n[slices].any()
            ],
            "exact_binomial",
        )

    def _overall_or_in_any_bin(self, tests: Callable[[NDArray[np.bool_]], list[PValue]], method: str) -> PValue:
        """The overall tests see a steady lean; those by bin see errors that cancel."""
        families = [tests(self.everywhere), [test for slices in self.bins for test in tests(slices)]]
        joined = [matched.any_of(family, method) for family in families if family]
        return matched.any_of(joined or [PValue(p=1.0, log10_p=0.0, method=method)], method)


def calibration_criterion(table: ScoreTable | None, scored: ByGroup[int], comparison: Groups) -> Criterion:
    """`scored` is each group's number of people in the table, which is None if nobody is."""
    names = ByGroup[str]({name: n if isinstance(n, Undefined) else name for name, n in scored.figures.items()})

    def tested(test: Callable[[ScoreTable], PValue]) -> PValue:
        scored.several()  # Raises where too few groups are in the table, or there is none.
        assert table
        return test(table)

    values = names.then(lambda name: table.distance(name) if table else 0.0)
    return criterion_of(
        "calibration_within_groups",
        values=values,
        people=scored,
        gaps=_gaps(table, names, comparison) if table else (),
        tests={
            "across_groups": partial(tested, ScoreTable.test_across_groups),
            "against_score": partial(tested, ScoreTable.test_against_score),
        },
        tolerance=comparison.share_tolerance,
        interval_method="sato_and_wilson" if table and table.is_probability else "sato",
        alpha=comparison.options.alpha,
        # The gaps are averages over all scores, in which errors of opposite sign would cancel.
        may_pass=all(value <= comparison.options.tolerance for value in values.found.values()),
    )


def _gaps(table: ScoreTable, names: ByGroup[str], comparison: Groups) -> Iterator[CriterionGap]:
    alpha, tolerance = comparison.options.alpha, comparison.share_tolerance
    groups = names.then(table.groups.__getitem__)

    def across(group: _Scored, against: _Scored) -> float:
        if not np.any((group.outcomes.n > 0) & (against.outcomes.n > 0)):
            raise UndefinedError("pair_shares_no_score")
        return matched.matched_difference(group.outcomes, against.outcomes)

    def over_score(name: str) -> float:
        return round(float(groups[name].outcomes.total.rate) - groups[name].mean_score(table.everywhere), 14)

    def over_score_interval(name: str) -> Interval:
        low, high = wilson_interval(groups[name].outcomes.total, alpha=alpha).limits
        mean = groups[name].mean_score(table.everywhere)
        return Interval(low=low - mean, high=high - mean, method="wilson")

    if not table.is_probability or any(table.shared(name).any() for name in table.groups):
        yield from comparison.gaps(
            groups,
            across,
            lambda group, against: matched.matched_difference_interval(group.outcomes, against.outcomes, alpha=alpha),
            tolerance,
            "across_groups",
        )
    if table.is_probability:
        for name in names.figures:
            yield gap_of(
                name,
                None,
                gap=partial(over_score, name),
                interval=partial(over_score_interval, name),
                tolerance=tolerance,
                part="against_score",
            )
