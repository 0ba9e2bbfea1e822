"""The fields that sort a column's values, and the settings that they give."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fairstats.api.guide import outcomes
from fairstats.api.guide.outcomes import Place, Value
from fairstats.app.answers import Answers, name_for


@dataclass(frozen=True, slots=True)
class Sorting:
    column: str
    values: list[Value]
    is_of_reasons: bool
    subject: str
    answers: Answers

    @property
    def places(self) -> tuple[Place, ...]:
        return ("stays", "yes", "out") if self.is_of_reasons else ("yes", "no", "out")

    @property
    def placed(self) -> list[Value]:
        """By saved settings."""
        return [value for value in self.values if value.place]

    def field(self, value: Value) -> str:
        about = self.subject, self.is_of_reasons, outcomes.key_of(self.column), outcomes.key_of(value.text)
        return name_for("sort", *about)

    def place_of(self, value: Value) -> Place | None:
        name, answers = self.field(value), self.answers
        said = answers.given.get(name) or ([value.place] if value.place else answers.accepted.get(name))
        return next((place for place in self.places if said == [place]), None)

    def applied_to(self, settings: dict[str, Any]) -> dict[str, Any]:
        """Saved settings that still place every value stay exactly as they were."""
        if all(self.place_of(value) == value.place for value in self.values):
            return settings
        places = {value.text: place for value in self.values if (place := self.place_of(value))}
        if self.is_of_reasons:
            return outcomes.with_reasons(settings, self.column, places)
        return outcomes.with_decisions(settings, places)


def sortings_of(
    counted: Mapping[str, list[Value]], settings: Mapping[str, Any], subject: str, answers: Answers, *, is_saved: bool
) -> list[Sorting]:
    """The decision's, and then that of any reasons."""
    decision, *others = counted
    values = outcomes.placed_decisions(counted[decision], settings, is_saved=is_saved)
    return [
        Sorting(decision, values, False, subject, answers),
        *(
            Sorting(name, outcomes.placed_reasons(counted[name], name, settings), True, subject, answers)
            for name in others
        ),
    ]
