"""The Local Law 144 summary: its statements, and the rows and notes of its tables."""

import datetime
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from fairstats.ingest.meaning.eeo1 import HISPANIC
from fairstats.results.bias_audit import EEO1_SEXES, Category, CategoryTable
from fairstats.results.public import Summary, SummaryTables

_MOST_ROWS_ON_A_PAGE = 21


@dataclass(frozen=True, slots=True, kw_only=True)
class Band:
    """Rows under one heading of the intersectional table. The other tables are one band, with no heading."""

    heading: Literal["hispanic", "not_hispanic"] | None
    sex: str | None
    rows: tuple[tuple[str | None, Category], ...]
    """Each category, after its label."""


class CategoryTableView:
    def __init__(self, table: CategoryTable) -> None:
        rows = table.categories
        people = [row for row in rows if row.n]
        self.kind, self.unknown, self.bands = table.kind, table.unknown, _bands(table)
        self.fits_a_page = len(rows) <= _MOST_ROWS_ON_A_PAGE
        self.hidden = table.hidden
        self.unknowns: Literal["hidden", "one", "several", "none"] = (
            "hidden"
            if table.unknown is None
            else "one"
            if table.unknown == 1
            else "several"
            if table.unknown
            else "none"
        )
        self.has_excluded = any(row.excluded for row in rows)
        self.has_empty = len(people) < len(rows)
        self.other_sexes = _other_sexes([row for row in people if not row.excluded])
        self.reasons = list(dict.fromkeys(row.reason for row in people if row.reason and not row.excluded))


@dataclass(frozen=True, slots=True, kw_only=True)
class SetView:
    measure: Literal["scoring", "class", "selection"]
    is_whole_process: bool
    tables: list[CategoryTableView]


class SummaryView:
    def __init__(self, summary: Summary) -> None:
        self._summary = summary
        self.excludes = any(category.excluded for category in summary.categories)
        self.other_sexes = _other_sexes(summary.categories)
        self.hides = any(table.hidden is not None for each in summary.sets for table in each.tables)

    @property
    def distribution(self) -> Literal["missing", "words", "future", "past"]:
        day = self._summary.settings.distribution_date
        if isinstance(day, datetime.date):
            return "future" if day > self._summary.settings.date else "past"
        return "words" if day and day.strip() else "missing"

    def of(self, tables: SummaryTables) -> SetView:
        summary = self._summary
        is_scoring = tables.median is not None or summary.median is not None
        return SetView(
            measure="scoring" if is_scoring else "class" if summary.settings.classes else "selection",
            is_whole_process=summary.has_stages and tables.stage is None and tables.median is None,
            tables=[CategoryTableView(table) for table in tables.tables],
        )


def _other_sexes(categories: list[Category]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.sex for each in categories if each.sex and each.sex not in EEO1_SEXES))


def _bands(table: CategoryTable) -> tuple[Band, ...]:
    if table.kind != "intersectional":
        return (Band(heading=None, sex=None, rows=tuple((row.race or row.sex, row) for row in table.categories)),)
    return tuple(
        Band(
            heading="hispanic" if sex is None else "not_hispanic",
            sex=sex,
            rows=tuple((row.sex if sex is None else row.race, row) for row in rows),
        )
        for sex, rows in groupby(table.categories, lambda row: None if row.race == HISPANIC else row.sex)
    )
