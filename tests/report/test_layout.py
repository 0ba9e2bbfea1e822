"""What follows page one: the grid, the sections, the appendix and the methods."""

import re

import pytest

import fairstats
from fairstats.report.html import render_html
from tests.audits import audit_counts
from tests.report.samples import DATE, compared, counted, report_text, sample, text_of, with_settings

# Women's counts in each job; men have 40 of 100 in all.
JOBS = {"Clerks": (10, 100), "Drivers": (25, 100), "Nurses": (2, 8), "Porters": (41, 100), "Tellers": (39, 100)}


@pytest.fixture(scope="module")
def jobs():
    rows = [row for job, women in JOBS.items() for row in (("Female", job, *women), ("Male", job, 40, 100))]
    return counted(rows, ("sex", "job"), split="job")


def headings(results, level=2):
    return [text_of(each) for each in re.findall(rf"<h{level}\b.*?</h{level}>", render_html(results), re.DOTALL)]


def test_the_grid_shades_and_marks_each_strength(jobs):
    grid = render_html(jobs).partition('<table class="grid">')[2].partition("</table>")[0]

    assert re.findall(r'<td class="(\w+)">([^<]*)', grid)[:3] == [
        ("strong", "0.25**"),
        ("suggestive", "0.63*"),
        ("weak", "0.63"),
    ]
    assert "Porters | ref. | 0.98" in report_text(jobs)


def test_only_strong_conclusions_get_a_section_and_the_appendix_has_every_row(jobs):
    numbered = [each for each in headings(jobs) if each[0].isdigit()]
    appendix = report_text(jobs).partition("Appendix: every comparison")[2]

    assert numbered == ["1. Clerks: sex"]
    assert "Female, Drivers (25 of 100 (25.0%) selected) | Male (40 of 100 (40.0%)) | 0.63" in report_text(jobs)
    for job, (selected, n) in JOBS.items():
        assert f"\nFemale | {n} | {selected} | " in appendix.partition(f"{job}: sex")[2].partition("Male")[0]
    assert "Mid-p" not in report_text(jobs)


def test_full_detail_gives_every_analysis_its_section_and_statistics(jobs):
    full = with_settings(jobs, detail="full")

    assert [each for each in headings(full) if each[0].isdigit()][:5] == [
        f"{number}. {job}: sex" for number, job in enumerate(JOBS, start=1)
    ]
    assert report_text(full).count("Mid-p") == len(JOBS)


def test_a_small_audit_shows_each_analysis_with_its_chart_and_needs_no_appendix():
    results = sample("fourteen_groups")

    assert report_text(results).count("Rates, impact ratios and findings") == 3
    assert render_html(results).count("<figure>") == 3
    assert "Appendix" not in report_text(results)


def test_a_section_says_whose_decisions_it_rests_on():
    # 16 of 40 against 48 of 80 gives p = 0.052, and 15 gives 0.032.
    assert "with 4 more selected among Black people" in report_text(compared())


def test_the_methods_are_only_those_used():
    plain = report_text(compared())

    assert not any(name in plain for name in ("Mantel", "Welch", "binomial", "bootstrap", "design effect"))
    assert "Mantel–Haenszel" in report_text(sample("berkeley"))
    assert "Welch" in report_text(sample("scores"))
    assert "exact binomial" in report_text(sample("availability"))
    assert "Fisher" not in report_text(sample("availability"))


def test_a_hidden_row_stays_hidden_in_the_grid_and_the_appendix():
    rows = [row for job in "abcde" for row in (("Female", job, 30, 100), ("Male", job, 40, 100))]
    rows += [("Female", "f", 2, 77), ("Male", "f", 40, 100)]
    text = report_text(counted(rows, ("sex", "job"), split="job", hide_under=5))

    assert "Job f | hidden" in text
    assert "| 77 |" not in text


def test_the_ratio_is_drawn_over_time():
    days = [f"2026-{month:02}-15" for month in (2, 5, 8, 11)]
    rows = [row for day in days for row in (("Female", day, 20, 100), ("Male", day, 40, 100))]
    results = counted(rows, ("sex", "day"), date_column="day", split_dates="quarter")
    chart = render_html(results).partition("The impact ratio in each period")[2].partition("</svg>")[0]

    assert len(set(re.findall(r'<circle cx="[\d.]+" cy="([\d.]+)"', chart))) == 1
    assert chart.count("<circle") == 4
    assert re.findall(r">(2026[^<]*)<", chart) == [each.split["quarter"] for each in results.analyses]


def test_changes_reach_page_one_and_never_call_a_gap_resolved(tmp_path):
    def year(clerks, drivers, men, **settings):
        rows = [("Female", "Clerks", clerks, 100), ("Female", "Drivers", drivers, 100)]
        rows += [("Male", job, men * 4 // 10, men) for job in ("Clerks", "Drivers")]
        return audit_counts(rows, ("sex", "job"), split="job", date=DATE, resamples=0, **settings)

    before = year(10, 40, 100, period="2025").save(tmp_path / "before.json")
    text = report_text(year(40, 10, 120, period="2026", baseline=before)._results)

    assert "the gap against women in Drivers is new; the gap against women overall persists; and" in text
    assert "the gap against women in Clerks has narrowed, and is no longer significant" in text
    assert "“No longer significant” does not mean resolved." in text
    assert re.search(r"Drivers: sex; against Male\) \| 1.00 \| 0.25 \| 0.25 \| .* \| New", text)


def _draft(selected, **settings):
    """Each job has 100 women, of whom `selected` were chosen, and 100 men, of whom 40 were."""
    rows = [("Female", job, count, 100) for job, count in selected.items()]
    rows += [("Male", job, 40, 100) for job in selected]
    return audit_counts(rows, ("sex", "job"), split="job", date=DATE, resamples=0, **settings)


@pytest.mark.parametrize(
    ("before", "after", "sentence"),
    [
        ((10, 10, 40), (10, 10, 40), "against women overall, women in job A and women in job B persist."),
        ((15, 40, 40), (25, 40, 40), "the gap against women in job A is now significant only taken alone."),
        ((25, 40, 40), (40, 40, 40), "the gap against women in job A is no longer significant."),
        ((10, 28, 28), (27, 27, 27), "the gap against women overall persists; and the gap against women in job A is"),
        ((40, 40, 40), (39, 40, 40), "no gap that can be compared has gained or lost significance."),
    ],
)
def test_page_one_tells_how_a_draft_differs_and_shows_no_empty_test(tmp_path, before, after, sentence):
    earlier = _draft(dict(zip("ABC", before, strict=True))).save(tmp_path / "before.json")
    text = report_text(_draft(dict(zip("ABC", after, strict=True)), baseline=earlier)._results)

    assert sentence in text
    assert "Now over before" not in text
    assert "taking their people to be different" not in text


def test_a_review_words_each_audit_in_its_own_terms_and_states_methods_and_law_once():
    def table(women, men):
        return {"sex": ["Female", "Male"] * 2, "job": ["A", "A", "B", "B"], "yes": [women, men, 30, 30], "n": [100] * 4}

    audits = {
        "Hires": {"data": table(10, 40), "yes_label": "hired", "unit": "applicant"},
        "Exits": {"data": table(45, 15), "yes_label": "dismissed", "unit": "employee", "adverse": True},
    }
    shared = {"by": "sex", "decision": "yes", "total": "n", "split": "job", "resamples": 0}
    html = render_html(fairstats.review(shared | {"audits": audits})._results)
    page, text = text_of(html.partition("</section>")[0]), text_of(html)
    ids = re.findall(r' id="([^"]+)"', html)

    assert "Female applicants for job A were hired at 25% of the rate of male applicants." in page
    assert "Female, Job A (Exits: 45 of 100 (45.0%) dismissed) | Male (15 of 100 (15.0%)) | 3.0 times the rate" in page
    assert text.count("Fisher’s exact test") == text.count("Title VII, 42 U.S.C. 2000e-2(k)") == 1
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'href="#([^"]+)"', html)) <= set(ids)


@pytest.mark.parametrize(("hired", "words"), [(60, "has widened"), (250, "persists."), (400, "but has narrowed")])
def test_a_gap_is_said_to_have_moved_only_where_the_change_is_significant(tmp_path, hired, words):
    def year(women, men, **settings):
        return audit_counts([("Female", women, 1000), ("Male", men // 2, men)], ("sex",), resamples=0, **settings)

    before = year(240, 1000, period="2025").save(tmp_path / "before.json")

    assert words in report_text(year(hired, 1200, period="2026", baseline=before)._results).partition("What to do")[0]
