"""A plan of raises, without the totals that would tell of a few people's pay."""

from typing import TypeVar

from fairstats.messages import reason
from fairstats.metrics.amounts import FEWEST_FOR_AVERAGE
from fairstats.publishing.fields import withheld
from fairstats.results.audit import Results
from fairstats.results.remedy import GapLeft, Plan, Remedy

_Plan = TypeVar("_Plan", bound=Plan)


def with_remedy(shown: Results, remedy: Remedy) -> Results:
    """`shown` is the audit as it is published. The worksheet stays whole."""
    others = [_plan(each, shown) for each in remedy.other_plans]
    remedy = _plan(remedy, shown)
    if remedy.cost is None or any(each.cost is None and each.kind != "outliers" for each in others):
        # The other budgets are shares of the whole cost.
        others = [each for each in others if each.kind != "budget"]
    return shown.model_copy(update={"remedy": remedy.model_copy(update={"other_plans": tuple(others)})})


def _plan(plan: _Plan, shown: Results) -> _Plan:
    gaps = [
        each if _is_shown(each, shown) else withheld(each, ("before", "after"), reason("gap_left_withheld"))
        for each in (*plan.gaps, *plan.overall_gaps)
    ]
    has_means = any(row.mean is not None for table in shown.amounts for row in table.groups)
    if plan.people and (plan.people < FEWEST_FOR_AVERAGE or not has_means):
        why = reason("few_raises", floor=FEWEST_FOR_AVERAGE) if has_means else reason("cost_without_means")
        plan = withheld(plan, ["cost"], why)
        if isinstance(plan, Remedy) and plan.limited_by == "budget":
            # The cost is then the budget, and how far that moves the gap would give the pay that it was spent on.
            gaps = [withheld(each, ["after"], why) for each in gaps]
    gaps, overall = gaps[: len(plan.gaps)], gaps[len(plan.gaps) :]
    if plan.people and any(
        own.before is not None and each.before is None for own, each in zip(plan.gaps, gaps, strict=True)
    ):
        # To close a gap costs about the group's size times the gap.
        plan = withheld(plan, ["cost"], reason("cost_of_withheld_gap"))
    if plan.people and any(each.after is None for each in gaps):
        # The overall gap moves in step with those within categories.
        overall = [
            withheld(each, ["after"], reason("raises_tell_of_few", floor=FEWEST_FOR_AVERAGE)) for each in overall
        ]
    return plan.model_copy(update={"gaps": tuple(gaps), "overall_gaps": tuple(overall)})


def _is_shown(gap: GapLeft, shown: Results) -> bool:
    """Whether its table gives the same gap, as does any joint model."""
    tables = (*shown.amounts, *shown.amounts_across_splits)
    table = next(each for each in tables if (each.by, each.split) == (gap.by, gap.split))
    row, spec = table.between(gap.group, gap.against, gap.stratum), shown.settings
    rows = (row for each in shown.amounts if each.split == gap.split for row in each.groups)
    if spec.by[1:] and len(table.aliased) == len(spec.control) and any(each.mean is None for each in rows):
        # With no controls, a gap that allows for another attribute is a sum of that one's means, withheld ones too.
        return False
    joint = (each for model in shown.joint_models or () if model.split == gap.split for each in model.gaps)
    same = (each for each in joint if each.by == gap.by and {each.group, each.against} == {gap.group, gap.against})
    return row is not None and row.adjusted_gap is not None and all(each.adjusted_gap is not None for each in same)
