"""Each numbered table and chart of a report as a file of its own, which says where it came from."""

import io
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

from markupsafe import escape
from PIL import Image, PngImagePlugin

from fairstats.errors import InputError
from fairstats.report import tree
from fairstats.report.pictures import bitmap, text_width
from fairstats.report.save import File
from fairstats.report.seals import BLANK_SEAL, edited_among, sealed
from fairstats.report.templates import Subject
from fairstats.report.word import paged_tree, word_bytes

_LIST = "list-of-exhibits.docx"
_NAME = re.compile(rf"(table|figure)-[a-z]?\d+\.(docx|png|svg)|{_LIST}")

# In pixels.
_WIDTH, _MARGIN = 660, 24
# A reader's font may be wider than the one that measured the text.
_WIDEST_LINE = 0.9 * _WIDTH
_FONTS = "'Source Sans Pro', 'Source Sans 3', Calibri, 'Helvetica Neue', Arial, sans-serif"
_INK, _MUTED, _ACCENT = "#1c2430", "#566070", "#17375e"


@dataclass(frozen=True, slots=True)
class _Exhibit:
    stem: str
    block: tree.TableBlock | tree.Figure
    headings: list[tree.Paragraph]
    """Those that it stands under. A caption often names no group or job without them."""

    @property
    def chart(self) -> tree.Picture | None:
        """The drawing, if that and its notes are all that there is."""
        blocks = list(tree.walk([self.block]))
        pictures = [each for block in blocks if isinstance(block, tree.Figure) for each in block.pictures]
        is_alone = not any(isinstance(block, tree.TableBlock) for block in blocks)
        return pictures[0] if is_alone and len(pictures) == 1 and pictures[0].is_svg else None


def exhibit_files(subject: Subject, folder: Path) -> list[File]:
    """The list of them is last."""
    report = paged_tree(subject)
    masthead = [block for block in report.blocks if isinstance(block, tree.Group) and block.kind == "masthead"][:1]

    def word(*blocks: tree.Block) -> bytes:
        page = replace(report, blocks=[*masthead, *blocks])
        return word_bytes(page, subject.settings.paper, subject.settings.date, BLANK_SEAL)

    files: dict[str, Callable[[], bytes]] = {}
    rows = [["File", "Section", "Caption"]]
    for exhibit in _exhibits(report):
        if chart := exhibit.chart:
            svg = partial(_svg, exhibit, chart, report)
            made: dict[str, Callable[[], bytes]] = {".png": partial(_png, svg), ".svg": svg}
        else:
            made = {".docx": partial(word, *exhibit.headings, exhibit.block)}
        if any(exhibit.stem + extension in files for extension in made):
            raise InputError.of("exhibit_number_repeated", stem=exhibit.stem)
        files |= {exhibit.stem + extension: make for extension, make in made.items()}
        section = ": ".join(tree.text_of(heading.runs) for heading in exhibit.headings)
        rows.append([exhibit.stem, section, tree.text_of(exhibit.block.caption)])
    table = tree.TableBlock([[tree.Cell([tree.Run(text)]) for text in row] for row in rows], 1, frozenset({0, 1, 2}))
    files[_LIST] = partial(word, tree.Paragraph([tree.Run("Exhibits")], "heading", 2), table)
    return [(folder / name, partial(sealed, make)) for name, make in files.items()]


def stale_exhibits(folder: Path, written: Collection[Path]) -> list[Path]:
    """An earlier run's exhibits that this one does not replace. A file that only looks like one stops the run."""
    try:
        found = sorted(filter(_is_named_like_one, folder.iterdir())) if folder.exists() else []
    except OSError as error:
        raise InputError.of("cannot_write_exhibits", folder=folder, cause=error.strerror) from None
    if own := edited_among(found):
        raise InputError.of("exhibit_not_ours", path=own[0])
    return [path for path in found if path not in written]


def _is_named_like_one(path: Path) -> bool:
    """Whatever its case: on Windows and macOS, table-01.docx would replace Table-01.docx."""
    return bool(_NAME.fullmatch(path.name.lower())) and path.is_file()


def _exhibits(report: tree.Tree) -> Iterator[_Exhibit]:
    headings: list[tree.Paragraph] = []
    for block in tree.walk(report.blocks):
        if isinstance(block, tree.Paragraph) and block.level > 1:
            headings = [*(each for each in headings if each.level < block.level), block]
        elif isinstance(block, tree.TableBlock | tree.Figure) and (found := _number(block)):
            kind = "figure" if isinstance(block, tree.Figure) or found[1] == "Figure" else "table"
            yield _Exhibit(f"{kind}-{found[2].lower().zfill(2)}", block, headings)


def _number(block: tree.TableBlock | tree.Figure) -> re.Match[str] | None:
    return tree.NUMBERED.match(tree.text_of(block.caption))


def _svg(exhibit: _Exhibit, chart: tree.Picture, report: tree.Tree) -> bytes:
    """The chart, under the report's name, its headings and its caption, and over its notes and the legend."""
    parts: list[str] = []
    down: float = _MARGIN

    def write(text: str, size: float, colour: str, weight: int = 400) -> None:
        nonlocal down
        for line in _wrapped(text, _WIDEST_LINE / size):
            down += 1.3 * size
            look = f'font-size="{size}" font-weight="{weight}" fill="{colour}"'
            parts.append(f'<text x="{_MARGIN}" y="{down - 0.3 * size:.1f}" {look}>{escape(line)}</text>')
        down += 5 if text else 0

    paragraphs = [block for block in tree.walk(report.blocks) if isinstance(block, tree.Paragraph)]
    byline = next((tree.text_of(each.runs) for each in paragraphs if each.kind == "byline"), "")
    write(" · ".join(filter(None, (report.title, byline))), 11, _MUTED)
    for heading in exhibit.headings:
        write(tree.text_of(heading.runs), 15 if heading.level == 2 else 13, _ACCENT, 600)
    write(tree.text_of(exhibit.block.caption), 12.5, _INK)
    down += 6
    drawing, size = ElementTree.fromstring(chart.content), bitmap(chart)
    height = _WIDTH * size.height / size.width
    drawing.attrib |= {"x": str(_MARGIN), "y": f"{down:.1f}", "width": str(_WIDTH), "height": f"{height:.1f}"}
    parts.append(ElementTree.tostring(drawing, encoding="unicode"))
    down += height + 8
    for note in tree.walk(exhibit.block.notes):
        write(tree.text_of(note.runs) if isinstance(note, tree.Paragraph) else "", 11, _MUTED)
    write(report.legend, 11, _MUTED, 600)
    width, height = _WIDTH + 2 * _MARGIN, round(down + _MARGIN)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'role="img" font-family="{_FONTS}"><title>{escape(tree.text_of(exhibit.block.caption))}</title>'
        f'<metadata>{BLANK_SEAL.decode()}</metadata><rect width="100%" height="100%" fill="#fff"/>'
        f"{''.join(parts)}</svg>\n"
    ).encode()


def _png(svg: Callable[[], bytes]) -> bytes:
    drawn = bitmap(tree.Picture(svg(), is_svg=True, alt="exhibit"))
    notes, file = PngImagePlugin.PngInfo(), io.BytesIO()
    notes.add_text("Comment", BLANK_SEAL)
    with Image.open(io.BytesIO(drawn.png)) as image:
        image.convert("RGB").save(file, "PNG", pnginfo=notes, dpi=(300, 300))
    return file.getvalue()


def _wrapped(text: str, em: float) -> list[str]:
    lines: list[str] = []
    # A word that is longer than a line is broken.
    for word in re.findall(rf"\s*\S{{1,{int(em)}}}", text):
        if lines and text_width(lines[-1] + word) <= em:
            lines[-1] += word
        else:
            lines.append(word.lstrip())
    return lines
