"""Checking a stored report, and opening one again."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar, overload

from fairstats.api.result import AuditResult
from fairstats.api.review import ReviewResult
from fairstats.errors import InputError
from fairstats.messages.voices import Voice, keywords
from fairstats.progress import Progress
from fairstats.results.review import Review
from fairstats.verification.loading import load_report
from fairstats.verification.opening import open_report
from fairstats.verification.outcome import Verification
from fairstats.verification.run import verify_stored
from fairstats.verification.text import Supplied

_Result = TypeVar("_Result", AuditResult, ReviewResult)


def verify(
    report: str | PathLike[str],
    data: Any = None,
    *,
    spec: str | PathLike[str] | None = None,
    templates: str | PathLike[str] | None = None,
    logo: str | PathLike[str] | None = None,
    baseline: str | PathLike[str] | None = None,
    strict: bool = True,
) -> Verification:
    """Run a report's own settings again, and say whether its data, its figures and its visible text agree.

    The outcome is true only if all that the report shows was checked, and nothing differs.
    Nothing in the report can make this write a file, or read one that is not named here. It is not a signature.

    Args:
        report: A PDF, HTML or JSON report.
        data: A path, a list of paths or a frame, as for `audit`, but never a spec. With joins, a list that also
            holds the joined tables: files in any order, and frames in the order of the audit. Typed counts need none;
            any other report is then checked only against itself.
        spec: For a public document, which carries no settings: the TOML spec of its run, or that run's full analysis
            or JSON result. The files that it names are not read.
        templates: The folder of templates that the report was made with, if it was.
        logo: The logo that the report was made with, if it was.
        baseline: The earlier result that the report was compared with, if it was.
        strict: If false, the outcome is true even though something could not be checked.

    Raises:
        InputError: If the report cannot be opened, or a file is missing. A difference is never an error.
    """
    supplied = Supplied(*(Path(path) if path else None for path in (templates, logo, baseline, spec)))
    return verify_stored(open_report(Path(report)), data, supplied, strict=strict, voice=keywords)


def verify_with_progress(
    report: Path,
    data: Any,
    bar: Callable[[str], Progress],
    voice: Voice,
    logo: Path | None = None,
    baseline: Path | None = None,
    spec: Path | None = None,
) -> Verification:
    """`bar` gives the progress callback for a named step."""
    supplied = Supplied(None, logo, baseline, spec)
    reading, analysing = bar("Reading the data"), bar("Running the audit again")
    return verify_stored(open_report(report), data, supplied, reading, analysing, voice=voice)


@overload
def load(report: str | PathLike[str]) -> AuditResult: ...
@overload
def load(report: str | PathLike[str], kind: type[_Result]) -> _Result: ...
def load(report: str | PathLike[str], kind: type | None = None) -> AuditResult | ReviewResult:
    """Open the result that a JSON, HTML or PDF report carries, as it is stated there. `verify` checks it.

    Gives an `AuditResult`, or for a review a `ReviewResult`. Its `templates`, `logo` and `baseline`
    settings are dropped, so that a report from someone else names no file of yours.

    Args:
        report: The file.
        kind: Either class, to refuse the other. A type checker takes the result for an audit's unless it is told.

    Raises:
        InputError: If the file does not carry a whole result, or one of that kind.
    """
    found, inputs = load_report(open_report(Path(report))), [Path(report).absolute()]
    result = ReviewResult(found, inputs) if isinstance(found, Review) else AuditResult(found, inputs)
    if kind and not isinstance(result, kind):
        raise InputError.of("stored_other_kind", name=Path(report).name, kind=type(result).__name__)
    return result
