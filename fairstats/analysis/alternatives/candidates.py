"""The ways to decide that are tried, and whom each would choose."""

import math
from dataclasses import dataclass
from itertools import product
from typing import Literal

import numpy as np

from fairstats.ingest.alternatives import OtherWays, ranks_of
from fairstats.ingest.columns import Floats, Ints, Mask

_SIGNIFICANT_DIGITS = 12


@dataclass(frozen=True, slots=True)
class Candidate:
    name: str
    kind: Literal["score", "decision", "weighting"]
    columns: tuple[Floats | Ints, ...]
    """Its ranks; or with `weights`, the scores of each part."""
    weights: dict[str, float] | None = None

    def ranks(self, entries: Ints) -> Ints:
        """Numbers from 0 that put these entries in this candidate's order, with ties."""
        if self.weights is None:
            ranks = self.columns[0][entries].astype(np.intp)
            # Counting by rank would be slow for a small split of a column with many values.
            return ranks if ranks.max() <= 2 * len(entries) else ranks_of(ranks)
        terms = zip(self.weights.values(), self.columns, strict=True)
        scores = np.sum([weight * part[entries] for weight, part in terms], axis=0)
        # Sums that are equal on paper must tie, whatever the rounding of floats.
        digits = _SIGNIFICANT_DIGITS - math.ceil(math.log10(np.abs(scores).max() or 1))
        return ranks_of(np.round(scores, min(digits, 300)))

    def chosen(self, ranks: Ints, people: Floats, contest: Ints, noes: Floats) -> Mask:
        """A score is cut to choose as many as now in each contest, with everyone tied at the line.

        `contest` numbers each entry's, and `noes` has how many get a no in each now.
        """
        if self.kind == "decision":
            return np.asarray(ranks > 0)
        before = np.zeros(1)
        if len(noes) > 1:
            ranks, sizes = ranks_of(contest * (int(ranks.max()) + 1) + ranks), np.bincount(contest, people)
            before = sizes.cumsum() - sizes
        lines = np.searchsorted(np.bincount(ranks, people).cumsum(), before + noes, side="right")
        return np.asarray(ranks >= (lines[contest] if len(noes) > 1 else lines[0]))


def candidates(ways: OtherWays) -> list[Candidate]:
    found = [
        Candidate(name, "decision" if column.is_decision else "score", (column.ranks,))
        for name, column in ways.alternatives.items()
    ]
    step = 5 if len(ways.components) == 2 else 10
    for percents in product(range(100, -1, -step), repeat=len(ways.components)):
        if sum(percents) == 100:
            named = dict(zip(ways.components, percents, strict=True))
            name = ", ".join(f"{part} {percent}%" for part, percent in named.items())
            weights = {part: percent / 100 for part, percent in named.items()}
            found.append(Candidate(name, "weighting", tuple(ways.components.values()), weights))
    return found
