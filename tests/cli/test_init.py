import json
import re
import tomllib
from pathlib import Path

import pytest

ROWS = [
    f"P{number};{'Female' if number % 2 else 'Male'};{20 + number};{status};{'North' if number % 3 else 'South'}"
    for number, status in enumerate(["Hired", "Hired", "Rejected", "Not hired", "Withdrew", "Hired"] * 5)
]


@pytest.fixture(autouse=True)
def data(run):
    Path("export.csv").write_text("\n".join(["Applicant ID;Gender;Age;Final Status;Site", *ROWS]))


def test_the_spec_runs_as_written_and_shows_what_was_seen(run):
    assert run("init", "export.csv", "-o", "audits/hiring.toml").status == 0
    text = Path("audits/hiring.toml").read_text()
    spec = tomllib.loads(text)

    assert [spec[key] for key in ("data", "decision", "selected", "by")] == [
        "../export.csv",
        "Final Status",
        ["Hired"],
        ["Gender"],
    ]
    assert "'Not hired' (5)" in text
    assert "P17" not in text
    finished = run("audit", "audits/hiring.toml", "-o", "a.json", "--json")
    assert "Warning: Under 'Final Status', 'Withdrew' counted as no" in finished.err
    groups = json.loads(finished.out)["analyses"][0]["groups"]
    assert [(group["selected"], group["n"]) for group in groups] == [(10, 15), (5, 15)]


def test_its_suggestions_run_when_they_are_switched_on(run):
    text = run("init", "export.csv", "-o", "-").out
    settings = "drop|split|id|separator|encoding|header_row|input_format"
    Path("a.toml").write_text(re.sub(rf"^# (?=({settings}) = )", "", text, flags=re.MULTILINE))

    assert "\n# header_row = 1\n" in text
    assert json.loads(run("audit", "a.toml", "-o", "a.json", "--json").out)["rows"]["analysed"] == 25


def test_an_edited_spec_is_not_replaced_unasked(run):
    Path("export.toml").write_text("# mine")

    assert (run("init", "export.csv").status, Path("export.toml").read_text()) == (2, "# mine")
    assert run("init", "export.csv", "--force").status == 0


def test_it_does_not_guess_between_columns_that_look_alike(run):
    Path("a.csv").write_text("sex,first,second\nFemale,1,0\nMale,0,1\n")
    run("init", "a.csv")

    assert "decision" not in tomllib.loads(Path("a.toml").read_text())
    assert "--decision" in run("audit", "a.toml").err


def test_text_from_the_data_cannot_become_a_setting(run):
    Path("a.csv").write_text('"sex\nadjust = true",hired\n"F\nseed = 3",1\n"M""\x07",0\n')

    assert not tomllib.loads(run("init", "a.csv", "-o", "-").out).keys() & {"adjust", "seed"}


def sizes_by_group(finished):
    groups = json.loads(finished.out)["analyses"][-1]["groups"]
    return {group["group"]: (group["selected"], group["n"]) for group in groups if group["n"]}


def test_a_pivot_table_is_taken_for_counts(run):
    Path("a.csv").write_text(
        "Count of ID,Column Labels,,\nRow Labels,Hired,Rejected,Grand Total\n"
        "Asian,,4,4\nBlack,10,90,100\nWhite,80,200,280\nGrand Total,90,294,384\n"
    )
    run("init", "a.csv")

    assert sizes_by_group(run("audit", "a.toml", "-o", "a.json", "--json")) == {
        "Asian": (0, 4),
        "Black": (10, 100),
        "White": (80, 280),
    }


def test_amounts_beside_a_decision_are_not_taken_for_counts(run):
    Path("a.csv").write_text("Sex,Status,Offer pay,Total pay\nFemale,Hired,50,60\nMale,Rejected,40,70\n")

    assert tomllib.loads(run("init", "a.csv", "-o", "-").out)["decision"] == "Status"


def test_ethnicity_joins_race(run):
    Path("Q1.2026 flow.csv").write_text(
        "Hispanic or Latino,Race,Status\nYes,,Hired\nYes,White,Rejected\nNo,White,Hired\nNo,Asian,Rejected\n"
    )

    assert 'fairstats audit "Q1.2026 flow.toml"' in run("init", "Q1.2026 flow.csv").err
    assert "Q1.2026 flow-report.pdf" in Path("Q1.2026 flow.toml").read_text()
    assert sizes_by_group(run("audit", "Q1.2026 flow.toml", "-o", "a.json", "--json")) == {
        "Hispanic or Latino": (1, 2),
        "White": (1, 1),
        "Asian": (0, 1),
    }


def switched_on(path, settings):
    Path(path).write_text(re.sub(rf"^# (?=({settings}) = )", "", Path(path).read_text(), flags=re.MULTILINE))


@pytest.mark.parametrize(
    ("header", "yes", "no", "declined", "withdrew"),
    [
        ("Status", "Hired", "Rejected", "Offer Declined", "Withdrew"),
        ("Stage,Reason", "Hired,", "Rejected,Skills", "Rejected,Declined offer", "Rejected,Candidate withdrew"),
        ("action_taken,denial_reason-1", "1,10", "3,4", "2,10", "4,10"),
    ],
)
def test_legal_choices_are_left_open_and_the_audit_asks(run, header, yes, no, declined, withdrew):
    women = [yes] * 20 + [declined] * 40 + [no] * 60 + [withdrew] * 90
    rows = [f"Female,{each}" for each in women] + [f"Male,{each}" for each in [yes] * 60 + [no] * 60]
    Path("a.csv").write_text("\n".join([f"Sex,{header}", *rows]))

    assert "TO DO" in run("init", "a.csv").err
    asked = run("audit", "a.toml", "-o", "a.json", "--json")
    assert asked.status == 2
    assert {each["code"] for each in json.loads(asked.out)["questions"]} == {
        "offer_counted_as_no",
        "undecided_counted_as_no",
    }
    switched_on("a.toml", "rejected|also_selected|drop|expected")
    assert sizes_by_group(run("audit", "a.toml", "-o", "a.json", "--json")) == {"Female": (60, 120), "Male": (60, 120)}


def test_its_lines_never_drop_the_offers_that_they_count(run):
    rows = ["Hired,", "Rejected,Skills", "Declined by Candidate,Offer Declined", "Declined by Candidate,Withdrew"]
    Path("a.csv").write_text("\n".join(["Sex,Stage,Reason", *(f"{sex},{row}" for sex in "FM" for row in rows)]))
    run("init", "a.csv")
    switched_on("a.toml", "also_selected|drop")

    assert sizes_by_group(run("audit", "a.toml", "-o", "a.json", "--json")) == {"F": (2, 3), "M": (2, 3)}


def test_subtotals_and_the_names_of_repeated_applicants_stay_out(run):
    rows = [f"Sales,Name {max(number, 5)},Female,Hired" for number in range(80)]
    Path("a.csv").write_text("\n".join(["Job,Name,Sex,Status", *rows[:9], "Sales Total,9,,", *rows[9:]]))
    text = run("init", "a.csv", "-o", "-").out

    assert "What the 80 rows hold" in text
    assert "Name 5" not in text


def test_other_data_do_not_replace_the_report_of_the_specs_own(run):
    Path("a.toml").write_text(
        'data = "export.csv"\noutput = "a.json"\ndecision = "Final Status"\nselected = "Hired"\n'
        'by = "Gender"\nask = false'
    )
    Path("next.csv").write_text("Gender,Final Status\nFemale,Hired\nMale,Rejected\n")
    run("audit", "a.toml")
    first = Path("a.json").read_text()

    assert "--output" in run("audit", "a.toml", "next.csv").err
    assert Path("a.json").read_text() == first
    assert run("audit", "a.toml", "next.csv", "-o", "b.json").status == 0
    assert run("audit", "a.toml", "export.csv").status == 0


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--sheet", "Q1", "--sheet", "Q2"], "--sheet takes one value"),
        (["--selected", "Not", "hired"], "double quotes"),
        (["--birth-date", "Age", "--age-at", "2026-01-01"], "--by age"),
    ],
)
def test_slips_on_the_command_line_are_refused(run, arguments, words):
    run("init", "export.csv")
    finished = run("audit", "export.toml", *arguments)

    assert finished.status == 2
    assert words in finished.err


def test_a_flag_that_displaces_the_specs_filter_says_so(run):
    Path("a.toml").write_text(run("init", "export.csv", "-o", "-").out.replace("# drop =", "drop ="))

    assert "whole drop line" in run("audit", "a.toml", "--drop", "Site=South", "-o", "a.json").err


def test_a_slip_in_the_spec_is_quoted(run):
    Path("a.toml").write_text('by = "Gender"\nadverse = True\n')

    assert "That line is: adverse = True" in run("audit", "a.toml").err


def test_a_gap_is_announced_and_can_be_filled_as_the_spec_says(run):
    Path("a.csv").write_text("sex,first,second\nFemale,1,0\nMale,0,1\n")

    assert "TO DO" in run("init", "a.csv").err
    Path("plain.csv").write_text("Sex,Status\nFemale,Hired\nMale,Rejected\n")
    assert "TO DO" not in run("init", "plain.csv").err
    text = Path("a.toml").read_text()
    assert "'first', 'second'" in text
    Path("a.toml").write_text(text.replace('# decision = "COLUMN"', 'decision = "first"'))
    assert sizes_by_group(run("audit", "a.toml", "-o", "a.json", "--json")) == {"Female": (1, 1), "Male": (0, 1)}
