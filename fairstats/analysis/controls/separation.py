"""Categories and strata in which everyone got one decision.

Such a category's coefficient is infinite, and maximum likelihood then takes no notice of its people. Leaving them out
of the fit gives that same answer for the group, with no need of a penalty.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fairstats.analysis.controls.design import Cells, Term
from fairstats.results.controls import SetAside


@dataclass(frozen=True, slots=True)
class Separation:
    rest: NDArray[np.bool_]
    """The rows whose decision no category settles."""
    rows: dict[str, NDArray[np.bool_]]
    """By term, the rows whose decision it settles."""
    categories: list[SetAside]


def separation_by(terms: Sequence[Term], cells: Cells) -> Separation:
    """Setting one category aside can leave another with a single decision, so this goes on until none is left."""
    found = Separation(np.ones(len(cells.people), dtype=bool), {}, [])
    categorical = [term for term in (cells.strata, *terms) if term and not term.is_number]
    while True:
        yes, people = cells.yes * found.rest, cells.people * found.rest
        before = found.rest.sum()
        open_rows = found.rest.copy()
        for term in categorical:
            selected, n = np.bincount(term.values, yes), np.bincount(term.values, people)
            is_uniform = (n > 0) & ((selected == 0) | (selected == n))
            if not is_uniform.any():
                continue
            rows = is_uniform[term.values] & open_rows
            found.rows[term.name] = rows | found.rows.get(term.name, False)
            found.rest[rows] = False
            if term.labels:
                found.categories.extend(
                    SetAside(control=term.name, category=term.labels[code], n=n[code], selected=selected[code])
                    for code in np.flatnonzero(is_uniform).tolist()
                )
        if found.rest.sum() == before:
            return found
