"""All the attributes in one model. If most Black employees are women, a gap by sex shows by race too."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from fairstats.analysis.amounts import figures
from fairstats.analysis.amounts.assess import Table
from fairstats.analysis.amounts.people import AmountOptions, Cohort
from fairstats.analysis.amounts.shown_model import categories_withheld, shown_model
from fairstats.inference.amount_model import AmountModel, Attribute
from fairstats.inference.least_squares import Codes, Mask
from fairstats.metrics.amounts import FEWEST_FOR_AVERAGE
from fairstats.records import Undefined, attempt
from fairstats.results.amounts import AmountComparison, AmountGroup, Amounts, JointGap, JointModel
from fairstats.results.audit import Results
from fairstats.results.comparisons import Comparison, ComparisonIndex

JOINT_FIGURES = ("coefficient", "standard_error", "adjusted_gap", "interval", "p")


def joint_fit(cohort: Cohort, groups: Sequence[Codes] | None = None) -> AmountModel:
    """The model of every attribute, with the controls in their chosen forms. Raises UndefinedError if it is too small.

    Its rows are the cells `cohort.people.is_complete`. Those whose group is not known are a group of their own, -1.
    """
    pools = [cohort.pools[at] for at in cohort.attributes]
    references = (Table(pool, cohort.people).reference for pool in pools)
    attributes = [
        Attribute(codes, None if isinstance(reference, Undefined) else reference)
        for codes, reference in zip(groups or [pool.codes for pool in pools], references, strict=True)
    ]
    return cohort.people.fit(cohort.people.is_complete, attributes, cohort.forms, cohort.options)


def with_joint_models(results: Results, cohorts: Sequence[Cohort]) -> Results:
    """It comes after the weighing, since the total cost is that of the strong conclusions. No verdict rests on it."""
    index, strong = ComparisonIndex(results.comparisons), dict[tuple[object, ...], dict[str, Comparison]]()
    for each in sorted(results.comparisons, key=lambda each: each.log10_p or 0.0):
        if each.strength == "strong" and not each.stratum:
            strong.setdefault((each.by, *each.split.items()), {}).setdefault(each.group, each)
    tables = {(each.by, *each.split.items()): each for each in (*results.amounts, *results.amounts_across_splits)}
    found = []
    for cohort in (each for each in cohorts if len(each.attributes) > 1):
        places = [(cohort.pools[at].grouping.by, *cohort.pools[at].split.items()) for at in cohort.attributes]
        own = [tables[place] for place in places]
        compared = [_compared(tables[place], strong.get(place, {}), index) for place in places]
        if joint := attempt(_joint, cohort, own, compared):
            found.append(priced(joint, own, cohort.options))
    return results.model_copy(update={"joint_models": tuple(found) or None})


def _compared(table: Amounts, strong: dict[str, Comparison], index: ComparisonIndex) -> list[Comparison]:
    """Each group's surest strong gap, and its gap from the reference."""
    told = [{each.group, each.against} for each in strong.values()]
    rest = (row.group for row in table.others if {row.group, table.reference} not in told)
    found = (*strong.values(), *(index.between(table, name, table.reference, "amount") for name in rest))
    return [each for each in found if each]


def _joint(cohort: Cohort, tables: Sequence[Amounts], compared: Sequence[Sequence[Comparison]]) -> JointModel | None:
    if all(each.gap is None for own in compared for each in own):
        return None
    people, pools = cohort.people, [cohort.pools[at] for at in cohort.attributes]
    groups, why = [pool.codes for pool in pools], None
    if all(len(table.aliased) == len(cohort.options.control) for table in tables):
        # With no controls the coefficients follow from the groups' totals, so those that are withheld count as one.
        withheld = (list(cohort.without_raw_gap[at]) for at in cohort.attributes)
        groups = [np.where(np.isin(codes, own), -1, codes) for codes, own in zip(groups, withheld, strict=True)]
        if any(0 < people.count(people.is_complete & (codes < 0)) < FEWEST_FOR_AVERAGE for codes in groups):
            why = Undefined.because("joint_gap_withheld")
    model, by = joint_fit(cohort, groups), tuple(pool.grouping.by[0] for pool in pools)
    gaps = [
        _gap(model, at, pools[at].grouping.names, each, by, cohort.options, why)
        for at, own in enumerate(compared)
        for each in own
    ]
    everyone = replace(people, groups=np.zeros_like(people.groups))
    shown = shown_model(cohort, everyone, model, [pool.grouping for pool in pools], _withheld(cohort, model))
    return JointModel(by=by, split=pools[0].split, gaps=tuple(gaps), model=shown if why is None else None)


def _withheld(cohort: Cohort, model: AmountModel) -> dict[str, Mask] | None:
    """Its categories are shown only where a table of the very same people shows them all, and withholds no mean."""
    cells = cohort.people.is_complete
    if any(cohort.without_raw_gap) or all((pool.codes[cells] < 0).any() for pool in cohort.pools):
        return None
    withheld = categories_withheld(cohort, model, cells)
    return None if withheld is None or any(each.any() for each in withheld.values()) else withheld


def _gap(
    model: AmountModel,
    attribute: int,
    names: Sequence[str],
    alone: Comparison,
    by: tuple[str, ...],
    options: AmountOptions,
    why: Undefined | None,
) -> JointGap:
    """`alone` is the same gap in its own table."""
    about = {"by": alone.by, "group": alone.group, "against": alone.against, "is_concluded": alone.strength == "strong"}
    gap = attempt(model.gap, names.index(alone.group), names.index(alone.against or ""), attribute)
    if alone.gap is None or isinstance(gap, Undefined):
        why = gap if alone.gap is not None and isinstance(gap, Undefined) else Undefined.because("no_gap_of_its_own")
        return JointGap.undefined(why, **about, verdict="untested")
    row = AmountComparison.joining(*figures.modelled(gap, options))
    side = "behind" if row.behind == "group" else "ahead"
    verdict = "untested" if row.p is None else side if row.p < options.alpha else "not_significant"
    # A model that is merely imprecise has accounted for nothing.
    low, high = row.interval or (-math.inf, math.inf)
    is_smaller = not low <= alone.gap <= high if row.p is not None else not gap.coefficient
    is_accounted_for = alone.is_significant and verdict != alone.verdict and is_smaller
    return JointGap(
        **about,
        verdict=verdict,
        accounted_for_by=tuple(name for name in by if (name,) != alone.by) if is_accounted_for else None,
        **{name: getattr(row, name) if why is None else why for name in JOINT_FIGURES},
        reasons={name: text for name, text in row.reasons.items() if name in JOINT_FIGURES},
    )


def priced(joint: JointModel, tables: Sequence[Amounts], options: AmountOptions) -> JointModel:
    """With the cost of the concluded gaps that remain, from the tables' means as those now stand.

    Someone in two groups gets both raises, each a share of their present amount.
    """
    rows = {(table.by, row.group): row for table in tables if table.split == joint.split for row in table.groups}
    if options.split_names and not joint.split:
        return joint
    gaps, costs = [], []
    for gap in joint.gaps:
        if gap.is_concluded and not gap.accounted_for_by:
            costs.append(_cost(gap, rows.get((gap.by, gap.group)), options))
            gap = JointGap(**vars(gap) | {"cost_to_close": costs[-1]})
        gaps.append(gap)
    given = [cost for cost in costs if not isinstance(cost, Undefined)]
    total = math.fsum(given) if given else costs[0] if costs else None
    return JointModel(**vars(joint) | {"gaps": tuple(gaps), "cost_to_close": total})


def _cost(gap: JointGap, row: AmountGroup | None, options: AmountOptions) -> float | Undefined:
    if gap.coefficient is None or row is None:
        return Undefined(gap.reasons["coefficient"]) if row else Undefined.because("figures_hidden")
    is_behind = (gap.coefficient > 0) == options.adverse
    return figures.cost_to_close(gap.coefficient, row, options) if is_behind else 0.0
