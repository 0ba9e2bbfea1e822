"""What page one says besides the conclusions."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from fairstats.report.phrases import Content
from fairstats.report.sections import Disagreement, SectionRow
from fairstats.report.views.audit import AuditView
from fairstats.report.views.findings import disagreement_told


@dataclass(frozen=True, slots=True)
class Remark:
    """Something that no conclusion says, and that a reader of this page alone would miss."""

    kind: Literal["reference_behind", "mix", "uneven", "masked_stage"]
    audit: AuditView
    about: SectionRow | Disagreement

    @property
    def is_placed(self) -> bool:
        """Whether its sentence must be told which analysis it is about."""
        analysis = self.about.section.analysis
        return bool(analysis.split or (analysis.stage and self.kind != "masked_stage"))

    @property
    def disagreement(self) -> Content:
        return disagreement_told(self.audit, self.about) if isinstance(self.about, Disagreement) else None


def remarks_on(audit: AuditView) -> Iterator[Remark]:
    digest = audit.digest
    yield from (Remark("reference_behind", audit, each) for each in digest.ahead[:1] if _is_fixed(each))
    yield from (Remark("mix", audit, each) for each in digest.disagreements[:1])
    yield from (Remark("masked_stage", audit, each) for each in digest.masked_stages[:1])
    yield from (Remark("uneven", audit, each) for each in digest.uneven[:1])


def _is_fixed(comparison: SectionRow) -> bool:
    """A reference that was picked from the data gets a conclusion of its own if it is behind."""
    return comparison.section.analysis.reference_fixed
