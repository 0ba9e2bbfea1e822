"""A text file as pieces of UTF-8 that end where a line does. Every line end becomes a line feed."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import IO

from fairstats.errors import InputError
from fairstats.ingest.limits import LONGEST_RECORD

Pieces = Iterator[tuple[bytes, bool]]
"""Whole lines, each piece with whether it is the last."""

# Fixed-width exports pad a value with a few zero bytes. Anywhere else they stand where data has been lost.
_LOST_DATA = re.compile(rb'\x00(?:[^\x00,;\t|"\n]|\x00{255})')
_SURROGATE = re.compile(rb"\xed[\xa0-\xbf]")
_END_OF_FILE_MARK = b"\x1a"
_SAMPLE_BYTES = 2**16
_SEARCHED_AT_ONCE = 16 * _SAMPLE_BYTES
_SHORTEST_PIECE = 2**16
_PARTS_IN_A_PIECE = 16

MARK_UNDECODABLE = "fairstats.mark"
"""An error handler that leaves a lone surrogate for bytes that cannot be decoded, so that their line can be named."""
codecs.register_error(MARK_UNDECODABLE, lambda error: ("\udcff", error.end))


class TextError(Exception):
    """The text cannot be read on from here. `lines` counts the line ends between the last piece and the fault."""

    def __init__(self, lines: int, code: str, /, **parameters: object) -> None:
        self.lines, self.code, self.parameters = lines, code, parameters

    def at(self, place: str) -> InputError:
        return InputError.of(self.code, place=place, **self.parameters)


def encoding_sample(file: IO[bytes]) -> bytes:
    """The start of a file and its first bytes beyond ASCII, however late they come."""
    sample = bytearray(block := file.read(_SAMPLE_BYTES))
    rest = file
    if block.isascii():
        # Each read has to wait its turn for the interpreter, so they are few and large.
        while block and block.isascii():
            block = file.read(_SEARCHED_AT_ONCE)
        rest = io.BytesIO(block + file.read(LONGEST_RECORD))
        while (block := rest.read(_SAMPLE_BYTES)) and block.isascii():
            pass
        sample += block
    # It ends on four ASCII bytes, so as not to stop inside a character.
    while not sample[-4:].isascii() and len(sample) < LONGEST_RECORD and (more := rest.read(4)):
        sample += more
    file.seek(0)
    return bytes(sample)


def codec_named(encoding: str) -> str:
    try:
        "a".encode(encoding)
        return codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise InputError.of("unknown_encoding", encoding=encoding) from None


def text_pieces(text: IO[str], size: int, encoding: str) -> Pieces:
    """Pieces of about `size` characters. Raises `TextError`."""
    try:
        for piece, is_last in _whole_lines(text, size):
            _refuse_long_line(piece)
            if b"\xed" in piece and (mark := _SURROGATE.search(piece)):
                raise TextError(piece.count(b"\n", 0, mark.start()), "undecodable", encoding=encoding)
            yield _without_padding(piece.removesuffix(_END_OF_FILE_MARK) if is_last else piece), is_last
    except UnicodeError:
        raise TextError(0, "undecodable", encoding=encoding) from None


def _whole_lines(text: IO[str], size: int) -> Pieces:
    """A short last piece joins the one before, so that a footer is seen together with the records above it."""

    def read_parts() -> list[bytes]:
        # Parts that fit the processor's cache are decoded several times faster than a whole piece.
        length = max(_SHORTEST_PIECE, size // _PARTS_IN_A_PIECE)
        parts = (text.read(length) for _ in range(size // length))
        return [part.encode(errors="surrogatepass") for part in parts]

    parts = read_parts()
    parts[0] = parts[0].removeprefix(codecs.BOM_UTF8)
    while True:
        piece = b"".join([*parts, text.readline(LONGEST_RECORD + 1).encode(errors="surrogatepass")])
        parts = read_parts()
        if len(parts[0]) < _SHORTEST_PIECE:
            yield piece + parts[0], True
            return
        yield piece, False


def _refuse_long_line(piece: bytes) -> None:
    """It strides from one line end to the last that is within reach, and so looks at few bytes."""
    start = 0
    while len(piece) - start > LONGEST_RECORD:
        if (end := piece.rfind(b"\n", start, start + LONGEST_RECORD + 1)) < 0:
            raise TextError(piece.count(b"\n", 0, start), "line_too_long", most=LONGEST_RECORD)
        start = end + 1


def _without_padding(piece: bytes) -> bytes:
    if b"\x00" not in piece:
        return piece
    if lost := _LOST_DATA.search(piece):
        raise TextError(piece.count(b"\n", 0, lost.start()), "zero_bytes")
    return piece.replace(b"\x00", b"")
