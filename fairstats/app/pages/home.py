"""The first page, and the progress of a task."""

from typing import Any

from flask import Blueprint, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue

from fairstats.app.audit import Audit
from fairstats.app.desk import desk
from fairstats.app.steps import order

pages = Blueprint("home", __name__)


@pages.get("/")
def show() -> str:
    audits = [Audit(draft) for draft in [*desk().drafts.values()] if draft.uploads]
    drafts = [(audit, order.TITLES[order.furthest(audit)]) for audit in audits]
    return render_template("home.html", drafts=drafts, reviews=[each for each in desk().reviews.values() if each.names])


@pages.get("/tasks/<key>")
def progress(key: str) -> dict[str, Any]:
    task = desk().tasks.get(key)
    return {"ended": not task or bool(task.ending)} | (
        {"stage": task.stage.name, "share": task.stage.share} if task else {}
    )


@pages.post("/tasks/<key>/<any(cancel, again):action>")
def change(key: str, action: str) -> ResponseReturnValue:
    task = desk().tasks.get(key) or abort(404)
    if action == "cancel":
        task.cancel()
    else:
        desk().again(task)
    back = request.form.get("back", "")
    return redirect(request.script_root + (back if back.startswith("/") and back.isprintable() else "/"), 303)
