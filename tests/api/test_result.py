import csv
import json

import jsonschema
import openpyxl
import pytest

import fairstats
from fairstats.report.json_text import json_schema
from tests.audits import audit_counts

HOSTILE = ["=SUM(A1:A9)", "@cmd", "+1 x", "https://example.com/x"]
SITES = [(who, site, yes, 40) for site in ("../North", "..\\north", "index") for who, yes in (("A", 20), ("B", 9))]


@pytest.fixture(scope="module")
def result():
    return fairstats.compare({"White": (48, 80), "Black": (12, 40), "Declined": (1, 3)})


def nulls_without_reasons(value, path=""):
    if isinstance(value, list):
        return [found for item in value for found in nulls_without_reasons(item, path)]
    if not isinstance(value, dict):
        return []
    own = [f"{path}.{name}" for name, item in value.items() if item is None and name not in value.get("reasons", ())]
    return own + [found for name, item in value.items() for found in nulls_without_reasons(item, f"{path}.{name}")]


@pytest.mark.parametrize("settings", [{}, {"adverse": True}, {"reference": "C"}, {"strata": "site", "boschloo": True}])
def test_json_is_strict_follows_the_schema_and_explains_every_null(settings):
    rows = [("A", "x", 5, 5), ("B", "x", 2, 9), ("C", "y", 0, 12), ("A", "y", 0, 3), (None, "y", 1, 2)]
    data = audit_counts(rows, ("who", "site"), ask=False, **settings).to_dict()

    jsonschema.validate(json.loads(json.dumps(data, allow_nan=False)), json_schema())
    assert set(nulls_without_reasons(data["analyses"])) == {".stage"}


def test_the_schema_describes_a_field_that_a_record_inherits():
    fields = json_schema()["$defs"]["Group"]["properties"]

    assert fields["selected"]["description"] == "People with the decision yes, also where yes is the bad outcome."


def test_the_frame_has_a_row_for_each_group(result):
    frame = result.to_frame().set_index("group")

    assert frame.loc["Black", ["selected", "n", "impact_ratio", "finding", "unknown"]].tolist() == [
        12,
        40,
        0.5,
        "indicated",
        3,
    ]
    assert frame.loc["Black", "ratio_interval_low"] == result.analyses[0].compared[0].ratio_interval[0]
    with pytest.raises(fairstats.InputError, match="it has 'groups'"):
        result.to_frame("criteria")


def test_labels_never_become_formulas_or_links(tmp_path):
    result = fairstats.compare(dict.fromkeys(HOSTILE, (5, 20)))

    with result.save(tmp_path / "a.csv").open(newline="") as file:
        assert {row["group"] for row in csv.DictReader(file)} == {*("'" + label for label in HOSTILE[:3]), HOSTILE[3]}
    cells = [
        cell for sheet in openpyxl.load_workbook(result.save(tmp_path / "a.xlsx")) for row in sheet for cell in row
    ]
    assert set(HOSTILE) <= {cell.value for cell in cells}
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]


def test_the_workbook_shows_enough_places_to_agree_with_the_verdict(tmp_path):
    result = fairstats.compare({"A": (1999, 5000), "B": (2500, 5000)})
    header, first, _ = openpyxl.load_workbook(result.save(tmp_path / "a.xlsx"))["Groups"]
    ratio = first[[cell.value for cell in header].index("Impact ratio")]

    assert (ratio.value, ratio.number_format) == (0.7996, "0.0000")


def test_the_csv_carries_the_account_and_never_a_p_of_zero(tmp_path):
    result = fairstats.compare({"A": (1000, 10000), "B": (4000, 10000)})

    with result.save(tmp_path / "a.csv").open(newline="") as file:
        row = next(csv.DictReader(file))
    assert (row["p_exact"], round(float(row["log10_p_exact"]), 2)) == ("<1e-300", -551.11)
    assert (row["rows_read"], row["rows_analysed"], row["rows_excluded"]) == ("2", "2", "0")


def test_each_split_gets_a_safe_and_distinct_file(tmp_path):
    paths = audit_counts(SITES, ("who", "site"), split="site").save_splits(tmp_path / "out", formats=["json"])

    assert sorted(path.name for path in paths) == ["index-2.json", "index.html", "north-2.json", "north.json"]
    assert sorted(tmp_path.rglob("*.*")) == sorted(paths)
    part = json.loads((tmp_path / "out" / "index-2.json").read_text())
    assert (part["only_split"], len(part["analyses"]), part["overview"]["alarms"]) == ({"site": "index"}, 1, 1)


def test_results_cannot_be_changed(result):
    with pytest.raises(ValueError, match="frozen"):
        result.analyses[0].groups[0].n = 1


@pytest.mark.parametrize(
    ("counts", "words"),
    [
        ({"A": (5, 4), "B": (1, 2)}, "5 of 4"),
        ({"A": (0.5, 4), "B": (1, 2)}, "whole numbers"),
        ({"A": 3, "B": (1, 2)}, "whole numbers"),
        ({"A": (1, 4)}, "two groups"),
        ({"A": (1, 4), "a ": (1, 2)}, "same name"),
    ],
)
def test_bad_counts(counts, words):
    with pytest.raises(fairstats.InputError, match=words):
        fairstats.compare(counts)


def test_the_workbook_opens_on_the_findings_and_leads_with_the_main_figures(result, tmp_path):
    book = openpyxl.load_workbook(result.save(tmp_path / "a.xlsx"))
    summary = list(book.active.values)
    header, *groups = book["Groups"].values

    assert summary[1][0] == "Black people were selected at 50% of the rate of White people."
    assert ("Black", "40", "12", "30.0%", "0.50") in [row[:5] for row in summary]
    assert "not legal conclusions" in summary[-1][0]
    assert header[1:6] == ("Group", "People", "Selected", "Rate", "Impact ratio")
    assert ("Black", 40, 12, 0.3, 0.5) in [row[1:6] for row in groups]


def test_error_rates_have_a_row_for_each_group():
    data = {"who": [*"AAAABBBB"], "said": [1, 1, 0, 0, 1, 0, 0, 0], "was": [1, 0, 1, 0, 1, 1, 0, 0]}
    result = fairstats.audit(data, decision="said", actual="was", by="who")

    assert result.to_frame("error_rates").set_index("group")["false_positive_rate.value"].to_dict() == {
        "A": 0.5,
        "B": 0,
    }
    assert set(result.to_frame("criteria.groups")["group"]) == {"A", "B"}


def test_a_tilde_is_the_home_folder(result, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    (tmp_path / "in.csv").write_text("sex,hired\nF,1\nM,0\n")

    assert result.save("~/a.json") == tmp_path / "a.json"
    with pytest.raises(fairstats.InputError, match="is an input"):
        fairstats.audit("~/in.csv", decision="hired", by="sex").save("~/in.csv")


def test_habits_from_other_libraries_get_a_cure(result):
    frame = result.to_frame()

    with pytest.raises(fairstats.InputError, match="column's name, and not its values"):
        fairstats.audit(frame, decision=frame["small"], by="group")
    with pytest.raises(fairstats.InputError, match=r"save\(\)"):
        fairstats.audit(frame, decision="small", by="group", output="a.pdf")
    with pytest.raises(fairstats.InputError, match="argument of its own"):
        result.matches(["indicated"])
