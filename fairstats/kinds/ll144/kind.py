"""What Local Law 144 changes. It sets no minimum size, no threshold and no verdict."""

from collections.abc import Iterator
from typing import Any

from fairstats.analysis.rules import Rules
from fairstats.errors import InputError
from fairstats.kinds.ll144.summary import SummaryFiling
from fairstats.kinds.standard import Kind
from fairstats.spec import Spec, sections


class LocalLaw144(Kind):
    sections = (sections.LocalLaw144,)
    rules = Rules(
        has_minimum_size=False,
        shows_empty_groups=True,
        publishes_findings=False,
        has_further_tables=True,
        reference_is_eeo1_sex=True,
    )
    finds_sex_and_race = fixes_direction = True
    main_document = "summary"
    filings = (SummaryFiling(),)

    def implied(self, spec: Spec) -> dict[str, Any]:
        return {"intersect": True}

    def problems(self, spec: Spec) -> Iterator[InputError]:
        yield from super().problems(spec)
        if len(spec.tier) == 1:
            yield InputError.of("one_tier")
        if not spec.has_decision:
            yield InputError.of("report_needs_decisions", report=spec.report)
        if spec.reference:
            yield InputError.of("ll144_with_reference")
        if spec.adverse:
            yield InputError.of("ll144_with_adverse")
