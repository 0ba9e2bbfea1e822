"""Which column does what."""

from collections.abc import Mapping
from typing import Any

from fairstats.api.guide.outcomes import is_sortable
from fairstats.app.answers import Form
from fairstats.app.audit import Audit
from fairstats.app.fields import names_columns
from fairstats.app.wording import Problem, problem_of
from fairstats.errors import InputError


def offered(audit: Audit) -> dict[str, Any]:
    """The columns for a page's lists."""
    survey, homes = audit.survey
    derived = ["age"] if audit.columns.form.get("birth_date") and not audit.own_name("age") else []
    return {"columns": {column.name: column for column in survey.columns} | dict.fromkeys(derived), "homes": homes}


def _missing(audit: Audit) -> list[Problem]:
    has_age = "birth_date" in audit.details.settings
    return [
        Problem(f"These files have no column named “{column}”. Choose the one that takes its place.", name)
        for name, columns in audit.columns.form.lists()
        if names_columns(name)
        for column in columns
        if not (audit.own_name(column) or (has_age and column.casefold() == "age"))
    ]


def _refused(audit: Audit, settings: Mapping[str, Any]) -> list[Problem]:
    try:
        audit.tables.with_settings(settings).plan()
    except InputError as error:
        if error.setting in audit.purpose.fields:
            return [problem_of(error)]
    return []


def _problems(audit: Audit) -> list[Problem]:
    form, settings = audit.columns.form, audit.columns.settings
    if problems := _missing(audit) or audit.columns.problems:
        return problems
    if audit.reasons and audit.reasons == form.get("decision"):
        return [Problem("Choose a column other than the decision, or none.", "reasons")]
    if audit.reasons and (form.get("filled") or not is_sortable(settings | {"map": {}})):
        return [Problem("A reason goes only with a decision whose values are sorted. Choose None.", "reasons")]
    if not audit.purpose.is_of_decision and "amount" not in settings:
        held = "loan’s price" if audit.purpose.key == "pricing" else "person’s pay"
        return [Problem(f"Choose the column that holds each {held}.", "amount")]
    # A fault that only the details bring must not bar the way to them.
    return _refused(audit, settings) and _refused(audit, audit.details.settings)


def _is_passed(audit: Audit) -> bool:
    return bool(audit.saved) or ("columns", audit.purpose.key) in audit.draft.passed


def show(audit: Audit) -> dict[str, Any]:
    return offered(audit) | {
        "form": audit.respelt(audit.columns.form),
        "guessed": audit.columns.guessed,
        "likely": audit.guesses.likely,
        "problems": _problems(audit) if _is_passed(audit) else _missing(audit),
    }


def is_done(audit: Audit) -> bool:
    return _is_passed(audit) and not audit.columns.guessed and not _problems(audit)


def go_on(audit: Audit, _: Form) -> None:
    audit.draft.passed.add(("columns", audit.purpose.key))
