"""Compares two PDFs that are not the same bytes, allowing for what another machine would lay out differently.

It compares the words, added pages and annotations, and the image of each page that is laid out as it is here. Links,
scripts and properties are not compared. The optional HarfBuzz-Subset library alone changes a PDF's font data.
"""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from PIL import ImageChops

from fairstats.verification.outcome import Difference
from fairstats.verification.pdf_pages import Page, opened
from fairstats.verification.word_diff import quotation, word_differences

_PAGE_NUMBER = re.compile(r"(?:\. ?){3,}+\d*|Page \d+ of \d+")
_IMAGE_SIZE = 1_600
"""Pixels along a page's longer side, whatever its size, so that an image takes at most 10 MB."""
_FAINTEST = 16
"""The least change in a pixel that counts, out of 255."""


def text_differences(reported: list[Page], expected: list[Page]) -> Iterator[Difference]:
    """Those that do not depend on where lines and pages break."""
    theirs, ours = _body_words(reported), _body_words(expected)
    # A line may break inside a word.
    if "".join(theirs) != "".join(ours):
        if len(reported) != len(expected):
            yield Difference.at("the number of pages", str(len(reported)), str(len(expected)))
        yield from word_differences(theirs, ours)
    margins = {"".join(_words(page.untagged)) for page in expected}
    for number, page in enumerate(reported, 1):
        if not _text_of(page.tagged):
            yield Difference.at(f"page {number}", "a page that is no part of the document", "none")
        # The first page has no running header, so a document of one page does not tell what the next would have.
        elif "".join(_words(page.untagged)) not in margins and (number == 1 or len(expected) > 1):
            yield Difference.at(f"page {number}, outside the body text", quotation([page.untagged]), "the running text")
        if page.has_annotation:
            yield Difference.at(f"page {number}", "an annotation", "none")


def _body_words(pages: list[Page]) -> list[str]:
    """Without the column headings that a page break repeats."""
    texts, last_headings = [], ""
    for page in pages:
        text = _text_of(page.tagged)
        for headings in map(_text_of, page.tagged.iter("thead")):
            text = text.replace(headings, "", 1) if _words(headings) == _words(last_headings) else text
            last_headings = headings
        texts.append(text)
    return _words(" ".join(texts))


def _text_of(element: Element) -> str:
    return " ".join("".join(element.itertext()).split())


def _words(text: str) -> list[str]:
    return _PAGE_NUMBER.sub("", text).split()


def pages_laid_out_alike(reported: list[Page], expected: list[Page]) -> list[int]:
    """The numbers of the pages that should look the same."""
    pairs = zip(reported, expected, strict=True) if len(reported) == len(expected) else ()
    return [number for number, (theirs, ours) in enumerate(pairs, 1) if theirs.positions == ours.positions]


def image_differences(reported: bytes, expected: bytes, numbers: list[int], name: str) -> Iterator[Difference]:
    with opened(reported, name) as theirs, opened(expected, name) as ours:
        for number in numbers:
            pages = theirs[number - 1], ours[number - 1]
            images = [page.render(scale=_IMAGE_SIZE / max(*page.get_size(), 1)).to_pil() for page in pages]
            changed = ImageChops.difference(*images).point(lambda level: level >= _FAINTEST).getbbox()
            if changed or images[0].size != images[1].size:
                place = f"page {number}, {(changed or (0, 0))[1] / images[1].height:.0%} of the way down"
                yield Difference.at(place, "something that looks different", "the page that its results give")
            for page in pages:
                page.close()
