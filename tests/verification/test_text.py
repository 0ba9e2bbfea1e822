"""Ways to change what a report shows, and changes that another machine would make."""

import re
import shutil

import pytest
from PIL import Image
from pypdf.annotations import FreeText
from pypdf.generic import NameObject

import fairstats
from fairstats.app import work
from fairstats.app.tasks import Workspace
from fairstats.report import typesetting
from tests.variants import slow_except
from tests.verification.reports import (
    HIRING,
    places,
    redraw,
    saved,
    statuses,
    with_attachment,
    with_pdf,
    with_text,
    with_visible_figure_changed,
)

PAGE_EDITS = {
    "a style rule": lambda page: page.replace("</style>", "td::after { content: '9' }</style>"),
    "a hidden element": lambda page: page.replace('<p class="headline"', '<p hidden class="headline"'),
    "a moved mark": lambda page: re.sub(r'(<circle[^>]* cx=")', r"\g<1>1", page, count=1),
    "text after the end": lambda page: page + "<p>No disparity.</p>",
    "a second set of results": lambda page: page + page[page.index("<script") :],
    "a logo": lambda page: page.replace("<h1", '<img class="logo" src="data:image/png;base64,AA" alt="Logo"><h1'),
}


@pytest.mark.parametrize("edit", PAGE_EDITS)
def test_an_edited_web_page_differs(report, tmp_path, edit):
    edited = with_text(report("compare", ".html"), tmp_path, PAGE_EDITS[edit])

    assert statuses(fairstats.verify(edited)) == ("agrees", "agrees", "differs")


def test_a_changed_figure_is_quoted_with_the_right_one(report, tmp_path):
    edited = with_text(report("compare", ".html"), tmp_path, lambda page: page.replace(">30.0%<", ">50.0%<", 1))

    (difference,) = fairstats.verify(edited).text.differences

    assert (difference.reported, difference.expected) == ("“50.0%”", "“30.0%”")
    assert "Black 40 12" in difference.where


def test_windows_line_ends_are_no_difference(report, tmp_path):
    edited = with_text(report("compare", ".html"), tmp_path, lambda page: "\ufeff" + page.replace("\n", "\r\n"))

    assert fairstats.verify(edited).complete
    assert fairstats.verify(edited)


def swap_the_digits_in_the_font(pdf):
    """The page draws a 7 for each 4, and the font says that this glyph is a 4."""
    redraw(pdf, lambda page: page.replace("<0443>", "<0446>"))
    for font in pdf.pages[0]["/Resources"]["/Font"].values():
        table = font.get_object()["/ToUnicode"]
        table.set_data(table.get_data().replace(b"<0446> <0037>", b"<0446> <0034>"))


def drawing(pattern, replacement, page=0):
    return lambda pdf: redraw(pdf, lambda text: re.sub(pattern, replacement, text, count=1, flags=re.DOTALL), page)


PDF_EDITS = {
    "a blank page": (lambda pdf: pdf.add_blank_page(), "no part of the document"),
    "a repeated page": (lambda pdf: pdf.add_page(pdf.pages[1]), "page"),
    "a removed page": (lambda pdf: pdf.remove_page(1), "the number of pages"),
    "a note": (lambda pdf: pdf.add_annotation(0, FreeText(text="0.9", rect=(90, 500, 150, 520))), "annotation"),
    "a cropped page": (lambda pdf: setattr(pdf.pages[0].cropbox, "bottom", 500), "looks different"),
    "a white patch": (drawing(r"\Z", "\n1 1 1 rg 50 200 400 30 re f"), "looks different"),
    "white text": (drawing(r"(MCID 3>>\nBDC.*?)BT", r"\g<1>1 1 1 rg BT"), "looks different"),
    "invisible text": (drawing(r"(MCID 3>>\nBDC.*?BT)", r"\1 3 Tr"), "looks different"),
    "shuffled glyphs": (drawing(r"(MCID 0>>\nBDC.*?\[<\w+>)-?\d+", r"\g<1>900"), "looks different"),
    "added text": (drawing(r"(.*(/\w+ [\d.]+ Tf).*)", r"\1 BT \2 1 0 0 1 99 99 Tm <0440> Tj ET"), "outside the body"),
    "a changed chart": (drawing(r"(/Figure.*?\n)([\d.]+)( [\d.]+ l\n)", r"\g<1>7\3", 1), "looks different"),
    "a lying font": (swap_the_digits_in_the_font, "looks different"),
}


@pytest.mark.parametrize("edit", slow_except(PDF_EDITS, "a white patch", "invisible text", "a lying font"))
def test_an_edited_pdf_differs(report, tmp_path, edit):
    change, expected = PDF_EDITS[edit]

    outcome = fairstats.verify(with_pdf(report("compare", ".pdf"), tmp_path, change))

    assert expected in places(outcome.text)


UNNOTICED_EDITS = {
    "a script": lambda pdf: pdf.root_object.update({NameObject("/OpenAction"): NameObject("/x")}),
    "moved text": drawing(r"(MCID 5>>\nBDC.*?-1 \S+) \S+ Tm", r"\1 900 Tm"),
}


@pytest.mark.parametrize("edit", UNNOTICED_EDITS)
def test_an_edit_that_is_not_compared_does_not_pass(run, report, tmp_path, edit):
    finished = run("verify", with_pdf(report("compare", ".pdf"), tmp_path, UNNOTICED_EDITS[edit]))

    assert (finished.status, "checked only in part" in finished.out) == (1, True)


def test_a_vast_page_is_drawn_no_larger_than_any_other(report, tmp_path):
    def enlarge(pdf):
        pdf.pages[0].mediabox.upper_right = pdf.pages[0].cropbox.upper_right = (1_000_000, 1_000_000)

    assert "looks different" in places(fairstats.verify(with_pdf(report("compare", ".pdf"), tmp_path, enlarge)).text)


def test_only_the_very_same_pdf_is_wholly_checked(report, tmp_path):
    assert fairstats.verify(report("compare", ".pdf")).complete
    outcome = fairstats.verify(with_pdf(report("compare", ".pdf"), tmp_path, lambda _: None))
    assert outcome.summary().startswith("NOT VERIFIED: no difference found, but the text could be checked only in")
    assert "Text: agrees as far as it was checked." in outcome.summary()


@pytest.mark.slow
def test_other_line_and_page_breaks_are_no_difference(data, tmp_path, monkeypatch):
    result = fairstats.audit(data, **HIRING, split=["job", "age"], legend="Private")
    typeset, wider = typesetting.typeset, "html { font-size: 11.3pt } .whole { break-inside: auto }</style>"
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(typesetting, "typeset", lambda html, **rest: typeset(html.replace("</style>", wider), **rest))
        path = result.save(tmp_path / "report.pdf")

    outcome = fairstats.verify(path, data)

    assert (places(outcome.text), outcome.text.status, outcome.complete) == ("", "agrees", False)


@pytest.mark.slow
def test_a_character_that_only_one_machine_can_draw_is_no_difference(tmp_path, monkeypatch):
    result = fairstats.compare({"Ωmega": (48, 80), "שלום": (12, 40)})
    typeset, spelt = typesetting.typeset, {ord(letter): f"[U+{ord(letter):04X}]" for letter in "Ωשלום"}
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(typesetting, "typeset", lambda html, **rest: typeset(html.translate(spelt), **rest))
        path = saved(result, tmp_path / "report.pdf")

    assert places(fairstats.verify(path).text) == ""


def test_another_typesetter_excuses_only_the_drawing(tmp_path, monkeypatch):
    path = fairstats.compare({"White": (48, 80), "Black": (12, 40)}).save(tmp_path / "report.pdf")
    monkeypatch.setattr("weasyprint.VERSION", "1000")

    patched = fairstats.verify(with_pdf(path, tmp_path, PDF_EDITS["a white patch"][0])).text

    assert (patched.status, patched.complete) == ("agrees", False)
    assert "looks different" in patched.uncounted[0].reported
    assert not fairstats.verify(with_visible_figure_changed(path, tmp_path)).agrees


@pytest.mark.parametrize("name", ["results.json", "other.txt"])
@pytest.mark.slow
def test_a_further_attachment_differs(report, tmp_path, name):
    edited = with_pdf(report("compare", ".pdf"), tmp_path, lambda pdf: pdf.add_attachment(name, results_of(pdf)))

    assert f"attachments named {name}" in places(fairstats.verify(edited).figures)


def results_of(pdf):
    return pdf.root_object["/AF"][0].get_object()["/EF"]["/F"].get_data()


@pytest.mark.parametrize("change", [lambda spec: spec.replace("= 0.8", "= 0.7"), lambda spec: 'output = "x"\n' + spec])
def test_an_attached_spec_must_match_the_results(report, tmp_path, change):
    edited = with_attachment(report("compare", ".pdf"), tmp_path, "spec.toml", change)

    assert "spec.toml" in places(fairstats.verify(edited).figures)


def test_text_made_with_own_templates_is_wholly_checked_only_with_them(tmp_path):
    folder = tmp_path / "house"
    folder.mkdir()
    (folder / "custom.css").write_text("h1 { color: red }")
    path = fairstats.compare({"A": (4, 20), "B": (9, 20)}, templates=folder).save(tmp_path / "report.html")

    assert (fairstats.verify(path).agrees, fairstats.verify(path).complete) == (True, False)
    assert fairstats.verify(path, templates=folder).complete
    shutil.copy(folder / "custom.css", folder / "screen.css")
    assert statuses(fairstats.verify(path, templates=folder))[2] == "differs"


@pytest.mark.parametrize("extension", slow_except([".html", ".pdf"], ".html"))
def test_a_logo_is_passed_over_unless_it_is_supplied(tmp_path, extension):
    Image.new("RGB", (900, 200), "navy").save(logo := tmp_path / "logo.png")
    path = fairstats.compare({"A": (4, 20), "B": (9, 20)}, logo=logo).save(tmp_path / f"report{extension}")

    without, supplied = fairstats.verify(path), fairstats.verify(path, logo=logo)

    assert (places(without.text), without.complete) == ("", False)
    assert (supplied.agrees, supplied.complete) == (True, True)
    if extension == ".pdf":
        spread = drawing(r"(/Figure\n<</MCID \d+>>\nBDC)", r"\1 Q Q Q 0 0 600 700 re f q q q")
        assert "looks different" in places(fairstats.verify(with_pdf(path, tmp_path, spread), logo=logo).text)


def test_each_front_end_asks_for_the_logo_in_its_own_voice(run, tmp_path):
    Image.new("RGB", (90, 20), "navy").save(logo := tmp_path / "logo.png")
    path = fairstats.compare({"A": (4, 20), "B": (9, 20)}, logo=logo).save(tmp_path / "report.html")
    in_app = work.verify(Workspace(tmp_path, lambda _: None), path, [], {})

    assert "give --logo FILE to" in run("verify", path).out
    assert fairstats.verify(path).text.limits == ('The logo was not compared; give logo="FILE" to include it.',)
    assert in_app["text"]["limits"] == ["The logo was not compared; give “Logo” to include it."]
