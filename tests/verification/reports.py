"""Made-up data, a report of each kind, and ways to tamper with one."""

import io
import json
import random
import re
import warnings
from pathlib import Path

import pypdf
from pypdf.generic import DecodedStreamObject, NameObject

import fairstats
from fairstats.verification.opening import RESULTS_OPENING

HIRING = {"decision": "hired", "by": "sex", "resamples": 500, "date": "2026-03-02"}
LL144 = HIRING | {"report": "ll144", "by": ["sex", "race"], "tool": "Screener"}
LAYOFF = HIRING | {"report": "layoff", "split": "unit", "job_title": "job", "age_thresholds": [40], "confirm": "hired"}
KINDS = {
    "standard": (HIRING, None),
    "hidden": (HIRING | {"by": "race", "hide_under": 10}, None),
    "summary": (LL144, "summary"),
    "layoff": (LAYOFF | {"by": [], "split": []}, "analysis"),
    "listing": (LAYOFF, "listing"),
}


def people(count=300, seed=1):
    draw = random.Random(seed)
    lines = ["sex,race,unit,job,age,hired,remark"]
    for number in range(count):
        sex = draw.choice(["Female", "Male"])
        race = "Asian" if number < 6 else draw.choice(["White", "Black or African American", "Hispanic or Latino"])
        hired = "yes" if draw.random() < (0.35 if sex == "Female" else 0.55) else "no"
        unit, job, age = draw.choice(["East", "West"]), draw.choice(["Clerk", "Driver"]), draw.choice([30, 45, 58])
        lines.append(f"{sex},{race},{unit},{job},{age},{hired},none")
    return "\n".join(lines) + "\n"


def saved(result, path, document=None):
    with warnings.catch_warnings(action="ignore", category=fairstats.ReportWarning):
        return result.save(path, document=document)


def make(kind, data, folder, extension):
    if kind == "compare":
        return saved(fairstats.compare({"White": (48, 80), "Black": (12, 40)}), folder / f"compare{extension}")
    if kind == "availability":
        result = fairstats.availability({"Black": (15, 405)}, benchmark=0.154)
        return saved(result, folder / f"availability{extension}")
    if kind == "split":
        result = fairstats.audit(data, **HIRING, split="unit", keep={"unit": ["West"]} if extension == ".pdf" else {})
        return next(path for path in result.save_splits(folder, formats=extension) if path.stem == "west")
    settings, document = KINDS[kind]
    result = fairstats.audit(data, **settings)
    if document in ("summary", "listing"):
        result.save(data.with_name(f"{kind}.json"))
    return saved(result, folder / f"{kind}{extension}", document)


def spec_for(kind, data):
    """The arguments with which a public document from `make` is verified."""
    return ["--spec", data.with_name(f"{kind}.json")] if kind in ("summary", "listing") else []


def with_results(report, folder, change):
    """A copy of the report whose results, and nothing else, have been through `change`."""

    def edited(text):
        results = json.loads(text)
        change(results)
        return json.dumps(results)

    if report.suffix == ".pdf":
        return with_attachment(report, folder, "results.json", edited)
    if report.suffix == ".json":
        return with_text(report, folder, edited)
    before, rest = report.read_text(encoding="utf-8").split(RESULTS_OPENING)
    results, after = rest.split("</script>")
    return with_text(report, folder, lambda _: f"{before}{RESULTS_OPENING}{edited(results)}</script>{after}")


def with_text(report, folder, change):
    original = report.read_text(encoding="utf-8")
    assert change(original) != original
    copy = Path(folder) / f"edited{report.suffix}"
    copy.write_bytes(change(original).encode())
    return copy


def claiming(version, page, folder):
    """A web page that names another release, in its text and in its results."""
    current = re.escape(fairstats.__version__)
    return with_text(page, folder, lambda text: re.sub(rf'(fairstats(": ?"| )){current}', rf"\g<1>{version}", text))


def with_pdf(report, folder, change):
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(report.read_bytes()))
    change(writer)
    writer.write(Path(folder) / "edited.pdf")
    return Path(folder) / "edited.pdf"


def with_attachment(report, folder, name, change):
    def edit(writer):
        names = writer.root_object["/Names"]["/EmbeddedFiles"]["/Names"]
        stream = names[names.index(name) + 1].get_object()["/EF"]["/F"]
        stream.set_data(change(stream.get_data().decode()).encode())

    return with_pdf(report, folder, edit)


def redraw(writer, change, page=0):
    content = writer.pages[page].get_contents().get_data().decode("latin-1")
    assert change(content) != content
    stream = DecodedStreamObject()
    stream.set_data(change(content).encode("latin-1"))
    writer.pages[page][NameObject("/Contents")] = writer._add_object(stream)


def with_visible_figure_changed(report, folder):
    """The first 4 in a table's cell becomes a 7; in a PDF, the first 4 on the first page, or else a 2."""
    if report.suffix == ".pdf":
        # The glyphs of the digits in Source Sans Pro.
        def seven(page):
            return page.replace("<0443>" if "<0443>" in page else "<0441>", "<0446>", 1)

        return with_pdf(report, folder, lambda pdf: redraw(pdf, seven))

    def edit(page):
        place = page.index("4", page.index("<td"))
        return f"{page[:place]}7{page[place + 1 :]}"

    return with_text(report, folder, edit)


def statuses(outcome):
    return tuple(check and check.status for check in (outcome.data, outcome.figures, outcome.text))


def places(check):
    return " | ".join(map(str, check.differences))
