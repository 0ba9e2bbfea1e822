"""Sums carry their currency, only money has a cost, and pay-gap reports say what their pay is for."""

import json
import re

import numpy as np
import pandas as pd
import pytest

import fairstats

SPREAD = np.repeat(np.linspace(0.9, 1.1, 40), 2)
HOURS = np.tile([1_000, 2_000], 40)


def staff(name, men):
    """Women get four-fifths of what men do."""
    return pd.DataFrame({"Sex": ["Female", "Male"] * 40, name: men * SPREAD * np.tile([0.8, 1], 40)})


def text(result, tmp_path):
    return " ".join(result.save(tmp_path / "report.md").read_text("utf-8").replace("\\", "").split())


@pytest.mark.parametrize(("currency", "sign"), [("GBP", "£"), ("CHF", "CHF ")])
def test_every_sum_has_its_currency(tmp_path, currency, sign):
    report = text(fairstats.audit(staff("Salary", 50_000), amount="Salary", by="Sex", currency=currency), tmp_path)

    for figure in ("40,000", "50,000", "400,000", "10,000"):
        assert sign + figure in report
        assert not re.search(rf"(?<![\d,])(?<!{sign}){figure}", report.split("Record for checking")[0])


def test_a_fee_has_a_cost_and_points_of_interest_have_none(tmp_path):
    settings = {"by": "Sex", "adverse": True, "domain": "lending"}
    fee = fairstats.audit(staff("Corporate fee", 500), amount="Corporate fee", **settings)
    points = fairstats.audit(staff("Markup", 2), amount="Markup", scale="linear", **settings)

    assert "about 4,000 in all" in text(fee, tmp_path)
    assert not re.search("Closing the gap|[Cc]ost to close", text(points, tmp_path))


@pytest.mark.parametrize(
    ("time", "mean", "name"),
    [({"hours": "Hours"}, 25, "Pay per hour"), ({"fte": "FTE"}, 5e4, "Full-time-equivalent pay")],
)
def test_the_analysis_of_an_eu_report_allows_for_working_time(tmp_path, time, mean, name):
    data = staff("Pay", 1).assign(Pay=25 * SPREAD * HOURS, Hours=HOURS, FTE=HOURS / 20)
    result = fairstats.audit(data, report="eu-pay-gap", amount="Pay", by="Sex", **time)
    analysis = result.save(tmp_path / "analysis.md", document="analysis").read_text("utf-8")

    assert [row.mean for row in result.amounts[0].groups] == pytest.approx([mean] * 2)
    assert result.pay_gap.mean_gap == pytest.approx(0.5 if "hours" in time else 0)
    assert not result.conclusions
    assert name in analysis


def test_an_eu_report_says_that_people_on_leave_were_left_out(tmp_path):
    data = staff("Pay", 50_000).assign(Leave=["Yes"] * 2 + ["No"] * 78)
    result = fairstats.audit(data, report="eu-pay-gap", amount="Pay", by="Sex", on_leave="Leave")

    with pytest.warns(UserWarning, match="DRAFT"):
        assert "because of leave count only in indicators" in text(result, tmp_path)


def test_a_review_shows_the_statutory_measures(tmp_path):
    staff("Rate", 20).round(4).assign(Bonus=np.tile([300, 400], 40)).to_csv(tmp_path / "pay.csv", index=False)
    audit = 'data = "pay.csv"\nreport = "uk-pay-gap"\namount = "Rate"\nbonus = "Bonus"\nby = "Sex"'
    (tmp_path / "review.toml").write_text(f"[audits.Britain]\n{audit}\n")
    report = text(fairstats.review(tmp_path / "review.toml"), tmp_path)

    assert "Britain: the statutory measures" in report
    assert "median hourly pay is 20.0% lower" in report.split("What was examined")[0]
    assert re.search(r"Hourly pay \| +20.0% \| +20.0% \|.*Bonus pay \| +25.0% \| +25.0%", report)


def test_a_report_counts_the_people_on_leave(tmp_path):
    data = staff("Pay", 50_000).assign(Leave=["Yes", "No"] * 12 + ["No"] * 56)

    assert "| Excluded: on leave | 12 |" in text(
        fairstats.audit(data, amount="Pay", by="Sex", on_leave="Leave"), tmp_path
    )


def test_the_results_hold_no_cost_of_what_is_not_money():
    data = staff("Score", 70).assign(Race=np.repeat(["Asian", "Black", "White", "White"] * 5, 4))
    stored = json.dumps(fairstats.audit(data, amount="Score", by=["Sex", "Race"]).to_dict())

    assert set(re.findall(r'cost_to_close": ([^",}]+)', stored)) == {"null"}
    assert "is not money" in stored
