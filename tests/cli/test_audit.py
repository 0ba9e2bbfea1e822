import json
import subprocess
import sys
from pathlib import Path

import pytest

DATA = "Sex,Hired\n" + "F,yes\n" * 12 + "F,no\n" * 28 + "M,yes\n" * 48 + "M,no\n" * 32
AUDIT = ("audit", "data.csv", "--decision", "Hired", "--by", "Sex")


@pytest.fixture(autouse=True)
def data(run):
    Path("data.csv").write_text(DATA)


def files():
    return sorted(str(path) for path in Path().rglob("*"))


def test_json_stands_alone_on_standard_output(run):
    finished = run(*AUDIT, "--json", "-o", "out/result.json")

    assert json.loads(finished.out)["rows"] == {"read": 120, "analysed": 120, "excluded": {}}
    assert Path("out/result.json").read_text("utf-8") == finished.out
    assert f"Wrote {Path('out/result.json')}" in finished.err


def test_compare_gives_what_audit_gives(run):
    typed = json.loads(run("compare", "F=12/40", "M=48/80", "--json").out)["analyses"][0]["groups"]
    read = json.loads(run(*AUDIT, "--json").out)["analyses"][0]["groups"]

    assert [group | {"labels": None} for group in typed] == [group | {"labels": None} for group in read]


@pytest.mark.parametrize(
    ("findings", "status"), [(["indicated"], 1), (["ratio_only"], 0), (["ratio_only", "indicated"], 1)]
)
def test_fail_on_sets_the_status_and_still_writes(run, findings, status):
    assert run(*AUDIT, "-o", "a.md", *(f"--fail-on={finding}" for finding in findings)).status == status
    assert "0.50" in Path("a.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("audit", "missing.csv", *AUDIT[2:]), "missing.csv"),
        ((*AUDIT, "--by", "Race"), "Race"),
        (AUDIT[:4], "--by"),
        ((*AUDIT, "--alpha", "5"), "--alpha"),
        ((*AUDIT, "--treshold", "0.9"), "--threshold"),
        ((*AUDIT, "--fail-on", "indicted"), "Did you mean 'indicated'"),
        ((*AUDIT, "--fail-on", "error_rate_balance", "-o", "a.json"), "--actual"),
        ((*AUDIT, "-o", "a.rtf"), ".pdf"),
        ((*AUDIT, "-o", "a.json", "-o", "./a.json"), "twice"),
        ((*AUDIT, "-o", "a.json", "-o", "data.csv/a.json"), "Cannot write"),
        ((*AUDIT, "--listing", "a.pdf"), "--report layoff"),
        ((*AUDIT, "--per-split", "out"), "--split"),
        (("compare", "A=1/2", "B=3"), "Black=12/40"),
        (("availability", "A=1/2"), "--benchmark"),
    ],
)
def test_bad_input_exits_2_with_the_cure_and_writes_nothing(run, arguments, words):
    finished = run(*arguments)

    assert (finished.status, finished.out, files()) == (2, "", ["data.csv"])
    assert words in finished.err
    assert "Traceback" not in finished.err


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_no_output_replaces_an_input_under_any_name(run, link):
    link(Path("other.csv"), "data.csv")

    assert [run(*AUDIT, "-o", name).status for name in ("data.csv", "other.csv")] == [2, 2]
    assert Path("data.csv").read_text() == DATA


def test_a_failed_run_leaves_an_earlier_report_whole(run):
    Path("a.json").write_text("earlier")

    assert run(*AUDIT, "-o", "a.json", "-o", "new/a.html", "--logo", "missing.png").status == 2
    assert (Path("a.json").read_text(), files()) == ("earlier", ["a.json", "data.csv"])


def test_a_message_cannot_send_escape_sequences_to_the_terminal(run):
    assert "\x1b" not in run("audit", "\x1b[2Jx.csv", *AUDIT[2:]).err


def test_standard_input():
    command = [sys.executable, "-m", "fairstats", "audit", "-", *AUDIT[2:], "--json"]
    finished = subprocess.run(command, input=DATA.encode(), capture_output=True, check=True)

    assert json.loads(finished.stdout)["analyses"][0]["groups"][0]["impact_ratio"] == 0.5


def test_help_loads_no_heavy_library():
    finished = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "fairstats", "--help"], capture_output=True, text=True, check=True
    )

    assert "compare" in finished.stdout
    assert [name for name in ("numpy", "pandas", "pydantic", "jinja2") if f" {name}\n" in finished.stderr] == []


def test_the_demo_leaves_what_is_needed_to_run_it_again(run):
    assert run("demo").status == 0

    assert sorted(path.suffix for path in Path("fairstats-demo").iterdir()) == [".csv", ".html", ".pdf", ".toml"]
    assert run("audit", "fairstats-demo/audit.toml", "-o", "a.json", "--fail-on", "indicated").status == 1
