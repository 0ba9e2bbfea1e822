"""A whole verification: the data, then the figures, then the text."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from fairstats.errors import InputError
from fairstats.messages import Message
from fairstats.messages.voices import Voice, flags
from fairstats.progress import Progress
from fairstats.report.text import printable, shortened
from fairstats.results.audit import Results
from fairstats.results.review import Report, audits_in
from fairstats.spec import Spec
from fairstats.spec.review_file import WHOLE_REVIEW
from fairstats.verification import public
from fairstats.verification.attachments import attachment_differences
from fairstats.verification.claims import CLAIMS, claim_differences
from fairstats.verification.data import Reread, judged_by_figures, read_again, with_unused
from fairstats.verification.figures import FigureCheck, VersionChanges
from fairstats.verification.loading import open_baseline
from fairstats.verification.outcome import Check, Difference, Verification
from fairstats.verification.own_counts import ImpossibleCountsError, recomputable, stated_and_recomputed
from fairstats.verification.rerun import rerun
from fairstats.verification.stored import Stored
from fairstats.verification.text import Supplied, check_text

_OF_THE_BASELINE = (("baseline",), ("changes",))
_MAIN_FIELDS = (("finding", "verdict"), ("n", "selected", "not_selected"), ("rate", "impact_ratio", "ratio", "p_exact"))


def verify_stored(
    stored: Stored,
    data: Any,
    supplied: Supplied,
    reading: Progress | None = None,
    analysing: Progress | None = None,
    *,
    strict: bool = True,
    voice: Voice = flags,
) -> Verification:
    """`voice` writes each setting that the outcome names."""
    supplied.check()
    if supplied.spec and not stored.needs_spec:
        raise InputError.of("spec_not_needed", name=stored.name)
    run = public.run_behind(stored, supplied.spec, data) if stored.needs_spec else stored
    has_baseline = stored.uses("baseline") or stored.carried.get("changes") is not None
    earlier = open_baseline(str(supplied.baseline)) if supplied.baseline and has_baseline else None
    read = read_again(run, data, reading)
    try:
        results, problem = rerun(run, read, earlier, analysing), None
        if stored.needs_spec and isinstance(results, Results):
            results = public.part_for(stored, results)
    except InputError as error:
        # Settings that cannot be run are a finding about the report. Settings that are too slow are not.
        if error.code == "report_too_costly":
            raise
        results, problem = None, error
    if stored.needs_spec and isinstance(results, Results):
        figures = public.figures_check(stored, run, results, voice)
    elif results is not None:
        figures = _against_rerun(stored, results, read, voice, lacks_baseline=has_baseline and earlier is None)
    elif problem is not None:
        figures = _not_run(printable(problem.worded(voice)), read)
    else:
        figures = _against_own_counts(stored)
    if attached := tuple(attachment_differences(stored)):
        explanation = figures.explanation if figures.status == "differs" else "The PDF's attachments were changed."
        figures = replace(
            figures, status="differs", explanation=explanation, differences=(*attached, *figures.differences)
        )
    text = None if stored.format == "json" else check_text(stored, results, supplied, voice)
    if text and text.status == "agrees" and figures.status != "agrees" and stored.document == "analysis":
        text = replace(text, explanation=f"{text.explanation} That does not show that those results are right.")
    other_release = None if stored.is_this_version else stored.maker
    judge = public.data_check if stored.needs_spec else judged_by_figures
    return Verification(with_unused(judge(figures, read.check, run), read), figures, text, other_release, strict)


def _against_rerun(stored: Stored, results: Report, read: Reread, voice: Voice, *, lacks_baseline: bool) -> Check:
    skipped_paths = (*CLAIMS, *_OF_THE_BASELINE * lacks_baseline)
    uncounted_paths = read.incomparable
    if stored.audits and not stored.is_this_version:
        # Release 1.1 recorded the defaults for a review's audits whether or not they ran with them.
        uncounted_paths += tuple(("settings", name) for name in Spec.model_fields if name not in WHOLE_REVIEW)
    if not stored.is_this_version:
        uncounted_paths += tuple(_tallied_otherwise(stored))
    if stored.document == "analysis" or not isinstance(results, Results):
        expected = results.model_dump(mode="json")
    else:
        expected = public.as_release_1_1_carried(stored, results)
    comparison = FigureCheck(
        stored.spec,
        VersionChanges.between(stored.versions, results.versions),
        skipped_paths=(*skipped_paths, *(("audits", name, *keys) for name in stored.audits for keys in skipped_paths)),
        uncounted_paths=uncounted_paths,
        audit_specs={name: audit.spec for name, audit in stored.audits.items()},
    )
    comparison.compare(stored.carried, expected)
    agrees = "Every figure is the one that a re-run gives"
    if read.check.status == "differs":
        agrees += ", so the change in the data touches none of them"
    return Check.of(
        _main_first([*claim_differences(stored, results.versions), *comparison.differences]),
        agrees=f"{agrees}.",
        differs="A re-run of the report's settings gives other results.",
        limits=[*_limits(stored, comparison, read), *[Message.of("baseline_not_given").worded(voice)] * lacks_baseline],
        uncounted=comparison.uncounted,
    )


def _tallied_otherwise(stored: Stored) -> Iterator[tuple[str, ...]]:
    """Before release 1.2, amounts were left out of the overview, and every hidden finding was counted."""
    for within, each in (((), stored), *((("audits", name), audit) for name, audit in stored.audits.items())):
        if each.spec.amount or each.spec.hide_under:
            paths = (("overview",), ("hiding", "findings"), ("hiding", "conclusions"), ("hidden_conclusions",))
            yield from ((*within, *path) for path in paths)


def _main_first(differences: list[Difference]) -> tuple[Difference, ...]:
    """One changed count moves dozens of side figures, which must not push a changed finding out of sight."""
    ranks = {field: rank for rank, fields in enumerate(_MAIN_FIELDS) for field in fields}
    return tuple(sorted(differences, key=lambda each: ranks.get(each.where.rpartition("; ")[2], len(_MAIN_FIELDS))))


def _limits(stored: Stored, comparison: FigureCheck, read: Reread) -> Iterator[str]:
    if stored.document != "analysis":
        yield "It is in the form of a filing from before release 1.2, whose account of the values is not compared."
    if comparison.unshared_fields:
        yield str(Message.of("fields_not_shared", maker=stored.maker, fields=sorted(comparison.unshared_fields)))
    if comparison.simulated:
        numpy = printable(shortened(stored.versions.get("numpy", "unknown"), 30))
        yield (
            f"Simulated figures ({comparison.simulated:,}) agree only within simulation error. The report names "
            f"{stored.maker} and NumPy {numpy}, which would give them exactly."
        )
    if read.incomparable and comparison.uncounted:
        yield "The data came in another form, which may spell the same values differently."


def _not_run(problem: str, read: Reread) -> Check:
    explanation = f"The report's settings cannot be run on these data. {problem}"
    if read.check.status == "differs":
        return Check("unchecked", explanation)
    return Check("differs", explanation, (Difference.at("the audit", "results", "none, as it does not run"),))


def _against_own_counts(stored: Stored) -> Check:
    comparison = FigureCheck(
        stored.spec, VersionChanges(release=not stored.is_this_version, random_numbers=False, libraries=True)
    )
    needs_data = "Without the data, nothing could be run again."
    tables = []
    try:
        for results in audits_in(stored.report):
            tables += (own := recomputable(results))
            for stated, recomputed in stated_and_recomputed(own, results.settings):
                comparison.compare({"analyses": [stated]}, {"analyses": [recomputed]})
    except InputError as error:
        return Check("differs", str(error), (Difference.at("the results", "values that no audit gives", "none"),))
    except ImpossibleCountsError:
        comparison.differences.append(Difference.at("the results", "counts that no data could give", "none"))
    if comparison.differences:
        explanation = "Some figures do not follow from the report's own counts."
        return Check("differs", explanation, _main_first(comparison.differences))
    if not tables:
        return Check("unchecked", needs_data)
    analyses = sum(len(results.analyses) for results in audits_in(stored.report))
    return Check(
        "unchecked",
        f"{needs_data} In {len(tables):,} of {analyses:,} analyses the rates, impact ratios, "
        "main tests and findings were worked out from the report's own counts, and follow from them.",
    )
