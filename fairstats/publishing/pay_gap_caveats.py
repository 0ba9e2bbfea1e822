"""What bears on a pay-gap filing, and on the regression beside it."""

from collections.abc import Iterator

from fairstats.messages import reason
from fairstats.metrics.amounts import FEWEST_FOR_AVERAGE
from fairstats.records import Caveat
from fairstats.results.pay_gap import PayGap
from fairstats.spec import Spec

# Of two people, each can take their own pay from the mean and have the other's.
_FEWEST_FOR_A_SAFE_MEAN = 3


def pay_gap_caveats(gap: PayGap, spec: Spec, *, hides_unpaid: bool) -> Iterator[Caveat]:
    if gap.left_out.keys() & {"other_sex", "unknown_sex"}:
        yield Caveat.of("sex_not_female_or_male", gap.law, name=spec.by[0])
    if gap.law == "uk" and not (spec.full_pay or spec.on_leave):
        yield Caveat.of("everyone_on_full_pay")
    if gap.left_out.keys() & {"reduced_pay", "no_pay"}:
        yield Caveat.of("only_in_bonus_figures", "uncounted" if hides_unpaid else "counted")
    if spec.hide_under and reason("pay_gap_hidden") in gap.reasons.values():
        yield Caveat.of("percentages_narrow_counts")
    sizes = [*(gap.compared or {}).values(), *(gap.bonus_recipients or {}).values()]
    if any(0 < size < FEWEST_FOR_AVERAGE for size in sizes):
        yield Caveat.of("gap_of_few_people", fewest=FEWEST_FOR_AVERAGE)
    if gap.categories and not spec.hide_under and spec.category_floor < _FEWEST_FOR_A_SAFE_MEAN:
        yield Caveat.of("category_floor_low")
    if spec.hours:
        yield Caveat.of("model_is_hourly", name=spec.amount, hours=spec.hours)
    elif spec.fte:
        yield Caveat.of("pay_at_full_time", name=spec.amount, fte=spec.fte)
