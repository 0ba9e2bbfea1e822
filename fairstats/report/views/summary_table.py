"""Which conclusions open a report, and the notes that stand beside them."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from fairstats.records import Caveat
from fairstats.report.digest import WarningGroup
from fairstats.report.grouping import grouped
from fairstats.report.phrases import Content, Wording
from fairstats.report.table_model import Table
from fairstats.report.views.audit import AuditView
from fairstats.report.views.conclusion_table import Audits, compared_in, pictured_table
from fairstats.report.views.conclusions import ConclusionView
from fairstats.report.views.evidence import EvidenceView

# These bear on a tool's errors, and not on who was selected.
_OF_OUTCOMES = ("selective_labels", "actual_unknown")

say = Wording("conclusion_table")


class SummaryTable:
    """The first `most` of some conclusions. Each audit and attribute gets a row before any gets a second."""

    def __init__(self, audits: Audits, found: Sequence[ConclusionView], most: int, most_notes: int) -> None:
        self._audits, self._most_notes = audits, most_notes
        backwards = sorted(found, key=_is_accounted_for)[::-1]
        of_audit = {each.audit: each for each in backwards}
        of_attribute = {(each.audit, each.subject.by): each for each in backwards}

        def priority(each: ConclusionView) -> tuple[bool, ...]:
            is_first = each is found[0], bool(each.subject.primary), each.found.strength == "strong"
            is_told = (
                of_audit[each.audit] is each,
                not _is_accounted_for(each),
                of_attribute[each.audit, each.subject.by] is each,
            )
            return *is_first, *is_told, each.adjusted is not None

        kept = set(sorted(found, key=priority, reverse=True)[:most])
        self.shown = [*found[:1], *(each for each in backwards[::-1] if each in kept and each is not found[0])]

    @cached_property
    def _notes(self) -> list[tuple[Content, list[ConclusionView]]]:
        """Each with the conclusions that it bears on. Warnings that say the same share a note."""
        warnings = grouped(
            (caveat.code, (each, caveat.text))
            for each in self.shown
            for caveat in _warnings(self._audits[each.audit], each)
        )
        notes: list[tuple[Content, list[ConclusionView]]] = []
        for found in warnings.values():
            # Where only the figures differ, the first row's serve for all.
            for alike in grouped((re.sub(r"[\d.,]+", "", text), (each, text)) for each, text in found).values():
                texts = list(dict.fromkeys(text for _, text in alike))
                notes.append((say("warning", texts[0], bool(texts[1:])), [each for each, _ in alike]))
        # The paragraph above the table has said these of the first.
        notes += [(text, [each]) for each in self.shown[1:] for text in each.qualifications if text]
        notes += [(each.how_sure(), [each]) for each in self.shown[1:] if each.certainty == "doubted"]
        if declared := [each for each in self.shown[1:] if each.found.primary]:
            notes.append((say("declared"), declared))
        return sorted(notes, key=lambda note: self.shown.index(note[1][0]))

    def tells(self, audit: AuditView, warning: WarningGroup) -> bool:
        own = (each for each in self.shown if each.audit == audit.name)
        return any(warning.caveat in _warnings(audit, each) for each in own)

    def _marks(self, conclusion: ConclusionView) -> str:
        notes = enumerate(self._notes[: self._most_notes], 1)
        numbers = ",".join(str(number) for number, (_, found) in notes if conclusion in found)
        return numbers and f"[{numbers}]"

    def table(self, *, has_pictures: bool) -> Table:
        table = pictured_table(self._audits, self.shown, self._marks)
        rows = [row for each in self.shown for row in compared_in(self._audits[each.audit], each)]
        topics = {each.topic for each in rows}
        table.notes = [
            [
                *strengths_in(rows),
                say("deviations_mean"),
                say("size_means", when=topics & {"rates", "criterion"}),
                say("cost_means", when=any(each.gap and each.gap.cost_to_tell for each in self.shown)),
                say("points_mean", when=any(each.adjusted or each.is_of_a_share for each in self.shown)),
                say("counts_are_totals", when=any(each.is_combined and not each.is_withheld for each in rows)),
                say("picture_means", bool(topics & {"rates", "availability"}), len(topics) > 1, when=has_pictures),
            ],
            *(say("note", number, text) for number, (text, _) in enumerate(self._notes[: self._most_notes], 1)),
            say("further_warnings", when=self._notes[self._most_notes :]),
        ]
        return table


def strengths_in(shown: Sequence[EvidenceView]) -> list[Content]:
    """What those that occur mean."""
    found = {each.found.strength for each in shown}
    has_primary = any(each.found.primary for each in shown)
    return [
        say("strong_means", has_primary, when="strong" in found),
        say("suggestive_means", when="suggestive" in found),
    ]


def _is_accounted_for(conclusion: ConclusionView) -> bool:
    return conclusion.found.after_controls == "accounted_for"


def _warnings(audit: AuditView, conclusion: ConclusionView) -> Iterator[Caveat]:
    """Those about the data as a whole, and those of its own table that are not about other groups."""
    subject = conclusion.subject
    table = conclusion.gap.view.table if conclusion.gap else conclusion.analysis
    shares = (each for each in audit.results.availability if (each.group, each.split) == (subject.group, subject.split))
    own = table.caveats if table else [caveat for each in shares for caveat in each.caveats]
    found = (*audit.results.caveats, *filter(conclusion.is_touched_by, own))
    beside_the_point = () if conclusion.topic == "criterion" else _OF_OUTCOMES
    return (each for each in found if each.level == "warning" and each.code not in beside_the_point)
