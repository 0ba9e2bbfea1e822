"""Opens a report, whatever its format, and takes out the results that it carries."""

import json
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NoReturn, TypeVar, get_args

from charset_normalizer import from_bytes
from pydantic import BaseModel, Field, ValidationError

from fairstats._version import VERSION
from fairstats.display import quoted
from fairstats.errors import InputError
from fairstats.ingest.account import JoinedTable, Source
from fairstats.kinds.registry import make_spec
from fairstats.kinds.standard import Document
from fairstats.report.attachments import RESULTS_FILE
from fairstats.report.text import printable, shortened
from fairstats.results.audit import Results
from fairstats.results.review import Report, Review
from fairstats.spec import PATH_SETTINGS, Spec, parse_settings
from fairstats.verification import limits

RESULTS_OPENING = '<script type="application/json" id="fairstats-results">'
RESULTS_CLOSING = "</script>"
WITHHELD = "withheld"

_SCHEMA_VERSION = 1
_LIST_SETTINGS = (
    *("join", "also_selected", "expected"),
    *("by", "split", "strata", "stage", "control", "age_thresholds", "keep", "drop", "bands", "map", "bonus"),
)
_SURROGATE = re.compile("[\ud800-\udfff]")

_Model = TypeVar("_Model", bound=BaseModel)
Format = Literal["pdf", "html", "json"]


class _Inputs(BaseModel):
    sources: tuple[Source, ...] = Field(min_length=1)
    joins: tuple[JoinedTable, ...]


@dataclass(frozen=True, kw_only=True)
class Stored:
    """A report as it was found."""

    name: str
    format: Format = "json"
    content: bytes = b""
    carried: dict[str, Any]
    """The results as the report states them."""
    attachments: tuple[tuple[str, bytes], ...] = ()
    spec: Spec
    """Its settings, without any that names a file."""
    sources: tuple[Source, ...] = ()
    joins: tuple[JoinedTable, ...] = ()
    """One for each of the spec's joins."""
    audits: dict[str, "Stored"] = field(default_factory=dict)
    """In a review, each audit as if it were a JSON result of its own."""

    @property
    def document(self) -> Document:
        document: Document = self.carried.get("document", "analysis")
        return document

    @property
    def inputs(self) -> tuple[Source, ...]:
        """The main table's, and then each joined table."""
        return (*self.sources, *(table.source for table in self.joins))

    @property
    def versions(self) -> dict[str, str]:
        return dict(self.carried["versions"])

    @property
    def is_this_version(self) -> bool:
        return self.versions["fairstats"] == VERSION

    @property
    def maker(self) -> str:
        return f"fairstats {printable(shortened(self.versions['fairstats'], 30))}"

    @property
    def withholds_fingerprints(self) -> bool:
        """As a report that hides small counts does, since guesses at them could be tried against a fingerprint."""
        audits = self.audits.values() or [self]
        return all(source.sha256 == WITHHELD for audit in audits for source in audit.inputs)

    def uses(self, path_setting: str) -> bool:
        return bool(self.carried["settings"].get(path_setting))

    @cached_property
    def results(self) -> Results:
        """The whole audit, without the fields of any later release."""
        if self.document != "analysis":
            raise InputError.of("report_not_analysis", name=self.name, document=self.document)
        return _validated(Results, self.carried | {"settings": self.spec}, self.name)

    @cached_property
    def report(self) -> Report:
        """The whole audit or review."""
        if not self.audits:
            return self.results
        parts = {"settings": self.spec, "audits": {name: audit.results for name, audit in self.audits.items()}}
        return _validated(Review, self.carried | parts, self.name)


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
        raise _not_a_report(name)
    return replace(_stored(_parsed(text, name), name), format=form, content=content, attachments=attachments)


def _stored(carried: dict[str, Any], name: str) -> Stored:
    _check_required_fields(carried, name)
    if "audits" in carried:
        audits = carried["audits"]
        if not (isinstance(audits, dict) and audits and all(_is_audit(each) for each in audits.values())):
            raise _not_a_report(name)
        spec = _spec(carried["settings"], name, parse_settings)
        return Stored(name=name, carried=carried, spec=spec, audits={key: _stored(audits[key], name) for key in audits})
    spec, account = _spec(carried["settings"], name), carried.get("account")
    joins = account.get("joins", []) if isinstance(account, dict) else []
    inputs = _validated(_Inputs, {"sources": carried["sources"], "joins": joins}, name)
    if len(inputs.joins) != len(spec.join):
        raise _damaged(name, "their settings and their account do not have the same joins")
    return Stored(name=name, carried=carried, spec=spec, sources=inputs.sources, joins=inputs.joins)


def _is_audit(carried: object) -> bool:
    return isinstance(carried, dict) and not carried.keys() & {"audits", "document"}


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
            raise _damaged(name, "a field is given twice")
        return found

    def refuse(constant: str) -> NoReturn:
        raise _damaged(name, f"they hold {constant}")

    if sum(map(text.count, ",[{")) > limits.MOST_VALUES:
        raise _damaged(name, f"they hold more than {limits.MOST_VALUES:,} values")
    try:
        carried = json.loads(text, object_pairs_hook=without_repeats, parse_constant=refuse)
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise _damaged(name, "they are not valid JSON") from None
    for problem in _limits_passed(carried, 0):
        raise _damaged(name, problem)
    if not isinstance(carried, dict):
        raise _not_a_report(name)
    return carried


def _limits_passed(value: Any, depth: int) -> Iterator[str]:
    if depth > limits.DEEPEST_NESTING:
        yield "they are nested too deeply"
    elif isinstance(value, str):
        if len(value) > limits.LONGEST_STRING or _SURROGATE.search(value):
            yield "they hold a text that is too long, or is not Unicode"
    elif isinstance(value, dict | list):
        for part in (*value, *value.values()) if isinstance(value, dict) else value:
            yield from _limits_passed(part, depth + 1)
    elif (isinstance(value, float) and math.isinf(value)) or (isinstance(value, int) and value.bit_length() > 1000):
        yield "they hold a number that is too large"


def _check_required_fields(carried: dict[str, Any], name: str) -> None:
    if (schema := carried.get("schema_version", _SCHEMA_VERSION)) != _SCHEMA_VERSION:
        raise InputError.of("report_too_new", name=name, schema=schema, schema_version=_SCHEMA_VERSION)
    if not {"versions", "settings"} <= carried.keys() or not carried.keys() & {"sources", "audits"}:
        raise _not_a_report(name)
    versions, settings = carried["versions"], carried["settings"]
    is_named = isinstance(versions, dict) and all(isinstance(version, str) for version in versions.values())
    if not is_named or "fairstats" not in versions or not isinstance(settings, dict):
        raise _damaged(name, "their versions or settings are missing")
    if (document := carried.get("document", "analysis")) not in get_args(Document):
        raise InputError.of("report_of_unknown_kind", name=name, document=document)


def _spec(settings: dict[str, Any], name: str, make: Callable[[dict[str, Any]], Spec] = make_spec) -> Spec:
    known = {key: value for key, value in settings.items() if key in Spec.model_fields and key not in PATH_SETTINGS}
    if len(json.dumps(known)) > limits.LARGEST_SETTINGS:
        raise _damaged(name, f"their settings run past {limits.LARGEST_SETTINGS:,} characters")
    try:
        spec = make(known)
    except InputError as error:
        raise InputError.of("report_settings_invalid", name=name, error=error) from None
    except (TypeError, ValueError, OverflowError):
        raise _damaged(name, "a setting has the wrong kind of value") from None
    for setting in _LIST_SETTINGS:
        if len(getattr(spec, setting)) > limits.MOST_COLUMNS:
            raise _damaged(name, f"the setting {setting} has more than {limits.MOST_COLUMNS} entries")
    return spec


def _validated(model: type[_Model], values: dict[str, Any], name: str) -> _Model:
    try:
        return model.model_validate(values, extra="ignore")
    except ValidationError as error:
        first = error.errors()[0]
        place = quoted([".".join(map(str, first["loc"]))])
        raise _damaged(name, f"{place} is not valid ({shortened(first['msg'], 120)})") from None


def _not_a_report(name: str) -> InputError:
    return InputError.of("not_a_report", name=name)


def _damaged(name: str, problem: str) -> InputError:
    return InputError.of("report_damaged", name=name, problem=problem)
