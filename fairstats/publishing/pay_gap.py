"""What is withheld: small counts under `hide_under`, and any amount from which a gap would lead to someone's pay."""

from collections.abc import Iterable
from fractions import Fraction
from typing import TypeVar

from fairstats.analysis.pay_gap.categories import EuropeanOptions
from fairstats.analysis.pay_gap.payroll import Payroll
from fairstats.ingest.tally import AMOUNT, PEOPLE, Tally, column
from fairstats.messages import reason
from fairstats.metrics.pay_gap import filed_percent
from fairstats.publishing.account import without_number_of_people
from fairstats.publishing.fields import withheld
from fairstats.publishing.pay_gap_caveats import pay_gap_caveats
from fairstats.publishing.small_counts import fewest_shown, is_small
from fairstats.results.audit import Results
from fairstats.results.pay_gap import Measures, PayGap, filed_as_blank
from fairstats.spec import Spec

_Measures = TypeVar("_Measures", bound=Measures)


def with_pay_gap(published: Results, gap: PayGap, tally: Tally) -> Results:
    """`gap` has nothing withheld."""
    spec = published.settings
    unpaid, under = _unpaid_by_sex(tally, spec.by[0]), spec.hide_under or 0
    gap = _without_small_categories(gap, tally, spec)
    if under:
        # The filing's percentages all but give the women and the men, so any total would give the few others.
        has_few = any(is_small(count or 0, under) for count in (*unpaid, *gap.left_out.values()))
        hides_totals = has_few or published.amounts[0].hidden is not None or published.account.people is None
        gap = _without_small_counts(gap, under, hides_totals=hides_totals)
        published = without_number_of_people(published) if hides_totals else published
    hides_unpaid = published.account.people is None
    caveats = (*published.caveats, *pay_gap_caveats(gap, spec, hides_unpaid=hides_unpaid))
    return published.model_copy(update={"pay_gap": gap, "caveats": caveats})


def _unpaid_by_sex(tally: Tally, sex: str) -> list[int]:
    """How many are left out of each row of the table by sex, that of the unknowns too."""
    cells = tally.cells[tally.cells[AMOUNT].isna()]
    return cells.groupby(column("by", sex), dropna=False, observed=True)[PEOPLE].sum().tolist()


def _without_small_categories(gap: PayGap, tally: Tally, spec: Spec) -> PayGap:
    """Whether a category reaches 5% is told even where its gaps are not."""
    if not gap.categories:
        return gap
    floor = max(spec.category_floor, fewest_shown(spec.hide_under) if spec.hide_under else 0)
    why, options = reason("category_too_small", floor=floor), spec.options(EuropeanOptions)
    payrolls = Payroll.of(tally.cells, spec.by[0]).paid.by_category()
    categories = []
    for category, (_, own) in zip(gap.categories, payrolls, strict=True):
        rests_on = {"mean_gap": own, "basic_gap": own, "variable_gap": options.in_variable_gap(own)}
        fewer = {name: min(people.head_count.values()) for name, people in rests_on.items()}
        names = [name for name, n in fewer.items() if 0 < n < floor]
        hourly = category.hourly and withheld(category.hourly, names, why)
        shown = withheld(category, names, why).model_copy(update={"hourly": hourly})
        # Every category's workers are hidden, since the totals would give away those of any one.
        categories.append(withheld(shown, ["workers"], reason("pay_gap_hidden")) if spec.hide_under else shown)
    whole = () if spec.hide_under else gap.categories
    return gap.model_copy(update={"categories": tuple(categories), "whole_categories": whole})


def _without_small_counts(gap: PayGap, under: int, *, hides_totals: bool) -> PayGap:
    """A share gives its count back, so each is withheld along with it."""
    employees, recipients = gap.employees or {}, gap.bonus_recipients or {}

    def any_small(counts: Iterable[int | None]) -> bool:
        return any(is_small(count or 0, under) for count in counts)

    def hidden(measures: _Measures, names: list[str]) -> _Measures:
        if any_small(count for quarter in measures.quarters or () for count in quarter.values()):
            # The quarters are equal in size and add up to the totals, so the others would give one away.
            names = [*names, "quarters", "quarter_shares"]
        return withheld(measures, names, reason("pay_gap_hidden"))

    gaps = ["mean_bonus_gap", "median_bonus_gap"] if any_small(recipients.values()) else []
    counts = ["bonus_recipients", "bonus_shares"] * (
        bool(gaps) or any_small(employees[sex] - recipients[sex] for sex in recipients)
    )
    if hides_totals:
        # Any total would give these by subtraction, and an unrounded share gives its total.
        shares = gap.bonus_shares and {
            sex: float(filed_percent(Fraction(recipients[sex], employees[sex])) / 100) for sex in recipients
        }
        gap = gap.model_copy(update={"left_out": dict.fromkeys(gap.left_out), "bonus_shares": shares})
        counts += ["employees", "bonus_recipients"]
    shown = hidden(gap, gaps + counts)
    filed = gap.filed and gap.filed | filed_as_blank(field for field, value in shown if value is None)
    return shown.model_copy(update={"hourly": gap.hourly and hidden(gap.hourly, gaps), "filed": filed})
