"""Doubts about what an amount means. Each payroll pays women and men alike, until one thing is changed."""

import numpy as np
import pandas as pd
import pytest

import fairstats
from tests.questions.exports import against

PAY = {"amount": "Salary", "by": "Sex"}
BRITISH = {"report": "uk-pay-gap", "amount": "Rate", "by": "Sex", "bonus": "Bonus"}
SOME_WOMEN = (np.arange(120) < 48) & (np.arange(120) % 2 == 0)


def payroll(factor=1, **others):
    """The pay of some women is multiplied by `factor`. Each other column gives their value, and everyone else's."""
    salary = np.repeat(np.random.default_rng(1).lognormal(10.9, 0.12, 60).round(), 2) * np.where(SOME_WOMEN, factor, 1)
    columns = {name: np.where(SOME_WOMEN, *values) for name, values in others.items()}
    return pd.DataFrame({"Sex": ["Female", "Male"] * 60, "Salary": salary, **columns})


def british(factor=1, **others):
    data = payroll(factor, **others)
    return data.assign(Rate=data.pop("Salary") / 2_000, Bonus=np.repeat(500 + 10 * np.arange(60), 2))


def only(data, code, **settings):
    with pytest.raises(fairstats.QuestionError) as error:
        fairstats.audit(data, **settings)
    (question,) = error.value.questions
    assert question.code == code
    return question


def answered(data, code, **settings):
    return fairstats.audit(data, **settings | only(data, code, **settings).answers[0].settings)


def means(result):
    return [row.mean for row in result.amounts[0].groups]


def doubts(data, **settings):
    codes = {each.code for each in fairstats.audit(data, **settings).caveats}
    return codes - {"everyone_on_full_pay", "only_in_bonus_figures"}


@pytest.mark.parametrize(
    ("factor", "others", "code"),
    [
        (1 / 12, {"Rate type": ("Monthly", "Yearly")}, "pay_basis_unused"),
        (0.5, {"WTE": (0.5, 1)}, "fte_unused"),
        (0.6, {"Taux": (60, 100)}, "fte_unused"),
    ],
)
def test_pay_for_less_time(factor, others, code):
    result = answered(payroll(factor, **others), code, **PAY)

    assert means(result) == pytest.approx([payroll()["Salary"].mean()] * 2)


@pytest.mark.parametrize(
    "others", [{"Weekly hours": (20, 40)}, {"Schedule": ("Part-time", "Full-time")}, {"Full time": ("N", "Y")}]
)
def test_part_time_work_with_no_share(others):
    assert not against(answered(payroll(0.5, **others), "part_time_unused", **PAY))


def test_columns_that_the_amounts_do_not_follow_raise_nothing():
    data = payroll(FTE=(0.5, 1), Frequency=("Weekly", "Monthly"), Leave=("Yes", "No"), Hours=(20, 40))

    assert not doubts(data, **PAY)


def test_monthly_pay_with_no_column_for_it():
    only(payroll(1 / 12), "two_periods", **PAY)

    assert not doubts(payroll(1 / 12, Job=("Intern", "Analyst")), control="Job", **PAY)


def test_two_currencies():
    data = payroll(0.8, Sign=("£", "$"), Paid=("GBP", "USD"))
    signed = data.assign(Salary=data.pop("Sign") + data["Salary"].round().astype(str))

    assert "'$', '£'" in only(signed, "two_currencies", **PAY).text
    assert only(data, "currency_unused", **PAY).answers[0].settings == {"split": ["Paid"]}
    assert "two_currencies" not in doubts(signed, split="Paid", **PAY)


@pytest.mark.parametrize("code", [999_999, 9_999_999.99, 1])
def test_a_stand_in_for_pay(code):
    data = payroll(0.8)
    data.loc[range(50, 58, 2) if code > 1 else range(51, 59, 2), "Salary"] = code
    settings = PAY | {"domain": "general"}

    assert against(answered(data, "number_may_be_a_code", **settings)) == {"Female"}


def test_a_salary_that_only_looks_like_a_code():
    data = payroll()
    data.loc[[0, 1], "Salary"] = 77_777, 76_000

    assert not doubts(data, **PAY)


@pytest.mark.parametrize("code", [9999, 0])
def test_a_code_for_no_credit_score(code):
    random = np.random.default_rng(2)
    score = random.normal(np.tile([680, 740], 150), 25).round()
    data = pd.DataFrame({"Race": ["Black", "White"] * 150, "APR": 14 - score / 100 + random.normal(0, 0.1, 300)})
    data["FICO score"] = np.where(np.arange(300) < 20, code, score)
    settings = {"amount": "APR", "by": "Race", "adverse": True, "scale": "linear", "control": "FICO score"}
    question = only(data, "number_may_be_a_code", **settings)
    result = fairstats.audit(data, map={"FICO score": {str(code): ""}}, **settings)

    assert not against(result)
    assert question.answers[0].settings == {"map": {"FICO score": {str(code): ""}}}


@pytest.mark.parametrize("name", ["lwage", "Log pay", "Salary"])
def test_pay_that_is_already_a_logarithm(name):
    data = payroll(0.5)
    result = answered(data.assign(**{name: np.log(data.pop("Salary"))}), "already_a_logarithm", amount=name, by="Sex")

    gap = next(row.adjusted_gap for row in result.amounts[0].others)
    assert abs(gap) == pytest.approx(0.4 * np.log(2))
    assert "Closing the gap" not in result.summary()


def test_a_salary_as_the_british_hourly_rate():
    data = british().rename(columns={"Rate": "Hourly pay"}).assign(Rate=payroll(0.5)["Salary"])

    assert "allowances" in only(data.drop(columns="Hourly pay"), "rate_not_hourly", **BRITISH).text
    assert answered(data, "rate_not_hourly", **BRITISH).pay_gap.mean_gap == 0


@pytest.mark.parametrize(
    "others", [{"On leave": ("Y", "")}, {"Status": ("Maternity leave", "Active")}, {"Full pay": ("No", "Yes")}]
)
def test_an_unused_column_of_leave(others):
    gap = answered(british(0.4, **others), "leave_unused", **BRITISH).pay_gap

    assert (gap.compared, gap.left_out) == ({"Female": 36, "Male": 60}, {"reduced_pay": 24})
    assert gap.bonus_recipients == {"Female": 60, "Male": 60}


@pytest.mark.parametrize(("setting", "values"), [("full_pay", ("Yes", "No")), ("on_leave", ("No", "Yes"))])
def test_a_column_of_leave_that_is_read_the_wrong_way_round(setting, values):
    data = british(0.4, Flag=values)
    data.loc[[1, 3], "Flag"] = values[0]

    assert answered(data, "leave_seems_reversed", **BRITISH, **{setting: "Flag"}).pay_gap.left_out == {
        "reduced_pay": 26
    }


@pytest.mark.parametrize("others", [{"Bonus %": (5, 10)}, {"Extra": ("5%", "10%")}, {"Extra": (0.05, 0.1)}])
def test_a_percentage_added_to_bonuses(others):
    settings = BRITISH | {"bonus": ["Bonus", *others]}

    assert answered(british(**others), "bonus_may_be_a_percentage", **settings).pay_gap.mean_bonus_gap == 0


def test_repeated_payroll_rows():
    data = british().assign(Employee=[f"E{each:04}" for each in range(120)])
    gap = answered(pd.concat([data, data[SOME_WOMEN]]), "id_repeats", **BRITISH).pay_gap

    assert (gap.compared, gap.mean_gap) == ({"Female": 60, "Male": 60}, 0)


def test_monthly_pay_in_an_eu_report():
    data = payroll().rename(columns={"Salary": "Monthly pay"})

    only(data, "pay_not_annual", report="eu-pay-gap", amount="Monthly pay", by="Sex")


def test_codes_for_hourly_and_salaried_are_pointed_to_and_not_guessed():
    data = pd.DataFrame({"Sex": ["F", "M"] * 30, "Type": ["H", "S", "S"] * 20, "Pay": [25, 80_000, 70_000] * 20})

    with pytest.raises(fairstats.InputError, match='pay_basis="Type"'):
        fairstats.audit(data, amount="Pay", by="Sex")
    with pytest.raises(fairstats.InputError, match=r"""{"Type": {"S": "PERIOD"}}.* Nothing is needed for 'H'"""):
        fairstats.audit(data, amount="Pay", by="Sex", pay_basis="Type")
