"""Which settings the step Details offers: all that bear on the audit, and that no other step asks for."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from fairstats.api.guide.columns import sections_of
from fairstats.api.guide.files import FILE_SETTINGS
from fairstats.api.guide.outcomes import SORTING
from fairstats.app.fields import field_for, is_offered
from fairstats.app.purposes import PURPOSES, Purpose
from fairstats.app.wording import WORDS
from fairstats.spec.sections import Amount, Decision

UPLOADED = ("baseline", "logo")
SHARED = ("organisation", "period", "preparer")
"""Usually the same for every audit of the same files."""
_FIRST = ("title", *SHARED, "yes_label", "unit")


@dataclass(frozen=True, slots=True)
class Details:
    first: list[str]
    dated: list[str]
    """Saved days, which are seldom right for the next period."""
    own: dict[str, list[str]]
    """By heading, those of this kind of report."""
    further: dict[str, list[str]]

    @classmethod
    def of(cls, purpose: Purpose, saved: Mapping[str, Any], *, asks_for_values: bool, has_links: bool) -> "Details":
        dated = [name for name in saved if field_for(name).control == "date"]
        first = [name for name in _FIRST if name != "yes_label" or purpose.is_of_decision]
        elsewhere = {"report", *FILE_SETTINGS, *purpose.settings, *purpose.fields, *dated, *_FIRST}
        elsewhere |= {name for each in PURPOSES.values() for name in each.further} - {*purpose.further, *saved}
        # The app opens no templates. What saved settings hold is always shown, so that it can be changed.
        elsewhere |= {*purpose.without, "var", *(() if has_links else ["any_case_keys"])} - saved.keys()
        if purpose.is_of_decision:
            elsewhere |= {
                "adverse",
                *(Amount.model_fields.keys() - saved.keys()),
                *(() if asks_for_values else SORTING),
            }
        else:
            elsewhere |= Decision.model_fields.keys() - {"adverse", "count", *saved}
        own: dict[str, list[str]] = {}
        further: dict[str, list[str]] = {}
        for section in sections_of(purpose.settings):
            heading = WORDS["headings"].get(section.__name__) or (section.__doc__ or "").partition(" (")[0]
            if section is Decision and not purpose.is_of_decision:
                heading = "What is measured"
            if names := [name for name in section.model_fields if is_offered(name) and name not in elsewhere]:
                (further if section in sections_of({}) else own)[heading] = names
        return cls(first, dated, own, further)

    @property
    def fields(self) -> tuple[str, ...]:
        return (*self.first, *self.dated, *(name for names in (self.own | self.further).values() for name in names))
