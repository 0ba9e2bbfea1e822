"""A saved spec: an audit's settings, data and outputs in a TOML file."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fairstats.errors import InputError, suggestion
from fairstats.messages import Message
from fairstats.spec.joins import join_entries
from fairstats.spec.model import PATH_SETTINGS, Spec
from fairstats.spec.parsing import without_aliases
from fairstats.spec.values import local_path

SPEC_VERSION = 1

_PATH_LISTS = ("data", "output", "full_analysis", "listing", "workers_copy", "authority_copy", "raises")
_WORD_LISTS = ("fail_on", "per_split_format")
_WORDS = ("per_split_document",)
_FOLDERS = ("per_split", "exhibits", "backup")
_KEYS = ("spec_version", *_FOLDERS, *_PATH_LISTS, *_WORDS, *_WORD_LISTS, *Spec.model_fields)


@dataclass(frozen=True, slots=True)
class SavedSpec:
    """The contents of a spec file, with paths made relative to the working folder."""

    data: list[Path]
    settings: dict[str, Any]
    command: dict[str, Any]
    """What the command line does with the result: `output`, `fail_on` and the like."""


def is_spec_file(data: object) -> bool:
    return isinstance(data, str | Path) and Path(data).suffix.lower() == ".toml"


def read_spec_file(path: Path) -> SavedSpec:
    values = parse_toml(path)
    if "audits" in values:
        raise InputError.of("spec_is_a_review", path=path)
    return saved_spec(values, path)


def saved_spec(values: dict[str, Any], path: Path) -> SavedSpec:
    values = without_aliases(values)
    for key in values:
        if key not in _KEYS:
            hint = suggestion(key, _KEYS) or Message.of("see_help")
            raise InputError.of("spec_unknown_key", path=path, key=key, hint=hint)
    if values.pop("spec_version", SPEC_VERSION) != SPEC_VERSION:
        raise InputError.of("spec_too_new", path=path)
    for key in (*PATH_SETTINGS, *_FOLDERS):
        if key in values:
            values[key] = path.parent / local_path(_text(values[key], key, path))
    values |= {key: _text(values[key], key, path) for key in _WORDS if key in values}
    for key in (*_PATH_LISTS, *_WORD_LISTS):
        if key in values:
            items = values[key] if isinstance(values[key], list) else [values[key]]
            words = [_text(item, key, path) for item in items]
            values[key] = [path.parent / local_path(word) for word in words] if key in _PATH_LISTS else words
    if values.get("raises"):
        values["remedy"] = True
    if "join" in values:
        values["join"] = _relative_joins(values["join"], path)
    return SavedSpec(
        data=values.pop("data", []),
        settings={key: value for key, value in values.items() if key in Spec.model_fields},
        command={key: value for key, value in values.items() if key not in Spec.model_fields},
    )


def spec_text(spec: Spec) -> str:
    """Every setting that has a value, defaults included, as TOML that `fairstats audit` runs again."""
    import tomlkit

    return tomlkit.dumps({"spec_version": SPEC_VERSION} | stated_settings(spec))


def stated_settings(spec: Spec, only: set[str] | None = None) -> dict[str, Any]:
    values = spec.model_dump(mode="json", include=only, exclude_none=True, exclude=set(PATH_SETTINGS))
    return {key: value for key, value in values.items() if value not in ([], {})}


def parse_toml(path: Path) -> dict[str, Any]:
    try:
        text = path.read_text(encoding="utf-8-sig")
        return tomllib.loads(text)
    except OSError as error:
        raise InputError.of("spec_unreadable", path=path, cause=error.strerror) from None
    except UnicodeDecodeError:
        raise InputError.of("spec_not_utf8", path=path) from None
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = Message.of("line_is", line=text.split("\n")[int(place[1]) - 1].strip()[:200]) if place else None
        raise InputError.of("spec_not_toml", path=path, error=error, more=line) from None


def _relative_joins(value: object, path: Path) -> object:
    try:
        entries = join_entries(value)
    except ValueError:
        return value  # The check of the settings words what is wrong with it.
    return [entry | {"data": path.parent / local_path(_text(entry["data"], "join", path))} for entry in entries]


def _text(value: object, key: str, path: Path) -> str:
    if not isinstance(value, str):
        raise InputError.of("spec_needs_text", path=path, key=key, value=value)
    return value
