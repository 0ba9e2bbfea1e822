"""The same behaviour whatever libraries, drives, shells and streams a machine has."""

import builtins
import errno
import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from fairstats.cli import app
from tests.variants import slow_except

COMPARE = ("compare", "A=12/40", "B=48/80")
AUDIT = ("audit", "data.csv", "--decision", "Hired", "--by", "Sex")
ASCII = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full, and file names of any bytes")


@pytest.fixture(autouse=True)
def data(run):
    Path("data.csv").write_text("Sex,Hired\n" + "F,yes\nF,no\nM,yes\nM,no\n" * 10)


@pytest.fixture
def without_pango(monkeypatch):
    monkeypatch.setattr("fairstats.report.pdf.has_head_start", lambda: False)
    real_import = builtins.__import__

    def failing(name, *args, **keywords):
        if name == "weasyprint":
            raise OSError("cannot load library 'libpango-1.0-0'")
        return real_import(name, *args, **keywords)

    monkeypatch.setattr(builtins, "__import__", failing)


def test_without_pango_the_demo_writes_html_and_says_how_to_get_a_pdf(run, without_pango):
    finished = run("demo")

    assert (finished.status, sorted(path.name for path in Path("fairstats-demo").iterdir())) == (
        0,
        ["applicants.csv", "audit.toml", "report.html"],
    )
    assert "report.pdf was not written. Writing a PDF needs the Pango library" in finished.err


def test_without_pango_a_spec_from_init_writes_html_and_points_out_an_earlier_pdf(run, without_pango):
    run("init", "data.csv")
    Path("data-report.pdf").write_text("earlier")
    finished = run("audit", "data.toml")

    assert (finished.status, Path("data-report.html").exists()) == (0, True)
    assert "data-report.pdf was not written; the file of that name is from an earlier run" in finished.err


def test_without_pango_a_review_writes_its_html(run, without_pango):
    audit = '[audits.Hires]\ndata = "data.csv"\ndecision = "Hired"\nby = "Sex"'
    Path("r.toml").write_text(f'output = ["r.pdf", "r.html"]\n{audit}')

    assert (run("review", "r.toml").status, Path("r.html").exists()) == (0, True)


def test_without_pango_a_spec_that_asks_only_for_a_pdf_is_refused(run, without_pango):
    Path("a.toml").write_text('data = "data.csv"\noutput = ["a.pdf", "a.json"]\ndecision = "Hired"\nby = "Sex"')

    assert (run("audit", "a.toml").status, Path("a.json").exists()) == (2, False)


@pytest.mark.parametrize(
    ("system", "conda", "cure"),
    [
        ("Windows", False, "pacman -S mingw-w64-ucrt-x86_64-pango"),
        ("Windows", True, "conda install -c conda-forge pango"),
        ("Darwin", False, "DYLD_FALLBACK_LIBRARY_PATH"),
        ("Linux", False, "Install it with `sudo "),
    ],
)
def test_without_pango_a_pdf_asked_for_by_flag_is_refused(run, without_pango, monkeypatch, system, conda, cure):
    monkeypatch.setattr("platform.system", lambda: system)
    monkeypatch.setattr("sys.prefix", str(Path.cwd()))
    if conda:
        Path("conda-meta").mkdir()
    finished = run(*AUDIT, "-o", "a.pdf", "-o", "a.html")

    assert (finished.status, Path("a.html").exists()) == (2, False)
    assert cure in finished.err


def test_a_drive_that_numbers_every_file_0(run, monkeypatch):
    real_stat = Path.stat

    def stat(path, **keywords):
        mode, _, *rest = real_stat(path, **keywords)
        return os.stat_result((mode, 0, *rest))

    monkeypatch.setattr(Path, "stat", stat)

    assert [run(*AUDIT, "-o", "a.json", "-o", "a.csv").status for _ in range(2)] == [0, 0]
    assert "is an input" in run(*AUDIT, "-o", Path("data.csv").absolute()).err


@pytest.mark.parametrize(
    "machine",
    [{"PYTHONIOENCODING": "cp1252"}, ASCII],
    ids=["code-page", "ascii-locale"],
)
def test_redirected_output_keeps_every_character(run, machine):
    pay = "".join(f"Łódź,{90 + number % 7}\n東京,{100 + number % 7}\n" for number in range(20))
    Path("pay.csv").write_text(f"Site,Płaca\n{pay}", encoding="utf-8")
    Path("a.toml").write_text('data = "pay.csv"\nby = "Site"\namount = "Płaca"', encoding="utf-8")

    def printed(*flags):
        command = [sys.executable, "-m", "fairstats", "audit", "a.toml", *flags]
        return subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | machine)

    summary = printed().stdout
    assert [text for text in ("Łódź", "東京", "−", "?") if text in summary] == ["Łódź", "東京", "−"]
    assert "Płaca" in printed("--by", "Town").stderr


@on_linux
def test_an_ascii_locale_does_not_limit_labels_or_file_names():
    Path("data.csv").write_text("Sex,Hired,Site\n" + "F,yes,Łódź\nM,no,Łódź\nF,no,Lyon\n", encoding="utf-8")
    flags = ("--keep", "Site=Łódź", "--split", "Site", "--per-split", "out", "--per-split-format", "csv")

    finished = subprocess.run(
        [sys.executable, "-m", "fairstats", *AUDIT, *flags],
        capture_output=True,
        encoding="utf-8",
        env=os.environ | ASCII,
    )

    assert (finished.returncode, Path("out/łódź.csv").exists()) == (0, True)
    assert "łódź.csv" in finished.stderr


@pytest.fixture
def on_windows(monkeypatch, capsys):
    """Run the command with its arguments as Windows hands them over, and click and fairstats told of that."""
    monkeypatch.setattr("click.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr("fairstats.cli.arguments.sys", SimpleNamespace(platform="win32"))
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(Path.cwd()))

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["fairstats", *arguments, "--resamples", "0", "--json"])
        assert app._status(None) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.mark.parametrize("text", ["~", "~/year", "Paid in $HOME", "*", "d?ta.csv"])
def test_windows_leaves_text_as_it_was_typed(on_windows, text):
    settings = on_windows(*AUDIT, "--title", text, "--notes", text)["settings"]

    assert (settings["title"], settings["notes"]) == (text, [text])


@pytest.mark.parametrize(
    ("typed", "read"),
    [("q*.csv", ["q1.csv", "q2.csv", "q[1].csv"]), ("~/q?.csv", ["q1.csv", "q2.csv"]), ("q[1].csv", ["q[1].csv"])],
)
def test_windows_expands_wildcards_in_data_paths(on_windows, typed, read):
    for number, name in enumerate(["q2.csv", "q1.csv", "q[1].csv"]):
        Path(name).write_text(Path("data.csv").read_text() + "F,yes\n" * number)

    assert [source["name"] for source in on_windows("audit", typed, *AUDIT[2:])["sources"]] == read


def test_windows_finds_the_home_folder_in_any_path(on_windows):
    Path("own").mkdir()
    Path("own/custom.css").write_text("/* house style */")

    on_windows(*AUDIT, "-o", "~/a.html", "--templates", "~/own")

    assert "house style" in Path("a.html").read_text(encoding="utf-8")


def test_printed_json_is_ascii(run):
    printed = run("compare", "Māori 🙂=12/40", "B=48/80", "--json", "-o", "a.json").out

    assert printed.isascii()
    assert json.loads(printed) == json.loads(Path("a.json").read_bytes())
    assert "Māori 🙂" in Path("a.json").read_text(encoding="utf-8")


@on_linux
@pytest.mark.parametrize(
    ("arguments", "redirection", "status"),
    slow_except(
        [
            (COMPARE, ">/dev/full", 2),
            ((*COMPARE, "--json"), ">&-", 2),
            ((*COMPARE, "-o", "a.json"), "2>/dev/full", 0),
            ((*COMPARE, "-o", "a.json"), "2>&-", 0),
            ((*COMPARE, "--fail-on", "indicated"), "2>/dev/full", 1),
            (("schema",), ">/dev/full 2>&1", 2),
            (("audit", "-", *AUDIT[2:]), "<&-", 2),
            (("--help",), ">/dev/full", 2),
            (("--version",), ">&-", 2),
            (("unknown",), "2>/dev/full", 2),
        ],
        (COMPARE, ">/dev/full", 2),
        (("--version",), ">&-", 2),
        (("unknown",), "2>/dev/full", 2),
    ),
)
def test_a_closed_or_full_stream_is_neither_a_finding_nor_a_fault(arguments, redirection, status):
    command = ["sh", "-c", f'"$@" {redirection}', "sh", sys.executable, "-m", "fairstats", *arguments]
    finished = subprocess.run(command, capture_output=True, text=True)

    assert finished.returncode == status
    assert "Traceback" not in finished.stderr


@pytest.mark.parametrize("arguments", slow_except([(("--help",),), (COMPARE,)], (("--help",),)))
def test_a_reader_that_has_left_does_not_change_the_status(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    finished = subprocess.run([sys.executable, "-m", "fairstats", *arguments], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)

    assert (finished.returncode, finished.stderr) == (0, b"")


@pytest.mark.parametrize("arguments", [("--help",), ("audit", "-h"), ("--version",), COMPARE])
def test_a_reader_that_has_left_on_windows(run, monkeypatch, arguments):
    def write(text):
        if text:
            raise OSError(errno.EINVAL, "Invalid argument")
        return real_write(text)

    real_write = sys.stdout.write
    monkeypatch.setattr(sys.stdout, "write", write)

    assert run(*arguments) == (0, "", "")


@on_linux
@pytest.mark.parametrize(
    "arguments",
    [
        (*AUDIT, "--title", "Caf\udce9", "-o", "a.json"),
        (*AUDIT, "--notes", "Caf\udce9", "-o", "a.md", "--json"),
        ("compare", "Caf\udce9=1/2", "B=1/2", "-o", "a.json"),
        ("init", "caf\udce9.csv", "-o", "a.toml"),
    ],
)
def test_an_argument_that_is_not_utf_8_is_bad_input(run, arguments):
    Path("caf\udce9.csv").write_bytes(Path("data.csv").read_bytes())
    finished = run(*arguments)

    assert (finished.status, list(Path().glob("a.*"))) == (2, [])
    assert "is not UTF-8" in finished.err or "not valid Unicode" in finished.err
