"""Columns of yes and no."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from fairstats.errors import InputError, suggestion
from fairstats.ingest.columns import Ints
from fairstats.ingest.labels import (
    BLANKS,
    MISSING,
    is_plain_yes_no,
    plain_key,
    tidy,
    yes_or_no,
)
from fairstats.ingest.meaning.ledger import Ledger
from fairstats.ingest.meaning.mapping import EVERYONE_ELSE, label_map, mapped_values, nearest
from fairstats.ingest.meaning.numbers import read_both_ways
from fairstats.ingest.totals import NUMBER_OR_BLANK
from fairstats.messages import Message

YES, NO, OPEN = 1, 0, -1

MOST_VALUES = 1_000
_MOST_CODES = 12


@dataclass(frozen=True)
class Answers:
    """`YES`, `NO` or `OPEN`, for each value of a column and for each cell."""

    of_values: Ints
    cells: Ints


def read_answers(ledger: Ledger, names: Sequence[str], chosen: Sequence[str], setting: str) -> dict[str, Answers]:
    """Read columns with the values that `setting` chose as yes. Among several, a plain yes/no column needs none."""
    keys = {name: _keys(ledger, name, setting) for name in names}
    present = {name: keys_present(ledger, name, keys[name]) for name in names}
    adverse = ledger.spec.adverse and setting == "selected"
    wanted = set(map(plain_key, chosen))
    explained = [name for name in names if not is_plain_yes_no(present[name], adverse=adverse)]
    if chosen:
        # Where the codes are 1 and 2, a column that holds only 1s is in those codes too.
        codes = {key for name in explained for key in present[name] if key.isdigit()}
        explained += [name for name in names if name not in explained and present[name] - MISSING <= codes]
        if len(names) == 1 or not (explained or all(map(yes_or_no, chosen))):
            explained = list(names)
        _check_chosen(ledger, keys, chosen, setting)
    elif explained:
        _refuse_unexplained(ledger, explained[0], keys[explained[0]], setting, adverse)

    answers = {}
    for name in names:
        if name in explained:
            meanings = _by_choice(ledger, name, present[name], wanted)
        else:
            meanings = plain_meanings(present[name])
        of_values = np.array([meanings.get(key, OPEN) for key in keys[name]], np.int8)
        answers[name] = Answers(of_values, of_values[ledger.columns[name].codes])
    return answers


def _keys(ledger: Ledger, name: str, setting: str) -> list[str]:
    is_gathered = label_map(name, ledger.spec).everyone_else is not None
    if setting == "selected" and not (is_gathered or ledger.spec.selected) and _holds_amounts(ledger, name):
        raise InputError.of("decision_holds_amounts", name=name, more=_any_value_as_yes(ledger, name, setting))
    if not is_gathered and np.count_nonzero(ledger.rows_by_value(name)) > MOST_VALUES:
        raise InputError.of(
            "too_many_answers", name=name, most=MOST_VALUES, more=_any_value_as_yes(ledger, name, setting)
        )
    return list(map(plain_key, mapped_values(ledger, name)))


def _holds_amounts(ledger: Ledger, name: str) -> bool:
    """Such a column may be people's pay, so its values are not listed as those of other columns are."""
    column = ledger.columns[name]
    if column.size <= _MOST_CODES or label_map(name, ledger.spec).targets:
        return False
    numbers = read_both_ways(column.texts[:MOST_VALUES])
    are_numbers = ~(np.isnan(numbers.point) & np.isnan(numbers.comma))
    return bool(are_numbers.sum() + len(column.numbers) > max(_MOST_CODES, 4 * int((~are_numbers).sum())))


def _any_value_as_yes(ledger: Ledger, name: str, setting: str) -> Message | None:
    """The cure for a column that holds a date or a reason for some people, and nothing for the rest."""
    keys = set(map(plain_key, ledger.columns[name].values[: 10 * MOST_VALUES]))
    blanks = sorted(keys & MISSING)
    if not blanks or any(yes_or_no(key) is False for key in keys):
        return None
    if setting == "selected":
        return Message.of("any_value_as_decision", name=name)
    return Message.of("any_value_as_outcome", name=name, meanings={EVERYONE_ELSE: "Yes"} | dict.fromkeys(blanks, "No"))


def keys_present(ledger: Ledger, name: str, keys: Sequence[str]) -> set[str]:
    return {keys[place] for place in np.flatnonzero(ledger.rows_by_value(name)).tolist()}


def plain_meanings(keys: set[str]) -> dict[str, int]:
    """For a column that needs no explaining."""
    return {key: OPEN if key in MISSING else YES if yes_or_no(key) else NO for key in keys}


def _refuse_unexplained(ledger: Ledger, name: str, keys: Sequence[str], setting: str, adverse: bool) -> None:
    seen = ledger.seen(name)
    unclear = np.array([key not in MISSING and yes_or_no(key) is None for key in keys])
    present = keys_present(ledger, name, keys)
    if setting == "selected" and len(present - MISSING) == 1 and present & MISSING:
        ledger.refuse_values(name, unclear, "mark_or_blank")
    more = [_other_uses(ledger, name) if setting == "selected" else None, _any_value_as_yes(ledger, name, setting)]
    ledger.refuse_values(name, unclear, "not_yes_or_no", seen=seen, setting=setting, more=more)
    raise InputError.of("yes_unclear_if_adverse" if adverse else "yes_unclear", name=name, seen=seen, setting=setting)


def _other_uses(ledger: Ledger, name: str) -> Message | None:
    are_numbers = ledger.columns[name].matching(NUMBER_OR_BLANK, numbers=True)
    if not are_numbers.all() or len(are_numbers) <= 2 or ledger.columns[name].matching(r"\d-\d").any():
        return None
    return Message.of("scores_or_counts")


def with_synonyms(wanted: set[str], present: set[str]) -> set[str]:
    """Choosing "Yes" also chooses "Y" and "TRUE", in a column that holds nothing but such words."""
    if is_plain_yes_no(present | wanted, adverse=True) and len(answers := set(map(yes_or_no, wanted))) == 1:
        return wanted | {key for key in present if yes_or_no(key) in answers}
    return wanted | ({"y", "yes"} if wanted & {"y", "yes"} else set())


def _check_chosen(ledger: Ledger, keys: Mapping[str, Sequence[str]], chosen: Sequence[str], setting: str) -> None:
    held = {key for found in keys.values() for key in found}
    absent = [value for value in chosen if not with_synonyms({plain_key(value)}, held) & held]
    for value in absent:
        if len(absent) == len(chosen) or nearest(plain_key(value), held - set(map(plain_key, chosen))):
            spellings = {tidy(text) for name in keys for text in ledger.columns[name].values[:MOST_VALUES]}
            seen = [Message.of("values_are", name=name, seen=ledger.seen(name)) for name in keys]
            more = [suggestion(value, sorted(spellings)), *seen]
            raise InputError.of("yes_matches_nothing", setting=setting, value=value, more=more)
    if absent:
        ledger.note("yes_value_unused", absent=absent)


def _by_choice(ledger: Ledger, name: str, present: set[str], wanted: set[str]) -> dict[str, int]:
    yes = with_synonyms(wanted, present)
    blank = MISSING if is_plain_yes_no(present) else BLANKS
    meanings = {key: YES if key in yes else OPEN if key in blank else NO for key in present}
    if NO in meanings.values() and YES not in meanings.values():
        ledger.note("nobody_yes", name=name)
    return meanings
