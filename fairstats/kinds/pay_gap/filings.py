"""The pay-gap documents that leave the employer: what each holds, and what keeps it a draft."""

from collections.abc import Iterable, Iterator
from typing import Any, ClassVar

from fairstats.errors import InputError
from fairstats.ingest.tally import BLANK_LABEL
from fairstats.kinds.filing import Filing, Lack, lacking_statements
from fairstats.kinds.pay_gap.indicators import CATEGORY_GAPS, GAPS, indicator_rows, rounded
from fairstats.messages import Message, reason
from fairstats.results.audit import Results
from fairstats.results.pay_gap import CategoryGaps, Measures, PayGap, WorkerCategory
from fairstats.results.public import (
    BritishReport,
    BritishSettings,
    CategoryReport,
    CategorySettings,
    EuropeanReport,
    EuropeanSettings,
    FilingName,
    Gaps,
    ReportedCategory,
)

_FIGURES = {"quarter_shares": "quarters", "bonus_shares": "shares paid a bonus", "mean_bonus_gap": "bonus gaps"}


class PayGapFiling(Filing):
    document: ClassVar[FilingName] = "summary"
    has_table = True
    statements: dict[str, str]
    """What each setting that it needs supplies."""

    def lacks(self, results: Results) -> Iterator[Lack]:
        spec, gap = results.settings, _pay_gap(results)
        yield from lacking_statements(spec, self.statements)
        if "no_pay" in gap.left_out and spec.blank_rate != "no-shifts":
            remedy = Message.of("supply_rate" if gap.law == "uk" else "supply_data")
            if people := gap.left_out["no_pay"]:
                remedy = Message.of("for_people", people=people, remedy=remedy)
            yield Lack("The pay of some people", remedy)
        for field, what in _FIGURES.items():
            if any(each.reasons.get(field) == reason("pay_gap_hidden") for each in (gap, gap.hourly or gap)):
                yield Lack(f"The {what}, which are hidden", Message.of("supply_hidden"))

    def _common(self, results: Results) -> dict[str, Any]:
        gap = _pay_gap(results)
        shares = {sex: rounded(share) for sex, share in gap.bonus_shares.items()} if gap.bonus_shares else None
        return super()._common(results) | _gaps(gap) | {"bonus_shares": shares}


class BritishFiling(PayGapFiling):
    statements = {"organisation": "The employer’s name", "snapshot_date": "The snapshot date", "bonus": "Bonus pay"}

    def record(self, results: Results) -> BritishReport:
        gap = _pay_gap(results)
        return BritishReport(
            **self._common(results),
            settings=BritishSettings.of(results.settings),
            only_men_had_a_bonus=gap.only_men_had_a_bonus,
            filed=gap.filed or {},
        )

    def table(self, record: BritishReport) -> list[dict[str, Any]]:
        return [{"EmployerName": record.settings.organisation, **record.filed}]


class PublicCopy(PayGapFiling):
    statements = {
        "organisation": "The employer’s name",
        "period": "The year reported on",
        "bonus": "Complementary or variable pay",
        "hours": "The hours paid, for hourly pay",
    }

    def record(self, results: Results) -> EuropeanReport:
        return EuropeanReport(**self._common(results), settings=EuropeanSettings.of(results.settings))

    def table(self, record: EuropeanReport) -> list[dict[str, Any]]:
        return list(indicator_rows(record))

    def _common(self, results: Results) -> dict[str, Any]:
        hourly = _pay_gap(results).hourly
        return super()._common(results) | {"hourly": hourly and Gaps(**_gaps(hourly))}


class WorkersCopy(PublicCopy):
    """For the workers and their representatives. A gap that could reveal someone's pay is withheld."""

    document: ClassVar[FilingName] = "workers_copy"
    statements = PublicCopy.statements | {"worker_category": "The categories of workers"}

    def record(self, results: Results) -> CategoryReport:
        return self._report(results, CategorySettings.of(results.settings), _pay_gap(results).categories)

    def lacks(self, results: Results) -> Iterator[Lack]:
        yield from super().lacks(results)
        if any(each.category == BLANK_LABEL for each in _pay_gap(results).categories or ()):
            yield Lack("The category of some workers", Message.of("supply_data"))

    def _report(
        self, results: Results, settings: CategorySettings, categories: tuple[WorkerCategory, ...] | None
    ) -> CategoryReport:
        reported = None if categories is None else tuple(map(_category, categories))
        return CategoryReport(**self._common(results), settings=settings, worker_categories=reported)


class AuthorityCopy(WorkersCopy):
    """For the monitoring body, which gets every figure: Articles 9(7) and 12(3)."""

    document = "authority_copy"
    gives_every_figure = True

    def record(self, results: Results) -> CategoryReport:
        gap, spec = _pay_gap(results), results.settings
        categories = gap.whole_categories or gap.categories
        if any(each.withholds_a_gap(spec.category_floor) for each in categories or ()):
            raise InputError.of("authority_copy_not_saved")
        return self._report(results, CategorySettings.of(spec, category_floor=1), categories)


def _pay_gap(results: Results) -> PayGap:
    assert results.pay_gap is not None
    return results.pay_gap


def _gaps(measures: Measures) -> dict[str, Any]:
    gaps = {field: rounded(getattr(measures, field)) for field in GAPS}
    return gaps | {"quarter_shares": measures.quarter_shares, "reasons": _reasons(measures, (*GAPS, *_FIGURES))}


def _category(category: WorkerCategory) -> ReportedCategory:
    return ReportedCategory(
        **_category_gaps(category),
        category=category.category,
        hourly=CategoryGaps(**_category_gaps(category.hourly)) if category.hourly else None,
        reaches_five_percent=category.reaches_five_percent,
        reached_in=category.reached_in,
    )


def _category_gaps(gaps: CategoryGaps) -> dict[str, Any]:
    figures = {field: rounded(getattr(gaps, field), lines) for field, lines in CATEGORY_GAPS.items()}
    return figures | {"reasons": _reasons(gaps, (*CATEGORY_GAPS, "reaches_five_percent"))}


def _reasons(figures: Measures | CategoryGaps, fields: Iterable[str]) -> dict[str, str]:
    return {field: figures.reasons[field] for field in fields if field in figures.reasons}
