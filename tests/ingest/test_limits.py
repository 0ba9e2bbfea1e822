"""Input at each limit is read, and input past it is refused."""

import gzip

import pandas as pd
import pyarrow as pa
import pytest

import fairstats
from fairstats.ingest import limits
from fairstats.ingest.sources import files, sheet_markup
from fairstats.ingest.sources.header import SEARCHED_ROWS
from tests.ingest.helpers import CLEAN, COUNTS, HEADER, RECORDS, counts, labelled, noticed, read, refusal, sizes
from tests.ingest.test_workbooks import ods, row, xlsb, xlsx


@pytest.mark.parametrize("place", [0, 25, 50], ids=["first", "middle", "last"])
@pytest.mark.parametrize("note", ["{}", '"{}"', '"a\nb{}"'], ids=["plain", "quoted", "three lines"])
@pytest.mark.parametrize("block", [2**16, 2**22])
def test_longest_record(saved, monkeypatch, place, note, block):
    def with_record(size):
        record = f"0,Other,No,{note}"
        filling = "x" * (size - len(record.format("")))
        if note.startswith('"a\nb'):
            filling = filling[: size // 2] + "\n" + filling[size // 2 + 1 :]
        lines = CLEAN.splitlines()
        return saved("\n".join([*lines[: place + 1], record.format(filling), *lines[place + 1 :]]))

    monkeypatch.setattr(files, "BLOCK_BYTES", block)

    assert counts(read(with_record(limits.LONGEST_RECORD))) == COUNTS | {"Other": (0, 1)}
    assert f"Line {place + 2} of data.csv is in a record that is over" in refusal(
        with_record(limits.LONGEST_RECORD + 1)
    )
    assert "bytes long" in refusal(with_record(3 * limits.LONGEST_RECORD))


def test_longest_record_of_json_lines(saved):
    assert "bytes long" in refusal(saved(f'{{"Sex": "F", "Hired": 1, "Note": "{"x" * limits.LONGEST_RECORD}"}}\n'))


def test_longest_cell():
    longest = "x" * limits.LONGEST_CELL
    joined = [{"data": {"ID": [1], "Sex": [longest + "x"]}, "on": "ID"}]

    assert sizes(read(labelled([longest]))) == {longest: 1}
    assert "longer than the limit" in refusal(labelled([longest + "x"]))
    with pytest.raises(fairstats.InputError, match="longer than the limit"):
        fairstats.audit({"ID": [1], "Hired": [1]}, decision="Hired", by="Sex", join=joined)


def test_most_classes():
    def data(classes):
        return {"Sex": ["F"] * classes, "Hired": [f"class {number}" for number in range(classes)]}

    assert read(data(limits.MOST_GROUPS), classes=True).rows.analysed == limits.MOST_GROUPS
    assert "classes" in refusal(data(limits.MOST_GROUPS + 1), classes=True)


def test_most_analyses():
    def data(sites):
        return labelled(["F"] * sites, Site=range(sites), Race=["White"] * sites)

    assert read(data(limits.MOST_ANALYSES), split="Site").rows.analysed == limits.MOST_ANALYSES
    assert f"{limits.MOST_ANALYSES:,}" in refusal(data(limits.MOST_ANALYSES + 1), split="Site")
    with pytest.raises(fairstats.InputError, match=f"more than {limits.MOST_ANALYSES:,} analyses"):
        fairstats.audit(data(limits.MOST_ANALYSES // 2 + 1), decision="Hired", by=["Sex", "Race"], split="Site")


@pytest.mark.parametrize("setting", ["count", "total", "not_selected_column"])
def test_most_people(setting):
    def data(people):
        hired = 2 * (setting == "not_selected_column")
        return {"Sex": ["F", "M"], "Hired": [1, 1], "N": [people - 5 - hired, 5]}

    assert read(data(limits.MOST_PEOPLE), **{setting: "N"}).account.people == limits.MOST_PEOPLE
    assert f"{limits.MOST_PEOPLE:,}" in refusal(data(limits.MOST_PEOPLE + 1), **{setting: "N"})


@pytest.mark.parametrize("setting", ["score", "control"])
def test_largest_number(setting):
    def data(number):
        return labelled(["F", "M"] * 10, Test=[number, *range(1, 20)])

    assert read(data(limits.LARGEST_NUMBER), **{setting: "Test"}).rows.analysed == 20
    assert "the limit for a number" in refusal(data(2 * limits.LARGEST_NUMBER), **{setting: "Test"})


def test_oldest_age():
    born = {"by": "age", "birth_date": "Born", "age_at": f"{1900 + limits.OLDEST_AGE}-06-01"}
    layoff = {"report": "layoff", "age": "Age"}

    assert read(labelled(["1899-06-02"], "Born"), **born).rows.analysed == 1
    assert "1899-06-01" in refusal(labelled(["1899-06-01"], "Born"), **born)
    assert read(labelled(["F"], Age=[limits.OLDEST_AGE]), **layoff).rows.analysed == 1
    assert "not an age" in refusal(labelled(["F"], Age=[limits.OLDEST_AGE + 1]), **layoff)


@pytest.mark.parametrize("write", [xlsx, xlsb, lambda rows: ods(*(row(*map(str, cells)) for cells in rows))])
def test_most_cells_in_a_sheet(saved, monkeypatch, write):
    path, cells = saved(write([HEADER, *RECORDS])), len(HEADER) * (1 + len(RECORDS))

    monkeypatch.setattr(sheet_markup, "MOST_SHEET_CELLS", cells)
    assert counts(read(path)) == COUNTS
    monkeypatch.setattr(sheet_markup, "MOST_SHEET_CELLS", cells - 1)
    assert "too many cells" in refusal(path)


def test_most_cells_in_a_sparse_sheet(saved, monkeypatch):
    path = saved(xlsx([HEADER, *RECORDS, *[[]] * 2_000, ["End of report"]]))
    filled, cells = len(HEADER) * (1 + len(RECORDS)) + 1, len(HEADER) * (len(RECORDS) + 2_002)
    assert filled < limits.SPARSEST_SHEET * cells

    monkeypatch.setattr(sheet_markup, "MOST_SPARSE_CELLS", cells)
    assert counts(read(path)) == COUNTS
    monkeypatch.setattr(sheet_markup, "MOST_SPARSE_CELLS", cells - 1)
    assert "too many cells" in refusal(path)
    monkeypatch.setattr(sheet_markup, "SPARSEST_SHEET", (filled - 0.5) / cells)
    assert counts(read(path)) == COUNTS
    monkeypatch.setattr(sheet_markup, "SPARSEST_SHEET", (filled + 0.5) / cells)
    assert "too many cells" in refusal(path)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_largest_workbook_as_it_is_stored(saved, monkeypatch, pack):
    content = xlsx([HEADER, *RECORDS])
    path = saved(pack(content))

    monkeypatch.setattr(files, "LARGEST_WORKBOOK", len(content))
    assert counts(read(path)) == COUNTS
    monkeypatch.setattr(files, "LARGEST_WORKBOOK", len(content) - 1)
    assert "the limit for a workbook" in refusal(path)


@pytest.mark.parametrize("write", [xlsx, lambda rows: "".join(",".join(map(str, cells)) + "\n" for cells in rows)])
def test_a_header_below_the_rows_that_are_searched_must_be_pointed_out(saved, write):
    def with_header_on(number):
        return saved(write([*(["A note"] for _ in range(number - 1)), HEADER, *RECORDS]))

    assert counts(read(with_header_on(SEARCHED_ROWS))) == COUNTS
    assert "header_row=" in refusal(with_header_on(SEARCHED_ROWS + 1))
    assert counts(read(with_header_on(SEARCHED_ROWS + 1), header_row=SEARCHED_ROWS + 1)) == COUNTS


def _written(name, write):
    def held(data, folder):
        write(data, folder / name)
        return folder / name

    return held


READERS = {
    "CSV": _written("a.csv", lambda data, path: data.to_csv(path, index=False)),
    "gzip": _written("a.csv.gz", lambda data, path: data.to_csv(path, index=False)),
    "JSON Lines": _written("a.jsonl", lambda data, path: data.to_json(path, orient="records", lines=True)),
    "Parquet": _written("a.parquet", lambda data, path: data.to_parquet(path)),
    "Stata": _written("a.dta", lambda data, path: data.to_stata(path, write_index=False, version=118)),
    "workbook": _written(
        "a.ods",
        lambda data, path: path.write_bytes(
            ods(*(row(*map(str, each)) for each in [data.columns, *data.to_numpy(object)]))
        ),
    ),
    "pandas": lambda data, _: data,
    "Arrow stream": lambda data, _: pa.table(data).to_reader(),
    "Polars": lambda data, _: pytest.importorskip("polars").DataFrame(data),
    "DuckDB": lambda data, _: pytest.importorskip("duckdb").from_arrow(pa.table(data)),
}
PAST = {
    "groups": ([f"a{n}" for n in range(limits.MOST_GROUPS + 1)], {"by": "X"}, f"{limits.MOST_GROUPS}"),
    "analyses": (range(limits.MOST_ANALYSES + 1), {"split": "X"}, f"{limits.MOST_ANALYSES:,}"),
    "people": ([limits.MOST_PEOPLE, 1], {"count": "X"}, f"{limits.MOST_PEOPLE:,}"),
    "number": ([1.01 * limits.LARGEST_NUMBER, 1], {"control": "X"}, "the limit for a number"),
    "cell": (["x" * (limits.LONGEST_CELL + 1), "x"], {"strata": "X"}, "longer than the limit"),
    "age": ([limits.OLDEST_AGE + 1, 30], {"report": "layoff", "age": "X"}, "not an age"),
}


def _refused(data, words, **settings):
    with pytest.raises(fairstats.InputError, match=words):
        fairstats.audit(data, **{"decision": "Hired", "by": "Sex"} | settings)


@pytest.mark.parametrize("held", READERS.values(), ids=READERS)
def test_every_reader_keeps_the_limits_in_a_main_table_and_a_joined_one(held, tmp_path):
    for values, settings, words in PAST.values():
        data = pd.DataFrame({"ID": range(len(values)), "Sex": "Female", "Hired": "Yes", "X": values})

        _refused(held(data, tmp_path), words, **settings)
        _refused(
            data.drop(columns="X"), words, **settings, join=[{"data": held(data[["ID", "X"]], tmp_path), "on": "ID"}]
        )


@pytest.mark.parametrize("held", READERS.values(), ids=READERS)
def test_longest_key(held, tmp_path):
    def table(length, **columns):
        return pd.DataFrame({"ID": ["a", "é" * length], **columns})

    longest, people = limits.LONGEST_CELL, {"Sex": "Female", "Hired": "Yes"}
    short, long = ([{"data": table(length, Site="North"), "on": "ID"}] for length in (longest, longest + 1))
    long[0]["data"] = held(long[0]["data"], tmp_path)

    _refused(table(longest, **people), "'ID' that is longer than the limit", join=long)
    _refused(held(table(longest + 1, **people), tmp_path), "'ID' that is longer than the limit", join=short)
    result = fairstats.audit(held(table(longest, **people), tmp_path), decision="Hired", by="Sex", join=short)
    assert result.rows.analysed == 2


def test_a_joined_file_keeps_the_limits_of_its_format(saved, monkeypatch):
    def join(content):
        return [{"data": saved(content), "on": "ID"}]

    main, sheet = {"ID": [1], "Hired": [1]}, xlsx([HEADER, *RECORDS])

    _refused(main, "bytes long", join=join(f"{CLEAN}0,Male,No,{'x' * limits.LONGEST_RECORD}\n"))
    monkeypatch.setattr(sheet_markup, "MOST_SHEET_CELLS", len(HEADER) * (1 + len(RECORDS)) - 1)
    _refused(main, "too many cells", join=join(sheet))
    monkeypatch.setattr(files, "LARGEST_WORKBOOK", len(sheet) - 1)
    _refused(main, "the limit for a workbook", join=join(sheet))


def test_an_age_past_the_oldest_is_queried_among_bands():
    def doubts(age):
        return noticed(labelled([30, 50, age], "Age"), by="Age", bands={"Age": [40]})

    assert "age_may_be_a_code" in doubts(limits.OLDEST_AGE + 1) - doubts(limits.OLDEST_AGE)


def test_typed_counts_are_not_called_a_frame():
    with pytest.raises(fairstats.InputError, match=r"^Row 1 of the table of counts .* Check it\.$"):
        fairstats.compare({"a": (1, limits.MOST_PEOPLE + 1), "b": (1, 2)})
