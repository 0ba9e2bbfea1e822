"""The main job: data and settings in, a result out."""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Unpack

from fairstats.api.result import AuditResult
from fairstats.backup.workings import Workings
from fairstats.errors import InputError
from fairstats.ingest.joining.joiner import Tables
from fairstats.ingest.tally import Tally
from fairstats.kinds.registry import make_spec
from fairstats.progress import Progress
from fairstats.questions.error import QuestionError
from fairstats.questions.reading import questioned_tally
from fairstats.spec import Spec
from fairstats.spec.checks import idle_settings
from fairstats.spec.file import is_spec_file, read_spec_file
from fairstats.spec.joins import join_entries
from fairstats.spec.keywords import AuditKeywords
from fairstats.spec.parsing import without_aliases
from fairstats.spec.values import local_path

_LARGE_FILE = 2**25


@dataclass(frozen=True, slots=True)
class Job:
    """An audit whose settings have been checked, and whose data have not yet been read."""

    data: Any
    spec: Spec
    inputs: tuple[Path, ...]
    """Every file that the audit reads, none of which an output may replace."""
    command: dict[str, Any]
    """A saved spec's `output`, `fail_on` and the like."""
    displaced: dict[str, Any]
    """A saved spec's settings that other values have replaced."""
    has_other_data: bool
    """A saved spec names data, and other data were given in their place."""
    tally: Tally | None = None
    """If the data have been read and questioned already, under these settings."""

    def read(self, progress: Progress | None = None) -> Tally:
        return self.tally or questioned_tally(self.data, self.spec, progress)

    def run(self, reading: Progress | None = None, analysing: Progress | None = None) -> AuditResult:
        earlier = None
        if self.spec.baseline:
            from fairstats.verification.loading import open_baseline

            earlier = open_baseline(self.spec.baseline)
        with ThreadPoolExecutor(1) as importer:
            # Importing SciPy takes as long as reading millions of rows, and keeps only one core busy.
            if any(os.path.isfile(path) and path.stat().st_size > _LARGE_FILE for path in self.inputs):  # noqa: PTH113
                for module in ("fairstats.pipeline", *([] if self.spec.amount else ["scipy.stats"])):
                    importer.submit(import_module, module)
            tally = self.read(reading)
        if tally.questions and self.spec.ask:
            raise QuestionError.asking(tally.questions)
        from fairstats.pipeline import Tests, results_of

        tests: Tests = {}
        results = results_of(tally, self.spec, analysing, earlier, tests)
        return AuditResult(results, self.inputs, {None: Workings.of(tally, tests[None])})


def audit(data: Any, **settings: Unpack[AuditKeywords]) -> AuditResult:
    """Audit a file or a frame of decisions.

    Args:
        data: A path, a list of paths to read as one, or a pandas, Polars, Arrow, DuckDB or Spark frame. Or the
            path of a TOML spec, alone or in a list with data that replaces the spec's own.
        **settings: Any setting, named as its flag is but with underscores. They override a spec's.
            The `data` of a `join` is a path or a frame too.

    Raises:
        QuestionError: If another reading of the data would change a conclusion.
        InputError: If the data or the settings cannot be used.

    Examples:
        >>> table = {"race": ["White", "Black"], "hired": [48, 12], "applied": [80, 40]}
        >>> audit(table, decision="hired", total="applied", by="race").findings
        frozenset({'indicated'})
    """
    return plan(data, without_aliases(settings)).run()


def plan(data: Any, settings: dict[str, Any], *, in_review: bool = False) -> Job:
    typed = set() if in_review else set(settings)
    items = list(data) if isinstance(data, list | tuple) else [data]
    spec_files = [local_path(item) for item in items if is_spec_file(item)]
    command: dict[str, Any] = {}
    displaced: dict[str, Any] = {}
    own_data: list[Path] = []
    if len(spec_files) > 1:
        raise InputError.of("two_specs")
    if spec_files:
        saved = read_spec_file(spec_files[0])
        items = [item for item in items if not is_spec_file(item)] or list(saved.data)
        if not items:
            raise InputError.of("spec_without_data", path=spec_files[0])
        data = items[0] if len(items) == 1 else items
        displaced = {name: value for name, value in saved.settings.items() if name in settings}
        settings, command, own_data = saved.settings | settings, saved.command, saved.data
    spec = make_spec(settings)
    if spec.amount and (idle := [setting for setting in idle_settings(spec) if setting in typed]):
        raise InputError.of("not_for_amounts", setting=idle[0])
    files = _files(items)
    is_other = bool(own_data) and set(map(os.path.realpath, own_data)) != set(map(os.path.realpath, files))
    if joined := tuple(entry["data"] for entry in join_entries(settings.get("join"))):
        data = Tables(data, joined)
        files += _files(joined)
    return Job(data, spec, tuple(path.absolute() for path in (*spec_files, *files)), command, displaced, is_other)


def _files(items: Iterable[object]) -> list[Path]:
    return [local_path("/dev/stdin" if item == "-" else item) for item in items if isinstance(item, str | os.PathLike)]
