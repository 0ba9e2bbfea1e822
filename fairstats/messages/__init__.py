"""A message is a code and its parameters. The files beside this one word each code, once."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib import resources
from string import Formatter
from typing import Any, Literal, NamedTuple, Self

from fairstats import display
from fairstats.messages.voices import Voice, flags, shell_word

Catalogue = Literal["caveats", "errors", "reasons"]


class RowCount(int):
    """A count that {n:people} words as rows, because some people have several."""


_FORMATS: dict[str, Callable[..., str]] = {
    "cell": lambda text: display.quoted([text]),
    "count": display.counted,
    "document": lambda name: name.replace("workers_", "workers' ").replace("authority_", "authority's "),
    "each_group": lambda names: f"each of {display.names(names)}" if names[1:] else f"the {display.names(names)} group",
    "listed": display.listed,
    "named": display.named,
    "names": display.names,
    "people": lambda count: display.counted(count, "row" if isinstance(count, RowCount) else "person"),
    "percent": display.percent,
    "quoted": lambda values, most=12: display.quoted(values, most=int(most)),
    "setting_percent": display.setting_percent,
    "shell": shell_word,
}
"""What may follow the colon in a placeholder, besides Python's own formats. Some take a word, as in {n:count row}."""

_MARKED = re.compile(r"`(--[^`]+)`")


class _Formatter(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        name, *words = format_spec.split(" ", 1)
        return _FORMATS[name](value, *words) if name in _FORMATS else format(value, format_spec)


_FORMATTER = _Formatter()


@cache
def catalogue(name: Catalogue) -> dict[str, Any]:
    return tomllib.loads((resources.files(__name__) / f"{name}.toml").read_text(encoding="utf-8"))


def worded(text: str, /, **parameters: object) -> str:
    """Fill a catalogue's text, whose line breaks are only for its reader. Its settings are written as flags."""
    return _FORMATTER.vformat(_MARKED.sub(r"\1", " ".join(text.split())), (), parameters)


def reason(code: str, /, **parameters: object) -> str:
    """The sentence that says why a figure does not exist."""
    return worded(catalogue("reasons")[code], **parameters)


class Mention(NamedTuple):
    """A setting that a message names, with the value that its keyword would take, or None."""

    setting: str
    value: Any


_Part = str | tuple[Mention, ...]


@dataclass(frozen=True)
class Message:
    """An entry of `errors.toml`, filled in but for the settings that it names, which wait for a voice."""

    code: str
    setting: str | None
    parts: tuple[_Part, ...]

    @classmethod
    def of(cls, code: str, /, **parameters: object) -> Self:
        return cls._read(code, catalogue("errors")[code], parameters)

    @classmethod
    def of_advice(cls, code: str) -> Self | None:
        """A caveat's advice, if it names a setting. A result stores it in flags."""
        advice = catalogue("caveats")[code].get("advice")
        return cls._read(code, advice, {}) if isinstance(advice, str) and _MARKED.search(advice) else None

    @classmethod
    def _read(cls, code: str, entry: str | dict[str, str], parameters: Mapping[str, object]) -> Self:
        entry = {"text": entry} if isinstance(entry, str) else entry
        parts: list[_Part] = []
        for place, piece in enumerate(_MARKED.split(" ".join(entry["text"].split()))):
            if place % 2:
                parts.append(tuple(_mention(marked, parameters) for marked in piece[2:].split(" --")))
            else:
                parts += _filled(piece, parameters)
        first = next((part[0].setting for part in parts if isinstance(part, tuple)), "")
        return cls(code, worded(entry.get("about", first), **parameters) or None, tuple(parts))

    def __str__(self) -> str:
        """As a document prints it."""
        return self.worded(flags)

    def followed_by(self, other: "Message") -> Self:
        return replace(self, parts=(*self.parts, " ", *other.parts))

    def mentions(self, setting: str) -> bool:
        return any(mention.setting == setting for part in self.parts if isinstance(part, tuple) for mention in part)

    def worded(self, voice: Voice) -> str:
        between = " " if voice is flags else ", "
        return "".join(
            part if isinstance(part, str) else between.join(voice(*mention) for mention in part) for part in self.parts
        )


def _filled(text: str, parameters: Mapping[str, object]) -> Iterator[_Part]:
    for literal, field, form, conversion in _FORMATTER.parse(text):
        yield literal
        if field is None:
            continue
        value = _FORMATTER.convert_field(_FORMATTER.get_field(field, (), parameters)[0], conversion)
        if form == "more":
            for sentence in filter(None, value if isinstance(value, list) else [value]):
                yield from (" ", *_parts(sentence))
        elif form == "clauses":
            for place, clause in enumerate(value):
                yield from ("; " if place else "", *_parts(clause))
        elif form == "settings":
            for place, setting in enumerate(value):
                yield from (
                    " or " if place else "",
                    (setting if isinstance(setting, Mention) else Mention(setting, None),),
                )
        else:
            yield from [_FORMATTER.format_field(value, form)] if form else _parts(value)


def _parts(value: object) -> tuple[_Part, ...]:
    """A message or an error inside another keeps its settings."""
    message = getattr(value, "message", value)
    return message.parts if isinstance(message, Message) else (str(value),)


def _mention(marked: str, parameters: Mapping[str, object]) -> Mention:
    """Read `map {name}:{text}=Asian`. It is split before it is filled, since a user's text may hold : or = too."""
    name, has_value, argument = marked.partition(" ")
    *keys, last = re.split("[:=]", argument)
    value = _value(last, parameters) if has_value else None
    for key in reversed(keys):
        value = {worded(key, **parameters): value}
    return Mention(worded(name, **parameters).replace("-", "_"), value)


def _value(text: str, parameters: Mapping[str, object]) -> Any:
    if re.fullmatch(r"\{\w+\}", text) and isinstance(value := parameters[text[1:-1]], int | float | list | dict):
        return value
    return json.loads(text) if re.fullmatch(r"true|false|[\d.]+", text) else worded(text, **parameters)
