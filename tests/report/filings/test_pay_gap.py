"""The British and EU pay-gap reports, through the public API."""

import csv
import json
import re
import warnings
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import fairstats
from fairstats.errors import InputError, ReportWarning
from fairstats.report.attachments import attachments
from fairstats.report.formats import subject_of
from tests.report.samples import pages_of

EXAMPLES = Path(__file__).parents[3] / "reports"
UK = {"report": "uk-pay-gap", "by": "sex", "amount": "pay", "organisation": "Example", "snapshot_date": "2026-04-05"}
EU = {"report": "eu-pay-gap", "by": "sex", "amount": "pay", "organisation": "Example", "period": "2026"}


def table(columns, *rows):
    return pd.DataFrame(rows, columns=columns.split())


def british(*rows, columns="sex pay bonus n", **settings):
    return fairstats.audit(table(columns, *rows), **UK | {"bonus": "bonus", "count": "n"} | settings)


def european(*rows, columns="sex job pay bonus hours n", **settings):
    own = {"bonus": "bonus", "hours": "hours", "worker_category": "job", "count": "n"}
    return fairstats.audit(table(columns, *rows), **EU | own | settings)


def saved(result, folder, name="page.md", document=None):
    return " ".join(result.save(folder / name, document=document).read_text(encoding="utf-8").split())


def filed(result, folder):
    [row] = csv.DictReader(result.save(folder / "filing.csv").read_text().splitlines())
    return row


def codes(result):
    return {caveat.code for caveat in result.caveats}


# GOV.UK, "Gender pay gap reporting: guidance for employers", "Making your calculations".
def test_gov_uk_mean_and_quarter_sizes():
    # Totals of 23,550 over 1,345 men and 46,900 over 3,100 women.
    gap = british(("M", 17, 0, 1344), ("M", 702, 0, 1), ("F", 15, 0, 3099), ("F", 415, 0, 1)).to_dict()["pay_gap"]

    assert round(100 * gap["mean_gap"], 2) == 13.59
    assert [sum(quarter.values()) for quarter in gap["quarters"]] == [1112, 1111, 1111, 1111]


def test_gov_uk_median():
    rows = [("M", pay, 0, 1) for pay in (10, 15, 40)] + [("F", pay, 0, 1) for pay in (9, 13, 15, 30)]
    result = british(*rows)

    assert round(100 * result.pay_gap.median_gap, 2) == 6.67
    assert "gap_of_few_people" in codes(result)


def test_gov_uk_tie():
    gap = british(("F", 10, 0, 36), ("M", 9, 0, 90), ("M", 10, 0, 4), ("M", 11, 0, 270)).pay_gap

    assert gap.quarters[:2] == ({"Female": 9, "Male": 91}, {"Female": 27, "Male": 73})


def test_montgomery(public_data, tmp_path):
    settings = UK | {"by": "Gender", "amount": "Base_Salary", "bonus": "Overtime_Pay", "confirm": "Base_Salary"}
    result = fairstats.audit(public_data / "montgomery_2023.csv", **settings)
    gap = result.to_dict()["pay_gap"]

    names = ("mean_gap", "median_gap", "mean_bonus_gap", "median_bonus_gap")
    assert [round(100 * gap[name], 4) for name in names] == [5.2882, 5.1941, 49.2421, 65.4957]
    assert gap["bonus_shares"] == {"Female": 1485 / 4362, "Male": 4155 / 5929}
    assert [quarter["Female"] for quarter in gap["quarters"]] == [1255, 1092, 1005, 1010]
    assert list(filed(result, tmp_path).values())[1:9] == ["5.3", "5.2", "49.2", "65.5", "70.1", "34.0", "51.2", "48.8"]
    assert "rate_not_hourly" in codes(result)


@pytest.mark.parametrize(("among", "percent"), [("everyone", 99.6), ("recipients", 60.4)])
def test_montgomery_variable_pay(public_data, among, percent):
    settings = EU | {"by": "Gender", "amount": "Base_Salary", "bonus": ["Overtime_Pay", "Longevity_Pay"]}
    result = fairstats.audit(public_data / "montgomery_2023.csv", **settings, variable_gap_among=among)

    assert round(100 * result.pay_gap.median_bonus_gap, 1) == percent


def test_the_page_and_the_csv_round_halves_alike(tmp_path):
    # The gaps are 12.25% and -12.25%; each quarter below the top is 6.25% men.
    result = british(("F", 17.55, 112.25, 45), ("M", 17.55, 100, 3), ("M", 20.459375, 100, 16))
    row, page = filed(result, tmp_path), saved(result, tmp_path)

    assert list(row) == [
        *("EmployerName", "DiffMeanHourlyPercent", "DiffMedianHourlyPercent", "DiffMeanBonusPercent"),
        *("DiffMedianBonusPercent", "MaleBonusPercent", "FemaleBonusPercent"),
        *(
            f"{sex}{name}Quartile"
            for name in ("Lower", "LowerMiddle", "UpperMiddle", "Top")
            for sex in ("Male", "Female")
        ),
    ]
    assert (row["DiffMeanHourlyPercent"], row["DiffMeanBonusPercent"]) == ("12.3", "-12.3")
    assert (row["FemaleLowerQuartile"], row["MaleLowerQuartile"]) == ("93.8", "6.2")
    for words in ("| Hourly pay | 12.3% |", "| Bonus pay | −12.3% | −12.3% |", "(lowest paid) | 93.8% | 6.2% |"):
        assert words in page
    assert "5 April 2026" in page
    assert "I confirm that the gender pay gap information in this report is accurate." in page


def test_people_on_leave_count_only_for_bonuses():
    rows = [
        ("F", "10", " £-  ", "Y", 12),
        ("M", "20", "100", "Y", 12),
        ("F", "on leave", "50", "N", 3),
        ("F", "0", "50", "N", 1),
    ]
    gap = british(*rows, columns="sex pay bonus full n", full_pay="full").pay_gap

    assert (gap.mean_gap, gap.mean_bonus_gap, gap.bonus_shares["Female"]) == (0.5, 0.5, 4 / 16)
    assert (gap.compared, gap.left_out) == ({"Female": 12, "Male": 12}, {"reduced_pay": 4})


def test_nobody_is_left_out_in_silence(tmp_path):
    result = british(("F", 10, 0, 12), ("M", 20, 5, 12), ("X", 30, 0, 2), (None, 30, 0, 1), ("F", None, 5, 3))
    with pytest.warns(ReportWarning, match=r"the pay of some people \(3 people: complete"):
        page = saved(result, tmp_path)

    assert result.pay_gap.left_out == {"other_sex": 2, "unknown_sex": 1, "no_pay": 3}
    assert "sex_not_female_or_male" in codes(result)
    for words in ("DRAFT", "The pay of some people", "Only people recorded as female or male"):
        assert words in page
    for words in ("2 employees recorded as neither", "1 employee whose sex", "3 employees with no pay"):
        assert words in saved(result, tmp_path, document="analysis")


@pytest.mark.parametrize("rate", ["", "0.00", " £-  "])
def test_staff_with_no_shifts_count_only_for_bonuses_and_are_not_said_to_be_on_leave(tmp_path, rate):
    rows = [("F", "10", 0, "Y", 12), ("M", "20", 100, "Y", 12), ("F", rate, 50, "Y", 4)]
    result = british(*rows, columns="sex pay bonus full n", full_pay="full", blank_rate="no-shifts")
    gap, analysis = result.pay_gap, saved(result, tmp_path, document="analysis")

    assert (gap.mean_gap, gap.mean_bonus_gap, gap.bonus_shares["Female"]) == (0.5, 0.5, 4 / 16)
    assert gap.left_out == {"no_pay": 4}
    assert "DRAFT" not in saved(result, tmp_path)
    assert "4 employees with no hourly rate, taken to have had no shifts" in analysis
    assert not re.search(r"\d employees? (on reduced pay|marked as not)", analysis)


def test_a_blank_rate_is_never_to_be_cured_by_calling_it_leave(tmp_path):
    with pytest.warns(ReportWarning, match='blank_rate="no-shifts"') as told:
        saved(british(("F", 10, 0, 12), ("M", 20, 5, 12), ("F", None, 5, 3)), tmp_path)

    assert "full_pay" not in str(told[0].message)


# The service refuses any bonus gap where the share of men with a bonus is entered as 0. 1 in 2,000 is 0.05%.
@pytest.mark.parametrize(("men", "share", "gap"), [(3000, "0.0", ""), (2001, "0.0", ""), (2000, "0.1", "40.0")])
def test_the_csv_has_a_bonus_gap_only_where_the_service_takes_one(tmp_path, men, share, gap):
    result = british(("M", 20, 5000, 1), ("M", 20, 0, men - 1), ("F", 18, 3000, 50), ("F", 18, 0, 950))
    row, page = filed(result, tmp_path), saved(result, tmp_path)

    assert [row[name] for name in ("MaleBonusPercent", "DiffMeanBonusPercent", "DiffMedianBonusPercent")] == [
        *(share, gap, gap)
    ]
    assert "| Bonus pay | 40.0% | 40.0% |" in page
    assert ("left blank there" in page) == (not gap)


def test_bonus_gaps_that_do_not_exist(tmp_path):
    no_man = british(("F", 10, 5, 12), ("M", 20, 0, 12))
    no_woman = british(("F", 10, 0, 12), ("M", 20, 5, 12))
    no_column = british(("F", 10, 0, 12), ("M", 20, 5, 12), bonus=None)

    assert [filed(no_man, tmp_path)[name] for name in ("DiffMeanBonusPercent", "MaleBonusPercent")] == ["", "0.0"]
    assert "No man was paid a bonus" in saved(no_man, tmp_path)
    assert "| Bonus pay | 100.0% | 100.0% |" in saved(no_woman, tmp_path)
    with pytest.warns(ReportWarning, match="bonus pay"):
        assert filed(no_column, tmp_path)["MaleBonusPercent"] == ""


def test_a_public_authority_has_its_own_regulations(tmp_path):
    page = saved(british(("F", 20, 5, 12), ("M", 16, 5, 12), snapshot_date="2026-03-31"), tmp_path)

    assert "Specific Duties and Public Authorities" in page
    assert "Women’s mean hourly pay is 25.0% higher than men’s." in page


# Clerks: women get exactly 5% less. Drivers: the same hourly pay, but the women work half time. Chefs: women get more.
WORKERS = (
    *(("F", "Clerks", 36_000, 2_000, 2000, 10), ("M", "Clerks", 36_000, 4_000, 2000, 10)),
    *(("F", "Drivers", 15_000, 0, 1000, 10), ("M", "Drivers", 30_000, 0, 2000, 10)),
    *(("F", "Chefs", 55_000, 0, 2000, 1), ("M", "Chefs", 50_000, 0, 2000, 9)),
    ("M", "Smiths", 20_000, 0, 2000, 1),
)


def test_the_seven_indicators():
    gap = european(*WORKERS).to_dict()["pay_gap"]
    chefs, clerks, drivers, smiths = gap["categories"]

    assert gap["mean_gap"] == pytest.approx(1 - (585_000 / 21) / (1_170_000 / 30))
    assert gap["hourly"]["mean_gap"] == pytest.approx(1 - (367.5 / 21) / (585 / 30))
    assert (gap["median_gap"], gap["hourly"]["median_gap"]) == pytest.approx((0.05, 0.05))
    assert (gap["mean_bonus_gap"], gap["median_bonus_gap"]) == (0.5, 0.5)
    assert gap["bonus_shares"] == {"Female": 10 / 21, "Male": 10 / 30}
    assert [quarter["Female"] for quarter in gap["quarters"]] == [10, 5, 5, 1]
    assert [clerks[name] for name in ("mean_gap", "basic_gap", "variable_gap")] == [0.05, 0, 0.5]
    assert (drivers["mean_gap"], drivers["hourly"]["mean_gap"], drivers["reached_in"]) == (0.5, 0, ["annual"])
    assert (chefs["mean_gap"], chefs["hourly"]["basic_gap"], chefs["reaches_five_percent"]) == (None, None, True)
    assert smiths["reaches_five_percent"] is None


@pytest.mark.parametrize(
    ("choice", "reaching", "printed"),
    [
        ({}, ["Chefs", "Clerks", "Drivers"], "whether in annual or in hourly pay"),
        ({"five_percent_basis": "hourly"}, ["Chefs", "Clerks"], "mean gap in all hourly pay does"),
        ({"five_percent_direction": "women-lower"}, ["Clerks", "Drivers"], "only where women get less"),
        ({"fte": "fte"}, ["Chefs", "Clerks"], "scaled to a full-time, full-year equivalent"),
        ({"category_floor": 1}, ["Chefs", "Clerks", "Drivers"], "| Chefs | −10.0% |"),
        ({"variable_gap_among": "everyone"}, ["Chefs", "Clerks", "Drivers"], "count as nil"),
    ],
)
def test_each_choice_is_followed_and_printed(tmp_path, choice, reaching, printed):
    rows = [(*row, row[4] / 2000) for row in WORKERS]
    result = european(*rows, columns="sex job pay bonus hours n fte", **choice)

    assert [each.category for each in result.pay_gap.categories if each.reaches_five_percent] == reaching
    assert printed in saved(result, tmp_path, document="workers_copy")


def test_ties_may_all_go_to_the_lower_band(tmp_path):
    result = european(("F", "A", 100, 0, 200, 5), ("M", "A", 200, 0, 200, 3), quartile_ties="lower")

    assert [tuple(quarter.values()) for quarter in result.pay_gap.quarters] == [(5, 0), (0, 0), (0, 3), (0, 0)]
    assert "nobody is left in this one" in saved(result, tmp_path)


def test_a_gap_just_under_five_percent_does_not_show_as_five(tmp_path):
    result = european(("F", "A", 38_001, 0, 2000, 10), ("M", "A", 40_000, 0, 2000, 10))

    assert "| 4.998% | No |" in saved(result, tmp_path, document="workers_copy")


def test_the_public_copy_carries_no_category(tmp_path):
    result = european(*WORKERS, map={"job": {"Smiths": "Forgers"}}, control="job")
    public = [saved(result, tmp_path, f"public.{kind}") for kind in ("html", "md", "csv")]
    public += attachments(subject_of(result._results, "summary")).values()

    for text in public:
        assert not [word for word in ("Clerks", "Smiths", "Forgers", "worker_category", "reaches_five") if word in text]
    for kind in ("html", "csv"):
        assert "Clerks" in saved(result, tmp_path, f"workers.{kind}", "workers_copy")
    assert "Clerks" in saved(result, tmp_path, "analysis.md", "analysis").partition("What was examined")[0]


def test_only_the_authority_gets_the_gaps_of_a_small_category(tmp_path):
    result = european(*WORKERS)
    workers, authority = (saved(result, tmp_path, document=name) for name in ("workers_copy", "authority_copy"))
    table = saved(result, tmp_path, "authority.csv", "authority_copy")

    # One woman on 55,000 and nine men on 50,000.
    assert "| Chefs | −10.0% | — | −10.0% | **Yes** |" in authority
    assert "g,mean_gap,annual,Chefs,,,-0.1," in table
    assert "| Chefs | withheld | — | withheld | **Yes** |" in workers
    assert "authorit" not in workers
    assert "withheld |" not in authority
    assert "Withheld" not in table
    assert "whole_categories" not in json.dumps(result.to_dict())
    assert "−10.0%" not in result.summary()


def test_no_template_of_the_analysis_is_given_a_withheld_gap(tmp_path):
    (folder := tmp_path / "house" / "pay_gap").mkdir(parents=True)
    (folder / "analysis.html").write_text("<p>{{ results.pay_gap|list }} {{ pay_gap_view.gap|list }}</p>", "utf-8")

    page = saved(european(*WORKERS, templates=folder.parent), tmp_path, document="analysis")

    assert ["Chefs" in page, "mean_gap=-0.1," in page] == [True, False]


def test_the_authority_s_copy_is_refused_where_it_could_not_be_whole(tmp_path):
    loaded = fairstats.load(european(*WORKERS).save(tmp_path / "result.json"))

    with pytest.raises(InputError, match="Run the audit again"):
        saved(loaded, tmp_path, document="authority_copy")
    with pytest.raises(InputError, match=r'hide_under= cannot be used with save\(document="authority_copy"\)'):
        saved(european(*WORKERS, hide_under=5), tmp_path, document="authority_copy")
    with pytest.raises(InputError, match='belongs to report="eu-pay-gap"'):
        saved(british(("F", 10, 0, 12), ("M", 20, 5, 12)), tmp_path, document="authority_copy")


def test_the_authority_s_copy_has_a_flag(run):
    table("sex job pay bonus hours n", *WORKERS).to_csv("pay.csv", index=False)
    flags = "--report eu-pay-gap --by sex --amount pay --count n --worker-category job --authority-copy a.md"

    assert run("audit", "pay.csv", *flags.split()).status == 0
    assert "| Chefs | −10.0% |" in Path("a.md").read_text("utf-8")


def test_small_counts_are_hidden_with_their_shares(tmp_path):
    rows = [("F", 10, 5, 3), ("F", 10, 0, 40), ("M", 10, 5, 40), ("M", 30, 5, 28), ("F", 30, 0, 2), ("X", 9, 0, 2)]
    result = british(*rows, hide_under=5)
    gap = result.to_dict()["pay_gap"]
    with pytest.warns(ReportWarning, match="quarters, which are hidden"):
        row = filed(result, tmp_path)

    assert {name for name, value in gap.items() if value is None} == {
        *("quarters", "quarter_shares", "bonus_shares", "bonus_recipients", "employees"),
        *("mean_bonus_gap", "median_bonus_gap"),
    }
    assert gap["left_out"] == {"other_sex": None}
    assert [name for name, value in row.items() if value][1:] == ["DiffMeanHourlyPercent", "DiffMedianHourlyPercent"]


def test_no_total_gives_away_a_few_who_are_left_out(tmp_path):
    rows = [(sex, pay, bonus, 10 + bonus) for sex in "FM" for pay in (10, 11, 12, 13) for bonus in (0, 10)]
    result = british(*rows, ("X", 9, 0, 2), hide_under=5)
    gap = result.pay_gap

    assert (gap.employees, result.amounts[0].n, result.rows.read, gap.bonus_shares["Male"]) == (None, None, None, 0.667)
    assert filed(result, tmp_path) == filed(british(*rows), tmp_path)
    assert "one or more employees recorded as neither" in saved(result, tmp_path, document="analysis")


def on_leave(*sexes, others=0):
    """240 women and men are on full pay, with any `others`; one more person of each of `sexes` is not."""
    rows = [(sex, 10 + place % 4, 5 * (place % 3), "Y") for sex in "FM" for place in range(120)]
    rows += [("X", 12, 5, "Y")] * others + [(sex, 3, 5, "N") for sex in sexes]
    return fairstats.audit(table("sex pay bonus full", *rows), **UK, bonus="bonus", full_pay="full", hide_under=5)


def test_the_account_does_not_give_away_a_few_on_reduced_pay(tmp_path):
    result = on_leave("F", "F", "M")
    found = result.to_dict()

    assert (found["rows"]["read"], found["rows"]["analysed"], found["account"]["people"]) == (None, None, None)
    assert found["amounts"][0]["n"] == 240
    for document in ("summary", "analysis"):
        assert "243" not in re.findall(r"\b\d+\b", saved(result, tmp_path, document=document))
    assert "their number is not shown" in saved(result, tmp_path, document="analysis")


def test_many_on_reduced_pay_stay_in_the_account():
    result = on_leave(*"FM" * 6)

    assert (result.rows.read, result.rows.analysed, result.pay_gap.left_out) == (252, 252, {"reduced_pay": 12})


def test_the_filing_s_count_of_another_sex_does_not_give_away_a_few_of_them_on_reduced_pay():
    result = on_leave(*"FM" * 6, "X", "X", others=10)

    assert result.amounts[0].named("X").n == 10
    assert (result.pay_gap.left_out, result.pay_gap.employees) == ({"other_sex": None, "reduced_pay": None}, None)


def test_no_total_is_shown_from_which_the_statutory_figures_would_give_the_rest(tmp_path):
    """The shares of the quarters give the women and the men, whether or not the analysis does."""
    result = on_leave(*"FM" * 6, others=3)
    (by_sex,) = result.amounts

    assert (by_sex.hidden.groups, by_sex.n, result.to_dict()["account"]["people"]) == (("X",), None, None)
    assert result.pay_gap.filed == on_leave(*"FM" * 6).pay_gap.filed
    for document in ("summary", "analysis"):
        assert {"243", "255"}.isdisjoint(re.findall(r"\b\d+\b", saved(result, tmp_path, document=document)))
    assert "may narrow those down, or find them exactly" in saved(result, tmp_path, document="analysis")


def test_nor_can_that_total_be_added_up_from_another_table(tmp_path):
    rows = [(sex, race, 10 + place % 4, 5) for sex in "FM" for race in "AB" for place in range(60)]
    table("sex race pay bonus", *rows, *[("X", "A", 12, 5)] * 3).to_csv(data := tmp_path / "pay.csv", index=False)
    result = fairstats.audit(data, **UK | {"by": ["sex", "race"]}, bonus="bonus", intersect=True, hide_under=5)

    assert [(each.n, each.hidden.groups) for each in result.amounts] == [
        (None, ("X",)),
        (None, ("A",)),
        (None, ("X / A",)),
    ]
    assert fairstats.verify(result.save(tmp_path / "filing.html"), data, spec=result.save(tmp_path / "a.json"))


def test_numbers_that_the_table_states_are_not_called_hidden(tmp_path):
    result = on_leave("F", "F", "M")

    assert [group.n for group in result.amounts[0].groups] == [120, 120]
    assert (result.pay_gap.employees, result.pay_gap.bonus_recipients) == (None, None)
    assert "compare 120 women with 120 men" in saved(result, tmp_path, document="analysis")


def test_the_regression_is_of_those_on_full_pay():
    rows = pd.read_csv(EXAMPLES / "uk-pay-gap" / "payroll.csv")
    settings = {"by": "Sex", "amount": "Hourly rate", "control": "Job family"}
    beside = fairstats.audit(rows, **settings, report="uk-pay-gap", full_pay="Full pay", bonus="Bonus")
    alone = fairstats.audit(rows[rows["Full pay"] == "Yes"], **settings, reference={"Sex": "Male"})
    found, expected = (result.amounts[0].named("Female") for result in (beside, alone))

    assert (found.n, found.coefficient, found.p) == pytest.approx((expected.n, expected.coefficient, expected.p))
    assert found.mean_gap == pytest.approx(-beside.pay_gap.mean_gap)


def test_hiding_raises_the_floor_of_categories():
    categories = european(*WORKERS, hide_under=11).pay_gap.categories

    assert {(each.workers, each.mean_gap) for each in categories} == {(None, None)}


def test_hiding_leaves_a_large_employer_s_figures():
    rows = [(sex, pay, bonus, 20) for sex in "FM" for pay in (10, 11, 12, 13) for bonus in (0, 5)]

    assert british(*rows, hide_under=5).pay_gap == british(*rows).pay_gap


GOOD = [("F", "A", "10", "0", "2000", "Y"), ("M", "A", "20", "5", "2000", "Y")] * 3


@pytest.mark.parametrize(
    ("settings", "row", "words"),
    [
        (UK | {"amount": None}, None, "needs each person's pay"),
        (UK | {"hours": "hours"}, None, "does not apply"),
        (UK | {"worker_category": "job"}, None, 'applies only to report="eu-pay-gap"'),
        (EU | {"full_pay": "full"}, None, 'applies only to report="uk-pay-gap"'),
        ({"by": "sex", "amount": "pay", "bonus": "bonus"}, None, 'uk-pay-gap" or report="eu-pay-gap"'),
        (UK | {"split": "job"}, None, "one set of figures"),
        (UK | {"by": ["job", "sex"]}, None, "nobody is Female under 'job'"),
        (UK | {"bonus": "pay"}, None, "given for two things"),
        (UK | {"snapshot_date": "2026-05-04"}, None, "neither 5 April"),
        (UK | {"hide_under": 5}, None, "fewer than 5 women or men"),
        (UK | {"full_pay": "full"}, ("F", "A", "10", "0", "2000", ""), "has nothing under 'full'"),
        (UK | {"full_pay": "full"}, ("F", "A", "10", "0", "2000", "Maternity"), "'Maternity' under 'full'"),
        (UK, ("F", "A", "0", "0", "2000", "Y"), 'blank_rate="no-shifts"'),
        (UK, ("F", "A", "43210", "0", "2000", "Y"), "hourly and annual"),
        (UK | {"bonus": "bonus"}, ("F", "A", "10", "-43210", "2000", "Y"), "negative amount under 'bonus'"),
        (UK | {"bonus": "bonus"}, ("F", "A", "10", "43210 tbc", "2000", "Y"), "not a number"),
        (EU | {"hours": "hours"}, ("F", "A", "10", "0", "", "Y"), "needs the hours"),
        (EU | {"hours": "hours"}, ("F", "A", "10", "0", "0", "Y"), "needs the hours"),
        (EU | {"fte": "hours"}, None, "Write 80% as 0.8"),
        (EU | {"worker_category": "job", "five_percent_basis": "hourly"}, None, "needs hours="),
    ],
)
def test_bad_input(settings, row, words):
    with pytest.raises(InputError, match=words) as refusal:
        fairstats.audit(table("sex job pay bonus hours full", *GOOD, *filter(None, [row])), **settings)

    assert "43210" not in str(refusal.value)


def test_pay_that_is_far_from_the_rest_can_still_be_filed():
    one_day = european(*WORKERS, ("F", "Clerks", 150, 0, 8, 1))
    chief = british(("F", 10, 0, 12), ("M", 10, 0, 11), ("M", 3000, 0, 1), domain="general")

    assert one_day.pay_gap.compared["Female"] == 22
    assert chief.pay_gap.mean_gap == pytest.approx(1 - 10 / (3110 / 12))
    assert "amounts_far_apart" in codes(chief)


@pytest.fixture(scope="module", params=["uk", "eu"])
def example(request):
    folder = EXAMPLES / f"{request.param}-pay-gap"
    return fairstats.audit(folder / "audit.toml"), folder / "payroll.csv"


def documents(result):
    return ["summary", "analysis", *["workers_copy", "authority_copy"] * (result.pay_gap.law == "eu")]


def spec_for(document, data):
    return [] if document == "analysis" else ["--spec", data.with_name("audit.toml")]


def test_verify(example, run, tmp_path):
    result, data = example
    for document in documents(result):
        page = result.save(tmp_path / "page.html", document=document)
        assert run("verify", page, data, *spec_for(document, data)).status == 0
        text, shown = page.read_text(encoding="utf-8"), f"<td>{100 * result.pay_gap.mean_gap:.1f}%"
        page.write_text(text.replace(shown, "<td>77.7%"), encoding="utf-8")
        assert run("verify", page, data, *spec_for(document, data)).status == 1


def test_a_saved_result_gives_the_same_documents(example, tmp_path):
    result, _ = example
    loaded = fairstats.load(result.save(tmp_path / "result.json"))

    assert saved(loaded, tmp_path) == saved(result, tmp_path)


def test_the_short_view_and_the_workbook(example, tmp_path):
    result, _ = example
    book = openpyxl.load_workbook(result.save(tmp_path / "book.xlsx"))

    assert "than men’s" in result.summary()
    assert "than men’s" in result._repr_html_()
    assert result.to_frame("pay_gap").value[0] == result.pay_gap.mean_gap
    assert {"Pay gap", "Filed" if result.pay_gap.law == "uk" else "Categories"} <= set(book.sheetnames)


@pytest.mark.parametrize("settings", [UK, EU | {"worker_category": "job"}], ids=["uk", "eu"])
def test_no_output_gives_away_the_pay_of_the_only_woman(tmp_path, settings):
    rows = [("F", "A", 61.37, 987.65), *(("M", "A", 40 + place, 300) for place in range(21))]
    result = fairstats.audit(table("sex job pay bonus", *rows), **settings, bonus="bonus")
    with warnings.catch_warnings(action="ignore", category=ReportWarning):
        texts = [saved(result, tmp_path, "page.html", document) for document in documents(result)]

    assert not [text for text in (*texts, result.summary()) if "61.37" in text or "987.65" in text]
    # With the gap, the men's mean or median would give hers.
    figures = [
        group.get(name)
        for each in result.to_dict()["amounts"]
        for group in each["groups"]
        for name in ("mean", "median")
    ]
    assert figures == [None] * 4
    assert {(each.value, each.against_value) for each in result.conclusions} <= {(None, None)}


@pytest.mark.slow
def test_the_pdfs(example, run, tmp_path):
    result, data = example
    for document in documents(result):
        pdf = result.save(tmp_path / "page.pdf", document=document)
        text = " ".join(pages_of(pdf.read_bytes()))

        assert run("verify", pdf, data, *spec_for(document, data)).status == 0
        assert ("Sales" in text) == (result.pay_gap.law == "eu" and document != "summary")
        assert not [word for word in ("Title VII", "four-fifths", "EEOC", "compliant", "unlawful") if word in text]
    assert json.loads(attachments(subject_of(result._results, "summary"))["results.json"])["settings"]["paper"] == "a4"


def test_a_gap_in_money_is_not_given_beside_the_same_gap_as_a_fraction(tmp_path):
    rows = [("F", "C", 61.37), *(("M", "AB"[place % 2], 40 + place + 9 * (place % 2)) for place in range(40))]
    result = fairstats.audit(table("sex race pay", *rows), **UK | {"by": ["sex", "race"], "scale": "linear"})
    row = result.amounts[1].named("B")

    assert row.adjusted_gap is not None
    assert (row.mean_gap, row.median_gap, row.gap_in_percent, row.percent_interval) == (None,) * 4
    assert "None" not in saved(result, tmp_path, document="analysis")


def test_the_statutory_head_counts_do_not_give_away_a_row_that_a_review_hides_in_one_split():
    sizes = {("F", "north"): 2, ("M", "north"): 40, ("F", "south"): 60, ("M", "south"): 50}
    rows = [(sex, site, 10 + place % 8, 0) for (sex, site), size in sizes.items() for place in range(size)]
    audits = {"Gap": UK | {"bonus": "bonus"}, "Sites": {"by": "sex", "amount": "pay", "split": "site"}}
    review = fairstats.review({"data": table("sex site pay bonus", *rows), "audits": audits}, hide_under=5)

    assert review.audits["Gap"].pay_gap.compared == {"Female": 62, "Male": 90}
    assert [each.named("Female") for each in review.audits["Sites"].amounts] == [None, None]


@pytest.mark.parametrize(
    ("choice", "said"),
    [
        (
            {"category_floor": 1},
            "In annual pay, the mean gap reaches 5% in 3 of the 3 categories of workers with both women and men: "
            "2 in men’s favour (“Clerks” and “Drivers”); 1 in women’s favour (“Chefs”). In hourly pay, the mean gap "
            "reaches 5% in 2 of the 3: 1 in men’s favour (“Clerks”); 1 in women’s favour (“Chefs”).",
        ),
        (
            {"five_percent_basis": "hourly", "five_percent_direction": "women-lower"},
            "In hourly pay, the mean gap against women reaches 5% in 1 of the 3 categories of workers with both women "
            "and men: 1 in men’s favour (“Clerks”).",
        ),
    ],
)
def test_five_percent_is_told_by_measure_and_direction(tmp_path, choice, said):
    assert f"**{said}" in saved(european(*WORKERS, **choice), tmp_path, document="workers_copy")


@pytest.mark.parametrize("hiding", [{}, {"hide_under": 11}])
def test_a_withheld_gap_has_no_direction(tmp_path, hiding):
    with warnings.catch_warnings(action="ignore", category=ReportWarning):
        page = saved(european(*WORKERS, **hiding), tmp_path, document="workers_copy")

    assert "where the figure is withheld (“Chefs”" in page
    assert "women’s favour" not in page
    assert ("men’s favour" in page) == (not hiding)


def test_a_measure_in_which_no_category_reaches_five_percent_says_so(tmp_path):
    page = saved(european(*WORKERS[2:4]), tmp_path, document="workers_copy")

    assert "In hourly pay, no category’s mean gap reaches 5%." in page


def test_many_categories_that_reach_five_percent_are_counted_and_not_named(tmp_path):
    rows = [(sex, f"Grade {job}", pay, 0, 2000, 10) for job in range(5) for sex, pay in (("F", 27_000), ("M", 30_000))]

    assert "in 5 of the 5: 5 in men’s favour." in saved(european(*rows), tmp_path, document="workers_copy")


def test_the_british_report_says_whom_each_figure_covers(tmp_path):
    page = saved(on_leave(*"FM" * 6), tmp_path)

    assert "all women" not in page
    assert "The hourly figures are of full-pay relevant employees only. The bonus figures are of all relevant" in page
    assert "120" not in page


@pytest.mark.parametrize(("others", "count"), [(0, "240"), (3, "an unstated number of")])
def test_page_one_never_counts_those_on_leave_as_examined(tmp_path, others, count):
    page = saved(on_leave(*"FM" * 6, others=others), tmp_path, document="analysis")

    assert f"examines the pay of {count} employees" in page


def test_the_short_view_leaves_many_categories_to_the_report(tmp_path):
    rows = [(sex, f"Grade {job}", pay, 0, 2000, 5) for job in range(101) for sex, pay in (("F", 900), ("M", 1000))]
    result = european(*rows, ask=False)
    summary = " ".join(result.summary().split())

    assert "reaches 5% in 101 of the 101 categories" in summary
    assert "The full report gives the gaps in each of the 101 categories." in summary
    assert "Grade 100" not in summary
    assert "Grade 100" in saved(result, tmp_path, document="analysis")
    assert "Grade 99" in european(*rows[:200], ask=False).summary()


@pytest.mark.parametrize(
    ("women", "settings", "gap"),
    [
        (1, {"category_floor": 1}, 0.2),
        (2, {"category_floor": 2}, 0.2),
        (1, {"category_floor": 2}, None),
        (2, {"category_floor": 2, "hide_under": 2}, None),
    ],
)
def test_a_category_shows_its_gap_from_the_floor_that_was_set(women, settings, gap):
    rows = [("F", "Chefs", 80, women), ("M", "Chefs", 100, 6), ("F", "Clerks", 50, 20), ("M", "Clerks", 50, 20)]
    rows = [(sex, job, pay, 0, 2000, n) for sex, job, pay, n in rows]

    assert european(*rows, **settings).pay_gap.categories[0].mean_gap == gap
