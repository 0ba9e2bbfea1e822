"""What a rule gives: a doubt about the data, with the readings that would settle it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import getitem
from typing import Any

from fairstats.ingest.labels import plain_key
from fairstats.ingest.question import Answer
from fairstats.messages import catalogue, worded
from fairstats.records import Caveat
from fairstats.spec import Spec


@dataclass(frozen=True, slots=True)
class OtherReading:
    """Another way to read the data, as the settings that express it."""

    name: str
    """That of its wording, among the doubt's `answers`."""
    add: Mapping[str, Any] = field(default_factory=dict)
    """Each joins what the setting holds already."""
    put: Mapping[str, Any] = field(default_factory=dict)
    """Each takes the place of what it holds."""
    is_likely: bool = True
    """One that is not is offered as an answer, but is no reason to ask."""
    words: Mapping[str, object] = field(default_factory=dict)
    """Parameters of its wording, where several readings share that."""

    def settings(self, spec: Spec) -> dict[str, Any]:
        """The whole new value of each setting that it touches."""
        return {**merged(spec.model_dump(mode="json", include=set(self.add)), self.add), **self.put}


@dataclass(frozen=True, slots=True, kw_only=True)
class Doubt:
    code: str
    """That of its wording in `messages/caveats.toml`."""
    column: str
    readings: Sequence[OtherReading]
    """The likeliest first. With none, no setting can mend it, and it is always asked about."""
    values: Mapping[str, int] = field(default_factory=dict)
    """Those in doubt, with their rows. With none, the doubt is about the whole column."""
    always_matters: bool = False
    """It would make figures or words wrong, whatever the conclusions are."""
    only_to_reveal: bool = False
    """The other reading may be the very practice at issue, so it matters only where it shows a gap that was masked."""
    is_no_group: bool = False
    """Its values may be no groups at all, so it matters wherever the report measures against them."""
    turns_every_gap: bool = False
    """It is about which way is bad, so nothing else can be concluded before it is settled."""
    words: Mapping[str, object] = field(default_factory=dict)
    """Further parameters of its wording."""

    @classmethod
    def of(
        cls,
        code: str,
        column: str,
        *readings: OtherReading,
        values: Mapping[str, int] | None = None,
        always_matters: bool = False,
        **words: object,
    ) -> "Doubt":
        return cls(
            code=code, column=column, readings=readings, values=values or {}, always_matters=always_matters, words=words
        )

    @property
    def confirmation(self) -> OtherReading:
        """The answer that the data are right as they were read."""
        return OtherReading(
            "confirm", add={"confirm": [f"{self.column}={each}" for each in self.values] or [self.column]}
        )

    def is_confirmed(self, spec: Spec) -> bool:
        said = set(map(_key, spec.confirm))
        return _key(self.column) in said or said >= set(map(_key, self.confirmation.add["confirm"]))

    def is_settled_with(self, other: "Doubt") -> bool:
        """Whether the two have the same answers, so that one question serves."""
        return bool(self.readings) and (self.readings, self.confirmation) == (other.readings, other.confirmation)

    def worded(self, *keys: str, **words: object) -> str:
        text = reduce(getitem, keys, catalogue("caveats")[self.code])
        return worded(text, **self._parameters, **words)

    def caveat(self, *, warn: bool) -> Caveat:
        """What was assumed."""
        caveat = Caveat.of(self.code, **self._parameters)
        return caveat.model_copy(update={"level": "warning" if warn else "note"})

    @property
    def _parameters(self) -> dict[str, Any]:
        return {"name": self.column, "values": list(self.values), **self.words}


def merged(own: Any, added: Any) -> Any:
    """Settings with more put in their lists and tables.

    >>> merged({"drop": {"Status": ["Left"]}}, {"drop": {"Status": ["Left", "Withdrew"]}, "blank": "no"})
    {'drop': {'Status': ['Left', 'Withdrew']}, 'blank': 'no'}
    """
    if isinstance(own, Mapping) and isinstance(added, Mapping):
        return {**own, **{key: merged(own.get(key), value) for key, value in added.items()}}
    return [*own, *(each for each in added if each not in own)] if isinstance(own, list) and added else added


def answered(settings: Mapping[str, Any], answers: Iterable[Answer]) -> dict[str, Any]:
    """The settings with those of the answers, all to questions that were put together, in their place."""
    chosen: dict[str, Any] = reduce(merged, (each.settings for each in answers), {})
    return {**settings, **chosen}


def _key(entry: str) -> tuple[str, ...]:
    return tuple(map(plain_key, entry.split("=")))
