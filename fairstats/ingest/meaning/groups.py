"""A column's values sorted into named groups: spellings merged, codes mapped, numbers banded, refusals set apart."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from fairstats.ingest.columns import Floats, Ints
from fairstats.ingest.labels import (
    BLANKS,
    MISSING,
    best_spelling,
    is_unknown,
    label_key,
    natural_order,
    sex_of,
    tidy,
    without_country,
)
from fairstats.ingest.meaning.eeo1 import looks_like_race
from fairstats.ingest.meaning.ledger import Ledger
from fairstats.ingest.meaning.mapping import is_attribute, label_map, mapped_values, note_idle_entries
from fairstats.ingest.meaning.numbers import numbers_in
from fairstats.ingest.raw import distinct
from fairstats.ingest.request import setting_for
from fairstats.ingest.tally import BLANK_LABEL
from fairstats.ingest.words import says

UNKNOWN = -1


@dataclass(frozen=True)
class Labelled:
    """Each cell's place among `names`, which are in display order, or `UNKNOWN`."""

    codes: Ints
    names: Sequence[str]
    of_values: Ints = field(default_factory=lambda: np.empty(0, np.intp))
    """The same for each value of the column; empty if the groups do not come from one column."""
    always_shown: Sequence[str] = ()
    """Names that stay even if nobody has them."""
    is_banded: bool = False

    def renamed(self, names: Sequence[str | None], order: Sequence[str], always_shown: Sequence[str]) -> "Labelled":
        places = np.array([*(UNKNOWN if name is None else order.index(name) for name in names), UNKNOWN], np.intp)
        return Labelled(places[self.codes], order, places[self.of_values], always_shown)


def value_keys(ledger: Ledger, name: str) -> list[str]:
    """The key of each value. F and M are Female and Male only where the column spells one of those out."""
    renaming = label_map(name, ledger.spec)
    keys = list(map(renaming.key, ledger.columns[name].values))
    if {"female", "male"}.isdisjoint(keys):
        return keys
    words = {letter: word for letter, word in (("f", "female"), ("m", "male")) if letter not in renaming.targets}
    return [words.get(key, key) for key in keys]


def looks_like_sex(name: str, labels: Sequence[str]) -> bool:
    """A lone M could be anything, unless the column's name says otherwise."""
    keys = set(map(label_key, labels))
    is_named = says(name, "sex_in_english")
    return any(sex_of(key) and (len(key) > 1 or is_named) for key in keys) or keys == {"f", "m"}


def grouped(ledger: Ledger, name: str, *, blank: str | None = None) -> Labelled:
    """Blanks are the group `blank`, or else unknown; so are refusals, in a protected attribute."""
    spec = ledger.spec
    keys = None
    if renaming := label_map(name, spec):
        keys = value_keys(ledger, name)
        note_idle_entries(ledger, name, set(keys))
    if banded := setting_for(name, spec.bands):
        return _banded(ledger, name, spec.bands[banded[0]], blank)

    keys = keys or value_keys(ledger, name)
    of_people = is_attribute(name, spec)
    unknown = _unknown_keys(ledger, set(keys)) if of_people else BLANKS
    spellings: dict[str, set[str]] = defaultdict(set)
    chosen: dict[str, str] = {}
    group_keys = []
    for value, key in zip(ledger.columns[name].values, keys, strict=True):
        target = renaming.target(key)
        if target is not None:
            # Mapping a refusal to itself makes a group of it; mapping a code to "Unknown" does not.
            is_refusal = of_people and renaming.key(target) != key and is_unknown(renaming.key(target))
            key = "" if is_refusal else renaming.key(target)
            chosen[key] = min(target, chosen.get(key, target))
        elif key in unknown:
            key = ""
        else:
            spellings[key].add(without_country(value) if of_people else tidy(value))
        group_keys.append(key)
    names = {key: _spelt_out(key, best_spelling(found)) for key, found in spellings.items()} | chosen
    names.pop("", None)
    order = sorted(set(names.values()) - {blank}, key=natural_order) + ([blank] if blank else [])
    places = {label: place for place, label in enumerate(order)}
    missing = len(order) - 1 if blank else UNKNOWN
    of_values = np.array([places[names[key]] if key else missing for key in group_keys], np.intp)
    return Labelled(of_values[ledger.columns[name].codes], order, of_values)


def _spelt_out(key: str, spelling: str) -> str:
    return key.capitalize() if len(spelling) == 1 < len(key) and sex_of(key) else spelling


def _unknown_keys(ledger: Ledger, keys: set[str]) -> set[str]:
    unknown = set(filter(is_unknown, keys)) | set(map(label_key, ledger.spec.unknown))
    # "None" is an answer to a question on disability or religion, but not to one on sex or race.
    if "none" in keys and (any(map(sex_of, keys)) or looks_like_race(keys - unknown - {"none"})):
        unknown.add("none")
    return unknown


def _banded(ledger: Ledger, name: str, edges: Sequence[float], blank: str | None) -> Labelled:
    numbers = numbers_in(ledger, name)
    renaming = label_map(name, ledger.spec)
    texts = np.flatnonzero(numbers.is_text)
    values = mapped_values(ledger, name) if len(texts) else []
    labels = {int(place): tidy(values[place]) for place in texts}
    refusals = _unknown_keys(ledger, set(map(label_key, labels.values()))) | MISSING
    targets = {*renaming.targets.values(), renaming.everyone_else or ""}
    extra = sorted(
        {label for label in labels.values() if label in targets and label_key(label) not in refusals}, key=natural_order
    )
    unexplained = np.zeros(len(numbers.values), bool)
    unexplained[[p for p, label in labels.items() if label not in extra and label_key(label) not in refusals]] = True
    ledger.refuse_values(name, unexplained, "banded_not_a_number")

    bands = band_labels(edges, numbers.values)
    order = list(dict.fromkeys([*bands, *extra, *([blank] if blank else [])]))
    missing = order.index(blank) if blank else UNKNOWN
    of_values = np.where(np.isnan(numbers.values), missing, np.searchsorted(edges, numbers.values, side="right"))
    for place, label in labels.items():
        if label in extra:
            of_values[place] = order.index(label)
    return Labelled(of_values[ledger.columns[name].codes], order, of_values, () if blank else bands, is_banded=True)


def band_labels(edges: Sequence[float], values: Floats) -> list[str]:
    """
    >>> band_labels([40, 50], np.array([35.0, 49.0]))
    ['under 40', '40 to 49', '50 and over']
    >>> band_labels([40, 50], np.array([49.5]))[1]
    '40 to under 50'
    """
    numbers = np.concatenate([edges, values[~np.isnan(values)]])

    def shown(number: float) -> str:
        return np.format_float_positional(float(number), trim="-")

    def between(low: float, high: float) -> str:
        if (numbers != np.floor(numbers)).any():
            return f"{shown(low)} to under {shown(high)}"
        return shown(low) if high == low + 1 else f"{shown(low)} to {shown(high - 1)}"

    middle = (between(low, high) for low, high in pairwise(edges))
    return [f"under {shown(edges[0])}", *middle, f"{shown(edges[-1])} and over"]


def context_groups(ledger: Ledger, name: str) -> Labelled:
    """The groups of a column that nobody can be left out of, such as a split."""
    return grouped(ledger, name, blank=BLANK_LABEL)


def group_combinations(groupings: Iterable[Labelled], cells: int) -> Ints:
    """For each cell, a number for its combination of groups. With no groupings, all have 0."""
    coded = ((each.codes + 1, len(each.names) + 1) for each in groupings)
    return distinct([(np.zeros(cells, np.intp), 1), *coded])[0]
