"""People who appear in more than one row."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairstats.errors import InputError
from fairstats.ingest.account import Repeats
from fairstats.ingest.columns import Floats, Ints, Numeric, matches
from fairstats.ingest.meaning.formula_errors import error_values
from fairstats.ingest.meaning.groups import UNKNOWN, Labelled
from fairstats.ingest.meaning.ledger import Ledger, Removal
from fairstats.ingest.raw import distinct, summed
from fairstats.ingest.tally import Tries

_REASONS = {
    "once": "another row of the same person",
    "first": "a later row of the same person",
    "last": "an earlier row of the same person",
}
_NO_ID = r"^(|n/?a|nan|null|none|unknown|-)$"


@dataclass(frozen=True, slots=True)
class Settled:
    repeats: Repeats
    person: Ints
    """Each cell's id as a code, or `UNKNOWN`."""
    tries: Tries


def settle_repeats(
    ledger: Ledger,
    name: str,
    *,
    splits: Sequence[Labelled],
    groups: dict[str, Labelled],
    merits: Sequence[Numeric],
    others: Sequence[Numeric],
    dates: Floats | None,
    counts_tries: bool,
) -> Settled:
    """Apply the policy within each split. `merits` rank a person's rows for "once", the weightiest first.

    `others` is all else that the audit takes from a row. Under "once", `groups` is updated to what a person's rows
    agree on.
    """
    policy = ledger.spec.repeats
    ids, id_count = _ids(ledger, name)
    named = np.flatnonzero(ledger.live & (ids != UNKNOWN))
    if nameless := int(ledger.rows[ids == UNKNOWN].sum()):
        ledger.note("no_id", name=name, nameless=nameless)
    person, examples = distinct([(ids[named], id_count), *((s.codes[named], len(s.names)) for s in splits)])
    rows = summed(person, ledger.rows[named], len(examples))
    repeats = Repeats(
        policy=policy,
        people=int(np.count_nonzero(np.bincount(ids[named]))),
        repeated=int(np.count_nonzero(np.bincount(ids[named[examples[rows > 1]]]))),
        extra_rows=int((rows - 1).sum()),
    )
    if not repeats.repeated:
        return Settled(repeats, ids, {})
    # A first try is the same chance for everyone, however many follow.
    counts_tries = counts_tries and policy != "first"
    tries = {by: _tries(ledger, group, named, person) for by, group in groups.items() if counts_tries}
    settled = Settled(repeats, ids, tries)
    has_others = (rows > 1)[person]
    cells, person = named[has_others], person[has_others]
    if policy == "refuse" or (policy == "keep" and ledger.spec.amount):
        code = "repeats_refused" if policy == "refuse" else "amount_repeated"
        ledger.refuse_cells(name, np.isin(np.arange(len(ids)), cells), code, repeated=repeats.repeated)
    if policy == "keep":
        total = int(ledger.rows.sum())
        people = repeats.people + nameless
        ledger.note("repeated_people", rows=total, people=people, repeated=repeats.repeated)
        return settled

    contents = [np.nan_to_num(array[cells], nan=-np.inf) for array in (*merits, *others)]
    if policy == "once":
        groups.update(_agreed_groups(ledger, groups, cells, person))
        keys = [-content for content in contents]
        _note_arbitrary_rows(ledger, person, keys[: len(merits)], contents)
    else:
        contents += [labelled.codes[cells] for labelled in groups.values()]
        keys = _by_time(ledger, cells, person, contents, dates)
    # Rows that mean the same may be spelt differently, and the account must not depend on which came first.
    spellings = (each.take(cells).pruned().in_order().codes for other, each in ledger.columns.items() if other != name)
    kept = ledger.rows.copy()
    kept[cells] = 0
    kept[cells[_foremost(person, chain(keys, spellings, [cells]))]] = 1
    ledger.reduce_to(kept, Removal(_REASONS[policy], "repeats", name, np.empty(0, np.intp)))
    return settled


def _tries(ledger: Ledger, group: Labelled, cells: Ints, person: Ints) -> dict[str, dict[int, int]]:
    codes = group.codes[cells] + 1
    member, examples = distinct([(person, int(person.max()) + 1), (codes, len(group.names) + 1)])
    codes, rows = codes[examples], summed(member, ledger.rows[cells], len(examples))
    found = {name: np.unique(rows[codes == code], return_counts=True) for code, name in enumerate(group.names, 1)}
    return {
        name: dict(zip(sizes.tolist(), people.tolist(), strict=True))
        for name, (sizes, people) in found.items()
        if len(sizes)
    }


def _ids(ledger: Ledger, name: str) -> tuple[Ints, int]:
    """Each cell's id as a code, and a bound on the codes. There may be millions, so no Python loop reads them."""
    column = ledger.columns[name]
    if not len(column.texts) or (not len(column.numbers) and pc.all(pc.ascii_is_decimal(column.texts)).as_py()):
        return column.codes, column.size
    texts = pc.utf8_trim_whitespace(column.spelt)
    is_missing = matches(texts, _NO_ID) | error_values(column)
    # Case tells ids apart, as in Salesforce, but not email addresses.
    if pc.any(is_address := pc.match_substring(texts, "@")).as_py():
        texts = pc.if_else(is_address, pc.utf8_lower(texts), texts)
    _note_cased_ids(ledger, name, texts.filter(~is_missing & (ledger.rows_by_value(name) > 0)))
    if pc.any(pc.ends_with(texts, ".0")).as_py():
        texts = pc.replace_substring_regex(texts, r"^(\d+)\.0$", r"\1")
    ledger.refuse_values(name, column.matching(r"^\d\.\d{1,5}e\+\d\d$"), "id_rounded")
    codes = np.arange(column.size) if texts.equals(column.spelt) else texts.dictionary_encode().indices.to_numpy()
    return np.where(is_missing, UNKNOWN, codes)[column.codes], column.size


def _note_cased_ids(ledger: Ledger, name: str, texts: pa.Array) -> None:
    lower = pc.utf8_lower(texts)
    is_mixed = not (texts.equals(lower) or texts.equals(pc.utf8_upper(texts)))
    if is_mixed and len(lower.unique()) < len(texts.unique()):
        ledger.note("ids_differ_in_case", name=name)


def _agreed_groups(ledger: Ledger, groups: Mapping[str, Labelled], cells: Ints, person: Ints) -> dict[str, Labelled]:
    agreed = {}
    for name, labelled in groups.items():
        codes = labelled.codes[cells]
        lowest, highest = np.full(person.max() + 1, len(labelled.names)), np.full(person.max() + 1, UNKNOWN)
        np.minimum.at(lowest, person[codes != UNKNOWN], codes[codes != UNKNOWN])
        np.maximum.at(highest, person, codes)
        if torn := int((lowest < highest).sum()):
            ledger.note("groups_disagree", torn=torn, name=name)
        settled = labelled.codes.copy()
        settled[cells] = np.where(lowest == highest, highest, UNKNOWN)[person]
        agreed[name] = replace(labelled, codes=settled)
    return agreed


def _foremost(person: Ints, keys: Iterable[Numeric]) -> Ints:
    """The rows that come first, or equal first, among each person's, by one key after another.

    >>> _foremost(np.array([0, 1, 0, 1]), [np.array([5, 2, 4, 2])]).tolist()
    [1, 2, 3]
    """
    rows, people = np.arange(len(person)), np.count_nonzero(np.bincount(person))
    for key in keys:
        own, values = person[rows], key[rows]
        lowest = np.full(person.max() + 1, values.max())
        np.minimum.at(lowest, own, values)
        rows = rows[values == lowest[own]]
        if len(rows) == people:
            break
    return rows


def _torn_between_rows(person: Ints, keys: Sequence[Numeric], contents: Sequence[Numeric]) -> int:
    """The number of people for whom several rows that differ come equal first by the keys."""
    rows = _foremost(person, keys)
    example, is_torn = np.empty(person.max() + 1, np.intp), np.zeros(person.max() + 1, bool)
    own = person[rows]
    example[own] = rows
    for content in contents:
        is_torn[own[content[rows] != content[example[own]]]] = True
    return int(is_torn.sum())


def _note_arbitrary_rows(ledger: Ledger, person: Ints, keys: Sequence[Numeric], contents: Sequence[Numeric]) -> None:
    if not (torn := _torn_between_rows(person, keys, contents)):
        return
    if ledger.spec.classes:
        raise InputError.of("repeats_differ_in_class", torn=torn)
    ledger.note("repeats_differ", torn=torn)


def _by_time(
    ledger: Ledger, cells: Ints, person: Ints, contents: Sequence[Numeric], dates: Floats | None
) -> list[Numeric]:
    """Keys that put the wanted row first: by date where there is one, then by the order of the rows."""
    policy = ledger.spec.repeats
    sign = 1 if policy == "first" else -1
    times = np.zeros(len(cells)) if dates is None else np.nan_to_num(sign * dates[cells], nan=np.inf)
    if undecided := _torn_between_rows(person, [times], contents):
        if any(reading.unit is None for reading in ledger.readings):
            code = "no_order_no_dates" if dates is None else "no_order_same_dates"
            raise InputError.of(code, people=undecided, title=ledger.readings[0].title, policy=policy)
        cause = "no_dates" if dates is None else "same_dates"
        ledger.note("row_order_decides", cause, "effect", people=undecided, policy=policy)
    return [times, sign * ledger.positions[cells]]
