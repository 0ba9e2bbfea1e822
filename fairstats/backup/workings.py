"""What a backup needs that a result does not hold."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from fairstats.ingest.records import fingerprints
from fairstats.ingest.tally import Origin, Tally

if TYPE_CHECKING:
    from fairstats.analysis.comparing import Tested


@dataclass(frozen=True, slots=True)
class Workings:
    """Of one audit. Its rows and models are not kept, but worked out again if a backup is asked for."""

    origin: Origin | None
    """None where the data cannot be read again."""
    fingerprints: tuple[tuple[str, str], ...]
    tested: "Sequence[Tested]"

    @classmethod
    def of(cls, tally: Tally, tested: "Sequence[Tested]") -> Self:
        return cls(tally.origin, fingerprints(tally), tested)
