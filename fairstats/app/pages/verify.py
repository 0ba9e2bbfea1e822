"""Checking a report against its data."""

from flask import Blueprint, abort, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from fairstats.app import work
from fairstats.app.desk import Check, desk
from fairstats.app.details import UPLOADED
from fairstats.app.uploads import received, received_for
from fairstats.app.wording import Problem, RefusedError

pages = Blueprint("verify", __name__, url_prefix="/verify")


@pages.get("/")
def show() -> str:
    return render_template("verify.html", problems=[])


@pages.post("/")
def start() -> ResponseReturnValue:
    try:
        if not (reports := received("report", desk().folder)):
            raise RefusedError(Problem("Choose the report to check.", "report"))
        supplied = received_for((*UPLOADED, "spec"), desk().folder)
        check = Check(reports[0], received("data", desk().folder), supplied)
    except RefusedError as error:
        return render_template("verify.html", problems=error.problems), 422
    desk().checks[check.id] = check
    return redirect(url_for(".outcome", key=check.id), 303)


@pages.get("/<key>")
def outcome(key: str) -> str:
    check = desk().checks.get(key) or abort(404)
    report, data, supplied = check.report, check.data, check.supplied
    try:
        found = desk().value(key, work.verify, report, data, supplied)
    except RefusedError as error:
        (problem,) = error.problems
        field = "report" if report.name in problem.text else "data"
        field = problem.field if problem.field in (*supplied, "spec") else field
        return render_template("verify.html", problems=[Problem(problem.text, field)])
    return render_template("verified.html", outcome=found, report=report, data=data)
