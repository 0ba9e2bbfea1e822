"""Saving what is entered on the pages of an audit or a review."""

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from fairstats.app.desk import Draft, ReviewDraft, desk
from fairstats.app.details import UPLOADED
from fairstats.app.purposes import PURPOSES
from fairstats.app.uploads import received_for
from fairstats.app.wording import RefusedError

pages = Blueprint("answers", __name__)


def record(draft: Draft | ReviewDraft) -> None:
    """Whatever has become of the step since its page was drawn."""
    asking = PURPOSES.get(request.form.get("_asking", ""))
    draft.refusal = None
    draft.answers.record(request.form, asking.key_of if asking else str)
    desk().supply(draft, received_for(UPLOADED, desk().folder))


@pages.post("/answers/<key>")
def answer(key: str) -> ResponseReturnValue:
    """Each answer comes here as it is given."""
    try:
        record(desk().drafts.get(key) or desk().reviews.get(key) or abort(404))
    except RefusedError:
        return "", 422
    return "", 204
