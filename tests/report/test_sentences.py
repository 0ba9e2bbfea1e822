import re
from importlib import resources
from pathlib import Path

import pytest

import fairstats
from fairstats.report.html import render_html
from tests.report.samples import compared, counted, report_text, sample, with_settings
from tests.report.sentences import AUDITS, SNAPSHOT, snapshot

LONG = "Black or African American (Not Hispanic or Latino), as recorded in the United States of America"


def in_full(results):
    return report_text(with_settings(results, detail="full"))


def test_the_sentences_are_those_on_record():
    """If the change is meant, run `python -m tests.report.sentences` and read the difference."""
    assert snapshot().splitlines() == SNAPSHOT.read_text(encoding="utf-8").splitlines()


def test_no_template_judges_a_p_value():
    judges = re.compile(r"[<>]=? *settings\.alpha|settings\.alpha *[<>]")
    templates = list(Path(str(resources.files("fairstats.templates"))).rglob("*.html"))

    assert templates
    assert [path.name for path in templates if judges.search(path.read_text("utf-8"))] == []


def test_a_long_label_is_whole_in_sentences_tables_and_charts():
    rows = [
        (race, job, selected, 100) for race, selected in ((LONG, 10), ("White", 40)) for job in (LONG + " job", "y")
    ]
    page = render_html(with_settings(counted(rows, ("race", "job"), strata="job"), detail="full"))
    charts = [
        " ".join(re.findall(r">([^<>]+)</text>", each)) for each in re.findall(r"<figure.*?</figure>", page, re.DOTALL)
    ]

    assert "…" not in page.partition("<main>")[2].partition("</main>")[0]
    assert charts
    assert all(LONG in each for each in charts)


def test_no_bad_outcomes_reads_as_the_best_result():
    text = report_text(compared({"A": (10, 100), "B": (0, 80), "C": (25, 100)}, adverse=True, reference="A"))

    assert re.search(r"\| 80 \| 0 \| 0.0% \| — \|.*\| Best possible result", text)


def test_a_row_points_to_a_conclusion_that_it_does_not_show():
    text = report_text(sample("berkeley"))

    assert re.search(r"Male \| 2,691 \|.*\| Not indicated†", text)
    assert "For male applicants, there is strong evidence of a gap within one department." in text


def test_changed_decisions_are_said_to_be_one_sides():
    # Against 60%, 19 of 40 gives a ratio of 0.79, and 20 gives 0.83. The group has 12.
    assert "hanging 8 of their decisions to favorable would bring the ratio up" in in_full(sample("two_groups"))


def test_rows_are_not_called_people_where_people_have_several():
    text = in_full(AUDITS["repeats"]())

    assert "Group | Applications | Hired | Rate" in text
    assert "The 158 applications are those of 80 applicants." in text
    assert not re.search(r"\b(79|158) (people|applicants)", text)


def test_a_layoff_gives_its_units_combined():
    # Three units, each with 8 of 30 against 3 of 30.
    row = "40 and over (All units combined) | 24 of 90 (26.7%) | 9 of 90 (10.0%) | 0.38 |"

    assert row in report_text(AUDITS["layoff"]())


@pytest.mark.parametrize(
    ("name", "question"),
    [
        ("a small sample", "Could this sample have shown anything?"),
        ("too few within strata", "Could this sample have shown anything?"),
        ("a gap within strata", "How many decisions does it rest on?"),
        ("unknowns", "What about those whose group is not known?"),
    ],
)
def test_only_a_full_report_has_a_table_for(name, question):
    results = AUDITS[name]()

    assert (question in report_text(results), question in in_full(results)) == (False, True)


def test_the_account_of_the_data_gives_each_warning_once():
    rows = [("A", "x", 10, 10), ("B", "x", 10, 10), ("A", "y", 5, 10), ("B", "y", 4, 10), ("Declined", "y", 9, 30)]
    results = counted(rows, ("group", "job"), split="job", drop={"job": ["v", "w"]})
    data = report_text(results).rpartition("\nThe data\n")[2].partition("\nMethods\n")[0]

    for words in ("so no gap could appear", "is not known for 30 of 50", "No row has 'v'", "No row has 'w'"):
        assert data.count(words) == 1


def test_repeats_are_said_to_be_counted_within_each_split():
    # One person tries twice for one job, and once for another.
    table = {"id": [1, 1, 1, 2, 3], "job": list("xxyxy"), "sex": list("FFFMM"), "hired": [0, 1, 0, 1, 1]}
    results = fairstats.audit(table, by="sex", decision="hired", id="id", split="job", resamples=0)._results

    assert "1 had more than one row in the same job (1 extra row)" in report_text(results)
