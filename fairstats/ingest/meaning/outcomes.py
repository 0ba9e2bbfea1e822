"""What was decided for the people in each cell, from whichever form the data give it in."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from fairstats.errors import InputError
from fairstats.ingest.account import ScoreRule
from fairstats.ingest.columns import Floats, Ints, Mask
from fairstats.ingest.labels import BLANKS, plain_key
from fairstats.ingest.limits import MOST_GROUPS
from fairstats.ingest.meaning.amounts import audited_amounts
from fairstats.ingest.meaning.answers import NO, OPEN, YES, Answers
from fairstats.ingest.meaning.attributes import names_present
from fairstats.ingest.meaning.closed_lists import read_decisions, refuse_unexpected
from fairstats.ingest.meaning.formula_errors import refuse_errors_as_noes
from fairstats.ingest.meaning.groups import UNKNOWN, Labelled, context_groups, grouped
from fairstats.ingest.meaning.ledger import Ledger
from fairstats.ingest.meaning.mapping import mapped_values
from fairstats.ingest.meaning.numbers import count_column, number_column, refuse_too_many_people
from fairstats.ingest.meaning.payroll import read_payroll

NO_DECISION = "no decision"
NO_SCORE = "no score"


@dataclass
class Outcomes:
    """For each cell. A single decision is one step; a score alone, classes and a summary table have none."""

    steps: list[Ints] = field(default_factory=list)
    answers: dict[str, Answers] = field(default_factory=dict)
    also: dict[str, Mask] = field(default_factory=dict)
    """By column of `also_selected`, the cells that it makes a yes."""
    classes: Labelled | None = None
    scores: Floats | None = None
    amounts: Floats | None = None
    payroll: dict[str, Floats | Ints] = field(default_factory=dict)
    """In a pay-gap report, its other numbers and answers, by column of the tally."""
    reached: list[Ints] = field(default_factory=list)
    """In a summary table: the people in all, then those who passed each step."""


def read_outcomes(ledger: Ledger) -> Outcomes:
    """Rows with no outcome are excluded."""
    spec = ledger.spec
    refuse_unexpected(ledger)
    outcomes = Outcomes()
    names = spec.stages or tuple(filter(None, [spec.decision]))
    if spec.blank == "no":
        for name in filter(None, [spec.furthest_stage] if spec.furthest_stage else [*names, spec.not_selected_column]):
            refuse_errors_as_noes(ledger, name)
    if spec.total or spec.not_selected_column:
        outcomes.reached = _summary_counts(ledger, names)
    elif spec.furthest_stage:
        outcomes.steps, outcomes.answers[spec.furthest_stage] = _furthest(ledger, spec.furthest_stage)
    elif spec.classes:
        outcomes.classes = _classes(ledger, names[0])
    elif names:
        outcomes.answers, outcomes.also = read_decisions(ledger, names)
        outcomes.steps = _steps(ledger, outcomes.answers)
    if spec.score:
        outcomes.scores = number_column(ledger, spec.score)
        if not names:
            _exclude_unscored(ledger, spec.score, np.isnan(outcomes.scores))
    if spec.amount and spec.is_pay_gap:
        outcomes.amounts, outcomes.payroll = read_payroll(ledger, spec.amount)
    elif spec.amount:
        outcomes.amounts = audited_amounts(ledger, spec.amount)
    return outcomes


def _steps(ledger: Ledger, answers: dict[str, Answers]) -> list[Ints]:
    steps: list[Ints] = []
    usable = np.zeros(len(ledger.rows), bool)
    before: Ints = np.full(len(ledger.rows), YES, np.int8)
    for name, answer in answers.items():
        step = np.where((answer.cells == OPEN) & (before == NO), NO, answer.cells)
        if ledger.spec.blank == "no":
            step = np.where(step == OPEN, NO, step)
        elif ledger.spec.blank is None:
            _refuse_ticks(ledger, name, answer, (step == OPEN) & (before == YES))
        usable |= (before == YES) & (step != OPEN)
        steps.append(before := step)
    ledger.exclude(~usable & (before == OPEN), NO_DECISION)
    return steps


def _refuse_ticks(ledger: Ledger, name: str, answer: Answers, blank: Mask) -> None:
    given = answer.cells[ledger.live]
    if (given == YES).any() and not (given == NO).any():
        ledger.refuse_cells(name, blank, "only_yeses")


def _furthest(ledger: Ledger, name: str) -> tuple[list[Ints], Answers]:
    stages = ledger.spec.stage
    places = dict.fromkeys(BLANKS, 0 if ledger.spec.blank == "no" else OPEN)
    places |= {plain_key(stage): place for place, stage in enumerate(stages)}
    keys = list(map(plain_key, mapped_values(ledger, name)))
    ledger.refuse_values(
        name,
        np.array([key not in places for key in keys]),
        "not_a_stage",
        stages=stages,
        choices=stages,
    )
    if absent := [stage for stage in stages if plain_key(stage) not in keys]:
        ledger.note("stage_unused", name=name, absent=absent)
    of_values = np.array([places.get(key, OPEN) for key in keys])
    reached = of_values[ledger.columns[name].codes]
    ledger.exclude(reached == OPEN, NO_DECISION)
    steps: list[Ints] = [(reached >= place).astype(np.int8) for place in range(1, len(stages))]
    return steps, Answers(np.where(of_values == OPEN, OPEN, of_values == len(stages) - 1), steps[-1])


def _classes(ledger: Ledger, name: str) -> Labelled:
    classes = (context_groups if ledger.spec.blank == "no" else grouped)(ledger, name)
    ledger.exclude(classes.codes == UNKNOWN, NO_DECISION)
    if len(names_present(ledger, classes)) > MOST_GROUPS:
        raise InputError.of("too_many_classes", name=name, most=MOST_GROUPS)
    return classes


def _exclude_unscored(ledger: Ledger, name: str, unscored: Mask) -> None:
    if ledger.spec.blank == "no":
        ledger.refuse_cells(name, unscored, "blank_score")
    ledger.exclude(unscored, NO_SCORE)


def people_in_cells(ledger: Ledger) -> Ints:
    return ledger.rows * _people_per_row(ledger, ledger.spec.count) if ledger.spec.count else ledger.rows


def _people_per_row(ledger: Ledger, name: str) -> Ints:
    counts, blank = count_column(ledger, name)
    ledger.refuse_cells(name, blank, "blank_total")
    return counts


def _summary_counts(ledger: Ledger, names: Sequence[str]) -> list[Ints]:
    spec = ledger.spec
    if spec.not_selected_column:
        selected, others = (_passed(ledger, name, None) for name in (names[0], spec.not_selected_column))
        refuse_too_many_people(ledger, f"{names[0]} + {spec.not_selected_column}", selected + others)
        return [selected + others, selected]
    names = [str(spec.total), *names]
    reached = [_people_per_row(ledger, names[0])]
    for earlier, name in pairwise(names):
        reached.append(_passed(ledger, name, reached[-1]))
        if (cell := ledger.first(reached[-1] > reached[-2])) is not None:
            raise InputError.of(
                "more_passed_than_reached",
                place=ledger.place(cell),
                passed=reached[-1][cell],
                name=name,
                reached=reached[-2][cell],
                earlier=earlier,
            )
    return reached


def _passed(ledger: Ledger, name: str, pool: Ints | None) -> Ints:
    counts, blank = count_column(ledger, name)
    blank = blank if pool is None else blank & (pool > 0)
    if ledger.spec.blank == "skip":
        ledger.exclude(blank, NO_DECISION)
    elif ledger.spec.blank is None:
        ledger.refuse_cells(name, blank, "blank_count")
    return counts


def decided_by_score(ledger: Ledger, scores: Floats, people: Ints) -> tuple[Mask, ScoreRule]:
    cutoff = ledger.spec.cutoff
    if cutoff is None:
        threshold = ledger.spec.threshold
        if "threshold" in ledger.spec.given() and scores.min() < threshold < scores.max() <= 1:
            ledger.note("threshold_may_be_cutoff", threshold=threshold)
        return above_median(scores, people)
    if not scores.min() <= cutoff <= scores.max():
        ledger.note("cutoff_outside_scores", cutoff=cutoff, lowest=scores.min(), highest=scores.max())
    return scores >= cutoff, ScoreRule(rule="at_or_above_cutoff", value=cutoff)


def above_median(scores: Floats, people: Ints) -> tuple[Mask, ScoreRule]:
    order = np.argsort(scores)
    passed = np.cumsum(people[order])
    low, high = scores[order[np.searchsorted(passed, [(passed[-1] + 1) // 2, passed[-1] // 2 + 1])]]
    # No score lies between the two middle ones, so this is "above their mean" without its rounding.
    return scores > low, ScoreRule(rule="above_median", value=float(f"{low / 2 + high / 2:.15g}"))
