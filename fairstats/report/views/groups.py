"""The tables with a line for each group, whether of rates or of an amount."""

from collections.abc import Sequence
from typing import Literal

from fairstats.display import capital
from fairstats.report.digest import deciding_p
from fairstats.report.numbers import DASH
from fairstats.report.phrases import Content, Wording
from fairstats.report.sections import Section, has_no_ratio
from fairstats.report.table_model import Cell, Column, Row, Table, heading
from fairstats.report.views.amount_table import AmountTableView
from fairstats.report.views.audit import AuditView
from fairstats.report.views.data import hides_findings
from fairstats.results.amounts import Amounts
from fairstats.results.audit import Analysis
from fairstats.results.comparisons import RATE_BASES, Evidence, Strength
from fairstats.results.findings import ALARMS, Finding
from fairstats.results.groups import Group

Outcome = Finding | Literal["excluded", "hidden", "best", "ahead"]
"""What the last column says. A group whose ratio would divide by zero is the `best`, or `ahead` of the reference."""
_STARS = {"strong": "**", "suggestive": "*"}
say = Wording("groups")


def outcome(analysis: Analysis, group: Group) -> Outcome:
    if group.excluded:
        return "excluded"
    if group.comparison_hidden:
        return "hidden"
    if has_no_ratio(analysis, group):
        return "best" if analysis.adverse else "ahead"
    return group.finding


def finding_cell(found: Outcome, mark: str = "") -> Cell:
    return Cell(heading(f"findings.{found}"), is_bold=found in ALARMS, mark=mark)


def interval_column(analysis: Analysis) -> Column:
    return Column("interval", heading("interval", analysis.interval_level))


def rate_cells(audit: AuditView, group: Group) -> dict[str, Content | Cell]:
    show = audit.show
    cells: dict[str, Content | Cell] = {
        "units": show.number(group.n),
        "selected": show.number(group.selected),
        "rate": show.percent(group.rate),
        "impact_ratio": show.ratio(group.impact_ratio),
    }
    if group.finding != "reference":
        cells["interval"] = show.ratio_interval(group.ratio_interval)
        cells["favourable_ratio"] = show.ratio(group.favourable_ratio)
        cells["deciding_p"] = show.p_value(deciding_p(group, audit.settings))
    return cells


def worst_cells(audit: AuditView, section: Section) -> dict[str, Content | Cell]:
    """A whole analysis in one row, by its most concerning comparison."""
    show, analysis = audit.show, section.analysis
    counts = {"units": show.number(analysis.n), "selected": show.number(analysis.selected)}
    if section.worst:
        group = section.worst.group
        return rate_cells(audit, group) | counts | {"finding": finding_cell(group.finding)}
    found: Outcome = "hidden" if hides_findings([analysis]) else "not_assessable"
    return {**counts, "impact_ratio": DASH, "deciding_p": DASH, "finding": finding_cell(found)}


def uncompared_rows(audit: AuditView, table: Analysis | Amounts) -> list[Row]:
    """The hidden groups, and the people whose group is not known."""
    show, hidden = audit.show, table.hidden
    withheld = {"units": heading("hidden"), "selected": heading("hidden"), "finding": heading("findings.hidden")}
    rows = [
        Row(audit.words.group(name, table.by), withheld, kind="quiet") for name in (hidden.groups if hidden else ())
    ]
    if table.unknown:
        cells: dict[str, Content] = {"units": show.number(table.unknown), "finding": heading("not_compared")}
        if isinstance(table, Analysis):
            cells |= {"selected": show.number(table.unknown_selected), "rate": show.percent(table.unknown_rate)}
        return [*rows, Row(heading("not_known"), cells, kind="quiet")]
    return [*rows, Row(heading("not_known"), withheld, kind="quiet")] if hidden and hidden.unknown else rows


def concluded_pair(audit: AuditView, analysis: Analysis, group: Group) -> Evidence | None:
    """The comparison of rates behind a conclusion, where that is with another group than the reference."""
    rates = audit.concluded_rates(analysis, group.group)
    return rates.found if rates and rates.found.against != analysis.reference else None


def pair_rows(audit: AuditView, analysis: Analysis, group: Group, *, is_starred: bool = False) -> list[Row]:
    """A row for that pair, to go under the group's own."""
    if not (found := concluded_pair(audit, analysis, group)):
        return []
    show, pair = audit.show, analysis.pair(group.group, found.against)
    adjusted = pair.p_adjusted if pair else None
    cells: dict[str, Content | Cell] = {
        **rate_cells(audit, group),
        "impact_ratio": show.ratio(found.impact_ratio),
        "interval": show.ratio_interval(found.ratio_interval),
        "favourable_ratio": show.ratio(pair.favourable_ratio if pair else None),
        "deciding_p": show.p_value(adjusted if audit.settings.adjust else found.p),
        "finding": finding_cell(found.finding or "not_assessable", stars(found.strength) * is_starred),
    }
    return [Row(say("pair", *audit.words.groups([group.group, found.against or ""], analysis.by)), cells, kind="pair")]


def stars(strength: Strength | None) -> str:
    return _STARS.get(strength or "", "")


def rate_table(audit: AuditView, analysis: Analysis, caption: Content, notes: Sequence[Content]) -> Table:
    """The main table of an analysis. A dagger marks a conclusion that rests on other evidence than these rates."""
    elsewhere = [each for each in analysis.groups if each.conclusion and each.conclusion.basis not in RATE_BASES]
    rows = []
    for group in analysis.groups:
        finding = finding_cell(outcome(analysis, group), "†" * (group in elsewhere))
        rows.append(Row(audit.words.group(group.group, analysis.by), rate_cells(audit, group) | {"finding": finding}))
        rows += pair_rows(audit, analysis, group)
    pointing = [say("pointer", analysis, group) for group in elsewhere]
    hidden, has_repeats = analysis.hidden, analysis.distinct_people not in (None, analysis.n)
    is_allowed_for = any(group.clustered for group in analysis.compared)
    return Table(
        caption,
        [
            *("group", "units", Column("selected", capital(audit.words.yes_in(analysis))), "rate", "impact_ratio"),
            *(interval_column(analysis), analysis.adverse and "favourable_ratio", "deciding_p", "finding"),
        ],
        [*rows, *uncompared_rows(audit, analysis)],
        [
            pointing and [say("dagger"), *pointing],
            [heading("hidden_rows"), say("hidden_group", hidden), say("hidden_total", when=hidden.total)]
            if hidden
            else None,
            [say("repeats", analysis), say("repeats_allowed_for", when=is_allowed_for)]
            if has_repeats and caption
            else None,
            *notes,
        ],
        style="findings",
        label=say("rates_label"),
    )


def amount_columns(audit: AuditView) -> list[str | Column]:
    gap = Column("gap", heading("columns.adjusted_gap")) if audit.settings.control else "gap"
    return ["group", "units", "mean", "median", "mean_gap", gap, "level_interval", "p"]


def amount_rows(audit: AuditView, view: AmountTableView) -> list[Row]:
    rows, show = [], view.show
    for row in view.table.groups:
        is_reference = row.group == view.table.reference
        cells: dict[str, Content] = {"units": audit.show.number(row.n), "gap": heading("reference")}
        if not view.is_combined:
            mean_gap = None if is_reference else show.percent(row.mean_gap)
            cells |= {"mean": show.amount(row.mean), "median": show.amount(row.median), "mean_gap": mean_gap}
        if not is_reference:
            interval, p = show.interval(row.interval), audit.show.p_value(view.deciding_p(row))
            cells |= {"gap": view.adjusted_gap(row), "level_interval": interval, "p": p}
        rows.append(Row(view.label(row.group), cells))
    return [*rows, *uncompared_rows(audit, view.table)]
