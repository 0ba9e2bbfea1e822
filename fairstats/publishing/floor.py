"""Which groups' means may be shown, over all the audits of amounts that share people."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import takewhile

import numpy as np
import pandas as pd

from fairstats.analysis.amounts.assess import Table
from fairstats.analysis.amounts.people import People
from fairstats.inference.forms import MOST_VALUES
from fairstats.ingest.columns import Floats, Ints, Mask
from fairstats.ingest.labels import plain_key
from fairstats.ingest.raw import distinct, summed
from fairstats.ingest.tally import AMOUNT, WORKER_CATEGORY, column
from fairstats.metrics.amounts import FEWEST_FOR_AVERAGE
from fairstats.publishing.audit import Audit, Floor, Linked, Name
from fairstats.publishing.totals import Equation, Totals
from fairstats.records import Undefined
from fairstats.results.pay_gap import MEN, WOMEN

# With more combinations of categories than this, only a reader who knew everyone's could weigh a gap after controls.
_FEW_CATEGORIES = 24


def of_amounts(linked: Linked) -> Linked:
    """Any two amounts may be set against each other, as base pay and a total. The broadest is first, and keeps most."""

    def breadth(name: Name) -> tuple[bool, float, int]:
        audit = linked.audits[name]
        people = linked.people[linked.cells[name] >= 0].sum()
        return not audit.rules.pay_gap, -people / (linked.splits(name, 0).max() + 1), [*linked.audits].index(name)

    return linked.only(sorted((name for name, audit in linked.audits.items() if audit.spec.amount), key=breadth))


def amounts_in(linked: Linked, name: Name) -> Floats:
    """Of each common cell, or NaN."""
    return linked.spread(name, linked.audits[name].pools[0].all_cells[AMOUNT].to_numpy(), np.nan)


def _equal_amounts(linked: Linked) -> Iterator[tuple[list[Name], Mask]]:
    """The audits of an amount, and the common cells in which it is zero; then those in which it equals an earlier one.

    Those people drop out of its total, or out of the difference of two totals, which may leave the one with a bonus.
    """
    alike = defaultdict[object, list[Name]](list)
    for name, audit in linked.audits.items():
        spec = audit.spec
        alike[plain_key(spec.amount or ""), spec.fte, spec.pay_basis, spec.hours, audit.rules.pay_gap].append(name)
    earlier = [np.zeros(len(linked.people))]
    for names in alike.values():
        own = np.fmax.reduce([amounts_in(linked, name) for name in names])
        yield from ((names, is_equal) for other in earlier if (is_equal := own == other).any())
        earlier.append(own)


def floors_of(linked: Linked) -> dict[Name, Floor]:
    """`linked` is from `of_amounts`."""
    kinds = _Kinds(linked)
    floors = {name: Floor() for name in linked.audits}
    # Sums of logarithms cannot be set against sums of amounts.
    totals = {"linear": Totals(kinds.sizes), "log": Totals(kinds.sizes)}
    differences = [(*each, {scale: Totals(kinds.sizes) for scale in totals}) for each in kinds.equal_amounts]

    def admit(name: Name, scale: str, own: Ints) -> bool:
        rests = ((each[scale], own[~is_equal[own]]) for names, is_equal, each in differences if name in names)
        is_safe = all(each.admit(rest.tolist()) for each, rest in rests if len(rest))
        return is_safe and totals[scale].admit(own.tolist())

    for name, audit in linked.audits.items():
        for equation in kinds.statutory_gaps(name):
            totals["linear"].concede(equation)
        for equation in kinds.adjusted_gaps(name):
            totals[audit.spec.scale].concede(equation)
    rows = [(name, row, own) for name in linked.audits for row, own in kinds.rows(name)]
    for name, row, own in rows:
        if not admit(name, "linear", own):
            floors[name].without_mean.add(row)
    for name, row, own in rows:
        modelled = own[kinds.is_complete[name][own]]
        if row in floors[name].without_mean or not admit(name, linked.audits[name].spec.scale, modelled):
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
            traits += self._simple_controls(name)
        equal = list(_equal_amounts(linked))
        traits += (each.astype(np.intp) for each in (*is_complete.values(), *(mask for _, mask in equal)))
        self._kind, self._examples = distinct([(codes + 1, int(codes.max()) + 2) for codes in traits])
        self._sizes = summed(self._kind, linked.people, len(self._examples))
        self.sizes: list[int] = self._sizes.tolist()
        self.is_complete = {name: each[self._examples] for name, each in is_complete.items()}
        self.equal_amounts = [(names, mask[self._examples]) for names, mask in equal]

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
        parted = (self._categories_of_kinds(name, each) for each in self._linked.audits[name].spec.control)
        codes = list(takewhile(len, parted))
        for _, table, kinds, groups in self._by_table(name) if codes else ():
            is_modelled = self.is_complete[name][kinds] & (groups >= 0)
            kinds, groups = kinds[is_modelled], groups[is_modelled]
            others = [code for code in np.unique(groups).tolist() if code != table.reference]
            for added in range(len(codes) if others and not isinstance(table.reference, Undefined) else 0):
                dummies = (own[kinds, None] == np.unique(own[kinds]) for own in codes[: added + 1])
                design = np.hstack([groups[:, None] == others, *dummies], dtype=float)
                inverse = np.linalg.pinv(design.T @ (design * self._sizes[kinds, None]), 1e-12, hermitian=True)
                for weights in inverse[: len(others)] @ design.T:
                    weights /= np.abs(weights).max()
                    yield {
                        int(kind): float(each) for kind, each in zip(kinds, weights, strict=True) if abs(each) > 1e-9
                    }

    def _simple_controls(self, name: Name) -> Iterator[Ints]:
        """The first few. If all but the director have one job, the gap after that is the raw gap without her."""
        combinations = 1
        for control in takewhile(partial(self._has_categories, name), self._linked.audits[name].spec.control):
            codes = self._codes(name, column("control", control))
            if combinations * (int(codes.max()) + 1) > _FEW_CATEGORIES:
                codes = self._mixes(name, control)
            if (combinations := combinations * (int(codes.max()) + 1)) > _FEW_CATEGORIES:
                return
            yield codes

    def _mixes(self, name: Name, control: str) -> Ints:
        """The categories, with one number for those of a split that hold the groups in the same proportions.

        The gap after a control weighs such categories alike, so thirty jobs that are each half women count as one.
        """
        linked, codes = self._linked, self._codes(name, column("control", control))
        cells = np.flatnonzero(linked.spread(name, self._is_complete(name), False) & (linked.people > 0))
        mixes = np.full(len(codes), -1)
        if not len(cells):
            return mixes
        splits = linked.splits(name, 0)[cells]
        category, examples = distinct([(each, int(each.max()) + 1) for each in (splits, codes[cells])])
        shares = [splits[examples]]
        for own in {id(pool.grouping): pool.grouping.codes for pool in linked.audits[name].pools}.values():
            groups = linked.spread(name, own, -1)[cells]
            counts = np.zeros((len(examples), groups.max() + 2))
            np.add.at(counts, (category, groups), linked.people[cells] * (groups >= 0))
            shares.append(counts / counts.sum(axis=1, keepdims=True).clip(1))
        found, mix = np.unique(np.column_stack(shares), axis=0, return_inverse=True)
        mixes[cells] = mix.ravel()[category] - np.searchsorted(found[:, 0], splits)
        return mixes

    def _has_categories(self, name: Name, control: str) -> bool:
        """A number may be fitted as its values."""
        audit = self._linked.audits[name]
        values = audit.pools[0].all_cells[column("control", control)]
        is_number = not isinstance(values.dtype, pd.CategoricalDtype)
        return not (is_number and (control in audit.spec.straight or values.nunique() > MOST_VALUES))

    def _categories_of_kinds(self, name: Name, control: str) -> Ints:
        """Each kind's category of a control, or else its mix. Empty where the kinds part neither."""
        ways = (partial(self._codes, name, column("control", control)), partial(self._mixes, name, control))
        for way in ways if self._has_categories(name, control) else ():
            codes = np.where(self.is_complete[name][self._kind], way(), -1)
            if (codes == codes[self._examples][self._kind]).all():
                return codes[self._examples]
        return np.zeros(0, np.intp)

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

    def _is_complete(self, name: Name) -> Mask:
        audit = self._linked.audits[name]
        return np.asarray(
            audit.pools[0].all_cells[[column("control", each) for each in audit.spec.control]].notna().all(axis=1)
        )
