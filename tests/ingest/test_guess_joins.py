"""Keys that are proposed, and those that only overlap."""

from itertools import permutations

import pandas as pd
import pytest

from fairstats.ingest.guess_joins import propose_joins
from fairstats.spec import Spec

STAFF = {"Sex": ["Female", "Male"] * 20, "Salary": [40_000 + 317 * n for n in range(40)]}
NUMBERS, UNITS = range(1, 41), [n % 8 + 1 for n in range(40)]
NAMES = [f"Unit {letter}" for letter in "ABCDEFGH"]


@pytest.fixture
def proposed(tmp_path):
    def of(**tables):
        for name, columns in tables.items():
            pd.DataFrame(columns).to_csv(tmp_path / f"{name}.csv", index=False)
        found = propose_joins([tmp_path / f"{name}.csv" for name in tables], Spec())
        return [path.stem for path in found.main], {join.data.stem: join.on for join in found.joins}

    return of


def test_a_table_is_reached_through_another_whatever_the_order(proposed):
    tables = {
        "workers": {"WorkerID": NUMBERS} | STAFF,
        "placements": {"WorkerID": NUMBERS, "DeptID": UNITS},
        "departments": {"DeptID": range(1, 9), "Name": NAMES},
    }
    joins = {"placements": {"WorkerID": "WorkerID"}, "departments": {"DeptID": "DeptID"}}

    for order in permutations(tables):
        assert proposed(**{name: tables[name] for name in order}) == (["workers"], joins)


@pytest.mark.parametrize(
    ("ours", "theirs", "on"),
    [
        ({"WorkerID": NUMBERS}, {"DeptID": range(1, 9)}, None),
        ({"ID": NUMBERS}, {"ID": range(1, 9)}, None),
        ({"Grade": list("ABCDEFGH") * 5}, {"Zone": list("ABCDEFGH")}, None),
        ({"ID": NUMBERS, "Dept No": UNITS}, {"ID": range(1, 9)}, {"Dept No": "ID"}),
        ({"ID": NUMBERS, "Dept": UNITS}, {"Department Code": range(1, 9)}, {"Dept": "Department Code"}),
        ({"ID": NUMBERS}, {"Employee No": range(1, 9)}, {"ID": "Employee No"}),
        ({"ID": range(7001, 99_000, 2300)}, {"Lead": range(7001, 25_000, 2300)}, {"ID": "Lead"}),
        ({"ID": [f"E{n:03}" for n in NUMBERS]}, {"Lead": [f"E{n:03}" for n in range(1, 9)]}, {"ID": "Lead"}),
    ],
)
def test_running_numbers_and_letters_join_only_where_their_names_agree(proposed, ours, theirs, on):
    main, joins = proposed(departments=theirs | {"Name": NAMES}, staff=ours | STAFF)

    assert (main, joins.get("departments")) == (["staff"], on)
