"""Whatever a report claims about itself, status 0 needs all that it shows to have been checked."""

import json
import re

import pytest
from PIL import Image

import fairstats
from fairstats.spec import Spec
from tests.variants import slow_except
from tests.verification.reports import (
    HIRING,
    claiming,
    places,
    redraw,
    with_attachment,
    with_pdf,
    with_results,
    with_text,
)


def first_line(finished):
    return finished.out.partition("\n")[0]


def reworded(page):
    return re.sub(r'(<p class="headline">).*?</p>', r"\1No gap was found.</p>", page, count=1, flags=re.DOTALL)


def white_patch(pdf):
    redraw(pdf, lambda page: f"q\n{page}\nQ 1 1 1 rg 50 80 500 680 re f", 1)


@pytest.mark.parametrize("version", ["1.1.0", "99.0"])
def test_a_reworded_conclusion_under_another_version_does_not_pass(run, report, data, tmp_path, version):
    forged = claiming(version, with_text(report("standard", ".html"), tmp_path, reworded), tmp_path)

    finished = run("verify", forged, data)

    assert finished.status == 1
    assert first_line(finished) == (
        "NOT VERIFIED: no difference found, but the text could not be checked; "
        f"verify it with fairstats {version}, which the report names."
    )
    assert not fairstats.verify(forged, data)


def test_only_no_strict_passes_what_could_not_be_checked_and_it_passes_no_difference(run, report, data, tmp_path):
    def statuses(path):
        return [run("verify", path, data, *flags).status for flags in ((), ("--strict",), ("--no-strict",))]

    honest = report("standard", ".html")

    assert statuses(honest) == [0, 0, 0]
    assert statuses(older := claiming("1.1.0", honest, tmp_path)) == [1, 1, 0]
    assert [bool(fairstats.verify(older, data, strict=strict)) for strict in (True, False)] == [False, True]
    assert statuses(edited := with_text(honest, tmp_path, reworded)) == [1, 1, 1]
    assert first_line(run("verify", edited, data)) == "DIFFERENCES FOUND in the text."
    assert not fairstats.verify(edited, data, strict=False)


PDF_CLAIMS = {
    "nothing": lambda _: None,
    "another release": lambda r: r["versions"].update(fairstats="1.1.0"),
    "another typesetter": lambda r: r["versions"].update(weasyprint="60.0"),
    "templates": lambda r: r["settings"].update(templates="house"),
    "a logo": lambda r: r["settings"].update(logo="logo.png"),
    "a baseline": lambda r: r["settings"].update(baseline="before.pdf"),
}


@pytest.mark.parametrize("claim", slow_except(PDF_CLAIMS, "nothing", "another release"))
def test_a_white_patch_over_a_table_does_not_pass(run, report, tmp_path, claim):
    patched = with_pdf(report("compare", ".pdf"), tmp_path, white_patch)

    assert run("verify", with_results(patched, tmp_path, PDF_CLAIMS[claim])).status == 1


def with_invented_changes(results):
    results["settings"]["baseline"], results["changes"] = "before.json", []


def under(edit, **versions):
    def claimed(results):
        results["versions"].update(versions)
        edit(results)

    return claimed


def first_group(results):
    return results["analyses"][0]["groups"][0]


def with_interval_moved(results):
    first_group(results)["bootstrap_interval"][1] += 0.005


FORGED_RESULTS = {
    "changes from a baseline that is not given": with_invented_changes,
    "changes with no baseline": lambda r: r.update(changes=[]),
    "conclusions left out, as release 1.0 did": under(lambda r: r.pop("conclusions"), fairstats="1.0.0"),
    "a test left out": under(lambda r: first_group(r).pop("p_yates"), fairstats="1.0.0"),
    "a field of a later release": under(lambda r: r.update(verdict="fair"), fairstats="99.0"),
    "a warning added": under(lambda r: r["caveats"].append({"code": "x", "text": "Fair."}), fairstats="1.1.0"),
    "groups in another order": under(lambda r: r["analyses"][0]["groups"].reverse(), fairstats="1.1.0"),
    "an interval moved a little, under another NumPy": under(with_interval_moved, numpy="1.26.0"),
    "a remark as a version": lambda r: r["versions"].update(scipy="1.17. No gap was found"),
    "a remark as a library": lambda r: r["versions"].update({"No gap was found in": "2026"}),
    "a library left out": lambda r: r["versions"].pop("numpy"),
    "a fingerprint withheld for no reason": lambda r: r["sources"][0].update(sha256="withheld"),
    "the same, by another release": under(lambda r: r["sources"][0].update(sha256="withheld"), fairstats="99.0"),
    "a second input": lambda r: r["sources"].append(r["sources"][0]),
}


@pytest.mark.parametrize("forgery", FORGED_RESULTS)
def test_no_claim_switches_a_check_off(run, report, data, tmp_path, forgery):
    forged = with_results(report("standard", ".json"), tmp_path, FORGED_RESULTS[forgery])

    assert run("verify", forged, data).status == 1


def test_typed_counts_cannot_pass_for_a_file(report, tmp_path):
    forged = with_results(report("compare", ".json"), tmp_path, lambda r: r["sources"][0].update(name="payroll.csv"))

    assert "payroll.csv" in places(fairstats.verify(forged).figures)


def test_a_correction_is_offered_only_for_the_same_data_under_another_release(report, data, tmp_path):
    def outcome(version, given):
        edit = under(lambda r: first_group(r).update(impact_ratio=0.9), fairstats=version)
        return fairstats.verify(with_results(report("standard", ".json"), tmp_path, edit), given, strict=False)

    (other := tmp_path / "other.csv").write_text(data.read_text() + "\n")
    older = outcome("1.0.0", data)

    assert not older
    assert older.summary().startswith("DIFFERENCES FOUND in the figures; verify it with fairstats 1.0.0, which")
    assert "Only fairstats 1.0.0 can tell a correction from an edit." in older.correction
    assert [outcome(fairstats.__version__, data).correction, outcome("1.0.0", other).correction] == [None, None]


TABLE = {"sex": ["F", "M"], "hired": [18, 36], "promoted": [9, 12], "n": [60, 60]}
AUDITS = {"Hires": {"decision": "hired"}, "Promotions": {"decision": "promoted"}}
# None of these has any effect on the rest of a result, so a report with other ones is as honest.
FREE = {"title", "organisation", "period", "preparer", "notes", "detail", "legend", "signature", "var"}


def review(**settings):
    return fairstats.review({"data": TABLE, "by": "sex", "total": "n", "resamples": 0, "audits": AUDITS} | settings)


@pytest.mark.parametrize("extension", slow_except([".json", ".html", ".pdf"], ".json", ".html"))
def test_a_review_whose_alpha_was_edited_and_saved_again_differs(tmp_path, extension):
    honest = review(alpha=0.000001).save(tmp_path / "review.json")
    edited = with_results(honest, tmp_path, lambda r: r["settings"].update(alpha=0.05))

    outcome = fairstats.verify(fairstats.load(edited).save(tmp_path / f"forged{extension}"), TABLE, strict=False)

    assert fairstats.verify(honest, TABLE)
    assert not outcome
    assert "settings.alpha: the report has 1e-06; expected 0.05" in places(outcome.figures)


def other_value(name, value):
    """One that the setting takes, and that is not this."""
    candidates = [True, False, 0.7, 0.01, 7, 500, "2020-01-02", "x", ["x"], [50], {"x": "y"}, {"x": ["y"]}, "sex"]
    candidates += [{"x": {"y": 0.5}}, {"x": {"y": {"z": 0.5}}}, {"x": [40]}, {"x": {"y": "z"}}, {"x": {"y": ["z"]}}]
    candidates += [[{"data": "x.csv", "on": "x"}], ";", ",", "utf-8"]
    choices = re.findall(r"'([\w.,-]+)'", str(Spec.model_fields[name].annotation))
    for candidate in (*choices, *candidates):
        try:
            found = Spec.model_validate({name: candidate}).model_dump(mode="json").get(name)
        except (ValueError, TypeError):
            continue
        if found not in (value, None, [], {}):
            return found
    pytest.fail(f"give another value for {name}")


def is_passed(path):
    try:
        return bool(fairstats.verify(path, TABLE))
    except fairstats.InputError:
        return False


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    path = review(threshold=0.9).save(tmp_path_factory.mktemp("review") / "review.json")
    assert is_passed(path)
    return path


def passing_edits(stored, folder, names, settings_in):
    def edit(name):
        return lambda r: settings_in(r).update({name: other_value(name, settings_in(r).get(name))})

    return {name for name in names if is_passed(with_results(stored, folder, edit(name)))}


def test_each_setting_of_a_review_must_be_the_one_that_it_ran_with(stored, tmp_path):
    assert passing_edits(stored, tmp_path, Spec.model_fields, lambda r: r["settings"]) == FREE
    assert not is_passed(with_results(stored, tmp_path, lambda r: r["settings"].update(threshold=0.8)))


def test_no_audit_can_state_its_own_value_of_a_setting_of_the_whole_review(stored, tmp_path):
    whole = ("alpha", "date", "hide_under", "baseline", "logo", "templates", "paper", "pdf", "spelling")

    assert passing_edits(stored, tmp_path, whole, lambda r: r["audits"]["Hires"]["settings"]) == set()
    assert not is_passed(with_results(stored, tmp_path, lambda r: r["audits"]["Hires"]["versions"].update(numpy="1")))


@pytest.mark.slow
def test_an_audit_whose_setting_was_edited_passes_only_as_what_that_setting_gives(stored, tmp_path):
    def hires(results):
        return results["audits"]["Hires"]

    before = hires(json.loads(stored.read_text()))

    for name in passing_edits(stored, tmp_path, Spec.model_fields, lambda r: hires(r)["settings"]):
        own = {name: other_value(name, before["settings"].get(name))}
        honest = review(threshold=0.9, audits=AUDITS | {"Hires": AUDITS["Hires"] | own})
        assert hires(honest.to_dict()) == before | {"settings": before["settings"] | own}


def test_a_review_records_only_the_defaults_that_an_audit_ran_with(tmp_path):
    audits = {
        "Hires": AUDITS["Hires"] | {"seed": 2, "threshold": 0.7},
        "Promotions": AUDITS["Promotions"] | {"seed": 3},
    }
    result = review(seed=1, threshold=0.9, audits=audits)

    assert [result.to_dict()["settings"][name] for name in ("seed", "threshold", "by")] == [0, 0.9, ["sex"]]
    assert is_passed(result.save(tmp_path / "review.html"))


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["review", "audit"])
def test_each_setting_in_an_attached_spec_must_be_that_of_the_results(tmp_path, kind):
    result = review() if kind == "review" else fairstats.audit(TABLE, decision="hired", total="n", by="sex")
    names = []

    def edit(spec):
        names.extend(re.findall(r"^(\w+) = ", spec, flags=re.MULTILINE))
        return re.sub(r"^(\w+) = .*", r'\1 = "other"', spec, flags=re.MULTILINE)

    outcome = fairstats.verify(
        with_attachment(result.save(tmp_path / "report.pdf"), tmp_path, "spec.toml", edit), TABLE
    )

    assert len(names) > 20
    assert sorted(each.where.rpartition("; ")[2] for each in outcome.figures.differences) == sorted(names)


@pytest.mark.parametrize("extension", slow_except([".html", ".pdf"], ".html"))
def test_an_honest_report_passes_with_its_logo_templates_and_baseline_under_any_names(data, tmp_path, extension):
    Image.new("RGB", (90, 20), "navy").save(logo := tmp_path / "logo.png")
    (templates := tmp_path / "house").mkdir()
    (templates / "custom.css").write_text("h1 { color: red }")
    given = {
        "logo": logo,
        "templates": templates,
        "baseline": fairstats.audit(data, **HIRING).save(tmp_path / "a.json"),
    }
    path = fairstats.audit(data, **HIRING, **given).save(tmp_path / f"report{extension}")
    given = {name: at.rename(at.with_name(f"their-{at.name}")) for name, at in given.items()}

    assert fairstats.verify(path, data, **given)
    for lacking in given:
        outcome = fairstats.verify(path, data, **given | {lacking: None})
        assert (bool(outcome), outcome.agrees) == (False, True)
