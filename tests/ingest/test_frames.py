"""One suite over every kind of frame, held to the result of a file."""

import datetime
import decimal
import os
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from fairstats.ingest.read import read_with_sample
from tests.ingest.helpers import counts, read, refusal, sizes, spec_of
from tests.questions.exports import asked, two_vacancies

_random = np.random.default_rng(7)


def _drawn(*values):
    return [values[place] for place in _random.integers(len(values), size=300)]


PEOPLE = pa.table(
    {
        "ID": _random.integers(200, size=300),
        "Sex": _drawn("Female", "female ", "Male", "M", "Declined", "", None),
        "race.group": _drawn(1, 2, 5, None),
        "Hired": _drawn(True, False, False, None),
        "Screen": _drawn("Pass", "Fail"),
        "Score": pa.array(_drawn(0.7, 0.25, 1.0, -0.0, 0.0, float("nan"), None), pa.float32()),
        "Pay": _drawn(decimal.Decimal("1234.50"), decimal.Decimal("7.00"), None),
        "Day": _drawn(*(datetime.date(2026, month, 1) for month in (1, 4, 11))),
        "Time": [datetime.datetime(2026, 1, 1) + datetime.timedelta(seconds=40_000.5 * n) for n in range(300)],
        "rows": _drawn(0, 1, 3),
        "Unused": _drawn([1], [2, 3]),
    }
)
SUMMARY = pa.table(
    {"Dept": ["A", "B", "A", "Total", "Total"], "Sex": list("FFMFM"), "N": [9, 8, 7, 17, 7], "Hired": [1, 2, 3, 3, 3]}
)
AUDITS = {
    "plain": {"by": ["sex", "race.group"]},
    "cutoff": {"score": "Score", "cutoff": 0.7, "actual": "Hired"},
    "weighted median": {"score": "Score", "count": "rows", "drop": "race.group=5"},
    "stages": {"stage": ["Screen", "Hired"], "strata": "race.group", "control": "Pay"},
    "dates": {"date_column": "Day", "split_dates": "quarter", "until": "2026-10-31"},
    "amount": {"amount": "Pay", "control": "Score", "count": "rows", "domain": "general"},
    "once": {"id": "ID", "repeats": "once"},
    "last": {"id": "ID", "repeats": "last", "date_column": "Time"},
}


@pytest.fixture(scope="module")
def spark():
    from pyspark.sql import SparkSession

    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.session.timeZone": "America/New_York",
    }
    session = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    yield session
    session.stop()


@pytest.fixture(
    params=[
        *("pandas", "pandas objects", "mapping", "arrow"),
        *(
            pytest.param(name, marks=pytest.mark.slow)
            for name in ("pandas categories", "pandas on arrow", "arrow stream")
        ),
        *(pytest.param(name, marks=pytest.mark.engines) for name in ("polars", "lazy polars", "duckdb")),
        pytest.param("spark", marks=pytest.mark.spark),
    ]
)
def held(request):
    """Turns an Arrow table into the kind of frame under test."""
    if request.param == "spark":
        return request.getfixturevalue("spark").createDataFrame
    if request.param == "duckdb":
        import duckdb

        return duckdb.from_arrow
    if "polars" in request.param:
        import polars

        return polars.LazyFrame if "lazy" in request.param else polars.DataFrame
    return {
        "pandas": lambda table: table.to_pandas(),
        "pandas objects": lambda table: table.to_pandas().astype({"Sex": object, "Hired": object}),
        "pandas categories": lambda table: table.to_pandas().astype({"Sex": "category", "Hired": "category"}),
        "pandas on arrow": lambda table: table.to_pandas(types_mapper=pd.ArrowDtype),
        "mapping": lambda table: {name: table[name] for name in table.column_names},
        "arrow": lambda table: pa.concat_tables([table[:2], table[2:]]),
        "arrow stream": lambda table: table.to_reader(100),
    }[request.param]


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("frames") / "people.csv"
    PEOPLE.to_pandas().to_csv(path, index=False)
    return path


def test_an_unused_column_is_seen_in_every_frame(held):
    table = pa.Table.from_pandas(two_vacancies().rename(columns={"Gender": "Sex", "Offered": "Hired"}))

    (question,) = asked(held(table), decision="Hired", by="Sex")

    assert question.answers[0].settings == {"strata": ["Vacancy"]}


def test_the_sample_is_drawn_from_all_through_sorted_data(held, monkeypatch):
    monkeypatch.setattr("fairstats.ingest.read.SAMPLED_CELLS", 1_500)
    data = two_vacancies().rename(columns={"Gender": "Sex", "Offered": "Hired"}).sort_values("Vacancy", kind="stable")
    frame = held(pa.Table.from_pandas(data, preserve_index=False))

    (question,) = asked(frame, decision="Hired", by="Sex")

    assert question.answers[0].settings == {"strata": ["Vacancy"]}


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.jsonl", lambda data, path: data.to_json(path, orient="records", lines=True)),
        ("a.csv.gz", lambda data, path: data.to_csv(path, index=False)),
        ("a.dta", lambda data, path: data.to_stata(path, write_index=False)),
        ("a.parquet", lambda data, path: data.to_parquet(path, index=False)),
        ("a.parquet", lambda data, path: data.to_parquet(path, index=False, row_group_size=3_000)),
    ],
    ids=["JSON Lines", "gzip", "Stata", "one row group", "several"],
)
def test_the_sample_reaches_the_end_of_a_long_file(tmp_path, monkeypatch, name, write):
    monkeypatch.setattr("fairstats.ingest.read.SAMPLED_CELLS", 6_000)
    monkeypatch.setattr("fairstats.ingest.sources.files.BLOCK_BYTES", 2**16)
    monkeypatch.setattr("fairstats.ingest.sources.stata._BATCH_CELLS", 10_000)
    tenths = np.arange(30_000) // 3_000
    write(pd.DataFrame({"Sex": "Female", "Hired": "Yes", "Tenth": tenths, "Note": "x" * 30}), tmp_path / name)

    records = read_with_sample(tmp_path / name, spec_of({}), None)[2].records
    column = records.columns["Tenth"]

    assert {"0", "9" if name != "a.csv.gz" else "8"} <= {column.values[code] for code in column.codes}
    assert 150 <= len(records.rows) <= 600


def test_an_arrow_stream_is_sampled_to_its_end(monkeypatch):
    monkeypatch.setattr("fairstats.ingest.read.SAMPLED_CELLS", 6_000)
    table = pa.table({"Sex": ["F"] * 50_000, "Hired": [1] * 50_000, "Row": range(1, 50_001)})

    records = read_with_sample(table.to_reader(1_000), spec_of({}), None)[2].records

    assert records.columns["Row"].numbers[records.columns["Row"].codes].tolist() == records.positions.tolist()
    assert records.positions.tolist() == list(range(1, 50_001, 243))


def test_every_frame_tells_whose_rows_are_whose(held):
    table = pa.table({"ID": list("aaabbbccd"), "Sex": ["F"] * 6 + ["M"] * 3, "Hired": ["yes", "yes", "no"] * 3})
    patterns = read(held(table), id="ID").patterns

    # a and b are alike: two yeses and a no.
    found = [(people, sorted(patterns.rows[patterns.pattern == at])) for at, people in enumerate(patterns.people)]
    assert sorted(found) == [(1, [1]), (1, [2]), (2, [1, 2])]


@pytest.mark.parametrize("audit", AUDITS)
def test_every_frame_gives_what_the_file_gives(held, file, audit):
    tally, expected = read(held(PEOPLE), **AUDITS[audit]), read(file, **AUDITS[audit])
    reversed_rows = read(PEOPLE.take(np.arange(300)[::-1]), **AUDITS[audit])

    pd.testing.assert_frame_equal(tally.cells, expected.cells, check_exact=True)
    assert (tally.rows, tally.caveats) == (expected.rows, expected.caveats)
    assert tally.account == reversed_rows.account
    assert (tally.sources[0].sha256, tally.sources[0].sha256_of) == (reversed_rows.sources[0].sha256, "counts")


def test_totals_are_found_in_a_column_that_is_not_used(held):
    assert counts(read(held(SUMMARY), total="N")) == {"F": (3, 17), "M": (3, 7)}


@pytest.mark.parametrize("name", ["a.b", "a.b.c.d.e", 'a "b"', "^a$", "*", "c1"])
def test_a_column_may_have_any_name(held, name):
    table = pa.table({name: list("FFM"), "Sex": list("xyz"), "Hired": [1, 0, 1]})

    assert sizes(read(held(table), by=name)) == {"F": 2, "M": 1}


def test_a_mapping_may_hold_string_views():
    sexes = pa.array(["F", "F", "M", None], pa.string_view())

    for column in (sexes, pa.DictionaryArray.from_arrays(pa.array([0, 0, 2, None], pa.uint32()), sexes[:3])):
        assert sizes(read({"Sex": column, "Hired": [1] * 4})) == {"F": 2, "M": 1, None: 1}


@pytest.mark.engines
def test_a_mapping_may_hold_polars_series():
    import polars

    for kind in (polars.String, polars.Categorical, polars.Enum(["F", "M"])):
        data = {"Sex": polars.Series(["F", "F", "M", None], dtype=kind), "Hired": polars.Series([True] * 4)}

        assert sizes(read(data)) == {"F": 2, "M": 1, None: 1}


def test_bad_input_is_refused_alike(held):
    assert "Did you mean 'Hired'?" in refusal(held(PEOPLE), decision="Hird")
    assert "lists or records" in refusal(held(PEOPLE), by="Unused")
    assert "no rows" in refusal(held(PEOPLE[:0]))


@pytest.mark.engines
@pytest.mark.parametrize("kind", ["Int128", "UInt128"])
def test_polars_ids_of_128_bits(kind):
    import polars

    if not hasattr(polars, kind):
        pytest.skip(f"this release of Polars has no {kind}")
    ids = polars.Series([2**100, 2**100, 2**100 + 1, 7], dtype=getattr(polars, kind))
    frame = polars.DataFrame({"ID": ids, "Sex": ["F", "F", "M", "M"], "Hired": True})

    for data in (frame, frame.lazy(), frame.to_dict()):
        assert sizes(read(data, id="ID", repeats="once")) == {"F": 1, "M": 2}


@pytest.mark.engines
def test_row_order_is_used_only_where_there_is_one():
    import duckdb
    import polars

    settings = {"id": "ID", "repeats": "last"}

    assert read(polars.DataFrame(PEOPLE), **settings).cells.equals(read(PEOPLE, **settings).cells)
    assert "has no order" in refusal(duckdb.from_arrow(PEOPLE), **settings)


def test_the_fingerprint_changes_with_one_value_or_one_more_row():
    variants = [["F", "M"], ["F", "F"], ["F", "M", "M"], ["FM", ""], ["f", "M"]]

    assert len({read({"Sex": sexes, "Hired": [1] * len(sexes)}).sources[0].sha256 for sexes in variants}) == len(
        variants
    )


def test_named_index_levels_are_columns_and_the_frame_is_left_alone():
    frame = PEOPLE.drop_columns("Unused").to_pandas().set_index(["Sex", "ID"])
    before = frame.copy()

    assert counts(read(frame)) == counts(read(PEOPLE))
    pd.testing.assert_frame_equal(frame, before)


@pytest.mark.parametrize("wrap", [list, tuple, np.array, pd.Series, pd.Categorical, iter])
def test_a_missing_group_is_unknown(wrap):
    assert sizes(read({"Sex": wrap([*"aaaabb", None]), "Hired": [1] * 7})) == {None: 1, "a": 4, "b": 2}


def test_true_and_one_are_different_labels():
    assert sizes(read({"Sex": [True, 1, 1.0], "Hired": [1, 1, 1]})) == {"1": 2, "true": 1}


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ({"Sex": ["F"], "Hired": [1, 0]}, "differ in length"),
        ({"Sex": pd.Series(["F", "M"]), "Hired": pd.Series([1, 0], [1, 0])}, "different indexes"),
        ({"Sex": "F", "Hired": [1]}, "Give a list"),
        ({"Sex": ["\ud800"], "Hired": [1]}, "not valid Unicode"),
        ([], "cannot be read as data"),
        (pd.Series([1]), "cannot be read as data"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_table(data, words):
    assert words in refusal(data)
