"""What a Stata file says of its variables, and pandas keeps to itself. Stata's `help dta` describes the format."""

import re
import struct
from dataclasses import dataclass
from typing import IO

_TAGGED_HEADER = re.compile(
    rb"<stata_dta><header><release>(\d+)</release><byteorder>([LM])SF</byteorder><K>(.{2}|.{4})</K><N>(.{4}|.{8})</N>"
    rb".*?</timestamp></header><map>(.{112})",
    re.DOTALL,
)


@dataclass(frozen=True, slots=True)
class Layout:
    rows: int
    formats: list[str]
    """How Stata shows each variable, such as %td for a day."""
    label_sets: list[str]
    """The name of each variable's value labels, or ""."""


def read_layout(file: IO[bytes], variables: int) -> Layout:
    """The file is left where it was."""
    place = file.tell()
    file.seek(0)
    head = file.read(1024)
    layout = _tagged(file, found, variables) if (found := _TAGGED_HEADER.match(head)) else _plain(file, head, variables)
    file.seek(place)
    return layout


def _tagged(file: IO[bytes], header: re.Match[bytes], variables: int) -> Layout:
    """Format 117, of Stata 13, and later. A map says where each section starts."""
    is_unicode, is_big_endian = int(header[1]) > 117, header[2] == b"M"
    starts = struct.unpack(">14Q" if is_big_endian else "<14Q", header[5])
    encoding = "utf-8" if is_unicode else "latin-1"
    file.seek(starts[5] + len("<formats>"))
    formats = _names(file, variables, 57 if is_unicode else 49, encoding)
    file.seek(starts[6] + len("<value_label_names>"))
    label_sets = _names(file, variables, 129 if is_unicode else 33, encoding)
    return Layout(int.from_bytes(header[4], "big" if is_big_endian else "little"), formats, label_sets)


def _plain(file: IO[bytes], head: bytes, variables: int) -> Layout:
    """Formats 102 to 115, whose fields follow one another and have grown from one format to the next."""
    version = head[0]
    count, title = 4 if version > 102 else 2, 81 if version > 105 else 32
    stamp, name = 18 if version > 104 else 0, 33 if version > 108 else 9
    types_names_and_order = variables * (1 + name) + 2 * (variables + 1)
    file.seek(6 + count + title + stamp + types_names_and_order)
    formats = _names(file, variables, 49 if version > 113 else 12 if version > 104 else 7, "latin-1")
    rows = int.from_bytes(head[6 : 6 + count], "big" if head[1] == 1 else "little")
    return Layout(rows, formats, _names(file, variables, name, "latin-1"))


def _names(file: IO[bytes], count: int, width: int, encoding: str) -> list[str]:
    return [file.read(width).partition(b"\0")[0].decode(encoding) for _ in range(count)]
