"""Which groups' means may be shown, over all the audits of amounts that share people."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

import numpy as np

from fairstats.analysis.amounts.assess import Table
from fairstats.analysis.amounts.people import People
from fairstats.ingest.columns import Floats, Ints, Mask
from fairstats.ingest.labels import plain_key
from fairstats.ingest.raw import summed
from fairstats.ingest.tally import AMOUNT, WORKER_CATEGORY, column
from fairstats.metrics.amounts import FEWEST_FOR_AVERAGE
from fairstats.publishing.audit import Audit, Floor, Linked, Name
from fairstats.publishing.controls import Controls, alike
from fairstats.publishing.totals import Equation, Totals
from fairstats.records import Undefined
from fairstats.results.pay_gap import MEN, WOMEN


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
    cells = audit.pools[0].all_cells
    controls = [cells[column("control", name)].factorize()[0] for name in audit.spec.control]
    for place, pool in enumerate(audit.pools):
        names = (name for code, name in enumerate(pool.grouping.names) if (place, code) in floor.without_raw_gap)
        people = sum(pool.groups[name].n for name in names)
        if people and people + pool.unknown.n >= FEWEST_FOR_AVERAGE:
            known = pool.rows[pool.codes >= 0]
            if all(len(set(codes[known].tolist()) - {-1}) < 2 for codes in controls):
                yield place


class _Kinds:
    """People whom no published figure tells apart."""

    def __init__(self, linked: Linked) -> None:
        self._linked, self._controls = linked, {name: Controls(linked, name) for name in linked.audits}
        self._tables = {
            name: [Table(pool, People.of(pool, ())) for pool in audit.pools] for name, audit in linked.audits.items()
        }
        is_complete = {name: each.is_complete for name, each in self._controls.items()}
        traits = [linked.splits(name, -1) for name in reversed(linked.audits)]
        places = alike(*traits)[0]
        for name, audit in linked.audits.items():
            ways = {id(pool.grouping): pool.grouping.codes for pool in audit.pools}.values()
            traits += (linked.spread(name, codes, -1) for codes in ways)
            traits += [self._linked.codes(name, WORKER_CATEGORY)] if audit.spec.worker_category else []
            traits += self._controls[name].telling(places)
        equal = list(_equal_amounts(linked))
        traits += (each.astype(np.intp) for each in (*is_complete.values(), *(mask for _, mask in equal)))
        self._kind, self._examples = alike(*traits)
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
        categories = self._linked.codes(name, WORKER_CATEGORY)[self._examples[kinds]]
        paid = np.bincount(self._kind, np.nan_to_num(amounts_in(self._linked, name)) * self._linked.people)
        women, men = (sexes == code for code in map(table.pool.grouping.names.index, (WOMEN, MEN)))
        for category in np.unique(categories):
            ours, theirs = (kinds[sex & (categories == category)] for sex in (women, men))
            if min(self._sizes[ours].sum(), self._sizes[theirs].sum()) >= spec.category_floor and paid[theirs].sum():
                ratio = float(paid[ours].sum() / paid[theirs].sum())
                yield dict.fromkeys(ours.tolist(), 1.0) | dict.fromkeys(theirs.tolist(), -ratio)

    def adjusted_gaps(self, name: Name) -> Iterator[Equation]:
        """A gap after controls is a weighted sum of amounts. Tables by those controls would give the weights."""
        ways = list(takewhile(len, (self._of_kinds(name, each) for each in self._controls[name].names)))
        for _, table, kinds, groups in self._by_table(name) if ways else ():
            is_modelled = self.is_complete[name][kinds] & (groups >= 0)
            kinds, groups = kinds[is_modelled], groups[is_modelled]
            parted = (next((each for each in own if (each[kinds] >= 0).all()), kinds[:0]) for own in ways)
            codes = list(takewhile(len, parted))
            others = [code for code in np.unique(groups).tolist() if code != table.reference]
            design = groups[:, None] == others
            for own in codes if others and not isinstance(table.reference, Undefined) else ():
                design = np.hstack([design, own[kinds, None] == np.unique(own[kinds])], dtype=float)
                inverse = np.linalg.pinv(design.T @ (design * self._sizes[kinds, None]), 1e-12, hermitian=True)
                for weights in inverse[: len(others)] @ design.T:
                    weights /= np.abs(weights).max()
                    counts = np.abs(weights) > 1e-9
                    yield dict(zip(kinds[counts].tolist(), weights[counts].tolist(), strict=True))

    def _of_kinds(self, name: Name, control: str) -> list[Ints]:
        """Each kind's category, and its mix, or -1 where its people differ in that. Without those that are all -1."""
        found = []
        for codes in self._controls[name].ways(control):
            own = codes[self._examples]
            own[self._kind[codes != own[self._kind]]] = -1
            found += [own] if (own >= 0).any() else []
            if (own[self.is_complete[name]] >= 0).all():
                break
        return found

    def _by_table(self, name: Name) -> Iterator[tuple[int, Table, Ints, Ints]]:
        """Each table with its place, its kinds and their groups."""
        by_split, cells = self._linked.by_split(name, self._examples), self._linked.cells[name][self._examples]
        each = len(self._tables[name]) // len(by_split)
        for place, table in enumerate(self._tables[name]):
            kinds = by_split[place // each]
            yield place, table, kinds, table.pool.grouping.codes[cells[kinds]]
