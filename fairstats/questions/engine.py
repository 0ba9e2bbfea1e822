"""Evaluates every doubt that the rules raise. Those that matter become questions, and the rest are noted."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from fairstats.errors import InputError
from fairstats.ingest.labels import plain_key
from fairstats.ingest.question import Answer, Question
from fairstats.ingest.tally import Tally
from fairstats.kinds.registry import with_settings
from fairstats.messages import reason
from fairstats.questions.doubt import Doubt, OtherReading
from fairstats.questions.export import Export
from fairstats.questions.outcomes import Outcome
from fairstats.questions.rules import RULES
from fairstats.records import Caveat
from fairstats.spec import Spec

_Tried = dict[str, Outcome | None]
"""By the name of each reading that the audit can take. None where it could not be evaluated."""


def questioned(export: Export) -> Tally:
    """The tally, with its open questions, and with what was assumed among its caveats."""
    tally, spec = export.tally, export.spec
    ignored = set(map(plain_key, spec.ignore))
    doubts = [doubt for rule in RULES for doubt in rule(export) if plain_key(doubt.column) not in ignored]
    caveats = [_confirmed(doubt) for doubt in doubts if doubt.is_confirmed(spec)]
    unsettled = [doubt for doubt in doubts if not doubt.is_confirmed(spec)]
    tried = [(doubt, _tried(export, (each for each in doubt.readings if each.is_likely))) for doubt in unsettled]
    tried = [(doubt, outcomes) for doubt, outcomes in tried if outcomes or not doubt.readings]
    if not tried:
        return replace(tally, caveats=(*tally.caveats, *caveats))
    as_read = export.as_read
    tried = [(doubt, each) for doubt, each in tried if not doubt.only_to_reveal or _reveals(each, as_read)]
    matter = [_matters(export, doubt, outcomes) for doubt, outcomes in tried]
    if len(tried) > 1 and not all(matter):
        matter = _with_those_that_matter_together(export, tried, matter)
    asked = [doubt for (doubt, _), matters in zip(tried, matter, strict=True) if matters]
    asked = [doubt for at, doubt in enumerate(asked) if not any(map(doubt.is_settled_with, asked[:at]))]
    for (doubt, outcomes), matters in zip(tried, matter, strict=True):
        bears = any(each and each.differs_at_all_from(as_read) for each in outcomes.values())
        caveats.append(doubt.caveat(warn=matters or bears or doubt.turns_every_gap))
    first = next((each for each in asked if each.turns_every_gap and each.readings), None)
    questions = tuple(_question(export, doubt, None if doubt is first else first) for doubt in asked)
    return replace(tally, caveats=(*tally.caveats, *dict.fromkeys(caveats)), questions=questions)


def _confirmed(doubt: Doubt) -> Caveat:
    caveat = doubt.caveat(warn=False)
    return caveat.model_copy(update={"text": f"{caveat.text} {reason('confirmed')}"})


def _tried(export: Export, readings: Iterable[OtherReading]) -> _Tried:
    specs = {each.name: _spec_with(export.spec, each.settings(export.spec)) for each in readings}
    return {name: _outcome(export, spec) for name, spec in specs.items() if spec}


def _spec_with(spec: Spec, settings: Mapping[str, Any]) -> Spec | None:
    """None where this kind of audit cannot take them."""
    try:
        return with_settings(spec, settings)
    except InputError:
        return None


def _outcome(export: Export, spec: Spec) -> Outcome | None:
    if (key := spec.model_dump_json()) not in export.outcomes:
        try:
            tally = export.tally_under(spec)
            export.outcomes[key] = Outcome.of(tally, spec) if tally else None
        except InputError:
            export.outcomes[key] = None
    return export.outcomes[key]


def _matters(export: Export, doubt: Doubt, outcomes: _Tried) -> bool:
    """Where the other reading cannot be evaluated, it may matter."""
    as_read, others = export.as_read, list(filter(None, outcomes.values()))
    if doubt.always_matters or not others:
        return True
    # Any row that is read otherwise moves money from one person to another.
    if export.gives_raises and any(not each.tally.cells.equals(as_read.tally.cells) for each in others):
        return True
    return any(_changes(doubt, each, as_read) for each in others)


def _changes(doubt: Doubt, settled: Outcome, unsettled: Outcome) -> bool:
    is_measured_against = doubt.is_no_group and unsettled.measures_against(doubt.column, doubt.values)
    return is_measured_against or settled.differs_from(unsettled)


def _reveals(outcomes: _Tried, as_read: Outcome) -> bool:
    return any(each and each.reveals(as_read) for each in outcomes.values())


def _with_those_that_matter_together(
    export: Export, tried: list[tuple[Doubt, _Tried]], matter: list[bool]
) -> list[bool]:
    """A doubt may matter only once the others are settled, and all the questions must come at once."""
    likeliest = [next((each for each in doubt.readings if outcomes.get(each.name)), None) for doubt, outcomes in tried]

    def outcome_without(skipped: int | None) -> Outcome | None:
        spec: Spec | None = export.spec
        for at, reading in enumerate(likeliest):
            if spec and reading and at != skipped:
                spec = _spec_with(spec, reading.settings(spec))
        return _outcome(export, spec) if spec else None

    if not (settled := outcome_without(None)):
        return matter
    return [
        alone or bool((rest := outcome_without(at)) and _changes(tried[at][0], settled, rest))
        for at, alone in enumerate(matter)
    ]


def _question(export: Export, doubt: Doubt, first: Doubt | None) -> Question:
    """`first` is a doubt whose likeliest answer is supposed in saying what this one's would conclude."""
    spec = export.spec
    supposed = _spec_with(spec, first.readings[0].settings(spec)) if first else None
    base = supposed or spec
    offered = [each for each in doubt.readings if _spec_with(spec, each.settings(spec))]
    specs = [*(_spec_with(base, each.settings(base)) for each in offered), base]
    outcomes = [each and _outcome(export, each) for each in specs]
    summaries = [each and each.summary([one for one in outcomes if one and one is not each]) for each in outcomes]
    # Answers that all say the same would suggest that the choice is idle.
    if offered and len(set(summaries)) == 1:
        summaries = [None] * len(summaries)
    text = doubt.worded("ask")
    if first and supposed and any(summaries):
        text += " " + reason("concludes.supposing", name=first.column)
    return Question(
        code=doubt.code,
        column=doubt.column,
        text=text,
        values=dict(doubt.values) or None,
        answers=tuple(
            Answer(
                text=doubt.worded("answers", reading.name, **reading.words),
                settings=reading.settings(spec),
                concludes=summary,
            )
            for reading, summary in zip((*offered, doubt.confirmation), summaries, strict=True)
        ),
    )
