"""The examples in reports/ run as they stand."""

import shutil
from pathlib import Path

import pytest

from tests.report.samples import pages_of
from tests.variants import slow_except

EXAMPLES = Path(__file__).parents[1] / "reports"
WRITTEN = {
    "alternatives": {"alternatives.pdf": "Weigh “Without postcode” with counsel"},
    "pay": {"pay.pdf": "typically 2.5% lower"},
    "standard": {"hiring.pdf": "Black or African American applicants were hired at"},
    "drivers": {"drivers.pdf": "Failed lifting test"},
    "ll144": {"summary.pdf": "Bias audit: summary of results", "analysis.pdf": "Bias audit: full analysis"},
    "layoff": {
        "analysis.pdf": "Employees aged 50 and over in Customer Support were selected for layoff at",
        "units/listings/finance-employee-listing.pdf": "Disclosure of job titles and ages",
    },
    "uk-pay-gap": {"report.pdf": "Statement of accuracy", "analysis.pdf": "Gender pay gap: full analysis"},
    "eu-pay-gap": {"public.pdf": "This is the public copy", "workers.pdf": "reaches 5% in 1 of the 6 categories"},
}


def test_every_example_is_run_here():
    assert {spec.parent.name for spec in EXAMPLES.glob("*/audit.toml")} == WRITTEN.keys()


@pytest.mark.parametrize("name", slow_except(WRITTEN, "standard"))
def test_an_example_writes_finished_documents(run, tmp_path, name):
    folder = shutil.copytree(EXAMPLES / name, tmp_path / name, ignore=shutil.ignore_patterns("out"))
    finished = run("audit", folder / "audit.toml")

    assert finished.status == 0
    assert "DRAFT" not in finished.out + finished.err
    for file, words in WRITTEN[name].items():
        assert words in pages_of((folder / "out" / file).read_bytes())[0]


@pytest.mark.slow
def test_the_example_review_names_its_three_gaps_and_verifies(run, tmp_path):
    folder = shutil.copytree(EXAMPLES / "review", tmp_path / "review", ignore=shutil.ignore_patterns("out"))
    assert run("review", folder / "review.toml").status == 0
    page = pages_of((folder / "out" / "review.pdf").read_bytes())[0]

    for words in ("Black applicants for Warehouse", "Female, Office", "salary for female employees"):
        assert words in page
    assert run("verify", "--strict", folder / "out" / "review.pdf", *folder.glob("*.csv")).status == 0
