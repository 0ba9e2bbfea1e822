"""What the records say about a value, given its path of keys in the JSON."""

from functools import cache
from typing import Any, get_args, get_origin, get_type_hints

from pydantic import BaseModel

from fairstats.kinds.registry import KINDS
from fairstats.records import Record
from fairstats.results.audit import Results
from fairstats.results.review import Review


def _filings() -> dict[str, Any]:
    """By document, a record with the fields that it has in any kind of report."""
    records: dict[str, dict[Any, None]] = {}
    for filing in (filing for kind in KINDS.values() for filing in kind.filings):
        records.setdefault(filing.document, {})[get_type_hints(filing.contents)["return"]] = None
    return {document: type(document, tuple(bases), {}) for document, bases in records.items()}


_FILINGS = _filings()


@cache
def owners(keys: tuple[str, ...]) -> tuple[type[BaseModel] | None, ...]:
    """For each key, the record that it is a field of; None where it is a key of a mapping."""
    found: list[type[BaseModel] | None] = []
    holder: Any = Results if keys[0] in Results.model_fields or keys[0] in _FILINGS else Review
    for key in keys:
        if get_origin(holder) is dict:
            found.append(None)
            holder = _container(get_args(holder)[1])
        else:
            found.append(holder)
            field = holder.model_fields.get(key)
            holder = (holder is Results and _FILINGS.get(key)) or _container(field and field.annotation)
    return tuple(found)


def _container(annotation: Any) -> Any:
    """The mapping or the record in a type. An unknown field counts as a record with no fields."""
    if get_origin(annotation) is dict or (isinstance(annotation, type) and issubclass(annotation, BaseModel)):
        return annotation
    return next((found for found in map(_container, get_args(annotation)) if found is not Record), Record)


def may_be_absent(keys: tuple[str, ...]) -> bool:
    """Whether another release could lack this key: an optional field, but not a required one or a label of the data."""
    owner = owners(keys)[-1]
    if owner is None:
        return keys[-2] in ("reasons", "methods")
    return keys[-1] not in owner.model_fields or not owner.model_fields[keys[-1]].is_required()
