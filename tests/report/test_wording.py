import re
from importlib import resources
from pathlib import Path

import pytest

from fairstats.report.terminal import render_terminal
from tests.report.samples import SAMPLES, awkward_audit, compared, counted, first_page, full_text, report_text, sample

FORBIDDEN = re.compile(
    r"complian|\bcompl(y|ies)\b|lawful|illegal|violat|required by the EEOC|no discrimination|no adverse impact"
    r"|not discriminat|OFCCP|11246|p = 0(\.0+)?(?![\d.])",
    re.IGNORECASE,
)
LEAKED = re.compile(r"\b(None|nan|inf|Undefined)\b(?! remains| of)|\{\{|\{%|\b1 people\b| \.(?!\w)| ,|\(\)|p —|is —")
RUN_TOGETHER = re.compile(r"[\w)]\.[A-Z][a-z]+ ")


def test_no_template_draws_a_legal_conclusion():
    templates = list(Path(str(resources.files("fairstats.templates"))).rglob("*.html"))
    assert templates
    assert {path.name: found[0] for path in templates if (found := FORBIDDEN.search(path.read_text("utf-8")))} == {}


@pytest.mark.parametrize("name", SAMPLES)
def test_every_report_states_its_limits_and_how_to_check_it(name):
    results = sample(name)
    text = report_text(results)

    assert not FORBIDDEN.search(text)
    assert "statistical indicators, not legal conclusions" in first_page(results)
    for statement in ("rule of thumb", "unreliable in small samples", "not proof", "as of December 25"):
        assert statement in text
    assert results.sources[0].sha256 in text
    assert "Seed: 0" in text
    assert all(f"{library} {version}" in text for library, version in results.versions.items())


@pytest.mark.parametrize("seed", range(16))
def test_awkward_data_give_whole_sentences(seed):
    results = awkward_audit(seed)
    for text in (report_text(results), render_terminal(results, width=200, colour=False)):
        assert not LEAKED.search(text)
        assert not RUN_TOGETHER.search(text)
        assert not FORBIDDEN.search(text)


def test_a_ratio_just_under_the_line_is_never_shown_on_it():
    text = report_text(compared({"A": (1999, 5000), "B": (2500, 5000)}))
    assert "an impact ratio of 0.7996" in text
    assert "| 0.80 |" not in text


def test_berkeley_gives_the_pooled_gap_and_each_department():
    assert "(30.4% admitted against 44.5%; ratio 0.68), but not once" in first_page(sample("berkeley"))
    assert "A | 512 of 825 | 89 of 108 | 0.75" in report_text(sample("berkeley"))


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([("F", "x", 90, 100), ("M", "x", 700, 1000), ("F", "y", 200, 1000), ("M", "y", 5, 100)], "the other way"),
        ([("F", "x", 500, 1000), ("M", "x", 70, 100), ("F", "y", 20, 100), ("M", "y", 450, 1000)], "can hide a gap"),
        ([("F", "x", 10, 100), ("M", "y", 60, 100)], "cannot be tested"),
    ],
)
def test_other_disagreements_with_the_pooled_data_reach_the_first_page(rows, words):
    assert words in first_page(counted(rows, ("sex", "job"), strata="job"))


def test_many_analyses_say_how_many_alarms_chance_would_give():
    # Forty tests at the 5% level.
    assert "at most 2.0 significant gaps on average; there is 1." in full_text(sample("splits"))


def test_a_question_is_asked_only_where_it_bears_on_a_finding():
    small, unknowns, cutoff = "Could this sample have shown", "those who declined to say", "How do the scores differ?"
    clear = full_text(sample("two_groups"))
    assert not any(question in clear for question in (small, unknowns, cutoff))
    assert "the lack of significance says little" in full_text(compared({"A": (3, 8), "B": (16, 25)}))
    assert cutoff in report_text(sample("scores"))
    assert "applies to everyone alike" in report_text(sample("scores"))


def test_the_bounds_from_unknowns_follow_their_definition():
    # Lowest: (12/50) / (58/90). Highest: (22/50) / (48/90).
    text = full_text(counted([("White", 48, 80), ("Black", 12, 40), ("Prefer not to say", 10, 20)]))
    assert "could be anything from 0.37 to 0.83" in text
    assert "Group not known | 20 | 10 | 50.0%" in text


def test_a_warning_that_recurs_is_given_once_on_the_first_page():
    rows = [(group, job, 10, 10) for group in "AB" for job in "vwxyz"]
    page = first_page(counted(rows, ("group", "job"), split="job"))
    assert page.count("so no gap could appear") == 1
    assert "4 similar warnings" in page


def test_a_bare_code_is_named_with_its_column():
    assert "People whose veteran is “yes” were selected" in first_page(
        counted([("yes", 12, 40), ("no", 48, 80)], ("veteran",))
    )


@pytest.mark.parametrize(("domain", "verb"), [("lending", "approved"), ("housing", "accepted")])
def test_outside_employment_the_benchmark_is_an_analogy(domain, verb):
    text = report_text(compared(domain=domain))
    assert "is used here only by analogy" in text
    assert f"were {verb}" in text
    assert "Title VII" not in text


def test_excluded_rows_are_accounted_for():
    rows = [("A", "x", 5, 20), ("B", "x", 9, 20), ("B", "y", 1, 2)]
    results = counted(rows, ("group", "site"), drop={"site": "y"})
    assert "Of 3 rows read, 1 was left out." in first_page(results)
    assert "3 rows read = 2 analyzed + 1 excluded." in report_text(results)
