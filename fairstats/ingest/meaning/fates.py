"""Who was left out, and by which filter. Their rows are read as far as they can be, and never refused."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fairstats.ingest import tally
from fairstats.ingest.account import ScoreRule
from fairstats.ingest.columns import Ints, Mask
from fairstats.ingest.exclusions import ANALYSED, OTHER_LABELS, Attribute, Fates, Filter
from fairstats.ingest.labels import plain_key
from fairstats.ingest.meaning.answers import NO, YES
from fairstats.ingest.meaning.groups import UNKNOWN, Labelled, band_labels
from fairstats.ingest.meaning.ledger import Ledger, Removal
from fairstats.ingest.meaning.numbers import count_column
from fairstats.ingest.meaning.outcomes import Outcomes
from fairstats.ingest.meaning.repeats import Settled
from fairstats.ingest.raw import distinct, summed
from fairstats.spec import Spec

_HARDLY_ANY = 0.1
"""Times the rate among those analysed."""
_MOST_FURTHER_LABELS = 10


class _People(NamedTuple):
    everyone: Ints
    yeses: Ints
    noes: Ints


def count_fates(
    ledger: Ledger,
    read: Ints,
    outcomes: Outcomes,
    score_rule: ScoreRule | None,
    traits: Mapping[str, object],
    settled: Settled | None,
) -> Fates | None:
    """`read` holds each cell's rows before any was left out, and `traits` its values by column of the tally."""
    if not ledger.removals:
        return None
    in_row = _in_each_row(ledger, outcomes, score_rule)
    filters = _filters(ledger, read, in_row)
    # Someone in another job was never screened out of this one, whichever filter came first.
    fate = _fates(sorted(ledger.removals, key=lambda each: not filters[each.reason].sets_scope), ledger)
    in_scope = ~np.array([False, *(each.sets_scope for each in filters.values())])[fate]
    cells, rows = np.arange(len(read)), np.where(fate == ANALYSED, ledger.rows, read)
    if ledger.removals[-1].kind == "repeats":
        # A cell may keep one of its rows, and lose the others.
        extra = np.flatnonzero(rows < read)
        cells, rows = np.append(cells, extra), np.append(rows, (read - rows)[extra])
        fate = np.append(fate, np.full(len(extra), len(filters)))
    people = _People(*(rows * each[cells] for each in in_row))
    shares = people.everyone / (_rows_of_person(settled.person, read * in_scope)[cells] if settled else 1)

    attributes = [replace(each, codes=each.codes[cells]) for each in _attributes(ledger.spec, traits)]
    strata = dict(_strata(ledger.spec, traits, in_scope & ~ledger.live, read))
    by_stratum = [(each.codes[cells], len(each.names)) for each in strata.values()]
    by_group = [(each.codes + 1, len(each.names) + 1) for each in attributes]
    place, examples = distinct([(fate, len(filters) + 1), *by_stratum, *by_group])
    everyone, yeses, noes = (summed(place, each, len(examples)) for each in people)
    fate, one = fate[examples], (np.zeros(len(examples), np.intp), 1)
    return Fates(
        filters=tuple(filters.values()),
        attributes=tuple(_with_few_labels(each, examples, everyone, fate == ANALYSED) for each in attributes),
        within=tuple(strata),
        fate=fate,
        stratum=distinct([one, *((codes[examples], size) for codes, size in by_stratum)])[0],
        people=everyone,
        yeses=yeses,
        noes=noes,
        distinct_people=np.bincount(place, shares).astype(float),
    )


def _in_each_row(ledger: Ledger, outcomes: Outcomes, score_rule: ScoreRule | None) -> _People:
    if outcomes.reached:
        everyone = outcomes.reached[0]
        yeses = np.minimum(outcomes.reached[-1], everyone)
        return _People(everyone, yeses, everyone - yeses)
    everyone = count_column(ledger, ledger.spec.count)[0] if ledger.spec.count else np.ones(len(ledger.rows), np.int8)
    is_yes = is_no = np.zeros(len(everyone), bool)
    if outcomes.steps:
        is_yes, is_no = outcomes.steps[-1] == YES, outcomes.steps[-1] == NO
    elif score_rule and outcomes.scores is not None:
        passes = np.greater if score_rule.rule == "above_median" else np.greater_equal
        is_yes = passes(outcomes.scores, score_rule.value)
        is_no = ~(is_yes | np.isnan(outcomes.scores))
    return _People(everyone, everyone * is_yes, everyone * is_no)


def _fates(removals: Sequence[Removal], ledger: Ledger) -> Ints:
    """For each cell, the first of these removals that catches it."""
    places = {reason: place for place, reason in enumerate(dict.fromkeys(each.reason for each in ledger.removals), 1)}
    fate = np.full(len(ledger.rows), ANALYSED, np.int32)
    for removal in reversed(removals):
        fate[removal.cells] = places[removal.reason]
    return fate


def _filters(ledger: Ledger, read: Ints, in_row: _People) -> dict[str, Filter]:
    """By reason. Only the decisions tell a `keep` that picks the job from one that picks the qualified.

    A filter is a screen if its people got a yes (or, with `adverse`, either outcome) at under a tenth of the rate of
    those analysed. The period, a filter on an attribute, a split or a stratum, and a `keep` that is no screen only set
    the scope, and are not tested.
    """
    spec, fate = ledger.spec, _fates(ledger.removals, ledger)
    removals = {each.reason: each for each in ledger.removals}
    everyone, yeses, noes = (summed(fate, read * each, len(removals) + 1).astype(float) for each in in_row)
    is_screen = np.zeros(len(everyone), bool)
    for got in (yeses, noes) if spec.adverse else (yeses,):
        is_screen |= got * everyone[ANALYSED] < _HARDLY_ANY * got[ANALYSED] * everyone
    of_groups = (*spec.by, spec.ethnicity, spec.age, spec.birth_date)
    framing = set(map(plain_key, filter(None, (*of_groups, *spec.split, *spec.strata, spec.date_column))))
    return {
        reason: Filter(
            reason=reason,
            kind=each.kind,
            sets_scope=each.kind == "period"
            or plain_key(each.column) in framing
            or (each.kind == "keep" and not screens),
            is_screen=screens,
        )
        for (reason, each), screens in zip(removals.items(), is_screen[1:].tolist(), strict=True)
    }


def _rows_of_person(person: Ints, rows: Ints) -> Ints:
    found = summed(person + 1, rows, int(person.max()) + 2)[person + 1]
    return np.where(person == UNKNOWN, 1, np.maximum(found, 1))


def _attributes(spec: Spec, traits: Mapping[str, object]) -> Iterator[Attribute]:
    if spec.age and isinstance(ages := traits[tally.AGE], np.ndarray):
        for age in spec.age_thresholds:
            codes, names = np.where(np.isnan(ages), UNKNOWN, ages >= age), band_labels([age], np.empty(0))
            yield Attribute(by=spec.age, age_threshold=age, names=tuple(names), codes=codes)
    for name in spec.by:
        if isinstance(groups := traits[tally.column("by", name)], Labelled):
            yield Attribute(by=name, names=tuple(groups.names), codes=groups.codes)


def _strata(spec: Spec, traits: Mapping[str, object], is_out: Mask, read: Ints) -> Iterator[tuple[str, Labelled]]:
    """A column that is filled in only for those who got further, such as the interviewer, would hide any gap."""
    for name in dict.fromkeys((*spec.split_names, *spec.strata)):
        labels = traits.get(tally.column("split", name)) or traits[tally.column("strata", name)]
        if isinstance(labels, Labelled):
            is_blank = np.array([label == tally.BLANK_LABEL for label in labels.names])[labels.codes]
            if 2 * read[is_out & is_blank].sum() <= read[is_out].sum():
                yield name, labels


def _with_few_labels(attribute: Attribute, examples: Ints, people: Ints, is_analysed: Mask) -> Attribute:
    """A filter may take a whole group, which must be seen. But rows outside the audit may hold any text at all."""
    codes, size = attribute.codes[examples], len(attribute.names)
    everyone, analysed = (summed(codes + 1, each, size + 1)[1:] for each in (people, people * is_analysed))
    further = np.flatnonzero((everyone > 0) & (analysed == 0))
    is_named = analysed > 0
    is_named[further[np.argsort(-everyone[further], kind="stable")[:_MOST_FURTHER_LABELS]]] = True
    names = (*(attribute.names[code] for code in np.flatnonzero(is_named)), OTHER_LABELS)
    places = np.append(np.where(is_named, np.cumsum(is_named) - 1, len(names) - 1), UNKNOWN)
    return replace(attribute, names=names, codes=places[codes])
