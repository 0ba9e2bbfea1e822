"""How far a model's rows overstate its people, where some of them have several."""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd
from scipy.special import expit

from fairstats.analysis.controls.model import Model
from fairstats.analysis.people import PoolPeople
from fairstats.inference.likelihood import fitting
from fairstats.inference.numerics.distributions import Floats
from fairstats.inference.numerics.matrices import cross_product, indicators, weighted
from fairstats.ingest.columns import Ints

CELL = "cell"
"""A column with each cell's place in its pool. It keeps the cells apart, so that their people can be found."""


class ModelPeople(NamedTuple):
    """Who has which of a model's cells. `cell`, `pattern` and `rows` have an entry for each cell of each pattern."""

    cell: Ints
    pattern: Ints
    rows: Ints
    people: Ints
    least_effect: float
    """The design effect of the decisions themselves, which is the steadier of the two in a small sample."""

    @classmethod
    def of(cls, persons: PoolPeople, cells: pd.DataFrame, least_effect: float) -> Self:
        cell = pd.Index(cells[CELL]).get_indexer(pd.Index(persons.place))
        own = cell >= 0
        return cls(cell[own], persons.pattern[own], persons.rows[own], persons.people, least_effect)

    def design_effect(self, model: Model) -> float:
        """The sandwich variance of the group's coefficient by person, over that by row.

        A control that varies within a person hides how alike their decisions are, which their residuals still show.
        """
        parts = _row_parts(model)
        by_row = parts**2 @ model.cells.people
        # An id with rows in both groups is a person in each.
        person = 2 * self.pattern + model.cells.in_group[self.cell]
        by_person = np.bincount(person, parts[self.cell] * self.rows, 2 * len(self.people)) ** 2 @ self.people.repeat(2)
        return max(self.least_effect, float(by_person / by_row) if by_row else 1.0)


def _row_parts(model: Model) -> Floats:
    """What one row of each cell adds to the group's coefficient: its residual, times its weight in that."""
    sample, strata = model.design.sample, model.design.strata
    chance = expit(model.log_odds())
    variance = sample.people * chance * (1 - chance)
    information, last = cross_product(sample.design, variance), np.eye(sample.design.shape[1])[-1]
    with fitting():
        if strata is None:
            weights = sample.design @ np.linalg.solve(information, last)
        else:
            # The columns are taken about their means in each stratum, as a coefficient for each would do.
            sums, totals = indicators(strata).T @ weighted(sample.design, variance), np.bincount(strata, variance)
            direction = np.linalg.solve(information - cross_product(sums, 1 / totals), last)
            weights = sample.design @ direction - (sums @ direction / totals)[strata]
    parts = np.zeros_like(model.cells.yes)
    parts[model.separation.rest] = weights * (sample.yes / sample.people - chance)
    return parts
