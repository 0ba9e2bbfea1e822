"""Sorting a decision's values into yes, no and left out, and writing that as settings."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from fairstats.api.guide.files import DataFile
from fairstats.api.guide.setup import Setup, ledger_of
from fairstats.errors import InputError
from fairstats.ingest.guess import sorted_values
from fairstats.ingest.labels import BLANKS, MISSING, is_plain_yes_no, plain_key, yes_or_no
from fairstats.ingest.meaning.ledger import Ledger
from fairstats.ingest.meaning.mapping import EVERYONE_ELSE
from fairstats.ingest.proposals import meaning_of, meaning_of_reason, spelt_out
from fairstats.ingest.tally import BLANK_LABEL
from fairstats.progress import Progress

Place = Literal["yes", "no", "out", "stays"]
"""A reason that `stays` leaves its rows to the decision."""
Settings = Mapping[str, Any]

MOST_TO_SORT = 200
SORTING = ("selected", "rejected", "blank")
_FILTERS = ("drop", "also_selected", "expected")


@dataclass(frozen=True, slots=True)
class Value:
    text: str
    """Empty for a blank."""
    rows: int
    place: Place | None = None
    """Where the settings put it."""
    suggested: Place | None = None
    """Only where its words leave no doubt. To leave a row out, or to overrule a decision, is never suggested."""
    reasons: dict[str, int] = field(default_factory=dict)
    """For a decision, the rows of it that have each reason."""
    reads_like: Literal["offer", "undecided"] | None = None


def is_sortable(settings: Settings) -> bool:
    """Whether the decision is one column whose values stand as they are written."""
    has_other_form = any(settings.get(name) for name in ("total", "not_selected_column", "classes", "stage"))
    return bool(settings.get("decision")) and not has_other_form and not _renaming(settings)


def is_filled_in_for_yes(settings: Settings) -> bool:
    """Whether any value means yes and a blank no, as in a column of leaving dates."""
    return _renaming(settings).get(EVERYONE_ELSE) == "Yes" and settings.get("blank") == "no"


def with_filled_in_for_yes(settings: Settings, is_wanted: bool) -> dict[str, Any]:
    if not settings.get("decision") or is_wanted == is_filled_in_for_yes(settings):
        return dict(settings)
    name = settings["decision"]
    changed = _without_column(settings, name)
    if not is_wanted:
        return _with(changed, "map", name, {})
    return _with(changed, "map", name, _renaming(settings) | {EVERYONE_ELSE: "Yes"}) | {"blank": "no"}


def _renaming(settings: Settings) -> dict[str, str]:
    maps, decision = settings.get("map", {}), plain_key(settings.get("decision", ""))
    return {value: to for name in maps if plain_key(name) == decision for value, to in maps[name].items()}


def reasons_in(settings: Settings) -> str | None:
    """The column of reasons that saved settings sort."""
    named = (*settings.get("also_selected", ()), *settings.get("expected", ()))
    return next((name for name in named if plain_key(name) != plain_key(settings.get("decision", ""))), None)


def surveyed_values(files: Sequence[DataFile], decision: str) -> dict[str, list[Value]] | None:
    """As `count_values` gives them, if the first look at the files counted them all."""
    counts: Counter[str] = Counter()
    for file in files:
        found = [column for column in file.survey.columns if plain_key(column.name) == plain_key(decision)]
        if len(found) != 1 or found[0].distinct > len(found[0].values):
            return None
        counts += Counter(found[0].values) + Counter({BLANK_LABEL: found[0].blanks})
    # Only a reading can tell whether such a row is a person's.
    if any("total" in text.casefold() for text in counts):
        return None
    return {decision: _merged(dict(sorted(counts.items())))}


def count_values(
    setup: Setup, decision: str, reasons: str | None, progress: Progress | None = None
) -> dict[str, list[Value]]:
    """By column, every value after the joins, the commonest first and a blank last."""
    wanted = {decision: "decision"} | ({reasons: "expected"} if reasons else {})
    ledger = ledger_of(setup, wanted, progress)
    counted = {name: _values(ledger, name, setting) for name, setting in wanted.items()}
    if reasons:
        column = ledger.columns[decision]
        keys = np.array(list(map(key_of, column.values)))
        for place, value in enumerate(counted[decision]):
            own = replace(ledger, rows=ledger.rows * (keys == key_of(value.text))[column.codes])
            given = {each.text: each.rows for each in _values(own, reasons, "expected")}
            counted[decision][place] = replace(value, reasons=given if any(given) else {})
    return counted


def _values(ledger: Ledger, name: str, setting: str) -> list[Value]:
    if np.count_nonzero(ledger.rows_by_value(name)) > MOST_TO_SORT:
        raise InputError.of("too_many_to_sort", name=name, most=MOST_TO_SORT, setting=setting)
    return _merged(ledger.counted_values(name, np.ones(ledger.columns[name].size, bool)))


def _merged(counts: Mapping[str, int]) -> list[Value]:
    merged: dict[str, Value] = {}
    for text, rows in sorted(counts.items(), key=lambda item: -item[1]):
        first = merged.setdefault(key_of(text), Value(text if key_of(text) else "", 0))
        merged[key_of(text)] = replace(first, rows=first.rows + rows)
    return sorted(merged.values(), key=lambda value: (not value.text, -value.rows))


def placed_decisions(values: list[Value], settings: Settings, *, is_saved: bool) -> list[Value]:
    """Saved settings need no lists for a column of plain yes and no."""
    name, adverse = settings["decision"], bool(settings.get("adverse"))
    keys = [key_of(value.text) for value in values]
    places: dict[str, Place] = {}
    if is_saved and not settings.get("selected") and is_plain_yes_no(keys, adverse=adverse):
        places = {key: "yes" if yes_or_no(key) else "no" for key in keys if key not in MISSING}
    if blank := settings.get("blank"):
        places[""] = "no" if blank == "no" else "out"
    places |= _at("no", settings.get("rejected", ())) | _at("yes", settings.get("selected", ()))
    places |= _at("out", _under(settings, "drop", name))
    words = sorted_values(name, [value.text for value in values])
    is_clear = words.adverse == adverse and not settings.get("selected")
    suggested = _at("yes", words.selected) | _at("no", words.rejected) if is_clear else {}
    return [
        replace(value, place=places.get(key), suggested=suggested.get(key), reads_like=_reads_like(name, value.text))
        for value, key in zip(values, keys, strict=True)
    ]


def _reads_like(name: str, text: str) -> Literal["offer", "undecided"] | None:
    meaning = meaning_of(spelt_out(name, text)) if text else None
    return "offer" if meaning == "offer" else "undecided" if meaning == "undecided" else None


def placed_reasons(values: list[Value], name: str, settings: Settings) -> list[Value]:
    """A blank reason leaves its row to the decision, and is not asked about."""
    expected = _under(settings, "expected", name)
    places = _at("stays", expected) | _at("yes", _under(settings, "also_selected", name))
    places |= _at("out", _under(settings, "drop", name))
    placed = []
    for value in (each for each in values if each.text):
        like = _reads_like(name, value.text)
        is_open = expected or like or meaning_of_reason(value.text, adverse=bool(settings.get("adverse")))
        place = places.get(key_of(value.text))
        placed.append(replace(value, place=place, suggested=None if is_open else "stays", reads_like=like))
    return placed


def with_decisions(settings: Settings, places: Mapping[str, Place]) -> dict[str, Any]:
    """A value that these files lack keeps its place, for the next time that it occurs."""
    name, changed = settings["decision"], dict(settings)
    filled = {text: place for text, place in places.items() if text}
    changed["selected"] = _listed(settings.get("selected", ()), places, filled, "yes")
    changed["rejected"] = _listed(settings.get("rejected", ()), places, filled, "no")
    if places.get("") == "yes":
        changed["selected"].append("")
    elif "" in places:
        changed["blank"] = "no" if places[""] == "no" else "skip"
    return _with(changed, "drop", name, _listed(_under(settings, "drop", name), places, filled, "out"))


def with_reasons(settings: Settings, name: str, places: Mapping[str, Place]) -> dict[str, Any]:
    changed = dict(settings)
    for setting, place in zip(_FILTERS, ("out", "yes", "stays"), strict=True):
        changed = _with(changed, setting, name, _listed(_under(settings, setting, name), places, places, place))
    return changed


def without_sorting(settings: Settings, reasons: str | None) -> dict[str, Any]:
    """What is left once the decision's values and the reasons are no longer sorted."""
    changed = dict(settings)
    for name in filter(None, (settings["decision"], reasons)) if is_sortable(settings) else ():
        changed = _without_column(changed, name)
    return changed


def _without_column(settings: Settings, column: str) -> dict[str, Any]:
    changed = {name: value for name, value in settings.items() if name not in SORTING}
    for setting in _FILTERS:
        changed = _with(changed, setting, column, [])
    return changed


def with_sorting_of(settings: Settings, column: str, saved: Settings, old: str) -> dict[str, Any]:
    """With a column sorted as `old` is in the saved settings."""
    changed = {**settings, **{name: saved[name] for name in SORTING if name in saved and old == saved["decision"]}}
    for setting in _FILTERS:
        changed = _with(changed, setting, column, _under(saved, setting, old))
    return changed


def sorted_elsewhere(settings: Settings, reasons: str | None) -> list[tuple[str, str]]:
    """Each setting that would overrule the sorting of the decision or the reasons, with that column."""
    columns = filter(None, (settings.get("decision"), reasons))
    found = [(setting, name) for name in columns for setting in _FILTERS if _under(settings, setting, name)]
    return found + ([("map", settings["decision"])] if _renaming(settings) else [])


def key_of(text: str) -> str:
    """The same for every spelling."""
    return "" if text == BLANK_LABEL or plain_key(text) in BLANKS else plain_key(text)


def _at(place: Place, texts: Iterable[str]) -> dict[str, Place]:
    return dict.fromkeys(map(key_of, texts), place)


def _under(settings: Settings, setting: str, column: str) -> list[str]:
    lists = settings.get(setting, {}).items()
    return [value for name, values in lists if plain_key(name) == plain_key(column) for value in values]


def _listed(before: Iterable[str], asked: Iterable[str], places: Mapping[str, Place], place: str) -> list[str]:
    present = set(map(key_of, asked))
    return [*(text for text in places if places[text] == place), *(x for x in before if key_of(x) not in present)]


def _with(settings: Settings, setting: str, column: str, values: Collection[str]) -> dict[str, Any]:
    others = {name: each for name, each in settings.get(setting, {}).items() if plain_key(name) != plain_key(column)}
    changed = {**settings, setting: others | ({column: values} if values else {})}
    return {name: value for name, value in changed.items() if value not in ([], {})}
