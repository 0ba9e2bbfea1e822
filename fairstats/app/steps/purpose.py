"""What the audit is for. It is never guessed."""

from typing import Any

from fairstats.app.answers import Form, form_of
from fairstats.app.audit import Audit
from fairstats.app.purposes import PURPOSES
from fairstats.app.wording import Problem, RefusedError


def show(audit: Audit) -> dict[str, Any]:
    return {"purposes": PURPOSES.values(), "form": form_of({"report": [audit.chosen.key] if audit.chosen else []})}


def is_done(audit: Audit) -> bool:
    return bool(audit.chosen)


def go_on(audit: Audit, _: Form) -> None:
    if not audit.chosen:
        raise RefusedError(Problem("Choose the question that the audit is to answer.", "report"))
