"""The protected attributes: their groups, the categories that the law fixes, and what looks amiss in the labels."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fairstats.errors import InputError
from fairstats.ingest.columns import Ints
from fairstats.ingest.labels import label_key, natural_order, plain_key, sex_of
from fairstats.ingest.limits import MOST_GROUPS
from fairstats.ingest.meaning.dates import looks_like_date
from fairstats.ingest.meaning.eeo1 import (
    CATEGORIES,
    HISPANIC,
    category_of,
    is_hispanic,
    leaves_out_hispanic,
    looks_like_race,
)
from fairstats.ingest.meaning.groups import UNKNOWN, Labelled, grouped, looks_like_sex
from fairstats.ingest.meaning.ledger import Ledger
from fairstats.ingest.meaning.mapping import placeholders

_SEXES = ("Female", "Male")
_MOST_CODES = 20


def attributes(ledger: Ledger, *, finds_sex_and_race: bool) -> dict[str, Labelled]:
    spec = ledger.spec
    found = {name: grouped(ledger, name) for name in spec.by}
    for name, labelled in found.items():
        present = names_present(ledger, labelled)
        if len(present) > _MOST_CODES and all(looks_like_date(label) and not label.isdigit() for label in present):
            raise InputError.of("dates_as_groups", name=name)
        if len(present) > MOST_GROUPS:
            raise too_many_groups(name, present)
        if leaves_out_hispanic(present) and not spec.ethnicity and (labelled.codes[ledger.live] == UNKNOWN).any():
            ledger.note("hispanic_absent", name=name)
    races = [name for name in spec.by if spec.eeo1 and plain_key(name) == plain_key(spec.eeo1)]
    if finds_sex_and_race:
        races = races or [name for name in spec.by if looks_like_race(names_present(ledger, found[name]))][:1]
        for name in spec.by:
            if name not in races and looks_like_sex(name, found[name].names):
                found[name] = _as_sexes(found[name])
    if spec.is_pay_gap:
        found[spec.by[0]] = _women_and_men(ledger, spec.by[0], found[spec.by[0]])
    for name in races:
        found[name] = _as_eeo1(ledger, name, found[name])
        ledger.read_as["eeo1"] = name
    for name, labelled in found.items():
        if not labelled.is_banded:
            _note_codes(ledger, name, labelled)
    return found


def names_present(ledger: Ledger, labelled: Labelled) -> list[str]:
    counts = np.bincount(labelled.codes[ledger.live] + 1, minlength=len(labelled.names) + 1)
    return [labelled.names[place] for place in np.flatnonzero(counts[1:]).tolist()]


def too_many_groups(name: str, examples: Sequence[str]) -> InputError:
    are_numbers = all(re.fullmatch(r"[-\d.,\s]*", example) for example in examples[:20])
    code = "too_many_numbers" if are_numbers else "too_many_groups"
    return InputError.of(code, name=name, most=MOST_GROUPS, examples=examples[:3])


def _as_sexes(labelled: Labelled) -> Labelled:
    names = [sex_of(label_key(name)) or name for name in labelled.names]
    return labelled.renamed(names, [*_SEXES, *sorted(set(names) - set(_SEXES), key=natural_order)], _SEXES)


def _women_and_men(ledger: Ledger, name: str, labelled: Labelled) -> Labelled:
    sexes = _as_sexes(labelled)
    if absent := [sex for sex in _SEXES if sex not in names_present(ledger, sexes)]:
        raise InputError.of("sexes_not_found", name=name, sex=absent[0], seen=ledger.seen(name))
    return sexes


def _as_eeo1(ledger: Ledger, name: str, labelled: Labelled) -> Labelled:
    categories = [category_of(label) for label in labelled.names]
    unrecognised = np.array([*(category is None for category in categories), False])[labelled.codes]
    races = labelled.renamed(categories, CATEGORIES, CATEGORIES)
    if ethnicity := ledger.spec.ethnicity:
        answers = _ethnicities(ledger, ethnicity)
        unrecognised &= answers != 1
        _note_ethnicity(ledger, races, answers)
        races = replace(races, codes=np.where(answers == 1, CATEGORIES.index(HISPANIC), races.codes))
    others = [labelled.names[code] for code in np.unique(labelled.codes[unrecognised & ledger.live])]
    ledger.refuse_cells(name, unrecognised, "not_eeo1", labels=placeholders(others, "CATEGORY"), categories=CATEGORIES)
    return races


def _ethnicities(ledger: Ledger, name: str) -> Ints:
    """For each cell, 1 for Hispanic or Latino, 0 for not, or `UNKNOWN`."""
    labelled = grouped(ledger, name)
    answers = [is_hispanic(label) for label in labelled.names]
    ledger.refuse_values(
        name, np.array([*(answer is None for answer in answers), False])[labelled.of_values], "not_an_ethnicity"
    )
    return np.array([*(UNKNOWN if answer is None else int(answer) for answer in answers), UNKNOWN])[labelled.codes]


def _note_ethnicity(ledger: Ledger, races: Labelled, answers: Ints) -> None:
    if rows := int(ledger.rows[(answers == UNKNOWN) & (races.codes != UNKNOWN)].sum()):
        ledger.note("ethnicity_unknown", rows=rows)
    if rows := int(ledger.rows[(answers == 0) & (races.codes == CATEGORIES.index(HISPANIC))].sum()):
        ledger.note("ethnicity_conflict", rows=rows)


def _note_codes(ledger: Ledger, name: str, labelled: Labelled) -> None:
    names = names_present(ledger, labelled)
    if 0 < len(names) <= _MOST_CODES and all(re.fullmatch(r"-?\d+", label) for label in names):
        ledger.note("coded_groups", name=name)


def standard_name(label: str) -> str | None:
    """The EEO-1 category or the sex that a label stands for."""
    return category_of(label) or sex_of(label_key(label))
