"""The standard report. Every other kind says where it departs from this."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Literal

from fairstats.analysis.rules import Rules
from fairstats.errors import InputError
from fairstats.ingest.tally import Tally
from fairstats.kinds.filing import Filing
from fairstats.results.audit import Results
from fairstats.results.public import FilingName
from fairstats.spec import Spec
from fairstats.spec.sections import Section

Document = Literal["analysis", FilingName]


class Kind:
    sections: ClassVar[tuple[type[Section], ...]] = ()
    """The settings that the standard report does not take."""
    rules: ClassVar[Rules] = Rules()
    finds_sex_and_race: ClassVar[bool] = False
    """Whether the reader puts those columns into the EEO-1 categories without being told."""
    fixes_direction: ClassVar[bool] = False
    """Whether the kind, and not `adverse`, says if yes is the bad outcome."""
    defaults: ClassVar[Mapping[str, Any]] = {}
    """Settings that hold unless others are given."""
    template: ClassVar[str] = "standard.html"
    """That of the analysis. A filing's record names its own."""
    main_document: ClassVar[Document] = "analysis"
    short_view: ClassVar[str] = "brief.html"
    """The template for a terminal, a notebook and the workbook's first sheet."""
    yes_and_who: ClassVar[tuple[str, str] | None] = None
    """What a yes is called, and who gets it, where the kind settles that."""
    is_for_counsel: ClassVar[bool] = False
    """Whether each page of the analysis says that it is not for those whom it is about."""
    filings: ClassVar[tuple[Filing, ...]] = ()
    """The short view says whether the last is still a draft."""

    def implied(self, spec: Spec) -> dict[str, Any]:
        """The settings that follow from this kind."""
        return {}

    def problems(self, spec: Spec) -> Iterator[InputError]:
        """Settings that this kind cannot work with."""
        if not spec.by:
            yield InputError.of("no_attributes")
        if spec.intersect and len(spec.by) < 2 and "intersect" not in self.implied(spec):
            yield InputError.of("intersect_needs_two")

    def files_figures(self, spec: Spec) -> bool:
        """Whether its counts or gaps go into a document that is published or handed out."""
        return bool(self.filings)

    def completed(self, results: Results, tally: Tally) -> Results:
        """The results, with whatever this kind takes straight from the data."""
        return results

    def filing_in(self, document: Document | None) -> Filing | None:
        """Unless told, the document is the main one."""
        return next((each for each in self.filings if each.document == (document or self.main_document)), None)
