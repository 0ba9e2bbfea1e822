import pytest

from fairstats.errors import InputError
from fairstats.ingest.survey import MOST_DISTINCT, survey
from fairstats.spec import Spec
from tests.ingest.helpers import MESSY, as_csv


def test_what_each_column_looks_like(saved):
    header = ["Ref", "Q1", "Q2", "Outcome", "When", "Pay", "Site", "Degree", "Spare"]
    rows = [
        [
            n,
            ["Female", "Male"][n % 2],
            ["White", "Asian", "Declined"][n % 3],
            n % 2,
            f"{n % 28 + 1}/3/2026",
            f"{n % 7},5",
            ["Lyon", ""][n % 2],
            "FM"[n % 2],
            "",
        ]
        for n in range(MOST_DISTINCT + 200)
    ]

    found = survey([saved(as_csv([header, *rows], delimiter=";"))], Spec())

    columns = {column.name: column for column in found.columns}
    kinds = ["id", "sex", "race", "yes/no", "date", "number", "label", "label", "empty"]
    assert [(column.name, column.kind) for column in found.columns] == list(zip(header, kinds, strict=True))
    assert (columns["Ref"].distinct, columns["Ref"].is_capped) == (MOST_DISTINCT, True)
    assert (columns["Site"].values, columns["Site"].blanks, found.rows) == ({"Lyon": 600}, 600, 1200)


@pytest.mark.parametrize("name", ["titles.csv", "workbook.xlsx", "unicode.txt", "sep_line.csv", "two_exports.csv"])
def test_the_header_is_found_with_no_names_to_look_for(name):
    found = survey([MESSY / name], Spec())

    assert [column.name for column in found.columns] == ["ID", "Sex", "Hired", "Site"]
    assert found.columns[1].values == {"Male": 30, "Female": 20}


def test_several_files_are_surveyed_as_one(saved):
    found = survey([MESSY / "clean.csv", MESSY / "header_case.csv"], Spec())

    assert (len(found.sources), len(found.columns), found.columns[1].values["Male"]) == (2, 4, 60)
    with pytest.raises(InputError, match="no rows"):
        survey([saved("Sex,Hired\n")], Spec())


def test_a_cell_of_a_no_break_space_is_blank(saved):
    _, column = survey([saved("ID,Sex\n1,1\n2,2\n3,\u00a0\n")], Spec()).columns

    assert (column.values, column.blanks, column.is_coded) == ({"1": 1, "2": 1}, 1, True)
