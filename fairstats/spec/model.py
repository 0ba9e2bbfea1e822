"""The model that holds every setting."""

from dataclasses import fields
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar

from pydantic import field_serializer

from fairstats.spec import sections

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

_Options = TypeVar("_Options", bound="DataclassInstance")

PATH_SETTINGS = ("logo", "templates", "baseline")
"""The settings that name a file or a folder."""


class Spec(
    sections.EuropeanPayGap,
    sections.BritishPayGap,
    sections.PayGap,
    sections.Layoff,
    sections.LocalLaw144,
    sections.Document,
    sections.Reading,
    sections.Statistics,
    sections.Raises,
    sections.Alternatives,
    sections.Questions,
    sections.Doubts,
    sections.Scope,
    sections.Groups,
    sections.OtherTables,
    sections.Amount,
    sections.Decision,
):
    """Every setting of an audit."""

    @field_serializer(*PATH_SETTINGS, when_used="json-unless-none")
    def _name_alone(self, path: str) -> str:
        # A filed report should not disclose its author's folders.
        return PurePath(path).name or path

    @property
    def split_names(self) -> tuple[str, ...]:
        return (*self.split, self.split_dates) if self.split_dates else self.split

    @property
    def stages(self) -> tuple[str, ...]:
        """The steps that a person can pass or fail, in order. A decision beside them is the last."""
        if self.furthest_stage:
            return self.stage[1:]
        if self.stage and self.decision and self.decision not in self.stage:
            return (*self.stage, self.decision)
        return self.stage

    @property
    def has_decision(self) -> bool:
        """False for a list of only the people chosen, which can be compared with a benchmark and nothing else."""
        return bool(self.decision or self.score or self.stage)

    @property
    def amount_columns(self) -> tuple[str, ...]:
        """The columns that hold a person's pay or price, whose figures no message may quote."""
        return tuple(filter(None, [self.amount, *self.bonus]))

    @property
    def is_pay_gap(self) -> bool:
        return self.report in ("uk-pay-gap", "eu-pay-gap")

    @property
    def plans_raises(self) -> bool:
        return self.remedy or self.budget is not None or self.raise_cap is not None

    @property
    def decided_by(self) -> Literal["decision", "cutoff", "top", "median"]:
        """Where the yes comes from: a column of its own, or a score."""
        if self.decision or self.stage or not self.score:
            return "decision"
        return "top" if self.top else "median" if self.cutoff is None else "cutoff"

    @property
    def possible_age_columns(self) -> tuple[str, ...]:
        """The columns that may be the age worked out from `birth_date`, as the settings spell them."""
        named = (*self.by, *self.split, *self.strata, *self.control, *self.keep, *self.drop, self.age, self.score)
        return tuple(filter(None, (*named, *self.also_selected, *self.expected, *self.driver)))

    def without_follow_ups(self) -> Self:
        """Without the alternatives and the raises, on which no conclusion depends."""
        follow_ups = sections.Alternatives.model_fields | sections.Raises.model_fields
        return self.model_copy(update={name: field.default for name, field in follow_ups.items()})

    def options(self, kind: type[_Options], **others: Any) -> _Options:
        """The few settings that one analysis takes: the fields of its dataclass, but for those given here."""
        return kind(
            **{field.name: getattr(self, field.name) for field in fields(kind) if field.name not in others} | others
        )

    def given(self) -> dict[str, Any]:
        """The settings that differ from their defaults, and the date, as JSON values."""
        # pydantic keeps a field that has a serializer of its own, even at its default.
        unset = {name for name in PATH_SETTINGS if getattr(self, name) is None}
        # The date's default is today, so its place in the order would change overnight, and with it the report's text.
        others = self.model_dump(mode="json", exclude_defaults=True, exclude={*unset, "date"})
        return others | {"date": self.date.isoformat()}
