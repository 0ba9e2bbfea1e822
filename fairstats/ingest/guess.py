"""Guessing the decision and the groups from a survey. No guess is better than a wrong one.

A name counts only as a whole: apart from filler, it must be the word itself. So "Offer made" is a decision, while
"Offer pay" and "Marital status" are not, and "Applicant race" is a group, while "Race source" is not.
"""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from fairstats.ingest.labels import (
    MISSING,
    is_offer,
    is_plain_yes_no,
    is_undecided,
    is_unknown,
    label_key,
    plain_key,
    yes_or_no,
)
from fairstats.ingest.meaning.eeo1 import category_of, is_hispanic
from fairstats.ingest.survey import ColumnSurvey, Survey, mentions
from fairstats.ingest.words import words_of

Columns = Sequence[ColumnSurvey]

_MOST_DECISIONS = 12
_MOST_GROUPS = 30
_MOST_SPLITS = 50

_FILLER = "is|was|has|been|got|received|the|of|your|flag|ind|indicator|y|n|yn|ny|applicant|candidate|employee|final"
_DECISION_FILLER = f"{_FILLER}|yes|no|made|extended|for|job|loan|application|hiring|employment|current|test|exam|bar"
_COUNT_FILLER = f"{_FILLER}|number|num|no|count|sum|grand|total|made"
_GROUP_FILLER = f"{_FILLER}|self|identified|reported|derived|legal|eeo|code|id|desc|description|group|category|identity"

_CHOSEN = "hired?|offer(ed)?|selected|promoted|promotion|admit(ted)?|admission|placed|call ?back|called back|call"
_GOOD = f"{_CHOSEN}|approved?|approval"
_STEP = "screened|shortlisted|interviewed|invited|pass(ed)?|accept(ed)?"
_REFUSED = "deny|denied|denial|reject(ed)?|failed"
_LOST_JOB = "laid off|layoff|terminated|termd|dismissed|fired|rif|redundant"
_BAD = f"{_REFUSED}|{_LOST_JOB}|attrition"
_VERDICT = "decision|outcome|result"
_STATE = f"{_VERDICT}|status|disposition|stage"
_YES_VALUE = "(ready for )?hired?|offer(ed)?|selected|promoted|admit(ted)?|placed|approved?|accept(ed)?|pass(ed)?"
_NO_VALUE = f"(not|no) ({_YES_VALUE})|{_REFUSED}|fail|unsuccessful"
# Only a step may follow: in "Rejected - by candidate" or "Rejected - duplicate" the employer may have decided nothing.
_NO_AT_STEP = (
    f"({_NO_VALUE})( (at|after|in|on|post))?( (first|second|final|phone|onsite|technical|resume|cv|application))?"
    " (screen|screening|review|interview|assessment|test|exam)( stage)?"
)
_KEPT_JOB = "active|retained|employed"
_POOL = "(grand )?total|applicants?|applied|applications|candidates|eligible|considered|headcount|employees|pool"
_WEIGHT = "count|freq|frequency|people|persons|headcount|n"
_PAY = "pay|salary|salaries|wages?|compensation|earnings|remuneration|hourly rate|pay rate"
_PAY_FILLER = f"{_FILLER}|base|basic|annual|annualized|annualised|hourly|monthly|gross|total|current|usd|gbp|eur|rate"
_PRICE = "apr|interest rate|rate spread|note rate|premium|markup|price"
_ROLE = "job|title|position|role|occupation|grade|level|rank|department"
_SERVICE = "service|tenure|seniority|experience"
_BIRTH = "birth|birthdate|birthday|dob|born|geburtsdatum|naissance|nacimiento"

_ATTRIBUTE_NAMES = {
    "sex": ("sex|sexe|sexo|geschlecht", "gender"),
    "race": ("race( ethnicity)?", "ethnic(ity| origin)?"),
}
_GROUP_NAMES = {
    "sex": "female|male|woman",
    "race": "black|white|asian|afam|african american|minority|non ?white|hispanic( or)?( latino)?",
}
_OTHER_PERSON = "co|coapplicant|spouse|partner|parent|manager|supervisor|interviewer|recruiter|reviewer|rater|panel"


@dataclass(frozen=True, slots=True, kw_only=True)
class Decision:
    """A column with each person's decision. Its values are sorted only where their words leave no doubt."""

    column: ColumnSurvey
    adverse: bool = False
    is_plain: bool = False
    """It holds yes and no, and needs no lists."""
    selected: tuple[str, ...] = ()
    rejected: tuple[str, ...] = ()
    undecided: tuple[str, ...] = ()
    unclear: tuple[str, ...] = ()
    """The values in none of the other lists."""

    @property
    def is_complete(self) -> bool:
        """Whether `selected` has every yes. "Hired - internal" is unclear, and must not become a no."""
        yes = f"{_LOST_JOB}|term\\w*" if self.adverse else _YES_VALUE
        return not any(mentions(value, yes) for value in (*self.unclear, *self.undecided))


@dataclass(frozen=True, slots=True, kw_only=True)
class Reasons:
    """A column that says why, beside the decision, with some values that change what the decision means."""

    column: ColumnSurvey
    offers: tuple[str, ...]
    undecided: tuple[str, ...]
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

    name: str
    adverse: bool
    others: tuple[str, ...]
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
    suggestions: dict[str, str]
    """A column to try for each of `score`, `count`, `age`, `birth_date`, `split`, `id` and `date_column`, if any."""

    @property
    def is_of_amount(self) -> bool:
        return bool(self.amount) and not (self.decision or self.other_decisions)


def guess(survey: Survey) -> Guess:
    columns = survey.columns
    decisions = _decisions(columns)
    decision = _sole_decision(decisions) if decisions else _summary_table(columns)
    chosen = decision.column if isinstance(decision, Decision) else None
    possible = [found.column for _, found in decisions]
    possible += [
        column
        for column in columns
        if 0 < column.distinct <= _MOST_DECISIONS
        and (mentions(column.name, f"{_GOOD}|{_BAD}|{_VERDICT}") or _is_named(column.name, _STATE, _DECISION_FILLER))
    ]
    possible += [] if decision else [column for column in columns if column.kind == "yes/no"]

    hispanic = next(filter(_says_who_is_hispanic, columns), None)
    races = _attributes([column for column in columns if column is not hispanic], "race")
    is_joined = bool(hispanic and races) and all(map(category_of, _labels(races[0])))
    by = [*_attributes(columns, "sex"), *races, *([hispanic] if hispanic and not is_joined else [])]
    words = "|".join([*_ATTRIBUTE_NAMES["sex"], *_ATTRIBUTE_NAMES["race"], *_GROUP_NAMES.values(), "disab\\w+|veteran"])
    others = [c for c in columns if (c.kind in ("sex", "race") or mentions(c.name, words)) and c not in (*by, hispanic)]
    return Guess(
        decision=decision,
        reasons=_reasons(columns, decision) if isinstance(decision, Decision) else None,
        amount=_amount(columns),
        other_decisions=tuple(dict.fromkeys(c.name for c in possible if c is not chosen and c not in by)),
        count=None if isinstance(decision, SummaryTable) else _frequencies(survey),
        by=tuple(column for column in columns if column in by),
        other_groups=tuple(column.name for column in others),
        ethnicity=hispanic.name if hispanic and is_joined else None,
        eeo1=races[0].name if is_joined else None,
        suggestions=_suggestions([column for column in columns if column not in by and column is not chosen]),
    )


def _is_named(name: str, pattern: str, filler: str) -> bool:
    return re.fullmatch(rf"(({filler}) )*({pattern})( ({filler}))*", words_of(name)) is not None


def _decisions(columns: Columns) -> list[tuple[int, Decision]]:
    """Each column that holds a decision, best first: 0 for a named final one, 1 for a status, 2 for a step."""
    found = []
    for column in columns:
        if column.kind not in ("yes/no", "label", "number") or not 1 < column.distinct <= _MOST_DECISIONS:
            continue
        decision = sorted_values(column)
        if not decision.selected:
            continue
        is_named = _is_named(column.name, f"{_GOOD}|{_BAD}", f"{_DECISION_FILLER}|{_STATE}")
        is_worded = not is_plain_yes_no(map(plain_key, decision.selected), adverse=True)
        # A status of yes and no does not say which of them is good.
        is_state = _is_named(column.name, _STATE if is_worded else _VERDICT, f"{_DECISION_FILLER}|{_STATE}")
        is_evident = decision.rejected and any(re.fullmatch(_CHOSEN, plain_key(value)) for value in decision.selected)
        if is_named:
            found.append((0, decision))
        elif is_state or is_evident:
            found.append((1, decision))
        elif _is_named(column.name, _STEP, _DECISION_FILLER):
            found.append((2, decision))
    return sorted(found, key=lambda item: item[0])


def _sole_decision(decisions: Sequence[tuple[int, Decision]]) -> Decision | None:
    (rank, best), *others = decisions
    # A column that is blank for those who fell at another step would give the rate among the survivors.
    has_rival = any(other_rank == rank or other.column.filled > best.column.filled for other_rank, other in others)
    return None if has_rival else best


def sorted_values(column: ColumnSurvey) -> Decision:
    keys = {value: key for value in column.values if (key := plain_key(value)) not in MISSING}
    is_plain = is_plain_yes_no(keys.values())
    # Words like "Approved" say their own direction, whatever the column is called.
    is_named_bad = mentions(column.name, _BAD) and not any(re.fullmatch(_YES_VALUE, key) for key in keys.values())
    has_lost_jobs = any(re.fullmatch(_LOST_JOB, key) for key in keys.values())

    def meaning(key: str) -> str:
        if re.fullmatch(_KEPT_JOB if has_lost_jobs else _NO_VALUE, key) or yes_or_no(key) is False:
            return "no"
        if re.fullmatch(_NO_AT_STEP, words_of(key)) and not has_lost_jobs:
            return "no"
        if re.fullmatch(_LOST_JOB if has_lost_jobs else _YES_VALUE, key) or (is_offer(key) and not has_lost_jobs):
            return "yes"
        if yes_or_no(key) and not has_lost_jobs and (is_plain or key != "1"):  # Among other codes, 1 may mean anything.
            return "yes"
        return "open" if is_undecided(key) else "unclear"

    def those(wanted: str) -> tuple[str, ...]:
        return tuple(value for value, key in keys.items() if meaning(key) == wanted)

    # Someone who is "Terminated" in a list of applicants was hired first.
    is_mixed = has_lost_jobs and any(re.fullmatch(f"{_YES_VALUE}|{_NO_VALUE}", key) for key in keys.values())
    if is_mixed:
        return Decision(column=column, unclear=tuple(keys))
    return Decision(
        column=column,
        adverse=has_lost_jobs or is_named_bad,
        is_plain=is_plain,
        selected=those("yes"),
        rejected=those("no"),
        undecided=those("open"),
        unclear=those("unclear"),
    )


def _reasons(columns: Columns, decision: Decision) -> Reasons | None:
    for column in () if decision.adverse else columns:
        is_listed = column.kind == "label" and column.distinct == len(column.values)
        if is_listed and column is not decision.column and mentions(column.name, "reason|disposition"):
            offers = tuple(value for value in column.values if is_offer(plain_key(value)))
            undecided = tuple(v for v in column.values if is_undecided(plain_key(v)) and v not in offers)
            if offers or undecided:
                others = tuple(value for value in column.values if value not in (*offers, *undecided))
                return Reasons(column=column, offers=offers, undecided=undecided, others=others)
    return None


def may_hold_amounts(column: ColumnSurvey) -> bool:
    """Its values may be people's pay or prices, and so belong in no spec."""
    is_named = mentions(column.name, f"{_PAY}|{_PRICE}|bonus|income|overtime")
    return column.kind == "number" and (is_named or any(re.search("[$€£¥₹]", value) for value in column.values))


def _amount(columns: Columns) -> Amount | None:
    numbers = [column for column in columns if column.kind == "number"]
    named = [column.name for column in numbers if _is_named(column.name, f"{_PAY}|{_PRICE}", _PAY_FILLER)]
    if not named:
        return None
    roles = (c.name for c in columns if c.kind in ("label", "number") and mentions(c.name, f"{_ROLE}|{_SERVICE}"))
    return Amount(name=named[0], adverse=mentions(named[0], _PRICE), others=tuple(named[1:]), controls=tuple(roles))


def _holds_counts(column: ColumnSurvey) -> bool:
    return column.kind == "number" and all(re.fullmatch(r"\d+([,. ]\d{3})*|-", value) for value in column.values)


def _summary_table(columns: Columns) -> SummaryTable | None:
    def named(pattern: str) -> list[ColumnSurvey]:
        return [c for c in columns if _holds_counts(c) and _is_named(c.name, pattern, _COUNT_FILLER)]

    good = named(f"{_GOOD}|passed|accepted|hires|offers|selections|promotions|admits|approvals")
    bad, pools = named(_BAD), named(_POOL)
    others = named(f"{_REFUSED}|{_NO_VALUE}") if good else []
    if len(good or bad) != 1 or not (pools or others) or any(column.kind == "id" for column in columns):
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
    is_count = is_table and _holds_counts(numbers[0]) and _is_named(numbers[0].name, _WEIGHT, "number|of|total")
    return numbers[0].name if is_count else None


def _labels(column: ColumnSurvey) -> list[str]:
    return [value for value in column.values if not is_unknown(label_key(value))]


def _says_who_is_hispanic(column: ColumnSurvey) -> bool:
    is_named = _is_named(column.name, "hispanic( or)?( latino)?|latino|ethnicity", f"{_GROUP_FILLER}|ethnicity")
    labels = _labels(column)
    # Under "Ethnicity", 0 and 1 could stand for any two groups.
    is_said = any(mentions(text, "hispanic|latino") for text in (column.name, *labels))
    return is_named and is_said and set(map(is_hispanic, labels)) == {True, False}


def _attributes(columns: Columns, kind: Literal["sex", "race"]) -> list[ColumnSurvey]:
    """The columns named for the attribute; else the one whose values show it; else the one named for a group."""
    usable = [column for column in columns if 1 < column.distinct <= _MOST_GROUPS]
    named = []
    for pattern in _ATTRIBUTE_NAMES[kind]:
        alike = [column for column in usable if _is_named(column.name, pattern, _GROUP_FILLER)]
        named += sorted(alike, key=lambda column: (column.is_coded, column.blanks))[:1]
    shown = [column for column in usable if column.kind == kind and not mentions(column.name, _OTHER_PERSON)]
    flags = [c for c in usable if c.kind == "yes/no" and _is_named(c.name, _GROUP_NAMES[kind], _FILLER)]
    if named:
        return [column for column in named if not column.is_coded] or named
    return unnamed if len(unnamed := shown or flags) == 1 else []


def _suggestions(columns: Columns) -> dict[str, str]:
    def of_kind(kind: str, pattern: str = "", but: str = "") -> Iterable[ColumnSurvey]:
        found = (c for c in columns if c.kind == kind and (not pattern or mentions(c.name, pattern)))
        return (column for column in found if not (but and mentions(column.name, but)))

    found = {
        "score": of_kind("number", "score|rating|mark|combined?"),
        "count": of_kind("number", _WEIGHT),
        "age": of_kind("number", "age"),
        "birth_date": of_kind("date", _BIRTH),
        "split": (c for c in of_kind("label", but=f"{_STATE}|{_GOOD}") if 1 < c.distinct <= _MOST_SPLITS),
        "id": of_kind("id"),
        "date_column": of_kind("date", but=_BIRTH),
    }
    return {setting: column.name for setting, among in found.items() if (column := next(iter(among), None))}
