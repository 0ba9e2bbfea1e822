"""Telling a file that is still as fairstats wrote it, and so may be replaced, from one that holds someone's work.

A sealed file carries a digest of itself. That shows an edit; it is no signature.
"""

import hashlib
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path

from fairstats.errors import InputError
from fairstats.report.save import File

_PREFIX = b"fairstats-seal-"
_SEAL = re.compile(_PREFIX + rb"[0-9a-f]{32}")
BLANK_SEAL = _PREFIX + b"0" * 32
"""Stands, uncompressed, where the seal will go. In a PNG file that is a text chunk named Comment."""


def sealed(make: Callable[[], bytes]) -> bytes:
    content = make()
    return _swapped(content, BLANK_SEAL, _PREFIX + _digest(content))


def with_sealed_index(files: Sequence[File]) -> list[File]:
    """Most formats have no room for a seal, so the last file, an HTML index, carries the digests of the others."""
    *reports, (path, make_index) = [(path, cache(make)) for path, make in files]

    def index() -> bytes:
        return make_index() + b"<!-- %b -->\n" % b" ".join([BLANK_SEAL, *(_digest(make()) for _, make in reports)])

    return [*reports, (path, lambda: sealed(index))]


def edited_among(paths: Iterable[Path], index: Path | None = None) -> list[Path]:
    """Those that exist, and for which neither their own seal nor the index vouches."""
    listed = set(_content(index).split()) if index and index.is_file() else set()
    contents = ((path, _content(path)) for path in paths if path.is_file())
    return [path for path, content in contents if _digest(content) not in listed and not _is_intact(content)]


def is_edited_in_word(path: Path) -> bool:
    """Word and its like add their name to a file that they save, and libraries add the time. fairstats adds neither."""
    try:
        with zipfile.ZipFile(path) as archive:
            return any(part.filename == "docProps/app.xml" or part.date_time[0] > 1980 for part in archive.infolist())
    except (OSError, zipfile.BadZipFile):
        return False


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError.of("cannot_write_file", target=path, cause=error.strerror) from None


def _is_intact(content: bytes) -> bool:
    return any(seal == _PREFIX + _digest(_swapped(content, seal, BLANK_SEAL)) for seal in _SEAL.findall(content))


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest()[:32].encode()


def _swapped(content: bytes, old: bytes, new: bytes) -> bytes:
    if content.startswith(b"\x89PNG"):
        # Each chunk ends in a checksum of its own.
        chunks = (b"tEXtComment\0" + seal for seal in (old, new))
        old, new = (chunk + zlib.crc32(chunk).to_bytes(4) for chunk in chunks)
    return content.replace(old, new)
