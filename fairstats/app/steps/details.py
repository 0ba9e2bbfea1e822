"""What the report says of itself, and every setting that no other step asks for."""

from typing import Any

from fairstats.api.guide.columns import defaults_of
from fairstats.app.answers import Form, form_of
from fairstats.app.audit import Audit
from fairstats.app.steps import columns
from fairstats.app.uploads import ticks_for


def _asking(audit: Audit) -> tuple[str, ...]:
    return "details", audit.purpose.key, repr(audit.saved)


def show(audit: Audit) -> dict[str, Any]:
    entries = [*audit.respelt(audit.details.form).lists(), *ticks_for(audit.supplied, audit.draft.answers).lists()]
    return columns.offered(audit) | {
        "form": form_of(dict(entries)),
        "offered": audit.offered,
        "defaults": defaults_of(audit.purpose.settings),
        "problems": audit.details.problems,
    }


def is_done(audit: Audit) -> bool:
    is_settled = bool(audit.saved and audit.draft.review) and not audit.offered.dated
    return (is_settled or _asking(audit) in audit.draft.passed) and not audit.details.problems


def go_on(audit: Audit, _: Form) -> None:
    audit.draft.passed.add(_asking(audit))
