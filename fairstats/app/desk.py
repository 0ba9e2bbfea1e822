"""All that the app holds while it runs. Each piece of work has an address of its own, so tabs cannot mix them."""

import hashlib
import secrets
import shutil
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from flask import current_app

from fairstats.api.guide.files import DataFile, Layout
from fairstats.api.guide.saved import SavedAudit
from fairstats.app.answers import Answers
from fairstats.app.tasks import Task, Workspace, now
from fairstats.app.wording import STOPPED, Problem, RefusedError

_Arguments = ParamSpec("_Arguments")
_Value = TypeVar("_Value")

_WAIT_SECONDS = 0.8
"""How long a page waits before it shows progress instead."""


def _new_id() -> str:
    return secrets.token_hex(6)


@dataclass(frozen=True, slots=True)
class Refusal:
    """Kept so that the page which shows it can be reloaded."""

    page: str
    problems: tuple[Problem, ...]


@dataclass(frozen=True, slots=True)
class Opened:
    """What a draft's uploads hold."""

    files: dict[str, DataFile]
    proposed: Layout
    is_sure: bool = False
    """Saved settings leave no doubt of that layout."""
    saved: SavedAudit | None = None
    earlier: Path | None = None
    """A report, to be the baseline."""


@dataclass(eq=False)
class Draft:
    """All that was given for an audit: its files and its answers. `Audit` works out what they amount to."""

    id: str = field(default_factory=_new_id)
    started: datetime = field(default_factory=now)
    answers: Answers = field(default_factory=Answers)
    passed: set[tuple[object, ...]] = field(default_factory=set)
    """Each step that the user went on from, with what it was then asking about."""
    uploads: dict[str, Path] = field(default_factory=dict)
    namesakes: dict[str, Path] = field(default_factory=dict)
    """New files with the names of uploads, until the user says which to keep."""
    reading: dict[str, dict[str, Any]] = field(default_factory=dict)
    supplied: dict[str, Path] = field(default_factory=dict)
    """The uploads that stand for settings: the baseline and the logo."""
    with_file: dict[Path, dict[str, Any]] = field(default_factory=dict)
    """Settings that hold only while a file is among the uploads, as the sample's do."""
    audited: tuple[str, ...] = ()
    """The decisions of the audits that this one was started from."""
    opened: Opened | None = None
    """None whenever the uploads have changed."""
    review: str | None = None
    """The saved review that it came from, with its settings there."""
    in_review: SavedAudit | None = None
    refusal: Refusal | None = None

    @property
    def paths(self) -> list[Path]:
        return [*self.uploads.values(), *self.namesakes.values(), *self.supplied.values()]

    def with_same_files(self) -> "Draft":
        if not self.opened:
            return Draft(uploads=dict(self.uploads), reading=dict(self.reading), with_file=self.with_file)
        uploads = {name: file.path for name, file in self.opened.files.items()}
        reading = {name: file.reading for name, file in self.opened.files.items()}
        return Draft(uploads=uploads, reading=reading, with_file=self.with_file)


@dataclass(eq=False)
class ReviewDraft:
    """A review that is being set up."""

    id: str = field(default_factory=_new_id)
    started: datetime = field(default_factory=now)
    answers: Answers = field(default_factory=Answers)
    names: dict[str, str] = field(default_factory=dict)
    """By the id of each draft that it was saved or last run with."""
    saved: dict[str, Any] = field(default_factory=dict)
    supplied: dict[str, Path] = field(default_factory=dict)
    refusal: Refusal | None = None

    @property
    def paths(self) -> list[Path]:
        return [*self.supplied.values()]

    @property
    def title(self) -> str:
        return str(next(iter(self.answers.given.get("title", [self.saved.get("title")])), None) or "Review")


@dataclass(eq=False)
class Check:
    """A report to verify, with what it was made from."""

    report: Path
    data: list[Path]
    supplied: dict[str, Path]
    id: str = field(default_factory=_new_id)
    started: datetime = field(default_factory=now)

    @property
    def paths(self) -> list[Path]:
        return [self.report, *self.data, *self.supplied.values()]


class NotReadyError(Exception):
    """A page needs a task that is still running, or was cancelled."""

    def __init__(self, task: Task) -> None:
        self.task = task


class CancelledError(NotReadyError):
    """Some pages can do without such a task."""


def owner_of_download(result: Task, name: str) -> str:
    """Each file has its own, so that asking for one does not stop another."""
    return f"{result.id}\0{name}"


class Desk:
    def __init__(self, folder: Path, start: Callable[[Task], None]) -> None:
        self.folder = folder
        self.drafts: dict[str, Draft] = {}
        self.reviews: dict[str, ReviewDraft] = {}
        self.checks: dict[str, Check] = {}
        self.tasks: dict[str, Task] = {}
        self._latest: dict[tuple[str, str], Task] = {}
        self._start = start
        self._lock = threading.Lock()

    def find(self, owner: str, function: Callable[..., Any], *arguments: Any) -> Task | None:
        return self.tasks.get(_task_id(owner, function, arguments))

    def task(self, owner: str, function: Callable[..., Any], *arguments: Any) -> Task:
        """The same work is done only once, and work that its owner has replaced is stopped."""
        key = _task_id(owner, function, arguments)
        with self._lock:
            if key not in self.tasks:
                earlier = self._latest.get((owner, function.__name__))
                if earlier and not earlier.ending:
                    self.forget(earlier)
                task = Task(key, self.folder / "tasks" / _new_id(), function, arguments, owner)
                self.tasks[key] = self._latest[owner, function.__name__] = task
                self._start(task)
            return self.tasks[key]

    def run(self, owner: str, function: Callable[..., Any], *arguments: Any) -> None:
        """At the user's word, which also repeats work that failed or was cancelled."""
        if earlier := self.find(owner, function, *arguments):
            self.again(earlier)
        else:
            self.task(owner, function, *arguments)

    def again(self, task: Task) -> None:
        with self._lock:
            if task.ending and task.ending.state != "done":
                fresh = Task(task.id, self.folder / "tasks" / _new_id(), task.function, task.arguments, task.owner)
                shutil.rmtree(task.folder, ignore_errors=True)
                self._latest = {key: fresh if each is task else each for key, each in self._latest.items()}
                self.tasks[task.id] = fresh
                self._start(fresh)

    def forget(self, task: Task) -> None:
        task.cancel()
        self.tasks.pop(task.id, None)
        self._forget_all(task.id)  # Its downloads.
        shutil.rmtree(task.folder, ignore_errors=True)

    def _forget_all(self, owner: str) -> None:
        for task in [*self.tasks.values()]:
            if task.owner.partition("\0")[0] == owner:
                self.forget(task)

    def latest(self, owner: str) -> list[Task]:
        """One of each kind of work."""
        return [task for task in [*self._latest.values()] if task.owner == owner and task.id in self.tasks]

    def release(self, paths: Iterable[Path | None]) -> None:
        """Delete those of these uploads that no work holds, and what was read from them."""
        work: list[Draft | ReviewDraft | Check] = [*self.drafts.values(), *self.reviews.values(), *self.checks.values()]
        held = {path.parent for each in work for path in each.paths}
        for path in paths:
            if path and path.parent not in held:
                self._forget_all(str(path))
                shutil.rmtree(path.parent, ignore_errors=True)

    def supply(self, draft: Draft | ReviewDraft, files: dict[str, Path]) -> None:
        replaced = [draft.supplied.get(name) for name in files]
        draft.supplied |= files
        self.release(replaced)

    def delete(self, key: str) -> None:
        """An audit, a review or a check, with its results. A review's audits stay."""
        gone = self.drafts.pop(key, None) or self.reviews.pop(key, None) or self.checks.pop(key, None)
        self._forget_all(key)
        for draft in [*self.drafts.values()]:
            draft.review = None if draft.review == key else draft.review
        for review in [*self.reviews.values()]:
            if review.names.pop(key, None) is not None:
                self._forget_all(review.id)  # Its results hold that audit's.
                if not review.names:
                    self.delete(review.id)
        self.release(gone.paths if gone else ())

    def value(
        self,
        owner: str,
        function: Callable[Concatenate[Workspace, _Arguments], _Value],
        *arguments: _Arguments.args,
        **_: _Arguments.kwargs,
    ) -> _Value:
        task = self.task(owner, function, *arguments)
        if task.ending and task.ending.problem == STOPPED:
            self.forget(task)  # It may go better next time.
        found: _Value = value_of(task)
        return found


def value_of(task: Task, timeout: float | None = _WAIT_SECONDS) -> Any:
    task.ended.wait(timeout)
    if not task.ending:
        raise NotReadyError(task)
    if task.ending.state == "cancelled":
        raise CancelledError(task)
    if task.ending.problem:
        raise RefusedError(task.ending.problem)
    return task.ending.value


def _task_id(owner: str, function: Callable[..., Any], arguments: tuple[Any, ...]) -> str:
    return hashlib.sha256(ascii((owner, function.__name__, arguments)).encode()).hexdigest()[:20]


def desk() -> Desk:
    found: Desk = current_app.extensions["desk"]
    return found
