import io

import pandas as pd
import pytest

from tests.ingest.helpers import caveats, counts, read, refusal, sizes

HEADER = "Dept,Sex,Applicants,Hired\n"
SALES = "Sales,Female,10,2\nSales,Male,20,8\n"
REWARDS = "Total Rewards,Female,30,3\nTotal Rewards,Male,40,9\n"
EXPECTED = {"Female": (5, 40), "Male": (17, 60)}


@pytest.mark.parametrize(
    "totals",
    [
        "",
        "Total,,100,22\n",
        ",Grand Total,100,22\n",
        "Sales Total,,30,10\nTotal Rewards Total,,70,12\nGrand Total,,100,22\n",
        "Sales,All,30,10\nTotal Rewards,All,70,12\n",
        "Total,Female,40,5\nTotal,Male,60,17\n",
        "All,Female,40,5\nAll,Male,60,17\nAll,All,100,22\n",
        "All departments,Female,40,5\nAll departments,Male,60,17\n",
        ",,100,22\n",
    ],
)
@pytest.mark.parametrize("split", [None, "Dept"])
@pytest.mark.parametrize("as_frame", [False, True])
def test_totals_and_subtotals_are_never_counted(saved, totals, split, as_frame):
    text = HEADER + SALES + REWARDS + totals

    tally = read(pd.read_csv(io.StringIO(text)) if as_frame else saved(text), total="Applicants", split=split)

    assert counts(tally) == EXPECTED
    assert tally.sources[0].passed_over.get("totals rows", 0) == totals.count("\n")
    assert "warning" not in caveats(tally).values()


def test_a_row_with_no_group_that_is_no_sum_is_of_unknown_people(saved):
    assert counts(read(saved(HEADER + SALES + "Sales,,7,1\n"), total="Applicants"))[None] == (1, 7)


def test_a_total_that_does_not_add_up_is_a_warning(saved):
    tally = read(saved(HEADER + SALES + "Total,,45,10\n"), total="Applicants")

    assert (sizes(tally), caveats(tally)) == ({"Female": 10, "Male": 20}, {"totals_differ": "warning"})


def test_a_doubtful_word_on_a_row_that_is_no_sum_is_counted_with_a_warning(saved):
    tally = read(saved(HEADER + SALES + "All,Female,3,1\n"), total="Applicants")

    assert (sizes(tally)["Female"], caveats(tally)) == (13, {"possible_totals": "warning"})


def test_all_others_is_a_group(saved):
    assert sizes(read(saved("Sex,N,Hired\nMale,5,1\nAll others,5,1\n"), total="N")) == {"All others": 5, "Male": 5}


def test_the_totals_themselves_can_be_asked_for(saved):
    text = HEADER + SALES + REWARDS + "Total,Female,40,5\nTotal,Male,60,17\n"

    assert counts(read(saved(text), total="Applicants", keep="Dept=Total")) == EXPECTED


def test_total_as_the_name_of_a_group_of_people(saved):
    words = saved("Disability,Hired\nTotal,Yes\nTotal,No\nPartial,No\n", "words.csv")
    digits = saved("Disability,Hired\nTotal,1\nTotal,0\nPartial,0\n", "digits.csv")
    expected = {"Partial": (0, 1), "Total": (1, 2)}

    assert counts(read(words, by="Disability")) == expected
    assert 'map={"Disability": {"Total": "Total"}}' in refusal(digits, by="Disability")
    assert counts(read(digits, by="Disability", map="Total=Total")) == expected


def test_an_unlabelled_total_is_told_from_people_with_no_group(saved):
    tally = read(saved("Sex,Applicants,Hired\nFemale,40,5\nMale,60,17\n,7,2\n,107,24\n"), total="Applicants")

    assert (tally.account.people, tally.sources[0].passed_over) == (107, {"totals rows": 1})


@pytest.fixture(params=["file", "frame"])
def table(request, saved):
    return saved if request.param == "file" else lambda text: pd.read_csv(io.StringIO(text))


@pytest.mark.parametrize(
    "label",
    ["Company_totals", "GRAND_TOTAL", "Company-total", "CompanyTotal", "All_staff", "Totaux", "Firm total 2026"],
)
def test_a_total_with_a_compound_name_is_no_group(table, label):
    tally = read(table(f"Sex,N,Hired\nFemale,40,5\nMale,60,17\n{label},100,22\n"), total="N")

    assert (counts(tally), caveats(tally)) == (EXPECTED, {})


def test_a_total_with_a_compound_name_is_no_person(table):
    assert sizes(read(table("Sex,Hired\nFemale,1\nMale,1\nCompany_totals,2\n"))) == {"Female": 1, "Male": 1}


LEVELS = "Level,Sex,N\nManager,F,10\nManager,M,30\nClerk,F,90\nClerk,M,120\nTotals,F,100\nTotals,M,150\n"
BY_LEVEL = {"decision": "Level", "selected": "Manager", "count": "N"}


def test_last_years_totals_are_not_people_who_were_turned_down(table):
    tally = read(table(LEVELS + "Prior_totals,F,91\nPrior_totals,M,143\n"), **BY_LEVEL)

    assert (counts(tally), caveats(tally)) == ({"F": (10, 100), "M": (30, 150)}, {})
    assert 'drop={"Level": "Totals 2025"}' in refusal(table(LEVELS + "Totals 2025,F,91\n"), **BY_LEVEL)


AREAS = (
    "Area,Sex,N,Hired\nCoast,F,40,8\nCoast,M,60,21\nHills,F,35,6\nHills,M,45,14\nOffice,F,10,3\nOffice,M,12,5\n"
    "{0},F,75,14\n{0},M,105,35\n"
)
BY_AREA = {"F": (17, 85), "M": (40, 117)}


@pytest.mark.parametrize(
    ("label", "whole"),
    [
        ("All - except office", "All - with office"),
        ("All branches", "All areas"),
        ("All - except office", None),
        ("All (branches)", None),
        ("Total excluding office", None),
    ],
)
def test_a_total_of_some_rows_is_refused_with_a_cure_that_works(table, label, whole):
    data = table(AREAS.format(label) + (f"{whole},F,85,17\n{whole},M,117,40\n" if whole else ""))

    assert refusal(data, total="N").startswith(("Line 8 ", "Row 7 "))
    assert f'drop={{"COLUMN": "{label}"}}' in refusal(data, total="N")
    cured = read(data, total="N", drop={"Area": label})
    assert (counts(cured), caveats(cured)) == (BY_AREA, {})


def test_rows_that_only_read_like_a_total_can_be_kept(table):
    data = table(AREAS.format("All - nights"))

    assert 'map={"Area": {"All - nights": "All - nights"}}' in refusal(data, total="N", split="Area")
    assert sizes(read(data, total="N", split="Area", map="Area:All - nights=All - nights")) == {"F": 160, "M": 222}


@pytest.mark.parametrize("label", ["All Stores", "Total Rewards", "Total_Rewards", "Acme Total Care", "TotalEnergies"])
def test_a_department_named_like_a_total_is_counted(table, label):
    tally = read(table(AREAS.format(label).replace("F,75,14", "F,75,15") + "Total,,382,107\n"), total="N")

    assert (sizes(tally), caveats(tally)) == ({"F": 160, "M": 222}, {})


@pytest.mark.parametrize("split", [None, "Area"])
@pytest.mark.parametrize(
    "sums", [("F,75,14", "M,105,35"), ("F,50,11", "M,72,26")], ids=["the first two", "all but one"]
)
def test_a_lone_label_that_sums_some_rows_is_warned_of(table, split, sums):
    text = AREAS.format("All branches").replace("F,75,14", sums[0]).replace("M,105,35", sums[1])

    assert caveats(read(table(text), total="N", split=split)) == {"possible_partial_totals": "warning"}


def test_subtotals_that_add_up_together_are_not_counted(table):
    tally = read(table(AREAS.format("Total branches") + "Total city,F,10,3\nTotal city,M,12,5\n"), total="N")

    assert (counts(tally), caveats(tally)) == (BY_AREA, {})


def test_a_word_in_one_unused_column_does_not_hide_a_total_in_another(table):
    rows = (SALES + REWARDS + "Total,Female,40,5\nTotal,Male,60,17\n").splitlines(keepends=True)

    assert (
        counts(read(table("Scope," + HEADER + "".join(f"All staff,{r}" for r in rows)), total="Applicants")) == EXPECTED
    )


def test_a_table_of_subtotals_loses_only_its_grand_total(table):
    text = "Dept,Sex,N,Hired\nSales total,F,10,2\nLegal total,F,30,3\nGrand total,F,40,5\n"

    assert counts(read(table(text), total="N")) == {"F": (5, 40)}


@pytest.mark.parametrize("word", ["Total", "All"])
@pytest.mark.parametrize(
    ("kept", "by", "expected"),
    [
        ("sex", "Sex", {"F": (39, 130), "M": (66, 150)}),
        ("race", "Race", {"Black": (25, 90), "White": (71, 170)}),
        ("crossed", "Sex", {"F": (36, 120), "M": (57, 130)}),
    ],
)
def test_one_of_several_stacked_tables_can_be_kept(table, word, kept, by, expected):
    text = (
        f"Table,Race,Sex,N,Hired\nsex,{word},F,130,39\nsex,{word},M,150,66\nrace,Black,{word},90,25\n"
        f"race,White,{word},170,71\ncrossed,Black,F,45,10\ncrossed,Black,M,40,14\ncrossed,White,F,75,26\n"
        "crossed,White,M,90,43\n"
    )

    tally = read(table(text), total="N", by=by, keep={"Table": kept})

    assert (counts(tally), caveats(tally)) == (expected, {})


@pytest.mark.parametrize(
    "labels",
    [
        ["Totals / Averages"],
        ["Total & Avg."],
        ["Averages/Totals"],
        ["Average"],
        ["Total", "Weighted average", "Median"],
    ],
)
@pytest.mark.parametrize("id", [None, "Loan"])
def test_averages_at_the_foot_are_no_people(saved, labels, id):
    text = "Loan,Sex,Score,Hired\n1,Female,700,Yes\n2,Male,720,No\n" + "".join(f"{each},,710,\n" for each in labels)

    tally = read(saved(text), id=id)

    assert (tally.rows.read, tally.sources[0].passed_over) == (2, {"totals rows": len(labels)})


@pytest.mark.parametrize("last", ["Average,Male,,1", "Average,,,Yes"])
def test_a_last_person_who_is_rated_average_is_counted(saved, last):
    assert read(saved(f"Rating,Sex,Note,Hired\nGood,Female,,1\nPoor,Male,,0\n{last}\n"), selected=["1"]).rows.read == 3
