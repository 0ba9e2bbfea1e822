"""What a backup needs that a result does not hold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import TYPE_CHECKING, Self

from fairstats.ingest.joining.joiner import Tables
from fairstats.ingest.records import fingerprints
from fairstats.ingest.tally import Origin, Tally
from fairstats.spec.values import local_path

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
        origin = tally.origin and replace(tally.origin, data=_absolute(tally.origin.data))
        return cls(origin, fingerprints(tally), tested)


def _absolute(data: object) -> object:
    """The working folder may change before the backup is asked for."""
    if isinstance(data, Tables):
        return Tables(_absolute(data.main), tuple(map(_absolute, data.joined)))
    if isinstance(data, list | tuple):
        return list(map(_absolute, data))
    return local_path(data).absolute() if isinstance(data, str | PathLike) else data
