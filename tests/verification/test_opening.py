"""Reopening a result, and refusing what is not one."""

import json
import random
import zlib
from pathlib import Path

import pytest

import fairstats
from fairstats.verification import limits
from tests.variants import slow_except
from tests.verification.reports import HIRING, spec_for, statuses, with_attachment, with_pdf, with_results, with_text


@pytest.mark.parametrize("extension", slow_except([".json", ".html", ".pdf"], ".json", ".html"))
@pytest.mark.parametrize("kind", slow_except(["standard", "hidden"], "standard"))
def test_load_gives_back_the_result_whatever_the_file_is_called(report, tmp_path, kind, extension):
    (tmp_path / "exhibit").write_bytes(report(kind, extension).read_bytes())

    result = fairstats.load(tmp_path / "exhibit")

    assert result.to_dict() == json.loads(report(kind, ".json").read_text())
    assert result.save(tmp_path / "again.html").read_bytes() == report(kind, ".html").read_bytes()


def test_load_passes_over_later_fields_and_reads_utf_16(report, tmp_path):
    edited = with_results(report("compare", ".json"), tmp_path, lambda r: r["analyses"][0].update(later=1))
    edited.write_bytes(edited.read_text().encode("utf-16"))

    assert fairstats.load(edited).findings == {"indicated"}


def test_load_refuses_a_summary_and_protects_its_file(report):
    with pytest.raises(fairstats.InputError, match="carries only what it shows"):
        fairstats.load(report("summary", ".html"))
    with pytest.raises(fairstats.InputError, match="would be overwritten"):
        fairstats.load(report("compare", ".json")).save(report("compare", ".json"))


def test_settings_cannot_name_a_file_to_read_or_write(run, report, data, tmp_path):
    (tmp_path / "house").mkdir()
    (tmp_path / "house" / "standard.html").write_text("{{ planted.template }}")
    planted = {"templates": "house", "logo": "missing.png", "output": ["out.html"], "data": "other.csv"}
    edited = with_results(report("standard", ".html"), tmp_path, lambda r: r["settings"].update(planted))
    before = set(tmp_path.rglob("*"))

    finished = run("verify", edited, data)
    loaded = fairstats.load(edited)

    said = " ".join(finished.out.split())
    assert (finished.status, "settings.output" in said, "own templates" in said) == (1, True, True)
    assert set(tmp_path.rglob("*")) == before
    assert [loaded.to_dict()["settings"][name] for name in ("templates", "logo")] == [None, None]
    assert "Female" in loaded.save("again.html").read_text()


def test_data_are_never_read_as_a_spec(run, report, data):
    Path("audit.toml").write_text(f'data = "{data.as_posix()}"\noutput = "out.json"\n')

    assert run("verify", report("standard", ".json"), "audit.toml").status == 1
    assert not Path("out.json").exists()


@pytest.mark.parametrize("flags", [(), ("--json",)])
def test_a_reports_strings_cannot_act_on_the_terminal(run, report, data, tmp_path, flags):
    noise = "\x1b[2J\x9b\u202e\r\nText: agrees."

    def edit(results):
        results["analyses"][0]["groups"][0]["group"] = results["versions"]["fairstats"] = noise
        results["sources"][0].update(name=noise, sha256=noise)
        results[noise] = noise

    finished = run("verify", with_results(report("standard", ".html"), tmp_path, edit), data, *flags)

    assert finished.status == 1
    assert not set(finished.out + finished.err) & set("\x1b\x9b\u202e\r")
    assert "\nText: agrees" not in finished.out


def setting(**values):
    return lambda path, folder: with_results(path, folder, lambda results: results["settings"].update(values))


def text(change):
    return lambda path, folder: with_text(path, folder, change)


def cut_short(path, folder):
    (folder / "cut.pdf").write_bytes(path.read_bytes()[:3000])
    return folder / "cut.pdf"


def without_attachments(pdf):
    del pdf.root_object["/Names"], pdf.root_object["/AF"]


def inflating(pdf):
    stream = pdf.root_object["/AF"][0].get_object()["/EF"]["/F"]
    stream._data = zlib.compress(bytes(limits.LARGEST_ATTACHMENTS + 1), 1)


BAD = {
    "no file": (".json", lambda _, folder: folder / "missing.pdf", "Cannot read"),
    "a folder": (".json", lambda _, folder: folder, "Cannot read"),
    "a table": (".json", text(lambda _: "sex,hired\n"), "not a fairstats report"),
    "other JSON": (".json", text(lambda _: '{"a": 1}'), "not a fairstats report"),
    "half of it": (".json", text(lambda whole: whole[:500]), "not valid JSON"),
    "a newer schema": (".json", text(lambda _: '{"schema_version": 2}'), "upgrade fairstats"),
    "a repeated field": (".json", text(lambda whole: whole.replace('"z":', '"z": 0, "z":')), "given twice"),
    "NaN": (".json", text(lambda whole: whole.replace('"z":', '"y": NaN, "z":')), "NaN"),
    "infinity": (".json", text(lambda whole: whole.replace('"z":', '"y": 1e999, "z":')), "too large"),
    "deep nesting": (".json", text(lambda _: '{"a":' + "[" * 100_000), "not valid JSON"),
    "endless resamples": (".json", setting(resamples=10**12), "--resamples"),
    "endless columns": (".json", setting(by=[f"c{number}" for number in range(5_000)]), "more than 100 entries"),
    "a cut PDF": (".pdf", cut_short, "damaged"),
    "an encrypted PDF": (".pdf", lambda *both: with_pdf(*both, lambda pdf: pdf.encrypt("secret")), "encrypted"),
    "no attachments": (".pdf", lambda *both: with_pdf(*both, without_attachments), "no attachment named"),
    "an inflating attachment": (".pdf", lambda *both: with_pdf(*both, inflating), "unpacks to far more"),
    "an empty attachment": (".pdf", lambda *both: with_attachment(*both, "results.json", lambda _: "[]"), "not a"),
}


@pytest.mark.parametrize("case", BAD)
def test_bad_input_has_status_2_and_a_cause(run, report, tmp_path, case):
    extension, spoil, cause = BAD[case]

    finished = run("verify", spoil(report("compare", extension), tmp_path))

    assert (finished.status, finished.out) == (2, "")
    assert cause in finished.err


def test_settings_that_ask_for_hours_of_work_are_refused(report, tmp_path):
    table = {"sex": ["F", "M"] * 600, "hired": [1, 0] * 600, "unit": [number // 2 for number in range(1200)]}
    edited = setting(resamples=1_000_000, split=["unit"])(report("standard", ".json"), tmp_path)

    with pytest.raises(fairstats.InputError, match="more simulation"):
        fairstats.verify(edited, table)


def test_results_too_long_to_typeset_leave_the_text_unchecked(report, tmp_path):
    edited = setting(title="x" * 100_000)(report("compare", ".pdf"), tmp_path)

    assert "too long to typeset" in fairstats.verify(edited).text.explanation


def slots(node):
    for key, value in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        yield node, key
        yield from slots(value)


@pytest.mark.parametrize("seed", slow_except(range(40), 0, 1, 2, 3))
def test_any_value_anywhere_gives_an_outcome_or_a_refusal(run, report, data, tmp_path, seed):
    draw = random.Random(seed)
    kind = draw.choice(["standard", "compare", "availability", "summary", "split"])

    def spoil(results):
        node, key = draw.choice(list(slots(results)))
        node[key] = draw.choice([None, -1, 10**40, 1e300, "x", [], {}, [[]], [{}], {"a": []}, True])

    given = [data] if kind not in ("compare", "availability") and draw.random() < 0.6 else []
    finished = run("verify", with_results(report(kind, ".html"), tmp_path, spoil), *given, *spec_for(kind, data))

    assert finished.status in (0, 1, 2), finished.err


def test_an_audit_with_every_question_verifies(data, tmp_path):
    settings = HIRING | {"score": "age", "strata": "unit", "control": "job", "benchmark": {"Female": 0.5}}
    path = fairstats.audit(data, **settings, actual="remark", actual_yes="none").save(tmp_path / "report.html")

    assert statuses(fairstats.verify(path, data)) == ("agrees", "agrees", "agrees")
