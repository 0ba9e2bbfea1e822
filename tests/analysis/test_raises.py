"""Plans of raises. Expected values are worked figures from statsmodels, or come from refitting it on the worksheet."""

import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
from statsmodels.formula.api import ols

import fairstats
from fairstats import InputError
from tests.report.samples import pages_of

PAY = {"amount": "Pay", "id": "Id", "by": "Sex", "control": ["Job", "Years"], "straight": "Years", "ask": False}
FLAGS = ("--amount", "Pay", "--by", "Sex", "--control", "Job", "--control", "Years", "--no-ask")
SEX, RACE = "C(Sex, Treatment('Male'))", "C(Race, Treatment('White'))"


def staff(n=600, *, women=-0.06, black=0.0, only_in=None):
    draw = np.random.default_rng(7)
    data = pd.DataFrame(
        {
            "Id": [f"E{number:04}" for number in range(n)],
            "Sex": draw.choice(["Female", "Male"], n, p=[0.45, 0.55]),
            "Race": draw.choice(["Black", "White"], n, p=[0.3, 0.7]),
            "Job": draw.choice(["Clerk", "Driver", "Nurse"], n),
            "Site": draw.choice(["North", "South"], n),
            "Years": draw.uniform(0, 20, n).round(1),
        }
    )
    is_hit = (data.Sex == "Female") & ((data.Job == only_in) if only_in else True)
    level = 10.8 + 0.2 * (data.Job == "Nurse") + data.Years / 100 + women * is_hit + black * (data.Race == "Black")
    return data.assign(Pay=np.exp(level + draw.normal(0, 0.06, n)).round(2))


def planned(data, tmp_path, **settings):
    result = fairstats.audit(data, **PAY | {"remedy": True} | settings)
    sheet = pd.read_csv(result.save_raises(tmp_path / "raises.csv"))
    return result.remedy, sheet.merge(data, on="Id")


def refitted(rows, term=SEX, others="C(Job) + Years", *, pay="new_amount", scale="log"):
    fit = ols(f"{f'np.log({pay})' if scale == 'log' else pay} ~ {term} + {others}", rows).fit()
    (coefficient,) = fit.params[fit.params.index.str.startswith(term)]
    return np.expm1(coefficient) if scale == "log" else coefficient


def page_one_of(result, tmp_path):
    return result.save(tmp_path / "pay.md").read_text("utf-8").partition("What was examined")[0]


def test_harris_bank(public_data):
    controls = ["Senior", "Age", "Educ", "Exper"]
    settings = {"amount": "Bsal", "by": "Sex", "control": controls, "straight": controls, "ask": False}
    remedy = fairstats.audit(public_data / "harris_bank.csv", remedy=True, **settings).remedy
    (gap,) = remedy.gaps

    assert (round(gap.before, 4), gap.after) == (-0.1311, 0)
    assert (remedy.people, round(remedy.cost)) == (58, 45_271)


def test_the_employers_roster(public_data):
    settings = {"control": ["Job Profile", "Years of Service"], "straight": "Years of Service", "ask": False}
    roster = public_data.parent / "employer" / "roster.csv"
    remedy = fairstats.audit(roster, amount="Base Pay", by="Gender", remedy=True, **settings).remedy
    (gap,), outliers = remedy.gaps, remedy.other_plans[-1]

    assert (round(gap.before, 4), gap.after) == (-0.0436, 0)
    assert (remedy.people, round(remedy.cost)) == (926, 3_173_427)
    assert (round(outliers.cost), round(outliers.gaps[0].after, 4)) == (202_637, -0.0422)


@pytest.mark.parametrize(
    ("settings", "limit"),
    [
        ({}, None),
        ({"budget": 300_000}, "budget"),
        ({"budget": 10**9}, None),
        ({"raise_cap": 0.03}, "raise_cap"),
        ({"raise_cap": 0.3}, None),
        ({"raise_cap": 0.04, "budget": 400_000}, "budget"),
        ({"scale": "linear", "raise_cap": 0.3}, None),
    ],
)
def test_a_refit_on_the_new_pay_gives_the_promised_gaps(tmp_path, settings, limit):
    remedy, rows = planned(staff(black=-0.04), tmp_path, by=["Sex", "Race"], **settings)
    scale = settings.get("scale", "log")
    near = {"abs": 1e-6 if scale == "log" else 0.01}

    assert {gap.group for gap in remedy.gaps} == {"Female", "Black"}
    for gap in remedy.gaps:
        term, other = (SEX, RACE) if gap.group == "Female" else (RACE, SEX)
        model = term, f"{other} + C(Job) + Years"
        assert refitted(rows, *model, pay="Pay", scale=scale) == pytest.approx(gap.before, **near)
        assert refitted(rows, *model, scale=scale) == pytest.approx(gap.after, **near)
        assert gap.after < 0 if limit else abs(gap.after) <= near["abs"]
    assert (remedy.limited_by, len(rows), remedy.people) == (limit, 600, (rows["raise"] > 0).sum())
    assert rows["raise"].sum() == pytest.approx(remedy.cost)
    assert rows["raise"].between(0, settings.get("raise_cap", 1) * rows.Pay + 1e-9).all()
    assert (rows.new_amount <= np.maximum(rows.expected, rows.Pay) + 1e-9).all()
    assert not rows["raise"][(rows.Sex == "Male") & (rows.Race == "White")].any()
    if limit == "budget":
        assert settings["budget"] - 6 < remedy.cost <= settings["budget"]


def test_expected_pay_is_that_of_the_group_ahead_whichever_is_the_reference(tmp_path):
    data = staff()
    _, rows = planned(data, tmp_path, reference="Female")
    as_men = ols("np.log(Pay) ~ Sex + C(Job) + Years", data).fit().predict(data.assign(Sex="Male"))

    assert list(rows.columns[:5]) == ["Id", "amount", "expected", "raise", "new_amount"]
    assert rows.expected.to_numpy() == pytest.approx(np.exp(as_men), abs=0.006)


def test_a_gap_in_one_job_is_closed_there_alone(tmp_path):
    remedy, rows = planned(staff(900, women=-0.12, only_in="Nurse"), tmp_path)

    assert [gap.stratum for gap in remedy.gaps] == ["Nurse"]
    assert set(rows.Job[rows["raise"] > 0]) == {"Nurse"}
    assert refitted(rows[rows.Job == "Nurse"], others="Years") == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("settings", [{}, {"intersect": True}, {"split": "Site"}], ids=str)
@pytest.mark.parametrize("gaps", [{"women": 0}, {"black": -0.04}, {"women": -0.12, "only_in": "Nurse"}], ids=str)
def test_like_people_have_the_same_expected_pay_whatever_their_groups(tmp_path, gaps, settings):
    data = staff(900, **gaps).assign(Years=lambda data: data.Years // 10)
    _, rows = planned(data, tmp_path, by=["Sex", "Race"], **settings)
    alike = rows.groupby(["Job", "Years", "Site"]).expected

    assert (alike.max() - alike.min()).max() < 0.011


def test_outside_the_job_with_the_gap_expected_pay_is_at_everyones_level(tmp_path):
    data = staff(900, women=-0.12, only_in="Nurse")
    _, rows = planned(data, tmp_path)
    fit, women = ols("np.log(Pay) ~ Sex + C(Job) + Years", data).fit(), (data.Sex == "Female").mean()
    line = women * fit.predict(data.assign(Sex="Female")) + (1 - women) * fit.predict(data.assign(Sex="Male"))
    nurses = data[data.Job == "Nurse"]
    line[nurses.index] = ols("np.log(Pay) ~ Sex + Years", nurses).fit().predict(nurses.assign(Sex="Male"))

    assert rows.expected.to_numpy() == pytest.approx(np.exp(line), abs=0.006)


def test_a_plan_for_one_job_gives_the_overall_gap_that_it_leaves(tmp_path):
    data = staff(900, women=-0.12, only_in="Nurse")
    remedy, rows = planned(data, tmp_path, budget=300_000)
    (overall,), before, after = remedy.overall_gaps, refitted(rows, pay="Pay"), refitted(rows)
    result = fairstats.audit(data, budget=300_000, **PAY)

    assert (overall.before, overall.after) == pytest.approx((before, after), abs=1e-6)
    assert f"aim to close, would go from −{-before:.1%} to −{-after:.1%}" in page_one_of(result, tmp_path)
    assert len(result.to_frame("remedy_overall_gaps")) == 1


@pytest.mark.parametrize("cap", [0.03, 0.3])
def test_a_budget_is_not_blamed_for_what_the_cap_leaves(cap, tmp_path):
    text = page_one_of(fairstats.audit(staff(), budget=100_000, raise_cap=cap, **PAY), tmp_path)

    assert ("No budget would close it, since no raise may exceed 3.0%" in text) == (cap == 0.03)


def test_the_workbook_is_in_cents_with_the_largest_raises_first(tmp_path):
    data = staff().assign(Share=[0.75, 1, 1] * 200, Basis=["Hourly"] * 2 + ["Annual"] * 598)
    data["Pay"] = np.where(data.Basis == "Hourly", 15, (data.Pay * data.Share).round(2))
    result = fairstats.audit(data, remedy=True, fte="Share", pay_basis="Basis", **PAY)
    rows = pd.read_excel(result.save_raises(tmp_path / "raises.xlsx"), engine="openpyxl").set_index("Id")

    assert rows["raise"].is_monotonic_decreasing
    assert rows.equals(rows.round(2))
    assert rows.amount["E0003"] == round(data.Pay[3] / 0.75, 2)


def test_splits_and_crossings_are_closed_too(tmp_path):
    remedy, rows = planned(staff(900, black=-0.05), tmp_path, by=["Sex", "Race"], split="Site", intersect=True)

    assert min(gap.after for gap in remedy.gaps) > -1e-6
    for gap in (each for each in remedy.gaps if each.by == ("Sex",)):
        own, site = (rows[rows.Site == gap.split["Site"]], "") if gap.split else (rows, " + Site")
        assert refitted(own, others=f"{RACE} + C(Job) + Years{site}") == pytest.approx(gap.after, abs=1e-6)


def test_a_crossing_gets_no_second_share_of_a_budget_that_its_attribute_has_used(tmp_path):
    _, rows = planned(staff(900), tmp_path, by=["Sex", "Race"], intersect=True, raise_cap=0.05, budget=50_000)
    raised = rows[rows["raise"] > 1]
    shares = np.log(raised.new_amount / raised.amount) / np.log(raised.expected / raised.amount)

    assert shares.max() - shares.min() < 0.001


def test_a_part_time_raise_costs_its_share(tmp_path):
    data = staff().assign(Share=[0.5, 1, 1] * 200, Basis=["Hourly"] * 2 + ["Annual"] * 598)
    data["Pay"] = np.where(data.Basis == "Hourly", 15, data.Pay * data.Share)
    data.loc[0, "Sex"] = "Female"
    remedy, rows = planned(data, tmp_path, fte="Share", pay_basis="Basis", budget=200_000)

    assert remedy.cost == pytest.approx(rows["raise"] @ rows.Share)
    assert 199_990 < rows.cost.sum() <= 200_000
    assert rows.raise_as_paid[0] == pytest.approx(rows["raise"][0] / 2080, abs=0.01)
    assert rows["raise"][0] > 0
    assert rows.raise_as_paid[2:].to_numpy() == pytest.approx(rows.cost[2:], abs=1e-4)


def test_without_a_strong_gap_nobody_gets_a_raise(tmp_path):
    remedy, rows = planned(staff(women=0), tmp_path)

    assert (remedy.cost, remedy.people, remedy.gaps, rows["raise"].any()) == (0, 0, (), False)


def test_the_cost_of_a_few_raises_is_withheld():
    data = staff(women=-0.3).query("Sex == 'Male' or index < 20")
    result = fairstats.audit(data, remedy=True, **PAY)

    assert 0 < result.remedy.people < 10
    assert (result.remedy.cost, [each.kind for each in result.remedy.other_plans]) == (None, ["outliers"])
    assert "costing" not in result.summary()


def test_an_amount_that_is_not_money_is_refused():
    data = staff().assign(**{"Log pay": lambda data: np.log(data.Pay)})

    with pytest.raises(InputError, match="does not seem to be money"):
        fairstats.audit(data, remedy=True, **PAY | {"amount": "Log pay", "scale": "linear"})


def test_ids_stay_text(tmp_path):
    data = staff()
    data.loc[:2, "Id"] = ["=1+1", "007", "Zoë"]
    result = fairstats.audit(data, remedy=True, **PAY)
    sheet, notes = openpyxl.load_workbook(result.save_raises(tmp_path / "raises.xlsx"))

    assert {(cell.value, cell.data_type) for cell in sheet["A"]} > {("=1+1", "s"), ("007", "s"), ("Zoë", "s")}
    assert "Confidential" in sheet.title
    assert "Confidential" in notes["A1"].value
    assert list(pd.read_csv(result.save_raises(tmp_path / "raises.csv")).Id[:3]) == ["'=1+1", "007", "Zoë"]


def test_every_format_has_the_totals_and_no_row_and_verifies(run, tmp_path):
    staff().to_csv("staff.csv", index=False)
    outputs = [f"--output=pay.{each}" for each in ("pdf", "html", "md", "docx", "json", "xlsx", "csv")]
    finished = run("audit", "staff.csv", *FLAGS, "--id", "Id", "--raises", "raises.csv", "--raise-cap", "12%", *outputs)
    cost = pd.read_csv("raises.csv")["raise"].sum()
    texts = {each: (tmp_path / f"pay.{each}").read_text("utf-8") for each in ("html", "md", "json", "csv")}
    pages, book = pages_of((tmp_path / "pay.pdf").read_bytes()), pd.read_excel("pay.xlsx", None, engine="openpyxl")

    assert all(f"{cost:,.0f}" in text for text in (finished.out, pages[0], texts["html"], texts["md"]))
    assert json.loads(texts["json"])["remedy"]["cost"] == pytest.approx(cost) == book["Remedy"].Cost[0]
    assert not any("E0001" in text for text in (*texts.values(), *pages, *(each.to_csv() for each in book.values())))
    assert run("verify", "--strict", "pay.pdf", "staff.csv").status == 0
    stored = json.loads(texts["json"])
    stored["remedy"]["cost"] += 1000
    (tmp_path / "edited.json").write_text(json.dumps(stored), "utf-8")
    assert not fairstats.verify("edited.json", "staff.csv")
    with pytest.raises(InputError, match="holds nobody's pay"):
        fairstats.load("pay.json").save_raises("again.csv")


def test_a_review_writes_an_audits_worksheet(run, tmp_path):
    staff().assign(Promoted=[0, 1] * 300).to_csv("staff.csv", index=False)
    (tmp_path / "review.toml").write_text(
        'data = "staff.csv"\nby = "Sex"\nask = false\n[audits.Promotions]\ndecision = "Promoted"\n'
        '[audits.Pay]\namount = "Pay"\ncontrol = "Job"\nid = "Id"\nraises = "raises.csv"\nbudget = 100000\n'
    )
    assert run("review", "review.toml", "-o", "review.html").status == 0
    cost = pd.read_csv("raises.csv")["raise"].sum()

    assert 99_990 < cost <= 100_000
    assert (tmp_path / "review.html").read_text("utf-8").count(f"{cost:,.0f}") >= 3
    assert fairstats.verify("review.html", "staff.csv")
    assert "never does" in run("review", "review.toml", "--hide-under", 5).err


def test_hiding_withholds_the_plan():
    result = fairstats.audit(staff(), remedy=True, hide_under=5, **PAY)

    assert "remedy" not in result.to_dict()
    assert "the plan of raises" in result.summary(width=1000)


def test_one_splits_report_has_no_plan(tmp_path):
    written = fairstats.audit(staff(), remedy=True, split="Site", **PAY).save_splits(tmp_path, formats=["json", "md"])

    assert ["remedy" in json.loads(path.read_bytes()) for path in written if path.suffix == ".json"] == [False] * 2


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--raises r.csv", "--id"),
        ("--id Id --raises r.pdf", ".xlsx or .csv"),
        ("--id Id --raises staff.csv", "staff.csv"),
        ("--id Id --raises r.csv --hide-under 5", "--hide-under"),
        ("--budget -5", "--budget"),
        ("--raise-cap 8", "--raise-cap"),
        ("--remedy --adverse", "standard audit of pay"),
        ("--remedy --split Currency", "different currencies"),
        ("--remedy --id Twice --split Half", "counted more than once"),
        ("--id Blank --raises r.csv", "Fill in their ids"),
    ],
)
def test_bad_input_is_named(run, tmp_path, flags, words):
    data = staff().assign(Currency=["USD", "EUR"] * 300, Half=["One", "Two"] * 300, Twice=np.arange(600) // 2)
    data.assign(Blank=data.Id.where(data.index > 40)).to_csv("staff.csv", index=False)
    finished = run("audit", "staff.csv", *FLAGS, *flags.split())

    assert finished.status == 2
    assert words in " ".join(finished.err.split())
    assert [path.name for path in tmp_path.iterdir()] == ["staff.csv"]
