"""A field for any setting, drawn from the settings model, and the setting that a filled-in field gives."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from fairstats.app.answers import Form, form_of
from fairstats.app.wording import WORDS, Problem, choice_of, label_of, problem_of
from fairstats.errors import InputError
from fairstats.messages.voices import arguments
from fairstats.spec import PATH_SETTINGS, Spec, parse_settings

Control = Literal["tick", "choice", "column", "columns", "ordered", "lines", "paragraph", "date", "text"]

_PARAGRAPHS = ("tool_description", "independence", "data_explanation", "decisional_unit", "eligibility", "time_limits")
_SUM = re.compile(r"[$£€]? ?((\d{1,3}(,\d{3})+|\d+)(\.\d\d?)?)")
_PLACEHOLDERS = {"COL": "Column", "SPLIT": "Job"}


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    label: str
    hint: str
    control: Control
    default: str = ""
    choices: tuple[tuple[str, str], ...] = ()


def _form_of(info: FieldInfo) -> str:
    return str(info.json_schema_extra["metavar"]) if isinstance(info.json_schema_extra, dict) else ""


def is_offered(name: str) -> bool:
    """No field takes a path: a file is uploaded, or it is not used."""
    return name not in PATH_SETTINGS and not re.match("FILE|DIR|REPORT", _form_of(Spec.model_fields[name]))


@cache
def field_for(name: str) -> Field:
    info = Spec.model_fields[name]
    form, is_list = _form_of(info), get_origin(info.annotation) in (tuple, dict)
    literals = [each for each in (info.annotation, *get_args(info.annotation)) if get_origin(each) is Literal]
    choices = tuple((value, choice_of(name, value)) for each in literals for value in get_args(each))
    hint = WORDS["hints"].get(name, (info.description or "").replace("_", " "))
    control: Control
    if info.annotation is bool:
        control = "tick"
    elif choices:
        control = "choice"
    elif form == "COL" and name != "stage":  # Steps have an order, and may be values.
        control = "ordered" if name == "control" else "columns" if is_list else "column"
    elif is_list and not form[0].isdigit():  # Numbers go on one line, with commas.
        control = "lines"
        example = re.sub("[A-Z]+", lambda word: _PLACEHOLDERS.get(word[0], word[0].capitalize()), form)
        if name not in WORDS["hints"]:
            hint += f" One on each line, as {example}." if "=" in form else " One on each line."
    else:
        control = "date" if form == "YYYY-MM-DD" else "paragraph" if name in _PARAGRAPHS else "text"
    shown = info.default if isinstance(info.default, tuple) else [info.default]
    default = ", ".join(str(each) for each in shown if isinstance(each, str | int | float))
    return Field(name, label_of(name), hint, control, default, choices)


def entries_for(settings: Mapping[str, Any], names: Iterable[str]) -> Form:
    """The form that shows these settings."""
    return form_of({name: _entry(settings, name) for name in names})


def _entry(settings: Mapping[str, Any], name: str) -> list[str]:
    control, value = field_for(name).control, settings.get(name)
    if control == "tick":
        return ["on"] if settings.get(name, Spec.model_fields[name].default) else []
    if value is None:
        return []
    items = list(arguments(value))
    return items if control in ("columns", "ordered") else [(", " if control == "text" else "\n").join(items)]


def names_columns(name: str) -> bool:
    return name == "reasons" or (name != "filled" and field_for(name).control in ("column", "columns", "ordered"))


def settings_from(form: Form, names: Iterable[str], before: Mapping[str, Any]) -> tuple[dict[str, Any], list[Problem]]:
    """The settings with these fields applied, and what is wrong with any. One that is as it was keeps its value."""
    settings, problems = dict(before), []
    for name in names:
        given, shown = _given(form, name), _given(entries_for(before, [name]), name)
        if given == shown or (field_for(name).control == "columns" and set(given or ()) == set(shown or ())):
            continue
        settings.pop(name, None)
        try:
            spec = parse_settings({name: given})
        except InputError as error:
            problems.append(Problem(problem_of(error).text, name))
        else:
            if given is not None and (name in spec.given() or field_for(name).control == "choice"):
                settings[name] = spec.model_dump(mode="json", include={name})[name]
    return settings, problems


def _given(form: Form, name: str) -> Any:
    text = form.get(name, "").replace("\r\n", "\n").strip()
    if name == "budget" and (found := _SUM.fullmatch(text)):
        return found[1].replace(",", "")
    match field_for(name).control:
        case "tick":
            return bool(text)
        case "columns" | "ordered":
            return [column for column in form.getlist(name) if column] or None
        case "lines":
            return [line.strip() for line in text.split("\n") if line.strip()] or None
    return text or None
