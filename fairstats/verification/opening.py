"""Reads a PDF, HTML or JSON report, and takes out the JSON that it carries, within limits on its size."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from charset_normalizer import from_bytes

from fairstats.errors import InputError
from fairstats.report.attachments import RESULTS_FILE
from fairstats.report.text import printable
from fairstats.verification import limits
from fairstats.verification.stored import Format, Stored, damaged, not_a_report, stored_from

RESULTS_OPENING = '<script type="application/json" id="fairstats-results">'
RESULTS_CLOSING = "</script>"

_SURROGATE = re.compile("[\ud800-\udfff]")


def open_report(path: Path) -> Stored:
    name = printable(path.name)
    content = _read(path, name)
    attachments: tuple[tuple[str, bytes], ...] = ()
    form: Format
    if content.lstrip().startswith(b"%PDF-"):
        from fairstats.verification.pdf_pages import attached_files

        form, attachments = "pdf", tuple(attached_files(content, name))
        text = _attached_results(attachments, name)
    elif content.startswith(b"PK") and b"word/document.xml" in content:
        raise InputError.of("word_is_working_copy", name=name)
    elif (text := decoded(content)).lstrip().startswith("{"):
        form = "json"
    elif RESULTS_OPENING in text:
        form, text = "html", text.partition(RESULTS_OPENING)[2].partition(RESULTS_CLOSING)[0]
    else:
        raise not_a_report(name)
    return replace(stored_from(_parsed(text, name), name), format=form, content=content, attachments=attachments)


def decoded(content: bytes) -> str:
    """Reports are UTF-8, but PowerShell writes redirected output as UTF-16. No text is too odd to be a label."""
    return str(from_bytes(content, cp_isolation=["utf_8", "utf_16"], threshold=math.inf).best() or "")


def _read(path: Path, name: str) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(limits.LARGEST_REPORT + 1)
    except OSError as error:
        raise InputError.of("report_unreadable", path=printable(str(path)), cause=error.strerror) from None
    if len(content) > limits.LARGEST_REPORT:
        raise InputError.of("report_too_large", name=name, most=limits.LARGEST_REPORT)
    return content


def _attached_results(attachments: tuple[tuple[str, bytes], ...], name: str) -> str:
    for attachment, content in attachments:
        if attachment == RESULTS_FILE:
            return decoded(content)
    raise InputError.of("report_without_attachment", name=name, results_file=RESULTS_FILE)


def _parsed(text: str, name: str) -> dict[str, Any]:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        # Programs disagree on which of two equal keys counts, so each reader could be shown its own figure.
        if len(found := dict(pairs)) < len(pairs):
            raise damaged(name, "a field is given twice")
        return found

    def refuse(constant: str) -> NoReturn:
        raise damaged(name, f"they hold {constant}")

    if sum(map(text.count, ",[{")) > limits.MOST_VALUES:
        raise damaged(name, f"they hold more than {limits.MOST_VALUES:,} values")
    try:
        carried = json.loads(text, object_pairs_hook=without_repeats, parse_constant=refuse)
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise damaged(name, "they are not valid JSON") from None
    for problem in _limits_exceeded(carried, 0):
        raise damaged(name, problem)
    if not isinstance(carried, dict):
        raise not_a_report(name)
    return carried


def _limits_exceeded(value: Any, depth: int) -> Iterator[str]:
    if depth > limits.DEEPEST_NESTING:
        yield "they are nested too deeply"
    elif isinstance(value, str):
        if len(value) > limits.LONGEST_STRING or _SURROGATE.search(value):
            yield "they hold a text that is too long, or is not Unicode"
    elif isinstance(value, dict | list):
        for part in (*value, *value.values()) if isinstance(value, dict) else value:
            yield from _limits_exceeded(part, depth + 1)
    elif (isinstance(value, float) and math.isinf(value)) or (isinstance(value, int) and value.bit_length() > 1000):
        yield "they hold a number that is too large"
