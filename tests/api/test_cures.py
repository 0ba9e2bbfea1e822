"""Errors and warnings that can be acted on in one step, and what a review takes from the top of its spec."""

from pathlib import Path

import pandas as pd
import pytest

import fairstats

DATA = pd.DataFrame(
    {
        "Team": ["Red", "R", "Blue", "Blue"] * 20,
        "Hired": ["y", "n", "y", "y", "n"] * 16,
        "Rate": ["Exempt", *range(20, 99)],
        "LTV": [*range(20, 99), "Exempt"],
    }
)


def groups(result, audit):
    return {row.group: row.n for row in result.audits[audit].analyses[0].groups}


def review(top, **audits):
    return fairstats.review({"data": DATA, "by": "Team", "decision": "Hired", "audits": audits} | top, ask=False)


def test_the_top_map_holds_for_each_column_that_an_audit_uses_and_does_not_map():
    result = review(
        {"map": {"Team": {"R": "Red"}, "LTV": {"Exempt": ""}}},
        Own={"control": ["Rate", "LTV"], "map": "Rate:Exempt="},
        Plain={},
        Replaced={"map": {"team": {"R": "Blue"}}},
        Without={"map": {}},
    )

    assert groups(result, "Own") == groups(result, "Plain") == {"Red": 40, "Blue": 40}
    assert groups(result, "Replaced") == {"Red": 20, "Blue": 60}
    assert groups(result, "Without") == {"Red": 20, "R": 20, "Blue": 40}


def test_a_top_map_of_a_column_that_no_audit_uses_is_refused():
    with pytest.raises(fairstats.InputError, match="Did you mean 'Team'"):
        review({"map": {"Taem": {"R": "Red"}}}, Plain={})


def test_the_errors_of_all_audits_and_columns_come_at_once_as_lines_of_the_spec(run):
    DATA.to_csv("data.csv", index=False)
    Path("review.toml").write_text(
        'data = "data.csv"\nby = ["Team"]\n[audits.A]\namount = "Rate"\ncontrol = ["LTV"]\n[audits.B]\namount = "LTV"\n'
    )

    first, second = run("review", "review.toml").err.split("In the audit 'B'")

    assert 'map = { "Rate" = { "Exempt" = "" } }' in first
    assert all('map = { "LTV" = { "Exempt" = "" } }' in each for each in (first, second))


def test_a_warning_is_printed_once_with_its_audits(run):
    DATA.rename(columns={"Hired": "Denied"}).to_csv("data.csv", index=False)
    Path("review.toml").write_text('data = "data.csv"\nby = ["Team"]\ndecision = "Denied"\n[audits.A]\n[audits.B]\n')

    err = run("review", "review.toml", "--no-ask").err

    assert err.count("Warning ('A', 'B'): A yes under 'Denied'") == err.count("A yes under") == 1


def test_a_column_of_marks_is_cured_in_one_step():
    with pytest.raises(fairstats.InputError, match=r'selected=\[?"X"\]?, blank="no"'):
        fairstats.audit(DATA.assign(RIF=["X", ""] * 40), decision="RIF", by="Team")


def test_mixed_pay_names_the_column_that_tells_it_apart():
    data = DATA.assign(
        Pay=[20, 50_000, 60_000, 25, 70_000] * 16, Type=["Hourly", "Annual", "Annual", "Hourly", "Annual"] * 16
    )

    with pytest.raises(fairstats.InputError, match='pay_basis="Type"'):
        fairstats.audit(data, amount="Pay", by="Team")


def test_a_draft_listing_says_where_to_look_for_a_blank(run):
    titles = ["Driver", *["Clerk"] * 79]
    DATA.assign(Age=["", *range(20, 60), *range(20, 59)], Title=titles).to_csv("data.csv", index=False)
    settings = ["--decision", "Hired", "--confirm", "Hired", "--by", "Team", "--age", "Age", "--job-title", "Title"]

    err = run("audit", "data.csv", "--report", "layoff", *settings, "--listing", "listing.md").err

    assert "1 person, blank under 'Age', among 'Driver'" in err
