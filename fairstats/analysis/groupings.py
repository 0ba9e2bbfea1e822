"""The ways in which an audit sorts people into groups: by one attribute, by two crossed, or at an age."""

from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from fairstats.analysis.rules import Rules
from fairstats.errors import InputError, suggestion
from fairstats.ingest.labels import label_key
from fairstats.ingest.limits import MOST_GROUPS
from fairstats.ingest.meaning.attributes import standard_name
from fairstats.ingest.tally import AGE, Tally, column
from fairstats.messages import Message
from fairstats.spec import Spec


@dataclass(frozen=True, kw_only=True)
class Grouping:
    by: tuple[str, ...]
    names: tuple[str, ...]
    labels: dict[str, dict[str, str]]
    """By group, its label under each attribute."""
    codes: NDArray[np.intp]
    """For each cell of the tally, its place in `names`, or -1 where its group is unknown."""
    fixed_reference: str | None
    show_empty: bool = False
    crossed: "tuple[Grouping, Grouping] | None" = None
    age_threshold: int | None = None
    never_reference: frozenset[str] = frozenset()

    def shown(self, rows: NDArray[np.intp]) -> list[int]:
        """The groups that a split lists: those it holds, and every crossing of those, so that gaps stay visible."""
        if self.crossed:
            first, second = self.crossed
            return [one * len(second.names) + other for one, other in product(first.shown(rows), second.shown(rows))]
        if self.show_empty:
            return list(range(len(self.names)))
        return np.flatnonzero(np.bincount(self.codes[rows] + 1)[1:]).tolist()


def groupings(tally: Tally, spec: Spec, rules: Rules) -> list[Grouping]:
    single = [_attribute(tally, name, spec.reference.get(name), rules) for name in spec.by]
    ages = [_age(tally, spec.age, threshold) for threshold in spec.age_thresholds] if spec.age else []
    return [*ages, *single, *(_crossed(*pair, rules) for pair in combinations(single, 2) if spec.intersect)]


def find_group(tally: Tally, attribute: str, wanted: str) -> str | None:
    """The group that a setting names, by its own name or by any spelling or code that it gathers."""
    names: list[str] = tally.cells[column("by", attribute)].cat.categories.tolist()
    merged = tally.account.merged.get(attribute, {})
    known = {label_key(spelling): name for name in names for spelling in merged.get(name, ())}
    if found := (known | {label_key(name): name for name in names}).get(label_key(wanted)):
        return wanted if wanted in names else found
    # "Women" names the group "Female". A lone letter could stand for anything.
    meaning = len(wanted) > 1 and standard_name(wanted)
    alike = [name for name in names if len(name) > 1 and standard_name(name) == meaning]
    return alike[0] if len(alike) == 1 else None


def _attribute(tally: Tally, attribute: str, wanted: str | None, rules: Rules) -> Grouping:
    values = tally.cells[column("by", attribute)].cat
    names = tuple(values.categories)
    reference = None if wanted is None else find_group(tally, attribute, wanted)
    if wanted is not None and reference is None:
        raise InputError.of(
            "no_such_reference",
            wanted=wanted,
            attribute=attribute,
            names=names,
            hint=suggestion(wanted, names) or Message.of("choose_one"),
        )
    labels = {name: {attribute: name} for name in names}
    return Grouping(
        by=(attribute,),
        names=names,
        labels=labels,
        codes=np.asarray(values.codes, dtype=np.intp),
        fixed_reference=reference,
        show_empty=rules.shows_empty_groups,
        never_reference=rules.never_reference(labels),
    )


def _crossed(first: Grouping, second: Grouping, rules: Rules) -> Grouping:
    by, count = first.by + second.by, len(first.names) * len(second.names)
    if count > MOST_GROUPS:
        raise InputError.of("too_many_crossings", first=by[0], second=by[1], count=count, most=MOST_GROUPS)
    labels = {" / ".join(pair): dict(zip(by, pair, strict=True)) for pair in product(first.names, second.names)}
    if len(labels) < count:
        raise InputError.of("crossings_share_name", by=by)
    both_fixed = first.fixed_reference is not None and second.fixed_reference is not None
    return Grouping(
        by=by,
        names=tuple(labels),
        labels=labels,
        codes=np.where((first.codes < 0) | (second.codes < 0), -1, first.codes * len(second.names) + second.codes),
        fixed_reference=f"{first.fixed_reference} / {second.fixed_reference}" if both_fixed else None,
        crossed=(first, second),
        never_reference=rules.never_reference(labels),
    )


def _age(tally: Tally, attribute: str, threshold: int) -> Grouping:
    ages = tally.cells[AGE].to_numpy()
    names = (f"under {threshold}", f"{threshold} and over")
    return Grouping(
        by=(attribute,),
        names=names,
        labels={name: {attribute: name} for name in names},
        codes=np.where(np.isnan(ages), -1, ages >= threshold).astype(np.intp),
        fixed_reference=names[0],
        show_empty=True,
        age_threshold=threshold,
    )
