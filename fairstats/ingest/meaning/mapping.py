"""The `map` setting: a column's values as the spec renames them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from fairstats.errors import InputError
from fairstats.ingest.labels import MISSING, is_unknown, label_key, plain_key, tidy
from fairstats.ingest.meaning.ledger import Ledger
from fairstats.ingest.request import setting_for
from fairstats.spec import Spec

EVERYONE_ELSE = "*"
_MOST_PLACEHOLDERS = 10


@dataclass(frozen=True)
class LabelMap:
    targets: dict[str, str]
    """By the key of the value that is mapped."""
    everyone_else: str | None
    key: Callable[[str], str]
    spared: Callable[[str], bool]
    """Keys that "everyone else" does not take in."""

    def __bool__(self) -> bool:
        return bool(self.targets) or self.everyone_else is not None

    def target(self, key: str) -> str | None:
        """What the value with this key becomes, or None if it stays as it is."""
        if key in self.targets:
            return self.targets[key]
        return None if self.everyone_else is None or self.spared(key) else self.everyone_else


def is_attribute(name: str, spec: Spec) -> bool:
    return plain_key(name) in map(plain_key, filter(None, (*spec.by, spec.ethnicity)))


def label_map(name: str, spec: Spec) -> LabelMap:
    of_groups = is_attribute(name, spec)
    key = label_key if of_groups else plain_key
    pairs = [
        (value, tidy(target)) for column in setting_for(name, spec.map) for value, target in spec.map[column].items()
    ]
    targets: dict[str, str] = {}
    for value, target in pairs:
        if value != EVERYONE_ELSE and targets.setdefault(key(value), target) != target:
            raise InputError.of("mapped_twice", value=value, earlier=targets[key(value)], target=target)
    kept = {key(target) for _, target in pairs} | (set(map(key, spec.unknown)) if of_groups else set())
    return LabelMap(
        targets,
        dict(pairs).get(EVERYONE_ELSE),
        key,
        lambda other: other in kept or (is_unknown(other) if of_groups else other in MISSING),
    )


def mapped_values(ledger: Ledger, name: str) -> list[str]:
    values = ledger.columns[name].values
    renaming = label_map(name, ledger.spec)
    if not renaming:
        return values
    return [value if (target := renaming.target(renaming.key(value))) is None else target for value in values]


def nearest(key: str, keys: set[str]) -> str | None:
    """The value of which a key that never occurs looks like a mistyping. Numbers that differ are no mistyping."""
    digits = [character for character in key if character.isdigit()]
    alike = (other for other in keys if [character for character in other if character.isdigit()] == digits)
    close = get_close_matches(key, sorted(alike), n=1, cutoff=0.82) if len(key) > 3 else []
    return close[0] if close else None


def note_idle_entries(ledger: Ledger, name: str, keys: set[str]) -> None:
    """A saved map may list codes that this data lacks, but an entry that matches nothing may also be a slip."""
    renaming = label_map(name, ledger.spec)
    if idle := sorted(renaming.targets.keys() - keys):
        unmapped = keys - renaming.targets.keys()
        is_slip = len(idle) == len(renaming.targets) or any(nearest(key, unmapped) for key in idle)
        sentences = ("unused", "slip") if is_slip else ("unused",)
        ledger.note("map_unused", *sentences, warn=is_slip, name=name, idle=idle)


def placeholders(values: Sequence[str], word: str) -> dict[str, str]:
    """A map for a message to show. A guess in place of the word would be pasted as it stands."""
    return dict.fromkeys(values[:_MOST_PLACEHOLDERS], word)
