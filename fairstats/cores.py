"""How many of the machine's cores one job uses."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

_Item = TypeVar("_Item")
_Found = TypeVar("_Found")

_MOST = 4  # Each further one takes memory, and gains less.
_ITEMS_IN_A_TURN = 24


def usable_cores() -> int:
    allowed = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else range(os.cpu_count() or 1)
    return min(len(allowed), _MOST)


def on_every_core(work: Callable[[_Item], _Found], items: Sequence[_Item]) -> list[_Found]:
    """On threads, so it gains only where the work is mostly inside NumPy. Each takes a run of neighbouring items."""
    runs = (items[start : start + _ITEMS_IN_A_TURN] for start in range(0, len(items), _ITEMS_IN_A_TURN))
    with ThreadPoolExecutor(usable_cores()) as threads:
        return [found for run in threads.map(lambda run: list(map(work, run)), runs) for found in run]
