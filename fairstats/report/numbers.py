"""Figures as text, for views and for the templates' filters alike. A figure that does not exist shows as a dash."""

import math
from collections.abc import Callable
from functools import wraps
from typing import Any

from fairstats import display
from fairstats.records import Limits
from fairstats.spec import Spec

DASH = "—"
_LEAST_ODDS, _MOST_ODDS = 0.001, 1000


def or_dash(show: Callable[..., str]) -> Callable[..., str]:
    @wraps(show)
    def shown(value: Any, *args: Any, **keywords: Any) -> str:
        return DASH if value is None else show(value, *args, **keywords)

    return shown


def _interval(limits: Limits, show: Callable[[float], str]) -> str:
    low, high = limits
    return f"{show(low)} or more" if high is None else f"{show(low)} to {show(high)}"


def _deviations(z: float) -> str:
    # Readers judge this figure against 1.96, and courts against two or three.
    return display.number(z, 2, lines=(-3, -2, -1.96, 1.96, 2, 3))


def _odds(ratio: float) -> str:
    """Under separation an odds ratio can have dozens of digits, none of which means anything."""
    if not _LEAST_ODDS <= ratio <= _MOST_ODDS:
        return "over 1,000" if ratio > 1 else "under 0.001"
    return display.number(ratio, 2 if ratio >= 0.1 else 3, lines=(1,))


def _odds_interval(limits: Limits) -> str:
    low, high = limits
    if low > _MOST_ODDS:
        return _odds(low)
    return _odds(high) if high is not None and high < _LEAST_ODDS else _interval(limits, _odds)


def _power(chance: float) -> str:
    # The wording changes at one half and at four in five.
    if not 0.01 <= chance <= 0.99:
        return "over 99%" if chance > 0.99 else "under 1%"
    return display.number(chance * 100, lines=(50, 80)) + "%"


def _level(level: float) -> str:
    return display.setting_percent(level) if math.isclose(level, round(level, 4)) else display.percent(level, 2)


class NumberFormat:
    """Rounding never carries a figure across the audit's threshold or its alpha."""

    number = staticmethod(or_dash(display.number))
    plain = staticmethod(or_dash(display.plain))
    percent = staticmethod(or_dash(display.percent))
    setting_percent = staticmethod(or_dash(display.setting_percent))
    points = staticmethod(or_dash(display.points))
    score = staticmethod(or_dash(display.score))
    deviations = staticmethod(or_dash(_deviations))
    odds = staticmethod(or_dash(_odds))
    odds_interval = staticmethod(or_dash(_odds_interval))
    power = staticmethod(or_dash(_power))
    level = staticmethod(_level)

    def __init__(self, spec: Spec) -> None:
        self._spec = spec

    def ratio(self, value: float | None) -> str:
        return DASH if value is None else display.ratio(value, self._spec.threshold)

    def ratio_interval(self, limits: Limits | None) -> str:
        return DASH if limits is None else display.ratio_range(*limits, self._spec.threshold)

    def p_value(self, p: float | None, is_upper_bound: bool = False) -> str:
        return DASH if p is None else display.p_value(p, self._spec.alpha, is_upper_bound)

    @staticmethod
    def interval(limits: Limits | None, show: Callable[[float], str]) -> str:
        return DASH if limits is None else _interval(limits, show)
