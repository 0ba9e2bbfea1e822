"""The sampled amounts beside another column, and how far they follow it. The rules about pay share these."""

import numpy as np
import pandas as pd

from fairstats.ingest.columns import Floats
from fairstats.ingest.labels import tidy
from fairstats.ingest.meaning.mapping import mapped_values
from fairstats.ingest.meaning.numbers import read_both_ways
from fairstats.ingest.meaning.working_time import periods_a_year
from fairstats.ingest.survey import ColumnSurvey
from fairstats.ingest.tally import AMOUNT, FTE
from fairstats.ingest.words import says
from fairstats.questions.export import Export, label_combinations

CLEARLY_LESS = 0.85
LEAST_ELASTICITY = 0.5
"""Pay that is pro rata has 1 against working time, and pay that is already for full time has about 0."""
_STANDARD_ERRORS = 3


def is_pay(export: Export) -> bool:
    spec, unit = export.spec, export.tally.account.amount
    is_at_work = spec.domain == "employment" or says(spec.amount or "", "pay")
    return bool(unit and unit.kind == "money" and not spec.adverse and is_at_work)


def may_be_fte(column: ColumnSurvey) -> bool:
    """By its name; or by its values, where the commonest is full time and hardly any is more."""
    if column.kind != "number" or says(column.name, "hours", "money"):
        return False
    numbers = [float(value.rstrip("% ").replace(",", ".")) for value in column.values if _is_plain(value)]
    return says(column.name, "fte") or (
        len(numbers) > 1 and numbers[0] in (1, 100) and max(numbers) <= 1.25 * numbers[0]
    )


def _is_plain(value: str) -> bool:
    return value.rstrip("% ").replace(",", ".").replace(".", "", 1).isdecimal()


def amounts_beside(export: Export, name: str) -> pd.DataFrame:
    """The sampled records that have an amount: its logarithm, their split, and their value in an unused column."""
    if export.records is None:
        return pd.DataFrame({"log": [], "split": [], "code": np.zeros(0, int), "value": pd.Series(dtype=object)})
    cells, codes = export.records.cells, export.codes_in(name)
    values = np.array([tidy(value) for value in export.sample.records.columns[name].values], object)
    rows = pd.DataFrame(
        {"log": cells[AMOUNT], "split": label_combinations(cells, "split"), "code": codes, "value": values[codes]}
    )
    return rows[rows["log"] > 0].assign(log=lambda own: np.log(own["log"]))


def numbers_beside(export: Export, name: str, rows: pd.DataFrame) -> Floats:
    both = read_both_ways(export.sample.records.columns[name].spelt)
    return np.asarray(np.where(np.isnan(both.point), both.comma, both.point)[rows["code"]])


def at_full_time(export: Export, rows: pd.DataFrame) -> pd.DataFrame:
    """A filing's tally holds pay as it was paid, with the share of full time beside it."""
    if export.records is None or FTE not in export.records.cells:
        return rows
    return rows.assign(log=rows["log"] - np.log(export.records.cells[FTE][rows.index]))


def elasticity(rows: pd.DataFrame, time: Floats) -> float:
    """How far amounts follow the time that they seem to pay for, within the splits."""
    return fitted(rows, time)[0]


def is_surely_steep(rows: pd.DataFrame, time: Floats) -> bool:
    """Whether they follow it as pay that is pro rata does, and by more than chance."""
    slope, error = fitted(rows, time)
    return slope > max(LEAST_ELASTICITY, _STANDARD_ERRORS * error)


def fitted(rows: pd.DataFrame, time: Floats) -> tuple[float, float]:
    """The elasticity and its standard error."""
    is_known = time > 0
    split = np.unique(rows["split"].to_numpy()[is_known], return_inverse=True)[1]
    x, y = (
        each - (np.bincount(split, each) / np.bincount(split))[split]
        for each in (np.log(time[is_known]), rows["log"].to_numpy()[is_known])
    )
    if (spread := x @ x) <= 1e-9:
        return 0.0, np.inf
    slope = x @ y / spread
    return float(slope), float(np.sqrt(np.mean((y - slope * x) ** 2) / spread))


def past_days(export: Export, name: str) -> Floats:
    """For each value of a sampled column, the ordinal of its date. It is NaN for one that is still to come."""
    sample = export.sample.records
    days = np.full(sample.columns[name].size, np.nan)
    days[sample.columns[name].codes] = export.days_in(sample, name)
    return np.where(days > export.spec.date.toordinal(), np.nan, days)


def pay_periods(export: Export, name: str) -> Floats:
    """For each sampled record, how many of its periods a full-time year holds."""
    bases = dict(zip(export.read.columns[name].values, mapped_values(export.read, name), strict=True))
    values = export.sample.records.columns[name].values
    return np.array([periods_a_year(bases.get(value, value)) for value in values], float)[export.codes_in(name)]
