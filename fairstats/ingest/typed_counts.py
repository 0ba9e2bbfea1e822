"""The small tables that stand for counts that were typed in."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from fairstats.ingest.tally import Tally

COMPARISON_COLUMNS = ("group", "selected", "n")
AVAILABILITY_COLUMNS = ("group", "chosen")
_EVERYONE_ELSE = "Everyone else"


class TypedCounts(dict[str, Sequence[object]]):
    """Such a table's columns. A message calls it what it is, as no frame was given."""

    @classmethod
    def of(cls, rows: Iterable[Sequence[object]], names: Sequence[str]) -> "TypedCounts":
        return cls(zip(names, zip(*rows, strict=True), strict=True))


def as_typed(tally: Tally) -> Tally:
    """The tally of such a table, with its source recorded as typed counts."""
    source = tally.sources[0].model_copy(update={"name": "typed counts", "kind": "typed_counts"})
    return replace(tally, sources=(source,))


def with_everyone_else(members: Mapping[str, int], chosen: int) -> dict[str, int]:
    """Each group's members among those chosen, and the rest of them as one more group."""
    return {**members, _EVERYONE_ELSE: members.get(_EVERYONE_ELSE, 0) + chosen - sum(members.values())}
