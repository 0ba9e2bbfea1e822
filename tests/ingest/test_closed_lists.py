import json
import tomllib

import pandas as pd
import pytest

import fairstats
from fairstats.spec import Spec
from tests.cli.test_init import switched_on
from tests.ingest.helpers import caveats, counts, noticed, read, refusal

ROWS = [
    *[("Hire", "")] * 3,
    *[("Rejected", "Failed test")] * 4,
    ("Declined", "Offer Declined"),
    ("Declined", "Withdrew"),
    ("Rejected", "Withdrew"),
]
LISTS = {
    "selected": "Hire",
    "rejected": "Rejected",
    "also_selected": {"Reason": "Offer Declined"},
    "drop": {"Reason": "Withdrew"},
}


def table(*more):
    return pd.DataFrame([*ROWS, *more], columns=["Hired", "Reason"]).assign(Sex="Female")


def test_a_row_that_another_column_settles_needs_no_list_and_is_accounted_for_there():
    tally = read(table(), **LISTS)

    assert counts(tally) == {"Female": (4, 8)}
    assert tally.account.model_dump()["values"] == {
        "Hired": {"yes": {"Hire": 3}, "no": {"Rejected": 4}},
        "Reason": {"yes": {"Offer Declined": 1}, "no": {}},
    }


@pytest.mark.parametrize("row", [("On hold", ""), ("Declined", "Moved away"), ("N/A", "")])
def test_a_value_in_no_list_stops_the_audit_and_says_where_to_put_it(row):
    message = refusal(table(row), **LISTS)
    assert all(words in message for words in ("Row 11", repr(row[0]), "selected=", "rejected=", "drop="))


@pytest.mark.parametrize(
    ("settings", "n"), [({}, 8), ({"blank": "no"}, 9), ({"rejected": ["Rejected", ""]}, 9), ({"blank": "skip"}, 8)]
)
def test_a_blank_needs_no_list(settings, n):
    assert counts(read(table(("", "")), **LISTS | settings)) == {"Female": (4, n)}


def test_a_listed_value_need_not_occur():
    assert counts(read(table(), **LISTS | {"selected": ["Hire", "Rehire"]})) == {"Female": (4, 8)}


def test_also_selected_works_with_an_open_list():
    assert counts(read(table(), **LISTS | {"rejected": None})) == {"Female": (4, 8)}


def test_each_stage_is_closed_unless_it_is_plain():
    data = {"Sex": ["Male"] * 3, "Screen": ["Yes", "Yes", "No"], "Panel": ["Go", "Stop", ""]}
    settings = {"stage": ["Screen", "Panel"], "selected": "Go"}

    assert counts(read(data, **settings, rejected="Stop")) == {"Male": (1, 3)}
    assert "'Stop' under 'Panel', which is in no list" in refusal(data, **settings, rejected="Halt")


def test_a_new_reason_is_listed_and_warned_of_if_it_sounds_like_no_decision():
    assert caveats(read(table(("Rejected", "Too slow")), **LISTS)) == {"reasons_counted_as_no": "note"}
    assert "undecided_counted_as_no" in noticed(table(("Rejected", "Withdrawn by phone")), **LISTS)


def test_expected_closes_the_list_of_reasons():
    closed = LISTS | {"expected": {"Reason": "Failed test"}}

    assert caveats(read(table(), **closed)) == {}
    assert "'Moved away' under 'Reason', which is in no list" in refusal(table(("Rejected", "Moved away")), **closed)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"rejected": ["Rejected", "hire"]}, "in both"),
        ({"also_selected": {"Reason": "Ofer Declined"}}, "slip for 'Offer Declined'"),
        ({"selected": None, "also_selected": None}, "needs"),
    ],
)
def test_faulty_lists_are_refused(settings, words):
    assert words in refusal(table(), **LISTS | settings)


def test_init_writes_lists_that_stop_at_a_new_code(run):
    def save(*more):
        rows = table(*more).rename(columns={"Hired": "Stage"})
        pd.concat([rows, rows.assign(Sex="Male")]).to_csv("a.csv", index=False)

    save()
    run("init", "a.csv")
    switched_on("a.toml", "rejected|also_selected|drop|expected")
    group = json.loads(run("audit", "a.toml", "--json", "-o", "a.json").out)["analyses"][0]["groups"][0]
    assert (group["selected"], group["n"]) == (4, 8)
    for row in (("On hold", ""), ("Rejected", "Moved away")):
        save(row)
        assert "in no list" in run("audit", "a.toml").err


def test_an_employers_exports_give_the_counts_of_the_table_already_joined(public_data, monkeypatch):
    folder = public_data.parent / "employer"
    monkeypatch.chdir(folder)
    saved = tomllib.loads((folder / "hires.toml").read_text())
    settings = {name: value for name, value in saved.items() if name in Spec.model_fields}
    joined = pd.read_csv(folder / "joined_hires.csv").groupby(["Job Group", "Gender"]).Offer.agg(["sum", "size"])
    found = {
        (analysis.split["Job Group"], group.group): (group.selected, group.n)
        for analysis in fairstats.audit(saved["data"], **settings, resamples=0).analyses
        for group in analysis.groups
    }

    assert found["Operatives", "Black or African American"] == (23, 274)
    for place, row in joined.iterrows():
        if place[1] in ("Female", "Male"):
            assert found[place] == tuple(row)
