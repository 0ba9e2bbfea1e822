"""Any questions about the data, and then the account of rows."""

import hashlib
from typing import Any

from fairstats.api.guide.setup import Preview, answered
from fairstats.app import work
from fairstats.app.desk import Draft, desk
from fairstats.app.fields import Form
from fairstats.app.wording import Problem, RefusedError


class AnsweredError(Exception):
    """The answers changed the settings, so the account of rows must be seen before the audit runs."""


def show(draft: Draft) -> dict[str, Any]:
    preview = desk().value(draft.id, work.preview, draft.setup)
    warnings = [each for each in preview.caveats if each.level == "warning"]
    notes = [each for each in preview.caveats if each.level != "warning"]
    return {"preview": preview, "asked": _asked(preview), "warnings": warnings, "notes": notes}


def save(draft: Draft, form: Form) -> None:
    if "answering" in form:
        _save_answers(draft, form)
        raise AnsweredError
    if not draft.review or "alone" in form:
        desk().run(draft.id, work.run_audit, draft.setup)


def _asked(preview: Preview) -> dict[str, Any]:
    """A field is named by the whole question, so that a page left open cannot answer another in its place."""
    return {f"q{hashlib.sha256(repr(each).encode()).hexdigest()[:12]}": each for each in preview.questions}


def _save_answers(draft: Draft, form: Form) -> None:
    asked = _asked(desk().value(draft.id, work.preview, draft.setup))
    chosen = {
        field: next((answer for at, answer in enumerate(question.answers) if form.get(field) == str(at)), None)
        for field, question in asked.items()
    }
    if unanswered := [field for field, answer in chosen.items() if not answer]:
        raise RefusedError(
            *(Problem(f"Answer the question about “{asked[each].column}”.", each) for each in unanswered)
        )
    draft.settings = answered(draft.settings, [answer for answer in chosen.values() if answer])
