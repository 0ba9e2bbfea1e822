"""Telling a file's format from its first bytes, because systems often give a file the wrong extension.

To add a format, write a reader in this package, and add its signature here, its branch in `files.py`, and its name in
the `input_format` setting.
"""

import re

from fairstats.errors import InputError
from fairstats.ingest.sources.reading import Reading

GZIP = b"\x1f\x8b"
PARQUET = b"PAR1"
_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"

_SIGNATURES = {
    PARQUET: "parquet",
    _ZIP: "xlsx",
    _OLD_OFFICE: "xls",
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01|\x66\x00\x01\x00": "dta",
}
_COMPRESSED = rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!"
_UNREADABLE = {
    rb"\$FL[23]@|.{,500}ASCII SPSS PORT FILE": "spss_file",
    rb"\x00{12}\xc2\xea\x81|HEADER RECORD\*{7}LIB|\*\*COMPRESSED\*\*": "sas_file",
    rb"RD[ABX][23]\n|X\n\x00\x00\x00[\x02\x03]|A\n[23]\n\d{6}\n": "r_file",
    rb"%PDF-": "pdf_file",
    _COMPRESSED: "compressed_file",
    rb"SQLite format|ARROW1|\x89PNG|\xff\xd8\xff": "unreadable_format",
}
_MARKUP = re.compile(
    r"<(\?xml|!doctype|!--|(html|head|meta|link|title|style|script|body|div|span|p|br|h\d|font|center|form|table)[\s>/])"
    r"|<.*<(table|tr)[\s>]|mime-version:",
    re.IGNORECASE | re.DOTALL,
)


def binary_format(head: bytes, reading: Reading) -> str | None:
    """A value of the `input_format` setting, or None for text. A format that cannot be read is refused by name."""
    name = reading.name.lower().removesuffix(".gz")
    if b"opendocument.spreadsheet" in head[:200] or (head.startswith(_ZIP) and name.endswith(".ods")):
        return "ods"
    for signature, kind in _SIGNATURES.items():
        if re.match(signature, head):
            return kind
    if name.endswith((".rds", ".rda", ".rdata")) and re.match(_COMPRESSED, head):
        raise InputError.of("r_file", subject=reading.subject)
    for signature, code in _UNREADABLE.items():
        if re.match(signature, head, re.DOTALL):
            raise InputError.of(code, subject=reading.subject)
    return None


def text_format(head: str, reading: Reading) -> str:
    name = reading.name.lower().removesuffix(".gz")
    text = head[:1000].lstrip("\ufeff \t\r\n")
    if _MARKUP.match(text):
        raise InputError.of("web_page", subject=reading.subject)
    starts_as_json = "".join(text.split()).startswith(('{"', '[{"', "{}"))
    return "jsonl" if starts_as_json or (name.endswith((".jsonl", ".ndjson")) and "{" in text) else "csv"


def is_encrypted_workbook(content: bytes) -> bool:
    """Excel wraps a protected xlsx file in the container of an xls file, which then has no workbook of its own."""
    package, workbook = (f"{stream}\0".encode("utf-16-le") for stream in ("EncryptedPackage", "Workbook"))
    return content.startswith(_OLD_OFFICE) and package in content and workbook not in content
