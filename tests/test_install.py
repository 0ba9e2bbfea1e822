"""The package works outside the checkout, however it is installed. These download their dependencies."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from functools import partial
from pathlib import Path
from urllib.parse import urljoin

import pytest
from pypdf import PdfReader

from tests.app.running import fetch, running

pytestmark = pytest.mark.install

ROOT = Path(__file__).parents[1]
UNPINNED = {name: value for name, value in os.environ.items() if name != "PIP_CONSTRAINT"}


def call(*command, folder=None, environment=UNPINNED):
    finished = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stdout[-4000:] + finished.stderr[-4000:]
    return finished.stdout


def install(folder, *requirements, python=sys.executable):
    call(sys.executable, "-m", "uv", "venv", "--python", python, folder / "venv")
    call(sys.executable, "-m", "uv", "pip", "install", "--python", folder / "venv", *requirements, folder=folder)
    return folder / "venv" / "bin"


def libraries(python, folder, *, subset):
    """An environment in which this Python finds HarfBuzz-Subset, or does not though the machine has it."""
    environment = dict(UNPINNED)
    if not subset:
        # The loader gives up at the first file of the right name.
        (folder / "libharfbuzz-subset.so.0").touch()
        environment["LD_LIBRARY_PATH"] = str(folder)
    script = "from weasyprint.text.ffi import harfbuzz_subset; print(harfbuzz_subset is not None)"
    assert call(python, "-c", script, environment=environment).strip() == str(subset)
    return environment


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """What is committed, as each kind of requirement. The wheel is built from the sdist."""
    clone = tmp_path_factory.mktemp("package") / "clone"
    call("git", "clone", "--quiet", ROOT, clone)
    call(sys.executable, "-m", "build", clone)
    built = {"wheel": next(clone.glob("dist/*.whl")), "sdist": next(clone.glob("dist/*.tar.gz"))}
    return built | {"git": f"git+{clone.as_uri()}", "clone": clone}


@pytest.mark.parametrize("kind", ["wheel", "sdist", "git"])
def test_each_kind_of_install_writes_and_verifies_a_pdf(sources, kind, tmp_path):
    fairstats = install(tmp_path, sources[kind]) / "fairstats"

    call(fairstats, "demo", folder=tmp_path)
    call(fairstats, "verify", "report.pdf", "applicants.csv", folder=tmp_path / "fairstats-demo")
    page = PdfReader(tmp_path / "fairstats-demo" / "report.pdf").pages[0].extract_text()
    assert "four-fifths" in page.replace("-\n", "-")


def test_the_app_runs_from_an_installed_wheel(sources, tmp_path):
    program = install(tmp_path, sources["wheel"]) / "fairstats"
    with running(tmp_path, program=[program]) as (_, address):
        page = fetch(address + "counts?group=White&selected=48&total=80&group=Black&selected=12&total=40")
        files = {path: fetch(urljoin(address, path)) for path in re.findall(r'(?:src|href)="(/[^"#]+)', page.decode())
                 if "/static/" in path or "/view/" in path or path.endswith(".pdf")}  # fmt: skip

        assert sorted(Path(path).suffix for path in files) == ["", ".css", ".js", ".pdf", ".svg"]
        assert sum(b"12 of 40" in content for path, content in files.items() if "/view/" in path) == 1
        assert len(fetch(address + "fonts/Regular.ttf")) > 100_000


def test_the_conda_environment_brings_its_own_pango(sources, tmp_path):
    prefix = tmp_path / "conda"
    call("micromamba", "create", "--yes", "--prefix", prefix, "--file", "environment.yml", folder=sources["clone"])
    script = "import weasyprint; print(open('/proc/self/maps').read())"
    loaded = re.findall(r"\S+/libpango\S+", call(prefix / "bin" / "python", "-c", script))

    assert {Path(library).parent for library in loaded} == {prefix / "lib"}
    call(prefix / "bin" / "fairstats", "demo", folder=tmp_path)
    call(prefix / "bin" / "fairstats", "verify", "report.pdf", "applicants.csv", folder=tmp_path / "fairstats-demo")


@pytest.mark.parametrize("subset", [True, False], ids=["with-harfbuzz-subset", "without"])
def test_a_pdf_is_the_same_twice_and_verifies_in_full(public_data, tmp_path, subset):
    environment = libraries(sys.executable, tmp_path, subset=subset)
    fairstats = partial(call, sys.executable, "-W", "error", "-m", "fairstats", environment=environment)
    data, settings = (
        public_data / "ricci.csv",
        "--score Combine --cutoff 70 --by Race --split Position --date 2026-03-02",
    )
    for name in ("a.pdf", "b.pdf"):
        fairstats("audit", data, *settings.split(), "-o", tmp_path / name)
    outcome = json.loads(fairstats("verify", tmp_path / "a.pdf", data, "--json"))

    assert (tmp_path / "a.pdf").read_bytes() == (tmp_path / "b.pdf").read_bytes()
    assert [(outcome[part]["status"], outcome[part]["limits"]) for part in ("data", "figures", "text")] == [
        ("agrees", [])
    ] * 3


def quick_suite(sources, folder, *requirements, python, subset):
    """Run the tests against the installed wheel, with no source beside them."""
    tools = install(folder, f"{sources['wheel']}[test]", *requirements, python=python)
    copy = shutil.copytree(sources["clone"], folder / "copy", ignore=shutil.ignore_patterns("fairstats", "*.egg-info"))
    if (ROOT.parent / "shared").is_dir():
        (folder / "shared").symlink_to(ROOT.parent / "shared")
    environment = libraries(tools / "python", folder, subset=subset)
    return call(tools / "pytest", "-q", "-n", "2", "--dist", "worksteal", "tests", folder=copy, environment=environment)


def test_the_oldest_python_and_dependencies_without_harfbuzz_subset(sources, tmp_path):
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    oldest = [each.replace(">=", "==") for each in declared]

    assert "passed" in quick_suite(sources, tmp_path, *oldest, python=os.environ["OLDEST_PYTHON"], subset=False)


def test_the_newest_python_with_harfbuzz_subset(sources, tmp_path):
    assert "passed" in quick_suite(sources, tmp_path, python=os.environ["NEWEST_PYTHON"], subset=True)
