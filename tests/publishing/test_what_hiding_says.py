"""What is said of hidden figures is true, and the operator is told how to hide less."""

import pytest

import fairstats
from tests.audits import audit_counts, codes_of
from tests.report.samples import report_text


@pytest.mark.filterwarnings("ignore:The summary is marked DRAFT")
def test_the_operator_is_told_how_to_bring_back_hidden_ratios():
    races = {"White": (200, 500), "Black or African American": (90, 300), "Asian": (6, 20), "Two or More Races": (3, 4)}
    rows = [(sex, race, *counts) for sex in ("Female", "Male") for race, counts in races.items()]
    settings = {"report": "ll144", "by": ["sex", "race"], "hide_under": 5, "ask": False}

    hidden = audit_counts(rows, ("sex", "race"), **settings)
    cured = audit_counts(rows, ("sex", "race"), **settings, exclude_small=True, exclusion_reason="Too few")

    (told,) = (each for each in hidden.caveats if each.code == "highest_rate_hidden")
    assert "--exclude-small" in told.advice
    assert told.text in " ".join(hidden.summary().split())
    assert told.text not in report_text(hidden._results)
    assert "highest_rate_hidden" not in codes_of(cured)


@pytest.mark.filterwarnings("ignore:.*DRAFT")
@pytest.mark.parametrize("hide_under", [None, 2])
def test_a_category_of_two_is_either_withheld_or_warned_of(hide_under):
    sizes = {("Clerk", "Female"): 2, ("Clerk", "Male"): 9, ("Driver", "Female"): 12, ("Driver", "Male"): 12}
    jobs, sexes = zip(*(key for key, n in sizes.items() for _ in range(n)), strict=True)
    data = {"job": jobs, "sex": sexes, "pay": [30_000 + 137 * at for at in range(len(jobs))]}
    settings = {"report": "eu-pay-gap", "worker_category": "job", "category_floor": 2, "ask": False}

    result = fairstats.audit(data, amount="pay", by="sex", hide_under=hide_under, **settings)

    assert ("fewer than 3" in result.pay_gap.categories[0].reasons.get("mean_gap", "")) == bool(hide_under)
    assert ("category_floor_low" in codes_of(result)) == (not hide_under)
