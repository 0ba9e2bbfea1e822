"""Several audits in one document."""

import filecmp
from collections.abc import Iterator
from itertools import chain, count
from pathlib import Path
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from fairstats.app import work
from fairstats.app.answers import Form, form_of
from fairstats.app.audit import Audit
from fairstats.app.desk import Refusal, ReviewDraft, desk, value_of
from fairstats.app.details import SHARED
from fairstats.app.fields import entries_for, settings_from
from fairstats.app.pages.answers import record
from fairstats.app.steps import order
from fairstats.app.tasks import Task
from fairstats.app.uploads import in_use, ticks_for
from fairstats.app.wording import Problem, RefusedError

pages = Blueprint("review", __name__, url_prefix="/reviews")

_FIELDS = ("title", *SHARED, "date")


class _Gathering:
    """What a review's draft amounts to, as `Audit` is for an audit's."""

    def __init__(self, review: ReviewDraft, *, waits: bool = False) -> None:
        self.review, given = review, review.answers.given
        self.audits = [Audit(draft) for draft in [*desk().drafts.values()] if draft.uploads or draft.id in review.names]
        self.included = [each for each in self.audits if given.get(f"audit-{each.id}", self._is_proposed(each))]
        for audit in self.included:
            audit.waits = waits
        ready = [audit.details.settings for audit in self.included if order.is_ready(audit)]
        shared = {name: each[name] for each in reversed(ready) for name in SHARED if name in each}
        self._defaults = shared | review.saved
        self.form: Form = review.answers.over(form_of(dict(self._entries())))

    def _is_proposed(self, audit: Audit) -> bool:
        """One that has been through its details stays, though it is being changed."""
        if self.review.names:
            return audit.id in self.review.names
        return any(step == "details" for step, *_ in [*audit.draft.passed])

    def _entries(self) -> Iterator[tuple[str, list[str]]]:
        yield from entries_for(self._defaults, _FIELDS).lists()
        yield from ticks_for(self.review.supplied, self.review.answers).lists()
        names = dict(self.review.names)
        for audit in self.audits:
            own = audit.own_title or (audit.chosen.short if audit.chosen else "Audit")
            numbered = chain([own], (f"{own} {number}" for number in count(2)))
            names.setdefault(audit.id, next(name for name in numbered if name not in names.values()))
            yield f"name-{audit.id}", [names[audit.id]]
            yield f"audit-{audit.id}", ["on"] if audit in self.included else []

    @property
    def names(self) -> dict[str, str]:
        return {audit.id: self.form.get(f"name-{audit.id}", "") for audit in self.included}

    def work(self) -> tuple[Any, ...]:
        settings, problems = settings_from(self.form, _FIELDS, self._defaults)
        if problems := [*self._problems(), *problems]:
            raise RefusedError(*problems)
        setups = {self.names[audit.id]: audit.setup for audit in self.included}
        return self.review.id, work.run_review, setups, settings | in_use(self.review.supplied, self.review.answers)

    def _problems(self) -> Iterator[Problem]:
        if not self.included:
            yield Problem("Choose the audits to include.", "audits")
        names: list[str] = []
        files: dict[str, tuple[Path, str]] = {}
        for audit in self.included:
            name, field = self.names[audit.id], f"name-{audit.id}"
            if not name or name in names:
                yield Problem("Give each audit a name of its own, such as Hires or Promotions.", field)
            elif not order.is_ready(audit):
                yield Problem(f"{name} has questions still to answer.", field)
            else:
                for path in (audit.files[each].path for each in audit.files_used):
                    other, owner = files.setdefault(path.name, (path, name))
                    if other != path and not filecmp.cmp(other, path, shallow=False):
                        cure = "Give both the same file, or give one of the files another name."
                        yield Problem(f"{owner} and {name} have different files named {path.name}. {cure}", field)
            names.append(name)


def run_of(review: ReviewDraft) -> Task | None:
    """For its audits as they now stand."""
    try:
        return desk().find(*_Gathering(review).work())
    except RefusedError:
        return None


def _review(key: str) -> ReviewDraft:
    return desk().reviews.get(key) or abort(404)


def _to(review: ReviewDraft, page: str = ".show") -> ResponseReturnValue:
    return redirect(url_for(page, key=review.id), 303)


@pages.route("/", methods=["GET", "POST"])
def start() -> ResponseReturnValue:
    """The latest review, unless another is asked for."""
    if request.method == "POST" or not desk().reviews:
        review = ReviewDraft()
        desk().reviews[review.id] = review
    return _to([*desk().reviews.values()][-1])


@pages.get("/<key>")
def show(key: str) -> str:
    gathering = _Gathering(review := _review(key), waits=True)
    return render_template(
        "review.html",
        review=review,
        audits=[(audit, order.is_ready(audit)) for audit in gathering.audits],
        have_own=any(audit.supplied for audit in gathering.included),
        fields=_FIELDS,
        form=gathering.form,
        problems=review.refusal.problems if review.refusal else (),
    )


@pages.post("/<key>")
def run(key: str) -> ResponseReturnValue:
    review = _review(key)
    try:
        record(review)
        gathering = _Gathering(review)
        desk().run(*gathering.work())
    except RefusedError as error:
        review.refusal = Refusal("review", error.problems)
        return _to(review)
    review.names = gathering.names
    return _to(review, ".result")


@pages.get("/<key>/result")
def result(key: str) -> ResponseReturnValue:
    review = _review(key)
    try:
        if task := desk().find(*_Gathering(review).work()):
            return render_template("review_result.html", review=review, made=value_of(task), task=task)
    except RefusedError as error:
        review.refusal = Refusal("review", error.problems)
    return _to(review)
