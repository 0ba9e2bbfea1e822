"""The statutory pay-gap measures. A gap is (men - women) / men, so it is positive where women get less.

No record here holds an amount of money.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Literal, TypeAlias

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from fairstats.messages import reason
from fairstats.records import Record

WOMEN, MEN = "Female", "Male"

HeadCount: TypeAlias = dict[str, int]
"""Under "Female" and "Male"."""
Shares: TypeAlias = dict[str, float]


@dataclass(frozen=True)
class FiledAs:
    """Marks a field that may be null, with the British filing service's names for the figures that then are blank."""

    names: tuple[str, ...]


_QUARTERS = ("Lower", "LowerMiddle", "UpperMiddle", "Top")
_QUARTER_NAMES = tuple(f"{sex}{quarter}Quartile" for quarter in _QUARTERS for sex in (MEN, WOMEN))


class Measures(Record):
    """The measures that depend on whether pay is annual or hourly."""

    mean_gap: float | None
    median_gap: float | None
    mean_bonus_gap: Annotated[float | None, FiledAs(("DiffMeanBonusPercent",))]
    """Of bonus pay in Great Britain, and of complementary or variable pay in the EU."""
    median_bonus_gap: Annotated[float | None, FiledAs(("DiffMedianBonusPercent",))]
    quarters: tuple[HeadCount, ...] | None
    """Lowest paid first."""
    quarter_shares: Annotated[tuple[Shares | None, ...] | None, FiledAs(_QUARTER_NAMES)]
    """As they are published: women's share is rounded to a tenth of a percent, and men's is the rest."""
    reasons: dict[str, str] = {}


class CategoryGaps(Record):
    """Gaps between means."""

    mean_gap: float | None
    """In basic and variable pay together."""
    basic_gap: float | None
    variable_gap: float | None
    reasons: dict[str, str] = {}


class WorkerCategory(CategoryGaps):
    """Its own gaps are in annual pay."""

    category: str
    workers: HeadCount | None
    hourly: CategoryGaps | None = None
    reaches_five_percent: bool | None
    """Judged on the unrounded gaps, even where they are withheld. Null where there is no gap, as with one sex alone."""
    reached_in: tuple[Literal["annual", "hourly"], ...]

    def withholds_a_gap(self, floor: int) -> bool:
        return reason("category_too_small", floor=floor) in self.reasons.values()


class PayGap(Measures):
    """Its own measures are of the hourly rate in Great Britain, and of annual pay in the EU."""

    law: Literal["uk", "eu"]
    employees: HeadCount | None
    """Everyone recorded as female or male."""
    compared: HeadCount | None
    """Those of them who are in the pay gaps and the quarters."""
    left_out: dict[Literal["other_sex", "unknown_sex", "reduced_pay", "no_pay"], int | None]
    """People by reason, with null for a hidden count. Those on reduced pay or with none stay in the bonus figures."""
    bonus_recipients: HeadCount | None
    bonus_shares: Annotated[Shares | None, FiledAs(("MaleBonusPercent", "FemaleBonusPercent"))]
    hourly: Measures | None = None
    """EU, with `hours`."""
    categories: tuple[WorkerCategory, ...] | None = None
    """EU, with `worker_category`. They are not for publication."""
    filed: dict[str, float | None] | None = None
    """Great Britain: the percentages under the filing service's names, in its rounding."""
    whole_categories: SkipJsonSchema[tuple[WorkerCategory, ...]] = Field(default=(), exclude=True, repr=False)
    """`categories` with no gap withheld. Only the authority may see them, so they are not in the JSON."""

    @property
    def only_men_had_a_bonus(self) -> bool:
        shares = self.bonus_shares
        return shares is not None and shares[MEN] > 0 == shares[WOMEN]


def filed_as_blank(fields: Iterable[str]) -> dict[str, None]:
    """The entries of `filed` where these fields of a `PayGap` are null."""
    marks = (mark for field in fields for mark in PayGap.model_fields[field].metadata if isinstance(mark, FiledAs))
    return {name: None for mark in marks for name in mark.names}
