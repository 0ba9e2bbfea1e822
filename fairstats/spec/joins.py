"""The `join` setting. A spec holds only each table's name, so that no stored report can point to a file."""

import re
from collections.abc import Mapping
from os import PathLike, fspath
from pathlib import PurePath
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, SerializerFunctionWrapHandler, model_serializer

from fairstats.spec.values import InputFormat, Names, Text, shown_path

_FORM = 'write it as FILE=COLUMN, or as { data = "FILE", on = "COLUMN" }'


def _key_pairs(value: Any) -> Any:
    if isinstance(value, Mapping):
        return value
    return {name: name for name in (value if isinstance(value, list | tuple) else [value])}


class Join(BaseModel):
    """One table in which each row is looked up."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    data: str
    on: Annotated[dict[Text, Text], BeforeValidator(_key_pairs), Field(min_length=1)]
    """Each column of the key, with its name in the joined table."""
    found: Text | None = None
    columns: Names | None = None
    """The columns to take from this table and no other. Unless given, those that no earlier table has."""
    input_format: InputFormat | None = None
    sheet: Text | None = None
    header_row: int | None = Field(None, ge=1)
    separator: Text | None = None
    encoding: Text | None = None

    @model_serializer(mode="wrap")
    def _only_given(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {name: value for name, value in serialize(self).items() if value is not None}


def join_entries(value: Any) -> list[dict[str, Any]]:
    """The setting in any of its forms as a list of entries, whose `data` are still the paths or frames given.

    >>> join_entries("year=2026/leavers.csv=Employee ID=Worker")
    [{'data': 'year=2026/leavers.csv', 'on': {'Employee ID': 'Worker'}}]
    """
    items = value if isinstance(value, list | tuple) else [] if value is None else [value]
    return list(map(_entry, items))


def _entry(item: Any) -> dict[str, Any]:
    if isinstance(item, Join):
        return item.model_dump()
    if isinstance(item, str) and (parts := re.fullmatch(r"(.*\.\w+|[^=]+)=([^=]+)(?:=([^=]+))?", item)):
        return {"data": parts[1], "on": {parts[2]: parts[3] or parts[2]}}
    if not isinstance(item, Mapping) or item.get("data") is None or item.get("on") is None:
        raise ValueError(_FORM)
    if unknown := [key for key in item if key not in Join.model_fields]:
        raise ValueError(f"a join has no {unknown[0]!r}, but only {', '.join(Join.model_fields)}")
    if isinstance(item["data"], list | tuple):
        raise ValueError("a join takes one file or frame as its data")
    return dict(item)


def _named(value: Any) -> list[dict[str, Any]]:
    return [entry | {"data": _name(entry["data"], number)} for number, entry in enumerate(join_entries(value), 1)]


def _name(data: Any, number: int) -> str:
    if not isinstance(data, str | PathLike):
        return f"frame of join {number}"
    return shown_path(PurePath(fspath(data)).name or fspath(data))


Joins = Annotated[tuple[Join, ...], BeforeValidator(_named)]
