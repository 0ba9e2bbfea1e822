import datetime
import hashlib

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import fairstats
from tests.ingest.helpers import COUNTS, PEOPLE, counts, read, refusal, sizes

TABLE = pa.table(
    {
        "Sex": [sex for sex, _ in PEOPLE],
        "Hired": [hired for _, hired in PEOPLE],
        "Site": ["Paris/TX", "007", "a=b", None, "Orléans"] * 10,
    }
)


@pytest.fixture
def folder(tmp_path):
    path = tmp_path / "people"
    pq.write_to_dataset(TABLE, path, partition_cols=["Site", "Sex"], basename_template="part-{i}.parquet")
    for name in ("_SUCCESS", "._SUCCESS.crc", "Site=007/part-0.parquet.crc"):
        (path / name).write_text("x")
    return path


@pytest.mark.parametrize("store_schema", [True, False])
def test_int96_dates_far_from_today_do_not_wrap(tmp_path, store_schema):
    days = [datetime.datetime(year, 12, 31) for year in (9999, 2025, 2025, 2025, 2300)] * 10
    table = TABLE.append_column("Day", pa.array(days))
    pq.write_table(table, tmp_path / "a", use_deprecated_int96_timestamps=True, store_schema=store_schema)

    assert read(tmp_path / "a", date_column="Day", until="2026-12-31").rows.analysed == 30


@pytest.mark.parametrize(
    ("zone", "local"),
    [
        ("America/New_York", ["2025-12-31 21:00:00", "2026-06-30 22:00:00"]),
        ("+05:30", ["2026-01-01 07:30:00", "2026-07-01 07:30:00"]),
    ],
)
def test_a_timestamp_with_a_zone_needs_no_zones_of_arrows(tmp_path, monkeypatch, zone, local):
    def as_on_windows(*_):
        raise pa.ArrowInvalid("Timezone database not found")

    monkeypatch.setattr("pyarrow.compute.local_timestamp", as_on_windows)
    moments = [datetime.datetime(2026, month, 1, 2, tzinfo=datetime.UTC) for month in (1, 7)]
    table = pa.table({"Sex": ["F"] * 3, "Hired": [1] * 3, "At": pa.array([*moments, None], pa.timestamp("us", zone))})
    pq.write_table(table, tmp_path / "a.parquet")

    for data in (tmp_path / "a.parquet", table, table.to_pandas()):
        assert sizes(read(data, split="At"), "split:At") == dict.fromkeys([*local, "(blank)"], 1)


def test_an_unknown_zone_is_named():
    table = pa.table({"Sex": ["F"], "Hired": [1], "At": pa.array([0], pa.timestamp("s", "Mars/Olympus"))})

    assert "unknown zone 'Mars/Olympus'" in refusal(table, split="At")


def test_a_folder_is_read_with_its_partition_columns(folder):
    tally = read(folder, split="Site")

    assert counts(tally) == COUNTS
    assert sizes(tally, "split:Site") == dict.fromkeys(["Paris/TX", "007", "a=b", "(blank)", "Orléans"], 10)
    assert sizes(read(folder, decision="Site", selected="007", blank="no")) == {"Female": 20, "Male": 30}


def test_a_folder_is_known_by_the_list_of_its_parts(folder):
    parts = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.parquet"))
    listing = "".join(f"{hashlib.sha256((folder / part).read_bytes()).hexdigest()}  {part}\n" for part in parts)

    (source,) = read(folder).sources

    assert (source.name, source.sha256) == ("people", hashlib.sha256(listing.encode()).hexdigest())
    assert source.size == sum((folder / part).stat().st_size for part in parts)


def test_verify_notices_a_renamed_partition(folder, tmp_path):
    report = tmp_path / "result.json"
    fairstats.audit(folder, decision="Hired", by="Sex", resamples=0).save(report)

    assert fairstats.verify(report, folder).data.status == "agrees"
    (folder / "Site=007").rename(folder / "Site=008")
    assert fairstats.verify(report, folder).data.status == "differs"


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Site=007/more.csv", "more.csv in it is not Parquet"),
        ("_delta_log/0.json", "old rows"),
        ("_temporary/0/part-1.parquet", "lack new ones"),
    ],
)
def test_a_folder_whose_parts_are_not_the_whole_table_is_refused(folder, name, words):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text("x")

    assert words in refusal(folder)


def test_a_part_is_named_where_it_is_at_fault(folder):
    assert "given twice" in refusal([folder, next(folder.rglob("*.parquet"))])
    pq.write_table(TABLE.drop_columns("Hired"), folder / "odd.parquet")
    assert "people/odd.parquet has no column 'Hired'" in refusal(folder)
