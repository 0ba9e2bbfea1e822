"""How many of the machine's cores one job uses."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

_Item = TypeVar("_Item")
_Found = TypeVar("_Found")

_MOST = 4  # Each further one takes memory, and gains less.
_ITEMS_IN_A_TURN = 24


def usable_cores() -> int:
    allowed = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else range(os.cpu_count() or 1)
    return min(len(allowed), _MOST)


def worked_ahead(work: Callable[[_Item], _Found], items: Iterable[_Item]) -> Callable[[_Item], _Found]:
    """`work`, which the other cores do for `items` beforehand, in that order.

    They are threads, so it gains only where the work is mostly inside NumPy.
    """
    distinct = list(wanted := dict.fromkeys(items))
    runs = [distinct[start : start + _ITEMS_IN_A_TURN] for start in range(0, len(distinct), _ITEMS_IN_A_TURN)]
    threads = ThreadPoolExecutor(max(1, usable_cores() - 1))
    coming = threads.map(lambda run: {item: work(item) for item in run}, runs)
    threads.shutdown(wait=False)
    done: dict[_Item, _Found] = {}

    def result(item: _Item) -> _Found:
        while item in wanted and item not in done:
            done.update(next(coming))
        return done[item] if item in wanted else work(item)

    return result
