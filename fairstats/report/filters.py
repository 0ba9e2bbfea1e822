"""The filters that templates use to turn figures into text. A figure that does not exist shows as a dash."""

import datetime
import re
from collections.abc import Callable
from typing import Any

from jinja2 import pass_context
from jinja2.runtime import Context
from markupsafe import Markup

from fairstats import display
from fairstats.ingest.tally import BLANK_LABEL
from fairstats.report.charts import drawn
from fairstats.report.digest import deciding_p
from fairstats.report.notes import notes_html
from fairstats.report.numbers import DASH, NumberFormat, or_dash
from fairstats.report.phrases import worded
from fairstats.report.text import shortened
from fairstats.results.groups import Group
from fairstats.spec.sections import Statistics

_OF_FIGURES = (
    "number",
    "plain",
    "percent",
    "setting_percent",
    "points",
    "score",
    "deviations",
    "power",
    "level",
)
_TOGETHER = Markup('<span class="together">{}</span>')
_SMALL_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
# strftime would follow the machine's locale.
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)


def _judged_by(setting: str, show: Callable[..., str]) -> Callable[..., str]:
    """A filter whose rounding must respect one of the audit's settings."""

    @pass_context
    def shown(context: Context, value: Any, *args: Any) -> str:
        # A public document judges nothing, and has no such setting.
        line = getattr(context["settings"], setting, Statistics.model_fields[setting].default)
        return DASH if value is None else show(value, line, *args)

    return shown


def _named(label: object, most: int | None = None) -> str:
    return display.named(shortened(str(label), most) if most else str(label))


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
    **{name: getattr(NumberFormat, name) for name in _OF_FIGURES},
    "worded": worded,
    "drawn": drawn,
    "setting_points": lambda share: display.plain(share * 100),
    "ratio": _judged_by("threshold", display.ratio),
    "multiple": _judged_by("threshold", display.multiple),
    "p_value": _judged_by("alpha", display.p_value),
    "p_equals": _judged_by("alpha", lambda *args: _TOGETHER.format(display.p_equals(*args))),
    "chance": _judged_by("alpha", display.chance),
    "ratio_interval": _judged_by("threshold", lambda limits, line: display.ratio_range(limits[0], limits[1], line)),
    "points_interval": or_dash(lambda limits: NumberFormat.interval(limits, display.points)),
    "yes_no": or_dash(lambda value: "Yes" if value else "No"),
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
