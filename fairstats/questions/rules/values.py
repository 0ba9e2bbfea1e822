"""Values of the decision that no list places."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from fairstats.ingest.columns import Mask
from fairstats.ingest.labels import plain_key, tidy, yes_or_no
from fairstats.ingest.meaning.formula_errors import never_noes
from fairstats.ingest.meaning.mapping import label_map, nearest
from fairstats.ingest.meaning.outcomes import NO_DECISION
from fairstats.ingest.proposals import Meaning, may_hold_reasons, meaning_of, meaning_of_reason, spelt_out
from fairstats.ingest.tally import BLANK_LABEL
from fairstats.ingest.words import any_of, is_wholly, says
from fairstats.kinds.registry import kind_of
from fairstats.questions.doubt import Doubt, OtherReading
from fairstats.questions.export import Export
from fairstats.questions.rules.direction import direction_as_read, of_decision

_MOST_UNCLEAR = 6
_NEARLY_ALL = 0.9
_MOST_REASONS = 60
_OPPOSITE = "(no[nt]?|un|in|dis|de)[- ]?"
_DOUBTS = {
    "undecided": ("undecided_counted_as_no", ("drop",)),
    "own_choice": ("own_choice_counted_as_yes", ("drop",)),
    "offer": ("offer_counted_as_no", ("yes", "drop")),
    "yes": ("yes_counted_as_no", ("yes",)),
    "unclear": ("value_unplaced", ("drop", "yes")),
}
"""By what a value seems to mean: the doubt's code, and the places that are likely."""


def unplaced(export: Export) -> Iterator[Doubt]:
    """Whatever is not named as yes counts as no, unless `rejected` or `expected` closes the list."""
    spec = export.spec
    if spec.rejected or not spec.selected or any(yes_or_no(value) is False for value in spec.selected):
        return
    for name in spec.stages or filter(None, [spec.decision]):
        renaming, placed = label_map(name, spec), set(map(plain_key, (*spec.expected.get(name, ()), BLANK_LABEL)))
        noes = export.tally.account.values[name].no
        meant = {value: renaming.target(renaming.key(value)) for value in noes}
        left = {value: rows for value, rows in noes.items() if meant[value] is None and plain_key(value) not in placed}
        by_meaning: defaultdict[Meaning, list[str]] = defaultdict(list)
        for value in left:
            by_meaning[_meaning(export, spelt_out(name, value))].append(value)
        # Beside Rejected, a bare Declined may be what the person did with an offer.
        if plain := [value for value in by_meaning.get("no", ()) if not is_wholly(plain_key(value), "by_either_side")]:
            by_meaning["unclear"] += [value for value in by_meaning["no"] if value not in plain]
        # Something must be the no: the only value left, or all of those that sound like a yes.
        if len(by_meaning.get("yes", ())) == len(noes):
            continue
        unclear = by_meaning.pop("unclear", [])
        for meaning, values in by_meaning.items():
            yield from _doubt(meaning, name, {value: left[value] for value in values}, "selected")
        # Levels such as Low and Medium are all noes. Beside a plain no, though, another value is something else.
        if len(noes) > 1 and ("no" in by_meaning or all(value.isdigit() for value in unclear)):
            for value in sorted(unclear, key=lambda each: -left[each])[:_MOST_UNCLEAR]:
                yield from _doubt("unclear", name, {value: left[value]}, "selected")


def in_a_column_of_reasons(export: Export) -> Iterator[Doubt]:
    """The decision says Rejected, and another column says that the person withdrew or turned an offer down."""
    spec = export.spec
    if (
        not (spec.decision or spec.stage)
        or spec.furthest_stage
        or spec.total
        or spec.not_selected_column
        or spec.classes
    ):
        return
    closed = set(
        map(plain_key, (*spec.stages, spec.decision or "", *spec.expected, *spec.keep, *spec.by, *spec.split_names))
    )
    # Where a yes is keeping one's job, those who chose to leave are among the noes.
    decided = export.tally.account.values.get(spec.decision or "")
    is_of_staying = any(says(each, "kept_job") for each in (spec.decision or "", *(decided.yes if decided else ())))
    # So that all the questions come at once, a yes that sounds bad is taken to be.
    is_bad = spec.adverse or any(
        each.code == "yes_seems_bad" and not each.is_confirmed(spec) for each in of_decision(export)
    )
    raised: list[Mask] = []
    for name, column in export.sample.records.columns.items():
        if plain_key(name) in closed or column.size > _MOST_REASONS or not may_hold_reasons(name):
            continue
        meanings = {
            at: meaning
            for at, value in enumerate(column.values)
            if (meaning := meaning_of_reason(value, adverse=is_bad or is_of_staying))
        }
        if not meanings or not export.records:
            continue
        codes, is_yes = export.codes_in(name), export.records.is_yes
        found: defaultdict[str, dict[str, int]] = defaultdict(dict)
        for at, meaning in meanings.items():
            own = is_yes[codes == at]
            if len(own) and (own == (meaning == "own_choice" and is_bad)).mean() >= _NEARLY_ALL:
                found[meaning][tidy(column.values[at])] = len(own)
        for kind, values in found.items():
            rows = np.isin(codes, [at for at in meanings if tidy(column.values[at]) in values])
            # A type of leaving and its reason tell of the same people.
            if not any(earlier[rows].all() for earlier in raised):
                raised.append(rows)
                yield from _doubt(kind, name, values, "also_selected")


def blanks(export: Export) -> Iterator[Doubt]:
    spec = export.spec
    name = spec.furthest_stage or spec.decision or next(iter(spec.stage), None)
    if not name or spec.blank is not None or spec.classes:
        return
    # A spreadsheet's error is left out too, but could never be a no.
    errors = sum(export.read.counted_values(name, never_noes(export.read, name)).values())
    if (rows := export.tally.rows.excluded.get(NO_DECISION, 0) - errors) > 0:
        yield Doubt.of("blank_may_be_no", name, OtherReading("no", put={"blank": "no"}), values={BLANK_LABEL: rows})


def stand_ins_for_a_date(export: Export) -> Iterator[Doubt]:
    """Where having a date is the decision, some systems write 0000-00-00 or 9999-12-31 for none."""
    spec = export.spec
    if not (name := spec.decision) or (renaming := label_map(name, spec)).everyone_else is None:
        return
    column = export.read.columns[name]
    rows = export.read.counted_values(name, column.matching(rf"^\s*{any_of('stand_in_date')}\s*$"))
    if values := {value: count for value, count in rows.items() if renaming.key(value) not in renaming.targets}:
        reading = OtherReading("no", add={"map": {name: dict.fromkeys(values, next(iter(spec.rejected), "No"))}})
        yield Doubt.of("stand_in_date", name, reading, values=values)


def unused_score(export: Export) -> Iterator[Doubt]:
    if kind_of(export.spec).rules.has_further_tables and not export.spec.score:
        for column in export.unused:
            if column.kind in ("number", "id") and says(column.name, "score"):
                reading = OtherReading("use", put={"score": column.name})
                yield Doubt.of("score_unused", column.name, reading, always_matters=True)


def _meaning(export: Export, value: str) -> Meaning:
    spec, found = export.spec, direction_as_read(export)
    meaning = meaning_of(value, yes_is=found[1] if found else "bad" if spec.adverse else "good")
    key = plain_key(value)
    # Voluntary is spelt much like Involuntary.
    yeses = {each for each in map(plain_key, spec.selected) if not re.fullmatch(_OPPOSITE + re.escape(key), each)}
    is_variant = any(len(each) > 3 and key.startswith(each) for each in yeses) or nearest(key, yeses) is not None
    return "yes" if meaning == "unclear" and is_variant and not re.match(_OPPOSITE, key) else meaning


def _doubt(meaning: str, name: str, values: dict[str, int], setting: str) -> Iterator[Doubt]:
    """The words may mislead, so every place is offered. `setting` is the one that would make these a yes."""
    if meaning not in _DOUBTS:
        return
    code, likely = _DOUBTS[meaning]
    places: dict[str, dict[str, object]] = {
        "drop": {"drop": {name: list(values)}},
        "yes": {setting: list(values) if setting == "selected" else {name: list(values)}},
    }
    offered = dict.fromkeys((*likely, *(() if meaning == "own_choice" else places)))
    readings = (OtherReading(each, add=places[each], is_likely=each in likely) for each in offered)
    yield Doubt.of(code, name, *readings, values=values)
