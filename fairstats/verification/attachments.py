"""A PDF's attachments must be those that fairstats writes, and must hold the same settings."""

import tomllib
from collections import Counter
from collections.abc import Container, Iterator
from typing import Any

from fairstats.report.attachments import RESULTS_FILE, SPEC_FILE
from fairstats.spec import PATH_SETTINGS
from fairstats.spec.file import SPEC_VERSION
from fairstats.spec.review_file import AT_THE_TOP, WHOLE_REVIEW
from fairstats.verification import limits
from fairstats.verification.figures import MISSING, shown
from fairstats.verification.opening import decoded
from fairstats.verification.outcome import Difference
from fairstats.verification.stored import Stored

_DEEPEST_KEY = 1_000
"""Dots in a line of TOML, since the parser's time and memory grow with the square of a key's depth."""


def attachment_differences(stored: Stored) -> Iterator[Difference]:
    if stored.format != "pdf":
        return
    found = Counter(name for name, _ in stored.attachments)
    expected = Counter([RESULTS_FILE] if stored.needs_spec else [RESULTS_FILE, SPEC_FILE])
    for name in expected | found:
        if found[name] != expected[name]:
            yield Difference.at(f"attachments named {name}", str(found[name]), str(expected[name]))
    for name, content in stored.attachments:
        if name == SPEC_FILE and name in expected:
            yield from _spec_differences(decoded(content), stored)
            return


def _spec_differences(text: str, stored: Stored) -> Iterator[Difference]:
    try:
        if len(text) > 2 * limits.LARGEST_SETTINGS or any(_is_deep(line) for line in text.split("\n")):
            raise ValueError
        stated = tomllib.loads(text)
    except (ValueError, RecursionError):
        yield Difference.at(SPEC_FILE, "text that cannot be read as settings", f"the settings in {RESULTS_FILE}")
        return
    expected = {"spec_version": SPEC_VERSION} | _stated(stored)
    if stored.audits:
        expected = {key: value for key, value in expected.items() if key in ("spec_version", *AT_THE_TOP)}
        expected["audits"] = {name: _stated(audit, but=WHOLE_REVIEW) for name, audit in stored.audits.items()}
    yield from _unequal(stated, expected, SPEC_FILE)


def _stated(stored: Stored, but: Container[str] = ()) -> dict[str, Any]:
    """From the results as they stand, since this release may know settings that the report's did not."""
    settings = stored.carried["settings"].items()
    return {
        key: value
        for key, value in settings
        if value not in (None, [], {}) and key not in PATH_SETTINGS and key not in but
    }


def _unequal(stated: Any, expected: Any, place: str) -> Iterator[Difference]:
    if isinstance(stated, dict) and isinstance(expected, dict):
        for key in expected | stated:
            yield from _unequal(stated.get(key, MISSING), expected.get(key, MISSING), f"{place}; {key}")
    elif stated != expected:
        yield Difference.at(place, shown(stated), f"{shown(expected)}, as in {RESULTS_FILE}")


def _is_deep(line: str) -> bool:
    return line.count(".") > _DEEPEST_KEY
