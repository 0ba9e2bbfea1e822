import io
import json
import os
import subprocess
import sys
import tomllib
from functools import cache
from pathlib import Path

import pypdf
import pytest

from fairstats.errors import ReportWarning
from fairstats.report import pdf as pdf_module
from fairstats.report import typesetters
from fairstats.report.json_text import json_text
from fairstats.report.pdf import render_pdf, render_pdfs
from tests.report.samples import HOSTILE, compared, pages_of, sample, with_settings
from tests.report.test_logo import picture
from tests.variants import slow_except

LAST_WORDS_OF_THE_SUMMARY = "statistical indicators, not legal conclusions"


@cache
def pdf_of(name):
    return render_pdf(sample(name))


def reader(pdf):
    return pypdf.PdfReader(io.BytesIO(pdf))


@pytest.mark.parametrize("name", slow_except(["two_groups", "hostile", "splits"], "two_groups", "hostile"))
def test_the_summary_is_the_first_page_and_pages_are_numbered(name):
    pages = pages_of(pdf_of(name))
    assert LAST_WORDS_OF_THE_SUMMARY in pages[0]
    assert "Table 1" not in pages[0]
    assert all(f"Page {number} of {len(pages)}" in page for number, page in enumerate(pages, start=1))


def test_every_page_has_the_legend_and_title_as_they_were_typed():
    for page in pages_of(pdf_of("hostile")):
        assert HOSTILE[1] in page
        assert HOSTILE[2] in page


def test_bookmarks_follow_the_headings():
    titles = [entry.title for entry in reader(pdf_of("two_groups")).outline if not isinstance(entry, list)]
    assert {"What to do next", "1. Group", "The data", "Methods", "Basis and limits"} <= set(titles)


@pytest.mark.slow
def test_many_splits_give_a_short_document_with_every_row():
    pages = pages_of(pdf_of("splits"))
    assert len(pages) < 10
    assert all(f"Job {job}: sex" in " ".join(pages) for job in range(40))


@pytest.mark.slow
def test_in_full_they_give_one_that_says_what_it_leaves_out():
    text = " ".join(pages_of(render_pdf(with_settings(sample("splits"), detail="full"))))
    sections = text.count("Rates, impact ratios and findings")
    assert sections <= 24
    assert f"full sections to {sections} of the 40 analyses" in text


def test_the_spec_and_results_are_attached():
    attached = reader(pdf_of("two_groups")).attachments
    assert set(attached) == {"results.json", "spec.toml"}
    assert json.loads(attached["results.json"][0]) == json.loads(json_text(sample("two_groups")))
    assert tomllib.loads(attached["spec.toml"][0].decode())["resamples"] == 200


def test_a4_without_attachments():
    read = reader(render_pdf(with_settings(sample("availability"), pdf="no-attachments", paper="a4")))
    assert not read.attachments
    assert round(read.pages[0].mediabox.width) == 595
    assert round(reader(pdf_of("two_groups")).pages[0].mediabox.width) == 612


@pytest.mark.slow
def test_another_process_at_another_time_writes_the_same_bytes():
    script = (
        "import sys; from fairstats.report.pdf import render_pdf; from tests.report.samples import sample;"
        "sys.stdout.buffer.write(render_pdf(sample('two_groups')))"
    )
    again = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, check=True, cwd=Path(__file__).parents[2]
    )
    assert again.stdout == pdf_of("two_groups")


def test_fonts_cut_down_without_harfbuzz_subset_do_not_record_the_time(monkeypatch):
    pdf_of("two_groups")
    monkeypatch.setattr("weasyprint.pdf.fonts.harfbuzz_subset", None)
    monkeypatch.delenv("SOURCE_DATE_EPOCH", raising=False)
    first = render_pdf(sample("availability"))
    assert "SOURCE_DATE_EPOCH" not in os.environ

    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    assert render_pdf(sample("availability")) == first
    assert os.environ["SOURCE_DATE_EPOCH"] == "86400"


@pytest.mark.slow
def test_a_character_that_no_font_has_is_spelt_out_with_a_warning():
    unassigned = "\U0003fff0"
    with pytest.warns(ReportWarning, match="No installed font can draw"):
        pdf = render_pdf(compared({f"A{unassigned}": (12, 40), "B": (48, 80)}))
    assert "A[U+3FFF0]" in pages_of(pdf)[0]


def test_a_template_cannot_pull_in_a_file(tmp_path):
    (tmp_path / "picture.png").write_bytes(picture("PNG"))
    (tmp_path / "private.txt").write_text("private")
    (tmp_path / "standard.html").write_text(
        '{% extends "builtin/base.html" %}{% block content %}'
        f'<img alt="a" src="{(tmp_path / "picture.png").as_uri()}">'
        f'<link rel="attachment" href="{(tmp_path / "private.txt").as_uri()}">'
        "{% endblock %}"
    )
    with pytest.warns(ReportWarning, match="a report fetches nothing"):
        read = reader(render_pdf(with_settings(sample("two_groups"), templates=str(tmp_path))))
    assert not read.pages[0].images
    assert set(read.attachments) == {"results.json", "spec.toml"}


def test_a_page_break_leaves_no_row_alone_under_a_band(tmp_path):
    # Rows this tall make a page end within a band.
    row = '<tr><td style="height: 48mm">Member</td></tr>'
    table = "<table>" + ('<tr class="band"><th>Heading</th></tr>' + row * 2) * 4 + "</table>"
    opening = '<div style="height: 20mm"></div>'
    page = '{% extends "base.html" %}{% block content %}' + opening + table + "{% endblock %}"
    (tmp_path / "standard.html").write_text(page, encoding="utf-8")

    pages = pages_of(render_pdf(with_settings(sample("two_groups"), templates=str(tmp_path))))

    assert sum(page.count("Member") for page in pages) == 8
    assert [page.count("Member") for page in pages] == [2 * page.count("Heading") for page in pages]


@pytest.fixture
def two_cores(monkeypatch):
    monkeypatch.setattr(pdf_module, "usable_cores", lambda: 2)


def short_reports(folder, content="{{ settings.title }}"):
    (folder / "standard.html").write_text(
        '{% extends "builtin/base.html" %}{% block content %}' + content + "{% endblock %}", encoding="utf-8"
    )
    return [with_settings(sample("two_groups"), templates=str(folder), title=f"Site {n}") for n in range(6)]


def test_reports_typeset_together_are_those_typeset_alone(tmp_path, monkeypatch, two_cores):
    reports = short_reports(tmp_path)
    alone = list(map(render_pdf, reports))
    monkeypatch.setattr(pdf_module, "_typeset_here", lambda job: pytest.fail("a child should have made it"))

    assert list(render_pdfs(reports)) == alone
    assert len(set(alone)) == len(reports)


@pytest.mark.parametrize(
    ("owner", "name", "value"),
    [(sys, "executable", "/no/such/python"), (sys, "executable", ""), (typesetters, "_START", "raise SystemExit(1)")],
)
def test_reports_are_made_where_no_child_can_run(tmp_path, monkeypatch, two_cores, owner, name, value):
    reports = short_reports(tmp_path)[:4]
    monkeypatch.setattr(owner, name, value)

    assert list(render_pdfs(reports)) == list(map(render_pdf, reports))


@pytest.mark.slow
def test_reports_typeset_together_give_their_warnings(tmp_path, two_cores):
    with pytest.warns(ReportWarning) as given:
        made = list(render_pdfs(short_reports(tmp_path, '\U0003fff0<img alt="a" src="picture.png">')[:4]))

    assert all("[U+3FFF0]" in "".join(pages_of(each)) for each in made)
    for words in ("No installed font can draw", "a report fetches nothing"):
        assert sum(words in str(each.message) for each in given) == 4


@pytest.mark.slow
def test_a_script_with_no_main_guard_runs_once(tmp_path):
    (tmp_path / "script.py").write_text(
        "import fairstats\nprint('started')\n"
        "table = {'Site': list('AABBCCDD'), 'Sex': ['Female', 'Male'] * 4, 'Hired': [5, 9] * 4, 'Of': [40] * 8}\n"
        "fairstats.audit(table, decision='Hired', total='Of', by='Sex', split='Site').save_splits('out')\n"
    )
    ran = subprocess.run([sys.executable, "-W", "error", "script.py"], cwd=tmp_path, capture_output=True, text=True)

    assert (ran.stdout.split(), ran.stderr) == (["started"], "")
    for site in "ABCD":
        stored = json.loads(reader((tmp_path / f"out/{site.lower()}.pdf").read_bytes()).attachments["results.json"][0])
        assert stored["only_split"] == {"Site": site}


@pytest.mark.slow
def test_the_command_s_pdf_is_typeset_by_a_child_that_started_early(tmp_path):
    script = (
        "import sys; from fairstats.cli import main; from fairstats.report import typesetters\n"
        "typesetters.usable_cores = lambda: int(sys.argv[1])\n"
        "try: main(['compare', 'A=12/40', 'B=48/80', '--date', '2026-01-01', '-o', sys.argv[1] + '.pdf'])\n"
        "finally: print('weasyprint' in sys.modules)"
    )
    printed = [subprocess.check_output([sys.executable, "-c", script, cores], cwd=tmp_path) for cores in "12"]

    assert [each.split()[-1] for each in printed] == [b"True", b"False"]
    assert (tmp_path / "1.pdf").read_bytes() == (tmp_path / "2.pdf").read_bytes()
