"""Which steps an audit has, which is next, and which one asks for a setting."""

from typing import Any

from fairstats.api.guide.files import FILE_SETTINGS
from fairstats.api.guide.outcomes import SORTING
from fairstats.app.audit import Audit
from fairstats.app.details import UPLOADED
from fairstats.app.steps import check, columns, details, files, link, outcomes, purpose, questions
from fairstats.app.wording import Problem, voice
from fairstats.errors import InputError
from fairstats.spec import Spec

TITLES = {
    "files": "Files",
    "purpose": "Purpose",
    "link": "Links",
    "columns": "Columns",
    "outcomes": "Outcomes",
    "details": "Details",
    "questions": "Questions",
    "check": "Check",
    "result": "Result",
}
STEPS: dict[str, Any] = {
    module.__name__.rpartition(".")[2]: module
    for module in (files, purpose, link, columns, outcomes, details, questions, check)
}


def _has(audit: Audit, step: str) -> bool:
    if step == "link":
        return len(audit.files or audit.draft.uploads) > 1
    if step == "outcomes":
        return audit.is_sortable if audit.done.get("columns") else not audit.chosen or audit.chosen.is_of_decision
    return True


def furthest(audit: Audit, until: str | None = None) -> str:
    """The last step that can be opened, or the first that it has from `until` on."""
    is_there = False
    for step in STEPS:
        is_there |= step == until
        if not _has(audit, step):
            continue
        if not is_there and step not in audit.done:
            try:
                audit.done[step] = STEPS[step].is_done(audit)
            except InputError:  # The step's page will say why.
                audit.done[step] = False
        if is_there or not audit.done[step]:
            return step
    return "result"


def is_ready(audit: Audit) -> bool:
    return furthest(audit, "check") == "check"


def steps_of(audit: Audit) -> list[str]:
    furthest(audit, "outcomes")
    return [step for step in TITLES if _has(audit, step)]


def open_steps(audit: Audit) -> list[str]:
    steps = steps_of(audit)
    return steps[: steps.index(furthest(audit)) + 1]


def asking_for(audit: Audit, setting: str | None) -> str | None:
    if not audit.done.get("columns"):
        return "files" if setting in FILE_SETTINGS else None
    asked = {
        "details": (*audit.offered.fields, *UPLOADED),
        "columns": (*audit.purpose.fields, "reasons"),
        "outcomes": SORTING,
        "link": ("join",),
        "purpose": ("report", "adverse"),
        "files": FILE_SETTINGS,
    }
    return next((step for step, names in asked.items() if setting in names and _has(audit, step)), None)


def with_directions(audit: Audit, problem: Problem, here: str) -> Problem:
    """A cure may name a field of another step."""
    named = [name for name in Spec.model_fields if voice(name, None) in problem.text]
    steps = {name: step for name in named if (step := asking_for(audit, name)) and step != here}
    directions = [f"{voice(name, None)} is in the step “{TITLES[step]}”." for name, step in steps.items()]
    return Problem(" ".join([problem.text, *directions]), problem.field)
