"""A run leaves every output or none, and nothing that was not meant to be seen."""

import csv
import signal
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import docx
import openpyxl
import pypdf
import pytest

import fairstats

ROWS = [(sex, "White", hired, "Clerk", 45) for sex in ("Female", "Male") for hired in ("yes", "no")] * 12
SETTINGS = ("--decision", "Hired", "--by", "Sex", "--resamples", "0")
AUDIT = ("audit", "acme.csv", "zenith.xlsx", *SETTINGS)
EACH = (*AUDIT, "--split", "Employer", "--per-split", "out", "--per-split-format")


@pytest.fixture(autouse=True)
def data(run):
    header = ("Employer", "Sex", "Race", "Hired", "Job", "age")
    with Path("acme.csv").open("w", newline="") as file:
        csv.writer(file).writerows([header, *(("Acme", *row) for row in ROWS)])
    book = openpyxl.Workbook()
    book.active.title = "Zenith staff"
    for row in [header, *(("Zenith", *row) for row in ROWS)]:
        book.active.append(row)
    book.save("zenith.xlsx")


def files():
    return {path.as_posix(): path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.mark.parametrize(
    "outputs",
    [
        ("-o", "b.html", "-o", "b.html/c.md"),
        ("-o", "b.html/d/c.md", "-o", "b.html"),
        ("--split", "Employer", "--per-split", "a.json", "--per-split-format", "csv"),
        ("-o", f"new/{'b' * 300}.csv"),
    ],
)
def test_one_impossible_output_stops_them_all(run, outputs):
    before = files()

    assert (run(*AUDIT, "-o", "a.json", *outputs).status, files()) == (2, before)


@pytest.mark.parametrize("again", [("json", "--keep", "Employer=Acme"), ("csv",), ("csv", "--hide-under", "5")])
def test_an_earlier_report_does_not_stay_among_new_ones(run, again):
    run(*EACH, "json")
    before = files()
    finished = run(*EACH, *again)

    assert (finished.status, files()) == (2, before)
    assert "'zenith.json', which this run would not replace" in finished.err


@pytest.mark.parametrize("name", ["out/acme.csv", "out/index.html"])
@pytest.mark.parametrize("has_run", [True, False], ids=["edited", "never-ours"])
def test_a_split_report_replaces_nobodys_work(run, name, has_run):
    run(*EACH, "csv") if has_run else Path("out").mkdir()
    with Path(name).open("a") as file:
        file.write("Checked by counsel\n")
    before = files()
    finished = run(*EACH, "csv", "--title", "Second draft")

    assert (finished.status, files()) == (2, before)
    assert Path(name).name in finished.err


def test_unedited_split_reports_are_replaced(run):
    statuses = [run(*EACH, "md", "--title", title).status for title in ("First draft", "Second draft")]

    assert statuses == [0, 0]
    assert "Second draft" in Path("out/acme.md").read_text(encoding="utf-8")


def save_as_word_does(path):
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr(zipfile.ZipInfo("docProps/app.xml"), "<Properties/>")


@pytest.mark.parametrize("edit", [save_as_word_does, lambda path: docx.Document(path).save(path)])
def test_a_word_file_is_replaced_until_it_is_edited(run, edit):
    assert [run(*AUDIT, "-o", "a.docx").status for _ in range(2)] == [0, 0]
    edit("a.docx")
    before = files()
    finished = run(*AUDIT, "-o", "a.docx", "-o", "a.json")

    assert (finished.status, files()) == (2, before)
    assert "a.docx has been edited" in finished.err


@pytest.mark.parametrize(
    "arguments",
    [
        (*AUDIT, "--exhibits", "a", "--exhibits", "b"),
        (*EACH, "csv", "--per-split", "b"),
        ("init", "acme.csv", "-o", "a.toml", "-o", "b.toml"),
    ],
)
def test_a_second_place_is_not_taken_in_silence(run, arguments):
    before = files()
    finished = run(*arguments)

    assert (finished.status, files()) == (2, before)
    assert "takes one value" in finished.err


@pytest.mark.parametrize("key", ["per_split", "full_analysis", "listing", "workers_copy", "authority_copy"])
def test_a_review_refuses_an_output_that_it_cannot_write(run, key):
    Path("r.toml").write_text(f'{key} = "a.html"\ndata = "acme.csv"\nby = "Sex"\n[audits.Hires]\ndecision = "Hired"')

    assert f"cannot have {key!r}" in run("review", "r.toml").err


def test_other_files_may_share_the_folder_unless_counts_are_hidden(run):
    run(*AUDIT, "-o", "out/whole.json")

    assert [run(*EACH, "json").status for _ in range(2)] == [0, 0]
    assert "'whole.json'" in run(*EACH, "json", "--hide-under", "5").err
    assert run(*EACH, "json", "--hide-under", "5", "-o", "out/whole.json").status == 0


@pytest.mark.parametrize(
    ("arguments", "document"),
    [
        ((*EACH, "html", "--report", "ll144", "--by", "Race"), "out/acme.html"),
        ((*AUDIT, "--report", "ll144", "--by", "Race", "--keep", "Employer=Acme", "-o", "a.html"), "a.html"),
        ((*EACH, "html", "--report", "layoff", "--job-title", "Job"), "out/listings/acme-employee-listing.html"),
        pytest.param((*EACH, "pdf", "--report", "ll144", "--by", "Race"), "out/acme.pdf", marks=pytest.mark.slow),
    ],
)
def test_one_employers_filing_names_no_other_and_verifies(run, arguments, document):
    assert run(*arguments, "-o", "whole.json").status == 0
    content = Path(document).read_bytes()
    if document.endswith(".pdf"):
        pdf = pypdf.PdfReader(document)
        pages = "".join(page.extract_text() for page in pdf.pages).encode()
        content = pages + b"".join(copies[0] for copies in pdf.attachments.values())
    outcome = fairstats.verify(document, ["zenith.xlsx", "acme.csv"], spec="whole.json")

    assert b"zenith" not in content.lower()
    assert (outcome.data.status, outcome.figures.status, outcome.text.status) == ("agrees",) * 3


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal")
@pytest.mark.parametrize(
    ("second", "left"),
    [("stop", {"a": "earlier"}), ("lambda: setattr(shutil, 'copymode', stop) or b''", {"a": "new", "b": ""})],
    ids=["while-making", "while-writing"],
)
def test_sigterm_leaves_every_output_or_none(second, left):
    Path("out").mkdir()
    Path("out/a").write_text("earlier")
    script = (
        "import shutil, signal; from pathlib import Path; from fairstats.report.save import write_all;"
        "stop = lambda *_: signal.raise_signal(signal.SIGTERM);"
        f"write_all([(Path('out/a'), 'new'.encode), (Path('out/b'), {second})])"
    )

    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGTERM
    assert {path.name: path.read_text() for path in Path("out").iterdir()} == left


def test_any_thread_can_save():
    with ThreadPoolExecutor() as pool:
        assert pool.submit(fairstats.compare({"A": (1, 4), "B": (2, 4)}).save, "a.json").result().exists()


@pytest.mark.parametrize("name", ["a.csv", "a.md", "a.html", "a.xlsx"])
def test_control_characters_are_spelt_out(run, name):
    run("compare", "A\x1b[2J\x07\x9b\u202eZ=12/40", "B=48/80", "-o", name)
    if name == "a.xlsx":
        text = " ".join(str(cell.value) for sheet in openpyxl.load_workbook(name) for row in sheet for cell in row)
    else:
        text = Path(name).read_text(encoding="utf-8")

    assert "u001b" in text
    assert set(text) & set("\x1b\x07\x9b\u202e") == set()


def test_a_backup_says_that_it_holds_peoples_rows(run):
    done = run(*AUDIT, "-o", "a.json", "--backup", "proof")
    assert "holds people's rows" in done.err
    assert len(Path("proof/rows.csv").read_text().splitlines()) == 1 + 2 * len(ROWS)


def test_a_review_takes_its_backup_from_its_spec_or_a_flag(run):
    Path("r.toml").write_text('backup = "one"\n[audits.Hires]\ndata = "acme.csv"\ndecision = "Hired"\nby = "Sex"\n')
    run("review", "r.toml")
    run("review", "r.toml", "--backup", "two")
    assert Path("one/tests.csv").read_text() == Path("two/tests.csv").read_text()


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (("--hide-under", "5", "-o", "a.json"), "--hide-under"),
        (("-o", "proof/rows.csv"), "rows.csv"),
        (("--exhibits", "proof"), "a folder of its own"),
        (("--split", "Employer", "--per-split", "."), "a folder of its own"),
        (("--by", "Race", "--report", "ll144", "-o", "proof/summary.html"), "a folder of its own"),
    ],
)
def test_a_backup_is_refused_where_it_could_get_out(run, flags, said):
    before, done = files(), run(*AUDIT, "--backup", "proof", *flags)
    assert (done.status, said in done.err) == (2, True), done.err
    assert files() == before


def test_a_run_with_split_reports_and_a_worksheet_can_be_repeated(run, tmp_path):
    rows = [f"E{at},{'AB'[at // 2 % 2]},{'FM'[at % 2]},{40_000 + 5_000 * (at % 2) + 37 * at}\n" for at in range(80)]
    (tmp_path / "pay.csv").write_text("Id,Site,Sex,Pay\n" + "".join(rows), "utf-8")
    flags = "--amount Pay --by Sex --split Site --id Id --remedy --raises r.csv --per-split out --per-split-format json"

    assert [run("audit", "pay.csv", *flags.split()).status for _ in range(2)] == [0, 0]
