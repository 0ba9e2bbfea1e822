"""From the raw tally to the tally: scope, outcomes, groups and repeats, in that order, and then the account."""

from collections.abc import Mapping
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from fairstats.errors import InputError
from fairstats.ingest import tally
from fairstats.ingest.account import Account, Rows, ScoreRule, Source
from fairstats.ingest.columns import Floats, Ints, Mask
from fairstats.ingest.limits import MOST_ANALYSES
from fairstats.ingest.meaning.account import merged_spellings, unknown_values, yeses_and_noes
from fairstats.ingest.meaning.alternatives import at_their_best, read_other_ways
from fairstats.ingest.meaning.amounts import check_one_unit
from fairstats.ingest.meaning.answers import OPEN, YES, Answers, read_answers
from fairstats.ingest.meaning.attributes import attributes, names_present
from fairstats.ingest.meaning.controls import read_control
from fairstats.ingest.meaning.drivers import read_drivers
from fairstats.ingest.meaning.fates import count_fates
from fairstats.ingest.meaning.groups import UNKNOWN, Labelled, context_groups, group_combinations
from fairstats.ingest.meaning.ledger import Ledger
from fairstats.ingest.meaning.matching import note_matching
from fairstats.ingest.meaning.outcomes import Outcomes, decided_by_score, people_in_cells, read_outcomes
from fairstats.ingest.meaning.repeats import settle_repeats
from fairstats.ingest.meaning.roster import read_roster
from fairstats.ingest.meaning.scope import NO_DATE, ages_in_years, apply_scope, periods
from fairstats.ingest.meaning.top import among_the_top
from fairstats.ingest.meaning.trace import trace
from fairstats.ingest.meaning.units import amount_unit, signs_shown
from fairstats.ingest.patterns import Patterns
from fairstats.ingest.raw import distinct, summed
from fairstats.ingest.request import setting_for

Trait = Labelled | Floats | Ints
"""For each cell: a group, a number, or one of `YES`, `NO` and `OPEN`."""

_NOTABLE_SHARE_UNDECIDED = 0.1
_FEWEST_ROWS_FOR_A_PATTERN = 30


def build_tally(
    ledger: Ledger,
    sources: tuple[Source, ...],
    *,
    finds_sex_and_race: bool,
    with_positions: bool = False,
    side_figures: bool = True,
) -> tally.Tally:
    """`with_positions` keeps the ledger's cells apart, for a ledger that has one for each record.

    Without `side_figures` it lacks the fates and tries, which no comparison reads.
    """
    spec = ledger.spec
    rows_read = ledger.rows
    read = int(rows_read.sum())
    dates = apply_scope(ledger)
    in_scope = ledger.rows
    outcomes = read_outcomes(ledger)
    if dates is not None and ledger.excluded[NO_DATE]:
        _check_undated(ledger, outcomes, np.isnan(dates), read)
    groups = attributes(ledger, finds_sex_and_race=finds_sex_and_race)
    _note_undecided(ledger, groups, in_scope)
    _note_stray_row(ledger, outcomes)
    splits = _splits(ledger, dates)
    traits, labelled, actual = _other_traits(ledger, outcomes)
    settled = signs = unit = None
    had_rows = ledger.live
    if spec.id:
        merits = [*reversed(outcomes.steps), *([] if outcomes.scores is None else [outcomes.scores])]
        others = [trait.codes if isinstance(trait, Labelled) else trait for trait in traits.values()]
        settled = settle_repeats(
            ledger,
            spec.id,
            splits=list(splits.values()),
            groups=groups,
            merits=merits,
            others=others,
            dates=dates,
            counts_tries=side_figures,
        )
    if spec.amount and outcomes.amounts is not None:
        # A year's pay for a few days' work is no other unit.
        rates = outcomes.amounts / outcomes.payroll.get(tally.HOURS, 1)
        split = group_combinations(splits.values(), len(rates))
        signs = signs_shown(ledger, split)
        unit = amount_unit(ledger, spec.amount, signs, outcomes.amounts)
        if not signs.mixed:
            check_one_unit(ledger, spec.amount, rates, split)

    score_rule = None
    if spec.top and outcomes.scores is not None:
        outcomes.steps = [among_the_top(ledger, spec.top, outcomes.scores, list(splits.values()))]
        score_rule = ScoreRule(rule="top", value=spec.top)
    cells, people, steps = _people(ledger, outcomes)
    if outcomes.scores is not None and not steps and not outcomes.classes:
        chosen, score_rule = decided_by_score(ledger, outcomes.scores[cells], people)
        steps = [chosen.astype(np.int8)]
    note_matching(ledger, cells, people, steps[-1] if steps else None)
    named = {tally.column("by", n): g for n, g in groups.items()} | {
        tally.column("split", n): s for n, s in splits.items()
    }
    columns = {name: _as_column(ledger, trait, cells) for name, trait in (named | traits).items()}
    columns |= {tally.column("stage", name): _booleans(step) for name, step in zip(spec.stages, steps, strict=False)}
    if not outcomes.classes:
        columns[tally.YES] = _booleans(steps[-1] if steps else np.full(len(cells), YES))

    if with_positions:
        columns[tally.POSITION] = ledger.positions[cells]
    table, cell_of = _collapsed(columns, people)
    drivers = {} if with_positions else read_drivers(ledger, rows_read, cells, cell_of, people)
    patterns = _patterns(settled.person[cells], cell_of, people) if settled else None
    other_ways = None
    if spec.alternative or spec.component:
        source = ledger
        if settled and spec.repeats == "once":
            source = at_their_best(ledger, had_rows, settled.person, list(splits.values()), outcomes.answers)
        other_ways = read_other_ways(source, outcomes.answers, cells, people, steps[-1] == YES, cell_of)
    roster = None
    if spec.plans_raises and outcomes.amounts is not None:
        roster = read_roster(ledger, outcomes.amounts, settled.person if settled else None, cells, cell_of, people)
    labelled = groups | {name: splits[name] for name in spec.split} | labelled
    account = Account(
        people=int(people.sum()),
        distinct_people=int(patterns.people.sum()) if patterns else None,
        values=yeses_and_noes(ledger, outcomes, actual),
        score_rule=score_rule,
        merged={name: found for name, one in labelled.items() if (found := merged_spellings(ledger, name, one))},
        unknown={name: rows for name, one in groups.items() if (rows := unknown_values(ledger, name, one))},
        read_as=ledger.read_as,
        repeats=settled.repeats if settled else None,
        joins=ledger.joins or None,
        amount=unit,
    )
    return tally.Tally(
        cells=table,
        sources=sources,
        rows=Rows(read=read, analysed=int(ledger.rows.sum()), excluded=dict(ledger.excluded)),
        account=account,
        caveats=tuple(ledger.caveats),
        patterns=patterns,
        roster=roster,
        drivers=drivers,
        other_ways=other_ways,
        tries=settled.tries if settled else {},
        fates=count_fates(ledger, rows_read, outcomes, score_rule, named | traits, settled) if side_figures else None,
        signs=signs,
        trace=trace(ledger, cells, people, cell_of, settled.person if settled else None) if ledger.records else None,
    )


def too_many_splits(name: str) -> InputError:
    return InputError.of("too_many_splits", name=name, most=MOST_ANALYSES)


def _splits(ledger: Ledger, dates: Floats | None) -> dict[str, Labelled]:
    splits = {name: context_groups(ledger, name) for name in ledger.spec.split}
    if ledger.spec.split_dates and dates is not None:
        splits[ledger.spec.split_dates] = periods(dates, ledger.spec.split_dates)
    for name, split in splits.items():
        if len(names_present(ledger, split)) > MOST_ANALYSES:
            raise too_many_splits(name)
    return splits


def _other_traits(
    ledger: Ledger, outcomes: Outcomes
) -> tuple[dict[str, Trait], dict[str, Labelled], dict[str, Answers]]:
    """The rest of the tally's columns; then those that are labels, and the actual outcome, by the data's names."""
    spec = ledger.spec
    found: list[tuple[str, str, Trait]] = [
        *((tally.column("strata", name), name, context_groups(ledger, name)) for name in spec.strata),
        *((tally.column("control", name), name, read_control(ledger, name)) for name in spec.control),
    ]
    actual = read_answers(ledger, [spec.actual], spec.actual_yes, "actual_yes") if spec.actual else {}
    for name, answers in actual.items():
        found.append((tally.ACTUAL, name, answers.cells))
        if set(np.unique(answers.cells[ledger.live]).tolist()) == {YES, OPEN}:
            ledger.note("actual_only_yes", name=name)
    if spec.decision and outcomes.classes:
        found.append((tally.CLASS, spec.decision, outcomes.classes))
    if spec.score and outcomes.scores is not None:
        found.append((tally.SCORE, spec.score, outcomes.scores))
    if spec.amount and outcomes.amounts is not None:
        found.append((tally.AMOUNT, spec.amount, outcomes.amounts))
    found += [(role, role, values) for role, values in outcomes.payroll.items()]
    if spec.worker_category:
        found.append((tally.WORKER_CATEGORY, spec.worker_category, context_groups(ledger, spec.worker_category)))
    if spec.age:
        found.append((tally.AGE, spec.age, ages_in_years(ledger, spec.age)))
    if spec.job_title:
        found.append((tally.JOB_TITLE, spec.job_title, context_groups(ledger, spec.job_title)))
    labelled = {name: trait for _, name, trait in found if isinstance(trait, Labelled)}
    return {column: trait for column, _, trait in found}, labelled, actual


def _check_undated(ledger: Ledger, outcomes: Outcomes, is_undated: Mask, read: int) -> None:
    """The date of a promotion or a dismissal exists only for a yes, so a period on it would drop every no."""
    spec = ledger.spec
    are_many = ledger.excluded[NO_DATE] > _NOTABLE_SHARE_UNDECIDED * read
    noes = [step != YES for step in outcomes.steps[-1:]]
    if are_many and spec.blank == "no" and spec.decision:
        # Those who resigned have a date and are a no, but those who stayed have neither a date nor a decision.
        column = ledger.columns[spec.decision]
        noes.append(column.matching(r"^\s*$")[column.codes])
    if any((is_no & is_undated).any() and not (is_no & ledger.live).any() for is_no in noes):
        raise InputError.of("date_follows_decision", name=spec.date_column)
    if are_many:
        ledger.note("many_undated", name=spec.date_column)


def _note_undecided(ledger: Ledger, groups: Mapping[str, Labelled], in_scope: Ints) -> None:
    if in_scope is ledger.rows:
        return
    for name, group in groups.items():
        before, after = (summed(group.codes + 1, rows, len(group.names) + 1)[1:] for rows in (in_scope, ledger.rows))
        if hit := list(compress(group.names, before - after > _NOTABLE_SHARE_UNDECIDED * before)):
            ledger.note("many_without_amount" if ledger.spec.amount else "many_undecided", name=name, hit=hit)


def _note_stray_row(ledger: Ledger, outcomes: Outcomes) -> None:
    """Some exports describe each column in a row under its name. It could be a record, so it is only pointed out."""
    spec = ledger.spec
    if not outcomes.answers or spec.count or ledger.rows.sum() < _FEWEST_ROWS_FOR_A_PATTERN:
        return
    is_stray = ledger.live
    for name in (*outcomes.answers, *(name for name in spec.by if not setting_for(name, spec.bands))):
        column = ledger.columns[name]
        is_stray = is_stray & ((ledger.rows_by_value(name) == 1) & column.matching(r"\S"))[column.codes]
    if (cell := ledger.first(is_stray)) is not None:
        name = next(iter(outcomes.answers))
        ledger.note("stray_row", text=ledger.text(name, cell), name=name)


def _people(ledger: Ledger, outcomes: Outcomes) -> tuple[Ints, Ints, list[Ints]]:
    """Sets of people who fared alike: the cell that each comes from, its size, and its answer at each step."""
    if outcomes.reached:
        ends = len(outcomes.reached)
        cells = np.tile(np.arange(len(ledger.rows)), ends)
        people = -np.diff(np.array(outcomes.reached), axis=0, append=0).ravel() * ledger.rows[cells]
        passed = np.repeat(np.arange(ends), len(ledger.rows))
        steps: list[Ints] = [(passed > step).astype(np.int8) for step in range(ends - 1)]
    else:
        cells, steps = np.arange(len(ledger.rows)), outcomes.steps
        people = people_in_cells(ledger)
    some = people > 0
    if not some.any():
        raise InputError.of("counts_add_to_nobody")
    return cells[some], people[some], [step[some] for step in steps]


def _as_column(ledger: Ledger, trait: Trait, cells: Ints) -> Any:
    if isinstance(trait, Labelled):
        shown = {*names_present(ledger, trait), *trait.always_shown}
        is_shown = np.array([name in shown for name in trait.names], bool)
        places = np.append(np.cumsum(is_shown) - 1, UNKNOWN)
        return pd.Categorical.from_codes(places[trait.codes[cells]], pd.Index([n for n in trait.names if n in shown]))
    return trait[cells] + 0.0 if trait.dtype.kind == "f" else _booleans(trait[cells])


def _booleans(answers: Any) -> Any:
    return pd.arrays.BooleanArray(answers == YES, answers == OPEN)


def _collapsed(columns: Mapping[str, Any], people: Ints) -> tuple[pd.DataFrame, Ints]:
    """The tally's cells, and the one that each set of people is in."""
    coded = (pd.factorize(values, sort=True) for values in columns.values())
    # A missing value has the code -1.
    cell_of, examples = distinct([(codes + 1, len(found) + 1) for codes, found in coded])
    cells = {name: values[examples] for name, values in columns.items()}
    return pd.DataFrame(cells | {tally.PEOPLE: summed(cell_of, people, len(examples))}), cell_of


def _patterns(person: Ints, cell: Ints, rows: Ints) -> Patterns | None:
    has_repeats = (np.bincount(person + 1, rows)[1:] > 1).any()
    return Patterns.of(person, cell, rows) if has_repeats else None
