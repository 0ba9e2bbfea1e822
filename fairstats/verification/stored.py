"""A report as it was found: the results that it carries, and its settings and inputs as checked records."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeVar, get_args

from pydantic import BaseModel, Field, ValidationError

from fairstats._version import VERSION
from fairstats.display import quoted
from fairstats.errors import InputError
from fairstats.ingest.account import WITHHELD, JoinedTable, Source
from fairstats.kinds.registry import make_spec
from fairstats.kinds.standard import Document
from fairstats.report.text import printable, shortened
from fairstats.results.audit import Results
from fairstats.results.review import Report, Review
from fairstats.spec import PATH_SETTINGS, Spec, parse_settings
from fairstats.verification import limits

_SCHEMA_VERSION = 1
_LIST_SETTINGS = (
    *("join", "also_selected", "expected", "driver"),
    *("by", "split", "strata", "stage", "control", "age_thresholds", "keep", "drop", "bands", "map", "bonus"),
)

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
    """Its settings, without any that names a file. A public document has none, and so the defaults."""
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
    def needs_spec(self) -> bool:
        """Whether it is a public document that carries no settings to run. Those from before 1.2 carry their own."""
        return self.document != "analysis" and not self.sources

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


def stored_from(carried: dict[str, Any], name: str) -> Stored:
    """`carried` is a result as JSON values, and `name` its file's, for messages."""
    _check_required_fields(carried, name)
    if "audits" in carried:
        audits = carried["audits"]
        if not (isinstance(audits, dict) and audits and all(_is_audit(each) for each in audits.values())):
            raise not_a_report(name)
        spec = _spec(carried["settings"], name, parse_settings)
        return Stored(
            name=name, carried=carried, spec=spec, audits={key: stored_from(audits[key], name) for key in audits}
        )
    if carried.get("document", "analysis") != "analysis" and "sources" not in carried:
        return Stored(name=name, carried=carried, spec=Spec())
    spec, account = _spec(carried["settings"], name), carried.get("account")
    joins = account.get("joins", []) if isinstance(account, dict) else []
    inputs = _validated(_Inputs, {"sources": carried.get("sources"), "joins": joins}, name)
    if len(inputs.joins) != len(spec.join):
        raise damaged(name, "their settings and their account do not have the same joins")
    return Stored(name=name, carried=carried, spec=spec, sources=inputs.sources, joins=inputs.joins)


def _is_audit(carried: object) -> bool:
    return isinstance(carried, dict) and not carried.keys() & {"audits", "document"}


def _check_required_fields(carried: dict[str, Any], name: str) -> None:
    if (schema := carried.get("schema_version", _SCHEMA_VERSION)) != _SCHEMA_VERSION:
        raise InputError.of("report_too_new", name=name, schema=schema, schema_version=_SCHEMA_VERSION)
    if not {"versions", "settings"} <= carried.keys() or not carried.keys() & {"sources", "audits", "document"}:
        raise not_a_report(name)
    versions, settings = carried["versions"], carried["settings"]
    is_named = isinstance(versions, dict) and all(isinstance(version, str) for version in versions.values())
    if not is_named or "fairstats" not in versions or not isinstance(settings, dict):
        raise damaged(name, "their versions or settings are missing")
    if (document := carried.get("document", "analysis")) not in get_args(Document):
        raise InputError.of("report_of_unknown_kind", name=name, document=document)


def _spec(settings: dict[str, Any], name: str, make: Callable[[dict[str, Any]], Spec] = make_spec) -> Spec:
    known = {key: value for key, value in settings.items() if key in Spec.model_fields and key not in PATH_SETTINGS}
    if len(json.dumps(known)) > limits.LARGEST_SETTINGS:
        raise damaged(name, f"their settings run past {limits.LARGEST_SETTINGS:,} characters")
    try:
        spec = make(known)
    except InputError as error:
        raise InputError.of("report_settings_invalid", name=name, error=error) from None
    except (TypeError, ValueError, OverflowError):
        raise damaged(name, "a setting has the wrong kind of value") from None
    for setting in _LIST_SETTINGS:
        if len(getattr(spec, setting)) > limits.MOST_COLUMNS:
            raise damaged(name, f"the setting {setting} has more than {limits.MOST_COLUMNS} entries")
    return spec


def _validated(model: type[_Model], values: dict[str, Any], name: str) -> _Model:
    try:
        return model.model_validate(values, extra="ignore")
    except ValidationError as error:
        first = error.errors()[0]
        place = quoted([".".join(map(str, first["loc"]))])
        raise damaged(name, f"{place} is not valid ({shortened(first['msg'], 120)})") from None


def not_a_report(name: str) -> InputError:
    return InputError.of("not_a_report", name=name)


def damaged(name: str, problem: str) -> InputError:
    return InputError.of("report_damaged", name=name, problem=problem)
