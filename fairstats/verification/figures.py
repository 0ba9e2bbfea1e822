"""Compares the results that a report carries with those of a re-run, value by value.

Under another fairstats, a difference in wording, in the order of records or in which fields exist is listed as
unchecked, since a field may have been taken out. But a result of an earlier release need not have the fields that were
added since, so its JSON can pass.
"""

import json
import math
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from fairstats.ingest.account import WITHHELD
from fairstats.records import Record, Trait, fields_with
from fairstats.spec import Spec
from fairstats.verification import simulation
from fairstats.verification.fields import is_new_in_1_2, may_be_absent, owners
from fairstats.verification.outcome import Difference

MISSING: Any = object()

_SAME_LIBRARIES, _OTHER_LIBRARIES = 1e-8, 1e-6
_NEGLIGIBLE = 1e-12
_P_VALUE = re.compile(r"p(_.*)?")
_FIGURE = re.compile(r"\d[\d.,]*")
_TEXT_FIELDS = frozenset({"reasons", "text", "reason", "dropped", "notes", "what", "cure", "level", "advice"})
_CAVEAT_LISTS = frozenset({"caveats", "conflicts", "notes"})
_NAMING_FIELDS = ("group", "name", "code", "stratum", "sex", "race", "job_title", "age", "part", "term")
_TABLE_FIELDS = ("by", "split", "stage", "outcome_class", "age_threshold", "kind")
_MOST_DIFFERENCES = 2_000


@dataclass(frozen=True, slots=True, kw_only=True)
class VersionChanges:
    """How the versions that a report names differ from those installed."""

    release: bool
    random_numbers: bool
    """Another fairstats or NumPy may draw other numbers from the same seed."""
    libraries: bool
    before_1_2: bool = False

    @classmethod
    def between(cls, reported: dict[str, str], installed: dict[str, str]) -> "VersionChanges":
        other = {name for name, version in installed.items() if reported.get(name) != version}
        return cls(
            release="fairstats" in other,
            random_numbers=bool(other & {"fairstats", "numpy"}),
            libraries=bool(other),
            before_1_2=reported.get("fairstats") in ("1.0.0", "1.1.0"),
        )


@dataclass(frozen=True, slots=True)
class _Place:
    keys: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    """The names of the analysis, the group and any other record around the value."""
    field: str = ""
    records: tuple[dict[str, Any], ...] = ()
    """The re-run's records around the value, outermost first."""

    def at(self, key: str, record: dict[str, Any]) -> "_Place":
        return _Place((*self.keys, key), self.names, f"{self.field}.{key}".lstrip("."), (*self.records, record))

    def within(self, name: str) -> "_Place":
        owner = self.field.removesuffix("analyses").removesuffix("groups").strip(".")
        return replace(self, names=(*self.names, f"{owner} {name}".strip()), field="")

    def __str__(self) -> str:
        return "; ".join(filter(None, (*self.names, self.field)))


@dataclass
class FigureCheck:
    spec: Spec
    changed: VersionChanges
    skipped_paths: Collection[tuple[str, ...]] = ()
    """Paths of keys that are not compared."""
    uncounted_paths: Collection[tuple[str, ...]] = ()
    """Paths of keys under which a difference is listed, but not counted."""
    audit_specs: Mapping[str, Spec] = field(default_factory=dict)
    """In a review, each audit's."""
    differences: list[Difference] = field(default_factory=list)
    uncounted: list[Difference] = field(default_factory=list)
    simulated: int = 0
    """Figures that agree only within simulation error."""
    unshared_fields: set[str] = field(default_factory=set)
    """Fields that only one side has, and that cannot be put down to the release that the report names."""
    _lacks_new: set[str] = field(default_factory=set)
    _has_new: bool = False

    def compare(self, reported: dict[str, Any], expected: dict[str, Any]) -> None:
        self._walk(reported, expected, _Place())
        # An earlier release wrote none of the new fields. A report that has only some has had the others taken out.
        if self._has_new:
            self.unshared_fields |= self._lacks_new

    def _add(self, difference: Difference, place: _Place, *, is_uncounted: bool = False) -> None:
        is_uncounted = is_uncounted or any(place.keys[: len(keys)] == keys for keys in self.uncounted_paths)
        (self.uncounted if is_uncounted else self.differences).append(difference)

    def _walk(self, reported: Any, expected: Any, place: _Place) -> None:
        if place.keys in self.skipped_paths or len(self.differences) >= _MOST_DIFFERENCES:
            return
        if self.changed.before_1_2 and place.keys and is_new_in_1_2(place.keys):
            if reported is MISSING:
                self._lacks_new.add(place.keys[-1])
                return
            self._has_new = True
        if isinstance(reported, dict) and isinstance(expected, dict):
            for key in expected | reported:
                self._walk(reported.get(key, MISSING), expected.get(key, MISSING), place.at(key, expected))
        elif isinstance(reported, list) and isinstance(expected, list) and _are_records(expected or reported):
            self._records(reported, expected, place)
        elif not self._is_same(reported, expected, place):
            self._classify(reported, expected, place)

    def _records(self, reported: list[Any], expected: list[Any], place: _Place) -> None:
        theirs, ours = dict(_named(reported)), dict(_named(expected))
        for name in ours | theirs:
            if name in ours and name in theirs:
                self._walk(theirs[name], ours[name], place.within(name))
                continue
            found = Difference.at(str(place.within(name)), *(_entry(side.get(name)) for side in (theirs, ours)))
            self._add(found, place, is_uncounted=self.changed.release and place.keys[-1] in _CAVEAT_LISTS)
        shared = [[name for name in one if name in other] for one, other in ((theirs, ours), (ours, theirs))]
        if shared[0] != shared[1]:
            found = Difference.at(f"the order of {place}", "; ".join(shared[0]), "; ".join(shared[1]))
            self._add(found, place, is_uncounted=self.changed.release)

    def _is_same(self, reported: Any, expected: Any, place: _Place) -> bool:
        if isinstance(reported, list) and isinstance(expected, list):
            pairs = zip(reported, expected, strict=False)
            return len(reported) == len(expected) and all(self._is_same(one, other, place) for one, other in pairs)
        if isinstance(expected, float) and _is_number(reported):
            is_p = any(map(_P_VALUE.fullmatch, place.keys[-2:]))
            tolerance = _OTHER_LIBRARIES if self.changed.libraries else _SAME_LIBRARIES
            return math.isclose(reported, expected, rel_tol=tolerance, abs_tol=0 if is_p else _NEGLIGIBLE)
        return bool(reported == expected) and isinstance(reported, bool) == isinstance(expected, bool)

    def _classify(self, reported: Any, expected: Any, place: _Place) -> None:
        found = Difference.at(str(place), shown(reported), shown(expected))
        if self.changed.release and MISSING in (reported, expected) and may_be_absent(place.keys):
            self.unshared_fields.add(place.keys[-1])
        elif self.changed.random_numbers and self._is_simulation_error(reported, expected, place):
            self.simulated += 1
        elif self.changed.release and place.keys[-1] == "sha256" and WITHHELD in (reported, expected):
            # Releases differ in which fingerprints they withhold.
            self.uncounted.append(found)
        else:
            self._add(found, place, is_uncounted=self._is_rewording(reported, expected, place))

    def _is_simulation_error(self, reported: Any, expected: Any, place: _Place) -> bool:
        models = owners(place.keys)
        depth = max(at for at, model in enumerate(models) if model)
        model, name, record = models[depth] or Record, place.keys[depth], place.records[depth]
        if name in fields_with(Trait.BOOTSTRAPPED, model) and _is_interval(reported) and _is_interval(expected):
            spec = self.audit_specs[place.keys[1]] if self.audit_specs else self.spec
            return simulation.interval_agrees(reported, record, place.records[-2], spec)
        if name not in fields_with(Trait.SIMULATED, model):
            return False
        if isinstance(expected, bool):
            # The p-value beside it is checked; whether one draw happened to reach the data is not.
            return isinstance(reported, bool)
        if (draws := getattr(model.model_validate(record), "draws", None)) is None:
            return False
        if not (_is_number(reported) and _is_number(expected)):
            # Other draws may call for another method, with or without an error of its own.
            return isinstance(expected, str) or (name == "standard_error" and MISSING in (reported, expected))
        return simulation.p_values_agree(name, reported, expected, draws)

    def _is_rewording(self, reported: Any, expected: Any, place: _Place) -> bool:
        if "settings" in place.keys[:3:2] or not _TEXT_FIELDS & set(place.keys[-2:]):
            return False
        if self.changed.release:
            return all(isinstance(side, str | list) for side in (reported, expected))
        # The same release words a sentence the same way, but may quote a simulated figure in it.
        are_texts = isinstance(reported, str) and isinstance(expected, str)
        return self.changed.random_numbers and are_texts and _FIGURE.sub("", reported) == _FIGURE.sub("", expected)


def shown(value: Any) -> str:
    if value is MISSING:
        return "nothing"
    if isinstance(value, float):
        return f"{value:.10g}"
    if _is_interval(value):
        return f"[{', '.join(map(shown, value))}]"
    return json.dumps(value, ensure_ascii=False, default=str)


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _is_interval(value: Any) -> bool:
    return isinstance(value, list) and len(value) == 2 and all(end is None or _is_number(end) for end in value)


def _are_records(items: list[Any]) -> bool:
    return bool(items) and isinstance(items[0], dict)


def _entry(record: Any) -> str:
    if record is None:
        return "nothing"
    return shown(record["text"]) if isinstance(record, dict) and "text" in record else "an entry"


def _named(records: list[Any]) -> Iterator[tuple[str, Any]]:
    """Records are matched by what they are about, so that one that is missing does not shift all the others."""
    seen: dict[str, int] = {}
    for record in records:
        name = _name(record) if isinstance(record, dict) else ""
        seen[name] = seen.get(name, 0) + 1
        yield name if name and seen[name] == 1 else f"{name} no. {seen[name]}".strip(), record


def _name(record: dict[str, Any]) -> str:
    parts = []
    for key in _TABLE_FIELDS:
        if (value := record.get(key)) and value not in ("pooled", "file"):
            labels = value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
            words = " and ".join(map(str, labels))
            parts.append(words if key == "kind" else f"{key.replace('_', ' ')} {words}")
    # What a control explains is also a `part`, but it is a figure, whose last digits may differ.
    of_driver = ("column",) if "spread" in record else ("value",) if "stands_out" in record else ()
    parts += [f"“{record[key]}”" for key in (*_NAMING_FIELDS, *of_driver) if isinstance(record.get(key), str | int)]
    return ("analysis " if "groups" in record and "code" not in record else "") + ", ".join(parts)
