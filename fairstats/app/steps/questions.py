"""Questions about the data. One that was answered stays on the page, so that its answer can be changed."""

from typing import Any

from fairstats.app.answers import Form, form_of
from fairstats.app.audit import Audit
from fairstats.app.wording import Problem, RefusedError


def show(audit: Audit) -> dict[str, Any]:
    found, draft = audit.questioning, audit.draft
    # What cannot be done under an answer is said beside the questions, so that another can be chosen.
    if audit.obstacle and not (found.questions and isinstance(audit.obstacle, RefusedError)):
        raise audit.obstacle
    form = draft.answers.over(form_of(dict.fromkeys(found.questions, ())))
    problems = [*audit.obstacle.problems] if isinstance(audit.obstacle, RefusedError) else []
    for name in (each for each in found.unsettled if ("questions", each) in draft.passed):
        ask = "Choose another answer to" if form.get(name) else "Answer"
        problems.append(Problem(f"{ask} the question about “{found.questions[name].column}”.", name))
    return {"form": form, "questions": found.questions, "problems": problems}


def is_done(audit: Audit) -> bool:
    return bool(audit.questioning.preview)


def go_on(audit: Audit, _: Form) -> None:
    audit.draft.passed |= {("questions", name) for name in audit.questioning.questions}
