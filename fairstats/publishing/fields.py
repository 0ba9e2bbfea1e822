"""A record cut down to the fields that say that they may be published, or without some that it had."""

from collections.abc import Iterable
from typing import Any, TypeVar

from fairstats.records import Record, Trait, fields_with

_Record = TypeVar("_Record", bound=Record)


def published(record: _Record, part: type[_Record] | None = None, /, **replaced: Any) -> _Record:
    """The record, or the `part` of it that a base class holds, with its public fields and those given."""
    kind = part or type(record)
    values = {name: getattr(record, name) for name in fields_with(Trait.PUBLIC, kind)}
    kept = {name: published(value) if isinstance(value, Record) else value for name, value in values.items()}
    if "reasons" in kind.model_fields:
        kept["reasons"] = {name: why for name, why in vars(record)["reasons"].items() if name in kept}
    return kind(**kept | replaced)


def withheld(record: _Record, fields: Iterable[str], why: str) -> _Record:
    """The record with null, and a reason, in place of those of the fields that it has."""
    names = [name for name in fields if getattr(record, name) is not None]
    reasons = vars(record)["reasons"] | dict.fromkeys(names, why)
    return record.model_copy(update=dict.fromkeys(names) | {"reasons": reasons})
