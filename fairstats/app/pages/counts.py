"""Typed counts. They are in the page's address, so that going back or reloading keeps them."""

import re
from itertools import zip_longest

from flask import Blueprint, render_template, request

from fairstats.app import work
from fairstats.app.desk import desk, value_of
from fairstats.app.wording import Problem, RefusedError

pages = Blueprint("counts", __name__)

_FEWEST_ROWS = 3
_WHOLE_NUMBER = re.compile(r"\d{1,3}(,\d{3}){1,5}|\d{1,18}", re.ASCII)

TypedCounts = tuple[str, str, str]


def _counts(rows: list[TypedCounts]) -> dict[str, tuple[int, int]]:
    counts: dict[str, tuple[int, int]] = {}
    problems = []
    for place, (group, selected, total) in enumerate(rows):
        if not (group or selected or total):
            continue
        numbers = {"selected": selected, "total": total}
        if not group or group in counts:
            problems.append(Problem("Give this group a name of its own.", f"group-{place}"))
        elif unread := [name for name, text in numbers.items() if not _WHOLE_NUMBER.fullmatch(text)]:
            problems.append(Problem("Give two whole numbers, such as 12 and 40.", f"{unread[0]}-{place}"))
        else:
            counts[group] = int(selected.replace(",", "")), int(total.replace(",", ""))
    if problems:
        raise RefusedError(*problems)
    return counts


def _beside_its_row(problem: Problem, rows: list[TypedCounts]) -> Problem:
    place = next((place for place, row in enumerate(rows) if problem.text.startswith(repr(row[0]))), None)
    return problem if problem.field or place is None else Problem(problem.text, f"selected-{place}")


@pages.get("/counts")
def show() -> str:
    typed = ([text.strip() for text in request.args.getlist(name)] for name in ("group", "selected", "total"))
    rows: list[TypedCounts] = list(zip_longest(*typed, fillvalue=""))  # type: ignore[arg-type]
    made, task, problems = None, None, []
    try:
        if counts := _counts(rows):
            task = desk().task(request.query_string.hex(), work.compare, counts, "adverse" in request.args)
            made = value_of(task, None)
    except RefusedError as error:
        problems = [_beside_its_row(problem, rows) for problem in error.problems]
    rows += [("", "", "")] * max(_FEWEST_ROWS - len(rows), "more" in request.args)
    return render_template("counts.html", rows=rows, made=made, task=task, problems=problems)
