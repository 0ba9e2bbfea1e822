"""Controls as the columns of a regression, with a reason for each one that cannot be used."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from fairstats.errors import UndefinedError
from fairstats.inference.logistic import Sample
from fairstats.inference.numerics.distributions import Floats
from fairstats.inference.numerics.matrices import Matrix, independent_columns, indicators
from fairstats.messages import reason

_FEW_CATEGORIES = 10
_MOST_CATEGORIES = 200
_FEWEST_PEOPLE_A_CATEGORY = 10
_LARGEST_DENSE = 200_000


Codes = NDArray[np.integer[Any]]


@dataclass(frozen=True, slots=True)
class Term:
    """A control, the strata, or a number's bands."""

    name: str
    values: NDArray[Any]
    """Standardised numbers, or the codes of categories."""
    labels: Sequence[str] | None = None
    """By code, for a control's categories."""
    centre: float = 0.0
    unit: float = 1.0
    """A number as it was given is its centre, plus its value here times its unit."""

    @property
    def is_number(self) -> bool:
        return self.values.dtype.kind == "f"


@dataclass(frozen=True, slots=True, kw_only=True)
class Cells:
    """The people of two groups."""

    in_group: NDArray[np.bool_]
    yes: Floats
    people: Floats
    strata: Term | None


@dataclass(frozen=True, slots=True, kw_only=True)
class Terms:
    used: list[Term]
    dropped: dict[str, str]
    unused: tuple[str, ...]
    """The dropped controls that might have explained part of the gap."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Design:
    """A constant, unless it is conditional on `strata`; the terms' columns; and last the group."""

    sample: Sample
    strata: NDArray[np.intp] | None
    owners: tuple[str, ...]
    """The term behind each column but the constant and the group."""
    levels: tuple[int, ...]
    """For each of those columns, the code of its category; 0 for a number."""


def usable_terms(controls: Mapping[str, "pd.Series[float]"], cells: Cells) -> Terms:
    """Raises UndefinedError where the groups have no like people."""
    in_group, people = cells.in_group, cells.people
    dropped: dict[str, str] = {}
    unused, used = [], []
    if cells.strata and not _share_a_category(cells.strata.values, in_group):
        raise UndefinedError("controls_no_shared_stratum")
    for name, values in controls.items():
        if isinstance(values.dtype, pd.CategoricalDtype):
            codes = values.cat.codes.to_numpy()
            overlap = _share_a_category(codes, in_group)
            if why := _too_many_categories(int(np.count_nonzero(np.bincount(codes))), people.sum()):
                if not (cells.strata and _is_nested(codes, cells.strata.values)):
                    unused.append(name)
                dropped[name] = why if name in unused else reason("control_given_by_strata")
                continue
            added = [Term(name, codes, list(values.cat.categories))] if codes.min() < codes.max() else []
        else:
            numbers = np.asarray(values, dtype=np.float64)
            first, second = numbers[in_group], numbers[~in_group]
            overlap = first.min() <= second.max() and second.min() <= first.max()
            added = [_standardised(name, numbers, people)] if numbers.min() < numbers.max() else []
        if not overlap:
            raise UndefinedError("control_no_overlap", name=name)
        if not added:
            dropped[name] = reason("control_constant")
        used += added

    if unused and not used:
        raise UndefinedError("no_usable_control", name=unused[0], why=dropped[unused[0]])
    return Terms(used=used, dropped=dropped, unused=tuple(unused))


def build_design(terms: Sequence[Term], cells: Cells, rows: NDArray[np.bool_], *, is_conditional: bool) -> Design:
    """Raises UndefinedError where, in these rows, the group's effect cannot be told from the terms'."""
    people = cells.people[rows]
    strata = None
    if cells.strata and is_conditional:
        strata = np.unique(cells.strata.values[rows], return_inverse=True)[1]
    elif cells.strata:
        terms = [cells.strata, *terms]
    levels = [[0] if term.is_number else _all_but_largest(term.values[rows], people) for term in terms]
    blocks = [_columns(term, rows)[:, own] for term, own in zip(terms, levels, strict=True)]
    owners = [(term.name, level) for term, own in zip(terms, levels, strict=True) for level in own]
    constant, group = (csr_array(values[:, None] * 1.0) for values in (np.ones(len(people)), cells.in_group[rows]))
    matrix: Matrix = hstack([constant, *blocks, group], format="csr")
    if matrix.shape[0] * matrix.shape[1] <= _LARGEST_DENSE:
        matrix = matrix.toarray()
    kept = independent_columns(matrix, strata)
    if kept[-1:] != [matrix.shape[1] - 1]:
        raise UndefinedError("controls_reveal_group")
    return Design(
        sample=Sample(
            design=matrix if len(kept) == matrix.shape[1] else matrix[:, kept], yes=cells.yes[rows], people=people
        ),
        strata=strata,
        owners=tuple(owners[index - 1][0] for index in kept[:-1] if index),
        levels=tuple(owners[index - 1][1] for index in kept[:-1] if index),
    )


def _columns(term: Term, rows: NDArray[np.bool_]) -> Matrix:
    return csr_array(term.values[rows, None]) if term.is_number else indicators(term.values[rows])


def _all_but_largest(codes: Codes, people: Floats) -> list[int]:
    sizes = np.bincount(codes, people)
    sizes[sizes.argmax()] = 0
    return list(np.flatnonzero(sizes).tolist())


def _share_a_category(codes: Codes, in_group: NDArray[np.bool_]) -> bool:
    return bool(np.isin(codes[in_group], codes[~in_group]).any())


def _is_nested(codes: Codes, strata: Codes) -> bool:
    """Whether each stratum has only one of the categories."""
    one_of_each = np.zeros(strata.max() + 1, dtype=codes.dtype)
    one_of_each[strata] = codes
    return bool((one_of_each[strata] == codes).all())


def _too_many_categories(categories: int, people: float) -> str | None:
    # With a coefficient for every few people, maximum likelihood exaggerates the group's odds ratio.
    thin = categories > _FEW_CATEGORIES and people < _FEWEST_PEOPLE_A_CATEGORY * categories
    if thin or categories > _MOST_CATEGORIES:
        return reason("control_too_many_categories", categories=categories, people=people)
    return None


def _standardised(name: str, numbers: Floats, people: Floats) -> Term:
    largest = float(np.abs(numbers).max())
    scaled = numbers / largest  # First, so that squares cannot overflow.
    centre = float(np.average(scaled, weights=people))
    spread = float(np.sqrt(np.average((scaled - centre) ** 2, weights=people)))
    return Term(name, (scaled - centre) / spread, centre=centre * largest, unit=spread * largest)
