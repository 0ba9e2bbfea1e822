"""The base of everything that is stored in a result."""

import ast
import inspect
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from itertools import pairwise
from typing import Annotated, Any, Literal, ParamSpec, Self, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    SerializerFunctionWrapHandler,
    model_serializer,
    model_validator,
)

from fairstats.errors import UndefinedError
from fairstats.messages import catalogue, reason, worded

_Value = TypeVar("_Value")
_Parameters = ParamSpec("_Parameters")


class Trait(Enum):
    """What a field says about itself."""

    PUBLIC = auto()
    SIMULATED = auto()
    BOOTSTRAPPED = auto()


Public = Annotated[_Value, Trait.PUBLIC]
"""May be published under `hide_under`, where the counts beside it are. A field that does not say so is withheld."""
Simulated = Annotated[_Value, Trait.SIMULATED]
"""A p-value, or a remark on it, that moves with the random numbers wherever its record has `draws`."""
Bootstrapped = Annotated[_Value, Trait.BOOTSTRAPPED]
"""An interval whose ends are quantiles of resamples."""


def _open_ended(limits: Any) -> Any:
    return (limits[0], None) if isinstance(limits, tuple) and limits[1] == math.inf else limits


Limits = Annotated[tuple[float, float | None], BeforeValidator(_open_ended)]
"""An interval as it is stored: low and high, with None for no upper bound."""


@dataclass(frozen=True, slots=True)
class Undefined:
    """Stands for a figure that does not exist. Any part of it is undefined too, and a record stores it as null."""

    reason: str

    @classmethod
    def because(cls, code: str, /, **parameters: object) -> Self:
        return cls(reason(code, **parameters))

    def __getattr__(self, name: str) -> Self:
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __bool__(self) -> Literal[False]:
        return False


def attempt(
    figure: Callable[_Parameters, _Value], *arguments: _Parameters.args, **keywords: _Parameters.kwargs
) -> _Value | Undefined:
    """Call a function whose figure may not exist."""
    try:
        return figure(*arguments, **keywords)
    except UndefinedError as error:
        return Undefined(str(error))


def _complete_schema(schema: dict[str, Any], record: type) -> None:
    properties = schema["properties"]
    if "reasons" in properties:
        # They have a default only so that `Undefined` can fill them.
        schema.setdefault("required", []).append("reasons")
    # pydantic's use_attribute_docstrings would read every record's source at each start, a twentieth of a small audit.
    for base in filter(lambda base: issubclass(base, Record), record.__mro__):
        for statements in pairwise(ast.parse(inspect.getsource(base)).body[0].body):  # type: ignore[attr-defined]
            match statements:
                case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))) if name in properties:
                    properties[name].setdefault("description", inspect.cleandoc(text))


class Record(BaseModel):
    """An immutable part of a result, which is also its JSON and its schema.

    A field that defaults to None is left out of the JSON where it does not apply. One that is given `Undefined` stays
    as null, and the record's `reasons` says why under the field's name.
    """

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        defer_build=True,
        json_schema_extra=_complete_schema,
    )

    @model_validator(mode="before")
    @classmethod
    def _undefined_as_null(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        reasons = {name: value.reason for name, value in given.items() if type(value) is Undefined}
        return given | dict.fromkeys(reasons) | {"reasons": reasons | given.get("reasons", {})} if reasons else given

    @model_serializer(mode="wrap")
    def _without_inapplicable_fields(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        values: dict[str, Any] = serialize(self)
        reasons = self.__dict__.get("reasons", ())
        for name in _optional_fields(type(self)):
            if values.get(name, False) is None and name not in reasons:
                del values[name]
        return values

    @classmethod
    def undefined(cls, why: Undefined, /, **known: Any) -> Self:
        """A record whose required figures, but for those given, do not exist."""
        return cls(**dict.fromkeys(_required_fields(cls), why) | known)

    @classmethod
    def joining(cls, *parts: "Record | None") -> Self:
        """A record from those that it inherits from."""
        fields = [vars(part) for part in parts if part]
        reasons = {name: why for each in fields for name, why in each.get("reasons", {}).items()}
        return cls(**{name: value for each in fields for name, value in each.items()} | {"reasons": reasons})


@cache
def _optional_fields(record: type[BaseModel]) -> tuple[str, ...]:
    return tuple(name for name, field in record.model_fields.items() if field.default is None)


@cache
def _required_fields(record: type[BaseModel]) -> tuple[str, ...]:
    return tuple(name for name, field in record.model_fields.items() if field.is_required())


@cache
def fields_with(trait: Trait, record: type[BaseModel]) -> frozenset[str]:
    return frozenset(name for name, field in record.model_fields.items() if trait in field.metadata)


class Caveat(Record):
    """Something about these data that bears on how the figures should be read."""

    code: str
    """A stable name for programs, such as `small_expected_count`."""
    text: str
    """Whole sentences for a reader who knows no statistics."""
    level: Literal["warning", "note"] = "note"
    """A warning could change a reader's conclusion, so it is also shown on the first page and in the terminal."""
    advice: str | None = None
    """What whoever ran the audit should do about it. The terminal shows it, and no document does."""
    operator_only: bool | None = None
    """Set where the caveat does not bear on the reading, and so is in no document."""
    groups: tuple[str, ...] | None = None
    """Those of its table that it is about, if it is not about them all."""
    against: tuple[str, ...] | None = None
    """Where it is about single comparisons: for each of `groups`, the other side."""

    @property
    def with_advice(self) -> str:
        return f"{self.text} {self.advice}" if self.advice else self.text

    @property
    def concerns_operator(self) -> bool:
        return bool(self.level == "warning" or self.advice or self.operator_only)

    @classmethod
    def of(
        cls,
        code: str,
        /,
        *sentences: str,
        warn: bool = False,
        groups: Sequence[str] = (),
        against: Sequence[str] = (),
        **parameters: object,
    ) -> Self:
        """The caveat that `messages/caveats.toml` words: its `text`, or else the named sentences of it."""
        entry = catalogue("caveats")[code]
        text = " ".join(entry["text"][name] for name in sentences) if sentences else entry["text"]
        advice = entry.get("advice", "")
        if isinstance(advice, dict):
            advice = " ".join(advice.get(name, "") for name in sentences)
        return cls(
            code=code,
            text=worded(text, groups=groups, **parameters),
            level="warning" if warn else entry.get("level", "note"),
            advice=worded(advice) or None,
            operator_only=None if warn else entry.get("operator_only"),
            groups=tuple(groups) or None,
            against=tuple(against) or None,
        )
