"""A pool's people as the statistics of amounts take them."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairstats.analysis.pools import Pool
from fairstats.errors import UndefinedError
from fairstats.inference.amount_model import FEWEST_COMPARABLE, AmountModel, Attribute, Control, Scale, on_scale
from fairstats.inference.forms import choose_forms
from fairstats.inference.least_squares import Codes, Mask
from fairstats.inference.terms import CATEGORIES, Form, factor_of, term_of
from fairstats.ingest.tally import AMOUNT, column
from fairstats.metrics.scores import ScoreCounts
from fairstats.results.amounts import AmountPair

Forms = Mapping[str, Form]

FEWEST_MODELLED = 20
FEWEST_RESIDUAL_DEGREES = 10


@dataclass(frozen=True, slots=True, kw_only=True)
class AmountOptions:
    control: tuple[str, ...]
    straight: tuple[str, ...]
    split_names: tuple[str, ...]
    scale: Scale
    errors: Literal["hc3", "classical"]
    adverse: bool
    alpha: float
    min_per_group: int
    seed: int


@dataclass(frozen=True, kw_only=True)
class People:
    """Each array has an entry for each cell."""

    amounts: NDArray[np.float64]
    people: NDArray[np.int64]
    groups: Codes
    """-1 where the group is not known."""
    controls: dict[str, NDArray[Any]]
    """A number, or the code of a category. NaN or -1 where it is missing."""

    @classmethod
    def of(cls, pool: Pool, controls: tuple[str, ...]) -> "People":
        values = {name: _values(pool.all_cells[column("control", name)])[pool.rows] for name in controls}
        return cls(amounts=pool.values(AMOUNT), people=pool.people, groups=pool.codes, controls=values)

    def only(self, cells: Mask) -> "People":
        controls = {name: values[cells] for name, values in self.controls.items()}
        return People(
            amounts=self.amounts[cells], people=self.people[cells], groups=self.groups[cells], controls=controls
        )

    def in_category(self, control: str, level: float) -> "People":
        """Those with one value of a control, which is then no longer among their controls."""
        own = self.only(self.controls[control] == level)
        return replace(own, controls={name: values for name, values in own.controls.items() if name != control})

    @cached_property
    def is_complete(self) -> Mask:
        """Whether a cell has every control."""
        return np.asarray(np.logical_and.reduce([self.people > 0, *map(has_value, self.controls.values())]))

    @cached_property
    def is_modelled(self) -> Mask:
        return self.is_complete & (self.groups >= 0)

    def count(self, cells: Mask) -> int:
        return int(self.people[cells].sum())

    def amounts_of(self, cells: Mask | Codes) -> ScoreCounts:
        return ScoreCounts(self.amounts[cells], self.people[cells])

    def forms(self, attributes: Sequence[Codes], options: AmountOptions) -> dict[str, Form]:
        """The form that suits each control, with these attributes in the model."""
        forms = {name: Form() if values.dtype.kind == "f" else CATEGORIES for name, values in self.controls.items()}
        free = [name for name, form in forms.items() if form != CATEGORIES and name not in options.straight]
        if not free or self.count(self.is_complete) < FEWEST_MODELLED:
            return forms
        own = self.only(self.is_complete)
        people = own.people.astype(float)
        return forms | choose_forms(
            on_scale(own.amounts, options.scale),
            people,
            {name: own.controls[name] for name in free},
            [term_of(name, own.controls[name], people, form) for name, form in forms.items() if name not in free],
            [factor_of(f"\0{at}", groups[self.is_complete], people) for at, groups in enumerate(attributes)],
        )

    def fit(self, cells: Mask, attributes: Sequence[Attribute], forms: Forms, options: AmountOptions) -> AmountModel:
        """The model's rows are `cells`."""
        if self.count(cells) < FEWEST_MODELLED:
            raise UndefinedError("too_small_to_model")
        model = AmountModel(
            self.amounts[cells],
            self.people[cells],
            [Attribute(np.asarray(groups)[cells], reference) for groups, reference in attributes],
            [Control(name, values[cells], forms[name]) for name, values in self.controls.items()],
            scale=options.scale,
            alpha=options.alpha,
        )
        if model.whole.residual_degrees < FEWEST_RESIDUAL_DEGREES:
            raise UndefinedError("too_small_to_model")
        return model

    @cached_property
    def alike_in_controls(self) -> Codes:
        """A number for each combination of the controls, or -1 where one is missing."""
        table = np.column_stack([np.zeros(len(self.people)), *self.controls.values()])
        return np.where(self.is_complete, np.unique(np.nan_to_num(table), axis=0, return_inverse=True)[1].ravel(), -1)

    def to_rank(self, group: int, reference: int, strata: Codes | None = None) -> list[tuple[ScoreCounts, ScoreCounts]]:
        """The two sides in each stratum that holds both. A stratum of -1 is none."""
        pairs = list(self._sides(group, reference, np.zeros(len(self.people), np.intp) if strata is None else strata))
        # One or two people's ranks would place their pay, and would follow from the other strata's by subtraction.
        thin = [fewer for ours, theirs in pairs if (fewer := min(ours.n, theirs.n)) < FEWEST_COMPARABLE]
        if 0 < sum(thin) < FEWEST_COMPARABLE:
            pairs = [(ours, theirs) for ours, theirs in pairs if min(ours.n, theirs.n) >= FEWEST_COMPARABLE]
            if not pairs:
                raise UndefinedError("too_few_to_rank")
        return pairs

    def _sides(self, group: int, reference: int, strata: Codes) -> Iterator[tuple[ScoreCounts, ScoreCounts]]:
        ours, theirs = ((self.groups == side) & (strata >= 0) & (self.people > 0) for side in (group, reference))
        cells = np.flatnonzero((ours | theirs) & np.isin(strata, np.intersect1d(strata[ours], strata[theirs])))
        cells = cells[np.argsort(strata[cells], kind="stable")]
        for own in np.split(cells, np.flatnonzero(np.diff(strata[cells])) + 1) if len(cells) else ():
            yield self.amounts_of(own[ours[own]]), self.amounts_of(own[theirs[own]])


def has_value(control: NDArray[Any]) -> Mask:
    return np.asarray(~np.isnan(control) if control.dtype.kind == "f" else control >= 0)


def _values(control: "pd.Series[Any]") -> NDArray[Any]:
    return np.asarray(control.cat.codes if isinstance(control.dtype, pd.CategoricalDtype) else control)


@dataclass(frozen=True)
class Cohort:
    """The people of one split, or of all of them, with a pool for each way of sorting them into groups."""

    pools: Sequence[Pool]
    people: People
    """With the groups of the first pool."""
    without_raw_gap: Sequence[Set[int]]
    """For each pool, the groups whose gap before controls cannot be shown."""
    options: AmountOptions

    @property
    def attributes(self) -> list[int]:
        """The places of the pools that are not crossings."""
        return [at for at, pool in enumerate(self.pools) if not pool.grouping.crossed]

    @cached_property
    def forms(self) -> Forms:
        """They are chosen once, so that every table allows for a control in the same way."""
        return self.people.forms([self.pools[at].codes for at in self.attributes], self.options)

    def people_of(self, pool: Pool) -> People:
        return replace(self.people, groups=pool.codes)

    def category(self, pair: AmountPair) -> float:
        """The value of its control that a gap within a category is about."""
        control, label = pair.control or "", pair.stratum or ""
        levels = np.unique(self.people.controls[control][self.people.is_complete])
        labels = self.labels(control, levels)
        return float(levels[labels.index(label if label in labels else label.removeprefix(f"{control} "))])

    def labels(self, control: str, levels: NDArray[Any]) -> list[str]:
        """Of categories, by their codes; or of numbers."""
        values = self.pools[0].all_cells[column("control", control)]
        if isinstance(values.dtype, pd.CategoricalDtype):
            return list(map(str, values.cat.categories[levels].tolist()))
        return [f"{round(level, 2) if abs(level) >= 1000 else level:.10g}" for level in levels.tolist()]
