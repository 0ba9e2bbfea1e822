"""The exports, with any settings or report from last time.

A file is read when it is added, and again for the check. Links, a column of reasons and each round of answers to
questions cost one more reading each.
"""

import filecmp
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

from fairstats.api.guide.files import FILE_SETTINGS, DataFile, Layout, alike
from fairstats.api.guide.saved import Saved, SavedAudit, is_saved, layout_for
from fairstats.app import work
from fairstats.app.answers import Form, name_for
from fairstats.app.audit import Audit
from fairstats.app.desk import CancelledError, Draft, Opened, ReviewDraft, desk
from fairstats.app.fields import entries_for, settings_from
from fairstats.app.tasks import Task
from fairstats.app.uploads import received
from fairstats.app.wording import Problem, RefusedError


@dataclass(frozen=True, slots=True)
class Upload:
    path: Path
    is_data: bool
    data: DataFile | None = None
    saved: Saved | None = None
    problem: Problem | None = None
    cancelled: Task | None = None
    reading: Form | None = None


class ReviewStartedError(Exception):
    """The files hold a whole review, whose page comes next."""

    def __init__(self, review: ReviewDraft) -> None:
        self.review = review


def add(draft: Draft) -> None:
    if not (paths := received("files", desk().folder)):
        raise RefusedError(Problem("Choose at least one file.", "files"))
    for path in paths:
        if not (held := draft.uploads.get(path.name)):
            _hold(draft, path)
        elif filecmp.cmp(held, path, shallow=False):
            _discard(path)
        else:
            earlier, draft.namesakes[path.name] = draft.namesakes.get(path.name), path
            _discard(earlier)


def settle(draft: Draft, name: str, keeping: str) -> None:
    """Keep the "new" file of this name, the "earlier" one, or "both"."""
    if not (path := draft.namesakes.pop(name, None)):
        return
    if keeping == "new":
        _hold(draft, path)
    elif keeping == "both":
        taken = {each for other in _sharing(draft) for each in other.uploads}
        stem, dot, ending = name.partition(".")
        free = next(each for number in count(2) if (each := f"{stem} ({number}){dot}{ending}") not in taken)
        _hold(draft, path.rename(path.with_name(free)))
    else:
        _discard(path)


def _sharing(draft: Draft) -> list[Draft]:
    """It, and the other audits of any review that it is in."""
    keys = [key for review in desk().reviews.values() if draft.id in review.names for key in review.names]
    return [desk().drafts[key] for key in dict.fromkeys([draft.id, *keys])]


def _hold(draft: Draft, path: Path) -> None:
    """A review has one file of each name, so a new one takes its namesake's place in every audit."""
    for each in _sharing(draft):
        earlier = each.uploads.get(path.name)
        if each is draft or (earlier and not filecmp.cmp(earlier, path, shallow=False)):
            each.uploads[path.name], each.opened = path, None
            _discard(earlier)


def remove(draft: Draft, name: str) -> None:
    if path := draft.uploads.pop(name, None):
        draft.opened = None
        _discard(path)
        settle(draft, name, "new")


def _discard(path: Path | None) -> None:
    desk().release([path])


def read_otherwise(draft: Draft, name: str, form: Form) -> None:
    settings, problems = settings_from(form, FILE_SETTINGS, {})
    if problems:
        raise RefusedError(Problem(problems[0].text, f"file:{name}"))
    draft.reading[name], draft.opened = settings, None


def _opened(path: Path, reading: dict[str, Any] | None) -> Upload:
    upload = Upload(path, reading is not None, reading=entries_for(reading or {}, FILE_SETTINGS))
    try:
        if reading is None:
            return replace(upload, saved=desk().value(str(path), work.open_saved, path))
        return replace(upload, data=desk().value(str(path), work.look_at, path, reading))
    except RefusedError as error:
        return replace(upload, problem=error.problems[0])
    except CancelledError as error:
        return replace(upload, cancelled=error.task)


def _uploads(draft: Draft) -> list[Upload]:
    kept = [_opened(path, None) for path in draft.uploads.values() if is_saved(path)]
    audits = [audit for each in kept if each.saved for audit in each.saved.audits.values()]

    def reading(name: str) -> dict[str, Any]:
        return draft.reading.get(name, next(filter(None, (audit.reading_for(name) for audit in audits)), {}))

    return [_opened(path, reading(path.name)) for path in draft.uploads.values() if not is_saved(path)] + kept


def _proposed(draft: Draft, data: list[DataFile]) -> Layout:
    if data[1:]:
        with suppress(RefusedError, CancelledError):
            return desk().value(draft.id, work.propose_layout, data)
    return Layout(alike(data[0], data))


def show(audit: Audit) -> dict[str, Any]:
    draft = audit.draft
    uploads = _uploads(draft)
    data = [each.data for each in uploads if each.data]
    audits = [each for upload in uploads if upload.saved for each in upload.saved.audits.values()]
    if data and len(data) == len(uploads):
        _proposed(draft, data)  # Now, while progress can be shown.
    wanting = [each for each in audits if data and len(layout_for(each, data)[0].links) < len(each.joins)]
    is_shared = len(_sharing(draft)) > 1
    return {"files": uploads, "reading_fields": FILE_SETTINGS, "wanting": wanting[:1], "is_shared": is_shared}


def is_done(audit: Audit) -> bool:
    return bool(audit.opened) and not audit.draft.namesakes


def go_on(audit: Audit, _: Form) -> None:
    draft = audit.draft
    if draft.namesakes:
        raise RefusedError(*(Problem(f"Say which {name} to keep.", name_for("keep", name)) for name in draft.namesakes))
    if draft.opened:
        return
    uploads = _uploads(draft)
    data = [each.data for each in uploads if each.data]
    kept = {each.path: each.saved for each in uploads if each.saved}
    reports = [path for path, saved in kept.items() if saved.has_results]
    settings = [saved for saved in kept.values() if not saved.has_results]
    if not all(each.data or each.saved for each in uploads):
        raise RefusedError(Problem("A file could not be used. Remove it, or say how to read it."))
    if not data:
        raise RefusedError(Problem("Add the file that holds the data.", "files"))
    if reports[1:] or settings[1:]:
        raise RefusedError(Problem("Keep one earlier report and one file of settings at most, and remove the others."))
    saved, earlier = next(iter([*settings, *kept.values()]), None), next(iter(reports), None)
    if saved and "" not in saved.audits:
        _start_review(draft, data, saved, earlier)
    else:
        _open(draft, data, saved.audits[""] if saved else draft.in_review, earlier)


def _open(draft: Draft, data: list[DataFile], saved: SavedAudit | None, earlier: Path | None = None) -> None:
    layout, is_sure = layout_for(saved, data) if saved else (_proposed(draft, data), False)
    draft.opened = Opened({file.name: file for file in data}, layout, is_sure, saved, earlier)


def _start_review(first: Draft, data: list[DataFile], saved: Saved, earlier: Path | None) -> None:
    """A saved review becomes a draft for each of its audits. One that has answers of its own keeps them, apart."""
    review = ReviewDraft(saved=dict(saved.settings), supplied={"baseline": earlier} if earlier else {})
    desk().reviews[review.id] = review
    given, first.uploads = first.paths, {file.name: file.path for file in data}
    first.reading = {file.name: file.reading for file in data}
    for place, (name, audit) in enumerate(saved.audits.items()):
        is_free = place == 0 and not (first.answers.given or first.review)
        draft = first if is_free else Draft(uploads=dict(first.uploads), reading=dict(first.reading))
        draft.review, draft.in_review, review.names[draft.id], desk().drafts[draft.id] = review.id, audit, name, draft
        _open(draft, data, audit)
    desk().release(given)
    raise ReviewStartedError(review)
