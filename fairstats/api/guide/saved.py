"""Settings that are kept for next time, and used again on other files.

They may come from anyone, so nothing in them opens a file: a name is only compared with those of the files given.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any

import tomlkit

from fairstats.api.guide.files import FILE_SETTINGS, DataFile, Layout, Link, alike
from fairstats.errors import InputError
from fairstats.ingest.request import Request
from fairstats.kinds.registry import kind_of, make_spec
from fairstats.spec import PATH_SETTINGS, Spec, parse_settings
from fairstats.spec.file import SPEC_VERSION, is_spec_file, parse_toml, read_spec_file
from fairstats.spec.joins import Join
from fairstats.spec.review_file import OF_THE_COVER, WHOLE_REVIEW, in_audit, read_review_file
from fairstats.verification.opening import open_report

_NOT_CARRIED = ("join", "date", "period", *PATH_SETTINGS, *FILE_SETTINGS)
_HEAD_BYTES = 2**12


@dataclass(frozen=True, slots=True)
class SavedAudit:
    settings: dict[str, Any]
    """Without the files, the date and the period."""
    data: tuple[str, ...]
    joins: tuple[Join, ...]
    reading: dict[str, Any]
    columns: tuple[str, ...]
    period: str | None

    def reading_for(self, name: str) -> dict[str, Any]:
        """How the file of this name, but for its digits, was read."""
        for join in self.joins:
            if _pattern(join.data) == _pattern(name):
                return join.model_dump(include=set(FILE_SETTINGS))
        is_like_main = not self.data or any(PurePath(name).suffix == PurePath(own).suffix for own in self.data)
        return self.reading if is_like_main and (not self.joins or _pattern(name) in map(_pattern, self.data)) else {}


@dataclass(frozen=True, slots=True)
class Saved:
    audits: dict[str, SavedAudit]
    """An audit that is no part of a review has the name ""."""
    settings: dict[str, Any]
    """Of the whole document."""
    has_results: bool
    """It can be a baseline."""
    ignored: tuple[str, ...]
    """Its settings that name a file or a folder."""


def is_saved(path: Path) -> bool:
    """Whether a file is settings or a report, and not data."""
    if path.suffix.lower() == ".json":
        with path.open("rb") as file:
            return b'"schema_version"' in file.read(_HEAD_BYTES)
    return is_spec_file(path) or path.suffix.lower() in (".pdf", ".html", ".htm", ".docx")


def open_saved(path: Path) -> Saved:
    if not is_spec_file(path):
        stored = open_report(path)
        if stored.document != "analysis":
            # It does not say what else was compared, so starting from it would drop those comparisons.
            raise InputError.of("public_without_settings", name=stored.name, document=stored.document)
        parts = stored.audits or {"": stored}
        audits = {name: _audit(each.spec, [source.name for source in each.sources]) for name, each in parts.items()}
        ignored = tuple(name for name in PATH_SETTINGS if stored.uses(name))
        return Saved(audits, _of_document(stored.spec), True, ignored)
    if "audits" in parse_toml(path):
        review = read_review_file(path, {})
        audits, top = {}, review.settings
        for name, (data, own) in review.audits.items():
            with in_audit(name):
                audits[name] = _audit(make_spec(own), [each.name for each in data])
    else:
        spec = read_spec_file(path)
        audits, top = {"": _audit(make_spec(spec.settings), [each.name for each in spec.data])}, spec.settings
    return Saved(audits, _of_document(parse_settings(top)), False, tuple(name for name in PATH_SETTINGS if name in top))


def _carried(spec: Spec) -> dict[str, Any]:
    given = spec.given() | {name: getattr(spec, name) for name in kind_of(spec).defaults}
    return {name: value for name, value in given.items() if name not in _NOT_CARRIED}


def _of_document(spec: Spec) -> dict[str, Any]:
    """Each audit has its own copy of the rest, which would otherwise come back as a default once it was changed."""
    return {name: value for name, value in _carried(spec).items() if name in OF_THE_COVER}


def _audit(spec: Spec, data: Sequence[str]) -> SavedAudit:
    reading = {name: value for name, value in spec.given().items() if name in FILE_SETTINGS}
    return SavedAudit(_carried(spec), tuple(data), spec.join, reading, tuple(Request.of(spec).wanted), spec.period)


def _pattern(name: str) -> str:
    """
    >>> _pattern("Leavers 2026-Q1.csv") == _pattern("leavers_2026_q2.xlsx")
    True
    """
    return re.sub(r"[\W\d_]+", "", PurePath(name).stem.casefold())


def layout_for(saved: SavedAudit, files: Sequence[DataFile]) -> tuple[Layout, bool]:
    """The files that take the places of the earlier ones, and whether there is no doubt of that."""
    needed = [*saved.columns, *(name for join in saved.joins for name in join.on)]
    earlier = set(map(_pattern, saved.data))
    main = max(files, key=lambda file: (_pattern(file.name) in earlier, len(file.has(needed)), file.survey.rows))
    same = alike(main, files)
    others = [file for file in files if file.name not in same]
    lacking = set(needed) - set(main.has(needed))
    links, is_sure = [], len(same) <= max(1, len(saved.data))
    for join in saved.joins:
        keyed = [file for file in others if len(file.has(join.on.values())) == len(join.on)]
        named = [file for file in keyed if _pattern(file.name) == _pattern(join.data)]
        # A list of promotions and one of leavers can have the same columns, so only its name tells which is meant.
        fitting = named or ([] if join.found else [file for file in keyed if file.has(lacking)])
        is_sure &= len(fitting) == 1
        if chosen := next(iter(fitting or keyed), None):
            others.remove(chosen)
            links.append(Link(chosen.name, join.on, join.found, join.columns))
    return Layout(same, tuple(links), tuple(file.name for file in others)), is_sure


def settings_text(values: Mapping[str, Any]) -> str:
    """A spec for `fairstats audit` or `fairstats review`, to be kept in one folder with its files."""
    command = "review" if "audits" in values else "audit"
    return (
        "# fairstats settings. Next time, give this file to the app along with the new exports.\n"
        f"# Or keep it beside the files that it names, and run: fairstats {command} THIS-FILE -o report.pdf\n"
    ) + tomlkit.dumps({"spec_version": SPEC_VERSION} | _with_file_names(values))


def _with_file_names(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _with_file_names(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_with_file_names, value))
    return value.name if isinstance(value, Path) else value


def gathered(audits: Mapping[str, Mapping[str, Any]], settings: Mapping[str, Any]) -> dict[str, Any]:
    """A review of audits that were set up one by one. What holds for a whole review moves to its top."""
    top = dict(settings)
    for name in WHOLE_REVIEW:
        if name in (*PATH_SETTINGS, "date") or name in top:
            continue
        if len({audit.get(name, Spec.model_fields[name].default) for audit in audits.values()}) > 1:
            raise InputError.of("review_audits_disagree", setting=name)
        if given := [audit[name] for audit in audits.values() if name in audit]:
            top[name] = given[0]
    own = {key: {n: value for n, value in audit.items() if n not in WHOLE_REVIEW} for key, audit in audits.items()}
    return top | {"audits": own}
