"""Page one, where a gap is strong in several categories. The gaps are planted."""

import numpy as np
import pandas as pd
import pytest

from tests.analysis.amounts.staff import audit_pay
from tests.report.samples import counted, first_page, fits_on_page_one, report_text

JOBS = ["Care", "Design", "Finance", "Legal", "Sales", "Tech", "Works"]


def audited(with_gaps, **settings):
    """Women get 12% less in the first job, and a point nearer in each next one that has a gap."""
    rows = [
        (sex, job, f"Site {person % 2}", ["White", "Black"][person // 2 % 2], 50_000 * np.exp(scatter) * (1 - gap))
        for at, job in enumerate(JOBS)
        for sex, gap in (("F", (0.12 - at / 100) * (at < with_gaps)), ("M", 0))
        for person, scatter in enumerate(np.linspace(-0.05, 0.05, 40))
    ]
    data = pd.DataFrame(rows, columns=["Sex", "Job", "Site", "Race", "Pay"])
    return audit_pay(data, control="Job", ask=False, **settings)._results


@pytest.mark.parametrize(("with_gaps", "count"), [(2, "three"), (5, "six")])
def test_each_strong_category_is_named_and_counted_beside_the_whole(with_gaps, count):
    result = audited(with_gaps)
    page = first_page(result)

    assert [job for job in JOBS if job in page] == JOBS[:with_gaps]
    assert f"one of {count} gaps" in page
    assert fits_on_page_one(result)


def test_so_is_each_strong_stratum():
    rows = [(sex, job, 30 if sex == "F" and job in JOBS[:4] else 120, 300) for job in JOBS for sex in "FM"]
    page = first_page(counted(rows, ("sex", "job"), strata="job"))

    assert [job for job in JOBS if job in page] == JOBS[:4]


def test_the_driver_that_stands_out_is_told_and_the_plan_names_its_gaps():
    result = audited(2, by=["Sex", "Race"], driver=["Site", "Job"], remedy=True)
    page = " ".join(first_page(result).split())

    assert "review the amounts under job “Care” and “Design”" in page
    assert "no site stands out" not in page
    assert "the strong gaps for female employees in Care and Design" in page
    assert "allowing for race too" in page
    assert "“F”" not in report_text(result)
