"""Guessing the decision and the groups from a survey. No guess is better than a wrong one.

A name counts only as a whole: apart from filler, it must be the word itself. So "Offer made" is a decision, while
"Offer pay" and "Marital status" are not, and "Applicant race" is a group, while "Race source" is not.
"""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from fairstats.ingest import proposals
from fairstats.ingest.currency import PERCENT, unit_in
from fairstats.ingest.labels import (
    MISSING,
    is_declined_offer,
    is_plain_yes_no,
    is_unknown,
    label_key,
    plain_key,
    yes_or_no,
)
from fairstats.ingest.meaning.eeo1 import category_of
from fairstats.ingest.proposals import Meaning
from fairstats.ingest.survey import ColumnSurvey, Survey
from fairstats.ingest.words import is_named, is_wholly, says

Columns = Sequence[ColumnSurvey]

_MOST_DECISIONS = 12
_MOST_GROUPS = 30
_MOST_SPLITS = 50
_FEWEST_IDS = 20

# Lists in words.toml.
_ATTRIBUTE_NAMES = {"sex": ("sex_at_birth", "gender"), "race": ("race", "ethnicity")}
_GROUP_NAMES = {"sex": "one_sex", "race": "one_race"}


@dataclass(frozen=True, slots=True, kw_only=True)
class SortedValues:
    """A decision's values. Only those whose words leave no doubt are a yes or a no."""

    adverse: bool = False
    is_plain: bool = False
    """It holds yes and no, and needs no lists."""
    selected: tuple[str, ...] = ()
    rejected: tuple[str, ...] = ()
    declined: tuple[str, ...] = ()
    """Offers that were not taken. Whether they are a yes is a legal choice."""
    undecided: tuple[str, ...] = ()
    unclear: tuple[str, ...] = ()

    @property
    def unplaced(self) -> tuple[str, ...]:
        return (*self.declined, *self.undecided, *self.unclear)


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision:
    """A column with each person's decision."""

    column: ColumnSurvey
    values: SortedValues

    @property
    def adverse(self) -> bool:
        return self.values.adverse


@dataclass(frozen=True, slots=True, kw_only=True)
class Reasons:
    """A column that says why, beside the decision, with some values that change what the decision means."""

    column: ColumnSurvey
    offers: tuple[str, ...]
    undecided: tuple[str, ...]
    """The person withdrew, or left by choice."""
    others: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class SummaryTable:
    """Columns that count people."""

    decision: ColumnSurvey
    total: str | None
    not_selected: str | None
    adverse: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Amount:
    """A column of pay or prices."""

    column: ColumnSurvey
    adverse: bool
    others: tuple[ColumnSurvey, ...]
    controls: tuple[str, ...]
    """Columns to consider. Which controls are fair is never guessed."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Guess:
    decision: Decision | SummaryTable | None
    reasons: Reasons | None
    amount: Amount | None
    other_decisions: tuple[str, ...]
    """Columns that may hold a decision, the likeliest first."""
    count: str | None
    """The column of people in a frequency table."""
    by: tuple[ColumnSurvey, ...]
    other_groups: tuple[str, ...]
    ethnicity: str | None
    """A column that says who is Hispanic or Latino, to be joined with the race in `eeo1`."""
    eeo1: str | None
    is_lending: bool
    suggestions: dict[str, str]
    """By setting, such as `score` or `id`, a column to try."""

    @property
    def is_of_amount(self) -> bool:
        return bool(self.amount) and not (self.decision or self.other_decisions)


def guess(survey: Survey) -> Guess:
    columns = survey.columns
    # Only those who were turned down have a reason, so it is never the decision.
    outcomes = [c for c in columns if 0 < c.distinct <= _MOST_DECISIONS and not says(c.name, "why")]
    decisions = _decisions(outcomes)
    decision = _sole_decision(decisions) if decisions else _summary_table(columns)
    chosen = decision.column if isinstance(decision, Decision) else None
    possible = [found.column for _, found in decisions] + list(filter(_may_be_a_decision, outcomes))
    possible += [] if decision else [column for column in outcomes if column.kind == "yes/no"]

    hispanic = next(filter(_says_who_is_hispanic, columns), None)
    races = _attributes([column for column in columns if column is not hispanic], "race")
    is_joined = bool(hispanic and races) and all(map(category_of, _labels(races[0])))
    by = [*_attributes(columns, "sex"), *races, *([hispanic] if hispanic and not is_joined else [])]
    is_lending = sum(says(column.name, "lending") for column in columns) > 1
    return Guess(
        decision=decision,
        reasons=_reasons(columns, decision) if isinstance(decision, Decision) else None,
        amount=_amount(columns, "lending" if is_lending else "employment"),
        other_decisions=tuple(dict.fromkeys(c.name for c in possible if c is not chosen and c not in by)),
        count=None if isinstance(decision, SummaryTable) else _frequencies(survey),
        by=tuple(column for column in columns if column in by),
        other_groups=tuple(c.name for c in columns if _may_be_a_group(c) and c not in (*by, hispanic)),
        ethnicity=hispanic.name if hispanic and is_joined else None,
        eeo1=races[0].name if is_joined else None,
        is_lending=is_lending,
        suggestions=_suggestions([column for column in columns if column not in by and column is not chosen]),
    )


def _may_be_a_decision(column: ColumnSurvey) -> bool:
    is_said = says(column.name, "named_decision", "penalty", "verdict")
    # Any status may be one, if its values are a yes and a no: Terminated and Active.
    values = sorted_values(column.name, column.values) if says(column.name, "state") else SortedValues()
    is_said = is_said or bool(values.selected and values.rejected and not values.is_plain)
    return column.kind != "date" and (is_said or is_named(column.name, "state", beside="beside_decision"))


def _may_be_a_group(column: ColumnSurvey) -> bool:
    is_said = says(column.name, "sex", "race", "ethnicity", *_GROUP_NAMES.values(), "disability_or_service")
    return is_said or column.kind in ("sex", "race") or (column.kind == "label" and says(column.name, "age"))


def _decisions(columns: Columns) -> list[tuple[int, Decision]]:
    """Each column that holds a decision, best first: 0 for a named final one, 1 for a status, 2 for a step."""
    found = []
    for column in columns:
        if column.kind not in ("yes/no", "label", "number") or column.distinct < 2:
            continue
        values = sorted_values(column.name, column.values)
        if not values.selected:
            continue
        decision = Decision(column=column, values=values)
        yeses = [plain_key(proposals.spelt_out(column.name, value)) for value in values.selected]
        # A status of yes and no does not say which of them is good.
        state = "verdict" if is_plain_yes_no(yeses, adverse=True) else "state"
        is_evident = values.rejected and any(is_wholly(key, "chosen") for key in yeses)
        if is_named(column.name, "named_decision", beside="beside_decision"):
            found.append((0, decision))
        elif is_evident or is_named(column.name, state, beside="beside_decision"):
            found.append((1, decision))
        elif is_named(column.name, "named_step", beside="beside_decision"):
            found.append((2, decision))
    return sorted(found, key=lambda item: item[0])


def _sole_decision(decisions: Sequence[tuple[int, Decision]]) -> Decision | None:
    (rank, best), *others = decisions
    # A column that is blank for those who fell at another step would give the rate among the survivors.
    has_rival = any(other_rank == rank or other.column.filled > best.column.filled for other_rank, other in others)
    return None if has_rival else best


def sorted_values(name: str, values: Collection[str]) -> SortedValues:
    """By the meanings that the questions go by. What is enough to raise a doubt is not always enough to act on."""
    keys = {value: plain_key(proposals.spelt_out(name, value)) for value in values if plain_key(value) not in MISSING}
    is_plain = is_plain_yes_no(keys.values())
    has_lost_jobs = any(is_wholly(key, "lost_job") and not says(key, "own_choice") for key in keys.values())
    # Someone who is "Terminated" in a list of applicants was hired first.
    if has_lost_jobs and any(says(key, "good", "refused") for key in keys.values()):
        return SortedValues(unclear=tuple(keys))

    def meaning(key: str) -> Meaning:
        if is_plain:
            return "yes" if yes_or_no(key) else "no"
        found = proposals.meaning_of(key, yes_is="bad" if has_lost_jobs else "good")
        if found == "yes" and not (is_wholly(key, "lost_job", "final_yes") or yes_or_no(key)):
            return "unclear"
        return "yes" if found == "offer" and not is_declined_offer(key) else found

    def those(wanted: Meaning) -> tuple[str, ...]:
        return tuple(value for value, key in keys.items() if meaning(key) == wanted)

    return SortedValues(
        adverse=proposals.direction_of_yes(name, [keys[value] for value in those("yes")]) == "bad",
        is_plain=is_plain,
        selected=those("yes"),
        rejected=those("no"),
        declined=those("offer"),
        undecided=those("undecided"),
        unclear=those("unclear"),
    )


def _reasons(columns: Columns, decision: Decision) -> Reasons | None:
    for column in columns:
        is_listed = column.kind == "label" and column.distinct == len(column.values)
        if is_listed and column is not decision.column and proposals.may_hold_reasons(column.name):
            found = {value: proposals.meaning_of_reason(value, adverse=decision.adverse) for value in column.values}
            if any(found.values()):
                return Reasons(
                    column=column,
                    offers=tuple(value for value in found if found[value] == "offer"),
                    undecided=tuple(value for value in found if found[value] in ("undecided", "own_choice")),
                    others=tuple(value for value in found if not found[value]),
                )
    return None


def may_hold_amounts(column: ColumnSurvey) -> bool:
    """Its values may be people's pay or prices, and so belong in no spec."""
    has_currency = any(unit_in(value) not in ("", PERCENT) for value in column.values)
    return column.kind == "number" and (has_currency or says(column.name, "pay", "price", "other_money"))


def _amount(columns: Columns, domain: str) -> Amount | None:
    named = [
        column
        for column in columns
        if column.kind == "number" and is_named(column.name, "basic_pay", "main_price", beside="beside_pay")
        if not (says(column.name, "pay") and proposals.is_percentage(column))
    ]
    if not named:
        return None
    return Amount(
        column=named[0],
        adverse=proposals.direction_of_amount(named[0].name, domain) == "bad",
        others=tuple(named[1:]),
        controls=tuple(c.name for c in columns if c.kind in ("label", "number") and says(c.name, "control")),
    )


def _summary_table(columns: Columns) -> SummaryTable | None:
    def named(*lists: str) -> list[ColumnSurvey]:
        return [c for c in columns if proposals.holds_counts(c) and is_named(c.name, *lists, beside="beside_count")]

    if any(column.kind == "id" for column in columns):
        return None
    good, bad, pools = named("chosen", "approved", "passed"), named("lost_job", "refused"), named("whole_pool")
    others = named("reason_for_no") if good else []
    if len(good or bad) != 1 or not (pools or others):
        return None
    return SummaryTable(
        decision=(good or bad)[0],
        total=pools[0].name if pools else None,
        not_selected=others[0].name if others else None,
        adverse=not good,
    )


def _frequencies(survey: Survey) -> str | None:
    """A frequency table has one column of numbers, and no more rows than its labels have combinations."""
    numbers = [column for column in survey.columns if column.kind == "number"]
    labels = [column for column in survey.columns if column.kind not in ("number", "id")]
    is_table = len(numbers) == 1 and survey.rows <= math.prod(c.distinct + bool(c.blanks) for c in labels)
    return numbers[0].name if is_table and proposals.counts_people(numbers[0]) else None


def _labels(column: ColumnSurvey) -> list[str]:
    return [value for value in column.values if not is_unknown(label_key(value))]


def _says_who_is_hispanic(column: ColumnSurvey) -> bool:
    return proposals.says_who_is_hispanic(column) and not says(column.name, "other_person")


def _attributes(columns: Columns, kind: Literal["sex", "race"]) -> list[ColumnSurvey]:
    """The columns named for the attribute; else the one whose values show it; else the one named for a group."""
    usable = [column for column in columns if 1 < column.distinct <= _MOST_GROUPS]
    named = []
    for words in _ATTRIBUTE_NAMES[kind]:
        alike = [column for column in usable if is_named(column.name, words, beside="beside_group")]
        named += sorted(alike, key=lambda column: (column.is_coded, column.blanks))[:1]
    shown = [column for column in usable if column.kind == kind and not says(column.name, "other_person")]
    flags = [column for column in usable if column.kind == "yes/no" and is_named(column.name, _GROUP_NAMES[kind])]
    if named:
        return [column for column in named if not column.is_coded] or named
    return unnamed if len(unnamed := shown or flags) == 1 else []


def holds_ids(column: ColumnSurvey) -> bool:
    """Whether it tells people apart, though each may have many rows. "Code" or "Number" alone may be anything."""
    if column.kind == "id":
        return proposals.names_a_person(column)
    is_varied = column.distinct >= min(_FEWEST_IDS, column.filled / 2) and not proposals.counts_people(column)
    return is_varied and proposals.names_a_person(column) and says(column.name, "person", "own_id", "surely_id")


def pools_in(columns: Columns) -> list[ColumnSurvey]:
    """Those with few enough values for an analysis of each come first."""
    found = (column for column in columns if proposals.is_pool(column) and column.distinct < column.filled)
    return sorted(found, key=lambda column: column.distinct > _MOST_SPLITS)


def _suggestions(columns: Columns) -> dict[str, str]:
    def named(kind: str, words: str) -> Iterable[ColumnSurvey]:
        return (column for column in columns if column.kind == kind and says(column.name, words))

    found = {
        "score": named("number", "test_result"),
        "count": filter(proposals.counts_people, columns),
        "pay_basis": filter(proposals.names_pay_periods, columns),
        "fte": named("number", "fte"),
        "age": named("number", "age"),
        "birth_date": named("date", "birth"),
        "split": pools_in(columns),
        # A person's id repeats where that of an application does not.
        "id": sorted(
            filter(holds_ids, columns), key=lambda column: (says(column.name, "application"), column.distinct)
        ),
        "date_column": (column for column in columns if column.kind == "date" and not says(column.name, "birth")),
    }
    return {setting: column.name for setting, among in found.items() if (column := next(iter(among), None))}
