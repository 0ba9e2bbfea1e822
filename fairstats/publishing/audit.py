"""An audit as the last step takes it."""

from dataclasses import dataclass, field

from fairstats.analysis.pools import Pool
from fairstats.analysis.rules import Rules
from fairstats.ingest.tally import Tally
from fairstats.spec import Spec


@dataclass(frozen=True, slots=True)
class Floor:
    """What the floor on means withholds. A row is the place of its pool and the code of its group."""

    without_mean: set[tuple[int, int]] = field(default_factory=set)
    without_raw_gap: set[tuple[int, int]] = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class Audit:
    """Who is in each of its tables."""

    tally: Tally
    spec: Spec
    rules: Rules
    pools: list[Pool]
