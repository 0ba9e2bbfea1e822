"""Which way is bad."""

from collections.abc import Iterator

from fairstats.ingest.account import YesNo
from fairstats.ingest.meaning.mapping import label_map
from fairstats.ingest.proposals import Direction, direction_of_amount, direction_of_yes
from fairstats.ingest.tally import BLANK_LABEL
from fairstats.ingest.words import says
from fairstats.kinds.registry import kind_of
from fairstats.questions.doubt import Doubt, OtherReading
from fairstats.questions.export import Export

_NO_VALUES = YesNo(yes={}, no={})


def of_decision(export: Export) -> Iterator[Doubt]:
    spec = export.spec
    if not (found := direction_as_read(export)) or (found[1] == "bad") == spec.adverse or spec.classes:
        return
    name, direction = found
    # Some kinds of report fix which way is bad, and then the other values must be named as yes.
    if kind_of(spec).fixes_direction:
        noes = [value for value in export.tally.account.values.get(name, _NO_VALUES).no if value != BLANK_LABEL]
        readings = (
            [OtherReading("swap", put={"selected": noes} | ({"rejected": []} if spec.rejected else {}))] if noes else []
        )
    else:
        readings = [OtherReading("turn", put={"adverse": not spec.adverse})]
    yield _turned("yes_seems_bad" if direction == "bad" else "yes_seems_good", name, *readings)


def of_rank(export: Export) -> Iterator[Doubt]:
    """A high score is a yes, but the first on a list is the best."""
    spec = export.spec
    if spec.score and not (spec.decision or spec.stage or spec.adverse) and says(spec.score, "rank"):
        yield _turned("lower_seems_better", spec.score, OtherReading("turn", put={"adverse": True}))


def of_amount(export: Export) -> Iterator[Doubt]:
    spec = export.spec
    if (
        spec.amount
        and (direction := direction_of_amount(spec.amount, spec.domain))
        and (direction == "bad") != spec.adverse
    ):
        code = "more_seems_worse" if direction == "bad" else "more_seems_better"
        yield _turned(code, spec.amount, OtherReading("turn", put={"adverse": not spec.adverse}))


def of_actual_outcome(export: Export) -> Iterator[Doubt]:
    """A yes to a loan predicts repayment, so a column of defaults is the other way round."""
    spec = export.spec
    if not spec.actual or spec.actual_yes:
        return
    read, decision = export.tally.account.values[spec.actual], direction_as_read(export)
    actual = direction_of_yes(spec.actual, read.yes)
    if actual and read.no and actual != (decision[1] if decision else "bad" if spec.adverse else "good"):
        reading = OtherReading("swap", put={"actual_yes": list(read.no)})
        yield Doubt.of("actual_seems_reversed", spec.actual, reading, always_matters=True)


def direction_as_read(export: Export) -> tuple[str, Direction] | None:
    """The column that holds the final decision, and what its words make of a yes."""
    spec = export.spec
    if spec.furthest_stage or not (name := spec.decision or (spec.stage[-1] if spec.stage else spec.score)):
        return None
    renaming = label_map(name, spec)
    yeses = [
        renaming.target(renaming.key(each)) or each for each in export.tally.account.values.get(name, _NO_VALUES).yes
    ]
    direction = direction_of_yes(name, yeses)
    return (name, direction) if direction else None


def _turned(code: str, name: str, *readings: OtherReading) -> Doubt:
    return Doubt(code=code, column=name, readings=readings, turns_every_gap=True)
