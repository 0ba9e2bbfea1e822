"""One fitted model of two groups, and the gaps in rates that it gives."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from fairstats.analysis.controls.design import Cells, Codes, Design, Term, build_design
from fairstats.analysis.controls.separation import Separation, separation_by
from fairstats.errors import UndefinedError
from fairstats.inference.conditional import Conditional, fit_conditional
from fairstats.inference.decomposition import explained_by_column, extra_yeses, extra_yeses_by_column, marginal_effect
from fairstats.inference.likelihood import Fit
from fairstats.inference.logistic import fit_logistic
from fairstats.inference.numerics.distributions import Floats
from fairstats.records import Undefined, attempt

_MOST_STRATA_AS_CATEGORIES = 200
_FEWEST_OF_EACH_DECISION = 20


def _needs_conditioning(cells: Cells) -> bool:
    """A coefficient for each stratum biases the group's, unless the strata are large."""
    if not cells.strata:
        return False
    rarer = _rarer(cells.strata.values, cells.yes, cells.people)
    return len(rarer) > _MOST_STRATA_AS_CATEGORIES or bool(((rarer > 0) & (rarer < _FEWEST_OF_EACH_DECISION)).any())


@dataclass(frozen=True, slots=True, kw_only=True)
class Model:
    terms: Sequence[Term]
    cells: Cells
    separation: Separation
    design: Design
    conditional: Conditional | None
    fit: Fit
    critical_z: float

    @property
    def events(self) -> float:
        """The number of the rarer decision, in each stratum if the model is conditional."""
        sample, strata = self.design.sample, self.design.strata
        return float(
            _rarer(np.zeros(len(sample.yes), int) if strata is None else strata, sample.yes, sample.people).sum()
        )

    def log_odds(self) -> Floats:
        """Of the cells in the fit."""
        coefficients = self.fit.coefficients
        return self.conditional.log_odds(coefficients) if self.conditional else self.design.sample.design @ coefficients

    def residuals(self) -> Floats:
        sample, residuals = self.design.sample, np.zeros_like(self.cells.yes)
        residuals[self.separation.rest] = sample.yes - sample.people * expit(self.log_odds())
        return residuals

    def gap(self) -> tuple[float, tuple[float, float]]:
        """The group's effect on the chance of yes, which is nil for those whose category settles their decision."""
        if self.conditional:
            effect, limits = extra_yeses(self.conditional, self.fit)
            scale = 1 / float(self._departures() ** 2 @ self.cells.people)
        else:
            effect, limits = marginal_effect(self.design.sample, self.fit, critical_z=self.critical_z)
            scale = self.design.sample.people.sum() / self.cells.people.sum()
        gap, low, high = (np.array([effect, *limits]) * scale).clip(-1, 1).tolist()
        return gap, (low, high)

    def explained_by(self) -> dict[str, float]:
        parts, others = self._parts_within_strata(self.conditional) if self.conditional else self._parts()
        explained = dict.fromkeys((*self.design.owners, *others), 0.0)
        for name, part in (*zip(self.design.owners, parts.tolist(), strict=True), *others.items()):
            explained[name] += part
        return explained

    def _parts(self) -> tuple[Floats, dict[str, float]]:
        """What each column explains; and each term that foretells, by how its people move the gap of the rest."""
        cells, rest = self.cells, self.separation.rest
        parts = explained_by_column(self.design.sample, self.fit)[1:]
        own, other = (cells.yes[rest & side].sum() / cells.people[rest & side].sum() for side in self._sides())
        moved = self._weights() * (cells.yes - cells.people * np.where(cells.in_group, own, other))
        moved += (own - other - parts.sum()) * cells.people / cells.people.sum()
        sharers = np.maximum(sum(self.separation.rows.values()), 1)
        return parts, {name: float((moved / sharers)[rows].sum()) for name, rows in self.separation.rows.items()}

    def _parts_within_strata(self, conditional: Conditional) -> tuple[Floats, dict[str, float]]:
        """The strata explain the raw gap less Mantel and Haenszel's, and the controls explain part of the latter."""
        cells, departures = self.cells, self._departures()
        assert cells.strata
        weight = departures**2 @ cells.people
        within = departures @ cells.yes / weight
        moved = within - conditional.slope(np.zeros_like(self.fit.coefficients))[-1] / weight
        sizes = {
            name: cells.people[rows].sum() for name, rows in self.separation.rows.items() if name != cells.strata.name
        }
        others = {name: float(moved * size / sum(sizes.values())) for name, size in sizes.items()}
        others[cells.strata.name] = float(self._weights() @ cells.yes - within)
        return extra_yeses_by_column(conditional, self.fit) / weight, others

    def _sides(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        return self.cells.in_group, ~self.cells.in_group

    def _weights(self) -> Floats:
        """Those that turn the yeses into the raw gap."""
        own, other = (self.cells.people[side].sum() for side in self._sides())
        weights: Floats = np.where(self.cells.in_group, 1 / own, -1 / other)
        return weights

    def _departures(self) -> Floats:
        """Being in the group, less the group's share of the stratum."""
        cells = self.cells
        assert cells.strata
        members, people = (np.bincount(cells.strata.values, of) for of in (cells.people * cells.in_group, cells.people))
        departures: Floats = cells.in_group - (members / people)[cells.strata.values]
        return departures


def fit_model(terms: Sequence[Term], cells: Cells, *, critical_z: float, penalise: bool = False) -> Model:
    is_conditional = _needs_conditioning(cells)

    def design_without(separation: Separation) -> Design:
        if not cells.in_group[separation.rest].any() or cells.in_group[separation.rest].all():
            raise UndefinedError("controls_no_shared_stratum")
        return build_design(terms, cells, separation.rest, is_conditional=is_conditional)

    separation = separation_by(terms, cells)
    design = attempt(design_without, separation)
    if isinstance(design, Undefined):
        # Too few are left to compare, so the categories stay, and the fit is penalised.
        separation = separation_by((), cells)
        design = design_without(separation)
    conditional = None if design.strata is None else Conditional(design.sample, design.strata)
    if conditional:
        fit = fit_conditional(conditional, critical_z=critical_z, penalise=penalise)
    else:
        fit = fit_logistic(design.sample, critical_z=critical_z, penalise=penalise)
    return Model(
        terms=terms,
        cells=cells,
        separation=separation,
        design=design,
        conditional=conditional,
        fit=fit,
        critical_z=critical_z,
    )


def _rarer(strata: Codes, yes: Floats, people: Floats) -> Floats:
    return np.minimum(np.bincount(strata, yes), np.bincount(strata, people - yes), dtype=np.float64)
