"""What the account of rows does not say: each column's role, and who is left out of only some of the figures."""

from dataclasses import dataclass, replace
from typing import Literal

from fairstats.ingest import tally as cells
from fairstats.ingest.labels import plain_key
from fairstats.ingest.request import named_columns
from fairstats.ingest.tally import Tally
from fairstats.spec import Spec


@dataclass(frozen=True, slots=True)
class PartlyLeftOut:
    why: Literal["not_on_full_pay", "no_pay", "by", "control", "score", "actual"]
    column: str
    people: int


def roles_in(spec: Spec) -> dict[str, list[str]]:
    """By column, the settings that name it."""
    spelt: dict[str, str] = {}
    roles: dict[str, list[str]] = {}
    for name, setting in named_columns(spec):
        roles.setdefault(spelt.setdefault(plain_key(name), name), []).append(setting)
    return roles


def partly_left_out(tally: Tally, spec: Spec) -> list[PartlyLeftOut]:
    table, found = tally.cells, []
    people = table[cells.PEOPLE]
    if spec.amount:
        is_off = ~table[cells.FULL_PAY].astype(bool) if cells.FULL_PAY in table else people < 0
        found += [
            PartlyLeftOut("not_on_full_pay", spec.full_pay or spec.on_leave or "", int(people[is_off].sum())),
            PartlyLeftOut("no_pay", spec.amount, int(people[table[cells.AMOUNT].isna() & ~is_off].sum())),
        ]
    blanks = [
        *((PartlyLeftOut("by", name, 0), cells.column("by", name)) for name in spec.by),
        *((PartlyLeftOut("control", name, 0), cells.column("control", name)) for name in spec.control),
        (PartlyLeftOut("score", spec.score or "", 0), cells.SCORE),
        (PartlyLeftOut("actual", spec.actual or "", 0), cells.ACTUAL),
    ]
    found += [replace(each, people=int(people[table[name].isna()].sum())) for each, name in blanks if name in table]
    return [each for each in found if each.people]
