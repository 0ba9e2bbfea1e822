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
        each if _is_shown(each, shown) else withheld(each, ("before", "after", "share"), reason("gap_left_withheld"))
        for each in plan.gaps
    ]
    has_means = any(row.mean is not None for table in shown.amounts for row in table.groups)
    if plan.people and (plan.people < FEWEST_FOR_AVERAGE or not has_means):
        why = reason("few_raises", floor=FEWEST_FOR_AVERAGE) if has_means else reason("cost_without_means")
        plan = withheld(plan, ["cost"], why)
        if isinstance(plan, Remedy) and plan.limited_by == "budget":
            # The cost is then the budget, and how far that moves the gap would give the pay that it was spent on.
            gaps = [withheld(each, ("after", "share"), why) for each in gaps]
    return plan.model_copy(update={"gaps": tuple(gaps)})


def _is_shown(gap: GapLeft, shown: Results) -> bool:
    """Whether its table gives the same gap, as does any joint model."""
    tables = (*shown.amounts, *shown.amounts_across_splits)
    table = next(each for each in tables if (each.by, each.split) == (gap.by, gap.split))
    row = table.between(gap.group, gap.against, gap.stratum)
    joint = (each for model in shown.joint_models or () if model.split == gap.split for each in model.gaps)
    same = (each for each in joint if each.by == gap.by and {each.group, each.against} == {gap.group, gap.against})
    return row is not None and row.adjusted_gap is not None and all(each.adjusted_gap is not None for each in same)
