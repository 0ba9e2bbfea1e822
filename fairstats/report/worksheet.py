"""The worksheet of raises: the one output that has a row for each person.

The workbook says that it is confidential, and has the largest raises first. A CSV file keeps the data's order.
"""

import csv
import io
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from fairstats.errors import InputError
from fairstats.report.outline import Passage, outline, words_of
from fairstats.report.tables import csv_cell, csv_encoded
from fairstats.report.templates import render
from fairstats.report.text import printable
from fairstats.report.workbook import HEADER, MOST_ROWS, new_workbook
from fairstats.results.audit import Results
from fairstats.spec import Spec

_SHEET = "Confidential - raises"
_NOTE_WIDTH = 110


def check_worksheet(path: Path, spec: Spec) -> None:
    """Refuse what can be refused before the data are read."""
    if path.suffix.lower() not in (".xlsx", ".csv"):
        raise InputError.of("raises_format", path=path)
    if spec.hide_under:
        raise InputError.of("raises_while_hiding")
    if not spec.id:
        raise InputError.of("raises_need_id")
    if not spec.plans_raises:
        raise InputError.of("raises_not_planned")


def worksheet_maker(results: Results, path: Path) -> Callable[[], bytes]:
    """The call that makes the file's contents."""
    if not results.remedy or (rows := results.remedy.worksheet) is None:
        raise InputError.of("raises_not_saved")
    if not len(rows):
        raise InputError.of("raises_without_model")
    if nameless := rows.column(0).filter(pc.greater(rows.column(3), 0)).null_count:
        raise InputError.of("raises_without_id", name=results.settings.id, people=nameless)
    return partial(_csv, rows) if path.suffix.lower() == ".csv" else partial(_workbook, rows, results)


def _csv(rows: pa.Table) -> bytes:
    text, (ids, *figures) = io.StringIO(), (each.to_pylist() for each in rows.columns)
    writer, as_text = csv.writer(text), partial(csv_cell, "id")
    writer.writerow(map(as_text, rows.column_names))
    writer.writerows(zip(map(as_text, ids), *figures, strict=True))
    return csv_encoded(text.getvalue())


def _workbook(rows: pa.Table, results: Results) -> bytes:
    if len(rows) > MOST_ROWS:
        raise InputError.of("too_large_for_excel", name=_SHEET)
    rows = rows.take(pc.array_sort_indices(rows.column(3), "descending"))
    file = io.BytesIO()
    book = new_workbook(file, results.settings, "Confidential: worksheet of raises")
    sheet, header = book.add_worksheet(_SHEET), book.add_format(HEADER)
    text, figure = (book.add_format({"num_format": each}) for each in ("@", "#,##0.00##"))
    for across, (name, column) in enumerate(zip(rows.column_names, rows.columns, strict=True)):
        sheet.write_string(0, across, printable(name), header)
        sheet.set_column(across, across, 16, figure if across else text)
        for down, value in enumerate(column.to_pylist(), 1):
            if across:
                sheet.write_number(down, across, value)
            else:
                # write_string, unlike write, never makes a formula or a link of an id.
                sheet.write_string(down, across, printable(value or ""))
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(rows), rows.num_columns - 1)
    sheet.repeat_rows(0)
    sheet.fit_to_pages(1, 0)
    sheet.set_tab_color("red")
    sheet.set_header("&C&BCONFIDENTIAL: individual pay")

    notes = book.add_worksheet("Notes")
    notes.set_column(0, 0, _NOTE_WIDTH)
    for down, block in enumerate(outline(render(results, medium="markdown", template="worksheet.html"))):
        assert isinstance(block, Passage)
        look = book.add_format({"text_wrap": True, "valign": "top", "bold": block.kind == "heading"})
        notes.write_string(down, 0, words_of(block.runs), look)
    book.close()
    return file.getvalue()
