"""An analysis's fairness criteria."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import get_args

import pandas as pd

from fairstats.analysis.fairness import criteria
from fairstats.analysis.fairness.accuracy import accuracy_of, outcomes_of
from fairstats.analysis.fairness.calibration import ScoreTable, calibration_criterion
from fairstats.analysis.fairness.caveats import prediction_caveats
from fairstats.analysis.fairness.conflicts import conflicts_of
from fairstats.analysis.fairness.repeats import allowing_for_repeats, larger_p, thinned
from fairstats.analysis.fairness.verdicts import by_group, is_upper_bound
from fairstats.errors import UndefinedError
from fairstats.ingest.tally import ACTUAL, PEOPLE, SCORE, YES
from fairstats.metrics.counts import Counts
from fairstats.metrics.scores import ScoreCounts
from fairstats.records import Caveat, Undefined, attempt
from fairstats.results.fairness import RATE_OF, Calibration, Criterion, CriterionName, Prediction


@dataclass(frozen=True, slots=True)
class Fairness:
    criteria: tuple[Criterion, ...]
    prediction: Prediction
    caveats: list[Caveat]


def assess_prediction(
    cells: pd.DataFrame,
    options: criteria.FairnessOptions,
    *,
    fixed_reference: str | None,
    design_effects: Mapping[str, float] | None = None,
) -> Fairness:
    """All twelve criteria, and the figures behind them.

    `cells` are one split's, with a definite decision and a categorical column `group`. `design_effects` are
    given by group where people have several rows.
    """
    everyone = outcomes_of(cells)
    cells_by_group = {str(name): rows for name, rows in cells.groupby("group", observed=True)}
    # One small group's outcomes may lie on one side of the decision by chance; only everyone's show a rule.
    groups = {
        name: replace(outcomes_of(rows), only_known_for=everyone.only_known_for)
        for name, rows in cells_by_group.items()
    }
    against = fixed_reference or max(groups, key=lambda name: groups[name].matrix.n, default=None)
    comparison = criteria.Groups(groups=groups, against=against, options=options)

    found = {name: criteria.share_criterion(name, rate, comparison) for name, rate in RATE_OF.items()}
    from_scores, calibration = _score_criteria(cells, cells_by_group, comparison)
    halves = found["equal_false_positive_rates"], found["equal_false_negative_rates"]
    found |= {name: criteria.ratio_criterion(name, comparison) for name in criteria.RATIOS}
    found |= {each.name: each for each in (criteria.error_rate_balance(*halves, comparison), *from_scores)}
    found = {name: found[name] for name in get_args(CriterionName)}
    base_rates = comparison.shares("base_rate")
    test = attempt(criteria.equal_shares_test, base_rates, options.seed)
    if design_effects:
        sample = assess_prediction(thinned(cells, design_effects), options, fixed_reference=against)
        test = test and larger_p(test, sample.prediction)
        found = {each.name: allowing_for_repeats(found[each.name], each) for each in sample.criteria}

    matrix = outcomes_of(cells[cells["group"].notna()]).matrix
    differ = bool(test and test.p < options.alpha)
    prediction = Prediction(
        against=against or Undefined.because("no_group_known"),
        groups={name: accuracy_of(outcomes, options.alpha) for name, outcomes in groups.items()},
        everyone=accuracy_of(everyone, options.alpha),
        p_base_rates=test.p,
        log10_p_base_rates=test.log10_p,
        base_rates_is_upper_bound=is_upper_bound(test or None),
        base_rates_differ=differ if test else None,
        calibration=calibration,
        conflicts=tuple(
            conflicts_of(found, matrix, base_rates.found, calibration, base_rates_differ=differ) if test else ()
        ),
    )
    decided = Counts(cells[PEOPLE][cells[YES]].sum(), cells[PEOPLE].sum())
    caveats = prediction_caveats(everyone, decided, calibration, alpha=options.alpha)
    return Fairness(tuple(found.values()), prediction, list(caveats))


def _score_criteria(
    cells: pd.DataFrame, cells_by_group: dict[str, pd.DataFrame], comparison: criteria.Groups
) -> tuple[list[Criterion], Calibration | None]:
    def scored(rows: pd.DataFrame) -> pd.DataFrame:
        if SCORE not in rows:
            raise UndefinedError("no_score_given")
        rows = rows.dropna(subset=[ACTUAL, SCORE])
        if rows.empty:
            raise UndefinedError("no_score_with_outcome")
        return rows

    def balance(name: CriterionName, *, actual: bool) -> Criterion:
        def scores(rows: pd.DataFrame) -> ScoreCounts:
            next(iter(comparison.groups.values())).require_both_decisions()
            rows = rows[rows[ACTUAL] == actual]
            if rows.empty:
                raise UndefinedError("no_score_for_outcome", outcome="yes" if actual else "no")
            return ScoreCounts(rows[SCORE], rows[PEOPLE])

        return criteria.balance_criterion(name, usable.then(scores), comparison)

    usable = by_group(cells_by_group, scored)
    people = usable.then(lambda rows: int(rows[PEOPLE].sum()))
    table = record = None
    if usable.found:
        every_score = cells[SCORE].dropna()
        # A score of only 0s and 1s is a verdict, and not a claim of certainty.
        is_probability = bool(every_score.between(0, 1).all() and not every_score.isin([0, 1]).all())
        table = ScoreTable(pd.concat(usable.found.values()), is_probability=is_probability)
        unscored = sum(outcomes.matrix.n for outcomes in comparison.groups.values()) - sum(people.found.values())
        record = table.record(unknown_score=unscored, alpha=comparison.options.alpha)
    return [
        balance("balance_for_positive_class", actual=True),
        balance("balance_for_negative_class", actual=False),
        calibration_criterion(table, people, comparison),
    ], record
