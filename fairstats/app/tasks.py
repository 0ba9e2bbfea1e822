"""A piece of long work: how it is carried out, and what a page can know of it."""

import re
import threading
import time
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from fairstats.app.wording import FAULT, Problem, problem_of
from fairstats.errors import InputError, ReportWarning
from fairstats.progress import Progress

_SECONDS_BETWEEN_UPDATES = 0.1


def now() -> datetime:
    return datetime.now().astimezone()


@dataclass(frozen=True, slots=True)
class Stage:
    name: str
    share: float | None = None


@dataclass(frozen=True, slots=True)
class Ending:
    state: Literal["done", "failed", "cancelled"]
    value: Any = None
    problem: Problem | None = None
    notes: tuple[str, ...] = ()


@dataclass(eq=False)
class Task:
    id: str
    folder: Path
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    owner: str = ""
    stage: Stage = Stage("Starting")
    changed: datetime = field(default_factory=now)
    """When it started, and then when it ended."""
    ending: Ending | None = None
    ended: threading.Event = field(default_factory=threading.Event)
    interrupt: Callable[[], None] = lambda: None

    @property
    def state(self) -> str:
        return self.ending.state if self.ending else "running"

    def end(self, ending: Ending) -> None:
        if not self.ending:
            self.ending, self.changed = ending, now()
        self.ended.set()

    def cancel(self) -> None:
        if not self.ending:
            self.end(Ending("cancelled"))
            self.interrupt()


@dataclass
class Workspace:
    """What the work is given: a folder of its own, and a way to say how far it has got."""

    folder: Path
    tell: Callable[[Stage], None]
    _told: tuple[str, float] = ("", 0)

    def bar(self, name: str) -> Progress:
        def advance(done: int, total: int | None) -> None:
            if self._told[0] != name or time.monotonic() - self._told[1] > _SECONDS_BETWEEN_UPDATES:
                self._told = name, time.monotonic()
                self.tell(Stage(name, min(1, done / total) if total else None))

        return advance

    def begin(self, name: str) -> None:
        self.tell(Stage(name))


def _without_folders(text: str, own: Path) -> str:
    """A user knows a file by its name. Like a task's folder, an upload's is two below the app's."""
    parts = map(re.escape, re.split(r"[\\/]", str(own.parents[1])))
    return re.sub(r"[\\/]+".join([*parts, r"\w+", r"\w+", ""]), "", text)


def carry_out(workspace: Workspace, function: Callable[..., Any], arguments: tuple[Any, ...]) -> Ending:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ReportWarning)
        try:
            workspace.folder.mkdir(parents=True, exist_ok=True)
            value = function(workspace, *arguments)
        except InputError as error:
            problem = problem_of(error)
            return Ending("failed", problem=replace(problem, text=_without_folders(problem.text, workspace.folder)))
        except Exception:
            traceback.print_exc()
            return Ending("failed", problem=FAULT)
    notes = (problem_of(each.message).text for each in caught if isinstance(each.message, ReportWarning))
    return Ending("done", value, notes=tuple(dict.fromkeys(notes)))
