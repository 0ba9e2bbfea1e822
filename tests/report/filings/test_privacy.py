"""A marker is planted in every cell, name and setting that is not for publication. No public output may hold it."""

import hashlib
import io
import re
import zipfile
from pathlib import Path

import pandas as pd
import pypdf
import pytest

import fairstats
from fairstats.results import public
from fairstats.spec import Spec
from tests.report.filings.documents import STATEMENTS, TERMS, carried_by
from tests.variants import slow_except

pytestmark = pytest.mark.filterwarnings("ignore::fairstats.errors.ReportWarning")

MARK = "quokka"
# A number cannot hold the marker, so these are looked for too: a cutoff, a rate of pay, a bonus and a day.
FIGURES = ("61.732", "17.389", "4321.09", "2026-01-19", "January 19", "19 January")
SEXES, RACES = ("Female", "Male"), ("White", "Black", "Hispanic")
LABELS = {"sex": SEXES, "race": RACES, "unit": ("North", "South"), "job": ("Clerk", "Driver", "Cook")}

# The settings in words that the preparer writes for each document. Any other, present or future, is private.
FRAME = {"organisation", "title", "period", "notes", "legend"}
OF_A_SUMMARY = {"preparer", "tool_description", "independence", "test_data_reason", "test_data_method"}
PUBLISHED = {
    "ll144": {*FRAME, *STATEMENTS, *OF_A_SUMMARY, "exclusion_reason"},
    "layoff": {"organisation", *TERMS},
    "uk-pay-gap": {*FRAME, "signatory"},
    "eu-pay-gap": {*FRAME, "signatory"},
}


def marked(name):
    return f"{name} {MARK}"


def person(number):
    def pick(values, step):
        return marked(values[number // step % len(values)])

    cells = {name: pick(LABELS[name], step) for name, step in (("sex", 1), ("race", 2), ("unit", 6), ("job", 12))}
    is_yes = number % 5 < 2
    cells |= {"id": marked(f"E{number}"), "remark": marked("on sick leave"), "veteran": pick(("V", "N"), 7)}
    cells |= {"screen": "yes" if is_yes or number % 3 else "no", "outcome": marked("in" if is_yes else "out")}
    cells |= {"status": marked("dismissed" if number % 41 == 3 else "active"), "day": "2026-02-01"}
    cells |= {"age": 30 + number % 4 * 9, "score": 40 + number % 50, "pay": 17.389 + number % 9, "hours": 1800}
    cells |= {"bonus": 4321.09 * (number % 3), "fte": 1, "full": marked("leave" if number == 20 else "full")}
    # One person's sex is not known, one's is another, and one is the only person of their race.
    cells |= {8: {"sex": marked("declined")}, 9: {"sex": marked("X")}, 10: {"race": marked("Asian")}}.get(number, {})
    return {marked(name): value for name, value in cells.items()}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp(MARK)
    people = pd.DataFrame(map(person, range(240)))
    people.pop(marked("veteran")).set_axis(people[marked("id")]).to_csv(folder / f"{MARK} self-id.csv")
    people[:120].to_csv(folder / f"{MARK}.csv", index=False)
    people[120:].to_excel(folder / f"{MARK}.xlsx", sheet_name=marked("sheet"), index=False)
    (folder / f"{MARK}.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')
    (folder / f"{MARK} templates").mkdir()
    return folder


def mapping(*names):
    more = {"sex": ("X",), "race": ("Asian",)}
    return {marked(name): {marked(each): each for each in (*LABELS[name], *more.get(name, ()))} for name in names}


def named(**columns):
    return {setting: marked(column) for setting, column in columns.items()}


OUTCOME = named(decision="outcome", selected="in", rejected="out")
LL144 = {"report": "ll144", **named(split="unit", score="score"), "map": mapping("sex", "race", "unit"), "resamples": 0}
PAY = {**named(amount="pay", bonus="bonus", control="age"), "map": mapping("sex", "race")}
EU = PAY | named(hours="hours", fte="fte", worker_category="job") | {"map": mapping("sex", "race", "job")}
ON_LEAVE = {marked("full"): {marked("full"): "Yes", marked("leave"): "No"}}
UK = PAY | {"report": "uk-pay-gap", "full_pay": marked("full"), "map": PAY["map"] | ON_LEAVE}
LAYOFF = OUTCOME | named(split="unit", age="age", job_title="job") | {"map": mapping("sex", "race", "unit", "job")}
DOCUMENTS = {
    "summary": (LL144 | OUTCOME | {"strata": marked("job")}, "summary"),
    "summary of scores": (LL144 | {"cutoff": 61.732}, "summary"),
    "summary of stages": (
        LL144 | OUTCOME | {"stage": marked("screen"), "score": None, "ignore": marked("score")},
        "summary",
    ),
    "hidden summary": (LL144 | OUTCOME | {"hide_under": 5}, "summary"),
    "listing": (LAYOFF | {"report": "layoff", "resamples": 0}, "listing"),
    "british": (UK, "summary"),
    "hidden british": (UK | {"hide_under": 5}, "summary"),
    "european": (EU | {"report": "eu-pay-gap"}, "summary"),
    "workers": (EU | {"report": "eu-pay-gap"}, "workers_copy"),
    "authority": (EU | {"report": "eu-pay-gap"}, "authority_copy"),
}


def planted(name, folder):
    """A real audit. Then every setting that can hold words, and that it did not use, is given the marker."""
    settings = {
        "by": [marked("sex"), marked("race"), marked("veteran")],
        "join": [{"data": folder / f"{MARK} self-id.csv", "on": marked("id")}],
        "drop": {marked("id"): [marked("E7")], marked("status"): [marked("dismissed")]},
        "keep": {marked("remark"): [marked("on sick leave")]},
        "label": {marked(column): marked("label") for column in ("sex", "unit", "job")},
        "logo": folder / f"{MARK}.svg",
        "templates": folder / f"{MARK} templates",
        "since": "2026-01-19",
        "decimal": "point",
        **named(id="id", unknown="declined", date_column="day"),
    }
    result = fairstats.audit([folder / f"{MARK}.csv", folder / f"{MARK}.xlsx"], **settings | DOCUMENTS[name][0])
    spec, unused = result._results.settings, {}
    for setting, field in Spec.model_fields.items():
        value = getattr(spec, setting)
        if "str" in repr(field.annotation) and not value and setting not in PUBLISHED[spec.report]:
            unused[setting] = {tuple: (MARK,), dict: {MARK: MARK}}.get(type(value), MARK)
    if spec.stage:
        del unused["furthest_stage"]  # It would change what the stages mean.
    assert {"yes_label", "var", "baseline", "benchmark"} <= unused.keys()
    return fairstats.AuditResult(result._results.model_copy(update={"settings": spec.model_copy(update=unused)}))


def contents(path):
    """All that a reader could take out of the file."""
    content = path.read_bytes()
    parts = [content]
    if path.suffix == ".docx":
        with zipfile.ZipFile(path) as archive:
            parts = [name.encode() + archive.read(name) for name in archive.namelist()]
    elif path.suffix == ".pdf":
        reader = pypdf.PdfReader(io.BytesIO(content))
        objects = [reader.get_object(number) for number in range(1, reader.trailer["/Size"])]
        streams = [each.get_data() for each in objects if isinstance(each, pypdf.generic.StreamObject)]
        # The rest of the streams are fonts and drawing instructions, whose numbers could be anything.
        parts = [each for each in streams if each.lstrip().startswith((b"{", b"<", b"spec_version"))]
        parts += [repr(objects).encode(), *(page.extract_text().encode() for page in reader.pages)]
    return " ".join(part.decode(errors="ignore") for part in parts)


def leaks(path, folder):
    hashes = [hashlib.sha256(each.read_bytes()).hexdigest()[:12] for each in folder.glob("*.*")]
    text = f"{path.name} {contents(path)}".lower()
    return [secret for secret in (MARK, *FIGURES, *hashes) if secret.lower() in text]


@pytest.mark.parametrize("name", slow_except(DOCUMENTS, *(name for name in DOCUMENTS if " of " not in name)))
def test_no_public_output_holds_a_marker(name, files, tmp_path):
    result, document = planted(name, files), DOCUMENTS[name][1]
    formats = ["html", "md", "docx", *["csv"] * bool(result.pay_gap)]
    written = [result.save(tmp_path / f"page.{extension}", document=document) for extension in formats]
    if not result.pay_gap:
        written += result.save_splits(tmp_path / "each", formats=formats, document=document)
    if name in ("hidden summary", "british", "european"):
        written += result.save_exhibits(tmp_path / "exhibits")

    assert len(written) > 3
    assert {path.name: found for path in written if (found := leaks(path, files))} == {}


@pytest.mark.parametrize("name", slow_except(DOCUMENTS, "listing", "british"))
def test_no_public_pdf_holds_a_marker(name, files, tmp_path):
    pdf = planted(name, files).save(tmp_path / "page.pdf", document=DOCUMENTS[name][1])

    assert '"schema_version"' in contents(pdf)
    assert leaks(pdf, files) == []


@pytest.mark.parametrize("extension", slow_except(["html", "docx", "pdf"], "html", "docx"))
def test_the_search_finds_what_an_analysis_holds(extension, files, tmp_path):
    result = fairstats.audit(files / f"{MARK}.csv", by=marked("sex"), score=marked("score"), cutoff=61.732, resamples=0)

    assert len(leaks(result.save(tmp_path / f"page.{extension}"), files)) == 3


@pytest.mark.parametrize("name", ["british", "european", "workers", "authority"])
def test_a_pay_gap_report_carries_no_count_and_no_figure_finer_than_it_prints(name, files, tmp_path):
    def numbers(node):
        if isinstance(node, dict | list):
            return [each for part in (node.values() if isinstance(node, dict) else node) for each in numbers(part)]
        return [node] if type(node) in (int, float) else []

    page = planted(name, files).save(tmp_path / "page.html", document=DOCUMENTS[name][1]).read_text("utf-8")
    figures = numbers(carried_by(page) | {"schema_version": None, "settings": None})

    assert len(figures) > 12
    assert all(type(each) is float and each == round(each, 3 + (abs(abs(each) - 0.05) < 0.001)) for each in figures)
    assert re.findall(r"\d+ (?:wom[ae]n|m[ae]n|employee|worker|people|row)", page.replace("than 5 women", "")) == []


def test_every_field_that_a_public_record_can_hold_was_chosen():
    """Whatever is added to a record is published. Add it here only if the law asks for it or the preparer writes it."""
    records = [each for each in vars(public).values() if isinstance(each, type) and hasattr(each, "template")]
    schemas = [record.model_json_schema() for record in records]
    parts = [part for schema in schemas for part in (schema, *schema["$defs"].values())]
    chosen = Path(__file__).with_name("public_fields.txt").read_text("utf-8").split()

    assert len(records) == 6
    assert sorted({name for part in parts for name in part["properties"]}) == chosen
