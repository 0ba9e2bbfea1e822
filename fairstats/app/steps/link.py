"""What each file is for, and the keys that join them."""

from typing import Any

from fairstats.api.guide.setup import Setup
from fairstats.app import work
from fairstats.app.answers import Form, name_for
from fairstats.app.audit import Audit
from fairstats.app.desk import CancelledError
from fairstats.app.wording import Problem, RefusedError


class RecountError(Exception):
    """The links have changed, so their new counts are shown before they are accepted."""


def _counted(audit: Audit) -> str:
    """What the counts of matches are of."""
    return name_for("counted", audit.layout.for_matching(), [file.path for file in audit.files.values()])


def _matches(audit: Audit) -> Any:
    if not audit.layout.links:
        return ()
    return audit.result_of(work.matches, Setup.of(audit.files, audit.layout.for_matching()))


def show(audit: Audit) -> dict[str, Any]:
    layout, problems = audit.linked
    problems = problems if ("link", *audit.files) in audit.draft.passed else []
    counts = dict(zip((link.file for link in layout.links), _matches(audit) or (), strict=False))
    if isinstance(audit.obstacle, RefusedError):
        for problem in audit.obstacle.problems:
            named = (name_for("ours", link.file) for link in layout.links if link.file in problem.text)
            problems = [*problems, Problem(problem.text, next(named, None))]
    return {
        "form": audit.links,
        "guessed": [name for name, values in audit.links.lists() if values or not name.startswith("role")],
        "counts": counts,
        "counted": _counted(audit),
        "problems": problems,
        "cancelled": audit.obstacle.task if isinstance(audit.obstacle, CancelledError) else None,
    }


def is_done(audit: Audit) -> bool:
    assert audit.opened
    is_as_saved = audit.opened.is_sure and audit.layout == audit.opened.proposed
    return not audit.linked[1] and (is_as_saved or ("link", _counted(audit)) in audit.draft.passed)


def go_on(audit: Audit, form: Form) -> None:
    audit.draft.passed.add(("link", *audit.files))
    has_changed = form.get("_counted") != _counted(audit) or "recount" in form
    if audit.linked[1] or (audit.layout.links and (has_changed or _matches(audit) is None)):
        raise RecountError
    audit.draft.passed.add(("link", _counted(audit)))
