"""Which columns a spec needs, and how they are found among those of an input."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from fairstats.errors import InputError, suggestion
from fairstats.ingest.labels import plain_key
from fairstats.messages import Message
from fairstats.spec import Spec

DERIVED_AGE = "age"
_ROLES = (
    *("decision", "score", "furthest_stage", "stage", "count", "total", "not_selected_column", "by", "ethnicity"),
    *("birth_date", "keep", "drop", "split", "date_column", "id", "strata", "actual", "control", "age", "job_title"),
    *("also_selected", "expected", "amount", "bonus", "full_pay", "hours", "fte", "worker_category"),
    *("pay_basis", "on_leave", "alternative", "component"),
    # Last, so that a column is a driver's only if nothing else reads it.
    "driver",
)


@dataclass(frozen=True)
class Request:
    """What a reader is asked for."""

    spec: Spec
    wanted: dict[str, str] = field(default_factory=dict)
    """Each column as the spec spells it, with the setting that names it. Empty asks for every column."""
    optional: dict[str, str] = field(default_factory=dict)
    """Columns to read if the input has them. With joins, another table may."""
    keys: frozenset[str] = frozenset()
    """The columns that serve only as a join's key."""
    elsewhere: tuple[str, ...] = ()
    """The names of the joined tables' columns, for a message."""
    doubts: tuple[Message, ...] = ()
    """Why the names of the columns may have been misread, for a message."""
    sampled_cells: int = 0
    """About how many cells to keep of whole rows, unused columns too."""
    samples_more_of_sheets: bool = False
    """A whole sample lets other readings be tried without reading again, which for a workbook is slow."""
    joined_amounts: tuple[str, ...] = ()
    """The audit's columns of pay or prices, for a joined table, whose spec is only its own."""
    traces_records: bool = False
    """Whether to keep where each record was counted, at a cost in memory that grows with the rows."""
    names_seen: list[str] = field(default_factory=list, compare=False)

    @classmethod
    def of(cls, spec: Spec) -> "Request":
        wanted: dict[str, str] = {}
        for name, setting in named_columns(spec):
            wanted.setdefault(name, setting)
        for setting in ("map", "bands"):
            for name in getattr(spec, setting):
                if plain_key(name) not in map(plain_key, wanted):
                    hint = suggestion(name, wanted) or Message.of("give_column_a_role")
                    raise InputError.of("column_unused", setting=setting, name=name, hint=hint)
        if spec.birth_date:
            wanted = {name: role for name, role in wanted.items() if not is_derived_age(name, spec)}
        return cls(spec, wanted)

    @property
    def amount_columns(self) -> tuple[str, ...]:
        return self.spec.amount_columns or self.joined_amounts

    @property
    def count_columns(self) -> tuple[str, ...]:
        """The columns that hold numbers of people; none where a row is one person."""
        spec = self.spec
        if spec.total or spec.not_selected_column:
            return tuple(filter(None, (spec.total, spec.not_selected_column, *(spec.stages or [spec.decision]))))
        return (spec.count,) if spec.count else ()

    @property
    def only_drivers(self) -> frozenset[str]:
        """The columns that serve only as drivers. Whatever else looks at a row takes them for unused."""
        return frozenset(name for name, setting in self.wanted.items() if setting == "driver")

    def found_among(self, names: Sequence[str]) -> int:
        keys = set(map(plain_key, names))
        return sum(plain_key(name) in keys for name in self.wanted)

    def asked_of(self, names: Sequence[str]) -> dict[str, str]:
        """The wanted columns, and the optional ones that an input with these names has."""
        keys = set(map(plain_key, names))
        return self.wanted | {name: setting for name, setting in self.optional.items() if plain_key(name) in keys}

    def locate(self, names: Sequence[str], source: str, cure: Iterable[Message] = ()) -> dict[str, int]:
        """The place of each wanted column among an input's column names."""
        if not self.wanted:
            return {name.strip(): names.index(name) for name in names if name.strip()}
        keys = [plain_key(name) for name in names]
        self.names_seen[:] = names
        places = {}
        for name, setting in self.asked_of(names).items():
            key = plain_key(name)
            alike = [place for place, other in enumerate(keys) if other == key]
            found = [place for place in alike if names[place].strip() == name.strip()] or alike
            if not found:
                raise self.missing(name, names, source, cure)
            if len(found) > 1:
                raise InputError.of(
                    "column_name_repeated",
                    source=source,
                    count=len(found),
                    name=name,
                    places=" and ".join(str(place + 1) for place in found),
                    setting=setting,
                )
            places[name] = found[0]
        return places

    def missing(self, name: str, names: Sequence[str], source: str, cure: Iterable[Message] = ()) -> InputError:
        named = [other.strip() for other in names if other.strip()]
        hint = suggestion(name, (*named, *(other for other in self.elsewhere if plain_key(other) != plain_key(name))))
        if self.wanted[name] == "age":
            cure = [Message.of("name_age_column")]
        listing = Message.of("columns_are", names=named) if named else None
        more = [hint, listing] if hint else [listing, *cure]
        if self.elsewhere:
            more.append(Message.of("joined_columns_are", names=dict.fromkeys(filter(str.strip, self.elsewhere))))
        more += self.doubts
        return InputError.of("no_such_column", source=source, name=name, setting=self.wanted[name], more=more)


def is_derived_age(name: str, spec: Spec) -> bool:
    return bool(spec.birth_date) and plain_key(name) == DERIVED_AGE and name != spec.birth_date


def quotable(text: str, name: str, spec: Spec) -> str:
    """A cell for a message. Of someone's pay or price, only the form is shown: $##,###."""
    return re.sub(r"\d", "#", text) if plain_key(name) in map(plain_key, spec.amount_columns) else text


def match_column(place: int) -> str:
    """The raw tally's column that says whether a row was found in a joined table."""
    return f"\0join {place}"


def setting_for(column: str, settings: Mapping[str, object]) -> list[str]:
    """The keys of a setting such as `map` or `bands` that name this column."""
    return [name for name in settings if plain_key(name) == plain_key(column)]


def named_columns(spec: Spec) -> Iterator[tuple[str, str]]:
    for setting in _ROLES:
        value = getattr(spec, setting)
        if value and not (setting == "stage" and spec.furthest_stage):
            for name in [value] if isinstance(value, str) else value:
                yield name, setting
