"""The guided path. A form is always answered by a redirect, so that going back or reloading repeats nothing."""

from itertools import takewhile
from typing import Any

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from fairstats.api.demo import write_demo
from fairstats.api.guide.saved import open_saved
from fairstats.app.answers import Form
from fairstats.app.audit import Audit
from fairstats.app.desk import Draft, Refusal, desk
from fairstats.app.details import SHARED
from fairstats.app.pages.answers import record
from fairstats.app.steps import files, link, order, result
from fairstats.app.uploads import new_folder
from fairstats.app.wording import Problem, RefusedError, problem_of
from fairstats.errors import InputError

pages = Blueprint("audit", __name__, url_prefix="/audits")


def _draft(key: str) -> Draft:
    return desk().drafts.get(key) or abort(404)


def _started(draft: Draft) -> Draft:
    desk().drafts[draft.id] = draft
    return draft


def _to(draft: Draft, step: str, **query: Any) -> ResponseReturnValue:
    return redirect(url_for(".show", key=draft.id, step=step, **query), 303)


def _problems(error: RefusedError | InputError) -> tuple[Problem, ...]:
    return error.problems if isinstance(error, RefusedError) else (problem_of(error),)


@pages.app_context_processor
def _progress() -> dict[str, Any]:
    if "step" not in g:
        return {}
    audit = g.audit
    audit.waits = False  # The steps are listed without waiting for those still ahead.
    steps = order.steps_of(audit)
    # There is no going back to questions where none was asked.
    has_asked = audit.done.get("questions") and audit.questioning.questions
    before = [step for step in takewhile(lambda step: step != g.step, steps) if step != "questions" or has_asked]
    return {
        "audit": audit,
        "titles": order.TITLES,
        "steps": steps,
        "open_steps": order.open_steps(audit),
        "back": before[-1:],
    }


@pages.post("/")
def start() -> ResponseReturnValue:
    return add_files(_started(Draft()).id)


@pages.post("/sample")
def sample() -> ResponseReturnValue:
    spec = write_demo(new_folder(desk().folder))
    saved = open_saved(spec).audits[""]
    uploads = {name: spec.with_name(name) for name in saved.data}
    with_file = {path: {"organisation": saved.settings["organisation"]} for path in uploads.values()}
    return _to(_started(Draft(uploads=uploads, with_file=with_file)), "files")


@pages.post("/<key>/another")
def another(key: str) -> ResponseReturnValue:
    earlier = Audit(_draft(key))
    draft = _started(earlier.draft.with_same_files())
    if order.is_ready(earlier):
        settings = earlier.details.settings
        with_files = [pair for each in draft.with_file.values() for pair in each.items()]
        shared = {
            name: settings[name] for name in SHARED if name in settings and (name, settings[name]) not in with_files
        }
        draft.answers.given |= {name: [value] for name, value in shared.items()}
        draft.audited = (*earlier.draft.audited, *earlier.respelt(earlier.columns.form).getlist("decision"))
    return _to(draft, "files")


@pages.post("/<key>/uploads")
def add_files(key: str) -> ResponseReturnValue:
    draft, form = _draft(key), request.form
    draft.refusal = None
    try:
        if "remove" in form:
            files.remove(draft, form["remove"])
        elif "keeping" in form:
            files.settle(draft, form.get("name", ""), form["keeping"])
        elif "reread" in form:
            files.read_otherwise(draft, form["reread"], form)
        else:
            files.add(draft)
    except RefusedError as error:
        draft.refusal = Refusal("files", error.problems)
    return _to(draft, "files")


@pages.get("/<key>/")
def resume(key: str) -> ResponseReturnValue:
    """To the first step that needs the user, or else to the one named by `until`."""
    g.audit = audit = Audit(_draft(key), waits=True)
    g.step = request.args.get("until")
    return _to(audit.draft, order.furthest(audit, g.step))


@pages.get("/<key>/<step>")
def show(key: str, step: str) -> ResponseReturnValue:
    draft = _draft(key)
    if step not in order.TITLES:
        abort(404)
    g.audit, g.step = Audit(draft, waits=True), step
    audit: Audit = g.audit
    if (reached := order.furthest(audit, step)) != step:
        return _to(draft, reached)
    context: dict[str, Any] = {"form": Form(), "guessed": (), "problems": []}
    try:
        context |= order.STEPS.get(step, result).show(audit)
    except (RefusedError, InputError) as error:
        asking = order.asking_for(audit, _problems(error)[0].field)
        page = asking if asking and audit.done.get(asking) else step
        problems = tuple(order.with_directions(audit, each, page) for each in _problems(error))
        if page == step:
            return render_template("stopped.html", problems=problems)
        draft.refusal = Refusal(page, problems)
        return _to(draft, page)
    if draft.refusal and draft.refusal.page == step:
        context["problems"] = draft.refusal.problems
    return render_template(f"{step}.html", **context)


@pages.post("/<key>/<step>")
def go_on(key: str, step: str) -> ResponseReturnValue:
    draft = _draft(key)
    if step not in order.STEPS:
        abort(404)
    try:
        record(draft)
        if order.furthest(audit := Audit(draft), step) != step:
            return redirect(url_for(".resume", key=key, until=step), 303)
        order.STEPS[step].go_on(audit, request.form)
    except (RefusedError, InputError) as error:
        draft.refusal = Refusal(step, _problems(error))
        return _to(draft, step)
    except link.RecountError:
        return _to(draft, step, recounted=1)
    except files.ReviewStartedError as started:
        return redirect(url_for("review.show", key=started.review.id), 303)
    if draft.review and step == "check" and "alone" not in request.form:
        return redirect(url_for("review.show", key=draft.review), 303)
    steps = [each for each in order.TITLES if each != "questions" or step == "questions"]
    # What saved settings answer is passed over, as are the questions where none is open.
    until = "check" if Audit(draft).saved and step != "check" else steps[steps.index(step) + 1]
    return redirect(url_for(".resume", key=key, until=until), 303)
