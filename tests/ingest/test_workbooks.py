import io
import struct
import zipfile
from collections import namedtuple

import openpyxl
import pytest
import xlsxwriter

from tests.ingest.helpers import COUNTS, FAULTS, HEADER, MESSY, RECORDS, caveats, counts, read, refusal

FORMULA = '=IF(A2>0,"Yes","No")'
TALL = [["Sex", "Hired", "Test", None], [None, None, "Oral", "Written"], ["Female", "Yes", 1, 9], ["Male", "No", 8, 2]]


def xlsx(rows, merges=(), **cells):
    """As openpyxl writes it, with no results for formulas. Further cells go on a second sheet."""
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for merge in merges:
        book.active.merge_cells(merge)
    notes = book.create_sheet("Notes")
    for place, value in cells.items():
        notes[place] = value
    book.save(content)
    return content.getvalue()


def with_results(results):
    """As XlsxWriter writes it, which stores 0 for a formula unless it is told the result."""
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Sex", "Hired"])
        for row, result in enumerate(results, 1):
            sheet.write(row, 0, "Male")
            sheet.write_formula(row, 1, FORMULA, None, result)
    return content.getvalue()


Result = namedtuple("Result", "number")
"""A formula of an xlsb file."""
Shown = namedtuple("Shown", "number style")
"""Style 1 is the built-in percentage, and 2 a format of the file's own."""


def xlsb(rows, stated=None, far=None):
    """The least that Microsoft's MS-XLSB allows. `stated` is the last cell that it claims; `far` one more cell."""

    def record(kind, content=b""):
        return (
            (bytes([kind]) if kind < 128 else bytes([kind % 128 + 128, kind // 128])) + bytes([len(content)]) + content
        )

    def text(value):
        return struct.pack("<I", len(value)) + value.encode("utf-16-le")

    def cell(column, value):
        place = struct.pack("<2I", column, 0)
        if isinstance(value, Shown):
            return record(5, struct.pack("<2Id", column, value.style, value.number))
        if isinstance(value, Result):
            return record(9, place + struct.pack("<dHI3sI", value.number, 0, 3, b"\x1e\x01\x00", 0))
        if value == "#DIV/0!":
            return record(3, place + b"\x07")
        return record(6, place + text(value)) if isinstance(value, str) else record(5, place + struct.pack("<d", value))

    cells = {number: dict(enumerate(values)) for number, values in enumerate(rows)} | (
        {far[0]: {far[1]: 1}} if far else {}
    )
    last_row, last_column = stated or far or (len(rows) - 1, len(rows[0]) - 1)
    sheet = record(129) + record(148, struct.pack("<4I", 0, last_row, 0, last_column)) + record(145)
    for number, values in cells.items():
        sheet += record(0, struct.pack("<I21x", number)) + b"".join(map(cell, values, values.values()))
    book = (
        record(131) + record(156, struct.pack("<2I", 0, 1) + text("rId1") + text("Staff")) + record(144) + record(132)
    )
    styles = record(615, struct.pack("<I", 1)) + record(44, struct.pack("<H", 164) + text("0.000%")) + record(616)
    for start, formats in ((626, [10]), (617, [0, 10, 164])):
        each = (record(47, struct.pack("<2H12x", 0, number)) for number in formats)
        styles += record(start, struct.pack("<I", len(formats))) + b"".join(each) + record(start + 1)
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
    relations = '<Relationships><Relationship Id="rId1" Type="{}" Target="{}"/></Relationships>'.format
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("_rels/.rels", relations(kind + "officeDocument", "xl/workbook.bin"))
        archive.writestr("xl/workbook.bin", book)
        archive.writestr("xl/styles.bin", styles)
        archive.writestr("xl/_rels/workbook.bin.rels", relations(kind + "worksheet", "worksheets/sheet1.bin"))
        archive.writestr("xl/worksheets/sheet1.bin", sheet + record(146) + record(130))
    return content.getvalue()


def renamed(content, rename):
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(copy, "w") as target:
        for name in source.namelist():
            part = zipfile.ZipInfo()
            # Given to ZipInfo, a backslash would be turned round on Windows.
            part.filename = rename(name)
            target.writestr(part, source.read(name))
    return copy.getvalue()


def edited(content, old, new):
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(copy, "w") as target:
        assert any(old in source.read(part) for part in source.namelist())
        for part in source.namelist():
            target.writestr(part, source.read(part).replace(old, new))
    return copy.getvalue()


def cell(text, down=1, across=1):
    spans = f'table:number-rows-spanned="{down}" table:number-columns-spanned="{across}"'
    return f'<table:table-cell office:value-type="string" {spans}><text:p>{text}</text:p></table:table-cell>'


def row(*cells, times=1):
    body = "".join(text if text.startswith("<") else cell(text) for text in cells)
    return f'<table:table-row table:number-rows-repeated="{times}">{body}</table:table-row>'


def gap(columns=1):
    return f'<table:covered-table-cell table:number-columns-repeated="{columns}"/>'


def ods(*rows):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        table = f'<table:table table:name="A">{"".join(rows)}</table:table>'
        archive.writestr("content.xml", f"<office:spreadsheet>{table}</office:spreadsheet>")
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        xlsx(TALL, ["A1:A2", "B1:B2", "C1:D1"]),
        ods(
            row(cell("Sex", down=2), cell("Hired", down=2), cell("Test", across=2), gap()),
            row(gap(2), "Oral", "Written"),
            row("Female", "Yes", "1", "9"),
            row("Male", "No", "8", "2"),
        ),
    ],
    ids=["xlsx", "ods"],
)
def test_a_header_of_two_rows(saved, content):
    path = saved(content)

    assert counts(read(path)) == counts(read(path, score="Written", cutoff=5)) == {"Female": (1, 1), "Male": (0, 1)}
    assert read(path).sources[0].passed_over == {"titles": 1}
    assert "'Oral', 'Written'" in refusal(path, score="Test", cutoff=5)


def test_a_label_merged_down_the_side_takes_no_record_into_the_header(saved):
    rows = [[*HEADER, "Spring intake"], *RECORDS]

    assert counts(read(saved(xlsx(rows, ["E1:E20"])))) == COUNTS


def test_merges_in_ods_are_placed_after_repeated_rows_and_columns(saved):
    content = ods(
        row(gap(), times=3),
        row(gap(2), "Sex", "Hired"),
        row(gap(2), cell("Female", down=5), "Yes"),
        row(gap(3), "No", times=4),
        row(gap(3), "Yes"),
        row(gap(16_384), times=1_048_000),
    )

    assert counts(read(saved(content))) == {"Female": (1, 5), None: (1, 1)}


@pytest.mark.parametrize(
    "content",
    [
        xlsx([["Sex", "Hired"], ["Male", FORMULA], ["Female", "Yes"]]),
        edited(xlsx([["Sex", "Hired"], ["Male", FORMULA]]), b' r="B2"', b""),
        with_results([0, 0]),
        ods(row("Sex", "Hired"), row("Male", '<table:table-cell table:formula="of:=1"/>'), row("Female", "Yes")),
    ],
    ids=["no result", "no address", "0 for every result", "ods"],
)
def test_a_formula_that_was_never_calculated_is_refused(saved, content):
    assert refusal(saved(content, "a"), blank="no").startswith("Row 2 of a has a formula under 'Hired'")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (with_results([0, 1]), {"Male": (1, 2)}),
        (edited(with_results([0, 0]), b' fullCalcOnLoad="1"', b""), {"Male": (0, 2)}),
        (edited(with_results(["Yes", "gone"]), b"gone", b""), {"Male": (1, 2)}),
        (with_results(["Yes", "#N/A"]), {"Male": (1, 2)}),
        (
            ods(
                row("Sex", "Hired"),
                row("Male", "Yes"),
                row("Male", '<table:table-cell table:formula="of:=A9"><text:p/></table:table-cell>'),
            ),
            {"Male": (1, 2)},
        ),
        (xlsx([[*HEADER, "Spare"], *([*record, FORMULA] for record in RECORDS)], C2=FORMULA), COUNTS),
        (xlsx([HEADER, *RECORDS, ["Total", None, "=SUM(C2:C51)"]]), COUNTS),
    ],
    ids=["numbers", "true zeros", "empty text", "an error", "empty text in ods", "not used", "a totals row"],
)
def test_other_formulas_are_no_obstacle(saved, content, expected):
    assert counts(read(saved(content), blank="no")) == expected


def test_formulas_that_all_give_nothing_in_xls_or_xlsb_are_refused(saved):
    binary = xlsb([["Sex", "Hired"], ["Male", Result(0)], ["Male", Result(0)]])
    for path in (FAULTS / "uncalculated.xls", saved(binary)):
        assert "has a formula under 'Hired' that gives 0 or nothing" in refusal(path, blank="no")


def test_calculated_formulas_in_xls_or_xlsb_are_read(saved):
    binary = xlsb([["Sex", "Hired"], ["Male", Result(0)], ["Male", Result(1)]])
    for path in (MESSY / "calculated.xls", saved(binary)):
        assert counts(read(path, blank="no")) == {"Male": (1, 2)}


def test_formulas_that_were_added_to_a_calculated_sheet_are_refused(saved):
    rows = [["Sex", "Hired", "Tenure"], ["Male", Result(0), Result(4)], ["Female", Result(0), Result(2)]]

    assert "formula under 'Hired'" in refusal(saved(xlsb(rows)))
    assert refusal(saved(with_results(["Yes", 0]))).startswith("Row 3")


def test_in_xls_a_zero_is_refused_if_it_alone_asks_to_be_calculated(saved):
    def marked(*rows):
        content = (MESSY / "calculated.xls").read_bytes()
        for number in rows:
            formula = struct.pack("<3Hd", number, 1, 17, number - 1)
            assert content.count(formula + b"\0") == 1
            content = content.replace(formula + b"\0", formula + b"\2")
        return saved(content, "a.xls")

    assert refusal(marked(1)).startswith("Row 2 of a.xls has a formula under 'Hired'")
    assert counts(read(marked(1, 2))) == {"Male": (1, 2)}


def test_a_percentage_in_xls_or_xlsb_is_what_its_cell_shows(saved):
    binary = xlsb([["Sex", "APR"], ["Male", Shown(0.0652, 1)], ["Male", Shown(0.07, 2)], ["Male", Shown(8, 0)]])
    for path in (MESSY / "calculated.xls", saved(binary)):
        settings = {"decision": None, "amount": "APR", "sheet": "Staff" if path.suffix != ".xls" else "Loans"}
        assert sorted(read(path, **settings).cells["amount"]) == [6.52, 7, 8]


def test_a_far_cell_is_located_and_matters_only_on_a_sheet_that_is_loaded(saved):
    path = saved(xlsx([HEADER, *RECORDS], Z900000="note"))
    far = ods(row("Sex", "Hired"), row(gap(), times=899_998), row(gap(25), "note"))

    assert "'Notes' of data.csv reaches row 900,000 and column 26" in refusal(path)
    assert counts(read(path, sheet="Sheet")) == COUNTS
    assert "row 900,000 and column 26" in refusal(saved(far))


@pytest.mark.parametrize(
    ("shared", "is_rounded"), [(10**15, True), (2 * 10**18, True), (10**15 - 1, False), ("2" + "0" * 18, False)]
)
def test_ids_of_over_15_digits_must_be_text(saved, shared, is_rounded):
    path = saved(xlsx([["ID", "Sex", "Hired"], [1, "Male", "No"], [shared, "Male", "Yes"], [shared, "Male", "No"]]))

    if is_rounded:
        assert refusal(path, id="ID").startswith("Row 3 of data.csv has a number of over 15 digits")
    else:
        assert counts(read(path, id="ID", repeats="once")) == {"Male": (1, 2)}
    assert counts(read(path)) == {"Male": (1, 3)}


ERROR_CELL = (
    '<table:table-cell xmlns:calcext="urn:calc" table:formula="of:=1/0" office:value-type="string" '
    'office:string-value="" calcext:value-type="error"><text:p>#DIV/0!</text:p></table:table-cell>'
)


@pytest.mark.parametrize(
    "content",
    [
        with_results(["Yes", "#DIV/0!"]),
        xlsx([["Sex", "Hired"], ["Male", "Yes"], ["Male", "#DIV/0!"]]),
        ods(row("Sex", "Hired"), row("Male", "Yes"), row("Male", ERROR_CELL)),
        xlsb([["Sex", "Hired"], ["Male", "Yes"], ["Male", "#DIV/0!"]]),
    ],
    ids=["a formula's", "pasted as a value", "ods", "xlsb"],
)
def test_an_error_cell_is_warned_of_and_never_counted_as_no(saved, content):
    tally = read(saved(content), blank="skip")

    assert counts(tally) == {"Male": (1, 1)}
    assert "spreadsheet_errors" in caveats(tally)
    assert "'#DIV/0!' under 'Hired'" in refusal(saved(content), blank="no")


def test_an_error_cell_in_xls_is_no_blank():
    assert "'#REF!' under 'Hired'" in refusal(FAULTS / "error_cells.xls", blank="no")


@pytest.mark.parametrize(
    "rename", [lambda name: name.replace("/", "\\"), lambda name: name.replace("work", "Work")], ids=["slashes", "case"]
)
def test_parts_are_found_however_their_names_are_spelt(saved, rename):
    assert counts(read(saved(renamed(xlsx([HEADER, *RECORDS]), rename)))) == COUNTS
    assert "formula" in refusal(saved(renamed(xlsx([["Sex", "Hired"], ["Male", FORMULA]]), rename)))


@pytest.mark.parametrize("stated", [None, (2**20 - 1, 2**14 - 1)], ids=["plain", "formatted to the far corner"])
def test_a_binary_workbook(saved, stated):
    tally = read(saved(xlsb([HEADER, *RECORDS], stated)))

    assert counts(tally) == COUNTS
    assert tally.sources[0].read_as == {"input_format": "xlsb", "sheet": "Staff", "header_row": "1"}


def test_a_stray_cell_far_out_in_a_binary_workbook_is_refused(saved):
    assert "row 100,000 and column 100," in refusal(saved(xlsb([HEADER, *RECORDS], far=(99_999, 99))))
