"""Several audits in one document."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from fairstats.api.audit import Job, plan
from fairstats.api.outputs import Outputs
from fairstats.api.result import AuditResult, Result, write
from fairstats.backup.workings import Workings
from fairstats.errors import InputError
from fairstats.ingest.labels import plain_key
from fairstats.ingest.request import named_columns
from fairstats.kinds.registry import with_settings
from fairstats.pipeline import Tests, review_of
from fairstats.progress import Progress
from fairstats.questions.error import QuestionError
from fairstats.results.review import Review
from fairstats.spec import Spec, parse_settings
from fairstats.spec.keywords import AuditKeywords
from fairstats.spec.review_file import BY_COLUMN, all_refusals, in_audit, read_review_file, review_spec
from fairstats.spec.values import local_path
from fairstats.verification.loading import open_baseline


class ReviewResult(Result[Review]):
    """What `review` returns. Its records are immutable, and mirror the JSON."""

    @property
    def audits(self) -> dict[str, AuditResult]:
        """Each audit by name, with its conclusions weighed over that audit alone."""
        return {
            name: AuditResult(results, self._inputs, self._workings and {None: self._workings[name]})
            for name, results in self._results.audits.items()
        }

    def save(self, path: str | PathLike[str]) -> Path:
        """Write a file whose extension picks the format, as for an audit."""
        return write(self, Outputs(output=[local_path(path)]))[0]

    def __repr__(self) -> str:
        return f"<ReviewResult: {', '.join(self._results.audits)}; {len(self.conclusions):,} conclusions>"


@dataclass(frozen=True, slots=True)
class ReviewJob:
    """A review whose settings have been checked, and whose data have not yet been read."""

    spec: Spec
    audits: dict[str, Job]
    inputs: tuple[Path, ...]
    command: dict[str, Any]

    def answered(self, answers: Mapping[str | None, Mapping[str, Any]]) -> "ReviewJob":
        """With some settings of the named audits replaced."""
        audits = {
            name: replace(job, spec=with_settings(job.spec, answers[name])) if name in answers else job
            for name, job in self.audits.items()
        }
        return replace(self, audits=audits)

    def run(self, bar: Callable[[str], Progress | None] = lambda _: None) -> ReviewResult:
        """`bar` gives the progress callback for a named step."""
        earlier = open_baseline(self.spec.baseline)
        tallies, refusals = {}, []
        for name, job in self.audits.items():
            try:
                with in_audit(name):
                    tallies[name] = job.read(bar(f"Reading {name}")), job.spec
            except InputError as error:
                refusals.append(error)
        if refusals:
            raise all_refusals(refusals)
        asked = [
            question.model_copy(update={"audit": name})
            for name, (tally, spec) in tallies.items()
            for question in tally.questions
            if spec.ask
        ]
        if asked:
            raise QuestionError.asking(asked)
        tests: Tests = {}
        results = review_of(tallies, self.spec, earlier, bar("Analysing"), tests)
        return ReviewResult(
            results, self.inputs, {name: Workings.of(tallies[name][0], tests[name]) for name in tallies}
        )


def review(spec: str | PathLike[str] | Mapping[str, Any], **settings: Unpack[AuditKeywords]) -> ReviewResult:
    """Run several audits, and weigh their evidence together.

    Args:
        spec: The path of a TOML spec with a table `[audits.NAME]` for each audit, or the same as a mapping, in which
            `data` may be a frame. Settings at the top are defaults for every audit.
        **settings: These override those of the review and of each audit.

    Raises:
        InputError: If the data or the settings cannot be used. The message names the audit.

    Examples:
        >>> table = {"race": ["White", "Black"], "hired": [48, 12], "promoted": [8, 4], "n": [80, 40]}
        >>> audits = {"Hires": {"decision": "hired"}, "Promotions": {"decision": "promoted"}}
        >>> result = review({"data": table, "by": "race", "total": "n", "audits": audits})
        >>> [(each.audit, each.group, each.strength) for each in result.conclusions]
        [('Hires', 'Black', 'strong')]
    """
    return plan_review(spec, dict(settings)).run()


def plan_review(spec: str | PathLike[str] | Mapping[str, Any], settings: dict[str, Any]) -> ReviewJob:
    if not isinstance(spec, str | PathLike | Mapping):
        raise InputError.of("review_without_audits")
    found = review_spec(spec, settings) if isinstance(spec, Mapping) else read_review_file(local_path(spec), settings)
    document = parse_settings(found.settings)
    audits = {}
    for name, (data, own) in found.audits.items():
        with in_audit(name):
            audits[name] = plan(data, own | {"date": document.date}, in_review=True)
    for name, paths in found.command.get("raises_of", {}).items():
        with in_audit(name):
            Outputs(raises=paths).check(audits[name].spec, ())
    files = [] if isinstance(spec, Mapping) else [local_path(spec).absolute()]
    inputs = dict.fromkeys([*files, *(path for job in audits.values() for path in job.inputs)])
    return ReviewJob(document, _without_others_columns(audits, document), tuple(inputs), found.command)


def _without_others_columns(audits: dict[str, Job], document: Spec) -> dict[str, Job]:
    """What the top says of a column is for the audits that use it. If none does, it stays, to be refused as a slip."""
    used = {name: {plain_key(column) for column, _ in named_columns(job.spec)} for name, job in audits.items()}
    jobs = dict(audits)
    for (name, own), setting in product(used.items(), BY_COLUMN):
        others = (set().union(*used.values()) - own) & set(map(plain_key, getattr(document, setting)))
        spec = jobs[name].spec
        kept = {column: each for column, each in getattr(spec, setting).items() if plain_key(column) not in others}
        jobs[name] = replace(jobs[name], spec=spec.model_copy(update={setting: kept}))
    return jobs
