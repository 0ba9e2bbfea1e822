"""What the backup holds, and when it is refused. test_check.py runs its script."""

import pickle

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import fairstats
from fairstats import InputError
from tests.backup.made_up import people, read

HIRES = {"decision": "Yes", "by": "Sex", "ask": False}


def backed_up(folder, data, **settings):
    result = fairstats.audit(data, **{"ask": False} | settings)
    result.save_backup(folder / "backup")
    return folder / "backup"


def test_every_row_is_there_as_written_and_as_read(tmp_path):
    (tmp_path / "a.csv").write_text(
        "Name,Key,Status,Hired\nn1,1,Done,Y\nn2,2,Withdrew,N\nn3,3,Done,\nn4,4,Done,no\nn5,1,Done,N\nn6,9,Done,Y\n"
    )
    (tmp_path / "b.csv").write_text("Key,SEX,Phone\n1,Female,1\n2,Male,2\n3,Male,3\n4,Male,4\n")
    join = {"data": tmp_path / "b.csv", "on": "Key"}
    settings = {"decision": "hired", "by": "sex", "drop": {"Status": ["Withdrew"]}, "blank": "skip", "join": [join]}
    assert read(backed_up(tmp_path, tmp_path / "a.csv", **settings), "rows").to_dict("list") == {
        "file": ["a.csv"] * 6,
        "line": ["2", "3", "4", "5", "6", "7"],
        "counted": ["yes", "no", "no", "yes", "yes", "yes"],
        "why_not": ["", "Status is Withdrew", "no decision", "", "", ""],
        "Key": ["1", "2", "3", "4", "1", "9"],
        "Status": ["Done", "Withdrew", "Done", "Done", "Done", "Done"],
        "Hired": ["Y", "N", "", "no", "N", "Y"],
        "SEX": ["Female", "Male", "Male", "Male", "Female", ""],
        "found in b.csv": ["yes"] * 5 + ["no"],
        "Hired (as yes)": ["1", "", "", "0", "0", "1"],
    }


@pytest.mark.parametrize(("policy", "counted"), [("first", ["yes", "no", "no"]), ("last", ["no", "no", "yes"])])
def test_of_like_rows_the_one_that_the_policy_names_is_counted(tmp_path, policy, counted):
    data = {"Id": [1, 1, 1, 2], "Sex": list("FFFM"), "Yes": [1, 0, 1, 0]}
    rows = read(backed_up(tmp_path, data, **HIRES, id="Id", repeats=policy), "rows")
    assert list(rows["counted"][:3]) == counted
    assert rows["why_not"][1].endswith("row of the same person")


def test_a_totals_row_is_not_mistaken_for_a_row_with_the_same_counts(tmp_path):
    (tmp_path / "a.csv").write_text("Site,Sex,Yes,N\nTotal,F,3,10\nTotal,M,9,20\nA,F,3,10\nA,M,4,10\nB,M,5,10\n")
    rows = read(backed_up(tmp_path, tmp_path / "a.csv", **HIRES, total="N"), "rows")
    assert list(rows["why_not"]) == ["a totals row"] * 2 + [""] * 3


def test_several_files_keep_their_own_lines(tmp_path):
    (tmp_path / "a.csv").write_text("Sex,Yes\nF,1\nM,0\n")
    (tmp_path / "b.csv").write_text("Yes,Sex\n0,M\n,F\n1,F\n")
    rows = read(backed_up(tmp_path, [tmp_path / "a.csv", tmp_path / "b.csv"], **HIRES, blank="skip"), "rows")
    assert list(rows["file"] + rows["line"] + rows["counted"]) == [
        *("a.csv2yes", "a.csv3yes", "b.csv2yes", "b.csv3no", "b.csv4yes")
    ]


def test_no_text_is_a_formula_and_no_added_column_takes_a_name(tmp_path):
    data = {"counted": ["=1+1", "'=1+1", "@x", "NA"] * 5, "-y": [-1.5, 2] * 10}
    rows = read(backed_up(tmp_path, data, score="-y", cutoff=0, by="counted"), "rows")
    assert list(rows["counted"][:4]) == ["'=1+1", "''=1+1", "'@x", "NA"]
    assert list(rows["'-y"][:2]) == ["-1.5", "2"]
    assert set(rows["counted_"]) == {"yes"}


def test_every_test_is_named_with_its_family(tmp_path):
    tests = read(backed_up(tmp_path, people(400), decision="Yes", by=["Sex", "Race"], primary="Sex"), "tests")
    found = {(frozenset((each.group, each.against)), each.family) for each in tests.itertuples()}
    races = ({"White", "Black"}, {"White", "Asian"}, {"Black", "Asian"})
    assert found == {(frozenset("FM"), "primary"), *((frozenset(pair), "all") for pair in races)}
    primary = tests[tests["family"] == "primary"].iloc[0]
    assert float(primary["p_report"]) == pytest.approx(float(primary["p"]))


def test_a_model_lists_the_small_categories_that_the_report_withholds(tmp_path):
    staff = people(120).assign(Job=["rare"] * 3 + ["usual"] * 117)
    models = read(backed_up(tmp_path, staff, amount="Pay", by="Sex", control="Job"), "models").set_index("level")
    design = np.column_stack([np.ones(120), staff["Sex"] == "F", staff["Job"] == "rare"])
    expected = np.linalg.lstsq(design, np.log(staff["Pay"]), rcond=None)[0][2]
    assert float(models.loc["rare", "estimate"]) == pytest.approx(expected)
    assert models.loc["usual", "status"] == "baseline"


def test_a_review_has_one_folder_and_each_audit_can_have_its_own(tmp_path):
    audits = {"Hires": {"decision": "Yes"}, "Pay": {"amount": "Pay"}}
    review = fairstats.review({"data": people(60), "by": "Sex", "ask": False, "audits": audits})
    review.save_backup(tmp_path / "all")
    review.audits["Pay"].save_backup(tmp_path / "pay")
    assert read(tmp_path / "all", "rows")["audit"].value_counts().to_dict() == {"Hires": 60, "Pay": 60}
    assert len(read(tmp_path / "pay", "rows")) == 60
    assert "Confidential" in (tmp_path / "all" / "README.md").read_text()


@pytest.mark.parametrize("name", ["rows.csv", "check.R", "README.md"])
def test_only_an_unedited_backup_is_replaced(tmp_path, name):
    backed_up(tmp_path, people(40), **HIRES)
    folder = backed_up(tmp_path, people(50), **HIRES)
    with (folder / name).open("a") as file:
        file.write("my note\n")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with pytest.raises(InputError, match=name):
        backed_up(tmp_path, people(60), **HIRES)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    assert len(read(folder, "rows")) >= 50


def test_an_input_named_like_one_of_its_files_is_not_replaced(tmp_path):
    people(40).to_csv(tmp_path / "rows.csv", index=False)
    with pytest.raises(InputError, match=r"rows\.csv"):
        fairstats.audit(tmp_path / "rows.csv", **HIRES).save_backup(tmp_path)
    assert "Pay" in read(tmp_path, "rows")


def test_it_is_refused_where_counts_are_hidden(tmp_path):
    with pytest.raises(InputError, match="hide_under"):
        backed_up(tmp_path, people(200), **HIRES, hide_under=10)
    assert not list(tmp_path.iterdir())


def test_it_is_refused_once_the_data_have_changed(tmp_path):
    data = people(40)
    data.to_csv(tmp_path / "a.csv", index=False)
    results = [fairstats.audit(each, **HIRES) for each in (tmp_path / "a.csv", data)]
    data.loc[0, "Yes"] = 1 - data.loc[0, "Yes"]
    data.to_csv(tmp_path / "a.csv", index=False)
    for result in results:
        with pytest.raises(InputError, match="has changed"):
            result.save_backup(tmp_path / "backup")
    assert not (tmp_path / "backup").exists()


def test_the_working_folder_may_change_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    people(40).to_csv("a.csv", index=False)
    result = fairstats.audit("a.csv", **HIRES)
    monkeypatch.chdir(tmp_path.parent)
    result.save_backup(tmp_path / "backup")
    assert len(read(tmp_path / "backup", "rows")) == 40


def test_a_stored_result_or_a_stream_has_no_rows(tmp_path):
    result = fairstats.audit(people(40), **HIRES)
    for stored in (fairstats.load(result.save(tmp_path / "a.json")), pickle.loads(pickle.dumps(result))):
        with pytest.raises(InputError, match="holds nobody's row"):
            stored.save_backup(tmp_path / "backup")
    with pytest.raises(InputError, match="a second time"):
        backed_up(tmp_path, pa.table(people(40)).to_reader(), **HIRES)


@pytest.mark.engines
def test_an_engine_gives_the_same_rows(tmp_path):
    import duckdb
    import polars as pl

    data = people(50)
    settings = HIRES | {
        "by": "Region",
        "join": [{"data": {"Site": ["North", "South"], "Region": ["N", "S"]}, "on": "Site"}],
    }
    for own in (HIRES, settings):
        expected = read(backed_up(tmp_path, data, **own), "rows").drop(columns="file")
        for frame in (pl.from_pandas(data), duckdb.from_df(data)):
            pd.testing.assert_frame_equal(
                read(backed_up(tmp_path, frame, **own), "rows").drop(columns="file"), expected
            )
