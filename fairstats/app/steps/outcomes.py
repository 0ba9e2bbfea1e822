"""Which values mean yes, which mean no, and which rows are left out."""

from typing import Any

from fairstats.app.answers import Form, form_of
from fairstats.app.audit import Audit
from fairstats.app.sorting import Sorting
from fairstats.app.wording import Problem, RefusedError


def _problems(sortings: list[Sorting]) -> list[Problem]:
    places = [(each, value, each.place_of(value)) for each in sortings for value in each.values]
    unplaced = [
        Problem(f"Say how {f'“{value.text}”' if value.text else 'a blank'} counts.", each.field(value))
        for each, value, place in places
        if not place
    ]
    is_changed = any(place != value.place for _, value, place in places)
    if not unplaced and is_changed and all(place != "yes" for _, _, place in places):
        return [Problem("Mark at least one value as yes.", "selected")]
    return unplaced


def _asking(sortings: list[Sorting]) -> tuple[str, ...]:
    return ("outcomes", *(each.field(value) for each in sortings for value in each.values))


def show(audit: Audit) -> dict[str, Any]:
    if (sortings := audit.sortings) is None:
        assert audit.obstacle
        if not isinstance(audit.obstacle, RefusedError):
            raise audit.obstacle
        (problem,) = audit.obstacle.problems
        raise RefusedError(
            Problem(problem.text, "reasons" if problem.field == "expected" else problem.field or "decision")
        )
    places = {each.field(value): (each.place_of(value), value.suggested) for each in sortings for value in each.values}
    is_passed = _asking(sortings) in audit.draft.passed
    return {
        "form": form_of({name: filter(None, [place or suggested]) for name, (place, suggested) in places.items()}),
        "guessed": [name for name, (place, suggested) in places.items() if suggested and not place],
        "sortings": sortings,
        "is_repeat": bool(audit.saved) and not is_passed and not is_done(audit),
        "problems": _problems(sortings) if is_passed else [],
    }


def is_done(audit: Audit) -> bool:
    return audit.sortings is not None and not _problems(audit.sortings)


def go_on(audit: Audit, _: Form) -> None:
    audit.draft.passed.add(_asking(audit.sortings or []))
