"""What a report says of an amount."""

import io
import re

import docx
import numpy as np
import pandas as pd
import pytest

import fairstats
from fairstats.report.formats import render
from fairstats.report.html import render_html
from tests.analysis.amounts.staff import THREE, around, audit_pay, gap_in_one_job, mostly_women, sides, staff
from tests.report.samples import HOSTILE, elements_of, findings, first_page, fits_on_page_one, report_text
from tests.variants import slow_except
from tests.verification.reports import places

CONTROLS = ["Job", "Years"]


def page_one(data, **settings):
    return " ".join(first_page(audit_pay(data, **settings)._results).split())


def whole(data, **settings):
    return " ".join(report_text(audit_pay(data, **settings)._results).split())


def awkward(seed):
    """Tiny groups, lone jobs, missing controls and perfect fits, under a random mix of settings."""
    random = np.random.default_rng(seed)
    data = staff(random.choice([4, 25, 90, 400]), seed, random.choice([0, -0.1, 0.1]), random.choice([0, 0.05, 0.05]))
    data = data.astype({"Years": float})
    data.loc[random.random(len(data)) < random.choice([0, 0.2]), "Years"] = np.nan
    data.loc[: random.choice([0, 4]), "Race"] = random.choice(["Other", "Declined"])
    data.loc[1, "Job"] = "Chief"
    options = [{"adverse": True}, {"scale": "linear"}, {"errors": "classical"}, {"split": "Site"}, {"detail": "full"}]
    options += [{"control": CONTROLS}, {"control": "Job"}, {"intersect": True}, {"domain": "lending"}]
    options += [{"reference": {"Sex": data["Sex"][0]}}, {"hide_under": 10}][: 1 + (len(data) > 30)]
    settings = {name: value for each in options if random.random() < 0.4 for name, value in each.items()}
    return data, audit_pay(data, by=["Sex", "Race"], **settings)


def test_page_one_gives_the_gap_its_cost_and_the_raw_means():
    data = staff()
    row = audit_pay(data, control=CONTROLS).amounts[0].named("Female")
    page = page_one(data, control=CONTROLS)
    assert (
        f"for job and years, pay for female employees was typically {-row.adjusted_gap:.1%} lower than for male" in page
    )
    assert f"| {round(row.cost_to_close, -3):,.0f} (to close)" in page
    assert f"the means were {data['Pay'][data['Sex'] == 'Female'].mean():,.0f} and" in page
    assert "may carry discrimination" in page


def test_a_reference_that_is_behind_is_told_from_its_own_side():
    data = staff(gap=0.1)
    gap = audit_pay(data, control=CONTROLS).amounts[0].named("Female").adjusted_gap
    assert f"for male employees was typically {gap / (1 + gap):.1%} lower than for female" in page_one(
        data, control=CONTROLS
    )


def test_no_significant_gap_is_not_told_as_none_and_the_raw_gap_stays_on_page_one():
    page = page_one(staff(2000, gap=0), control=CONTROLS)
    assert "No statistically significant gap was found against a group compared, allowing for the controls." in page
    assert "a gap is not ruled out" in page
    assert "Before any control" in page


def test_a_price_is_worse_when_higher_and_a_rate_has_no_cost():
    data = staff(gap=0.05).assign(APR=lambda frame: frame["Pay"] / 10_000)
    text = whole(data, amount="APR", control=CONTROLS, adverse=True, domain="lending")
    assert re.search(r"APR for female borrowers was typically [\d.]+% \([\d.]+ percentage points\) higher", text)
    assert not re.search("Cost to close|Bazemore|Title VII", text)


def test_the_report_speaks_of_no_ratio_and_gives_both_errors():
    text = whole(staff(), control=CONTROLS, by=["Sex", "Race"], split="Site")
    assert not re.search("[Ii]mpact ratio|Uniform Guidelines|[Ss]hortfall|Fisher|selected", text)
    assert all(words in text for words in ("HC3 error", "Classical error", "Bazemore", "fewer than 10 people"))


def test_the_report_says_who_could_not_be_compared():
    data = staff()
    data.loc[:1, "Race"] = "Other"
    assert "Other employees could not be compared." in page_one(data, by="Race", control="Job").replace(
        "Employees whose race is Other", "Other employees"
    )
    women = data.index[data["Sex"] == "Female"]
    data.loc[women[:30], "Job"] = "Typist"
    assert f"Of female employees, {30 / len(women):.0%} had nobody alike" in page_one(data, control="Job")
    assert "30 of the female employees" in whole(data, control="Job")


def test_ranks_claim_no_size():
    page = page_one(sides(range(10, 19), range(20, 30)), min_per_group=5)
    assert "Female employees ranked lower in pay than male employees." in page
    assert "Lower in 100% of pairs" in page


def test_a_perfect_fit_says_why_it_has_no_test():
    years = np.arange(40)
    data = {"Sex": ["Female", "Male"] * 20, "Years": years, "Pay": 1000 + 10 * years + 50 * (years % 2)}
    page = page_one(data, control="Years", scale="linear")
    assert "was on average 50 lower" in page
    assert "no scatter to test it against" in page


def test_word_and_markdown_hold_the_tables_and_word_the_charts():
    results = audit_pay(staff(), control=CONTROLS)._results
    document = docx.Document(io.BytesIO(render(results, ".docx")))
    assert len(document.inline_shapes) == 6
    assert "Classical error" in [cell.text for table in document.tables for cell in table.rows[0].cells]
    assert "Gap once added" in render(results, ".md").decode()


def test_labels_stay_text():
    data = staff(700).assign(Race=np.resize(HOSTILE, 700)).rename(columns={"Job": HOSTILE[0], "Pay": HOSTILE[1]})
    result = audit_pay(data, amount=HOSTILE[1], by=["Sex", "Race"], control=HOSTILE[0])
    elements = elements_of(render_html(result._results))
    assert [name for name, _ in elements if name in ("script", "img")] == ["script"]


@pytest.mark.parametrize("seed", slow_except(range(40), 0, 1, 2, 3))
def test_any_audit_is_told_briefly_without_extremes_and_verifies(tmp_path, seed):
    data, result = awkward(seed)
    text = report_text(result._results) + result.summary()
    assert seed % 4 or fits_on_page_one(result._results)
    assert not re.search(r"\bNone\b|\bnan\b| [,.] ", text)
    if data["Pay"].is_unique:
        assert not any(f"{pay:,.0f}" in text for pay in (data["Pay"].min(), data["Pay"].max()))
    assert fairstats.verify(result.save(tmp_path / "pay.html"), data)


@pytest.mark.parametrize("field", ["adjusted_gap", "mean_gap"])
def test_verify_finds_an_edited_gap(tmp_path, field):
    result = audit_pay(staff(), control=CONTROLS)
    row, path = result.amounts[0].named("Female"), result.save(tmp_path / "pay.html")
    other = row.median_gap if field == "mean_gap" else row.interval[1]
    path.write_text(path.read_text().replace(f"<td>−{-getattr(row, field):.1%}<", f"<td>−{-other:.1%}<"))
    assert "Female" in places(fairstats.verify(path).text)


def test_each_split_gets_a_report_and_the_index_gives_its_gap(tmp_path):
    data = pd.concat([staff(gap=-0.1).assign(Site="North"), staff(seed=1, gap=0).assign(Site="South")])
    result = audit_pay(data, split="Site", control=CONTROLS)
    paths = {path.stem: path.read_text() for path in result.save_splits(tmp_path, formats="html")}
    assert f"−{-result.conclusions[0].gap:.1%}" in paths["index"]
    assert "No gap found" in paths["index"]
    assert "No statistically significant gap" in " ".join(paths["south"].split())


def test_a_gap_that_is_not_significant_is_told_from_the_side_of_the_group_and_not_the_reference():
    page = page_one(sides([12, 15, 17, 19], [11, 13, 14, 16, 18]))
    assert "Female employees ranked higher in pay than male employees." in page


def test_the_cost_of_an_hourly_gap_is_said_to_be_for_an_hour():
    data = {"Sex": ["Female"] * 40 + ["Male"] * 60, "Hourly rate": [17, 19] * 20 + [19, 21] * 30}
    text = " ".join(report_text(fairstats.audit(data, amount="Hourly rate", by="Sex", scale="linear")._results).split())

    # Forty women are each 2 behind.
    assert "would take about 80.0 an hour in all" in text
    assert "for one hour of everyone’s work" in text


@pytest.mark.parametrize(
    ("scale", "unit", "said"),
    [
        ("log", 1, "typically 10.0% (0.60 percentage points) higher"),
        ("linear", 1, "on average 0.600 percentage points higher than for male borrowers."),
        ("log", 0.01, "The gap is a proportion, not percentage points"),
    ],
)
def test_a_gap_in_a_percentage_is_given_in_points(scale, unit, said):
    rates = [5.5, 6, 6.5] * 20
    data = {"Sex": ["Female"] * 60 + ["Male"] * 60, "APR": [unit * k * each for k in (1.1, 1) for each in rates]}

    assert said in whole(data, amount="APR", adverse=True, domain="lending", scale=scale)


def test_the_cost_of_a_higher_price_is_positive():
    data = {
        "Sex": ["Female"] * 60 + ["Male"] * 60,
        "Fees": [f"${k + each}" for k in (2200, 2000) for each in range(60)],
    }
    text = whole(data, amount="Fees", reference="Male", adverse=True, domain="lending", scale="linear")

    assert "ees for female borrowers were on average $200 higher" in text
    assert "$12,000" in text
    assert "−$12,000" not in text


@pytest.mark.parametrize("gap", [0.05, 0])
def test_a_linear_gap_is_said_to_be_in_the_unit_of_the_data(gap):
    data = staff(2000, gap=gap).assign(Spread=lambda frame: frame["Pay"] / 10_000)
    settings = {"amount": "Spread", "control": CONTROLS, "adverse": True, "domain": "lending"}
    said = r"on average [\d.]+ (higher|lower) than for male borrowers, in the data’s own unit\."

    assert re.search(said, page_one(data, scale="linear", **settings))
    assert "own unit" not in page_one(data, **settings)


def test_page_one_names_four_controls():
    page = page_one(staff(), control=[*CONTROLS, "Site", "Race"])

    assert "4 controls (job, years, site and race)" in page


def test_a_control_that_is_also_the_split_is_not_said_to_be_left_out():
    text = whole(staff(600), split="Site", control=["Site", "Years"])

    assert "leaves out site" not in text
    assert "no separate term for site: what is the same for everyone here, or follows from the other controls" in text
    assert not re.search("Simpson|second model", text)


def test_page_one_names_the_job_and_gives_the_gap_over_all_jobs_beside_it():
    data = gap_in_one_job()
    (table,) = audit_pay(data, control=CONTROLS).amounts
    page = page_one(data, control=CONTROLS)
    own, overall = -table.within[0].adjusted_gap, -table.named("Female").adjusted_gap
    assert f"In job Engineer, allowing for years, pay for female employees was typically {own:.1%} lower" in page
    assert f"over them all is −{overall:.1%}. Before any control, the overall means were" in page


def test_a_gap_between_two_other_groups_is_told_with_their_own_means():
    means = THREE.groupby("Race")["Pay"].mean()
    page = page_one(THREE, by="Race")
    assert "Black employees was typically 9.8% lower than for Asian" in page
    assert f"means were {means['Black']:,.0f} and {means['Asian']:,.0f}" in page


def test_a_raw_gap_against_the_reference_is_told_where_the_controls_explain_it():
    jobs = {"Black": (120, 30), "White": (30, 100), "Asian": (50, 50)}
    rows = [
        (race, job, pay)
        for race, sizes in jobs.items()
        for job, centre, size in zip(("Clerk", "Manager"), (36_000, 70_000), sizes, strict=True)
        for pay in around(centre, size, 0.05)
    ]
    data = pd.DataFrame(rows, columns=["Race", "Job", "Pay"])
    means = data.groupby("Race")["Pay"].mean()
    said = f"mean pay for Black employees is {1 - means['Black'] / means['White']:.1%} lower than for White"
    assert said in page_one(data, by="Race", control="Job")


@pytest.mark.parametrize(
    ("men", "said"),
    [
        ([*around(85_000, 140), *around(1_500, 40)], "The measures disagree"),
        ([*around(30_000, 130), *around(150_000, 40)], "The mean and the median point opposite ways"),
    ],
)
def test_a_gap_that_the_means_contradict_is_told_so_and_is_not_priced(men, said):
    page = page_one(sides(around(50_000, 220), men))
    assert ("male employees was typically" in page, said in page, "would take" in page) == (True, True, False)


def test_page_one_says_that_sex_accounts_for_a_gap_and_gives_one_cost():
    page = page_one(mostly_women(), by=["Race", "Sex"])
    assert ("sex accounts for it" in page, page.count("to close")) == (True, 1)
    both = audit_pay(mostly_women(-0.05), by=["Race", "Sex"])
    costs = [float(row[5].split()[0].replace(",", "")) for row in findings(both._results)]
    assert sum(costs) == pytest.approx(both.joint_models[0].cost_to_close, rel=0.005)


def test_page_one_says_by_how_much_a_gap_moved(tmp_path):
    before = audit_pay(sides(around(45_000, 200), around(50_000, 200))).save(tmp_path / "before.json")
    page = page_one(sides(around(44_000, 200), around(50_000, 200)), baseline=before)
    assert "has widened. It went from −10.0% to −12.0%, which is 2.0 points wider" in page


def test_full_detail_shows_the_model():
    data = staff()
    data.loc[0, "Job"] = "Chief"
    text = whole(data, control=CONTROLS, detail="full")
    assert ("Job, against Job" in text, "leaves out 1 whom it would fit exactly" in text) == (True, True)
    assert ("Chief" in text, "R²" in whole(data, control=CONTROLS)) == (False, False)
