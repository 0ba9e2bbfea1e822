"""The kinds of value that a setting holds. Each accepts its flag's text as well as its TOML and Python forms."""

import datetime
import re
from collections.abc import Iterable, Mapping
from os import PathLike, fspath
from os.path import expanduser
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator

SOLE_ATTRIBUTE = ""
"""Stands for the column in `--reference White`, until it is known that there is only one `by` column."""


def local_path(path: str | PathLike[str]) -> Path:
    """Outside a shell nothing expands ~, and an output would go into a folder of that name."""
    return Path(expanduser(path))  # noqa: PTH111 - unlike Path.expanduser, it accepts Excel's ~$name.xlsx


def shown_path(path: str) -> str:
    """As valid text, even where the locale could not decode it."""
    return path.encode(errors="surrogateescape").decode(errors="replace")


def _text(value: Any) -> Any:
    if isinstance(value, PathLike):
        return fspath(value)
    if isinstance(value, bool):
        return str(value).lower()
    if value is None or isinstance(value, Iterable):
        return value
    return str(value)


def _cell(value: Any) -> Any:
    """Python's ways to say that a value is missing all mean an empty cell."""
    is_missing = not isinstance(value, Iterable) and str(value) in ("None", "nan", "<NA>", "NaT")
    return "" if is_missing else _text(value)


def _items(value: Any) -> list[Any]:
    if value is None:
        return []
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str | Mapping) else [value]


def _distinct(values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(values))


def _pairs(value: Any, form: str, *, bare_key: str | None = None) -> list[tuple[str, Any]]:
    if isinstance(value, Mapping):
        return [(_text(key), item) for key, item in value.items()]
    pairs = []
    for item in _items(value):
        key, equals, rest = str(item).partition("=")
        if equals:
            pairs.append((key, rest))
        elif bare_key is not None:
            pairs.append((bare_key, key))
        else:
            raise ValueError(f"write it as {form}")
    return pairs


def _once_each(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, item in pairs:
        if found.setdefault(key, item) != item:
            raise ValueError(f"it is given as both {found[key]!r} and {item!r}; keep one")
    return found


def _filters(value: Any) -> dict[str, list[Any]]:
    filters: dict[str, list[Any]] = {}
    for column, wanted in _pairs(value, "COLUMN=VALUE"):
        filters.setdefault(column, []).extend([""] if wanted is None else map(_cell, _items(wanted)))
    return filters


def _column_values(value: Any) -> list[Any]:
    if isinstance(value, Mapping):
        return [f"{column}={each}" for column, values in _filters(value).items() for each in values]
    return _items(value)


def _comma_separated(value: Any) -> list[Any]:
    return [part for item in _items(value) for part in (item.split(",") if isinstance(item, str) else [item])]


def _ascending(edges: tuple[Any, ...]) -> tuple[Any, ...]:
    if not edges or list(edges) != sorted(set(edges)):
        raise ValueError("give one or more numbers in rising order, such as 40,50")
    return edges


def _nested(value: Any, form: str) -> dict[str, Any]:
    """Read `COLUMN:KEY=VALUE` items; the column may be left out where there is only one attribute."""
    if isinstance(value, Mapping):
        if value and not any(isinstance(inner, Mapping) for inner in value.values()):
            return {SOLE_ATTRIBUTE: value}
        return {_text(column): inner for column, inner in value.items()}
    by_column: dict[str, list[tuple[str, str]]] = {}
    for item in _items(value):
        left, equals, right = str(item).rpartition("=")
        if not equals:
            raise ValueError(f"write it as {form}")
        column, key = left.split(":", 1) if ":" in left else (SOLE_ATTRIBUTE, left)
        by_column.setdefault(column, []).append((key, right))
    return {column: _once_each(pairs) for column, pairs in by_column.items()}


def _by_split(value: Any) -> dict[str, Any]:
    if isinstance(value, Mapping):
        return {_text(split): inner for split, inner in value.items()}
    splits: dict[str, list[str]] = {}
    for split, rest in _pairs(value, "SPLIT=COLUMN:GROUP=SHARE"):
        splits.setdefault(split, []).append(rest)
    return splits


def _share(value: Any) -> Any:
    if isinstance(value, str) and value.strip().endswith("%"):
        return float(value.strip()[:-1] + "e-2")
    return value


def _day(value: Any) -> Any:
    if isinstance(value, datetime.datetime):
        return value.date()
    if value is None or isinstance(value, datetime.date) or re.fullmatch(r"\d{4}-\d\d-\d\d", str(value)):
        return value
    raise ValueError("write the date as YYYY-MM-DD, such as 2026-03-31")


def _day_or_words(value: Any) -> Any:
    """Figures alone must be a year or a whole date, so that 03/04/2025 is never published in doubt."""
    if isinstance(value, str | int) and re.search(r"[^\W\d]|^\s*(\d{4})?\s*$", str(value)):
        return str(value)
    day = _day(value)
    return datetime.date.fromisoformat(day) if isinstance(day, str) else day


InputFormat = Literal["csv", "xlsx", "xlsb", "xls", "ods", "parquet", "jsonl", "dta"]
Text = Annotated[str, BeforeValidator(_text)]
Cell = Annotated[str, BeforeValidator(_cell)]
Lines = Annotated[tuple[Text, ...], BeforeValidator(_items)]
Names = Annotated[Lines, AfterValidator(_distinct)]
ColumnValues = Annotated[tuple[Text, ...], BeforeValidator(_column_values), AfterValidator(_distinct)]
Share = Annotated[float, BeforeValidator(_share)]
Day = Annotated[datetime.date, BeforeValidator(_day)]
DayOrWords = Annotated[datetime.date | str, BeforeValidator(_day_or_words)]
Edges = Annotated[tuple[float, ...], BeforeValidator(_comma_separated), AfterValidator(_ascending)]
Ages = Annotated[tuple[int, ...], BeforeValidator(_comma_separated), AfterValidator(_ascending)]
Filters = Annotated[dict[str, Names], BeforeValidator(_filters)]
Bands = Annotated[dict[str, Edges], BeforeValidator(lambda value: _once_each(_pairs(value, "COLUMN=40,50")))]
References = Annotated[
    dict[str, Text], BeforeValidator(lambda value: _once_each(_pairs(value, "COLUMN=GROUP", bare_key=SOLE_ATTRIBUTE)))
]
ColumnLabels = Annotated[dict[str, Text], BeforeValidator(lambda value: _once_each(_pairs(value, "COLUMN=TEXT")))]
Variables = Annotated[dict[str, Text], BeforeValidator(lambda value: _once_each(_pairs(value, "NAME=TEXT")))]
LabelMaps = Annotated[dict[str, dict[Cell, Cell]], BeforeValidator(lambda value: _nested(value, "COLUMN:VALUE=GROUP"))]
Benchmarks = Annotated[
    dict[str, dict[Text, Share]], BeforeValidator(lambda value: _nested(value, "COLUMN:GROUP=SHARE"))
]
SplitBenchmarks = Annotated[dict[str, Benchmarks], BeforeValidator(_by_split)]
