"""Each table and chart as a file of its own."""

import re
import shutil
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import docx
import pytest
from PIL import Image, PngImagePlugin

import fairstats
from fairstats.cli import app as command_line
from tests.report.samples import HOSTILE

COUNTS = {"White": (48, 80), "Black": (12, 40)}
QUICK = {"date": "2026-03-31", "resamples": 200}


@pytest.fixture(scope="module")
def result():
    return fairstats.compare(COUNTS, title=HOSTILE[2], legend="Privileged & confidential", detail="full", **QUICK)


@pytest.fixture(scope="module")
def exhibits(result, tmp_path_factory):
    return result.save_exhibits(tmp_path_factory.mktemp("exhibits"))[0].parent


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def text_in(path):
    if path.suffix == ".svg":
        return " ".join(each.text for each in ElementTree.parse(path).iterfind(".//{*}text"))
    document = docx.Document(path)
    parts = (document.element, document.sections[0].first_page_footer._element)
    return " ".join("".join(each.xpath(".//w:t/text()")) for part in parts for each in part.xpath("//w:p"))


def test_each_is_numbered_and_captioned_as_in_the_report(result, tmp_path):
    report = docx.Document(result.save(tmp_path / "report.docx"))
    captions = [paragraph.text for paragraph in report.paragraphs if paragraph.style.name == "Caption"]

    written = result.save_exhibits(tmp_path / "exhibits")

    expected = {"list-of-exhibits.docx"}
    for caption in captions:
        kind, number = re.match(r"(\w+) (\d+)\.", caption).groups()
        names = [f"{kind.lower()}-{number:0>2}{end}" for end in ([".docx"] if kind == "Table" else [".svg", ".png"])]
        expected |= set(names)
        text = text_in(tmp_path / "exhibits" / names[0])
        assert all(each in text for each in (caption, HOSTILE[2], "Privileged & confidential"))
        assert caption in text_in(written[-1])
    assert {path.name for path in written} == contents(tmp_path / "exhibits").keys() == expected
    with Image.open(tmp_path / "exhibits/figure-01.png") as image:
        assert image.width > 1800
    # Word would count a field from 1 again.
    assert not docx.Document(tmp_path / "exhibits/table-02.docx").element.xpath("//w:instrText")


def test_a_run_removes_earlier_exhibits_and_nothing_else(result, tmp_path):
    result.save_exhibits(tmp_path)
    (tmp_path / "letter.docx").write_bytes(b"mine")
    fresh = contents(tmp_path)
    for name in ("table-01.docx", "figure-01.png", "figure-01.svg"):
        (tmp_path / name.replace("01", "77")).write_bytes(fresh[name])

    result.save_exhibits(tmp_path)

    assert contents(tmp_path) == fresh


@pytest.mark.parametrize("name", ["table-01.docx", "table-77.docx"])
def test_an_edited_exhibit_is_never_lost(result, tmp_path, name):
    result.save_exhibits(tmp_path)
    docx.Document(tmp_path / "table-01.docx").save(tmp_path / name)
    before = contents(tmp_path)

    with pytest.raises(fairstats.InputError, match=f"{name} is named like an exhibit, but has been edited"):
        result.save_exhibits(tmp_path)

    assert contents(tmp_path) == before


def retitle(path):
    path.write_bytes(path.read_bytes().replace(b"<title>", b"<title>Exhibit A. "))


def paint(path):
    """As editors do that keep a picture's notes."""
    with Image.open(path) as image:
        notes = PngImagePlugin.PngInfo()
        notes.add_text("Comment", image.text["Comment"])
        image.putpixel((5, 5), (0, 0, 0))
        image.save(path, pnginfo=notes)


def add_part(path):
    """This keeps the archive's comment."""
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("word/comments.xml", "<comments/>")


@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("figure-01.svg", retitle),
        ("figure-01.png", paint),
        ("table-01.docx", add_part),
        ("list-of-exhibits.docx", add_part),
    ],
)
@pytest.mark.parametrize("is_stale", [False, True])
def test_an_edit_that_keeps_the_mark_is_noticed(exhibits, result, tmp_path, name, edit, is_stale):
    folder = shutil.copytree(exhibits, tmp_path / "exhibits")
    edited = (folder / name).rename(folder / (name.replace("01", "77") if is_stale else name))
    edit(edited)
    before = contents(folder)

    with pytest.raises(fairstats.InputError, match=f"{edited.name} is named like an exhibit"):
        result.save_exhibits(folder)

    assert contents(folder) == before


def test_a_sealed_picture_is_still_valid(exhibits):
    with Image.open(exhibits / "figure-01.png") as image:
        assert not image.info["Comment"].endswith("0" * 32)
        image.verify()


def test_a_file_in_the_folders_place_is_named(result, tmp_path):
    (tmp_path / "taken").touch()

    with pytest.raises(fairstats.InputError, match="taken"):
        result.save_exhibits(tmp_path / "taken")


def test_hidden_counts_stay_hidden(tmp_path):
    counts = {"White": (4801, 8000), "Black": (1201, 4000), "Asian": (377, 919), "Other": (2, 3)}
    fairstats.compare(counts, **QUICK).save_exhibits(tmp_path)
    assert "919" in text_in(tmp_path / "table-01.docx")

    fairstats.compare(counts, hide_under=5, **QUICK).save_exhibits(tmp_path)

    text = " ".join(text_in(path) for path in tmp_path.iterdir() if path.suffix != ".png")
    assert "4,801" in text
    assert not re.search(r"\b(919|377|66\.7%)", text)


def test_a_local_law_144_audit_gives_the_tables_of_its_summary(tmp_path):
    written = fairstats.audit(Path(__file__).parents[2] / "reports/ll144/audit.toml").save_exhibits(tmp_path)

    assert [path.stem for path in written] == ["table-01", "table-02", "table-03", "list-of-exhibits"]
    assert "Unknown category" in text_in(written[0])


def test_the_spec_key_and_the_flag_write_all_or_nothing(tmp_path):
    (tmp_path / "hires.csv").write_text("Sex,Hired,Applied\nFemale,12,40\nMale,48,80\n", encoding="utf-8")
    spec = tmp_path / "audit.toml"
    keys = 'data = "hires.csv"\ndecision = "Hired"\ntotal = "Applied"\nby = ["Sex"]\nexhibits = "saved"\n'
    spec.write_text(keys, encoding="utf-8")

    def run(*flags):
        command_line.app(["audit", str(spec), *map(str, flags)], standalone_mode=False)

    run()
    run("--exhibits", tmp_path / "flagged")
    assert contents(tmp_path / "saved").keys() == contents(tmp_path / "flagged").keys() > {"table-01.docx"}

    (tmp_path / "saved/table-01.docx").rename(tmp_path / "saved/table-77.docx")
    before = contents(tmp_path / "saved")
    with pytest.raises(fairstats.InputError, match="Cannot write"):
        run("-o", tmp_path / "hires.csv/report.md")
    assert contents(tmp_path / "saved") == before


def test_a_review_gives_the_exhibits_of_its_report(run):
    Path("staff.csv").write_text("Sex,Hired,Promoted,N\nFemale,12,4,40\nMale,48,8,80\n", encoding="utf-8")
    audits = '[audits.Hires]\ndecision = "Hired"\n[audits.Promotions]\ndecision = "Promoted"\n'
    Path("r.toml").write_text(f'data = "staff.csv"\nby = "Sex"\ntotal = "N"\nresamples = 0\n{audits}', encoding="utf-8")

    assert run("review", "r.toml", "--exhibits", "ex", "-o", "r.docx").status == 0

    captions = [each.text for each in docx.Document("r.docx").paragraphs if each.style.name == "Caption"]
    shown = [text_in(path) for path in Path("ex").glob("*[0-9].*") if path.suffix != ".png"]
    assert len(shown) == len(captions) > 1
    assert all(any(caption in text for text in shown) for caption in captions)
    assert {path.name for path in fairstats.review("r.toml").save_exhibits("api")} == contents(Path("ex")).keys()
