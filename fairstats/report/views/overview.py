"""The findings of a whole audit, table by table."""

from collections.abc import Iterator, Sequence

from fairstats import display
from fairstats.report.numbers import DASH
from fairstats.report.phrases import Content, Wording
from fairstats.report.sections import Section, SectionRow
from fairstats.report.table_model import Row, Table, heading
from fairstats.report.views.audit import AuditView
from fairstats.report.views.controls import controls_headline
from fairstats.report.views.criteria import criteria_headline
from fairstats.report.views.data import hidden_not_counted
from fairstats.report.views.findings import FindingView, disagreement_told
from fairstats.report.views.groups import worst_cells
from fairstats.report.views.strata import Mix
from fairstats.results.findings import ALARMS

_MOST_ROWS_ON_PAPER = 60
say, terms = Wording("overview"), Wording("terms")


class OverviewView:
    def __init__(self, audit: AuditView) -> None:
        self._audit, self._digest, self._shown = audit, audit.digest, audit.results.shown
        self._rows = audit.digest.ranked[: audit.on_paper(_MOST_ROWS_ON_PAPER)]

    def _finding(self, each: SectionRow) -> FindingView:
        return FindingView(self._audit, each.section.analysis, each.group)

    @property
    def paragraphs(self) -> list[Content]:
        ratio = ("ratio" if self._digest.sections else "share") + "_of_a_bad_outcome" * self._audit.settings.adverse
        opening = [say("not_weighed"), say(ratio), say("flagged"), say("tally", when=self._shown.comparisons)]
        return [[*opening, self._after_adjustment, self._against_chance], self._meaning_of_p]

    @property
    def _after_adjustment(self) -> Content:
        """A table of two groups has nothing to adjust for, so its gap is never said to have survived adjustment."""
        significant = [each for each in self._digest.comparisons if each.group.finding in ALARMS]
        gaps = [each for each in significant if each.section.analysis.family_size > 1]
        if self._audit.settings.adjust or not gaps:
            return None
        surviving = sum(bool(each.group.survives_adjustment) for each in gaps)
        among = "some" if len(gaps) < len(significant) else "groups" if self._audit.results.availability else "all"
        name = "one_gap" if len(gaps) == 1 else "all_remain" if surviving == len(gaps) else "some_remain"
        return [say("many_groups"), say(name, len(gaps), surviving, among)]

    @property
    def _against_chance(self) -> Content:
        shown = self._shown
        if not (shown.alarms and shown.comparisons > 1 and shown.analyses != 1):
            return None
        # Never rounded onto or across the number found.
        expected = display.number(shown.alarms_by_chance, 1 + (shown.alarms_by_chance < 1), lines=(0, shown.alarms))
        return [say("by_chance", shown, expected), say("ceiling", when=shown.alarms <= shown.alarms_by_chance)]

    @property
    def _meaning_of_p(self) -> Content:
        """Told with the worst comparison, which may be one with a benchmark."""
        digest = self._digest
        worst, shares = digest.comparisons[:1], map(digest.comparison_with_benchmark, digest.availability[:1])
        if (not worst or worst[0].concern != digest.concern) and (share := next(shares, None)):
            return Wording("shares")("meaning_of_p", share)
        return [[terms("place", each.section), self._finding(each).meaning_of_p] for each in worst]

    @property
    def surprises(self) -> Iterator[Content]:
        """What the headline alone would not tell a reader: the most telling of each kind."""
        audit, digest = self._audit, self._digest

        def likewise(name: str, found: Sequence[object]) -> Content:
            return say(name, len(found) - 1, when=len(found) > 1)

        for first in digest.disagreements[:1]:
            yield [
                terms("place", first.section),
                disagreement_told(audit, first),
                likewise("also_differ", digest.disagreements),
            ]
        for each in digest.uneven[:1]:
            yield [terms("place", each.section), Mix(audit, each.section.analysis, each.group).unevenness]
        for each in digest.masked_stages[:1]:
            split = each.section.analysis.split
            place = say("split", split, when=split and not audit.results.only_split)
            yield [
                place,
                self._finding(each).masked_stage,
                say("bottom_line"),
                likewise("also_holds", digest.masked_stages),
            ]
        worst = [each for each in digest.comparisons[:1] if each.group.favourable_meets_threshold is not None]
        for each in (digest.divided or worst)[:1]:
            yield [
                terms("place", each.section),
                self._finding(each).two_ratios,
                likewise("also_disagree", digest.divided),
            ]
        for each in digest.modelled[:1]:
            yield [
                terms("place", each.section),
                controls_headline(audit, each.section.analysis, each.group),
                say("controls"),
            ]
        for section in [section for section in digest.ranked if section.overall.prediction][:1]:
            yield [terms("place", section), criteria_headline(audit, section.overall)]

    @property
    def introduction(self) -> Content:
        given, total, listed = len(self._audit.shown_sections), len(self._digest.sections), len(self._rows)
        return [
            say("rows"),
            hidden_not_counted(self._audit.results.analyses),
            say("some_sections", given, total, listed, when=given < total),
        ]

    @property
    def table(self) -> Table:
        columns = ["analysis", "units", "flagged", "impact_ratio", "deciding_p", "finding"]
        return Table(say("caption"), columns, list(map(self._row, self._rows)), style="findings")

    def _row(self, section: Section) -> Row:
        flagged = heading("out_of", len(section.flagged), len(section.comparisons)) if section.worst else DASH
        cells = worst_cells(self._audit, section) | {"flagged": flagged}
        title = say("linked_title" if section in self._audit.shown_sections else "title", section)
        return Row(title, cells, terms("pair", section.worst, when=section.worst))
