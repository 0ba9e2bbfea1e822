"""A summary and every table, in one formatted Excel workbook."""

import datetime
import io
import re
from functools import cache
from typing import Any

from fairstats import display
from fairstats.errors import InputError
from fairstats.report.filters import setting_text
from fairstats.report.outline import PlainTable, outline, words_of
from fairstats.report.tables import Row, columns, is_p_value, tables, without_zero_p
from fairstats.report.templates import render
from fairstats.report.text import printable
from fairstats.results.review import Report, Review
from fairstats.spec import Spec

MOST_ROWS, _MOST_COLUMNS, _LONGEST_SHEET_NAME = 1_048_575, 16_384, 31
_WIDTHS = (11, 48)
_WIDEST_FROZEN = 80
_SUMMARY_WIDTHS = (52, 14, 14, 12, 14, 16, 14, 22)
_LINE_HEIGHT = 15
HEADER = {"bold": True, "font_color": "white", "bg_color": "#1f3547", "text_wrap": True, "valign": "top"}
_HEADINGS = {
    "df": "Degrees of freedom",
    "hc3_error": "HC3 error",
    "p_hc3": "HC3 p",
    "p_classical": "Classical p",
    "n": "People",
    "p": "p-value",
    "p_exact": "p-value",
    "p_adjusted": "Adjusted p-value",
    "passes_80_percent_rule": "Passes 80% rule",
    "unknown": "Group not known",
    "unknown_selected": "Group not known: selected",
}
_CODES = ("finding", "verdict", "kind", "level", "name")
_RATE = re.compile(r"(^|[._])(rate|share|benchmark|predictive_value|actual)(\.value|[._]interval_(low|high))?$")
_FRACTION = re.compile(
    r"(hourly\.)?(mean|median|basic|variable)_gap|gap_in_percent|percent_interval_(low|high)|ranks\.share_higher"
)
_COEFFICIENT = re.compile(
    r"coefficient|estimate|\w+_error|adjusted_gap|interval_(low|high)|explained|part|gap|before|after"
)
_MONEY = re.compile(r"mean(_without_gap)?|median|percentiles\.\d+|cost|budget|.*(money|cost_to_close).*")
_RATIO = re.compile(r"ratio|bootstrap")


def new_workbook(file: io.BytesIO, spec: Spec, title: str) -> Any:
    """It has the report's date, so that the same data give the same bytes."""
    import xlsxwriter

    book = xlsxwriter.Workbook(file, {"in_memory": True})
    created = datetime.datetime.combine(max(spec.date, datetime.date(1980, 1, 1)), datetime.time())
    book.set_properties({"title": title, "created": created})
    return book


def workbook_bytes(results: Report) -> bytes:
    file = io.BytesIO()
    book = new_workbook(file, results.settings, results.settings.title or "Disparate impact analysis")
    style = cache(lambda number_format: book.add_format({"num_format": number_format}))
    header = book.add_format(HEADER)
    _write_summary(book, results)
    taken = {"summary"}
    for name, rows in (tables(results) | {"settings": _settings(results)}).items():
        if rows:
            sheet = book.add_worksheet(_sheet_name(name, taken))
            _write_table(sheet, rows, results.settings, header, style)
    book.close()
    return file.getvalue()


def _write_summary(book: Any, results: Report) -> None:
    """The short view, as text. The other sheets hold its figures as numbers."""
    sheet = book.add_worksheet("Summary")
    style = cache(lambda **traits: book.add_format({"text_wrap": True, "valign": "top"} | traits))
    down = 0
    for block in outline(render(results, medium="terminal")):
        if isinstance(block, PlainTable):
            for place, row in enumerate(block.rows):
                for across, cell in enumerate(row):
                    look = {"bottom": 4} if place else HEADER
                    align = "left" if block.is_text(across) else "right"
                    sheet.write_string(down, across, words_of(cell), style(align=align, indent=int(across > 0), **look))
                lines = (
                    len(words_of(cell)) // (width - 2) + 1 for cell, width in zip(row, _SUMMARY_WIDTHS, strict=False)
                )
                sheet.set_row(down, _LINE_HEIGHT * max(lines) + 1)
                down += 1
            continue
        is_heading, text = block.kind == "heading", words_of(block.runs)
        down += is_heading and down > 0
        look = {"bold": is_heading or all(strong for _, strong in block.runs), "font_size": 13 if is_heading else 11}
        sheet.merge_range(down, 0, down, len(_SUMMARY_WIDTHS) - 1, "", style(**look))
        sheet.write_string(down, 0, text, style(**look))
        # Excel does not fit a row's height to a merged cell.
        sheet.set_row(down, _LINE_HEIGHT * (len(text) // sum(_SUMMARY_WIDTHS) + 1) + 5)
        down += 1
    for across, width in enumerate(_SUMMARY_WIDTHS):
        sheet.set_column(across, across, width)
    sheet.hide_gridlines(2)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)


def _settings(report: Report) -> list[Row]:
    rows = _stated(report.settings)
    for name, audit in report.audits.items() if isinstance(report, Review) else ():
        rows += [{"audit": name} | row for row in _stated(audit.settings)]
    return rows + [{"setting": f"{name} version", "value": version} for name, version in report.versions.items()]


def _stated(spec: Spec) -> list[Row]:
    return [
        {"setting": name, "value": setting_text(value) if isinstance(value, list | dict) else value}
        for name, value in spec.model_dump(mode="json").items()
        if value not in (None, [], {})
    ]


def _words(name: str) -> str:
    text = name.replace("_", " ").replace(".", ": ")
    return text if text.split(" ")[0] in ("n", "p", "z") else text[:1].upper() + text[1:]


def _sheet_name(table: str, taken: set[str]) -> str:
    name = re.sub(r"[\[\]*?/\\']", " ", _words(table).replace(":", " -"))[: _LONGEST_SHEET_NAME - 3].strip()
    unique = name if name.lower() not in taken else f"{name} {len(taken)}"
    taken.add(unique.lower())
    return unique


def _write_table(sheet: Any, rows: list[Row], spec: Spec, header: Any, style: Any) -> None:
    names = [name for name in columns(rows) if any(row.get(name) not in (None, "") for row in rows)]
    if all(row.get("kind", "pooled") == "pooled" for row in rows):
        names = [name for name in names if name != "kind"]
    widths = [_width(name, rows) for name in names]
    if len(rows) > MOST_ROWS or len(names) > _MOST_COLUMNS:
        raise InputError.of("too_large_for_excel", name=sheet.name)
    # An alternative's name is the user's own.
    codes = set(_CODES) - {"name"} if "moved_in" in names else set(_CODES)
    for across, name in enumerate(names):
        sheet.write_string(0, across, _HEADINGS.get(name) or _words(name), header)
        sheet.set_column(across, across, widths[across])
        for down, row in enumerate(rows, 1):
            value = without_zero_p(name, row.get(name))
            # write_string, unlike write, never makes a formula or a link of a label.
            if isinstance(value, str):
                sheet.write_string(down, across, _words(value) if name in codes else printable(value))
            elif isinstance(value, bool):
                sheet.write_boolean(down, across, value)
            elif value is not None:
                sheet.write_number(down, across, value, style(_number_format(name, value, spec)))
    sheet.set_row(0, 48)
    labels = names.index("group") + 1 if "group" in names else 0
    sheet.freeze_panes(1, labels if sum(widths[:labels]) <= _WIDEST_FROZEN else 0)
    sheet.autofilter(0, 0, len(rows), len(names) - 1)
    sheet.set_landscape()
    sheet.repeat_rows(0)


def _width(column: str, rows: list[Row]) -> int:
    longest = max((len(row[column]) for row in rows if isinstance(row.get(column), str)), default=0)
    is_prose = column in ("text", "item")
    return min(max(longest + 2, _WIDTHS[0]), _WIDTHS[1] * (2 if is_prose else 1))


def _number_format(column: str, value: float, spec: Spec) -> str:
    """As many places as the reports show, so that Excel's rounding cannot contradict a verdict either."""
    if isinstance(value, int):
        return "#,##0"
    if is_p_value(column):
        shown = display.p_value(value, spec.alpha)
        return "0.0E+00" if shown.startswith("<") else _places_of(shown)
    if column in ("estimate", "standard_error") and 0 < abs(value) < 0.001:
        return "0.00E+00"
    if _MONEY.fullmatch(column) and abs(value) >= 100:
        return "#,##0.00"
    if _COEFFICIENT.fullmatch(column) and abs(value) < 1:
        return "0.0000"
    if _RATE.search(column) or _FRACTION.fullmatch(column):
        return _places_of(display.percent(value).removesuffix("%")) + "%"
    if _RATIO.search(column):
        return _places_of(display.ratio(value, spec.threshold))
    return "General" if column in ("value", "cutoff") else "#,##0.000"


def _places_of(shown: str) -> str:
    return "0." + "0" * len(shown.partition(".")[2])
