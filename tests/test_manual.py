"""The manual's examples run, in the folder that `fairstats demo` leaves, with the example audits beside them."""

import doctest
import re
import runpy
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest

import fairstats
from fairstats.api.demo import write_demo
from fairstats.api.review import plan_review
from fairstats.spec import Spec, parse_settings
from fairstats.spec.file import read_spec_file
from tests.variants import slow_except

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "reports" / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def pages_with(language, quick=None):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize(
        "page", slow_except(pages, quick) if quick else pages, ids=lambda page: str(page.relative_to(ROOT))
    )


@pytest.fixture
def folder(run):
    write_demo(Path())
    shutil.copytree(ROOT / "reports", "reports", ignore=shutil.ignore_patterns("out"))


@pages_with("sh", quick=ROOT / "docs" / "results.md")
def test_commands(page, run, folder):
    for line in "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines():
        program, *arguments = shlex.split(line, comments=True)
        finished = run(*arguments)

        assert (program, finished.status) == ("fairstats", int("# exits 1" in line)), (line, finished.err)


@pages_with("pycon")
def test_python(page, folder):
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks(page, "pycon")), {}, page.name, None, 0)
    outcome = doctest.DocTestRunner().run(examples)

    assert outcome.attempted > 0 == outcome.failed


@pages_with("toml")
def test_specs(page, tmp_path):
    for block in blocks(page, "toml"):
        (path := tmp_path / "spec.toml").write_text(block, encoding="utf-8")
        stated = tomllib.loads(block)

        if "audits" in stated:
            assert plan_review(path, {}).audits.keys() == stated["audits"].keys()
        else:
            assert parse_settings(read_spec_file(path).settings).model_fields_set <= stated.keys()


def test_no_example_escapes_these_tests():
    assert [page.name for page in PAGES if blocks(page, "(?:python|console|bash|shell)")] == []


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\(([^):#]*)(?:#([^)]+))?\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            if path.startswith("../fairstats/"):  # Run against a wheel, these tests have no source beside them.
                target = Path(fairstats.__file__).parent / path.removeprefix("../fairstats/")
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, path, anchor))

    assert broken == []


def test_the_readme_lists_every_page():
    table = (ROOT / "README.md").read_text("utf-8").partition("## Manual")[2]

    assert set(re.findall(r"\(docs/(.+?)\)", table)) == {page.name for page in (ROOT / "docs").glob("*.md")}


def test_the_help_of_audit_opens_with_a_dozen_flags_and_gives_every_setting_once(run):
    options = run("audit", "--help").out.partition("Most audits need only these:\n")
    first, _, rest = options[2].partition("\n\n")
    usual, others = (re.findall(r"^  (?:-\w, )?--([\w-]+)", text, re.MULTILINE) for text in (first, rest))

    assert not re.search(r"^  --", options[0], re.MULTILINE)
    assert len(usual) == 12
    assert {"decision", "amount", "by", "output"} <= set(usual)
    assert {(usual + others).count(name.replace("_", "-")) for name in Spec.model_fields} == {1}


def test_the_settings_page_is_current():
    script = runpy.run_path(str(ROOT / "scripts" / "settings_page.py"))

    assert script["PAGE"].read_text(encoding="utf-8") == script["page"]()
