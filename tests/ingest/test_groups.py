import pandas as pd
import pytest

from fairstats.ingest.labels import is_unknown, label_key
from fairstats.ingest.limits import MOST_GROUPS
from fairstats.ingest.meaning.eeo1 import CATEGORIES
from tests.ingest.helpers import caveats, labelled, noticed, read, refusal, sizes


def order(tally, column="by:Sex"):
    return list(tally.cells[column].cat.categories)


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("Female", ["FEMALE", " female ", "F", "Female.", "Ｆｅｍａｌｅ", "Female\u200b", "Female"]),
        ("Métis", ["Me\u0301tis", "MÉTIS"]),
        (
            "Black or African American",
            [
                "BLACK_OR_AFRICAN_AMERICAN",
                "Black Or African-American",
                "Black or African\xa0American (United States of America)",
            ],
        ),
        ("5", ["5.0", 5, 5.0, " 5"]),
    ],
)
def test_spellings_merge_under_the_best_one_in_any_order(name, spellings):
    for labels in (spellings, spellings[::-1]):
        assert sizes(read(labelled(labels))) == {name: len(labels)}


@pytest.mark.parametrize(
    "labels",
    [
        ["F", "M"],
        ["A", "A-", "A+"],
        ["-1", "1"],
        ["5.1", "5.10"],
        ["Hispanic", "Not Hispanic"],
        ["Asian", "Caucasian"],
        ["East Asian", "West Asian"],
        ["Group A", "Group B"],
    ],
)
def test_different_labels_stay_apart_and_raise_no_warning(labels):
    tally = read(labelled(labels))

    assert sizes(tally) == dict.fromkeys(labels, 1)
    assert "similar_labels" not in caveats(tally)


@pytest.mark.parametrize(
    "labels",
    [
        ["Female", "Femal"],
        ["White", "Whtie"],
        ["Male", "Mole"],
        ["Metis", "Métis"],
        ["Black", "African American"],
        ["Non binary", "Nonbinary"],
        ["Woman", "Female"],
    ],
)
def test_near_duplicates_are_kept_apart_and_noticed(labels):
    tally = read(labelled(labels))

    assert (len(sizes(tally)), noticed(labelled(labels))) == (2, {"similar_labels"})


@pytest.mark.parametrize(
    "label",
    [
        *("Decline To Self Identify", "DECLINE_TO_SELF_IDENTIFY", "I don’t wish to answer", "I do not want to answer"),
        *(
            "I do not wish to answer. (United States of America)",
            "Decline to State",
            "Prefer not to say",
            "Not declared",
        ),
        *("Not specified", "Opt Out", "Select One", "Race Not Available", "N/A", "?", "Unknown", "#N/A", "", "--"),
    ],
)
def test_refusals(label):
    assert is_unknown(label_key(label))


def test_the_account_lists_what_was_merged_and_what_was_unknown():
    tally = read(labelled(["Female", "F", "F", "Male", "Declined", None, "", "X"]), unknown="x")

    assert sizes(tally) == {None: 4, "Female": 3, "Male": 1}
    assert tally.account.merged == {"Sex": {"Female": ("F", "Female")}}
    assert tally.account.unknown == {"Sex": {"(blank)": 2, "Declined": 1, "X": 1}}


def test_none_and_na_are_not_lost(saved):
    path = saved("Disability,Region,Hired\nNone,NA,Yes\nVisual,EU,No\nNone,,No\n")

    tally = read(path, by="Disability", split="Region")

    assert sizes(tally) == {"None": 2, "Visual": 1}
    assert order(tally, "split:Region") == ["EU", "NA", "(blank)"]
    assert noticed(path, by="Region") == {"na_as_unknown"}
    assert sizes(read(path, by="Region", map="NA=North America"))["North America"] == 1
    assert sizes(read(labelled(["Male", "None", "NA"]))) == {None: 2, "Male": 1}


def test_a_country_tells_sites_apart():
    sites = ["Sales (Canada)", "Sales (France)"]

    assert order(read(labelled(["F", "M"], Site=sites), split="Site"), "split:Site") == sites


def test_a_map_with_everyone_else_leaves_the_unknown_unknown():
    data = labelled([5.0, "3", 2, "White", None, "Declined", 6, 9])

    tally = read(data, map=["5=White", "3=Black", "6=", "9=Not known", "*=Other"])

    assert sizes(tally) == {None: 4, "Black": 1, "Other": 1, "White": 2}
    assert tally.account.merged["Sex"]["White"] == ("5", "White")


def test_map_entries_that_do_nothing():
    data = labelled(["Caucasian", "Black"])

    assert caveats(read(data, map=["Black=B", "Asian=A"])) == {"map_unused": "note"}
    assert caveats(read(data, map=["Black=B", "Caucasion=W"])) == {"map_unused": "warning"}
    assert "which the audit does not use" in refusal(data, map="Race:1=White")


def test_codes_are_in_numeric_order_and_the_report_is_told():
    tally = read(labelled([10, 2, 1]))

    assert (order(tally), caveats(tally)) == (["1", "2", "10"], {"coded_groups": "note"})


def test_bands():
    tally = read(labelled([39, 40, 49, "50", None, "Declined"], "Age"), by="Age", bands="Age=9,40,50")

    assert order(tally, "by:Age") == ["under 9", "9 to 39", "40 to 49", "50 and over"]
    assert sizes(tally) == {None: 2, "9 to 39": 1, "40 to 49": 2, "50 and over": 1}
    assert sizes(read(labelled([49.5], "Age"), by="Age", bands="Age=40,50")) == {"40 to under 50": 1}


@pytest.mark.parametrize("role", ["split", "strata", "control"])
def test_bands_and_maps_apply_to_other_roles(role):
    data = labelled(["F"] * 3, Debt=["43", "<20%", "Exempt"])
    settings = {role: "Debt", "bands": "debt=30"}

    assert 'map={"Debt": {"<20%": ""}}' in refusal(data, **settings)
    tally = read(data, **settings, map=["Debt:<20%=10", "Debt:Exempt=Exempt"])
    assert order(tally, f"{role}:Debt") == ["under 30", "30 and over", "Exempt"]


def test_controls_are_amounts_or_categories():
    data = labelled(["F"] * 3, Pay=["1,200.5", "N/A", "7"], Level=["a", "B", None], Zone=[1, 2, 2])

    cells = read(data, control=["Pay", "Level", "Zone"], category="Zone").cells

    assert sorted(cells["control:Pay"].dropna()) == [7, 1200.5]
    assert cells["control:Level"].isna().sum() == 1
    assert isinstance(cells["control:Zone"].dtype, pd.CategoricalDtype)
    assert 'category="Pay"' in refusal(labelled(["F"] * 3, Pay=[1, 2, "Exempt"]), control="Pay")


def test_eeo1_from_one_column():
    labels = [
        "White (Not Hispanic or Latino) (United States of America)",
        "Caucasian",
        "BLACK_OR_AFRICAN_AMERICAN",
        "Native American or Alaska Native",
        "Hispanic/Latino",
        "Asian; White",
        "Opt Out",
    ]

    tally = read(labelled(labels, "Race"), by=(), eeo1="Race")

    assert order(tally, "by:Race") == list(CATEGORIES)
    assert sizes(tally) == {None: 1, "White": 2} | dict.fromkeys([CATEGORIES[i] for i in (0, 2, 5, 6)], 1)


@pytest.mark.parametrize("label", ["N", "Other", "Asian/Pacific Islander", "Not Hispanic or Latino"])
def test_eeo1_never_guesses(label):
    data = labelled(["White", label], "Race")

    assert "map=" in refusal(data, by="Race", eeo1="Race")
    assert sizes(read(data, by="Race", eeo1="Race", map=f"{label}=Asian")) == {"White": 1, "Asian": 1}


def test_hispanic_overrides_race():
    data = labelled(
        ["White", "White", None, "Other", "Asian", None],
        "Race",
        Latino=["Yes", "Not Hispanic or Latino", "Hispanic", "Y", "", "No"],
    )

    tally = read(data, by="Race", eeo1="Race", ethnicity="Latino")

    assert sizes(tally) == {None: 1, "Hispanic or Latino": 3, "White": 1, "Asian": 1}
    assert tally.account.unknown == {"Race": {"(blank)": 1}}
    assert [caveat.text[:9] for caveat in tally.caveats] == ["In 1 row,"]
    assert 'map={"Latino": {"2": "ANSWER"}}' in refusal(
        data | {"Latino": [2] * 6}, by="Race", eeo1="Race", ethnicity="Latino"
    )


def test_the_new_york_report_finds_its_categories_and_keeps_the_empty_ones():
    tally = read(labelled(["F", "F"], Origin=["Black", "White"]), by=["Sex", "Origin"], report="ll144")

    assert (order(tally), order(tally, "by:Origin")) == (["Female", "Male"], list(CATEGORIES))
    assert tally.account.read_as == {"eeo1": "Origin"}


def test_too_many_groups():
    assert len(sizes(read(labelled(range(MOST_GROUPS))))) == MOST_GROUPS
    assert 'bands={"Sex": "40,50"}' in refusal(labelled(range(MOST_GROUPS + 1)))
    assert "map=" in refusal(labelled([f"a{n}" for n in range(MOST_GROUPS + 1)]))


@pytest.mark.parametrize(("role", "cure"), [("by", "bands="), ("split", "strata=")])
def test_an_id_is_refused_as_a_group_before_the_rest_of_the_file_is_read(saved, role, cure):
    text = "ID,Sex,Hired\n" + "".join(f"{n},F,Yes\n" for n in range(500_000)) + "a short row\n1,F,No\n"

    assert cure in refusal(saved(text), **{role: "ID"})


@pytest.mark.parametrize("code", [8888, "8888", 8888.0])
def test_a_number_that_is_named_as_unknown_is_in_no_band(code):
    data, settings = labelled([30, 50, code], "Age"), {"by": "Age", "bands": {"Age": [40]}}

    assert sizes(read(data, **settings, unknown="8888")) == {"under 40": 1, "40 and over": 1, None: 1}
    assert "age_may_be_a_code" in noticed(data, **settings) - noticed(data, **settings, unknown="8888")


def test_no_category_is_guessed_for_a_label_that_is_none(saved):
    message = refusal(saved("Race,Hired\nWHT,Yes\nBLK,No\n"), by="Race", eeo1="Race")

    assert 'map={"Race": {"BLK": "CATEGORY", "WHT": "CATEGORY"}}' in message
