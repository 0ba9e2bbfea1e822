"""The guided path. A form is always answered by a redirect, so that going back or reloading repeats nothing."""

from typing import Any

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from fairstats.api.demo import write_demo
from fairstats.api.guide.saved import open_saved
from fairstats.app.desk import Draft, Refusal, desk, value_of
from fairstats.app.fields import Form
from fairstats.app.steps import check, columns, details, files, link, order, outcomes, question
from fairstats.app.uploads import new_folder
from fairstats.app.wording import Problem, RefusedError, problem_of
from fairstats.errors import InputError

pages = Blueprint("audit", __name__, url_prefix="/audits")

_STEPS: dict[str, Any] = {
    module.__name__.rpartition(".")[2]: module for module in (files, question, link, columns, outcomes, details, check)
}


def _draft(key: str) -> Draft:
    g.draft = draft = desk().drafts.get(key) or abort(404)
    return draft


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
    return {"titles": order.TITLES, "steps": order.steps_of(g.draft), "open_steps": order.open_steps(g.draft)}


@pages.post("/")
def start() -> ResponseReturnValue:
    return add_files(_started(Draft()).id)


@pages.post("/sample")
def sample() -> ResponseReturnValue:
    spec = write_demo(new_folder(desk().folder))
    saved = open_saved(spec).audits[""]
    uploads = {name: spec.with_name(name) for name in saved.data}
    return _to(_started(Draft(uploads=uploads, settings={"organisation": saved.settings["organisation"]})), "files")


@pages.post("/<key>/another")
def another(key: str) -> ResponseReturnValue:
    earlier = _draft(key)
    draft = _started(earlier.with_same_files())
    draft.settings = {name: earlier.settings[name] for name in details.SHARED if name in earlier.settings}
    return _to(draft, "files")


@pages.post("/<key>/uploads")
def add_files(key: str) -> ResponseReturnValue:
    draft, form = _draft(key), request.form
    draft.refusal = None
    try:
        if "remove" in form:
            files.remove(draft, form["remove"])
        elif "reread" in form:
            files.read_otherwise(draft, form["reread"], form)
        else:
            files.add(draft)
    except RefusedError as error:
        draft.refusal = Refusal("files", error.problems)
    return _to(draft, "files")


@pages.get("/<key>/")
def resume(key: str) -> ResponseReturnValue:
    draft = _draft(key)
    return _to(draft, order.first_to_ask(draft))


def _is_open(draft: Draft, step: str) -> bool:
    if step not in order.TITLES:
        abort(404)
    return step in order.open_steps(draft)


@pages.get("/<key>/<step>")
def show(key: str, step: str) -> ResponseReturnValue:
    draft = _draft(key)
    if not _is_open(draft, step):
        return _to(draft, order.furthest(draft))
    g.step = step
    context: dict[str, Any] = {"draft": draft, "form": Form(), "problems": []}
    try:
        if step == "result" and (run := order.run_of(draft)):
            return render_template("result.html", made=value_of(run), task=run, **context)
        context |= _STEPS[step].show(draft)
    except (RefusedError, InputError) as error:
        asking = order.asking_for(draft, _problems(error)[0].field) if draft.question else None
        page = asking if asking and _is_open(draft, asking) else step
        problems = tuple(order.with_directions(draft, each, page) for each in _problems(error))
        if page == step:
            return render_template("stopped.html", problems=problems)
        draft.refusal = Refusal(page, problems)
        return _to(draft, page)
    if draft.refusal and draft.refusal.page == step:
        context["problems"] = draft.refusal.problems
        context["form"] = context["form"] if draft.refusal.form is None else draft.refusal.form
    return render_template("asked.html" if context.get("asked") else f"{step}.html", **context)


@pages.post("/<key>/<step>")
def save(key: str, step: str) -> ResponseReturnValue:
    draft, review = _draft(key), _draft(key).review
    if not _is_open(draft, step) or step not in _STEPS:
        return _to(draft, order.furthest(draft))
    draft.refusal, draft.saves = None, draft.saves + 1
    try:
        _STEPS[step].save(draft, request.form)
    except (RefusedError, InputError) as error:
        draft.refusal = Refusal(step, _problems(error), Form(request.form))
        return _to(draft, step)
    except link.RecountError:
        return _to(draft, step, recounted=1)
    except check.AnsweredError:
        return _to(draft, step)
    draft.answered.add(step)
    if draft.review and (draft.review != review or (step == "check" and "alone" not in request.form)):
        return redirect(url_for("review.show", key=draft.review), 303)
    if draft.saved and step != "check":
        return redirect(url_for(".resume", key=key), 303)
    steps = order.steps_of(draft)
    return _to(draft, steps[steps.index(step) + 1])
