"""Compared with whom? Each group's share of those chosen, against its benchmark."""

from collections.abc import Sequence

from fairstats.report.chart_model import Chart
from fairstats.report.digest import reasons
from fairstats.report.phrases import Content, Wording
from fairstats.report.table_model import Cell, Row, Table, missing_figures
from fairstats.report.views.audit import AuditView
from fairstats.report.views.groups import finding_cell
from fairstats.report.views.rate_charts import Estimate, interval_chart, symbol_of
from fairstats.results.availability import Availability
from fairstats.results.findings import FLAGGED

_MOST_ON_PAPER, _MOST_DRAWN, _MOST_TOLD, _MOST_CAVEATS = 60, 20, 3, 10
_COLUMNS = ("group", "members", "chosen", "share", "benchmark", "expected", "ratio", "deviations", "p", "finding")
say = Wording("shares")


class SharesView:
    """Worst first."""

    def __init__(self, audit: AuditView, most: int | None = None) -> None:
        self._audit, self._total = audit, len(audit.digest.availability)
        self.rows = audit.digest.availability[: most or audit.on_paper(_MOST_ON_PAPER)]
        self.caveats = list(dict.fromkeys(caveat for each in self.rows for caveat in each.caveats))[:_MOST_CAVEATS]

    @property
    def heading(self) -> Content:
        return say("worst_heading", len(self.rows), self._total) if len(self.rows) < self._total else say("heading")

    @property
    def paragraphs(self) -> list[Content]:
        return [self._told(each) for each in self.rows[:_MOST_TOLD]]

    def _told(self, share: Availability) -> Content:
        place = say("place", share, when=share.split and not self._audit.results.only_split)
        found = self._audit.digest.comparison_with_benchmark(share)
        if found is None or found.finding == "not_assessable":
            return [place, say("not_assessable", share)]
        is_ahead = found.verdict == "ahead" and found.finding not in FLAGGED
        return [place, say("counts", share), say("ahead" if is_ahead else found.finding or "", found)]

    def table(self, caption: Content, notes: Sequence[Content] = ()) -> Table:
        rows = list(map(self._row, self.rows))
        return Table(caption, _COLUMNS, rows, notes, style="findings", label=say("label"))

    @property
    def table_in_section(self) -> Table:
        cut = say("cut_short", len(self.rows), self._total, when=len(self.rows) < self._total)
        return self.table(say("caption"), [cut, *missing_figures(reasons(self.rows, "share", "ratio", "z", "p_exact"))])

    def _row(self, share: Availability) -> Row:
        show, found = self._audit.show, self._audit.digest.comparison_with_benchmark(share)
        cells: dict[str, Content | Cell] = {
            "members": show.number(share.members),
            "chosen": show.number(share.chosen),
            "share": show.percent(share.share),
            "benchmark": show.setting_percent(share.benchmark),
            "expected": show.number(share.expected, 1),
            "ratio": show.ratio(share.ratio),
            "deviations": show.deviations(found.z if found else None),
            "p": show.p_value(found.p if found else None),
            "finding": finding_cell(share.finding),
        }
        return Row(
            self._audit.words.group(share.group, [share.by]),
            cells,
            Wording("terms")("split", share.split, when=share.split),
        )

    @property
    def chart(self) -> Chart | None:
        if len(self.rows) > _MOST_DRAWN or not any(each.ratio_interval for each in self.rows):
            return None
        find = self._audit.digest.comparison_with_benchmark
        rows = [
            Estimate(
                ", ".join((each.group, *each.split.values())), each.ratio, each.ratio_interval, symbol_of(find(each))
            )
            for each in self.rows
        ]
        return interval_chart(self._audit, rows, say("chart"), say("chart_title"))


def shares_in_review(audit: AuditView) -> Table:
    return SharesView(audit, len(audit.digest.availability)).table(
        say("caption_in_review"), [Wording("legal")("availability")]
    )
