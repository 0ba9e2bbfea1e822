"""Programs keep working, and stored files keep opening. Never edit a release's folder to make these pass."""

import json
from pathlib import Path

import jsonschema
import pytest

import fairstats
from fairstats.cli import app as command_line
from fairstats.report.json_text import json_schema
from tests.promises.surface import facts

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/public.txt"))
REPORTS = [path for each in RELEASES for path in sorted(each.iterdir()) if path.suffix in (".json", ".pdf", ".html")]
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.name)


def missing(stored, now, path=""):
    """The paths of stored values that are absent or different now."""
    if isinstance(stored, dict) and isinstance(now, dict):
        return [found for key, value in stored.items() for found in missing(value, now.get(key, ...), f"{path}.{key}")]
    if isinstance(stored, list) and isinstance(now, list) and len(stored) == len(now):
        return [found for pair in zip(stored, now, strict=True) for found in missing(*pair, path)]
    return [] if stored == now else [path]


def test_this_release_is_pinned():
    assert ".dev" in fairstats.__version__ or fairstats.__version__ in [release.name for release in RELEASES]


@each_release
def test_nothing_public_has_gone(release):
    assert set((release / "public.txt").read_text(encoding="utf-8").splitlines()) - facts() == set()


@each_release
def test_a_stored_spec_runs_to_the_same_findings(release):
    stored, now = json.loads((release / "result.json").read_bytes()), fairstats.audit(release / "spec.toml").to_dict()

    assert missing(stored["settings"], now["settings"]) == []
    assert (stored["rows"], stored["overview"]["findings"]) == (now["rows"], now["overview"]["findings"])


@each_release
@pytest.mark.parametrize("name", ["result.json", "report.pdf"])
def test_a_stored_result_opens_whole(release, name):
    stored = json.loads((release / "result.json").read_bytes())

    jsonschema.validate(stored, json_schema())
    assert missing(stored, fairstats.load(release / name).to_dict()) == []


@pytest.mark.parametrize(
    "release", [each for each in RELEASES if (each / "review.json").exists()], ids=lambda each: each.name
)
def test_a_stored_review_opens_whole_and_its_spec_runs(release):
    stored, now = json.loads((release / "review.json").read_bytes()), fairstats.review(release / "review.toml")

    assert missing(stored, fairstats.load(release / "review.pdf").to_dict()) == []
    assert [(each["audit"], each["group"], each["strength"]) for each in stored["conclusions"]] == [
        (each.audit, each.group, each.strength) for each in now.conclusions
    ]


@pytest.mark.parametrize("report", REPORTS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_stored_report_runs_again_to_the_same_figures_and_names_the_release_for_the_rest(report, run):
    # A public document from release 1.2 on has its spec beside it.
    spec = ["--spec", own] if (own := report.with_suffix(".spec.toml")).exists() else []
    finished = run("verify", report, report.parent / "applicants.csv", *spec, "--no-strict", "--json")
    outcome = json.loads(finished.out)

    assert (finished.status, outcome["data"]["status"], outcome["figures"]["status"]) == (0, "agrees", "agrees"), (
        outcome
    )
    # This release's own PDF is checked only in part where the libraries that typeset it differ.
    is_current = report.parent.name == fairstats.__version__
    assert outcome["complete"] or is_current or f"verify it with fairstats {report.parent.name}," in outcome["headline"]


def test_exit_statuses(run, monkeypatch):
    counts = ("compare", "A=48/80", "B=12/40", "--json")

    assert [run(*counts, *more).status for more in ((), ("--fail-on", "indicated"), ("C=2/1",))] == [0, 1, 2]
    monkeypatch.setattr(command_line.app, "main", lambda *_, **__: 1 / 0)
    assert run(*counts).status == 3
