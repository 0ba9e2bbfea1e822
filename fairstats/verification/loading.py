"""A stored result made ready for use."""

import hashlib

from fairstats.analysis.changes.earlier import Earlier
from fairstats.errors import InputError
from fairstats.migrations import up_to_date
from fairstats.results.review import Report
from fairstats.spec.values import local_path
from fairstats.verification.opening import open_report
from fairstats.verification.stored import Stored


def load_report(stored: Stored) -> Report:
    report = stored.report
    try:
        return up_to_date(report)
    except (ValueError, LookupError, ArithmeticError):
        raise InputError.of("stored_counts_impossible", name=stored.name) from None


def open_baseline(path: str | None) -> Earlier | None:
    if path is None:
        return None
    try:
        stored = open_report(local_path(path))
        return Earlier(load_report(stored), hashlib.sha256(stored.content).hexdigest())
    except InputError as error:
        raise InputError.of("baseline_unusable", error=error) from None
