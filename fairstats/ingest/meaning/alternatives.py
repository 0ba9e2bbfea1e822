"""Other scores and decisions for the same people, and the parts of a score."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from fairstats.errors import InputError
from fairstats.ingest.alternatives import OtherWays, Ranked, ranks_of
from fairstats.ingest.columns import Column, Floats, Ints, Mask, Numeric, matches
from fairstats.ingest.labels import MISSING, is_plain_yes_no, plain_key, yes_or_no
from fairstats.ingest.meaning.answers import MOST_VALUES, NO, OPEN, YES, Answers
from fairstats.ingest.meaning.formula_errors import refuse_errors_as_noes
from fairstats.ingest.meaning.groups import UNKNOWN, Labelled
from fairstats.ingest.meaning.ledger import Ledger
from fairstats.ingest.meaning.mapping import mapped_values
from fairstats.ingest.meaning.numbers import Numbers, amounts, numbers_in
from fairstats.ingest.raw import RawTally, distinct
from fairstats.ingest.request import Request, setting_for
from fairstats.spec.checks import among

_MANY_TEXTS = 1_000
_MOST_UNEQUAL_SPREADS = 5
# A column runs against the decision if their correlation is below this, and this many standard errors below zero.
_CONTRARY_CORRELATION, _CONTRARY_DEVIATIONS = -0.1, -3


def read_other_ways(
    ledger: Ledger, answers: Mapping[str, Answers], cells: Ints, people: Ints, yes: Mask, tally_cell: Ints
) -> OtherWays:
    """`answers` are the present decision's. `people` come from the ledger's `cells`, and are in the tally's."""
    spec = ledger.spec
    # What is guessed in reading these columns is no part of the audit's account.
    ledger = ledger.under(spec)
    known = _meanings(ledger, answers)
    alternatives = {name: _alternative(ledger, name, known, cells) for name in spec.alternative}
    components = {name: _scores(ledger, name, numbers_in(ledger, name), cells) for name in spec.component}
    weights = people.astype(float)
    decision = _standardised(yes, weights)[0] * weights
    columns: dict[str, Numeric] = {name: each.ranks for name, each in alternatives.items()}
    for name, column in (*columns.items(), *components.items()):
        correlation = float(_standardised(column, weights)[0] @ decision) / weights.sum()
        is_contrary = correlation < min(_CONTRARY_CORRELATION, _CONTRARY_DEVIATIONS / math.sqrt(weights.sum()))
        if is_contrary and not among(name, spec.confirm):
            raise InputError.of("alternative_reversed", name=name)
    _check_scales(components, weights, spec.confirm)
    return OtherWays(cell=tally_cell, people=people, alternatives=alternatives, components=components)


def with_long_decimals_read(batch: RawTally, request: Request) -> RawTally:
    """Models' scores are often written to 17 digits, which as text take four times the memory of a number."""
    columns = dict(batch.columns)
    for name in columns.keys() & {
        name for name, role in request.wanted.items() if role in ("alternative", "component")
    }:
        column = columns[name]
        # A map goes by the values as they were written.
        if len(column.texts) < _MANY_TEXTS or len(column.numbers) or setting_for(name, request.spec.map):
            continue
        is_read = matches(column.texts, r"^-?\d{1,15}\.\d{5,30}$").copy()
        # One stays as it was written, to show which decimal mark the column has.
        is_read[is_read.argmax()] = False
        texts, numbers = column.texts.filter(~is_read), column.texts.filter(is_read).cast(pa.float64()).to_numpy()
        places = np.where(is_read, len(texts) + np.cumsum(is_read), np.cumsum(~is_read)) - 1
        columns[name] = Column(places.astype(np.int32)[column.codes], texts, numbers + 0.0)
    return replace(batch, columns=columns)


def at_their_best(
    ledger: Ledger, had_rows: Mask, person: Ints, splits: Sequence[Labelled], answers: Mapping[str, Answers]
) -> Ledger:
    """Where a person counts once, with a yes if any row has one, each alternative also takes their best row."""
    cells = np.flatnonzero(had_rows & (person != UNKNOWN))
    if not len(cells):
        return ledger
    who = distinct([(person[cells], int(person.max()) + 1), *((s.codes[cells], len(s.names)) for s in splits)])[0]
    before = replace(ledger.under(ledger.spec), rows=had_rows.astype(np.int64))
    known, columns = _meanings(before, answers), dict(ledger.columns)
    for name in set(ledger.spec.alternative) - {*ledger.spec.component, *answers}:
        order = np.lexsort([_alternative(before, name, known, cells).ranks, who])
        best = cells[order[np.diff(who[order], append=-1) != 0]]
        codes = columns[name].codes.copy()
        codes[cells] = codes[best[who]]
        columns[name] = replace(columns[name], codes=codes)
    return replace(ledger, columns=columns)


def _meanings(ledger: Ledger, answers: Mapping[str, Answers]) -> dict[str, int]:
    """What each value means in the present decision. Another draft of it is read in the same way."""
    spec = ledger.spec
    known = {plain_key(value): NO for value in spec.rejected} | {plain_key(value): YES for value in spec.selected}
    for name in list(answers)[-1:]:
        known |= zip(map(plain_key, mapped_values(ledger, name)), answers[name].of_values.tolist(), strict=True)
    return {key: answer for key, answer in known.items() if answer != OPEN}


def _alternative(ledger: Ledger, name: str, known: Mapping[str, int], cells: Ints) -> Ranked:
    numbers = numbers_in(ledger, name)
    is_held = ledger.rows_by_value(name) > 0
    held = numbers.values[is_held & ~np.isnan(numbers.values)]
    if len(np.unique(held[:MOST_VALUES])) > 2 or is_held.sum() > MOST_VALUES:
        return _ranked(_scores(ledger, name, numbers, cells))
    keys = np.array(list(map(plain_key, mapped_values(ledger, name))), object)
    present = set(keys[is_held]) - MISSING
    if is_plain_yes_no(present, adverse=ledger.spec.adverse):
        # Where the decision's "No" was chosen as the yes, so is this column's "N".
        like = {yes_or_no(key): answer for key, answer in known.items()}
        known = {key: like.get(yes_or_no(key), int(bool(yes_or_no(key)))) for key in present} | dict(known)
    if not (present <= known.keys() or numbers.is_text[is_held].any()):
        return _ranked(_scores(ledger, name, numbers, cells))
    is_blank = np.array([key in MISSING for key in keys])
    of_values = np.array([known.get(key, OPEN) for key in keys], np.int8)
    ledger.refuse_values(name, (of_values == OPEN) & ~is_blank, "alternative_unclear")
    if ledger.spec.blank == "no":
        refuse_errors_as_noes(ledger, name)
    else:
        ledger.refuse_values(name, of_values == OPEN, "alternative_decision_blank")
    ranks = (of_values == YES).astype(np.int8)[ledger.columns[name].codes[cells]]
    return Ranked(ranks, is_decision=True)


def _scores(ledger: Ledger, name: str, numbers: Numbers, cells: Ints) -> Floats:
    scores = amounts(ledger, name, numbers, "not_a_number")[cells]
    ledger.refuse_values(name, np.isnan(numbers.values), "alternative_score_blank")
    if scores.min() == scores.max():
        raise InputError.of("alternative_constant", name=name)
    return scores


def _ranked(scores: Floats) -> Ranked:
    return Ranked(ranks_of(scores).astype(np.int32))


def _standardised(values: Numeric | Mask, weights: Floats) -> tuple[Floats, float]:
    """The values in standard deviations from their mean, and that deviation."""
    centred = values - float(weights @ values) / weights.sum()
    spread = math.sqrt(float(weights @ np.square(centred)) / weights.sum())
    return centred / (spread or 1), spread


def _check_scales(components: Mapping[str, Floats], weights: Floats, confirmed: tuple[str, ...]) -> None:
    """The parts are weighted as they are, so one with a far wider spread would decide at nearly every weighting."""
    spreads = {name: _standardised(each, weights)[1] for name, each in components.items()}
    if not spreads:
        return
    narrow, *_, wide = sorted(spreads, key=spreads.__getitem__)
    times = spreads[wide] / spreads[narrow]
    if times > _MOST_UNEQUAL_SPREADS and not among(wide, confirmed):
        raise InputError.of("component_scales", wide=wide, narrow=narrow, times=round(times))
