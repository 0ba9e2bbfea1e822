"""Which groups' means may be shown, over all the audits of one amount."""

from collections.abc import Iterator
from itertools import takewhile

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairstats.analysis.amounts.assess import Table
from fairstats.analysis.amounts.people import People
from fairstats.inference.forms import MOST_VALUES
from fairstats.ingest.columns import Floats, Ints
from fairstats.ingest.labels import plain_key
from fairstats.ingest.raw import distinct, summed
from fairstats.ingest.tally import AMOUNT, WORKER_CATEGORY, column
from fairstats.metrics.amounts import FEWEST_FOR_AVERAGE
from fairstats.publishing.audit import Audit, Floor, Linked, Name
from fairstats.publishing.totals import Equation, Totals
from fairstats.records import Undefined
from fairstats.results.pay_gap import MEN, WOMEN


def by_amount(linked: Linked) -> list[Linked]:
    """The audits of each amount, whose means can be set against each other. The broadest is first, and keeps most."""
    alike: list[list[Name]] = []
    for name in (name for name, audit in linked.audits.items() if audit.spec.amount):
        same = [names for names in alike if any(_have_one_amount(linked, name, other) for other in names)]
        alike = [*(names for names in alike if names not in same), [*(each for names in same for each in names), name]]

    def breadth(name: Name) -> tuple[bool, float, int]:
        audit = linked.audits[name]
        people = linked.people[linked.cells[name] >= 0].sum()
        return not audit.rules.pay_gap, -people / (linked.splits(name, 0).max() + 1), [*linked.audits].index(name)

    return [linked.only(sorted(names, key=breadth)) for names in alike]


def amounts_in(linked: Linked, name: Name) -> Floats:
    """Of each common cell, or NaN."""
    return linked.spread(name, linked.audits[name].pools[0].all_cells[AMOUNT].to_numpy(), np.nan)


def _have_one_amount(linked: Linked, one: Name, other: Name) -> bool:
    """By its name; or by its values, as monthly pay is annual pay."""
    if len({plain_key(linked.audits[name].spec.amount or "") for name in (one, other)}) == 1:
        return True
    ours, theirs = amounts_in(linked, one), amounts_in(linked, other)
    ours, theirs = (each[~np.isnan(ours + theirs)] for each in (ours, theirs))
    return bool(len(ours)) and np.allclose(ours * theirs.sum(), theirs * ours.sum(), rtol=1e-3)


def floors_of(linked: Linked) -> dict[Name, Floor]:
    """`linked` are audits of one amount."""
    kinds = _Kinds(linked)
    floors = {name: Floor() for name in linked.audits}
    # Sums of logarithms cannot be set against sums of amounts.
    totals = {"linear": Totals(kinds.sizes), "log": Totals(kinds.sizes)}
    for name, audit in linked.audits.items():
        for equation in kinds.statutory_gaps(name):
            totals["linear"].concede(equation)
        for equation in kinds.adjusted_gaps(name):
            totals[audit.spec.scale].concede(equation)
    rows = [(name, row, own) for name in linked.audits for row, own in kinds.rows(name)]
    for name, row, own in rows:
        if not totals["linear"].admit(own.tolist()):
            floors[name].without_mean.add(row)
    for name, row, own in rows:
        modelled = own[kinds.is_complete[name][own]].tolist()
        if row in floors[name].without_mean or not totals[linked.audits[name].spec.scale].admit(modelled):
            floors[name].without_raw_gap.add(row)
    for name, audit in linked.audits.items():
        floors[name].without_pooled_error.update(_pooled_errors_that_tell(audit, floors[name]))
        if audit.spec.errors == "classical":
            places = floors[name].without_pooled_error
            floors[name].without_raw_gap.update(row for own, row, _ in rows if own == name and row[0] in places)
    return floors


def _pooled_errors_that_tell(audit: Audit, floor: Floor) -> Iterator[int]:
    """With no controls the classical error is the spread within every group, those with no gap shown among them.

    It is then one more equation in their amounts, besides their total and their sum of squares.
    """
    for place, pool in enumerate(audit.pools):
        names = (name for code, name in enumerate(pool.grouping.names) if (place, code) in floor.without_raw_gap)
        people = sum(pool.groups[name].n for name in names)
        if people and people + pool.unknown.n >= FEWEST_FOR_AVERAGE:
            known = pool.rows[pool.codes >= 0]
            if all(pool.all_cells[column("control", name)].iloc[known].nunique() < 2 for name in audit.spec.control):
                yield place


class _Kinds:
    """People whom no published figure tells apart."""

    def __init__(self, linked: Linked) -> None:
        self._linked = linked
        self._tables = {
            name: [Table(pool, People.of(pool, ())) for pool in audit.pools] for name, audit in linked.audits.items()
        }
        is_complete = {name: linked.spread(name, self._is_complete(name), False) for name in linked.audits}
        traits = [linked.splits(name, -1) for name in reversed(linked.audits)]
        for name, audit in linked.audits.items():
            ways = {id(pool.grouping): pool.grouping.codes for pool in audit.pools}.values()
            traits += (linked.spread(name, codes, -1) for codes in ways)
            traits += [self._codes(name, WORKER_CATEGORY)] if audit.spec.worker_category else []
        traits += (each.astype(np.intp) for each in is_complete.values())
        self._kind, self._examples = distinct([(codes + 1, int(codes.max()) + 2) for codes in traits])
        self._sizes = summed(self._kind, linked.people, len(self._examples))
        self.sizes: list[int] = self._sizes.tolist()
        self.is_complete = {name: each[self._examples] for name, each in is_complete.items()}

    def rows(self, name: Name) -> Iterator[tuple[tuple[int, int], Ints]]:
        """Each row of an audit with its kinds: in every table the reference, and then the largest first."""
        for place, table, kinds, groups in self._by_table(name):
            sizes, reference = table.sizes, table.reference
            for code in sorted(sizes, key=lambda code: (code != reference, -sizes[code])):
                yield (place, code), kinds[groups == code]

    def statutory_gaps(self, name: Name) -> Iterator[Equation]:
        """In a category of workers, the women's total is a published multiple of the men's."""
        spec = self._linked.audits[name].spec
        if not spec.worker_category:
            return
        _, table, kinds, sexes = next(self._by_table(name))
        categories = self._codes(name, WORKER_CATEGORY)[self._examples[kinds]]
        paid = np.bincount(self._kind, np.nan_to_num(amounts_in(self._linked, name)) * self._linked.people)
        women, men = (sexes == code for code in map(table.pool.grouping.names.index, (WOMEN, MEN)))
        for category in np.unique(categories):
            ours, theirs = (kinds[sex & (categories == category)] for sex in (women, men))
            if min(self._sizes[ours].sum(), self._sizes[theirs].sum()) >= spec.category_floor and paid[theirs].sum():
                ratio = float(paid[ours].sum() / paid[theirs].sum())
                yield dict.fromkeys(ours.tolist(), 1.0) | dict.fromkeys(theirs.tolist(), -ratio)

    def adjusted_gaps(self, name: Name) -> Iterator[Equation]:
        """A gap after controls is a weighted sum of amounts. Tables by those controls would give the weights."""
        controls = list(takewhile(lambda each: self._tell_apart(name, each), self._linked.audits[name].spec.control))
        codes = [self._codes(name, column("control", each))[self._examples] for each in controls]
        for _, table, kinds, groups in self._by_table(name) if controls else ():
            is_modelled = self.is_complete[name][kinds] & (groups >= 0)
            kinds, groups = kinds[is_modelled], groups[is_modelled]
            others = [code for code in np.unique(groups).tolist() if code != table.reference]
            for added in range(len(controls) if others and not isinstance(table.reference, Undefined) else 0):
                dummies = (own[kinds, None] == np.unique(own[kinds]) for own in codes[: added + 1])
                design = np.hstack([groups[:, None] == others, *dummies], dtype=float)
                inverse = np.linalg.pinv(design.T @ (design * self._sizes[kinds, None]), 1e-12, hermitian=True)
                for weights in inverse[: len(others)] @ design.T:
                    weights /= np.abs(weights).max()
                    yield {
                        int(kind): float(each) for kind, each in zip(kinds, weights, strict=True) if abs(each) > 1e-9
                    }

    def _tell_apart(self, name: Name, control: str) -> bool:
        """Whether the published tables part the categories of a control. A number may be fitted as its values."""
        audit = self._linked.audits[name]
        values = audit.pools[0].all_cells[column("control", control)]
        is_number = not isinstance(values.dtype, pd.CategoricalDtype)
        if is_number and (control in audit.spec.straight or values.nunique() > MOST_VALUES):
            return False
        codes = np.where(self.is_complete[name][self._kind], self._codes(name, column("control", control)), -1)
        return bool((codes == codes[self._examples][self._kind]).all())

    def _by_table(self, name: Name) -> Iterator[tuple[int, Table, Ints, Ints]]:
        """Each table with its place, its kinds and their groups."""
        by_split, cells = self._linked.by_split(name, self._examples), self._linked.cells[name][self._examples]
        each = len(self._tables[name]) // len(by_split)
        for place, table in enumerate(self._tables[name]):
            kinds = by_split[place // each]
            yield place, table, kinds, table.pool.grouping.codes[cells[kinds]]

    def _codes(self, name: Name, of: str) -> Ints:
        values = self._linked.audits[name].pools[0].all_cells[of].astype("category")
        return self._linked.spread(name, values.cat.codes.to_numpy(np.intp), -1)

    def _is_complete(self, name: Name) -> NDArray[np.bool_]:
        audit = self._linked.audits[name]
        return np.asarray(
            audit.pools[0].all_cells[[column("control", each) for each in audit.spec.control]].notna().all(axis=1)
        )
