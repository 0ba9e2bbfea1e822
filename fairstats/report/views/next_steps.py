"""What page one says to do."""

from collections.abc import Iterator, Sequence
from itertools import islice

from fairstats.report.grouping import grouped
from fairstats.report.phrases import Content, Wording
from fairstats.report.views.alternatives import AlternativesView
from fairstats.report.views.audit import AuditView
from fairstats.report.views.conclusions import ConclusionView
from fairstats.report.views.drivers import DriverView, driver_steps
from fairstats.report.views.raises import raises_of
from fairstats.results.drivers import to_split

_MOST_NAMED = 3
say = Wording("next_steps")


def steps_for(
    audits: Sequence[AuditView], findings: Sequence[ConclusionView], drivers: Sequence[DriverView]
) -> Iterator[Content]:
    """What the report has worked out comes first. Then a step for each kind of finding that this leaves open."""
    by_name = {audit.name: audit for audit in audits}
    yield from driver_steps(drivers)
    if tried := [name for name in (*(each.audit for each in findings), *by_name) if by_name[name].results.alternatives]:
        yield AlternativesView(by_name[tried[0]]).step
    plans = {audit.name: step for audit in audits if (view := raises_of(audit)) and (step := view.step)}
    yield [*plans.values(), say("raises")] if plans else None
    left = [
        each
        for each in findings
        if each.audit not in plans and all(driver.conclusion is not each for driver in drivers)
        if each.found.after_controls != "accounted_for"
    ]
    for kind, alike in grouped((_kind(each), each) for each in left).items():
        # One more than is named shows that there are others, and hundreds of splits can each have a finding.
        found = list(islice(_apart(alike) if kind == "cases" else alike, _MOST_NAMED + 1))
        first = found[0]
        if kind == "score" and first.audit in tried:
            continue
        columns = by_name[first.audit].results.possible_drivers if to_split(first.subject) else None
        yield [
            say("cases", found[:_MOST_NAMED], bool(found[_MOST_NAMED:]))
            if kind == "cases"
            else Wording("next_steps", first.audit)(kind, first),
            Wording("drivers", first.audit)("would_tell", columns, when=columns),
        ]


def _apart(findings: Sequence[ConclusionView]) -> Iterator[ConclusionView]:
    """Where one's cases are among another's, only the surer of the two: that is where the gap is."""
    for place, each in enumerate(findings):
        if not any(_lies_among(each, surer) or _lies_among(surer, each) for surer in findings[:place]):
            yield each


def _lies_among(inner: ConclusionView, outer: ConclusionView) -> bool:
    """Whether its cases are some of the other's: in one split or stratum, in a crossing, or of a narrower age."""
    ours, theirs = _marks(inner), _marks(outer)
    one, other = inner.subject, outer.subject
    if (inner.audit, one.outcome_class) != (outer.audit, other.outcome_class):
        return False
    if one.age_threshold is None or other.age_threshold is None or one.age_threshold == other.age_threshold:
        return ours > theirs
    older = [each.group.startswith(str(each.age_threshold)) for each in (one, other)]
    is_narrower = older[0] == older[1] == (one.age_threshold > other.age_threshold)
    return is_narrower and ours >= {mark for mark in theirs if mark[0] not in other.by}


def _marks(each: ConclusionView) -> set[tuple[str | None, str]]:
    """The columns and values that pick out its people. A stratum has no one column."""
    subject, stratum = each.subject, each.found.stratum
    labels = subject.group.split(" / ", len(subject.by) - 1)
    return {*zip(subject.by, labels, strict=False), *subject.split.items(), *([(None, stratum)] if stratum else [])}


def _kind(each: ConclusionView) -> str:
    if each.topic == "criterion":
        return "errors"
    if each.subject.stage is not None:
        return "stage"
    if each.topic in ("amount", "availability"):
        return each.topic
    if each.settings.decided_by != "decision" or (each.settings.score and each.settings.actual):
        return "score"
    return "cases" if each.topic in ("rates", "controls") else "other"


def checks_for(audits: Sequence[AuditView], findings: Sequence[ConclusionView]) -> Iterator[Content]:
    """What the figures take on trust."""
    lead = next(iter(findings), None)
    audit = next(each for each in audits if lead is None or each.name == lead.audit)
    spec, own = audit.settings, Wording("next_steps", audit.name)
    mixes = {each.kind for one in audits for each in one.digest.disagreements}
    yield say("mix", when=mixes & {"reverses", "disappears", "weakens"})
    yield own("controls", when=spec.control and (lead or (audit.amounts and audit.amounts.nearest)))
    is_plain = lead and lead.topic in ("rates", "amount") and spec.decided_by == "decision"
    yield own("like_with_like", when=is_plain and not (spec.strata or spec.control))
    yield say("benchmark", when=any(each.results.availability for each in audits))
    yield say("recurs", when=lead and lead.found.strength != "strong" and spec.report != "layoff")
