import datetime
import gzip
import hashlib
import io
import json
import zipfile

import pandas as pd
import pytest
import xlsxwriter

from fairstats.ingest.sources import workbook
from tests.ingest.helpers import COUNTS, FAULTS, HEADER, MESSY, RECORDS, as_csv, counts, read, refusal, sizes

TYPED = pd.DataFrame(
    {
        "Sex": ["Female", "Male", None, "Male", "Female", "Male"] * 3,
        "Hired": [True, False, True, True, False, False] * 3,
        "Grade": [5, 5, 10, 2, 2, 10] * 3,
        "Pay": [1234.5, 1.234, 20000.0, None, 0.7, 15.25] * 3,
        "Day": [datetime.date(2026, month, 2 * month + 3) for month in (1, 2, 4, 6, 9, 12)] * 3,
    }
)
SETTINGS = {"strata": "Grade", "control": "Pay", "date_column": "Day", "split_dates": "quarter", "since": "2026-02-01"}


def xlsx(sheets, merges=()):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            if name == "Hidden":
                sheet.hide()
            for cells in merges:
                sheet.merge_range(cells, "")
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
    return content.getvalue()


def ods(rows):
    def cell(value):
        if value is None:
            return "<table:table-cell/>"
        kind, field = {
            bool: ("boolean", "boolean-value"),
            datetime.date: ("date", "date-value"),
            str: ("string", "string-value"),
        }.get(type(value), ("float", "value"))
        shown = str(value).lower() if kind == "boolean" else value
        return f'<table:table-cell office:value-type="{kind}" office:{field}="{shown}"></table:table-cell>'

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml", f'<office:spreadsheet><table:table table:name="A">{body}</table:table></office:spreadsheet>'
        )
    return content.getvalue()


ROWS = [list(TYPED), *TYPED.astype(object).where(TYPED.notna(), None).to_numpy().tolist()]
JSON_LINES = "".join(json.dumps(dict(zip(ROWS[0], row, strict=True)), default=str) + "\n" for row in ROWS[1:])


def localised(separator, number, date):
    spell = {float: number, datetime.date: date}
    return as_csv(
        [[spell.get(type(cell), lambda same: same)(cell) for cell in row] for row in ROWS], delimiter=separator
    )


FORMATS = {
    "csv": lambda: as_csv(ROWS),
    "american": lambda: localised(",", "${:,}".format, lambda day: f"{day.month}/{day.day}/{day:%y} 9:05 PM"),
    "german": lambda: localised(";", lambda n: f"{n:,} €".translate(str.maketrans(",.", ".,")), "{:%d.%m.%Y}".format),
    "french": lambda: localised(
        ";", lambda n: f"{n:,}".translate(str.maketrans(",.", "\u202f,")), "{:%d/%m/%Y}".format
    ),
    "serials": lambda: localised("\t", "{:e}".format, lambda day: (day - datetime.date(1899, 12, 30)).days),
    "capitals": lambda: (
        localised("|", str, "{:%d-%b-%Y}".format)
        .upper()
        .replace("FEMALE", "Female", 1)
        .replace("MALE|", "male|")
        .replace("\nmale", "\nMale", 1)
    ),
    "xlsx": lambda: xlsx({"Data": ROWS}),
    "ods": lambda: ods(ROWS),
    "jsonl": lambda: JSON_LINES,
    "jsonl in utf-16": lambda: JSON_LINES.encode("utf-16"),
    "parquet": lambda: TYPED.to_parquet(row_group_size=5),
    "zipped parquet": lambda: gzip.compress(TYPED.to_parquet()),
}


@pytest.mark.parametrize("form", FORMATS)
def test_the_same_data_in_every_format_gives_the_same_tally(saved, form):
    path = saved(FORMATS[form](), "data.export")

    tally, expected = read(path, **SETTINGS), read(TYPED, **SETTINGS)

    pd.testing.assert_frame_equal(tally.cells, expected.cells, check_exact=True)
    assert counts(tally) == {None: (3, 3), "Female": (0, 3), "Male": (3, 9)}
    assert tally.rows == expected.rows
    assert tally.sources[0].sha256 == hashlib.sha256(path.read_bytes()).hexdigest()


def test_the_old_excel_format():
    tally = read(MESSY / "old_workbook.xls")

    assert (counts(tally), tally.sources[0].read_as["input_format"]) == (COUNTS, "xls")


def test_the_sheet_with_the_columns_is_found_and_recorded(saved):
    sheets = {
        "Notes": [["Sex"], ["Hired"]] * 60,
        "Empty": [],
        "Data": [HEADER, *RECORDS],
        "Hidden": [HEADER, RECORDS[0]],
    }

    tally = read(saved(xlsx(sheets)))

    assert (counts(tally), tally.sources[0].read_as["sheet"]) == (COUNTS, "Data")


def test_a_choice_between_sheets_is_left_to_the_user(saved):
    path = saved(xlsx({"Q1": [HEADER, *RECORDS], "Q2": [HEADER, RECORDS[0]]}))

    assert "sheet=" in refusal(path)
    assert counts(read(path, sheet="q2")) == {"Female": (1, 1)}
    assert "'Q1', 'Q2'" in refusal(path, sheet="Q3")


def test_a_cell_merged_down_belongs_to_each_record_but_makes_no_new_one(saved):
    rows = [["Sex", "Hired"], ["Female", "Yes"], [None, "No"], ["Male", "Yes"], [], ["Male", "No"]]

    assert counts(read(saved(xlsx({"A": rows}, ["A2:A3", "A4:A5", "B4:B5"])))) == {"Female": (1, 2), "Male": (1, 2)}


def test_rows_of_a_sheet_are_classified_and_numbered_as_in_excel(saved):
    rows = [["Flow"], HEADER, *RECORDS, ["Total", None, 21], [], ["Prepared by HR"]]

    assert read(saved(xlsx({"A": rows}))).sources[0].passed_over == {
        "titles": 1,
        "totals rows": 1,
        "empty rows": 1,
        "footers": 1,
    }
    assert refusal(saved(xlsx({"A": [[], HEADER, [1, "Male", "Maybe"]]}), "a.xlsx")).startswith("Row 3 of a.xlsx")


def test_text_in_a_sheet_that_could_be_thousands_is_not_taken_for_decimals(saved):
    assert "decimal=" in refusal(saved(xlsx({"A": [["Sex", "Pay"], ["F", "73.898"]]})), score="Pay")


def test_a_workbook_too_large_to_unpack_is_refused(saved, monkeypatch):
    monkeypatch.setattr(workbook, "LARGEST_WORKBOOK", 10_000)

    assert "Save the sheet as CSV" in refusal(saved(xlsx({"A": [HEADER, *RECORDS]})))


def test_a_stray_cell_in_the_far_corner_is_refused_before_it_fills_the_memory(saved):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, HEADER)
        sheet.write("XFD9000", "x")

    assert "stray value" in refusal(saved(content.getvalue()))


def test_json_lines_may_lack_keys_and_vary_their_case(saved):
    text = '{"Hired": 1}\n\n{"sex": "Male", "hired": true, "tags": [1]}\n{"Sex": "Male", "Hired": "no"}\n'

    assert sizes(read(saved(text))) == {None: 1, "Male": 2}
    assert "no column 'Race'" in refusal(saved(text), by="Race")
    assert "lists or records" in refusal(saved(text), by="tags")


@pytest.mark.parametrize(
    "fault", ['{"Sex": "Ma', '{"Hired": 1},', '{"Hired": 1}, {"Hired": 0}', '{"Sex": "Male"\n"Hired": 1}', "[1]", "1"]
)
def test_a_json_line_that_is_not_one_whole_object_is_refused_by_its_number(saved, fault):
    good = '{"Sex": "Male", "Hired": 1}\n'

    assert refusal(saved(f"{good}\n{fault}\n{good}")).startswith("Line 3 ")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"%PDF-1.7", "a PDF"),
        (b"<html><table><tr><td>Sex", "web page"),
        (b"\r\n<TABLE border=1><TR><TD>Sex", "web page"),
        ('<meta charset="utf-16"><table>'.encode("utf-16"), "web page"),
        (b"MIME-Version: 1.0\nX-Document-Type: Workbook", "web page"),
        ((FAULTS / "locked.xlsx").read_bytes(), "password"),
        (b"$FL2@(#) IBM SPSS STATISTICS", "an SPSS file"),
        (b"$FL3@(#) IBM SPSS STATISTICS", "an SPSS file"),
        (bytes(12) + bytes.fromhex("c2ea8160b31411cfbd92080009c7318c181f1011"), "a SAS file"),
        (b"HEADER RECORD*******LIBRARY HEADER RECORD!!!!!!!", "a SAS file"),
        (gzip.compress(b"X\n\0\0\0\3\0\4\3\1"), "an R data file"),
        (gzip.compress(b"RDX3\nX\n\0\0\0\3"), "an R data file"),
        (b'[{"Sex": "Male", "Hired": 1}]', "one object on each line"),
        (xlsx({"A": [HEADER]})[:-30], "damaged"),
        (TYPED.to_parquet()[:-30], "Parquet"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_called_what_it_is(saved, content, words):
    assert words in refusal(saved(content, "data.xls"))
