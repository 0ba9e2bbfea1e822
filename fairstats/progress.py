"""How long work says how far it has got."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TypeVar

Progress = Callable[[int, int | None], None]
"""Told the amount done and, where it is known, the amount in all."""
_Item = TypeVar("_Item")


def parts_of(progress: Progress | None, parts: int) -> Iterator[Progress | None]:
    """A callback for the steps of each of several equal parts. Taking one reports those before it as done."""
    for before in range(parts):
        if progress:
            progress(before, parts)
        yield progress and partial(_within_part, progress, before, parts)


def _within_part(progress: Progress, before: int, parts: int, done: int, total: int | None) -> None:
    progress(before * (total or 1) + done, parts * (total or 1))


def tracked(items: Iterable[_Item], count: int, progress: Progress | None) -> Iterator[_Item]:
    """The items, with the progress told before the first and after each."""
    if progress and count:
        progress(0, count)
    for done, item in enumerate(items, 1):
        yield item
        if progress:
            progress(done, count)
