"""What is withheld: small counts under `hide_under`, and any amount from which a gap would lead to someone's pay."""

from collections.abc import Iterable
from fractions import Fraction
from typing import TypeVar

from fairstats.analysis.pay_gap.categories import EuropeanOptions
from fairstats.analysis.pay_gap.payroll import Payroll
from fairstats.errors import InputError
from fairstats.ingest.tally import AMOUNT, PEOPLE, WORKER_CATEGORY, Tally, column
from fairstats.messages import reason
from fairstats.metrics.pay_gap import filed_percent
from fairstats.publishing.cover import is_small
from fairstats.publishing.fields import withheld
from fairstats.publishing.pay_gap_caveats import pay_gap_caveats
from fairstats.results.amounts import Amounts
from fairstats.results.audit import Results
from fairstats.results.hiding import PublishedRows
from fairstats.results.pay_gap import MEN, WOMEN, Measures, PayGap, filed_as_blank
from fairstats.spec import Spec

_Measures = TypeVar("_Measures", bound=Measures)

_UNPAID = "from all but the bonus figures, for reduced pay or none"


def with_pay_gap(published: Results, gap: PayGap, tally: Tally) -> Results:
    """`gap` has nothing withheld."""
    spec = published.settings
    unpaid, under = _unpaid_by_sex(tally, spec.by[0]), spec.hide_under or 0
    gap = _without_small_categories(gap, tally, spec)
    if under:
        few_unpaid = any(is_small(n, under) for n in unpaid)
        gap = _without_small_counts(gap, under, _table_by_sex(published), few_unpaid=few_unpaid)
    if hides_unpaid := is_small(sum(unpaid), under):
        published = _without_the_unpaid(published, sum(unpaid))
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
    floor = max(spec.category_floor, spec.hide_under or 0)
    why, options = reason("category_too_small", floor=floor), spec.options(EuropeanOptions)
    by_name = Payroll.of(tally.cells, spec.by[0]).paid.cells.groupby(WORKER_CATEGORY, observed=True)
    categories = []
    for category, (_, cells) in zip(gap.categories, by_name, strict=True):
        own = Payroll(cells)
        rests_on = {"mean_gap": own, "basic_gap": own, "variable_gap": options.in_variable_gap(own)}
        names = [name for name, people in rests_on.items() if is_small(min(people.head_count.values()), floor)]
        hourly = category.hourly and withheld(category.hourly, names, why)
        shown = withheld(category, names, why).model_copy(update={"hourly": hourly})
        # Every category's workers are hidden, since the totals would give away those of any one.
        categories.append(withheld(shown, ["workers"], reason("pay_gap_hidden")) if spec.hide_under else shown)
    whole = () if spec.hide_under else gap.categories
    return gap.model_copy(update={"categories": tuple(categories), "whole_categories": whole})


def with_both_sexes_hidden(published: Results, tally: Tally) -> Amounts | None:
    """The table by sex as it must be, if it hides women or men: with the statutory figures, either gives the other."""
    table, unpaid = _table_by_sex(published), sum(_unpaid_by_sex(tally, published.settings.by[0]))
    if not table.hidden or {WOMEN, MEN}.isdisjoint(table.hidden.groups):
        return None
    # The quarters' shares all but give the women and men, and the total would then give the few who are neither.
    # To hide it is no use where the account or another table has the same total.
    has_own_total = len(published.amounts) == 1 and unpaid >= (published.settings.hide_under or 0)
    groups = tuple({*table.hidden.groups, WOMEN, MEN})
    hidden = table.hidden.model_copy(update={"groups": groups, "total": table.hidden.total or has_own_total})
    return table.model_copy(update={"hidden": hidden})


def _table_by_sex(results: Results) -> Amounts:
    return next(table for table in results.amounts if table.by == results.settings.by[:1])


def _without_small_counts(gap: PayGap, under: int, table: Amounts, *, few_unpaid: bool) -> PayGap:
    """A share gives its count back, so each is withheld along with it. `table` is the published one by sex."""
    employees, compared, recipients = (each or {} for each in (gap.employees, gap.compared, gap.bonus_recipients))

    def any_small(counts: Iterable[int | None]) -> bool:
        return any(is_small(count or 0, under) for count in counts)

    def hidden(measures: _Measures, names: list[str]) -> _Measures:
        if any_small(count for quarter in measures.quarters or () for count in quarter.values()):
            # The quarters are equal in size and add up to the totals, so the others would give one away.
            names = [*names, "quarters", "quarter_shares"]
        return withheld(measures, names, reason("pay_gap_hidden"))

    if any_small(compared.values()):
        raise InputError.of("too_few_of_a_sex_to_publish", under=under)
    gaps = ["mean_bonus_gap", "median_bonus_gap"] if any_small(recipients.values()) else []
    counts = ["bonus_recipients", "bonus_shares"] * (
        bool(gaps) or any_small(employees[sex] - recipients[sex] for sex in recipients)
    )
    if table.hidden or few_unpaid or any_small(gap.left_out.values()):
        # Any total would give these by subtraction, and an unrounded share gives its total.
        shares = gap.bonus_shares and {
            sex: float(filed_percent(Fraction(recipients[sex], employees[sex])) / 100) for sex in recipients
        }
        gap = gap.model_copy(update={"left_out": dict.fromkeys(gap.left_out), "bonus_shares": shares})
        counts += ["employees", "bonus_recipients"]
    # Those compared are called hidden only where the table does not state them.
    totals = [] if table.named(WOMEN) and table.named(MEN) else ["quarters"]
    counts += ["compared"] * bool(totals)
    shown = hidden(gap, gaps + counts + totals)
    filed = gap.filed and gap.filed | filed_as_blank(field for field, value in shown if value is None)
    return shown.model_copy(update={"hourly": gap.hourly and hidden(gap.hourly, gaps + totals), "filed": filed})


def _without_the_unpaid(results: Results, unpaid: int) -> Results:
    """An account of only those in the tables of pay, since everyone less those would give the few who are not."""
    rows, account = results.rows, results.account
    if rows.analysed == account.people:
        rows = PublishedRows(read=None, analysed=rows.analysed - unpaid, excluded={**rows.excluded, _UNPAID: None})
    account = account.model_copy(update={"people": account.people - unpaid})
    return results.model_copy(update={"rows": rows, "account": account})


def gap_would_reveal_a_mean(tables: Iterable[Amounts], sex: str) -> bool:
    """Where one sex's mean is withheld, the statutory gap would give it back from the other's, or from everyone's."""
    sexes = [table.named(name) for table in tables if table.by == (sex,) for name in (WOMEN, MEN)]
    return any(group is None or group.mean is None for group in sexes)
