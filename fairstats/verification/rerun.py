"""Runs a report's settings over a tally, to give the results that the report should hold."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from fairstats.analysis.changes.earlier import Earlier
from fairstats.analysis.groupings import groupings
from fairstats.analysis.overview import parts_by_split
from fairstats.analysis.pools import pools
from fairstats.errors import InputError
from fairstats.ingest.account import WITHHELD, Source
from fairstats.ingest.limits import MOST_ANALYSES
from fairstats.ingest.tally import Tally
from fairstats.kinds.registry import kind_of
from fairstats.pipeline import results_of, review_of
from fairstats.progress import Progress
from fairstats.records import Caveat
from fairstats.results.review import Report
from fairstats.spec import Spec
from fairstats.spec.review_file import WHOLE_REVIEW, in_audit
from fairstats.verification import limits
from fairstats.verification.data import Reread
from fairstats.verification.stored import Stored

_RESAMPLES_PER_BOSCHLOO = 1_000_000
"""Boschloo's test takes about as long as this many resamples."""


def rerun(stored: Stored, read: Reread, earlier: Earlier | None, progress: Progress | None) -> Report | None:
    """None without the data. Raises InputError where they cannot be read, or the settings give no results on them."""
    if read.problem:
        raise read.problem
    if stored.audits:
        for name, own in read.audits.items():
            if own.problem:
                with in_audit(name):
                    raise own.problem
        audits = {}
        for name, audit in stored.audits.items():
            if (tally := _tally_to_run(audit, read.audits[name])) is None:
                return None
            audits[name] = tally, _in_review(audit.spec, stored.spec)
        return review_of(audits, stored.spec, earlier, progress)
    if (tally := _tally_to_run(stored, read)) is None:
        return None
    results = results_of(tally, stored.spec, progress, earlier)
    if (split := stored.carried.get("only_split")) is None:
        return results
    for part in parts_by_split(results):
        if part.only_split == split:
            return part
    raise InputError.of("report_of_absent_split")


def _in_review(audit: Spec, review: Spec) -> Spec:
    """An audit runs with the settings of the whole review, so any other that it states shows as a difference."""
    # A British pay gap report has British spelling and paper, unless the review asks for others.
    own = {name for name, value in kind_of(audit).defaults.items() if getattr(audit, name) == value}
    return audit.model_copy(update={name: getattr(review, name) for name in WHOLE_REVIEW if name not in own})


def _tally_to_run(stored: Stored, read: Reread) -> Tally | None:
    """The tally, with its inputs named as in the report, unless the settings ask for too much work."""
    spec, tally = stored.spec, read.tally
    if tally is None:
        return None
    found = islice(pools(tally.cells, groupings(tally, spec, kind_of(spec).rules), spec), MOST_ANALYSES)
    groups = sum(len(pool.groups) for pool in found)
    if groups * (spec.resamples + spec.boschloo * _RESAMPLES_PER_BOSCHLOO) > limits.MOST_RESAMPLES:
        raise InputError.of("report_too_costly", name=stored.name, groups=groups)
    return _as_named_in(stored, tally, are_same_data=read.check.status == "agrees")


def _as_named_in(stored: Stored, tally: Tally, *, are_same_data: bool) -> Tally:
    """Give the inputs the names that they have in the report, so that a renamed file is not a difference."""
    pairs = zip(tally.sources, stored.sources, strict=False)
    if are_same_data:
        sources = tuple(_named_as(found, recorded, stored) for found, recorded in pairs)
    else:
        # The check of the data has said so already. What is hidden depends on real fingerprints, though.
        real = {"sha256": tally.sources[0].sha256}
        sources = tuple(each.model_copy(update=real) if each.sha256 == WITHHELD else each for each in stored.sources)
    stated = {_without_names(text, stored.sources): text for text in _texts(stored.carried.get("caveats"))}
    caveats = tuple(_with_reported_names(caveat, stated, tally.sources) for caveat in tally.caveats)
    if any(each.sha256_of == "counts" for each in (*tally.sources, *stored.sources)):
        # A frame is the same data whatever unused columns it has.
        named = stored.carried.get("possible_drivers")
        tally = replace(tally, possible_drivers=tuple(map(str, named)) if isinstance(named, list) else ())
    return replace(tally, sources=sources, caveats=caveats)


def _named_as(found: Source, recorded: Source, stored: Stored) -> Source:
    if found.kind == "typed_counts":
        return found
    if found.sha256_of != recorded.sha256_of:
        # A file that holds the report's frame.
        return recorded.model_copy(update={"size": None, "read_as": {}, "passed_over": found.passed_over})
    # A filing may withhold a sheet's name, along with its file's.
    is_withheld = stored.document != "analysis" and "sheet" not in recorded.read_as
    read_as = {name: value for name, value in found.read_as.items() if not (is_withheld and name == "sheet")}
    return found.model_copy(update={"name": recorded.name, "kind": recorded.kind, "read_as": read_as})


def _texts(caveats: object) -> Iterable[str]:
    listed = caveats if isinstance(caveats, list) else []
    texts = (each.get("text") for each in listed[: limits.MOST_COLUMNS] if isinstance(each, dict))
    return (text for text in texts if isinstance(text, str))


def _with_reported_names(caveat: Caveat, stated: dict[str, str], sources: Sequence[Source]) -> Caveat:
    return caveat.model_copy(update={"text": stated.get(_without_names(caveat.text, sources), caveat.text)})


def _without_names(text: str, sources: Sequence[Source]) -> str:
    for source in sources[: limits.MOST_COLUMNS]:
        title = f"the {source.name}" if source.kind == "frame" else source.name
        text = re.sub(rf"(?<!\w){re.escape(title[: limits.LONGEST_NAME])}(?!\w)", "\0", text, flags=re.IGNORECASE)
    return text
