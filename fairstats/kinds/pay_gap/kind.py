"""What a pay-gap report changes: it is of one employer, the first attribute is sex, and men are the reference."""

from collections.abc import Iterator
from typing import Any

from fairstats.analysis.rules import Rules
from fairstats.errors import InputError
from fairstats.kinds.pay_gap.filings import AuthorityCopy, BritishFiling, PublicCopy, WorkersCopy
from fairstats.kinds.standard import Kind
from fairstats.results.pay_gap import MEN
from fairstats.spec import Spec, sections
from fairstats.spec.checks import among

SNAPSHOT_DAYS = {(4, 5): "private", (3, 31): "public"}
"""By month and day, the sector that has it."""


class _PayGap(Kind):
    defaults = {"spelling": "uk", "paper": "a4"}
    template = "pay_gap/analysis.html"
    main_document = "summary"
    short_view = "pay_gap/brief.html"

    def implied(self, spec: Spec) -> dict[str, Any]:
        if not spec.by or among(spec.by[0], tuple(spec.reference)):
            return {}
        return {"reference": {spec.by[0]: MEN} | spec.reference}

    def problems(self, spec: Spec) -> Iterator[InputError]:
        if not spec.amount:
            yield InputError.of("pay_gap_needs_amount", report=spec.report)
        yield from super().problems(spec)
        if spec.split_names:
            yield InputError.of("pay_gap_with_split", setting="split" if spec.split else "split_dates")
        if spec.adverse or spec.domain not in ("employment", "general"):
            yield InputError.of("not_for_pay_gap", setting="adverse" if spec.adverse else "domain", report=spec.report)
        others = (spec.hours, spec.fte, spec.pay_basis, spec.full_pay, spec.on_leave, spec.worker_category)
        columns = tuple(filter(None, (*spec.amount_columns, *others)))
        for place, column in enumerate(columns):
            if among(column, (*columns[:place], *spec.by)):
                yield InputError.of("payroll_column_twice", column=column)


class BritishPayGap(_PayGap):
    sections = (sections.PayGap, sections.BritishPayGap)
    rules = Rules(pay_gap="uk")
    filings = (BritishFiling(),)

    def problems(self, spec: Spec) -> Iterator[InputError]:
        for setting in ("hours", "fte", "pay_basis"):
            if getattr(spec, setting):
                yield InputError.of("uk_with_hours", setting=setting)
        yield from super().problems(spec)
        if (day := spec.snapshot_date) and (day.month, day.day) not in SNAPSHOT_DAYS:
            yield InputError.of("not_a_snapshot_date", day=day)


class EuropeanPayGap(_PayGap):
    sections = (sections.PayGap, sections.EuropeanPayGap)
    rules = Rules(pay_gap="eu")
    filings = (PublicCopy(), AuthorityCopy(), WorkersCopy())

    def problems(self, spec: Spec) -> Iterator[InputError]:
        yield from super().problems(spec)
        if spec.five_percent_basis == "hourly" and not spec.hours:
            yield InputError.of("needs_setting", setting="five_percent_basis", needed=["hours"])
