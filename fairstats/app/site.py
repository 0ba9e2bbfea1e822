"""The pages, put together. `Gate` stands in front of all of them."""

from collections.abc import Callable
from importlib import resources

from flask import Flask, Response, render_template, request
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException

from fairstats import display
from fairstats._version import VERSION
from fairstats.app import uploads
from fairstats.app.answers import hidden_fields, name_for
from fairstats.app.desk import Desk, NotReadyError
from fairstats.app.fields import field_for
from fairstats.app.pages import answers, audit, counts, home, results, review, verify
from fairstats.app.wording import WORDS, advice_of, label_of, place_in_words, rephrased

_MOST_FIELDS = 20_000
_LARGEST_FORM = 5_000_000


def make_site(desk: Desk, stop: Callable[[], None]) -> Flask:
    site = Flask(__package__)
    site.extensions["desk"] = desk
    site.config.update(
        MAX_CONTENT_LENGTH=uploads.LARGEST_UPLOAD, MAX_FORM_PARTS=_MOST_FIELDS, MAX_FORM_MEMORY_SIZE=_LARGEST_FORM
    )
    site.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    site.jinja_env.filters.update(
        number=display.number,
        counted=display.counted,
        listed=display.listed,
        plain=display.plain,
        advice=advice_of,
        place_in_words=place_in_words,
        rephrased=rephrased,
    )
    site.jinja_env.globals.update(
        name_for=name_for,
        hidden_fields=hidden_fields,
        version=VERSION,
        uploads=uploads,
        field_for=field_for,
        label_of=label_of,
        hints=WORDS["hints"],
        role_words=WORDS["roles"],
    )
    for module in (home, answers, audit, results, review, counts, verify):
        site.register_blueprint(module.pages)

    @site.get("/fonts/<any(Light, Regular, Semibold):weight>.ttf")
    def font(weight: str) -> Response:
        content = (resources.files("font_source_sans_pro") / "files" / f"SourceSansPro-{weight}.ttf").read_bytes()
        return Response(content, mimetype="font/ttf", headers={"Cache-Control": "private, max-age=86400"})

    @site.route("/quit", methods=["GET", "POST"])
    def quit_app() -> str:
        if request.method == "POST":
            stop()
        return render_template("quit.html", has_stopped=request.method == "POST")

    @site.errorhandler(NotReadyError)
    def waiting(error: NotReadyError) -> ResponseReturnValue:
        return render_template("waiting.html", task=error.task), 202

    @site.errorhandler(HTTPException)
    def failed(error: HTTPException) -> ResponseReturnValue:
        return render_template("failed.html", status=error.code), error.code or 500

    return site
