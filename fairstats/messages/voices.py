"""How a message names a setting: by its flag at the command line, and by its keyword in Python."""

import json
import re
import shlex
from collections.abc import Callable, Iterator
from typing import Any

Voice = Callable[[str, Any], str]
"""Writes a setting and its value, which is given as the keyword takes it. It is None where only the name is meant."""

# Python has methods for what the command line does with a result.
_METHODS = {
    "output": "save()",
    "full_analysis": 'save(document="analysis")',
    "listing": 'save(document="listing")',
    "workers_copy": 'save(document="workers_copy")',
    "authority_copy": 'save(document="authority_copy")',
    "per_split": "save_splits()",
    "per_split_format": "save_splits(formats=)",
    "per_split_document": "save_splits(document=)",
    "exhibits": "save_exhibits()",
    "backup": "save_backup()",
    "raises": "save_raises()",
    "fail_on": "matches()",
}


def keywords(setting: str, value: Any) -> str:
    """
    >>> print(keywords("min_per_group", 5), keywords("map", {"Race": {"X": "Asian"}}), keywords("by", None))
    min_per_group=5 map={"Race": {"X": "Asian"}} by=
    """
    return _METHODS.get(setting) or f"{setting}={'' if value is None else _literal(value)}"


def _literal(value: Any) -> str:
    if isinstance(value, bool):
        return str(value)
    text = json.dumps(value, ensure_ascii=False)
    return text if text.isprintable() else repr(value)


def flags(setting: str, value: Any) -> str:
    """
    >>> print(flags("min_per_group", 5), flags("drop", {"Status": ["On hold", "Left"]}), flags("adverse", True))
    --min-per-group 5 --drop "Status=On hold" --drop Status=Left --adverse
    """
    if value is None or isinstance(value, bool):
        return flag(setting if value is not False else f"no_{setting}")
    return " ".join(f"{flag(setting)} {shell_word(argument)}" for argument in arguments(value))


def flag(setting: str) -> str:
    return "--" + setting.replace("_", "-")


def arguments(value: Any) -> Iterator[str]:
    """A value as text, an item at a time, in the form that a setting reads."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from (f"{key}{':' if isinstance(inner, dict) else '='}{rest}" for rest in arguments(inner))
    else:
        yield from map(str, value if isinstance(value, list) else [value])


def shell_word(value: object) -> str:
    """An argument as it would be typed. Double quotes are the ones that sh, PowerShell and cmd.exe all remove.

    >>> print(shell_word("Sex=F"), shell_word("Left on:*=Yes"))
    Sex=F "Left on:*=Yes"
    >>> print(shell_word("Pay=$5"))
    'Pay=$5' (in cmd.exe, "Pay=$5")
    """
    text = str(value)
    if re.fullmatch(r"[\w.,/:=+-]+", text):
        return text
    if not text.isprintable():
        return repr(text)
    doubled = '"' + text.replace('"', '""') + '"'
    return f"{shlex.quote(text)} (in cmd.exe, {doubled})" if re.search(r'["$`!]|\\(\\|$)', text) else doubled
