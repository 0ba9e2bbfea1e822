"""From the settings as they were given to a spec."""

from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError

from fairstats.errors import InputError, suggestion
from fairstats.messages import Message
from fairstats.spec.checks import among
from fairstats.spec.model import Spec
from fairstats.spec.sections import ALIASES
from fairstats.spec.values import SOLE_ATTRIBUTE

_GROUP_KEYWORDS = ("group", "groups", "sensitive_attr", "sensitive_features")


def without_aliases(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Each setting under its own name."""
    named = dict(settings)
    for alias, name in ALIASES.items():
        if (value := named.pop(alias, None)) is not None:
            if named.get(name) not in (None, value):
                raise InputError.of("alias_conflict", name=name, alias=alias)
            named[name] = value
    return named


def parse_settings(settings: Mapping[str, Any]) -> Spec:
    """Validate each setting alone. A value of None leaves a setting at its default."""
    settings = without_aliases(settings)
    for name in settings:
        if name not in Spec.model_fields:
            raise InputError.of("unknown_setting", name=name, hint=_instead_of(name))
    try:
        return Spec.model_validate({name: value for name, value in settings.items() if value is not None})
    except ValidationError as error:
        raise _invalid(error) from None


def _instead_of(name: str) -> Message:
    if name in ("output", "per_split", "exhibits", "backup", "fail_on"):
        return Message.of("call_method", setting=name)
    if name in _GROUP_KEYWORDS:
        return Message.of("name_groups_with_by")
    return suggestion(name, Spec.model_fields) or Message.of("see_help")


def _invalid(error: ValidationError) -> InputError:
    first = error.errors()[0]
    cure = first["msg"].removeprefix("Value error, ").replace("Input should", "it should")
    setting, value = str(first["loc"][0]), first["input"]
    if setting == "join":
        part = next((f"{part}: " for part in first["loc"][1:] if isinstance(part, str)), "")
        return InputError.of("invalid_join", cure=part + cure)
    if getattr(value, "ndim", 0):
        return InputError.of("values_in_place_of_name", setting=setting)
    values = value if isinstance(value, list | tuple) else [value]
    return InputError.of("invalid_value", setting=setting, values=values, cure=cure)


def with_attributes_named(spec: Spec) -> Spec:
    """The spec with `eeo1` among its attributes, and each setting that concerns one filed under its name."""
    implied: dict[str, Any] = {}
    by = (*spec.by, spec.eeo1) if spec.eeo1 and not among(spec.eeo1, spec.by) else spec.by
    for setting in ("reference", "benchmark"):
        implied[setting] = {_attribute(setting, column, by): value for column, value in getattr(spec, setting).items()}
    implied["split_benchmark"] = {
        split: {_attribute("split_benchmark", column, by): shares for column, shares in own.items()}
        for split, own in spec.split_benchmark.items()
    }
    implied["map"] = {column or _attribute("map", column, by): value for column, value in spec.map.items()}
    return spec.model_copy(update=implied | {"by": by})


def _attribute(setting: str, column: str, by: tuple[str, ...]) -> str:
    """The `by` column that a setting refers to, as `by` spells it."""
    if column == SOLE_ATTRIBUTE:
        if len(by) == 1:
            return by[0]
        code = "reference_needs_column" if setting == "reference" else "needs_column"
        raise InputError.of(code, setting=setting, column=by[0] if by else "race")
    if attribute := among(column, by):
        return attribute
    hint = suggestion(column, by) or Message.of("add_to_by", column=column)
    raise InputError.of("not_an_attribute", setting=setting, column=column, hint=hint)
