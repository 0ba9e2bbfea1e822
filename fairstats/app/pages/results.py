"""A result's pages and downloads."""

import base64
from functools import cache
from importlib import resources

from flask import Blueprint, Response, abort, render_template, request, send_file
from flask.typing import ResponseReturnValue

from fairstats.app import work
from fairstats.app.desk import NotReadyError, desk, value_of
from fairstats.app.tasks import Task
from fairstats.app.wording import RefusedError
from fairstats.app.work import Made

pages = Blueprint("results", __name__, url_prefix="/results")

_REPORT_POLICY = (
    "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'self'"
)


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
    page = (task.folder / f"{document}.html").read_bytes().replace(b"</head>", _type_faces() + b"</head>", 1)
    return Response(page, mimetype="text/html", headers={"Content-Security-Policy": _REPORT_POLICY})


@pages.get("/<key>/<document>.<extension>")
def download(key: str, document: str, extension: str) -> ResponseReturnValue:
    """With `prepare`, it only makes the file, so that a page can say that it is on its way."""
    task, made = _made(key)
    owner, name = f"{key} {document} {extension}", made.file_name(document, extension)
    if (document, extension, made.has_settings) == ("settings", "toml", True):
        return send_file(task.folder / work.SETTINGS_FILE, as_attachment=True, download_name=name)
    if extension not in made.formats.get(document, ()):
        abort(404)
    if document in ("raises", "backup"):
        writing = desk().task(owner, work.write_rows, task.arguments[0], made.date, document, extension)
    elif document.startswith("each_"):
        writing = desk().task(owner, work.write_splits, task.folder, document.removeprefix("each_"), extension)
    else:
        writing = desk().task(owner, work.write, task.folder, document, extension)
    try:
        path = value_of(writing, None)
    except (RefusedError, NotReadyError) as error:
        desk().forget(writing)
        problems = error.problems if isinstance(error, RefusedError) else ()
        if "prepare" in request.args:
            return {"notes": [problem.text for problem in problems]}, 422
        return render_template("stopped.html", problems=problems), 422
    if "prepare" in request.args:
        assert writing.ending
        assert task.ending
        return {"notes": [note for note in writing.ending.notes if note not in task.ending.notes]}
    return send_file(path, as_attachment=True, download_name=name)


@pages.after_request
def _never_kept(response: Response) -> Response:
    response.headers["Cache-Control"] = "no-store"
    return response
