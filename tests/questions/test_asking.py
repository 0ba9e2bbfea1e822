"""How a question reaches a person or a program, and how it is answered."""

import json
import shlex
import sys
from pathlib import Path

import pandas as pd
import pytest

import fairstats
from fairstats.ingest import read
from tests.questions.exports import against, asked, dismissals, rows, two_vacancies

COMMAND = ["audit", "staff.csv", "--decision", "Dismissed", "--by", "Gender", "--resamples", "0"]
VACANCIES = {"decision": "Offered", "by": "Gender"}


@pytest.fixture
def staff(run):
    dismissals().to_csv("staff.csv", index=False)


@pytest.fixture
def typing(monkeypatch):
    """Be at a terminal, and type these answers."""

    def typing(*letters):
        monkeypatch.setattr(sys.stdin, "isatty", lambda: True, raising=False)
        monkeypatch.setattr(sys.stderr, "isatty", lambda: True, raising=False)
        left = iter(letters)
        monkeypatch.setattr("click.termui.visible_prompt_func", lambda prompt: next(left))

    return typing


def test_a_script_gets_status_2_each_answer_and_no_file(run, staff):
    finished = run(*COMMAND, "-o", "report.html")

    assert finished.status == 2
    assert "--adverse" in finished.err
    assert "--confirm Dismissed" in finished.err
    # Women keep their jobs at 0.70 / 0.90 of men's rate; men are dismissed at 0.10 / 0.30 of women's.
    assert "0.33" in finished.err
    assert not Path("report.html").exists()


def test_json_gets_the_questions_as_data(run, staff):
    finished = run(*COMMAND, "--json")
    (question,) = json.loads(finished.out)["questions"]

    assert (finished.status, question["code"], question["column"]) == (2, "yes_seems_bad", "Dismissed")
    assert [each["settings"] for each in question["answers"]] == [{"adverse": True}, {"confirm": ["Dismissed"]}]


def test_a_terminal_carries_on_and_prints_a_command_that_asks_nothing(run, staff, typing):
    typing("a")

    finished = run(*COMMAND, "-o", "first.json")
    (line,) = [each.strip() for each in finished.err.splitlines() if each.strip().startswith("fairstats audit")]
    first = Path("first.json").read_text(encoding="utf-8")

    assert finished.status == 0
    assert against(fairstats.load("first.json")) == {"Woman"}
    assert run(*shlex.split(line)[1:]).status == 0
    assert Path("first.json").read_text(encoding="utf-8") == first


def test_stopping_at_a_terminal_writes_nothing(run, staff, typing):
    typing("q")

    assert run(*COMMAND, "-o", "report.json").status == 2
    assert not Path("report.json").exists()


def test_all_come_at_once():
    kinds = [("Woman", "Fired", 60), ("Woman", "Active", 140), ("Man", "Fired", 20), ("Man", "Active", 180)]
    people = rows(["Gender", "Status"], *kinds, ("Joint", "Fired", 60), ("Joint", "Active", 20))

    questions = asked(people, decision="Status", selected="Fired", by="Gender")

    assert {each.code for each in questions} == {"yes_seems_bad", "label_may_be_no_group"}


@pytest.mark.parametrize("answer", [{"confirm": "Vacancy"}, {"ignore": "vacancy"}])
def test_the_data_may_be_right_as_read(answer):
    result = fairstats.audit(two_vacancies(), resamples=0, **VACANCIES, **answer)

    assert against(result) == {"Woman"}
    assert not result.questions


def test_confirming_one_value_leaves_a_new_one_in_doubt():
    kinds = [(sex, *each) for sex in ("Woman", "Man") for each in (("Placed", 30), ("Rejected", 70))]
    data = rows(["Gender", "Result"], *kinds, ("Woman", "Withdrew", 120))
    settings = {"decision": "Result", "selected": "Placed", "by": "Gender", "confirm": "Result=On hold"}

    assert asked(data, **settings)[0].values == {"Withdrew": 120}


@pytest.mark.parametrize("name", ["report.html", "report.md"])
def test_without_asking_the_question_comes_before_the_findings(run, staff, name):
    finished = run(*COMMAND, "--no-ask", "-o", name)
    text = Path(name).read_text(encoding="utf-8")

    assert finished.status == 0
    assert "sounds like a bad outcome" in finished.out
    assert text.index("sounds like a bad outcome") < text.index("33%")


def test_verify_and_load_never_ask(run, staff):
    run(*COMMAND, "--no-ask", "-o", "report.html")

    assert [each.code for each in fairstats.load("report.html").questions] == ["yes_seems_bad"]
    assert fairstats.verify("report.html", "staff.csv")


def test_a_filing_with_an_open_question_is_a_draft(tmp_path):
    kinds = [
        (sex, race, offered, 25) for sex in ("Female", "Male") for race in ("White", "Hispanic") for offered in "YN"
    ]
    data = rows(["Sex", "Race", "Offered"], *kinds).assign(**{"Fit score": range(200)})
    filing = {"report": "ll144", "tool": "Screener", "auditor": "A firm", "distribution_date": "2025-03-03"}
    filing |= {"data_source": "The tracking system", "data_explanation": "All of 2026", "independence": "None held"}

    def summary(**more):
        result = fairstats.audit(data, decision="Offered", by=["Sex", "Race"], resamples=0, **filing, **more)
        result.save(tmp_path / "summary.md", document="summary")
        return (tmp_path / "summary.md").read_text(encoding="utf-8").lower()

    with pytest.warns(fairstats.ReportWarning, match="answers to questions"):
        assert "draft" in summary(ask=False)
    assert "draft" not in summary(confirm="Fit score")


def test_an_open_question_gives_no_hidden_count():
    kinds = [(sex, *each) for sex in ("Woman", "Man") for each in (("Placed", 30), ("Rejected", 70))]
    data = rows(["Gender", "Result"], *kinds, ("Woman", "Withdrew", 120), ("Woman", "On hold", 3))
    settings = {"decision": "Result", "selected": "Placed", "by": "Gender", "resamples": 0}

    (question,) = fairstats.audit(data, ask=False, hide_under=10, **settings).to_dict()["questions"]

    assert not question.get("values")
    assert not question.get("answers")


def test_a_review_names_the_audit():
    audits = {"Exits": {"data": dismissals(), "decision": "Dismissed", "by": "Gender"}}

    with pytest.raises(fairstats.QuestionError, match=r"(?s)Exits: .*adverse = true") as error:
        fairstats.review({"audits": audits})

    assert error.value.questions[0].audit == "Exits"


def written(data, name, folder):
    path = folder / name
    writers = {".csv": data.to_csv, ".parquet": data.to_parquet, ".xlsx": data.to_excel}
    if path.suffix == ".dta":
        data.to_stata(path, write_index=False)
    elif path.suffix == ".jsonl":
        data.to_json(path, orient="records", lines=True)
    else:
        writers[path.suffix](path, index=False)
    return path


@pytest.mark.parametrize("is_sampled", [False, True], ids=["whole", "sampled"])
@pytest.mark.parametrize("name", ["a.csv", "a.parquet", "a.xlsx", "a.dta", "a.jsonl"])
def test_an_unused_column_is_seen_in_every_format(name, is_sampled, tmp_path, monkeypatch):
    data = pd.concat([two_vacancies()] * 5, ignore_index=True)
    if is_sampled:
        monkeypatch.setattr(read, "SAMPLED_CELLS", 3000)

    (question,) = asked(written(data, name, tmp_path), **VACANCIES)

    assert question.answers[0].settings == {"strata": ["Vacancy"]}
