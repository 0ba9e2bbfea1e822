import io
import json

import pandas as pd
import pyarrow as pa
import pytest

import fairstats
from fairstats.api.audit import plan
from fairstats.errors import InputError
from fairstats.ingest.guess_joins import propose_joins
from fairstats.kinds.reading import tally_of
from fairstats.spec import Spec
from fairstats.verification.data import read_again
from fairstats.verification.opening import open_report
from tests.ingest.helpers import as_csv, caveats, counts

# Of 1 to 20, who are women, 1 to 6 are hired; of 21 to 50, who are men, 21 to 35.
DECISIONS = [[f"{n:04}", "Yes" if n <= 6 or 20 < n <= 35 else "No"] for n in range(1, 51)]
SEXES = [[f"{n:04}", "Female" if n <= 20 else "Male"] for n in range(1, 51)]
COUNTS = {"Female": (6, 20), "Male": (15, 30)}
MAIN, SELF_ID = pd.DataFrame(DECISIONS, columns=["ID", "Hired"]), pd.DataFrame(SEXES, columns=["ID", "Sex"])


def read(data, *joins, **settings):
    entries = [join if isinstance(join, dict) and "data" in join else {"data": join, "on": "ID"} for join in joins]
    job = plan(data, {"decision": "Hired", "by": "Sex", "join": entries} | settings)
    tally = tally_of(job.data, job.spec)
    assert all(table.matched + table.unmatched == tally.rows.read for table in tally.account.joins)
    return tally


def as_polars(frame):
    return pytest.importorskip("polars").from_pandas(frame).lazy()


def as_duckdb(frame):
    return pytest.importorskip("duckdb").connect().from_arrow(pa.Table.from_pandas(frame))


@pytest.fixture(scope="module")
def spark():
    builder = pytest.importorskip("pyspark.sql").SparkSession.builder.master("local[1]")
    session = builder.config("spark.ui.enabled", "false").config("spark.sql.shuffle.partitions", "1").getOrCreate()
    yield session
    session.stop()


@pytest.fixture(
    params=[
        *("pandas", "csv", "xlsx", "parquet", "jsonl"),
        pytest.param("polars", marks=pytest.mark.engines),
        pytest.param("duckdb", marks=pytest.mark.engines),
        pytest.param("spark", marks=[pytest.mark.spark, pytest.mark.filterwarnings("ignore")]),
    ]
)
def held(request, tmp_path):
    """Puts a frame in each form that data can take."""

    def held(frame):
        path = tmp_path / f"table{len(list(tmp_path.iterdir()))}.{request.param}"
        match request.param:
            case "pandas":
                return frame
            case "polars":
                return as_polars(frame)
            case "duckdb":
                return as_duckdb(frame)
            case "spark":
                return request.getfixturevalue("spark").createDataFrame(pa.Table.from_pandas(frame))
            case "csv":
                frame.to_csv(path, index=False)
            case "xlsx":
                frame.to_excel(path, index=False, engine="xlsxwriter")
            case "parquet":
                frame.to_parquet(path)
            case "jsonl":
                frame.to_json(path, orient="records", lines=True)
        return path

    return held


def test_every_row_stays_and_every_key_is_accounted_for(held):
    main = pd.concat([MAIN, pd.DataFrame({"ID": ["0001", "0777", None], "Hired": "No"})], ignore_index=True)
    extra = pd.DataFrame({"ID": ["0002", "0900", None], "Sex": ["female ", "Male", "Male"]})
    tally = read(held(main), held(pd.concat([SELF_ID, extra], ignore_index=True)))

    assert counts(tally) == {"Female": (6, 21), "Male": (15, 30), None: (0, 2)}
    assert tally.account.joins[0].model_dump(exclude={"source"}) == {
        "on": {"ID": "ID"},
        "columns": ("Sex",),
        "matched": 51,
        "unmatched": 2,
        "keys": 51,
        "unused_keys": 1,
        "repeated_rows": 1,
        "rows_without_key": 1,
    }


@pytest.mark.parametrize("respell", [int, float, lambda key: f" {int(key)}.0"], ids=["int", "float", "point"])
def test_digits_match_however_they_were_saved(held, respell):
    assert counts(read(held(MAIN), SELF_ID.assign(ID=SELF_ID.ID.map(respell)))) == COUNTS
    assert counts(read(held(MAIN.assign(ID=MAIN.ID.map(respell))), SELF_ID)) == COUNTS


def test_keys_of_the_joined_table_that_differ_in_zeros_stay_apart(held):
    main = pd.DataFrame({"ID": ["007", "7", "07", "08"], "Hired": ["Yes", "No", "No", "No"]})
    tally = read(held(main), {"ID": ["7", "007", "8"], "Sex": ["Male", "Female", "Male"]})

    assert counts(tally) == {"Female": (1, 1), "Male": (0, 2), None: (0, 1)}
    assert "join_zeros_matter" in caveats(tally)


def test_keys_of_the_main_table_that_differ_in_zeros_stay_apart(held):
    main = pd.DataFrame({"ID": ["007", "08", "7"], "Sex": ["Female", "Female", "Male"]})
    tally = read(held(main), {"data": {"ID": [7, 8]}, "on": "ID", "found": "Hired"})

    assert counts(tally) == {"Female": (1, 2), "Male": (1, 1)}
    assert "join_zeros_matter" in caveats(tally)


def test_a_stream_with_such_keys_is_refused():
    stream = pa.table({"ID": ["007", "7"], "Hired": ["Yes", "No"]}).to_reader()
    with pytest.raises(InputError, match="read twice"):
        read(stream, SELF_ID)


def test_one_of_two_files_may_have_lost_its_zeros(tmp_path):
    MAIN.to_csv(tmp_path / "a.csv", index=False)
    MAIN.astype({"ID": int}).to_csv(tmp_path / "b.csv", index=False)
    assert counts(read([tmp_path / "a.csv", tmp_path / "b.csv"], SELF_ID)) == {"Female": (12, 40), "Male": (30, 60)}


def test_a_later_join_uses_an_earlier_ones_column_in_a_key_of_two(held):
    jobs = SELF_ID.assign(Job=["Clerk"] * 10 + ["Driver"] * 40)
    groups = {"Title": ["Clerk", "Driver", "Driver"], "Plant": [1, 1, 2], "Group": ["Office", "Road", "Yard"]}
    main = MAIN.assign(Site=["01"] * 30 + ["02"] * 19 + [None])
    tally = read(held(main), jobs, {"data": groups, "on": {"Job": "Title", "Site": "Plant"}}, split="Group")

    assert counts(tally, "split:Group") == {"Office": (6, 10), "Road": (10, 20), "Yard": (5, 19), "(blank)": (0, 1)}


def test_a_totals_row_labelled_in_the_key_is_not_counted(held):
    table = pd.DataFrame({"ID": ["F", "M", "Total"], "Hired": [6, 15, 21], "All": [20, 30, 50]})
    assert counts(read(held(table), {"ID": ["F", "M"], "Sex": ["Female", "Male"]}, total="All")) == COUNTS


def test_a_totals_row_under_people_is_not_counted(tmp_path):
    rows = [[key, int(hired == "Yes")] for key, hired in DECISIONS]
    (tmp_path / "a.csv").write_text(as_csv([["ID", "Hired"], *rows, ["Total", 21]]))
    assert counts(read(tmp_path / "a.csv", SELF_ID)) == COUNTS


def test_a_long_file_is_joined_across_its_batches(tmp_path, monkeypatch):
    monkeypatch.setattr("fairstats.ingest.sources.files.BLOCK_BYTES", 2**16)
    ids = pd.Series(range(40_000))
    pd.DataFrame({"ID": ids, "Hired": ids % 4 == 0}).to_csv(tmp_path / "a.csv", index=False)
    pd.DataFrame({"ID": ids[::-1][:20_000], "Sex": "Male"}).to_csv(tmp_path / "b.csv", index=False)
    assert counts(read(tmp_path / "a.csv", tmp_path / "b.csv")) == {"Male": (5_000, 20_000), None: (5_000, 20_000)}


def test_repeats_that_disagree_are_refused_by_key_and_line(tmp_path):
    (tmp_path / "ids.csv").write_text(as_csv([["ID", "Sex"], *SEXES, ["0003", "Male"]]))
    with pytest.raises(InputError, match=r"Line 4 of ids.csv and line 52 of ids.csv .*'0003'.*'Female'.*'Male'"):
        read(MAIN, tmp_path / "ids.csv")


def test_repeats_may_disagree_in_a_column_that_is_not_used():
    assert counts(read(MAIN, pd.concat([SELF_ID.assign(Day=1), SELF_ID.assign(Day=2)]))) == COUNTS


def test_a_column_in_two_tables_comes_from_the_first_unless_a_join_names_it():
    main = MAIN.assign(Sex="Male")
    first, named = read(main, SELF_ID), read(main, {"data": SELF_ID, "on": "ID", "columns": ["Sex"]})

    assert (counts(first), caveats(first)) == ({"Male": (21, 50)}, {"join_column_twice": "warning"})
    assert (counts(named), caveats(named)) == (COUNTS, {})


@pytest.mark.parametrize(
    ("join", "words"),
    [
        ({"data": SELF_ID, "on": "ID", "found": "Hired"}, "second column named 'Hired'"),
        ({"data": SELF_ID, "on": {"ID": "Worker"}}, "frame of join 1 has no column 'Worker'"),
        ({"data": SELF_ID.assign(ID="C" + SELF_ID.ID), "on": "ID"}, "keys like '0001'.*keys like 'C0001'"),
        ({"data": SELF_ID.assign(ID="1.23457E+17"), "on": "ID"}, "rounded"),
        ({"data": SELF_ID.assign(ID=""), "on": "ID"}, "blank under 'ID'"),
        ({"data": SELF_ID.rename(columns={"Sex": "Sexe"}), "on": "ID"}, "Did you mean 'Sexe'"),
        ({"data": SELF_ID, "on": "ID", "how": "inner"}, "a join has no 'how'"),
        ({"data": SELF_ID, "on": []}, "on: "),
        ({"data": SELF_ID}, "FILE=COLUMN"),
    ],
)
def test_a_faulty_join_is_refused(join, words):
    with pytest.raises(InputError, match=words):
        read(MAIN, join)


def test_few_matches_and_matches_that_follow_the_decision_are_warned_of():
    assert caveats(read(MAIN, SELF_ID[::2])) == {"join_few_match": "warning"}
    assert caveats(read(MAIN, SELF_ID[MAIN.Hired == "Yes"])) == {"join_few_match": "warning", "join_uneven": "warning"}


def test_a_list_of_outcomes_is_expected_to_lack_most_people_but_to_hold_no_strangers():
    hires = MAIN[MAIN.Hired == "Yes"]
    for tally in (read(SELF_ID, hires, blank="no"), read(SELF_ID, {"data": hires, "on": "ID", "found": "Hired"})):
        assert (counts(tally), caveats(tally)) == (COUNTS, {})
    assert caveats(read(SELF_ID[5:], hires, blank="no")) == {"join_keys_unused": "warning"}


@pytest.fixture
def files(run, tmp_path):
    (tmp_path / "in").mkdir()
    MAIN.to_csv("in/main.csv", index=False)
    SELF_ID.to_csv("in/ids.csv", index=False)
    join = 'join = [{ data = "ids.csv", on = "ID" }]'
    (tmp_path / "in/a.toml").write_text(f'data = "main.csv"\n{join}\ndecision = "Hired"\nby = "Sex"\nresamples = 0')
    return tmp_path / "in"


def test_the_flag_and_the_spec_agree_and_store_only_the_name(run, files):
    flags = ("--join", "in/ids.csv=ID", "--decision", "Hired", "--by", "Sex", "--resamples", 0)
    result = json.loads(run("audit", "in/a.toml", "--json").out)

    assert result == json.loads(run("audit", "in/main.csv", *flags, "--json").out)
    assert result["settings"]["join"] == [{"data": "ids.csv", "on": {"ID": "ID"}}]


def test_a_joined_file_is_never_overwritten(run, files):
    assert run("audit", "in/a.toml", "-o", "in/ids.csv").status == 2
    assert (files / "ids.csv").read_text() == SELF_ID.to_csv(index=False)


def test_the_report_and_the_workbook_show_the_join(run, files):
    run("audit", "in/a.toml", "-o", "in/r.html", "-o", "in/r.xlsx")
    page = " ".join((files / "r.html").read_text(encoding="utf-8").split())
    sheets = pd.read_excel(io.BytesIO((files / "r.xlsx").read_bytes()), sheet_name=None, engine="openpyxl")

    assert "ids.csv<small>by ID, for Sex</small></th><td>50</td>" in page
    assert any("join 1 > matched" in sheet.to_csv() for sheet in sheets.values())


def test_no_count_of_a_join_is_published_under_hiding():
    join = {"data": SELF_ID[7:], "on": "ID"}
    result = fairstats.audit(MAIN, decision="Hired", by="Sex", join=join, hide_under=10, resamples=0).to_dict()

    assert result["account"]["joins"][0].keys() == {"source", "on", "columns"}
    assert [text for caveat in result["caveats"] if any(map(str.isdigit, text := caveat["text"]))] == []


@pytest.mark.parametrize("settings", [(), ("--hide-under", 10)])
@pytest.mark.parametrize("report", ["r.json", "r.html"])
def test_verify_takes_the_files_in_any_order_and_under_any_names(run, files, report, settings):
    run("audit", "in/a.toml", "-o", report, *settings)
    (files / "main.csv").rename("ids.csv")
    (files / "ids.csv").rename("main.csv")
    assert run("verify", report, "main.csv", "ids.csv", "--strict").status == 0


def test_verify_names_a_joined_file_that_was_changed_or_left_out(run, files):
    run("audit", "in/a.toml", "-o", "in/r.json")
    (files / "other.csv").write_text((files / "ids.csv").read_text().replace("0050,Male", "0050,Female"))
    for given in (["other.csv", "main.csv"], ["main.csv"]):
        outcome = fairstats.verify(files / "r.json", [files / name for name in given])
        (difference,) = outcome.data.differences
        assert "ids.csv" in str(difference)
        assert not outcome.agrees


def test_verify_passes_over_other_files(run, files):
    run("audit", "in/a.toml", "-o", "r.json")
    (files / "pay.csv").write_text("ID,Pay\n1,10\n2,20\n")

    def verified(*names, **options):
        paths = [files / name for name in names]
        return read_again(open_report(files.parent / "r.json"), paths, None, **options).check

    assert verified("pay.csv", "ids.csv", "main.csv").status == "agrees"
    assert verified("pay.csv", "ids.csv", "main.csv", ignore_unused=True).status == "agrees"
    (files / "new.csv").write_text((files / "ids.csv").read_text().replace("0050,Male", "0050,Female"))
    (difference,) = verified("pay.csv", "new.csv", "main.csv", ignore_unused=True).differences
    assert "new.csv" in str(difference)


def test_verify_takes_frames_in_order(tmp_path):
    fairstats.audit(MAIN, decision="Hired", by="Sex", join={"data": SELF_ID, "on": "ID"}).save(tmp_path / "r.json")
    assert fairstats.verify(tmp_path / "r.json", [MAIN, SELF_ID]).agrees
    assert not fairstats.verify(tmp_path / "r.json", [MAIN, SELF_ID.replace("0050", "0051")]).agrees


def test_a_filing_with_a_join_verifies(run, files):
    SELF_ID.assign(Age=range(20, 70), Job="Clerk").to_csv("in/ids.csv", index=False)
    layoff = ("--report", "layoff", "--job-title", "Job", "--confirm", "Hired", "--listing", "list.html")
    assert run("audit", "in/a.toml", *layoff, "-o", "a.json").status == 0
    spec = files / "a.toml"
    spec.write_text('report = "layoff"\njob_title = "Job"\nconfirm = "Hired"\n' + spec.read_text())

    for given in ("a.json", spec):
        assert run("verify", "list.html", "in/ids.csv", "in/main.csv", "--spec", given).status == 0


def test_init_proposes_the_joins_whatever_the_order(run, files):
    SELF_ID.assign(Job=["Clerk", "Driver"] * 25).to_csv("in/ids.csv", index=False)
    MAIN.assign(Hired="No").to_csv("in/more.csv", index=False)
    (files / "jobs.csv").write_text("Job,Group\nClerk,Office\nDriver,Road\nCook,Kitchen\n")
    (files / "left.csv").write_text("Worker,Why\n1,Moved\n5,Retired\n9,Moved\n")
    (files / "notes.csv").write_text("Note,Author\nLate,HR\nEarly,HR\n")
    paths = sorted(files.glob("*.csv"))
    proposal = propose_joins(paths, Spec())

    assert [path.name for path in (*proposal.main, *proposal.unjoined)] == ["main.csv", "more.csv", "notes.csv"]
    assert [(join.data.name, join.on, join.found, join.matched, join.unused_keys) for join in proposal.joins] == [
        ("ids.csv", {"ID": "ID"}, None, 100, 0),
        ("jobs.csv", {"Job": "Job"}, None, 50, 1),
        ("left.csv", {"ID": "Worker"}, "In left", 6, 0),
    ]
    run("init", *paths, "-o", "new.toml")
    groups = json.loads(run("audit", "new.toml", "--json", "-o", "new.json").out)["analyses"][0]["groups"]
    assert {group["group"]: (group["selected"], group["n"]) for group in groups} == {
        "Female": (6, 40),
        "Male": (15, 60),
    }


PAYROLL = pd.DataFrame({"ID": range(1, 41), "Sex": ["Female", "Male"] * 20, "Rate": [15.0, 16.0, 17.0, 18.0] * 10})
FILING = {"decision": None, "report": "uk-pay-gap", "amount": "Rate", "bonus": "Bonus"}


@pytest.mark.parametrize("payments", [[500, 500], [500, 250], ["£500", "£500"]])
def test_two_payments_for_one_key_are_refused(payments):
    bonuses = pd.DataFrame({"ID": [2, 2], "Bonus": payments})
    with pytest.raises(InputError, match=r"Row 1 .* row 2 .* key '2' .*'Bonus'.* Add up the payments"):
        read(PAYROLL, bonuses, **FILING)


def test_an_amount_that_repeats_is_counted_once_with_a_warning():
    rates = PAYROLL[["ID", "Rate"]]
    tally = read(PAYROLL[["ID", "Sex"]], pd.concat([rates, rates[:1]]), decision=None, amount="Rate")
    assert (tally.account.people, caveats(tally)) == (40, {"join_amount_repeated": "warning"})


def test_a_table_of_bonuses_need_list_only_those_who_had_one():
    tally = read(PAYROLL, pd.DataFrame({"ID": [1, 2, 3, 3], "Bonus": [500, 700, 0, 0]}), **FILING)
    assert (tally.account.joins[0].matched, caveats(tally)) == (3, {})


@pytest.mark.parametrize(
    "settings",
    [
        {"decision": "Left"},
        {"decision": "Reason", "selected": "Dismissed", "blank": "no"},
        {"decision": "Day", "map": {"Day": {"*": "Yes"}}, "blank": "no"},
    ],
)
def test_a_period_on_a_date_that_only_leavers_have_is_refused(settings):
    leavers = pd.DataFrame({"ID": [1, 2, 30], "Reason": ["Dismissed", "Resigned", "Dismissed"], "Day": "2026-03-31"})
    with pytest.raises(InputError, match=r"no date under 'Day' .* a date that everyone has"):
        read(SELF_ID, {"data": leavers, "on": "ID", "found": "Left"}, date_column="Day", since="2026-01-01", **settings)


@pytest.mark.parametrize("step", [1, 3, 10**15], ids=["running", "with gaps", "far apart"])
def test_numbers_below_between_and_above_the_keys_match_nothing(step):
    keys = [str(10 + step * n) for n in range(1, 51)]
    strays = ["1", "10", str(11 + step * 50), "99999999999999999", "x1", *([str(11 + step)] if step > 1 else [])]
    main = pd.concat([MAIN.assign(ID=keys), pd.DataFrame({"ID": strays, "Hired": "Yes"})])
    (account,) = read(main, SELF_ID.assign(ID=keys)).account.joins

    assert (account.matched, account.unmatched, account.unused_keys) == (50, len(strays), 0)
