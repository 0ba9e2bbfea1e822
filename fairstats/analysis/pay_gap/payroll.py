"""The women and men of a tally, with their pay."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self, TypedDict

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fairstats.ingest import tally
from fairstats.metrics.scores import ScoreCounts
from fairstats.results.pay_gap import MEN, WOMEN, HeadCount

BASIC, TOTAL, _IS_WOMAN = tally.AMOUNT, "total", "is_woman"


class BySex(TypedDict):
    women: ScoreCounts
    men: ScoreCounts


@dataclass(frozen=True, slots=True)
class Payroll:
    columns: dict[str, NDArray[Any]]
    """Plain arrays: slicing a frame for each of many categories takes ten times as long as the figures do."""

    @classmethod
    def of(cls, cells: pd.DataFrame, sex: str) -> Self:
        """Without a column of bonuses, nobody has one."""
        sexes = cells[tally.column("by", sex)]
        own = cells[sexes.isin([WOMEN, MEN])]
        names = (tally.PEOPLE, BASIC, tally.BONUS, tally.HOURS, tally.FTE, tally.FULL_PAY)
        columns = {tally.BONUS: np.zeros(len(own))} | {name: own[name].to_numpy() for name in names if name in own}
        columns[TOTAL] = columns[BASIC] + columns[tally.BONUS]
        columns[_IS_WOMAN] = (own[tally.column("by", sex)] == WOMEN).to_numpy()
        if tally.WORKER_CATEGORY in own:
            columns[tally.WORKER_CATEGORY] = own[tally.WORKER_CATEGORY].cat.codes.to_numpy()
        return cls(columns)

    def _take(self, cells: NDArray[Any]) -> "Payroll":
        return Payroll({name: column[cells] for name, column in self.columns.items()})

    @property
    def paid(self) -> "Payroll":
        """Those who are in the pay gaps and the quarters."""
        return self._take(~np.isnan(self.columns[BASIC]))

    @property
    def recipients(self) -> "Payroll":
        return self._take(self.columns[tally.BONUS] > 0)

    @property
    def head_count(self) -> HeadCount:
        people, is_woman = self.columns[tally.PEOPLE], self.columns[_IS_WOMAN]
        return {WOMEN: int(people[is_woman].sum()), MEN: int(people[~is_woman].sum())}

    @property
    def on_reduced_pay(self) -> int:
        is_full = self.columns.get(tally.FULL_PAY)
        return 0 if is_full is None else int(self.columns[tally.PEOPLE][~is_full.astype(bool)].sum())

    def by_category(self) -> Iterator[tuple[int, "Payroll"]]:
        """Each category of workers that has anyone, in order, with its code in the tally."""
        codes = self.columns[tally.WORKER_CATEGORY]
        order = np.argsort(codes, kind="stable")
        present, starts = np.unique(codes[order], return_index=True)
        return zip(present.tolist(), map(self._take, np.split(order, starts)[1:]), strict=True)

    def per(self, divisor: str) -> "Payroll":
        """All pay divided by a column, if there is one."""
        if divisor not in self.columns:
            return self
        divided = {part: self.columns[part] / self.columns[divisor] for part in (BASIC, tally.BONUS, TOTAL)}
        return Payroll(self.columns | divided)

    def by_sex(self, part: str) -> BySex:
        pay, people, is_woman = (self.columns[name] for name in (part, tally.PEOPLE, _IS_WOMAN))
        women, men = (ScoreCounts(pay[own], people[own]) for own in (is_woman, ~is_woman))
        return BySex(women=women, men=men)
