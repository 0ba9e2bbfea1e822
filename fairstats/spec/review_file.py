"""A review's spec: settings for the document and every audit at the top, and a table for each audit."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from fairstats.errors import InputError, suggestion
from fairstats.spec.checks import among
from fairstats.spec.file import SPEC_VERSION, parse_toml, saved_spec, stated_settings
from fairstats.spec.model import Spec
from fairstats.spec.parsing import parse_settings
from fairstats.spec.sections import Document
from fairstats.spec.values import local_path

# One document has one look, and its conclusions are weighed and hidden by one standard.
WHOLE_REVIEW = ("alpha", "date", "hide_under", "baseline", "logo", "templates", "paper", "pdf", "spelling")
AT_THE_TOP = (*Document.model_fields, *WHOLE_REVIEW)
OF_THE_COVER = ("title", "organisation", "period", "preparer", "notes", "detail", "legend", "signature", "var")
"""Those at the top that describe the document, whatever its audits say of themselves."""
BY_COLUMN = ("map", "bands")
"""They say how a column is read, so those at the top hold for each column that an audit uses and does not name."""
_COMMANDS = ("output", "exhibits", "backup", "fail_on")
_AUDITS_ALONE = (
    *("per_split", "per_split_format", "per_split_document"),
    *("full_analysis", "listing", "workers_copy", "authority_copy"),
)


@dataclass(frozen=True, slots=True)
class ReviewSpec:
    settings: dict[str, Any]
    audits: dict[str, tuple[Any, dict[str, Any]]]
    """By name, the data and the settings, defaults included."""
    command: dict[str, Any]


def read_review_file(path: Path, overrides: Mapping[str, Any]) -> ReviewSpec:
    values = parse_toml(path)
    if "audit" in values:
        raise InputError.of("spec_unknown_key", path=path, key="audit", hint=suggestion("audit", ["audits"]))
    tables = _tables(values.pop("audits", None))
    top = saved_spec(values, path)
    audits = {}
    for name, table in tables.items():
        with in_audit(name):
            saved = saved_spec(dict(table), path)
        audits[name] = saved.settings | saved.command | ({"data": saved.data} if saved.data else {})
    return review_spec(top.settings | top.command | {"data": top.data or None, "audits": audits}, overrides)


def review_spec(values: Mapping[str, Any], overrides: Mapping[str, Any]) -> ReviewSpec:
    """`overrides` replace the settings of the review and of each audit."""
    top = dict(values)
    tables, data = _tables(top.pop("audits", None)), top.pop("data", None)
    command = {key: top.pop(key) for key in _COMMANDS if key in top}
    audits, worksheets = {}, {}
    for name, table in tables.items():
        for setting in table.keys() & {*WHOLE_REVIEW, *_COMMANDS}:
            raise InputError.of("review_wide_setting", setting=setting, audit=name)
        with in_audit(name):
            settings = {**top, **table, **_by_column(top, table), **overrides}
        for key in settings.keys() & set(_AUDITS_ALONE):
            raise InputError.of("not_in_a_review", key=key)
        if (own := settings.pop("data", data)) is None:
            raise InputError.of("review_audit_without_data", audit=name)
        if paths := settings.pop("raises", None):
            worksheets[str(name)] = [local_path(path) for path in (paths if isinstance(paths, list) else [paths])]
            settings["remedy"] = True
        audits[str(name)] = (own, settings)
    top.pop("raises", None)
    return ReviewSpec({**top, **overrides}, audits, command | ({"raises_of": worksheets} if worksheets else {}))


def _by_column(top: Mapping[str, Any], table: Mapping[str, Any]) -> dict[str, Any]:
    """An audit that gives an empty table takes nothing from the top."""
    found = {}
    for setting in (each for each in BY_COLUMN if top.get(each) and table.get(each)):
        shared, own = (getattr(parse_settings({setting: each[setting]}), setting) for each in (top, table))
        found[setting] = {name: each for name, each in shared.items() if not among(name, tuple(own))} | own
    return found


def as_run(document: Spec, audits: Collection[Spec]) -> Spec:
    """A review's own settings as it records them: none may state what no audit ran with, which nothing could check."""
    recorded = {}
    for name in Spec.model_fields.keys() - {*WHOLE_REVIEW, *OF_THE_COVER}:
        used = [getattr(spec, name) for spec in audits]
        if used.count(used[0]) == len(used):
            recorded[name] = used[0]
        elif getattr(document, name) not in used:
            recorded[name] = Spec.model_fields[name].get_default(call_default_factory=True)
    return document.model_copy(update=recorded)


def review_text(document: Spec, audits: Mapping[str, Spec]) -> str:
    """TOML that `fairstats review` runs again, once each audit is given its data."""
    import tomlkit

    top = stated_settings(document, set(AT_THE_TOP))
    tables = {
        name: stated_settings(spec, Spec.model_fields.keys() - set(WHOLE_REVIEW)) for name, spec in audits.items()
    }
    return tomlkit.dumps({"spec_version": SPEC_VERSION} | top | {"audits": tables})


def _tables(audits: object) -> Mapping[str, Mapping[str, Any]]:
    if not (isinstance(audits, Mapping) and audits and all(isinstance(each, Mapping) for each in audits.values())):
        raise InputError.of("review_without_audits")
    if not all(str(name).strip() for name in audits):
        raise InputError.of("review_audit_without_name")
    return audits


@contextmanager
def in_audit(name: str | None) -> Iterator[None]:
    """Say which audit of a review an error is about. One that stands alone has no name."""
    try:
        yield
    except InputError as error:
        if name is None:
            raise
        raise InputError.of("in_audit", name=name, error=error, setting=error.setting or "") from None


def all_refusals(errors: Sequence[InputError]) -> InputError:
    """One error for those of several audits, so that a single edit of the spec can mend them all."""
    first, *others = (each.message for each in errors if each.message)
    more = (part for each in others for part in ("\n\n", *each.parts))
    return InputError.saying(replace(first, parts=(*first.parts, *more)))
