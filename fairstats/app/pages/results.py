"""A result's pages and downloads."""

import base64
from functools import cache
from importlib import resources
from typing import Any

from flask import Blueprint, Response, abort, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from fairstats.app import work
from fairstats.app.desk import NotReadyError, desk, owner_of_download, value_of
from fairstats.app.tasks import Task
from fairstats.app.wording import RefusedError
from fairstats.app.work import Made

pages = Blueprint("results", __name__, url_prefix="/results")

_REPORT_POLICY = (
    "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'self'"
)
_MARGIN = b"<style>html{scroll-padding-top:.9rem}</style>"
"""The frame opens at the findings."""


def _made(key: str) -> tuple[Task, Made]:
    task = desk().tasks.get(key)
    if not (task and task.ending and isinstance(task.ending.value, Made)):
        abort(404)
    return task, task.ending.value


@cache
def _type_faces() -> bytes:
    """The PDF's, which a report that stands alone does not carry."""
    rule = b'@font-face{font-family:"Report Sans";font-weight:%d;src:url(data:font/ttf;base64,%b)}'
    files = resources.files("font_source_sans_pro") / "files"
    rules = [
        rule % (weight, base64.b64encode((files / f"SourceSansPro-{name}.ttf").read_bytes()))
        for weight, name in ((300, "Light"), (400, "Regular"), (600, "Semibold"))
    ]
    return b"<style>%b</style>" % b"".join(rules)


@pages.get("/<key>/view/<document>")
def view(key: str, document: str) -> Response:
    task, made = _made(key)
    if document not in made.documents:
        abort(404)
    page = (task.folder / f"{document}.html").read_bytes().replace(b"</head>", _type_faces() + _MARGIN + b"</head>", 1)
    return Response(page, mimetype="text/html", headers={"Content-Security-Policy": _REPORT_POLICY})


def _work_for(task: Task, made: Made, document: str, extension: str) -> tuple[Any, ...]:
    if document in made.worksheets:
        return work.write_raises, task.folder, made.worksheets[document], extension
    if document == "backup":
        return work.write_backup, task.folder
    if document.startswith("each_"):
        return work.write_splits, task.folder, document.removeprefix("each_"), extension
    return work.write, task.folder, document, extension


@pages.get("/<key>/<document>.<extension>")
def download(key: str, document: str, extension: str) -> ResponseReturnValue:
    """With `prepare`, it only makes the file, and says where to follow or cancel that if it takes long."""
    task, made = _made(key)
    name, only_prepares = made.file_name(document, extension), "prepare" in request.args
    if (document, extension, made.has_settings) == ("settings", "toml", True):
        return send_file(task.folder / work.SETTINGS_FILE, as_attachment=True, download_name=name)
    if extension not in made.formats.get(document, ()):
        abort(404)
    owner, wanted = owner_of_download(task, f"{document}.{extension}"), _work_for(task, made, document, extension)
    if (earlier := desk().find(owner, *wanted)) and earlier.state == "cancelled":
        desk().forget(earlier)
    writing = desk().task(owner, *wanted)
    try:
        path = value_of(writing) if only_prepares else value_of(writing, None)
    except RefusedError as error:
        desk().forget(writing)
        if only_prepares:
            return {"notes": [problem.text for problem in error.problems]}, 422
        return render_template("stopped.html", problems=error.problems), 422
    except NotReadyError:
        if not only_prepares:
            raise
        cancel = url_for("home.change", key=writing.id, action="cancel")
        return {"progress": url_for("home.progress", key=writing.id), "cancel": cancel}, 202
    if only_prepares:
        assert writing.ending
        assert task.ending
        return {"notes": [note for note in writing.ending.notes if note not in task.ending.notes]}
    return send_file(path, as_attachment=True, download_name=name)


@pages.after_request
def _never_kept(response: Response) -> Response:
    response.headers["Cache-Control"] = "no-store"
    return response
