"""Errors in the page's words: a setting is named by the label of its field, and never by a flag."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Any

from fairstats.errors import InputError, ReportWarning
from fairstats.messages import Message
from fairstats.messages.voices import arguments
from fairstats.records import Caveat, Record

WORDS: dict[str, Any] = tomllib.loads((resources.files(__package__) / "words.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True, slots=True)
class Problem:
    text: str
    field: str | None = None


class RefusedError(Exception):
    """What was entered cannot be used."""

    def __init__(self, *problems: Problem) -> None:
        self.problems = problems


FAULT = Problem(
    "This is a fault in fairstats, and not in your files. Please report it, with the lines that it printed in the "
    "window where it was started."
)
STOPPED = Problem("The work stopped before it had finished, perhaps because the computer ran out of memory.")


def label_of(setting: str) -> str:
    return str(WORDS["labels"].get(setting) or setting.replace("_", " ").capitalize())


def choice_of(setting: str, value: str) -> str:
    return str(WORDS["choices"].get(setting, {}).get(value) or value[:1].upper() + value[1:].replace("_", " "))


def voice(setting: str, value: Any) -> str:
    """
    >>> print(voice("split", None), voice("by", "COLUMN"), voice("drop", {"Status": "Left"}))
    “Analyze separately by” “Groups to compare” “Leave out rows” (Status=Left)
    """
    is_placeholder = value in (None, True, "COLUMN", "VALUE", "DIR", "FILE", "REPORT", "YYYY-MM-DD")
    shown = "" if is_placeholder else f" ({', '.join(arguments(value))})"
    return f"“{label_of(setting)}”{shown}"


def problem_of(error: InputError | ReportWarning) -> Problem:
    return Problem(WORDS["errors"].get(error.code) or rephrased(error.worded(voice)), error.setting)


def rephrased(text: str) -> str:
    for theirs, ours in WORDS["phrases"].items():
        text = text.replace(theirs, ours)
    return text


@cache
def _field_names(record: type[Record] = Record) -> frozenset[str]:
    return frozenset(record.model_fields).union(*map(_field_names, record.__subclasses__()))


def place_in_words(where: str) -> str:
    """Verifying names a figure by its field in the stored results.

    >>> place_in_words("job_level; non_binary; p_exact")
    'job_level; non_binary; exact p-value'
    """

    def worded(path: re.Match[str]) -> str:
        names = path[0].split(".")
        if not _field_names().issuperset(names[:1]):
            return path[0]
        spaced = (re.sub(r"^p_(\w+)", r"\1 p-value", name).replace("_", " ") for name in names)
        return ", ".join(spaced)

    return re.sub(r"(?:^|(?<=; ))[a-z]\w*(\.\w+)*", worded, where)


def advice_of(caveat: Caveat) -> str:
    """
    >>> advice_of(Caveat(code="stage_undecided", text="", advice="...run the audit again with --blank no."))
    'If a blank means no, run the audit again with “A blank decision” (no).'
    """
    message = Message.of_advice(caveat.code)
    return message.worded(voice) if message else caveat.advice or ""
