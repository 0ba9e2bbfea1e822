"""A stored result made ready for use."""

import hashlib

from fairstats.analysis.changes.earlier import Earlier
from fairstats.errors import InputError
from fairstats.migrations import concluded_from_tables
from fairstats.results.review import Report, Review
from fairstats.spec.values import local_path
from fairstats.verification.opening import open_report
from fairstats.verification.stored import Stored


def load_report(stored: Stored) -> Report:
    """A result of release 1.0 gets the conclusions that its tables give."""
    report = stored.report
    if isinstance(report, Review) or "conclusions" in stored.carried:
        return report
    try:
        return concluded_from_tables(report)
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
