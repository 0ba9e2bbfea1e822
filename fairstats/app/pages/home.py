"""The first page, with the work so far, and the progress of a task."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from fairstats.app import work
from fairstats.app.audit import Audit
from fairstats.app.desk import Check, Draft, ReviewDraft, desk
from fairstats.app.pages.review import run_of
from fairstats.app.steps import order
from fairstats.app.tasks import Task, now

pages = Blueprint("home", __name__)


@dataclass(frozen=True, slots=True)
class Entry:
    kind: Literal["audit", "review", "check"]
    id: str
    title: str
    parts: list[str]
    """Its files, or a review's audits."""
    address: str
    started: datetime
    task: Task | None
    """Its run, or else the work that holds it up. None where it waits for the user."""
    step: str = ""


def _audit(draft: Draft) -> Entry:
    step = order.furthest(audit := Audit(draft))
    task = audit.unfinished
    if step == "result":
        task = desk().find(audit.id, work.run_audit, audit.setup)
    elif step == "files":
        readings = (each for path in draft.uploads.values() for each in desk().latest(str(path)))
        task = next((each for each in readings if each.state != "done"), None)
    task = task or next((each for each in desk().latest(draft.id) if each.state == "running"), None)
    address = url_for("audit.resume", key=draft.id)
    return Entry("audit", draft.id, audit.title, audit.files_used, address, draft.started, task, order.TITLES[step])


def _review(review: ReviewDraft) -> Entry:
    address, names = url_for("review.result", key=review.id), [*review.names.values()]
    return Entry("review", review.id, review.title, names, address, review.started, run_of(review), "Run it")


def _check(check: Check) -> Entry:
    address, task = url_for("verify.outcome", key=check.id), next(iter(desk().latest(check.id)), None)
    title, names = f"Verification of {check.report.name}", [path.name for path in check.data]
    return Entry("check", check.id, title, names, address, check.started, task, "Run it")


def _entries() -> list[Entry]:
    """The newest first."""
    entries = [
        *(_audit(draft) for draft in [*desk().drafts.values()] if draft.uploads),
        *(_review(review) for review in [*desk().reviews.values()] if review.names),
        *map(_check, [*desk().checks.values()]),
    ]
    return sorted(entries, key=lambda entry: entry.started, reverse=True)


@pages.app_template_filter()
def clock(moment: datetime) -> str:
    return f"at {moment:%H:%M}" + ("" if moment.date() == now().date() else f" on {moment:%B} {moment.day}")


@pages.get("/")
def show() -> str:
    return render_template("home.html", entries=_entries())


@pages.route("/delete/<key>", methods=["GET", "POST"])
def delete(key: str) -> ResponseReturnValue:
    if request.method == "POST":
        desk().delete(key)
    elif entry := next((each for each in _entries() if each.id == key), None):
        reviews = [review.title for review in desk().reviews.values() if key in review.names]
        return render_template("delete.html", entry=entry, reviews=reviews)
    return redirect(url_for(".show"), 303)


@pages.get("/tasks/<key>")
def progress(key: str) -> dict[str, Any]:
    if not (task := desk().tasks.get(key)):
        return {"state": "cancelled"}
    return {"state": task.state, "stage": task.stage.name, "share": task.stage.share}


@pages.post("/tasks/<key>/<any(cancel, again):action>")
def change(key: str, action: str) -> ResponseReturnValue:
    task = desk().tasks.get(key) or abort(404)
    if action == "cancel":
        task.cancel()
    else:
        desk().again(task)
    back = request.form.get("back", "")
    return redirect(request.script_root + (back if back.startswith("/") and back.isprintable() else "/"), 303)
