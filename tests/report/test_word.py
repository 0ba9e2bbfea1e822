"""Word files, read back with python-docx and as XML."""

import datetime
import io
import re
import time
import zipfile
from functools import cache
from itertools import count
from pathlib import Path

import docx
import pytest
from PIL import Image

import fairstats
from fairstats.report.formats import subject_of
from fairstats.report.outline import PlainTable, outline, words_of
from fairstats.report.parser import parse
from fairstats.report.pictures import bitmap
from fairstats.report.templates import render
from fairstats.report.tree import Figure, Picture, walk
from fairstats.report.word import paged_tree, render_word, word_bytes
from fairstats.report.word.styles import CELL_PADDING
from tests.report.samples import HOSTILE, compared, sample, with_settings

EXAMPLES = Path(__file__).parents[2] / "reports"
NUMBERED_HEADING = "w:pPr[w:pStyle/@w:val='Heading1'][not(w:numPr)]"
ALL_KINDS = """
<section id="summary"><p>First</p></section>
<table><thead><tr><th rowspan="2">Job</th><th colspan="3">Group</th></tr><tr><th>A</th><th>B</th><th>C</th></tr></thead>
<tr><th>Clerk</th><td class="strong">0.2</td><td class="suggestive">0.6</td><td class="weak">0.9</td></tr></table>
<ol><li>One<ul><li>Within</li></ul></li><li><em>Two</em></li></ol>
<ol><li>One again</li></ol>
<aside><h2>Look</h2><p>Here</p></aside>
<nav><h2>Contents</h2><ul><li><a href="#end">The end</a></li></ul></nav>
<h2 id="end">The end</h2>
"""


def opened(results, document="analysis"):
    return docx.Document(io.BytesIO(render_word(subject_of(results, document))))


def from_html(body):
    page = parse(f'<html lang="en"><body>{body}</body></html>')
    return docx.Document(io.BytesIO(word_bytes(page, "a4", datetime.date(2026, 3, 31))))


@cache
def word(name):
    return opened(sample(name))


def styled(document, style):
    return [paragraph.text for paragraph in document.paragraphs if paragraph.style.name == style]


def words(container):
    return "\n".join(paragraph.text for paragraph in container.paragraphs)


def letters(text):
    return re.sub(r"[\s():]", "", text)


@pytest.fixture(scope="module")
def all_kinds(tmp_path_factory):
    folder = tmp_path_factory.mktemp("house")
    page = '{% extends "base.html" %}{% block content %}' + ALL_KINDS + "{% endblock %}"
    (folder / "standard.html").write_text(page, encoding="utf-8")
    return opened(with_settings(sample("two_groups"), templates=str(folder)))


@pytest.mark.parametrize("name", ["two_groups", "teal", "hostile"])
def test_it_says_all_that_the_pdf_says_in_order(name):
    said, place, numbers = "", 0, count(1)
    for paragraph in word(name).element.xpath("//w:p"):
        number = f"{next(numbers)}." if paragraph.xpath(NUMBERED_HEADING) else ""
        said += letters(number + "".join(paragraph.xpath(".//w:t/text()")))

    for block in outline(render(sample(name), medium="pdf")):
        for runs in [cell for row in block.rows for cell in row] if isinstance(block, PlainTable) else [block.runs]:
            place = said.index(letters(words_of(runs)), place) + len(letters(words_of(runs)))

    assert place == len(said)


def test_it_uses_words_own_styles():
    document = word("two_groups")

    assert len(styled(document, "Title")) == 1
    assert "Methods" in styled(document, "Heading 1")
    assert styled(document, "List Bullet")
    assert styled(document, "Caption")[0].startswith("Table 1. ")
    assert r" SEQ Table \* ARABIC " in document.element.xpath("//w:instrText/text()")
    used = document.element.xpath("//w:pStyle/@w:val | //w:rStyle/@w:val | //w:tblStyle/@w:val")
    assert set(used) <= {style.style_id for style in document.styles}


def test_tables_repeat_their_heads_and_fit_the_page():
    document = word("hostile")
    page = document.sections[0]

    assert document.tables
    for table in document.tables:
        assert table._tbl.xpath("w:tr[1]/w:trPr/w:tblHeader")
        assert len(table._tbl.xpath("w:tr/w:trPr/w:cantSplit")) == len(table.rows)
        room = page.page_width - page.left_margin - page.right_margin
        assert sum(column.width for column in table.columns) == pytest.approx(room, rel=0.001)


def test_figures_are_set_to_the_right():
    rows = (row.cells for table in word("two_groups").tables for row in table.rows)
    cells = next(cells for cells in rows if [cell.text for cell in cells[:3]] == ["Black", "40", "12"])

    assert [cell._tc.xpath("w:p/w:pPr/w:jc/@w:val") for cell in cells[:3]] == [[], ["right"], ["right"]]


def test_charts_are_pictures_with_alt_text():
    shapes = word("two_groups").inline_shapes

    assert len(shapes) == render(sample("two_groups"), medium="pdf").count("<svg") > 0
    assert all(shape._inline.docPr.get("descr") for shape in shapes)


def test_a_charts_text_is_drawn():
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><text y="15">Ratio</text></svg>'

    assert Image.open(io.BytesIO(bitmap(Picture(svg, True, "")).png)).convert("L").getextrema() == (0, 255)


def test_a_drawing_opens_no_file(tmp_path):
    Image.new("RGB", (9, 9)).save(tmp_path / "black.png")
    image = f'<image href="{tmp_path / "black.png"}" width="9" height="9"/>'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9">{image}</svg>'.encode()

    assert Image.open(io.BytesIO(bitmap(Picture(svg, True, "")).png)).convert("L").getextrema() == (255, 255)


def test_a_label_that_needs_shaping_stays_in_its_chart():
    blocks = walk(paged_tree(compared({"مرحبا": (12, 40), "B": (48, 80)})).blocks)

    assert any("مرحبا".encode() in block.pictures[0].content for block in blocks if isinstance(block, Figure))


@pytest.mark.parametrize(("paper", "size"), [("letter", (216, 279)), ("a4", (210, 297))])
def test_the_pages_and_the_properties(paper, size, tmp_path):
    Image.new("RGB", (900, 300)).save(tmp_path / "logo.jpg")
    settings = {"title": "Hiring", "legend": "Privileged", "preparer": "Our firm", "logo": str(tmp_path / "logo.jpg")}
    document = opened(with_settings(sample("two_groups"), paper=paper, signature=True, **settings))
    (page,), properties = document.sections, document.core_properties

    assert (round(page.page_width.mm), round(page.page_height.mm)) == size
    for footer in (page.first_page_footer, page.footer):
        assert re.match(r"Privileged\nWorking copy.*verify cannot check", words(footer))
        assert footer._element.xpath("//w:instrText/text()") == [" PAGE ", " NUMPAGES "]
    assert re.fullmatch(r"Hiring\t.*2026", words(page.header))
    assert (properties.title, properties.author, str(properties.created.date())) == ("Hiring", "Our firm", "2026-03-31")
    assert document.styles.element.xpath("//w:lang/@w:val") == [properties.language]
    assert properties.language.startswith("en-")
    assert document.inline_shapes[0].width == 3 * document.inline_shapes[0].height
    assert styled(document, "Signature") == ["Signed", "Name and position", "Date"]


def test_the_same_results_give_the_same_bytes(monkeypatch):
    first = render_word(sample("two_groups"))
    monkeypatch.setattr(time, "time", lambda: 2e9)

    assert render_word(sample("two_groups")) == first


def test_users_text_stays_text():
    document = word("hostile")
    cells = [cell.text for table in document.tables for row in table.rows for cell in row.cells]

    assert set(HOSTILE[:5]) <= set(cells)
    assert styled(document, "Title") == [HOSTILE[2]]
    assert words(document.sections[0].footer).startswith(HOSTILE[1])
    assert not any(relation.is_external for relation in document.part.rels.values())


def test_the_grid_is_shaded_by_strength(all_kinds):
    (table,) = all_kinds.tables
    cells = table.rows[2].cells[1:]

    dark, middle, pale = (int(cell._tc.xpath("w:tcPr/w:shd/@w:fill")[0][:2], 16) for cell in cells)
    assert dark < 64 < 128 < middle < 192 < pale < 255
    assert str(cells[0].paragraphs[0].runs[0].font.color.rgb) == "FFFFFF"


def test_spans_are_merged_cells(all_kinds):
    (table,) = all_kinds.tables

    assert [[cell.text for cell in row.cells] for row in table.rows[:2]] == [["Job", *["Group"] * 3], ["Job", *"ABC"]]
    assert len(table._tbl.xpath("w:tr/w:trPr/w:tblHeader")) == 2


def test_a_page_break_follows_the_summary(all_kinds):
    after = all_kinds.element.xpath("//w:p[w:r/w:t='First']/following-sibling::*[1]")

    assert all_kinds.element.xpath("//w:p[w:pPr/w:pageBreakBefore]") == after


def test_lists_call_outs_and_contents(all_kinds):
    first, second, again = all_kinds.element.xpath("//w:numId/@w:val")

    assert styled(all_kinds, "List Number") == ["One", "Two", "One again"]
    assert first == second != again
    assert styled(all_kinds, "List Bullet 2") == ["Within"]
    assert all_kinds.element.xpath("//w:r[w:rPr/w:i]/w:t/text()") == ["Two"]
    assert (styled(all_kinds, "Callout Heading"), styled(all_kinds, "Callout")) == (["Look"], ["Here"])
    (target,) = all_kinds.element.xpath("//w:p[w:r/w:instrText[contains(., 'TOC')]]/w:hyperlink/@w:anchor")
    assert all_kinds.element.xpath(f"//w:p[w:bookmarkStart/@w:name='{target}']//w:t/text()") == ["The end"]


def test_a_summary_keeps_the_lines_of_a_statement_and_says_when_it_is_a_draft(tmp_path):
    result = fairstats.audit(EXAMPLES / "ll144/audit.toml", data_explanation="One.\nTwo.", tool=" ")

    with pytest.warns(fairstats.ReportWarning):
        document = docx.Document(result.save(tmp_path / "summary.docx"))

    assert "Explanation\tOne.\nTwo." in styled(document, "Definition")
    assert words(document.sections[0].header).startswith("DRAFT")


def test_listings_name_their_units_and_show_nothing_of_the_analysis(tmp_path):
    result = fairstats.audit(EXAMPLES / "layoff/audit.toml", legend="Privileged")

    with pytest.warns(fairstats.ReportWarning):
        whole = docx.Document(result.save(tmp_path / "all.docx", document="listing"))
    result.save_splits(tmp_path, formats=["docx"])

    heads = [words(section.header).split("\t")[1] for section in whole.sections[1:]]
    assert heads == ["Customer Support", "Finance"]
    assert "Privileged" in words(
        docx.Document(tmp_path / "confidential/finance-confidential-analysis.docx").sections[0].footer
    )
    with zipfile.ZipFile(tmp_path / "listings/finance-employee-listing.docx") as archive:
        everything = b"".join(map(archive.read, archive.namelist()))
    assert b"Payroll Clerk" in everything
    assert not re.search(rb"Privileged|Customer Support|[iI]mpact", everything)


@pytest.mark.parametrize("read", [fairstats.verify, fairstats.load])
def test_a_word_file_cannot_be_checked(read, tmp_path):
    (tmp_path / "report.docx").write_bytes(render_word(sample("nobody")))

    with pytest.raises(fairstats.InputError, match=r"report\.docx is a Word file: a working copy"):
        read(tmp_path / "report.docx")


def test_a_notebook_shows_the_charts():
    result = fairstats.compare({"White": (48, 80), "Black": (12, 40)}, resamples=200)
    shares = fairstats.availability({"Black": (15, 405)}, benchmark=0.154)

    assert re.search(r"<svg.*>Black</text>", result._repr_html_(), re.DOTALL)
    assert "<svg" in shares._repr_html_()


def references(document):
    """Each REF field's cached number, and the place among the numbered headings of the one that it leads to."""
    headings = document.element.xpath(f"//w:p[{NUMBERED_HEADING}]")
    places = {name: place for place, each in enumerate(headings, 1) for name in each.xpath("w:bookmarkStart/@w:name")}
    codes = document.element.xpath("//w:r[starts-with(w:instrText, ' REF ')]")
    return [
        (code.getnext().getnext().text, places[re.fullmatch(r" REF (\w+) \\r \\h ", code[-1].text)[1]])
        for code in codes
    ]


def sections(*numbers):
    return "".join(f'<h2 id="s{number}">{number}. Job</h2>' for number in numbers)


def test_word_numbers_the_sections_and_no_other_heading():
    document = word("two_groups")
    (number,) = document.styles["Heading 1"].element.xpath("w:pPr/w:numPr/w:numId/@w:val")
    lists = document.part.numbering_part.element
    level = f"w:abstractNum[@w:abstractNumId=../w:num[@w:numId={number}]/w:abstractNumId/@w:val]/w:lvl"
    numbering = {each.text: each._p.xpath("w:pPr/w:numPr/w:numId/@w:val") for each in document.paragraphs}

    assert lists.xpath(f"{level}/*/@w:val") == ["1", "decimal", "Heading1", "space", "%1."]
    assert [text for text in styled(document, "Heading 1") if numbering[text] != ["0"]] == ["Group"]
    assert document.styles["TOC Heading"].element.xpath("w:pPr/w:numPr/w:numId/@w:val") == ["0"]
    assert "Group" in document.element.xpath("//w:bookmarkEnd/preceding-sibling::w:r/w:t/text()")


@pytest.mark.parametrize(
    ("target", "text", "numbers"),
    [
        ("s2", "Section 2", [2]),
        ("s2", "section\xa02", [2]),
        ("s2", "2. Housing, section 3", [2]),
        ("s1", "Section 2: sections 1 to 3", [1, 3]),
        ("s2", "Grade 2", []),
        ("s2", "section 3", []),
        ("nowhere", "section 2", []),
    ],
)
def test_a_link_gives_a_sections_number_as_a_field(target, text, numbers):
    document = from_html(f'<p><a href="#{target}">{text}</a> under section 1</p>' + sections(1, 2, 3))

    assert references(document) == [(str(number), number) for number in numbers]
    assert document.paragraphs[0].text == f"{text} under section 1"


def test_every_reference_of_a_review_leads_to_its_section():
    document = opened(fairstats.review(EXAMPLES / "review/review.toml")._results)
    typed = document.element.xpath("//w:t/text()")

    assert set(references(document)) == {(str(number), number) for number in range(1, 4)}
    assert [text for text in typed if re.search(r"^\d\. |[Ss]ection\s\d", text)] == []
    assert set(document.element.xpath("//w:tc//w:r[w:instrText]/w:rPr/w:rStyle/@w:val")) == {"Detail"}


def test_section_numbers_with_a_gap_stay_text():
    document = from_html('<p><a href="#s3">Section 3</a></p>' + sections(1, 3))

    assert styled(document, "Heading 1") == ["1. Job", "3. Job"]
    assert references(document) == []
    assert document.styles["Heading 1"].element.xpath("w:pPr/w:numPr") == []


def test_the_contents_are_one_field_with_none_inside():
    document = from_html('<nav><ul><li><a href="#s1">1. Job</a></li></ul></nav>' + sections(1))

    assert document.paragraphs[0].text == "1. Job"
    assert document.element.xpath("//w:instrText/text()") == [r' TOC \o "1-1" \h \z ']
    assert document.element.xpath("//w:fldChar/@w:fldCharType") == ["begin", "separate", "end"]


def test_a_crowded_table_has_room_for_each_word_in_a_wider_font():
    heads = ["Group", "Applicants", "Offered a job", "Rate", "Impact ratio", "Interval", "p-value", "Finding"]
    cells = ["Group not known", "151", "51", "33.8%", "0.94", "0.69 to 1.28", "&lt; 0.0001", "Disparity indicated**"]
    head, row = "".join(f"<th>{each}</th>" for each in heads), "".join(f"<td>{each}</td>" for each in cells)
    (table,) = from_html(f'<table class="findings"><thead><tr>{head}</tr></thead><tr>{row}</tr></table>').tables
    size = table.cell(0, 0).paragraphs[0].style.font.size.pt

    # In em: the longest word of each heading in DejaVu Sans Bold 2.37, measured with Pillow.
    for column, longest in zip(table.columns, [3.43, 5.94, 4.23, 2.6, 3.88, 4.4, 4.19, 4.22], strict=True):
        assert column.width.pt - 2 * CELL_PADDING >= longest * size


def test_no_row_under_a_band_is_left_alone():
    band, row = '<tr><th colspan="2">Job</th></tr>', "<tr><td>A</td><td>1</td></tr>"
    rows = "".join(band + row * size for size in (5, 1, 2, 4))
    (table,) = from_html(f"<table><thead><tr><th>Group</th><th>n</th></tr></thead>{rows}</table>").tables
    kept = "".join("+" if each._tr.xpath("w:tc[1]/w:p/w:pPr/w:keepNext") else "|" for each in table.rows)

    # The head, then each band with its rows. A page may end only at a bar.
    assert kept == "+" + "++||+|" + "+|" + "++|" + "++|+|"
