"""Decisions read against lists of values, so that a code which nobody has placed cannot pass as a no."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fairstats.errors import InputError
from fairstats.ingest.columns import Mask
from fairstats.ingest.labels import BLANKS, MISSING, is_plain_yes_no, plain_key, yes_or_no
from fairstats.ingest.meaning.answers import (
    NO,
    OPEN,
    YES,
    Answers,
    keys_present,
    plain_meanings,
    read_answers,
    with_synonyms,
)
from fairstats.ingest.meaning.ledger import Ledger
from fairstats.ingest.meaning.mapping import mapped_values, nearest
from fairstats.ingest.meaning.scope import matching_any, matching_values
from fairstats.ingest.tally import BLANK_LABEL

_UNLISTED = -2
_MOST_CODES = 50
"""A column with more values than this is no list of reasons."""


def read_decisions(ledger: Ledger, names: Sequence[str]) -> tuple[dict[str, Answers], dict[str, Mask]]:
    """Each step's answers; and for each column of `also_selected`, the cells that it makes a yes at the last step."""
    spec = ledger.spec
    also = _also_selected(ledger)
    is_settled = np.logical_or.reduce([np.zeros(len(ledger.rows), bool), *also.values()])
    rest = replace(ledger, rows=ledger.rows * ~is_settled)
    if spec.rejected:
        answers = {name: _by_lists(rest if name == names[-1] else ledger, name, len(names) > 1) for name in names}
    else:
        answers = read_answers(ledger if names[1:] else rest, names, spec.selected, "selected")
    last = answers[names[-1]]
    answers[names[-1]] = Answers(last.of_values, np.where(is_settled, YES, last.cells).astype(np.int8))
    if spec.rejected:
        is_no = answers[names[-1]].cells != YES if spec.blank == "no" else answers[names[-1]].cells == NO
        _note_open_columns(replace(ledger, rows=ledger.rows * is_no), names)
    return answers, also


def refuse_unexpected(ledger: Ledger) -> None:
    """A value that another setting names needs no place in `expected`, and nor does a blank."""
    spec = ledger.spec
    for name, expected in spec.expected.items():
        listed = [*expected, *spec.also_selected.get(name, ()), *spec.keep.get(name, ()), ""]
        _refuse(ledger, name, ~matching_any(ledger, name, listed), "unexpected_value", expected)


def _also_selected(ledger: Ledger) -> dict[str, Mask]:
    also: dict[str, Mask] = {}
    is_free = np.ones(len(ledger.rows), bool)
    for name, wanted in ledger.spec.also_selected.items():
        column = ledger.columns[name]
        for value, among in matching_values(ledger, name, wanted).items() if wanted else ():
            if not among.any():
                others = {plain_key(text): text for text in column.values[:10_000]}
                if near := nearest(plain_key(value), others.keys() - set(map(plain_key, wanted))):
                    raise InputError.of("also_selected_slip", name=name, value=value, near=others[near])
                ledger.note("also_selected_unused", name=name, value=value)
            also[name] = also.get(name, False) | (among[column.codes] & is_free)
            is_free &= ~also[name]
    return also


def _by_lists(ledger: Ledger, name: str, is_one_of_several: bool) -> Answers:
    spec = ledger.spec
    keys = list(map(plain_key, mapped_values(ledger, name)))
    present = keys_present(ledger, name, keys)
    yes, no = ({"" if v == BLANK_LABEL else plain_key(v) for v in values} for values in (spec.selected, spec.rejected))
    if both := [value for value in spec.rejected if plain_key(value) in yes]:
        raise InputError.of("selected_and_rejected", value=both[0])
    meanings = dict.fromkeys(MISSING if is_plain_yes_no(present, adverse=True) else BLANKS, OPEN)
    is_reversed = any(yes_or_no(key) is False for key in yes) or any(map(yes_or_no, no))
    if is_one_of_several and not is_reversed and is_plain_yes_no(present, adverse=spec.adverse):
        meanings |= plain_meanings(present)
    for listed, meaning in (
        (with_synonyms(no, present), NO),
        (with_synonyms(yes, present), YES),
        (no, NO),
        (yes, YES),
    ):
        meanings |= dict.fromkeys(listed, meaning)
    of_values = np.array([meanings.get(key, _UNLISTED) for key in keys], np.int8)
    _refuse(ledger, name, of_values == _UNLISTED, "unlisted_value", (*spec.selected, *spec.rejected))
    of_values[of_values == _UNLISTED] = OPEN
    return Answers(of_values, of_values[ledger.columns[name].codes])


def _refuse(ledger: Ledger, name: str, unlisted: Mask, code: str, listed: Sequence[str]) -> None:
    rows = ledger.counted_values(name, unlisted)
    ledger.refuse_values(name, unlisted, code, choices=listed, values=list(rows), rows=sum(rows.values()))


def _note_open_columns(noes: Ledger, decisions: Sequence[str]) -> None:
    """A column of reasons has no list of its own, so a new reason to leave a row out would count as a no."""
    spec = noes.spec
    others = (*decisions, *spec.expected, *spec.keep, *spec.by, *spec.split, spec.id or "")
    for name in dict.fromkeys((*spec.drop, *spec.also_selected)):
        if plain_key(name) in map(plain_key, others):
            continue
        values = list(noes.counted_values(name, noes.columns[name].matching(r"\S", numbers=True)))
        if 0 < len(values) <= _MOST_CODES:
            noes.note("reasons_counted_as_no", name=name, values=values)
