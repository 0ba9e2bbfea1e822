"""The filters that templates use to turn figures into text. A figure that does not exist shows as a dash."""

import datetime
import math
import re
from collections.abc import Callable
from functools import wraps
from typing import Any

from jinja2 import pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from fairstats import display
from fairstats.ingest.tally import BLANK_LABEL
from fairstats.records import Limits
from fairstats.report.digest import deciding_p
from fairstats.report.notes import notes_html
from fairstats.report.text import shortened
from fairstats.results.groups import Group
from fairstats.spec.sections import Statistics

_MISSING = "—"
_LEAST_ODDS, _MOST_ODDS = 0.001, 1000
_TOGETHER = Markup('<span class="together">{}</span>')
_SMALL_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
# strftime would follow the machine's locale.
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)


def _or_dash(show: Callable[..., str]) -> Callable[..., str]:
    @wraps(show)
    def shown(value: Any, *args: Any, **keywords: Any) -> str:
        return _MISSING if value is None else show(value, *args, **keywords)

    return shown


def _judged_by(setting: str, show: Callable[..., str]) -> Callable[..., str]:
    """A filter whose rounding must respect one of the audit's settings."""

    @pass_context
    def shown(context: Context, value: Any, *args: Any) -> str:
        # A public document judges nothing, and has no such setting.
        line = getattr(context["settings"], setting, Statistics.model_fields[setting].default)
        return _MISSING if value is None else show(value, line, *args)

    return shown


def _interval(limits: Limits, show: Callable[[float], str]) -> str:
    low, high = limits
    return f"{show(low)} or more" if high is None else f"{show(low)} to {show(high)}"


def _named(label: object, most: int | None = None) -> str:
    return display.named(shortened(str(label), most) if most else str(label))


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


@pass_context
def _deciding_p(context: Context, group: Group) -> float | None:
    return deciding_p(group, context["settings"])


@pass_context
def _day(context: Context, day: datetime.date | str) -> str:
    """A date in words, such as "March 2024", stays as it is."""
    if isinstance(day, str):
        if not re.fullmatch(r"\d{4}-\d\d-\d\d", day):
            return day
        day = datetime.date.fromisoformat(day)
    month = _MONTHS[day.month - 1]
    return f"{day.day} {month} {day.year}" if context["settings"].spelling == "uk" else f"{month} {day.day}, {day.year}"


def _sentence(text: Markup) -> Markup:
    """Words that were set out over several lines of a template, with a capital to begin them."""
    return Markup(display.capital(" ".join(str(text).split())))


def setting_text(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(
            f"{key}: ({setting_text(item)})" if isinstance(item, dict) else f"{key} = {setting_text(item)}"
            for key, item in value.items()
        )
    if isinstance(value, list | tuple):
        return ", ".join(map(setting_text, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value) or BLANK_LABEL


FILTERS: dict[str, Callable[..., Any]] = {
    "number": _or_dash(display.number),
    "plain": _or_dash(display.plain),
    "percent": _or_dash(display.percent),
    "setting_percent": _or_dash(display.setting_percent),
    "points": _or_dash(display.points),
    "deviations": _or_dash(_deviations),
    "score": _or_dash(display.score),
    "odds": _or_dash(_odds),
    "odds_interval": _or_dash(_odds_interval),
    "out_of": lambda rate, none: f"{rate.count:,} of {rate.n:,}" if rate else none,
    "or_dash": _or_dash(str),
    "setting_points": lambda share: display.plain(share * 100),
    "level": _level,
    "power": _or_dash(_power),
    "scientific": _or_dash(display.scientific),
    "ratio": _judged_by("threshold", display.ratio),
    "p_value": _judged_by("alpha", display.p_value),
    "p_equals": _judged_by("alpha", lambda *args: _TOGETHER.format(display.p_equals(*args))),
    "chance": _judged_by("alpha", display.chance),
    "ratio_interval": _judged_by("threshold", lambda limits, line: display.ratio_range(limits[0], limits[1], line)),
    "percent_interval": _or_dash(lambda limits: _interval(limits, display.percent)),
    "points_interval": _or_dash(lambda limits: _interval(limits, display.points)),
    "number_interval": _or_dash(lambda limits, places=2: _interval(limits, lambda x: display.number(x, places))),
    "yes_no": _or_dash(lambda value: "Yes" if value else "No"),
    "stars": lambda strength: {"strong": "**", "suggestive": "*"}.get(strength, ""),
    "blanks": lambda cells: [""] * len(cells),
    "deciding_p": _deciding_p,
    "counted": display.counted,
    "listed": display.listed,
    "named": _named,
    "names": lambda labels, most=4: display.listed(map(_named, labels), most),
    "shortened": shortened,
    "capital": display.capital,
    "notes": notes_html,
    "sentence": _sentence,
    "spelt": lambda count: _SMALL_NUMBERS[count] if count < len(_SMALL_NUMBERS) else display.number(count),
    "day": _day,
    "setting": setting_text,
}
