"""What a layoff changes: yes is the bad outcome, and ages are compared at each threshold."""

from collections.abc import Iterator
from typing import Any

from fairstats.errors import InputError
from fairstats.ingest.tally import Tally
from fairstats.kinds.layoff.listing import ListingFiling
from fairstats.kinds.layoff.units import like_titles, listed_units
from fairstats.kinds.standard import Kind
from fairstats.results.audit import Results
from fairstats.spec import Spec, sections
from fairstats.spec.checks import among


class Layoff(Kind):
    sections = (sections.Layoff,)
    template = "layoff.html"
    yes_and_who = ("selected for layoff", "employee")
    is_for_counsel = True
    fixes_direction = True
    filings = (ListingFiling(),)

    def implied(self, spec: Spec) -> dict[str, Any]:
        age = spec.age or "age"
        by = [name for name in spec.by if among(age, tuple(spec.bands)) or not among(name, (age,))]
        return {"adverse": True, "age": age, "by": tuple(by)}

    def problems(self, spec: Spec) -> Iterator[InputError]:
        if spec.intersect:
            yield from super().problems(spec)
        if not spec.has_decision:
            yield InputError.of("report_needs_decisions", report=spec.report)
        if spec.classes:
            yield InputError.of("layoff_with_classes")
        if spec.hide_under and spec.job_title:
            yield InputError.of("filing_with_hiding", document="listing", setting="job_title")

    def files_figures(self, spec: Spec) -> bool:
        return bool(spec.job_title)

    def completed(self, results: Results, tally: Tally) -> Results:
        spec = results.settings
        if spec.hide_under:
            return results
        units = listed_units(tally.cells, spec.split_names, bool(spec.job_title))
        return results.model_copy(update={"listing": units, "caveats": (*results.caveats, *like_titles(units))})
