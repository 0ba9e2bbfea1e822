"""Where the templates are found, and how Jinja runs them: in a sandbox, with a user's own files first."""

import traceback
from contextlib import suppress
from importlib import resources
from os import PathLike
from pathlib import Path
from typing import Any

import jinja2
from jinja2.bccache import Bucket
from jinja2.sandbox import ImmutableSandboxedEnvironment
from pydantic import BaseModel

from fairstats._version import VERSION
from fairstats.errors import InputError
from fairstats.messages import Message
from fairstats.report.filters import FILTERS
from fairstats.report.spelling import Spelling, respelling
from fairstats.report.table_model import Cell
from fairstats.report.text import printable

_BUILT_IN = Path(str(resources.files("fairstats.templates")))
_SUFFIXES = (".html", ".css")
_MODEL_MACHINERY = frozenset(dir(BaseModel))


def copy_templates(folder: str | PathLike[str]) -> list[Path]:
    """Copy the built-in templates into a folder, to edit and pass as `templates`. Nothing there is overwritten."""
    sources = sorted(path for path in _BUILT_IN.rglob("*") if path.suffix in _SUFFIXES)
    targets = [Path(folder) / source.relative_to(_BUILT_IN) for source in sources]
    if taken := next((target for target in targets if target.exists()), None):
        raise InputError.of("templates_exist", taken=taken)
    try:
        for source, target in zip(sources, targets, strict=True):
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(source.read_bytes())
    except OSError as error:
        raise InputError.of("cannot_write_templates", folder=folder, cause=error.strerror) from None
    return targets


class _Sandbox(ImmutableSandboxedEnvironment):
    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        # pydantic's own methods include parse_file, which opens any file and can unpickle it.
        if attr in _MODEL_MACHINERY and isinstance(obj, BaseModel):
            return False
        return super().is_safe_attribute(obj, attr, value)


class _Compiled(jinja2.FileSystemBytecodeCache):
    """Compiled templates, in Jinja's private temporary folder. One whose source has changed is compiled anew."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # A full disk only makes the next run slower.
            super().dump_bytecode(bucket)


def _compiled(spelling: Spelling) -> _Compiled | None:
    try:
        return _Compiled(pattern=f"fairstats-{VERSION}-{spelling}-%s.cache")
    except (OSError, RuntimeError):  # There is no temporary folder, or another user owns it.
        return None


def user_folder(setting: str | None) -> Path | None:
    if setting is None:
        return None
    if not Path(setting).is_dir():
        raise InputError.of("templates_not_folder", folder=setting)
    return Path(setting).resolve()


def _built_in_wording(name: str) -> str:
    path = _BUILT_IN / name.removeprefix("builtin/")
    return path.read_text(encoding="utf-8") if path.suffix == ".html" and path.is_file() else ""


def make_environment(folder: Path | None, spelling: Spelling) -> jinja2.Environment:
    built_in = jinja2.FileSystemLoader(_BUILT_IN)
    own = [jinja2.FileSystemLoader(folder, encoding="utf-8-sig")] if folder else []
    environment = _Sandbox(
        loader=jinja2.ChoiceLoader([jinja2.PrefixLoader({"builtin": built_in}), *own, built_in]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,
        bytecode_cache=_compiled(spelling),
        extensions=[respelling(spelling, _built_in_wording)],
    )
    environment.filters |= FILTERS
    environment.tests["rich_cell"] = lambda cell: isinstance(cell, Cell)
    return environment


def fill(environment: jinja2.Environment, template: str, folder: Path | None) -> str:
    """`folder` is the user's. With one, a template that fails is bad input."""
    try:
        return printable(environment.get_template(template).render())
    except Exception as error:
        if folder is None:
            raise
        raise _template_error(error, folder) from None


def _template_error(error: Exception, folder: Path) -> InputError:
    """Name the user's file and line that led to an error. Jinja puts template lines into the traceback."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.endswith(_SUFFIXES)]
    own = [frame for frame in frames if Path(frame.filename).is_relative_to(folder)]
    place = f"{(own or frames)[-1].filename}, line {(own or frames)[-1].lineno}" if frames else f"a file in {folder}"
    problem: Message | str
    if isinstance(error, RecursionError):
        problem = Message.of("template_recursive")
    elif isinstance(error, jinja2.TemplateNotFound):
        problem = Message.of("template_missing", name=error.name)
    elif isinstance(error, UnicodeDecodeError):
        problem = Message.of("template_not_utf8", folder=folder)
    else:
        problem = str(getattr(error, "message", None) or error).rstrip(".")
    return InputError.of("template_failed", place=place, problem=problem)
