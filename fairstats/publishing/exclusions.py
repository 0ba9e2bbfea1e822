"""What may be said of the people left out, where small counts are hidden."""

from collections.abc import Iterable

from fairstats.publishing.fields import published
from fairstats.results.exclusions import Exclusion


def published_exclusions(exclusions: Iterable[Exclusion], under: int) -> tuple[Exclusion, ...] | None:
    """That a filter fell unevenly, and not on whom: its counts and the tables would add up to each group's size.

    It is said only where many of one group were left out. Fewer of the others would then give the same words.
    """
    uneven = (each for each in exclusions if each.verdict == "uneven" and (each.left_out or 0) >= under)
    return tuple(dict.fromkeys(map(published, uneven))) or None
