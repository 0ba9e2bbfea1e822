"""Advice goes to whoever ran the audit. A document holds only what bears on its reading."""

import re
from pathlib import Path

import pytest

import fairstats
from fairstats.messages import catalogue
from fairstats.report.html import render_html
from tests.report.filings.documents import FILINGS, page
from tests.report.samples import SAMPLES, sample, text_of

FLAG = r"(?<![\w-])--[a-z]{2}|\b(?:map|drop|keep|selected|cutoff|ethnicity|bands|blank) setting\b"
VERBS = "check|give|merge|remove|correct|run|compare|name|say|join|gather|write|list|leave it|count each"
ORDER = rf"(?:^|[.:;,] )(?:{VERBS}) "


def test_no_stored_sentence_for_the_reader_is_advice():
    shown = [each.get(part, "") for each in catalogue("caveats").values() for part in ("text", "without_counts")]
    shown = [text for each in shown for text in (each.values() if isinstance(each, dict) else [each])]
    sentences = [" ".join(text.split()) for text in (*shown, *catalogue("reasons").values())]

    assert [text for text in sentences if re.search(f"{FLAG}|{ORDER}", text, re.IGNORECASE)] == []


@pytest.mark.parametrize("name", [*SAMPLES, *FILINGS])
def test_no_document_names_a_flag(name):
    html = page(*FILINGS[name]()) if name in FILINGS else render_html(sample(name))

    assert re.findall(rf"{FLAG}|Check that\.|Check the spelling", text_of(html).partition("Record")[0]) == []


def test_the_reader_gets_the_doubt_and_the_operator_the_advice(tmp_path, run):
    (tmp_path / "d.csv").write_text("sex,hired\n1,yes\n1,yes\n2,yes\n2,yes\n")
    settings = ("--decision", "hired", "--by", "sex", "--map", "1=Men", "--map", "zzz=Other")
    finished = run("audit", "d.csv", *settings, "-o", "r.md", "-o", "r.json")
    document = " ".join((tmp_path / "r.md").read_text("utf-8").split())
    advice, slip = "Check that the data also hold", "which the data do not hold"

    assert "so no gap could appear." in document
    assert [text for text in (advice, slip) if text in document] == []
    assert all(text in " ".join(finished.out.split()) for text in (advice, slip))
    assert [each.code for each in fairstats.load(tmp_path / "r.json").caveats if each.operator_only] == ["map_unused"]


def test_a_units_analysis_and_the_index_are_not_given_the_people_of_other_units(tmp_path):
    (folder := tmp_path / "house").mkdir()
    (folder / "layoff.html").write_text("<p>{{ results.listing|length }} {{ filing.units|length }}</p>", "utf-8")
    (folder / "index.html").write_text("{{ entries|map(attribute='results.listing')|map('length')|list }}", "utf-8")
    result = fairstats.audit(Path(__file__).parents[2] / "reports/layoff/audit.toml", templates=folder)

    *units, index = result.save_splits(tmp_path / "units", formats="html", document="analysis")

    assert [path.read_text("utf-8") for path in units] == ["<p>0 1</p>"] * 2
    assert index.read_text("utf-8").startswith("[0, 0]")
