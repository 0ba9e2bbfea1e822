import csv
import gzip
import hashlib
import io
import os
import sys

import pytest

import fairstats
from fairstats.errors import InputError
from fairstats.ingest.limits import LONGEST_CELL, LONGEST_RECORD
from fairstats.ingest.read import read_tally
from fairstats.ingest.sources.quotes import Quoting
from fairstats.kinds.registry import make_spec
from tests.ingest.helpers import CLEAN, COUNTS, HEADER, RECORDS, as_csv, counts, read, refusal, sizes

LINES = CLEAN.splitlines(keepends=True)
LONG = [HEADER, *([number, *record[1:3], "Lyon"] for number, record in enumerate(RECORDS * 20, 1))]
LONG_COUNTS = {"Female": (120, 400), "Male": (300, 600)}


def with_line(number, line, text=CLEAN):
    lines = text.splitlines(keepends=True)
    return "".join([*lines[: number - 1], line + "\n", *lines[number:]])


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("separator", "encoding"),
    [(",", "utf-8"), (";", "cp1252"), ("\t", "utf-16"), ("|", "utf-8-sig"), (",", "utf-16-le"), (";", "utf-32")],
)
def test_any_separator_encoding_and_line_end(saved, small_pieces, separator, encoding, line_end):
    text = as_csv([HEADER, *RECORDS * 3], delimiter=separator, lineterminator=line_end)

    tally = read(saved(text.encode(encoding)), split="Site")

    assert counts(tally, "split:Site") == {"Montréal": (63, 150)}
    assert tally.sources[0].passed_over == {}
    assert tally.sources[0].read_as == {
        "input_format": "csv",
        "encoding": encoding.removesuffix("-sig"),
        "separator": separator.replace("\t", "tab"),
        "header_row": "1",
    }


@pytest.mark.parametrize(
    ("text", "passed_over"),
    [
        pytest.param(CLEAN.rstrip(), {}, id="no final line end"),
        pytest.param(as_csv([HEADER, *RECORDS], quoting=csv.QUOTE_ALL), {}, id="all quoted"),
        pytest.param(as_csv([HEADER, *RECORDS], quoting=csv.QUOTE_ALL).replace(",", ", "), {}, id="spaced and quoted"),
        pytest.param(CLEAN.replace("\n", ",\n"), {}, id="separator after every line"),
        pytest.param(LINES[0] + "".join(LINES[1:]).replace("\n", ",\n"), {}, id="separator after records"),
        pytest.param(CLEAN.replace("\n", ",\n", 1), {}, id="separator after the header"),
        pytest.param(CLEAN.replace("Montréal", '15" screen'), {}, id="inch marks"),
        pytest.param(CLEAN.replace("Female", "Female\0\0") + "\x1a", {}, id="padding and an end mark"),
        pytest.param(CLEAN.replace("Site", '"Site\nof work"'), {}, id="name on two lines"),
        pytest.param(CLEAN.replace("\n", "\r\r\n"), {"empty rows": 51}, id="double spaced"),
        pytest.param("Report: hires\nRun by:,HR\n\n" + CLEAN, {"titles": 2, "empty rows": 1}, id="export details"),
        pytest.param("Person,,Outcome,\n" + CLEAN, {"titles": 1}, id="two-row header"),
        pytest.param(CLEAN + "   \n,,,\n", {"empty rows": 2}, id="empty rows"),
        pytest.param(CLEAN + "Total,,21,\n", {"totals rows": 1}, id="total in an unused column"),
        pytest.param(CLEAN + "Grand total,50,21\n", {"totals rows": 1}, id="short totals row"),
        pytest.param(CLEAN + ",Total,21,\n", {"totals rows": 1}, id="total as a group"),
        pytest.param("".join([*LINES[:21], "Lyon subtotal,,6,\n", *LINES[21:]]), {"totals rows": 1}, id="subtotal"),
        pytest.param(CLEAN + "Generated on March 3, 2026\n(50 rows)\n", {"footers": 2}, id="worded footers"),
        pytest.param(CLEAN + "\nAcme people team,,,\n", {"empty rows": 1, "footers": 1}, id="footer set off"),
        pytest.param("```csv\n" + CLEAN + "```\n", {"titles": 1, "footers": 1}, id="code fence"),
        pytest.param(
            "".join(["Flow 2025\n", *LINES[:21], "Page 1 of 2\nFlow 2026\n\ufeff", LINES[0].upper(), *LINES[21:]]),
            {"titles": 2, "footers": 1, "repeated headers": 1},
            id="pages",
        ),
    ],
)
def test_lines_that_are_not_records_are_passed_over_and_counted(saved, text, passed_over):
    tally = read(saved(text))

    assert counts(tally) == COUNTS
    assert (tally.rows.read, tally.sources[0].passed_over) == (50, passed_over)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CLEAN + "51,Ma", "Line 52 of data.csv has 2 fields"),
        (CLEAN + "51\n", "Line 52 of data.csv has 1 field "),
        (CLEAN + "\n51,Male\n", "Line 53"),
        (CLEAN + "Ann Lee\n", "Line 52"),
        (CLEAN + "Office of the Inspector General for Transp", "Line 52"),
        ("Sex,Hired\nNot a man,Yes\nMale,No\n\nNot a\n", "Line 5"),
        (with_line(9, "8,Female,No"), "Line 9"),
        (with_line(9, "8,Smith, Jo,Female,"), "Line 9 of data.csv has 5 fields"),
        (LINES[0] + "".join(LINES[1:] * 2).replace("\n", ",\n") + "8,Smith, Jo,No,Lyon\n", "Line 102"),
        (with_line(30, "Sex,ID,Hired,Site"), "Line 30 of data.csv repeats the column names in another order"),
        ("".join([*LINES[1:], *LINES]), "Line 1 of data.csv looks like a record"),
        ("", "is empty"),
        (LINES[0], "no rows"),
        (CLEAN.replace("Site", "Sex"), "2 columns named 'Sex'"),
        (with_line(9, "8,Fe\0\0\0le,No,Lyon"), "Line 9 of data.csv holds zero bytes"),
        (with_line(9, f"8,{'x' * (LONGEST_CELL + 1)},No,Lyon"), "longer than the limit"),
    ],
    ids=lambda value: value[:40] if "\n" not in value else "",
)
def test_a_row_that_may_be_a_damaged_record_stops_the_audit(saved, text, words):
    assert words in refusal(saved(text))


@pytest.mark.parametrize("last", ["51,,,", "Ann Lee,,,", "Total Rewards,,,", "Total,Female,,"])
def test_a_sparse_last_row_is_still_a_record(saved, last):
    tally = read(saved(CLEAN + last))

    assert (tally.rows.read, tally.rows.excluded, tally.sources[0].passed_over) == (51, {"no decision": 1}, {})


def test_a_label_with_a_colon_is_no_footer(saved):
    text = "Race,Score\nWhite,70\nAsian: Korean,85\nAsian: Thai,\n"

    assert read(saved(text), by="Race", score="Score").rows.read == 3


def test_a_group_alone_on_its_line_is_no_footer(saved):
    text = (
        "Race,Hired\nWhite,X\nTwo or more races,X\n\nTwo or more races,\nNative Hawaiian or Other Pacific Islander,\n"
    )

    assert read(saved(text), by="Race", selected="X", blank="no").rows.analysed == 4


@pytest.mark.parametrize(
    "note", ["Called\nno answer, left word, will try again, maybe", 'Said "no",\n\nthen\r\nyes', "\n"]
)
@pytest.mark.parametrize("place", [0, 3])
def test_notes_on_several_lines_are_read_across_pieces(saved, small_pieces, note, place):
    rows = [HEADER, *([*record[:place], note, *record[place + 1 :]] for record in LONG[1:])]
    text = as_csv(rows)

    assert counts(read(saved(text))) == LONG_COUNTS
    assert f"Line {len(text.splitlines()) + 1} " in refusal(saved(text + "1,Male,Maybe,Lyon\n"))


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param({700: '699,Male,No,"Lyon'}, id="never closed"),
        pytest.param({1001: '1000,Male,No,"Lyon'}, id="on the last line"),
        pytest.param({700: '699,Male,No,"Lyon', 900: '899,Male,No,"Lyon'}, id="two opening"),
        pytest.param({700: '699,Male,No,"Lyon', 900: '899,Male,No,Lyon"'}, id="a well-formed pair"),
        pytest.param({700: '699,Male,No,"', 701: '700,Male,No,"'}, id="ditto marks"),
        pytest.param({700: '"699,Male,No,Lyon', 701: '700",Male,No,Lyon'}, id="in the first column"),
    ],
)
def test_stray_quotes_in_an_unused_column_late_in_the_file(saved, small_pieces, damage):
    text = as_csv(LONG)
    for number, line in damage.items():
        text = with_line(number, line, text)

    assert f"Line {min(damage)} of data.csv opens a double quote" in refusal(saved(text))


def test_lines_swallowed_by_quotes_are_missed_even_if_the_search_for_quotes_fails(saved, monkeypatch):
    monkeypatch.setattr(Quoting, "_long_values", lambda *_: iter(()))

    assert "cannot be paired" in refusal(saved(with_line(9, '8,Male,No,"Lyon', with_line(30, '29,Male,No,Lyon"'))))


def test_a_note_on_two_lines_is_found_after_any_number_of_quoted_values(saved):
    for row in range(120, 130):
        rows = [*LONG[:row], [*LONG[row][:3], 'a "b"\nc'], *LONG[row + 1 :]]

        assert counts(read(saved(as_csv(rows, quoting=csv.QUOTE_ALL)))) == LONG_COUNTS


@pytest.mark.parametrize("line", ["699,Male,No", "699,Male,No,Lyon,x", "699,Male,Perhaps,Lyon"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_late_fault_is_found_on_its_line(saved, small_pieces, line, line_end):
    assert refusal(saved(with_line(700, line, as_csv(LONG)).replace("\n", line_end))).startswith("Line 700 ")


def test_other_rows_are_found_in_the_middle_of_a_long_file(saved, small_pieces):
    rows = [*LONG[:300], HEADER, *LONG[300:500], ["Subtotal", "", 1, ""], *LONG[500:700], [""] * 4, *LONG[700:]]

    tally = read(saved(as_csv(rows)))

    assert counts(tally) == LONG_COUNTS
    assert tally.sources[0].passed_over == {"repeated headers": 1, "totals rows": 1, "empty rows": 1}


def test_the_first_accent_settles_the_encoding_however_late_it_comes(saved, small_pieces):
    text = with_line(900, "899,Male,No,Orléans", as_csv(LONG))

    tally = read(saved(text.encode("cp1252")), split="Site")

    assert sizes(tally, "split:Site") == {"Lyon": 999, "Orléans": 1}
    assert tally.sources[0].read_as["encoding"] == "cp1252"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_an_accent_megabytes_in(saved, encoding, pack):
    text = "Sex,Hired,Site\n" + f"Male,No,{'x' * 1_000}\n" * 5_000 + "Féminin,Yes,\n"

    assert sizes(read(saved(pack(text.encode(encoding))))) == {"Male": 5_000, "Féminin": 1}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("shift", range(4))
def test_the_sample_for_the_encoding_does_not_end_inside_a_character(saved, encoding, shift):
    text = "Sex,Hired,Site" + "s" * shift + "\n" + f"女性,No,{'😀' * 200}\n" * 100

    assert sizes(read(saved(text.encode(encoding)))) == {"女性": 100}


@pytest.mark.parametrize(("encoding", "bad"), [("utf-8", b"\xe9"), ("utf-16", b"\0\xd8"), ("cp1252", b"\x81")])
def test_bytes_that_are_not_text_are_refused_at_their_line(saved, small_pieces, encoding, bad):
    message = refusal(saved((CLEAN + "".join(LINES[1:]) * 99).encode(encoding) + bad))

    assert message.startswith(f"Line 5002 of data.csv holds bytes that are not {encoding} text")


def test_each_guess_can_be_overridden(saved):
    text = "Sex:Hired\nSex:Hired\nЖенский:Yes\nМужской:No\n".encode("cp1251")

    tally = read(saved(text, "data.jsonl"), encoding="cp1251", separator=":", header_row=2, input_format="csv")

    assert counts(tally) == {"Женский": (1, 1), "Мужской": (0, 1)}
    assert tally.sources[0].passed_over == {"titles": 1}


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        ("encoding", "klingon"),
        ("encoding", "hex"),
        ("encoding", "utf-16"),
        ("separator", ";;"),
        ("header_row", 99),
        ("sheet", "A"),
    ],
)
def test_a_reading_setting_that_cannot_work_is_named(saved, setting, value):
    assert f"{setting}=" in refusal(saved(CLEAN), **{setting: value})


@pytest.mark.parametrize(("encoding", "name"), [("cp1250", "Płeć"), ("cp1250", "Pohlaví osoby č"), ("cp1251", "Пол")])
@pytest.mark.parametrize("layout", ["ID,{0},Hired\n1,F,Yes\n", '{{"ID": 1, "{0}": "F", "Hired": "Yes"}}\n'])
def test_a_column_that_is_not_found_outside_utf_8_names_the_encoding(saved, encoding, name, layout):
    path = saved(layout.format(name).encode(encoding))

    assert "data.csv is not UTF-8, and was read as cp1252" in refusal(path, by=name)
    assert sizes(read(path, by=name, encoding=encoding)) == {"F": 1}
    with pytest.raises(InputError, match=r"data\.csv is not UTF-8.* encoding=.* inside its join"):
        fairstats.audit({"ID": [1], "Left": [1]}, decision="Left", by=name, join=[{"data": path, "on": "ID"}])
    assert "encoding" not in refusal(saved(layout.format(name)), by="Gender")


def test_a_line_without_end_is_refused(saved, small_pieces):
    assert "bytes long" in refusal(saved(CLEAN + "x" * (LONGEST_RECORD + 5_000)))


def test_gzip_is_read_and_known_by_the_hash_of_its_own_bytes(saved, small_pieces):
    packed = gzip.compress(as_csv(LONG).encode())

    tally = read(saved(packed, "data.csv.gz"))

    assert counts(tally) == LONG_COUNTS
    assert (tally.sources[0].sha256, tally.sources[0].size) == (hashlib.sha256(packed).hexdigest(), len(packed))
    for cut in (1, 8, len(packed) // 2):
        assert "cut short" in refusal(saved(packed[:-cut], "data.csv.gz"))


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))

    tally = read("-")

    assert counts(tally) == COUNTS
    assert (tally.sources[0].kind, tally.sources[0].sha256) == (
        "standard_input",
        hashlib.sha256(CLEAN.encode()).hexdigest(),
    )


def test_several_files_are_one_whatever_the_order_and_case_of_their_columns(saved):
    first = saved(as_csv([HEADER, *RECORDS[:30]]), "a.csv")
    second = saved(
        as_csv([row[::-1] for row in [[name.upper() for name in HEADER], *RECORDS[30:]]], delimiter=";"), "b.csv"
    )

    tally = read([first, second])

    assert counts(tally) == COUNTS
    assert [source.name for source in tally.sources] == ["a.csv", "b.csv"]
    assert refusal([first, saved("Sex,Hired\nMale,No\nMale,?\n", "c.csv")]).startswith("Line 3 of c.csv")
    assert "d.csv has no column 'Hired'" in refusal([first, saved("Sex,Site\nMale,Lyon\n", "d.csv")])


def test_the_same_file_twice_is_refused(saved):
    assert "given twice" in refusal([saved(CLEAN), saved(CLEAN)])
    assert "is a copy of a.csv" in refusal([saved(CLEAN, "a.csv"), saved(CLEAN, "b.csv")])


def test_a_missing_file_or_a_folder(saved):
    path = saved(CLEAN)

    assert "Did you mean 'data.csv'?" in refusal(path.with_name("date.csv"))
    assert "is a folder" in refusal(path.parent)


@pytest.mark.parametrize(
    "changed",
    [CLEAN + as_csv(LONG[1:]), as_csv(LONG)[:5_000], as_csv(LONG).replace("Lyon", "Nice")],
    ids=["longer", "cut short", "same size"],
)
def test_a_file_that_changes_while_it_is_read_is_refused(saved, small_pieces, changed):
    path = saved(as_csv(LONG))
    os.utime(path, (0, 0))

    with pytest.raises(InputError, match="changed while it was being read"):
        read_tally(path, make_spec({"decision": "Hired", "by": "Sex"}), progress=lambda *_: saved(changed))


def test_progress_runs_up_to_the_size_of_all_the_files(saved, small_pieces):
    paths = [saved(as_csv(LONG), "a.csv"), saved(CLEAN, "b.csv")]
    total = sum(path.stat().st_size for path in paths)
    reports = []

    read_tally(paths, make_spec({"decision": "Hired", "by": "Sex"}), progress=lambda *report: reports.append(report))

    assert len(reports) > 10
    assert reports == sorted(reports)
    assert reports[-1] == (total, total)
